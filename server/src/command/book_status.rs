//! Where the book stands, for an agent that has been allowed to read it.

use bxp_engine::book::Status;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::book_access::declined;
use super::{About, Call, Caller, Command, Effect, Refusal};

const LISTED: usize = 20;

#[derive(Deserialize, JsonSchema)]
pub struct GetBook {
    /// How many entries of each long list to give. 20 unless given.
    pub limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BookStatus {
    pub found: bool,
    /// Dropped files that the book does not keep yet. They are in none of the figures.
    pub dropped_files: usize,
    /// How many holdings, exports, findings, unmapped securities, changes and deliveries are beyond the limit.
    pub omitted: usize,
    #[serde(flatten)]
    pub status: Status,
}

/// Gives how many entries were cut.
fn shorten(status: &mut Status, limit: usize) -> usize {
    fn cut<T>(list: &mut Vec<T>, limit: usize) -> usize {
        list.split_off(limit.min(list.len())).len()
    }
    let mut omitted = cut(&mut status.unmapped, limit) + cut(&mut status.findings, limit);
    for account in &mut status.accounts {
        account.exports.reverse();
        omitted += cut(&mut account.holdings, limit)
            + cut(&mut account.exports, limit)
            + cut(&mut account.findings, limit);
    }
    for tracker in &mut status.trackers {
        tracker.deliveries.reverse();
        omitted += cut(&mut tracker.changes, limit) + cut(&mut tracker.deliveries, limit);
    }
    omitted
}

impl Command for GetBook {
    const ABOUT: About = About::new(
        "get_book",
        Effect::Reads,
        "The accounts of the person's book, once they have allowed that. It gives their exports (the newest first), \
         gaps, cash, holdings and findings, and what waits for each tracker, with unsaved edits too.",
    )
    .offered_to(Caller::TokenHolder, "Get the book's status")
    .verb("found")
    .patient();
    type Reply = BookStatus;

    async fn run(self, call: &Call) -> Result<BookStatus, Refusal> {
        let folder = call.drafted_book().await?.folder().to_owned();
        call.ask_for_book(&folder).await?;
        let dropped_files = call.app.imports.state().uploads().len();
        let book = call.drafted_book().await?;
        // The person may have opened another book while the question stood.
        if book.folder() != folder {
            return Err(Refusal::declined("another book has been opened; ask again"));
        }
        let mut status = book.history().and_then(|history| book.status(&history)).map_err(declined)?;
        let omitted = shorten(&mut status, self.limit.unwrap_or(LISTED));
        Ok(BookStatus { found: true, dropped_files, omitted, status })
    }
}
