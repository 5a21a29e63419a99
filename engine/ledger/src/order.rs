//! Puts activities in the order in which they happened.

use std::cmp::Ordering;

use bxp_values::cpu::prefetch;
use foldhash::HashMap;

use super::balances::Audit;
use super::slim::Stored;
use super::{Batch, Figure, Kind, Moment};

/// Tells by the days, else by the times, else by which way the running balance adds up. `None` if nothing tells.
pub(super) fn is_newest_first(batch: &Batch) -> Option<bool> {
    let trend = |compare: fn(&Moment, &Moment) -> Ordering| {
        let steps = batch.activities.windows(2).map(|pair| compare(&pair[0].moment, &pair[1].moment) as i64);
        steps.sum::<i64>().cmp(&0)
    };
    let order = trend(|one, next| one.day.cmp(&next.day))
        .then_with(|| trend(Moment::cmp))
        .then_with(|| Audit::of(batch, false).gap_count().cmp(&Audit::of(batch, true).gap_count()));
    order.is_ne().then_some(order.is_gt())
}

/// Turns the records around. The rows that one record yields keep their order.
pub(super) fn reverse(activities: &mut [Stored]) {
    activities.reverse();
    activities.chunk_by_mut(|one, next| one.record == next.record).for_each(<[_]>::reverse);
}

/// The indexes by day and time. Ties keep their order, and a row without a time stays behind the one before.
pub(super) fn chronological(activities: &[Stored]) -> Vec<u32> {
    let mut previous = (0, Moment::default());
    let mut keys: Vec<(Moment, u32)> = (activities.iter().zip(0..))
        .map(|(activity, index)| {
            if activity.moment.has_time()
                || (activity.file, activity.moment.day) != (previous.0, previous.1.day)
            {
                previous = (activity.file, activity.moment);
            }
            (previous.1, index)
        })
        .collect();
    // The order takes over the keys' memory, and gives back what it does not need.
    keys.sort_unstable();
    let mut order: Vec<_> = keys.into_iter().map(|(_, index)| index).collect();
    order.shrink_to_fit();
    order
}

/// Of rows with one day and time, a sale that the holding does not cover goes behind the purchase that does.
pub(super) fn put_purchases_first(batch: &Batch, order: &mut [u32]) {
    let row = |index: &u32| batch.activity(*index);
    let (mut held, mut waiting) = (HashMap::<_, Figure>::default(), Vec::new());
    let mut start = 0;
    while start < order.len() {
        look_ahead(&batch.activities, order, start);
        let moment = row(&order[start]).moment;
        let length = order[start..].iter().take_while(|index| row(index).moment == moment).count();
        let tied = &mut order[start..start + length];
        start += length;
        let arrivals =
            tied.iter().map(row).zip(0..).filter(|(it, _)| length > 1 && it.shares().is_positive());
        let last_arrival: HashMap<_, usize> = arrivals.map(|(it, place)| (it.position(), place)).collect();
        let mut kept = 0;
        for place in 0..length {
            let (index, activity) = (tied[place], row(&tied[place]));
            let quantity = held.entry(activity.position()).or_default();
            let is_uncovered = activity.kind == Kind::Sell && (*quantity + activity.shares()).is_negative();
            *quantity += activity.shares();
            if is_uncovered && last_arrival.get(&activity.position()).is_some_and(|last| *last > place) {
                waiting.push(index);
            } else {
                tied[kept] = index;
                kept += 1;
            }
        }
        tied[kept..].copy_from_slice(&waiting);
        waiting.clear();
    }
}

/// Has an activity fetched that comes a little after `place`, since the order jumps about in memory.
#[inline(always)]
pub(super) fn look_ahead(activities: &[Stored], order: &[u32], place: usize) {
    const SIZE: usize = size_of::<Stored>();
    if let Some(&coming) = order.get(place + 12) {
        [0, SIZE / 2, SIZE - 1]
            .into_iter()
            .for_each(|part| prefetch(activities, coming as usize * SIZE + part));
    }
}

/// Tells equal rows apart, so that a tracker keeps both.
pub(super) fn number_occurrences(activities: &mut [Stored], order: &[u32]) {
    let mut seen = HashMap::<u64, u32>::default();
    let mut day = None;
    for (place, &index) in order.iter().enumerate() {
        look_ahead(activities, order, place);
        let activity = &mut activities[index as usize];
        if day.replace(activity.moment.day) != Some(activity.moment.day) {
            // Emptying takes as long as the table is large, so one busy day must not leave it so.
            seen.shrink_to(seen.len());
            seen.clear();
        }
        let count = seen.entry(activity.fingerprint).or_default();
        activity.occurrence = *count;
        *count += 1;
    }
}
