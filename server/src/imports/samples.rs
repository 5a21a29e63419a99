//! Copies of dropped files, put where the editor can work on them.

use std::fs::File;
use std::io;
use std::path::Path;

use bxp_engine::library::Project;

use super::declined;
use crate::private;
use crate::refusal::Refusal;
use crate::workspace::unused_name;

pub fn copy_samples(project: &Project, folder: &Path) -> Result<(), Refusal> {
    private::create_folder(folder)?;
    for file in &project.files {
        let stem = portable(file.name.strip_suffix(&project.extension).unwrap_or(&file.name));
        let read = || file.bytes().and_then(|bytes| bytes.read_from(0)).map_err(declined);
        let earlier = std::fs::read(folder.join(format!("{stem}{}", project.extension)));
        let mut bytes = Vec::new();
        io::copy(&mut read()?, &mut bytes)?;
        if earlier.ok().as_ref() != Some(&bytes) {
            io::copy(
                &mut &bytes[..],
                &mut File::create_new(unused_name(folder, &stem, &project.extension))?,
            )?;
        }
    }
    Ok(())
}

/// A name that is one visible file on any system.
fn portable(stem: &str) -> String {
    let stem = stem.replace(|next: char| next.is_control() || r#"/\:*?"<>|"#.contains(next), "_");
    let stem = stem.trim_start_matches(['.', '~', ' ']);
    if stem.is_empty() { "export" } else { &stem[..stem.floor_char_boundary(200)] }.to_owned()
}
