//! One pass over a file, on all cores.
//!
//! A worker indexes its block on the guess that a row starts there. It then takes its turn: if the block
//! before left an unfinished row, it indexes again behind that. Either way it learns its first line and
//! record number, and goes on to the real work without holding anyone up.

use std::io::Read;
use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use parking_lot::Mutex;

use super::feed::{Block, Buffer, Feed, record_too_long};
use super::layout::Arranger;
use super::open::Format;
use super::ordered::{Reorder, Turns};
use super::rows::{End, Rows, count_lines};
use super::{Batch, Checkpoint, Frame, csv, json};
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::limits;
use crate::source::unreadable;

/// How a pass is carried out. Only `sample` changes its result.
#[derive(Clone, Debug)]
pub struct Pace {
    /// `None` is one for each core.
    pub threads: Option<NonZero<usize>>,
    pub block_bytes: usize,
    /// Stop after about this many bytes.
    pub sample: Option<usize>,
    pub cancelled: Arc<AtomicBool>,
}

impl Default for Pace {
    fn default() -> Self {
        // A block, its index and its output fit in a core's own cache.
        Self { threads: None, block_bytes: 1 << 18, sample: None, cancelled: Arc::default() }
    }
}

impl Pace {
    pub fn threads(&self) -> usize {
        self.threads.map_or_else(bxp_values::cpu::threads, NonZero::get)
    }

    /// For a look at the start of a file, which must see the same rows at any pace.
    pub(super) fn first_rows(&self) -> Self {
        Self { sample: Some(1 << 16), cancelled: Arc::clone(&self.cancelled), ..Self::default() }
    }

    pub fn check_cancelled(&self) -> Fallible<()> {
        if self.cancelled.load(Ordering::Relaxed) {
            return Err(Diagnostic::error(Code::RunCancelled, "the run was cancelled").into());
        }
        Ok(())
    }
}

pub struct Swept {
    /// False if a sample ended before the file did.
    pub is_whole: bool,
}

/// What one block hands to the next.
struct Handover {
    place: Checkpoint,
    /// The start of a row that the block did not finish.
    unfinished: Vec<u8>,
    /// How long it was when last indexed. A huge row is indexed again only once it has grown by half.
    tried: usize,
    reached_end: bool,
}

/// A fault in a block, after so many line ends.
type Fault = (Box<Diagnostic>, u32);

/// A worker's memory for turning blocks into batches.
#[derive(Default)]
struct Cutter {
    rows: Rows,
    arranger: Arranger,
}

impl Frame {
    fn index<'a>(&self, block: &'a [u8], end: End, rows: &mut Rows) -> Result<&'a str, Fault> {
        let text = self
            .text
            .validate(block)
            .map_err(|at| (self.text.undecodable().into(), count_lines(&block[..at])))?;
        match &self.format {
            Format::Csv(dialect) => {
                dialect.index(text, end, rows);
                self.find_header_like(text, rows);
            }
            Format::Json(shape) => shape.index(text, end, rows)?,
            Format::Tree => csv::Dialect::STANDARD.index(text, end, rows),
        }
        Ok(text)
    }

    /// Applies the layout to an indexed block that starts at `place`, and moves `place` past it.
    fn settle<'a>(
        &self,
        indexed: Result<&'a str, Fault>,
        end: End,
        cutter: &mut Cutter,
        place: &mut Checkpoint,
    ) -> Fallible<&'a str> {
        let text = indexed.map_err(|(fault, lines)| fault.on_line(place.line + u64::from(lines)))?;
        let sheet_header = self.text.is_sheet.then(|| Arc::clone(&place.section));
        match self.format {
            Format::Tree => self.place_records(&mut cutter.rows, place),
            _ => cutter.arranger.arrange(self, text, end, &mut cutter.rows, place)?,
        }
        if let Some(header) = sheet_header {
            self.note_error_cells(text, &mut cutter.rows, &header, &cutter.arranger.sections);
        }
        place.offset += cutter.rows.consumed as u64;
        place.line += u64::from(cutter.rows.lines);
        place.records += cutter.rows.spans.len() as u64;
        if text.len() - cutter.rows.consumed > limits::RECORD_BYTES * 3 / 2 {
            return Err(record_too_long().on_line(place.line).into());
        }
        Ok(text)
    }

    /// Reads one block of an earlier pass again.
    pub fn revisit<T>(
        &self,
        start: &Checkpoint,
        bytes: usize,
        visit: impl FnOnce(&Batch<'_>) -> T,
    ) -> Fallible<T> {
        let (mut block, mut cutter) = (vec![0; bytes], Cutter::default());
        self.text.read_from(start.offset)?.read_exact(&mut block).map_err(unreadable)?;
        let indexed = self.index(&block, End::Block, &mut cutter.rows);
        let text = self.settle(indexed, End::Block, &mut cutter, &mut start.clone())?;
        Ok(visit(&Batch { start, text, rows: &cutter.rows, sections: &cutter.arranger.sections }))
    }

    /// Each thread makes a worker and gives it batches. `deliver` gets the results in the file's order;
    /// they are then handed to workers again, for their memory.
    pub fn sweep<R, W>(
        &self,
        pace: &Pace,
        worker: impl Fn() -> W + Sync,
        deliver: impl FnMut(&mut R) -> Fallible<()> + Send,
    ) -> Fallible<Swept>
    where
        R: Default + Send,
        W: FnMut(&Batch<'_>, &mut R) -> Fallible<()>,
    {
        let cut = match &self.format {
            Format::Json(shape) if shape.is_array => json::cut_array,
            _ => csv::cut,
        };
        let sweep = Sweep {
            frame: self,
            pace,
            feed: Feed::new(&self.text, self.start.offset, cut, pace.block_bytes, pace.sample)?,
            handover: Mutex::new(Handover {
                place: self.start.clone(),
                unfinished: Vec::new(),
                tried: 0,
                reached_end: false,
            }),
            handed_over: Turns::default(),
            results: Reorder::new(),
            spare: Mutex::default(),
            delivery: Mutex::new((deliver, Ok(()))),
        };
        thread::scope(|scope| {
            sweep.work(worker(), || {
                for _ in 1..pace.threads() {
                    // Fewer threads do the same work, so one that cannot start is no failure.
                    let work = || sweep.work(worker(), || ());
                    _ = thread::Builder::new().stack_size(limits::STACK_BYTES).spawn_scoped(scope, work);
                }
            });
        });
        // A change is the likely cause of any other fault.
        self.text.verify_unchanged()?;
        std::mem::replace(&mut sweep.delivery.lock().1, Ok(()))?;
        let is_whole = sweep.handover.lock().reached_end;
        Ok(Swept { is_whole })
    }
}

struct Sweep<'a, R, D> {
    frame: &'a Frame,
    pace: &'a Pace,
    feed: Feed,
    handover: Mutex<Handover>,
    handed_over: Turns,
    results: Reorder<Fallible<R>>,
    spare: Mutex<Vec<R>>,
    /// With the first error, in the file's order.
    delivery: Mutex<(D, Fallible<()>)>,
}

