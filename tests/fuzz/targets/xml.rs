#![no_main]

use std::sync::LazyLock;

use bxp_engine::config::Config;

static TEMPLATES: LazyLock<Vec<Config>> = LazyLock::new(|| {
    bxp_fuzz::templates(&[
        "file_type_in: 'xml', records: ['r', 'p/*/*'], columns: { A: { from: ['A', 'p.A.2.B', 'p.#number'] } }",
        "file_type_in: 'xml', records: ['/*/*']",
    ])
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    bxp_fuzz::convert_twice(&TEMPLATES[input.len() % TEMPLATES.len()], input, 16 + input.len() % 71);
});
