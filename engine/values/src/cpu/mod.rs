//! What the processor can do.
#![cfg_attr(target_arch = "x86_64", expect(unsafe_code, reason = "instructions beyond portable Rust"))]

#[cfg(target_arch = "x86_64")]
mod x86;

use std::num::NonZero;
use std::sync::LazyLock;
use std::thread;

#[cfg(target_arch = "x86_64")]
pub use x86::{Avx2, Avx512};

use crate::limits;

/// How many threads are worth starting.
pub fn threads() -> usize {
    static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));
    CORES.min(limits::THREADS)
}

/// Has the memory at a byte offset of `items` fetched, without waiting for it. Any offset will do.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub fn prefetch<T>(items: &[T], offset: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it is harmless at any address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(items.as_ptr().wrapping_byte_add(offset).cast());
    }
}