impl<R: Default, D: FnMut(&mut R) -> Fallible<()>> Sweep<'_, R, D> {
    /// `call_for_help` is called once the file proves longer than one block.
    fn work(&self, mut worker: impl FnMut(&Batch<'_>, &mut R) -> Fallible<()>, call_for_help: impl FnOnce()) {
        let _guard = OnPanic(|| self.give_up());
        let (mut buffer, mut joined, mut cutter) = (Buffer::default(), Vec::new(), Cutter::default());
        let mut call_for_help = Some(call_for_help);
        while let Some((number, block)) = self.feed.next(&mut buffer) {
            if let Some(call) = call_for_help.take().filter(|_| self.feed.has_more()) {
                call();
            }
            let Some(cut) = self.cut(number, block, &mut joined, &mut cutter) else { return };
            let result = cut.and_then(|(start, text)| {
                let mut result = self.spare.lock().pop().unwrap_or_default();
                let batch =
                    Batch { start: &start, text, rows: &cutter.rows, sections: &cutter.arranger.sections };
                worker(&batch, &mut result).map(|()| result)
            });
            self.results.put(number, result, |result| self.deliver(result));
            // Results that wait for their turn take memory, so nobody runs far ahead.
            if number > 0 && !self.results.delivered.wait_for(number.saturating_sub(2 * self.pace.threads()))
            {
                return;
            }
        }
    }

    /// `None` if the pass was given up.
    fn cut<'b>(
        &self,
        number: usize,
        block: Block<'b>,
        joined: &'b mut Vec<u8>,
        cutter: &mut Cutter,
    ) -> Option<Fallible<(Checkpoint, &'b str)>> {
        let (block, end) = match self.pace.check_cancelled().and(block) {
            Ok(block) => block,
            Err(error) => return Some(Err(error)),
        };
        let mut indexed = self.frame.index(block, end, &mut cutter.rows);
        if !self.handed_over.wait_for(number) {
            return None;
        }
        let mut handover = self.handover.lock();
        let joined_length = handover.unfinished.len() + block.len();
        let is_put_off = end == End::Open && joined_length < handover.tried * 3 / 2;
        if is_put_off {
            handover.unfinished.extend_from_slice(block);
            indexed = self.frame.index(b"", end, &mut cutter.rows);
        } else if !handover.unfinished.is_empty() {
            std::mem::swap(joined, &mut handover.unfinished);
            joined.extend_from_slice(block);
            indexed = self.frame.index(joined, end, &mut cutter.rows);
        }
        let start = handover.place.clone();
        let text = self.frame.settle(indexed, end, cutter, &mut handover.place);
        if let Ok(text) = text {
            if !is_put_off {
                text.as_bytes()[cutter.rows.consumed..].clone_into(&mut handover.unfinished);
                handover.tried = handover.unfinished.len();
            }
            handover.reached_end = end == End::File;
            drop(handover);
            self.handed_over.finish_one();
        }
        Some(text.map(|text| (start, text)))
    }

    fn deliver(&self, result: Fallible<R>) {
        let (deliver, outcome) = &mut *self.delivery.lock();
        if outcome.is_ok() {
            *outcome =
                result.and_then(|mut result| deliver(&mut result).map(|()| self.spare.lock().push(result)));
        }
        if outcome.is_err() {
            self.give_up();
        }
    }

    fn give_up(&self) {
        self.handed_over.close();
        self.results.delivered.close();
    }
}

/// Keeps the other workers from waiting for ever on one that has panicked.
struct OnPanic<F: Fn()>(F);

impl<F: Fn()> Drop for OnPanic<F> {
    fn drop(&mut self) {
        if thread::panicking() {
            (self.0)();
        }
    }
}
