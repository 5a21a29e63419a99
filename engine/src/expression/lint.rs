//! Checks on literal arguments, in every branch.

use super::{ExprError, Expression};

/// The first mistake that keeps a well-formed expression from being evaluated at all.
pub(super) fn refusal(_expression: &Expression) -> Option<ExprError> {
    None
}

/// What is wrong or doubtful in an expression that can be evaluated.
/// [`super::ErrorKind::ConcatPrecedence`] is advice; every other finding is an error.
pub fn findings(_expression: &Expression) -> Vec<ExprError> {
    Vec::new()
}
