//! The book's commands, month after month.

use std::fs;

use crate::support::{BINARY, Folder, Ran, repository};

const T212: &str = "Action,Time,ISIN,Ticker,Name,No. of shares,Price / share,Currency (Price / share),Exchange rate,Total,Currency (Total),ID\n";
const DEPOSIT: &str = "Deposit,2024-01-02 09:00:00,,,,,,,,1000,EUR,d1\n";
const BUY: &str = "Market buy,2024-01-05 10:00:00,NL0000000011,KILN,Kiln,5,100,EUR,1,500,EUR,b1\n";
const GIFT: &str = "Welcome gift,2024-01-09 10:00:00,,,,,,,,12.5,EUR,g1\n";
const FEBRUARY: &str = "Deposit,2024-02-02 09:00:00,,,,,,,,200,EUR,d2\n";
const TAUGHT: &str = r#"conversion_templates: { trading212: { extends: "trading212", row_rules: [
    { when: "[Action] = 'Welcome gift'", rows: [{ $type: "'adjustment'" }] } ] } }"#;

fn t212(rows: &[&str]) -> String {
    [T212, &rows.concat()].concat()
}

fn revolut(rows: &[(&str, i32, i32)]) -> String {
    let row = |(day, amount, balance): &(&str, i32, i32)| {
        format!("TRANSFER,Current,{day} 09:00:00,{day} 09:00:00,Payment,{amount},0,EUR,COMPLETED,{balance}\n")
    };
    "Type,Product,Started Date,Completed Date,Description,Amount,Fee,Currency,State,Balance\n".to_owned()
        + &rows.iter().map(row).collect::<String>()
}

impl Folder {
    /// Runs a command, given with spaces between its arguments, on the book in `book`.
    pub fn book(&self, command: &str) -> Ran {
        self.run(&[&command.split(' ').collect::<Vec<_>>()[..], &["--book", "book"]].concat())
    }

    fn sync(&self, flags: &str) -> Ran {
        _ = fs::remove_file(self.path("out.csv"));
        self.book(format!("sync --to activities -o out.csv {flags}").trim())
    }

    /// One column of what the last sync wrote.
    fn synced(&self, column: &str) -> Vec<String> {
        let text = fs::read_to_string(self.path("out.csv")).unwrap_or_default();
        let mut rows = text.lines().map(|line| line.split(',').collect::<Vec<_>>());
        let place = rows.next().and_then(|headers| headers.iter().position(|header| *header == column));
        rows.map(|row| row[place.unwrap()].to_owned()).collect()
    }

    fn edit_config(&self, from: &str, to: &str) {
        let text = self.read("book/bxp-cli.json");
        assert!(text.contains(from), "{text}");
        fs::write(self.path("book/bxp-cli.json"), text.replace(from, to)).unwrap();
    }
}

/// A book whose first month has been delivered, with a second month beside it.
fn after_january() -> Folder {
    let folder =
        Folder::empty().file("jan.csv", t212(&[DEPOSIT, BUY])).file("feb.csv", t212(&[BUY, FEBRUARY]));
    folder.book("add jan.csv").is_clean();
    folder.sync("--has-nothing").is_clean();
    folder
}

#[test]
fn each_month_gives_only_what_is_new() {
    let folder = after_january();
    assert_eq!(folder.synced("amount"), ["1000", "-500"]);
    assert_eq!(folder.read("book/exports/trading-212/jan.csv"), folder.read("jan.csv"));
    folder.book("add feb.csv jan.csv").is_clean().prints("in the book already");
    folder.sync("--dry-run").exits(0).prints("2024-02-02: deposit, cash 200 EUR");
    assert!(!folder.path("out.csv").exists());
    assert_eq!(folder.book("status --json").exits(0).json()["accounts"][0]["waiting"]["activities"], 1);
    folder.sync("").exits(0);
    assert_eq!(folder.synced("amount"), ["200"]);
    folder.sync("").exits(0).prints("nothing is new");
    assert!(!folder.path("out.csv").exists());

    folder.book("sync --to activities --undo").is_clean();
    folder.sync("").exits(0);
    assert_eq!(folder.synced("amount"), ["200"]);
}

