//! Profiles of made-up files.

use std::fmt::Write;

use bxp_engine::ledger::Target;
use bxp_engine::library::{self, Options, Privacy, Profile};

use super::{fixture, fixture_bytes, input, problems};

fn profile(name: &str, file: impl Into<Vec<u8>>, privacy: Privacy) -> Profile {
    let profile = Profile::of(&input(name, file), &Options::default(), privacy).unwrap();
    assert!(serde_json::to_string_pretty(&profile).unwrap().chars().count() < 12_000);
    profile
}

fn kind_of(row: usize) -> &'static str {
    match row {
        1234 => "Goodwill",
        2001 | 2002 => "Chargeback",
        _ => ["Card", "Transfer", "Debit order"][row % 3],
    }
}

/// 3,000 rows with a running balance, two rare kinds and one rare spelling.
fn statement() -> String {
    let mut file = "Holder: Wilhelmina Quarrie\nIBAN;DE00 5551 2345 6789 0123 45\n".to_owned();
    file += "Date;Type;Payee;Other IBAN;Reference;Amount;Balance\n";
    let mut cents = 90_000_000;
    for row in 0..3000 {
        let spent = 100 + row * 7 % 900;
        cents -= spent;
        let amount = format!("{}.{:02}", spent / 100, spent % 100);
        let amount = if row == 777 { format!("({amount})") } else { format!("-{amount}") };
        let (date, payee) =
            (format!("2024-{:02}-15", 1 + row / 250), ["Zebulon Thistlewood", "Ørsted Čapek"][row % 2]);
        let (kind, balance) = (kind_of(row), format!("{}.{:02}", cents / 100, cents % 100));
        writeln!(file, "{date};{kind};{payee};GB00ZZZZ4040{:010};7731{row:06};{amount};{balance}", row % 50)
            .unwrap();
    }
    file
}

#[test]
fn a_long_file_gets_a_short_profile_with_all_its_kinds_and_shapes() {
    let profile = profile("bank.csv", statement(), Privacy::AsItIs);
    let rare = Vec::from_iter(profile.kinds[3..].iter().map(|kind| (&*kind.kind, kind.rows)));
    assert_eq!((profile.rows, rare), (3000, vec![("Chargeback", 2), ("Goodwill", 1)]));
    assert_eq!(profile.columns[0].range.as_deref(), Some("2024-01-15 to 2024-12-15"));
    assert_eq!(profile.columns[5].range.as_deref(), Some("-9.99 to -1"));
    assert_eq!(profile.columns[5].signs.as_deref(), Some("3000 negative, 0 zero, 0 positive"));
    assert_eq!(profile.columns[2].values["Zebulon Thistlewood"], 1500);
    for piece in [";Goodwill;", ";Chargeback;", ";(1.39);", "Wilhelmina"] {
        assert!(profile.sample.contains(piece), "{piece} in {}", profile.sample);
    }
}

#[test]
fn the_replaced_form_names_nobody_and_its_balance_still_adds_up() {
    let profile = profile("Quarrie.csv", statement(), Privacy::Replaced);
    let all = format!("{profile}{}", serde_json::json!(profile));
    for secret in
        ["Wilhelmina", "Quarrie", "Zebulon", "Thistlewood", "Čapek", "5551", "6789", "4040000", "773100"]
    {
        assert!(!all.contains(secret), "{secret} in {all}");
    }
    let payee = profile.columns[2].values.keys().next().unwrap();
    assert_eq!(payee.len(), "Zebulon Thistlewood".len());
    assert!(profile.sample.contains(&format!(";{payee};GB")) && profile.sample.contains(";Goodwill;"));

    let rows = profile.sample.lines().skip(3).map(|line| Vec::from_iter(line.split(';')));
    let cents = |cell: &str| cell.replace(['.', '-', '(', ')'], "").parse::<i64>().unwrap();
    let rows = Vec::from_iter(rows.map(|cells| (cents(cells[5]), cents(cells[6]))));
    assert!(rows.len() >= 5 && rows.windows(2).all(|pair| pair[0].1 - pair[1].0 == pair[1].1), "{rows:?}");
}

#[test]
fn json_and_xml_have_samples_in_their_own_format() {
    let record = |row| {
        format!(
            r#"{{"day": "2024-01-15", "type": "{}", "who": "Quarrie", "cash": {{"sum": -1.50}}}}"#,
            kind_of(row)
        )
    };
    let json =
        format!(r#"{{"owner": "Quarrie", "items": [{}]}}"#, Vec::from_iter((0..3000).map(record)).join(","));
    let element = |row| {
        format!(r#"<Item day="2024-01-15" type="{}"><Who>Quarrie</Who><Sum>-1.50</Sum></Item>"#, kind_of(row))
    };
    let xml = format!(
        "<Export><Owner>Quarrie</Owner><Items>{}</Items></Export>",
        String::from_iter((0..3000).map(element))
    );
    for (name, file, sum) in [("a.json", json, "cash.sum"), ("a.xml", xml, "Sum")] {
        let whole = profile(name, file, Privacy::Replaced);
        assert!(whole.rows == 3000 && whole.columns.iter().any(|column| column.name == sum), "{whole}");
        assert!(whole.sample.contains("-1.50") && !whole.to_string().contains("Quarrie"), "{whole}");
        let sampled = profile(name, whole.sample.clone(), Privacy::AsItIs);
        assert_eq!((sampled.kinds.len(), &sampled.settings), (5, &whole.settings), "{sampled}");
    }
}

#[test]
fn a_source_reads_the_same_cash_from_a_small_files_replaced_sample() {
    let cash = |file| {
        let written = library::import(&[file], &Options::default()).write(Target::Activities);
        assert_eq!(problems(&written.diagnostics), [""; 0]);
        let table = written.outputs[0].bytes();
        let mut reader = csv::Reader::from_reader(&table[..]);
        let amount = reader.headers().unwrap().iter().position(|header| header == "amount").unwrap();
        Vec::from_iter(reader.records().map(|row| row.unwrap()[amount].to_owned()))
    };
    for path in ["camt/version-2.xml", "mt940/january.sta", "ofx/january.ofx"] {
        let sample = profile(path, fixture_bytes(path), Privacy::Replaced).sample;
        assert_ne!(sample.as_bytes(), fixture_bytes(path));
        assert_eq!(cash(input(path, sample)), cash(fixture(path)), "{path}");
    }
}

#[test]
fn a_workbook_is_sampled_as_csv_and_a_very_wide_file_stays_short() {
    let sheet = profile("old.xlsx", fixture_bytes("xtb/old.xlsx"), Privacy::AsItIs);
    assert!(sheet.sample.contains(",Type,") && !sheet.kinds.is_empty(), "{sheet}");
    let row = |cell: fn(usize) -> String| Vec::from_iter((0..400).map(cell)).join(",") + "\n";
    let wide = row(|column| format!("Column {column}")) + &row(|column| format!("{column}.5")).repeat(30);
    assert!(profile("wide.csv", wide, Privacy::AsItIs).notes.join(" ").contains("400 columns"));
}
