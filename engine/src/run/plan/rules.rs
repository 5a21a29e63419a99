//! Which rule takes each record of a chunk.

use crate::config::{Formula, KIND, Template};
use crate::expression::{Binder, CHUNK, Chunk, Conditions, Selection};
use crate::run::merges::Merger;
use crate::run::row_variables::{Bound, Taken};
use crate::run::setbacks::{Setback, Setbacks};
use crate::run::tally::Consequence;

type RulesByKind<'t> = indexmap::IndexMap<&'t str, usize, foldhash::fast::RandomState>;

pub struct Rules<'t> {
    /// Those of `row_rules`.
    conditions: Conditions,
    whens: Vec<&'t Formula>,
    /// `$kind`, and the rule of each kind that has one.
    kinds: Option<(Bound<'t>, RulesByKind<'t>)>,
    /// By rule.
    warns: Vec<Option<Bound<'t>>>,
}

impl<'t> Rules<'t> {
    /// `None` if the template has none.
    pub fn bind(template: &'t Template, binder: &mut Binder<'_>) -> Option<Self> {
        let rules = || template.rules.iter();
        let kinds: RulesByKind<'t> =
            rules().enumerate().filter_map(|(index, rule)| Some((rule.kind.as_deref()?, index))).collect();
        let whens: Vec<_> = rules().filter(|rule| rule.kind.is_none()).map(|rule| &rule.when).collect();
        (!template.rules.is_empty()).then(|| Self {
            conditions: Conditions::bind(&whens, binder),
            whens,
            kinds: (!kinds.is_empty()).then(|| (Bound::variable(KIND, template, binder), kinds)),
            warns: rules().map(|rule| rule.warn.as_ref().map(|warn| Bound::formula(warn, binder))).collect(),
        })
    }

    /// What each rule takes of the wanted records, and those that none does.
    pub fn sort<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        wanted: Selection,
        merger: Option<&Merger<'_>>,
        setbacks: &mut Setbacks<'a>,
    ) -> (Vec<Taken>, Selection) {
        let (mut taken, mut failed) = (Vec::new(), Vec::new());
        let mut open = self.conditions.sort(chunk, wanted, |rule, holding, failures| {
            failed.extend((!failures.is_empty()).then_some((rule, failures)));
            let records = merger.map_or(holding, |merger| merger.allowed(rule, chunk, holding));
            taken.extend((!records.is_empty()).then_some((rule, records)));
            records
        });
        if let Some((kind, rules)) = &self.kinds {
            let (mut texts, mut by_kind) = ([""; CHUNK], vec![Selection::NONE; rules.len() + 1]);
            let (failures, _) = kind.evaluate(chunk, open, &mut texts);
            kind.report(failures, Consequence::NoRuleMatched, setbacks);
            for place in open - failures.records {
                by_kind[rules.get_index_of(texts[place]).unwrap_or(rules.len())] |= Selection::only(place);
            }
            for (rule, records) in rules.values().zip(by_kind).filter(|(_, records)| !records.is_empty()) {
                taken.push((*rule, records));
                open -= records;
            }
        }
        // Only now is it known how grave the failures are.
        for (rule, failures) in failed {
            setbacks.failures(self.whens[rule], failures.among(open), Consequence::NoRuleMatched);
            setbacks.failures(self.whens[rule], failures.among(wanted - open), Consequence::LaterRuleMatched);
        }
        (taken, open)
    }

    /// Raises the rules' own warnings.
    pub fn warn<'a>(&'a self, chunk: &'a Chunk<'a>, taken: &[Taken], setbacks: &mut Setbacks<'a>) {
        for &(rule, records) in taken {
            let Some(warn @ Bound { formula: Some(formula), .. }) = &self.warns[rule] else { continue };
            let mut texts = [""; CHUNK];
            let (failures, _) = warn.evaluate(chunk, records, &mut texts);
            warn.report(failures, Consequence::NoWarning, setbacks);
            for place in (records - failures.records).filter(|place| !texts[place].is_empty()) {
                setbacks.push(place, Setback::RuleWarning(rule, formula, texts[place]));
            }
        }
    }
}
