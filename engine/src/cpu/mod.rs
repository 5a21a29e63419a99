//! What only some processors can do.
#![cfg_attr(target_arch = "x86_64", expect(unsafe_code, reason = "instructions beyond portable Rust"))]

#[cfg(target_arch = "x86_64")]
mod x86;

#[cfg(target_arch = "x86_64")]
pub use x86::{Avx2, Avx512};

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
