//! The catalog with a user's templates in it, and settings for each input.

use std::path::Path;

use bxp_engine::config;
use bxp_engine::date::Order;
use bxp_engine::diagnostic::Remedy;
use bxp_engine::ledger::Target::Activities;
use bxp_engine::library::{self, Catalog, Import, Options, Settings};

use super::{input, problems};
use crate::ledger::columns;

const HEADER: &str = "Action,Time,Total,Currency (Total),Notes\n";

fn with_own(templates: &str) -> Options {
    let loaded = config::load(&format!("{{ conversion_templates: {{ {templates} }} }}"));
    assert_eq!(problems(&loaded.diagnostics), [""; 0]);
    let catalog = Catalog::default().with_own(&loaded.config, Path::new("")).unwrap();
    Options { catalog, ..Options::default() }
}

fn layouts(import: &Import) -> Vec<&str> {
    import.files.iter().map(|file| &*file.layout.as_ref().unwrap().template.id).collect()
}

#[test]
fn an_own_source_is_tried_before_a_built_in_one_that_fits_better() {
    let options = with_own(
        "mine: { file_pattern_in: '.csv', target: 'activities', account: 'Mine', account_currency: 'CHF',
           columns: { Time: 'Time', Total: 'Total' },
           input_schema: { $date: '[Time]', $type: \"'interest'\", $amount: '[Total]' } }",
    );
    let files = [input("a.csv", format!("{HEADER}Deposit,2024-01-02,5,EUR,\n"))];
    let import = library::import(&files, &options);
    assert_eq!(layouts(&import), ["mine"]);
    assert_eq!(columns(&import.write(Activities), "type,account"), ["interest|Mine"]);
    assert_eq!(layouts(&library::import(&files, &Options::default())), ["trading212"]);
}

#[test]
fn a_template_that_extends_a_built_in_one_takes_its_place() {
    let mut options = with_own(
        "taught: { extends: 'trading212',
           row_rules: [{ when: \"[Action] = 'Lottery win'\", rows: [{ $type: \"'interest'\" }] }] }",
    );
    let files =
        [input("a.csv", format!("{HEADER}Deposit,2024-01-02,5,EUR,\nLottery win,2024-01-03,7,EUR,\n"))];
    let untaught = library::import(&files, &Options::default()).write(Activities);
    assert_eq!(untaught.diagnostics[0].remedy, Some(Remedy::TeachKind));
    let named = Some("trading212".to_owned());
    for settings in [
        Settings::default(),
        Settings { source: named.clone(), ..Settings::default() },
        Settings { layout: named, ..Settings::default() },
    ] {
        options.settings = settings;
        let import = library::import(&files, &options);
        assert_eq!(layouts(&import), ["taught"]);
        assert_eq!(columns(&import.write(Activities), "type,amount"), ["deposit|5", "interest|7"]);
    }
}

#[test]
fn each_input_has_its_own_settings() {
    let text = format!("{HEADER}Deposit,03/06/2024,5,EUR,Café\n");
    let latin: Vec<_> = text.chars().map(|letter| letter as u8).collect();
    let settings = |account: &str, encoding, date_order| Settings {
        account: Some(account.into()),
        encoding,
        date_order,
        ..Settings::default()
    };
    let inputs = [
        (input("a.csv", latin), settings("ISA", Some(encoding_rs::WINDOWS_1252), Some(Order::MonthFirst))),
        (input("b.csv", text), settings("Invest", None, None)),
    ];
    let usual = Settings { date_order: Some(Order::DayFirst), ..Settings::default() };
    let written = library::import_each(&inputs, &usual.into()).write(Activities);
    assert_eq!(columns(&written, "date,account,note"), ["2024-03-06|ISA|Café", "2024-06-03|Invest|Café"]);
}

#[test]
fn many_files_keep_their_order() {
    let file =
        |at: usize| input(&format!("{at}.csv"), format!("{HEADER}Deposit,{}-01-02,5,EUR,\n", 1990 + at));
    let import = library::import(&Vec::from_iter((0..40).map(file)), &Options::default());
    assert!(import.files.iter().map(|file| file.input).eq(0..40));
    assert_eq!(import.ledger.entries().len(), 40);
}
