//! The shape of a piece, its turned and flipped forms, and all the polyominoes, polyhexes or
//! polycubes of a size.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::limits::{Budget, Stoppable};
use crate::math::grid::Shape;
use crate::math::lattice::Lattice;
use crate::math::space::{self, Dimensions, Point, Region, Turn, bounds, minus, plus};

/// The space that a piece lies in, and how it may be moved there, besides being slid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Freedom {
    pub dimensions: Dimensions,
    pub lattice: Lattice,
    turns: Vec<Turn>,
}

impl Freedom {
    /// `flips` says whether it may be mirrored.
    pub fn new(dimensions: Dimensions, lattice: Lattice, flips: bool) -> Self {
        let mut turns = Turn::all(dimensions, lattice);
        turns.retain(|turn| flips || turn.is_rotation());
        Self { dimensions, lattice, turns }
    }
}

/// Cells in reading order, pushed against layer 0, row 0 and column 0.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tile(Vec<Point>);

impl Tile {
    pub fn new(cells: impl IntoIterator<Item = Point>) -> Self {
        let mut cells: Vec<_> = cells.into_iter().collect();
        let (corner, _) = bounds(cells.iter().copied());
        for cell in &mut cells {
            *cell = minus(*cell, corner);
        }
        cells.sort_unstable();
        Self(cells)
    }

    /// Some cells of a region.
    pub fn cut(region: &Region, cells: impl IntoIterator<Item = usize>) -> Self {
        Self::new(cells.into_iter().map(|cell| region.point(cell)))
    }

    pub fn cells(&self) -> &[Point] {
        &self.0
    }

    /// That of a flat tile.
    pub fn shape(&self) -> Shape {
        let Region { sides: [_, height, width], present, .. } = Region::of_points(&self.0);
        Shape::new(height, width, present)
    }

    /// Whether its cells are all joined by these steps.
    pub fn is_connected(&self, steps: &[Point]) -> bool {
        let mut unreached: FxHashSet<_> = self.0.iter().skip(1).copied().collect();
        let mut pending: Vec<_> = self.0.first().copied().into_iter().collect();
        while let Some(cell) = pending.pop() {
            pending.extend(steps.iter().filter_map(|&step| unreached.take(&plus(cell, step))));
        }
        unreached.is_empty()
    }

    pub fn moved(&self, turn: Turn) -> Self {
        Self::new(self.0.iter().map(|&cell| turn.apply(cell)))
    }

    /// Its different forms, in order.
    pub fn forms(&self, freedom: &Freedom) -> BTreeSet<Self> {
        freedom.turns.iter().map(|&turn| self.moved(turn)).collect()
    }

    /// The same for all congruent tiles.
    pub fn canonical(&self, freedom: &Freedom) -> Self {
        freedom.turns.iter().map(|&turn| self.moved(turn)).min().expect("the identity is a turn")
    }
}

/// One of each class of congruent polyforms, grown a cell at a time.
pub fn polyforms(size: usize, freedom: &Freedom, budget: &Budget) -> Stoppable<BTreeSet<Tile>> {
    let steps = space::steps(freedom.dimensions, freedom.lattice);
    let mut tiles = BTreeSet::new();
    if size > 0 {
        tiles.insert(Tile(vec![[0; 3]]));
    }
    for _ in 1..size {
        for tile in std::mem::take(&mut tiles) {
            budget.check()?;
            let around =
                tile.0.iter().flat_map(|&cell| steps.iter().map(move |&step| plus(cell, step)));
            let rim: BTreeSet<_> = around.filter(|cell| !tile.0.contains(cell)).collect();
            for cell in rim {
                let grown = Tile::new(tile.0.iter().copied().chain([cell]));
                tiles.insert(grown.canonical(freedom));
            }
        }
    }
    Ok(tiles)
}
