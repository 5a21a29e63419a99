//! Help with kinds, groups and templates that extend others.

use bxp_engine::assist::{self, Context};
use bxp_engine::config;
use bxp_engine::document::Document;

use crate::document::path;

const CONFIG: &str = r#"{ conversion_templates: {
  base: {
    file_pattern_in: "_a.csv", file_pattern_out: ".out",
    kinds: { charge: ["Fee"], buy: ["Buy"] },
    groups: { order: { when: "1", key: "[Id]", sums: { cash: "[Sum]" }, previous: { open: "[Open]" } } },
    input_schema: { $kind: "KIND([Type])", $a: "GROUP('order', 'cash') & PREVIOUS('order', 'open')" },
    row_rules: [{ when: "$kind = 'charge' AND [Note] != 'charge'", merge_into: "order" }],
    output_schema: { a: "$a" },
  },
  child: { extends: "base", file_pattern_in: "_b.csv" },
} }"#;

#[test]
fn a_kind_a_group_a_field_and_a_base_are_renamed_with_their_uses() {
    for (at, old, new, places) in [
        ("base.kinds.charge", "charge", "cost", 2),
        ("base.groups.order", "order", "deal", 4),
        ("base.groups.order.sums.cash", "cash", "money", 2),
        ("base.groups.order.previous.open", "open", "left", 2),
        ("base", "base", "common", 2),
    ] {
        let at = path(&format!("conversion_templates.{at}"));
        let renamed = assist::rename(&Document::parse(CONFIG).unwrap(), &at, new).unwrap().text;
        assert_eq!(renamed, CONFIG.replacen(old, new, places));
        assert_eq!(config::load(&renamed).diagnostics, []);
    }
}

#[test]
fn completion_offers_inherited_kinds_groups_and_fields() {
    let (document, path) =
        (Document::parse(CONFIG).unwrap(), path("conversion_templates.child.row_rules.0.when"));
    let context = Context { document: Some(&document), path: &path, headers: &[] };
    for (typed, expected) in [
        ("$", &["$kind", "$a"][..]),
        ("$kind = '", &["charge", "buy"]),
        ("IN($kind, 'charge', 'b", &["buy"]),
        ("IN([Type], 'b", &[]),
        ("IS_LEAD('", &["order"]),
        ("GROUP('order', '", &["cash", "count", "line", "event"]),
        ("PREVIOUS('order', '", &["open"]),
    ] {
        let labels: Vec<_> =
            context.complete(typed, typed.len()).items.into_iter().map(|it| it.label).collect();
        assert_eq!(labels, expected, "{typed}");
    }
}
