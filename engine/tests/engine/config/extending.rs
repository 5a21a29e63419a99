//! `extends`, and the checks on groups and kinds.

use bxp_engine::config::{self, Loaded, MapSource};

use super::{brief, load};

const BASE: &str = r#"base: {
    file_pattern_in: '.a', file_pattern_out: '.out', maps: { m: { a: '1', b: '2' } },
    columns: { A: 'A', B: 'B' }, kinds: { fee: ['Fee', 'Charge'] },
    input_schema: { $kind: "KIND(REMAP([A], 'm'))", $b: '[B]' },
    row_rules: [{ when: '$b = 1', skip: 'inherited' }],
    output_schema: { type: '$type', b: '$b' } }"#;

fn beside_base(templates: &str) -> Loaded {
    config::load(&format!("{{ conversion_templates: {{ {templates}, {BASE} }} }}"))
}

#[test]
fn a_template_holds_only_what_differs_from_its_base() {
    let loaded = beside_base(
        r#"t: { extends: 'base', file_pattern_in: '.b', maps: { m: { b: '3' } }, columns: { B: null },
            kinds: { tax: ['CHARGE'] }, input_schema: { $b: '[C]' }, row_rules: [{ when: '$b = 2', skip: 'own' }] }"#,
    );
    assert_eq!(loaded.diagnostics, []);
    let template = &loaded.config.templates[0];
    let rules: Vec<_> = template.rules.iter().flat_map(|it| it.skip_reason.iter().chain(&it.kind)).collect();
    assert_eq!(rules, ["own", "inherited", "fee", "tax"]);
    assert_eq!((template.columns.len(), &*template.variables["$b"].expression.source), (1, "[C]"));
    let MapSource::Inline(map) = &template.maps["m"] else { panic!("the map is inline") };
    assert_eq!(Vec::from_iter(map.values()), ["3", "1"]);
    assert_eq!((&*template.file_pattern_out, template.built_in.as_deref()), (".out", None));
}

#[test]
fn every_built_in_template_can_be_extended_under_its_own_id() {
    for id in config::built_in::template_ids() {
        let loaded =
            config::load(&format!("{{ conversion_templates: {{ '{id}': {{ extends: '{id}' }} }} }}"));
        assert_eq!(loaded.diagnostics, [], "{id}");
        assert_eq!(loaded.config.templates[0].built_in.as_deref(), Some(id));
    }
}

#[test]
fn a_template_on_a_shared_base_takes_no_sources_place() {
    let loaded = config::load(
        "{ conversion_templates: { t: { extends: 'crypto-ledger', target: 'activities', file_pattern_in: '.csv',
           kinds: { leg: ['trade'] },
           input_schema: { $kind: 'KIND([A])', $trade: '[B]', $date: '[C]', $amount: '[D]', $currency: '[E]' } } } }",
    );
    assert_eq!(loaded.diagnostics, []);
    assert_eq!(loaded.config.templates[0].built_in, None);
}

#[test]
fn a_base_that_is_missing_or_leads_back_is_the_one_error() {
    let loaded = beside_base("t: { extends: 'degirro' }");
    assert_eq!(brief(&loaded.diagnostics), ["error config.invalid_value extends"]);
    assert_eq!(loaded.diagnostics[0].hint.as_deref(), Some("did you mean 'degiro'?"));
    let circle = beside_base("t: { extends: 'u' }, u: { extends: 't' }");
    assert!(matches!(&circle.diagnostics[..], [one, _] if one.message.contains("extends itself")));
    let emptied = beside_base("t: { extends: 'base', file_pattern_in: null }");
    assert_eq!(brief(&emptied.diagnostics), ["error config.missing_field file_pattern_in"]);
}

#[test]
fn mistakes_in_groups_and_kinds_are_found_when_a_config_loads() {
    let group = |keys: &str, a: &str| {
        format!("groups: {{ g: {{ when: '1', {keys} }} }}, input_schema: {{ $a: \"{a}\" }}")
    };
    let kinds = "kinds: { fee: ['Fee'] }, input_schema: { $kind: 'KIND([A])', $a: \"$kind = 'feee'\" }";
    for (keys, words) in [
        (group("key: '$a'", "GROUP('g', 'count')"), "whose group is not formed yet"),
        (group("key: '1'", "GROUP('g', 'sum')"), "no field \"sum\""),
        (group("key: '1'", "PREVIOUS('g', 'count')"), "that PREVIOUS can read"),
        (group("key: '1', sums: { count: '1' }", "IS_LEAD('g')"), "every group has a field"),
        (
            group("key: '1'", "IS_LEAD('g')") + ", row_rules: [{ when: '1', merge_into: 'h' }]",
            "no group \"h\"",
        ),
        (
            "pre_pass: { when: '1', key: '$a', sums: { n: '1' } }, input_schema: { $a: \"LOOKUP(1, 'n')\" }"
                .into(),
            "no table is ready",
        ),
        (kinds.into(), "there is no kind \"feee\""),
        (kinds.replace("'feee'", "'fee'").replace("] }", "], tax: ['FEE'] }"), "also of the kind \"fee\""),
    ] {
        let found = load(&keys).diagnostics;
        assert!(matches!(&found[..], [only] if only.message.contains(words)), "{keys}: {found:#?}");
    }
}
