//! The draft is always running: each template on show is dry-run on a sample at once, and then in full.
//! A preview is no run. It writes nothing, and leaves the last run alone.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fs, thread};

use bxp_engine::config::{Config, MapSource, Template};
use bxp_engine::diagnostic::Diagnostic;
use bxp_engine::run::{Control, FileReport, Replay, Report, RowView, Run, Storage};
use parking_lot::Mutex;
use tokio::sync::watch;

use crate::App;
use crate::events::{Event, Events};
use crate::workspace::Snapshot;

const SAMPLE_BYTES: usize = 64 << 10;
const RECORDS_SHOWN: usize = 100;
const PREVIEWS_KEPT: usize = 16;
/// How long a view waits for a sample. One that takes longer is announced when it is ready.
const MOMENT: Duration = Duration::from_millis(20);
/// Edits in quick succession start no full pass each.
const PAUSE_BEFORE_FULL_PASS: Duration = Duration::from_millis(150);

/// What one pass over a template's inputs found.
pub struct Outcome {
    pub template: Arc<Template>,
    pub report: Report,
    pub excerpt: Arc<Excerpt>,
}

/// The first records, with what they write.
pub struct Excerpt {
    /// Of all inputs, each once.
    pub input_headers: Vec<String>,
    pub output_headers: Vec<String>,
    /// Each with its input's name.
    pub records: Vec<(String, RowView)>,
}

impl Outcome {
    /// `config` stands in for the snapshot's own.
    pub fn of_sample(config: &Config, snapshot: &Snapshot, template: &Arc<Template>) -> Self {
        Self::of(Run { config, sample: Some(SAMPLE_BYTES), ..snapshot.run_on(Storage::DryRun) }, template)
    }

    fn of(run: Run<'_>, template: &Arc<Template>) -> Self {
        let report = Run { template: Some(&template.id), keep_rows: true, ..run }.execute();
        let output_headers = template.output_schema.keys().cloned().collect();
        let mut excerpt = Excerpt { input_headers: Vec::new(), output_headers, records: Vec::new() };
        for (file, replay) in replays(&report) {
            let unseen = replay.headers().iter().filter(|header| !excerpt.input_headers.contains(header));
            excerpt.input_headers.extend(unseen.cloned().collect::<Vec<_>>());
            let rows = replay.rows(0..RECORDS_SHOWN - excerpt.records.len()).unwrap_or_default();
            excerpt.records.extend(rows.into_iter().map(|row| (file.input.clone(), row)));
        }
        Self { template: Arc::clone(template), report, excerpt: Arc::new(excerpt) }
    }

    pub fn files(&self) -> impl Iterator<Item = &FileReport> {
        self.report.templates.iter().flat_map(|template| &template.files)
    }

    pub fn replays(&self) -> impl Iterator<Item = (&FileReport, &Arc<Replay>)> {
        replays(&self.report)
    }

    pub fn is_sample(&self) -> bool {
        self.files().any(|file| file.is_partial)
    }

    pub fn taken_by_rule(&self, rule: usize) -> u64 {
        self.files().filter_map(|file| file.taken_by_rule.get(rule)).sum()
    }

    /// Without those on skipped and unmatched rows, which rule coverage shows.
    pub fn findings(&self) -> impl Iterator<Item = &Diagnostic> {
        self.report
            .all_diagnostics()
            .filter(|finding| !matches!(&*finding.code, "rows.skipped" | "rows.unmatched"))
    }
}

fn replays(report: &Report) -> impl Iterator<Item = (&FileReport, &Arc<Replay>)> {
    let files = report.templates.iter().flat_map(|template| &template.files);
    files.filter_map(|file| Some((file, file.replay.as_ref()?)))
}

/// One template of one draft.
pub struct Preview {
    config: Option<PathBuf>,
    template: String,
    revision: u64,
    text: Arc<str>,
    inputs: u64,
    control: Arc<Control>,
    outcome: watch::Receiver<Option<Arc<Outcome>>>,
    /// What the draft gave before its last edit.
    pub before: Option<Arc<Excerpt>>,
}

impl Preview {
    fn start(snapshot: &Arc<Snapshot>, template: &Arc<Template>, inputs: u64, events: Events) -> Self {
        let (sender, outcome) = watch::channel(None);
        let control = Arc::<Control>::default();
        let (shown, subject, shared) = (Arc::clone(snapshot), Arc::clone(template), Arc::clone(&control));
        let started = Instant::now();
        // If no thread starts the sender is dropped, and there is no outcome.
        let _ = thread::Builder::new().name("preview".to_owned()).spawn(move || {
            for sample in [Some(SAMPLE_BYTES), None] {
                let run = shown.run_on(Storage::DryRun);
                let outcome = Outcome::of(Run { sample, control: Arc::clone(&shared), ..run }, &subject);
                if shared.is_cancelled() {
                    break;
                }
                let is_final = sample.is_none() || !outcome.is_sample();
                sender.send_replace(Some(Arc::new(outcome)));
                if started.elapsed() >= MOMENT {
                    events.send(Event::Preview);
                }
                if is_final {
                    break;
                }
                thread::sleep(PAUSE_BEFORE_FULL_PASS);
            }
        });
        Self {
            config: snapshot.path.clone(),
            template: template.id.clone(),
            revision: snapshot.revision,
            text: Arc::clone(&snapshot.draft.text),
            inputs,
            control,
            outcome,
            before: None,
        }
    }

