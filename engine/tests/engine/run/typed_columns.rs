use super::{convert, convert_with};

/// The rows that `expression` gives for the cells of one column, which is declared with `keys`.
fn read(keys: &str, expression: &str, cells: &[&str]) -> Vec<String> {
    let template = format!(
        "columns: {{ A: {{ {keys} }} }}, input_schema: {{ $a: \"{expression}\" }}, output_schema: {{ a: '$a' }}"
    );
    let input: String = cells.iter().map(|cell| format!("\"{cell}\",x\n")).collect();
    let converted = convert(&template, format!("A,B\n{input}"));
    assert_eq!(converted.findings(), []);
    converted.rows().iter().map(|row| row.trim_matches('"').to_owned()).collect()
}

#[test]
fn a_columns_currency_is_in_its_cell_its_header_or_beside_it() {
    let keys = "columns: { Sum: { pattern: 'Sum', type: 'money' } },
        input_schema: { $in: \"CURRENCY_OF([Sum]) & '.'\" }, output_schema: { in: '$in' }";
    for (file, currency) in [
        ("Sum (GBP)\n€5\n", "EUR."),
        ("NET Sum (GBP),\n5,USD\n", "GBP."),
        ("Id,,Sum,\n1,EUR,5,GBX\n", "GBX."),
        ("Id,,Sum,Unit\n1,EUR,5,USD\n", "EUR."),
        ("Sum,\n5,ABC\n", "."),
    ] {
        assert_eq!(convert(keys, file).rows(), [currency], "{file}");
    }
}

#[test]
fn money_is_read_as_people_write_it() {
    let cells = ["-$1,259.50", "(6.97)", "12", "1,250", "-", ""];
    assert_eq!(read("type: 'money'", "[A]", &cells), ["-1259.5", "-6.97", "12", "1250", "", ""]);
    assert_eq!(read("type: 'money'", "[A] * 2", &["26,45 €", "1,250", "1.500"]), ["52.9", "2.5", "3000"]);
}

#[test]
fn a_number_takes_the_decimal_mark_that_the_file_shows() {
    assert_eq!(read("type: 'number'", "[A]", &["007.50", "1,250", "NaN", ""]), ["7.5", "1250", "", ""]);
    assert_eq!(read("type: 'number'", "[A]", &["7,50", "1,250", "1.250"]), ["7.5", "1.25", "1250"]);
}

#[test]
fn a_date_is_read_by_its_format_or_in_any_spelling() {
    let cells = ["13/06/2024", "03/06/2024 00:00", "14/6/24 9:05", "2024-06-23", ""];
    let dates = ["2024-06-13", "2024-06-03 00:00:00", "2024-06-14 09:05:00", "2024-06-23", ""];
    assert_eq!(read("type: 'date', date_format: 'DD/MM/YYYY'", "[A]", &cells), dates);
    assert_eq!(read("type: 'date', date_format: 'YYYY|DD|MM'", "[A]", &["2024|03|06"]), ["2024-06-03"]);
    assert_eq!(read("type: 'date'", "WEEKDAY([A])", &["June 3, 2024"]), ["1"]);
    assert_eq!(read("type: 'date'", "[A] > '2024-06-02' AND IS_DATE([A])", &["June 3, 2024"]), ["true"]);
}

#[test]
fn a_type_does_not_make_zero_an_empty_cell() {
    let expression = "([A] = '') & ' ' & ('' != [A]) & ' ' & ISEMPTY([A]) & ' ' & ([A] = 0)";
    assert_eq!(
        read("type: 'money'", expression, &["0.00", ""]),
        ["false true false true", "true false true true"]
    );
}

#[test]
fn a_trace_shows_what_a_cell_was_read_as() {
    let keys =
        "columns: { A: { type: 'money' } }, input_schema: { $a: 'ABS([A])' }, output_schema: { a: '$a' }";
    let converted = convert_with(keys, &[("a.in", b"A\n($5.50)\n")], |run| run.keep_rows = true);
    let detail = converted.file.replay.unwrap().detail(0).unwrap().unwrap();
    let calls = &detail.variables[0].evaluation.calls;
    let calls: Vec<_> = calls.iter().map(|call| (&*call.name, &*call.value)).collect();
    assert_eq!(calls, [("[A] as money", "-5.5"), ("ABS", "5.5")]);
}

#[test]
fn the_cell_and_its_header_stay_in_reach() {
    let expression = "HEADER([A]) & ' ' & PRICE_CURRENCY(CELL([A])) & ' ' & [A]";
    assert_eq!(read("type: 'money'", expression, &["€5.50"]), ["A EUR 5.5"]);
}

#[test]
fn a_cell_that_is_not_of_its_type_is_reported() {
    for (kind, cell, code) in [
        ("money", "n/a", "expr.NotANumber"),
        ("number", "$5", "expr.NotANumber"),
        ("date", "3/6/2024", "expr.InvalidDate"),
    ] {
        let keys = format!(
            "columns: {{ A: {{ type: '{kind}' }} }}, output_schema: {{ a: '$a', b: '$b' }},
             input_schema: {{ $a: '[A]', $b: \"IFERROR([A], 'none')\" }}"
        );
        let converted = convert(&keys, format!("A,B\n{cell},x\n"));
        assert_eq!((converted.rows(), converted.findings()), (vec![",none"], vec![(code, &[2][..])]));
    }
}

#[test]
fn footers_are_told_by_their_text() {
    let keys = r#"columns: { A: { type: 'date' } }, footer_when: "[A] = 'Total'",
        input_schema: { $a: '[A]' }, output_schema: { a: '$a' }"#;
    let converted = convert(keys, "A,B\n2024-06-03,1\nTotal,1\n");
    assert_eq!(
        (converted.rows(), converted.findings()),
        (vec!["2024-06-03"], vec![("input.footer", &[3][..])])
    );
}
