//! The one line that says where the import stands. It is green only if the tracker will take the file.

use bxp_engine::diagnostic::{self, Severity};

use super::figures::activities;
use crate::imports::ImportState;
use crate::pages::parts::counted;

pub struct Verdict {
    /// A class, and an icon's name.
    pub tone: &'static str,
    pub heading: String,
    pub detail: String,
}

impl Verdict {
    pub fn of(state: &ImportState) -> Self {
        let (review, tracker) = (state.review(), state.target().title());
        let (errors, warnings) =
            [Severity::Error, Severity::Warning].map(|it| diagnostic::count(&review.findings, it)).into();
        let unknown: u64 = state.reading().unknown_kinds().iter().map(|kind| kind.count).sum();
        let (tone, heading) = if errors > 0 {
            let problems =
                if errors == 1 { "the problem".to_owned() } else { format!("the {errors} problems") };
            let detail = format!("The download would be incomplete. Settle {problems} below first.");
            return Self { tone: "error", heading: "Not ready yet".to_owned(), detail };
        } else if state.shows_draft() {
            ("warning", "This is the result of unsaved edits".to_owned())
        } else if review.awaits_holdings {
            ("note", format!("Say what {tracker} has already"))
        } else if unknown > 0 && !state.answers.allows_leaving_out {
            (
                "warning",
                format!(
                    "Say what {} {}",
                    counted(unknown, "record"),
                    if unknown == 1 { "is" } else { "are" }
                ),
            )
        } else if review.leaves_rows_out() {
            ("warning", "The download leaves records out".to_owned())
        } else if !review.changes.is_empty() {
            ("warning", format!("Make {} in {tracker}", counted(review.changes.len(), "change")))
        } else if warnings > 0 {
            ("warning", format!("Read {} before you import", counted(warnings, "warning")))
        } else if review.rows() == 0 && review.is_first {
            ("note", format!("{tracker} needs no file"))
        } else if review.rows() == 0 && state.reading().history().is_some() {
            ("ok", format!("Nothing waits for {tracker}"))
        } else if review.rows() == 0 {
            ("note", format!("Nothing to import into {tracker}"))
        } else if review.lacks_tickers {
            let tickers = counted(review.summary.unmapped.len(), "ticker");
            ("warning", format!("Ready for {tracker}, with {tickers} to fill in"))
        } else {
            ("ok", format!("Ready for {tracker}"))
        };
        Self { tone, heading, detail: detail(state) }
    }
}

fn detail(state: &ImportState) -> String {
    let (review, reading) = (state.review(), state.reading());
    let (summary, ledger) = (&review.summary, &reading.import().ledger);
    let mut parts = Vec::new();
    if reading.history().is_none() {
        let days = format!(", {} to {}", summary.first_day, summary.last_day);
        parts.push(activities(summary.activities) + if summary.activities > 0 { &days } else { "" });
        parts.extend(
            (review.rows() > summary.activities).then(|| "some take several rows in the file".to_owned()),
        );
    } else {
        let days = || review.new.iter().filter_map(|&place| Some(ledger.entry_at(place)?.moment.day));
        parts.push(match days().min().zip(days().max()) {
            Some((first, last)) => format!("New: {}, {first} to {last}", activities(review.new.len())),
            None if review.had > 0 => format!("It has all {} already", activities(review.had)),
            None if state.uploads().is_empty() => "Drop the next exports here when you have them".to_owned(),
            None => "The dropped files hold nothing new".to_owned(),
        });
    }
    let left_out = summary.unreadable + summary.left_out.iter().map(|tally| tally.count).sum::<u64>();
    parts.extend((left_out > 0 && review.rows() > 0).then(|| format!("{} left out", activities(left_out))));
    let files = review.outputs.iter().filter(|output| output.rows > 0).count();
    parts.extend((files > 1).then(|| format!("it takes {files} files; import them all")));
    parts.join(" · ")
}
