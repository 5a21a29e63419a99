//! One account's exports of one layout, merged one after another. Each is compared with the history so far,
//! and not with each earlier file, so the time grows only with the rows.

use std::collections::BTreeMap;

use bxp_values::diagnostic::{Code, Diagnostic};
use foldhash::{HashMap, HashSet};

use super::cut::{self, Shape};
use super::{Candidate, Comparison, Double, Matching, Span};
use crate::{Activity, Batch, Currency, Day, Origin};

/// The digits of a number that survive a spreadsheet, whether it rounds or cuts the rest.
const SPREADSHEET_DIGITS: usize = 14;

/// So many equal rows with a time to the second prove that two files are of one account.
const SHARED_TIMES: usize = 3;

/// How far the files so far reach in one currency. They come in the order of their first days.
#[derive(Clone, Copy, Default)]
struct Reach {
    last: Day,
    /// The latest first day, and the last day of the files that began before it.
    start: Day,
    last_of_older: Day,
}

impl Reach {
    /// Whether a file has all of `day`. An export can begin or end in the middle of one.
    fn has_whole(self, day: Day) -> bool {
        day < if day > self.start { self.last } else { self.last_of_older }
    }

    fn begins_on(self, day: Day) -> bool {
        self.start == day && self.last_of_older < day
    }

    fn extend(&mut self, span: &Span) {
        if span.first() > self.start {
            (self.start, self.last_of_older) = (span.first(), self.last);
        }
        self.last = self.last.max(span.last());
    }
}

pub(super) struct History<'a> {
    batch: &'a Batch,
    origins: &'a [Origin],
    days: BTreeMap<Day, Vec<Candidate<'a>>>,
    /// An export of one currency says nothing about another.
    reach: HashMap<Currency, Reach>,
}

/// One file against the history.
#[derive(Default)]
struct Overlap<'a> {
    rows: Matching<'a>,
    /// The rows that one side lacks although it should have them.
    differing: Matching<'a>,
    /// A row on a cut that may be shared, or may be a twin.
    unsettled: Option<Candidate<'a>>,
    /// Rows on a cut with one id and other figures.
    same_ids: Vec<(Candidate<'a>, Candidate<'a>)>,
}

impl<'a> History<'a> {
    pub fn new(batch: &'a Batch, origins: &'a [Origin]) -> Self {
        Self { batch, origins, days: BTreeMap::new(), reach: HashMap::default() }
    }

    pub fn add(&mut self, span: &Span<'a>, comparison: &mut Comparison) {
        let currencies: HashSet<_> = span.rows.iter().map(|row| row.activity.currency).collect();
        let Overlap { mut rows, differing, unsettled, same_ids } = self.compare(span, &currencies);
        let corrections = self.same_ids(&differing);
        let without_id = |rows: &[Candidate]| rows.iter().filter(|row| !row.has_id()).count();
        // Two accounts share a deposit now and then, and differ in most else. They do not share times to the second.
        let shared = || rows.common.iter().map(|(_, row)| row).filter(|row| !row.has_id());
        let is_other_account = shared().count()
            < without_id(&differing.only_earlier).max(without_id(&differing.only_later))
            && shared().filter(|row| row.activity.moment.has_seconds()).count() < SHARED_TIMES;
        let resaved = self.first_resaved(&rows);
        if is_other_account {
            rows.common.retain(|(_, row)| row.has_id());
        }
        let doubles =
            rows.common.iter().map(|(kept, dropped)| Double { kept: kept.index, dropped: dropped.index });
        comparison.doubles.extend(doubles);

        let differing =
            differing.only_earlier.iter().chain(&differing.only_later).filter(|row| !row.has_id());
        let warning = match (differing.map(Candidate::day).min().or(resaved), unsettled) {
            (Some(day), _) => Some(self.disagreement(span, day, is_other_account)),
            (_, Some(row)) => Some(self.unsettled_cut(row)),
            _ => None,
        };
        comparison.warnings.extend(warning.map(|warning| warning.in_file(&span.origin.file)));
        comparison.warnings.extend(same_ids.into_iter().map(|(known, new)| self.both_kept(known, new)));
        for (earlier, later) in corrections {
            self.correct(earlier, later, span, &mut rows.only_later, comparison);
        }

        for row in rows.only_later.into_iter().filter(|row| row.has_id() || !is_other_account) {
            self.days.entry(row.day()).or_default().push(row);
        }
        for currency in currencies.into_iter().filter(|_| !is_other_account) {
            self.reach.entry(currency).or_default().extend(span);
        }
    }

