//! Crossings, solitaire, the baguenaudier and the taquin.

pub mod baguenaudier;
pub mod crossing;
mod pictures;
mod play;
pub mod solitaire;
pub mod taquin;
