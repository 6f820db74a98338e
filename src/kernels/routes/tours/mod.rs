//! Tours: routes through every vertex once.
//!
//! Solving tries quick proofs that there is none, then Euler's repairs, which nearly always find
//! one. After that the repairs take turns with two complete searches, each given twice the effort
//! every round.

mod backtrack;
mod cycle_form;
mod joining;
mod listing;
pub mod magic;
mod methods;
mod obstacles;
mod repair;
mod rope;
mod symmetric;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;
use std::sync::Arc;

use num_bigint::BigUint;

use backtrack::Backtrack;
use cycle_form::CycleForm;
pub use methods::Method;
pub use obstacles::Obstacle;
use repair::{Opening, Repair};

use super::cycle_sweep::{Plan, Visit};
use super::subsets;
use super::walk::{Ends, Walk, move_of};
use crate::kernels::Outcome;
use crate::kernels::backtracking::{self, Walker};
use crate::kernels::frontier::Index;
use crate::kernels::share::{Portion, Share};
use crate::limits::{Budget, Stoppable, Unit};
use crate::math::connectivity::two_coloring;
use crate::math::graph::{Adjacency, Graph};

/// Above this cost the frontier's states would fill the memory before they settled anything.
const DEPTH_FIRST_COST: f64 = 1e10;

/// The graph has a vertex, and the two ends differ if both are given.
pub struct Tours {
    graph: Graph,
    adjacency: Adjacency,
    ends: Ends,
    /// Two colors such that every edge joins one to the other, if there are such.
    colors: Option<Vec<bool>>,
    /// A symmetry of a graph without arrows or parallel edges, which must keep the tour's edges.
    kept_by: Option<Vec<u32>>,
    form: OnceCell<Arc<CycleForm>>,
    index: Index,
}

impl Tours {
    pub fn new(graph: Graph, ends: Ends, kept_by: Option<Vec<u32>>) -> Self {
        let adjacency = graph.adjacency_both_ways();
        let colors = two_coloring(graph.order, [0], |vertex| adjacency.neighbors(vertex));
        // A graph in several parts has no tour, and needs no colors.
        let colors = colors.and_then(|colors| colors.into_iter().collect());
        Self {
            graph,
            adjacency,
            ends,
            colors,
            kept_by,
            form: OnceCell::new(),
            index: Index::default(),
        }
    }

    fn form(&self) -> &Arc<CycleForm> {
        self.form.get_or_init(|| Arc::new(CycleForm::new(self)))
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// `None` only when proved impossible.
    pub fn solve(&self, budget: &Budget) -> Stoppable<Option<Walk>> {
        if self.graph.order == 1 {
            return Ok(self.of_one_vertex().into_iter().next());
        }
        if self.plain_obstacle().is_some() {
            return Ok(None);
        }
        if let Outcome::Found(walk) = self.guess(0..3, budget)? {
            return Ok(Some(walk));
        }
        let form = self.form();
        if self.crowding(budget)?.is_some() || obstacles::has_cut_vertex(&form.adjacency) {
            return Ok(None);
        }
        let plan = self.plan(budget)?.filter(|plan| plan.cost < DEPTH_FIRST_COST);
        let mut by_states = plan.map(Plan::depth_first);
        // About the work of one guess.
        let size = form.graph.edges.len() as u64 + 1000;
        let mut guesses = 1;
        loop {
            let effort = guesses * size;
            budget.report(effort - size, None, Unit::Branches);
            let mut walker = Walker::new(Backtrack::new(form, guesses));
            let found = walker.next_within(effort, budget)?.map(drop);
            let mut cycle = found.map(|()| walker.tree().edges());
            if let (Outcome::GaveUp, Some(search)) = (&cycle, &mut by_states) {
                cycle = search.find_within(8 * effort, budget)?;
            }
            match cycle {
                Outcome::Found(edges) => return Ok(Some(form.walk(self, &edges))),
                Outcome::Exhausted => return Ok(None),
                Outcome::GaveUp => {}
            }
            if let Outcome::Found(walk) = self.guess(2 + guesses..2 + 2 * guesses, budget)? {
                return Ok(Some(walk));
            }
            guesses *= 2;
        }
    }

    /// Euler's repairs, once for each seed. They cannot follow arrows, and never prove anything.
    fn guess(&self, seeds: std::ops::Range<u64>, budget: &Budget) -> Stoppable<Outcome<Walk>> {
        if self.graph.directed {
            return Ok(Outcome::GaveUp);
        }
        for seed in seeds {
            let order = match &self.kept_by {
                Some(image) => self.guess_symmetric(image, seed, budget)?,
                None => Repair::run(self, Opening::Warnsdorff, seed, budget)?,
            };
            if let Some(order) = order {
                return Ok(Outcome::Found(self.walk_through(&order)));
            }
        }
        Ok(Outcome::GaveUp)
    }

    fn plan(&self, budget: &Budget) -> Stoppable<Option<Plan>> {
        match self.kept_by {
            Some(_) => Ok(None),
            None => Plan::new(&self.form().graph, Visit::All, budget),
        }
    }

    pub fn count(&self, share: Share, budget: &Budget) -> Stoppable<Portion> {
        if self.graph.order == 1 {
            return share.undivided(|| Ok(self.of_one_vertex().len().into()));
        }
        if self.obstacle(budget)?.is_some() {
            return Ok(Portion::Divided(BigUint::ZERO));
        }
        let plan = self.plan(budget)?;
        let sweep_cost = plan.as_ref().map(|plan| plan.cost);
        if self.kept_by.is_none() && subsets::is_cheaper(&self.graph, sweep_cost) {
            let count = || subsets::count(&self.graph, self.ends, subsets::Visit::All, budget);
            return share.undivided(count);
        }
        let cycles = match plan {
            Some(plan) => plan.count(share, budget)?,
            None => Portion::divided(backtracking::count(
                &Backtrack::new(self.form(), 0),
                share,
                budget,
            )?),
        };
        let directions = if self.form().is_reversible { 2u8 } else { 1 };
        Ok(cycles.map(|cycles| cycles * directions))
    }

    /// The empty route, or if it must close, each way round each loop.
    fn of_one_vertex(&self) -> Vec<Walk> {
        let loops =
            self.graph.adjacency().exits(0).iter().map(|&exit| vec![move_of(exit)]).collect();
        let routes = if self.ends.closed { loops } else { vec![Vec::new()] };
        routes.into_iter().map(|moves| Walk { start: 0, moves }).collect()
    }

    /// The tour through these vertices of an undirected graph, by the first edge between each and
    /// the next.
    fn walk_through(&self, order: &[u32]) -> Walk {
        let onward = order[1..].iter().chain(self.ends.closed.then_some(&order[0]));
        let exit = |(&from, &to): (&u32, &u32)| {
            self.adjacency.exits(from as usize).iter().find(|exit| exit.to == to)
        };
        let moves = order.iter().zip(onward).filter_map(exit).map(|&exit| move_of(exit)).collect();
        self.shown(Walk { start: order[0], moves })
    }

    fn shown(&self, walk: Walk) -> Walk {
        if self.ends.closed {
            walk.shown_from(&self.graph, self.ends.start.or(Some(0)))
        } else {
            walk
        }
    }
}
