//! An order in which to remove a graph's vertices so that few others are half finished at any time.
//!
//! The frontier is the vertices that remain and have lost an edge. The cost of a few greedy sweeps
//! is estimated from the states that their frontiers hold, and the cheapest is annealed for a small
//! share of that cost.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::limits::{Budget, Stoppable};
use crate::math::graph::Adjacency;
use crate::math::random::Random;
use crate::math::sorting::StableSort;

/// The logarithm of how many states one vertex accounts for, given the edges that it has lost and
/// has left.
pub type Weigh = fn(lost: usize, left: usize) -> f64;

pub struct VertexOrder {
    pub order: Vec<u32>,
    /// The estimated states of all the steps together.
    pub cost: f64,
}

/// How many vertices and edges the greedy sweeps may visit in all, and likewise the annealing.
const GREEDY_WORK: usize = 20_000;
const ANNEALING_WORK: f64 = 1e8;
/// Past this cost no order will be run to its end, so none is worth improving.
const MAX_ANNEALED_COST: f64 = 1e14;

struct Planner<'a> {
    adjacency: &'a Adjacency,
    weigh: Weigh,
    lost: Vec<usize>,
    gone: Vec<bool>,
}

impl VertexOrder {
    /// The best of the greedy orders that begin with `first`, if it is given.
    pub fn greedy(
        adjacency: &Adjacency,
        weigh: Weigh,
        first: Option<u32>,
        budget: &Budget,
    ) -> Stoppable<Self> {
        let mut planner = Planner::new(adjacency, weigh);
        let natural = (0..adjacency.order() as u32).filter(|&vertex| Some(vertex) != first);
        let mut seeds: Vec<u32> = natural.clone().collect();
        seeds.stable_sort_by_key(|&vertex| adjacency.exits(vertex as usize).len());
        let mut best = planner.with_cost(first.into_iter().chain(natural).collect());
        let tries = (GREEDY_WORK / planner.size()).clamp(2, 12);
        for &seed in seeds.iter().take(tries) {
            for newest_first in [false, true] {
                let order = planner.grow(first.into_iter().chain([seed]), newest_first, budget)?;
                let vertex_order = planner.with_cost(order);
                if vertex_order.cost < best.cost {
                    best = vertex_order;
                }
            }
        }
        Ok(best)
    }

    /// The estimated states after each step. A step at most doubles them, whatever the frontier
    /// could hold.
    pub fn sizes(&self, adjacency: &Adjacency, weigh: Weigh) -> Vec<f64> {
        let mut planner = Planner::new(adjacency, weigh);
        let mut bits = 0.0;
        let mut size: f64 = 64.0;
        let mut sizes = Vec::new();
        for &vertex in &self.order {
            bits += planner.remove(vertex as usize);
            size = power_of_two(bits).min(2.0 * size);
            sizes.push(size);
        }
        sizes
    }

    /// Moves single vertices to and fro, never the first `pinned`.
    pub fn anneal(
        self,
        adjacency: &Adjacency,
        weigh: Weigh,
        pinned: usize,
        budget: &Budget,
    ) -> Stoppable<Self> {
        let mut planner = Planner::new(adjacency, weigh);
        let mut random = Random::new(0);
        let free = self.order.len().saturating_sub(pinned);
        if free < 2 || self.cost > MAX_ANNEALED_COST {
            return Ok(self);
        }
        let rounds = ((self.cost / 16.0).min(ANNEALING_WORK) / planner.size() as f64) as usize;
        let mut order = self.order.clone();
        let mut cost = self.cost;
        let mut best = self;
        for round in 0..rounds {
            budget.check()?;
            let from = pinned + random.below(free);
            let to = (from + random.below(41)).saturating_sub(20).clamp(pinned, order.len() - 1);
            shift(&mut order, from, to);
            let trial = planner.cost(&order);
            let temperature = 0.03 * (1.0 - round as f64 / rounds as f64);
            if trial > cost * (1.0 + temperature * random.unit()) {
                shift(&mut order, to, from);
                continue;
            }
            cost = trial;
            if cost < best.cost {
                best = Self { order: order.clone(), cost };
            }
        }
        Ok(best)
    }
}

fn shift(order: &mut [u32], from: usize, to: usize) {
    if from < to { order[from..=to].rotate_left(1) } else { order[to..=from].rotate_right(1) }
}

