mod expressions;
mod extending;
mod files;
mod keys;
mod manual;
mod templates;

use bxp_engine::config::{self, Loaded, Template};
use bxp_engine::diagnostic::Diagnostic;

const NEEDED: [(&str, &str); 4] = [
    ("file_pattern_in", "'.csv'"),
    ("file_pattern_out", "'.out'"),
    ("input_schema", "{ $a: '[A]' }"),
    ("output_schema", "{ a: '$a' }"),
];

/// A template of `keys`, and of those that it needs and `keys` lacks.
fn template_text(keys: &str) -> String {
    let added = NEEDED.iter().filter(|(key, _)| !keys.contains(key));
    format!("{{ {}{keys} }}", added.map(|(key, value)| format!("{key}: {value}, ")).collect::<String>())
}

/// A config whose one template is `t`.
pub fn config_text(keys: &str) -> String {
    format!("{{ conversion_templates: {{ t: {} }} }}", template_text(keys))
}

fn load(keys: &str) -> Loaded {
    config::load(&config_text(keys))
}

fn template(keys: &str) -> Template {
    let loaded = load(keys);
    assert_eq!(loaded.diagnostics, []);
    Template::clone(&loaded.config.templates[0])
}

/// Each as `severity code path`, without the path to `t`.
fn brief<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> Vec<String> {
    let line = |found: &Diagnostic| {
        let path = found.path.join(".").replace("conversion_templates.t.", "");
        format!("{} {} {path}", found.severity, found.code).trim_end().to_owned()
    };
    diagnostics.into_iter().map(line).collect()
}

/// Each template has just that finding, with a position and a hint that holds the given words.
fn assert_findings(cases: &[(&str, &str, &str)]) {
    for (keys, finding, hint) in cases {
        let loaded = load(keys);
        assert_eq!(brief(&loaded.diagnostics), [*finding], "{keys}");
        let found = &loaded.diagnostics[0];
        assert!(
            found.position.is_some() && found.hint.as_ref().is_some_and(|it| it.contains(hint)),
            "{keys}: {found}"
        );
        assert_eq!(loaded.config.templates.is_empty(), found.is_error(), "{keys}");
    }
}
