//! The findings that need the file system.

use std::time::Duration;

use bxp_engine::config::{Config, Loaded, Template, check_files};
use bxp_engine::diagnostic::{Code, Diagnostic};

use super::Snapshot;

const PATIENCE: Duration = Duration::from_secs(2);

/// The last look at the file system. It may open workbooks, which is too slow to do for every edit.
#[derive(Clone, Default)]
pub(super) struct FileFindings {
    /// The settings that they depend on.
    basis: String,
    found: Vec<Diagnostic>,
}

fn file_settings(template: &Template) -> String {
    let Template {
        id, data_dir, output_dir, file_pattern_in, file_pattern_out, xlsx_sheet, zip_input, ..
    } = template;
    let maps: Vec<_> = super::reach::map_files(template).collect();
    format!(
        "{:?}",
        (id, data_dir, output_dir, file_pattern_in, file_pattern_out, xlsx_sheet, zip_input, maps)
    )
}

impl Snapshot {
    /// Renews `findings`, and looks at the file system even if no path has changed.
    pub(super) fn check_afresh(&mut self) {
        self.file_findings = FileFindings::default();
        self.check();
    }

    /// Renews `findings`. An error is always looked into again, because it stands in the way of a save.
    pub(super) fn check(&mut self) {
        self.note_previewed();
        let loaded = &self.draft.loaded;
        let mut found = Vec::new();
        // What an agent may not read is not looked into either: the finding would tell what is there.
        let mut templates = loaded.config.templates.clone();
        templates.retain(|template| self.awaits_approval(template).map(|note| found.push(note)).is_none());
        let basis: String = templates.iter().map(|template| file_settings(template)).collect();
        let last = &self.file_findings;
        if self.file_checks_off {
            self.file_findings = FileFindings::default();
        } else if basis != last.basis || last.found.iter().any(Diagnostic::is_error) {
            let readable = Loaded {
                document: loaded.document.clone(),
                config: Config { templates },
                ..Loaded::default()
            };
            self.file_findings =
                FileFindings { basis, found: check_files(&readable, self.folder(), PATIENCE) };
        }
        found.extend(self.file_findings.found.iter().cloned());
        if let Some(document) = &loaded.document {
            for finding in &mut found {
                finding.position = None;
                document.place(finding);
            }
        }
        self.file_checks_off |= found.iter().any(|finding| finding.code == Code::FsTimeout);
        self.findings = loaded.diagnostics.iter().cloned().chain(found).collect();
    }
}