#[test]
fn the_book_gives_the_ids_that_convert_gives() {
    for account in ["", " --account ISA"] {
        let folder = Folder::empty().file("jan.csv", t212(&[DEPOSIT, BUY]));
        folder.book(&format!("add jan.csv{account}")).is_clean();
        folder.sync("--has-nothing").exits(0);
        let converted =
            folder.run(&format!("convert jan.csv --to activities{account}").split(' ').collect::<Vec<_>>());
        assert_eq!(folder.read("out.csv"), converted.stdout);
    }
}

#[test]
fn the_first_sync_must_be_told_what_the_tracker_has() {
    let late = "Deposit,2024-01-03 09:00:00,,,,,,,,7,EUR,d9\n";
    let folder = Folder::empty()
        .file("a.csv", t212(&[DEPOSIT, BUY, FEBRUARY]))
        .file("b.csv", t212(&[DEPOSIT, late, BUY, FEBRUARY]));
    folder.book("add a.csv").is_clean();
    folder.sync("").exits(1).reports("error", &["first sync", "--has-nothing", "--has-up-to"]);
    folder.sync("--has-up-to 2024-01-31").exits(0);
    assert_eq!(folder.synced("amount"), ["200"]);
    // A backdated row comes through, even if a script gives the same flag every month.
    folder.book("add b.csv").is_clean();
    folder.sync("--has-up-to 2024-01-31").exits(0);
    assert_eq!(folder.synced("amount"), ["7"]);
}

#[test]
fn a_taught_row_arrives_and_a_mended_one_is_listed() {
    let folder = Folder::empty().file("jan.csv", t212(&[DEPOSIT, GIFT]));
    folder.book("add jan.csv").exits(2).reports("warning", &["Welcome gift"]);
    folder.sync("--has-nothing").exits(2);
    folder.edit_config("conversion_templates: {}", TAUGHT);
    folder.sync("").exits(0);
    assert_eq!(folder.synced("amount"), ["12.5"]);
    assert!(folder.book("convert jan.csv --to activities").exits(0).stderr.contains("net cash: 1012.50 EUR"));

    folder.edit_config("'adjustment'", "'interest'");
    for _ in 0..2 {
        folder
            .sync("")
            .exits(2)
            .prints("before: Trading 212, 2024-01-09: adjustment")
            .prints("after:  Trading 212, 2024-01-09: interest");
        assert!(!folder.path("out.csv").exists());
    }
    folder.sync("--accept-changes").exits(0);
    folder.sync("").is_clean();
}

#[test]
fn a_ticker_that_is_entered_later_is_one_change() {
    let folder = after_january();
    folder.edit_config("symbols: {}", "symbols: { NL0000000011: 'KILN.AS' }");
    folder.sync("").exits(2).prints("change the security KILN to KILN.AS");
}

#[test]
fn a_brokers_correction_is_a_change() {
    let folder = after_january().file(
        "mended.csv",
        t212(&[DEPOSIT, &BUY.replace(",5,100,EUR,1,500,", ",4,100,EUR,1,400,"), FEBRUARY]),
    );
    folder.book("add mended.csv").exits(0);
    folder.sync("").exits(2).prints("buy 5 KILN").prints("buy 4 KILN");
    assert_eq!(folder.synced("amount"), ["200"]);
}

