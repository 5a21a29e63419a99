//! No file is lost to an import, and none is passed over.

use std::fs::File;

use crate::support::{BINARY, Folder, Ran};

const HEADER: &str = "Action,Time,ISIN,No. of shares,Price / share,Total,Currency (Total)\n";
const DEPOSIT: &str = "Deposit,2024-01-02 08:00,,,,100,EUR\n";
const DELIVERY: &str = "Transfer in,2024-01-03 08:00,DE0000000017,2,10,,EUR\n";
const SCHWAB: &str = "Date,Action,Symbol,Description,Quantity,Price,Fees & Comm,Amount\n";

fn export(rows: &[&str]) -> String {
    HEADER.to_owned() + &rows.concat()
}

fn run(folder: &Folder, line: &str) -> Ran {
    folder.run(&Vec::from_iter(line.split_whitespace()))
}

fn with_config(folder: Folder, source: &str) -> Folder {
    let config = run(&folder, &format!("library {source}")).exits(0).stdout.clone();
    folder.file("bxp-cli.json", config)
}

#[test]
fn an_export_is_never_replaced() {
    let (own, other) = (export(&[DEPOSIT]), format!("{SCHWAB}03/06/2024,Wire Sent,,WIRE,,,,-$5.00\n"));
    let folder = Folder::empty().file("a.csv", &other).file("b.csv", &own);
    run(&folder, "convert --to activities -o a.csv b.csv").exits(1).reports("error", &["a.csv", "export"]);
    let mut piped = folder.command(BINARY);
    piped
        .args(["convert", "-", "--to", "activities", "-o", "b.csv"])
        .stdin(File::open(folder.path("b.csv")).unwrap());
    folder.run_command(&mut piped).exits(1).reports("error", &["b.csv", "export"]);
    assert_eq!([folder.read("a.csv"), folder.read("b.csv")], [other, own]);
    for target in
        ["activities", "wealthfolio", "ghostfolio", "portfolio-performance", "brychtapp", "activities"]
    {
        let ran = run(&folder, &format!("convert b.csv --to {target} -o out.csv"));
        assert_ne!(ran.code, Some(1), "{}", ran.stderr);
    }
}

#[test]
fn a_result_without_rows_replaces_nothing() {
    let folder = with_config(Folder::empty().file("a.csv", export(&[DEPOSIT])), "trading212");
    run(&folder, "").exits(0);
    let folder = folder.file("a.csv", HEADER).file("out.txt", "earlier");
    run(&folder, "").exits(2).reports("warning", &["left as it was"]);
    assert!(folder.read("converted/a_wealthfolio.csv").contains("DEPOSIT"));
    run(&folder, "convert a.csv --to wealthfolio -o out.txt")
        .exits(2)
        .reports("warning", &["left as it was"]);
    assert_eq!(folder.read("out.txt"), "earlier");
}

#[test]
fn earlier_deliveries_do_not_stay_beside_a_newer_import() {
    let mut folder = with_config(Folder::empty(), "trading212 --to portfolio-performance");
    for (rows, has_deliveries) in [(&[DEPOSIT, DELIVERY][..], true), (&[DEPOSIT], false)] {
        folder = folder.file("a.csv", export(rows));
        run(&folder, "");
        run(&folder, "convert a.csv --to portfolio-performance -o converted/pp.csv");
        for name in ["converted/pp_deliveries.csv", "converted/a_portfolio-performance_deliveries.csv"] {
            assert_eq!(folder.path(name).exists(), has_deliveries, "{name}");
        }
    }
}

#[test]
fn a_file_of_the_persons_own_stays_under_the_name_of_a_further_file() {
    let folder = Folder::empty().file("a.csv", export(&[DEPOSIT])).file("pp_securities.csv", "ISIN,Weight\n");
    run(&folder, "convert a.csv --to portfolio-performance -o pp.csv").exits(0);
    assert_eq!(folder.read("pp_securities.csv"), "ISIN,Weight\n");
}

#[test]
fn a_row_that_makes_no_activity_is_not_counted_as_written() {
    let file = export(&[DEPOSIT, "Market buy,2024-01-03 08:00,DE0000000017,,10,20,EUR\n"]);
    let folder = with_config(Folder::empty().file("a.csv", file), "trading212");
    run(&folder, "").exits(2).prints("2 read = 1 written + 1 left out").prints("1 rows out");
}

#[test]
fn a_printed_config_reads_a_second_download_and_names_other_exports() {
    let file = export(&[DEPOSIT]);
    let folder = with_config(Folder::empty(), "trading212");
    let config = folder.read("bxp-cli.json").replace("\".csv\"", "\"History.csv\"");
    let names = ["History.csv", "History (1).csv", "old_HISTORY.CSV", "2023.csv"];
    let folder =
        names.iter().fold(folder.file("bxp-cli.json", config), |folder, name| folder.file(name, &file));
    let ran = run(&folder.file("._History.csv", "\0\u{5}\u{16}\u{7}").file("notes.csv", "a,b\n"), "");
    ran.exits(0).prints("History (1)_wealthfolio.csv").prints("old_HISTORY_wealthfolio.csv");
    ran.reports("note", &["2023.csv", "not read"]);
    assert!(!ran.stderr.contains("notes.csv"), "{}", ran.stderr);
}

#[test]
fn a_date_order_is_asked_for_in_the_terms_of_the_caller() {
    let wires =
        format!("{SCHWAB}25/03/2024,Wire Sent,,WIRE,,,,-$5.00\n04/03/2024,Wire Sent,,WIRE,,,,-$6.00\n");
    let folder =
        with_config(Folder::empty().file("a.csv", wires).file("b.txt", export(&[DEPOSIT])), "schwab");
    run(&folder, "").exits(1).reports("error", &["swapped", "set date_order"]);
    run(&folder, "convert a.csv --to activities").exits(1).reports("error", &["swapped", "--date-order"]);
    assert_eq!(
        run(&folder, "convert a.csv --to activities --json").exits(1).json()["findings"][0]["remedy"],
        "give_date_order"
    );

    let told = run(&folder, "convert a.csv b.txt --to activities --date-order a.csv=DMY --account b.txt=ISA");
    assert_eq!(told.exits(0).stdout.matches(",ISA,").count(), 1);
    told.prints("2024-03-04").prints("2024-03-25");
    run(&folder, "convert a.csv --to activities --account c.csv=ISA")
        .exits(1)
        .reports("error", &["none of the files"]);
}

#[test]
fn a_config_run_replaces_a_journal_only_until_it_is_edited() {
    for (target, extension) in [("hledger", "journal"), ("beancount", "beancount")] {
        let folder = with_config(Folder::empty(), &format!("trading212 --to {target}"));
        let journal = format!("converted/a_{target}.{extension}");
        let folder = folder.file("a.csv", export(&[DEPOSIT]));
        run(&folder, "").exits(0);
        let folder = folder.file("a.csv", export(&[&DEPOSIT.replace("100", "250")]));
        run(&folder, "").exits(0);
        assert!(folder.read(&journal).contains("250"));

        let edited = folder.read(&journal) + "; my note\n";
        let folder = folder.file(&journal, &edited);
        for flags in ["--dry-run", ""] {
            run(&folder, flags).exits(1).reports("error", &["the journal that you keep"]);
        }
        assert_eq!(folder.read(&journal), edited);
    }
}
