//! Finds the rows that overlapping exports have in common, so that each is booked once.

mod cut;
mod history;
mod reports;

use std::collections::BTreeMap;

use bxp_values::diagnostic::{Code, Diagnostic};
use foldhash::HashMap;

use crate::findings::at_most_a_few;
use crate::slim::Stored;
use crate::summary::Merged;
use crate::{Batch, Day, Ledger, Origin};
use history::History;

/// What one file says about one account, in order.
struct Span<'a> {
    origin: &'a Origin,
    rows: Vec<Candidate<'a>>,
}

/// A row that another file may have too.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    index: u32,
    activity: &'a Stored,
}

impl Candidate<'_> {
    fn has_id(&self) -> bool {
        self.activity.id_length > 0
    }

    fn day(&self) -> Day {
        self.activity.moment.day
    }
}

impl Span<'_> {
    fn first(&self) -> Day {
        self.rows[0].day()
    }

    fn last(&self) -> Day {
        self.rows[self.rows.len() - 1].day()
    }

    /// Exports are merged in this order. Of those that begin on one day, the one that has more of it is first.
    fn rank(&self) -> impl Ord + use<> {
        let on_first_day = self.rows.partition_point(|row| row.day() == self.first());
        (self.first(), self.first() != self.last(), std::cmp::Reverse(on_first_day), self.last())
    }
}

/// A row that is not booked, and one that is booked in its place. Both are indexes of activities.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Double {
    pub kept: u32,
    pub dropped: u32,
}

#[derive(Default)]
struct Comparison {
    doubles: Vec<Double>,
    warnings: Vec<Diagnostic>,
}

/// Two lists of rows, matched up.
#[derive(Default)]
struct Matching<'a> {
    common: Vec<(Candidate<'a>, Candidate<'a>)>,
    only_earlier: Vec<Candidate<'a>>,
    only_later: Vec<Candidate<'a>>,
}

impl<'a> Matching<'a> {
    /// Whether one list has all the rows of the other.
    fn is_nested(&self) -> bool {
        self.only_earlier.is_empty() || self.only_later.is_empty()
    }

