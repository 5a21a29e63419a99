//! Exports that were pasted together, cut off or saved by a spreadsheet.

use bxp_engine::diagnostic::Severity::{self, Error, Warning};
use bxp_engine::ledger::{Target, Written};
use bxp_engine::library::{self, Options};

use super::{fixture_bytes, input, problems};
use crate::ledger::columns;

const HEADER: &str = "Action,Time,Total,Currency (Total),ID\n";

fn import(files: &[&str]) -> Written {
    let inputs: Vec<_> = files.iter().zip(1..).map(|(text, at)| input(&format!("{at}.csv"), *text)).collect();
    library::import(&inputs, &Options::default()).write(Target::Activities)
}

#[track_caller]
fn assert_reports(files: &[&str], severity: Severity, code: &str) {
    let found = import(files).diagnostics;
    assert!(found.iter().any(|it| it.severity == severity && it.code.as_str() == code), "{found:#?}");
}

fn deposit(time: &str, id: &str) -> String {
    format!("{HEADER}Deposit,2024-01-02 {time},100,EUR,{id}\n")
}

fn text_of(fixture: &str) -> String {
    String::from_utf8(fixture_bytes(fixture)).unwrap()
}

#[test]
fn columns_found_by_pattern_ignore_case_and_padding() {
    let text = text_of("trading212/history.csv");
    let (header, rows) = text.split_once('\n').unwrap();
    let figures = |text: &str| columns(&import(&[text]), "fee,tax,amount");
    assert_eq!(figures(&format!("{}\n{rows}", header.to_uppercase().replace(',', " , "))), figures(&text));
}

#[test]
fn decimal_commas_are_read_under_the_usual_delimiter() {
    let rows = "Deposit,2024-01-02 08:00,\"1,250\",EUR,a\nDeposit,2024-01-03 08:00,\"12,50\",EUR,b\n";
    assert_eq!(columns(&import(&[&format!("{HEADER}{rows}")]), "amount"), ["1.25", "12.5"]);
}

#[test]
fn pasted_exports_are_named_and_refused_if_their_columns_differ() {
    let first = deposit("08:00", "a");
    assert_reports(&[&first.repeat(2)], Warning, "input.second_header");
    let other = "Action,Time,No. of shares,Currency (Total),Total\nDeposit,2024-02-02 08:00,1,EUR,50\n";
    assert_reports(&[&format!("{first}{other}")], Error, "input.second_header");
}

#[test]
fn rows_in_one_cell_are_named() {
    let row = "\"Deposit,2024-01-02 08:00,100,EUR,a\"\n";
    assert_reports(&[&format!("{HEADER}{row}")], Warning, "input.row_in_one_cell");
    assert_reports(&[&format!("\"{}\"\n{row}", HEADER.trim())], Error, "input.row_in_one_cell");
}

#[test]
fn a_rounded_id_is_not_trusted() {
    assert_reports(&[&deposit("08:00", "1.23E+17")], Warning, "activity.rounded_id");
}

#[test]
fn a_saved_copy_beside_its_original_is_never_doubled_in_silence() {
    for (id, saved) in [("", ""), ("0042", "42"), ("123456789012345678", "123456789012345000")] {
        assert_reports(&[&deposit("08:00:31", id), &deposit("08:00", saved)], Warning, "activity.overlap");
    }
    let distinct = import(&[&deposit("08:00:31", "41"), &deposit("08:00:31", "42")]);
    assert_eq!(problems(&distinct.diagnostics), [""; 0]);
    assert_eq!(columns(&distinct, "amount"), ["100", "100"]);
}

#[test]
fn one_date_with_day_and_month_swapped_stops_the_import() {
    let text = "Date,Action,Symbol,Description,Quantity,Price,Fees & Comm,Amount\n\
        20/06/2024,Wire Sent,,WIRE,,,,-$5.00\n03/06/2024,Wire Sent,,WIRE,,,,-$5.00\n";
    assert_reports(&[text], Error, "expr.InvalidDate");
}

/// Schwab writes `03/06/2024` for the 6th of March.
fn wires(dates: &[&str]) -> String {
    let rows = dates.iter().map(|date| format!("{date},Wire Sent,,WIRE,,,,-$5.00\n"));
    "Date,Action,Symbol,Description,Quantity,Price,Fees & Comm,Amount\n".to_owned() + &String::from_iter(rows)
}

#[track_caller]
fn assert_days(file: &str, days: &[&str]) {
    let written = import(&[file]);
    assert_eq!(problems(&written.diagnostics), [""; 0]);
    assert_eq!(Vec::from_iter(columns(&written, "date").iter().map(|date| &date[..10])), days);
}

#[test]
fn respelled_dates_are_doubted_unless_a_day_shows_their_order() {
    for respelled in ["6/3/2024", "06/03/24", "03.06.2024", "2024-06-03 00:00:00", "3-Jun-24"] {
        assert_reports(&[&wires(&[respelled])], Warning, "input.respelled_dates");
    }
    assert_days(&wires(&["03/06/2024"]), &["2024-03-06"]);
    assert_days(&wires(&["3/3/2024"]), &["2024-03-03"]);
    for dates in [
        ["3/6/2024", "06/20/2024"],
        ["3/6/24", "6/20/24"],
        ["06.03.2024", "20.06.2024"],
        ["2024-03-06", "2024-06-20"],
    ] {
        assert_days(&wires(&dates), &["2024-03-06", "2024-06-20"]);
    }
}

