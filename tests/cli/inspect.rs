//! `bxp-cli inspect`.

use crate::support::Folder;

const STATEMENT: &str =
    "Date,Type,Payee,Amount\n2025-01-02,Card,Quarrie,-5.00\n2025-01-03,Card,Quarrie,-7.50\n";

#[test]
fn a_file_is_described_as_text_as_json_and_by_its_sample() {
    let folder = Folder::empty().file("bank.csv", STATEMENT);
    folder.run(&["inspect", "bank.csv"]).exits(0).prints("Amount: number, 2 filled, 2 distinct; -7.5 to -5");
    let profile = folder.run(&["inspect", "bank.csv", "--json"]).json();
    assert_eq!(profile["kinds"], serde_json::json!([{ "kind": "Card", "rows": 2 }]));
    assert_eq!(folder.run(&["inspect", "bank.csv", "--sample"]).stdout, STATEMENT);
    let replaced = folder.run(&["inspect", "bank.csv", "--anonymize"]).stdout;
    assert!(replaced.contains("-7.50") && !replaced.contains("Quarrie"), "{replaced}");
}

#[test]
fn a_file_in_another_encoding_names_the_flag() {
    let folder = Folder::empty().file("bank.csv", b"Tag;W\xe4hrung;Betrag\n02.01.2025;EUR;-5,00\n");
    folder.run(&["inspect", "bank.csv"]).exits(1).reports("error", &["not valid UTF-8"]);
    folder.run(&["inspect", "bank.csv", "--encoding", "windows-1252"]).exits(0).prints("Währung: currency");
}
