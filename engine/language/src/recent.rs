use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;

const KEPT_BYTES: usize = 64 << 20;
const KEPT_ENTRIES: usize = 1024;

/// The last few things that were costly to build, for all threads: each binds every file's expressions anew.
pub struct RecentCache<T> {
    entries: Mutex<VecDeque<Arc<T>>>,
    bytes: fn(&T) -> usize,
}

impl<T> RecentCache<T> {
    pub const fn new(bytes: fn(&T) -> usize) -> Self {
        Self { entries: Mutex::new(VecDeque::new()), bytes }
    }

    pub fn find_or_build<E>(
        &self,
        is_wanted: impl Fn(&T) -> bool,
        build: impl FnOnce() -> Result<T, E>,
    ) -> Result<Arc<T>, E> {
        if let Some(found) = self.entries.lock().iter().find(|entry| is_wanted(entry)) {
            return Ok(found.clone());
        }
        // Off the lock, so that one slow build holds up nobody else.
        let built = Arc::new(build()?);
        let mut entries = self.entries.lock();
        let mut total = 0;
        entries.retain(|entry| {
            total += (self.bytes)(entry).max(KEPT_BYTES / KEPT_ENTRIES);
            total <= KEPT_BYTES
        });
        entries.push_front(built.clone());
        Ok(built)
    }
}