#[test]
fn a_file_goes_to_the_account_that_it_proves_or_else_bxp_asks() {
    let folder = after_january()
        .file("isa.csv", t212(&[FEBRUARY]))
        .file("mar.csv", t212(&["Deposit,2024-03-02 09:00:00,,,,,,,,3,EUR,d3\n"]));
    folder.book("add isa.csv").exits(1).reports("error", &["\"Trading 212\"", "--account"]);
    assert!(!folder.path("book/exports/trading-212/isa.csv").exists());
    folder.book("add isa.csv --only-account").is_clean();
    folder.book("add mar.csv").is_clean();
    folder.sync("").exits(0);

    folder.book("add isa.csv --account ISA").is_clean().prints("moved");
    folder.sync("").exits(2).prints("from the account Trading 212 to ISA");
    let status = folder.book("status --json").json();
    assert_eq!([0, 1].map(|place| status["accounts"][place]["cash"][0]["net"].clone()), ["200", "503"]);
}

#[test]
fn a_continuing_balance_proves_the_account_in_any_order_and_a_gap_is_named() {
    let folder = (Folder::empty().file("jan.csv", revolut(&[("2024-01-02", 100, 100)])))
        .file("feb.csv", revolut(&[("2024-02-02", -10, 90)]))
        .file("mar.csv", revolut(&[("2024-03-02", -5, 85)]));
    folder.book("add jan.csv mar.csv feb.csv").is_clean();
    folder
        .book("status")
        .exits(0)
        .prints("covers: 2024-01-02 to 2024-03-02")
        .prints("agrees with the broker's balance of 85.00");
    folder.book("remove feb.csv").is_clean();
    folder.book("status").exits(2).prints("gap: 2024-01-02 to 2024-03-02, where -10.00 EUR is missing");
}

#[test]
fn settings_belong_to_a_file_or_its_account() {
    let xtb = |id: u32| {
        format!("ID;Type;Time;Symbol;Comment;Amount\n{id};Deposit;0{id}.03.2024 09:00:00;;Bank transfer;20\n")
    };
    let latin = [
        t212(&[]).as_bytes(),
        b"Market buy,2024-01-05 10:00:00,FR0000000011,CAF,Caf\xe9,1,5,EUR,1,5,EUR,b1\n",
    ]
    .concat();
    let folder = (Folder::empty().file("x1.csv", xtb(1)).file("x2.csv", xtb(2)).file("latin.csv", latin))
        .file(
            "utf8.csv",
            t212(&["Market buy,2024-02-05 10:00:00,FR0000000029,THE,Thé,1,5,EUR,1,5,EUR,b2\n"]),
        );
    folder.book("add x1.csv").exits(1).reports("error", &["--account-currency"]);
    folder.book("add x1.csv --account-currency PLN --only-account").is_clean();
    folder.book("add latin.csv --encoding windows-1252 --only-account").is_clean();
    folder.book("add x2.csv utf8.csv").is_clean();
    folder.sync("--has-nothing").exits(0);
    assert_eq!(folder.synced("name"), ["Café", "Thé", "", ""]);
    assert_eq!(folder.synced("currency"), ["EUR", "EUR", "PLN", "PLN"]);
}

#[test]
fn eight_accounts_take_one_command_and_a_renamed_one_sends_nothing_again() {
    let schwab = |number: u32, rows: &str| {
        format!(
            "\"Transactions  for account ...00{number} as of 12/31/2024 10:00:00 ET\"\nDate,Action,Symbol,Description,Quantity,Price,Fees & Comm,Amount\n{rows}"
        )
    };
    let (old, new) =
        ("01/02/2024,Wire Received,,Wire,,,,$7000.00\n", "02/02/2024,Bank Interest,,Interest,,,,$1.00\n");
    let folder = (1..=8)
        .fold(Folder::empty(), |folder, number| folder.file(&format!("{number}.csv"), schwab(number, old)));
    folder.book("add 1.csv 2.csv 3.csv 4.csv 5.csv 6.csv 7.csv 8.csv").is_clean();
    folder.sync("--has-nothing").exits(0);
    assert_eq!(folder.synced("account").len(), 8);
    folder.edit_config("Schwab 003", "Pension");
    let folder = folder.file("3.csv", schwab(3, &[new, old].concat()));
    folder.book("add 3.csv").is_clean().prints("3 (2).csv");
    folder.sync("").exits(0);
    assert_eq!(
        (folder.synced("account"), folder.synced("amount")),
        (vec!["Pension".into()], vec!["1".into()])
    );
    assert!(folder.read("book/bxp-cli.json").starts_with("// The settings of this book"));
}

