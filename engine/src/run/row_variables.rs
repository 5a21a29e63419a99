//! A variable as the rows of a template's rules see it: each row may override it.

use super::setbacks::Setbacks;
use super::tally::Consequence;
use crate::config::{Formula, Formulas, Template};
use crate::diagnostic::Span;
use crate::expression::{Binder, CHUNK, Chunk, Each, Failures, Node, Results, Selection};

/// A rule's index, and the records that it took. A template without rules has the one rule 0.
pub type Taken = (usize, Selection);

/// The records that the rules with these indexes took.
#[inline]
pub fn taken_by(taken: &[Taken], is_wanted: impl Fn(usize) -> bool) -> Selection {
    taken.iter().filter(|(rule, _)| is_wanted(*rule)).fold(Selection::NONE, |all, (_, more)| all | *more)
}

pub struct Bound<'t> {
    pub node: Node,
    /// `None` for a variable that nothing sets.
    pub formula: Option<&'t Formula>,
}

impl<'t> Bound<'t> {
    pub fn formula(formula: &'t Formula, binder: &mut Binder<'_>) -> Self {
        Self { node: binder.formula(formula), formula: Some(formula) }
    }

    pub fn variable(name: &str, template: &'t Template, binder: &mut Binder<'_>) -> Self {
        let formula = template.variables.get(name);
        let node = formula.map_or_else(|| Node::constant(""), |_| binder.variable(name, Span::default()));
        Self { node, formula }
    }

    /// Gives the failures, and the blanks.
    #[inline]
    pub fn evaluate<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        wanted: Selection,
        out: &mut impl Results<'a>,
    ) -> (Failures<'a>, Failures<'a>) {
        let (failures, blanks) = chunk.isolate(|| self.node.evaluate(chunk, wanted, out));
        (failures, blanks.among(wanted - failures.records))
    }

    /// For a look that reports nothing. A record that fails has `""`.
    pub fn texts<'a>(&'a self, chunk: &'a Chunk<'a>, wanted: Selection) -> Each<&'a str> {
        let mut texts = [""; CHUNK];
        let (failures, _) = self.evaluate(chunk, wanted, &mut texts);
        failures.records.into_iter().for_each(|place| texts[place] = "");
        texts
    }

    pub fn report<'a>(
        &'a self,
        failures: Failures<'a>,
        consequence: Consequence,
        setbacks: &mut Setbacks<'a>,
    ) {
        self.formula.inspect(|formula| setbacks.failures(formula, failures, consequence));
    }
}

/// The first rows of all rules, or their second rows, and so on. They are evaluated together.
pub struct Tier<'t> {
    /// Each with its rule's index.
    rows: Vec<(usize, Option<&'t Formulas>)>,
}

impl<'t> Tier<'t> {
    pub fn all(template: &'t Template) -> Vec<Self> {
        if template.rules.is_empty() {
            return vec![Self { rows: vec![(0, None)] }];
        }
        let mut tiers = Vec::new();
        for (index, rule) in template.rules.iter().enumerate() {
            tiers.resize_with(tiers.len().max(rule.rows.len()), || Self { rows: Vec::new() });
            tiers.iter_mut().zip(&rule.rows).for_each(|(tier, row)| tier.rows.push((index, Some(row))));
        }
        tiers
    }

    pub fn bind(&self, name: &str, template: &'t Template, binder: &mut Binder<'_>) -> RowVariable<'t> {
        let (mut overrides, mut first_rule, mut is_usual) = (Vec::new(), None, false);
        for (rule, row) in &self.rows {
            match row.and_then(|row| row.get(name)) {
                Some(formula) => {
                    overrides.resize_with(rule - *first_rule.get_or_insert(*rule), || None);
                    overrides.push(Some(Box::new(Bound::formula(formula, binder))));
                }
                None => is_usual = true,
            }
        }
        let usual = is_usual.then(|| Bound::variable(name, template, binder));
        RowVariable { usual, first_rule: first_rule.unwrap_or(0), overrides }
    }
}

/// A variable in one [`Tier`].
pub struct RowVariable<'t> {
    /// `None` if every row overrides it.
    usual: Option<Bound<'t>>,
    /// By rule, from the first that has one.
    overrides: Vec<Option<Box<Bound<'t>>>>,
    first_rule: usize,
}

impl<'t> RowVariable<'t> {
    /// Visits each expression that it stands for, with those of the wanted records to which that applies.
    #[inline]
    pub fn each<'a>(
        &'a self,
        taken: &[Taken],
        wanted: Selection,
        mut visit: impl FnMut(&'a Bound<'t>, Selection),
    ) {
        let mut others = wanted;
        for (rule, records) in if self.overrides.is_empty() { &[] } else { taken } {
            if let Some(Some(bound)) = self.overrides.get(rule.wrapping_sub(self.first_rule)) {
                visit(bound, wanted & *records);
                others -= *records;
            }
        }
        self.usual.iter().for_each(|usual| visit(usual, others));
    }

    /// For a check, which leaves failures to be reported by the rows that are written. Gives the records that fail.
    pub fn quietly<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        (taken, wanted): (&[Taken], Selection),
        out: &mut impl Results<'a>,
    ) -> Selection {
        let mut failed = Selection::NONE;
        self.each(taken, wanted, |bound, records| failed |= bound.evaluate(chunk, records, out).0.records);
        failed
    }
}
