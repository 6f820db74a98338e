//! Engines for trails, mazes and tours.

pub mod dominoes;
pub mod flood;
mod frontier;
pub mod mazes;
mod subsets;
pub mod tours;
pub mod trails;
mod vertex_order;
pub mod walk;
