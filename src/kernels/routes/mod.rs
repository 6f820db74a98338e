//! Engines for trails, mazes and tours.

pub mod dominoes;
pub mod flood;
mod frontier;
pub mod mazes;
mod subsets;
mod sweep;
pub mod tours;
pub mod trails;
pub mod walk;
