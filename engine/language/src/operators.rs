//! What the operators compute.

use std::cmp::Ordering;

use bxp_values::diagnostic::quoted;
use bxp_values::number::{Decimal, DecimalMark, Narrow};

use crate::argument::{Argument, AsNumber, AsText, AsValue};
use crate::node::Test;
use crate::results::{Compute, Results};
use crate::syntax::{Arithmetic, Comparison, Logic};
use crate::words::{OneOf, word};
use crate::{CHUNK, Chunk, Each, ErrorKind, Evaluated, Failures, Node, Scope, Selection, Value};

pub fn negate(operand: Node) -> Node {
    Node::new(AsNumber::operand(operand), |operand, scope| Ok(scope.in_range(operand.checked_neg())?.into()))
}

pub fn not(operand: Node) -> Node {
    struct Not(Node);

    impl Test for Not {
        fn test<'a>(&'a self, chunk: &'a Chunk<'a>, wanted: Selection) -> (Selection, Failures<'a>) {
            let (holding, failures) = self.0.holds(chunk, wanted);
            (wanted - holding, failures)
        }
    }
    Node::of_test(Not(operand))
}

pub fn arithmetic(first: Node, rest: Vec<(Arithmetic, Node)>) -> Node {
    let step = |(operator, operand)| Step(operator, AsNumber::operand(operand));
    Node::of(Chain { first: AsNumber::operand(first), rest: rest.into_iter().map(step).collect() })
}

/// Arithmetic from left to right.
struct Chain {
    first: AsNumber,
    rest: Vec<Step>,
}

struct Step(Arithmetic, AsNumber);

impl Compute for Chain {
    fn compute<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        wanted: Selection,
        out: &mut impl Results<'a>,
    ) -> Failures<'a> {
        let (last, earlier) = self.rest.split_last().expect("a chain has an operator");
        let (mut so_far, mut next) = (&mut self.first.room(), &mut [Decimal::ZERO; CHUNK]);
        let mut failures = self.first.evaluate(chunk, wanted, so_far);
        for step in earlier {
            failures = failures.and(step.apply(so_far, chunk, wanted - failures.records, next), chunk.arena);
            std::mem::swap(&mut so_far, &mut next);
        }
        failures.and(last.apply(so_far, chunk, wanted - failures.records, out), chunk.arena)
    }
}

impl Step {
    #[inline(never)]
    fn apply<'a>(
        &'a self,
        left: &Each<Decimal>,
        chunk: &'a Chunk<'a>,
        wanted: Selection,
        out: &mut impl Results<'a>,
    ) -> Failures<'a> {
        let mut right = self.1.room();
        let failures = self.1.evaluate(chunk, wanted, &mut right);
        let wanted = wanted - failures.records;
        let sides = [left, &right];
        let (left_over, operation): (_, fn(_, _) -> _) = match self.0 {
            Arithmetic::Add => (easy(sides, wanted, out, Decimal::checked_add), Decimal::checked_add),
            Arithmetic::Subtract => (easy(sides, wanted, out, Decimal::checked_sub), Decimal::checked_sub),
            Arithmetic::Multiply => {
                let mut products = [Narrow::default(); CHUNK];
                multiply_narrow(sides, wanted, &mut products);
                (out.put_easy(wanted, |place| products[place].get().map(Value::Number)), Decimal::checked_mul)
            }
            Arithmetic::Divide => (easy(sides, wanted, out, Decimal::short_div), Decimal::checked_div),
        };
        let own =
            out.put_each(chunk, left_over, |scope| match operation(left[scope.place], right[scope.place]) {
                None if right[scope.place].is_zero() => {
                    Ok(scope.blank(ErrorKind::NoResult, "division by zero"))
                }
                result => Ok(scope.in_range(result)?.into()),
            });
        failures.and(own, chunk.arena)
    }
}

#[inline(never)]
fn multiply_narrow([left, right]: [&Each<Decimal>; 2], wanted: Selection, products: &mut Each<Narrow>) {
    wanted.map(
        products,
        #[inline(always)]
        |place| Narrow::of(left[place]).mul(Narrow::of(right[place])),
    );
}

#[inline(never)]
fn easy<'a>(
    [left, right]: [&Each<Decimal>; 2],
    wanted: Selection,
    out: &mut impl Results<'a>,
    operation: impl Fn(Decimal, Decimal) -> Option<Decimal>,
) -> Selection {
    out.put_easy(
        wanted,
        #[inline(always)]
        |place| operation(left[place], right[place]).map(Value::Number),
    )
}

/// `verbatim` is for `'' & x`, the way to keep text from being tidied.
pub fn concat(mut parts: Vec<Node>, verbatim: bool) -> Node {
    parts.retain(|part| part.constant_text() != Some(""));
    let parts: Vec<_> = parts.into_iter().map(AsText).collect();
    Node::new(
        parts,
        #[inline(always)]
        move |parts, scope| {
            let mut texts = parts.iter();
            let text = if texts.len() == 1 { texts.next().unwrap_or_default() } else { scope.join(texts)? };
            Ok(if verbatim { Value::Verbatim(text) } else { Value::Text(text) })
        },
    )
}

