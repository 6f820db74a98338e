//! Additive pattern tables in which alike tiles are not told apart (after Korf and Felner, 2002).
//!
//! A table is for a few labels, and has all their tiles. A *placing* is the set of cells that holds
//! each label. Its index has a digit for each of those sets: the set's rank among all of its size in
//! the cells that earlier labels leave free, by the combinatorial number system. So two colours of
//! four tiles on 16 cells have 900,900 placings, where eight numbered tiles have 518,918,400.
//!
//! A lone gap is followed as a last label whose moves among other tiles are free. Several gaps are
//! not followed: a tile may then step to any cell that its table's other tiles leave free.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use super::{GAP, Label, Site, Taquin};
use crate::kernels::parallel;
use crate::limits::{Budget, Stoppable};
use crate::math::sorting::StableSort;

/// A set of cells must fit a word.
const MOST_CELLS: usize = 64;
const MOST_LABELS: usize = 8;
const UNREACHED: u8 = u8::MAX;

/// The cells of each label of a table.
type Placing = [u64; MOST_LABELS];

/// Pascal's triangle, whose 65 rows fit a word.
static BINOMIALS: LazyLock<Vec<[u64; MOST_CELLS + 1]>> = LazyLock::new(|| {
    let mut rows = vec![[0; MOST_CELLS + 1]; MOST_CELLS + 1];
    for n in 0..=MOST_CELLS {
        rows[n][0] = 1;
        for k in 1..=n {
            rows[n][k] = rows[n - 1][k - 1] + rows[n - 1][k];
        }
    }
    rows
});

fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        cell
    })
}

/// The labels of one table.
struct Group {
    /// A gap that is followed comes last.
    labels: Vec<Label>,
    /// The number of values of each label's digit.
    radices: Vec<u64>,
}

impl Group {
    /// `None` if the table would have more than so many entries.
    fn new(taquin: &Taquin, tiles: &[Label], most_entries: u64) -> Option<Self> {
        let mut labels = tiles.to_vec();
        if taquin.gaps() == 1 {
            labels.push(GAP);
        }
        if taquin.site.area() > MOST_CELLS || labels.len() > MOST_LABELS {
            return None;
        }
        let mut free = taquin.site.area();
        let mut radices = Vec::new();
        for &label in &labels {
            let copies = taquin.homes(label).count();
            radices.push(BINOMIALS[free][copies]);
            free -= copies;
        }
        let entries = radices.iter().copied().try_fold(1, u64::checked_mul)?;
        (entries <= most_entries).then_some(Self { labels, radices })
    }

    #[inline]
    fn index(&self, placing: &Placing) -> usize {
        let binomials = &**BINOMIALS;
        let mut free = u64::MAX;
        let mut index = 0;
        for (&cells, radix) in placing.iter().zip(&self.radices) {
            index *= radix;
            for (cell, ordinal) in members(cells).zip(1..) {
                let free_before = (free & ((1 << cell) - 1)).count_ones();
                index += binomials[free_before as usize][ordinal];
            }
            free &= !cells;
        }
        index as usize
    }

    fn placing(&self, cells_of: impl Fn(Label) -> u64) -> Placing {
        std::array::from_fn(|place| self.labels.get(place).map_or(0, |&label| cells_of(label)))
    }

    /// Visits each placing that one move makes, and whether a tile of the group moved.
    #[inline]
    fn each_move(&self, site: &Site, placing: &Placing, mut visit: impl FnMut(Placing, bool)) {
        let labels = self.labels.len();
        if self.labels[labels - 1] == GAP {
            let gap = placing[labels - 1];
            for &cell in &site.neighbors[gap.trailing_zeros() as usize] {
                let mut moved = *placing;
                moved[labels - 1] = 1 << cell;
                let owner = (0..labels - 1).find(|&place| placing[place] >> cell & 1 == 1);
                if let Some(place) = owner {
                    moved[place] ^= gap | 1 << cell;
                }
                visit(moved, owner.is_some());
            }
            return;
        }
        let occupied = placing.iter().fold(0, |all, cells| all | cells);
        for place in 0..labels {
            for from in members(placing[place]) {
                for &to in site.neighbors[from].iter().filter(|&&to| occupied >> to & 1 == 0) {
                    let mut moved = *placing;
                    moved[place] ^= 1 << from | 1 << to;
                    visit(moved, true);
                }
            }
        }
    }

    /// The fewest moves of the group's tiles from each placing, breadth first from the goal.
    fn costs(&self, taquin: &Taquin, budget: &Budget) -> Stoppable<Vec<u8>> {
        let entries = self.radices.iter().product::<u64>() as usize;
        // A layer seldom has a tenth of the placings.
        budget.reserve(entries + entries / 5 * size_of::<Placing>())?;
        let mut costs = vec![UNREACHED; entries];
        let goal = self.placing(|label| taquin.homes(label).map(|cell| 1 << cell).sum());
        costs[self.index(&goal)] = 0;
        let mut layer = vec![goal];
        let mut cost: u8 = 0;
        while !layer.is_empty() {
            // A cost that is cut short is still a lower bound.
            let higher = (cost + 1).min(UNREACHED - 1);
            let mut next = Vec::new();
            while let Some(placing) = layer.pop() {
                budget.check()?;
                self.each_move(&taquin.site, &placing, |moved, is_paid| {
                    let (new_cost, queue) =
                        if is_paid { (higher, &mut next) } else { (cost, &mut layer) };
                    let known = &mut costs[self.index(&moved)];
                    if new_cost < *known {
                        *known = new_cost;
                        queue.push(moved);
                    }
                });
            }
            layer = next;
            cost = higher;
        }
        Ok(costs)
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
        let kept = || KEPT.lock().unwrap_or_else(PoisonError::into_inner);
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
