//! The shape of a piece, its turned and flipped forms, and all the polyominoes of a size.

use std::collections::BTreeSet;

use crate::limits::{Budget, Stoppable};
use crate::math::grid::{ORTHOGONAL, Shape, Step, Symmetry};

/// Cells in reading order, pushed against row 0 and column 0.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tile(Vec<Step>);

impl Tile {
    pub fn new(mut cells: Vec<Step>) -> Self {
        let top = cells.iter().map(|&(row, _)| row).fold(i32::MAX, i32::min);
        let left = cells.iter().map(|&(_, column)| column).fold(i32::MAX, i32::min);
        for (row, column) in &mut cells {
            *row -= top;
            *column -= left;
        }
        cells.sort_unstable();
        Self(cells)
    }

    /// Some cells of a board.
    pub fn cut(shape: &Shape, cells: impl Iterator<Item = usize>) -> Self {
        let positions = cells.map(|cell| shape.position(cell));
        Self::new(positions.map(|(row, column)| (row as i32, column as i32)).collect())
    }

    pub fn cells(&self) -> &[Step] {
        &self.0
    }

    pub fn shape(&self) -> Shape {
        let extent = |along: fn(&Step) -> i32| {
            self.0.iter().map(along).max().map_or(0, |last| last as usize + 1)
        };
        let (height, width) = (extent(|cell| cell.0), extent(|cell| cell.1));
        let mut present = vec![false; height * width];
        for &(row, column) in &self.0 {
            present[row as usize * width + column as usize] = true;
        }
        Shape { height, width, present }
    }

    pub fn moved(&self, symmetry: Symmetry) -> Self {
        Self::new(self.0.iter().map(|&cell| symmetry.turn(cell)).collect())
    }

    /// Its different forms when turned, and perhaps flipped, in order.
    pub fn forms(&self, flips: bool) -> BTreeSet<Self> {
        Symmetry::ALL
            .into_iter()
            .filter(|symmetry| flips || symmetry.is_rotation())
            .map(|symmetry| self.moved(symmetry))
            .collect()
    }

    /// The same for all congruent tiles.
    pub fn canonical(&self, flips: bool) -> Self {
        self.forms(flips).pop_first().expect("a tile is one of its own forms")
    }
}

/// One of each class of congruent polyominoes, grown a cell at a time.
pub fn polyominoes(size: usize, flips: bool, budget: &Budget) -> Stoppable<BTreeSet<Tile>> {
    let mut tiles = BTreeSet::new();
    if size > 0 {
        tiles.insert(Tile(vec![(0, 0)]));
    }
    for _ in 1..size {
        for tile in std::mem::take(&mut tiles) {
            budget.check()?;
            let around = tile.0.iter().flat_map(|(row, column)| {
                ORTHOGONAL.map(|(down, right)| (row + down, column + right))
            });
            let rim: BTreeSet<_> = around.filter(|cell| !tile.0.contains(cell)).collect();
            for cell in rim {
                let grown = Tile::new([&tile.0[..], &[cell]].concat());
                tiles.insert(grown.canonical(flips));
            }
        }
    }
    Ok(tiles)
}
