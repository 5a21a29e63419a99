use bxp_values::date::{self, DateValue, Format, Moment, Order, ShortMonths, Stated};
use bxp_values::diagnostic::quoted;
use jiff::civil::DateTime;
use jiff::tz::Offset;

use super::calendar::{date_value, written_date};
use super::prepared::{Choice, Prepared};
use crate::catalog::ParamKind::{self, Any, DateFormat, Text};
use crate::catalog::{Arguments, Arity, Builtin, Needs};
use crate::memo::Memo;
use crate::{ErrorKind, Evaluated, Node, Scope, Value};

pub const FUNCTIONS: &[Builtin] = &[
    Builtin {
        name: "PARSE_DATE",
        signature: "PARSE_DATE(text[, order])",
        summary: "A date in any ordinary spelling, as YYYY-MM-DD hh:mm:ss; an offset is ignored. The \
                  order, 'DMY', 'MDY' or 'YMD', is for dates in digits that do not start with a four-digit \
                  year; dotted dates are never month-first. '' gives ''; an unreadable or ambiguous date \
                  fails.",
        params: &[("text", Text), ("order", ParamKind::Choice(&Order::NAMES))],
        arity: Arity::Between(1, 2),
        needs: Needs::Nothing,
        examples: &[
            ("PARSE_DATE('May 5, 2020, 10:10:57 PM')", "2020-05-05 22:10:57"),
            ("PARSE_DATE('02/01/24 0:10', 'DMY')", "2024-01-02 00:10:00"),
            ("PARSE_DATE('3. März 2024')", "2024-03-03 00:00:00"),
        ],
        bind: parse_date,
    },
    Builtin {
        name: "DATE_CONVERT",
        signature: "DATE_CONVERT(text, from, to)",
        summary: "Reads a date by one format and prints it by another; '' if it does not fit. Text after \
                  the format's end is ignored, and an offset is carried over, not applied.",
        params: &[("text", Text), ("from", DateFormat), ("to", DateFormat)],
        arity: Arity::Exactly(3),
        needs: Needs::Nothing,
        examples: &[
            ("DATE_CONVERT('15.03.2024', 'DD.MM.YYYY', 'YYYY-MM-DD')", "2024-03-15"),
            ("DATE_CONVERT([Date], 'YYYY-MM-DD', 'EEE, D MMM YY')", "Fri, 15 Mar 24"),
        ],
        bind: convert,
    },
    Builtin {
        name: "TO_UTC",
        signature: "TO_UTC(text, format)",
        summary: "Reads a time by the format and takes its offset off, giving YYYY-MM-DD hh:mm:ss; '' if \
                  it does not fit. The offset is the one that ZZ reads or that follows the time.",
        params: &[("text", Text), ("format", DateFormat)],
        arity: Arity::Exactly(2),
        needs: Needs::Nothing,
        examples: &[(
            "TO_UTC('2024-03-15T09:30:00-04:00', 'YYYY-MM-DD[T]hh:mm:ssZZ')",
            "2024-03-15 13:30:00",
        )],
        bind: to_utc,
    },
    Builtin {
        name: "IS_DATE",
        signature: "IS_DATE(value[, format])",
        summary: "Whether the value is an ISO date or, given a format, text that DATE_CONVERT can read by \
                  it.",
        params: &[("value", Any), ("format", DateFormat)],
        arity: Arity::Between(1, 2),
        needs: Needs::Nothing,
        examples: &[("IS_DATE([Date])", "true"), ("IS_DATE('30.02.2024', 'DD.MM.YYYY')", "false")],
        bind: is_date,
    },
    Builtin {
        name: "NOW",
        signature: "NOW()",
        summary: "The time at which the run started, in UTC, as YYYY-MM-DDThh:mm:ssZ.",
        params: &[],
        arity: Arity::Exactly(0),
        needs: Needs::Chance,
        examples: &[("IS_DATE(NOW())", "true")],
        bind: |args| {
            Node::constant(args.environment.clock.now.strftime("%Y-%m-%dT%H:%M:%SZ").to_string().as_str())
        },
    },
];

