use crate::argument::index;
use crate::catalog::ParamKind::{Any, Position};
use crate::catalog::{Arity, Builtin, Needs};
use crate::{Node, column};

pub const FUNCTIONS: &[Builtin] = &[
    Builtin {
        name: "FIELDS",
        signature: "FIELDS(position)",
        summary: "The record's cell at that position, from 1, or '' past the end. It is text, as the file has it.",
        params: &[("position", Position)],
        arity: Arity::Exactly(1),
        needs: Needs::Fields,
        examples: &[("FIELDS(2)", "ACME")],
        bind: |mut args| {
            Node::new(args.integer(), |position, scope| {
                Ok(index(position).map_or("", |index| scope.field(index)).into())
            })
        },
    },
    Builtin {
        name: "CELL",
        signature: "CELL([Column])",
        summary: "The column's cell as the file has it, whatever the column's type and the decimal separator. Use \
                  it to read the currency in a column of money, as in `PRICE_CURRENCY(CELL([Total]))`.",
        params: &[("column", Any)],
        arity: Arity::Exactly(1),
        needs: Needs::Fields,
        examples: &[("'' & CELL([Amount])", "-1250.50")],
        bind: |mut args| {
            let argument = args.node();
            argument.field.map_or(argument, column::as_written)
        },
    },
    Builtin {
        name: "HEADER",
        signature: "HEADER([Column])",
        summary: "The column's header as the file spells it, or '' if the file lacks the column. Use it to read a \
                  currency that is named only there, as in `Total (GBP)`.",
        params: &[("column", Any)],
        arity: Arity::Exactly(1),
        needs: Needs::Source,
        examples: &[("HEADER([amount])", "Amount")],
        bind: |args| {
            let header = args.nodes[0].field.and_then(|index| args.columns.headers.get(index));
            Node::constant(header.map_or("", String::as_str))
        },
    },
    Builtin {
        name: "PREAMBLE",
        signature: "PREAMBLE()",
        summary: "The lines above the header, with a tab between their cells. Pass it to REGEX_EXTRACT to read an \
                  account or a currency stated there.",
        params: &[],
        arity: Arity::Exactly(0),
        needs: Needs::Source,
        examples: &[("REGEX_EXTRACT(PREAMBLE(), 'Currency:\\s*([A-Z]{3})')", "")],
        bind: |args| Node::constant(args.environment.preamble.as_str()),
    },
    Builtin {
        name: "FILENAME",
        signature: "FILENAME()",
        summary: "The input file's name, without its folder and the `file_pattern_in` suffix.",
        params: &[],
        arity: Arity::Exactly(0),
        needs: Needs::Source,
        examples: &[("FILENAME()", "")],
        bind: |args| Node::constant(args.environment.file_stem.as_str()),
    },
    Builtin {
        name: "SHEET_NAME",
        signature: "SHEET_NAME()",
        summary: "The template's `xlsx_sheet.name`, or ''.",
        params: &[],
        arity: Arity::Exactly(0),
        needs: Needs::Source,
        examples: &[("SHEET_NAME()", "")],
        bind: |args| Node::constant(args.environment.sheet_name.as_str()),
    },
    Builtin {
        name: "RECORD_NUM",
        signature: "RECORD_NUM()",
        summary: "The record's number in its file, from 1. It is 0 in a pre-pass.",
        params: &[],
        arity: Arity::Exactly(0),
        needs: Needs::Source,
        examples: &[("RECORD_NUM()", "0")],
        bind: |_| Node::new((), |(), scope| Ok((scope.record_number() as i64).into())),
    },
    Builtin {
        name: "LINE_NUM",
        signature: "LINE_NUM()",
        summary: "The line on which the record starts, from 1. Unlike RECORD_NUM, it also works in a pre-pass.",
        params: &[],
        arity: Arity::Exactly(0),
        needs: Needs::Source,
        examples: &[("LINE_NUM()", "0")],
        bind: |_| Node::new((), |(), scope| Ok((scope.line() as i64).into())),
    },
];
