//! Fills the table of one group of tiles, breadth first from the goal, hundreds of placings at a
//! time.
//!
//! A *plane* has a bit for each way to place the first two tiles: a column for the cell of the
//! first, and a row for that of the second. A *block* is one placing of the other tiles, and has a
//! plane for each cell of the gap. Moves of tiles outside the group cost nothing, so the gap first
//! floods all the cells that it can reach.

use super::{Label, Site, gap_of};
use crate::limits::{Budget, Stoppable};

/// A row of a plane must fit a word.
pub const MAX_AREA: usize = 64;
/// The positions seen, the present layer, and the next.
const SETS: usize = 3;

fn row_length(area: usize) -> usize {
    area.next_power_of_two().max(16)
}

/// The memory taken while a table is filled.
pub fn scratch_bytes(area: usize, tiles: usize) -> usize {
    if tiles < 2 {
        return 0;
    }
    let plane_bytes = row_length(area).pow(2) / 8;
    area.pow(tiles as u32 - 1).saturating_mul(SETS * plane_bytes)
}

/// The group has two tiles or more, each known by its cell in the goal. Placings that cannot occur
/// are left alone.
pub fn fill(
    site: &Site,
    goal: &[Label],
    group: &[usize],
    costs: &mut [u8],
    budget: &Budget,
) -> Stoppable<()> {
    match row_length(site.area()) {
        16 => Builder::<4>::new(site, goal, group, budget).fill(costs),
        32 => Builder::<16>::new(site, goal, group, budget).fill(costs),
        _ => Builder::<64>::new(site, goal, group, budget).fill(costs),
    }
}

struct Layer {
    words: Vec<u64>,
    /// The blocks that may hold a position.
    is_used: Vec<bool>,
}

/// A plane is `W` words.
struct Builder<'a, const W: usize> {
    site: &'a Site,
    goal: &'a [Label],
    group: &'a [usize],
    /// The neighbors of each cell, with the cell itself in place of those it lacks.
    around: Vec<[usize; 4]>,
    /// For each cell, the plane of the placings that leave it free.
    vacant: Vec<[u64; W]>,
    budget: &'a Budget,
}

/// Adds bits to a plane, and tells whether any was new.
#[inline(always)]
fn merge<const W: usize>(plane: &mut [u64; W], more: impl Fn(usize) -> u64) -> bool {
    let mut added = 0;
    for (word, bits) in plane.iter_mut().enumerate() {
        added |= more(word) & !*bits;
        *bits |= more(word);
    }
    added != 0
}

impl<'a, const W: usize> Builder<'a, W> {
    const ROW_LENGTH: usize = (64 * W).isqrt();
    const FIRST_ROW: u64 = u64::MAX >> (64 - Self::ROW_LENGTH);
    const FIRST_COLUMN: u64 = u64::MAX / Self::FIRST_ROW;

    /// The word of a plane that holds a row, and the bit at which the row begins.
    #[inline(always)]
    fn row(cell: usize) -> (usize, usize) {
        (cell * Self::ROW_LENGTH / 64 % W, cell * Self::ROW_LENGTH % 64)
    }

    fn new(site: &'a Site, goal: &'a [Label], group: &'a [usize], budget: &'a Budget) -> Self {
        let padded = |cell: usize| {
            std::array::from_fn(|way| *site.neighbors[cell].get(way).unwrap_or(&cell))
        };
        let vacant = |cell: usize| {
            let mut plane = [!(Self::FIRST_COLUMN << cell); W];
            let (word, shift) = Self::row(cell);
            plane[word] &= !(Self::FIRST_ROW << shift);
            plane
        };
        let cells = 0..site.area();
        let around = cells.clone().map(padded).collect();
        let vacant = cells.map(vacant).collect();
        Self { site, goal, group, around, vacant, budget }
    }

    /// Enters every way to put the remaining tiles on cells that want their labels.
    fn seed(&self, placed: &mut Vec<usize>, layer: &mut Layer) -> Stoppable<()> {
        let area = self.site.area();
        let Some(&tile) = self.group.get(placed.len()) else {
            let block = placed[2..].iter().rfold(0, |block, cell| block * area + cell);
            let (word, shift) = Self::row(placed[1]);
            layer.words[(block * area + gap_of(self.goal)) * W + word] |= 1 << (shift + placed[0]);
            layer.is_used[block] = true;
            return self.budget.check();
        };
        for home in (0..area).filter(|&cell| self.goal[cell] == self.goal[tile]) {
            if !placed.contains(&home) {
                placed.push(home);
                self.seed(placed, layer)?;
                placed.pop();
            }
        }
        Ok(())
    }

