//! Strings, indexed by character.

use std::cell::OnceCell;
use std::ops::{Deref, Range};

#[derive(Clone)]
pub struct Text {
    string: String,
    is_ascii: bool,
    /// Where each character starts, and the last ends; made when text beyond ASCII is first
    /// indexed.
    offsets: OnceCell<Box<[usize]>>,
}

impl Text {
    pub fn new(string: String) -> Self {
        Self { is_ascii: string.is_ascii(), string, offsets: OnceCell::new() }
    }

    fn offsets(&self) -> &[usize] {
        self.offsets.get_or_init(|| {
            self.char_indices().map(|(offset, _)| offset).chain([self.len()]).collect()
        })
    }

    pub fn is_ascii(&self) -> bool {
        self.is_ascii
    }

    pub fn characters(&self) -> usize {
        if self.is_ascii { self.len() } else { self.offsets().len() - 1 }
    }

    /// The characters in a range that lies within the text.
    pub fn slice(&self, range: Range<usize>) -> &str {
        &self.string[if self.is_ascii {
            range
        } else {
            self.offsets()[range.start]..self.offsets()[range.end]
        }]
    }

    pub fn append(&mut self, more: &Self) {
        self.string.push_str(more);
        self.is_ascii &= more.is_ascii;
        self.offsets.take();
    }
}

impl Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.string
    }
}
