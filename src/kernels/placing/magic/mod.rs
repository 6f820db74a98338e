//! Magic squares. This file picks the method; the others are the methods.

mod anneal;
mod construct;
mod plan;
mod search;
mod series;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use search::{Rules, Search};

use crate::kernels::Outcome;
use crate::kernels::backtracking::{self, Walker};
use crate::kernels::share::{Portion, Share};
use crate::limits::{Budget, Stoppable};

/// No number is further from zero, so that sums of lines fit a machine word.
pub const LARGEST_NUMBER: i64 = 100_000_000_000_000;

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

    pub fn find(&self, budget: &Budget) -> Stoppable<Option<Vec<i64>>> {
        const NODE_LIMIT: u64 = 300_000;
        let is_progression =
            self.numbers.windows(3).all(|three| three[1] - three[0] == three[2] - three[1]);
        // A square of ranks stays magic when the numbers are evenly spaced.
        if is_progression
            && self.is_blank()
            && let Some(ranks) = construct::square(self.side, self.is_pandiagonal)
        {
            return ranks.map(|rank| budget.check().map(|()| Some(self.numbers[rank]))).collect();
        }
        let search = Search::new(self, budget)?;
        let depth = self.given.len();
        let choices = match backtracking::find_within(&search, depth, NODE_LIMIT, budget)? {
            Outcome::Found(choices) => Some(choices),
            Outcome::Exhausted => None,
            Outcome::GaveUp => match anneal::find(self, budget)? {
                Some(square) => return Ok(Some(square)),
                None => backtracking::find(&search, depth, budget)?,
            },
        };
        Ok(choices.map(|choices| search.rules.square(&choices)))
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
