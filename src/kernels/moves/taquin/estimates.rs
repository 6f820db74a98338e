//! Additive pattern tables in which alike tiles are not told apart (after Korf and Felner, 2002).
//!
//! A table is for a few labels, and has all their tiles. A *placing* is the set of cells that holds
//! each label. Its index has a digit for each of those sets: the set's rank among all of its size
//! in the cells that earlier labels leave free, by the combinatorial number system. So two colors
//! of four tiles on 16 cells have 900,900 placings, where eight numbered tiles have 518,918,400.
//!
//! A lone gap is followed by a last digit, and its moves among other tiles are free. Several gaps
//! are not followed: a tile may then step to any cell that its table's other tiles leave free.

use std::sync::{Arc, Mutex};

use super::{GAP, Label, Site, Taquin};
use crate::kernels::parallel;
use crate::limits::{Budget, Stoppable, lock};
use crate::math::integers::bits;
use crate::math::sorting::StableSort;

/// A set of cells must fit a word.
const MOST_CELLS: usize = 64;
const MOST_LABELS: usize = 6;
const UNREACHED: u8 = u8::MAX;

/// Pascal's triangle, whose 65 rows fit a word.
static BINOMIALS: [[u64; MOST_CELLS + 1]; MOST_CELLS + 1] = {
    let mut rows = [[0; MOST_CELLS + 1]; MOST_CELLS + 1];
    rows[0][0] = 1;
    let mut n = 1;
    while n <= MOST_CELLS {
        rows[n][0] = 1;
        let mut k = 1;
        while k <= n {
            rows[n][k] = rows[n - 1][k - 1] + rows[n - 1][k];
            k += 1;
        }
        n += 1;
    }
    rows
};

/// The cells of a table's tiles, and of the gap if that is followed.
#[derive(Clone, Copy)]
struct Placing {
    /// A set for each label.
    tiles: [u64; MOST_LABELS],
    gap: Option<usize>,
}

impl Placing {
    #[inline]
    fn occupied(&self) -> u64 {
        self.tiles.iter().fold(0, |all, cells| all | cells)
    }

    /// With the tile on one cell moved to another.
    #[inline]
    fn moved(mut self, from: usize, to: usize) -> Self {
        for cells in &mut self.tiles {
            *cells ^= (*cells >> from & 1) * (1 << from | 1 << to);
        }
        self.gap = self.gap.map(|_| from);
        self
    }
}

#[inline]
fn count_below(set: u64, cell: usize) -> usize {
    (set & ((1 << cell) - 1)).count_ones() as usize
}

/// The labels of one table.
struct Group {
    labels: Vec<Label>,
    /// The number of values of each label's digit, and of the gap's, which is 1 if it is not
    /// followed.
    radices: Vec<u64>,
    gap_radix: usize,
    follows_gap: bool,
}

impl Group {
    /// `None` if the table would have more than so many entries.
    fn new(taquin: &Taquin, labels: &[Label], most_entries: u64) -> Option<Self> {
        if taquin.site.area() > MOST_CELLS || labels.len() > MOST_LABELS {
            return None;
        }
        let mut free = taquin.site.area();
        let mut radices = Vec::new();
        for &label in labels {
            let copies = taquin.homes(label).count();
            radices.push(BINOMIALS[free][copies]);
            free -= copies;
        }
        let follows_gap = taquin.gaps() == 1;
        let gap_radix = if follows_gap { free } else { 1 };
        let entries = radices.iter().copied().try_fold(gap_radix as u64, u64::checked_mul)?;
        let group = Self { labels: labels.to_vec(), radices, gap_radix, follows_gap };
        (entries <= most_entries).then_some(group)
    }

