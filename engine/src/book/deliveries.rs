//! What each tracker has been given: in `imports/`, the files as they were written, and a record of each sync.

use std::fs;
use std::path::{Path, PathBuf};

use compact_str::CompactString;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Book, store};
use crate::diagnostic::Fallible;
use crate::ledger::{JournalState, Target};
use crate::run::BOOK_IMPORTS;

/// Beside a record while its file is being handed over. It holds the path of that file.
const UNFINISHED: &str = "unfinished";

type Records = SmallVec<[u64; 2]>;

/// An activity as a tracker was given it. It is stored as an array, since a book may have a great many.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "Cells")]
pub(super) struct Delivered {
    /// The account's key.
    pub account: CompactString,
    /// Its day, type and sums, with spaces between them: see [`Figures`](super::Figures).
    pub figures: String,
    pub ticker: CompactString,
    pub isin: CompactString,
    pub broker_id: CompactString,
    /// A hash for each record that it was made from, of the export's bytes and the record's number.
    pub records: Records,
    /// `None` if the tracker was given no categories.
    pub category: Option<CompactString>,
}

#[derive(Deserialize)]
struct Cells(
    CompactString,
    String,
    CompactString,
    CompactString,
    CompactString,
    Records,
    #[serde(default)] Option<CompactString>,
);

impl From<Cells> for Delivered {
    fn from(Cells(account, figures, ticker, isin, broker_id, records, category): Cells) -> Self {
        Self { account, figures, ticker, isin, broker_id, records, category }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Record {
    pub version: u32,
    pub target: String,
    pub date: String,
    /// Their names, beside the record.
    pub files: Vec<String>,
    /// How many of the rows are in those. The tracker had the others, or they were entered by hand.
    pub written: usize,
    /// A hash of each warning that the person has been shown.
    pub warnings: Vec<u64>,
    /// The earlier rows that accepted changes replace, counted through all records from 0.
    pub replaces: Vec<usize>,
    /// What a journal has had, up to and including this sync.
    #[serde(default, skip_serializing_if = "JournalState::is_empty")]
    pub journal: JournalState,
    #[serde(skip_serializing)]
    pub rows: Vec<Delivered>,
}

/// One sync of the past.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct PastDelivery {
    /// From 1, for each tracker.
    pub number: usize,
    pub date: String,
    pub target: String,
    /// How many activities its files hold.
    pub activities: usize,
    /// Their paths within the book.
    pub files: Vec<String>,
}

/// All that one tracker has had.
pub(super) struct Deliveries {
    /// Within the book.
    pub folder: String,
    pub past: Vec<PastDelivery>,
    /// `None` for one that a later record replaces.
    pub rows: Vec<Option<Delivered>>,
    pub warnings: Vec<u64>,
    pub journal: JournalState,
}

impl Deliveries {
    pub fn next_number(&self) -> usize {
        self.past.last().map_or(1, |last| last.number + 1)
    }

    pub fn record_path(&self, number: usize) -> String {
        format!("{}/{number:04}.json", self.folder)
    }
}

impl Book {
    pub(super) fn deliveries(&self, target: Target) -> Fallible<Deliveries> {
        let folder = format!("{BOOK_IMPORTS}/{}", target.tracker());
        let mut deliveries = Deliveries {
            folder,
            past: Vec::new(),
            rows: Vec::new(),
            warnings: Vec::new(),
            journal: JournalState::default(),
        };
        let entries = store::entries(&self.folder.join(&deliveries.folder))?;
        let mut numbers: Vec<usize> =
            entries.iter().filter_map(|(name, _)| name.strip_suffix(".json")?.parse().ok()).collect();
        numbers.sort_unstable();
        let paths =
            Vec::from_iter(numbers.iter().map(|&number| self.folder.join(deliveries.record_path(number))));
        let records =
            crate::library::side_by_side(&paths, |_, path| store::read(path, |it: &Record| it.version));
        for ((number, path), record) in numbers.into_iter().zip(&paths).zip(records) {
            let record = record?;
            if number != deliveries.next_number() {
                return Err(store::lost(&deliveries.record_path(deliveries.next_number())));
            }
            if self.was_cut_short(path, &record)? {
                break;
            }
            deliveries.past.push(record.as_past(&deliveries.folder, number));
            let Record { warnings, replaces, rows, journal, .. } = record;
            for place in replaces {
                deliveries.rows.get_mut(place).map(Option::take);
            }
            deliveries.rows.extend(rows.into_iter().map(Some));
            (deliveries.warnings, deliveries.journal) = (warnings, journal);
        }
        Ok(deliveries)
    }

