//! Drawing in Braille characters, each of which has 2 dots across and 4 down.

/// Unicode gives each dot a bit; these are by row and column.
const BITS: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];

/// The dots of one character.
#[derive(Clone, Copy, Default)]
pub struct Braille(u8);

impl Braille {
    pub fn raise(&mut self, row: usize, column: usize) {
        self.0 |= BITS[row][column];
    }

    /// A space, if no dot is raised.
    pub fn character(self) -> char {
        match self.0 {
            0 => ' ',
            bits => char::from_u32(0x2800 + u32::from(bits)).expect("it is Braille"),
        }
    }
}
