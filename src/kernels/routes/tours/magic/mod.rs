//! Magic tours: with the cells numbered in the order of the visits, every row and column has one
//! sum.
//!
//! They are so rare that a search in order seldom meets one. So it takes turns with many short
//! searches in other orders, which for a knight keep to tours made of quartes. Only the search in
//! order is complete.

mod numbering;
mod quartes;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Tours;
use crate::kernels::backtracking::{self, Luby, Tree, Walker};
use crate::kernels::routes::walk::Ends;
use crate::kernels::share::Share;
use crate::kernels::{Outcome, parallel};
use crate::limits::{Budget, Stop, Stoppable, Unit};
use crate::math::graph::Adjacency;
use crate::math::grid::Shape;
use numbering::Numbering;
use quartes::Quartes;

const LONGEST_SIDE_SEARCHED: usize = 32;

/// The vertices in the order of their numbers. A closed tour does not repeat the first.
pub type Route = Vec<u32>;

/// Why no tour is magic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// The rows cannot share the total equally.
    Indivisible { total: u64 },
    /// Every move changes colour and the side is odd, so the first two rows have sums of unlike
    /// parity.
    OddSide,
    /// Every move changes colour and the side is 4k + 2, so two equal sums of even numbers would be
    /// odd.
    SinglyEvenSide,
}

/// A square board, which may lack cells, and the moves on it.
pub struct MagicTours {
    side: usize,
    /// The row and the column of each vertex. Columns are numbered on from the rows.
    lines: Vec<[usize; 2]>,
    adjacency: Adjacency,
    /// The start of a closed tour is the vertex numbered 1.
    ends: Ends,
    /// A symmetry that must keep the tour's edges.
    kept_by: Option<Vec<u32>>,
    /// Where each rotation and reflection of the board sends each vertex.
    symmetries: Vec<Vec<u32>>,
    changes_color: bool,
    has_quartes: bool,
}

impl MagicTours {
    /// The vertices of the tours are the cells of the shape, in order.
    pub fn new(tours: &Tours, shape: &Shape, symmetries: Vec<Vec<u32>>) -> Arc<Self> {
        let Tours { graph, ends, kept_by, .. } = tours;
        let side = shape.width;
        let positions: Vec<_> = shape.cells().map(|cell| shape.position(cell)).collect();
        let steps = || {
            graph.edges.iter().map(|edge| {
                let [from, to] = edge.map(|vertex| positions[vertex as usize]);
                (from.0.abs_diff(to.0), from.1.abs_diff(to.1))
            })
        };
        let is_knight = steps().all(|(down, across)| down * across == 2);
        Arc::new(Self {
            side,
            lines: positions.iter().map(|&(row, column)| [row, side + column]).collect(),
            adjacency: graph.adjacency_both_ways(),
            ends: *ends,
            kept_by: kept_by.clone(),
            symmetries,
            changes_color: steps().all(|(down, across)| (down + across) % 2 == 1),
            has_quartes: is_knight && shape.is_rectangle() && side.is_multiple_of(4),
        })
    }

    fn order(&self) -> usize {
        self.lines.len()
    }

    fn is_full(&self) -> bool {
        self.order() == self.side * self.side
    }

    fn total(&self) -> u64 {
        let order = self.order() as u64;
        order * (order + 1) / 2
    }

    /// That of a checkerboard: 0 or 1.
    fn color(&self, vertex: u32) -> usize {
        let [row, column] = self.lines[vertex as usize];
        (row + column) % 2
    }

