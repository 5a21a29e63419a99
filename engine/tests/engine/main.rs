//! The engine, through its public interface. One binary keeps linking short.

mod assist;
mod book;
mod config;
mod document;
mod expression;
mod ledger;
mod library;
mod manual;
mod run;
mod source;
