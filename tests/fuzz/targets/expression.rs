//! The first line is the expression, and the others are the cells of `[A]`, `[B]` and `[C]`.

#![no_main]

use bxp_engine::assist;
use bxp_engine::expression::Standalone;
use bxp_engine::number::DecimalMark;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let mut lines = input.split('\n');
    let source = lines.next().unwrap_or("");
    let mut row = Standalone {
        headers: ["A", "B", "C"].map(String::from).into(),
        fields: lines.map(String::from).collect(),
        ..Standalone::default()
    };
    row.environment.decimal_mark = [DecimalMark::POINT, DecimalMark::COMMA][input.len() % 2];
    if let Err(error) = row.evaluate(source).result {
        assert!(source.get(error.span.range()).is_some());
    }
    let (context, caret) = (assist::Context::default(), source.floor_char_boundary(input.len() / 2));
    context.check(source);
    context.complete(source, caret);
    assist::signature(source, caret);
    assert!(assist::highlight(source).iter().all(|part| source.get(part.span.range()).is_some()));
});