    fn neighbors(&self, vertex: u32) -> impl Iterator<Item = u32> + '_ {
        self.adjacency.exits(vertex as usize).iter().map(|exit| exit.to)
    }

    fn is_move(&self, from: u32, to: u32) -> bool {
        self.neighbors(from).any(|next| next == to)
    }

    /// Where the number 1 may stand.
    fn starts(&self) -> impl Iterator<Item = u32> + '_ {
        (0..self.order() as u32).filter(|&cell| self.ends.start.is_none_or(|start| start == cell))
    }

    /// Whether the first and the last number may stand on these vertices.
    fn allows_ends(&self, first: u32, last: u32) -> bool {
        // A closed tour of two cells would make one move twice.
        let closes = || self.order() > 2 && self.is_move(last, first);
        self.ends.allow(first, last) && (!self.ends.closed || closes())
    }

    fn is_symmetric(&self, route: &[u32]) -> bool {
        let Some(image) = &self.kept_by else { return true };
        let onward = route[1..].iter().chain(self.ends.closed.then_some(&route[0]));
        let edge = |a: u32, b: u32| [a.min(b), a.max(b)];
        let edges: FxHashSet<_> = route.iter().zip(onward).map(|(&a, &b)| edge(a, b)).collect();
        edges.iter().all(|&[a, b]| edges.contains(&edge(image[a as usize], image[b as usize])))
    }

    /// Whether a magic tour stays so when it is walked backwards, which takes each number from one
    /// total. It does if all lines have equally many cells.
    pub fn is_reversible(&self) -> bool {
        let mut cells = vec![0; 2 * self.side];
        for &line in self.lines.iter().flatten() {
            cells[line] += 1;
        }
        cells.iter().all(|&count| count == cells[0])
    }

    /// The turns, mirror images and reverses of a magic tour that are magic too, and have the ends
    /// and the symmetry that are asked for.
    fn wanted_images(&self, route: &[u32]) -> Vec<Route> {
        let image = |map: &Vec<u32>| route.iter().map(|&vertex| map[vertex as usize]).collect();
        let mut images: Vec<Route> = self.symmetries.iter().map(image).collect();
        if self.is_reversible() {
            images.extend(images.clone().into_iter().map(|it| it.into_iter().rev().collect()));
        }
        images.retain(|it| self.allows_ends(it[0], it[it.len() - 1]) && self.is_symmetric(it));
        images
    }

    /// The magic tours that one short search meets.
    fn guess(self: &Arc<Self>, seed: u64, nodes: u64, budget: &Budget) -> Stoppable<Vec<Route>> {
        let mut routes = Vec::new();
        if self.has_quartes {
            let tree = Quartes::new(self.clone(), seed);
            search(&mut Walker::new(tree), nodes, budget, |tree| routes.push(tree.route()))?;
        } else {
            let tree = Numbering::new(self.clone(), seed);
            let tree = if self.is_full() && seed.is_multiple_of(2) { tree.paired() } else { tree };
            search(&mut Walker::new(tree), nodes, budget, |tree| routes.push(tree.route()))?;
        }
        Ok(routes)
    }

    pub fn obstacle(&self) -> Option<Obstacle> {
        if !self.total().is_multiple_of(self.side as u64) {
            return Some(Obstacle::Indivisible { total: self.total() });
        }
        if !self.changes_color || !self.is_full() || self.side == 1 {
            return None;
        }
        match self.side % 4 {
            0 => None,
            2 => Some(Obstacle::SinglyEvenSide),
            _ => Some(Obstacle::OddSide),
        }
    }

    fn check_size(&self) -> Stoppable<()> {
        if self.side > LONGEST_SIDE_SEARCHED {
            return Err(Stop::TooLarge("a magic tour is sought on at most 32 by 32 cells"));
        }
        Ok(())
    }

    pub fn count(self: &Arc<Self>, share: Share, budget: &Budget) -> Stoppable<u128> {
        self.check_size()?;
        backtracking::count(&Numbering::new(self.clone(), 0), share, budget)
    }

    pub fn list(self: &Arc<Self>) -> Stoppable<Listing> {
        self.check_size()?;
        Ok(Listing {
            tours: self.clone(),
            in_order: Some(Walker::new(Numbering::new(self.clone(), 0))),
            lengths: Luby::default(),
            rounds: 0,
            nodes: 0,
            seen: FxHashSet::default(),
            ready: VecDeque::new(),
        })
    }
}

/// A number below the bound that looks random, but depends only on the seed and the choice.
fn jitter(seed: u64, depth: usize, choice: u32, bound: u64) -> i64 {
    let once = FxBuildHasher.hash_one((seed, depth, choice));
    (FxBuildHasher.hash_one(once ^ once >> 32) % bound) as i64
}

/// Gives the tours that a search meets within about so many nodes, and tells whether it has ended.
fn search<T: Tree>(
    walker: &mut Walker<T>,
    nodes: u64,
    budget: &Budget,
    mut found: impl FnMut(&T),
) -> Stoppable<bool> {
    let limit = walker.visited() + nodes;
    loop {
        match walker.next_within(limit - walker.visited(), budget)?.map(drop) {
            Outcome::Found(()) => found(walker.tree()),
            Outcome::Exhausted => return Ok(true),
            Outcome::GaveUp => return Ok(false),
        }
    }
}

/// Where a listing stands.
pub struct Listing {
    tours: Arc<MagicTours>,
    /// `None` once it has met every tour.
    in_order: Option<Walker<Numbering>>,
    lengths: Luby,
    rounds: u64,
    nodes: u64,
    seen: FxHashSet<Route>,
    ready: VecDeque<Route>,
}

impl Listing {
    const SEARCHES_PER_ROUND: u64 = 16;
    const SHORTEST_SEARCH: u64 = 2000;

    pub fn next(&mut self, budget: &Budget) -> Stoppable<Option<Route>> {
        while self.ready.is_empty() && self.in_order.is_some() {
            self.run_round(budget)?;
        }
        Ok(self.ready.pop_front())
    }

    fn run_round(&mut self, budget: &Budget) -> Stoppable<()> {
        let tours = &self.tours;
        let nodes = self.lengths.clone().next() * Self::SHORTEST_SEARCH;
        let seed = |number: usize| 1 + self.rounds * Self::SEARCHES_PER_ROUND + number as u64;
        let guess = |number| tours.guess(seed(number), nodes, budget);
        let mut routes = parallel::map(Self::SEARCHES_PER_ROUND as usize, guess)?.concat();
        // On the boards that have quartes it is far from ending, and gets less of the work.
        let share = if tours.has_quartes { 2 } else { Self::SEARCHES_PER_ROUND };
        // A copy is searched, so that a listing that was interrupted loses no tour.
        let Some(mut in_order) = self.in_order.clone() else { return Ok(()) };
        let found = |tree: &Numbering| routes.push(tree.route());
        let has_ended = search(&mut in_order, share * nodes, budget, found)?;
        self.in_order = (!has_ended).then_some(in_order);
        let wanted = routes.iter().flat_map(|route| tours.wanted_images(route));
        self.ready.extend(wanted.filter(|route| self.seen.insert(route.clone())));
        self.lengths.next();
        self.rounds += 1;
        self.nodes += (Self::SEARCHES_PER_ROUND + share) * nodes;
        budget.report(self.nodes, None, Unit::States);
        Ok(())
    }
}
