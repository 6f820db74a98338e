//! Tiles a large board with reusable pieces by cutting it into small *patches*.
//!
//! On a large board, backtracking meets a dead end long after the choice that caused it, and then
//! tries every unrelated choice in between. A small patch is quickly searched, and patches of one
//! shape are searched only once. So the board is cut along a grid whose mesh is a small rectangle
//! that the pieces tile. The patches that have no tiling of their own are searched together, with
//! more and more of their neighbours. This may fail where there is a tiling, which proves nothing.

use std::collections::BTreeMap;

use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::{Laid, Layouts, Tile};
use crate::kernels::Outcome;
use crate::limits::{Budget, Stoppable};
use crate::math::grid::{ORTHOGONAL, Shape, Step};
use crate::math::sorting::StableSort;

const LONGEST_MESH: usize = 24;
const MOST_MESHES: usize = 8;
/// The last band of the grid takes what is left over, and up to this many whole bands more.
const MOST_JOINED_BANDS: usize = 3;
const MOST_ENLARGEMENTS: usize = 2;
const NODE_LIMIT: u64 = 5000;

struct Patcher<'a> {
    whole: &'a Layouts,
    /// For each shape that has been searched, a tiling of its own rectangle's cells, if one was
    /// found.
    searched: FxHashMap<Tile, Option<Vec<Laid>>>,
    budget: &'a Budget,
}

/// Every kind of piece may be used any number of times.
pub fn find(whole: &Layouts, budget: &Budget) -> Stoppable<Outcome<Vec<Laid>>> {
    let mut patcher = Patcher { whole, searched: FxHashMap::default(), budget };
    let (_, _, height, width) = whole.shape.bounds();
    let sides = |extent: usize| 1..=extent.min(LONGEST_MESH);
    let mut meshes: Vec<_> =
        sides(height).flat_map(|down| sides(width).map(move |across| [down, across])).collect();
    meshes.stable_sort_by_key(|[down, across]| down * across);
    let mut tried = 0;
    for mesh @ [down, across] in meshes {
        let rectangle = Shape::rectangle(down, across);
        if patcher.search(Tile::cut(&rectangle, rectangle.cells()))?.is_none() {
            continue;
        }
        for joined in 0..=MOST_JOINED_BANDS {
            if let Some(tiling) = patcher.tile_patches(patcher.cut(mesh, joined))? {
                return Ok(Outcome::Found(tiling));
            }
        }
        tried += 1;
        if tried == MOST_MESHES {
            break;
        }
    }
    Ok(Outcome::GaveUp)
}

impl Patcher<'_> {
    /// The cells of each patch, by its row and column in the grid.
    fn cut(&self, mesh: [usize; 2], joined: usize) -> BTreeMap<Step, Vec<usize>> {
        let shape = &self.whole.shape;
        let (top, left, height, width) = shape.bounds();
        let band = |offset: usize, extent: usize, side: usize| {
            let last = (extent / side).saturating_sub(joined);
            (offset / side).min(last) as i32
        };
        let mut patches = BTreeMap::<_, Vec<_>>::new();
        for cell in shape.cells() {
            let (row, column) = shape.position(cell);
            let place = (band(row - top, height, mesh[0]), band(column - left, width, mesh[1]));
            patches.entry(place).or_default().push(cell);
        }
        patches
    }

    fn tile_patches(
        &mut self,
        patches: BTreeMap<Step, Vec<usize>>,
    ) -> Stoppable<Option<Vec<Laid>>> {
        let mut tiled = BTreeMap::new();
        let mut untiled = Vec::new();
        for (&place, cells) in &patches {
            match self.tile(cells)? {
                Some(pieces) => drop(tiled.insert(place, pieces)),
                None => untiled.push(place),
            }
        }
        for _ in 0..=MOST_ENLARGEMENTS {
            let rest: Vec<_> = untiled.iter().flat_map(|place| &patches[place]).copied().collect();
            // With so much left, the search would be no easier than that of the whole.
            if 2 * rest.len() > self.whole.cells.len() {
                break;
            }
            if let Some(pieces) = self.tile(&rest)? {
                return Ok(Some(tiled.into_values().flatten().chain(pieces).collect()));
            }
            for (row, column) in untiled.clone() {
                let neighbors = ORTHOGONAL.map(|(down, right)| (row + down, column + right));
                untiled.extend(neighbors.into_iter().filter(|place| tiled.remove(place).is_some()));
            }
        }
        Ok(None)
    }

    /// A tiling of some cells of the board, if one is found.
    fn tile(&mut self, cells: &[usize]) -> Stoppable<Option<Vec<Laid>>> {
        let board = &self.whole.shape;
        let rows = cells.iter().map(|cell| cell / board.width);
        let columns = cells.iter().map(|cell| cell % board.width);
        let (Some(top), Some(left), Some(right)) =
            (rows.min(), columns.clone().min(), columns.max())
        else {
            return Ok(Some(Vec::new()));
        };
        let width = right - left + 1;
        let on_board = |cell: &usize| (top + cell / width) * board.width + left + cell % width;
        let moved = |laid: &Laid| Laid {
            kind: laid.kind,
            cells: laid.cells.iter().map(on_board).collect(),
        };
        let tiling = self.search(Tile::cut(board, cells.iter().copied()))?;
        Ok(tiling.map(|pieces| pieces.iter().map(moved).collect()))
    }

    fn search(&mut self, patch: Tile) -> Stoppable<Option<&Vec<Laid>>> {
        self.budget.check()?;
        if !self.searched.contains_key(&patch) {
            let tiling = self.search_afresh(&patch)?;
            self.searched.insert(patch.clone(), tiling);
        }
        Ok(self.searched[&patch].as_ref())
    }

    fn search_afresh(&self, patch: &Tile) -> Stoppable<Option<Vec<Laid>>> {
        let Layouts { kinds, flips, .. } = self.whole;
        let unit = kinds.iter().fold(0, |unit, kind| kind.tile.cells().len().gcd(&unit));
        if !patch.cells().len().is_multiple_of(unit) {
            return Ok(None);
        }
        let layouts = Layouts::new(&patch.shape(), kinds, *flips, self.budget)?;
        if layouts.imbalance(self.budget)?.is_some() {
            return Ok(None);
        }
        Ok(match layouts.cover.find_within(NODE_LIMIT, self.budget)? {
            Outcome::Found(options) => Some(layouts.laid(&options)),
            Outcome::Exhausted | Outcome::GaveUp => None,
        })
    }
}
