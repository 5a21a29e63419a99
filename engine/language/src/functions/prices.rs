use bxp_values::diagnostic::quoted;
use bxp_values::number::money::{self, Amount, GROUP_SPACES};
use bxp_values::number::{Decimal, DecimalMark, currency};

use super::prepared::Choice;
use crate::catalog::ParamKind::{self, Text};
use crate::catalog::{Arguments, Arity, Builtin, Needs};
use crate::{ErrorKind, Evaluated, Node, Scope, Value};

const MARKS: &[&str] = &[".", ","];

pub const FUNCTIONS: &[Builtin] = &[
    Builtin {
        name: "MONEY",
        signature: "MONEY(text[, decimal_mark])",
        summary: "The number in an amount as people write it: with a currency, grouping, brackets or a \
                  trailing minus. Blank text and a lone dash give ''; anything but one amount fails. The \
                  decimal mark, '.' or ',', decides only cases such as `1,234`, and defaults to the \
                  file's.",
        params: &[("text", Text), ("decimal_mark", ParamKind::Choice(MARKS))],
        arity: Arity::Between(1, 2),
        needs: Needs::Nothing,
        examples: &[
            ("MONEY('-$1,259.59')", "-1259.59"),
            ("MONEY('(6.97)')", "-6.97"),
            ("MONEY('1 757,95 Kč')", "1757.95"),
            ("MONEY('1,234', ',')", "1.234"),
        ],
        bind: bind_money,
    },
    Builtin {
        name: "PRICE_VALUE",
        signature: "PRICE_VALUE(text)",
        summary: "The digits and sign of a price, as text without its currency. Commas and points stay as they \
                  are, so use MONEY if you need a checked number.",
        params: &[("text", Text)],
        arity: Arity::Exactly(1),
        needs: Needs::Nothing,
        examples: &[("PRICE_VALUE('12 500 CZK')", "12500"), ("PRICE_VALUE('-$5')", "-5")],
        bind: |mut args| {
            Node::new(
                args.text(),
                #[inline(always)]
                |text, scope| Ok(price_value(text, scope)?.into()),
            )
        },
    },
    Builtin {
        name: "PRICE_CURRENCY",
        signature: "PRICE_CURRENCY(text)",
        summary: "The currency before or after the number of a price, or ''. $, €, £, ¥ and ₽ give USD, \
                  EUR, GBP, JPY and RUB.",
        params: &[("text", Text)],
        arity: Arity::Exactly(1),
        needs: Needs::Nothing,
        examples: &[("PRICE_CURRENCY('€50')", "EUR"), ("PRICE_CURRENCY('$5 CAD')", "CAD")],
        bind: |mut args| {
            Node::new(
                args.text(),
                #[inline(always)]
                |text, scope| {
                    let usual = money::read_usual(text, DecimalMark::POINT, &scope.records);
                    Ok(usual
                        .map_or_else(
                            || price_currency(text),
                            |(_, symbol)| currency::code_of(symbol).unwrap_or_default(),
                        )
                        .into())
                },
            )
        },
    },
];

/// The binder sees to it that cells reach the argument as the file has them.
fn bind_money(mut args: Arguments<'_>) -> Node {
    let (amount, usual) = (args.value(), args.environment.decimal_mark);
    let mark = Choice::new(args.optional(""), MARKS, &[DecimalMark::POINT, DecimalMark::COMMA], Some(usual));
    Node::new(
        (amount, mark),
        #[inline(always)]
        |(amount, mark), scope| match amount {
            Value::Number(number) => Ok(number.into()),
            other => read_money(scope.text(other), mark, scope),
        },
    )
}

#[inline(always)]
pub fn read_money<'a>(text: &str, mark: DecimalMark, scope: Scope<'a>) -> Evaluated<'a, Value<'a>> {
    #[inline(never)]
    fn in_any_form<'a>(text: &str, mark: DecimalMark, scope: Scope<'a>) -> Evaluated<'a, Option<Decimal>> {
        money::read(text, mark).map_err(|_| {
            scope.fail(ErrorKind::NotANumber, format_args!("not one amount of money: {}", quoted(text)))
        })
    }
    match money::read_usual(text, mark, &scope.records) {
        Some((number, _)) => Ok(number.into()),
        None if text.is_empty() => Ok(Value::EMPTY),
        None => Ok(in_any_form(text, mark, scope)?.map_or(Value::EMPTY, Value::Number)),
    }
}

/// A number with a currency, or with any words after it.
fn price(text: &str) -> Option<Amount<'_>> {
    Amount::split(text).filter(|amount| {
        let [before, after] = amount.units;
        let is_code = (3..=5).contains(&before.len()) && before.bytes().all(|byte| byte.is_ascii_uppercase());
        let stands_apart = |unit: &str| text.split(char::is_whitespace).any(|word| word == unit);
        let words_follow =
            after.starts_with(char::is_alphabetic) && after.split(' ').next().is_some_and(stands_apart);
        amount.is_money()
            || (words_follow && (before.is_empty() || currency::is_symbol(before)))
            || (is_code && after.is_empty() && stands_apart(before))
    })
}

/// Any other text is split at its first space, after a leading symbol. Templates use that on more than prices.
fn halves(text: &str) -> (&str, &str) {
    let text = text.trim_matches(' ');
    let (symbol, rest) = text.split_at(text.ceil_char_boundary(1));
    let code = currency::code_of(symbol);
    let rest = if code.is_some() { rest } else { text };
    let (value, after) = rest.split_once(' ').unwrap_or((rest, ""));
    (value, code.unwrap_or(after))
}

fn price_value<'a>(text: &'a str, scope: Scope<'a>) -> Evaluated<'a, &'a str> {
    let Some(Amount { sign, digits, .. }) = price(text) else { return Ok(halves(text).0) };
    if sign.is_empty() && !digits.contains(GROUP_SPACES) {
        return Ok(digits);
    }
    let mut value = scope.buffer(sign.len() + digits.len())?;
    value.push_str(sign);
    value.extend(digits.split(GROUP_SPACES));
    Ok(value.into_bump_str())
}

pub(super) fn price_currency(text: &str) -> &str {
    let unit = match price(text).map(|amount| amount.units) {
        None => return halves(text).1,
        Some([only, ""] | ["", only]) => only,
        // The symbol of `$5 CAD` says less than the code, and that of `$5 each` says more than the word.
        Some([_, after]) if currency::is_known(after) => after,
        Some([before, _]) => before,
    };
    currency::code_of(unit).unwrap_or(unit)
}
