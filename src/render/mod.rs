//! Values as text and as pictures.

pub mod braille;
pub mod color;
pub mod difference;
pub mod format;
pub mod formula;
pub mod grid;
pub mod inline;
pub mod picture;
pub mod pieces;
pub mod plot;
mod solid;
pub mod terminal;
mod text;

pub use text::{append_text, indented, text};
