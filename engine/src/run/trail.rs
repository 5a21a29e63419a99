//! What a run keeps of a file, so that its records can be read again.

use bumpalo::Bump;

use super::cells::Cells;
use super::conversion::Conversion;
use super::plan::Plan;
use super::tally::Tally;
use super::{RowStatus, Verdict};
use crate::frame::{Batch, Checkpoint, Pace, PerSection};

/// Each round of the search for a fault reads blocks that are this many times smaller.
const NARROWING: usize = 8;

#[derive(Default)]
pub struct Trail {
    /// The start and length of each block that has records.
    pub blocks: Vec<(Checkpoint, usize)>,
    pub statuses: Vec<RowStatus>,
}

/// A block's records, up to one that cannot be converted.
#[derive(Default)]
struct Salvaged {
    block: Option<(Checkpoint, usize)>,
    statuses: Vec<RowStatus>,
    tally: Tally,
}

impl Trail {
    pub fn push(&mut self, start: Checkpoint, bytes: usize, statuses: &[RowStatus]) {
        if !statuses.is_empty() {
            self.blocks.push((start, bytes));
            self.statuses.extend_from_slice(statuses);
        }
    }

    /// A fault loses its whole block. This adds the records that come before it there, and the faulty
    /// one if it can be read, by going over that stretch again in ever smaller blocks.
    pub fn extend_to_fault(&mut self, conversion: &Conversion, pace: &Pace, tally: &mut Tally) {
        let mut block_bytes = pace.block_bytes;
        while block_bytes > 1 && !self.ends_at_fault() && pace.check_cancelled().is_ok() {
            let known = self.statuses.len();
            // The last block's start is the nearest place from which reading can go on.
            let (frame, known_bytes) = match self.blocks.last() {
                Some((start, bytes)) => (conversion.frame.resumed_at(start.clone()), *bytes),
                None => (conversion.frame.clone(), 0),
            };
            let sample = Some(known_bytes + 2 * pace.block_bytes);
            block_bytes = block_bytes.div_ceil(NARROWING);
            let worker = || {
                let mut plans = PerSection::default();
                move |batch: &Batch<'_>, salvaged: &mut Salvaged| {
                    salvaged.read(batch, known, conversion, &mut plans);
                    Ok(())
                }
            };
            let outcome = frame.sweep(&Pace { block_bytes, sample, ..pace.clone() }, worker, |salvaged| {
                let Salvaged { block, statuses, tally: mut own } = std::mem::take(salvaged);
                if let Some((start, bytes)) = block.filter(|_| !self.ends_at_fault()) {
                    self.push(start, bytes, &statuses);
                    tally.append(&mut own);
                }
                Ok(())
            });
            // The fault was not in the input, or the last record has it.
            if outcome.is_ok() {
                return;
            }
        }
    }

    fn ends_at_fault(&self) -> bool {
        self.statuses.last().is_some_and(|status| status.verdict == Verdict::Failed)
    }
}

impl Salvaged {
    /// The first `known` records of the file are in the trail already.
    fn read<'t>(
        &mut self,
        batch: &Batch<'_>,
        known: usize,
        conversion: &'t Conversion,
        plans: &mut PerSection<Plan<'t>>,
    ) {
        self.block = Some((batch.start.clone(), batch.bytes()));
        self.tally.taken_by_rule = vec![0; conversion.frame.template.rules.len()];
        let (mut arena, cells) = (Bump::new(), Cells::default());
        for index in known.saturating_sub(batch.start.records as usize)..batch.len() {
            let plan = plans.get(batch.columns(index), |columns| Plan::bind(conversion, columns));
            match plan.convert_one((batch, index), &mut arena, (&cells, &mut Vec::new()), &mut self.tally) {
                Ok(decision) => self.statuses.push(decision.status),
                Err(_) => return self.statuses.push(RowStatus { verdict: Verdict::Failed, warned: false }),
            }
        }
    }
}
