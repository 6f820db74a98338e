//! One order of a sweep's solutions that can be both listed lazily and indexed.
//!
//! A diagram gives any solution at once, but none until it is whole, and it may be far too large to
//! build. A backtracking search gives its first solutions soon, but may crawl through dead ends. So
//! the two take turns. The order is: the solutions that the search finds before the diagram is
//! whole, and then the rest in the diagram's order. Turns are measured in steps, never in time, so
//! the order is the same on every machine.

use std::cell::Cell;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::diagram::{Builder, Cursor, Diagram};
use crate::kernels::{Lookup, Outcome, Pick};
use crate::limits::{Budget, Stop, Stoppable};
use crate::math::random::Random;

/// The work that the search does alone, so that a few solutions cost no more than finding them.
const HEAD_START: u64 = 1 << 14;
/// More for each step of the sweep, since just to plan that takes time on a large board.
const HEAD_START_PER_STEP: u64 = 256;
const NODES_PER_TURN: u64 = 64;
/// Work is measured in states of the diagram. A node of the search costs about this many, and an
/// element of a solution about one, counting its ranking later.
const WORK_PER_NODE: u64 = 4;
/// A listing builds no larger diagram, which takes 20 to 40 bytes a state.
const MOST_STATES: u64 = 1 << 26;
/// A sample needs no listing, so its diagram may be as large as its 32-bit numbers allow.
const MOST_STATES_TO_SAMPLE: u64 = 1 << 30;

/// A search that finds each solution of a sweep once.
pub trait Search {
    /// The elements of the next solution, if it is found within so many more nodes.
    fn next_within(&mut self, nodes: u64, budget: &Budget) -> Stoppable<Outcome<Vec<u32>>>;

    /// About how many steps the sweep has.
    fn steps(&self) -> usize;

    /// The sweep of the same solutions, unless it plainly has more than so many states.
    fn sweep(&self, most_states: u64, budget: &Budget) -> Stoppable<Option<Box<dyn Builder>>>;
}

enum Phase {
    HeadStart,
    Building(Box<dyn Builder>),
    /// There will be no diagram, so solutions are no longer kept.
    SearchOnly,
    /// The search found every solution.
    Exhausted,
    Built(Remainder),
}

/// The solutions that the search did not find, in the diagram's order.
struct Remainder {
    diagram: Diagram,
    /// For each solution that the search did find, in that order too: how many of the remainder
    /// come before it.
    found_after: Vec<BigUint>,
    cursor: Cursor,
    /// How many solutions the cursor has passed, of the remainder and of the others.
    given: u64,
    skipped: usize,
}

impl Remainder {
    fn new(diagram: Diagram, found: &[Vec<u32>], budget: &Budget) -> Stoppable<Self> {
        // For each element, the last solution that has it, so that nothing need be cleared.
        let elements = found.iter().flatten().max().map_or(0, |&last| last as usize + 1);
        let mut holders = vec![None; elements];
        let mut ranks = Vec::new();
        for (number, solution) in found.iter().enumerate() {
            budget.check()?;
            for &element in solution {
                holders[element as usize] = Some(number);
            }
            let has = |element: u32| holders.get(element as usize) == Some(&Some(number));
            ranks.push(diagram.rank(has));
        }
        ranks.sort_unstable();
        // A rank also counts the found solutions before it.
        let found_after =
            ranks.into_iter().enumerate().map(|(earlier, rank)| rank - earlier).collect();
        Ok(Self { diagram, found_after, cursor: Cursor::default(), given: 0, skipped: 0 })
    }

    fn next(&mut self) -> Option<Vec<u32>> {
        loop {
            let elements = self.cursor.next(&self.diagram)?;
            let next_skip = self.found_after.get(self.skipped).and_then(BigUint::to_u64);
            if next_skip != Some(self.given) {
                self.given += 1;
                return Some(elements.to_vec());
            }
            self.skipped += 1;
        }
    }

    fn get(&self, index: BigUint) -> Lookup<Vec<u32>> {
        let found_before = self.found_after.partition_point(|after| *after <= index);
        let rank = index + found_before;
        if rank >= self.diagram.total() {
            return Lookup::Absent;
        }
        Lookup::Found(self.diagram.unrank(rank))
    }
}

pub struct Listing {
    search: Box<dyn Search>,
    /// What the search has found, in order.
    found: Vec<Vec<u32>>,
    /// What the search has done.
    work: u64,
    head_start: u64,
    most_states: u64,
    phase: Phase,
}

impl Listing {
    pub fn new(search: impl Search + 'static) -> Self {
        let head_start = HEAD_START + HEAD_START_PER_STEP * search.steps() as u64;
        Self {
            search: Box::new(search),
            found: Vec::new(),
            work: 0,
            head_start,
            most_states: MOST_STATES,
            phase: Phase::HeadStart,
        }
    }

    /// So that a small puzzle comes to its diagram too.
    #[cfg(test)]
    pub fn with_head_start(self, head_start: u64) -> Self {
        Self { head_start, ..self }
    }