#[test]
fn a_moved_book_goes_on_and_a_deleted_export_is_missed() {
    let folder = after_january();
    fs::rename(folder.path("book"), folder.path("elsewhere")).unwrap();
    folder.run(&["sync", "--to", "activities", "--book", "elsewhere"]).is_clean().prints("nothing is new");
    folder.book("status").exits(1).reports("error", &["no book"]);
    fs::rename(folder.path("elsewhere"), folder.path("book")).unwrap();

    fs::remove_file(folder.path("book/exports/trading-212/jan.csv")).unwrap();
    folder
        .sync("")
        .exits(2)
        .reports("warning", &["jan.csv", "is gone"])
        .prints("The book no longer has this");
    folder.book("add jan.csv --only-account").is_clean();
    folder.sync("").is_clean().prints("nothing is new");
}

#[test]
fn nothing_else_writes_into_the_books_exports_or_imports() {
    let folder = after_january();
    for out in ["book/exports/trading-212/new.csv", "book/imports/../imports/x.csv", "book/book.json"] {
        folder
            .run(&["convert", "feb.csv", "--to", "activities", "-o", out])
            .exits(1)
            .reports("error", &["only the book"]);
    }
    folder.edit_config(
        "conversion_templates: {}",
        "conversion_templates: { t: { extends: 'trading212', data_dir: 'exports/trading-212' } }",
    );
    folder.run(&["--config", "book/bxp-cli.json"]).exits(1).reports("error", &["only the book"]);
    assert_eq!(fs::read_dir(folder.path("book/exports/trading-212")).unwrap().count(), 1);
}

#[test]
fn a_config_with_an_error_or_a_damaged_record_delivers_nothing() {
    let folder = after_january();
    folder.book("add feb.csv").is_clean();
    folder.edit_config("conversion_templates: {}", "conversion_templates: { t: { extends: 'nothing' } }");
    folder.sync("").exits(1).reports("error", &["bxp-cli.json"]);
    folder.edit_config("{ t: { extends: 'nothing' } }", "{}");
    let record = folder.path("book/imports/activities/0001.json");
    fs::write(&record, "{\"version\":2}").unwrap();
    folder.sync("").exits(1).reports("error", &["later release"]);
    fs::write(&record, "{\"vers").unwrap();
    folder.sync("--has-nothing").exits(1).reports("error", &["damaged"]);
}

