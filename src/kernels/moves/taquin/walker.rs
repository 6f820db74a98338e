//! A depth-first walk through all move sequences whose length plus estimate stays within a bound.
//!
//! Where a reflection keeps the goal, the tables are also read for the reflected position, and the
//! larger sum counts. All the moves from a position are judged together and without a branch, so
//! that their waits for memory overlap.

use std::sync::Arc;

use super::patterns::Patterns;
use super::{GAP, Site, Taquin, gap_of};
use crate::math::sorting::StableSort;

/// Puts a move beyond any bound.
const BARRED: u32 = 1 << 30;

/// What a tile adds to the indices of the tables, in each view.
#[derive(Clone, Copy, Default)]
struct Tile {
    /// The places of its groups in `Walker::indices`.
    groups: [u32; 2],
    worths: [u32; 2],
}

/// A step of the gap.
#[derive(Clone, Copy)]
struct Exit {
    to: u16,
    /// The place in `Walker::onward` of the steps that may follow.
    next_exits: u16,
    /// By how much the cell of the tile changes, in each view.
    shifts: [i16; 2],
    /// 1, or `BARRED` for an exit that only fills a place.
    length: u32,
}

/// A move that stays within the bound.
#[derive(Clone, Copy, Default)]
struct Step {
    to: u16,
    next_exits: u16,
    depth: u32,
    /// The indices of the tile's groups after the move; or before it, once it is played.
    indices: [u32; 2],
    estimates: [u32; 2],
}

pub enum Pause {
    /// The walk stands on the goal, or as deep as it was asked to go.
    Arrived,
    OutOfSteps,
    Finished,
}

#[derive(Clone)]
pub struct Walker {
    patterns: Arc<Patterns>,
    first_exits: [Exit; 4],
    /// After each step of the gap, those that do not undo it.
    onward: Arc<[[Exit; 3]]>,
    tiles: Vec<Tile>,
    indices: Vec<u32>,
    /// The start, and then the moves played.
    path: Vec<Step>,
    /// The first `untried` of these are yet to be followed, from the last.
    options: Vec<Step>,
    untried: usize,
    /// Whether the moves from the present position have been judged.
    is_expanded: bool,
    pub bound: u32,
    /// The least length plus estimate that was seen to pass the bound.
    pub next_bound: u32,
}

/// A symmetry that keeps the goal's gap and sends alike tiles to alike tiles; the identity if there
/// is no other.
fn reflection(taquin: &Taquin) -> Vec<usize> {
    let goal = &taquin.goal;
    let gap = gap_of(&taquin.goal);
    let keeps_pair =
        |map: &[usize], a: usize, b: usize| (goal[a] == goal[b]) == (goal[map[a]] == goal[map[b]]);
    let keeps_kinds =
        |map: &Vec<usize>| (0..goal.len()).all(|a| (0..a).all(|b| keeps_pair(map, a, b)));
    let mut maps = taquin.site.symmetries().into_iter().filter(|map| map[gap] == gap);
    // The identity comes first, so the search is from the end.
    maps.rfind(keeps_kinds).expect("the identity keeps everything")
}

/// The steps of the gap, apart from the one that leads `back`.
fn exits<const N: usize>(
    site: &Site,
    views: &[Vec<usize>; 2],
    gap: usize,
    back: Option<usize>,
) -> [Exit; N] {
    let mut ways = site.neighbors[gap].iter().enumerate().filter(|&(_, &to)| Some(to) != back);
    std::array::from_fn(|_| match ways.next() {
        Some((way, &to)) => {
            let shifts = views.each_ref().map(|view| view[gap] as i16 - view[to] as i16);
            Exit { to: to as u16, next_exits: (4 * gap + way) as u16, shifts, length: 1 }
        }
        None => Exit { to: gap as u16, next_exits: 0, shifts: [0; 2], length: BARRED },
    })
}

