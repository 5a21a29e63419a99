//! The expression language: lex → parse → check → bind → evaluate.
//! It sees one record at a time, and knows no file and no config.

mod bind;
pub mod catalog;
mod column;
mod columns;
mod conditions;
mod error;
mod formula;
mod functions;
pub mod grammar;
mod kinds;
pub mod lexer;
pub mod lint;
mod node;
mod operators;
mod parser;
mod pattern;
mod phrases;
mod recent;
mod scope;
mod spaces;
mod stack;
mod standalone;
mod syntax;
pub mod table;
mod typed_column;
mod usage;

pub use bind::{Binder, Clock, Environment, Scopes};
pub use bxp_values::diagnostic::ErrorKind;
pub use bxp_values::{Output, Typed, Value, tidy};
pub use columns::{ColumnAlias, ColumnSource, ColumnType, Columns, loosely};
pub use conditions::Conditions;
pub use error::{Evaluated, ExprError, Failure};
pub use formula::{Formula, Formulas};
pub use kinds::Kinds;
pub use node::Node;
pub use scope::{CallValue, MissingColumn, Scope};
pub use standalone::{Evaluation, Standalone};
pub use syntax::{Call, Comparison, Expr, ExprKind, Expression};
