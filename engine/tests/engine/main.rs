//! The engine, through its public interface. One binary keeps linking short.

mod ledger;
