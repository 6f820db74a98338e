//! Kernels for placing things on boards.

pub mod cover;
pub mod latin;
pub mod magic;
mod parts;
pub mod pieces;
mod queens;
mod scarcity;
mod tally;
pub mod tiles;
mod tree;
