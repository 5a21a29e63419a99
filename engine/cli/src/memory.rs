//! Ends the program with a message and status 1 when memory runs out, where Rust would abort with a backtrace.
#![expect(unsafe_code, reason = "only an allocator can see a failed allocation on stable Rust")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;
use std::sync::Mutex;

const MESSAGE: &[u8] = b"error: there is not enough memory for this job; no file was left half written\n  \
    hint: close other programs, or convert fewer exports at a time\n";

struct Reporting;

#[global_allocator]
static ALLOCATOR: Reporting = Reporting;

#[inline(always)]
fn granted(memory: *mut u8) -> *mut u8 {
    if memory.is_null() { give_up() } else { memory }
}

/// It must not allocate.
#[cold]
fn give_up() -> ! {
    // Other threads that fail meanwhile wait here, so the message stands once.
    static FIRST: Mutex<()> = Mutex::new(());
    let _first = FIRST.lock();
    let _ = std::io::stderr().write_all(MESSAGE);
    std::process::exit(1)
}

// SAFETY: every call goes to `System` unchanged, and nothing unwinds.
unsafe impl GlobalAlloc for Reporting {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those that `System` needs.
        granted(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as for `alloc`.
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: `memory` came from `System`, with this layout.
        granted(unsafe { System.realloc(memory, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: as for `realloc`.
        unsafe { System.dealloc(memory, layout) }
    }
}
