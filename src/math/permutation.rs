//! Permutations of the positive integers that move finitely many. As in GAP, they have no degree.

use crate::math::word_size::clamped;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

pub const LARGEST_POINT: usize = 10_000_000;

/// The image of each point, from 0, up to the last that moves.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Permutation(Vec<u32>);

impl Permutation {
    /// The images are a rearrangement of `0..images.len()`.
    pub fn from_images(mut images: Vec<u32>) -> Self {
        while images.last().is_some_and(|&last| last as usize == images.len() - 1) {
            images.pop();
        }
        Self(images)
    }

    /// Fails with a point that occurs twice.
    pub fn from_cycles(cycles: &[Vec<u32>]) -> Result<Self, u32> {
        let size = cycles.iter().flatten().max().map_or(0, |&last| last + 1);
        let mut images: Vec<u32> = (0..size).collect();
        let mut seen = vec![false; size as usize];
        for cycle in cycles {
            for (place, &point) in cycle.iter().enumerate() {
                if std::mem::replace(&mut seen[point as usize], true) {
                    return Err(point);
                }
                images[point as usize] = cycle[(place + 1) % cycle.len()];
            }
        }
        Ok(Self::from_images(images))
    }

    /// One more than the last point that moves.
    pub fn extent(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn apply(&self, point: usize) -> usize {
        self.0.get(point).map_or(point, |&image| image as usize)
    }

    /// The same for a script's point, which counts from 1 and may not fit a word.
    pub fn apply_from_one(&self, point: i64) -> i64 {
        self.0.get(clamped(point as u64 - 1)).map_or(point, |&image| i64::from(image) + 1)
    }

    /// This one first, then the other.
    pub fn then(&self, other: &Self) -> Self {
        let points = 0..self.extent().max(other.extent());
        Self::from_images(points.map(|point| other.apply(self.apply(point)) as u32).collect())
    }

    pub fn inverse(&self) -> Self {
        let mut images = vec![0; self.extent()];
        for (&image, point) in self.0.iter().zip(0..) {
            images[image as usize] = point;
        }
        Self(images)
    }

    pub fn power(&self, exponent: &BigInt) -> Self {
        let mut images: Vec<u32> = (0..self.extent() as u32).collect();
        for cycle in self.cycles() {
            let shift = exponent.mod_floor(&cycle.len().into());
            let shift = shift.to_usize().expect("a remainder is below the cycle's length");
            for (place, &point) in cycle.iter().enumerate() {
                images[point as usize] = cycle[(place + shift) % cycle.len()];
            }
        }
        Self::from_images(images)
    }

    /// Each from its least point, without fixed points.
    pub fn cycles(&self) -> Vec<Vec<u32>> {
        let mut cycles = Vec::new();
        let mut seen = vec![false; self.extent()];
        for least in (0..self.extent()).filter(|&point| self.apply(point) != point) {
            let mut cycle = Vec::new();
            let mut point = least;
            while !std::mem::replace(&mut seen[point], true) {
                cycle.push(point as u32);
                point = self.apply(point);
            }
            if !cycle.is_empty() {
                cycles.push(cycle);
            }
        }
        cycles
    }

    pub fn is_even(&self) -> bool {
        self.cycles().iter().filter(|cycle| cycle.len() % 2 == 0).count() % 2 == 0
    }

    pub fn order(&self) -> BigInt {
        self.cycles().iter().fold(1.into(), |order: BigInt, cycle| order.lcm(&cycle.len().into()))
    }

    /// Pairs out of order, counted with a Fenwick tree of the images seen so far.
    pub fn inversions(&self) -> u64 {
        let mut tree = vec![0u32; self.extent() + 1];
        let mut inversions = 0;
        for &image in self.0.iter().rev() {
            let mut below = image as usize;
            while below > 0 {
                inversions += u64::from(tree[below]);
                below &= below - 1;
            }
            let mut node = image as usize + 1;
            while node < tree.len() {
                tree[node] += 1;
                node += node & node.wrapping_neg();
            }
        }
        inversions
    }
}
