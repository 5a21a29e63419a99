use bxp_engine::document::Document;
use bxp_engine::{assist, config};

use super::CONFIG;
use crate::document::path;

fn rename(text: &str, at: &str, key: &str) -> Result<String, String> {
    let at = path(&at.replace("T.", "conversion_templates.t."));
    assist::rename(&Document::parse(text).unwrap(), &at, key)
        .map(|edited| edited.text)
        .map_err(|refusal| refusal.reason)
}

/// The rename makes exactly these changes, and the config still has no finding.
fn assert_renames(at: &str, key: &str, changes: &[(&str, &str)]) {
    let renamed = rename(CONFIG, at, key).unwrap();
    assert_eq!(
        renamed,
        changes.iter().fold(CONFIG.to_owned(), |text, (old, new)| text.replacen(old, new, 1))
    );
    assert_eq!(config::load(&renamed).diagnostics, []);
}

#[test]
fn a_variable_is_renamed_in_expressions_overrides_and_outputs() {
    let changes = [
        ("$net:", "$sum:"),
        ("& $net'", "& $sum'"),
        ("$net > 0", "$sum > 0"),
        ("$net: \"-$net\"", "$sum: \"-$sum\""),
        ("\"$net\",", "\"$sum\","),
    ];
    assert_renames("T.input_schema.$net", "$sum", &changes);
    assert_renames("T.row_rules.0.rows.0.$net", "$sum", &changes);
    assert_renames("T.row_rules.0.rows.0.$side", "$way", &[("$side:", "$way:"), ("$side\"", "$way\"")]);
}

#[test]
fn a_variable_is_renamed_in_the_templates_that_extend_its_own_and_never_the_other_way() {
    let text = r#"{ conversion_templates: {
      t: { input_schema: { $fee: "[Fee]" }, output_schema: { fee: "$fee" } },
      heir: { extends: "t", row_rules: [{ when: "$fee > 1", rows: [{ $fee: "1" }] }] },
    } }"#;
    assert_eq!(rename(text, "T.input_schema.$fee", "$cost").unwrap(), text.replace("$fee", "$cost"));
    let refusal = rename(text, "conversion_templates.heir.row_rules.0.rows.0.$fee", "$cost").unwrap_err();
    assert!(refusal.contains("which this template extends"), "{refusal}");
}

#[test]
fn a_misspelt_override_and_a_repeated_key_are_renamed_alone() {
    let misspelt = CONFIG.replace("$net: \"-", "$nte: \"-");
    assert_eq!(rename(&misspelt, "T.row_rules.0.rows.0.$nte", "$net").unwrap(), CONFIG);
    let repeated = CONFIG.replace("$network:", "$net:");
    assert_eq!(rename(&repeated, "T.input_schema.$net", "$network").unwrap(), CONFIG);
}

#[test]
fn a_shared_map_is_renamed_wherever_no_other_hides_it() {
    assert_renames("maps.tickers", "it's", &[("tickers:", "\"it's\":"), (r"\'tickers\'", r"\'it\\\'s\'")]);
    assert_renames("T.maps.own", "mine", &[("own:", "mine:"), ("'own'", "'mine'")]);
}

#[test]
fn a_pre_pass_a_field_and_an_alias_are_renamed_with_their_uses() {
    assert_renames("T.pre_pass.fills", "orders", &[("fills:", "orders:"), ("'fills'", "'orders'")]);
    assert_renames(
        "T.pre_pass.fills.sums.fee",
        "cost",
        &[("fee:", "cost:"), ("'fee'", "'cost'"), ("'fee'", "'cost'")],
    );
    let changes =
        [("Total:", r#""\"All\"":"#), ("\"[Total] !", r#""[\"All\"] !"#), ("\"[Total] -", r#""[\"All\"] -"#)];
    assert_renames("T.columns.Total", "\"All\"", &changes);
    assert_renames("T.output_schema.net", "Net", &[("{ net:", "{ Net:")]);
}

#[test]
fn a_rename_that_would_change_the_meaning_is_refused() {
    for (at, key, reason) in [
        ("T.input_schema.$net", "sum", "starts with $"),
        ("T.input_schema.$net", "$net total", "only letters"),
        ("T.input_schema.$net", "$side", "set by a rule"),
        ("T.input_schema.$net", "$network", "already has"),
        ("T.columns.Total", "Fee", "read as a column"),
        ("T.maps.own", "tickers", "another map"),
        ("maps.tickers", "own", "another map"),
    ] {
        let refusal = rename(CONFIG, at, key).unwrap_err();
        assert!(refusal.contains(reason), "{refusal}");
    }
    for (written, reason) in [("IF([A], 'own', 'x'))", "computes a name"), ("'own'", "has an error")] {
        let refusal = rename(&CONFIG.replace("'own')", written), "T.maps.own", "mine").unwrap_err();
        assert!(refusal.contains(reason), "{refusal}");
    }
}
