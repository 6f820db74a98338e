//! The limits in a process, where a thread watches the clock and the memory.

pub mod allocator;
pub mod memory;
mod stack;
mod threads;

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;
use std::time::Instant;

pub use stack::{CALLS_PER_STACK_CHECK, ensure_stack, has_stack_for_calls};
pub(super) use threads::{count_work, watch};
pub use threads::{drop_later, off_thread};

/// Since it was first asked.
pub fn seconds_since_start() -> f64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_secs_f64()
}

/// Another at each call. A hasher's keys come from the system, so this needs no further dependency.
pub fn fresh_seed() -> u64 {
    RandomState::new().hash_one(0)
}
