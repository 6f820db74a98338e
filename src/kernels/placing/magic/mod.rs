//! Magic squares. This file picks the method; the others are the methods.

mod anneal;
mod construct;
mod fitting;
mod plan;
mod search;
mod series;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use search::{Rules, Search};

use crate::kernels::Outcome;
use crate::kernels::backtracking::{self, Walker};
use crate::kernels::circuit::{Circuit, Truth, Values};
use crate::kernels::constraints::{Attempts, Model, NoJudge, Problem, Rule};
use crate::kernels::share::{Portion, Share};
use crate::limits::{Budget, Stoppable, get_or_try_insert};
use crate::math::random::Random;

/// No number is further from zero, so that sums of lines fit a machine word.
pub const LARGEST_NUMBER: i64 = 100_000_000_000_000;
const FIRST_NODES: u64 = 300_000;
const NODES_PER_CONFLICT: u64 = 100;
const LARGEST_FOR_LEARNING: usize = 12;

#[derive(Clone, Debug)]
pub struct Magic {
    pub side: usize,
    /// One for each cell, in order. The searches ask that the side divide their total.
    pub numbers: Vec<i64>,
    pub given: Vec<Option<i64>>,
    pub is_pandiagonal: bool,
}

pub struct Squares {
    rules: Arc<Rules>,
    walker: Walker<Search>,
}

impl Squares {
    pub fn next(&mut self, budget: &Budget) -> Stoppable<Option<Vec<i64>>> {
        Ok(self.walker.next(budget)?.map(|choices| self.rules.square(choices)))
    }
}

impl Magic {
    pub fn total(&self) -> i128 {
        self.numbers.iter().map(|&number| i128::from(number)).sum()
    }

    pub fn sum(&self) -> i64 {
        (self.total() / self.side.max(1) as i128) as i64
    }

    pub fn has_repeats(&self) -> bool {
        self.numbers.windows(2).any(|pair| pair[0] == pair[1])
    }

    fn line_count(&self) -> usize {
        let diagonals_each_way = if self.is_pandiagonal { self.side } else { 1 };
        2 * self.side + 2 * diagonals_each_way
    }

    /// The lines through each cell. Rows are numbered first, then columns, then falling and rising
    /// diagonals in turn.
    fn lines_through(&self) -> Vec<Vec<usize>> {
        let side = self.side;
        let lines = |cell: usize| {
            let row = cell / side;
            let column = cell % side;
            let falling = (side + column - row) % side;
            let rising = (row + column + 1) % side;
            let all = [row, side + column, 2 * (side + falling), 2 * (side + rising) + 1];
            // Broken diagonals have the higher numbers, so they drop out unless they count.
            all.into_iter().filter(|&line| line < self.line_count()).collect()
        };
        (0..side * side).map(lines).collect()
    }

    fn is_blank(&self) -> bool {
        self.given.iter().all(Option::is_none)
    }

    fn is_free(&self) -> bool {
        self.is_blank() && !self.has_repeats()
    }

    fn is_progression(&self) -> bool {
        self.numbers.windows(3).all(|three| three[1] - three[0] == three[2] - three[1])
    }

    /// A pandiagonal square that is made to fit the givens, if that can be.
    fn fitted(&self, seed: u64, budget: &Budget) -> Stoppable<Option<Vec<i64>>> {
        let rank = |(cell, given): (usize, &Option<i64>)| {
            Some(self.numbers.binary_search(&(*given)?).map(|rank| (cell, rank)))
        };
        let given: Result<Vec<_>, _> = self.given.iter().enumerate().filter_map(rank).collect();
        let (Ok(given), true) =
            (given, self.side > 3 && self.is_progression() && !self.has_repeats())
        else {
            return Ok(None);
        };
        let ranks = fitting::square(self.side, &given, &mut Random::new(seed), budget)?;
        Ok(ranks.map(|ranks| ranks.into_iter().map(|rank| self.numbers[rank]).collect()))
    }

    /// A square that varies with the seed, by methods that are quick on large ones. `None` proves
    /// nothing.
    pub fn guess(&self, seed: u64, budget: &Budget) -> Stoppable<Option<Vec<i64>>> {
        match self.side {
            ..=4 => Ok(None),
            _ if self.is_pandiagonal => self.fitted(seed, budget),
            _ => anneal::find(self, seed, budget),
        }
    }

