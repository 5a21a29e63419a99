use std::hash::BuildHasher;

use bxp_values::number::{Decimal, Narrow, Rounder, Rounding};

use crate::argument::{Argument, AsNumber};
use crate::catalog::ParamKind::{Bounded, Number};
use crate::catalog::{Arguments, Arity, Builtin, Needs};
use crate::results::{Compute, Results};
use crate::{CHUNK, Chunk, ErrorKind, Failures, Node, Selection, Value};

const MAX_PLACES: i64 = 30;
const MAX_EXPONENT: u16 = 1024;
const MAX_RANDOM_DIGITS: i64 = 65;

pub const FUNCTIONS: &[Builtin] = &[
    Builtin {
        name: "ABS",
        signature: "ABS(number)",
        summary: "The number without its sign.",
        params: &[("number", Number)],
        arity: Arity::Exactly(1),
        needs: Needs::Nothing,
        examples: &[("ABS([Amount])", "1250.5")],
        bind: |mut args| {
            Node::new(
                args.number(),
                #[inline(always)]
                |number, scope| Ok(scope.in_range(number.checked_abs())?.into()),
            )
        },
    },
    Builtin {
        name: "SIGN",
        signature: "SIGN(number)",
        summary: "-1, 0 or 1, as the number is negative, zero or positive.",
        params: &[("number", Number)],
        arity: Arity::Exactly(1),
        needs: Needs::Nothing,
        examples: &[("SIGN([Amount])", "-1")],
        bind: |mut args| Node::new(args.number(), |number, _| Ok((number.units().signum() as i64).into())),
    },
    Builtin {
        name: "ROUND",
        signature: "ROUND(number, places)",
        summary: "The number rounded to that many decimals, halves away from zero. Negative places mean \
                  tens, hundreds and so on.",
        params: &[("number", Number), ("places", Bounded(-MAX_PLACES, MAX_PLACES))],
        arity: Arity::Exactly(2),
        needs: Needs::Nothing,
        examples: &[("ROUND(1.005, 2)", "1.01"), ("ROUND([Amount], -2)", "-1300")],
        bind: |args| rounded(args, Rounding::HalfAwayFromZero),
    },
    Builtin {
        name: "FIXED",
        signature: "FIXED(number, places)",
        summary: "The number rounded as by ROUND, as text with exactly that many decimals. '' stays ''.",
        params: &[("number", Number), ("places", Bounded(-MAX_PLACES, MAX_PLACES))],
        arity: Arity::Exactly(2),
        needs: Needs::Nothing,
        examples: &[("FIXED([Amount], 2)", "-1250.50"), ("FIXED([Note], 2)", "")],
        bind: fixed,
    },
    Builtin {
        name: "TRUNC",
        signature: "TRUNC(number[, places])",
        summary: "The number cut toward zero after that many decimals, or after none.",
        params: &[("number", Number), ("places", Bounded(-MAX_PLACES, MAX_PLACES))],
        arity: Arity::Between(1, 2),
        needs: Needs::Nothing,
        examples: &[("TRUNC([Amount])", "-1250"), ("TRUNC(5.6789, 2)", "5.67")],
        bind: |args| rounded(args, Rounding::TowardZero),
    },
    Builtin {
        name: "FLOOR",
        signature: "FLOOR(number)",
        summary: "The nearest whole number that is not greater.",
        params: &[("number", Number)],
        arity: Arity::Exactly(1),
        needs: Needs::Nothing,
        examples: &[("FLOOR([Amount])", "-1251")],
        bind: |args| rounded(args, Rounding::Floor),
    },
    Builtin {
        name: "CEILING",
        signature: "CEILING(number)",
        summary: "The nearest whole number that is not less.",
        params: &[("number", Number)],
        arity: Arity::Exactly(1),
        needs: Needs::Nothing,
        examples: &[("CEILING(8.1)", "9")],
        bind: |args| rounded(args, Rounding::Ceiling),
    },
    Builtin {
        name: "MROUND",
        signature: "MROUND(number, step)",
        summary: "The nearest multiple of the step, halves away from zero. A step of 0 gives 0.",
        params: &[("number", Number), ("step", Number)],
        arity: Arity::Exactly(2),
        needs: Needs::Nothing,
        examples: &[("MROUND(7.13, 0.05)", "7.15")],
        bind: |mut args| {
            Node::new((args.number(), args.number()), |(number, step), scope| {
                let rounder = Rounder::to_step(step, Rounding::HalfAwayFromZero);
                Ok(scope
                    .in_range(rounder.map_or(Some(Decimal::ZERO), |rounder| rounder.apply(number)))?
                    .into())
            })
        },
    },
    Builtin {
        name: "MOD",
        signature: "MOD(number, divisor)",
        summary: "The remainder, with the sign of the number. A divisor of 0 gives ''.",
        params: &[("number", Number), ("divisor", Number)],
        arity: Arity::Exactly(2),
        needs: Needs::Nothing,
        examples: &[("MOD(11, 4)", "3")],
        bind: |mut args| {
            Node::new(
                (args.number(), args.number()),
                #[inline(always)]
                |(number, divisor), scope| {
                    Ok(match divisor.units() {
                        0 => scope.blank(ErrorKind::NoResult, "division by zero"),
                        divisor => Decimal::from_units(number.units().wrapping_rem(divisor)).into(),
                    })
                },
            )
        },
    },
    Builtin {
        name: "POWER",
        signature: "POWER(base, exponent)",
        summary: "The base to a whole exponent from 0 to 1024. Any other exponent gives ''.",
        params: &[("base", Number), ("exponent", Number)],
        arity: Arity::Exactly(2),
        needs: Needs::Nothing,
        examples: &[("POWER(1.05, 2)", "1.1025")],
        bind: power,
    },
    Builtin {
        name: "SQRT",
        signature: "SQRT(number)",
        summary: "The square root, to 12 places. A negative number gives ''.",
        params: &[("number", Number)],
        arity: Arity::Exactly(1),
        needs: Needs::Nothing,
        examples: &[("SQRT(2)", "1.414213562373")],
        bind: |mut args| {
            Node::new(
                args.number(),
                #[inline(always)]
                |number, scope| {
                    Ok(match number.sqrt() {
                        Some(root) => root.into(),
                        None => scope.blank(ErrorKind::NoResult, "a negative number has no root"),
                    })
                },
            )
        },
    },
    Builtin {
        name: "GREATEST",
        signature: "GREATEST(number, …)",
        summary: "The largest of the numbers. '' counts as 0.",
        params: &[("number", Number)],
        arity: Arity::AtLeast(1),
        needs: Needs::Nothing,
        examples: &[("GREATEST([Amount], 0)", "0")],
        bind: |args| extreme(args, Decimal::max),
    },
    Builtin {
        name: "LEAST",
        signature: "LEAST(number, …)",
        summary: "The smallest of the numbers. '' counts as 0.",
        params: &[("number", Number)],
        arity: Arity::AtLeast(1),
        needs: Needs::Nothing,
        examples: &[("LEAST([Amount], 0)", "-1250.5")],
        bind: |args| extreme(args, Decimal::min),
    },
    Builtin {
        name: "RAND",
        signature: "RAND(digits)",
        summary: "That many random digits, from 1 to 65, of which the first is not 0. They differ in each \
                  run.",
        params: &[("digits", Bounded(1, MAX_RANDOM_DIGITS))],
        arity: Arity::Exactly(1),
        needs: Needs::Chance,
        examples: &[("LEN(RAND(8))", "8")],
        bind: random,
    },
];

