//! The limits that every long computation answers to: Ctrl-C, the deadline and memory.

pub mod allocator;
mod budget;
pub mod memory;
mod stack;

pub use budget::{Budget, Limits, Progress, Stop, Stoppable, Unit};
pub use stack::deep;