    /// The same puzzle as rules, with a key for each cell. No number repeats.
    fn problem(&self, budget: &Budget) -> Stoppable<Problem> {
        let mut circuit = Circuit::default();
        let numbers: Values = self.numbers.iter().map(|&number| number.into()).collect();
        let mut lines = vec![Vec::new(); self.line_count()];
        let mut cells = Vec::new();
        for (given, through) in self.given.iter().zip(self.lines_through()) {
            let key =
                circuit.add_key(given.map_or(numbers.clone(), |number| [number.into()].into()));
            cells.push((Truth::TRUE, key));
            for line in through {
                lines[line].push((key, 1));
            }
        }
        let mut rules = vec![Rule::plain(circuit.distinct(cells))];
        for line in lines {
            let total = circuit.sum(&line, 0).expect("machine integers leave room");
            rules.push(Rule::plain(circuit.equals(total, self.sum().into())));
        }
        Model { circuit: circuit.into(), rules }.problem(budget)
    }

    /// The givens are among the numbers.
    pub fn find(&self, budget: &Budget) -> Stoppable<Option<Vec<i64>>> {
        // A square of ranks stays magic when the numbers are evenly spaced.
        if self.is_progression()
            && self.is_blank()
            && let Some(ranks) = construct::square(self.side, self.is_pandiagonal)
        {
            return ranks.map(|rank| budget.check().map(|()| Some(self.numbers[rank]))).collect();
        }
        if self.is_pandiagonal
            && let Some(square) = self.fitted(0, budget)?
        {
            return Ok(Some(square));
        }
        // Backtracking is the quickest on small squares, annealing on large ones with few givens,
        // and clause learning on those in between.
        let search = Search::new(self, budget)?;
        let suits_learning = self.side <= LARGEST_FOR_LEARNING && !self.has_repeats();
        let mut attempts = None;
        let mut nodes = FIRST_NODES;
        loop {
            match backtracking::find_within(&search, self.given.len(), nodes, budget)? {
                Outcome::Found(choices) => return Ok(Some(search.rules.square(&choices))),
                Outcome::Exhausted => return Ok(None),
                Outcome::GaveUp => {}
            }
            if nodes == FIRST_NODES
                && let Some(square) = anneal::find(self, 1, budget)?
            {
                return Ok(Some(square));
            }
            if suits_learning {
                let new = || Attempts::new(&self.problem(budget)?, &NoJudge, budget);
                match get_or_try_insert(&mut attempts, new)?
                    .next_within(nodes / NODES_PER_CONFLICT, budget)?
                {
                    Outcome::Found(positions) => {
                        let number = |(given, at): (&Option<i64>, u32)| {
                            given.unwrap_or(self.numbers[at as usize])
                        };
                        return Ok(Some(self.given.iter().zip(positions).map(number).collect()));
                    }
                    Outcome::Exhausted => return Ok(None),
                    Outcome::GaveUp => {}
                }
            }
            nodes *= 4;
        }
    }

    /// From order 6, a walk in plain order would spend an age among beginnings that lead nowhere.
    pub fn list(&self, budget: &Budget) -> Stoppable<Squares> {
        let search = Search::new(self, budget)?;
        let rules = search.rules.clone();
        let first = if self.side > 5 { self.find(budget)? } else { None };
        let guide = first.map_or_else(Vec::new, |square| rules.choices(&square));
        Ok(Squares { rules, walker: Walker::starting_with(search, guide) })
    }

    /// A share of the count that, unless it is the first, is made of whole classes under the
    /// board's symmetries.
    pub fn count_by_classes(&self, share: Share, budget: &Budget) -> Stoppable<Portion> {
        // From order 4, each find of the count by series stands for a multiple of eight squares.
        let is_by_series =
            self.is_free() && !self.is_pandiagonal && series::ORDERS.contains(&self.side);
        if is_by_series && self.side > 3 {
            return series::count(self, share, budget).map(Portion::divided);
        }
        share.undivided(|| Ok(self.count(Share::WHOLE, budget)?.into()))
    }

    pub fn count(&self, share: Share, budget: &Budget) -> Stoppable<u128> {
        if self.is_free() && self.is_pandiagonal && self.side > 0 {
            // Rows and columns may be moved round, so the least number stands in each cell equally
            // often.
            let mut pinned = self.clone();
            pinned.given[0] = Some(self.numbers[0]);
            return Ok(pinned.count(share, budget)? * self.given.len() as u128);
        }
        if self.is_free() && series::ORDERS.contains(&self.side) {
            return series::count(self, share, budget);
        }
        backtracking::count(&Search::new(self, budget)?, share, budget)
    }
}
