//! Recursion as deep as an input's nesting, on any thread.

/// More than one level takes, with the deepest grammar between two recursive calls.
const SPARE_BYTES: usize = 512 << 10;
const GROWTH_BYTES: usize = 4 << 20;

/// Calls `level`, on a new piece of stack if little is left.
pub fn deeper<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(SPARE_BYTES, GROWTH_BYTES, level)
}
