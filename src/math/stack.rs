//! Room on the machine stack for deep recursion.

/// Enough for the calls between two checks, each of the deepest expression that the parser accepts.
const HEADROOM: usize = 16 << 20;
/// Only the pages that are touched cost memory.
const SEGMENT: usize = 256 << 20;

/// Runs `work`, on a new stack if this one is nearly full.
#[inline]
pub fn deep<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(HEADROOM, SEGMENT, work)
}
