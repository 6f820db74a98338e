//! Engines for crossings, solitaire, the taquin and the baguenaudier.

pub mod baguenaudier;
pub mod crossing;
pub mod sliding;
pub mod solitaire;
pub mod taquin;

/// What counts as one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    /// One step of a block, or one jump of a peg.
    Step,
    /// All that one block or peg does in a row.
    Move,
}
