//! Copies of dropped files, put where the editor can work on them.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use bxp_engine::source::Input;

use super::declined;
use crate::private;
use crate::refusal::Refusal;
use crate::workspace::unused_name;

/// The copy's name ends in `ending`, so that the template reads it. One that is there already is not made again.
pub fn copy_sample(file: &Input, ending: &str, folder: &Path) -> Result<(), Refusal> {
    let (stem, ending) = (portable(file.name.strip_suffix(ending).unwrap_or(&file.name)), portable(ending));
    let stem =
        Some(stem.trim_start_matches(['.', '~', ' '])).filter(|stem| !stem.is_empty()).unwrap_or("export");
    let mut bytes = Vec::new();
    file.bytes().and_then(|bytes| bytes.read_from(0)).map_err(declined)?.read_to_end(&mut bytes)?;
    private::create_folder(folder)?;
    if fs::read(folder.join(format!("{stem}{ending}"))).ok().as_ref() != Some(&bytes) {
        File::create_new(unused_name(folder, stem, &ending))?.write_all(&bytes)?;
    }
    Ok(())
}

/// Part of a name that is one file on any system.
fn portable(part: &str) -> String {
    let part = part.replace(|next: char| next.is_control() || r#"/\:*?"<>|"#.contains(next), "_");
    part[..part.floor_char_boundary(120)].to_owned()
}
