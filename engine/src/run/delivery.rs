//! What becomes of the files in a folder when a tracker's import is written there.

use std::path::Path;

use indexmap::IndexSet;

use super::unwritable;
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::ledger::{Output, Target, is_untouched_journal, with_suffix};
use crate::source::Bytes;

/// Enough of a further file's start to hold its header.
const HEADER_BYTES: usize = 512;

pub struct Delivery<'a> {
    /// Each with its name.
    pub files: Vec<(String, &'a Output)>,
    /// The further files of an earlier import, which would be taken for part of this one.
    pub outdated: Vec<String>,
}

impl<'a> Delivery<'a> {
    /// `further` has the suffixes that such files may have, and `earlier` gives the file of a name, if there is one.
    /// The error is a warning that nothing is to be written.
    pub fn plan(
        outputs: &'a [Output],
        first: &str,
        further: impl Iterator<Item = &'a &'a str>,
        earlier: impl Fn(&str) -> Option<Bytes>,
    ) -> Fallible<Self> {
        let holds_more = |kept: Bytes| {
            let empty = outputs[0].bytes();
            kept.start(empty.len() + 1).is_ok_and(|kept| !kept.is_empty() && kept != empty)
        };
        let files: Vec<_> = outputs.iter().map(|output| (output.name(first), output)).collect();
        let is_ours = |file: Bytes| {
            file.start(HEADER_BYTES)
                .is_ok_and(|start| Target::ALL.iter().any(|target| target.knows_further_file(&start)))
        };
        let mut outdated: IndexSet<_> = further.map(|suffix| with_suffix(first, suffix)).collect();
        outdated.retain(|name| {
            files.iter().all(|(written, _)| written != name) && earlier(name).is_some_and(is_ours)
        });
        if outputs.iter().all(|output| output.rows == 0)
            && (earlier(first).is_some_and(holds_more) || !outdated.is_empty())
        {
            let warning =
                Diagnostic::warning(Code::OutputNoRows, "left as it was, since there are no rows to write");
            return Err(warning.with_hint("it is from an earlier run, so do not import it again").into());
        }
        Ok(Self { files, outdated: outdated.into_iter().collect() })
    }

    /// An error if `output` is a journal, and the `earlier` file of its name is one that a person has written or edited.
    pub fn spare_journal(output: &Output, earlier: impl FnOnce() -> Option<Bytes>) -> Fallible<()> {
        let Some(file) = output.is_journal().then(earlier).flatten() else { return Ok(()) };
        let kept = file.start(usize::MAX)?;
        if kept.is_empty() || is_untouched_journal(&kept) {
            return Ok(());
        }
        let message = "this is not as BXP wrote it, and so may be the journal that you keep";
        let hint = "move it out of the way, or give the output another name";
        Err(Diagnostic::error(Code::OutputIsJournal, message).with_hint(hint).into())
    }

    /// Removes an outdated file, and gives a note about that.
    pub fn remove(path: &Path) -> Fallible<Diagnostic> {
        std::fs::remove_file(path).map_err(|error| unwritable(path, &error))?;
        let note = Diagnostic::note(Code::OutputRemoved, "removed, since it was part of an earlier import");
        Ok(note.in_file(path.display().to_string()))
    }
}
