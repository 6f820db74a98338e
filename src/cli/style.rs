//! Colors for text on the terminal.

use crate::report::Look;

/// Each is its number in the terminal's escape code (SGR).
#[derive(Clone, Copy)]
pub enum TextStyle {
    Bold = 1,
    Faint = 2,
    Red = 31,
    Green = 32,
    Yellow = 33,
    Blue = 34,
    Magenta = 35,
    Cyan = 36,
}

impl TextStyle {
    pub fn on(self, text: &str, look: Look) -> String {
        if look == Look::Plain {
            text.to_owned()
        } else {
            format!("\x1b[{}m{text}\x1b[0m", self as u8)
        }
    }
}
