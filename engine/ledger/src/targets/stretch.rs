//! Lets a target write a long ledger on all cores, a short stretch of whole days at a time on each.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::{Arc, mpsc};
use std::thread;

use super::survey::Survey;
use super::{Continuation, Declaration, Losses, Output, TargetOptions};
use crate::{Entry, Ledger, NumberFormat};

/// More would only wait for the disk, each with rows in memory.
const MOST_HELPERS: usize = 8;

/// Takes the bytes of a target's first file, a piece at a time.
pub type Drain<'a> = &'a mut dyn FnMut(&[u8]);

#[derive(Clone)]
pub(super) struct Stretch<'a> {
    ledger: &'a Ledger,
    /// Whether each activity is to be written, by its index. `None` if all are.
    chosen: Option<Arc<[bool]>>,
    /// Among the ledger's entries.
    pub places: Range<usize>,
}

impl<'a> Stretch<'a> {
    pub fn entries(&self) -> impl Iterator<Item = Entry<'a>> + Clone + use<'a> {
        self.placed_entries().map(|(_, entry)| entry)
    }

    /// Each with its place among the ledger's entries.
    pub fn placed_entries(&self) -> impl DoubleEndedIterator<Item = (usize, Entry<'a>)> + Clone + use<'a> {
        let chosen = self.chosen.clone();
        self.places.clone().zip(self.ledger.entries_at(self.places.clone())).filter_map(
            move |(place, mut entry)| {
                let Some(chosen) = &chosen else { return Some((place, entry)) };
                // A leg whose other half goes in another file must stand by itself.
                entry.is_alone = entry.other_leg().is_some_and(|other| !chosen[other.index as usize]);
                chosen[entry.index as usize].then_some((place, entry))
            },
        )
    }
}

/// A ledger that is about to be written, and what its target has lost of it so far.
pub(super) struct Writing<'a> {
    pub ledger: &'a Ledger,
    pub target: &'static Declaration,
    pub number_format: NumberFormat,
    pub losses: Losses,
    pub continuation: Continuation,
    /// Until it has had the first file.
    pub drain: Option<Drain<'a>>,
    file_name: String,
    chosen: Option<Arc<[bool]>>,
    stretches: usize,
    survey: OnceCell<Arc<Survey<'a>>>,
}

impl<'a> Writing<'a> {
    pub fn new(
        ledger: &'a Ledger,
        target: &'static Declaration,
        options: &TargetOptions,
        stretches: usize,
    ) -> Self {
        let number_format = target.number_format.map(|usual| options.number_format.unwrap_or(usual));
        let file_name = match options.file_name.as_str() {
            "" => format!("import.{}", target.extension),
            name => name.to_owned(),
        };
        let chosen = options.only.as_ref().map(|places| {
            let mut chosen = vec![false; ledger.batch.activities.len()];
            places.iter().for_each(|&place| chosen[ledger.order[place] as usize] = true);
            chosen.into()
        });
        Self {
            ledger,
            chosen,
            target,
            number_format: number_format.unwrap_or(NumberFormat::Point),
            losses: Losses::default(),
            continuation: Continuation::default(),
            drain: None,
            file_name,
            stretches,
            survey: OnceCell::new(),
        }
    }

    /// All that is to be written.
    pub fn whole(&self) -> Stretch<'a> {
        Stretch { ledger: self.ledger, chosen: self.chosen.clone(), places: 0..self.ledger.order.len() }
    }

    pub fn survey(&self) -> Arc<Survey<'a>> {
        Arc::clone(self.survey.get_or_init(|| Arc::new(Survey::of(self.ledger))))
    }

    /// For a step: its name in quotes.
    pub fn file(&self, output: &Output) -> String {
        format!("'{}'", output.name(&self.file_name))
    }

    /// `write` must give the same files for every stretch. Their rows are joined in order, and those of the first
    /// go to the drain at once, if there is one.
    pub fn write<const FILES: usize>(
        &mut self,
        write: impl Fn(Stretch<'a>, &mut Losses) -> [Output; FILES] + Sync,
    ) -> Vec<Output> {
        let (ledger, count, whole) = (self.ledger, self.stretches, self.whole());
        let write = &|number: usize| {
            let (places, mut losses) =
                (start(ledger, number, count)..start(ledger, number + 1, count), Losses::default());
            (write(Stretch { places, ..whole.clone() }, &mut losses), losses)
        };
        let (mut outputs, mut drain) = (Vec::<Output>::new(), self.drain.take());
        in_order(count, write, |(later, losses)| {
            self.losses.append(losses);
            if outputs.is_empty() {
                outputs.extend(later);
                drain.iter_mut().for_each(|drain| drain(&outputs[0].pieces[0]));
            } else {
                outputs.iter_mut().zip(later).for_each(|(output, later)| output.append(later));
            }
            if let Some(drain) = &mut drain {
                outputs[0].pieces.drain(1..).for_each(|rows| drain(&rows));
            }
        });
        outputs
    }
}

/// Gives `take` what `make` gives for each number below `count`. No helper runs more than two numbers ahead.
fn in_order<T: Send>(count: usize, make: &(impl Fn(usize) -> T + Sync), mut take: impl FnMut(T)) {
    let helpers = bxp_values::cpu::threads().min(MOST_HELPERS).min(count);
    if helpers < 2 {
        return (0..count).map(make).for_each(take);
    }
    thread::scope(|scope| {
        let start = |first: usize| {
            let (sender, receiver) = mpsc::sync_channel(1);
            let help =
                move || (first..count).step_by(helpers).all(|number| sender.send(make(number)).is_ok());
            // The work of one that cannot start is done here.
            _ = thread::Builder::new().spawn_scoped(scope, help);
            receiver
        };
        let receivers: Vec<_> = (0..helpers).map(start).collect();
        for (number, receiver) in (0..count).zip(receivers.iter().cycle()) {
            take(receiver.recv().unwrap_or_else(|_| make(number)));
        }
    });
}

/// The first place of the day in which an equal share would start.
fn start(ledger: &Ledger, number: usize, count: usize) -> usize {
    let day = |index: &u32| ledger.entry(*index).moment.day;
    match ledger.order.get(ledger.order.len() * number / count) {
        Some(equal) => ledger.order.partition_point(|index| day(index) < day(equal)),
        None => ledger.order.len(),
    }
}
