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
        "The accounts of a book. Each key is permanent, and names a folder in `exports/`.",
    )
    .starts("{}"),
    key(
        TEMPLATES,
        ordered(Naming::Free, &TEMPLATE),
        "The templates, by id. They run in this order. Only a book may have none.",
    )
    .required(),
];

const ACCOUNT: Key = key(
    "*",
    Record(&[
        key("name", Text, "What the trackers are told. It may change. Without it, the key.").filled(),
        key(
            "stated_as",
            Text,
            "What its exports call the account, which is mostly the name of their source.",
        ),
        key("number", Text, "The number that its exports state."),
        key(
            "only",
            Boolean,
            "It is your only account at its source, so a file that names no account is one of its.",
        )
        .or("false"),
        key("source", Text, "The id of the source that reads its exports."),
        key("account_currency", Text, "The currency of its exports that state none."),
        key("csv_input_encoding", Encoding, "The encoding of a new export that is not in its source's own."),
        key("date_order", Choice(&Order::NAMES), "The order of the dates in a new export that leaves doubt.")
            .starts("'DMY'"),
        key("files", named(Naming::NotEmpty, &ACCOUNT_FILE), "How single exports are read, by their names.")
            .starts("{}"),
    ]),
    "One account at a broker or bank.",
)
.starts("{}");

const ACCOUNT_FILE: Key = key(
    "*",
    Record(&[
        key("source", Text, "The id of the source that reads it. Empty has it recognised by its columns."),
        key("account_currency", Text, "Its currency, if it states none."),
        key("csv_input_encoding", Encoding, "Its encoding."),
        key("date_order", Choice(&Order::NAMES), "The order of its dates.").starts("'DMY'"),
    ]),
    "One export.",
)
.starts("{}");

const MAPS: Shape = named(Naming::Free, &MAP);

