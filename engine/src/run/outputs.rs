//! A template's output files, from their creation to their appearing.

use std::path::PathBuf;
use std::sync::Arc;

use super::folders::{Folders, unwritable};
use super::{Output, Run, Storage};
use crate::config::Template;
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::ledger::with_suffix;
use crate::sink::Destination;
use crate::source::{Bytes, Input};

pub struct Outputs<'a> {
    pub folders: &'a mut Folders,
    folder: PathBuf,
    identity: PathBuf,
    run: &'a Run<'a>,
    template: &'a Template,
    later: &'a [&'a Arc<Template>],
}

pub struct OpenOutput {
    name: String,
    path: PathBuf,
    /// For the warning that another output had its name.
    source: String,
    destination: Destination,
}

impl OpenOutput {
    pub fn write(&mut self, bytes: &[u8]) -> Fallible<()> {
        self.destination.write(bytes).map_err(|error| unwritable(&self.path, &error))
    }
}

impl<'a> Outputs<'a> {
    pub fn new(
        run: &'a Run<'a>,
        template: &'a Template,
        later: &'a [&'a Arc<Template>],
        folders: &'a mut Folders,
    ) -> Self {
        let folder = run.output_folder(template);
        let identity = folders.identity(&folder);
        Self { folders, folder, identity, run, template, later }
    }

    pub fn exists(&self, name: &str) -> bool {
        self.folders.exists(&self.folders.path(&self.folder, name))
    }

    /// What is there under that name now, as far as that bears on the run.
    pub fn earlier(&self, name: &str) -> Option<Bytes> {
        let path = self.folders.path(&self.folder, name);
        self.folders.read(&path).ok().filter(|_| !self.are_only_listed())
    }

    pub fn label(&self, name: &str) -> String {
        self.folders.path(&self.folder, name).display().to_string()
    }

    pub fn remove(&mut self, name: &str) -> Fallible<Option<Diagnostic>> {
        self.folders.remove(&self.folder, name)
    }

    /// Whether the run only finds out which files it would write, and converts nothing.
    pub fn are_only_listed(&self) -> bool {
        matches!(self.run.storage, Storage::ListOnly)
    }

    /// `input` is what it is made from; the combined file has none. A `suffix` makes it a further file,
    /// which is replaced whenever the first is written.
    pub fn create(&self, name: &str, suffix: &str, input: Option<&Input>) -> Fallible<OpenOutput> {
        let may_replace = !self.run.fresh || input.is_none() || !suffix.is_empty();
        let name = with_suffix(name, suffix);
        let from = input.map(|input| format!("'{}' by ", input.label)).unwrap_or_default();
        let source = format!("{from}template '{}'", self.template.id);
        let path = self.folders.path(&self.folder, &name);
        let is_read_later = self.later.iter().any(|later| {
            name.ends_with(&later.file_pattern_in)
                && self.folders.identity(&self.run.input_folder(later)) == self.identity
        });
        let destination = self
            .folders
            .create(&path, may_replace, is_read_later)
            .map_err(|error| unwritable(&path, &error))?;
        Ok(OpenOutput { name, path, source, destination })
    }

    pub fn commit(
        &mut self,
        output: OpenOutput,
        rows: u64,
        findings: &mut Vec<Diagnostic>,
    ) -> Fallible<Output> {
        let OpenOutput { name, path, source, destination } = output;
        let content = destination.commit().map_err(|error| unwritable(&path, &error))?;
        if let Some(earlier) = self.folders.record(&self.identity, &name, content.clone(), &source) {
            let message =
                format!("the output from {source} replaces the one that this run made from {earlier}");
            let warning = Diagnostic::warning(Code::OutputReplaced, message)
                .with_hint("give each template its own file_pattern_out");
            findings.push(warning.in_file(path.display().to_string()));
        }
        Ok(Output { path, rows, content: content.filter(|_| matches!(self.run.storage, Storage::Memory(_))) })
    }
}