#[test]
fn dates_that_were_converted_only_up_to_the_twelfth_are_swapped() {
    for converted in ["03.06.2024", "2024-06-03 00:00:00"] {
        assert_reports(&[&wires(&["06/20/2024", converted])], Error, "input.swapped_dates");
    }
    let far_down = [vec!["06/20/2024"; 2000], vec!["03.06.2024"]].concat();
    assert_reports(&[&wires(&far_down)], Error, "input.swapped_dates");
}

#[test]
fn dates_that_a_spreadsheet_swapped_where_it_could_read_them_do_not_pass() {
    let swapped = [
        "02/12/24",
        "11/15/2024",
        "01/10/24",
        "09/30/2024",
        "03/09/24",
        "06/20/2024",
        "03/06/24",
        "05/15/2024",
    ];
    assert_reports(&[&wires(&swapped)], Error, "input.swapped_dates");
    let as_if_exported = swapped.map(|date| date.replace("/24", "/2024"));
    assert_reports(&[&wires(&as_if_exported.each_ref().map(String::as_str))], Warning, "input.swapped_dates");
    assert_reports(&[&wires(&swapped[..2])], Warning, "input.respelled_dates");
    // Read and written back in one order, they are what they were.
    let kept = wires(&["09/30/2024", "10/01/24", "11/15/2024"]);
    assert_days(&kept, &["2024-09-30", "2024-10-01", "2024-11-15"]);
}

#[test]
fn a_short_year_in_front_is_not_taken_for_the_day_in_silence() {
    let file =
        |time| format!("User ID,Time,Account,Operation,Coin,Change,Remark\n1,{time},Spot,Deposit,EUR,5,\n");
    assert_days(&file("24-01-10 10:00:00"), &["2024-01-10"]);
    assert_reports(&[&file("24/01/2010 10:00")], Warning, "input.respelled_dates");
}

#[test]
fn a_file_as_a_whole_shows_the_order_that_a_spreadsheet_gave_its_dates() {
    let file = |dates: [&str; 2]| {
        HEADER.to_owned() + &dates.map(|date| format!("Deposit,{date} 08:00,100,EUR,\n")).concat()
    };
    for dates in [["06/03/2024", "20/06/2024"], ["3/6/2024", "6/20/2024"], ["03/06/24", "06/20/24"]] {
        assert_days(&file(dates), &["2024-03-06", "2024-06-20"]);
    }
    for unclear in [["06/03/2024", "07/03/2024"], ["06/03/24", "20/06/24"]] {
        assert_reports(&[&file(unclear)], Error, "expr.InvalidDate");
    }
}

#[test]
fn a_day_and_a_time_as_a_sheet_gives_them_are_joined() {
    let day = regex::Regex::new(r"(?m)(^|[,;])(\d{4}-\d\d-\d\d)([,;])").unwrap();
    let time = regex::Regex::new(r"(?m)(^|[,;])(\d\d:\d\d)").unwrap();
    for fixture in ["scalable-capital/transactions.csv", "bitvavo/history.csv", "rabobank/mutaties.csv"] {
        let text = text_of(fixture);
        let saved = time.replace_all(&text, "${1}1899-12-30 $2");
        assert_ne!(saved, text);
        let saved = day.replace_all(&saved, "$1$2 00:00:00$3");
        let dates = |text: &str| columns(&import(&[text]), "date,amount");
        assert_eq!(dates(&saved), dates(&text), "{fixture}");
    }
}

#[test]
fn a_time_that_has_lost_its_hour_is_left_off_its_day() {
    let text = text_of("bitvavo/euro-only.csv");
    for saved in ["05:00.4", "39:02.5"] {
        let dates = columns(&import(&[&text.replace("05:00.4", saved)]), "date");
        assert_eq!(dates, ["2022-02-02T09:05:00", "2022-02-03"]);
    }
}

#[test]
fn a_statement_of_sections_that_is_cut_off_is_named() {
    let text = text_of("ibkr/activity.csv");
    let cut = text.find("OFEN AG").expect("an instrument is listed");
    assert_reports(&[&text[..cut]], Warning, "input.cut_short");
}

#[test]
fn a_stretch_of_rows_twice_is_told_from_equal_real_rows() {
    let [one, two] = [2, 3].map(|day| format!("Deposit,2024-01-0{day} 08:00,100,EUR,\n"));
    assert_reports(&[&format!("{HEADER}{one}{two}{one}{two}")], Warning, "activity.repeated");
    let real = import(&[&format!("{HEADER}{one}{one}{two}{two}")]);
    assert_eq!(problems(&real.diagnostics), [""; 0]);
    assert_eq!(columns(&real, "amount").len(), 4);
}
