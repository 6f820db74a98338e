//! Kernels for placing things on boards.

mod candidates;
pub mod cover;
pub mod latin;
pub mod magic;
pub mod pieces;
mod queens;
pub mod tiles;