    /// Sweeps to and fro over the free cells until the gap reaches no more.
    #[inline(always)]
    fn flood(&self, planes: &mut [[u64; W]], free: &mut [usize]) {
        loop {
            let mut has_grown = false;
            for &cell in &*free {
                let [a, b, c, d] = self.around[cell];
                let vacant = &self.vacant[cell];
                let a = &planes[a];
                let b = &planes[b];
                let c = &planes[c];
                let d = &planes[d];
                let mut beside = [0; W];
                merge(&mut beside, |word| (a[word] | b[word] | c[word] | d[word]) & vacant[word]);
                has_grown |= merge(&mut planes[cell], |word| beside[word]);
            }
            if !has_grown {
                return;
            }
            free.reverse();
        }
    }

    /// Notes the cost of the placings of a block that are met for the first time, and counts them.
    #[inline(always)]
    fn record(&self, fresh: &[[u64; W]], seen: &mut [[u64; W]], costs: &mut [u8], cost: u8) -> u64 {
        let mut old = [0; W];
        let mut met = [0; W];
        let mut count = 0;
        for (seen, fresh) in seen.iter_mut().zip(fresh) {
            merge(&mut old, |word| seen[word]);
            merge(&mut met, |word| fresh[word]);
            merge(seen, |word| fresh[word]);
        }
        for word in 0..W {
            let mut bits = met[word] & !old[word];
            while bits != 0 {
                let bit = 64 * word + bits.trailing_zeros() as usize;
                costs[bit / Self::ROW_LENGTH * fresh.len() + bit % Self::ROW_LENGTH] = cost;
                bits &= bits - 1;
                count += 1;
            }
        }
        count
    }

    /// Slides each tile of the group into the gap. `others` are the cells of the tiles after the
    /// first two.
    #[inline(always)]
    fn slide(
        &self,
        fresh: &[[u64; W]],
        block: usize,
        others: &[usize],
        free: &[usize],
        next: &mut Layer,
    ) {
        let area = fresh.len();
        let planes = next.words.as_chunks_mut::<W>().0;
        for &from in free {
            let mut moved = [0; W];
            let (from_word, from_shift) = Self::row(from);
            for &to in &self.site.neighbors[from] {
                let gap = &fresh[to];
                let (to_word, to_shift) = Self::row(to);
                // The first tile moves from one column to another, and the second from row to row.
                merge(&mut moved, |word| (gap[word] >> from & Self::FIRST_COLUMN) << to);
                planes[block * area + from][to_word] |=
                    (gap[from_word] >> from_shift & Self::FIRST_ROW) << to_shift;
            }
            merge(&mut planes[block * area + from], |word| moved[word]);
        }
        next.is_used[block] = true;
        let mut worth = 1;
        // Any other tile changes a digit of the block's number.
        for &from in others {
            for &to in self.site.neighbors[from].iter().filter(|&&to| fresh[to] != [0; W]) {
                let target = block - from * worth + to * worth;
                merge(&mut planes[target * area + from], |word| fresh[to][word]);
                next.is_used[target] = true;
            }
            worth *= area;
        }
    }

    fn fill(&self, costs: &mut [u8]) -> Stoppable<()> {
        let area = self.site.area();
        let blocks = costs.len() / area.pow(2);
        let empty = || Layer { words: vec![0; blocks * area * W], is_used: vec![false; blocks] };
        let mut seen = empty().words;
        let mut layer = empty();
        let mut next = empty();
        self.seed(&mut Vec::new(), &mut layer)?;
        let mut cost = 0u8;
        let mut others = Vec::new();
        let mut free = Vec::new();
        while layer.is_used.contains(&true) {
            let mut reached = 0;
            for block in 0..blocks {
                if !std::mem::take(&mut layer.is_used[block]) {
                    continue;
                }
                self.budget.check()?;
                let fresh = &mut layer.words.as_chunks_mut::<W>().0[block * area..][..area];
                let seen = &mut seen.as_chunks_mut::<W>().0[block * area..][..area];
                let mut is_new = 0;
                for (fresh, seen) in fresh.as_flattened_mut().iter_mut().zip(seen.as_flattened()) {
                    *fresh &= !seen;
                    is_new |= *fresh;
                }
                if is_new == 0 {
                    continue;
                }
                let mut digits = block as u32;
                let mut occupied = 0u64;
                others.clear();
                for _ in 2..self.group.len() {
                    others.push((digits % area as u32) as usize);
                    occupied |= 1 << (digits % area as u32);
                    digits /= area as u32;
                }
                free.clear();
                free.extend((0..area).filter(|cell| occupied >> cell & 1 == 0));
                self.flood(fresh, &mut free);
                reached += self.record(fresh, seen, &mut costs[block * area * area..], cost);
                self.slide(fresh, block, &others, &free, &mut next);
                fresh.fill([0; W]);
            }
            self.budget.advance(reached);
            std::mem::swap(&mut layer, &mut next);
            // A cost that is cut short is still a lower bound.
            cost = cost.saturating_add(1);
        }
        Ok(())
    }
}
