//! Positions as bits. One table look-up for each byte gives all the legal jumps, and one more all
//! the mirror images.

use std::ops::BitXor;

use super::symmetry::subgroup_within_eight;
use super::{Game, Layout};

/// Runs `$body` with the constant `$words` set to a number of words that holds the game's
/// positions.
macro_rules! with_width {
    ($game:expr, $words:ident => $body:expr) => {
        if $game.layout.holes() <= 64 {
            const $words: usize = 1;
            $body
        } else {
            const $words: usize = $crate::kernels::moves::solitaire::MAX_HOLES / 64;
            $body
        }
    };
}
pub(super) use with_width;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pegs<const N: usize>([u64; N]);

impl<const N: usize> BitXor for Pegs<N> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(mut self, other: Self) -> Self {
        for word in 0..N {
            self.0[word] ^= other.0[word];
        }
        self
    }
}

impl<const N: usize> Pegs<N> {
    pub const NONE: Self = Self([0; N]);

    pub fn on(holes: impl IntoIterator<Item = usize>) -> Self {
        let mut pegs = Self::NONE;
        for hole in holes {
            pegs.0[hole / 64] |= 1 << (hole % 64);
        }
        pegs
    }

    fn of(position: &[bool]) -> Self {
        Self::on((0..position.len()).filter(|&hole| position[hole]))
    }

    /// From the first of its bytes; the rest are 0.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let mut words = [[0; 8]; N];
        words.as_flattened_mut()[..bytes.len()].copy_from_slice(bytes);
        Self(words.map(u64::from_le_bytes))
    }

    pub fn to_bytes(self) -> [[u8; 8]; N] {
        self.0.map(u64::to_le_bytes)
    }

    #[inline(always)]
    pub fn has(self, hole: usize) -> bool {
        self.0[hole / 64] >> (hole % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn word(self, index: usize) -> u64 {
        self.0[index]
    }

    /// Whether it is neither this position nor the empty board. One word is tested with one branch.
    #[inline(always)]
    pub fn is_other_than(self, pegs: Self) -> bool {
        if N == 1 {
            self.0[0].min(self.0[0] ^ pegs.0[0]) != 0
        } else {
            self != pegs && self != Self::NONE
        }
    }

    #[inline(always)]
    pub fn byte(self, index: usize) -> usize {
        // The remainder lets the compiler drop the bounds check.
        (self.0[index / 8 % N] >> (index % 8 * 8)) as usize & 255
    }

    #[inline(always)]
    pub fn scramble(self) -> u64 {
        let mut hash = 0;
        for word in &self.0 {
            let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
            hash = product as u64 ^ (product >> 64) as u64;
        }
        hash
    }
}

/// A position under each symmetry, the identity first. A smaller group is repeated to fill the
/// eight places.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Images<const N: usize>([Pegs<N>; 8]);

impl<const N: usize> BitXor for Images<N> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(mut self, other: Self) -> Self {
        for index in 0..8 {
            self.0[index] = self.0[index] ^ other.0[index];
        }
        self
    }
}

impl<const N: usize> Images<N> {
    #[inline(always)]
    pub fn itself(self) -> Pegs<N> {
        self.0[0]
    }

    pub fn all(self) -> [Pegs<N>; 8] {
        self.0
    }

    /// The one image that stands for them all.
    #[inline(always)]
    pub fn least(self) -> Pegs<N> {
        let [a, b, c, d, e, f, g, h] = self.0;
        // One word is compared as a number, which needs no branch.
        let min =
            |x: Pegs<N>, y: Pegs<N>| if N == 1 { Pegs([x.0[0].min(y.0[0]); N]) } else { x.min(y) };
        min(min(min(a, b), min(c, d)), min(min(e, f), min(g, h)))
    }

    pub fn distinct(self) -> usize {
        // The size of an orbit is the order of the group over that of the stabilizer.
        8 / self.0.iter().filter(|&&image| image == self.itself()).count()
    }
}

pub struct Packed<const N: usize> {
    pub layout: Layout,
    /// A group of up to eight symmetries of the game, as maps of holes.
    pub maps: Vec<Vec<usize>>,
    pub start: Pegs<N>,
    pub goals: Vec<Pegs<N>>,
    pub full: Pegs<N>,
    /// The number of jumps in a solution, if the numbers of pegs allow one.
    pub length: Option<usize>,
    /// The holes that each jump changes.
    pub flips: Vec<Images<N>>,
    /// For each run of 64 jumps and each byte of a position, the jumps that the byte does not
    /// forbid.
    allowed: Vec<Vec<[u64; 256]>>,
    byte_images: Vec<Box<[Images<N>; 256]>>,
}

impl<const N: usize> Packed<N> {
    pub fn new(game: &Game) -> Self {
        let holes = game.layout.holes();
        let jumps = &game.layout.jumps;
        let maps = subgroup_within_eight(&game.symmetries());
        let images = |holes: &[usize]| {
            Images(std::array::from_fn(|index| {
                Pegs::on(holes.iter().map(|&hole| maps[index % maps.len()][hole]))
            }))
        };
        let bytes = 0..holes.div_ceil(8);
        let byte_images = bytes.clone().map(|byte| {
            let mut table = Box::new([images(&[]); 256]);
            for hole in 8 * byte..holes.min(8 * byte + 8) {
                let added = images(&[hole]);
                let bit = 1 << (hole % 8);
                for value in 0..bit {
                    table[bit + value] = table[value] ^ added;
                }
            }
            table
        });
        let allowed = jumps.chunks(64).map(|run| {
            let mut tables = vec![[u64::MAX >> (64 - run.len()); 256]; bytes.len()];
            for (bit, jump) in run.iter().enumerate() {
                for hole in jump.changed() {
                    // A jump needs its landing hole empty and the others full.
                    let forbidding = (0..256)
                        .filter(|value| (value >> (hole % 8) & 1 == 1) == (hole == jump.to));
                    for value in forbidding {
                        tables[hole / 8][value] &= !(1 << bit);
                    }
                }
            }
            tables
        });
        Self {
            start: Pegs::of(&game.start),
            goals: game.goals.iter().map(|goal| Pegs::of(goal)).collect(),
            full: Pegs::on(0..holes),
            length: game.length(),
            flips: jumps.iter().map(|jump| images(&jump.changed().collect::<Vec<_>>())).collect(),
            allowed: allowed.collect(),
            byte_images: byte_images.collect(),
            layout: game.layout.clone(),
            maps,
        }
    }

    #[inline(always)]
    pub fn images(&self, pegs: Pegs<N>) -> Images<N> {
        let mut images = Images([Pegs::NONE; 8]);
        // A loop of known length is unrolled.
        for byte in 0..8 * N {
            let Some(table) = self.byte_images.get(byte) else { break };
            images = images ^ table[pegs.byte(byte)];
        }
        images
    }

    /// Visits the number of each legal jump, in order.
    #[inline(always)]
    pub fn each_jump(&self, pegs: Pegs<N>, mut visit: impl FnMut(usize)) {
        for (run, tables) in self.allowed.iter().enumerate() {
            let mut legal = u64::MAX;
            for (byte, table) in tables.iter().enumerate() {
                legal &= table[pegs.byte(byte)];
            }
            while legal != 0 {
                visit(64 * run + legal.trailing_zeros() as usize);
                legal &= legal - 1;
            }
        }
    }
}
