//! Gives a tracker each activity exactly once.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::deliveries::{Delivered, Deliveries, Record};
use super::difference::{self, Change, Difference, Sides};
use super::{Book, History, PastDelivery, store};
use crate::diagnostic::{Code, Diagnostic, Fallible, Remedy, Severity};
use crate::ledger::{Continuation, Day, JournalState, NumberFormat, Summary, Target, TargetOptions, Written};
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
    /// Those that an earlier sync has shown. Among the findings of `written`, one note counts them.
    pub known_warnings: Vec<Diagnostic>,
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

/// The history beside what one tracker has had.
struct Compared {
    deliveries: Deliveries,
    /// One for each of the ledger's entries.
    now: Vec<Delivered>,
    difference: Difference,
}

impl Book {
    /// An export with an error stops it, since that file's activities would seem to be gone.
    fn compare(&self, history: &History, target: Target) -> Fallible<Compared> {
        if let Some(error) = history.findings().find(|finding| finding.is_error()) {
            return Err(error.clone().into());
        }
        let (deliveries, now) = std::thread::scope(|scope| {
            let reading = scope.spawn(|| self.deliveries(target));
            let now = history.rows();
            reading
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                .map(|deliveries| (deliveries, now))
        })?;
        let difference = difference::compare(&deliveries.rows, &now, target);
        Ok(Compared { deliveries, now, difference })
    }

    /// Changes nothing.
    pub fn plan(&self, history: &History, request: &SyncRequest) -> Fallible<Plan> {
        let target = request.target;
        let Compared { deliveries, now, difference: Difference { new, changed } } =
            self.compare(history, target)?;
        if deliveries.past.is_empty() && request.holds.is_none() {
            let message = format!(
                "this is the book's first sync to {}, so it does not know which activities the tracker has already",
                target.title()
            );
            return Err(Diagnostic::error(Code::BookFirstSync, message)
                .with_remedy(Remedy::SayWhatTrackerHas)
                .into());
        }
        let (had, new) = had_already(new, &now, &deliveries, request.holds);
        let changes = difference::describe(&changed, &deliveries.rows, &now, history);

        let (number, date) = (deliveries.next_number(), crate::date::today());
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
        let known_warnings = set_known_warnings_aside(&mut written, &deliveries.warnings);
        written.diagnostics.extend(pending(&changes).filter(|_| !request.accepts_changes));

        let accepted = if request.accepts_changes { &changed[..] } else { &[] };
        let record = Record {
            files: written.outputs.iter().map(|output| output.name(&file_name)).collect(),
            written: if written.outputs.is_empty() { 0 } else { new.len() },
            warnings,
            journal: continuation.journal,
            ..Record::of(target, now, &[&new[..], &had].concat(), accepted)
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
            known_warnings,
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
            let saved = library::save(
                &written.outputs,
                library::Unsaved::at(out),
                &originals,
                &mut written.diagnostics,
            )?;
            files = saved.into_iter().map(|output| (output.path, output.rows)).collect();
            Ok(())
        })?;
        let delivery = Some(plan.delivery.clone());
        Ok(Synced { plan, delivery, files })
    }

    /// Records that the listed changes have been made in the tracker, and delivers nothing.
    pub fn accept_changes(&mut self, history: &History, target: Target) -> Fallible<()> {
        self.need_lock()?;
        let Compared { deliveries, now, difference } = self.compare(history, target)?;
        if difference.changed.is_empty() {
            return Ok(());
        }
        let path = deliveries.record_path(deliveries.next_number());
        let Deliveries { warnings, journal, .. } = deliveries;
        let record = Record { warnings, journal, ..Record::of(target, now, &[], &difference.changed) };
        self.record(&path, &record, None, || Ok(()))
    }
}

impl Record {
    /// Says that from today the tracker has the activities at these `places` of `now`, and has had the `accepted` changes.
    fn of(target: Target, now: Vec<Delivered>, places: &[usize], accepted: &[Sides]) -> Self {
        let as_given = |row: Delivered| {
            Some(Delivered { category: row.category.filter(|_| target.writes_categories()), ..row })
        };
        let mut now: Vec<_> = now.into_iter().map(as_given).collect();
        let recorded = places.iter().chain(accepted.iter().flat_map(|sides| &sides.now));
        Self {
            version: store::FORMAT_VERSION,
            target: target.name().to_owned(),
            date: crate::date::today().to_string(),
            files: Vec::new(),
            written: 0,
            warnings: Vec::new(),
            replaces: accepted.iter().flat_map(|sides| sides.old.iter().copied()).collect(),
            journal: JournalState::default(),
            rows: recorded.filter_map(|&place| now[place].take()).collect(),
        }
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

/// Takes out the warnings that an earlier sync has shown, and leaves one note that counts them. A warning about
/// records that are left out stays, whenever a file is written without them.
fn set_known_warnings_aside(written: &mut Written, known: &[u64]) -> Vec<Diagnostic> {
    let has_file = !written.outputs.is_empty();
    let is_known = |found: &mut Diagnostic| {
        found.severity == Severity::Warning
            && !(has_file && found.leaves_rows_out())
            && known.contains(&mark(found))
    };
    let aside: Vec<_> = written.diagnostics.extract_if(.., is_known).collect();
    let message = match aside.len() {
        0 => return aside,
        1 => "a warning from an earlier sync still holds".to_owned(),
        count => format!("{count} warnings from earlier syncs still hold"),
    };
    let note = Diagnostic::note(Code::BookKnownWarnings, message);
    written.diagnostics.push(note.with_hint("`bxp-cli status` lists every warning"));
    aside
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