    fn compare(&self, span: &Span<'a>, currencies: &HashSet<Currency>) -> Overlap<'a> {
        let mut overlap = Overlap::default();
        let mut days = BTreeMap::<Day, (&[Candidate], &[Candidate])>::new();
        for (day, known) in self.days.range(span.first()..=span.last()) {
            days.entry(*day).or_default().0 = known;
        }
        for rows in span.rows.chunk_by(|one, next| one.day() == next.day()) {
            days.entry(rows[0].day()).or_default().1 = rows;
        }
        for (day, (known, new)) in days {
            let reach = |row: &Candidate| self.reach.get(&row.activity.currency).copied().unwrap_or_default();
            // Here the file may begin where another ended, each with rows that the other lacks.
            let is_at_cut = |row: &Candidate| day == span.first() && !reach(row).has_whole(day);
            let known = known.iter().filter(|row| currencies.contains(&row.activity.currency));
            let (known_at_cut, known): (Vec<_>, Vec<_>) = known.partition(|row| is_at_cut(row));
            let (new_at_cut, new): (Vec<_>, Vec<_>) = new.iter().partition(|row| is_at_cut(row));

            let shape = if new_at_cut.iter().all(|row| reach(row).last > day) {
                Shape::SameEnd
            } else if span.last() == day && new_at_cut.iter().all(|row| reach(row).begins_on(day)) {
                Shape::OnlyDay
            } else {
                Shape::Meeting
            };
            let (at_cut, unsettled) = cut::settle(&known_at_cut, &new_at_cut, shape, self.batch);
            overlap.unsettled = overlap.unsettled.or(unsettled);
            if shape == Shape::SameEnd && !at_cut.is_nested() {
                overlap.differing.only_earlier.extend(&at_cut.only_earlier);
                overlap.differing.only_later.extend(&at_cut.only_later);
            } else {
                // Unless a balance or a time shows it to be a further fill, it may be a correction.
                let is_same_row = |(one, other): &(Candidate, Candidate)| {
                    one.activity.moment == other.activity.moment
                        && (one.activity.balance == 0 || other.activity.balance == 0)
                };
                overlap.same_ids.extend(self.same_ids(&at_cut).into_iter().filter(is_same_row));
            }
            overlap.rows.extend(at_cut);

            let matching = Matching::by(&known, &new, |row| row.activity.fingerprint);
            let both_lack = !matching.only_earlier.is_empty() && !matching.only_later.is_empty();
            let is_whole_here = span.first() < day && day < span.last();
            if is_whole_here || both_lack && day > span.first() {
                overlap.differing.only_earlier.extend(&matching.only_earlier);
            } else if both_lack {
                let is_contradicted = |row: &&Candidate| row.has_id();
                overlap.differing.only_earlier.extend(matching.only_earlier.iter().filter(is_contradicted));
            }
            let is_due = |row: &&Candidate| reach(row).has_whole(day) || both_lack && reach(row).last >= day;
            overlap.differing.only_later.extend(matching.only_later.iter().filter(is_due));
            overlap.rows.extend(matching);
        }
        overlap
    }

    /// The rows that both sides have under one id, with other figures.
    fn same_ids(&self, differing: &Matching<'a>) -> Vec<(Candidate<'a>, Candidate<'a>)> {
        let with_id = |rows: &[Candidate<'a>]| Vec::from_iter(rows.iter().copied().filter(Candidate::has_id));
        let key = |row: &Candidate<'a>| {
            (self.batch.broker_id(row.activity), row.activity.kind, row.activity.currency)
        };
        Matching::by(&with_id(&differing.only_earlier), &with_id(&differing.only_later), key).common
    }

    /// The export that was made later has the broker's last word.
    fn correct(
        &mut self,
        known: Candidate<'a>,
        new: Candidate<'a>,
        span: &Span,
        additions: &mut Vec<Candidate<'a>>,
        comparison: &mut Comparison,
    ) {
        let other = &self.origins[known.activity.file as usize];
        let (kept, dropped) = match span.origin.recency().cmp(&other.recency()) {
            std::cmp::Ordering::Equal => return comparison.warnings.push(self.both_kept(known, new)),
            std::cmp::Ordering::Less => (known, new),
            std::cmp::Ordering::Greater => (new, known),
        };
        additions.retain(|row| row.index != dropped.index);
        self.days.entry(dropped.day()).or_default().retain(|row| row.index != dropped.index);
        comparison.doubles.push(Double { kept: kept.index, dropped: dropped.index });
        let message = format!(
            "the later export '{}' has this id with other figures, and only that version is booked",
            self.file(kept)
        );
        let warning = Diagnostic::warning(Code::ActivityAmended, message)
            .with_hint("if the tracker has the activity as it was, correct it there");
        comparison.warnings.push(warning.in_file(self.file(dropped)).on_line(dropped.activity.line.into()));
    }

    fn both_kept(&self, known: Candidate, new: Candidate) -> Diagnostic {
        let message = format!("'{}' has the same id with other figures; both are kept", self.file(known));
        Diagnostic::warning(Code::ActivityAmended, message)
            .with_hint("if the broker corrected the record, leave out the older export")
            .in_file(self.file(new))
            .on_line(new.activity.line.into())
    }

    /// The first day with a row that the other side has as a spreadsheet saves it: without its seconds, or
    /// with an id that has lost its leading zeros or its last digits.
    fn first_resaved(&self, rows: &Matching<'a>) -> Option<Day> {
        let outline = |row: &Candidate| {
            let Activity { moment, kind, quantity, amount, security, .. } = self.batch.activity(row.index);
            let id = self.batch.broker_id(row.activity);
            let is_number = id.bytes().all(|byte| byte.is_ascii_digit());
            let id = if is_number { id.trim_start_matches('0') } else { id };
            let kept = if is_number { &id[..id.len().min(SPREADSHEET_DIGITS)] } else { id };
            (moment.day, moment.time / 100, kind, security, quantity, amount, kept)
        };
        let earlier: HashMap<_, _> =
            rows.only_earlier.iter().map(|row| (outline(row), row.activity)).collect();
        let is_resaved = |row: &&Candidate| {
            earlier.get(&outline(row)).is_some_and(|other| {
                let has_lost_seconds = [other, row.activity].iter().any(|it| !it.moment.has_seconds());
                other.fingerprint != row.activity.fingerprint && (row.has_id() || has_lost_seconds)
            })
        };
        rows.only_later.iter().find(is_resaved).map(Candidate::day)
    }

    fn file(&self, row: Candidate) -> &'a str {
        &self.origins[row.activity.file as usize].file
    }

