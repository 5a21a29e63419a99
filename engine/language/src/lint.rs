//! Checks on literal arguments, in every branch.

use bxp_values::date::{self, Format, zone};
use bxp_values::diagnostic::{closest, quoted};
use bxp_values::number::Decimal;

use super::catalog::{self, ParamKind};
use super::pattern::Pattern;
use super::syntax::Arithmetic;
use super::{Call, ErrorKind, Expr, ExprError, ExprKind, Expression};

/// The first mistake that keeps a well-formed expression from being evaluated at all.
pub(super) fn refusal(expression: &Expression) -> Option<ExprError> {
    arguments(expression).find_map(|(_, kind, argument)| unknown_zone(kind, argument))
}

/// What is wrong or doubtful in an expression that can be evaluated, from left to right.
/// [`ErrorKind::ConcatPrecedence`] is advice; every other finding is an error.
pub fn findings(expression: &Expression) -> Vec<ExprError> {
    let mut findings: Vec<_> = arguments(expression)
        .filter_map(|(call, kind, argument)| match kind {
            ParamKind::Position => bad_position(argument),
            ParamKind::DateFormat => bad_format(call, argument),
            ParamKind::Pattern => bad_pattern(argument),
            ParamKind::Choice(words) => bad_choice(call, words, argument),
            _ => None,
        })
        .chain(expression.parts().filter_map(join_within_sum))
        .collect();
    findings.sort_by_key(|finding| finding.span.start);
    findings
}

/// Every argument of every call, with what it is for.
pub fn arguments(expression: &Expression) -> impl Iterator<Item = (&Call, ParamKind, &Expr)> {
    expression.calls().flat_map(|(call, _)| {
        (call.args.iter().enumerate())
            .map(move |(index, argument)| (call, call.builtin.param_kind(index, call.args.len()), argument))
    })
}

fn unknown_zone(kind: ParamKind, argument: &Expr) -> Option<ExprError> {
    let name = argument.literal()?;
    let usual = match kind {
        ParamKind::Zone if zone::named(name).is_none() => {
            "write an IANA name such as 'Europe/Berlin' or 'UTC'"
        }
        ParamKind::ZoneOrOffset if zone::named_or_fixed(name).is_none() => {
            "write an IANA name such as 'Europe/Berlin', or an offset such as '+02:00'"
        }
        _ => return None,
    };
    let (names, city) = (zone::names(), name.replace(' ', "_"));
    let names = || names.iter().map(String::as_str);
    let by_city =
        names().find(|known| known.rsplit('/').next().is_some_and(|last| last.eq_ignore_ascii_case(&city)));
    let near = by_city.or_else(|| closest(name, names().filter(|known| known.contains('/'))));
    let error =
        ExprError::new(ErrorKind::UnknownZone, argument.span, format!("unknown time zone {}", quoted(name)));
    Some(error.with_hint(near.map_or(usual.to_owned(), |near| format!("did you mean '{near}'?"))))
}

fn bad_position(argument: &Expr) -> Option<ExprError> {
    let ExprKind::Number(number) = argument.kind else { return None };
    let position = number.units() / Decimal::ONE.units();
    (position < 1 || position > u64::MAX.into()).then(|| {
        let detail = format!("index argument is 1-based; literal {position} always returns \"\"");
        ExprError::new(ErrorKind::SplitPartBadIndex, argument.span, detail)
            .with_hint("the first position is 1")
    })
}

fn bad_format(call: &Call, argument: &Expr) -> Option<ExprError> {
    let format = Format::new(argument.literal()?);
    if format.is_too_long() {
        let detail = format!("a date format may have at most {} tokens", date::MAX_TOKENS);
        let error = ExprError::new(ErrorKind::TooManyTokens, argument.span, detail);
        return Some(error.with_hint("put literal text in brackets, where it counts as one token"));
    }
    let (offset, letter) = format.stray_letter()?;
    let detail = format!(
        "{} format '{}' has unrecognized letter '{letter}' at offset {offset}",
        call.builtin.name,
        format.source()
    );
    let meant = match letter {
        'y' | 'Y' => "the year is YYYY or YY; ",
        'd' => "the day is DD or D; ",
        'H' => "the hour is hh or h; ",
        'S' | 'f' => "seconds are ss, and their fraction is SSS; ",
        'Z' | 'z' | 'X' => "the offset is ZZ; ",
        _ => "",
    };
    let hint = format!("{meant}put literal letters in brackets, as in [{letter}]");
    Some(ExprError::new(ErrorKind::DateFormatBadToken, argument.span, detail).with_hint(hint))
}

fn bad_pattern(argument: &Expr) -> Option<ExprError> {
    let detail = Pattern::compile(argument.literal()?).err()?;
    let hint =
        r"patterns have RE2 syntax, without lookaround or backreferences; write \ before a literal ( [ * + ?";
    Some(ExprError::new(ErrorKind::BadRegexPattern, argument.span, detail).with_hint(hint))
}

fn bad_choice(call: &Call, words: &'static [&'static str], argument: &Expr) -> Option<ExprError> {
    let word = argument.literal()?;
    let is_optional = call.args.len() > call.builtin.arity.bounds().0;
    if is_optional && word.is_empty() {
        return None;
    }
    let (kind, detail) = catalog::choose(words, word).err()?;
    let near = closest(word, words.iter().copied().filter(|word| word.len() > 1));
    let hint = near.map(|near| format!("did you mean '{near}'?"));
    Some(ExprError { hint, ..ExprError::new(kind, argument.span, detail) })
}

/// `'n=' & a + b` adds `b` to the joined text, where a spreadsheet would join the sum.
fn join_within_sum(part: &Expr) -> Option<ExprError> {
    let ExprKind::Arithmetic(first, rest) = &part.kind else { return None };
    let is_sum = matches!(rest.first(), Some((Arithmetic::Add | Arithmetic::Subtract, _)));
    let mut operands = std::iter::once(&**first).chain(rest.iter().map(|(_, operand)| operand));
    (is_sum && operands.any(|operand| matches!(operand.kind, ExprKind::Concat(_)))).then(|| {
        ExprError::new(ErrorKind::ConcatPrecedence, part.span, "& joins before + and - are computed")
            .with_hint("show the order with parentheses: 'n=' & (a + b), or (a & b) + c")
    })
}