    /// The index of the tiles' cells, without the gap's digit.
    #[inline]
    fn tile_index(&self, placing: &Placing) -> usize {
        let mut free = u64::MAX;
        let mut index = 0;
        for (&cells, radix) in placing.tiles.iter().zip(&self.radices) {
            index *= radix;
            for (cell, ordinal) in bits(cells).zip(1..) {
                index += BINOMIALS[count_below(free, cell)][ordinal];
            }
            free &= !cells;
        }
        index as usize
    }

    /// The whole index, given that of the tiles.
    #[inline]
    fn with_gap(&self, tile_index: usize, placing: &Placing) -> usize {
        match placing.gap {
            Some(gap) => tile_index * self.gap_radix + count_below(!placing.occupied(), gap),
            None => tile_index,
        }
    }

    #[inline]
    fn index(&self, placing: &Placing) -> usize {
        self.with_gap(self.tile_index(placing), placing)
    }

    fn placing(&self, cells_of: impl Fn(Label) -> u64) -> Placing {
        let cells = |place: usize| self.labels.get(place).map_or(0, |&label| cells_of(label));
        let gap = self.follows_gap.then(|| cells_of(GAP).trailing_zeros() as usize);
        Placing { tiles: std::array::from_fn(cells), gap }
    }

    /// The fewest moves of the group's tiles from each placing, breadth first from the goal.
    fn costs(&self, taquin: &Taquin, budget: &Budget) -> Stoppable<Vec<u8>> {
        let entries = self.radices.iter().product::<u64>() as usize * self.gap_radix;
        // Two layers seldom have a fifth of the placings.
        budget.reserve(entries + entries / self.gap_radix / 5 * size_of::<Placing>())?;
        let neighbors = |cells: &Vec<usize>| cells.iter().map(|cell| 1 << cell).sum();
        let mut search = TableSearch {
            group: self,
            neighbors: taquin.site.neighbors.iter().map(neighbors).collect(),
            costs: vec![UNREACHED; entries],
            next: Vec::new(),
        };
        search.reach(self.placing(|label| taquin.homes(label).map(|cell| 1 << cell).sum()), 0);
        let mut cost: u8 = 0;
        while !search.next.is_empty() {
            // A cost that is cut short is still a lower bound.
            cost = (cost + 1).min(UNREACHED - 1);
            for (placing, open) in std::mem::take(&mut search.next) {
                budget.check()?;
                for from in bits(placing.occupied()) {
                    for to in bits(search.neighbors[from] & open) {
                        search.reach(placing.moved(from, to), cost);
                    }
                }
            }
        }
        Ok(search.costs)
    }
}

struct TableSearch<'a> {
    group: &'a Group,
    /// Those of each cell, as a set.
    neighbors: Vec<u64>,
    costs: Vec<u8>,
    /// The placings of the next layer, each with the cells that its tiles may move to.
    next: Vec<(Placing, u64)>,
}

impl TableSearch<'_> {
    /// Notes the cost of a placing if it is new, and of all that the gap's free moves make of it.
    #[inline]
    fn reach(&mut self, placing: Placing, cost: u8) {
        let tile_index = self.group.tile_index(&placing);
        let known = &mut self.costs[self.group.with_gap(tile_index, &placing)];
        if *known != UNREACHED {
            return;
        }
        *known = cost;
        let free = !placing.occupied();
        let Some(gap) = placing.gap else { return self.next.push((placing, free)) };
        let mut region = 1u64 << gap;
        let mut unexplored = region;
        while unexplored != 0 {
            let cell = unexplored.trailing_zeros() as usize;
            let moved = Placing { gap: Some(cell), ..placing };
            self.costs[self.group.with_gap(tile_index, &moved)] = cost;
            let new = self.neighbors[cell] & free & !region;
            region |= new;
            unexplored ^= 1 << cell | new;
        }
        self.next.push((placing, region));
    }
}

/// A lower bound on the moves that a position needs.
pub struct Estimates {
    site: Site,
    goal: Vec<Label>,
    most_entries: u64,
    tables: Vec<(Group, Vec<u8>)>,
    /// For each label that is in no table, the steps from each cell to its nearest home.
    distances: Vec<Option<Vec<Option<u32>>>>,
}

