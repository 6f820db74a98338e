//! The limits that every long computation answers to: Ctrl-C, the deadline and memory.
//!
//! Clocks, threads, stacks and the allocator differ by platform. `native` and `browser` give the
//! same few names for them.

#[cfg(target_family = "wasm")]
pub mod browser;
mod budget;
mod current;
#[cfg(not(target_family = "wasm"))]
pub mod native;
mod once;
mod sort;

#[cfg(target_family = "wasm")]
use browser as platform;
pub use budget::{Budget, Limits, Progress, Score, Stop, Stoppable, Stopwatch, Unit, lock};
pub use current::{reserve, spend, with_budget};
#[cfg(not(target_family = "wasm"))]
use native as platform;
pub use once::{get_or_try_init, get_or_try_insert};
pub use platform::{
    CALLS_PER_STACK_CHECK, drop_later, ensure_stack, fresh_seed, has_stack_for_calls, off_thread,
    seconds_since_start,
};
pub use sort::sort_by;

/// Where it is, a hint cannot send the user to the command line.
pub const IS_BROWSER: bool = cfg!(target_family = "wasm");
