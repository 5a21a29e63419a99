//! Gives a tracker each activity exactly once.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::deliveries::{Delivered, Deliveries, Record};
use super::difference::{self, Change, Difference};
use super::{Book, History, PastDelivery, store};
use crate::diagnostic::{Code, Diagnostic, Fallible, Remedy, Severity};
use crate::ledger::{Continuation, Day, NumberFormat, Summary, Target, TargetOptions, Written};
use crate::library::{self, Originals};

/// What a tracker holds from before the book.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    Nothing,
    /// Including that day.
    UpTo(Day),
}

#[derive(Clone, Debug)]
pub struct SyncRequest {
    pub target: Target,
    pub number_format: Option<NumberFormat>,
    /// The first sync to a tracker needs it.
    pub holds: Option<Holds>,
    /// The listed changes have been made in the tracker.
    pub accepts_changes: bool,
    /// Where the file goes, besides `imports/`. A folder gets it under the name that it has there.
    pub out: Option<PathBuf>,
}

impl SyncRequest {
    pub fn to(target: Target) -> Self {
        Self { target, number_format: None, holds: None, accepts_changes: false, out: None }
    }
}

/// What a sync would do.
pub struct Plan {
    /// The places of the new activities among the ledger's entries.
    pub new: Vec<usize>,
    /// How many the tracker is said to have already.
    pub had: usize,
    pub changes: Vec<Change>,
    /// Of the new activities alone. It has no outputs if they give the tracker no row.
    pub written: Written,
    /// The name of the first output in `imports/`.
    pub file_name: String,
    out: Option<PathBuf>,
    record_path: String,
    delivery: PastDelivery,
    record: Record,
}

pub struct Synced {
    pub plan: Plan,
    /// `None` if there was nothing to record.
    pub delivery: Option<PastDelivery>,
    /// The files to import, with their rows.
    pub files: Vec<(PathBuf, u64)>,
}

impl Book {
    /// Changes nothing. An export with an error stops it, since that file's rows would seem to be gone.
    pub fn plan(&self, history: &History, request: &SyncRequest) -> Fallible<Plan> {
        if let Some(error) = history.findings().find(|finding| finding.is_error()) {
            return Err(error.clone().into());
        }
        let target = request.target;
        let (deliveries, now) = std::thread::scope(|scope| {
            let reading = scope.spawn(|| self.deliveries(target));
            let now = history.rows();
            reading
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                .map(|deliveries| (deliveries, now))
        })?;
        if deliveries.past.is_empty() && request.holds.is_none() {
            let message = format!(
                "this is the book's first sync to {}, so it does not know which activities the tracker has already",
                target.title()
            );
            return Err(Diagnostic::error(Code::BookFirstSync, message)
                .with_remedy(Remedy::SayWhatTrackerHas)
                .into());
        }
        let Difference { new, changed } = difference::compare(&deliveries.rows, &now, target);
        let (had, new) = had_already(new, &now, &deliveries, request.holds);
        let changes = difference::describe(&changed, &deliveries.rows, &now, history);

        let (number, date) = (deliveries.next_number(), crate::date::today().to_string());
        let asked = request
            .out
            .as_deref()
            .filter(|out| !out.is_dir())
            .and_then(Path::file_name)
            .map(|name| name.to_string_lossy());
        let extension = target.for_file(asked.as_deref().unwrap_or_default()).extension();
        let file_name = format!("{}-{number:04}-{date}.{extension}", target.tracker());
        let options = TargetOptions {
            file_name: asked.map_or(file_name.clone(), Into::into),
            number_format: request.number_format,
            only: Some(new.clone()),
        };
        let account_keys = history.account_keys().map(str::to_owned).collect();
        let mut continuation =
            Continuation { had: had.clone(), account_keys, journal: deliveries.journal.clone() };
        let mut written = history.write(&new, target, &options, &mut continuation);
        if written.outputs.iter().all(|output| output.rows == 0) {
            written.outputs.clear();
        }
        let warnings = history.findings().filter(|it| it.severity == Severity::Warning).map(mark).collect();
        set_known_warnings_aside(&mut written, &deliveries.warnings);
        written.diagnostics.extend(pending(&changes).filter(|_| !request.accepts_changes));

        let accepted = changed.iter().filter(|_| request.accepts_changes);
        let recorded = new.iter().chain(&had).chain(accepted.clone().flat_map(|sides| &sides.now));
        let as_given = |row: Delivered| {
            Some(Delivered { category: row.category.filter(|_| target.writes_categories()), ..row })
        };
        let mut now: Vec<_> = now.into_iter().map(as_given).collect();
        let record = Record {
            version: store::FORMAT_VERSION,
            target: target.name().to_owned(),
            date,
            files: written.outputs.iter().map(|output| output.name(&file_name)).collect(),
            written: if written.outputs.is_empty() { 0 } else { new.len() },
            warnings,
            replaces: accepted.flat_map(|sides| sides.old.iter().copied()).collect(),
            journal: continuation.journal,
            rows: recorded.filter_map(|&place| now[place].take()).collect(),
        };
        let out =
            request.out.as_ref().map(|out| if out.is_dir() { out.join(&file_name) } else { out.clone() });
        let delivery = record.as_past(&deliveries.folder, number);
        Ok(Plan {
            delivery,
            new,
            had: had.len(),
            changes,
            written,
            file_name,
            out,
            record_path: deliveries.record_path(number),
            record,
        })
    }

