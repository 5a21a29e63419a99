//! The expression language: lex → parse → check → bind → evaluate.

mod bind;
pub mod catalog;
mod column;
mod error;
mod functions;
pub mod grammar;
pub mod lexer;
pub mod lint;
mod node;
mod operators;
mod parser;
mod pattern;
mod recent;
mod scope;
mod stack;
mod standalone;
mod syntax;
mod value;

pub use bind::{Binder, Clock, Environment, Scopes};
pub use error::{ErrorKind, ExprError, Failure, Outcome};
pub use node::Node;
pub use scope::{CallValue, Scope};
pub use standalone::{Evaluation, Standalone};
pub use syntax::{Arithmetic, Call, Comparison, Expr, ExprKind, Expression, Logic};
pub use value::{Output, Value, tidy};
