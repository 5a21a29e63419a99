#![no_main]

use std::sync::LazyLock;

use bxp_engine::config::Config;

static TEMPLATES: LazyLock<Vec<Config>> = LazyLock::new(|| {
    bxp_fuzz::templates(&[
        "",
        "csv_delimiter_in: ';', csv_decimal_separator_in: ',', csv_decimal_separator_out: ','",
        "csv_text_quote_in: 'single', csv_text_quote_out: 'none', csv_header_line: 2",
        "csv_input_encoding: 'shift_jis', csv_output_encoding: 'windows-1250'",
        "columns: { A: 1, B: 2 }, csv_header_line: 0, csv_text_quote_in: 'none', file_type_out: 'json'",
        r#"columns: { A: 'A' }, header_when: "FIELDS(2) = 'A'", footer_when: "[A] = 'T'", continuation_when: "[A] = ''""#,
    ])
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    bxp_fuzz::convert_twice(&TEMPLATES[input.len() % TEMPLATES.len()], input, 16 + input.len() % 71);
});
