//! Engines for solitaire, the taquin and the baguenaudier.

pub mod baguenaudier;
pub mod solitaire;
pub mod taquin;
