use bxp_values::date::calendar::{self, Period};
use bxp_values::date::{DateValue, Moment};
use bxp_values::diagnostic::quoted;
use jiff::civil::{Date, DateTime};

use super::prepared::Choice;
use crate::argument::AsValue;
use crate::catalog::ParamKind::{self, Bounded, Integer};
use crate::catalog::{Arguments, Arity, Builtin, DATE_UNITS, Needs};
use crate::{ErrorKind, Evaluated, Node, Scope, Value};

/// Ten thousand years.
const MAX_DAYS: i64 = 3_652_500;

const BEFORE_YEAR_0: &str = "the result is before year 0";

pub const FUNCTIONS: &[Builtin] = &[
    Builtin {
        name: "YEAR",
        signature: "YEAR(date)",
        summary: "The year of an ISO date.",
        params: &[("date", ParamKind::Date)],
        arity: Arity::Exactly(1),
        needs: Needs::Nothing,
        examples: &[("YEAR([Date])", "2024")],
        bind: |args| part(args, DateTime::year),
    },
    Builtin {
        name: "QUARTER",
        signature: "QUARTER(date)",
        summary: "The quarter of an ISO date, from 1 to 4.",
        params: &[("date", ParamKind::Date)],
        arity: Arity::Exactly(1),
        needs: Needs::Nothing,
        examples: &[("QUARTER([Date])", "1")],
        bind: |args| part(args, |time| calendar::quarter(time.date())),
    },
    Builtin {
        name: "MONTH",
        signature: "MONTH(date)",
        summary: "The month of an ISO date, from 1 to 12.",
        params: &[("date", ParamKind::Date)],
        arity: Arity::Exactly(1),
        needs: Needs::Nothing,
        examples: &[("MONTH([Date])", "3")],
        bind: |args| part(args, DateTime::month),
    },
    Builtin {
        name: "WEEKNUM",
        signature: "WEEKNUM(date)",
        summary: "The ISO 8601 week of an ISO date, from 1 to 53.",
        params: &[("date", ParamKind::Date)],
        arity: Arity::Exactly(1),
        needs: Needs::Nothing,
        examples: &[("WEEKNUM([Date])", "11")],
        bind: |args| part(args, |time| time.date().iso_week_date().week()),
    },
    Builtin {
        name: "DAY",
        signature: "DAY(date)",
        summary: "The day of the month of an ISO date.",
        params: &[("date", ParamKind::Date)],
        arity: Arity::Exactly(1),
        needs: Needs::Nothing,
        examples: &[("DAY([Date])", "15")],
        bind: |args| part(args, DateTime::day),
    },
    Builtin {
        name: "WEEKDAY",
        signature: "WEEKDAY(date)",
        summary: "The weekday of an ISO date, from Monday 1 to Sunday 7.",
        params: &[("date", ParamKind::Date)],
        arity: Arity::Exactly(1),
        needs: Needs::Nothing,
        examples: &[("WEEKDAY([Date])", "5")],
        bind: |args| part(args, |time| time.weekday().to_monday_one_offset()),
    },
    Builtin {
        name: "HOUR",
        signature: "HOUR(date)",
        summary: "The hour of an ISO date and time, from 0 to 23.",
        params: &[("date", ParamKind::Date)],
        arity: Arity::Exactly(1),
        needs: Needs::Nothing,
        examples: &[("HOUR('2024-03-15 14:07:09')", "14")],
        bind: |args| part(args, DateTime::hour),
    },
    Builtin {
        name: "MINUTE",
        signature: "MINUTE(date)",
        summary: "The minute of an ISO date and time.",
        params: &[("date", ParamKind::Date)],
        arity: Arity::Exactly(1),
        needs: Needs::Nothing,
        examples: &[("MINUTE('2024-03-15 14:07:09')", "7")],
        bind: |args| part(args, DateTime::minute),
    },
    Builtin {
        name: "SECOND",
        signature: "SECOND(date)",
        summary: "The second of an ISO date and time.",
        params: &[("date", ParamKind::Date)],
        arity: Arity::Exactly(1),
        needs: Needs::Nothing,
        examples: &[("SECOND('2024-03-15 14:07:09')", "9")],
        bind: |args| part(args, DateTime::second),
    },
    Builtin {
        name: "DATEADD",
        signature: "DATEADD(date, days)",
        summary: "The date that many days later, or earlier if negative, without its time.",
        params: &[("date", ParamKind::Date), ("days", Bounded(-MAX_DAYS, MAX_DAYS))],
        arity: Arity::Exactly(2),
        needs: Needs::Nothing,
        examples: &[("DATEADD([Date], 17)", "2024-04-01")],
        bind: |args| later(args, |_, days| days),
    },
    Builtin {
        name: "WORKDAY",
        signature: "WORKDAY(date, days)",
        summary: "The date that many days from Monday to Friday later, or earlier if negative. Holidays \
                  count as workdays.",
        params: &[("date", ParamKind::Date), ("days", Bounded(-MAX_DAYS, MAX_DAYS))],
        arity: Arity::Exactly(2),
        needs: Needs::Nothing,
        examples: &[("WORKDAY([Date], 2)", "2024-03-19")],
        bind: |args| later(args, calendar::days_to_workday),
    },
    Builtin {
        name: "DATEDIFF",
        signature: "DATEDIFF(end, start)",
        summary: "The first date minus the second, in days. Times are ignored.",
        params: &[("end", ParamKind::Date), ("start", ParamKind::Date)],
        arity: Arity::Exactly(2),
        needs: Needs::Nothing,
        examples: &[("DATEDIFF([Date], '2024-01-01')", "74")],
        bind: |mut args| {
            Node::new(
                (args.value(), args.value()),
                #[inline(always)]
                |dates, scope| match dates {
                    (end, start) if end.is_empty() || start.is_empty() => Ok(Value::EMPTY),
                    (end, start) => {
                        let (end, start) = (read(end, scope)?, read(start, scope)?);
                        Ok(calendar::days_between(start.date(), end.date()).into())
                    }
                },
            )
        },
    },
    Builtin {
        name: "EOMONTH",
        signature: "EOMONTH(date)",
        summary: "The last day of the date's month.",
        params: &[("date", ParamKind::Date)],
        arity: Arity::Exactly(1),
        needs: Needs::Nothing,
        examples: &[("EOMONTH([Date])", "2024-03-31")],
        bind: |mut args| {
            Node::new(
                args.value(),
                #[inline(always)]
                |date, scope| derive(date, scope, |date| date.last_of_month().into()),
            )
        },
    },
    Builtin {
        name: "DATE_TRUNC",
        signature: "DATE_TRUNC(unit, date)",
        summary: "The first day of the date's 'day', 'week' (from Monday), 'month', 'quarter' or 'year'.",
        params: &[("unit", ParamKind::Choice(DATE_UNITS)), ("date", ParamKind::Date)],
        arity: Arity::Exactly(2),
        needs: Needs::Nothing,
        examples: &[("DATE_TRUNC('week', [Date])", "2024-03-11")],
        bind: |mut args| {
            const PERIODS: &[Period] =
                &[Period::Day, Period::Week, Period::Month, Period::Quarter, Period::Year];
            Node::new(
                (Choice::new(args.node(), DATE_UNITS, PERIODS, None), args.value()),
                #[inline(always)]
                |(period, date), scope| derive(date, scope, |date| period.start(date)),
            )
        },
    },
    Builtin {
        name: "NTH_DOW",
        signature: "NTH_DOW(year, month, weekday, n)",
        summary: "The date of the nth such weekday (Monday is 1) of the month, counted from its end if n \
                  is negative; '' if there is none.",
        params: &[("year", Integer), ("month", Bounded(1, 12)), ("weekday", Bounded(1, 7)), ("n", Integer)],
        arity: Arity::Exactly(4),
        needs: Needs::Nothing,
        examples: &[("NTH_DOW(2024, 3, 5, 3)", "2024-03-15"), ("NTH_DOW(2024, 3, 7, -1)", "2024-03-31")],
        bind: nth_weekday,
    },
];

