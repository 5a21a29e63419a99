//! The declarations.

use super::Shape::{Boolean, Character, Choice, Either, Encoding, Expression, Integer, List, Record, Text};
use super::{Key, Naming, Presence, Shape};
use crate::config::{ACCOUNTS, TEMPLATES};
use crate::date::Order;
use crate::expression::ColumnType;
use crate::ledger::{NumberFormat, Target};

const fn key(name: &'static str, shape: Shape, description: &'static str) -> Key {
    Key {
        name,
        shape,
        presence: Presence::Optional,
        filled: false,
        default: None,
        starter: None,
        description,
    }
}

const fn named(names: Naming, entry: &'static Key) -> Shape {
    Shape::Named { entry, names, ordered: false }
}

const fn ordered(names: Naming, entry: &'static Key) -> Shape {
    Shape::Named { entry, names, ordered: true }
}

impl Key {
    const fn required(self) -> Self {
        Self { presence: Presence::Required, ..self }
    }

    const fn unless(self, others: &'static [&'static str]) -> Self {
        Self { presence: Presence::Unless(others), ..self }
    }

    const fn filled(self) -> Self {
        Self { filled: true, ..self }
    }

    const fn or(self, default: &'static str) -> Self {
        Self { default: Some(default), ..self }
    }

    const fn starts(self, starter: &'static str) -> Self {
        Self { starter: Some(starter), ..self }
    }
}

pub static ROOT: Key = key("", Record(TOP_LEVEL), "A BXP config.");

const TOP_LEVEL: &[Key] = &[
    key("maps", MAPS, "Named maps for `REMAP` and `REPLACE`, which every template can use."),
    key(
        ACCOUNTS,
        named(Naming::NotEmpty, &ACCOUNT),
        "The accounts of a book. An account's key never changes, and is the name of its folder in \
         `exports/`.",
    )
    .starts("{}"),
    key(
        TEMPLATES,
        ordered(Naming::Free, &TEMPLATE),
        "The templates, each under its id. They run in this order. Only a book's config may have none.",
    )
    .required(),
];

const ACCOUNT: Key = key(
    "*",
    Record(&[
        key(
            "name",
            Text,
            "The account's name in the trackers, which you may change. It defaults to the account's key.",
        )
        .filled(),
        key(
            "stated_as",
            Text,
            "The name that the exports give the account. This is usually the name of their source, such as \
             `Schwab`.",
        ),
        key("number", Text, "The account number that its exports state."),
        key(
            "only",
            Boolean,
            "True if this is your only account at its source. An export of that source that names no account \
             then goes here.",
        )
        .or("false"),
        key("source", Text, "The id of the source that reads its exports."),
        key("account_currency", Text, "The account's currency, for exports that do not state one."),
        key(
            "csv_input_encoding",
            Encoding,
            "The encoding to try on a new export that cannot be read in its source's usual one.",
        ),
        key(
            "date_order",
            Choice(&Order::NAMES),
            "The order of day, month and year to use for a new export whose dates do not show it.",
        )
        .starts("'DMY'"),
        key(
            "files",
            named(Naming::NotEmpty, &ACCOUNT_FILE),
            "Settings for single exports, each under its file name.",
        )
        .starts("{}"),
    ]),
    "One account at a broker or bank.",
)
.starts("{}");

const ACCOUNT_FILE: Key = key(
    "*",
    Record(&[
        key(
            "source",
            Text,
            "The id of the source that reads this export. If it is empty, the source is recognised by the \
             columns.",
        ),
        key("account_currency", Text, "The currency of this export, if it does not state one."),
        key("csv_input_encoding", Encoding, "The encoding of this export."),
        key("date_order", Choice(&Order::NAMES), "The order of day, month and year in this export's dates.")
            .starts("'DMY'"),
    ]),
    "How one export is read.",
)
.starts("{}");

const MAPS: Shape = named(Naming::Free, &MAP);

