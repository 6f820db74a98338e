//! Values as text and as pictures.

pub mod difference;
pub mod format;
pub mod grid;
pub mod picture;
mod pieces;
mod solid;
pub mod terminal;
mod text;

pub use text::{append_text, indented, text};
