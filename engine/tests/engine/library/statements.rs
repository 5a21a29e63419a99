//! The sources for statement formats, beyond the sums that their fixtures check.

use bxp_engine::ledger::Target::Activities;
use bxp_engine::library::{self, Options};

use super::{fixture_bytes, input, problems};

/// The neutral table and the problems of a fixture in which `from` is replaced.
fn converted(name: &str, from: &str, to: &str) -> (String, String) {
    let text = String::from_utf8(fixture_bytes(name)).unwrap();
    assert!(text.contains(from));
    let written = library::import(&[input("download", text.replacen(from, to, 1))], &Options::default())
        .write(Activities);
    let table = written.outputs.first().map(|output| String::from_utf8(output.bytes()).unwrap());
    (table.unwrap_or_default(), problems(&written.diagnostics).join("\n"))
}

#[test]
fn a_payment_names_its_other_side_unless_it_is_a_batch() {
    let row = |name, amount: &str| {
        converted(name, "", "").0.lines().find(|line| line.contains(amount)).unwrap().to_owned()
    };
    assert!(row("camt/version-2.xml", ",2100,").contains("Bank 4711000,Ofenwerk GmbH Gehalt Januar"));
    assert!(row("camt/version-2.xml", ",650,").contains("Vermietung Süd Miete"));
    assert!(row("camt/version-8.xml", ",-300,").contains(",Sammelauftrag,"));
    assert!(row("mt940/january.sta", ",2100,").contains("Bank 4711000,Ofenwerk GmbH Gehalt Januar"));
    assert!(row("ofx/january.ofx", ",-4.5,").contains("Harbour Bank 0001,Café Nord"));
    assert!(row("mt940/dutch.sta", ",500,").contains("Bank 1234567,Molen BV Factuur 12"));
}

#[test]
fn cash_whose_balance_cannot_be_followed_is_said_to_be_unchecked() {
    let unchecked = |name, from, to| {
        let text = String::from_utf8(fixture_bytes(name)).unwrap().replacen(from, to, 1);
        let written = library::import(&[input("download", text)], &Options::default()).write(Activities);
        written.diagnostics.iter().any(|found| found.message.starts_with("the cash in EUR is not checked"))
    };
    assert!(!unchecked("kraken/ledgers.csv", "", ""));
    assert!(unchecked("kraken/ledgers.csv", r#""spot / main",-1200"#, r#""earn / flexible",-1200"#));
}

#[test]
fn each_statement_of_a_file_is_checked() {
    for (name, from, to, problem) in [
        ("camt/version-2.xml", ">2100.00<", ">2000.00<", "closes at 1400, but its entries give 1300"),
        ("mt940/january.sta", "CR2100,", "CR2000,", "closes at 2450, but its entries give 2350"),
        ("ofx/brokerage.qfx", "<UNITS>150", "<UNITS>140", "other holdings"),
        (
            "ofx/january.ofx",
            "<STMTRS>",
            "<STATUS><CODE>2003<SEVERITY>ERROR<MESSAGE>No such account</STATUS><STMTRS>",
            "the error 2003 No such account",
        ),
    ] {
        let (_, problems) = converted(name, from, to);
        assert!(problems.contains(problem), "{name}: {problems}");
    }
}

#[test]
fn a_file_that_cannot_be_read_is_named_and_offered_no_draft() {
    for (bytes, what) in [
        (&b"%PDF-1.4\n%\xE2\xE3\xCF\xD3\n"[..], "a PDF document"),
        (b"\xFF\xD8\xFF\xE0\0\x10JFIF\0", "an image (JPG)"),
        (b"<html><table><tr><td>caf\xE9, 1</td></tr></table></html>", "a web page (HTML)"),
        (b"<?xml version='1.0'?><orders><order id='1'/></orders>", "an XML document"),
    ] {
        let written =
            library::import(&[input("statement.csv", bytes)], &Options::default()).write(Activities);
        let [error] = &written.diagnostics[..] else { panic!("{:?}", written.diagnostics) };
        let said = format!("{} {:?}", error.message, error.hint);
        assert!(said.contains(what) && !said.contains("draft") && !said.contains("encoding"), "{said}");
    }
}
