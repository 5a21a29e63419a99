//! The bytes of outputs, and which files are written.

use crate::support::{A, AB, Folder, convert, template};

const AWKWARD: &str = "A\n\"a,b\"\n5\" disk\n\"x\ny\"\n=1+2\n\"\"\"c,d\"\"\"\n";

#[test]
fn the_config_is_never_an_input() {
    let folder =
        Folder::with("file_pattern_in: '.json', file_type_in: 'json'", A).file("in.json", r#"[{"A":1}]"#);
    folder.run(&[]).is_clean().wrote("a\n1\n");
}

#[test]
fn values_are_double_quoted_by_default() {
    for keys in ["", "csv_text_quote_out: 'double'"] {
        convert(keys, A, AWKWARD).wrote("a\n\"a,b\"\n\"5\"\" disk\"\n\"x\ny\"\n'=1+2\n\"\"\"c,d\"\"\"\n");
    }
}

#[test]
fn under_none_only_a_delimiter_forces_quotes() {
    convert("csv_text_quote_out: 'none'", A, AWKWARD).wrote("a\n\"a,b\"\n5\" disk\nx\\ny\n'=1+2\n\"c,d\"\n");
}

#[test]
fn headers_are_quoted_and_guarded_like_values() {
    convert("", &[("net, EUR", "[A]"), ("=sum", "[B]")], "A,B\n1,2\n")
        .is_clean()
        .wrote("\"net, EUR\",'=sum\n1,2\n");
}

#[test]
fn a_character_that_the_encoding_lacks_is_a_question_mark_and_a_warning() {
    let ran = convert("csv_output_encoding: 'windows-1252'", A, "A\nŁódź\n");
    assert_eq!(
        ran.exits(2).reports("warning", &["line 2", "csv_output_encoding"]).output.as_deref().unwrap(),
        b"a\n?\xF3d?\n"
    );
}

#[test]
fn json_output_is_an_array_of_strings() {
    convert("file_type_out: 'json'", AB, "A,B\n1.50,\"\"\"\"\n2,\n")
        .is_clean()
        .wrote("[\n{\"a\":\"1.5\",\"b\":\"\\\"\"},\n{\"a\":\"2\",\"b\":\"\"}\n]\n");
}

#[test]
fn an_output_is_never_its_own_input() {
    let folder = Folder::with("file_pattern_out: '.csv'", A).file("in.csv", "A\n1\n");
    assert_eq!(folder.run(&["--debug=json"]).exits(1).json()["fatal"], true);
    assert_eq!(folder.read("in.csv"), "A\n1\n");
}

#[test]
fn a_template_never_reads_what_it_wrote() {
    let folder =
        Folder::with("file_pattern_out: '_out.csv', combined_output: true", A).file("in.csv", "A\n1\n");
    for _ in 0..2 {
        folder.run(&[]).is_clean();
        assert_eq!(folder.names(), ["1-t-combined_out.csv", "in.csv", "in_out.csv"]);
        assert_eq!(folder.read("1-t-combined_out.csv"), "a\n1\n");
    }
}

#[test]
fn a_bad_file_stops_no_other_and_leaves_its_output_and_the_combined_file_alone() {
    let bad = [format!("A,B\n{}", format!("1,{:1000}\n", "").repeat(2000)).as_bytes(), b"\xFF\n"].concat();
    let folder = Folder::with("combined_output: true", A)
        .file("in.csv", bad)
        .file("in.out", "earlier")
        .file("later.csv", "A\n2\n")
        .file("1-t-combined.out", "earlier");
    folder.run(&[]).exits(1).wrote("earlier").reports("error", &["line 2002"]).reports("note", &["combined"]);
    assert_eq!([folder.read("later.out"), folder.read("1-t-combined.out")], ["a\n2\n", "earlier"]);
    assert_eq!(folder.names().len(), 5);
    folder.run(&[]).prints("were dropped");
    assert_eq!(folder.run(&["--debug=json"]).json()["overall"]["rows_out"], 1);
}

#[test]
fn a_template_sees_what_earlier_ones_wrote() {
    let second = template("second", "file_pattern_in: '.mid'", &[("b", "[a] + 1")]);
    let folder = Folder::with_templates(&[template("first", "file_pattern_out: '.mid'", A), second]);
    folder.file("in.csv", "A\n1\n").run(&[]).is_clean().wrote("b\n2\n");
}

#[test]
fn a_template_does_not_read_the_old_output_of_one_that_failed() {
    let second = template("second", "file_pattern_in: '.mid'", &[("b", "[a] + 1")]);
    let folder = Folder::with_templates(&[template("first", "file_pattern_out: '.mid'", A), second])
        .file("in.csv", b"A\n\xFF\n")
        .file("in.mid", "a\n1\n")
        .file("sound.csv", "A\n5\n");
    folder.run(&[]).exits(1).reports("error", &["in.mid", "'first' failed to write it"]);
    assert_eq!((folder.path("in.out").exists(), &*folder.read("sound.out")), (false, "b\n6\n"));
}
