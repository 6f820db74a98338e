//! Crossings, solitaire, the baguenaudier, the taquin and sliding blocks.

pub mod baguenaudier;
pub mod crossing;
mod pictures;
mod play;
pub mod sliding;
pub mod solitaire;
pub mod taquin;
