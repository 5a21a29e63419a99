//! Listed options, which every American broker spells in its own way.

use std::sync::LazyLock;

use bxp_values::number::{Decimal, DecimalMark, money};
use jiff::civil::Date;
use regex::Regex;

use crate::Node;
use crate::catalog::ParamKind::Text;
use crate::catalog::{Arity, Builtin, Needs};

pub const FUNCTIONS: &[Builtin] = &[Builtin {
    name: "OPTION_SYMBOL",
    signature: "OPTION_SYMBOL(text)",
    summary: "The standard symbol of the American option that the text names, which is the one that trackers \
              know, or '' if it names none. The examples show the spellings that it reads.",
    params: &[("text", Text)],
    arity: Arity::Exactly(1),
    needs: Needs::Nothing,
    examples: &[
        ("OPTION_SYMBOL('C 03/15/2024 52.50 P')", "C240315P00052500"),
        ("OPTION_SYMBOL('C 15MAR24 52.5 P')", "C240315P00052500"),
        ("OPTION_SYMBOL('C Mar 15 2024 52.5 Put')", "C240315P00052500"),
        ("OPTION_SYMBOL('Expiry of SPX 3/1/2024 Call $5,100.00')", "SPX240301C05100000"),
        ("OPTION_SYMBOL('CALL SPX 03/01/24 5100')", "SPX240301C05100000"),
        ("OPTION_SYMBOL('-SPX240301C5100')", "SPX240301C05100000"),
    ],
    bind: |mut args| {
        Node::new(args.text(), |text, scope| {
            Ok(standard_symbol(text).map_or("", |symbol| scope.arena.alloc_str(&symbol)).into())
        })
    },
}];

/// Each with the format of its date.
static SPELLINGS: LazyLock<[(Regex, &str); 6]> = LazyLock::new(|| {
    [
        (r"ROOT +(?<day>\d+/\d+/\d{4}) +STRIKE +RIGHT\b", "%m/%d/%Y"),
        (r"ROOT +(?<day>\d\d[A-Z]{3}\d\d) +STRIKE +RIGHT\b", "%d%b%y"),
        (r"ROOT +(?<day>[A-Z][a-z]{2} +\d+ +\d{4}) +STRIKE +RIGHT\b", "%b %d %Y"),
        (r"ROOT +(?<day>\d+/\d+/\d{4}) +RIGHT +STRIKE", "%m/%d/%Y"),
        (r"^RIGHT +ROOT +(?<day>\d\d/\d\d/\d\d) +STRIKE", "%m/%d/%y"),
        (r"^-ROOT(?<day>\d{6})RIGHTSTRIKE$", "%y%m%d"),
    ]
    .map(|(spelling, day_format)| {
        let pattern = spelling
            .replace(" +", r"\s+")
            .replace("ROOT", "(?<root>[A-Z0-9./]+)")
            .replace("RIGHT", "(?<right>[CP])(?:all|ALL|ut|UT)?")
            .replace("STRIKE", r"\$?(?<strike>[\d,]*\.?\d+)");
        (Regex::new(&pattern).expect("the spellings are valid patterns"), day_format)
    })
});

/// The underlying, the day of expiry, C or P, and the strike in thousandths.
fn standard_symbol(text: &str) -> Option<String> {
    const THOUSANDTH: i128 = Decimal::ONE.units() / 1000;
    // Most texts are tickers, for which the patterns need not even be compiled.
    if text.bytes().filter(u8::is_ascii_digit).count() < 5 {
        return None;
    }
    SPELLINGS.iter().find_map(|(spelling, day_format)| {
        let found = spelling.captures(text)?;
        let day = Date::strptime(day_format, found["day"].replace(char::is_whitespace, " "))
            .ok()?
            .strftime("%y%m%d");
        let strike = money::read(&found["strike"], DecimalMark::POINT).ok()??.units() / THOUSANDTH;
        Some(format!("{}{day}{}{strike:08}", &found["root"], &found["right"]))
    })
}