/// A month of 600 deposits, numbered from `first`.
fn busy_month(first: u32) -> String {
    T212.to_owned()
        + &(first..first + 600)
            .map(|id| format!("Deposit,2024-03-02 09:00:00,,,,,,,,1,EUR,m{id}\n"))
            .collect::<String>()
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_book_whole() {
    let folder = after_january().file("busy.csv", busy_month(0));
    let limited = |command: &str| {
        folder.run_command(folder.command("sh").args([
            "-c",
            &format!("ulimit -f 8; exec \"$0\" {command} --book book"),
            BINARY,
        ]))
    };
    limited("add busy.csv --only-account").exits(1).reports("error", &["cannot be written"]);
    folder.sync("").is_clean().prints("nothing is new");
    folder.book("add busy.csv --only-account").is_clean();
    limited("sync --to activities -o out.csv").exits(1).reports("error", &["cannot be written"]);
    folder.book("sync --to activities -o missing/out.csv").exits(1);
    folder.sync("").exits(0);
    assert_eq!(folder.synced("id").len(), 600);
}

#[test]
fn a_kill_at_any_moment_neither_loses_nor_doubles_a_row() {
    let mut folder = after_january();
    // Each round ends the programs at a later step: when they have begun that many files.
    for round in 0..6 {
        folder = folder.file("busy.csv", busy_month(round * 600));
        _ = fs::remove_file(folder.path("first.csv"));
        for command in ["add busy.csv --only-account", "sync --to activities -o first.csv"] {
            let mut command_line = folder.command(BINARY);
            let mut child = command_line
                .args(command.split(' '))
                .args(["--book", "book"])
                .stdout(std::process::Stdio::null())
                .spawn()
                .unwrap();
            let places = ["", "book", "book/exports/trading-212", "book/imports/activities"];
            let names = || {
                places.iter().flat_map(|place| {
                    fs::read_dir(folder.path(place)).unwrap().flatten().map(|entry| entry.file_name())
                })
            };
            let mut seen: std::collections::HashSet<_> = names().collect();
            let limit = seen.len() + 1 + round as usize;
            while seen.len() < limit && child.try_wait().unwrap().is_none() {
                seen.extend(names());
            }
            _ = child.kill();
            child.wait().unwrap();
            folder.book("add busy.csv --only-account").exits(0);
        }
        let arrived = fs::read_to_string(folder.path("first.csv")).map_or(0, |text| text.lines().count() - 1);
        folder.sync("").exits(0);
        assert_eq!(arrived + folder.synced("id").len(), 600, "round {round}");
    }
}

#[test]
fn two_syncs_at_once_deliver_each_row_once() {
    let folder = after_january().file("busy.csv", busy_month(0));
    folder.book("add busy.csv --only-account").is_clean();
    std::thread::scope(|scope| {
        for out in ["a", "b"] {
            let folder = &folder;
            scope.spawn(move || _ = folder.book(&format!("sync --to activities -o {out}.csv")).exits(0));
        }
    });
    assert_ne!(folder.path("a.csv").exists(), folder.path("b.csv").exists());
}

/// That folder never changes: see `tests/mcp/stored.test.js`.
#[test]
fn a_book_of_format_1_remembers_what_it_delivered() {
    let folder = Folder::empty();
    let sample = repository().join("tests/mcp/stored/0.2/book");
    folder.run_command(folder.command("cp").arg("-R").arg(sample).arg("book")).exits(0);
    folder.sync("").exits(0);
    assert_eq!(
        (folder.synced("account"), folder.synced("amount")),
        (vec!["Invest".into()], vec!["200".into()])
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_new_book_gets_the_tickers_that_the_app_of_0_1_remembered() {
    let remembered = "home/.local/share/bxp-gui/symbols.json";
    let stored = fs::read(repository().join("tests/mcp/stored/0.1/symbols.json")).unwrap();
    let export = t212(&[DEPOSIT, &BUY.replace("NL0000000011,KILN", "IE00B3RBWM25,VWRL")]);
    let folder = Folder::empty().file(remembered, stored).file("jan.csv", export);
    folder.book("add jan.csv").is_clean().prints("2 tickers");
    folder.book("status").is_clean().prints("holdings: 5 VWRL.AS");

    // One that is taken out of the book stays out.
    folder.edit_config("IE00B3RBWM25", "OTHER");
    folder.book("add jan.csv").is_clean();
    folder.book("status").is_clean().prints("IE00B3RBWM25 Kiln");

    let folder = folder.file(remembered, "{");
    folder.book("add jan.csv").exits(2).reports("warning", &["remembered tickers"]);
    assert_eq!(folder.read(remembered), "{");
}

#[test]
fn the_status_gives_the_cash_with_its_opening_balance() {
    let folder = Folder::empty().file("a.csv", revolut(&[("2024-01-02", 10, 110), ("2024-01-03", -4, 106)]));
    folder.book("add a.csv").is_clean().prints("created the book in 'book'");
    folder.book("status").prints("cash: 106.00 EUR (from an opening balance of 100.00), which agrees");
}