    /// The best so far.
    pub fn now(&self) -> Option<Arc<Outcome>> {
        self.outcome.borrow().clone()
    }

    /// Waits for the first outcome. `None` if a later draft has overtaken it.
    pub async fn first(&self) -> Option<Arc<Outcome>> {
        self.outcome.clone().wait_for(Option::is_some).await.ok()?.clone()
    }

    /// The first outcome, if it comes too soon for anyone to notice the wait.
    pub async fn soon(&self) -> Option<Arc<Outcome>> {
        tokio::time::timeout(MOMENT, self.first()).await.ok()?
    }

    /// Waits for all rows.
    pub async fn last(&self) -> Option<Arc<Outcome>> {
        let mut outcome = self.outcome.clone();
        while outcome.changed().await.is_ok() {}
        self.now()
    }

    fn excerpt(&self) -> Option<Arc<Excerpt>> {
        self.now().map(|outcome| Arc::clone(&outcome.excerpt)).or_else(|| self.before.clone())
    }
}

impl Drop for Preview {
    fn drop(&mut self) {
        self.control.cancel();
    }
}

/// Why a template has no preview.
pub enum Obstacle {
    HasErrors,
    MayNotRead(Box<Diagnostic>),
}

/// The latest preview of each template, oldest first.
#[derive(Default)]
pub struct Previews(Mutex<Vec<Arc<Preview>>>);

impl Previews {
    /// The last that a template gave, also while it has errors.
    pub fn last_excerpt(&self, snapshot: &Snapshot, template: &str) -> Option<Arc<Excerpt>> {
        let previews = self.0.lock();
        previews.iter().find(|own| own.config == snapshot.path && own.template == template)?.excerpt()
    }
}

impl App {
    /// Starts it, unless it has been started for this draft and these inputs. It looks at the file system.
    pub fn preview(&self, snapshot: &Arc<Snapshot>, id: &str) -> Result<Arc<Preview>, Obstacle> {
        let template = snapshot.draft.loaded.config.template(id).ok_or(Obstacle::HasErrors)?;
        self.workspace.may_read(snapshot, template).map_err(Obstacle::MayNotRead)?;
        let inputs = stamp_of_inputs(snapshot.folder(), template);

        let mut previews = self.previews.0.lock();
        let earlier = previews.iter().find(|own| own.config == snapshot.path && own.template == id).cloned();
        let is_current = |own: &&Arc<Preview>| {
            own.revision > snapshot.revision || own.revision == snapshot.revision && own.inputs == inputs
        };
        if let Some(current) = earlier.as_ref().filter(is_current) {
            return Ok(Arc::clone(current));
        }
        let mut preview = Preview::start(snapshot, template, inputs, self.events.clone());
        if let Some(earlier) = earlier {
            earlier.control.cancel();
            preview.before =
                if earlier.text == preview.text { earlier.before.clone() } else { earlier.excerpt() };
        }
        previews.retain(|own| own.config == snapshot.path && own.template != id);
        previews.iter().filter(|own| own.revision < snapshot.revision).for_each(|own| own.control.cancel());
        if previews.len() >= PREVIEWS_KEPT {
            previews.remove(0);
        }
        let preview = Arc::new(preview);
        previews.push(Arc::clone(&preview));
        Ok(preview)
    }
}

/// Changes when a file that the template may read comes, goes or changes.
fn stamp_of_inputs(folder: &Path, template: &Template) -> u64 {
    let listed = fs::read_dir(folder.join(&template.data_dir)).into_iter().flatten().flatten();
    let maps = template.maps.values().filter_map(|source| match source {
        MapSource::File(path) => Some(folder.join(path)),
        MapSource::Inline(_) => None,
    });
    let (reads_containers, ending) = (
        template.zip_input.is_some() || template.xlsx_sheet.is_some(),
        template.file_pattern_in.to_lowercase(),
    );
    let inputs = listed.filter(|entry| {
        reads_containers || entry.file_name().to_string_lossy().to_lowercase().ends_with(&ending)
    });
    let mut hasher = DefaultHasher::new();
    for path in inputs.map(|entry| entry.path()).chain(maps) {
        let state = fs::metadata(&path).ok().filter(fs::Metadata::is_file);
        state.map(|file| (path, file.len(), file.modified().ok())).hash(&mut hasher);
    }
    hasher.finish()
}
