//! The relaxation's least cost. Most rows never matter, so each joins the tableau only once a point
//! breaks it.

use super::MOST_ROWS;
use super::relaxation::Relaxation;
use super::simplex::{Proof, Simplex};
use crate::kernels::circuit::Int;
use crate::limits::{Budget, Stoppable};
use crate::math::sorting::StableSort;

/// A point that is nearer to a row is taken to obey it.
const LEAST_DISTANCE: f64 = 1e-5;
const ROWS_PER_ROUND: usize = 32;
const MOST_ROUNDS: usize = 100;

pub struct Bounding {
    pub relaxation: Relaxation,
    pub simplex: Simplex,
    /// Idle rows are dropped when the tableau has more than so many.
    row_limit: usize,
}

impl Bounding {
    pub fn new(relaxation: Relaxation) -> Self {
        let simplex = Simplex::new(relaxation.costs.clone(), relaxation.ranges.clone());
        Self { relaxation, simplex, row_limit: 0 }
    }

    /// `None` if no point obeys the rows. It is content with a weaker bound once that passes
    /// `room`, or all the work comes to `end`.
    pub fn solve(&mut self, room: Int, end: u64, budget: &Budget) -> Stoppable<Option<Proof>> {
        let mut rounds = 0;
        loop {
            let Some(proof) = self.simplex.solve(budget)? else { return Ok(None) };
            rounds += 1;
            let is_spent = rounds == MOST_ROUNDS || self.simplex.work >= end;
            if is_spent || proof.least > room.saturating_mul(proof.unit) || !self.add_broken_rows()
            {
                return Ok(Some(proof));
            }
        }
    }

    /// Says whether it has added any.
    fn add_broken_rows(&mut self) -> bool {
        let point = self.simplex.point();
        let Relaxation { rows, loops, ranges, .. } = &self.relaxation;
        self.simplex.work += rows.iter().map(|row| 1 + row.terms.len() as u64 / 8).sum::<u64>();
        let distances = rows.iter().map(|row| (row.distance(&point), row));
        let mut broken: Vec<_> = distances.filter(|it| it.0 > LEAST_DISTANCE).collect();
        broken.stable_sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut added: Vec<_> = broken.iter().take(ROWS_PER_ROUND).map(|it| it.1.clone()).collect();
        for cycle in loops {
            if added.is_empty() {
                self.simplex.work += 2 * cycle.edges.len() as u64;
                added = cycle.broken_rows(&point, ranges);
            }
        }
        if !added.is_empty() && self.simplex.row_count() > self.row_limit {
            self.simplex.drop_idle_rows();
            self.row_limit = (self.simplex.row_count() * 3 / 2 + 16).min(MOST_ROWS - 1);
        }
        added.truncate(MOST_ROWS - self.simplex.row_count());
        let has_added = !added.is_empty();
        for row in added {
            self.simplex.add_row(row);
        }
        has_added
    }
}
