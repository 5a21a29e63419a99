//! A template's output files, from their creation to their appearing.

use std::path::PathBuf;
use std::sync::Arc;

use super::folders::{Folders, unwritable};
use super::{Output, Run, Storage};
use crate::config::Template;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::sink::Destination;

pub struct Outputs<'a> {
    pub folders: &'a mut Folders,
    folder: PathBuf,
    identity: PathBuf,
    run: &'a Run<'a>,
    later: &'a [&'a Arc<Template>],
}

pub struct OpenOutput {
    name: String,
    path: PathBuf,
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
        template: &Template,
        later: &'a [&'a Arc<Template>],
        folders: &'a mut Folders,
    ) -> Self {
        let folder = run.output_folder(template);
        let identity = folders.identity(&folder);
        Self { folders, folder, identity, run, later }
    }

    pub fn exists(&self, name: &str) -> bool {
        self.folders.exists(&self.folders.path(&self.folder, name))
    }

    pub fn create(&self, name: String, may_replace: bool) -> Fallible<OpenOutput> {
        let path = self.folders.path(&self.folder, &name);
        let is_read_later = self.later.iter().any(|later| {
            name.ends_with(&later.file_pattern_in)
                && self.folders.identity(&self.run.input_folder(later)) == self.identity
        });
        let destination = self
            .folders
            .create(&path, may_replace, is_read_later)
            .map_err(|error| unwritable(&path, &error))?;
        Ok(OpenOutput { name, path, destination })
    }

    /// `source` is what it was made from, for the warning that another output had its name.
    pub fn commit(
        &mut self,
        output: OpenOutput,
        rows: u64,
        source: &str,
        findings: &mut Vec<Diagnostic>,
    ) -> Fallible<Output> {
        let OpenOutput { name, path, destination } = output;
        let content = destination.commit().map_err(|error| unwritable(&path, &error))?;
        if let Some(earlier) = self.folders.record(&self.identity, &name, content.clone(), source) {
            let message =
                format!("the output from {source} replaces the one that this run made from {earlier}");
            let warning = Diagnostic::warning("output.replaced", message)
                .with_hint("give each template its own file_pattern_out");
            findings.push(warning.in_file(path.display().to_string()));
        }
        Ok(Output { path, rows, content: content.filter(|_| matches!(self.run.storage, Storage::Memory(_))) })
    }
}
