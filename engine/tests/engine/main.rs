//! The engine, through its public interface. One binary keeps linking short.
