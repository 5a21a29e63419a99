//! The functions that evaluate an argument only on the records that need it.

use crate::operators::equal;
use crate::results::{Compute, NO_VALUES, Results};
use crate::words::equal_to;
use crate::{CHUNK, Chunk, Failures, Node, Selection};

pub struct If {
    pub condition: Node,
    pub then: Node,
    pub otherwise: Node,
}

impl Compute for If {
    fn compute<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        wanted: Selection,
        out: &mut impl Results<'a>,
    ) -> Failures<'a> {
        let (holding, failures) = self.condition.holds(chunk, wanted);
        let others = wanted - holding - failures.records;
        let failures = failures.and(self.then.evaluate(chunk, holding, out), chunk.arena);
        failures.and(self.otherwise.evaluate(chunk, others, out), chunk.arena)
    }
}

pub struct IfError {
    pub value: Node,
    pub fallback: Node,
}

impl Compute for IfError {
    fn compute<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        wanted: Selection,
        out: &mut impl Results<'a>,
    ) -> Failures<'a> {
        // As values, since it must not catch a failure to turn its own result into a number.
        let mut values = NO_VALUES;
        let (failures, blanks) = chunk.isolate(|| self.value.evaluate(chunk, wanted, &mut values));
        let mistakes =
            failures.records.filter(|place| failures.get(place).is_some_and(|it| !it.kind.is_data()));
        let spoilt = failures.records | blanks.records;
        let own = out.put_all(chunk, wanted - spoilt, &values);
        let failures = failures.among(mistakes).and(own, chunk.arena);
        failures.and(self.fallback.evaluate(chunk, spoilt - mistakes, out), chunk.arena)
    }
}

pub struct Case {
    pub subject: Node,
    /// Each candidate with its result.
    pub arms: Vec<(Node, Node)>,
    /// Whether all candidates are constant words.
    pub has_only_words: bool,
    pub default: Node,
}

impl Compute for Case {
    fn compute<'a>(
        &'a self,
        chunk: &'a Chunk<'a>,
        wanted: Selection,
        out: &mut impl Results<'a>,
    ) -> Failures<'a> {
        let (mut open, mut failures) = (wanted, Failures::NONE);
        self.sort(chunk, wanted, &mut |result, matching, failed| {
            open -= matching | failed.records;
            failures =
                failures.and(failed, chunk.arena).and(result.evaluate(chunk, matching, out), chunk.arena);
            open
        });
        failures.and(self.default.evaluate(chunk, open, out), chunk.arena)
    }
}

/// Gets a result with the records that match its candidate and those that fail, and gives the records that are left.
type Take<'t, 'a> = &'t mut dyn FnMut(&'a Node, Selection, Failures<'a>) -> Selection;

impl Case {
    fn sort<'a>(&'a self, chunk: &'a Chunk<'a>, wanted: Selection, take: Take<'_, 'a>) {
        if self.has_only_words {
            let mut texts = [""; CHUNK];
            let failures = chunk.isolate(|| self.subject.evaluate(chunk, wanted, &mut texts)).0;
            let mut open = take(&self.default, Selection::NONE, failures);
            let unusual = open.filter(|place| chunk.may_respace(texts[place]));
            for (candidate, result) in &self.arms {
                let word = candidate.constant_text().unwrap_or_default();
                let respaced =
                    (open & unusual).filter(|place| chunk.finds_in(texts[place], |text| text == word));
                open = take(result, equal_to(word, &texts, open) | respaced, Failures::NONE);
            }
            return;
        }
        let (mut subjects, mut candidates) = (NO_VALUES, NO_VALUES);
        let failures = chunk.isolate(|| self.subject.evaluate(chunk, wanted, &mut subjects)).0;
        let mut open = take(&self.default, Selection::NONE, failures);
        for (candidate, result) in &self.arms {
            let failures = chunk.isolate(|| candidate.evaluate(chunk, open, &mut candidates)).0;
            let matches = |place| equal(subjects[place], candidates[place], chunk.scope(place));
            open = take(result, (open - failures.records).filter(matches), failures);
        }
    }
}
