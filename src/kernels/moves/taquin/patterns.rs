//! Additive pattern tables (Korf and Felner, 2002). The tiles are split into groups; a group's table gives, for each
//! placing of its tiles, the fewest moves *of those tiles* that bring them home. The sum never overestimates.
//!
//! A placing is indexed by its cells as digits. While a table is built, the gap is known only by the set of cells
//! that it can reach without moving a tile of the group, since those moves cost nothing.

use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;

use super::{GAP, Label, Site, gap_of};
use crate::math::budget::{Budget, Stoppable, Unit};

/// Cells are bits of a word while a table of several tiles is built.
const MAX_PATTERN_AREA: usize = 64;
pub const MAX_GROUP: usize = 8;
/// Tables are kept for later puzzles, the oldest being dropped past this many bytes.
const KEPT_BYTES: usize = 1 << 30;
const UNREACHED: u8 = u8::MAX;

pub struct Patterns {
    site: Site,
    goal: Vec<Label>,
    /// The most tiles in a group.
    pub group_size: usize,
    /// For each tile, known by its cell in the goal: its group, and the worth of its digit.
    pub digits: Vec<(usize, u32)>,
    /// Where each group's table begins in `costs`.
    pub offsets: Vec<u32>,
    pub costs: Vec<u8>,
    /// The search done with these tables so far, by all puzzles.
    pub steps_taken: AtomicU64,
}

static KEPT: Mutex<Vec<Arc<Patterns>>> = Mutex::new(Vec::new());

/// The most tiles in a group whose table has at most `entries` entries.
pub fn group_size(area: usize, entries: usize) -> usize {
    if area > MAX_PATTERN_AREA {
        1
    } else {
        (entries.ilog(area.max(2)) as usize).clamp(1, MAX_GROUP.min(area / 2).max(1))
    }
}

/// Groups tiles that lie close in the goal, since those get in each other's way the most. The tiles in line with the
/// gap make the odd group, and the rest are cut into bands.
fn groups(site: &Site, goal: &[Label], size: usize) -> Vec<Vec<usize>> {
    let (gap_row, gap_column) = site.position(gap_of(goal));
    let mut tiles: Vec<usize> = (0..goal.len()).filter(|&cell| goal[cell] != GAP).collect();
    let away = |cell: usize| {
        let (row, column) = site.position(cell);
        (row.abs_diff(gap_row), column.abs_diff(gap_column))
    };
    let mut groups = Vec::new();
    while let Some(&seed) = tiles.iter().max_by_key(|&&cell| (away(cell).0, away(cell).1)) {
        let mut group = vec![seed];
        tiles.retain(|&cell| cell != seed);
        while group.len() < size && !tiles.is_empty() {
            let spread = |cell: usize| -> usize {
                let (row, column) = site.position(cell);
                let members = group.iter().map(|&member| site.position(member));
                members.map(|(r, c)| r.abs_diff(row).pow(2) + c.abs_diff(column).pow(2)).sum()
            };
            tiles.sort_by_key(|&cell| (std::cmp::Reverse(spread(cell)), away(cell)));
            group.extend(tiles.pop());
        }
        groups.push(group);
    }
    groups
}

/// The table of a group of one, on a site of any size.
fn distances(site: &Site, goal: &[Label], tile: usize, costs: &mut [u8]) {
    let mut layer: Vec<usize> = (0..goal.len()).filter(|&home| goal[home] == goal[tile]).collect();
    for cost in 0..UNREACHED {
        layer.sort_unstable();
        layer.dedup();
        layer.retain(|&cell| costs[cell] == UNREACHED);
        layer.iter().for_each(|&cell| costs[cell] = cost);
        layer = layer.iter().flat_map(|&cell| &site.neighbors[cell]).copied().collect();
    }
}

/// Multiplying by a reciprocal of this precision divides every index exactly, and is much faster.
const RECIPROCAL_BITS: u32 = 35;

struct Builder<'a> {
    area: u32,
    reciprocal: u64,
    /// The neighbors of each cell, with the cell itself in place of those it lacks.
    around: Vec<[u8; 4]>,
    /// The neighbors of a set of cells, byte by byte.
    around_bytes: Vec<[u64; 256]>,
    goal: &'a [Label],
    budget: &'a Budget,
}

impl<'a> Builder<'a> {
    fn new(site: &Site, goal: &'a [Label], budget: &'a Budget) -> Self {
        let padded = |cell: usize| [0, 1, 2, 3].map(|way| *site.neighbors[cell].get(way).unwrap_or(&cell) as u8);
        let around: Vec<[u8; 4]> = (0..site.area()).map(padded).collect();
        let by_byte = |cells: &[[u8; 4]]| {
            std::array::from_fn(|byte| {
                let members = (0..cells.len()).filter(|bit| byte >> bit & 1 == 1);
                members.flat_map(|bit| cells[bit]).fold(0, |all, cell| all | 1 << cell)
            })
        };
        let (area, around_bytes) = (site.area() as u32, around.chunks(8).map(by_byte).collect());
        Self { area, reciprocal: (1u64 << RECIPROCAL_BITS).div_ceil(area.into()), around, around_bytes, goal, budget }
    }

    #[inline(always)]
    fn flood(&self, mut region: u64, occupied: u64) -> u64 {
        loop {
            let bytes = self.around_bytes.iter().zip(region.to_le_bytes());
            let wider = bytes.fold(region, |wider, (table, byte)| wider | table[byte as usize]) & !occupied;
            if wider == region {
                return region;
            }
            region = wider;
        }
    }

