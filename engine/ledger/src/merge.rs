//! Finds the rows that overlapping exports have in common.

use std::collections::BTreeMap;

use bxp_values::diagnostic::{Code, Diagnostic};
use foldhash::{HashMap, HashSet};

use super::summary::Merged;
use super::{Activity, Batch, Day, Origin};

/// The digits of a number that survive a spreadsheet, whether it rounds or cuts the rest.
const SPREADSHEET_DIGITS: usize = 14;

/// What one file says about one account, in order.
struct Span<'a> {
    origin: &'a Origin,
    rows: Vec<Row<'a>>,
}

#[derive(Clone, Copy)]
struct Row<'a> {
    index: u32,
    activity: &'a Activity,
}

impl Row<'_> {
    fn has_id(&self) -> bool {
        self.activity.id_length > 0
    }
}

impl<'a> Span<'a> {
    fn first(&self) -> Day {
        self.rows[0].activity.moment.day
    }

    fn last(&self) -> Day {
        self.rows[self.rows.len() - 1].activity.moment.day
    }

    fn between(&self, from: Day, to: Day) -> &[Row<'a>] {
        let rows = &self.rows[self.rows.partition_point(|row| row.activity.moment.day < from)..];
        &rows[..rows.partition_point(|row| row.activity.moment.day <= to)]
    }

    /// An export can begin or end in the middle of a day.
    fn may_lack_rows_of(&self, day: Day) -> bool {
        day == self.first() || day == self.last()
    }
}

/// Two files' rows on the days that both cover.
struct Overlap<'a> {
    /// Rows of the later file that the earlier has too.
    common: Vec<Row<'a>>,
    only_earlier: Vec<Row<'a>>,
    only_later: Vec<Row<'a>>,
}

impl<'a> Overlap<'a> {
    fn of(earlier: &[Row<'a>], later: &[Row<'a>]) -> Self {
        let (common, only_later) = split_by_presence(later, earlier);
        Self { common, only_earlier: split_by_presence(earlier, later).1, only_later }
    }

    /// The first day on which the files cannot be two views of one account.
    fn disagreement(&self, earlier: &Span, later: &Span) -> Option<Day> {
        let days = |rows: &[Row]| rows.iter().map(|row| row.activity.moment.day).collect::<HashSet<_>>();
        let (later_lacks, earlier_lacks) = (days(&self.only_earlier), days(&self.only_later));
        // Where one file ends and the other begins, each lacks rows. What they share there is the same only
        // if a time or an id says so.
        let is_cut = |day: Day| {
            let mut shared = self.common.iter().filter(|row| row.activity.moment.day == day);
            ((earlier.last(), later.first()) == (day, day) || (later.last(), earlier.first()) == (day, day))
                && shared.all(|row| row.has_id() || row.activity.moment.has_time())
        };
        let agrees = |day: Day| match (earlier_lacks.contains(&day), later_lacks.contains(&day)) {
            (true, true) => is_cut(day),
            (true, false) => earlier.may_lack_rows_of(day),
            (false, _) => later.may_lack_rows_of(day),
        };
        earlier_lacks.union(&later_lacks).copied().filter(|&day| !agrees(day)).min()
    }

    /// Whether a row without an id looks like one in the other file.
    fn has_likely_double(&self) -> bool {
        let outline = |row: &Row| {
            let Activity { moment, kind, quantity, amount, .. } = *row.activity;
            (moment.day, kind, quantity, amount)
        };
        let earlier: HashMap<_, _> =
            self.only_earlier.iter().map(|row| (outline(row), row.has_id())).collect();
        let is_double = |row: &Row| earlier.get(&outline(row)).is_some_and(|has_id| !has_id || !row.has_id());
        self.common.iter().any(|row| !row.has_id()) || self.only_later.iter().any(is_double)
    }

    /// The first day with a row that the other file has as a spreadsheet saves it: without its seconds, or
    /// with an id that has lost its leading zeros or its last digits.
    fn first_resaved(&self, batch: &'a Batch) -> Option<Day> {
        let outline = |row: &Row| {
            let Activity { moment, kind, quantity, amount, security, .. } = *row.activity;
            let id = batch.broker_id(row.activity);
            let is_number = id.bytes().all(|byte| byte.is_ascii_digit());
            let id = if is_number { id.trim_start_matches('0') } else { id };
            let kept = if is_number { &id[..id.len().min(SPREADSHEET_DIGITS)] } else { id };
            (moment.day, moment.time / 100, kind, security, quantity, amount, kept)
        };
        let earlier: HashSet<_> = self.only_earlier.iter().map(outline).collect();
        let resaved = self.only_later.iter().find(|row| earlier.contains(&outline(row)));
        resaved.map(|row| row.activity.moment.day)
    }

    /// Rows of the later file whose id the earlier has with other figures.
    fn amended(&self, batch: &'a Batch) -> impl Iterator<Item = &Row<'a>> {
        let key = |row: &Row| (batch.broker_id(row.activity), row.activity.kind);
        let earlier: HashSet<_> = self.only_earlier.iter().filter(|row| row.has_id()).map(key).collect();
        self.only_later.iter().filter(move |row| earlier.contains(&key(row)))
    }
}

/// The `rows` that `others` has too, as often as it has them, and the rest.
fn split_by_presence<'a>(rows: &[Row<'a>], others: &[Row]) -> (Vec<Row<'a>>, Vec<Row<'a>>) {
    let mut counts = HashMap::<u64, usize>::default();
    others.iter().for_each(|row| *counts.entry(row.activity.fingerprint).or_default() += 1);
    rows.iter().partition(|row| {
        counts
            .get_mut(&row.activity.fingerprint)
            .filter(|count| **count > 0)
            .map(|count| *count -= 1)
            .is_some()
    })
}

