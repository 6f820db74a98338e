//! The simple cycles of a multigraph, by Johnson's blocking (1975).
//!
//! Cycles are found from their least vertex, which is then deleted along with whatever is left
//! dangling. A vertex from which the root could not be reached stays blocked until a vertex in its
//! way is freed.

use crate::limits::{Budget, Stoppable};
use crate::math::graph::{Adjacency, Graph};

struct Visit {
    vertex: usize,
    /// The edge by which it was entered.
    edge: usize,
    tried: usize,
    reached_root: bool,
}

pub struct Cycles {
    directed: bool,
    exits: Adjacency,
    both_ways: Adjacency,
    /// Edge ends that lead to live vertices; below 2 a vertex lies on no cycle, and is dead.
    degrees: Vec<usize>,
    blocked: Vec<bool>,
    /// For each vertex, the blocked vertices that are freed with it.
    waiting_on: Vec<Vec<usize>>,
    /// The vertices entered from this root, until the list is as long as the graph's order.
    touched: Vec<usize>,
    root: usize,
    route: Vec<Visit>,
}

impl Cycles {
    pub fn new(graph: &Graph) -> Self {
        let mut cycles = Self {
            directed: graph.directed,
            exits: graph.adjacency(),
            both_ways: graph.adjacency_both_ways(),
            degrees: graph.degrees(),
            blocked: vec![false; graph.order],
            waiting_on: vec![Vec::new(); graph.order],
            touched: Vec::new(),
            root: 0,
            route: Vec::new(),
        };
        let dangling = (0..graph.order).filter(|&vertex| cycles.degrees[vertex] < 2);
        cycles.delete(dangling.collect());
        cycles
    }

    fn delete(&mut self, mut dead: Vec<usize>) {
        for &vertex in &dead {
            self.degrees[vertex] = 0;
        }
        while let Some(vertex) = dead.pop() {
            for exit in self.both_ways.exits(vertex) {
                match &mut self.degrees[exit.to as usize] {
                    0 => {}
                    degree @ 3.. => *degree -= 1,
                    degree => {
                        *degree = 0;
                        dead.push(exit.to as usize);
                    }
                }
            }
        }
    }

    fn enter(&mut self, vertex: usize, edge: usize) {
        self.blocked[vertex] = true;
        if self.touched.len() < self.blocked.len() {
            self.touched.push(vertex);
        }
        self.route.push(Visit { vertex, edge, tried: 0, reached_root: false });
    }

    fn unblock(&mut self, vertex: usize) {
        let mut freed = vec![vertex];
        while let Some(vertex) = freed.pop() {
            if std::mem::take(&mut self.blocked[vertex]) {
                freed.append(&mut self.waiting_on[vertex]);
            }
        }
    }

    fn leave(&mut self, done: &Visit) {
        if done.reached_root {
            self.unblock(done.vertex);
        } else {
            for exit in self.exits.exits(done.vertex) {
                let waiting = &mut self.waiting_on[exit.to as usize];
                if !waiting.contains(&done.vertex) {
                    waiting.push(done.vertex);
                }
            }
        }
        if let Some(parent) = self.route.last_mut() {
            parent.reached_root |= done.reached_root;
            return;
        }
        let mut touched = std::mem::take(&mut self.touched);
        // A full list has stopped growing, so any vertex may be missing from it.
        if touched.len() >= self.blocked.len() {
            touched = (0..self.blocked.len()).collect();
        }
        for vertex in touched {
            self.blocked[vertex] = false;
            self.waiting_on[vertex].clear();
        }
        self.delete(vec![self.root]);
    }

    /// The vertices of the next cycle, from the least.
    pub fn next(&mut self, budget: &Budget) -> Stoppable<Option<Vec<usize>>> {
        loop {
            budget.check()?;
            let Some(mut visit) = self.route.pop() else {
                let mut later = self.root..self.degrees.len();
                let Some(root) = later.find(|&vertex| self.degrees[vertex] > 0) else {
                    return Ok(None);
                };
                self.root = root;
                self.enter(root, 0);
                continue;
            };
            let Some(&exit) = self.exits.exits(visit.vertex).get(visit.tried) else {
                self.leave(&visit);
                continue;
            };
            let to = exit.to as usize;
            visit.tried += 1;
            visit.reached_root |= to == self.root;
            self.route.push(visit);
            if to == self.root {
                // Of a cycle and its reverse, keep the one that leaves by the earlier edge.
                let is_forward = match self.route.get(1) {
                    Some(first) => first.edge < exit.edge(),
                    None => !exit.is_backward(),
                };
                if self.directed || is_forward {
                    return Ok(Some(self.route.iter().map(|visit| visit.vertex).collect()));
                }
            } else if self.degrees[to] > 0 && !self.blocked[to] {
                self.enter(to, exit.edge());
            }
        }
    }
}

#[test]
fn finds_as_many_cycles_as_there_are_edge_sets_that_form_one() {
    let mut random = crate::math::random::Random::new(2);
    for _ in 0..1000 {
        let order = 1 + random.below(6);
        let edges =
            (0..random.below(10)).map(|_| [0, 1].map(|_| random.below(order) as u32)).collect();
        let graph = Graph { order, directed: random.below(2) == 0, edges };
        let is_cycle = |chosen: &u32| {
            let edges = graph
                .edges
                .iter()
                .enumerate()
                .filter(|(edge, _)| chosen >> edge & 1 == 1)
                .map(|(_, ends)| *ends)
                .collect();
            let part = Graph { edges, ..graph.clone() };
            let (degrees, exits) = (part.degrees(), part.adjacency());
            (0..order).all(|v| {
                degrees[v] == 0
                    || (degrees[v] == 2 && (!graph.directed || exits.exits(v).len() == 1))
            }) && part
                .components()
                .iter()
                .filter(|component| degrees[component[0] as usize] > 0)
                .count()
                == 1
        };
        let mut cycles = Cycles::new(&graph);
        let found = std::iter::from_fn(|| cycles.next(&Budget::default()).unwrap()).count();
        assert_eq!(found, (0..1 << graph.edges.len()).filter(is_cycle).count(), "{graph:?}");
    }
}
