//! Tours: routes through every vertex once.
//!
//! Solving tries quick proofs that there is none, then Euler's repairs, which nearly always find
//! one. After that the repairs take turns with two complete searches, each given twice the effort
//! every round.

mod backtrack;
mod methods;
mod obstacles;
mod repair;
mod ring;
mod rope;
mod symmetric;

use num_bigint::BigUint;

use backtrack::{Backtrack, Outcome};
pub use methods::Method;
pub use obstacles::Obstacle;
use repair::{Opening, Repair};
use ring::Ring;

use super::frontier::{Cover, Plan, Witness};
use super::subsets::{self, Visit};
use super::walk::{Ends, Walk, move_of};
use crate::limits::{Budget, Stoppable, Unit};
use crate::math::graph::{Adjacency, Graph};

/// Above this price the frontier's states would fill the memory before they settled anything.
const DEPTH_FIRST_COST: f64 = 1e10;

/// The graph has a vertex, and the two ends differ if both are given.
pub struct Tours {
    graph: Graph,
    adjacency: Adjacency,
    ends: Ends,
    /// Two colours such that every edge joins one to the other, if there are such.
    colors: Option<Vec<bool>>,
    /// A symmetry of a graph without arrows or parallel edges, which must keep the tour's edges.
    kept_by: Option<Vec<u32>>,
}

impl Tours {
    pub fn new(graph: Graph, ends: Ends, kept_by: Option<Vec<u32>>) -> Self {
        let adjacency = graph.adjacency_both_ways();
        Self { colors: obstacles::two_coloring(&adjacency), graph, adjacency, ends, kept_by }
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
        if let Some(walk) = self.guess(0..3, budget)? {
            return Ok(Some(walk));
        }
        let ring = Ring::new(self);
        if self.crowding(budget)?.is_some() || obstacles::has_cut_vertex(&ring.adjacency, budget)? {
            return Ok(None);
        }
        let size = ring.graph.edges.len() as u64 + 1000;
        let (mut effort, mut round) = (size, 1);
        let plan = self.plan(&ring, budget)?.filter(|plan| plan.cost < DEPTH_FIRST_COST);
        let mut witness = plan.as_ref().map(Witness::new);
        loop {
            budget.report(effort - size, None, Unit::Branches);
            match Backtrack::new(&ring, round, Vec::new()).advance(&ring, effort, budget)? {
                Outcome::Found(edges) => return Ok(Some(ring.walk(self, &edges))),
                Outcome::Exhausted => return Ok(None),
                Outcome::Unfinished => {}
            }
            if let Some(witness) = &mut witness {
                if let Some(edges) = witness.advance(8 * effort, budget)? {
                    return Ok(Some(ring.walk(self, &edges)));
                } else if witness.is_exhausted() {
                    return Ok(None);
                }
            }
            let guesses = effort / size;
            if let Some(walk) = self.guess(2 + guesses..2 + 2 * guesses, budget)? {
                return Ok(Some(walk));
            }
            (effort, round) = (2 * effort, round + 1);
        }
    }

    fn guess(&self, seeds: std::ops::Range<u64>, budget: &Budget) -> Stoppable<Option<Walk>> {
        for seed in seeds.filter(|_| !self.graph.directed) {
            let order = match &self.kept_by {
                Some(image) => self.guess_symmetric(image, seed, budget)?,
                None => Repair::run(self, Opening::Warnsdorff, seed, budget)?,
            };
            if let Some(order) = order {
                return Ok(Some(self.walk_through(&order)));
            }
        }
        Ok(None)
    }

    fn plan(&self, ring: &Ring, budget: &Budget) -> Stoppable<Option<Plan>> {
        if self.kept_by.is_some() { Ok(None) } else { Plan::new(&ring.graph, Cover::All, budget) }
    }

    pub fn count(&self, budget: &Budget) -> Stoppable<BigUint> {
        if self.graph.order == 1 {
            return Ok(self.of_one_vertex().len().into());
        }
        if self.obstacle(budget)?.is_some() {
            return Ok(BigUint::ZERO);
        }
        if self.kept_by.is_none() {
            let ring = Ring::new(self);
            let plan = self.plan(&ring, budget)?;
            let cost = plan.as_ref().map(|plan| plan.cost);
            if let Some(count) =
                subsets::count_if_cheaper(&self.graph, self.ends, Visit::All, cost, budget)?
            {
                return Ok(count);
            } else if let Some(plan) = plan {
                return Ok(plan.count(budget)? << u8::from(ring.is_reversible));
            }
        }
        let (mut listing, mut count) = (Listing::default(), 0);
        while listing.next(self, budget)?.is_some() {
            count += 1;
            budget.report(count, None, Unit::Solutions);
        }
        Ok(count.into())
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

/// Where a listing of tours stands. It begins from the tour that `solve` finds.
#[derive(Default)]
pub struct Listing {
    search: Option<(Ring, Backtrack)>,
    has_begun: bool,
    /// Found and not yet given, the next last.
    ready: Vec<Walk>,
}

impl Listing {
    pub fn next(&mut self, tours: &Tours, budget: &Budget) -> Stoppable<Option<Walk>> {
        if !self.has_begun {
            if tours.graph.order == 1 {
                self.ready = tours.of_one_vertex().into_iter().rev().collect();
            } else if let Some(first) = tours.solve(budget)? {
                let ring = Ring::new(tours);
                let search = Backtrack::new(&ring, 0, ring.edges_of(&first));
                self.search = Some((ring, search));
            }
            self.has_begun = true;
        }
        if self.ready.is_empty()
            && let Some((ring, search)) = &mut self.search
            && let Outcome::Found(edges) = search.advance(ring, u64::MAX, budget)?
        {
            let walk = ring.walk(tours, &edges);
            self.ready.extend(ring.is_reversible.then(|| walk.reversed(&tours.graph)));
            self.ready.push(walk);
        }
        Ok(self.ready.pop())
    }
}
