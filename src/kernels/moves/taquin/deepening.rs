//! Shortest solutions by iterative deepening (IDA*: Korf, 1985). Stronger tables are built only
//! once the search has cost about as much as they would. Moves are tried in a fixed order, so the
//! first solution is the same with any tables and any number of threads.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::patterns::{Patterns, group_size};
use super::walker::{Pause, Walker};
use super::{Taquin, gap_of};
use crate::kernels::frontier::State;
use crate::kernels::parallel;
use crate::kernels::share::Share;
use crate::limits::{Budget, Stop, Stoppable, Unit};

/// The most entries in one table of each strength, and the steps of search that justify it.
const STRENGTHS: [(usize, u64); 4] =
    [(1 << 16, 1 << 15), (1 << 20, 1 << 19), (1 << 24, 1 << 22), (1 << 28, 1 << 29)];
const STEPS_PER_POLL: u64 = 1 << 14;
/// The depth at which the tree is shared out among threads.
const SPLIT_DEPTH: u32 = 9;
const ANY_DEPTH: u32 = u32::MAX;

enum Round {
    Solved(Vec<usize>),
    Deeper(u32),
    NeedsTables,
}

/// The parts of the tree in order. A part that already stands on the goal has nothing more in it.
fn branches(root: &mut Walker, depth: u32) -> Vec<Walker> {
    let mut unlimited = u64::MAX;
    let mut parts = Vec::new();
    while matches!(root.walk(depth, &mut unlimited), Pause::Arrived) {
        parts.push(root.split());
    }
    parts
}

/// One pass within the walker's bound, which gives up when the steps taken for this goal pass
/// `allowance`.
fn round(mut root: Walker, spent: &AtomicU64, allowance: u64, budget: &Budget) -> Stoppable<Round> {
    // Most passes are short, and end here before any work is shared out.
    let mut trial = root.clone();
    let mut steps = STEPS_PER_POLL;
    let pause = trial.walk(ANY_DEPTH, &mut steps);
    spent.fetch_add(STEPS_PER_POLL - steps, Relaxed);
    match pause {
        Pause::Arrived => return Ok(Round::Solved(trial.route())),
        Pause::Finished => return Ok(Round::Deeper(trial.next_bound)),
        Pause::OutOfSteps => {}
    }
    let first_solved = AtomicUsize::new(usize::MAX);
    let search = |(number, mut walker): (usize, Walker)| {
        while !walker.is_solved() {
            budget.check()?;
            // After an earlier part has a solution, this part's result is never read.
            if first_solved.load(Relaxed) < number || spent.load(Relaxed) > allowance {
                return Ok((number, Round::NeedsTables));
            }
            let mut steps = STEPS_PER_POLL;
            let pause = walker.walk(ANY_DEPTH, &mut steps);
            budget.report(spent.fetch_add(STEPS_PER_POLL - steps, Relaxed), None, Unit::States);
            if matches!(pause, Pause::Finished) {
                return Ok((number, Round::Deeper(walker.next_bound)));
            }
        }
        first_solved.fetch_min(number, Relaxed);
        Ok((number, Round::Solved(walker.route())))
    };
    // The parts are begun in order, so little is searched beyond the first solution.
    let parts = branches(&mut root, SPLIT_DEPTH).into_iter().enumerate();
    let results = parallel::map_owned(parts.collect(), search)?;
    let mut next_bound = root.next_bound;
    for (_, result) in results {
        let Round::Deeper(bound) = result else { return Ok(result) };
        next_bound = next_bound.min(bound);
    }
    Ok(Round::Deeper(next_bound))
}

/// The shortest solutions of a taquin. Iterating gives each once, beginning with `first`.
pub struct Shortest {
    pub first: Vec<usize>,
    walker: Option<Walker>,
    budget: Budget,
}

impl Taquin {
    /// There is one gap, and no obstacle.
    pub(super) fn deepen(&self, budget: &Budget) -> Stoppable<Shortest> {
        let Self { site, start, goal } = self;
        let mut patterns = match Patterns::kept(site, goal) {
            Some(kept) => kept,
            None => Patterns::build(site, goal, 1, budget)?,
        };
        let mut root = Walker::new(self, patterns.clone());
        // Every move changes the color of the gap's cell, which fixes the parity of the length.
        let color = |labels| {
            let (row, column) = site.position(gap_of(labels));
            (row + column) as u32
        };
        let parity = color(start) + color(goal);
        let mut bound = 0;
        let mut has_room = true;
        let first = loop {
            budget.check()?;
            bound = root.bound.max(bound);
            bound += (bound + parity) % 2;
            root.bound = bound;
            if root.is_solved() {
                break Vec::new();
            }
            let mut strengths =
                STRENGTHS.iter().map(|&(entries, steps)| (group_size(site.area(), entries), steps));
            let stronger = strengths.find(|&(size, _)| has_room && size > patterns.group_size);
            let allowance = stronger.map_or(u64::MAX, |(_, steps)| steps);
            match round(root.clone(), &patterns.steps_taken, allowance, budget)? {
                Round::Solved(route) => break route,
                Round::Deeper(next) => bound = next,
                Round::NeedsTables => {
                    let (size, _) = stronger.expect("only a stronger table sets an allowance");
                    match Patterns::build(site, goal, size, budget) {
                        Ok(built) => patterns = built,
                        // The weaker tables still give the answer, only later.
                        Err(Stop::Memory) => has_room = false,
                        Err(stop) => return Err(stop),
                    }
                    root = Walker::new(self, patterns.clone());
                }
            }
        };
        Ok(Shortest { first, walker: Some(root), budget: budget.clone() })
    }
}

/// Walks to the next solution, if there is one.
fn advance(walker: &mut Walker, budget: &Budget) -> Stoppable<bool> {
    loop {
        budget.check()?;
        let mut steps = STEPS_PER_POLL;
        match walker.walk(ANY_DEPTH, &mut steps) {
            Pause::Arrived => return Ok(true),
            Pause::Finished => return Ok(false),
            Pause::OutOfSteps => {}
        }
    }
}

impl Shortest {
    pub fn count(self, share: Share) -> Stoppable<u64> {
        let Some(mut root) = self.walker.filter(|root| !root.is_solved()) else {
            return Ok(u64::from(share.index == 0));
        };
        // Which parts there are depends on the tables at hand, so a part is dealt by its moves and
        // not by its place in the list.
        let number = |part: &Walker| {
            let hash = part.route().into_iter().fold(0, |hash, cell| (hash ^ cell as u64).hash());
            (hash >> 33) as usize
        };
        // Several shares need more and smaller parts to be even.
        let depth = SPLIT_DEPTH + share.of.ilog2().min(8);
        let mut parts = branches(&mut root, depth);
        parts.retain(|part| share.has_part(number(part)));
        self.budget.report(0, Some(parts.len() as u64), Unit::Branches);
        let count = |mut walker: Walker| {
            let mut total = u64::from(walker.is_solved());
            while advance(&mut walker, &self.budget)? {
                total += 1;
            }
            self.budget.advance(1);
            Ok(total)
        };
        Ok(parallel::map_owned(parts, count)?.into_iter().sum())
    }
}

impl Iterator for Shortest {
    type Item = Stoppable<Vec<usize>>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.first.is_empty() {
            return self.walker.take().map(|_| Ok(Vec::new()));
        }
        let walker = self.walker.as_mut()?;
        advance(walker, &self.budget).map(|found| found.then(|| walker.route())).transpose()
    }
}
