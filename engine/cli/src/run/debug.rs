//! The lines that `--debug` adds.

use bxp_engine::config::{Config, DEFAULT_PRE_PASS, Template};
use bxp_engine::diagnostic::Diagnostic;
use bxp_engine::run::{Event, RowDetail, RowFailure, Verdict};
use parking_lot::Mutex;

use crate::console::Console;

pub struct Lines<'a> {
    console: &'a Console,
    config: &'a Config,
    running: Mutex<Option<&'a Template>>,
}

impl<'a> Lines<'a> {
    pub fn new(console: &'a Console, config: &'a Config) -> Self {
        Self { console, config, running: Mutex::default() }
    }

    pub fn event(&self, event: Event<'_>) {
        let mut running = self.running.lock();
        match (event, *running) {
            (Event::TemplateStarted(template), _) => {
                *running = self.config.template(&template.id).map(|it| &**it)
            }
            (Event::Record(row), Some(template)) => {
                row.failures.iter().for_each(|failure| self.failure(failure, row));
                if row.status.verdict == Verdict::Unmatched && template.row_rules_debug_missing {
                    self.unmatched(row, template);
                }
            }
            (Event::FileFinished(file), Some(template)) => {
                file.diagnostics.iter().for_each(|finding| _ = self.pre_pass_failure(finding, template));
            }
            _ => {}
        }
    }

    fn failure(&self, RowFailure { path, expression, error, .. }: &RowFailure, row: &RowDetail) {
        let detail = if error.detail.is_empty() { String::new() } else { format!(" ({})", error.detail) };
        let cause = format!("\"{expression}\": {}{detail}", error.kind);
        match within_template(path)[..] {
            ["input_schema", variable] => {
                self.console.say(format_args!("[expr error] {variable} = {cause}"));
                let fields: String = row.fields.iter().map(|field| format!(" \"{field}\"")).collect();
                self.console.say(format_args!("  fields:{fields}"));
            }
            ["row_rules", _, key] => self.console.say(format_args!("[row_rules {key} error] {cause}")),
            [.., variable] => self.console.say(format_args!("[row_rules error] {variable} = {cause}")),
            [] => {}
        }
    }

    /// A pre-pass tells of no single record, so this is one line for all that failed alike.
    fn pre_pass_failure(&self, finding: &Diagnostic, template: &Template) -> Option<()> {
        let bxp_engine::diagnostic::Code::Expr(kind) = finding.code else { return None };
        let formula = template.formulas().find(|formula| formula.path == finding.path)?;
        let [section @ ("pre_pass" | "groups"), keys @ ..] = &within_template(&finding.path)[..] else {
            return None;
        };
        let is_named =
            *section == "groups" || template.pre_passes.iter().any(|block| block.name != DEFAULT_PRE_PASS);
        let (block, keys) = if is_named { keys.split_first()? } else { (&DEFAULT_PRE_PASS, keys) };
        let (key, source) = (keys.join("."), &formula.expression.source);
        self.console.say(format_args!("[{section} {block} error] {key} = \"{source}\": {kind}"));
        Some(())
    }

    fn unmatched(&self, row: &RowDetail, template: &Template) {
        self.console.say(format_args!("[{}] unmatched row (no row_rules entry):", template.id));
        self.console.say("{");
        for (index, (header, field)) in row.headers.iter().zip(&row.fields).enumerate() {
            let comma = if index + 1 < row.headers.len() { "," } else { "" };
            self.console.say(format_args!("  \"{header}\": \"{field}\"{comma}"));
        }
        self.console.say("}");
    }
}

fn within_template(path: &[String]) -> Vec<&str> {
    path.iter().skip(2).map(String::as_str).collect()
}
