//! Every change that the page makes to the book. The lock is held for one change, and an open draft follows it.

use std::path::PathBuf;

use bxp_engine::book::{self, Addition, Book, NewExport, PastDelivery, Stamp};
use bxp_engine::diagnostic::Fallible;
use bxp_engine::document::Document;
use bxp_engine::ledger::Target;
use bxp_engine::source::Input;

use super::{Choices, ImportState, Imports, Receipt, Upload, declined, outdated};
use crate::refusal::Refusal;

impl Imports {
    /// Creates the book if need be. With `shown`, it is refused if another program has changed the book since.
    fn with_book<T>(
        &self,
        shown: Option<&ImportState>,
        work: impl FnOnce(&mut Book) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let folder = self.book_folder();
        let mut book = Book::open_or_create(&folder).map_err(declined)?;
        let stamp = |state: &ImportState| Stamp {
            history: state.materials.book_stamp,
            deliveries: state.deliveries_stamp,
        };
        if shown.is_some_and(|shown| stamp(shown) != Stamp::of(&folder)) {
            return Err(outdated());
        }
        // If that fails they stay where they are, and are still used.
        if let Some(tickers) = self.symbols.not_in(&folder).ok().filter(|tickers| !tickers.is_empty())
            && self.edit_open_book(&mut book, |text| book::with_tickers(text, &tickers)).is_ok()
        {
            self.symbols.note_moved(&folder).map_err(declined)?;
        }
        work(&mut book)
    }

    /// Gives a book that exists the tickers that were remembered without one.
    pub fn move_tickers(&self) {
        let folder = self.book_folder();
        if book::exists(&folder) && self.symbols.not_in(&folder).is_ok_and(|tickers| !tickers.is_empty()) {
            // The page tells of a book that cannot be opened.
            let _ = self.with_book(None, |_| Ok(()));
        }
    }

    fn edit_open_book(
        &self,
        book: &mut Book,
        edit: impl Fn(&str) -> Fallible<String>,
    ) -> Result<(), Refusal> {
        let (path, before) = (book.folder().join(book::CONFIG), book.text().to_owned());
        if self.workspace.draft_of(&path).is_some_and(|draft| Document::parse(&draft).is_err()) {
            return Err(Refusal::declined("the book's config has a syntax error in CONFIG; mend that first"));
        }
        book.change_config(&edit).map_err(declined)?;
        self.workspace.follow(&path, (&before, book.text()), |draft| edit(draft).ok());
        Ok(())
    }

    /// Makes one edit to the book's saved config, and to a draft of it.
    pub fn edit_config(&self, edit: impl Fn(&str) -> Fallible<String>) -> Result<(), Refusal> {
        let edited = self.with_book(None, |book| self.edit_open_book(book, edit));
        self.state();
        edited
    }

    /// For work in which the book changes its config itself.
    fn followed<T>(
        &self,
        book: &mut Book,
        work: impl FnOnce(&mut Book) -> Fallible<T>,
    ) -> Result<T, Refusal> {
        let (path, before) = (book.folder().join(book::CONFIG), book.text().to_owned());
        let done = work(book);
        if before != book.text() {
            let carry = |draft: &str| book::carry_over(draft, &before, book.text()).ok();
            self.workspace.follow(&path, (&before, book.text()), carry);
        }
        done.map_err(declined)
    }

    /// An empty ticker forgets the key. Without a book, it is remembered in the app's own folder.
    pub fn map_symbol(&self, key: &str, ticker: &str) -> Result<(), Refusal> {
        if book::exists(&self.book_folder()) {
            return self.edit_config(|text| book::set_ticker(text, key, ticker));
        }
        self.change(|_| self.symbols.set(key, ticker).map_err(declined))
    }

    /// Adds those that can be read and whose account is known. Gives their labels.
    fn add_uploads(&self, book: &mut Book, uploads: &[Upload]) -> Result<Vec<String>, Refusal> {
        let new = Vec::from_iter(uploads.iter().map(Upload::for_the_book));
        let additions = if new.is_empty() { Vec::new() } else { self.followed(book, |book| book.add(&new))? };
        let kept = uploads.iter().zip(additions).filter(|(_, addition)| addition.placement.is_some());
        Ok(kept.map(|(upload, _)| upload.label.clone()).collect())
    }

    /// Keeps the dropped files in the book, and then does `work`. The others stay dropped, with their questions.
    fn after_keeping<T>(
        &self,
        state: &ImportState,
        is_as_shown: bool,
        work: impl FnOnce(&mut Book) -> Fallible<T>,
    ) -> Result<T, Refusal> {
        let mut kept = Vec::new();
        let done = self.with_book(is_as_shown.then_some(state), |book| {
            kept = self.add_uploads(book, state.uploads())?;
            work(book).map_err(declined)
        });
        self.change(|materials| {
            materials.uploads.retain(|upload| !kept.contains(&upload.label));
            materials.is_one_off = false;
            Ok(())
        })?;
        done
    }

    pub fn keep(&self) -> Result<(), Refusal> {
        let state = self.state();
        if state.shows_draft() {
            return Err(Refusal::declined(
                "the book's config has unsaved edits; save them or undo them first",
            ));
        }
        self.after_keeping(&state, false, |_| Ok(()))
    }

    /// Gives exports of the book other settings, or another account.
    pub(super) fn resettle(&self, exports: &[&Input], choices: &Choices) -> Result<(), Refusal> {
        let again: Vec<NewExport> =
            exports.iter().map(|&input| choices.for_the_book(input.clone())).collect();
        let additions = self.with_book(None, |book| self.followed(book, |book| book.add(&again)))?;
        let refused = additions.into_iter().filter(|addition| addition.placement.is_none());
        let error = refused.flat_map(|Addition { findings, .. }| findings).find(|found| found.is_error());
        error.map_or(Ok(()), |error| Err(declined(error.into())))
    }

    /// By its path within the book.
    pub fn remove_export(&self, path: &str) -> Result<(), Refusal> {
        let path: PathBuf = self.book_folder().join(path);
        let removed = self.with_book(None, |book| self.followed(book, |book| book.remove(&[path])));
        self.state();
        removed.map(drop)
    }

    /// Keeps the dropped files, and records what is new as given to the tracker. `None` if nothing is.
    pub fn sync(&self, state: &ImportState) -> Result<Option<PastDelivery>, Refusal> {
        let request = state.sync_request();
        let synced = self.after_keeping(state, true, |book| book.sync(&book.history()?, &request))?;
        let steps = &synced.plan.summary().steps;
        let receipt = synced.delivery.as_ref().map(|delivery| Receipt {
            target: request.target,
            number: delivery.number,
            steps: steps.clone(),
        });
        self.answer(|answers| answers.receipt = receipt);
        Ok(synced.delivery)
    }

    pub fn accept_changes(&self, state: &ImportState) -> Result<(), Refusal> {
        self.after_keeping(state, true, |book| book.accept_changes(&book.history()?, state.target()))
    }

    pub fn undo_sync(&self, state: &ImportState, target: Target) -> Result<(), Refusal> {
        self.with_book(Some(state), |book| book.undo(target).map_err(declined))?;
        self.answer(|answers| answers.receipt = None);
        Ok(())
    }
}
