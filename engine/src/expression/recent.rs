use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

/// The last few things that were costly to build, for all threads: each binds every file's expressions anew.
pub struct Recent<T> {
    entries: Mutex<VecDeque<Arc<T>>>,
    capacity: usize,
}

impl<T> Recent<T> {
    pub const fn new(capacity: usize) -> Self {
        Self { entries: Mutex::new(VecDeque::new()), capacity }
    }

    pub fn find_or_build<E>(
        &self,
        is_wanted: impl Fn(&T) -> bool,
        build: impl FnOnce() -> Result<T, E>,
    ) -> Result<Arc<T>, E> {
        let lock = || self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(found) = lock().iter().find(|entry| is_wanted(entry)) {
            return Ok(found.clone());
        }
        // Off the lock, so that one slow build holds up nobody else.
        let built = Arc::new(build()?);
        let mut entries = lock();
        entries.push_front(built.clone());
        entries.truncate(self.capacity);
        Ok(built)
    }
}
