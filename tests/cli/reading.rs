//! Headers, columns, rows and encodings of CSV and JSON input.

use crate::support::{A, AB, convert};

#[test]
fn a_column_is_found_despite_case_space_and_unicode_form() {
    let cells = [("a", "[Částka]"), ("b", "[Name]")];
    convert("", &cells, "C\u{30c}a\u{301}stka,\u{a0}NAME\t\n1,x\n").exits(0).wrote("a,b\n1,x\n");
    convert("", &[("a", "[name]")], "Name,name\n1,2\n").is_clean().wrote("a\n2\n");
}

#[test]
fn a_loose_match_is_taken_only_if_it_leaves_no_doubt() {
    convert("", &[("a", "[name]"), AB[1]], "Name,NAME,B\n1,2,3\n").exits(2).wrote("a,b\n,3\n");
    convert("", &[("a", "[name]"), ("b", "[Name]")], "Name\n1\n").wrote("a,b\n,1\n");
}

#[test]
fn a_missing_column_is_a_warning_that_names_a_close_header() {
    let cells = [A[0], ("b", "[Amount]")];
    convert("", &cells, "A,Memo\n1,2\n").exits(2).wrote("a,b\n1,\n").reports("warning", &["Amount"]);
    convert("", &cells, "A,Amuont\n1,2\n")
        .exits(2)
        .wrote("a,b\n1,\n")
        .reports("warning", &["Amount", "Amuont"]);
}

#[test]
fn the_header_line_counts_non_empty_lines() {
    convert("csv_header_line: 2", AB, "title\n\nA,B\n1,2\n").is_clean().wrote("a,b\n1,2\n");
}

#[test]
fn a_header_is_looked_for_on_other_lines_and_under_other_delimiters() {
    convert("", AB, "title\nperiod\nA,B\n1,2\n").exits(0).wrote("a,b\n1,2\n").reports("note", &["line 3"]);
    for delimiter in [";", "\t", "|"] {
        convert("", AB, "A,B\nx,y\n".replace(',', delimiter))
            .exits(0)
            .wrote("a,b\nx,y\n")
            .reports("note", &[]);
    }
    // Half of the columns are enough for the stated line.
    convert("", AB, "A,Other\nA,B\n").wrote("a,b\nA,\n");
    // Ties go to the template's delimiter, and then to the earliest line.
    convert("", AB, "title\nA;B\nA,B\nA,B\n").wrote("a,b\nA,B\n");
}

#[test]
fn a_file_with_none_of_the_columns_is_an_error() {
    convert("", AB, "Left,Right\n1,2\n").exits(1).wrote_nothing().reports("error", &["in.csv"]);
    convert("", AB, "title\n".repeat(100) + "A,B\n1,2\n").exits(1).wrote_nothing();
}

#[test]
fn there_is_no_search_without_names_a_header_or_content() {
    convert("", &[("a", "FIELDS(1)")], "title\nA;B\n").is_clean().wrote("a\nA;B\n");
    convert("csv_header_line: 0", &[A[0], ("b", "FIELDS(1)")], "title\nA\n").wrote("a,b\n,title\n,A\n");
    convert("", AB, "").exits(2).wrote("a,b\n").reports("warning", &["no records"]);
}

#[test]
fn under_another_delimiter_the_numbers_must_prove_their_decimal_mark() {
    convert("", AB, "A;B\n1,5;1.234\n").exits(0).wrote("a,b\n1.5,1234\n");
    convert("", AB, "A;B\n1.5;1.234\n").exits(0).wrote("a,b\n1.5,1.234\n");
    convert("", AB, "A;B\nx;1,234\n")
        .exits(1)
        .wrote_nothing()
        .reports("error", &["csv_decimal_separator_in"]);
}

#[test]
fn any_line_end_will_do_and_a_quoted_field_may_span_lines() {
    for end in ["\n", "\r\n", "\r"] {
        convert("", AB, format!("A,B{end}1,\"x\ny\"{end},{end}2,z{end}"))
            .is_clean()
            .wrote("a,b\n1,\"x\ny\"\n2,z\n");
    }
}

