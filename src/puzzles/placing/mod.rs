//! Placing things on boards: pieces, numbers and tiles.

mod boards;
mod pieces;

pub use pieces::Placement;
