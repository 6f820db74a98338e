//! Trails, mazes, tours and chains of dominoes.

mod answers;
mod chain;
mod classes;
mod euler;
mod ground;
mod maze;
mod salesman;
mod stories;
mod tour;
mod tour_proofs;
mod trail;
mod wanderer;

pub use chain::{Chain, Rule};
pub use ground::{Ground, Walls};
pub use maze::{Maze, Solutions};
pub use stories::along_edges;
pub use tour::Tour;
pub use trail::Trail;