#[inline]
fn places(count: Decimal) -> i32 {
    count.to_integer().clamp(-MAX_PLACES, MAX_PLACES) as i32
}

/// A number that would round out of range stays as it is.
fn rounded(mut args: Arguments<'_>, rounding: Rounding) -> Node {
    let (number, decimals) = (args.number(), args.optional(0));
    let rounder = move |decimals: Decimal| Rounder::to_places(places(decimals), rounding);
    if let Some(Value::Number(decimals)) = decimals.as_constant() {
        return Node::of(Rounded { number, rounder: rounder(decimals) });
    }
    Node::new((number, AsNumber::operand(decimals)), move |(number, decimals), _| {
        Ok(rounder(decimals).apply(number).unwrap_or(number).into())
    })
}

/// With constant places.
struct Rounded {
    number: AsNumber,
    rounder: Rounder,
}

impl Compute for Rounded {
    fn compute<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        wanted: Selection,
        out: &mut impl Results<'a>,
    ) -> Failures<'a> {
        let (mut numbers, mut rounded) = (self.number.room(), [Narrow::default(); CHUNK]);
        let failures = self.number.evaluate(chunk, wanted, &mut numbers);
        let (wanted, rounder) = (wanted - failures.records, self.rounder);
        wanted.map(
            &mut rounded,
            #[inline(always)]
            |place| rounder.apply_narrow(Narrow::of(numbers[place])),
        );
        let left = out.put_easy(wanted, |place| rounded[place].get().map(Value::Number));
        let wide = |number| Ok(rounder.apply(number).unwrap_or(number).into());
        failures.and(out.put_each(chunk, left, |scope| wide(numbers[scope.place])), chunk.arena)
    }
}

fn fixed(mut args: Arguments<'_>) -> Node {
    Node::new(
        (args.value(), AsNumber::operand(args.node())),
        #[inline(always)]
        |(value, decimals), scope| {
            if value.is_blank() {
                return Ok(Value::EMPTY);
            }
            let rounded =
                scope.in_range(scope.number(value)?.round(places(decimals), Rounding::HalfAwayFromZero))?;
            Ok(Value::Verbatim(rounded.print_padded_in(places(decimals).max(0) as usize, scope.arena)))
        },
    )
}

fn power(mut args: Arguments<'_>) -> Node {
    Node::new(
        (args.number(), args.number()),
        #[inline(always)]
        |(base, exponent), scope| match u16::try_from(exponent.to_integer()) {
            Ok(whole @ ..=MAX_EXPONENT) if exponent == i64::from(whole).into() => {
                Ok(scope.in_range(base.checked_pow(whole))?.into())
            }
            _ => {
                let detail =
                    format_args!("the exponent {exponent} is not a whole number from 0 to {MAX_EXPONENT}");
                Ok(scope.blank(ErrorKind::NoResult, detail))
            }
        },
    )
}

fn extreme(mut args: Arguments<'_>, pick: impl Fn(Decimal, Decimal) -> Decimal + 'static) -> Node {
    Node::new(
        (args.number(), args.rest(AsNumber::operand)),
        #[inline(always)]
        move |(first, others), _| Ok(others.iter().fold(first, &pick).into()),
    )
}

/// The digits follow from the record's place, so that replaying a row shows what was written for it.
fn random(mut args: Arguments<'_>) -> Node {
    let seeds = foldhash::quality::FixedState::with_seed(args.seed);
    Node::new(args.integer(), move |count, scope| {
        let count = count.clamp(1, MAX_RANDOM_DIGITS) as usize;
        // The records of a JSON file may all share one line.
        let mut random = fastrand::Rng::with_seed(seeds.hash_one((scope.line(), scope.record_number())));
        let mut digits = scope.buffer(count)?;
        digits.extend((0..count).map(|place| char::from(random.u8(b'0' + u8::from(place == 0)..=b'9'))));
        Ok(digits.into_bump_str().into())
    })
}
