//! Lists simple paths, a shortest first, and picks one out of the list.

use std::rc::Rc;

use super::acyclic::Acyclic;
use super::{Cycles, Problem, SimplePaths};
use crate::kernels::frontier::{self, Builder, Listing};
use crate::kernels::routes::cycle_sweep::plan_within;
use crate::kernels::routes::walk::{Move, Walk};
use crate::kernels::{Lookup, Outcome, Pick};
use crate::limits::{Budget, Stoppable};
use crate::math::graph::{Adjacency, Exit};

impl SimplePaths {
    /// Its solutions are for `walk`.
    pub fn list(&self) -> Listing {
        let order = self.problem.graph.order;
        Listing::new(PathSearch {
            problem: self.problem.clone(),
            adjacency: self.problem.graph.adjacency(),
            path: Vec::new(),
            has_begun: false,
            is_on_path: vec![false; order],
            arrivals: vec![None; order],
        })
    }

    /// One of the paths that `list` gives.
    pub fn pick(&self, pick: Pick, budget: &Budget) -> Stoppable<Lookup<Walk>> {
        let edges = self.index.pick(pick, || Ok(self.list()), budget)?;
        Ok(edges.map(|edges| self.walk(edges)))
    }

    /// The path that has these edges, which may come in any order.
    pub fn walk(&self, edges: Vec<u32>) -> Walk {
        let Problem { graph, start, end } = &*self.problem;
        // At each vertex, the exclusive or of its edges: given one, it yields the other.
        let mut both = self.scratch.borrow_mut();
        both.resize(graph.order, 0);
        let mut moves = Vec::with_capacity(edges.len());
        for edge in edges {
            for vertex in graph.edges[edge as usize] {
                both[vertex as usize] ^= edge;
            }
        }
        let mut at = *start;
        // The start has only one edge, and each vertex is left at 0 for the next path.
        let mut edge = 0;
        while at != *end {
            edge ^= std::mem::take(&mut both[at as usize]);
            let [a, b] = graph.edges[edge as usize];
            moves.push(if at == a { edge as Move + 1 } else { -(edge as Move + 1) });
            at ^= a ^ b;
        }
        both[*end as usize] = 0;
        Walk { start: *start, moves }
    }
}

/// A move of the current path, and the search for another to put in its place.
struct Step {
    from: u32,
    exit: Exit,
    /// The exit that stood here first, out of its turn.
    first: Exit,
    next_exit: usize,
}

/// Backtracking in which a move is kept only if a breadth-first search can finish the path from it.
struct PathSearch {
    problem: Rc<Problem>,
    adjacency: Adjacency,
    path: Vec<Step>,
    has_begun: bool,
    is_on_path: Vec<bool>,
    /// How the running breadth-first search came to each vertex.
    arrivals: Vec<Option<(u32, Exit)>>,
}

impl frontier::Search for PathSearch {
    /// It meets no long dead ends, so it never has to give up.
    fn next_within(&mut self, _: u64, budget: &Budget) -> Stoppable<Outcome<Vec<u32>>> {
        let is_first = !std::mem::replace(&mut self.has_begun, true);
        let mut is_found = is_first && self.finish_from(self.problem.start, budget)?;
        while !is_found {
            budget.check()?;
            let Some(step) = self.path.pop() else { return Ok(Outcome::Exhausted) };
            self.is_on_path[step.exit.to as usize] = false;
            let exits = self.adjacency.exits(step.from as usize).iter().copied();
            let is_open = |exit: Exit| exit != step.first && !self.is_on_path[exit.to as usize];
            let mut untried = exits.enumerate().skip(step.next_exit);
            if let Some((place, exit)) = untried.find(|&(_, exit)| is_open(exit)) {
                self.path.push(Step { exit, next_exit: place + 1, ..step });
                is_found = self.finish_from(exit.to, budget)?;
            }
        }
        Ok(Outcome::Found(self.path.iter().map(|step| step.exit.edge() as u32).collect()))
    }

    fn steps(&self) -> usize {
        self.problem.graph.order
    }

    fn sweep(&self, most_states: u64, budget: &Budget) -> Stoppable<Option<Box<dyn Builder>>> {
        let Some(cycles) = Cycles::new(&self.problem) else {
            return Ok(Acyclic::new(&self.problem).map(frontier::builder));
        };
        let plan = plan_within(&cycles.graph, cycles.visit(), most_states, budget)?;
        Ok(plan.map(|plan| plan.renumbered(&cycles.sources).builder()))
    }
}

impl PathSearch {
    /// Adds a shortest way on to the end, if there is one.
    fn finish_from(&mut self, from: u32, budget: &Budget) -> Stoppable<bool> {
        let end = self.problem.end;
        self.is_on_path[from as usize] = true;
        let mut reached = vec![from];
        let mut done = 0;
        while from != end && self.arrivals[end as usize].is_none() && done < reached.len() {
            budget.check()?;
            let vertex = reached[done];
            for &exit in self.adjacency.exits(vertex as usize) {
                let to = exit.to as usize;
                if !self.is_on_path[to] && self.arrivals[to].is_none() {
                    self.arrivals[to] = Some((vertex, exit));
                    reached.push(exit.to);
                }
            }
            done += 1;
        }
        // The way is read backwards from the end, and then turned round.
        let length_before = self.path.len();
        let mut at = end;
        while let Some((from, exit)) = self.arrivals[at as usize] {
            self.is_on_path[at as usize] = true;
            self.path.push(Step { from, exit, first: exit, next_exit: 0 });
            at = from;
        }
        self.path[length_before..].reverse();
        for vertex in reached {
            self.arrivals[vertex as usize] = None;
        }
        Ok(at == from)
    }
}