impl Walker {
    pub fn new(taquin: &Taquin, patterns: Arc<Patterns>) -> Self {
        let site = &taquin.site;
        let groups = patterns.offsets.len();
        let views = [(0..site.area()).collect(), reflection(taquin)];
        let by_label = |labels: &[u32]| {
            let mut cells: Vec<usize> =
                (0..site.area()).filter(|&cell| labels[cell] != GAP).collect();
            cells.stable_sort_by_key(|&cell| labels[cell]);
            cells
        };
        let mut tiles = vec![Tile::default(); site.area()];
        let mut indices = patterns.offsets.repeat(2);
        for (cell, home) in by_label(&taquin.start).into_iter().zip(by_label(&taquin.goal)) {
            for (view, map) in views.iter().enumerate() {
                let (group, worth) = patterns.digits[map[home]];
                tiles[cell].groups[view] = (view * groups + group) as u32;
                tiles[cell].worths[view] = worth;
                indices[view * groups + group] += worth * map[cell] as u32;
            }
        }
        let sum = |view: usize| {
            let entries = &indices[view * groups..][..groups];
            entries.iter().map(|&at| u32::from(patterns.costs[at as usize])).sum()
        };
        let gap = gap_of(&taquin.start);
        let estimates = [sum(0), sum(1)];
        let onward = |next_exits: usize| {
            let from = next_exits / 4;
            let way = next_exits % 4;
            exits(site, &views, *site.neighbors[from].get(way).unwrap_or(&from), Some(from))
        };
        Self {
            first_exits: exits(site, &views, gap, None),
            onward: (0..4 * site.area()).map(onward).collect(),
            path: vec![Step { to: gap as u16, estimates, ..Step::default() }],
            options: Vec::new(),
            untried: 0,
            is_expanded: false,
            bound: estimates[0].max(estimates[1]),
            next_bound: u32::MAX,
            patterns,
            tiles,
            indices,
        }
    }

    pub fn route(&self) -> Vec<usize> {
        self.path[1..].iter().map(|step| step.to as usize).collect()
    }

    pub fn is_solved(&self) -> bool {
        self.path.last().is_some_and(|step| step.estimates[0] == 0)
    }

    /// Gives the walk of all that lies beyond the present position, which this one will then pass
    /// over.
    pub fn split(&mut self) -> Self {
        let branch = Self { untried: 0, next_bound: u32::MAX, ..self.clone() };
        self.is_expanded = true;
        branch
    }

    /// Adds to the options the moves that stay within the bound.
    #[inline(always)]
    fn expand<const N: usize>(&mut self, here: Step, exits: [Exit; N]) {
        if self.options.len() < self.untried + N {
            self.options.resize(self.untried + N, Step::default());
        }
        let costs = &self.patterns.costs[..];
        let tiles = &self.tiles[..];
        let indices = &self.indices[..];
        let options = &mut self.options[..];
        let bound = self.bound;
        let mut untried = self.untried;
        let mut next_bound = self.next_bound;
        for exit in exits.iter().rev() {
            let tile = &tiles[exit.to as usize];
            let mut step =
                Step { to: exit.to, next_exits: exit.next_exits, depth: here.depth + 1, ..here };
            for view in 0..2 {
                let before = indices[tile.groups[view] as usize];
                let after =
                    before.wrapping_add(tile.worths[view].wrapping_mul(exit.shifts[view] as u32));
                step.indices[view] = after;
                step.estimates[view] += u32::from(costs[after as usize]);
                step.estimates[view] -= u32::from(costs[before as usize]);
            }
            let least = here.depth + exit.length + step.estimates[0].max(step.estimates[1]);
            // Always written, and kept only if it is within the bound: this needs no branch.
            options[untried] = step;
            untried += usize::from(least <= bound);
            next_bound =
                next_bound.min(std::hint::select_unpredictable(least <= bound, u32::MAX, least));
        }
        self.untried = untried;
        self.next_bound = next_bound;
    }

    /// Moves a tile into the gap, and trades the indices of its groups for those given. A second
    /// call undoes it.
    #[inline(always)]
    fn slide(&mut self, cell: u16, gap: u16, indices: &mut [u32; 2]) {
        let tile = self.tiles[cell as usize];
        self.tiles[gap as usize] = tile;
        for (index, group) in indices.iter_mut().zip(tile.groups) {
            std::mem::swap(index, &mut self.indices[group as usize]);
        }
    }

    /// Walks on until it reaches the goal or `depth`, counting down `steps`, one for each position.
    pub fn walk(&mut self, depth: u32, steps: &mut u64) -> Pause {
        let mut here = self.path.pop().expect("the path holds at least the start");
        let pause = loop {
            if *steps == 0 {
                break Pause::OutOfSteps;
            }
            *steps -= 1;
            match (std::mem::take(&mut self.is_expanded), here.depth) {
                (true, _) => {}
                (false, 0) => self.expand(here, self.first_exits),
                (false, _) => self.expand(here, self.onward[here.next_exits as usize]),
            }
            let Some(last) = self.untried.checked_sub(1) else {
                self.is_expanded = true;
                break Pause::Finished;
            };
            let mut step = self.options[last];
            self.untried = last;
            // Take moves back, up to the position from which this one is played.
            while here.depth >= step.depth {
                let before = self.path.pop().expect("a move has a position before it");
                self.slide(before.to, here.to, &mut here.indices);
                here = before;
            }
            self.slide(step.to, here.to, &mut step.indices);
            self.path.push(std::mem::replace(&mut here, step));
            if here.estimates[0] == 0 || here.depth == depth {
                break Pause::Arrived;
            }
        };
        self.path.push(here);
        pause
    }
}
