//! The ledger, fed with rows as a template would yield them.

mod accounts;
mod actions;
mod checks;
mod cuts;
mod identity;
mod merging;
mod reading;
mod splits;
mod targets;
mod token_swaps;
pub mod trackers;

use bxp_engine::diagnostic::Diagnostic;
use bxp_engine::ledger::{Batch, Defaults, Export, Field, Ledger, Target, Written, YieldedRow};
use bxp_engine::map::Map;
use bxp_engine::number::DecimalMark;

/// Each line is a record, `2024-01-31 buy symbol=ORCH quantity=2`, of rows that are joined by ` + `.
/// `_` stands for a space, and `!` for an expression that failed. `name> ` before them names their template.
fn export(file: &str, records: &str) -> (Export, Vec<Diagnostic>) {
    let defaults = Defaults { account: "Main", currency: "EUR", decimal_mark: DecimalMark::POINT };
    let mut all = Batch::default();
    let (template, records) = records.split_once("> ").unwrap_or(("broker", records));
    for (record, line) in records.trim().lines().zip(1..) {
        let mut batch = Batch::default();
        for row in record.split(" + ") {
            let mut texts = [const { String::new() }; Field::COUNT];
            for (word, place) in row.split_whitespace().zip(0..) {
                match word.split_once('=') {
                    Some((name, text)) => {
                        texts[Field::from_name(&format!("${name}")).unwrap() as usize] =
                            text.replace('_', " ");
                    }
                    None => texts[place] = word.to_owned(),
                }
            }
            let values = texts
                .each_ref()
                .map(|text| (text != "!").then_some(bxp_engine::expression::Value::Text(text)));
            let cells = values.each_ref().map(Option::as_ref);
            batch.read(&YieldedRow { cells, arena: &bumpalo::Bump::new(), record: line, line }, &defaults);
        }
        all.append(&mut batch);
    }
    Export::new(file, template, all)
}

/// The files are named `1.csv`, `2.csv` and so on.
fn convert_mapped(files: &[&str], symbols: &Map, target: Target) -> Written {
    let (exports, diagnostics): (Vec<_>, Vec<_>) =
        files.iter().zip(1..).map(|(records, number)| export(&format!("{number}.csv"), records)).unzip();
    let mut written = Ledger::new(exports, symbols).write(target);
    written.diagnostics.splice(..0, diagnostics.concat());
    if trackers::modelled().any(|modelled| modelled == target) {
        trackers::import(target, &written.outputs);
    }
    written
}

fn convert(files: &[&str], target: Target) -> Written {
    convert_mapped(files, &Map::default(), target)
}

/// Some columns of each row of the first output, joined by `|`.
pub fn columns(written: &Written, names: &str) -> Vec<String> {
    let german = written.outputs[0].bytes().starts_with(b"Datum");
    let cells =
        |row: &trackers::Row| names.split(',').map(|name| row.text(name)).collect::<Vec<_>>().join("|");
    trackers::rows(&written.outputs[0], german).iter().map(cells).collect()
}

fn activities(records: &str, names: &str) -> Vec<String> {
    columns(&convert(&[records], Target::Activities), names)
}

/// Each as `severity code lines`.
fn findings(written: &Written) -> Vec<String> {
    let outline = |found: &Diagnostic| format!("{} {} {:?}", found.severity, found.code, found.lines.first);
    written.diagnostics.iter().map(outline).collect()
}
