//! `bxp-cli convert` and `bxp-cli library`.

use std::fs::{self, File};

use crate::support::{BINARY, Folder, repository};

/// With the made-up export `tests/library/<path>` as `history.csv`.
fn folder_with(path: &str) -> Folder {
    Folder::empty().file("history.csv", fs::read(repository().join("tests/library").join(path)).unwrap())
}

fn folder() -> Folder {
    folder_with("trading212/old-layout.csv")
}

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

#[test]
fn the_first_import_goes_as_the_manual_says() {
    let page = fs::read_to_string(repository().join("docs/first-import.md")).unwrap().replace("\r\n", "\n");
    let block = |opening: &str| page.split_once(opening).unwrap().1.split_once("\n```").unwrap().0;
    let folder = folder();
    let ran = folder.run(&words(block("```sh\nbxp-cli ")));
    assert!(ran.is_clean().stdout.trim_end().ends_with(block("```text\n")), "{}", ran.stdout);
    assert!(
        folder.read("import.csv").contains(",BUY,,KILN.L,GB0000000020,EQUITY,200,3,,3,603,GBP,,Trading 212,")
    );
}

#[test]
fn standard_output_holds_the_import_and_nothing_else() {
    let folder = folder();
    folder.run(&words("convert history.csv --to ghostfolio -o . --quiet")).is_clean();
    let piped = File::open(folder.path("history.csv")).unwrap();
    let ran = folder.run_command(
        folder.command(BINARY).args(words("convert - history.csv --to ghostfolio")).stdin(piped),
    );
    assert_eq!(ran.exits(0).stdout, folder.read("ghostfolio.csv"));
    assert!(
        ran.stderr.contains("merged: 3 ") && ran.stderr.contains("left out: 1 deposit"),
        "{}",
        ran.stderr
    );
}

#[test]
fn flags_set_the_account_and_the_tickers() {
    let folder = folder().file("symbols.csv", "GB0000000020,KLN.L\n");
    let ran = folder.run(&words(
        "convert history.csv --to activities --account ISA --symbols symbols.csv --source trading212",
    ));
    assert!(ran.exits(0).stdout.lines().skip(2).all(|row| row.contains(",KLN.L,") && row.contains(",ISA,")));
    folder
        .run(&words("convert history.csv --to activities --source trading21"))
        .exits(1)
        .reports("error", &["trading212?"]);
    folder
        .run(&words("convert history.csv --to activities --account-currency euro"))
        .exits(1)
        .reports("error", &["euro"]);
}

#[test]
fn deliveries_need_a_second_file() {
    let folder = folder_with("trading212/history.csv");
    folder
        .run(&words("convert history.csv --to portfolio-performance"))
        .exits(2)
        .reports("warning", &["second file", "-o"]);
    folder.run(&words("convert history.csv --to portfolio-performance -o pp.csv")).exits(0);
    assert_eq!(folder.names(), ["history.csv", "pp.csv", "pp_deliveries.csv", "pp_securities.csv"]);
}

#[test]
fn the_steps_of_the_import_name_the_files_as_they_are_written() {
    let folder = folder_with("trading212/history.csv");
    let run =
        folder.run(&words("convert history.csv --to portfolio-performance-de --account ISA -o mine.csv"));
    for words in
        ["securities account 'ISA'", "'mine_securities.csv' as Wertpapiere, then 'mine.csv' as Kontoumsätze"]
    {
        assert!(run.stdout.contains(words), "{}", run.stdout);
    }
}

#[test]
fn the_number_format_is_chosen_by_a_flag_or_in_a_config() {
    let folder = folder_with("trading212/history.csv");
    let to = "--to portfolio-performance-de";
    let config = folder.run(&words(&format!("library trading212 {to} --number-format swiss"))).stdout;
    let folder = folder.file("bxp-cli.json", &config);
    folder.run(&[]).exits(0);
    folder.run(&words(&format!("convert history.csv {to} --number-format swiss -o swiss.txt"))).exits(0);
    let swiss = folder.read("swiss.txt");
    assert_eq!(folder.read("converted/history_portfolio-performance-de.csv"), swiss);
    folder.run(&words(&format!("convert history.csv {to} -o usual.txt"))).exits(0);
    let usual = folder.read("usual.txt");
    assert_ne!(usual, swiss);
    assert_eq!(usual.replace(',', "."), swiss.replace(',', "."));
    folder
        .run(&words("convert history.csv --to wealthfolio --number-format comma"))
        .exits(1)
        .reports("error", &["--number-format"]);
}

#[test]
fn ghostfolio_gets_the_kind_of_file_that_its_name_says() {
    let folder = folder_with("degiro/account-de.csv");
    for (name, start) in [("import.csv", "Date,Action"), ("import.json", "{\"accounts\"")] {
        folder.run(&words(&format!("convert history.csv --to ghostfolio -o {name}"))).exits(0);
        assert!(folder.read(name).starts_with(start));
    }
}

#[test]
fn an_input_is_never_replaced() {
    let folder = folder_with("trading212/history.csv");
    let before = folder.read("history.csv");
    folder
        .run(&words("convert history.csv --to activities -o ./history.csv"))
        .exits(1)
        .reports("error", &["replace"]);
    let folder = folder.file("pp_deliveries.csv", &before);
    folder.run(&words("convert pp_deliveries.csv --to portfolio-performance -o pp.csv")).exits(1);
    assert_eq!(folder.names(), ["history.csv", "pp_deliveries.csv"]);
    assert_eq!([folder.read("history.csv"), folder.read("pp_deliveries.csv")], [before.clone(), before]);
}

#[test]
fn one_file_that_fails_leaves_the_earlier_output() {
    let folder = folder().file("other.csv", "Colour,Size\nred,1\n").file("import.csv", "earlier");
    for (other, cause) in [("other.csv", "--draft"), ("absent.csv", "cannot be read"), (".", "folder")] {
        let ran = folder.run(&["convert", "history.csv", other, "--to", "wealthfolio", "-o", "import.csv"]);
        assert_eq!(ran.exits(1).reports("error", &[other, cause]).stdout, "");
    }
    assert_eq!(folder.read("import.csv"), "earlier");
}

#[test]
fn a_printed_source_is_a_config_that_runs() {
    let folder = folder();
    folder.run(&["library"]).is_clean().prints("Trading 212").prints("xtb-closed-positions");
    let config = folder.run(&words("library trading212 --to ghostfolio")).stdout;
    assert!(config.starts_with("// Trading 212"));
    let folder = folder.file("bxp-cli.json", config);
    folder.run(&[]).is_clean().prints("net cash: 406.00 GBP");
    let imported = folder.run(&words("convert history.csv --to ghostfolio")).stdout;
    assert_eq!(folder.read("converted/history_ghostfolio.csv"), imported);
}

#[test]
fn a_draft_is_a_config_that_runs() {
    let folder = Folder::empty().file(
        "bank.csv",
        "Booked,Text,Amount\n31.01.2024,Salary,\"1.200,50\"\n01.02.2024,Rent,\"-700,00\"\n",
    );
    let config = folder.run(&words("library --draft bank.csv --account-currency CHF")).stdout;
    folder.file("bxp-cli.json", config).run(&[]).is_clean().prints("net cash: 500.50 CHF");
}
