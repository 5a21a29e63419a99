use bxp_engine::ledger::Target::{self, Activities};
use bxp_engine::library::{self, Options, Settings};
use bxp_engine::source::Input;

use super::{fixture, fixture_bytes, input, problems, zipped};
use crate::ledger::columns;

const OLD: &str = "trading212/old-layout.csv";

fn old_text() -> String {
    String::from_utf8(fixture_bytes(OLD)).unwrap()
}

fn output(file: Input, options: &Options) -> Vec<String> {
    let written = library::import(&[file], options).write(Activities);
    assert_eq!(problems(&written.diagnostics), [""; 0]);
    columns(&written, "date,type,quantity,price,fee,tax,amount,currency,id")
}

#[test]
fn a_file_saved_again_gives_the_same_activities() {
    let text = old_text();
    let (header, rows) = text.split_once('\n').unwrap();
    let utf16: Vec<_> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [
        format!("{}\n{}", header.replace(',', ";"), rows.replace(',', ";").replace('.', ",")).into_bytes(),
        format!("sep=\t\r\n{}", text.replace(',', "\t").replace('\n', "\r\n")).into_bytes(),
        format!("{}\n{}\n{rows}", "A title,2020\n".repeat(300), header.replace("Action", " ACTION "))
            .into_bytes(),
        utf16,
        zipped(&[("exports/old.csv".into(), text.clone().into()), ("terms.pdf".into(), b"%PDF".into())]),
    ] {
        assert_eq!(
            output(input("export", bytes), &Options::default()),
            output(fixture(OLD), &Options::default())
        );
    }
}

#[test]
fn an_archive_may_hold_workbooks_and_several_sources() {
    let members = [("a/old.xlsx", "xtb/old.xlsx"), ("b.csv", OLD)]
        .map(|(name, path)| (name.into(), fixture_bytes(path)));
    let import = library::import(&[input("all.zip", zipped(&members))], &Options::default());
    let listed: Vec<_> =
        import.files.iter().map(|file| (&*file.label, &*file.layout.as_ref().unwrap().template.id)).collect();
    assert_eq!(
        listed,
        [
            ("all.zip > a_old.xlsx > CASH OPERATION HISTORY", "xtb"),
            ("all.zip > a_old.xlsx > CLOSED POSITION HISTORY", "xtb-closed-positions"),
            ("all.zip > b.csv", "trading212"),
        ]
    );
}

#[test]
fn an_unknown_file_names_the_nearest_source_and_stops_all_output() {
    let lacking = input("lacking.csv", old_text().replace("Action,", "Deed,"));
    let import = library::import(&[fixture(OLD), lacking], &Options::default());
    let nearest = &import.files[1].nearest[0];
    assert_eq!(
        (&*nearest.layout.source.id, &nearest.missing[..]),
        ("trading212", &["Action".to_owned()][..])
    );
    let written = import.write(Activities);
    assert!(written.outputs.is_empty());
    assert!(problems(&written.diagnostics)[0].contains("trading212, which also needs \"Action\""));
}

#[test]
fn a_file_that_fits_two_sources_equally_needs_to_be_told() {
    let both = "Date,Ticker,Type,Quantity,Price per share,Total Amount,Currency,Symbol,Price,Value,Fees\n\
                2024-01-02,,CASH TOP-UP,,,5,EUR,,,,\n";
    let written = library::import(&[input("both.csv", both)], &Options::default()).write(Activities);
    assert_eq!(written.diagnostics[0].code.as_str(), "library.ambiguous");
    let options = Options::from(Settings { source: Some("revolut-stocks".into()), ..Settings::default() });
    assert_eq!(output(input("both.csv", both), &options).len(), 1);
}

#[test]
fn no_output_is_taken_for_an_export() {
    let import = library::import(&[fixture(OLD), fixture("coinbase/history.csv")], &Options::default());
    // What is written as OFX is a statement like any other.
    for &target in Target::ALL.iter().filter(|target| target.extension() != "ofx") {
        let outputs = import.write(target).outputs;
        assert!(!outputs.is_empty(), "{target}");
        for output in outputs {
            let again = library::import(&[input("import", output.bytes())], &Options::default());
            assert!(again.files.iter().all(|file| file.layout.is_none()), "{target}{}", output.suffix);
        }
    }
}

#[test]
fn another_encoding_is_named_and_not_guessed() {
    let latin: Vec<_> =
        old_text().replace("Card", "Carte de crédit").chars().map(|letter| letter as u8).collect();
    let file = [input("latin.csv", latin)];
    let refused = library::import(&file, &Options::default()).write(Activities);
    assert!(refused.outputs.is_empty() && problems(&refused.diagnostics)[0].contains("csv_input_encoding"));
    let options = Options::from(Settings {
        encoding: Some(encoding_rs::WINDOWS_1252),
        account: Some("ISA".into()),
        ..Settings::default()
    });
    assert_eq!(
        columns(&library::import(&file, &options).write(Activities), "account,note")[0],
        "ISA|Carte de crédit"
    );
}

#[test]
fn an_archive_is_refused_if_it_holds_rows_that_cannot_be_read() {
    let beside = |name: &str| {
        let archive = zipped(&[("a.csv".into(), old_text().into()), (name.into(), b"rows".into())]);
        library::import(&[input("all.zip", archive)], &Options::default()).write(Activities)
    };
    assert_eq!(problems(&beside("terms.pdf").diagnostics), [""; 0]);
    for name in ["2023.XLS", "2023.ods", "2023.ofx", "2023.zip"] {
        assert!(problems(&beside(name).diagnostics)[0].contains(name), "{name}");
    }
    assert!(beside("2023.zip").outputs.is_empty());
}

#[test]
fn an_empty_file_and_unknown_json_are_named_as_such() {
    for (bytes, cause) in [("", "the file is empty"), (r#"{"Orders": []}"#, "export it as CSV")] {
        let written = library::import(&[input("odd", bytes)], &Options::default()).write(Activities);
        assert!(problems(&written.diagnostics)[0].contains(cause), "{:?}", written.diagnostics);
    }
}

#[test]
fn what_is_no_table_gets_an_error() {
    for bytes in
        [&b""[..], b"\0\x01\xff", b"PK\x03\x04 broken", b"[{", b"\"", &zipped(&[("a.pdf".into(), vec![])])]
    {
        assert!(library::import(&[input("odd", bytes)], &Options::default()).failed(), "{bytes:?}");
        assert!(
            library::draft(&input("odd", bytes), &Options::default(), Default::default()).is_err(),
            "{bytes:?}"
        );
    }
}
