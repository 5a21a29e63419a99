use bxp_engine::number::DecimalMark;
use bxp_engine::number::money::proven_mark;

use super::language::with_decimal_comma;
use super::{check, check_all, check_cells};

#[test]
fn money_reads_what_people_write() {
    check_cells(
        "MONEY([V])",
        &[
            ("-$1,259.59", "-1259.59"),
            ("($1,200.00)", "-1200"),
            ("(6.97) EUR", "-6.97"),
            ("USD 150", "150"),
            ("USD -1.5", "-1.5"),
            ("3'656.89", "3656.89"),
            ("\u{a0}1\u{a0}757,95\u{a0}", "1757.95"),
            ("- $21.59", "-21.59"),
            ("+€5", "5"),
            ("89,162.28 SEK", "89162.28"),
            ("12,50-", "-12.5"),
            ("1.200,- Kč", "1200"),
            ("Fr. 12.–", "12"),
            (".9232", "0.9232"),
            ("$.50", "0.5"),
            ("-2.637591265E-4", "-0.000263759127"),
            ("1,5E-3", "0.0015"),
            ("−26,45", "-26.45"),
            ("0,766", "0.766"),
            ("1,234", "1234"),
            ("1.234.567", "1234567"),
            ("1234,567", "1234.567"),
            ("1 046,382", "1046.382"),
            ("0.5DOGE", "0.5"),
            ("5EUR", "5"),
            ("HK$5", "5"),
            ("", ""),
            ("-", ""),
            ("$ -", ""),
        ],
    );
}

#[test]
fn money_never_guesses() {
    let refused = [
        "n/a",
        "$",
        "5%",
        "5k",
        "2 MIO",
        "100 DR",
        "10 shares",
        "1 2",
        "12 34",
        "1,23,4",
        "1.2.3",
        "1,234.5,6",
        "2024-01-02",
        "12.04.2024",
        "10:30",
        "INV-2024",
        "US0378331005",
        "--5",
        "(-5)",
        "(5",
        "5-3",
        "$5 $6",
        "USD 5 EUR",
        "0,123,456",
        "1e40",
        "NaN",
    ];
    check_cells("MONEY([V])", &refused.map(|text| (text, "!NotANumber")));
}

#[test]
fn each_currency_that_can_be_booked_may_stand_before_an_amount() {
    for code in ["AED", "LTL", "LVL", "ZWG"] {
        assert!(bxp_engine::ledger::Currency::from_code(code).is_some());
        check_cells("MONEY([V])", &[(&format!("{code} 5"), "5")]);
    }
}

#[test]
fn the_decimal_mark_decides_only_what_is_open() {
    check_cells(
        "MONEY([V], ',')",
        &[("1,234", "1.234"), ("1.234", "1234"), ("1.23", "1.23"), ("0.123", "0.123")],
    );
    check(&[("MONEY(1.234, ',')", "1.234"), ("MONEY('1', ';')", "!BadChoice")]);
}

#[test]
fn text_that_is_cut_or_joined_keeps_the_files_decimal_mark() {
    for (cell, source, amount) in [
        ("1,234", "MONEY('-' & [V], ',')", "-1.234"),
        ("1,234", "MONEY('-' & [V])", "-1.234"),
        ("1.234", "MONEY('-' & [V])", "-1234"),
        ("1.500 EUR", "MONEY(REPLACE([V], ' EUR', ''))", "1500"),
        ("1,500 EUR", "MONEY(SPLIT_PART([V], ' ', 1))", "1.5"),
        ("1.500", "MONEY(FIELDS(1))", "1500"),
        ("1.500", "MONEY(IF([V] > 1000, [V], '0'))", "1500"),
        ("1,234", "MONEY('-' & ([V] * 1))", "-1.234"),
        ("1,234", "MONEY(FIXED([V], 3) & ' EUR')", "1.234"),
        ("1,234", "MONEY(REPLACE([V], ',', '.'))", "1.234"),
        ("1,234", "MONEY([V] * 1, '.')", "1.234"),
    ] {
        assert_eq!(with_decimal_comma(cell, source), amount, "{source} of {cell}");
    }
}

#[test]
fn a_decimal_comma_is_not_applied_twice() {
    let cells = [("1,234", "1.234"), ("1.234", "1234"), ("1.234 €", "1234"), ("1.234,5", "1234.5")];
    for source in ["MONEY([V])", "MONEY(TRIM([V]))", "MONEY(COALESCE([V]), ',')"] {
        check_all(&cells, |cell| with_decimal_comma(cell, source));
    }
    assert_eq!(with_decimal_comma("1,234", "MONEY([V], '.')"), "1234");
}

#[test]
fn only_amounts_prove_a_mark() {
    for text in ["1.5", "$1,234.00", "0.125", "1,234,567", "1 234.567"] {
        assert_eq!(proven_mark(text), Some(DecimalMark::POINT), "{text}");
    }
    for text in ["26,45", "-1.234,5 €", "0,125", "1234,567"] {
        assert_eq!(proven_mark(text), Some(DecimalMark::COMMA), "{text}");
    }
    for text in
        ["", "12", "1,234", "1.234", "12.04.2024", "3.4.", "01.2024", "10.200.100.001", "v1.2", "1.2a"]
    {
        assert_eq!(proven_mark(text), None, "{text}");
    }
}

#[test]
fn prices_split_into_number_and_currency() {
    check_cells(
        "PRICE_VALUE([V]) & '|' & PRICE_CURRENCY([V])",
        &[
            ("CHF 80", "80|CHF"),
            ("$5 CAD", "5|CAD"),
            ("$-5", "-5|USD"),
            ("1 234,50 €", "1234,50|EUR"),
            ("1'234.50 CHF", "1234.50|CHF"),
            ("−7 zł", "-7|zł"),
            ("12 500 US dollars", "12500|US dollars"),
            ("1.5 100 USD", "1.5|100 USD"),
            ("SOL 2.5", "2.5|SOL"),
            ("$5 each", "5|USD"),
            ("alpha beta gamma", "alpha|beta gamma"),
            ("$", "|USD"),
            ("", "|"),
        ],
    );
}

#[test]
fn fixed_pads_and_rounds() {
    check(&[
        ("FIXED(2.5, 2)", "2.50"),
        ("FIXED(-0.004, 2)", "0.00"),
        ("FIXED(9.995, 2)", "10.00"),
        ("FIXED(1250.5, 0)", "1251"),
        ("FIXED(1250, -2)", "1300"),
        ("FIXED(1 / 3, 14)", "0.33333333333300"),
        ("FIXED('x', 2)", "!NotANumber"),
    ]);
}
