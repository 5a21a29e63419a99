use bxp_engine::date::calendar::days_to_workday;
use bxp_engine::date::{self, read_any};
use bxp_engine::expression::grammar::DATE_TOKENS;
use jiff::ToSpan;

use super::{check, check_all, check_cells, eval};

/// Each case is a text, ` as ` and its format.
#[track_caller]
fn check_formats(cases: &[(&str, &str)]) {
    check_all(cases, |case| {
        let (text, format) = case.split_once(" as ").unwrap();
        eval(&format!("DATE_CONVERT('{text}', '{format}', 'YYYY-MM-DD hh:mm')"))
    });
}

#[test]
fn every_token_prints_its_example() {
    for token in DATE_TOKENS {
        let read = "'2024-03-05 14:07:09.123456789 +01:00', 'YYYY-MM-DD hh:mm:ss.SSSSSSSSS ZZ'";
        assert_eq!(eval(&format!("DATE_CONVERT({read}, '{}')", token.token)), token.example);
    }
}

#[test]
fn formats() {
    check_formats(&[
        ("2024年03月05日 as YYYY年MM月DD日", "2024-03-05 00:00"),
        ("2024-03-0ž as YYYY-MM-DD", ""),
        ("2024-03-05 24:00 as YYYY-MM-DD hh:mm", ""),
        ("2020 2021 as YYYY YY", ""),
        ("21 2020 as YY YYYY", "2020-01-01 00:00"),
        ("13:00 PM as hh:mm A", ""),
        ("12:30 pm as i:mm a", "1970-01-01 12:30"),
        ("2020-W53-5 as GGGG-[W]WW-e", "2021-01-01 00:00"),
        ("2021-W53 as GGGG-[W]W", ""),
        ("8 2024 as e YYYY", ""),
        ("on Tue the 5th of june 24 as [*]E[*]D[*]MMM YY", "2024-06-05 00:00"),
        ("no 7, 2024 as [*]YYYY", "2024-01-01 00:00"),
        ("x2024 as [*][*]YYYY", ""),
        ("[]2024 year as []YYYY [year", "2024-01-01 00:00"),
    ]);
}

#[test]
fn a_format_has_at_most_64_tokens() {
    let (most, more) = ("D.".repeat(32), "D.".repeat(32) + "D");
    assert_eq!(eval(&format!("DATE_CONVERT('7', 'D', '{most}')")), "7.".repeat(32));
    assert_eq!(eval(&format!("DATE_CONVERT('7', 'D', '{more}')")), "!TooManyTokens");
    assert_eq!(eval(&format!("DATE_CONVERT('{}', '{more}', 'D')", "7.".repeat(33))), "");
}

#[test]
fn month_names_in_other_languages_change_no_english_result() {
    check_formats(&[
        ("3. März 2024 as D. MMMM YYYY", "2024-03-03 00:00"),
        ("3 OKT 2024 as D MMM YYYY", "2024-10-03 00:00"),
        ("3 févr. 2024 as D MMM[*] YYYY", "2024-02-03 00:00"),
        ("3 července 2024 as D MMMM YYYY", "2024-07-03 00:00"),
        ("3 Sep 2024 as D MMMM YYYY", ""),
        ("3 August 2024 as D MMM YYYY", ""),
        ("paid out 2024 as [*]MMM YYYY", ""),
    ]);
    check(&[("TO_UTC('4 Sept 2023', 'D MMM YYYY')", "")]);
}

#[test]
fn to_utc_applies_an_offset_that_follows_the_time() {
    check_cells(
        "TO_UTC([V], 'YYYY-MM-DD hh:mm')",
        &[
            ("2024-03-05 10:00:30.5+0530", "2024-03-05 04:30:00"),
            ("2024-03-05 10:00 GMT-2", "2024-03-05 12:00:00"),
            ("2024-03-05 10:00 Zurich", "2024-03-05 10:00:00"),
            ("0000-01-01 00:00+01:00", "!InvalidDate"),
        ],
    );
    check(&[("TO_UTC('2024-03-05', 'YYYY-MM')", "2024-03-01 00:00:00")]);
}

#[test]
fn years_run_past_9999() {
    check(&[
        ("DATEADD('9999-12-31', 1)", "10000-01-01"),
        ("DATEADD('2000-01-01', 3652500)", "12000-03-16"),
        ("DATEADD('0000-01-01', -1)", "!InvalidDate"),
        ("DATEADD('0001-01-01', -3652500)", "!InvalidDate"),
        ("WORKDAY('9999-12-31', 1)", "10000-01-03"),
        ("NTH_DOW(12024, 3, 5, 3)", "12024-03-15"),
        ("NTH_DOW(-1, 3, 5, 3)", "!InvalidDate"),
        ("NTH_DOW(4294967296, 3, 5, 3)", ""),
        ("NTH_DOW(2024, 3, 5, 0) & NTH_DOW(2024, 3, 5, -6) & NTH_DOW(2024, 3, 5, -128)", ""),
        ("WEEKNUM('9999-12-31') & ' ' & WEEKNUM('0000-01-01')", "52 52"),
        ("TZ_CONVERT('9999-12-31 23:59:59', 'UTC', 'Europe/Berlin')", "10000-01-01 00:59:59"),
    ]);
}