fn parse_date(mut args: Arguments<'_>) -> Node {
    const ORDERS: &[Option<Order>] = &[Some(Order::ALL[0]), Some(Order::ALL[1]), Some(Order::ALL[2])];
    let (text, of_file) = (args.value(), args.environment.date_order);
    let order = Choice::new(args.optional(""), &Order::NAMES, ORDERS, Some(None));
    let memo = Memo::new(order.is_settled());
    Node::new(
        (text, order),
        #[inline(always)]
        move |(text, order), scope| {
            let text = match text {
                Value::Date(date) => return Ok(Value::Date(date.with_time())),
                other => scope.text(other),
            };
            let read = || {
                read_date(text, of_file.or(order), scope)?.map(|at| written_date(at, true, scope)).transpose()
            };
            Ok(memo.get(text, read)?.map_or(Value::EMPTY, Value::Date))
        },
    )
}

/// A date in any ordinary spelling. `None` for blank text.
#[inline(never)]
pub fn read_date<'a>(text: &str, order: Option<Order>, scope: Scope<'a>) -> Evaluated<'a, Option<DateTime>> {
    match date::read_any(text, order) {
        Ok(stated) => Ok(Some(stated.datetime)),
        Err(_) if text.trim().is_empty() => Ok(None),
        Err(cause) => {
            Err(scope.fail(ErrorKind::InvalidDate, format_args!("invalid date {}: {cause}", quoted(text))))
        }
    }
}

/// Leaves a blank, unless the text is one.
#[cold]
fn misfit(text: &str, format: &Format, scope: Scope<'_>) -> &'static str {
    let detail = format_args!("{} is not a date in the format {}", quoted(text), quoted(format.source()));
    if !text.trim().is_empty() {
        scope.blank(ErrorKind::InvalidDate, detail);
    }
    ""
}

/// The date as `to` prints it. In ISO form it stays a date.
#[inline(always)]
fn printed<'a>(stated: Stated, to: &Format, scope: Scope<'a>) -> Evaluated<'a, Value<'a>> {
    match to.iso_shows_time().and_then(|shows_time| DateValue::new(stated.datetime, shows_time)) {
        Some(date) => Ok(Value::Date(date)),
        _ if to.is_too_long() => {
            let detail = format_args!("a date format may have at most {} tokens", date::MAX_TOKENS);
            Err(scope.fail(ErrorKind::TooManyTokens, detail))
        }
        _ => {
            scope.spend(to.longest_text())?;
            Ok(Value::Verbatim(to.print(stated, scope.arena)))
        }
    }
}

fn convert(mut args: Arguments<'_>) -> Node {
    let arguments =
        (args.text(), Prepared::new(args.node(), Format::new), Prepared::new(args.node(), Format::new));
    let memo = Memo::new(matches!(arguments.1, Prepared::Constant(_)));
    Node::new(
        arguments,
        #[inline(always)]
        move |(text, from, to), scope| match memo
            .get(text, || Ok(from.parse(text, ShortMonths::UpToFourLetters).map(|parsed| parsed.stated)))?
        {
            Some(stated) => printed(stated, &to, scope),
            None => Ok(misfit(text, &from, scope).into()),
        },
    )
}

fn to_utc(mut args: Arguments<'_>) -> Node {
    Node::new(
        (args.text(), Prepared::new(args.node(), Format::new)),
        #[inline(always)]
        |(text, format), scope| {
            let Some(parsed) = format.parse(text, ShortMonths::ThreeLetters) else {
                return Ok(misfit(text, &format, scope).into());
            };
            let offset = format.any_offset(&parsed).unwrap_or(Offset::UTC);
            date_value(Moment::after_seconds(parsed.stated.datetime, (-offset.seconds()).into()), true, scope)
        },
    )
}

fn is_date(mut args: Arguments<'_>) -> Node {
    let value = args.value();
    let Some(format) = args.nodes.pop() else {
        return Node::test(value, |value, _| Ok(value.to_datetime().is_some()));
    };
    Node::test((value, Prepared::new(format, Format::new)), |(value, format), scope| {
        let text =
            if let Value::Number(_) | Value::Bool(_) = value { "" } else { value.to_text(scope.arena) };
        Ok(format.parse(text, ShortMonths::UpToFourLetters).is_some())
    })
}
