//! Strings, indexed by character.

use std::cell::{Cell, OnceCell, RefCell};
use std::hash::BuildHasher;
use std::ops::{Deref, Range};

use compact_str::CompactString;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::limits::{self, Stoppable};

/// Comparing or hashing so many bytes counts as one step of work.
pub const BYTES_PER_STEP: usize = 64;

#[derive(Clone)]
pub struct Text {
    /// A short one lies within this, so that its value takes one allocation.
    string: CompactString,
    characters: usize,
    /// 0 until it is asked for.
    hash: Cell<u64>,
    /// Where the characters start, as far as text beyond ASCII has been indexed.
    offsets: OnceCell<Box<RefCell<Vec<usize>>>>,
}

impl Text {
    #[inline]
    pub fn new(string: CompactString) -> Self {
        let characters = if string.is_ascii() { string.len() } else { string.chars().count() };
        Self { string, characters, hash: Cell::new(0), offsets: OnceCell::new() }
    }

    #[inline]
    pub fn is_ascii(&self) -> bool {
        // Any other character takes more than one byte.
        self.characters == self.len()
    }

    #[inline]
    pub fn characters(&self) -> usize {
        self.characters
    }

    /// The character at a position counted from 1, in text that is all ASCII.
    #[inline(always)]
    pub fn ascii_at(&self, position: i64) -> Option<u8> {
        let offset = usize::try_from(position.wrapping_sub(1) as u64).ok()?;
        let byte = *self.as_bytes().get(offset)?;
        self.is_ascii().then_some(byte)
    }

    /// Where a character starts. The index is extended only as far as it is asked for.
    fn offset(&self, character: usize) -> usize {
        let mut offsets = self.offsets.get_or_init(|| Box::new(vec![0].into())).borrow_mut();
        let last = offsets[offsets.len() - 1];
        let missing = (character + 1).saturating_sub(offsets.len());
        let ends = self[last..].char_indices().map(|(start, it)| last + start + it.len_utf8());
        offsets.extend(ends.take(missing));
        offsets[character]
    }

    /// The characters in a range that lies within the text.
    #[inline]
    pub fn slice(&self, range: Range<usize>) -> &str {
        let bytes =
            if self.is_ascii() { range } else { self.offset(range.start)..self.offset(range.end) };
        &self.string[bytes]
    }

    pub fn append(&mut self, more: &Self) -> Stoppable<()> {
        if self.len() + more.len() > self.string.capacity() {
            limits::reserve(self.len() + more.len())?;
        }
        self.string.push_str(more);
        self.characters += more.characters;
        // The offsets found so far stay true, but the hash does not.
        self.hash.set(0);
        Ok(())
    }

    pub fn joined(&self, more: &Self) -> Stoppable<Self> {
        limits::reserve(self.len() + more.len())?;
        let mut string = CompactString::with_capacity(self.len() + more.len());
        string.push_str(self);
        string.push_str(more);
        let characters = self.characters + more.characters;
        Ok(Self { string, characters, hash: Cell::new(0), offsets: OnceCell::new() })
    }

    pub fn reversed(&self) -> Self {
        let string = if self.is_ascii() {
            let mut bytes = SmallVec::<[u8; 32]>::from_slice(self.as_bytes());
            bytes.reverse();
            CompactString::from_utf8(bytes).expect("ASCII is text in any order")
        } else {
            self.chars().rev().collect()
        };
        Self { string, characters: self.characters, hash: Cell::new(0), offsets: OnceCell::new() }
    }

    #[inline]
    pub fn digest(&self) -> u64 {
        if self.hash.get() == 0 {
            self.hash.set(FxBuildHasher.hash_one(self.as_bytes()));
        }
        self.hash.get()
    }

    /// Most texts that differ do so in their first bytes, which spares a call.
    #[inline]
    pub fn compare(&self, other: &Self) -> std::cmp::Ordering {
        let ours = self.as_bytes();
        let theirs = other.as_bytes();
        match (ours, theirs) {
            ([a, ..], [b, ..]) if a != b => a.cmp(b),
            ([_], [_]) => std::cmp::Ordering::Equal,
            _ => ours.cmp(theirs),
        }
    }
}

impl PartialEq for Text {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || (self.characters == other.characters && self.compare(other).is_eq())
    }
}

impl Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.string
    }
}

/// A string in the making, within the memory limit. A short one takes no allocation until it is
/// done.
#[derive(Default)]
pub struct TextBuilder(SmallVec<[u8; 64]>);

impl TextBuilder {
    #[inline]
    pub fn push(&mut self, more: &str) -> Stoppable<()> {
        if self.0.len() + more.len() > self.0.capacity() {
            limits::reserve(self.0.len() + more.len())?;
        }
        match more.as_bytes() {
            [] => {}
            &[byte] => self.0.push(byte),
            bytes => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    #[inline]
    pub fn push_integer(&mut self, n: i64) -> Stoppable<()> {
        self.push(itoa::Buffer::new().format(n))
    }

    pub fn finish(self) -> Text {
        const WHOLE: &str = "it is made of whole strings";
        let string = if self.0.spilled() {
            // Its block on the heap is taken over, and not copied.
            String::from_utf8(self.0.into_vec()).expect(WHOLE).into()
        } else {
            CompactString::from_utf8(&self.0).expect(WHOLE)
        };
        Text::new(string)
    }
}