    /// Every way to put the tiles of the group on cells that want their labels.
    fn finished(&self, group: &[usize]) -> Vec<[u8; MAX_GROUP]> {
        group.iter().enumerate().fold(vec![[0; MAX_GROUP]], |placings, (slot, &tile)| {
            let extend = |placing: [u8; MAX_GROUP]| {
                let homes = (0..self.area as u8).filter(move |&cell| self.goal[cell as usize] == self.goal[tile]);
                homes.filter(move |cell| !placing[..slot].contains(cell)).map(move |cell| {
                    let mut longer = placing;
                    longer[slot] = cell;
                    longer
                })
            };
            placings.into_iter().flat_map(extend).collect()
        })
    }

    /// Breadth first from the goal. A layer has a bit for each placing and cell of the gap, and is swept in order
    /// of index, so that memory is read and written in a few steady streams.
    fn fill(&self, group: &[usize], costs: &mut [u8]) -> Stoppable<()> {
        let area = self.area as usize;
        let worths: Vec<usize> = (0..group.len() as u32).map(|slot| area.pow(slot)).collect();
        let stride = area.next_power_of_two();
        let (words, field) = ((costs.len() * stride).div_ceil(64), u64::MAX >> (64 - stride));
        let (mut seen, mut layer, mut next) = (vec![0u64; words], vec![0u64; words], vec![0u64; words]);
        for cells in self.finished(group) {
            let index: usize = cells.iter().zip(&worths).map(|(&cell, worth)| cell as usize * worth).sum();
            let bit = index * stride + gap_of(self.goal);
            layer[bit / 64] |= 1 << (bit % 64);
        }
        let (mut cost, mut cells) = (0u8, [0; MAX_GROUP]);
        loop {
            let mut reached = 0;
            for word in 0..words {
                if layer[word] == 0 {
                    continue;
                }
                self.budget.check()?;
                let mut fresh = std::mem::take(&mut layer[word]) & !seen[word];
                while fresh != 0 {
                    let shift = fresh.trailing_zeros() as usize & !(stride - 1);
                    let index = (64 * word + shift) >> stride.trailing_zeros();
                    let (mut rest, mut occupied) = (index as u64, 0);
                    for cell in &mut cells[..group.len()] {
                        let higher = (rest * self.reciprocal) >> RECIPROCAL_BITS;
                        (*cell, rest) = (rest as usize - higher as usize * area, higher);
                        occupied |= 1 << *cell;
                    }
                    let region = self.flood(fresh >> shift & field, occupied);
                    fresh &= !(field << shift);
                    seen[word] |= region << shift;
                    costs[index] = costs[index].min(cost);
                    reached += 1;
                    for (&from, worth) in cells.iter().zip(&worths) {
                        // Written without a branch: a move that the gap is not placed for sets no bit.
                        let lifted = (index - from * worth) * stride + from;
                        for to in self.around[from] {
                            let bit = lifted + to as usize * worth * stride;
                            next[bit / 64] |= (region >> to & 1) << (bit % 64);
                        }
                    }
                }
            }
            if reached == 0 {
                return Ok(());
            }
            self.budget.advance(reached);
            std::mem::swap(&mut layer, &mut next);
            cost = cost.saturating_add(1);
        }
    }
}

impl Patterns {
    /// The strongest tables yet built for this goal.
    pub fn kept(site: &Site, goal: &[Label]) -> Option<Arc<Self>> {
        let kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        let fitting = kept.iter().filter(|patterns| patterns.goal == goal && patterns.site == *site);
        fitting.max_by_key(|patterns| patterns.group_size).cloned()
    }

    pub fn build(site: &Site, goal: &[Label], group_size: usize, budget: &Budget) -> Stoppable<Arc<Self>> {
        let (area, groups) = (site.area() as u32, groups(site, goal, group_size));
        let (mut digits, mut offsets, mut total) = (vec![(0, 0); goal.len()], Vec::new(), 0);
        for (number, group) in groups.iter().enumerate() {
            (0..).zip(group).for_each(|(slot, &tile)| digits[tile] = (number, area.pow(slot)));
            offsets.push(total);
            total += area.pow(group.len() as u32);
        }
        // Each table under construction takes three layers of bits.
        let scaffold = (area.pow(group_size as u32) as usize).saturating_mul(3 * site.area().next_power_of_two() / 8);
        let builders = groups.len().min(rayon::current_num_threads());
        budget.reserve(scaffold.saturating_mul(builders).saturating_add(total as usize))?;
        budget.report(0, None, Unit::States);
        let mut costs = vec![UNREACHED; total as usize];
        let mut rest = costs.as_mut_slice();
        let tables: Vec<_> =
            groups.iter().filter_map(|group| rest.split_off_mut(..area.pow(group.len() as u32) as usize)).collect();
        let fill = |(table, group): (&mut [u8], &Vec<usize>)| match group[..] {
            [tile] => budget.check().map(|()| distances(site, goal, tile, table)),
            _ => Builder::new(site, goal, budget).fill(group, table),
        };
        tables.into_iter().zip(&groups).par_bridge().try_for_each(fill)?;
        let (site, goal, steps_taken) = (site.clone(), goal.to_vec(), AtomicU64::new(0));
        let patterns = Arc::new(Self { site, goal, group_size, digits, offsets, costs, steps_taken });
        patterns.keep();
        Ok(patterns)
    }

    fn keep(self: &Arc<Self>) {
        const MOST_KEPT: usize = 64;
        let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        let bytes = |kept: &[Arc<Self>]| kept.iter().map(|patterns| patterns.costs.len()).sum::<usize>();
        while !kept.is_empty() && (kept.len() >= MOST_KEPT || bytes(&kept) + self.costs.len() > KEPT_BYTES) {
            kept.remove(0);
        }
        kept.push(self.clone());
    }
}