/// Every side is evaluated, so a failure in a later one is not hidden by an earlier one.
pub fn logic(logic: Logic, sides: Vec<Node>) -> Node {
    struct Sides(Logic, Vec<Node>);

    impl Test for Sides {
        fn test<'a>(&'a self, chunk: &'a Chunk<'a>, wanted: Selection) -> (Selection, Failures<'a>) {
            let (mut all, mut any, mut failures) = (wanted, Selection::NONE, Failures::NONE);
            for side in &self.1 {
                let (holding, own) = side.holds(chunk, wanted - failures.records);
                (all, any, failures) = (all & holding, any | holding, failures.and(own, chunk.arena));
            }
            (if self.0 == Logic::And { all } else { any }, failures)
        }
    }
    Node::of_test(Sides(logic, sides))
}

pub fn compare(comparison: Comparison, [left, right]: [Node; 2], mark: DecimalMark) -> Node {
    let holds: fn(Ordering) -> bool = match comparison {
        Comparison::Equal => return equality(left, right, mark),
        Comparison::NotEqual => return not(equality(left, right, mark)),
        Comparison::Less => Ordering::is_lt,
        Comparison::LessOrEqual => Ordering::is_le,
        Comparison::Greater => Ordering::is_gt,
        Comparison::GreaterOrEqual => Ordering::is_ge,
    };
    Node::of_test(Order {
        sides: (AsValue(left), AsValue(right)),
        answers: [Ordering::Less, Ordering::Equal, Ordering::Greater].map(holds),
    })
}

struct Order {
    sides: (AsValue, AsValue),
    /// Whether it holds if the left side is less, equal, or greater.
    answers: [bool; 3],
}

impl Test for Order {
    fn test<'a>(&'a self, chunk: &'a Chunk<'a>, wanted: Selection) -> (Selection, Failures<'a>) {
        let (mut sides, mut holding) = (self.sides.room(), Selection::NONE);
        let failures = self.sides.evaluate(chunk, wanted, &mut sides);
        let answer = |order: Ordering| Value::Bool(self.answers[(order as i8 + 1) as usize]);
        let others =
            holding.put_easy(wanted - failures.records, |place| match (&sides.0[place], &sides.1[place]) {
                (Value::Number(left), Value::Number(right)) => Some(answer(left.cmp(right))),
                _ => None,
            });
        let own = holding.put_each(chunk, others, |scope| {
            order(sides.0[scope.place], sides.1[scope.place], scope).map(answer)
        });
        (holding, failures.and(own, chunk.arena))
    }
}

fn equality(left: Node, right: Node, mark: DecimalMark) -> Node {
    match word(&right, mark) {
        Some(word) => Node::of_test(OneOf { subject: left, words: vec![word.to_owned()] }),
        None => {
            Node::test((AsValue(left), AsValue(right)), |(left, right), scope| Ok(equal(left, right, scope)))
        }
    }
}

/// Numbers are equal by value, however they are written. Between two texts, `''` equals only `''`.
#[inline(always)]
pub fn equal<'a>(left: Value<'a>, right: Value<'a>, scope: Scope<'a>) -> bool {
    match (left, right) {
        (Value::Number(left), Value::Number(right)) => left == right,
        (Value::Text(left) | Value::Verbatim(left), Value::Text(right) | Value::Verbatim(right))
            if left.is_empty() || right.is_empty() =>
        {
            left.len() == right.len()
        }
        _ => are_alike(left, right, scope),
    }
}

#[inline(never)]
fn are_alike<'a>(left: Value<'a>, right: Value<'a>, scope: Scope<'a>) -> bool {
    match (left, right) {
        (Value::Text(left), Value::Text(right)) if left == right => return true,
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
fn numbers<'a>(left: Value<'a>, right: Value<'a>, scope: Scope<'a>) -> Option<(Decimal, Decimal)> {
    Some((left.to_number(scope.decimal_mark).ok()?, right.to_number(scope.decimal_mark).ok()?))
}

#[inline(never)]
fn order<'a>(left: Value<'a>, right: Value<'a>, scope: Scope<'a>) -> Evaluated<'a, Ordering> {
    match numbers(left, right, scope) {
        Some((left, right)) => Ok(left.cmp(&right)),
        None => order_dates(left, right, scope),
    }
}

fn order_dates<'a>(left: Value<'a>, right: Value<'a>, scope: Scope<'a>) -> Evaluated<'a, Ordering> {
    left.to_datetime().zip(right.to_datetime()).map(|(left, right)| left.cmp(&right)).ok_or_else(|| {
        let (left, right) = (quoted(left.to_text(scope.arena)), quoted(right.to_text(scope.arena)));
        let detail =
            format_args!("{left} and {right} are not two numbers or two ISO dates, so they have no order");
        scope.fail(ErrorKind::StringComparisonUnsupported, detail)
    })
}
