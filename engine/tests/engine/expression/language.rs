//! Syntax, comparison, tidying, failures and traces.

use bxp_engine::expression::{ErrorKind, Standalone};
use bxp_engine::number::DecimalMark;

use super::{check, check_all, check_cells, row, shown};

#[test]
fn mistakes_are_errors_in_every_branch() {
    check(&[
        ("IF(1, 'a', 'open)", "!UnexpectedEof"),
        ("IF(1, 'a', LEFT('a' 1))", "!ExpectedComma"),
        ("IF(1, 'a', NOPE())", "!UnknownFunction"),
        ("IF(1, 'a', TZ_OFFSET([T], 'Mars/Olympus'))", "!UnknownZone"),
        ("IFERROR(ABS(1, 2), 0)", "!WrongArgCount"),
        ("$fee", "!UnexpectedChar"),
    ]);
}

#[test]
fn lenient_spellings() {
    check(&[
        ("LEFT('abc', 2,)", "ab"),
        ("9-4", "5"),
        ("2*-3", "-6"),
        ("---3", "-3"),
        ("--'007'", "7"),
        ("1\t<>\r\n2", "true"),
        ("LEFT(1234, 2) & LEN(1 = 1)", "124"),
        ("'2024-01-02' > '2024-01-01T23:59:59Z'", "true"),
    ]);
}

#[test]
fn blanks_and_words_in_comparisons() {
    check(&[
        ("'0' = ''", "false"),
        ("'' = 0", "true"),
        ("IN('0.0', '')", "false"),
        ("'INF' = 'NAN'", "false"),
        ("'nan' + 1", "1"),
        ("'inf' + 1", "!NotANumber"),
    ]);
}

#[test]
fn tidying() {
    check_cells(
        "[V]",
        &[("-0.00", "0"), ("5.", "5"), ("-003.20", "-003.2"), ("1E5", "1E5"), ("1e+5", "100000")],
    );
    check(&[
        ("CASE(1, 1, LPAD('1.50', 4, '0'))", "1.50"),
        ("IFERROR('' & '1.50', 0)", "1.50"),
        ("UPPER('' & '1.50')", "1.5"),
        ("'1.50' & ''", "1.5"),
    ]);
}

#[test]
fn grouping() {
    let cases = [
        ("1’234.5", "1234.5"),
        ("−1\u{202f}000", "-1000"),
        ("0,125", "!NotANumber"),
        ("1,23", "!NotANumber"),
    ];
    check_cells("[V] * 1", &cases);
}

pub fn with_decimal_comma(cell: &str, source: &str) -> String {
    let mut row = row(&[("V", cell)]);
    row.environment.decimal_mark = DecimalMark::COMMA;
    shown(row.evaluate(source))
}

#[test]
fn decimal_comma() {
    let cells = [
        ("1.234,50", "1234.5"),
        ("1 234,50", "1234.5"),
        ("7.250", "7250"),
        ("0.125", "0.125"),
        ("602 123 456", "602 123 456"),
        ("+7,25", "+7,25"),
    ];
    check_all(&cells, |cell| with_decimal_comma(cell, "[V]"));
    let fields = [("1,250", "1.25"), ("+7,25", "7.25"), (",5", "0.5"), ("1.000,5", "1000.5")];
    check_all(&fields, |cell| with_decimal_comma(cell, "FIELDS(1) * 1"));
}

#[test]
fn iferror_catches_blanks_that_nothing_has_dealt_with() {
    check(&[
        ("IFERROR(8 / 0 + 5, 'bad')", "bad"),
        ("IFERROR(COALESCE(8 / 0, 1), 'bad')", "1"),
        ("IFERROR(IF(ISEMPTY(8 / 0), 'none', 'some'), 'bad')", "none"),
        ("IFERROR(POWER(9, 0.5), 'bad')", "bad"),
        ("IFERROR(NTH_DOW(2024, 13, 1, 1), 'bad')", "bad"),
        ("IFERROR(DATEADD('2024-01-01', 4000000), 'bad')", "bad"),
        ("IFERROR(TZ_CONVERT('soon', 'UTC', 'UTC'), 'bad')", "bad"),
        ("IFERROR(DATE_CONVERT('', 'YYYY', 'YY') & TO_UTC('', 'YYYY') & TZ_OFFSET('', 'UTC'), 'bad')", ""),
        ("IFERROR(DATE_TRUNC('era', '2024-01-01'), 'bad')", "!BadDateUnit"),
        ("IFERROR(REGEX_MATCH('a', '('), 'bad')", "!BadRegexPattern"),
    ]);
}

#[test]
fn an_unreadable_date_is_named_with_its_format() {
    let blank = row(&[("V", "6.5.23")]).evaluate("DATE_CONVERT([V], 'DD.MM.YYYY', 'YYYY')").blank.unwrap();
    assert_eq!(blank.kind, ErrorKind::InvalidDate);
    assert_eq!(blank.detail, r#""6.5.23" is not a date in the format "DD.MM.YYYY""#);
}

fn trace(source: &str) -> Vec<String> {
    let calls = Standalone::default().evaluate(source).calls;
    calls.iter().map(|call| format!("{} {:?} {}", call.name, call.span.range(), call.value)).collect()
}

#[test]
fn a_trace_lists_completed_calls_inner_first() {
    assert_eq!(trace("upper(LEFT('abc', 2))"), ["LEFT 6..20 ab", "upper 0..21 AB"]);
    assert_eq!(trace("IF(1, TRIM('2.50'), LEN('x'))"), ["TRIM 6..18 2.50", "IF 0..29 2.50"]);
    assert_eq!(trace("IFERROR(ABS(TRIM('x')), 0)"), ["TRIM 12..21 x", "IFERROR 0..26 0"]);
    assert_eq!(trace("SUBSTR('a', 0, LEN('b'))"), ["LEN 15..23 1", "SUBSTR 0..24 "]);
}

#[test]
fn a_failure_points_at_its_culprit() {
    let source = "1 + ABS([V]) * 2";
    let error = row(&[("V", "n/a")]).evaluate(source).result.unwrap_err();
    assert_eq!((&source[error.span.range()], error.detail.as_str()), ("[V]", r#"not a number: "n/a""#));
}

#[test]
fn chance_follows_the_clock() {
    let (mut run, source) = (Standalone::default(), "RAND(30) & ' ' & RAND(30)");
    run.environment.clock.now = "2024-03-15T09:30:00.5Z".parse().unwrap();
    assert_eq!(shown(run.evaluate("NOW()")), "2024-03-15T09:30:00Z");
    let first = shown(run.evaluate(source));
    assert_ne!(first[..30], first[31..]);
    assert_eq!(shown(run.evaluate(source)), first);
    run.environment.clock.seed ^= 1;
    assert_ne!(shown(run.evaluate(source)), first);
}
