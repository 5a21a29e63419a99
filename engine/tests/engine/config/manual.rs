//! The reference page that is made from the schema, and the guide's examples.

use std::fmt::Write;
use std::io::read_to_string;
use std::path::Path;

use bxp_engine::config;
use bxp_engine::config::schema::{self, Listed};
use bxp_engine::run::{Run, Storage};

use crate::manual::{self, assert_current, code, table};

const IN_TEMPLATE: &str = "conversion_templates.*.";

/// Each with the path that its keys start with. A key goes to the last section that fits.
const SECTIONS: [(&str, &str); 5] = [
    ("Top level", ""),
    ("Template", IN_TEMPLATE),
    ("A column written as an object", "conversion_templates.*.columns.*."),
    ("A pre-pass block", "conversion_templates.*.pre_pass.*."),
    ("A rule in `row_rules`", "conversion_templates.*.row_rules.*."),
];

fn row(key: &Listed, name: &str) -> [String; 4] {
    let choices =
        key.enum_values.map(|choices| choices.iter().map(|choice| code(choice)).collect::<Vec<_>>());
    let default = match &key.default {
        Some(default) => code(&default.to_string()),
        None if key.required && !name.ends_with('*') => "required".to_owned(),
        None => String::new(),
    };
    let kind =
        choices.filter(|_| !name.ends_with("encoding")).map_or(key.type_name.clone(), |all| all.join(", "));
    [code(name), kind, default, key.description.to_owned()]
}

fn reference() -> String {
    let mut keys = schema::listing();
    // These repeat what another row says.
    let repeats = [
        "pre_pass.when",
        "pre_pass.key",
        "pre_pass.values",
        "pre_pass.firsts",
        "pre_pass.sums",
        "maps.",
        "columns.*.*",
        "columns.*.from.",
    ];
    keys.retain(|key| !repeats.iter().any(|repeat| key.key.starts_with(&format!("{IN_TEMPLATE}{repeat}"))));
    let mut page = String::new();
    for (title, prefix) in SECTIONS {
        writeln!(page, "\n## {title}\n").unwrap();
        let section =
            |key: &Listed| SECTIONS.iter().rfind(|(_, prefix)| key.key.starts_with(prefix)).unwrap().0;
        let rows =
            keys.iter().filter(|key| section(key) == title).map(|key| row(key, &key.key[prefix.len()..]));
        table(&mut page, ["Key", "Type", "Default", "Meaning"], rows);
    }
    page
}

#[test]
fn the_reference_page_is_current() {
    assert_current("reference/config.md", &reference());
}

/// The guide shows each example as three blocks: an input, a config or a template, and the output.
#[test]
fn the_guides_examples_give_the_outputs_that_it_shows() {
    let guide = manual::read("templates.md");
    let blocks: Vec<_> =
        guide.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()).collect();
    let mut examples = 0;
    for window in blocks.windows(3) {
        let [("csv", input), ("json5", text), ("csv", expected)] = window else { continue };
        let loaded = config::load(&match text.contains("conversion_templates") {
            true => text.to_string(),
            false => format!(
                "{{ conversion_templates: {{ t: {{ file_pattern_in: '.csv', file_pattern_out: '.out', {text} }} }} }}"
            ),
        });
        assert_eq!(loaded.diagnostics, [], "{text}");
        let name = format!("export{}", loaded.config.templates[0].file_pattern_in);
        let storage = Storage::Memory(vec![(name, input.as_bytes().to_vec().into())]);
        let report = Run::new(&loaded.config, Path::new(""), storage).execute();
        assert_eq!(report.exit_code(), 0, "{text}");
        let output = report.outputs().next().unwrap().content.as_ref().unwrap();
        assert_eq!(read_to_string(output.cursor(0)).unwrap(), *expected);
        examples += 1;
    }
    assert_eq!(examples, guide.matches("```json5").count());
}
