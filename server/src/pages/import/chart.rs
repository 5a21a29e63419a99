//! One currency's cash over time, as the paths of a small SVG.

use std::fmt::Write;

use bxp_engine::ledger::{Cash, Day, Figure};

pub const WIDTH: f64 = 300.0;
pub const HEIGHT: f64 = 64.0;
/// The share of the width that shows the last balance.
const TAIL: f64 = 0.03;

pub struct Chart {
    /// Cash stays level between the days that move it, so the line goes in steps.
    pub line: String,
    /// How far down zero lies.
    pub zero: String,
    pub days: (Day, Day),
    pub lowest: Figure,
    pub highest: Figure,
}

impl Chart {
    /// `None` when all its money moved on one day.
    pub fn of(cash: &Cash) -> Option<Self> {
        let (days, sums) =
            (|| cash.over_time.iter().map(|(day, _)| *day), || cash.over_time.iter().map(|(_, sum)| *sum));
        let (first, last, lowest, highest) =
            (days().next()?, days().next_back()?, sums().min()?, sums().max()?);
        let size = |figure: Figure| figure.0.units() as f64;
        let (bottom, top) = (size(lowest).min(0.0), size(highest).max(0.0));
        let y = |sum: f64| HEIGHT * (top - sum) / (top - bottom).max(1.0);
        let years = Some(last.in_years() - first.in_years()).filter(|years| *years > 0.0)?;
        let x = |day: Day| WIDTH * (1.0 - TAIL) * (day.in_years() - first.in_years()) / years;
        let zero = format!("{:.1}", y(0.0));
        let mut line = format!("M0 {zero}");
        for (day, sum) in &cash.over_time {
            write!(line, "H{:.1}V{:.1}", x(*day), y(size(*sum))).ok()?;
        }
        write!(line, "H{WIDTH}").ok()?;
        Some(Self { line, zero, days: (first, last), lowest, highest })
    }
}
