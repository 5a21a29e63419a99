//! The engine, through its public interface. One binary keeps linking short.

mod expression;
mod ledger;
mod source;
