//! Simple paths: all the ways from one vertex to another that repeat no vertex.
//!
//! The elements of a path are the numbers of its edges.

mod acyclic;
mod backtrack;
mod listing;

use std::cell::RefCell;
use std::rc::Rc;

use acyclic::Acyclic;
use backtrack::PathTree;

use super::cycle_sweep::{Plan, Visit};
use super::subsets;
use super::walk::Ends;
use crate::kernels::backtracking;
use crate::kernels::frontier::Index;
use crate::kernels::share::{Portion, Share};
use crate::limits::{Budget, Stoppable};
use crate::math::connectivity::blocks;
use crate::math::graph::Graph;

pub struct SimplePaths {
    problem: Rc<Problem>,
    index: Index,
    /// A 0 for each vertex, kept so that a short path of a large graph is quick to read.
    scratch: RefCell<Vec<u32>>,
}

struct Problem {
    graph: Graph,
    start: u32,
    end: u32,
}

impl SimplePaths {
    pub fn new(graph: Graph, start: u32, end: u32) -> Self {
        Self {
            problem: Rc::new(Problem { graph, start, end }),
            index: Index::default(),
            scratch: RefCell::default(),
        }
    }

    pub fn graph(&self) -> &Graph {
        &self.problem.graph
    }

    pub fn count(&self, share: Share, budget: &Budget) -> Stoppable<Portion> {
        let problem @ Problem { graph, start, end } = &*self.problem;
        if start == end {
            return share.undivided(|| Ok(1u8.into()));
        }
        if let Some(acyclic) = Acyclic::new(problem) {
            return share.undivided(|| acyclic.count(budget));
        }
        let plan = match Cycles::new(problem) {
            Some(cycles) => Plan::new(&cycles.graph, cycles.visit(), budget)?,
            None => None,
        };
        if subsets::is_cheaper(graph, plan.as_ref().map(|plan| plan.cost)) {
            let ends = Ends::between(*start, *end);
            return share.undivided(|| subsets::count(graph, ends, subsets::Visit::Some, budget));
        }
        match plan {
            Some(plan) => plan.count(share, budget),
            None => {
                backtracking::count(&PathTree::new(problem), share, budget).map(Portion::divided)
            }
        }
    }
}

/// A graph whose cycles through its last vertex are the paths.
struct Cycles {
    graph: Graph,
    /// For each of its first edges, the one that it stands for, in increasing order. The two after
    /// them join the last vertex to the ends.
    sources: Vec<u32>,
}

impl Cycles {
    /// `None` if there are arrows. Loops, blind alleys and all that the ends cannot reach are left
    /// out, since they would only widen a sweep.
    fn new(Problem { graph, start, end }: &Problem) -> Option<Self> {
        if graph.directed {
            return None;
        }
        let link = graph.order as u32;
        let edges = graph.edges.iter().copied().chain([[link, *start], [link, *end]]);
        let linked = Graph::undirected(graph.order + 1, edges.collect());
        // Every cycle through the new vertex lies in the one block that holds it.
        let adjacency = linked.adjacency();
        let mut is_useful = vec![false; linked.order];
        for block in blocks(linked.order, link as usize, |vertex| adjacency.neighbors(vertex)) {
            if block.entry == link as usize && block.has_cycle() {
                is_useful[block.entry] = true;
                for vertex in block.vertices {
                    is_useful[vertex] = true;
                }
            }
        }
        let is_kept = |&[a, b]: &[u32; 2]| a != b && is_useful[a as usize] && is_useful[b as usize];
        let numbered = (0..).zip(&graph.edges);
        let sources = numbered.filter(|(_, ends)| is_kept(ends)).map(|(edge, _)| edge).collect();
        let edges = linked.edges.into_iter().filter(is_kept).collect();
        Some(Self { graph: Graph::undirected(linked.order, edges), sources })
    }

    fn visit(&self) -> Visit {
        Visit::Only(self.graph.order as u32 - 1)
    }
}
