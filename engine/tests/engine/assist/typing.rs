use bxp_engine::assist::{self, Completions, Context};
use bxp_engine::document::Document;
use bxp_engine::expression::{Expression, catalog};
use proptest::prelude::*;

use super::CONFIG;
use crate::document::path;

fn with_context<T>(at: &str, work: impl FnOnce(Context<'_>) -> T) -> T {
    let (document, headers) =
        (Document::parse(CONFIG).unwrap(), ["Id", "Unit price", "Price"].map(String::from));
    work(Context {
        document: Some(&document),
        path: &path(&format!("conversion_templates.{at}")),
        headers: &headers,
    })
}

/// The caret is at `|`.
fn complete(at: &str, marked: &str) -> Completions {
    with_context(at, |context| context.complete(&marked.replace('|', ""), marked.find('|').unwrap()))
}

fn labels(at: &str, marked: &str) -> Vec<String> {
    complete(at, marked).items.into_iter().map(|item| item.label).collect()
}

fn codes(at: &str, source: &str) -> Vec<String> {
    with_context(at, |context| context.check(source))
        .into_iter()
        .map(|found| found.code.to_string())
        .collect()
}

#[test]
fn a_column_is_offered_with_its_type() {
    let document =
        Document::parse("{ conversion_templates: { t: { columns: { Fee: { type: 'money' } } } } }").unwrap();
    let context = Context { document: Some(&document), path: &path("conversion_templates.t"), headers: &[] };
    let offer = context.complete("[F", 2).items.remove(0);
    assert_eq!((offer.insert.as_str(), offer.detail), ("[Fee]", "money"));
}

#[test]
fn half_typed_text_gets_its_colours() {
    let source = "if(not [A] >= 1.5, $b # 'open";
    let seen: Vec<_> = assist::highlight(source)
        .iter()
        .map(|it| format!("{}:{}", it.class.name(), &source[it.span.range()]))
        .collect();
    assert_eq!(
        seen.join(" "),
        "function:if punctuation:( keyword:not column:[A] operator:>= number:1.5 punctuation:, variable:$b invalid:# text:'open"
    );
}

#[test]
fn a_candidate_is_checked_where_it_would_stand() {
    for (at, source, expected) in [
        ("t.input_schema.$net", "REMAP([Total], 'tickers')", &[][..]),
        ("t.input_schema.$net", "$network", &["expr.VariableCycle"]),
        ("t.row_rules.0.when", "$network", &[]),
        ("t.row_rules.0.when", "", &["config.empty_value"]),
        ("t.pre_pass.fills.key", "$net", &["expr.LookupTooEarly"]),
        ("other.input_schema.$net", "REMAP([Prise], 'own')", &["expr.MapUnknownName", "expr.MissingColumn"]),
        ("t", "$net & REMAP([id], 'own')", &[]),
        ("t", "$gross", &["expr.UnexpectedChar"]),
        ("t", "1 +", &["expr.UnexpectedToken"]),
    ] {
        assert_eq!(codes(at, source), expected, "{source} at {at}");
    }
    let outside = |source| {
        Context::default().check(source).into_iter().map(|found| found.code.to_string()).collect::<Vec<_>>()
    };
    assert_eq!(outside("REMAP([A], 'any') & SUBSTR([A], 0, 1)"), ["expr.SplitPartBadIndex"]);
    assert_eq!(outside("$a"), ["expr.UnexpectedChar"]);
}

#[test]
fn completion_offers_what_fits_at_the_caret() {
    for (marked, expected) in [
        ("[|", &["Total", "Id", "Unit price", "Price"][..]),
        ("[pri|", &["Price", "Unit price"]),
        ("1 + $|", &["$net", "$network"]),
        ("date_c|", &["DATE_CONVERT"]),
        ("[A] |", &["AND", "OR"]),
        ("[A] a|", &["AND"]),
        ("REMAP(TRIM([A]), '|')", &["own", "tickers"]),
        ("REMAP([A], 'k', '|", &[]),
        ("LOOKUP('|", &["fills"]),
        ("LOOKUP('fills', (1), '|", &["fee"]),
        ("LOOKUP('fills', '|", &[]),
        ("LOOKUP([Id], 'f|", &["fee"]),
        ("IS_DST([A], 'prag|", &["Europe/Prague"]),
        ("DATE_CONVERT([A], 'DD/|", &["DD/MM/YYYY", "MM/DD/YYYY"]),
    ] {
        assert_eq!(labels("t.row_rules.0.when", marked), expected, "{marked}");
    }
    assert_eq!(labels("t.input_schema.$net", "$|"), ["$network"]);
    assert_eq!(labels("t.pre_pass.fills.key", "$|"), ["$net", "$network"]);
    assert_eq!(labels("t.footer_when", "$|"), [""; 0]);
}

#[test]
fn a_completion_replaces_its_own_word_and_no_more() {
    for (marked, expected) in [
        ("IF([To|] = 1", "IF([Total] = 1"),
        ("IF([To|xx] = 1", "IF([Total] = 1"),
        ("IF([To| = [B]", "IF([Total] = [B]"),
        ("REMAP([A], 't|') & 'x'", "REMAP([A], 'tickers') & 'x'"),
        ("REMAP([A], 't|) & 'x'", "REMAP([A], 'tickers') & 'x'"),
        ("upp|r([A])", "UPPER([A])"),
        ("date_c|", "DATE_CONVERT(${text}, '${from}', '${to}')"),
        ("look|", "LOOKUP('fills', ${key}, '${field}')"),
    ] {
        let Completions { replace, items } = complete("t", marked);
        let mut source = marked.replace('|', "");
        source.replace_range(replace.range(), items[0].snippet.as_ref().unwrap_or(&items[0].insert));
        assert_eq!(source, expected);
    }
}

#[test]
fn every_snippet_has_the_arguments_that_its_function_needs() {
    let snippets: Vec<_> = complete("t", "|").items.into_iter().filter_map(|item| item.snippet).collect();
    assert_eq!(snippets.len(), catalog::functions().count());
    for snippet in snippets {
        let filled = snippet.replace("'${", "[").replace("}'", "]").replace("${", "[").replace('}', "]");
        assert!(Expression::parse(&filled).is_ok(), "{snippet}");
    }
}

#[test]
fn the_signature_is_that_of_the_innermost_open_call() {
    let help = |source: &str| assist::signature(source, source.len()).map(|help| (help.name, help.parameter));
    assert_eq!(help("IF(1, round((2 + ABS(3)), (4"), Some(("ROUND", Some("places"))));
    assert_eq!(help("ROUND('a, b"), Some(("ROUND", Some("number"))));
    assert_eq!(help("LOOKUP([K], "), Some(("LOOKUP", Some("field"))));
    assert_eq!(help("NOW("), Some(("NOW", None)));
    assert_eq!(help("ABS(1) + (2"), None);
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_and_caret_get_spans_within_the_text(source in "(LOOKUP|REMAP|a|['\\[\\]()\\\\$é, 1]){0,12}", caret in 0..40usize) {
        let replace = with_context("t.input_schema.$net", |context| {
            context.check(&source);
            context.complete(&source, caret).replace
        });
        assist::signature(&source, caret);
        prop_assert!(source.get(replace.range()).is_some());
        prop_assert!(assist::highlight(&source).iter().all(|token| source.get(token.span.range()).is_some()));
    }
}

#[test]
fn no_word_is_offered_that_would_run_into_a_number() {
    assert_eq!(labels("t.input_schema.$net", "[Price] * 100|"), [""; 0]);
    assert_eq!(labels("t.input_schema.$net", "[Price] * 100 |"), ["AND", "OR"]);
}
