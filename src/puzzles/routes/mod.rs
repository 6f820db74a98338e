//! Trails, mazes, tours and chains of dominoes.

mod answers;
mod chain;
mod classes;
mod euler;
mod magic_tour;
mod maze;
mod maze_space;
mod move_graph;
mod paths;
mod salesman;
mod tour;
mod tour_proofs;
mod trail;

pub use chain::{Chain, Rule};
pub use magic_tour::MagicTour;
pub use maze::{Maze, Solutions};
pub use move_graph::{MoveGraph, Walls};
pub use paths::along_edges;
pub use tour::Tour;
pub use trail::Trail;