    /// Rows with equal keys are paired in their order.
    fn by<K: Eq + std::hash::Hash>(
        earlier: &[Candidate<'a>],
        later: &[Candidate<'a>],
        key: impl Fn(&Candidate<'a>) -> K,
    ) -> Self {
        let mut waiting = HashMap::<K, Vec<usize>>::default();
        for (place, row) in earlier.iter().enumerate().rev() {
            waiting.entry(key(row)).or_default().push(place);
        }
        let (mut matching, mut unpaired) =
            (Self::default(), Vec::from_iter(earlier.iter().copied().map(Some)));
        for row in later {
            match waiting.get_mut(&key(row)).and_then(Vec::pop).and_then(|place| unpaired[place].take()) {
                Some(twin) => matching.common.push((twin, *row)),
                None => matching.only_later.push(*row),
            }
        }
        matching.only_earlier = unpaired.into_iter().flatten().collect();
        matching
    }
}

impl Ledger {
    /// Merges the files that one template has read.
    pub(crate) fn merge_exports(&mut self) {
        if self.origins.len() < 2 {
            return;
        }
        let mut comparison = Comparison::default();
        for mut spans in self.spans().into_values().flat_map(BTreeMap::into_values) {
            spans.sort_by_cached_key(Span::rank);
            let mut history = History::new(&self.batch, &self.origins);
            spans.iter().for_each(|span| history.add(span, &mut comparison));
        }
        self.drop_doubles(comparison);
    }

    /// Merges the different reports of one account. Securities must have their identity.
    pub(crate) fn merge_reports(&mut self) {
        if self.origins.iter().all(|origin| origin.template == self.origins[0].template) {
            return;
        }
        let mut comparison = Comparison::default();
        for templates in self.spans().into_values() {
            reports::compare(templates.into_values().collect(), self, &mut comparison);
        }
        self.drop_doubles(comparison);
    }

    /// By account and template.
    fn spans(&self) -> BTreeMap<u32, BTreeMap<&str, Vec<Span<'_>>>> {
        let mut files = vec![Vec::<(u32, Vec<Candidate>)>::new(); self.origins.len()];
        for &index in &self.order {
            let activity = &self.batch.activities[index as usize];
            let (accounts, row) = (&mut files[activity.file as usize], Candidate { index, activity });
            match accounts.iter_mut().find(|(account, _)| *account == activity.account) {
                Some((_, rows)) => rows.push(row),
                None => accounts.push((activity.account, vec![row])),
            }
        }
        let mut spans = BTreeMap::<u32, BTreeMap<&str, Vec<Span>>>::new();
        for (origin, accounts) in self.origins.iter().zip(files) {
            for (account, rows) in accounts {
                spans
                    .entry(account)
                    .or_default()
                    .entry(&origin.template)
                    .or_default()
                    .push(Span { origin, rows });
            }
        }
        spans
    }

    fn drop_doubles(&mut self, Comparison { doubles, warnings }: Comparison) {
        let mut is_dropped = vec![false; self.batch.activities.len()];
        doubles.iter().for_each(|double| is_dropped[double.dropped as usize] = true);
        self.order.retain(|&index| !is_dropped[index as usize]);
        self.doubles.extend(doubles);
        self.diagnostics.extend(at_most_a_few(warnings));
    }

    /// Says which files had rows of others.
    pub(crate) fn report_doubles(&mut self) {
        const NAMED: usize = 3;
        let mut doubles = self.doubles.clone();
        doubles.sort_by_key(|double| double.dropped);
        doubles.dedup_by_key(|double| double.dropped);
        let activity = |index: u32| &self.batch.activities[index as usize];
        let file = |index: u32| &self.origins[activity(index).file as usize].file;
        let mut notes = Vec::new();
        for doubles in doubles.chunk_by(|one, next| activity(one.dropped).file == activity(next.dropped).file)
        {
            let (file, with) = (file(doubles[0].dropped), file(doubles[0].kept));
            self.summary.merged.push(Merged {
                file: file.clone(),
                with: with.clone(),
                rows: doubles.len() as u64,
            });
            let note = Diagnostic::note(Code::ActivityMerged, format!("also in '{with}', and booked once"));
            let lines = doubles.iter().map(|double| activity(double.dropped).line.into());
            notes.push(lines.fold(note.in_file(file), Diagnostic::on_line));
        }
        if notes.len() > NAMED {
            let (rows, files) = (doubles.len(), notes.len());
            let message =
                format!("{rows} activities of {files} files are in other files too, and are booked once");
            notes = vec![Diagnostic::note(Code::ActivityMerged, message)];
        }
        self.diagnostics.extend(notes);
    }
}

/// Warns of each file that holds a stretch of its rows twice. Equal real trades stand side by side, so no
/// run of them goes from one day to another. The occurrences must have been numbered.
pub(crate) fn repeated_stretches(batch: &Batch, origins: &[Origin]) -> Vec<Diagnostic> {
    let examine = |rows: &[Stored]| {
        let mut runs = rows
            .windows(2)
            .filter(|pair| {
                pair.iter().all(|row| row.occurrence > 0) && pair[0].moment.day != pair[1].moment.day
            })
            .peekable();
        runs.peek()?;
        // An earlier occurrence may be another file's, or another account's.
        let mut counts = HashMap::<(u32, u64), usize>::default();
        rows.iter().for_each(|row| *counts.entry((row.account, row.fingerprint)).or_default() += 1);
        // Twins at the end of one day and the start of the next are no such run: its first copy stands earlier.
        let is_repeated = |pair: &&[Stored]| {
            let is_copy =
                |other: &&[Stored]| other.iter().zip(*pair).all(|(a, b)| a.fingerprint == b.fingerprint);
            pair.iter().all(|row| counts[&(row.account, row.fingerprint)] > 1)
                && rows.windows(2).filter(is_copy).nth(1).is_some()
        };
        let pair = runs.find(is_repeated)?;
        let message = "records of several days are in the file twice, as if exports were pasted together; both are kept";
        let warning = Diagnostic::warning(Code::ActivityRepeated, message)
            .with_hint("give each export as a file of its own, and shared activities are booked once");
        Some(warning.on_line(pair[0].line.into()).in_file(&origins[pair[0].file as usize].file))
    };
    batch.activities.chunk_by(|one, next| one.file == next.file).filter_map(examine).collect()
}
