//! Each source has a folder in `tests/library`, with made-up exports and an `expected.json5`:
//!
//! ```json5
//! {
//!   // The keys are files, or several joined by " + ". The sums are worked out from the exports themselves.
//!   "history.csv": { cash: { EUR: 406 }, holdings: { KILN: 200 } },
//!   "a.csv + b.csv": { cash: {}, holdings: {}, account_currency: "EUR", warnings: ["activity.split_ratio"] },
//! }
//! ```
//!
//! `BXP_SOURCE` names the only source to test.

use std::collections::BTreeSet;
use std::panic::catch_unwind;
use std::sync::Arc;

use bxp_engine::diagnostic::Severity;
use bxp_engine::document::Document;
use bxp_engine::ledger::Target;
use bxp_engine::library::{self, Catalog, Options, Settings, Source};
use serde::Deserialize;

use super::{entries, fixture, fixture_bytes, name_of, problems, project};
use crate::ledger::trackers::{self, Sums};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    cash: Sums,
    holdings: Sums,
    account_currency: Option<String>,
    /// Their codes.
    #[serde(default)]
    warnings: BTreeSet<String>,
}

fn assert_sums(actual: &Sums, expected: &Sums, tolerance: f64, what: &str) {
    let sum = |sums: &Sums, key| sums.get(key).copied().unwrap_or_default();
    let agree = actual
        .keys()
        .chain(expected.keys())
        .all(|key| (sum(actual, key) - sum(expected, key)).abs() <= tolerance);
    assert!(agree, "{what}: got {actual:?}, expected {expected:?}");
}

/// Each tracker spells tickers in its own way, so holdings are matched by their size.
fn by_size(holdings: &Sums) -> Sums {
    let mut sizes: Vec<_> = holdings.values().copied().filter(|size| size.abs() > 1e-6).collect();
    sizes.sort_by(f64::total_cmp);
    sizes.into_iter().zip(0..).map(|(size, rank)| (format!("#{rank:02}"), size)).collect()
}

/// Gives the templates that were used.
fn check_case(source: &Source, files: &str, case: &Case) -> Vec<String> {
    let inputs: Vec<_> = files.split(" + ").map(|name| fixture(&format!("{}/{name}", source.id))).collect();
    let options =
        Options::from(Settings { account_currency: case.account_currency.clone(), ..Settings::default() });
    let import = library::import(&inputs, &options);
    let neutral = import.write(Target::Activities);
    let graver = neutral.diagnostics.iter().filter(|found| found.severity != Severity::Note);
    let codes: BTreeSet<_> = graver.map(|found| found.code.to_string()).collect();
    assert_eq!(codes, case.warnings, "{files}: {:#?}", problems(&neutral.diagnostics));
    let layouts = import.files.iter().map(|file| file.layout.as_ref().unwrap());
    layouts.clone().for_each(|layout| assert_eq!(layout.source.id, source.id, "{files}"));

    for target in trackers::modelled() {
        let outputs = import.write(target).outputs;
        let (books, what) = (trackers::import(target, &outputs), format!("{files} to {target}"));
        match target {
            Target::Ghostfolio | Target::Brychtapp => {}
            // Portfolio Performance rounds each row to cents.
            _ if target.number_format().is_some() => {
                assert_sums(&books.cash, &case.cash, 0.005 * neutral.summary.activities as f64, &what);
            }
            _ => assert_sums(&books.cash, &case.cash, 1e-5, &what),
        }
        match target {
            Target::Activities => assert_sums(&books.holdings, &case.holdings, 1e-9, &what),
            _ => assert_sums(&by_size(&books.holdings), &by_size(&case.holdings), 1e-6, &what),
        }
    }

    let twice = library::import(&[inputs.clone(), inputs].concat(), &options).write(Target::Activities);
    assert_eq!(twice.outputs, neutral.outputs, "{files}, given twice");
    layouts.map(|layout| layout.template.id.clone()).collect()
}

fn check_source(source: &Source) {
    let loaded = source.loaded();
    let findings = problems(loaded.for_run(None));
    assert!(findings.is_empty(), "{findings:#?}");
    let expected = String::from_utf8(fixture_bytes(&format!("{}/expected.json5", source.id))).unwrap();
    let cases = Document::parse(&expected).unwrap().to_json();
    let mut used = Vec::new();
    for (files, case) in cases.as_object().unwrap() {
        used.extend(check_case(source, files, &Case::deserialize(case).unwrap()));
    }
    for template in &loaded.config.templates {
        let id = &template.id;
        assert!(used.contains(id), "no fixture is recognised as {id}");
        assert!(id.starts_with(&source.id), "the id {id} does not start with its source's");
        assert!(template.target.is_some(), "{id} has no target");
        assert!(
            !template.description.is_empty() && !template.account.is_empty(),
            "{id} needs a description and an account"
        );
    }
}

#[test]
fn every_source_gives_every_tracker_the_cash_and_holdings_of_its_fixtures() {
    let only = std::env::var("BXP_SOURCE").ok();
    let catalog = Catalog::default();
    let sources = catalog.sources().filter(|source| only.as_ref().is_none_or(|only| *only == source.id));
    assert_ne!(sources.clone().count(), 0);
    let fails =
        |source: &&Arc<Source>| catch_unwind(std::panic::AssertUnwindSafe(|| check_source(source))).is_err();
    let failed: Vec<_> = sources.filter(fails).map(|source| &source.id).collect();
    assert!(failed.is_empty(), "{failed:?}");
}

#[test]
fn every_fixture_folder_has_its_source() {
    for folder in entries(&project().join("tests/library")) {
        assert!(
            Catalog::default().sources().any(|source| source.id == name_of(&folder)),
            "{}",
            folder.display()
        );
    }
}
