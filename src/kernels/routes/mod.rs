//! Engines for trails, mazes and tours.

mod cycle_sweep;
pub mod dominoes;
pub mod flood;
pub mod mazes;
pub mod paths;
mod subsets;
pub mod tours;
pub mod trails;
pub(super) mod vertex_order;
pub mod walk;
