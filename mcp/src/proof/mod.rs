//! What shows that a conversion is right, in few words. `bxp_simulate` and the app tell it alike.

mod sums;
mod totals;
mod unmatched;

use std::ops::Range;

pub use self::sums::{Sums, sums};
pub use self::totals::Totals;
pub use self::unmatched::{UnmatchedKind, UnmatchedPage, cells};

/// Sums and comparisons convert the records again, on one thread, so a larger file gets none.
pub const MOST_RECORDS_REPLAYED: usize = 200_000;
const RECORDS_AT_A_TIME: usize = 20_000;

/// The indexes up to `count`, in stretches whose rows fit in memory.
pub fn stretches(count: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).step_by(RECORDS_AT_A_TIME).map(move |start| start..count.min(start + RECORDS_AT_A_TIME))
}
