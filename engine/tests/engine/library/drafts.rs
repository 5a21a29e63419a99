//! Drafts of made-up files, each used as a source of the user's own.

use std::path::Path;

use bxp_engine::config;
use bxp_engine::ledger::{Kind, Target};
use bxp_engine::library::{self, Booking, Catalog, Guess, Mapping, Options, Role, Settings};

use super::{input, problems};

fn mapping(file: &str) -> Mapping {
    Mapping::of(&input("bank.csv", file), &Options::default()).unwrap()
}

struct Outcome {
    table: String,
    problems: Vec<String>,
}

impl Outcome {
    /// The cells under these headers, with a space between cells and a comma between rows.
    fn cells(&self, headers: &str) -> String {
        let mut reader = csv::Reader::from_reader(self.table.as_bytes());
        let own = reader.headers().unwrap().clone();
        let column = |name| {
            own.iter().position(|header| header == name).unwrap_or_else(|| panic!("{name} in {own:?}"))
        };
        let row =
            |row: csv::StringRecord| Vec::from_iter(headers.split(' ').map(|it| &row[column(it)])).join(" ");
        Vec::from_iter(reader.records().map(|record| row(record.unwrap()))).join(", ")
    }

    fn clean(self) -> Self {
        assert_eq!(self.problems, [""; 0]);
        self
    }
}

/// The account's currency is CHF.
fn convert(mapping: &Mapping, file: &str) -> Outcome {
    let text = mapping.config("mine", "Mine", Target::Activities).unwrap();
    let loaded = config::load(&text);
    assert_eq!(problems(&loaded.diagnostics), [""; 0], "{text}");
    let source = (!mapping.form.has_header).then(|| "mine".to_owned());
    let settings = Settings { source, account_currency: Some("CHF".into()), ..Settings::default() };
    let catalog = Catalog::default().with_own(&loaded.config, Path::new("")).unwrap();
    let import = library::import(&[input("bank.csv", file)], &Options { catalog, ..settings.into() });
    let written = import.write(Target::Activities);
    let table = written.outputs.first().map(|output| String::from_utf8(output.bytes()).unwrap());
    Outcome { table: table.unwrap_or_default(), problems: problems(&written.diagnostics) }
}

fn drafted(file: &str) -> Outcome {
    convert(&mapping(file), file)
}

#[test]
fn the_cash_and_its_sign_are_found_in_every_usual_form() {
    let files = [
        "Date,Text,Debit,Credit\n2025-01-02,Pay,,2000.00\n2025-01-03,Rent,800.00,\n2025-01-15,Shop,42.10,\n",
        "Date,Text,Debit,Credit\n2025-01-02,Pay,0,2000.00\n2025-01-03,Rent,-800.00,0\n2025-01-15,Shop,-42.10,0\n",
        "Datum;Naam;Af Bij;Bedrag\n20250102;Pay;Bij;2000,00\n20250103;Rent;Af;800,00\n20250115;Shop;Af;42,10\n",
        "Tag,Text,Betrag\n02.01.2025,Pay,\"2.000,00 H\"\n03.01.2025,Rent,\"800,00 S\"\n15.01.2025,Shop,\"42,10 S\"\n",
        "Date,Text,Amount\n2025-01-02,Pay,2000.00 CR\n2025-01-03,Rent,800.00\n2025-01-15,Shop,42.10\n",
        "Date,Text,Amount\n2025-01-02,Payment thank you,-2000\n2025-01-03,Rent,800.00\n2025-01-15,Shop,42.10\n",
        // No header here is in a language that BXP has words of, so only the balance tells.
        "Siku,Maelezo,Baki,Kiasi\n2025-01-02,A,2100.00,2000.00\n2025-01-03,B,1300.00,-800.00\n2025-01-15,C,1257.90,-42.10\n",
        "Siku,Maelezo,Ndani,Nje,Baki\n2025-01-15,C,,42.10,1257.90\n2025-01-03,B,,800.00,1300.00\n2025-01-02,A,2000.00,,2100.00\n",
        "2025-01-02,Pay,,2000.00,2100.00\n2025-01-03,Rent,800.00,,1300.00\n2025-01-15,Shop,42.10,,1257.90\n",
    ];
    for file in files {
        let outcome = drafted(file);
        assert_eq!(outcome.problems, [""; 0], "{file}");
        assert_eq!(outcome.cells("type amount"), "deposit 2000, withdrawal -800, withdrawal -42.1", "{file}");
    }
}

