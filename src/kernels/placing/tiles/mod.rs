//! Tilings as exact covers: the items are the cells and the pieces, and an option is a piece laid
//! somewhere.

mod coloring;
mod tile;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

pub use coloring::{Imbalance, Pattern};
pub use tile::{Tile, polyominoes};

use super::cover::{Cover, Method};
use crate::kernels::share::Share;
use crate::limits::{Budget, Stoppable};
use crate::math::grid::Shape;

/// Pieces that are congruent to each other.
#[derive(Clone, Debug)]
pub struct Kind {
    pub tile: Tile,
    /// `None` for as many as are wanted.
    pub copies: Option<usize>,
}

/// Every way to lay each kind of piece on a board. If copies are counted, their area is the
/// board's.
pub struct Layouts {
    pub cover: Cover,
    shape: Shape,
    kinds: Vec<Kind>,
    /// The cells along the shorter side first, which keeps a frontier short, and the item of each
    /// cell.
    cells: Vec<usize>,
    item_of: Vec<u32>,
    /// For each option, its kind of piece, and a number for the way that piece is turned.
    kind_of: Vec<u32>,
    form_of: Vec<u32>,
}

impl Layouts {
    pub fn new(shape: &Shape, kinds: &[Kind], flips: bool, budget: &Budget) -> Stoppable<Self> {
        budget.reserve(32 * shape.present.len())?;
        let (_, _, height, width) = shape.bounds();
        let by_columns =
            (0..shape.width).flat_map(|column| (column..shape.present.len()).step_by(shape.width));
        let cells: Vec<_> = if width > height {
            by_columns.filter(|&cell| shape.present[cell]).collect()
        } else {
            shape.cells().collect()
        };
        let mut item_of = vec![0; shape.present.len()];
        (0..).zip(&cells).for_each(|(item, &cell)| item_of[cell] = item);
        // A piece that there is one of is required, so that a search may branch on it; the area
        // settles the others.
        let mut counted: Vec<_> = (0..)
            .zip(kinds)
            .filter_map(|(kind, Kind { copies, .. })| Some(((*copies)? as u32, kind)))
            .collect();
        counted.sort_unstable();
        let singles = counted.partition_point(|&(copies, _)| copies == 1);
        let mut cover = Cover::new(
            cells.len(),
            cells.len() + singles,
            counted[singles..].iter().map(|&(copies, _)| copies),
        );
        let (mut kind_of, mut form_of, mut items) = (Vec::new(), Vec::new(), Vec::new());
        for (kind, Kind { tile, .. }) in (0..).zip(kinds) {
            let own_item = counted
                .iter()
                .position(|&(_, other)| other == kind)
                .map(|at| (cells.len() + at) as u32);
            for (number, form) in (8 * kind..).zip(tile.forms(flips)) {
                let (first_row, first_column) = form.cells()[0];
                for &cell in &cells {
                    budget.check()?;
                    let under = form.cells().iter().map_while(|(row, column)| {
                        shape.step(cell, (row - first_row, column - first_column))
                    });
                    items.clear();
                    items.extend(under.map(|cell| item_of[cell]));
                    if items.len() == form.cells().len() {
                        cover.push(items.iter().copied().chain(own_item), budget)?;
                        kind_of.push(kind);
                        form_of.push(number);
                    }
                }
            }
        }
        Ok(Self {
            cover,
            shape: shape.clone(),
            kinds: kinds.to_vec(),
            cells,
            item_of,
            kind_of,
            form_of,
        })
    }

    pub fn kind(&self, option: usize) -> usize {
        self.kind_of[option] as usize
    }

    pub fn cells(&self, option: usize) -> impl Iterator<Item = usize> {
        self.cover.option(option).iter().filter_map(|&item| self.cells.get(item as usize).copied())
    }

    /// A cell that no piece can cover.
    pub fn bare_cell(&self) -> Option<usize> {
        self.cells.get(self.cover.orphan()?).copied()
    }

    /// A kind of piece that must be used, and fits nowhere.
    pub fn misfit(&self) -> Option<usize> {
        (0..self.kinds.len()).find(|&kind| {
            self.kinds[kind].copies.is_some() && self.kind_of.binary_search(&(kind as u32)).is_err()
        })
    }

    /// Where a map of the cells that keeps the puzzle sends each option.
    fn images(&self, cell_map: &[usize], budget: &Budget) -> Stoppable<Vec<u32>> {
        let mut by_cells = FxHashMap::default();
        by_cells.reserve(self.kind_of.len());
        for (option, items) in (0u32..).zip(self.cover.options()) {
            budget.check()?;
            by_cells.insert(
                &items[..self.kinds[self.kind(option as usize)].tile.cells().len()],
                option,
            );
        }
        let image = |option| {
            let mut items: Vec<_> =
                self.cells(option).map(|cell| self.item_of[cell_map[cell]]).collect();
            items.sort_unstable();
            budget.check().map(|()| by_cells[&items[..]])
        };
        (0..self.kind_of.len()).map(image).collect()
    }

    /// With many different pieces, few partial tilings leave the same cells and the same pieces.
    fn method(&self) -> Method {
        const FEW_PIECES: usize = 6;
        let are_distinct = self.kinds.iter().all(|kind| kind.copies == Some(1));
        if are_distinct && self.kinds.len() > FEW_PIECES {
            Method::InOrder
        } else {
            Method::Frontier
        }
    }

    /// `group` is a group of cell maps that keep the board and each kind of piece.
    ///
    /// When backtracking, the piece with fewest places is laid in only one place of each class
    /// under the group, the one that the search meets first, and each tiling then stands for as
    /// many as that class has members.
    pub fn count(&self, group: &[&[usize]], share: Share, budget: &Budget) -> Stoppable<BigUint> {
        let places = self.kind_of.chunk_by(|a, b| a == b).min_by_key(|places| places.len());
        let (Method::InOrder, Some(&[anchor, ..])) = (self.method(), places) else {
            return self.cover.count(self.method(), share, budget);
        };
        let images =
            group.iter().map(|map| self.images(map, budget)).collect::<Stoppable<Vec<_>>>()?;
        let weight = |option: usize| {
            let class = images.iter().map(|images| images[option] as usize);
            let is_first =
                class.clone().all(|image| self.cover.option(option) <= self.cover.option(image));
            if is_first { group.len() / class.filter(|&image| image == option).count() } else { 0 }
        };
        let anchored = (0..self.kind_of.len()).filter(|&option| self.kind_of[option] == anchor);
        let weights: std::collections::BTreeSet<_> =
            anchored.map(weight).filter(|&weight| weight > 0).collect();
        let count = |times: usize| {
            let cover = self.cover.restricted(
                |option| self.kind_of[option] != anchor || weight(option) == times,
                budget,
            )?;
            Ok(cover.count(Method::InOrder, share, budget)? * times)
        };
        weights.into_iter().map(count).sum()
    }

    /// The number of tilings that a rotation or reflection of the puzzle keeps.
    pub fn count_kept_by(&self, cell_map: &[usize], budget: &Budget) -> Stoppable<BigUint> {
        let method =
            if self.method() == Method::Frontier { Method::Frontier } else { Method::Scarcest };
        self.cover.kept_by(&self.images(cell_map, budget)?, budget)?.count(
            method,
            Share::WHOLE,
            budget,
        )
    }
}
