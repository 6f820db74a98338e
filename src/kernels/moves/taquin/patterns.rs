//! Additive pattern tables (Korf and Felner, 2002). The tiles are split into groups; a group's
//! table gives, for each placing of its tiles, the fewest moves *of those tiles* that bring them
//! home. The sum never overestimates.
//!
//! A placing is indexed by its cells as digits.

use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex};

use super::{GAP, Label, Site, gap_of, table};
use crate::kernels::parallel;
use crate::limits::{Budget, Stoppable, Unit, lock};
use crate::math::sorting::StableSort;

const MAX_GROUP: usize = 8;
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
    if area > table::MAX_AREA {
        1
    } else {
        (entries.ilog(area.max(2)) as usize).clamp(1, MAX_GROUP.min(area / 2).max(1))
    }
}

/// Groups tiles that lie close in the goal, since those get in each other's way the most. The tiles
/// in line with the gap make the odd group, and the rest are cut into bands.
fn groups(site: &Site, goal: &[Label], size: usize) -> Vec<Vec<usize>> {
    let (gap_row, gap_column) = site.position(gap_of(goal));
    let mut tiles: Vec<usize> = (0..goal.len()).filter(|&cell| goal[cell] != GAP).collect();
    let away = |cell: usize| {
        let (row, column) = site.position(cell);
        (row.abs_diff(gap_row), column.abs_diff(gap_column))
    };
    let mut groups = Vec::new();
    while let Some(&seed) = tiles.iter().max_by_key(|&&cell| away(cell)) {
        let mut group = vec![seed];
        tiles.retain(|&cell| cell != seed);
        while group.len() < size && !tiles.is_empty() {
            let spread = |cell: usize| -> usize {
                let (row, column) = site.position(cell);
                let members = group.iter().map(|&member| site.position(member));
                members.map(|(r, c)| r.abs_diff(row).pow(2) + c.abs_diff(column).pow(2)).sum()
            };
            tiles.stable_sort_by_key(|&cell| (std::cmp::Reverse(spread(cell)), away(cell)));
            group.extend(tiles.pop());
        }
        groups.push(group);
    }
    groups
}

/// The table of a group of one, on a site of any size.
fn distances(site: &Site, goal: &[Label], tile: usize, costs: &mut [u8]) {
    let homes = (0..goal.len()).filter(|&home| goal[home] == goal[tile]);
    for (cost, steps) in costs.iter_mut().zip(site.distances(homes)) {
        // A cost that is cut short is still a lower bound.
        *cost = steps.and_then(|steps| u8::try_from(steps).ok()).unwrap_or(UNREACHED);
    }
}

impl Patterns {
    /// The strongest tables yet built for this goal.
    pub fn kept(site: &Site, goal: &[Label]) -> Option<Arc<Self>> {
        let kept = lock(&KEPT);
        let fitting =
            kept.iter().filter(|patterns| patterns.goal == goal && patterns.site == *site);
        fitting.max_by_key(|patterns| patterns.group_size).cloned()
    }

    pub fn build(
        site: &Site,
        goal: &[Label],
        group_size: usize,
        budget: &Budget,
    ) -> Stoppable<Arc<Self>> {
        let area = site.area() as u32;
        let groups = groups(site, goal, group_size);
        let mut digits = vec![(0, 0); goal.len()];
        let mut offsets = Vec::new();
        let mut total = 0;
        for (number, group) in groups.iter().enumerate() {
            for (slot, &tile) in (0..).zip(group) {
                digits[tile] = (number, area.pow(slot));
            }
            offsets.push(total);
            total += area.pow(group.len() as u32);
        }
        let scratch = table::scratch_bytes(site.area(), group_size);
        let builders = groups.len().min(parallel::threads());
        budget.reserve(scratch.saturating_mul(builders).saturating_add(total as usize))?;
        budget.report(0, None, Unit::States);
        let mut costs = vec![0; total as usize];
        let mut rest = costs.as_mut_slice();
        let tables: Vec<_> = groups
            .iter()
            .filter_map(|group| rest.split_off_mut(..area.pow(group.len() as u32) as usize))
            .collect();
        let fill = |(costs, group): (&mut [u8], &Vec<usize>)| match group[..] {
            [tile] => budget.check().map(|()| distances(site, goal, tile, costs)),
            _ => table::fill(site, goal, group, costs, budget),
        };
        parallel::map_owned(tables.into_iter().zip(&groups).collect(), fill)?;
        let site = site.clone();
        let goal = goal.to_vec();
        let steps_taken = AtomicU64::new(0);
        let patterns =
            Arc::new(Self { site, goal, group_size, digits, offsets, costs, steps_taken });
        patterns.keep();
        Ok(patterns)
    }

    fn keep(self: &Arc<Self>) {
        const MOST_KEPT: usize = 64;
        let mut kept = lock(&KEPT);
        let bytes =
            |kept: &[Arc<Self>]| kept.iter().map(|patterns| patterns.costs.len()).sum::<usize>();
        while !kept.is_empty()
            && (kept.len() >= MOST_KEPT || bytes(&kept) + self.costs.len() > KEPT_BYTES)
        {
            kept.remove(0);
        }
        kept.push(self.clone());
    }
}
