//! Different reports of one account, such as a statement and a list of fills. They word an event
//! differently, so they are compared by its figures. Some hold different parts of the account, and share nothing.

use std::collections::BTreeMap;

use bxp_values::diagnostic::{Code, Diagnostic};
use foldhash::HashSet;

use super::{Candidate, Comparison, Double, Matching, Span};
use crate::{Activity, Batch, Currency, Day, Figure, Kind, Ledger};

/// All the files of one layout.
struct Report<'a> {
    rows: Vec<Candidate<'a>>,
    periods: Vec<(Day, Day)>,
}

impl<'a> Report<'a> {
    fn of(spans: Vec<Span<'a>>) -> Self {
        let mut periods: Vec<_> = spans.iter().map(|span| (span.first(), span.last())).collect();
        periods.sort();
        periods.dedup_by(|next, earlier| {
            let touches = next.0 <= earlier.1;
            earlier.1 = if touches { earlier.1.max(next.1) } else { earlier.1 };
            touches
        });
        let mut rows: Vec<_> = spans.into_iter().flat_map(|span| span.rows).collect();
        rows.sort_by_key(Candidate::day);
        Self { rows, periods }
    }

    fn period_of(&self, day: Day) -> Option<(Day, Day)> {
        let period = self.periods.get(self.periods.partition_point(|(_, last)| *last < day))?;
        (period.0 <= day).then_some(*period)
    }

    fn has_whole(&self, day: Day) -> bool {
        self.period_of(day).is_some_and(|(first, last)| first < day && day < last)
    }
}

/// What a report may or may not list at all.
type Topic = (Kind, u32, Currency);

fn topic(row: &Candidate) -> Topic {
    let Activity { kind, security, currency, .. } = *row.activity;
    // Only some reports say which security a charge is for.
    (kind, if is_minor(kind) { 0 } else { security }, currency)
}

/// One report may have rows of these kinds that the other has within its trades.
fn is_minor(kind: Kind) -> bool {
    matches!(kind, Kind::Fee | Kind::Tax | Kind::Interest | Kind::Adjustment)
}

pub(super) fn compare(templates: Vec<Vec<Span>>, ledger: &Ledger, comparison: &mut Comparison) {
    let mut reports: Vec<_> = templates.into_iter().map(Report::of).collect();
    reports.sort_by_key(|report| (report.rows[0].day(), report.rows[0].activity.file));
    for count in 1..reports.len() {
        let (earlier, later) = reports.split_at_mut(count);
        for earlier in earlier {
            let doubles = doubles(earlier, &later[0], ledger, &mut comparison.warnings);
            let dropped: HashSet<_> = doubles.iter().map(|double| double.dropped).collect();
            later[0].rows.retain(|row| !dropped.contains(&row.index));
            comparison.doubles.extend(doubles);
        }
    }
}

fn doubles<'a>(
    earlier: &Report<'a>,
    later: &Report<'a>,
    ledger: &Ledger,
    warnings: &mut Vec<Diagnostic>,
) -> Vec<Double> {
    let double =
        |(kept, dropped): &(Candidate, Candidate)| Double { kept: kept.index, dropped: dropped.index };
    // One report may date an event by its start, and the other by its end.
    let by_id = Matching::by(&earlier.rows, &later.rows, |row| {
        let Activity { quantity, amount, currency, .. } = ledger.batch.activity(row.index);
        let id = without_kind(ledger.batch.broker_id(row.activity));
        (if id.is_empty() { Err(row.index) } else { Ok(id) }, quantity, amount, currency)
    });
    let mut proven: Vec<_> = by_id.common.iter().map(double).collect();

    let within = |rows: Vec<Candidate<'a>>, other: &Report| {
        Vec::from_iter(rows.into_iter().filter(|row| other.period_of(row.day()).is_some()))
    };
    let (known, new) = (within(by_id.only_earlier, later), within(by_id.only_later, earlier));
    let alike = Matching::by(&known, &new, |row| {
        let Activity { quantity, amount, .. } = ledger.batch.activity(row.index);
        (row.day(), topic(row), quantity, amount)
    });
    let mut likely: Vec<_> = alike.common.iter().map(double).collect();

    // An order in one report is several fills in the other.
    let mut rest = BTreeMap::<(Day, Topic), [Vec<Candidate>; 2]>::new();
    for (side, rows) in [alike.only_earlier, alike.only_later].into_iter().enumerate() {
        rows.into_iter().for_each(|row| rest.entry((row.day(), topic(&row))).or_default()[side].push(row));
    }
    rest.retain(|_, [known, new]| {
        let is_same = !known.is_empty() && !new.is_empty() && add_up_alike(known, new, &ledger.batch);
        if is_same {
            likely.extend(new.iter().map(|row| double(&(known[0], *row))));
            likely.extend(known[1..].iter().map(|row| double(&(*row, new[0]))));
        }
        !is_same
    });

    let topics = |rows: &[Candidate]| rows.iter().map(topic).collect::<HashSet<_>>();
    let (known_topics, new_topics) = (topics(&known), topics(&new));
    let conflict = rest.iter().find(|((day, topic), [known, new])| {
        let is_missed =
            if known.is_empty() { earlier.has_whole(*day) } else { !new.is_empty() || later.has_whole(*day) };
        is_missed && !is_minor(topic.0) && known_topics.contains(topic) && new_topics.contains(topic)
    });
    match conflict {
        None => proven.append(&mut likely),
        Some((&(day, on), _)) => {
            let file = |rows: &[Candidate]| {
                let nearest =
                    rows.iter().filter(|row| topic(row) == on).min_by_key(|row| row.day().days_to(day).abs());
                nearest.map_or("", |row| &ledger.origins[row.activity.file as usize].file)
            };
            let message = format!(
                "it overlaps '{}', another report of the same account, and they differ in a {} on {day}; activities \
                 without a common id are kept from both, and may be there twice",
                file(&known),
                on.0
            );
            let hint =
                "use one kind of report for each period; if they are two accounts, give each its own name";
            warnings.push(
                Diagnostic::warning(Code::ActivityOverlap, message).with_hint(hint).in_file(file(&new)),
            );
        }
    }
    proven
}

/// Each report may put its own word before an id: Wise's `CARD-12` is also `CARD_TRANSACTION-12`.
fn without_kind(id: &str) -> &str {
    let is_word = |kind: &str| kind.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
    id.split_once('-').filter(|(kind, _)| is_word(kind)).map_or(id, |(_, number)| number)
}

/// Each row may have been rounded to the cent.
fn add_up_alike(known: &[Candidate], new: &[Candidate], batch: &Batch) -> bool {
    let difference = |figure: fn(&Activity) -> Figure| {
        let sum =
            |rows: &[Candidate]| rows.iter().map(|row| figure(&batch.activity(row.index))).sum::<Figure>();
        (sum(known) - sum(new)).abs()
    };
    let rounding = Figure::scaled(5 * (known.len() + new.len()) as i128, 3);
    difference(|row| row.quantity).is_zero() && difference(|row| row.amount) <= rounding
}