#[test]
fn a_balance_proves_what_the_words_of_a_sign_column_mean() {
    let file = "Siku,Njia,Kiasi,Baki\n2025-01-01,nje,5.00,100.00\n2025-01-02,ndani,20.00,120.00\n2025-01-03,nje,8.00,112.00\n";
    assert_eq!(drafted(file).clean().cells("amount"), "-5, 20, -8");
    let later =
        convert(&mapping(file), "Siku,Njia,Kiasi,Baki\n2025-02-01,nje,2.00,110.00\n2025-02-02,hapa,1.00,\n");
    assert_eq!(later.cells("amount"), "-2");
    assert!(matches!(&later.problems[..], [only] if only.contains("direction is not known: hapa")));
}

#[test]
fn a_balance_proves_that_a_fee_comes_on_top_and_pending_rows_wait() {
    let file = "Date,Text,Amount,Fee,State,Balance\n2025-01-01,A,50.00,0,Done OK,50.00\n\
                2025-01-02,B,-10.00,0.50,Done OK,39.50\n2025-01-03,C,-4.00,0,Done OK,35.50\n2025-01-04,D,-1.00,0,Pending,\n";
    assert_eq!(drafted(file).clean().cells("amount"), "50, -10.5, -4");
}

#[test]
fn quantity_times_price_proves_a_brokers_columns() {
    let file = "Siku;Aina;ISIN;Bei;Idadi;Jumla\n2025-01-02;Deposit;;;;1000,00\n\
                2025-01-03;Nunua;DE0000000017;20,50;10;-206,00\n2025-01-09;Uza;DE0000000017;25,00;-4;99,00\n\
                2025-01-10;O'Brien;;;;1,00\n2025-01-11;O'Brien;;;;2,00\n";
    let mut mapping = mapping(file);
    let outcome = convert(&mapping, file);
    assert_eq!(outcome.cells("type quantity amount"), "deposit  1000, buy 10 -206, sell 4 99");
    assert!(
        outcome.problems.iter().any(|it| it.contains("2 with [Type] = \"O'Brien\"")),
        "{:?}",
        outcome.problems
    );

    mapping.kinds.last_mut().unwrap().booking = Some(Booking::As(Kind::Interest));
    assert!(convert(&mapping, file).cells("type amount").ends_with("interest 1, interest 2"));
}

#[test]
fn a_brokers_unsigned_amounts_take_their_sign_from_the_kind() {
    let file = "Date,Action,Ticker,Shares,Price,Total\n2025-01-02,Deposit,,,,500\n2025-01-03,Market buy,KILN,2.5,40,100\n";
    assert_eq!(drafted(file).clean().cells("type amount"), "deposit 500, buy -100");
}

#[test]
fn a_long_preamble_and_a_footer_hide_nothing() {
    let file = format!(
        "Konto;Inhaber;Stand;Saldo;Art\nDE00 1234 5678 9012 3456 78;A. Muster;31.01.2025;1.157,90 EUR;Giro\n{}\
         Buchung;Empfänger;Zweck;IBAN;Betrag\n01.01.2025;Anfangssaldo;;;5,00\n\
         02.01.2025;Werk AG;Lohn;DE00111122223333444455;2.000,00\n03.01.2025;Haus KG;Miete;DE00999988887777666655;-800,00\n\
         15.01.2025;Laden;;;-42,10\nSumme;;;;1.157,90\nOhne Gewähr\n",
        "Hinweis;Bitte prüfen\n".repeat(700)
    );
    let mapping = mapping(&file);
    assert_eq!(mapping.currency.as_deref(), Some("EUR"));
    assert_eq!(
        convert(&mapping, &file).clean().cells("amount payee memo other_account"),
        "2000 Werk AG Lohn DE00111122223333444455, -800 Haus KG Miete DE00999988887777666655, -42.1 Laden  "
    );
    assert!(
        mapping
            .template("", Target::Activities)
            .unwrap()
            .contains("$account_number: \"REPLACE(REGEX_EXTRACT(PREAMBLE()")
    );
}

#[test]
fn only_a_banks_own_fees_and_interest_get_those_types() {
    let file = "Date,Description,Debit,Credit\n13/01/2025,COUNCIL TAX,150.00,\n14/01/2025,SCHOOL FEE,9.00,\n\
                28/01/2025,INTEREST PAID,,1.25\n31/01/2025,ACCOUNT FEE,5.00,\n";
    assert_eq!(drafted(file).clean().cells("type"), "withdrawal, withdrawal, interest, fee");
}