#[test]
fn a_stray_quote_swallows_no_later_row() {
    convert("", A, "A,B\n1,\"open\n2,\"fine\"\n3,x\n")
        .exits(2)
        .wrote("a\n1\n2\n3\n")
        .reports("warning", &["line 2", "quote"]);
}

#[test]
fn spaces_after_a_closing_quote_are_no_part_of_the_cell() {
    convert("", AB, "\"A\" ,\"B\"\t\n\"1,5\"\t,\"\" \n\"\" ,\"\" \n\"2\"  ,\"x\"\"y\" ")
        .is_clean()
        .wrote("a,b\n\"1,5\",\n2,\"x\"\"y\"\n");
}

#[test]
fn misshapen_rows_are_warnings_unless_the_template_uses_fields() {
    for input in ["A,B\n1,Acme, Inc\n", "A,B\n\"1\n2\"\n", "A,B\n1"] {
        convert("", A, input).exits(2).reports("warning", &["line 2"]);
        convert("", &[("a", "FIELDS(1)")], input).is_clean();
    }
    convert("", A, "A,B\n1,2,,\n3\n4,5").is_clean().wrote("a\n1\n3\n4\n");
    convert("row_rules: [{ when: \"[A] = 'total'\", rows: [] }]", A, "A,B\ntotal").is_clean();
}

#[test]
fn encodings_have_their_whatwg_meaning_and_a_byte_order_mark_wins() {
    for (label, bytes, text) in [
        ("win1250", &b"\xA3\xF3d\x9F"[..], "Łódź"),
        ("latin1", b"\x80", "€"),
        ("Shift_JIS", b"\x89\x7E", "円"),
    ] {
        convert(&format!("csv_input_encoding: '{label}'"), A, [b"A\n", bytes].concat())
            .is_clean()
            .wrote(&format!("a\n{text}\n"));
    }
    let marked = "\u{feff}A\nž\n";
    for bytes in [marked.into(), Vec::from_iter(marked.encode_utf16().flat_map(u16::to_be_bytes))] {
        convert("csv_input_encoding: 'cp1252'", A, bytes).is_clean().wrote("a\nž\n");
    }
}

#[test]
fn bytes_that_do_not_decode_are_an_error() {
    convert("", A, b"A\nfine\ncaf\xE9\n")
        .exits(1)
        .wrote_nothing()
        .reports("error", &["line 3", "csv_input_encoding"]);
}

#[test]
fn json_may_be_lines_and_have_a_byte_order_mark() {
    let cells = [A[0], ("b", "[n.b]")];
    let records = [r#"{"A":1,"n":{"b":"nested"}}"#, r#"{"A":2,"n":{"b":"nested"},"n.b":"own"}"#];
    for input in [format!("\u{feff}[{}]", records.join(",")), records.join("\r\n")] {
        convert("file_type_in: 'json'", &cells, input).is_clean().wrote("a,b\n1,nested\n2,own\n");
    }
}

#[test]
fn csv_settings_leave_json_numbers_alone() {
    let keys = "file_type_in: 'json', csv_delimiter_in: ';', csv_decimal_separator_in: ',', csv_input_encoding: 'cp1250'";
    convert(keys, AB, r#"[{"A":1.234,"B":"ž"},{"A":-0,"B":"1,5"}]"#)
        .is_clean()
        .wrote("a,b\n1.234,ž\n0,1.5\n");
}

#[test]
fn an_element_that_is_no_object_is_a_warning_and_broken_json_an_error() {
    convert("file_type_in: 'json'", A, "[{\"A\":1},\n7,\n{\"A\":2}]")
        .exits(2)
        .wrote("a\n1\n2\n")
        .reports("warning", &["line 2"]);
    convert("file_type_in: 'json'", A, "[{\"A\":1},\n{\"A\":")
        .exits(1)
        .wrote_nothing()
        .reports("error", &["line 2"]);
}
