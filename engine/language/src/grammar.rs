//! The language's vocabulary as data, for `bxp_docs`, the editor and the manual.

use serde::Serialize;

pub use bxp_values::date::{TOKENS as DATE_TOKENS, TokenInfo as DateToken};

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Keyword {
    pub name: &'static str,
    pub description: &'static str,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Operator {
    pub token: &'static str,
    pub description: &'static str,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct TokenForm {
    pub kind: &'static str,
    pub syntax: &'static str,
    pub description: &'static str,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Precedence {
    /// 1 binds tightest.
    pub level: u8,
    /// Separated by spaces.
    pub operators: &'static str,
    pub description: &'static str,
}

pub const KEYWORDS: &[Keyword] = &[
    Keyword { name: "AND", description: "Whether both sides hold. Both are always evaluated." },
    Keyword { name: "OR", description: "Whether either side holds. Both are always evaluated." },
    Keyword { name: "NOT", description: "Whether the comparison or value after it does not hold." },
];

pub const OPERATORS: &[Operator] = &[
    Operator { token: "+", description: "Adds. '' counts as 0 in all arithmetic." },
    Operator { token: "-", description: "Subtracts, or negates the value after it." },
    Operator { token: "*", description: "Multiplies, rounding to 12 places." },
    Operator { token: "/", description: "Divides, rounding to 12 places. Division by zero gives ''." },
    Operator { token: "&", description: "Joins as text. `'' & x` keeps the trailing zeros of x." },
    Operator { token: "=", description: "Equal: by value if both sides are numbers, else as exact text." },
    Operator { token: "!=", description: "Not equal." },
    Operator { token: "<>", description: "The same as !=." },
    Operator { token: "<", description: "Less, for two numbers or two ISO dates." },
    Operator { token: "<=", description: "Less or equal, for two numbers or two ISO dates." },
    Operator { token: ">", description: "Greater, for two numbers or two ISO dates." },
    Operator { token: ">=", description: "Greater or equal, for two numbers or two ISO dates." },
];

pub const TOKENS: &[TokenForm] = &[
    TokenForm {
        kind: "column",
        syntax: "[Name]",
        description: "The record's cell under that header, or under that name in `columns`, without surrounding \
                      spaces. It is text, unless the column has a `type`.",
    },
    TokenForm {
        kind: "text",
        syntax: "'text'",
        description: r"Write a quote inside it as `\'` and a backslash as `\\`. Any other backslash stays.",
    },
    TokenForm {
        kind: "number",
        syntax: "12.5",
        description: "Starts with a digit, and has no grouping or exponent.",
    },
    TokenForm {
        kind: "variable",
        syntax: "$name",
        description: "The value of that `input_schema` entry, in other entries and in rules.",
    },
    TokenForm {
        kind: "function",
        syntax: "NAME(a, b)",
        description: "A call. Names ignore case, and a trailing comma is allowed.",
    },
    TokenForm {
        kind: "output_quote",
        syntax: "'''",
        description: "The template's `csv_text_quote_out` character, or '' if it has none.",
    },
];

pub const PRECEDENCE: &[Precedence] = &[
    Precedence { level: 1, operators: "-", description: "Negation" },
    Precedence { level: 2, operators: "* /", description: "Multiplication and division" },
    Precedence { level: 3, operators: "&", description: "Joining, which comes before + and -" },
    Precedence { level: 4, operators: "+ -", description: "Addition and subtraction" },
    Precedence { level: 5, operators: "= != <> < <= > >=", description: "Comparison, which does not chain" },
    Precedence { level: 6, operators: "NOT", description: "The opposite of a condition" },
    Precedence { level: 7, operators: "AND", description: "Both conditions" },
    Precedence { level: 8, operators: "OR", description: "Either condition" },
];
