//! Kernels for placing things on boards.

mod parts;
pub mod pieces;
mod queens;
mod scarcity;
mod tally;
mod tree;
