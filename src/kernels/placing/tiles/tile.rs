//! The shape of a piece, its turned and flipped forms, and all the polyominoes or polycubes of a
//! size.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::limits::{Budget, Stoppable};
use crate::math::grid::Shape;
use crate::math::space::{Dimensions, FACE_STEPS, LAYER, Point, Region, Turn, bounds, minus, plus};

/// How a piece may be moved, besides being slid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Freedom {
    pub dimensions: Dimensions,
    /// Whether it may be mirrored.
    pub flips: bool,
}

impl Freedom {
    fn turns(self) -> impl Iterator<Item = Turn> {
        Turn::all(self.dimensions).filter(move |turn| self.flips || turn.is_rotation())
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
        Shape { height, width, present }
    }

    /// Whether its cells are all joined by their faces.
    pub fn is_connected(&self) -> bool {
        let mut unreached: FxHashSet<_> = self.0.iter().skip(1).copied().collect();
        let mut pending: Vec<_> = self.0.first().copied().into_iter().collect();
        while let Some(cell) = pending.pop() {
            pending.extend(FACE_STEPS.iter().filter_map(|&step| unreached.take(&plus(cell, step))));
        }
        unreached.is_empty()
    }

    pub fn moved(&self, turn: Turn) -> Self {
        Self::new(self.0.iter().map(|&cell| turn.apply(cell)))
    }

    /// Its different forms, in order.
    pub fn forms(&self, freedom: Freedom) -> BTreeSet<Self> {
        freedom.turns().map(|turn| self.moved(turn)).collect()
    }

    /// The same for all congruent tiles.
    pub fn canonical(&self, freedom: Freedom) -> Self {
        freedom.turns().map(|turn| self.moved(turn)).min().expect("the identity is a turn")
    }
}

/// One of each class of congruent polyominoes or polycubes, grown a cell at a time.
pub fn polyforms(size: usize, freedom: Freedom, budget: &Budget) -> Stoppable<BTreeSet<Tile>> {
    let is_allowed = |step: &Point| freedom.dimensions == Dimensions::Three || step[LAYER] == 0;
    let steps: Vec<_> = FACE_STEPS.into_iter().filter(is_allowed).collect();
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
