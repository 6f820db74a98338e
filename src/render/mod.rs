//! Values as text and as pictures.

pub mod difference;
pub mod format;
pub mod grid;
mod source;
mod text;

pub use source::{brief, repr, shortened};
pub use text::{indented, text};
