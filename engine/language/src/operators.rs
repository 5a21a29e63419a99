//! What the operators compute.

use std::cmp::Ordering;

use bxp_values::diagnostic::quoted;
use bxp_values::number::{Decimal, DecimalMark};

use super::syntax::{Arithmetic, Comparison, Logic};
use super::{ErrorKind, Evaluated, Node, Scope, Value, column};

pub fn negate(operand: Node) -> Node {
    Node::new(operand, |operand, scope| Ok(scope.in_range(operand.operand(scope)?.checked_neg())?.into()))
}

pub fn not(operand: Node) -> Node {
    Node::test(operand, |operand, scope| Ok(!operand.truth(scope)?))
}

pub fn arithmetic(first: Node, mut rest: Vec<(Arithmetic, Node)>) -> Node {
    for (operator, operand) in &mut rest {
        if let (Arithmetic::Divide, Some(Value::Number(divisor))) = (*operator, operand.as_constant())
            && let Some(inverse) = divisor.exact_inverse()
        {
            (*operator, *operand) = (Arithmetic::Multiply, Node::constant(inverse));
        }
    }
    Node::new(
        (first, rest),
        #[inline(always)]
        |(first, rest), scope| {
            let mut result = first.operand(scope)?;
            for (position, (operator, operand)) in rest.iter().enumerate() {
                let operand = operand.operand(scope)?;
                result = scope.in_range(match operator {
                    Arithmetic::Add => result.checked_add(operand),
                    Arithmetic::Subtract => result.checked_sub(operand),
                    Arithmetic::Multiply => result.checked_mul(operand),
                    Arithmetic::Divide if operand.is_zero() => {
                        let blank = scope.blank(ErrorKind::NoResult, "division by zero");
                        if position + 1 == rest.len() {
                            return Ok(blank);
                        }
                        Some(Decimal::ZERO)
                    }
                    Arithmetic::Divide => result.checked_div(operand),
                })?;
            }
            Ok(result.into())
        },
    )
}

/// `verbatim` is for `'' & x`, the way to keep text from being tidied.
pub fn concat(parts: Vec<Node>, verbatim: bool) -> Node {
    Node::new(parts, move |parts, scope| {
        let texts = scope.arena.alloc_slice_try_fill_iter(parts.iter().map(|part| part.text(scope)))?;
        let text = match *texts {
            ["", only] | [only, ""] => only,
            _ => scope.join(texts)?,
        };
        Ok(if verbatim { Value::Verbatim(text) } else { Value::Text(text) })
    })
}

/// Every side is evaluated, so a failure in a later one is not hidden by an earlier one.
pub fn logic(logic: Logic, sides: Vec<Node>) -> Node {
    Node::test(sides, move |sides, scope| {
        let mut holding = 0;
        for side in sides {
            holding += usize::from(side.truth(scope)?);
        }
        Ok(if logic == Logic::And { holding == sides.len() } else { holding > 0 })
    })
}

pub fn compare(comparison: Comparison, [left, right]: [Node; 2], mark: DecimalMark) -> Node {
    let holds: fn(Ordering) -> bool = match comparison {
        Comparison::Equal | Comparison::NotEqual => {
            let wanted = comparison == Comparison::Equal;
            return match word(&right, mark).map(str::to_owned) {
                Some(word) if wanted => Node::one_of(left, vec![word]),
                Some(word) => Node::test(
                    (left, word),
                    #[inline(always)]
                    |(left, word), scope| Ok(!scope.finds_in(left.text(scope)?, |text| same(text, word))),
                ),
                None => Node::test([left, right], move |[left, right], scope| {
                    Ok(equal(left.value(scope)?, right.value(scope)?, scope) == wanted)
                }),
            };
        }
        Comparison::Less => Ordering::is_lt,
        Comparison::LessOrEqual => Ordering::is_le,
        Comparison::Greater => Ordering::is_gt,
        Comparison::GreaterOrEqual => Ordering::is_ge,
    };
    let answers = [Ordering::Less, Ordering::Equal, Ordering::Greater].map(holds);
    let holds = move |order: Ordering| answers[(order as i8 + 1) as usize];
    if let Some(Value::Number(limit)) = right.as_constant() {
        return Node::test(
            left,
            #[inline(always)]
            move |left, scope| {
                let value = match left.column.and_then(|index| column::usual_number(index, scope)) {
                    Some(number) => Value::Number(number),
                    None => left.value(scope)?,
                };
                match value {
                    Value::Number(number) => Ok(holds(number.cmp(&limit))),
                    other => order(other, limit.into(), scope).map(holds),
                }
            },
        );
    }
    Node::test([left, right], move |[left, right], scope| {
        order(left.value(scope)?, right.value(scope)?, scope).map(holds)
    })
}

/// Most words differ in their length or their first byte, which shows without a call.
#[inline(always)]
pub fn same(left: &str, right: &str) -> bool {
    left.len() == right.len()
        && left.as_bytes().first() == right.as_bytes().first()
        && (left.len() < 2 || left == right)
}

/// The node's text, if it is constant and no number: a value is then equal to it only as text.
pub fn word(node: &Node, mark: DecimalMark) -> Option<&str> {
    node.as_constant().filter(|value| value.to_number(mark).is_err())?.as_text()
}

/// Numbers are equal by value, however they are written. Between two texts, `''` equals only `''`.
#[inline]
pub fn equal<'a>(left: Value<'a>, right: Value<'a>, scope: &Scope<'a>) -> bool {
    match (left, right) {
        (Value::Text(left) | Value::Verbatim(left), Value::Text(right) | Value::Verbatim(right))
            if left.is_empty() || right.is_empty() || left == right =>
        {
            return left.len() == right.len();
        }
        (Value::Numeral(_), other) | (other, Value::Numeral(_)) if other.is_empty() => return false,
        _ => {}
    }
    match numbers(left, right, scope) {
        Some((left, right)) => left == right,
        None => {
            let (left, right) = (left.to_text(scope.arena), right.to_text(scope.arena));
            scope.finds_in(left, |left| left == right)
                || (scope.matches_any_space && scope.finds_in(right, |right| left == right))
        }
    }
}

#[inline(always)]
fn numbers<'a>(left: Value<'a>, right: Value<'a>, scope: &Scope<'a>) -> Option<(Decimal, Decimal)> {
    Some((left.to_number(scope.decimal_mark).ok()?, right.to_number(scope.decimal_mark).ok()?))
}

fn order<'a>(left: Value<'a>, right: Value<'a>, scope: &Scope<'a>) -> Evaluated<'a, Ordering> {
    match numbers(left, right, scope) {
        Some((left, right)) => Ok(left.cmp(&right)),
        None => order_dates(left, right, scope),
    }
}

fn order_dates<'a>(left: Value<'a>, right: Value<'a>, scope: &Scope<'a>) -> Evaluated<'a, Ordering> {
    left.to_datetime().zip(right.to_datetime()).map(|(left, right)| left.cmp(&right)).ok_or_else(|| {
        let (left, right) = (quoted(left.to_text(scope.arena)), quoted(right.to_text(scope.arena)));
        let detail =
            format_args!("{left} and {right} are not two numbers or two ISO dates, so they have no order");
        scope.fail(ErrorKind::StringComparisonUnsupported, detail)
    })
}