#[test]
fn a_banks_own_interest_is_found_in_any_text_or_else_asked_about() {
    let file = |header: &str, other_side: &str, text: &str| {
        format!(
            "Datum;Af Bij;Bedrag;Tegenrekening;Naam;{header}\n2025-01-02;Af;20,00;NL00BANK0123456789;Bakker;Overboeking\n\
             2025-01-31;Bij;7,02;{other_side};Spaarbank;{text}\n"
        )
    };
    for header in ["Betaalwijze", "Omschrijving", "Njia"] {
        assert_eq!(
            drafted(&file(header, "", "Rente")).clean().cells("type"),
            "withdrawal, interest",
            "{header}"
        );
    }
    // From another account it may be a pension.
    for (other_side, text) in [("NL00BANK0987654321", "Rente"), ("", "Rente over januari")] {
        let outcome = drafted(&file("Omschrijving", other_side, text));
        assert_eq!(outcome.cells("type"), "withdrawal, deposit");
        let question = format!("'{text}' is an ordinary payment");
        assert!(
            matches!(&outcome.problems[..], [only] if only.contains(&question)),
            "{:?}",
            outcome.problems
        );
    }
}

#[test]
fn pending_records_are_booked_if_the_balance_counts_them() {
    let file = "Date,Name,Status,Amount,Balance\n2025-01-01,Radio,Completed,-6.00,-6.00\n2025-01-01,Bank,Pending,6.00,0.00\n\
                2025-01-02,Club,Completed,-7.00,-7.00\n2025-01-02,Bank,Pending,7.00,0.00\n2025-01-03,Ann,Completed,9.00,9.00\n";
    assert_eq!(drafted(file).clean().cells("amount"), "-6, 6, -7, 7, 9");
}

#[test]
fn the_booking_day_wins_even_if_it_is_one_day() {
    let file = "Buchungstag;Wertstellung;Text;Betrag\n14.04.2025;16.04.2025;Miete;-500,00\n14.04.2025;14.04.2025;Gehalt;900,00\n";
    assert_eq!(drafted(file).clean().cells("date"), "2025-04-14, 2025-04-14");
}

#[test]
fn a_record_with_shifted_columns_is_left_out_of_a_file_without_a_header() {
    let usual =
        "2025-01-03,Ann,100.00,,494.63\n2025-01-04,Card,-5.00,,489.63\n2025-01-15,Card,-6.00,,483.63\n";
    for shifted in ["2025-01-02,Shop, Main St,-10.03,,394.63\n", "2025-01-02,Pay,1,200.00,,394.63\n"] {
        let file = format!("{shifted}{usual}");
        // The draft may be of an earlier export, which had no such record.
        for outcome in [drafted(&file), convert(&mapping(usual), &file)] {
            assert_eq!(outcome.cells("amount"), "100, -5, -6");
            assert!(outcome.problems.concat().contains("does not have 5 cells"), "{:?}", outcome.problems);
        }
    }
    let mostly_shifted = "2025-01-03,Ann, Ltd,100.00,494.63\n2025-01-04,Shop, Main St,-5.00,489.63\n\
        2025-01-05,Shop, High St,-7.00,482.63\n2025-01-15,Card,-6.00,476.63\n";
    assert_eq!(drafted(mostly_shifted).cells("amount"), "100, -5, -7");
}

#[test]
fn an_amount_that_cannot_be_read_is_not_taken_for_none() {
    let file = |amount| {
        format!(
            "Date,Text,Amount\n2025-01-02,Pay,{amount}\n2025-01-03,New card,\n2025-01-13,Rent,-800.00\n\
                 2025-01-15,Shop,-42.10\n2025-01-16,Shop,-1.10\n2025-01-17,Pay,900.00\n"
        )
    };
    let mapping = mapping(&file("0.00"));
    assert_eq!(convert(&mapping, &file("0.00")).clean().cells("amount"), "-800, -42.1, -1.1, 900");
    for amount in ["n/a", "２０００"] {
        assert!(convert(&mapping, &file(amount)).problems.concat().contains(amount), "{amount}");
    }
}

#[test]
fn records_of_different_lengths_without_a_header_are_asked_about() {
    let file = "2025-01-02,Rent,1,200.00,\n2025-01-03,Ann,,100.00\n2025-01-04,Card,5.00,\n";
    assert!(mapping(file).guesses.contains(&Guess::Cells), "{:?}", mapping(file).guesses);
}