const MAP: Key = key(
    "*",
    Either(&[
        ordered(Naming::NotEmpty, &key("*", Text, "What the key is turned into. It may be empty.")),
        Shape::File,
    ]),
    "A map lists keys and their values, in the order in which `REPLACE` tries them. It can also be \
     the path, from the config's folder, of a CSV file with keys in its first column and values in \
     its second.",
)
.starts("{}");

pub static TEMPLATE: Key = key("*", Record(TEMPLATE_KEYS), "How to convert one kind of file.").starts(
    "{ data_dir: '.', file_pattern_in: '.csv', file_pattern_out: '_converted.csv',
       input_schema: { $date: '[Date]' }, output_schema: { date: '$date' } }",
);

const FILE_TYPE: Shape = Choice(&["csv", "json"]);
const QUOTE: Shape = Choice(&["none", "single", "double"]);

const TEMPLATE_KEYS: &[Key] = &[
    key(
        "extends",
        Text,
        "The id of a built-in template, or of another one in this config, from which this template \
         inherits every key that it leaves out. Its own rules are tried first, and its columns, \
         variables, phrases and groups are added to the inherited ones. A `null` removes an inherited \
         key. The built-in `crypto-ledger` pairs the legs of trades, for a file whose records each change \
         one asset.",
    )
    .filled()
    .starts("'degiro'"),
    key("description", Text, "Shown in lists of templates.").or("''"),
    key("data_dir", Text, "The folder of the inputs: absolute, or from the config's folder.").or("'.'"),
    key("output_dir", Text, "The folder of the outputs: absolute, or from the config's folder. Without it they go beside the inputs.")
        .starts("'converted'"),
    key("file_type_in", Choice(&crate::config::FileType::INPUT_NAMES), "The inputs' format, whatever their extension. `json` also reads JSON Lines, and `ofx` also reads QFX.")
        .or("'csv'"),
    key("json_records", Text, "If a JSON input is one object, this is the key of the array that holds the records. A template for CSV that has this key reads such JSON files too.")
        .filled()
        .starts("'records'"),
    key(
        "records",
        List(&key("*", Text, "Names of elements with `/` between them, such as `Trades/Trade`. `*` is any element that has fields.").filled()),
        "The paths of the elements that are records, in `xml`, `ofx` and `mt940` inputs. Without this \
         key, the format's usual records are read.",
    )
    .filled()
    .starts("['/*/*']"),
    key("file_type_out", FILE_TYPE, "The outputs' format.").or("'csv'"),
    key("file_pattern_in", Text, "How the names of the inputs end. It is plain text, without wildcards.")
        .unless(&["extends"])
        .filled()
        .starts("'.csv'"),
    key("file_pattern_out", Text, "What takes the place of that ending in the name of each output. With a `target` it can be left out, and is then `_<target>.csv`.")
        .unless(&["target", "extends"])
        .filled()
        .starts("'_converted.csv'"),
    key("zip_input", Record(ZIP_INPUT), "Also read the files inside the `.zip` archives in `data_dir`."),
    key("xlsx_sheet", Record(XLSX_SHEET), "Also read one sheet of each `.xlsx` file in `data_dir`.")
        .starts("{ name: 'Sheet1', header_row: 1, output_suffix: '.csv' }"),
    key("csv_header_line", Integer(0), "Which line is the header, not counting empty lines. 0 means that the file has no header.")
        .or("1"),
    key("csv_delimiter_in", Character, "The character between an input's fields. A tab is `\"\\t\"`.").or("','"),
    key("csv_delimiter_out", Character, "The character between an output's fields.").or("','"),
    key("csv_decimal_separator_in", Character, "The character before the decimals in an input.").or("'.'"),
    key("csv_decimal_separator_out", Character, "The character before the decimals in an output.").or("'.'"),
    key("csv_text_quote_in", QUOTE, "The quotes around an input's fields.").or("'double'"),
    key("csv_text_quote_out", QUOTE, "The quotes that are put around an output's value where it needs them. If a template sets this key, `'''` in its expressions gives that quote character.")
        .or("'double'"),
    key("csv_input_encoding", Encoding, "The inputs' encoding: any WHATWG label. A byte-order mark wins.")
        .or("'utf-8'"),
    key("csv_output_encoding", Encoding, "The outputs' encoding: any WHATWG label but UTF-16.").or("'utf-8'"),
    key("date_order", Choice(&Order::NAMES), "The order in which the inputs write dates such as `03/06/2024`. It wins over the order given to `PARSE_DATE`.")
        .starts("'DMY'"),
    key(
        "date_filter_from_filename",
        Boolean,
        "Write only the rows whose `$date` is within the `YYYY-MM-DD_YYYY-MM-DD` in the input's name.",
    )
    .or("false"),
    key("combined_output", Boolean, "Also write the rows of all inputs to one file.").or("false"),
    key(
        "columns",
        named(Naming::Columns, &COLUMN),
        "Names for columns, to be read as `[Name]`. The header is then the first line that has all the \
         required ones, and a file without such a line is an error.",
    ),
    key("header_when", Expression, "True for a line that is the header of a new section.").filled(),
    key("footer_when", Expression, "True for a line that ends the records. It and the lines after it are ignored, up to the next header.").filled(),
    key("continuation_when", Expression, "True for a line that continues the record before it. Its cells are joined to those of that record.")
        .filled(),
    key("maps", MAPS, "Maps for this template alone. They win over top-level maps of the same names."),
    key(
        "kinds",
        named(Naming::NotEmpty, &KIND),
        "The kinds of record, each with the phrases that name it. Look a cell up with `$kind: \
         \"KIND([Column])\"`. A record that no rule takes then writes one row, with its kind as `$type`. \
         With a `target`, that happens only if the kind is an activity type.",
    )
    .starts("{ deposit: ['Deposit'] }"),
    key(
        "pre_pass",
        Either(&[Record(BLOCK), named(Naming::PrePasses, &NAMED_BLOCK)]),
        "Tables for `LOOKUP`, which are built from the whole file before it is converted. Write the keys \
         of one block here, or several blocks under their names.",
    )
    .starts(NEW_BLOCK),
    key(
        "groups",
        ordered(Naming::PrePasses, &GROUP),
        "Records that share a key and form one event, for `GROUP`, `PREVIOUS`, `IS_LEAD` and `merge_into`. \
         A group can read the pre-passes, and any group that does not read it.",
    ),
    key(
        "input_schema",
        named(Naming::Variables, &key("*", Expression, "How the variable is computed from a record.")),
        "The `$variables`. They can read one another, in any order.",
    )
    .unless(&["extends"])
    .filled(),
    key("row_rules_debug_missing", Boolean, "Records that match no rule are a warning. `false` makes them a note, and `true` also has `--debug` print them.")
        .starts("true"),
    key(
        "row_rules",
        List(&RULE),
        "The first rule that matches decides what a record writes. Without rules, each writes one row.",
    ),
    key(
        "output_schema",
        ordered(Naming::NotEmpty, &key("*", Shape::Variable, "The variable that fills the column.").filled()),
        "The output's columns, by header, in order. A template with a `target` has none.",
    )
    .unless(&["target", "extends"])
    .filled(),
    key(
        "target",
        Choice(Target::NAMES),
        "In place of `output_schema`: the tracker to write for. Each row is then an activity, described by \
         fixed variables such as `$date`, `$type` and `$amount`, and is checked, sorted and written as that \
         tracker needs.",
    )
    .starts("'wealthfolio'"),
    key(
        "number_format",
        Choice(NumberFormat::NAMES),
        "With a `target` of Portfolio Performance: how the country that it is set to writes numbers. Without it, \
         `point` for English and `comma` for the other languages.",
    )
    .starts("'comma'"),
    key("account", Text, "With a `target`: the account of the rows that set no `$account`.").or("''"),
    key("account_currency", Text, "With a `target`: the currency of the rows that set no `$currency`.").or("''"),
    key(
        "guesses",
        List(&key("*", Text, "One guess, as a sentence.").filled()),
        "What the template assumes without proof, as a draft may. Each is a warning about every file, until it is deleted.",
    ),
];

