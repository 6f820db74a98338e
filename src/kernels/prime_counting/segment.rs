//! A stretch of the sieve that can count its survivors while primes are being crossed off.

use super::tables::WHEEL_PRIMES;
use crate::math::primes::{WORD_SPAN, cross_off, first_multiple_bit};

/// The survivors of each block of this many words are kept counted.
const BLOCK_WORDS: usize = 8;
const BLOCK_BITS: usize = 64 * BLOCK_WORDS;
/// The length of a segment is a multiple of this.
pub const BLOCK_SPAN: u64 = BLOCK_WORDS as u64 * WORD_SPAN;

/// Bit i stands for the odd number `start + 2i + 1`.
#[derive(Default)]
pub struct Segment {
    start: u64,
    words: Vec<u64>,
    block_counts: Vec<u32>,
}

impl Segment {
    /// Starts again with the numbers from `start` that no prime of the wheel divides.
    pub fn reset(&mut self, start: u64, length: u64) {
        self.start = start;
        self.words.clear();
        self.words.resize((length / WORD_SPAN) as usize, u64::MAX);
        for &prime in &WHEEL_PRIMES[1..] {
            cross_off(&mut self.words, start, prime);
            self.remove_prime_itself(prime);
        }
        self.recount();
    }

    #[inline(always)]
    fn recount(&mut self) {
        let blocks = self.words.as_chunks::<BLOCK_WORDS>().0;
        self.block_counts.resize(blocks.len(), 0);
        for (count, block) in self.block_counts.iter_mut().zip(blocks) {
            *count = block.iter().map(|word| word.count_ones()).sum();
        }
    }

    /// Tells in which block the prime was, if it was in the segment.
    fn remove_prime_itself(&mut self, prime: u64) -> Option<usize> {
        let bit = (prime.checked_sub(self.start)? / 2) as usize;
        *self.words.get_mut(bit / 64)? &= !(1 << (bit % 64));
        Some(bit / BLOCK_BITS)
    }

    /// Crosses off the next prime, and its multiples.
    #[inline(always)]
    pub fn remove(&mut self, prime: u64) {
        if let Some(block) = self.remove_prime_itself(prime) {
            self.block_counts[block] -= 1;
        }
        if prime < 64 {
            // A small prime touches every word, so counting afresh is quicker.
            cross_off(&mut self.words, self.start, prime);
            return self.recount();
        }
        let first = first_multiple_bit(self.start, prime);
        let mut bit = usize::try_from(first).unwrap_or(usize::MAX);
        while let Some(word) = self.words.get_mut(bit / 64) {
            self.block_counts[bit / BLOCK_BITS] -= (*word >> (bit % 64)) as u32 & 1;
            *word &= !(1 << (bit % 64));
            bit += prime as usize;
        }
    }

    pub fn survivors(&self) -> u64 {
        self.block_counts.iter().sum::<u32>().into()
    }

    pub fn counter(&self) -> Counter<'_> {
        Counter { segment: self, blocks_passed: 0, survivors_passed: 0 }
    }
}

/// Counts the survivors up to each of a rising series of numbers.
pub struct Counter<'a> {
    segment: &'a Segment,
    blocks_passed: usize,
    survivors_passed: u32,
}

impl Counter<'_> {
    /// For v above the start of the segment, and up to its end.
    #[inline(always)]
    pub fn up_to(&mut self, v: u64) -> u64 {
        let Segment { start, words, block_counts } = self.segment;
        let bit = ((v - start - 1) / 2) as usize;
        while self.blocks_passed < bit / BLOCK_BITS {
            self.survivors_passed += block_counts[self.blocks_passed];
            self.blocks_passed += 1;
        }
        let mut count = self.survivors_passed;
        for word in &words[self.blocks_passed * BLOCK_WORDS..bit / 64] {
            count += word.count_ones();
        }
        (count + (words[bit / 64] << (63 - bit % 64)).count_ones()).into()
    }
}
