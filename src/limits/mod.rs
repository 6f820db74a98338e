//! The limits that every long computation answers to: Ctrl-C, the deadline and memory.

pub mod allocator;
mod budget;
mod current;
pub mod memory;
mod once;
mod sort;
mod stack;

pub use budget::{
    Budget, Limits, Progress, Score, Stop, Stoppable, Stopwatch, Unit, lock, seconds_since_start,
};
pub use current::{off_thread, reserve, spend, with_budget};
pub use once::{get_or_try_init, get_or_try_insert};
pub use sort::sort_by;
pub use stack::ensure_stack;
