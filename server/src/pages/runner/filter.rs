//! The grid's filters. What one finds is kept, so that scrolling through it reads the file no further.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bxp_engine::diagnostic::Fallible;
use bxp_engine::run::Pace;
use bxp_engine::run::{Replay, RowFilter};
use parking_lot::Mutex;

use super::RunFile;
use super::status::Status;

const KEPT: usize = 4;

/// Reads `status=<name>`, `any=<text>`, `out=<text>` and `c<index>=<text>`.
pub fn read(query: Vec<(String, String)>) -> RowFilter {
    let mut filter = RowFilter::default();
    for (name, text) in query.into_iter().filter(|(_, text)| !text.is_empty()) {
        match name.as_str() {
            "status" => {
                if let Some(status) = Status::named(&text) {
                    filter.verdicts.extend(status.verdict);
                    filter.warned |= status.verdict.is_none();
                }
            }
            "any" => filter.anywhere = text,
            "out" => filter.in_output = text,
            _ => {
                let column = name.strip_prefix('c').and_then(|index| index.parse().ok());
                filter.columns.extend(column.map(|column| (column, text)));
            }
        }
    }
    filter
}

type Indexes = Arc<Vec<usize>>;

/// The records that pass the latest filters.
#[derive(Default)]
pub struct Found(Mutex<VecDeque<(RunFile, RowFilter, Indexes)>>);

impl Found {
    pub fn passing(
        &self,
        (file, replay): (RunFile, &Replay),
        filter: RowFilter,
        pace: &Pace,
    ) -> Fallible<Indexes> {
        if let Some((.., found)) = self.0.lock().iter().find(|kept| kept.0 == file && kept.1 == filter) {
            return Ok(Arc::clone(found));
        }
        let found = Arc::new(replay.filter(&filter, pace)?);
        let mut kept = self.0.lock();
        kept.truncate(KEPT - 1);
        kept.push_front((file, filter, Arc::clone(&found)));
        Ok(found)
    }
}

/// Ends a search when its request is dropped, as it is when the person types on.
pub struct StopOnDrop(pub Arc<AtomicBool>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}
