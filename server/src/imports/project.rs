//! Puts a template and copies of its files where the editor can work on them.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use bxp_engine::library::Project;

use crate::private;
use crate::refusal::Refusal;
use crate::workspace::{create_file, explained, unused_name};

/// Makes a new folder under `BXP` in the home folder, and gives the path of its config.
pub fn create_project(project: &Project) -> Result<PathBuf, Refusal> {
    let home = std::env::home_dir().ok_or_else(|| Refusal::failed("there is no home folder; set HOME"))?;
    let folder = unused_name(&home.join("BXP"), &project.template, "");
    fill(&folder, project).map_err(|refusal| {
        // The refusal says what matters, whether or not the half-made folder can be removed.
        let _ = fs::remove_dir_all(&folder);
        Refusal::failed(format!("cannot set up '{}': {refusal}", folder.display()))
    })
}

fn fill(folder: &Path, project: &Project) -> Result<PathBuf, Refusal> {
    let exports = folder.join(Project::DATA_DIR);
    private::create_folder(&exports)?;
    for file in &project.files {
        let stem = portable(file.name.strip_suffix(&project.extension).unwrap_or(&file.name));
        let reader = file.bytes().and_then(|bytes| bytes.read_from(0));
        let mut reader = reader.map_err(|error| Refusal::failed(explained(&error)))?;
        io::copy(&mut reader, &mut File::create_new(unused_name(&exports, &stem, &project.extension))?)?;
    }
    let config = folder.join("bxp-cli.json");
    create_file(&config, &project.config)?;
    Ok(config)
}

/// A name that is one visible file on any system.
fn portable(stem: &str) -> String {
    let stem = stem.replace(|next: char| next.is_control() || r#"/\:*?"<>|"#.contains(next), "_");
    let stem = stem.trim_start_matches(['.', '~', ' ']);
    if stem.is_empty() { "export" } else { &stem[..stem.floor_char_boundary(200)] }.to_owned()
}
