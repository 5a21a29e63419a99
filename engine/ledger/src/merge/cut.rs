//! The day on which one export ends and the next begins. Each may lack rows of it, so equal figures do not
//! prove that two rows are one: the balance, the time and the note decide.

use foldhash::HashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::{Candidate, Matching};
use crate::Batch;
use crate::slim::Stored;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// Both sides go on after the day, so one has all that the other has of it.
    SameEnd,
    /// Neither has any other day.
    OnlyDay,
    Meeting,
}

/// Matches the rows of that day. Also gives a row that is taken for the same as another, or for its twin,
/// without proof.
pub(super) fn settle<'a>(
    known: &[Candidate<'a>],
    new: &[Candidate<'a>],
    shape: Shape,
    batch: &Batch,
) -> (Matching<'a>, Option<Candidate<'a>>) {
    let by_figures = Matching::by(known, new, |row| row.activity.fingerprint);
    let is_same_day = by_figures.only_earlier.is_empty() && by_figures.only_later.is_empty();
    let last_balance =
        |rows: &[Candidate]| rows.last().map(|row| row.activity.balance).filter(|mark| *mark != 0);
    // Brokers may list a day's rows in another order each time.
    let closes_alike =
        is_same_day && last_balance(known).is_some() && last_balance(known) == last_balance(new);
    if by_figures.common.is_empty() || closes_alike || shape == Shape::SameEnd && by_figures.is_nested() {
        return (by_figures, None);
    }
    let key = |row: &Candidate| (row.activity.fingerprint, evidence(row.activity, batch));
    let matching = Matching::by(known, new, key);
    let Some(&(_, shared)) = matching.common.first() else {
        let doubt = by_figures
            .common
            .iter()
            .find(|(one, other)| may_be_reworded(one.activity, other.activity, batch));
        return (matching, doubt.map(|(_, row)| *row));
    };
    // The same rows in another order may be two cuts of a longer day: `a b` and `b a` of `a b a`.
    let is_copy = || known.iter().map(key).eq(new.iter().map(key)) || new.iter().all(Candidate::has_id);
    if shape == Shape::OnlyDay && is_same_day && matching.is_nested() && is_copy()
        || has_own_balances(known) && has_own_balances(new)
    {
        return (matching, None);
    }

    let [known_keys, new_keys] = [known, new].map(|rows| Vec::from_iter(rows.iter().map(key)));
    // Of two exports of only that day, either may be the earlier.
    let backwards = if shape == Shape::OnlyDay { overlaps(&new_keys, &known_keys) } else { Vec::new() };
    let overlaps = overlaps(&known_keys, &new_keys);
    let is_proven = |rows: &[(Candidate, Candidate)]| {
        rows.iter()
            .all(|(_, row)| row.has_id() || row.activity.balance != 0 || row.activity.moment.has_time())
    };
    match overlaps[..] {
        // An export of whole days contains the other's rows of this one.
        _ if matching.is_nested() => {
            let has_other_reading =
                overlaps.iter().chain(&backwards).any(|&count| count != matching.common.len());
            (matching, has_other_reading.then_some(shared))
        }
        [longest, ..] => {
            let (only_earlier, shared_rows) = known.split_at(known.len() - longest);
            let common: Vec<_> = shared_rows.iter().copied().zip(new.iter().copied()).collect();
            let is_settled = overlaps.len() == 1 && longest == matching.common.len() && is_proven(&common);
            let rows =
                Matching { common, only_earlier: only_earlier.to_vec(), only_later: new[longest..].to_vec() };
            (rows, (!is_settled).then_some(new[0]))
        }
        [] if shape == Shape::SameEnd || is_proven(&matching.common) => {
            (matching, Some(shared).filter(|row| row.activity.balance == 0))
        }
        [] => (
            Matching { common: Vec::new(), only_earlier: known.to_vec(), only_later: new.to_vec() },
            Some(shared),
        ),
    }
}

/// Whether each record has a balance that no other has.
fn has_own_balances(rows: &[Candidate]) -> bool {
    let mut seen = HashSet::default();
    rows.iter()
        .all(|row| row.activity.balance != 0 && seen.insert((row.activity.balance, row.activity.fingerprint)))
}

/// An export in another time zone has the same id at another time, and a later one may add to a note.
fn may_be_reworded(one: &Stored, other: &Stored, batch: &Batch) -> bool {
    let (note, other_note) = (batch.note(one), batch.note(other));
    (one.balance == 0 || other.balance == 0)
        && (one.id_length > 0 || note.contains(other_note) || other_note.contains(note))
}

/// What tells twins apart, beyond what every export says alike.
fn evidence(activity: &Stored, batch: &Batch) -> u64 {
    if activity.balance != 0 {
        activity.balance.into()
    } else if activity.id_length > 0 {
        // An order's fills share its id. A spreadsheet drops the seconds.
        (activity.moment.time / 100).into()
    } else {
        // Other characters do not survive a change of encoding.
        let letters = batch.note(activity).bytes().filter(u8::is_ascii_alphanumeric);
        xxh3_64(&letters.map(|letter| letter.to_ascii_lowercase()).collect::<Vec<_>>())
    }
}

/// Each number of rows with which `known` ends and `new` begins, the largest first. This is the prefix
/// function of Knuth, Morris and Pratt, since a day can hold any number of twins.
fn overlaps<K: PartialEq>(known: &[K], new: &[K]) -> Vec<usize> {
    let joined: Vec<_> = new.iter().map(Some).chain([None]).chain(known.iter().map(Some)).collect();
    let mut borders = vec![0; joined.len()];
    for place in 1..joined.len() {
        let mut border = borders[place - 1];
        while border > 0 && joined[place] != joined[border] {
            border = borders[border - 1];
        }
        borders[place] = border + usize::from(joined[place] == joined[border]);
    }
    let positive = |count: usize| (count > 0).then_some(count);
    std::iter::successors(positive(borders[joined.len() - 1]), |count| positive(borders[count - 1])).collect()
}