/// The estimates of every strength for the latest goal, since puzzles often come in series.
static KEPT: Mutex<Vec<Arc<Estimates>>> = Mutex::new(Vec::new());

impl Taquin {
    /// Whether every label's tiles fit in one table of so many entries.
    pub(super) fn fits_tables(&self, most_entries: u64) -> bool {
        self.tile_labels().iter().all(|&label| Group::new(self, &[label], most_entries).is_some())
    }

    /// Each once, in order of their first homes along bands of two rows. So labels that are near
    /// in the list get in each other's way the most.
    pub(super) fn tile_labels(&self) -> Vec<Label> {
        let mut cells: Vec<usize> = (0..self.goal.len()).collect();
        cells.stable_sort_by_key(|&cell| {
            let (row, column) = self.site.position(cell);
            (row / 2, column)
        });
        let mut is_listed = vec![false; self.goal.len()];
        is_listed[GAP as usize] = true;
        let labels = cells.into_iter().map(|cell| self.goal[cell]);
        labels.filter(|&label| !std::mem::replace(&mut is_listed[label as usize], true)).collect()
    }

    fn homes(&self, label: Label) -> impl Iterator<Item = usize> {
        (0..self.goal.len()).filter(move |&cell| self.goal[cell] == label)
    }
}

impl Estimates {
    /// With tables of at most so many entries each.
    pub fn new(taquin: &Taquin, most_entries: u64, budget: &Budget) -> Stoppable<Arc<Self>> {
        let kept = || lock(&KEPT);
        let has_goal = |known: &Arc<Self>| known.goal == taquin.goal && known.site == taquin.site;
        let is_wanted = |known: &&Arc<Self>| has_goal(known) && known.most_entries == most_entries;
        if let Some(known) = kept().iter().find(is_wanted) {
            return Ok(known.clone());
        }
        let estimates = Arc::new(Self::build(taquin, most_entries, budget)?);
        let mut kept = kept();
        kept.retain(has_goal);
        kept.push(estimates.clone());
        Ok(estimates)
    }

    fn build(taquin: &Taquin, most_entries: u64, budget: &Budget) -> Stoppable<Self> {
        let labels = taquin.tile_labels();
        let mut rest = &labels[..];
        let mut groups = Vec::new();
        let mut distances = vec![None; labels.len() + 1];
        while let Some(&first) = rest.first() {
            budget.check()?;
            let group_of = |size| Some((size, Group::new(taquin, &rest[..size], most_entries)?));
            let largest = (1..=rest.len()).map_while(group_of).last();
            if let Some((size, group)) = largest {
                groups.push(group);
                rest = &rest[size..];
            } else {
                distances[first as usize] = Some(taquin.site.distances(taquin.homes(first)));
                rest = &rest[1..];
            }
        }
        let costs = parallel::map(groups.len(), |number| groups[number].costs(taquin, budget))?;
        Ok(Self {
            site: taquin.site.clone(),
            goal: taquin.goal.clone(),
            most_entries,
            tables: groups.into_iter().zip(costs).collect(),
            distances,
        })
    }

    /// `None` if some tiles can never get home.
    pub fn of(&self, labels: &[Label]) -> Option<u32> {
        let mut total = 0;
        if !self.tables.is_empty() {
            let mut cells_of = [0u64; MOST_CELLS];
            for (cell, &label) in labels.iter().enumerate() {
                cells_of[label as usize] |= 1 << cell;
            }
            for (group, costs) in &self.tables {
                match costs[group.index(&group.placing(|label| cells_of[label as usize]))] {
                    UNREACHED => return None,
                    cost => total += u32::from(cost),
                }
            }
        }
        for (cell, &label) in labels.iter().enumerate() {
            if let Some(steps) = &self.distances[label as usize] {
                total += steps[cell]?;
            }
        }
        Some(total)
    }
}
