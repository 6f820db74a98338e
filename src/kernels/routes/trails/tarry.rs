//! Counts the circuits of an undirected graph by Tarry's two theorems (1886).
//!
//! A vertex is removed by joining its edges in pairs (splitting them off), in every way, and the
//! circuits of the results add up. A loop is removed for a factor: it fits, either way round, into
//! each passage through its vertex.
//!
//! Equal graphs are merged after every join. While many vertices remain, only the edges near the
//! sweep are stored, so long thin graphs are quick. The last few are renamed as they go, so that
//! alike graphs merge too.

use std::collections::BTreeMap;
use std::mem::take;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::multigraph::{Bundle, Multigraph};
use super::terms::{Terms, check_holding};
use crate::kernels::routes::vertex_order::VertexOrder;
use crate::limits::{Budget, Stoppable, Unit};
use crate::math::graph::Graph;
use crate::math::isomorphism::is_isomorphic;

/// With this many vertices left, whole graphs are stored and renamed.
const RENAMED: u32 = 13;

/// A graph without loops whose vertices are numbered in the order of their removal.
struct Reduction<'a> {
    /// For each vertex, the higher ends of its edges that no term holds yet; and its degree in all
    /// such edges.
    waiting: Vec<Vec<u32>>,
    waiting_degrees: Vec<u32>,
    waiting_edges: usize,
    /// Graphs, each with how many times its circuits count.
    terms: Terms,
    /// The circuits of graphs that have been reduced to nothing.
    finished: BigUint,
    budget: &'a Budget,
}

/// Each once in each direction. The graph's edges are connected, and its degrees are even.
pub fn circuits(graph: &Graph, budget: &Budget) -> Stoppable<BigUint> {
    let adjacency = graph.adjacency();
    let degrees = graph.degrees();
    let weigh = |lost, left| if left == 0 { 0.0 } else { 0.5 + (lost as f64).sqrt() / 2.0 };
    let greedy = VertexOrder::greedy(&adjacency, weigh, None, budget)?;
    let mut order = greedy.anneal(&adjacency, weigh, 0, budget)?.order;
    order.retain(|&vertex| degrees[vertex as usize] > 0);
    let mut reduction = Reduction::new(graph, &order, budget)?;
    let end = order.len() as u32;
    for vertex in 0..end {
        budget.report(vertex.into(), Some(end.into()), Unit::Layers);
        let is_small = end - vertex <= RENAMED;
        reduction.admit(vertex..if is_small { end } else { vertex + 1 })?;
        reduction.remove(vertex, is_small.then_some(end))?;
    }
    Ok(reduction.finished)
}

/// One step, on a graph whose degrees are even: graphs on the other vertices, none alike and none
/// without a circuit.
pub fn reduce(graph: &Graph, vertex: u32, budget: &Budget) -> Stoppable<Vec<(BigUint, Graph)>> {
    let mut order = vec![vertex];
    order.extend((0..graph.order as u32).filter(|&other| other != vertex));
    let mut reduction = Reduction::new(graph, &order, budget)?;
    reduction.admit(0..graph.order as u32)?;
    reduction.remove(0, None)?;
    let mut terms: Vec<_> = reduction.terms.into_entries().collect();
    terms.sort_unstable_by(|a, b| b.cmp(a));
    if reduction.finished != BigUint::ZERO {
        terms.push((Multigraph::default(), reduction.finished));
    }

    let mut merged = Vec::<(BigUint, Graph)>::new();
    let mut by_profile = FxHashMap::<_, Vec<usize>>::default();
    'terms: for (multigraph, times) in terms {
        // The removed vertex was number 0, so the others move down by one.
        let parallel = |&Bundle(a, b, edges): &Bundle| vec![[a - 1, b - 1]; edges as usize];
        let edges = multigraph.bundles().iter().flat_map(parallel);
        let rest = Graph::undirected(graph.order - 1, edges.collect());
        // Edges in two parts have no circuit.
        if rest.components().iter().filter(|part| part.len() > 1).count() > 1 {
            continue;
        }
        let degrees = rest.degrees();
        // Only graphs with the same profile can be isomorphic, so only those are compared.
        let outline = |&Bundle(a, b, edges): &Bundle| {
            (edges, degrees[a as usize - 1] * degrees[b as usize - 1])
        };
        let mut profile: Vec<_> = multigraph.bundles().iter().map(outline).collect();
        profile.sort_unstable();
        let candidates = by_profile.entry(profile).or_default();
        for &index in candidates.iter() {
            if is_isomorphic(&merged[index].1, &rest, budget)? {
                merged[index].0 += times;
                continue 'terms;
            }
        }
        candidates.push(merged.len());
        merged.push((times, rest));
    }
    Ok(merged)
}

