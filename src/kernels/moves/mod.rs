//! Engines for crossings, solitaire, the taquin and the baguenaudier.

pub mod baguenaudier;
pub mod crossing;
pub mod solitaire;
pub mod taquin;
