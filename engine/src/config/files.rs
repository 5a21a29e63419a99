//! The checks that need the file system.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{fs, thread};

use indexmap::IndexMap;

use super::{Loaded, MapSource, Template, XlsxSheet};
use crate::diagnostic::{Code, Diagnostic, quoted};
use crate::document::Document;
use crate::source::{Content, Workbook};

/// Looks for the folders, inputs and map files of the templates that loaded. `folder` is the config's.
///
/// A drive that does not answer within `limit` gives only the warning `fs.timeout`.
pub fn check_files(loaded: &Loaded, folder: &Path, limit: Duration) -> Vec<Diagnostic> {
    let Some(document) = &loaded.document else { return Vec::new() };
    let (templates, folder) = (loaded.config.templates.clone(), Path::new(".").join(folder));
    let maps = map_files(document, &templates);
    let mut found = within(limit, move || {
        let unfed =
            (0..templates.len()).filter(|&index| !is_fed(&templates[index], &templates[..index], &folder));
        (unfed.filter_map(|index| inputs(&templates[index], &folder)))
            .chain(maps.iter().filter_map(|(path, file)| missing_map(path, file, &folder)))
            .collect()
    });
    found.iter_mut().for_each(|finding| document.place(finding));
    found
}

/// A call into the file system cannot be interrupted, so the thread may outlive the wait.
fn within(limit: Duration, check: impl FnOnce() -> Vec<Diagnostic> + Send + 'static) -> Vec<Diagnostic> {
    let (sender, receiver) = mpsc::channel();
    _ = thread::Builder::new().spawn(move || _ = sender.send(check()));
    receiver.recv_timeout(limit).unwrap_or_else(|_| {
        let warning =
            Diagnostic::warning(Code::FsTimeout, format!("the folders did not answer within {limit:?}"));
        vec![warning.with_hint("check that the drives they are on are connected")]
    })
}

fn ends_with(name: &str, suffix: &str) -> bool {
    name.to_lowercase().ends_with(&suffix.to_lowercase())
}

/// Whether an earlier template writes its inputs, which so need not be there yet.
fn is_fed(template: &Template, earlier: &[Arc<Template>], folder: &Path) -> bool {
    earlier.iter().any(|writer| writer.feeds(template, |path| folder.join(path)))
}

fn inputs(template: &Template, folder: &Path) -> Option<Diagnostic> {
    let data_dir: PathBuf = folder.join(&template.data_dir).components().collect();
    let shown = data_dir.display();
    let finding = match fs::read_dir(&data_dir) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Diagnostic::error(Code::FsDirNotFound, format!("there is no folder '{shown}'"))
                .with_hint("create it, or correct data_dir")
        }
        Err(error) => {
            Diagnostic::warning(Code::FsDirUnreadable, format!("'{shown}' cannot be read: {error}"))
                .with_hint("check its permissions")
        }
        Ok(entries) => {
            let files: Vec<_> =
                entries.flatten().map(|entry| entry.path()).filter(|path| path.is_file()).collect();
            let ending = |suffix| {
                files.iter().filter(move |path| {
                    ends_with(&path.file_name().unwrap_or_default().to_string_lossy(), suffix)
                })
            };
            if let Some(sheet) = template.xlsx_sheet.as_ref().filter(|_| ending(".xlsx").next().is_some()) {
                return missing_sheet(sheet, ending(".xlsx"))
                    .map(|finding| finding.at_path(template.path("xlsx_sheet")));
            }
            let archives = ending(".zip").filter(|_| template.zip_input.is_some());
            if ending(&template.file_pattern_in).chain(archives).next().is_some() {
                return None;
            }
            let message = format!("no file in '{shown}' ends in {}", quoted(&template.file_pattern_in));
            Diagnostic::warning(Code::FsNoInputFiles, message)
                .with_hint("put an export there, or correct file_pattern_in")
        }
    };
    Some(finding.at_path(template.path("data_dir")))
}

fn missing_sheet<'a>(sheet: &XlsxSheet, files: impl Iterator<Item = &'a PathBuf>) -> Option<Diagnostic> {
    let mut names = None;
    for workbook in files.filter_map(|path| Workbook::open(Content::open(path).ok()?).ok()) {
        if workbook.find_sheet(&sheet.name).is_some() {
            return None;
        }
        names = Some(workbook.sheet_names().join(", "));
    }
    let message = format!("no workbook has a sheet whose name starts with {}", quoted(&sheet.name));
    Some(
        Diagnostic::warning(Code::FsXlsxSheetNotFound, message)
            .with_hint(format!("one has the sheets {}", names?)),
    )
}

/// Each map that is kept in a file, by its config path.
fn map_files(document: &Document, templates: &[Arc<Template>]) -> IndexMap<Vec<String>, String> {
    let mut files = IndexMap::new();
    for template in templates {
        for (name, source) in &template.maps {
            let MapSource::File(file) = source else { continue };
            let own = [&template.path("maps")[..], std::slice::from_ref(name)].concat();
            files.insert(if document.node(&own).is_some() { own } else { own[2..].to_vec() }, file.clone());
        }
    }
    files
}

fn missing_map(path: &[String], file: &str, folder: &Path) -> Option<Diagnostic> {
    (!folder.join(file).is_file()).then(|| {
        Diagnostic::error(Code::FsMapNotFound, format!("there is no file {}", quoted(file)))
            .with_hint("the path starts from the config's folder")
            .at_path(path)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::Severity;

    #[test]
    fn a_check_that_hangs_gives_only_a_warning() {
        let (_still_hanging, drive) = mpsc::channel();
        let found = within(Duration::ZERO, move || drive.iter().collect());
        let found: Vec<_> = found.iter().map(|finding| (finding.severity, finding.code.as_str())).collect();
        assert_eq!(found, [(Severity::Warning, "fs.timeout")]);
    }
}