impl<'a> Reduction<'a> {
    fn new(graph: &Graph, order: &[u32], budget: &'a Budget) -> Stoppable<Self> {
        let mut names = vec![0; graph.order];
        for (&vertex, name) in order.iter().zip(0..) {
            names[vertex as usize] = name;
        }
        let mut degrees = graph.degrees();
        let mut times = BigUint::from(1u32);
        let mut waiting = vec![Vec::new(); order.len()];
        let mut waiting_degrees = vec![0; order.len()];
        let mut edges = graph.edges.len();
        let mut finished = BigUint::ZERO;
        for &[a, b] in &graph.edges {
            budget.check()?;
            if a == b {
                degrees[a as usize] -= 2;
                edges -= 1;
                // The very last loop is itself a circuit, in two directions.
                if edges == 0 {
                    finished = &times * 2u32;
                }
                times *= degrees[a as usize];
            } else {
                let (a, b) = (names[a as usize], names[b as usize]);
                waiting[a.min(b) as usize].push(a.max(b));
                waiting_degrees[a as usize] += 1;
                waiting_degrees[b as usize] += 1;
            }
        }
        let mut terms = Terms::default();
        if times != BigUint::ZERO {
            terms.add(Multigraph::default(), times);
        }
        Ok(Self { waiting, waiting_degrees, waiting_edges: edges, terms, finished, budget })
    }

    /// Puts the waiting edges of these vertices into every term.
    fn admit(&mut self, vertices: std::ops::Range<u32>) -> Stoppable<()> {
        let mut new = Multigraph::default();
        for vertex in vertices {
            for other in take(&mut self.waiting[vertex as usize]) {
                new.add(vertex, other, 1);
                self.waiting_degrees[vertex as usize] -= 1;
                self.waiting_degrees[other as usize] -= 1;
                self.waiting_edges -= 1;
            }
        }
        let mut terms = take(&mut self.terms).into_entries();
        while let Some((mut multigraph, times)) = terms.next() {
            check_holding(self.budget, || (take(&mut terms), take(&mut self.terms)))?;
            for &Bundle(a, b, edges) in new.bundles() {
                multigraph.add(a, b, edges);
            }
            self.terms.add(multigraph, times);
        }
        Ok(())
    }

    /// Removes the least vertex by joining its edges. With `renamed_to`, the vertices from it up to
    /// there may be renamed.
    fn remove(&mut self, vertex: u32, renamed_to: Option<u32>) -> Stoppable<()> {
        let mut by_degree = BTreeMap::<u32, Terms>::new();
        let insert = |by_degree: &mut BTreeMap<u32, Terms>,
                      mut multigraph: Multigraph,
                      times: BigUint,
                      first: u32| {
            if let Some(end) = renamed_to {
                multigraph.rename(first, end);
            }
            by_degree.entry(multigraph.degree(vertex)).or_default().add(multigraph, times);
        };
        let mut terms = take(&mut self.terms).into_entries();
        while let Some((multigraph, times)) = terms.next() {
            check_holding(self.budget, || (take(&mut terms), take(&mut by_degree)))?;
            insert(&mut by_degree, multigraph, times, vertex);
        }
        // A join lowers the degree, so taking the highest first lets equal graphs merge in time.
        while let Some((degree, terms)) = by_degree.pop_last() {
            if degree == 0 {
                self.terms = terms;
                break;
            }
            let mut terms = terms.into_entries();
            while let Some((mut rest, times)) = terms.next() {
                check_holding(self.budget, || (take(&mut terms), take(&mut by_degree)))?;
                let near = rest.bundles()[0].1;
                rest.take(0);
                let at_vertex = rest.bundles().iter().take_while(|edge| edge.0 == vertex);
                for (index, &Bundle(_, far, ways)) in at_vertex.enumerate() {
                    let mut multigraph = rest.without(index);
                    let mut factor = u64::from(ways);
                    if near != far {
                        multigraph.add(near, far, 1);
                    } else if multigraph.bundles().is_empty() && self.waiting_edges == 0 {
                        self.finished += &times * 2u32;
                        continue;
                    } else {
                        // The join makes a loop, which is removed at once.
                        let degree = multigraph.degree(near) + self.waiting_degrees[near as usize];
                        factor *= u64::from(degree);
                    }
                    if factor > 0 {
                        insert(&mut by_degree, multigraph, &times * factor, vertex + 1);
                    }
                }
            }
        }
        Ok(())
    }
}