    /// Writes what the tracker has not had, and records it. Either both happen or neither.
    pub fn sync(&mut self, history: &History, request: &SyncRequest) -> Fallible<Synced> {
        self.need_lock()?;
        let mut plan = self.plan(history, request)?;
        let Plan { record, record_path, written, file_name, delivery, out, .. } = &mut plan;
        let is_first = delivery.number == 1;
        if record.rows.is_empty() && record.replaces.is_empty() && record.files.is_empty() && !is_first {
            return Ok(Synced { plan, delivery: None, files: Vec::new() });
        }
        let mut files = Vec::new();
        for output in &written.outputs {
            let path = self.folder.join(&*record_path).with_file_name(output.name(file_name));
            store::write(&path, &output.pieces)?;
            files.push((path, output.rows));
        }
        let out = out.as_deref().filter(|_| !written.outputs.is_empty());
        self.record(record_path, record, out, || {
            let Some(out) = out else { return Ok(()) };
            let originals = Originals {
                inputs: &[],
                paths: &[self.folder.join(super::CONFIG)],
                options: &history.options,
            };
            let saved = library::save(&written.outputs, out, &originals, &mut written.diagnostics)?;
            files = saved.into_iter().map(|output| (output.path, output.rows)).collect();
            Ok(())
        })?;
        let delivery = Some(plan.delivery.clone());
        Ok(Synced { plan, delivery, files })
    }

    /// Records that the listed changes have been made in the tracker, and delivers nothing.
    pub fn accept_changes(&mut self, history: &History, target: Target) -> Fallible<()> {
        self.need_lock()?;
        let request = SyncRequest { accepts_changes: true, ..SyncRequest::to(target) };
        let Plan { new, mut record, record_path, .. } = self.plan(history, &request)?;
        if record.replaces.is_empty() {
            return Ok(());
        }
        // The new rows come first in a record.
        record.rows.drain(..new.len());
        let Deliveries { warnings, journal, .. } = self.deliveries(target)?;
        let record = Record { files: Vec::new(), written: 0, warnings, journal, ..record };
        self.record(&record_path, &record, None, || Ok(()))
    }
}

impl History {
    /// Only the entries at `places`, with the findings of the whole book.
    fn write(
        &self,
        places: &[usize],
        target: Target,
        options: &TargetOptions,
        continuation: &mut Continuation,
    ) -> Written {
        let ledger = &self.import.ledger;
        let mut written = ledger.write_after(target, options, continuation);
        written.diagnostics.splice(..0, self.findings.iter().chain(self.import.diagnostics()).cloned());
        // Overlaps, and the notes of ten years, would bury what is new.
        written.diagnostics.retain(|found| found.code != Code::ActivityMerged);
        let files: HashSet<_> =
            places.iter().filter_map(|&place| ledger.entry_at(place)).map(|entry| entry.file()).collect();
        written.diagnostics.retain(|found| {
            found.severity != Severity::Note
                || found.file.as_deref().map_or(!places.is_empty(), |file| files.contains(file))
        });
        written
    }
}

impl Plan {
    /// Of the whole history, but for what the tracker leaves out or adapts, and the steps of the import.
    pub fn summary(&self) -> &Summary {
        &self.written.summary
    }
}

/// Parts the rows that the tracker holds from before the book from those that it lacks. Once an account has
/// been delivered, a day holds only for what is older than all of that: a backdated row must come through.
fn had_already(
    new: Vec<usize>,
    now: &[Delivered],
    deliveries: &Deliveries,
    holds: Option<Holds>,
) -> (Vec<usize>, Vec<usize>) {
    let Some(Holds::UpTo(last)) = holds else { return (Vec::new(), new) };
    let mut earliest = HashMap::<&str, &str>::default();
    for row in deliveries.rows.iter().flatten() {
        earliest.entry(&row.account).and_modify(|day| *day = (*day).min(row.day())).or_insert(row.day());
    }
    let last = last.to_string();
    new.into_iter().partition(|&place| {
        let row = &now[place];
        row.day() <= last.as_str()
            && earliest.get(row.account.as_str()).is_none_or(|first| row.day() < *first)
    })
}

/// The same for one warning in any month.
fn mark(warning: &Diagnostic) -> u64 {
    xxh3_64(format!("{} {}", warning.code, warning.headline()).as_bytes())
}

/// A warning that an earlier sync has shown becomes a part of one note. One about rows that are left out
/// stays as long as they are, whenever a file is written without them.
fn set_known_warnings_aside(written: &mut Written, known: &[u64]) {
    let (count, has_file) = (written.diagnostics.len(), !written.outputs.is_empty());
    written.diagnostics.retain(|found| {
        found.severity != Severity::Warning
            || has_file && found.leaves_rows_out()
            || !known.contains(&mark(found))
    });
    let message = match count - written.diagnostics.len() {
        0 => return,
        1 => "a warning from an earlier sync still holds".to_owned(),
        count => format!("{count} warnings from earlier syncs still hold"),
    };
    written
        .diagnostics
        .push(Diagnostic::note(Code::BookKnownWarnings, message).with_hint("the book's status lists them"));
}

fn pending(changes: &[Change]) -> Option<Diagnostic> {
    let message = match changes.iter().map(|change| change.before.len()).sum() {
        0 => return None,
        1 => "an activity has changed since the tracker got it, and is not sent again".to_owned(),
        count => {
            format!("{count} activities have changed since the tracker got them, and are not sent again")
        }
    };
    Some(Diagnostic::warning(Code::BookChanged, message).with_remedy(Remedy::AcceptChanges))
}
