use bxp_values::number::currency;

use super::prices::price_currency;
use crate::Node;
use crate::argument::Settled;
use crate::catalog::ParamKind::{Any, Text};
use crate::catalog::{Arguments, Arity, Builtin, Needs};

pub const FUNCTIONS: &[Builtin] = &[
    Builtin {
        name: "CURRENCY_OF",
        signature: "CURRENCY_OF([Column])",
        summary: "The currency of a column of money, or ''. It is the one in the cell, as in `€50`, or else the \
                  one in the header, as in `Total (GBP)`. Failing both, it is a code in the next column, or else \
                  in the one before, if that column has no header.",
        params: &[("column", Any)],
        arity: Arity::Exactly(1),
        needs: Needs::Fields,
        examples: &[("CURRENCY_OF([Amount])", "")],
        bind: currency_of,
    },
    Builtin {
        name: "IS_MONEY",
        signature: "IS_MONEY(code)",
        summary: "Whether an asset on a crypto exchange is money. A currency's code that is also a coin's, such \
                  as MNT or RON, counts as the coin.",
        params: &[("code", Text)],
        arity: Arity::Exactly(1),
        needs: Needs::Nothing,
        examples: &[("IS_MONEY('EUR')", "true"), ("IS_MONEY('USDT')", "false")],
        bind: |mut args| Node::test(args.text(), |code, _| Ok(currency::is_money_asset(code))),
    },
];

fn is_code(word: &str) -> bool {
    word.len() == 3 && word.starts_with(char::is_uppercase) && currency::is_known(word)
}

fn currency_of(args: Arguments<'_>) -> Node {
    let (Some(index), headers) = (args.nodes[0].field, &args.columns.headers) else {
        return Node::constant("");
    };
    let mut words = headers.get(index).map_or("", String::as_str).split(|it: char| !it.is_ascii_alphabetic());
    let in_header = words.rfind(|word| is_code(word)).map(str::to_owned);
    let is_unnamed = |column: &usize| headers.get(*column).is_some_and(|header| header.trim().is_empty());
    let beside: Vec<_> = [index + 1, index.wrapping_sub(1)].into_iter().filter(is_unnamed).collect();
    Node::new(Settled(in_header), move |in_header, scope| {
        let cell = |column: usize| scope.field(column);
        let in_cell = Some(price_currency(cell(index))).filter(|unit| currency::is_known(unit));
        let beside = || beside.iter().map(|column| cell(*column)).find(|cell| is_code(cell));
        Ok(in_cell.or(in_header.as_deref()).or_else(beside).unwrap_or_default().into())
    })
}