const ZIP_INPUT: &[Key] = &[
    key("entry_pattern", Text, "Only the files in an archive whose names end in this text are read.")
        .or("'.csv'"),
    key(
        "dir_mode",
        Choice(&["basename", "keep_path"]),
        "With `keep_path`, the file `2024/trades.csv` in an archive is the input `2024_trades.csv`. With \
         `basename`, it is `trades.csv`.",
    )
    .or("'basename'"),
    key("path_separator", Text, "With `keep_path`, what takes the place of each `/`.").or("'_'"),
];

const XLSX_SHEET: &[Key] = &[
    key("name", Text, "The sheet's name, or how it starts.").required(),
    key(
        "header_row",
        Integer(0),
        "The number of the row that holds the header, as the spreadsheet program shows it.",
    )
    .required()
    .starts("1"),
    key(
        "output_suffix",
        Text,
        "The sheet becomes an input that is named after its workbook, with this text in place of \
         `.xlsx`. That name must end in `file_pattern_in`.",
    )
    .required()
    .starts("'.csv'"),
];

const PATTERN: Key =
    key("pattern", Text, "A regular expression. The first header that it matches is taken.").filled();
const BY_PATTERN: Shape = Record(&[PATTERN.required()]);
const SOURCES: Shape = List(
    &key("*", Either(&[Text, Integer(1), BY_PATTERN]), "A header, a position from 1, or `{ pattern }`.")
        .filled(),
);

