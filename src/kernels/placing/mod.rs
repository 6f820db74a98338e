//! Kernels for placing things on boards.

mod candidates;
pub mod cover;
pub mod latin;
pub mod magic;
mod parts;
pub mod pieces;
mod queens;
mod tally;
pub mod tiles;
mod tree;
