//! Parsing, binding and evaluating recurse, on threads whose stacks the engine does not choose.

/// How many nodes may call one another between two checks for room.
pub const UNCHECKED_LEVELS: usize = 32;

/// Runs `work` on more stack if little is left.
pub fn with_room<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, work)
}
