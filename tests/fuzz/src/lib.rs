//! What the fuzz targets share.

use std::io::Read;
use std::num::NonZero;
use std::path::Path;

use bxp_engine::config::{self, Config};
use bxp_engine::run::{Run, Storage};

/// One template for each of `variants`, which are further keys.
pub fn templates(variants: &[&str]) -> Vec<Config> {
    const KEYS: &str = r#"file_pattern_in: '.in', file_pattern_out: '.out',
        pre_pass: { when: '1', key: '[A]', values: { b: '[B]' }, sums: { sum: '[B]' } },
        input_schema: { $a: "[A] & LINE_NUM() & [C.D]", $b: "LOOKUP([A], 'b') & LOOKUP([A], 'sum')", $c: '[B] / 3' },
        row_rules: [{ when: "[A] = 'a'", rows: [] }, { when: "[B] != ''", rows: [{}] }],
        output_schema: { a: '$a', b: '$b', c: '$c' }"#;
    let load = |variant| {
        let loaded = config::load(&format!("{{ conversion_templates: {{ t: {{ {KEYS}, {variant} }} }} }}"));
        assert!(!loaded.has_errors(), "{:?}", loaded.diagnostics);
        loaded.config
    };
    variants.iter().map(load).collect()
}

/// Converts `input` whole and in small blocks. Both must agree, and account for every record.
pub fn convert_twice(config: &Config, input: &[u8], block_bytes: usize) {
    let [whole, cut] = [1 << 20, block_bytes].map(|block_bytes| {
        let mut run =
            Run::new(config, Path::new(""), Storage::Memory(vec![("a.in".into(), input.to_vec().into())]));
        (run.pace.block_bytes, run.pace.threads, run.keep_rows) = (block_bytes, NonZero::new(1), true);
        let file = run.execute().templates.remove(0).files.remove(0);
        let counts = file.counts;
        assert_eq!(
            counts.records,
            counts.written
                + counts.merged
                + counts.refused
                + counts.skipped
                + counts.unmatched
                + counts.outside_dates
        );
        let mut bytes = Vec::new();
        file.outputs.first()?.content.as_ref()?.cursor(0).read_to_end(&mut bytes).unwrap();
        let replayed = file.replay?.rows(0..counts.records as usize).unwrap();
        assert_eq!(replayed.iter().map(|row| row.outputs.len() as u64).sum::<u64>(), counts.rows);
        Some((String::from_utf8_lossy(&bytes).into_owned(), counts))
    });
    assert_eq!(whole, cut);
}