    /// A file that has `day`, or else the one before it.
    fn file_at(&self, day: Day) -> &'a str {
        let known = self.days.range(..=day).rev().find_map(|(_, rows)| rows.first());
        known.map_or("", |row| self.file(*row))
    }

    fn disagreement(&self, span: &Span, day: Day, is_other_account: bool) -> Diagnostic {
        let (from, to, other) = (span.first(), span.last(), self.file_at(day));
        let outcome = match is_other_account {
            true => "they share so little that all activities without a common id are kept from both",
            false => "the activities that differ are kept from both, and may be there twice",
        };
        let message =
            format!("it covers {from} to {to} and overlaps '{other}', but they differ on {day}; {outcome}");
        Diagnostic::warning(Code::ActivityOverlap, message)
            .with_hint("if they are two accounts, give each its own account name; if one, export it again")
    }

    fn unsettled_cut(&self, row: Candidate) -> Diagnostic {
        let (day, other) = (row.day(), self.file_at(row.day()));
        let message = format!(
            "it begins on {day}, where '{other}' ends, and nothing shows whether the equal records that both \
             have on that day are one activity or two"
        );
        Diagnostic::warning(Code::ActivityOverlap, message)
            .with_hint("add an export that has the whole day, with a day before and after it")
            .on_line(row.activity.line.into())
    }
}

impl Matching<'_> {
    fn extend(&mut self, other: Self) {
        self.common.extend(other.common);
        self.only_earlier.extend(other.only_earlier);
        self.only_later.extend(other.only_later);
    }
}