/// What is wrong with text that is no ISO date.
pub fn not_iso(text: &str) -> impl std::fmt::Display {
    std::fmt::from_fn(move |f| {
        write!(f, "invalid date {}: expected YYYY-MM-DD or YYYY-MM-DD hh:mm:ss", quoted(text))
    })
}

#[inline(always)]
fn read<'a>(date: Value<'a>, scope: Scope<'a>) -> Evaluated<'a, DateTime> {
    date.to_datetime().ok_or_else(|| scope.fail(ErrorKind::InvalidDate, not_iso(date.to_text(scope.arena))))
}

/// A function's result. After the year 9999 it is only text.
#[inline(always)]
pub fn date_value<'a>(moment: Moment, shows_time: bool, scope: Scope<'a>) -> Evaluated<'a, Value<'a>> {
    match moment.to_value(shows_time) {
        Some(date) => Ok(Value::Date(date)),
        None => distant_date(moment, shows_time, scope).map(Value::Text),
    }
}

/// For a date that was read from text, whose year has four digits at most. A week of the year 0 may start before it.
#[inline(always)]
pub fn written_date<'a>(at: DateTime, shows_time: bool, scope: Scope<'a>) -> Evaluated<'a, DateValue> {
    DateValue::new(at, shows_time).ok_or_else(|| scope.fail(ErrorKind::InvalidDate, BEFORE_YEAR_0))
}

