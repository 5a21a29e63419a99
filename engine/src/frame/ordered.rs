//! Lets workers that run side by side do some steps in the order of their blocks.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use parking_lot::{Condvar, Mutex};

/// A count of finished blocks that workers can wait for.
#[derive(Default)]
pub struct Turns {
    finished: AtomicUsize,
    closed: AtomicBool,
    sleepers: Mutex<usize>,
    changed: Condvar,
}

impl Turns {
    /// Waits until `count` blocks are finished. False if the work was given up.
    pub fn wait_for(&self, count: usize) -> bool {
        let ready = || self.finished.load(Ordering::Acquire) >= count || self.closed.load(Ordering::Acquire);
        // The wait is usually shorter than going to sleep and waking would take.
        if !(0..2000).any(|_| ready() || (std::hint::spin_loop(), false).1) {
            let mut sleepers = self.sleepers.lock();
            *sleepers += 1;
            self.changed.wait_while(&mut sleepers, |_| !ready());
            *sleepers -= 1;
        }
        !self.closed.load(Ordering::Acquire)
    }

    pub fn finish_one(&self) {
        self.finished.fetch_add(1, Ordering::Release);
        self.wake();
    }

    pub fn close(&self) {
        self.closed.store(true, Ordering::Release);
        self.wake();
    }

    fn wake(&self) {
        if *self.sleepers.lock() > 0 {
            self.changed.notify_all();
        }
    }
}

/// Puts results back in order. A worker that is early leaves its result and goes on.
pub struct Reorder<T> {
    queue: Mutex<(usize, BTreeMap<usize, T>)>,
    pub delivered: Turns,
}

impl<T> Reorder<T> {
    pub fn new() -> Self {
        Self { queue: Mutex::new((0, BTreeMap::new())), delivered: Turns::default() }
    }

    /// Calls `deliver` on every result whose turn has come. No two calls overlap.
    pub fn put(&self, number: usize, result: T, mut deliver: impl FnMut(T)) {
        let mut queue = self.queue.lock();
        queue.1.insert(number, result);
        loop {
            let (next, waiting) = &mut *queue;
            let Some(result) = waiting.remove(next) else { return };
            drop(queue);
            deliver(result);
            self.delivered.finish_one();
            queue = self.queue.lock();
            queue.0 += 1;
        }
    }
}