    /// Whether the sync ended before its file reached the person. It then never happened.
    fn was_cut_short(&self, path: &Path, record: &Record) -> Fallible<bool> {
        let mark = path.with_extension(UNFINISHED);
        let Ok(out) = fs::read_to_string(&mark) else { return Ok(false) };
        let kept =
            record.files.first().and_then(|name| fs::read(path.with_file_name(store::portable(name))).ok());
        let has_arrived = kept.is_some() && fs::read(PathBuf::from(out)).ok() == kept;
        if self.need_lock().is_ok() {
            if !has_arrived {
                self.forget(path, &record.files)?;
            }
            store::remove(&mark)?;
        }
        Ok(!has_arrived)
    }

    /// Writes the record, and then has `hand_over` write `out`. A crash between the two leaves a mark by which
    /// the next command tells whether the file arrived.
    pub(super) fn record<T>(
        &self,
        path: &str,
        record: &Record,
        out: Option<&Path>,
        hand_over: impl FnOnce() -> Fallible<T>,
    ) -> Fallible<T> {
        let path = self.folder.join(path);
        let mark = path.with_extension(UNFINISHED);
        let write = || {
            match out {
                Some(out) => store::write(
                    &mark,
                    [std::path::absolute(out)
                        .unwrap_or_else(|_| out.to_owned())
                        .to_string_lossy()
                        .as_bytes()],
                )?,
                None => store::remove(&mark)?,
            }
            store::write(&path, [record.to_json()])?;
            hand_over()
        };
        let outcome = write();
        if outcome.is_err() {
            self.forget(&path, &record.files)?;
        }
        store::remove(&mark)?;
        outcome
    }

    fn forget(&self, record: &Path, files: &[String]) -> Fallible<()> {
        store::remove(record)?;
        files.iter().try_for_each(|name| store::remove(&record.with_file_name(store::portable(name))))
    }

    /// Forgets the last sync to a tracker, so that its activities are new again.
    pub fn undo(&mut self, target: Target) -> Fallible<Option<PastDelivery>> {
        self.need_lock()?;
        let mut deliveries = self.deliveries(target)?;
        let Some(last) = deliveries.past.pop() else { return Ok(None) };
        store::remove(&self.folder.join(deliveries.record_path(last.number)))?;
        last.files.iter().try_for_each(|path| store::remove(&self.folder.join(path)))?;
        Ok(Some(last))
    }
}

impl Record {
    pub fn as_past(&self, folder: &str, number: usize) -> PastDelivery {
        let files = self.files.iter().map(|name| format!("{folder}/{}", store::portable(name))).collect();
        PastDelivery {
            number,
            date: self.date.clone(),
            target: self.target.clone(),
            activities: self.written,
            files,
        }
    }

    /// With one row on each line, so that it can be read and compared.
    fn to_json(&self) -> Vec<u8> {
        let mut json = serde_json::to_vec(self).expect("it holds only numbers and texts");
        json.pop();
        json.extend(br#","rows":["#);
        for (count, row) in self.rows.iter().enumerate() {
            json.extend(if count == 0 { &b"\n"[..] } else { b",\n" });
            let Delivered { account, figures, ticker, isin, broker_id, records, category } = row;
            match category {
                Some(category) => serde_json::to_writer(
                    &mut json,
                    &(account, figures, ticker, isin, broker_id, records, category),
                ),
                None => {
                    serde_json::to_writer(&mut json, &(account, figures, ticker, isin, broker_id, records))
                }
            }
            .expect("it writes to memory");
        }
        json.extend(b"\n]}\n");
        json
    }
}
