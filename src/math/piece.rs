//! Chess pieces, and their fairy cousins, as unions of leapers and riders.

use super::grid::{Shape, Symmetry};
use super::lattice::{Lattice, Step};
use super::sorting::StableSort;

/// One way of moving: `short` cells along one axis and `long` along the other, once or again and
/// again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MovePattern {
    pub rides: bool,
    pub short: i32,
    pub long: i32,
}

impl MovePattern {
    /// Its distinct steps in every direction, in reading order.
    pub fn steps(self) -> Vec<Step> {
        let mut steps =
            Symmetry::ALL.map(|symmetry| symmetry.turn((self.short, self.long))).to_vec();
        steps.stable_sort();
        steps.dedup();
        steps
    }
}

/// Every piece moves alike in all eight directions, so each move can be taken back.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Piece {
    patterns: Vec<MovePattern>,
}

impl Piece {
    /// The lengths are not negative, and not both zero.
    pub fn leaper(a: i32, b: i32) -> Self {
        Self { patterns: vec![MovePattern { rides: false, short: a.min(b), long: a.max(b) }] }
    }

    pub fn rider(a: i32, b: i32) -> Self {
        Self { patterns: vec![MovePattern { rides: true, short: a.min(b), long: a.max(b) }] }
    }

    /// One orthogonal step.
    pub fn wazir() -> Self {
        Self::leaper(0, 1)
    }

    pub fn knight() -> Self {
        Self::leaper(1, 2)
    }

    pub fn king() -> Self {
        Self::wazir().union(&Self::leaper(1, 1))
    }

    pub fn rook() -> Self {
        Self::rider(0, 1)
    }

    pub fn bishop() -> Self {
        Self::rider(1, 1)
    }

    pub fn queen() -> Self {
        Self::rook().union(&Self::bishop())
    }

    /// The piece that moves as either, without patterns that a rider of it already covers.
    pub fn union(&self, other: &Self) -> Self {
        let mut all = [self.patterns.as_slice(), &other.patterns].concat();
        all.stable_sort();
        all.dedup();
        let covers = |rider: &MovePattern, pattern: &MovePattern| {
            let times = pattern.long / rider.long;
            rider != pattern
                && rider.rides
                && (rider.short * times, rider.long * times) == (pattern.short, pattern.long)
        };
        let is_needed = |pattern: &MovePattern| !all.iter().any(|rider| covers(rider, pattern));
        Self { patterns: all.iter().copied().filter(is_needed).collect() }
    }

    pub fn patterns(&self) -> &[MovePattern] {
        &self.patterns
    }

    /// Every displacement it can make within a `height` by `width` rectangle, in reading order.
    pub fn reach(&self, height: usize, width: usize) -> Vec<Step> {
        let fits = |&(down, right): &Step| {
            (down.unsigned_abs() as usize) < height && (right.unsigned_abs() as usize) < width
        };
        let mut reach = Vec::new();
        for pattern in &self.patterns {
            let most = if pattern.rides { i32::MAX } else { 1 };
            for (down, right) in pattern.steps() {
                let line = (1..=most).map(|times| (down * times, right * times));
                reach.extend(line.take_while(fits));
            }
        }
        reach.stable_sort();
        reach.dedup();
        reach
    }

    /// The same on a board. The only piece of a hexagonal one is the wazir, which has six steps.
    pub fn reach_on(&self, shape: &Shape) -> Vec<Step> {
        match shape.lattice {
            Lattice::Square => self.reach(shape.height, shape.width),
            Lattice::Hexagonal => shape.lattice.steps().to_vec(),
        }
    }

    /// The cells one move from `cell`, in reading order. Lines pass over missing cells.
    pub fn neighbors(&self, shape: &Shape, cell: usize) -> Vec<usize> {
        self.reach_on(shape).into_iter().filter_map(|step| shape.step(cell, step)).collect()
    }
}