    /// The elements of the next solution.
    pub fn next(&mut self, budget: &Budget) -> Stoppable<Option<Vec<u32>>> {
        loop {
            match &mut self.phase {
                Phase::Built(remainder) => return Ok(remainder.next()),
                Phase::Exhausted => return Ok(None),
                Phase::SearchOnly => match self.search.next_within(u64::MAX, budget)? {
                    Outcome::Found(solution) => return Ok(Some(solution)),
                    Outcome::Exhausted => return Ok(None),
                    Outcome::GaveUp => {}
                },
                Phase::HeadStart | Phase::Building(_) => {
                    let known = self.found.len();
                    match self.take_turn(budget) {
                        // The search needs little memory, so it goes on if the diagram is refused.
                        Err(Stop::Memory) => budget.check()?,
                        result => result?,
                    }
                    if let Some(solution) = self.found.get(known) {
                        return Ok(Some(solution.clone()));
                    }
                }
            }
        }
    }

    /// The solution at an index from 0. It must not be mixed with `next`.
    pub fn get(&mut self, index: &BigUint, budget: &Budget) -> Stoppable<Lookup<Vec<u32>>> {
        loop {
            if let Some(solution) = index.to_usize().and_then(|index| self.found.get(index)) {
                return Ok(Lookup::Found(solution.clone()));
            }
            match &self.phase {
                Phase::Built(remainder) => return Ok(remainder.get(index - self.found.len())),
                Phase::Exhausted => return Ok(Lookup::Absent),
                Phase::SearchOnly => return Ok(Lookup::NeedsListing),
                Phase::HeadStart | Phase::Building(_) => self.take_turn(budget)?,
            }
        }
    }

    /// A solution drawn uniformly.
    fn sample(&mut self, random: &mut Random, budget: &Budget) -> Stoppable<Lookup<Vec<u32>>> {
        let total = loop {
            match &self.phase {
                Phase::Built(remainder) => break remainder.diagram.total(),
                Phase::Exhausted => break self.found.len().into(),
                Phase::SearchOnly => return Ok(Lookup::NeedsListing),
                Phase::HeadStart | Phase::Building(_) => self.take_turn(budget)?,
            }
        };
        if total.is_zero() {
            return Ok(Lookup::Absent);
        }
        self.get(&random.index_below(&total), budget)
    }

    /// Lets whichever is behind, the search or the diagram, do a little more.
    fn take_turn(&mut self, budget: &Budget) -> Stoppable<()> {
        let allowed_states = self.work.saturating_sub(self.head_start);
        match &self.phase {
            Phase::HeadStart if allowed_states > 0 => {
                let builder = self.search.sweep(self.most_states, budget)?;
                self.phase = builder.map_or(Phase::SearchOnly, Phase::Building);
                Ok(())
            }
            Phase::Building(builder) if builder.states() < allowed_states => self.build(budget),
            _ => self.search(budget),
        }
    }

    fn search(&mut self, budget: &Budget) -> Stoppable<()> {
        match self.search.next_within(NODES_PER_TURN, budget)? {
            Outcome::Found(solution) => {
                self.work += WORK_PER_NODE + solution.len() as u64;
                self.found.push(solution);
            }
            Outcome::GaveUp => self.work += NODES_PER_TURN * WORK_PER_NODE,
            Outcome::Exhausted => self.phase = Phase::Exhausted,
        }
        Ok(())
    }

    fn build(&mut self, budget: &Budget) -> Stoppable<()> {
        // A builder that is too large, or fails, is not put back.
        let Phase::Building(mut builder) = std::mem::replace(&mut self.phase, Phase::SearchOnly)
        else {
            unreachable!("the diagram has a turn only while it is being built")
        };
        if builder.expected_states() > self.most_states {
            return Ok(());
        }
        self.phase = match builder.advance(budget)? {
            Some(diagram) => Phase::Built(Remainder::new(diagram, &self.found, budget)?),
            None => Phase::Building(builder),
        };
        Ok(())
    }
}

/// Keeps a puzzle's diagram from one look-up to the next.
#[derive(Default)]
pub struct Index {
    listing: Cell<Option<Listing>>,
    /// For samples, if the diagram is too large for a listing.
    larger: Cell<Option<Listing>>,
}

/// A listing that meets an error is not put back, so the next look-up starts afresh.
fn with_kept<T>(
    kept: &Cell<Option<Listing>>,
    list: impl FnOnce() -> Stoppable<Listing>,
    look_up: impl FnOnce(&mut Listing) -> Stoppable<T>,
) -> Stoppable<T> {
    let mut listing = kept.take().map_or_else(list, Ok)?;
    let result = look_up(&mut listing)?;
    kept.set(Some(listing));
    Ok(result)
}

impl Index {
    /// `list` makes the puzzle's listing.
    pub fn pick(
        &self,
        pick: Pick,
        list: impl Fn() -> Stoppable<Listing>,
        budget: &Budget,
    ) -> Stoppable<Lookup<Vec<u32>>> {
        let random = match pick {
            Pick::At(index) => return with_kept(&self.listing, list, |all| all.get(index, budget)),
            Pick::Random(random) => random,
        };
        let drawn = with_kept(&self.listing, &list, |all| all.sample(random, budget))?;
        if drawn != Lookup::NeedsListing {
            return Ok(drawn);
        }
        let larger = || Ok(Listing { most_states: MOST_STATES_TO_SAMPLE, ..list()? });
        with_kept(&self.larger, larger, |all| all.sample(random, budget))
    }
}