const COLUMN: Key = key(
    "*",
    Either(&[Text, Integer(1), SOURCES, Record(COLUMN_KEYS)]),
    "Where the column is: a header, a position from 1, or `{ pattern }`. In a list of these, the \
     first that the file has is used.",
)
.filled();

const COLUMN_KEYS: &[Key] = &[
    key(
        "from",
        Either(&[Text, Integer(1), SOURCES, BY_PATTERN]),
        "Where the column is: a header, a position from 1, `{ pattern }`, or a list of these. Without \
         `from` or `pattern`, the column's name is its header.",
    )
    .filled(),
    PATTERN,
    key(
        "type",
        Choice(ColumnType::NAMES),
        "What `[Name]` gives: `money` is read as by `MONEY`, `number` as by arithmetic, and `date` by its \
         `date_format` or as by `PARSE_DATE`. An empty cell stays empty, and `CELL([Name])` gives the text.",
    )
    .or("'text'"),
    key("optional", Boolean, "A file may lack the column, which then reads as empty.").or("false"),
    key(
        "date_format",
        Either(&[Text, List(&key("*", Text, "A format, as for `DATE_CONVERT`.").filled())]),
        "The format in which the source writes this column's dates, or a list of formats with the usual \
         one first. Dates in another spelling are reported if a spreadsheet may have swapped their day \
         and month.",
    )
    .filled()
    .starts("'DD/MM/YYYY'"),
];

const NEW_BLOCK: &str = r#"{ when: "[Id] != ''", key: '[Id]', values: { amount: '[Amount]' } }"#;
const NAMED_BLOCK: Key =
    key("*", Record(BLOCK), "One block. Its name is the first argument of `LOOKUP`.").starts(NEW_BLOCK);
const FIELDS: Shape =
    named(Naming::Free, &key("*", Expression, "The value that each record contributes to this field."));

const BLOCK: &[Key] = &[
    key("when", Expression, "True for the records that go into the table.").required().filled(),
    key("key", Expression, "What a record is stored under. An empty key stores nothing.").required().filled(),
    key("values", FIELDS, "Fields that keep the value of the last record with the key. With `firsts` or `sums` it can be left out.")
        .unless(&["sums", "firsts"])
        .filled(),
    key("firsts", FIELDS, "Fields that keep the value of the first record with the key.").filled(),
    key("sums", FIELDS, "Fields that add up the records with the key. A sum of `1` is a count.").filled(),
];

