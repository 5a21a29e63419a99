//! Several findings, and several templates.

use bxp_engine::config::{self, Loaded};

use super::{brief, load, template_text};

fn several(top_level: &str, templates: &[(&str, &str)]) -> Loaded {
    let templates: String =
        templates.iter().map(|(id, keys)| format!("{id}: {},\n", template_text(keys))).collect();
    config::load(&format!("{{ {top_level} conversion_templates: {{\n{templates}}} }}"))
}

fn loaded_ids(loaded: &Loaded) -> Vec<&str> {
    loaded.config.templates.iter().map(|template| template.id.as_str()).collect()
}

#[test]
fn all_findings_come_together_in_the_order_of_the_text() {
    let loaded =
        load("input_schema: { $a: 'NOPE()' },\n colour: 1,\n combined_output: 1,\n file_pattern_out: '.csv'");
    let places: Vec<_> =
        loaded.diagnostics.iter().map(|found| (found.code.as_str(), found.position.unwrap().line)).collect();
    assert_eq!(
        places,
        [
            ("expr.UnknownFunction", 1),
            ("config.unknown_key", 2),
            ("config.wrong_type", 3),
            ("config.conflict", 4)
        ]
    );
}

#[test]
fn an_error_drops_only_its_own_template_unless_it_is_outside_them() {
    let templates = [("z", "data_dir: 'z'"), ("bad", "data_dir: 1"), ("a", "data_dir: 'a'")];
    let loaded = several("", &templates);
    assert_eq!(loaded_ids(&loaded), ["z", "a"]);
    assert_eq!(loaded.template_ids().collect::<Vec<_>>(), ["z", "bad", "a"]);
    assert!(loaded_ids(&several("maps: { m: { k: 1 } },", &templates)).is_empty());
}

#[test]
fn a_run_counts_every_error_and_only_its_own_warnings() {
    let unused = "input_schema: { $a: '', $b: '' }";
    let loaded = several(
        "",
        &[("t", unused), ("other", &format!("data_dir: 'o', {unused}")), ("bad", "data_dir: 'b', x: 1")],
    );
    assert_eq!(
        brief(loaded.for_run(Some("t"))),
        [
            "warning config.unused_input_var input_schema.$b",
            "error config.unknown_key conversion_templates.bad.x"
        ]
    );
    assert_eq!(loaded.for_run(None).count(), 3);
}

#[test]
fn colliding_patterns_are_for_the_validator_alone() {
    let loaded =
        several("", &[("t", ""), ("apart", "data_dir: 'd'"), ("later", "file_pattern_in: '_cash.csv'")]);
    assert_eq!(brief(&loaded.diagnostics), ["warning config.pattern_collision file_pattern_in"]);
    assert!(loaded.diagnostics[0].message.contains("later"));
    assert_eq!(loaded.for_run(None).count(), 0);
}
