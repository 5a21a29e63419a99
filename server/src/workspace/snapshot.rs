//! The workspace at one moment. It never changes, so it can be read without a lock.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bxp_engine::config::{self, Loaded, TEMPLATES};
use bxp_engine::diagnostic::Diagnostic;
use bxp_engine::document::Document;

use super::file_checks::FileFindings;
use super::reach::Reach;
use super::revisions::Revisions;
use super::{RecoveredDraft, RunMode, RunState, Sharing, Trace, Unapplied};
use crate::caller::Caller;
use crate::refusal::Refusal;

/// The config's text as the person sees it, and what it says.
#[derive(Default)]
pub struct Draft {
    pub text: Arc<str>,
    pub loaded: Loaded,
}

#[derive(Clone, Default)]
pub struct Snapshot {
    /// Absolute. `None` when nothing is open.
    pub path: Option<PathBuf>,
    /// Grows with each edit and load. A page sends it back with an edit.
    pub revision: u64,
    pub draft: Arc<Draft>,
    /// The file's text when it was loaded or saved.
    pub saved: Arc<str>,
    /// The draft's diagnostics, then those of the file system.
    pub findings: Arc<[Diagnostic]>,
    pub can_undo: bool,
    pub can_redo: bool,
    /// Another program has changed or removed the file, and the editor could not follow.
    pub changed_on_disk: bool,
    /// Edits that an earlier app left unsaved, to offer to the person.
    pub recovered: Option<Arc<RecoveredDraft>>,
    /// The one that was typed in last comes last.
    pub unapplied: Arc<[Unapplied]>,
    /// The expression that the person is trying out.
    pub playground: Arc<str>,
    /// What a run runs. Empty is all templates.
    pub active_template: String,
    pub load_error: Option<String>,
    pub save_error: Option<String>,
    /// A drive did not answer, so only `validate` and a save look at the file system.
    pub file_checks_off: bool,
    /// False for some other file that was opened, of which an agent learns nothing.
    pub is_config: bool,
    pub run: RunState,
    /// The run under way, or else the last one. It outlives a load, unlike `run`.
    pub last_run: Option<Arc<Trace>>,
    /// The one before it that came to its end.
    pub previous_run: Option<Arc<Trace>>,
    pub sharing: Arc<Sharing>,
    /// The file had templates when it was loaded. An empty `{}` may be any program's, and opens no folder to an agent.
    pub(super) owns_folder: bool,
    pub(super) revisions: Arc<Revisions>,
    pub(super) file_findings: FileFindings,
    /// The places that the file or the person named, or that the person has allowed.
    pub(super) vetted: Arc<HashSet<Reach>>,
    /// The places that an agent was the first to name. They outlive a load, so that a save does not vouch for them.
    pub(super) suspect: Arc<HashSet<Reach>>,
}

impl Snapshot {
    pub fn is_dirty(&self) -> bool {
        self.draft.text != self.saved
    }

    /// `None` when nothing is open, and after a syntax error.
    pub fn document(&self) -> Option<&Document> {
        self.draft.loaded.document.as_ref()
    }

    pub fn syntax_error(&self) -> Option<&Diagnostic> {
        self.draft.loaded.diagnostics.first().filter(|_| self.document().is_none())
    }

    /// The syntax error as one line.
    pub fn parse_error(&self) -> Option<String> {
        let error = self.syntax_error()?;
        let (line, column) = error.position.map_or((1, 1), |position| (position.line, position.column));
        Some(format!("JSON5 parse error at {line}:{column}: {}", explained(error)))
    }

    pub fn has_errors(&self) -> bool {
        self.findings.iter().any(Diagnostic::is_error)
    }

    /// Empty when nothing is open.
    pub fn path_text(&self) -> String {
        self.path.as_ref().map(|path| path.display().to_string()).unwrap_or_default()
    }

    /// Of the window and of a browser's tab.
    pub fn title(&self) -> String {
        let name = self.path.as_ref().and_then(|path| path.file_name());
        let mark = if self.is_dirty() { "• " } else { "" };
        name.map_or("BXP".to_owned(), |name| format!("{mark}{} – BXP", name.display()))
    }

    /// Where the config's relative paths start.
    pub fn folder(&self) -> &Path {
        self.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    /// `None` is all templates.
    pub fn selected_template(&self) -> Option<&str> {
        Some(self.active_template.as_str()).filter(|id| !id.is_empty())
    }

    /// Refuses an agent anything to do with a file that is not a config.
    pub fn open_to(&self, caller: Caller) -> Result<(), Refusal> {
        if self.is_config || self.path.is_none() || caller == Caller::Person {
            return Ok(());
        }
        Err(Refusal::bad_call(format!("The open file is not a BXP config: it has no `{TEMPLATES}`.")))
    }

    /// The id of the full run that is under way.
    pub fn full_run(&self) -> Option<u64> {
        self.last_run.as_ref().filter(|run| self.is_running() && run.mode == RunMode::Full).map(|run| run.id)
    }

    pub(super) fn is_same_work(&self, other: &Self) -> bool {
        self.revision == other.revision && self.active_template == other.active_template
    }

    pub(super) fn set_text(&mut self, text: Arc<str>) {
        self.revision += 1;
        self.draft = Arc::new(Draft { loaded: config::load(&text), text });
        Arc::make_mut(&mut self.revisions).record(self.revision, &self.draft);
        self.settle_unapplied(self.unapplied.to_vec());
        (self.load_error, self.save_error) = (None, None);
        self.is_config |= self.draft.looks_like_config();
        let exists = self.draft.loaded.template_ids().any(|id| id == self.active_template);
        if !exists && self.document().is_some() {
            self.active_template.clear();
        }
    }
}

/// A finding's message with its hint.
pub fn explained(finding: &Diagnostic) -> String {
    let headline = finding.headline();
    finding.hint.as_ref().map_or_else(|| headline.clone(), |hint| format!("{headline} ({hint})"))
}

impl Draft {
    pub(super) fn looks_like_config(&self) -> bool {
        if let Some(root) = self.loaded.document.as_ref().map(Document::root) {
            let only_maps = root.is_object() && root.entries().iter().all(|entry| entry.name() == "maps");
            return only_maps || root.get(TEMPLATES).is_some();
        }
        // Without a tree, the key has to stand as a key does, not inside some text that mentions it.
        let starts_with_key = |line: &str| {
            let rest =
                line.trim_start_matches(['\u{feff}', '{', ' ', '\t', '"', '\'']).strip_prefix(TEMPLATES);
            rest.is_some_and(|rest| rest.trim_start_matches(['"', '\'', ' ']).starts_with(':'))
        };
        self.text.trim_start_matches('\u{feff}').trim_start().starts_with(['{', '/'])
            && self.text.lines().any(starts_with_key)
    }
}