#[cold]
fn distant_date<'a>(moment: Moment, shows_time: bool, scope: Scope<'a>) -> Evaluated<'a, &'a str> {
    if moment.year() < 0 {
        return Err(scope.fail(ErrorKind::InvalidDate, BEFORE_YEAR_0));
    }
    let text = scope.format(moment);
    Ok(if shows_time { text } else { &text[..text.len() - " hh:mm:ss".len()] })
}

/// The day that `find` gives for a date. `''` stays.
#[inline(always)]
fn derive<'a>(date: Value<'a>, scope: Scope<'a>, find: impl Fn(Date) -> Moment) -> Evaluated<'a, Value<'a>> {
    if date.is_empty() { Ok(Value::EMPTY) } else { date_value(find(read(date, scope)?.date()), false, scope) }
}

impl Node {
    /// Gives a date, or `''`, and fails for anything else.
    pub fn into_date(self) -> Self {
        Self::new(AsValue(self), |date, scope| match date {
            date if date.is_empty() => Ok(Value::EMPTY),
            date => written_date(read(date, scope)?, true, scope).map(Value::Date),
        })
    }
}

fn part<N: Into<i64>>(mut args: Arguments<'_>, of: impl Fn(DateTime) -> N + 'static) -> Node {
    Node::new(
        args.value(),
        #[inline(always)]
        move |date, scope| match date {
            date if date.is_empty() => Ok(Value::EMPTY),
            date => Ok(Value::from(of(read(date, scope)?).into())),
        },
    )
}

fn later(mut args: Arguments<'_>, days: impl Fn(Date, i32) -> i32 + 'static) -> Node {
    Node::new(
        (args.value(), args.integer()),
        #[inline(always)]
        move |(date, count), scope| {
            if !(-MAX_DAYS..=MAX_DAYS).contains(&count) && !date.is_empty() {
                return Ok(scope
                    .blank(ErrorKind::NoResult, format_args!("a date can move by {MAX_DAYS} days at most")));
            }
            derive(date, scope, |date| Moment::after_days(date, days(date, count as i32).into()))
        },
    )
}

fn nth_weekday(mut args: Arguments<'_>) -> Node {
    Node::new(
        (args.integer(), args.integer(), args.integer(), args.integer()),
        |(year, month, weekday, nth), scope| {
            let small = |number: i64| i8::try_from(number).ok();
            let find =
                || Moment::nth_weekday(year.try_into().ok()?, small(month)?, small(weekday)?, small(nth)?);
            find().map_or_else(
                || Ok(scope.blank(ErrorKind::NoResult, "there is no such day")),
                |found| date_value(found, false, scope),
            )
        },
    )
}
