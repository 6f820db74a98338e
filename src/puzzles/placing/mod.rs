//! Placing things on boards: pieces, numbers and tiles.

pub(super) mod boards;
mod cover;
mod latin;
mod magic;
mod pieces;
pub mod tiling;

pub use cover::ExactCover;
pub use latin::LatinSquare;
pub use magic::MagicSquare;
pub use pieces::Placement;
