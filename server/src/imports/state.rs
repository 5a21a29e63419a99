//! The page at one moment. It never changes, so what was reviewed is what is downloaded.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use bxp_engine::book::{Book, Holds, Status};
use bxp_engine::diagnostic::Fallible;
use bxp_engine::ledger::{NumberFormat, Target};
use bxp_engine::map::Map;

use super::{Mapper, Reading, Review, Upload};

/// All that decides which activities there are. While it stays the same, nothing is read again.
#[derive(Clone, PartialEq)]
pub(super) struct Materials {
    /// The book's.
    pub folder: PathBuf,
    pub book_stamp: u64,
    /// The book's config, with edits that are not saved.
    pub draft: Option<Arc<str>>,
    pub uploads: Vec<Upload>,
    /// The dropped files are converted by themselves, though there is a book.
    pub is_one_off: bool,
    /// The tickers that the book has not been given, or why they cannot be read.
    pub remembered: Fallible<Map>,
}

impl Default for Materials {
    fn default() -> Self {
        let (folder, draft, uploads) = Default::default();
        Self { folder, book_stamp: 0, draft, uploads, is_one_off: false, remembered: Ok(Map::default()) }
    }
}

/// What the person has said about the next download, and about a file that is being mapped.
#[derive(Clone, Default, PartialEq)]
pub struct Answers {
    pub(super) target: Option<Target>,
    /// For the trackers that offer a choice. Without one, their language decides.
    pub number_format: Option<NumberFormat>,
    /// What the tracker has from before the book.
    pub holds: Option<Holds>,
    /// It holds only for the result that it was given for.
    pub allows_leaving_out: bool,
    pub receipt: Option<Receipt>,
    pub mapper: Option<Arc<Mapper>>,
}

/// Of the download that this app made last.
#[derive(Clone, PartialEq)]
pub struct Receipt {
    pub target: Target,
    pub number: usize,
    pub steps: Vec<String>,
}

#[derive(Default)]
pub struct ImportState {
    pub revision: u64,
    pub answers: Answers,
    pub(super) materials: Materials,
    pub(super) deliveries_stamp: u64,
    reading: Arc<OnceLock<Reading>>,
    status: Arc<OnceLock<Option<Status>>>,
    review: Arc<OnceLock<Review>>,
}

impl ImportState {
    pub(super) fn first(materials: Materials) -> Self {
        Self { materials, ..Self::default() }
    }

    /// `None` if nothing differs. It shares whatever work still holds.
    pub(super) fn next(
        &self,
        materials: Materials,
        mut answers: Answers,
        deliveries_stamp: u64,
    ) -> Option<Self> {
        fn kept<T: Default>(work: &Arc<T>, holds: bool) -> Arc<T> {
            if holds { Arc::clone(work) } else { Arc::default() }
        }
        let (same_files, was) = (materials == self.materials, &self.answers);
        let same_book = same_files && deliveries_stamp == self.deliveries_stamp;
        let same_tracker = answers.target.map(Target::tracker) == was.target.map(Target::tracker);
        answers.holds = answers.holds.filter(|_| same_tracker && deliveries_stamp == self.deliveries_stamp);
        let same_result = same_book
            && (answers.target, answers.number_format, answers.holds)
                == (was.target, was.number_format, was.holds);
        answers.allows_leaving_out &= same_result;
        let is_in = |label: &String, among: &Materials| among.uploads.iter().any(|it| it.label == *label);
        answers.mapper.take_if(|it| is_in(&it.label, &self.materials) && !is_in(&it.label, &materials));
        (!same_book || answers != *was).then(|| Self {
            revision: self.revision + 1,
            reading: kept(&self.reading, same_files),
            status: kept(&self.status, same_book),
            review: kept(&self.review, same_result),
            answers,
            materials,
            deliveries_stamp,
        })
    }

    pub fn folder(&self) -> &Path {
        &self.materials.folder
    }

    pub fn uploads(&self) -> &[Upload] {
        &self.materials.uploads
    }

    /// Whether it is the result of unsaved edits to the book's config.
    pub fn shows_draft(&self) -> bool {
        self.materials.draft.is_some()
    }

    pub fn mapper(&self) -> Option<&Mapper> {
        self.answers.mapper.as_deref()
    }

    pub fn target(&self) -> Target {
        self.answers.target.unwrap_or(Target::Wealthfolio)
    }

    /// The first call converts the files, on the calling thread. It must not hold the book open.
    pub fn reading(&self) -> &Reading {
        self.reading.get_or_init(|| Reading::of(&self.materials))
    }

    /// `None` for a one-off import. If the trackers' records cannot be read, the review says why.
    pub fn status(&self) -> Option<&Status> {
        let read = || {
            let history = self.reading().history()?;
            let whole = Book::open(self.folder()).and_then(|book| book.status(history));
            Some(whole.unwrap_or_else(|_| history.status()))
        };
        self.status.get_or_init(read).as_ref()
    }

    pub fn review(&self) -> &Review {
        self.review.get_or_init(|| Review::of(self))
    }

    /// Why nothing can be downloaded yet.
    pub fn obstacle(&self) -> Option<&'static str> {
        let review = self.review();
        Some(if review.has_errors() {
            "there are problems to mend first"
        } else if self.shows_draft() {
            "the book's config has unsaved edits; save them or undo them first"
        } else if review.awaits_holdings {
            "say first what the tracker has already"
        } else if review.leaves_rows_out() && !self.answers.allows_leaving_out {
            "some records would be left out; say what they are, or agree to that"
        } else {
            return None;
        })
    }
}
