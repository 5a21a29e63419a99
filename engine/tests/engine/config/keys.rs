//! Keys, types and single values.

use bxp_engine::config::schema::{self, Shape};
use bxp_engine::config::{self, ColumnSource, Keep, MapSource, Quoting};
use bxp_engine::document::{Document, Edit};

use super::{assert_findings, brief, config_text, load, template};
use crate::document::path;

#[test]
fn a_wrong_value_is_never_dropped() {
    assert_findings(&[
        ("description: null", "error config.wrong_type description", "lists of templates"),
        ("combined_output: 'false'", "error config.wrong_type combined_output", "without quotes"),
        ("csv_header_line: '1'", "error config.wrong_type csv_header_line", "without quotes"),
        ("csv_header_line: 1.0", "error config.wrong_type csv_header_line", "digits"),
        ("csv_header_line: -1", "error config.invalid_value csv_header_line", "counting"),
        ("csv_header_line: 4294967296", "error config.invalid_value csv_header_line", "counting"),
        (r"csv_delimiter_in: '\\t'", "error config.invalid_value csv_delimiter_in", r#""\t""#),
        ("csv_delimiter_in: '§'", "error config.invalid_value csv_delimiter_in", "write"),
        (r"csv_delimiter_out: '\n'", "error config.invalid_value csv_delimiter_out", "write"),
        ("csv_text_quote_in: 'Double'", "error config.invalid_value csv_text_quote_in", "'double'"),
        ("file_type_in: 'xlsx'", "error config.invalid_value file_type_in", "choose"),
        (
            "csv_input_encoding: 'windows1251x'",
            "error config.invalid_value csv_input_encoding",
            "windows-1251",
        ),
        ("csv_input_encoding: 'iso-2022-kr'", "error config.invalid_value csv_input_encoding", "utf-8"),
        ("zip_input: { dir_mode: 'flat' }", "error config.invalid_value zip_input.dir_mode", "choose"),
        ("zip_input: true", "error config.wrong_type zip_input", ".zip"),
        ("maps: { m: { a: 1 } }", "error config.wrong_type maps.m.a", "write \"1\""),
        ("maps: { m: { '': 'x' } }", "error config.invalid_name maps.m.", "name"),
        ("maps: { m: '' }", "error config.empty_value maps.m", "CSV file"),
        (
            "row_rules: [{ when: '1', rows: [{ $a: 0 }] }]",
            "error config.wrong_type row_rules.0.rows.0.$a",
            "\"0\"",
        ),
        ("row_rules: [{ when: '1', rows: {} }]", "error config.wrong_type row_rules.0.rows", "[{}]"),
        (
            "output_schema: { a: '$a', b: '[B]' }",
            "error config.invalid_value output_schema.b",
            "input_schema",
        ),
        ("input_schema: { $a: '', b: '' }", "error config.invalid_name input_schema.b", "'$b'"),
        ("columns: { A: 0 }", "error config.invalid_value columns.A", "starts at 1"),
        ("columns: { A: ['x', { pattern: '(' }] }", "error config.invalid_value columns.A.1.pattern", "("),
        ("columns: { 'A]': 1 }", "error config.invalid_name columns.A]", "another"),
    ]);
}

#[test]
fn missing_unknown_and_repeated_keys_are_errors() {
    assert_findings(&[
        ("file_pattern_in: ''", "error config.empty_value file_pattern_in", "names of the inputs"),
        ("output_schema: {}", "error config.empty_value output_schema", "columns"),
        (
            "xlsx_sheet: { name: 'S', output_suffix: '.csv' }",
            "error config.missing_field xlsx_sheet.header_row",
            "row",
        ),
        ("row_rules: [{ when: '1' }]", "error config.missing_field row_rules.0.rows", "`[{}]` writes one"),
        ("row_rules: [{ when: '', rows: [] }]", "error config.empty_value row_rules.0.when", "true for"),
        ("data_dri: 'x'", "error config.unknown_key data_dri", "did you mean 'data_dir'?"),
        ("ticker_map: {}", "error config.unknown_key ticker_map", "REMAP"),
        (
            "row_rules: [{ when: '1', rows: [], then: 1 }]",
            "error config.unknown_key row_rules.0.then",
            "'when'",
        ),
        ("data_dir: 'a', data_dir: 'b'", "error json5.duplicate_key data_dir", "line 1, column"),
    ]);
    assert_eq!(load("$comm_1: 'note', $err_2: {}").diagnostics, []);
}

#[test]
fn settings_that_contradict_one_another_are_errors() {
    assert_findings(&[
        ("file_pattern_out: '.csv'", "error config.conflict file_pattern_out", "output_dir"),
        (
            "file_pattern_out: '.csv', data_dir: 'd/', output_dir: './d'",
            "error config.conflict file_pattern_out",
            "differ",
        ),
        ("date_filter_from_filename: true", "error config.conflict date_filter_from_filename", "$date"),
        ("row_rules_debug_missing: true", "error config.conflict row_rules_debug_missing", "row_rules"),
        ("csv_decimal_separator_in: ','", "error config.conflict csv_delimiter_in", ";"),
        ("csv_delimiter_in: '\"'", "error config.conflict csv_delimiter_in", "csv_text_quote_in"),
        ("csv_delimiter_out: '\"'", "error config.conflict csv_delimiter_out", "another"),
        ("csv_decimal_separator_out: '0'", "error config.conflict csv_decimal_separator_out", "write"),
        ("csv_output_encoding: 'utf-16le'", "error config.conflict csv_output_encoding", "utf-8"),
        (
            "row_rules: [{ when: '1', rows: [], skip: 'x' }]",
            "error config.conflict row_rules.0.skip",
            "remove",
        ),
    ]);
    for fine in [
        "file_pattern_out: '.csv', output_dir: 'out'",
        "file_type_in: 'json', csv_decimal_separator_in: ','",
        "csv_decimal_separator_out: ','",
        "csv_delimiter_in: '\"', csv_text_quote_in: 'none'",
    ] {
        assert_eq!(load(fine).diagnostics, [], "{fine}");
    }
}

#[test]
fn a_config_needs_templates() {
    for text in ["{}", "{ conversion_templates: {} }", "{ conversion_templates: [] }", "[]"] {
        assert!(
            brief(&config::load(text).diagnostics).contains(&"error config.no_templates".to_owned()),
            "{text}"
        );
    }
    let loaded = config::load("{ conversion_templates: { t: 5 } }");
    assert_eq!(brief(&loaded.diagnostics), ["error config.wrong_type conversion_templates.t"]);
}

#[test]
fn defaults_paths_and_empty_map_values() {
    let plain = template("");
    assert_eq!((plain.data_dir.as_str(), plain.output.quoting, plain.rules.len()), ("", Quoting::Double, 0));
    assert_eq!(template("data_dir: '/srv/Export (1)/..'").data_dir, "/srv/Export (1)/..");
    let text = config_text("maps: { own: { z: '', a: 'b' }, both: 'file.csv' }").replacen(
        '{',
        "\u{FEFF}{ maps: { both: { x: 'y' }, shared: {} },",
        1,
    );
    let maps = config::load(&text).config.templates[0].maps.clone();
    assert!(
        matches!(&maps["both"], MapSource::File(file) if file == "file.csv") && maps.contains_key("shared")
    );
    assert!(matches!(&maps["own"], MapSource::Inline(map) if format!("{map:?}") == r#"{"z": "", "a": "b"}"#));
}

#[test]
fn encodings_have_their_whatwg_meaning_under_every_spelling() {
    for (labels, name) in [
        ("utf-8 UTF8", "UTF-8"),
        ("windows-1250 windows1250 cp1250 WIN1250", "windows-1250"),
        ("windows-1252 windows1252 cp1252 win1252 iso-8859-1 iso8859-1 latin-1 latin1", "windows-1252"),
        ("iso-8859-2 iso8859-2 latin-2 latin2", "ISO-8859-2"),
        ("iso-8859-15 iso8859-15 latin-9 latin9", "ISO-8859-15"),
        ("sjis", "Shift_JIS"),
        ("utf-16", "UTF-16LE"),
    ] {
        for label in labels.split(' ') {
            assert_eq!(template(&format!("csv_input_encoding: '{label}'")).input.encoding.name(), name);
        }
    }
}

#[test]
fn column_aliases_take_every_form() {
    let columns = template(
        "columns: { pattern: 'P', B: ['x', 2], C: 9, D: { pattern: '^d' }, E: { optional: true },
                    F: { from: ['f', { pattern: 'g' }], optional: true } }",
    )
    .columns;
    let source = |source: &ColumnSource| match source {
        ColumnSource::Name(name) => name.clone(),
        ColumnSource::Pattern(pattern) => format!("/{pattern}/"),
        ColumnSource::Position(position) => format!("#{position}"),
    };
    let seen: Vec<_> = (columns.values())
        .map(|alias| {
            alias.sources.iter().map(source).collect::<String>() + if alias.optional { "?" } else { "" }
        })
        .collect();
    assert_eq!(seen, ["P", "x#2", "#9", "/^d/", "E?", "f/g/?"]);
}

#[test]
fn a_pre_pass_is_one_block_or_named_blocks() {
    let block = "{ when: '1', key: '[K]', sums: { s: '1' }, firsts: { f: '[F]' } }";
    for (pre_pass, name) in [(block.to_owned(), "_default"), (format!("{{ sums: {block} }}"), "sums")] {
        let blocks = template(&format!("pre_pass: {pre_pass}, input_schema: {{ $a: \"LOOKUP([K], 's')\" }}"))
            .pre_passes;
        let fields: Vec<_> = blocks[0].fields.iter().map(|field| (field.name.as_str(), field.keep)).collect();
        assert_eq!((blocks[0].name.as_str(), fields), (name, vec![("f", Keep::First), ("s", Keep::Sum)]));
    }
    for (pre_pass, finding) in [
        ("{ when: '1', key: '1' }", "error config.missing_field pre_pass.values"),
        ("{ key: '1', values: { s: '1' } }", "error config.missing_field pre_pass.when"),
        (
            "{ when: '1', key: '1', values: { s: '1' }, sums: { s: '1' } }",
            "error config.conflict pre_pass.sums.s",
        ),
        (
            "{ '': { when: '1', key: '1', values: { s: '1' } } }",
            "error config.invalid_pre_pass_name pre_pass.",
        ),
    ] {
        let loaded = load(&format!("pre_pass: {pre_pass}, input_schema: {{ $a: 'LOOKUP([K], [F])' }}"));
        assert_eq!(brief(&loaded.diagnostics), [finding]);
    }
}

#[test]
fn declared_defaults_are_the_ones_that_the_loader_uses() {
    let written = |keys: &[schema::Key]| -> String {
        // Writing these is not the same as leaving them out.
        let apart = ["data_dir", "csv_text_quote_out", "account", "account_currency"];
        let keys = keys.iter().filter(|key| !apart.contains(&key.name));
        keys.filter_map(|key| Some(format!("{}: {},", key.name, key.default_value()?))).collect()
    };
    let shape = schema::TEMPLATE.shape;
    let zip = written(shape.child("zip_input").unwrap().shape.keys());
    let explicit = template(&format!("{} zip_input: {{ {zip} }}", written(shape.keys())));
    assert_eq!(format!("{explicit:?}"), format!("{:?}", template("zip_input: {}")));
}

#[test]
fn the_skeleton_of_every_key_has_the_declared_shape() {
    let add = |document: &Document, at: &str, key: &str| {
        let value = schema::key_at(document.root(), &path(&format!("{at}.{key}"))).unwrap().skeleton();
        let edit = Edit::Insert {
            path: path(at),
            key: Some(key.to_owned()),
            slot: config::usual_slot(document, &path(at), key),
            value,
        };
        document.apply(&edit).ok().map(|edited| config::load(&edited.text))
    };
    let started =
        add(&Document::parse("{ conversion_templates: {} }").unwrap(), "conversion_templates", "t").unwrap();
    assert_eq!(started.diagnostics, []);
    let mut count = 0;
    for key in schema::TEMPLATE.shape.keys().iter().filter(|key| !matches!(key.shape, Shape::Expression)) {
        let Some(loaded) = add(started.document.as_ref().unwrap(), "conversion_templates.t", key.name) else {
            continue;
        };
        let faults =
            ["config.wrong_type", "config.invalid_value", "config.missing_field", "config.empty_value"];
        assert!(
            !loaded.diagnostics.iter().any(|found| faults.contains(&found.code.as_str())),
            "{}",
            key.name
        );
        count += 1;
    }
    assert!(count > 15);
}
