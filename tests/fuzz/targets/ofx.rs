#![no_main]

use std::sync::LazyLock;

use bxp_engine::config::Config;

static TEMPLATES: LazyLock<Vec<Config>> = LazyLock::new(|| {
    bxp_fuzz::templates(&[
        "file_type_in: 'ofx', records: ['*'], columns: { A: 'FITID', B: { from: 'TRNAMT', optional: true } }",
        "file_type_in: 'ofx', columns: { A: '#kind', B: { from: 'STMTRS.CURDEF', optional: true } }",
    ])
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    bxp_fuzz::convert_twice(&TEMPLATES[input.len() % TEMPLATES.len()], input, 16 + input.len() % 71);
});
