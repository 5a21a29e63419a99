//! What a preview runs: its template, after the earlier ones that write its inputs.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::Arc;

use bxp_engine::config::{Config, Template};

use super::Obstacle;
use crate::workspace::{Snapshot, Workspace, map_files, resolve};

pub struct Chain {
    pub template: Arc<Template>,
    /// Ends with `template`.
    pub config: Config,
}

impl Chain {
    /// An earlier template that has errors, or may not read, is left out. What it wrote last is then read.
    pub fn leading_to(
        id: &str,
        config: &Config,
        snapshot: &Snapshot,
        workspace: &Workspace,
    ) -> Result<Self, Obstacle> {
        let mut backwards = config.templates.iter().rev().skip_while(|template| template.id != id);
        let template = Arc::clone(backwards.next().ok_or(Obstacle::HasErrors)?);
        workspace.may_read(snapshot, &template).map_err(Obstacle::MayNotRead)?;
        let mut templates = vec![Arc::clone(&template)];
        for earlier in backwards {
            if templates
                .iter()
                .any(|reader| earlier.feeds(reader, |path| resolve(&snapshot.folder().join(path))))
                && workspace.may_read(snapshot, earlier).is_ok()
            {
                templates.insert(0, Arc::clone(earlier));
            }
        }
        Ok(Self { template, config: Config { templates } })
    }

    /// Changes when a file that it may read comes, goes or changes.
    pub fn stamp_of_inputs(&self, folder: &Path) -> u64 {
        let mut hasher = DefaultHasher::new();
        for template in &self.config.templates {
            let reads_containers = template.zip_input.is_some() || template.xlsx_sheet.is_some();
            let ending = template.file_pattern_in.to_lowercase();
            let listed = fs::read_dir(folder.join(&template.data_dir)).into_iter().flatten().flatten();
            let inputs = listed.filter(|entry| {
                reads_containers || entry.file_name().to_string_lossy().to_lowercase().ends_with(&ending)
            });
            let maps = map_files(template).map(|path| folder.join(path));
            for path in inputs.map(|entry| entry.path()).chain(maps) {
                let state = fs::metadata(&path).ok().filter(fs::Metadata::is_file);
                state.map(|file| (path, file.len(), file.modified().ok())).hash(&mut hasher);
            }
        }
        hasher.finish()
    }
}