const KIND: Key = key(
    "*",
    List(&key("*", Text, "A phrase. Case, accents and the kind of space do not matter.").starts("'Deposit'")),
    "The phrases that name one kind of record.",
);

const GROUP: Key = key("*", Record(GROUP_KEYS), "A group, whose name `GROUP` and `merge_into` take.")
    .starts(r#"{ when: "[Order] != ''", key: '[Order]', sums: { amount: '[Amount]' } }"#);

const GROUP_KEYS: &[Key] = &[
    key("when", Expression, "True for the records that are in the group.").required().filled(),
    key("key", Expression, "The records with the same key are one event. An empty key leaves a record out.")
        .required()
        .filled(),
    key(
        "lead",
        Expression,
        "The first record of an event for which this is true is its lead. Without this key, the event's \
         first record is the lead.",
    )
    .filled(),
    key(
        "time",
        Expression,
        "When a record happened, as an ISO date and time, without regard to a zone or to parts of a second. \
         The records of a key then form one event for each time. Those of a time that has no `lead` join \
         the latest lead before them, or else the first after them. An empty time leaves a record out.",
    )
    .filled()
    .starts("'$date'"),
    key(
        "within",
        Integer(1),
        "For records that only their `time` links: how many seconds a record may be before or after its \
         lead. It then joins a lead of another time only if neither has any other counterpart that near.",
    )
    .starts("1"),
    key(
        "newest_first",
        Boolean,
        "True if the file lists the newest records first. The lead, `firsts`, `lasts` and `previous` \
         then count from its end.",
    )
    .or("false"),
    key("sums", FIELDS, "Fields that add up the event's records.").filled(),
    key("firsts", FIELDS, "Fields that keep the first value that is not empty.").filled(),
    key("lasts", FIELDS, "Fields that keep the last value that is not empty.").filled(),
    key(
        "shared",
        FIELDS,
        "Fields that keep a value which all the event's records have in common, not counting empty ones. \
         If two values differ, the field is empty.",
    )
    .filled(),
    key(
        "previous",
        FIELDS,
        "Fields that each record hands to the next record of its event, which reads them with \
         `PREVIOUS`.",
    )
    .filled(),
    key(
        "cash",
        Expression,
        "A record's own change of cash, with which BXP checks that merged cash is not lost. It defaults \
         to the `$amount` of `input_schema`.",
    )
    .filled(),
];

const RULE: Key = key("*", Record(RULE_KEYS), "A condition, and what a record that meets it writes.")
    .starts(r#"{ when: "[Type] = 'Buy'", rows: [{}] }"#);

const RULE_KEYS: &[Key] = &[
    key("when", Expression, "True for the records that the rule takes.").required().filled(),
    key(
        "rows",
        List(&ROW),
        "One entry for each row to write: `[{}]` writes one and `[]` none. A rule with `skip` or `merge_into` has no `rows`.",
    )
    .unless(&["skip", "merge_into"])
    .starts("[{}]"),
    key("skip", Text, "In place of `rows`: write nothing, for this reason.").filled().starts("'not needed'"),
    key(
        "merge_into",
        Text,
        "In place of `rows`: the name of a group. The record writes nothing, and BXP checks that the \
         lead of its event books its cash. The rule never takes the lead itself, nor a record whose \
         event has no lead.",
    )
    .filled()
    .starts("'order'"),
    key("warn", Expression, "The text of a warning about the record. An empty result is no warning."),
];

const ROW: Key = key(
    "*",
    named(Naming::Free, &key("*", Expression, "The variable's value in this row.")),
    "The `$variables` that differ, in this row, from `input_schema`.",
)
.starts("{}");
