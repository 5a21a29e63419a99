//! The book and the files of IMPORT, as far as an agent has been given them.

use std::path::PathBuf;
use std::sync::Arc;

use bxp_engine::book::{self, Book};
use bxp_engine::config::{self, Loaded};
use bxp_engine::diagnostic::{Diagnostic, Remedy, quoted};
use bxp_engine::document::Node;
use bxp_engine::run::book_around;

use super::{Call, Refusal};
use crate::imports::{ImportState, ReadFile};
use crate::workspace::{explained, map_files, resolve};

const HOW_TO_SHARE: &str =
    "the person shares one with `Ask my assistant` in IMPORT, and `get_book` asks them for the whole book";

pub(super) struct SharedFile {
    pub file: ReadFile,
    pub place: PathBuf,
}

/// With its place in the config, and its remedy in the config's terms.
pub(super) fn told(finding: &Diagnostic) -> String {
    let mut finding = finding.clone();
    finding.word_remedy(|remedy| (remedy == Remedy::TeachKind).then_some("give each kind a rule"));
    let place =
        if finding.path.is_empty() { String::new() } else { format!(" at {}", finding.path.join(".")) };
    format!("{}{place}: {}", finding.severity, explained(&finding))
}

pub(super) fn declined(error: Box<Diagnostic>) -> Refusal {
    Refusal::declined(told(&error))
}

pub(super) fn map_paths(loaded: &Loaded) -> Vec<&str> {
    let shared =
        loaded.document.iter().flat_map(|config| config.root().entries_of("maps")).filter_map(Node::as_str);
    shared.chain(loaded.config.templates.iter().flat_map(|template| map_files(template))).collect()
}

impl Call {
    /// By its name, or by the end of its path in the book. Without a name, the only one that is shared.
    pub(super) fn shared_file(&self, name: Option<&str>) -> Result<SharedFile, Refusal> {
        let (state, snapshot): (Arc<ImportState>, _) =
            (self.app.imports.state(), self.app.workspace.snapshot());
        let placed = |file: &ReadFile| SharedFile {
            place: self.app.imports.place_of(file, &state),
            file: file.clone(),
        };
        let mut shared = Vec::from_iter(state.reading().files.iter().map(placed));
        shared.retain(|it| !self.is_agent() || snapshot.sharing.covers(&it.place));
        if shared.is_empty() {
            return Err(Refusal::declined(format!("no file is shared; {HOW_TO_SHARE}")));
        }
        let labels = Vec::from_iter(shared.iter().map(|it| it.file.label.clone()));
        let is_picked = |it: &SharedFile| match name {
            Some(name) if labels.iter().any(|label| label == name) => it.file.label == name,
            Some(name) => it.file.label.ends_with(&format!("/{name}")),
            None => labels.len() == 1 || snapshot.sharing.shared().any(|place| *place == it.place),
        };
        shared.retain(is_picked);
        match (shared.pop(), name) {
            (Some(only), _) if shared.is_empty() => Ok(only),
            (None, Some(name)) => {
                Err(Refusal::declined(format!("no shared file is called {}", quoted(name)))
                    .with("files", labels))
            }
            _ => Err(Refusal::declined("several files are shared; name one as `file`").with("files", labels)),
        }
    }

    /// With the unsaved edits to its config. It must be dropped before anything else opens the book.
    pub(super) async fn drafted_book(&self) -> Result<Book, Refusal> {
        let (folder, path) = (self.app.imports.book_folder(), self.app.imports.book_config());
        if !book::exists(&folder) {
            return Err(Refusal::declined("there is no book yet; `Ask my assistant` in IMPORT starts one"));
        }
        let saved = Book::open(&folder).map_err(declined)?.text().to_owned();
        let draft = self.app.workspace.draft_of(&path).unwrap_or_else(|| saved.as_str().into());
        // A map's values come out in the rows, so a draft must not bring in a file that nobody has allowed.
        let (before, now) = (config::load(&saved), config::load(&draft));
        for named in map_paths(&now) {
            let place = resolve(&self.app.workspace.locate(&folder.join(named))?);
            if let Some(book) = book_around(&place) {
                self.ask_for_book(&book).await?;
            } else if !map_paths(&before).contains(&named) {
                return Err(Refusal::declined(format!(
                    "the map file {} is new; `save` first, so that the person sees it",
                    quoted(named)
                )));
            }
        }
        Ok(Book::open(&folder).map_err(declined)?.with_draft(&draft))
    }
}