const MAP: Key = key(
    "*",
    Either(&[
        ordered(Naming::NotEmpty, &key("*", Text, "What the key is turned into. It may be empty.")),
        Shape::File,
    ]),
    "Keys and their values, in the order in which `REPLACE` tries them; or the path, from the config's \
     folder, of a CSV file with keys in its first column and values in its second.",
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
        "The id of another template, in this config or built in, that gives every key which this one leaves \
         out. This one's rules are tried first, and its columns, variables, phrases and groups are added by \
         name. A `null` removes what it would inherit.",
    )
    .filled()
    .starts("'degiro'"),
    key("description", Text, "Shown in lists of templates.").or("''"),
    key("data_dir", Text, "The folder of the inputs: absolute, or from the config's folder.").or("'.'"),
    key("output_dir", Text, "The folder of the outputs: absolute, or from the config's folder. Without it they go beside the inputs.")
        .starts("'converted'"),
    key("file_type_in", Choice(&crate::config::FileType::INPUT_NAMES), "The inputs' format, whatever their extension. `json` includes JSON Lines, and `ofx` QFX.")
        .or("'csv'"),
    key("json_records", Text, "For JSON that is one object: the key whose array holds the records. A template for CSV then reads such files too.")
        .filled()
        .starts("'records'"),
    key(
        "records",
        List(&key("*", Text, "Names of elements with `/` between them, such as `Trades/Trade`. `*` is any element that has fields.").filled()),
        "For `xml`, `ofx` and `mt940`: the paths of the elements that are records. Without it, the format's usual ones are.",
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
    key("zip_input", Record(ZIP_INPUT), "Also read the members of the `.zip` files in `data_dir`."),
    key("xlsx_sheet", Record(XLSX_SHEET), "Also read one sheet of each `.xlsx` file in `data_dir`.")
        .starts("{ name: 'Sheet1', header_row: 1, output_suffix: '.csv' }"),
    key("csv_header_line", Integer(0), "Which line is the header, not counting empty lines. 0 is no header.")
        .or("1"),
    key("csv_delimiter_in", Character, "The character between an input's fields. A tab is `\"\\t\"`.").or("','"),
    key("csv_delimiter_out", Character, "The character between an output's fields.").or("','"),
    key("csv_decimal_separator_in", Character, "The character before the decimals in an input.").or("'.'"),
    key("csv_decimal_separator_out", Character, "The character before the decimals in an output.").or("'.'"),
    key("csv_text_quote_in", QUOTE, "The quotes around an input's fields.").or("'double'"),
    key("csv_text_quote_out", QUOTE, "The quotes around those of an output's values that need them. Once this is written, `'''` in an expression gives that quote.")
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
    key("header_when", Expression, "True for a row that is the header of a new section.").filled(),
    key("footer_when", Expression, "True for a row that ends the data, until the next header.").filled(),
    key("continuation_when", Expression, "True for a row whose cells are joined to the record before.")
        .filled(),
    key("maps", MAPS, "Maps for this template alone. Each hides the top-level map of its name."),
    key(
        "kinds",
        named(Naming::NotEmpty, &KIND),
        "The kinds of row, each with the phrases that name it, for `$kind: \"KIND([Column])\"`. A record that \
         no rule takes writes one row with its kind as `$type`. With a `target`, only a kind that is an \
         activity type does.",
    )
    .starts("{ deposit: ['Deposit'] }"),
    key(
        "pre_pass",
        Either(&[Record(BLOCK), named(Naming::PrePasses, &NAMED_BLOCK)]),
        "Tables for `LOOKUP`, built from each whole file before it is converted: one block, or blocks by name.",
    )
    .starts(NEW_BLOCK),
    key(
        "groups",
        ordered(Naming::PrePasses, &GROUP),
        "Records that share a key and form one event, for `GROUP`, `PREVIOUS`, `IS_LEAD` and `merge_into`. \
         A group can read the pre-passes, and the groups above it.",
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
    key("entry_pattern", Text, "How the names of the members to read end.").or("'.csv'"),
    key("dir_mode", Choice(&["basename", "keep_path"]), "Whether a member's name keeps its folders.")
        .or("'basename'"),
    key("path_separator", Text, "With `keep_path`, what takes the place of each `/`.").or("'_'"),
];

const XLSX_SHEET: &[Key] = &[
    key("name", Text, "The sheet's name, or how it starts.").required(),
    key("header_row", Integer(0), "The sheet's own number for the header's row.").required().starts("1"),
    key(
        "output_suffix",
        Text,
        "The sheet is an input named as its workbook, with this in place of `.xlsx`. \
         That name must end in `file_pattern_in`.",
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
    "Where the column is: a header, a position from 1, `{ pattern }`, or a list of those of which the \
     first found wins.",
)
.filled();

const COLUMN_KEYS: &[Key] = &[
    key(
        "from",
        Either(&[Text, Integer(1), SOURCES, BY_PATTERN]),
        "Where the column is, in any of those forms. Without it or `pattern`, the name is the header.",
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
        "How the source writes this column's dates; or a list, the usual format first. Dates in another \
         spelling are reported if a spreadsheet may have swapped their day and month.",
    )
    .filled()
    .starts("'DD/MM/YYYY'"),
];

const NEW_BLOCK: &str = r#"{ when: "[Id] != ''", key: '[Id]', values: { amount: '[Amount]' } }"#;
const NAMED_BLOCK: Key =
    key("*", Record(BLOCK), "A block, whose name `LOOKUP` takes first.").starts(NEW_BLOCK);
const FIELDS: Shape = named(Naming::Free, &key("*", Expression, "What a record gives to this field."));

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
    "The phrases of one kind of row.",
);

const GROUP: Key = key("*", Record(GROUP_KEYS), "A group, whose name `GROUP` and `merge_into` take.")
    .starts(r#"{ when: "[Order] != ''", key: '[Order]', sums: { amount: '[Amount]' } }"#);

const GROUP_KEYS: &[Key] = &[
    key("when", Expression, "True for the records that are in the group.").required().filled(),
    key("key", Expression, "The records with the same key are one event. An empty key leaves a record out.")
        .required()
        .filled(),
    key("lead", Expression, "True for the records that may lead their event. The first of them does; without this key, the first record.")
        .filled(),
    key("newest_first", Boolean, "The file lists the newest records first, so the lead, `firsts`, `lasts` and `previous` count from its end.")
        .or("false"),
    key("sums", FIELDS, "Fields that add up the event's records.").filled(),
    key("firsts", FIELDS, "Fields that keep the first value that is not empty.").filled(),
    key("lasts", FIELDS, "Fields that keep the last value that is not empty.").filled(),
    key("shared", FIELDS, "Fields that keep the value on which the records agree, empty ones aside. They are empty if two differ.")
        .filled(),
    key("previous", FIELDS, "Fields that each record hands to the next of its key, which reads them with `PREVIOUS`.")
        .filled(),
    key("cash", Expression, "A record's own change of cash, for the check on merged records. Without it, that is `$amount` of `input_schema`.")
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
        "In place of `rows`: the group whose lead books this record's cash, which is checked. The rule \
         passes over the lead itself, and over a record that has no lead.",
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
