//! Room on the machine stack for deep recursion.

use super::memory;

pub const CALLS_PER_STACK_CHECK: usize = 32;

/// Enough for the calls between two checks, each of the deepest expression that the parser accepts.
const HEADROOM: usize = 16 << 20;
/// Only the pages that are touched cost memory.
const SEGMENT: usize = 256 << 20;
/// For when addresses are rationed too.
const SMALL_SEGMENT: usize = HEADROOM + (8 << 20);

/// The stack grows for as long as there is memory.
#[inline]
pub fn has_stack_for_calls() -> bool {
    true
}

/// Runs `work`, on a new stack if this one is nearly full.
#[inline]
pub fn ensure_stack<T>(work: impl FnOnce() -> T) -> T {
    if stacker::remaining_stack().is_some_and(|left| left >= HEADROOM) {
        return work();
    }
    stacker::grow(next_segment(), work)
}

#[cold]
fn next_segment() -> usize {
    if memory::address_limit().is_none() {
        return SEGMENT;
    }
    if !memory::has_address_space(SMALL_SEGMENT + (1 << 20))
        && let Some(give_up) = memory::ON_EXHAUSTION.get()
    {
        give_up();
    }
    SMALL_SEGMENT
}