impl<'a> Planner<'a> {
    fn new(adjacency: &'a Adjacency, weigh: Weigh) -> Self {
        Self {
            adjacency,
            weigh,
            lost: vec![0; adjacency.order()],
            gone: vec![false; adjacency.order()],
        }
    }

    fn size(&self) -> usize {
        let exits = (0..self.adjacency.order()).map(|vertex| self.adjacency.exits(vertex).len());
        exits.map(|exits| 1 + exits).sum::<usize>().max(1)
    }

    fn weight(&self, vertex: usize, more_lost: usize) -> f64 {
        let lost = self.lost[vertex] + more_lost;
        let left = self.adjacency.exits(vertex).len().saturating_sub(lost);
        if lost == 0 { 0.0 } else { (self.weigh)(lost, left) }
    }

    fn neighbors(&self, vertex: usize) -> impl Iterator<Item = usize> {
        let all = self.adjacency.exits(vertex).iter().map(|exit| exit.to as usize);
        all.filter(|&other| !self.gone[other])
    }

    /// What removing the vertex adds to the logarithm of the states.
    fn growth(&self, vertex: usize) -> f64 {
        let added = |other: usize| self.weight(other, 1) - self.weight(other, 0);
        let around: f64 = self.neighbors(vertex).map(added).sum();
        around - self.weight(vertex, 0)
    }

    fn remove(&mut self, vertex: usize) -> f64 {
        let mut growth = -self.weight(vertex, 0);
        self.gone[vertex] = true;
        for other in self.adjacency.exits(vertex).iter().map(|exit| exit.to as usize) {
            if !self.gone[other] {
                growth += self.weight(other, 1) - self.weight(other, 0);
                self.lost[other] += 1;
            }
        }
        growth
    }

    fn reset(&mut self) {
        self.lost.fill(0);
        self.gone.fill(false);
    }

    fn cost(&mut self, order: &[u32]) -> f64 {
        self.reset();
        let mut bits = 0.0;
        let mut cost = 0.0;
        for &vertex in order {
            bits += self.remove(vertex as usize);
            cost += power_of_two(bits);
        }
        cost
    }

    fn with_cost(&mut self, order: Vec<u32>) -> VertexOrder {
        VertexOrder { cost: self.cost(&order), order }
    }

    /// After the seeds, always the vertex near the frontier that adds least.
    fn grow(
        &mut self,
        seeds: impl Iterator<Item = u32>,
        newest_first: bool,
        budget: &Budget,
    ) -> Stoppable<Vec<u32>> {
        /// Weighing a hub afresh after each step would take quadratic time, so hubs wait for the
        /// end.
        const HUB: usize = 64;
        self.reset();
        let adjacency = self.adjacency;
        let mut seeds = seeds.map(|seed| seed as usize);
        let mut order = Vec::new();
        let mut queue = BinaryHeap::new();
        let mut unseen = 0..adjacency.order();
        let mut keys = vec![None; adjacency.order()];
        loop {
            budget.check()?;
            let queued = std::iter::from_fn(|| queue.pop());
            // An entry whose key has changed since it was queued is stale.
            let current = queued
                .filter_map(|Reverse((key, vertex))| (keys[vertex] == Some(key)).then_some(vertex));
            let mut candidates = seeds.by_ref().chain(current).chain(&mut unseen);
            let Some(vertex) = candidates.find(|&next| !self.gone[next]) else {
                return Ok(order);
            };
            self.remove(vertex);
            order.push(vertex as u32);
            let is_small = |&other: &usize| adjacency.exits(other).len() <= HUB;
            for near in self.neighbors(vertex).filter(is_small) {
                for other in self.neighbors(near).filter(is_small).chain([near]) {
                    let now = order.len() as i64;
                    let age =
                        if newest_first { -now } else { keys[other].map_or(now, |(_, age)| age) };
                    let key = ((self.growth(other) * 64.0).round() as i64, age);
                    if keys[other].replace(key) != Some(key) {
                        queue.push(Reverse((key, other)));
                    }
                }
            }
        }
    }
}

/// Close to `exp2`, and the same on every processor, which the system's is not.
fn power_of_two(bits: f64) -> f64 {
    let bits = bits.clamp(0.0, 900.0);
    // The whole part goes into the float's exponent, and the fraction is taken along a chord.
    let whole = bits as u64;
    f64::from_bits((1023 + whole) << 52) * (1.0 + bits - whole as f64)
}
