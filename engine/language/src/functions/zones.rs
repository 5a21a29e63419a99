use bxp_values::date::zone;
use bxp_values::diagnostic::quoted;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use super::calendar::{date_value, not_iso};
use super::prepared::Prepared;
use crate::argument::AsValue;
use crate::catalog::ParamKind::{Date, Zone, ZoneOrOffset};
use crate::catalog::{Arguments, Arity, Builtin, Needs};
use crate::{ErrorKind, Node, Scope, Value};

pub const FUNCTIONS: &[Builtin] = &[
    Builtin {
        name: "TZ_CONVERT",
        signature: "TZ_CONVERT(time, from, to)",
        summary: "An ISO time that is local to one zone, as the local time of another; '' if it is \
                  unreadable. A zone is an IANA name or an offset such as '+02:00'. An offset within the \
                  time is ignored.",
        params: &[("time", Date), ("from", ZoneOrOffset), ("to", ZoneOrOffset)],
        arity: Arity::Exactly(3),
        needs: Needs::Nothing,
        examples: &[(
            "TZ_CONVERT('2024-03-15 09:30:00', 'America/New_York', 'Europe/Berlin')",
            "2024-03-15 14:30:00",
        )],
        bind: convert,
    },
    Builtin {
        name: "TZ_OFFSET",
        signature: "TZ_OFFSET(time, zone)",
        summary: "The IANA zone's offset from UTC at that local ISO time, as ±hh:mm; '' if the time is \
                  unreadable.",
        params: &[("time", Date), ("zone", Zone)],
        arity: Arity::Exactly(2),
        needs: Needs::Nothing,
        examples: &[("TZ_OFFSET([Date], 'Europe/Prague')", "+01:00")],
        bind: |mut args| {
            Node::new(time_and_zone(&mut args), |(time, zone), scope| {
                let offset = || Some((read(time, scope)?, known(&zone, scope)?));
                Ok(offset()
                    .map_or("", |(time, zone)| scope.format(zone::printed(zone::offset(&zone.rules, time))))
                    .into())
            })
        },
    },
    Builtin {
        name: "IS_DST",
        signature: "IS_DST(time, zone)",
        summary: "Whether daylight saving applies in the IANA zone at that local ISO time.",
        params: &[("time", Date), ("zone", Zone)],
        arity: Arity::Exactly(2),
        needs: Needs::Nothing,
        examples: &[("IS_DST([Date], 'America/New_York')", "true")],
        bind: |mut args| {
            Node::test(time_and_zone(&mut args), |(time, zone), _| {
                Ok(time
                    .to_datetime()
                    .zip(Result::as_ref(&zone).ok())
                    .is_some_and(|(time, zone)| zone::is_dst(&zone.rules, time)))
            })
        },
    },
];

/// A zone, or the name that is none.
type ZoneOrName = Result<zone::Zone, String>;

fn zone_argument(node: Node, find: fn(&str) -> Option<TimeZone>) -> Prepared<ZoneOrName> {
    Prepared::new(node, move |name| find(name).map(zone::Zone::new).ok_or_else(|| name.to_owned()))
}

fn time_and_zone(args: &mut Arguments<'_>) -> (AsValue, Prepared<ZoneOrName>) {
    (args.value(), zone_argument(args.node(), zone::named))
}

#[inline(always)]
fn read<'a>(value: Value<'a>, scope: Scope<'a>) -> Option<DateTime> {
    value.to_datetime().or_else(|| {
        let text = value.to_text(scope.arena);
        if !text.trim().is_empty() {
            scope.blank(ErrorKind::InvalidDate, not_iso(text));
        }
        None
    })
}

/// A time that is lost for want of its zone is reported like an unreadable one.
fn known<'z>(zone: &'z ZoneOrName, scope: Scope<'_>) -> Option<&'z zone::Zone> {
    let report =
        |name| scope.blank(ErrorKind::InvalidDate, format_args!("unknown time zone {}", quoted(name)));
    zone.as_ref().map_err(|name| report(name)).ok()
}

fn convert(mut args: Arguments<'_>) -> Node {
    let zone = |name| zone_argument(name, zone::named_or_fixed);
    Node::new(
        (args.value(), zone(args.node()), zone(args.node())),
        #[inline(always)]
        |(time, from, to), scope| {
            let convert =
                || Some(zone::convert(read(time, scope)?, known(&from, scope)?, known(&to, scope)?));
            convert().map_or(Ok(Value::EMPTY), |moment| date_value(moment, true, scope))
        },
    )
}
