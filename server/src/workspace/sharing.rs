//! What an agent reads only once the person has shared it: the files of a book, and dropped ones. It goes by
//! resolved path, and lasts until it is taken back or the app closes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bxp_engine::config::Template;
use bxp_engine::diagnostic::Diagnostic;
use bxp_engine::run::book_around;

use super::reach::{map_files, resolve, unusual_files};
use super::{Snapshot, Trace, Workspace};
use crate::caller::Caller;
use crate::events::Event;
use crate::refusal::Refusal;

const WITHHELD: &str = "this is about a file of the person's book, which they have not shared";

#[derive(Clone, Default)]
pub struct Sharing {
    /// Books' folders, and single files.
    shared: BTreeSet<PathBuf>,
    /// For each config, the places in books that a draft of it has named. A page keeps a preview after its
    /// template has changed, so they are never forgotten.
    previewed: BTreeSet<(PathBuf, PathBuf)>,
}

impl Sharing {
    pub fn shared(&self) -> impl Iterator<Item = &PathBuf> {
        self.shared.iter()
    }

    /// `place` is resolved.
    pub fn covers(&self, place: &Path) -> bool {
        self.shared.iter().any(|shared| place.starts_with(shared))
    }
}

/// What an agent is told in place of rows. The commands that may wait for an answer ask the person instead.
pub fn not_shared(what: &str) -> Refusal {
    Refusal::bad_call(format!(
        "{what} records that the person has not shared. For those of their book, `dry_run` and `get_book` ask them."
    ))
}

impl Snapshot {
    /// Where in books these templates read.
    pub(super) fn private_reads<'a>(
        &self,
        templates: impl IntoIterator<Item = &'a Arc<Template>>,
    ) -> Vec<PathBuf> {
        let named = |template: &Arc<Template>| {
            let inputs = self.folder().join(&template.data_dir);
            let maps = map_files(template).map(|path| self.folder().join(path));
            // Archives and workbooks are opened whatever their names end in, so every link counts.
            Vec::from_iter(unusual_files(&inputs).chain(maps).chain([inputs.clone()]))
        };
        let places = BTreeSet::from_iter(templates.into_iter().flat_map(named).map(|path| resolve(&path)));
        places.into_iter().filter(|place| book_around(place).is_some()).collect()
    }

    /// The first book that these templates would read, and that is not shared.
    pub fn unshared_book<'a>(
        &self,
        templates: impl IntoIterator<Item = &'a Arc<Template>>,
    ) -> Option<PathBuf> {
        book_around(self.private_reads(templates).iter().find(|place| !self.sharing.covers(place))?)
    }

    pub fn may_show(&self, run: &Trace, caller: Caller) -> bool {
        caller == Caller::Person || run.private_reads.iter().all(|place| self.sharing.covers(place))
    }

    /// The last run, unless it has read what the caller may not.
    pub fn last_run_for(&self, caller: Caller) -> Result<Option<&Arc<Trace>>, Refusal> {
        match &self.last_run {
            Some(run) if !self.may_show(run, caller) => Err(not_shared("The last run has read")),
            run => Ok(run.as_ref()),
        }
    }

    /// Whether CONFIG or RUNNER may be showing rows that are not shared.
    pub fn shows_unshared_rows(&self) -> bool {
        let mut previewed =
            self.sharing.previewed.iter().filter(|(config, _)| Some(config) == self.path.as_ref());
        previewed.any(|(_, place)| !self.sharing.covers(place))
            || self.unshared_book(&self.draft.loaded.config.templates).is_some()
            || self.last_run_for(Caller::Agent).is_err()
    }

    pub(super) fn note_previewed(&mut self) {
        let places = self.private_reads(&self.draft.loaded.config.templates);
        if let Some(config) = self.path.clone().filter(|_| !places.is_empty()) {
            Arc::make_mut(&mut self.sharing)
                .previewed
                .extend(places.into_iter().map(|it| (config.clone(), it)));
        }
    }

    /// Those that come from looking into files may quote them.
    pub fn findings_for(&self, caller: Caller) -> Vec<Diagnostic> {
        let (mut findings, loaded) = (self.findings.to_vec(), &self.draft.loaded);
        let about_files = findings.get_mut(loaded.diagnostics.len()..).unwrap_or_default();
        if caller != Caller::Person
            && !about_files.is_empty()
            && self.unshared_book(&loaded.config.templates).is_some()
        {
            for finding in about_files {
                let withheld = Diagnostic::new(finding.severity, finding.code, WITHHELD);
                *finding =
                    Diagnostic { position: finding.position, ..withheld.at_path(finding.path.clone()) };
            }
        }
        findings
    }
}

impl Workspace {
    pub fn share(&self, place: &Path) {
        self.change_sharing(|shared| _ = shared.insert(resolve(place)));
    }

    /// Without a place, all of them.
    pub fn stop_sharing(&self, place: Option<&Path>) {
        self.change_sharing(|shared| shared.retain(|own| place.is_some_and(|place| *own != resolve(place))));
    }

    fn change_sharing(&self, change: impl FnOnce(&mut BTreeSet<PathBuf>)) {
        self.amend(|next| change(&mut Arc::make_mut(&mut next.sharing).shared));
        self.events.send(Event::Settings);
    }
}
