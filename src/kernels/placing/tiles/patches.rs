//! Tiles a large board with reusable pieces by cutting it into small *patches*.
//!
//! On a large board, backtracking meets a dead end long after the choice that caused it, and then
//! tries every unrelated choice in between. A small patch is quickly searched, and patches of one
//! shape are searched only once. So the board is cut along a grid whose mesh is a small rectangle
//! or box that the pieces tile. The patches that have no tiling of their own are searched together,
//! with more and more of their neighbors. This may fail where there is a tiling, which proves
//! nothing.

use std::collections::BTreeMap;

use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::{Laid, Layouts, Tile};
use crate::kernels::Outcome;
use crate::limits::{Budget, Stoppable};
use crate::math::combinatorics::tuples;
use crate::math::sorting::StableSort;
use crate::math::space::{FACE_STEPS, Point, Region, bounds, minus, plus};

const LONGEST_MESH: usize = 24;
/// The cells of a mesh with several layers, of which there are far more.
const LARGEST_SOLID_MESH: usize = 128;
const MOST_MESHES: usize = 8;
/// The last band of the grid takes what is left over, and up to this many whole bands more.
const MOST_JOINED_BANDS: usize = 3;
const MOST_ENLARGEMENTS: usize = 2;
const NODE_LIMIT: u64 = 5000;

struct Patcher<'a> {
    whole: &'a Layouts,
    /// For each shape that has been searched, a tiling of its own box's cells, if one was
    /// found.
    searched: FxHashMap<Tile, Option<Vec<Laid>>>,
    budget: &'a Budget,
}

/// Every kind of piece may be used any number of times.
pub fn find(whole: &Layouts, budget: &Budget) -> Stoppable<Outcome<Vec<Laid>>> {
    let mut patcher = Patcher { whole, searched: FxHashMap::default(), budget };
    let (_, sides) = bounds(whole.region.points());
    let meshes = tuples(sides.map(|side| side.min(LONGEST_MESH)).to_vec());
    let mut meshes: Vec<_> = meshes.map(|less| [less[0] + 1, less[1] + 1, less[2] + 1]).collect();
    let volume = |mesh: &[usize; 3]| mesh.iter().product::<usize>();
    meshes.retain(|mesh| mesh.contains(&1) || volume(mesh) <= LARGEST_SOLID_MESH);
    meshes.stable_sort_by_key(volume);
    let mut tried = 0;
    for mesh in meshes {
        if patcher.search(Tile::new(Region::whole_box(mesh).points()))?.is_none() {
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
    /// The cells of each patch, by its place in the grid.
    fn cut(&self, mesh: [usize; 3], joined: usize) -> BTreeMap<Point, Vec<usize>> {
        let region = &self.whole.region;
        let (corner, sides) = bounds(region.points());
        let band = |offset: i32, axis: usize| {
            let last = (sides[axis] / mesh[axis]).saturating_sub(joined);
            (offset as usize / mesh[axis]).min(last) as i32
        };
        let mut patches = BTreeMap::<_, Vec<_>>::new();
        for cell in region.cells() {
            let offsets = minus(region.point(cell), corner);
            patches.entry([0, 1, 2].map(|axis| band(offsets[axis], axis))).or_default().push(cell);
        }
        patches
    }

    fn tile_patches(
        &mut self,
        patches: BTreeMap<Point, Vec<usize>>,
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
            for place in untiled.clone() {
                let neighbors = FACE_STEPS.map(|step| plus(place, step));
                untiled.extend(neighbors.into_iter().filter(|place| tiled.remove(place).is_some()));
            }
        }
        Ok(None)
    }

    /// A tiling of some cells of the board, if one is found.
    fn tile(&mut self, cells: &[usize]) -> Stoppable<Option<Vec<Laid>>> {
        if cells.is_empty() {
            return Ok(Some(Vec::new()));
        }
        let board = &self.whole.region;
        let (origin, sides) = bounds(cells.iter().map(|&cell| board.point(cell)));
        // Only the numbering of its places is used, so it needs no cells.
        let patch = Region { origin, sides, present: Vec::new() };
        let on_board = |&cell: &usize| board.at(patch.point(cell)).expect("it was cut from there");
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
        let Layouts { kinds, freedom, .. } = self.whole;
        let unit = kinds.iter().fold(0, |unit, kind| kind.tile.cells().len().gcd(&unit));
        if !patch.cells().len().is_multiple_of(unit) {
            return Ok(None);
        }
        let layouts = Layouts::new(&Region::of_points(patch.cells()), kinds, freedom, self.budget)?;
        if layouts.imbalance(self.budget)?.is_some() {
            return Ok(None);
        }
        Ok(match layouts.cover.find_within(NODE_LIMIT, self.budget)? {
            Outcome::Found(options) => Some(layouts.laid(&options)),
            Outcome::Exhausted | Outcome::GaveUp => None,
        })
    }
}