#[test]
fn a_guess_is_a_warning_until_it_is_confirmed() {
    let file = "Date,Text,Amount (GBP)\n01/02/2025,Shop,5.00\n01/02/2025,Cafe,7.50\n";
    let mut mapping = mapping(file);
    assert_eq!(mapping.guesses, [Guess::Sign, Guess::DateOrder]);
    let said = convert(&mapping, file).problems.join("\n");
    assert!(said.contains("'Amount (GBP)' is money that leaves") && said.contains("order DMY"), "{said}");
    mapping.guesses.clear();
    assert_eq!(convert(&mapping, file).clean().cells("amount currency"), "-5 GBP, -7.5 GBP");
}

#[test]
fn a_decimal_comma_does_not_prove_the_order_of_short_dates() {
    assert_eq!(mapping("Date;Amount\n4/2/19;-44,98\n").guesses, [Guess::DateOrder]);
    assert_eq!(mapping("Date;Amount\n04-02-2019;-44,98\n").guesses, []);
}

#[test]
fn dates_that_nothing_speaks_for_get_no_order() {
    let outcome = drafted("Date,Amount\n01/02/2024,-5\n");
    assert_eq!(outcome.table, "");
    assert!(outcome.problems[0].contains("'DMY'"), "{:?}", outcome.problems);
}

#[test]
fn cash_that_may_be_in_another_column_or_table_is_named() {
    let stray =
        drafted("Date,Text,Amount,Other\n2025-01-02,A,-5.00,\n2025-01-03,B,,7.25\n2025-01-04,C,-1.00,\n");
    assert!(stray.problems[0].contains("no $amount"), "{:?}", stray.problems);
    let sections = "Day,Text,Amount\n2025-01-01,A,-1.00\nBought,Day,Text,Amount\n\
                    2025-01-02,2025-01-03,B,-2.00\n2025-01-04,2025-01-05,C,-3.00\n";
    assert_eq!(mapping(sections).guesses, [Guess::Table]);
}

#[test]
fn an_accounts_currency_wins_over_the_drafts_but_not_over_the_files() {
    let file = "Date,Text,Amount\n2025-01-02,Shop,-5.00\n";
    let options = Settings { account_currency: Some("EUR".into()), ..Settings::default() }.into();
    let mapping = Mapping::of(&input("bank.csv", file), &options).unwrap();
    assert_eq!(mapping.currency.as_deref(), Some("EUR"));
    assert_eq!(convert(&mapping, file).clean().cells("currency"), "CHF");
    assert_eq!(drafted(&file.replace("Amount", "Amount USD")).clean().cells("currency"), "USD");
}

#[test]
fn a_mapping_comes_back_from_a_page_with_other_roles() {
    let file =
        "Date,Text,Sort,Amount\n2025-01-02,Shop,x,-5.00\n2025-01-03,Bank,y,-1.00\n2025-01-04,Own,z,-9.00\n";
    let mut sent = serde_json::to_value(mapping(file)).unwrap();
    sent["columns"][2]["role"] = "type".into();
    let changed: Mapping = serde_json::from_value(sent).unwrap();
    let mut sent = serde_json::json!(changed.revised(&input("bank.csv", file), &Options::default()).unwrap());
    (sent["kinds"][1]["booking"], sent["kinds"][2]["booking"]) = ("fee".into(), "skip".into());
    let mut changed: Mapping = serde_json::from_value(sent).unwrap();
    assert_eq!(convert(&changed, file).clean().cells("type amount"), "withdrawal -5, fee -1");

    changed.columns[1].role = Some(Role::Amount);
    assert!(changed.template("", Target::Activities).unwrap_err().message.contains("only one column"));
}

#[test]
fn a_template_is_added_to_a_config_that_keeps_its_comments() {
    let mapping = mapping("Date,Text,Amount\n2025-01-02,Shop,-5.00\n");
    let add = |config: &str, id| mapping.add_to(config, id, "It's \"mine\"", Target::Ghostfolio);
    let first = add("// Mine.\n{\n  maps: {}, // None yet.\n}\n", "my bank").unwrap();
    let second = add(&first, "other").unwrap();
    assert!(second.starts_with("// Mine.\n{\n  maps: {}, // None yet.\n"), "{second}");
    let loaded = config::load(&second);
    assert!(!loaded.has_errors(), "{second}");
    let templates = Vec::from_iter(loaded.config.templates.iter().map(|it| (&*it.id, &*it.account)));
    assert_eq!(templates, [("my bank", "It's \"mine\""), ("other", "It's \"mine\"")]);
    assert!(add(&second, "other").is_err());
}