struct Merger<'a> {
    batch: &'a Batch,
    is_double: Vec<bool>,
    merged: Vec<Merged>,
    diagnostics: &'a mut Vec<Diagnostic>,
}

/// Takes from `order` each row that an earlier file has too.
pub(super) fn drop_doubles(
    batch: &Batch,
    origins: &[Origin],
    order: &mut Vec<u32>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Merged> {
    if origins.len() < 2 {
        return Vec::new();
    }
    let mut accounts = BTreeMap::<u32, BTreeMap<u32, Span>>::new();
    for &index in order.iter() {
        let activity = &batch.activities[index as usize];
        let span = || Span { origin: &origins[activity.file as usize], rows: Vec::new() };
        let spans = accounts.entry(activity.account).or_default();
        spans.entry(activity.file).or_insert_with(span).rows.push(Row { index, activity });
    }
    let mut merger =
        Merger { batch, is_double: vec![false; batch.activities.len()], merged: Vec::new(), diagnostics };
    for spans in accounts.values() {
        for (count, later) in spans.values().enumerate() {
            spans.values().take(count).for_each(|earlier| merger.merge(earlier, later));
        }
    }
    order.retain(|&index| !merger.is_double[index as usize]);
    merger.merged
}

/// Warns of each file that holds a stretch of its rows twice. Equal real trades stand side by side, so no
/// run of them goes from one day to another. The occurrences must have been numbered.
pub(super) fn repeated_stretches(batch: &Batch, origins: &[Origin]) -> Vec<Diagnostic> {
    let examine = |rows: &[Activity]| {
        let mut runs = rows
            .windows(2)
            .filter(|pair| {
                pair.iter().all(|row| row.occurrence > 0) && pair[0].moment.day != pair[1].moment.day
            })
            .peekable();
        runs.peek()?;
        // An earlier occurrence may be another file's.
        let mut counts = HashMap::<u64, usize>::default();
        rows.iter().for_each(|row| *counts.entry(row.fingerprint).or_default() += 1);
        let pair = runs.find(|pair| pair.iter().all(|row| counts[&row.fingerprint] > 1))?;
        let message =
            "rows of several days are in the file twice, as if exports were pasted together; both are kept";
        let warning = Diagnostic::warning(Code::ActivityRepeated, message)
            .with_hint("give each export as a file of its own, and shared rows are booked once");
        Some(warning.on_line(pair[0].line.into()).in_file(&origins[pair[0].file as usize].file))
    };
    batch.activities.chunk_by(|one, next| one.file == next.file).filter_map(examine).collect()
}

impl Merger<'_> {
    fn merge(&mut self, earlier: &Span, later: &Span) {
        let (from, to) = (earlier.first().max(later.first()), earlier.last().min(later.last()));
        if from > to {
            return;
        }
        let shared = [earlier.between(from, to), later.between(from, to)];
        let overlap = Overlap::of(shared[0], shared[1]);
        let disagreement = overlap.disagreement(earlier, later);
        let (file, other) = (&later.origin.file, &earlier.origin.file);

        let mut note = Diagnostic::note(Code::ActivityMerged, format!("also in '{other}', and booked once"));
        for row in overlap.common.iter().filter(|row| row.has_id() || disagreement.is_none()) {
            if !std::mem::replace(&mut self.is_double[row.index as usize], true) {
                note.lines.push(row.activity.line.into());
            }
        }
        if note.lines.count > 0 {
            self.merged.push(Merged { file: file.clone(), with: other.clone(), rows: note.lines.count });
            self.diagnostics.push(note.in_file(file));
        }

        // Exports of different layouts may each hold a part of an account, such as trades and dividends.
        let should_agree = earlier.origin.template == later.origin.template
            && shared.iter().all(|rows| rows.iter().any(|row| !row.has_id()));
        let doubt = disagreement.filter(|_| should_agree || overlap.has_likely_double());
        if let Some(day) = doubt.or_else(|| overlap.first_resaved(self.batch)) {
            let message = format!(
                "it covers {from} to {to} as '{other}' does, but they differ on {day}; rows without a common id are \
                 kept from both, and may be there twice"
            );
            let hint =
                "if they are two accounts, convert each with its own account name; if one, export it again";
            self.diagnostics
                .push(Diagnostic::warning(Code::ActivityOverlap, message).with_hint(hint).in_file(file));
        }

        let message = format!("'{other}' has the same id with other figures; both are kept");
        let amended = Diagnostic::warning(Code::ActivityAmended, message)
            .with_hint("if the broker corrected the row, leave out the older export");
        let amended = overlap
            .amended(self.batch)
            .fold(amended, |amended, row| amended.on_line(row.activity.line.into()));
        if amended.lines.count > 0 {
            self.diagnostics.push(amended.in_file(file));
        }
    }
}
