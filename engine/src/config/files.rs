//! The checks that need the file system.

use std::io::ErrorKind;
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;
use std::{fs, thread};

use super::{Loaded, MapSource, Template};
use crate::diagnostic::{Diagnostic, quoted};

/// Looks for the folders, inputs and map files of the templates that loaded. `folder` is the config's.
///
/// A drive that does not answer within `limit` gives only the warning `fs.timeout`.
pub fn check_files(loaded: &Loaded, folder: &Path, limit: Duration) -> Vec<Diagnostic> {
    let (sender, receiver) = mpsc::channel();
    let (templates, folder) = (loaded.config.templates.clone(), folder.to_owned());
    // A call into the file system cannot be interrupted, so the thread may outlive the wait.
    _ = thread::Builder::new().spawn(move || {
        let found = templates
            .iter()
            .flat_map(|template| inputs(template, &folder).into_iter().chain(map_files(template, &folder)));
        _ = sender.send(found.collect::<Vec<_>>());
    });
    let mut found = receiver.recv_timeout(limit).unwrap_or_else(|_| {
        let warning =
            Diagnostic::warning("fs.timeout", format!("the folders did not answer within {limit:?}"));
        vec![warning.with_hint("check that the drives they are on are connected")]
    });
    if let Some(document) = &loaded.document {
        found.iter_mut().for_each(|finding| document.place(finding));
    }
    found
}

fn inputs(template: &Template, folder: &Path) -> Option<Diagnostic> {
    let data_dir = folder.join(".").join(&template.data_dir).components().collect::<std::path::PathBuf>();
    let shown = data_dir.display();
    let finding = match fs::read_dir(&data_dir) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Diagnostic::error("fs.dir_not_found", format!("there is no folder '{shown}'"))
                .with_hint("create it, or correct data_dir")
        }
        Err(error) => Diagnostic::warning("fs.dir_unreadable", format!("'{shown}' cannot be read: {error}"))
            .with_hint("check its permissions"),
        Ok(entries) => {
            let mut names = entries.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned());
            if names.any(|name| could_be_input(template, &name)) {
                return None;
            }
            let message = format!("no file in '{shown}' ends in {}", quoted(&template.file_pattern_in));
            Diagnostic::warning("fs.no_input_files", message)
                .with_hint("put an export there, or correct file_pattern_in")
        }
    };
    Some(finding.at_path(template.path("data_dir")))
}

fn could_be_input(template: &Template, name: &str) -> bool {
    name.ends_with(&template.file_pattern_in)
        || (template.zip_input.is_some() && name.ends_with(".zip"))
        || (template.xlsx_sheet.is_some() && name.ends_with(".xlsx"))
}

fn map_files(template: &Template, folder: &Path) -> impl Iterator<Item = Diagnostic> {
    template.maps.iter().filter_map(move |(name, source)| {
        let MapSource::File(file) = source else { return None };
        (!folder.join(file).is_file()).then(|| {
            let message = format!("there is no file {} for the map {}", quoted(file), quoted(name));
            Diagnostic::error("fs.map_not_found", message)
                .with_hint("the path starts from the config's folder")
                .at_path(template.path("maps").iter().chain([name]))
        })
    })
}
