//! What there is to report about a chunk's records. It is found an expression at a time, and told a record at a time.

use super::tally::{Consequence, Tally, Topic};
use crate::config::Formula;
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::expression::{Chunk, Failure, Failures, Scope, Selection};

pub enum Setback<'a> {
    Failure(&'a Formula, &'a Failure<'a>, Consequence),
    /// The text of the `warn` of the rule with this index.
    RuleWarning(usize, &'a Formula, &'a str),
    /// It ends the conversion.
    Fault(Box<Diagnostic>),
}

#[derive(Default)]
pub struct Setbacks<'a> {
    /// Each with its record's place.
    all: Vec<(usize, Setback<'a>)>,
}

impl<'a> Setbacks<'a> {
    #[cold]
    pub fn push(&mut self, place: usize, setback: Setback<'a>) {
        self.all.push((place, setback));
    }

    #[inline]
    pub fn failures(&mut self, formula: &'a Formula, failures: Failures<'a>, consequence: Consequence) {
        for (place, failure) in failures.iter() {
            self.push(place, Setback::Failure(formula, failure, consequence));
        }
    }

    /// For when all of the chunk has been evaluated. `pass` tells the passes over the file apart.
    pub fn into_teller(mut self, chunk: &Chunk<'a>, pass: usize) -> Teller<'a> {
        self.all.sort_by_key(|(place, _)| *place);
        let own = self.all.iter().map(|(place, _)| Selection::only(*place));
        let missing = chunk.missing_columns().map(|(_, records)| records);
        let records = own.chain(missing).fold(Selection::NONE, |all, more| all | more);
        Teller { records, rest: self.all.into_iter().peekable(), pass }
    }
}

pub struct Teller<'a> {
    /// Those about which there is something to tell.
    pub records: Selection,
    rest: std::iter::Peekable<std::vec::IntoIter<(usize, Setback<'a>)>>,
    pass: usize,
}

impl<'a> Teller<'a> {
    /// Records must come in order.
    #[inline(always)]
    pub fn tell(&mut self, scope: Scope<'a>, tally: &mut Tally) -> Fallible<()> {
        if self.records.contains(scope.place) { self.tell_all(scope, tally) } else { Ok(()) }
    }

    #[cold]
    fn tell_all(&mut self, scope: Scope<'a>, tally: &mut Tally) -> Fallible<()> {
        let line = scope.line();
        tally.start_record();
        while let Some((_, setback)) = self.rest.next_if(|(place, _)| *place == scope.place) {
            match setback {
                Setback::Failure(formula, failure, consequence) => {
                    tally.failure(formula, failure, consequence, line)
                }
                Setback::RuleWarning(rule, formula, text) => {
                    tally.note(Topic::RuleWarning(rule), line, || {
                        Diagnostic::warning(Code::RowsRuleWarning, text).at_path(&formula.path)
                    })
                }
                Setback::Fault(fault) => return Err(fault),
            }
        }
        for (column, _) in scope.missing_columns().filter(|(_, records)| records.contains(scope.place)) {
            tally.missing_column(column, self.pass, line);
        }
        Ok(())
    }
}
