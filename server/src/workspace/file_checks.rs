//! The findings that need the file system, renewed with each edit.

use std::time::Duration;

use bxp_engine::config::{Config, Loaded, check_files};

use super::{Snapshot, Workspace};

const PATIENCE: Duration = Duration::from_secs(2);

impl Workspace {
    pub(super) fn check(&self, next: &mut Snapshot) {
        let loaded = &next.draft.loaded;
        let mut found = Vec::new();
        if !next.file_checks_off {
            // What an agent may not read is not looked for either: the finding would tell what is there.
            let mut templates = loaded.config.templates.clone();
            templates
                .retain(|template| next.awaits_approval(template).map(|note| found.push(note)).is_none());
            let readable = Loaded { config: Config { templates }, ..Loaded::default() };
            found.extend(check_files(&readable, next.folder(), PATIENCE));
        }
        if let Some(document) = &loaded.document {
            found.iter_mut().for_each(|finding| document.place(finding));
        }
        next.file_checks_off |= found.iter().any(|finding| finding.code == "fs.timeout");
        next.findings = loaded.diagnostics.iter().cloned().chain(found).collect();
    }
}
