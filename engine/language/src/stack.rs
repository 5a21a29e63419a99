//! Parsing, binding and evaluating recurse, on threads whose stacks the engine does not choose.

/// Runs `work` on more stack if little is left.
#[inline]
pub fn with_room<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, work)
}