#[test]
fn workdays_agree_with_stepping() {
    for start in jiff::civil::date(2024, 3, 4).series(1.day()).take(7) {
        for direction in [1, -1] {
            let is_workday = |days: &i32| (start + days.days()).weekday().to_monday_one_offset() <= 5;
            for (count, days) in (1..).zip((1..30).map(|days| days * direction).filter(is_workday)) {
                assert_eq!(days_to_workday(start, count * direction), days, "{start} {count} {direction}");
            }
        }
    }
}

#[test]
fn zones_use_real_local_time() {
    check(&[
        ("IS_DST('2023-03-12 02:30:00', 'America/New_York')", "false"),
        ("IS_DST('2023-11-05 01:30:00', 'America/New_York')", "true"),
        ("IS_DST('2023-07-01', 'Europe/Dublin') & IS_DST('2023-01-01', 'Europe/Dublin')", "truefalse"),
        ("TZ_CONVERT('2023-03-12 02:30:00', 'us/eastern', 'utc')", "2023-03-12 07:30:00"),
        ("TZ_CONVERT('2023-03-26 01:00:00', 'Z', 'CET')", "2023-03-26 03:00:00"),
        ("TZ_OFFSET('2023-01-01', 'America/St_Johns')", "-03:30"),
    ]);
    check_cells("TZ_CONVERT('2023-01-01', 'UTC', [V])", &[("+01:00 CET", ""), ("Etc/Unknown", ""), ("", "")]);
}

#[test]
fn parse_date_reads_ordinary_spellings() {
    let morning = [
        "2024-03-05T09:07:00Z",
        "2024-03-05 09:07:00.123456 UTC",
        "2024-03-05 09:07:00-04:00",
        "2024-03-05, 09:07:00",
        "2024-03-05 9:07 AM",
        "2024/3/5 9:07",
        "2024. 03. 05. 9:07",
        "2024年3月5日 09:07",
        "20240305;090700",
        "20240305T090700+0100",
        "20240305090700",
        "5.3.2024 9.07",
        "5. 3. 24 09:07:00 CET",
        "05-Mar-24 09:07",
        "05MAR2024 09:07",
        "March 5th, 2024 at 9:07\u{202f}a.m.",
        "Tue, 05 Mar 2024 09:07:00 +0000",
        "Tue Mar  5 09:07:00 2024",
        "Tue Mar 05 2024 09:07:00 GMT+0100 (Central European Time)",
        "Dienstag, 5. März 2024 um 09:07 Uhr",
        "mar. 5 mars 2024 à 9h07",
        "5 de marzo de 2024, 9:07 a. m.",
        "5 mrt 2024 09:07",
        "5 marca 2024 r. 09:07",
        "09:07 5. března 2024",
        "Mar 5, 2024 09:07",
    ];
    check_cells("PARSE_DATE([V])", &morning.map(|text| (text, "2024-03-05 09:07:00")));
    check_cells(
        "PARSE_DATE([V])",
        &[
            ("20230522", "2023-05-22 00:00:00"),
            ("3 Sept 2022, 21:27:40", "2022-09-03 21:27:40"),
            ("2023-01-04 12:00:00 AM", "2023-01-04 00:00:00"),
            ("Mar 4, 2023 5 PM", "2023-03-04 17:00:00"),
            ("1 červen 2023", "2023-06-01 00:00:00"),
            ("25/03/2024", "2024-03-25 00:00:00"),
            ("03/25/2024", "2024-03-25 00:00:00"),
            ("03/03/2024", "2024-03-03 00:00:00"),
            ("\t", ""),
        ],
    );
}

#[test]
fn parse_date_follows_the_order() {
    check(&[
        ("PARSE_DATE('02/01/24', 'mdy')", "2024-02-01 00:00:00"),
        ("PARSE_DATE('24-01-10 10:00:00', 'YMD')", "2024-01-10 10:00:00"),
        ("PARSE_DATE('10.01.2024 10:00', 'YMD')", "2024-01-10 10:00:00"),
        ("PARSE_DATE('3.4.2024', 'MDY')", "2024-04-03 00:00:00"),
        ("PARSE_DATE('2024/03/04', 'DMY')", "2024-03-04 00:00:00"),
        ("PARSE_DATE('04032024', 'DMY')", "2024-03-04 00:00:00"),
        ("PARSE_DATE('03/25/2024', 'DMY')", "!InvalidDate"),
        ("PARSE_DATE('2024-03-04', 'DD')", "!BadChoice"),
    ]);
}

#[test]
fn parse_date_names_why_it_cannot_read() {
    check_all(
        &[
            ("02/01/2024", "Ambiguous"),
            ("24-01-10", "Ambiguous"),
            ("2024-02-30", "NoSuchDay"),
            ("2024-02-03 25:00", "NoSuchTime"),
            ("2024-02-03 13:00 AM", "NoSuchTime"),
            ("07/15/2024 as of 07/12/2024", "NoDate"),
            ("2024-02-03 - 2024-02-05", "NoDate"),
            ("2024-02-03 2024", "NoDate"),
            ("2024-02-03 10:00 11:00", "NoDate"),
            ("March 2024", "NoDate"),
            ("45432", "NoDate"),
            ("1 jui 2024", "NoDate"),
            ("Total", "NoDate"),
        ],
        |text| format!("{:?}", read_any(text, None)).replace("Err(", "").replace(')', ""),
    );
}

#[test]
fn the_reader_keeps_the_offset_and_the_fraction() {
    let date::Stated { datetime, offset } = read_any("2024-03-05T09:07:00.25-04:00", None).unwrap();
    assert_eq!((datetime.millisecond(), offset), (250, Some(jiff::tz::offset(-4))));
}
