//! Puts a tracker's files on the disk, without losing any file that is there.

use std::io;
use std::path::{Path, PathBuf};

use super::{Fit, Options, Settings, rank};
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::ledger::{Ledger, Output, Target};
use crate::run::{self, Delivery, spare_book, unwritable};
use crate::sink::Destination;
use crate::source::Input;

/// Enough of a file's start to hold its header.
const HEADER_BYTES: usize = 4096;

/// What an import was made from, and so must not replace.
pub struct Originals<'a> {
    pub inputs: &'a [Input],
    /// The files that were read, a symbol map among them.
    pub paths: &'a [PathBuf],
    pub options: &'a Options,
}

/// A file that appears only once it is [saved](save). It keeps its first error until then.
pub struct Unsaved<'a> {
    path: &'a Path,
    /// `None` until something is written.
    file: Option<io::Result<Destination>>,
}

impl<'a> Unsaved<'a> {
    pub fn at(path: &'a Path) -> Self {
        Self { path, file: None }
    }

    pub fn write(&mut self, bytes: &[u8]) {
        let file = self.file.take().unwrap_or_else(|| create(self.path));
        self.file = Some(file.and_then(|mut file| file.write(bytes).map(|()| file)));
    }
}

fn create(path: &Path) -> io::Result<Destination> {
    spare_book(path).and_then(|()| Destination::file(path, true))
}

/// Writes `outputs` as `first`, unless that has had its bytes already, and the files beside it. All are written
/// before any appears.
pub fn save(
    outputs: &[Output],
    first: Unsaved<'_>,
    originals: &Originals<'_>,
    findings: &mut Vec<Diagnostic>,
) -> Fallible<Vec<run::Output>> {
    let Unsaved { path: first, file: mut written } = first;
    let first_name = first.file_name().unwrap_or_default().to_string_lossy();
    // The name itself may be no Unicode.
    let path = |name: &str| if name == first_name { first.to_owned() } else { first.with_file_name(name) };
    let earlier = |name: &str| existing(&path(name))?.bytes().ok();
    for output in outputs {
        originals.spare(&path(&output.name(&first_name)), output)?;
    }
    let further = Target::ALL.iter().flat_map(|target| target.further_files());
    let delivery = match Delivery::plan(outputs, &first_name, further, earlier) {
        Ok(delivery) => delivery,
        Err(kept) => {
            findings.push(kept.in_file(first.display().to_string()));
            return Ok(Vec::new());
        }
    };
    let mut files = Vec::new();
    for (name, output) in &delivery.files {
        let path = path(name);
        let write = || {
            let mut file = create(&path)?;
            output.pieces.iter().try_for_each(|piece| file.write(piece)).map(|()| file)
        };
        let file = written.take().unwrap_or_else(write).map_err(|error| unwritable(&path, &error))?;
        files.push((file, path, output.rows));
    }
    for path in delivery.outdated.iter().map(|name| path(name)) {
        if originals.spare(&path, &outputs[0]).is_ok() {
            findings.push(Delivery::remove(&path)?);
        }
    }
    let commit = |(file, path, rows): (Destination, PathBuf, u64)| {
        file.commit().map_err(|error| unwritable(&path, &error))?;
        Ok(run::Output { path, rows, content: None })
    };
    files.into_iter().map(commit).collect()
}

fn existing(path: &Path) -> Option<Input> {
    path.is_file().then(|| Input::file(path.display().to_string(), path.to_owned()))
}

fn first_line(start: &[u8]) -> &[u8] {
    start.split(|byte| matches!(byte, b'\n' | b'\r')).next().unwrap_or_default()
}

fn header_of(input: &Input) -> Option<Vec<u8>> {
    let start = input.bytes().and_then(|bytes| bytes.start(HEADER_BYTES)).ok()?;
    Some(first_line(&start).to_vec()).filter(|header| !header.is_empty())
}

impl Originals<'_> {
    /// An error if the file at `path` must not give way to `output`.
    fn spare(&self, path: &Path, output: &Output) -> Fallible<()> {
        let Some(file) = existing(path) else { return Ok(()) };
        let place = path.canonicalize().ok();
        let error = if self.paths.iter().any(|input| input.canonicalize().ok() == place) {
            Diagnostic::error(Code::OutputIsInput, "the output would replace this input")
        } else if self.is_export(&file, output) {
            Diagnostic::error(Code::OutputIsExport, "this is an export, which the output would replace")
        } else {
            return Delivery::spare_journal(output, || file.bytes().ok())
                .map_err(|error| error.in_file(&file.label).into());
        };
        Err(error.with_hint("give the output another name").in_file(file.label).into())
    }

    /// A shell's `-o *.csv` names an export that is no input, and `< export.csv` an input without its name.
    fn is_export(&self, file: &Input, output: &Output) -> bool {
        let Some(header) = header_of(file) else { return false };
        let any_source = Options { settings: Settings::default(), ..self.options.clone() };
        let is_like_an_input = self.inputs.iter().any(|input| header_of(input).as_ref() == Some(&header));
        // Some sources export what a tracker imports, so recognition would take an earlier import for an export.
        let mut empty = Target::ALL.iter().flat_map(|target| Ledger::default().write(*target).outputs);
        let starts_so =
            |output: &Output| output.pieces.first().is_some_and(|start| first_line(start) == header);
        let is_like_an_import = starts_so(output) || empty.any(|output| starts_so(&output));
        // A lone bracket starts any JSON, so only recognition tells those apart.
        let is_telling = header.len() > 1;
        if is_telling && (is_like_an_input || is_like_an_import) {
            return is_like_an_input;
        }
        file.bytes().and_then(|bytes| bytes.is_container()).unwrap_or(false)
            || rank(file, &any_source).is_ok_and(|fits| fits.iter().any(Fit::is_match))
    }
}
