//! Values as text and as pictures.

pub mod difference;
pub mod format;
pub mod grid;
pub mod picture;
mod pieces;
mod source;
pub mod terminal;
mod text;

pub use source::{brief, repr, shortened};
pub use text::{append, append_text, indented, text};
