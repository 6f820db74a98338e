//! Graphs as scripts see them: a multigraph whose vertices are data and whose edges may have
//! weights.

use std::cell::OnceCell;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Value, brief, expected, weight};
use crate::limits::ensure_stack;
use crate::math::graph::{Adjacency, Exit, Graph};
use crate::math::lattice::Lattice;
use crate::math::sorting::StableSort;
use crate::report::{Error, Result, closest, fail, grouped};

const MOST_EDGES: usize = 1_000_000_000;

#[derive(Default)]
pub struct Network {
    graph: Graph,
    names: IndexSet<Value, FxBuildHasher>,
    /// One for each edge, or none at all.
    weights: Vec<Value>,
    /// That of the board, if it was made of one, for its picture.
    pub lattice: Option<Lattice>,
    // Each of these is worked out when it is first asked for, after the graph is complete.
    exact_weights: OnceCell<Vec<Value>>,
    adjacency: OnceCell<Adjacency>,
    degrees: OnceCell<Vec<usize>>,
    identity: OnceCell<Value>,
}

impl Network {
    pub fn new(directed: bool) -> Self {
        let mut network = Self::default();
        network.graph.directed = directed;
        network
    }

    /// The names are distinct data, one for each vertex.
    pub fn named(graph: Graph, names: impl IntoIterator<Item = Value>) -> Self {
        let mut network = Self::default();
        network.names.extend(names);
        network.graph = graph;
        network
    }

    /// With the vertices 1, 2, 3 and so on.
    pub fn numbered(graph: Graph) -> Self {
        let names = (1..=graph.order).map(Value::from);
        Self::named(graph, names)
    }

    /// The number of a vertex, which is added if it is new. The name is data.
    #[inline]
    pub fn add_vertex(&mut self, name: Value) -> u32 {
        let (vertex, _) = self.names.insert_full(name);
        self.graph.order = self.names.len();
        vertex as u32
    }

    /// In a graph with weights, an edge without one weighs 1.
    pub fn add_edge(&mut self, from: u32, to: u32, weight: Option<Value>) -> Result<()> {
        if self.graph.edges.len() >= MOST_EDGES {
            fail!("a graph has at most {} edges", grouped(MOST_EDGES));
        }
        if let Some(weight) = &weight
            && !weight.is_number()
        {
            return Err(expected("a number as the weight of an edge", weight));
        }
        if weight.is_some() || !self.weights.is_empty() {
            // The first weight may come after edges that had none.
            self.weights.resize(self.graph.edges.len(), Value::Int(1));
            self.weights.push(weight.unwrap_or(Value::Int(1)));
        }
        self.graph.edges.push([from, to]);
        Ok(())
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    pub fn adjacency(&self) -> &Adjacency {
        self.adjacency.get_or_init(|| self.graph.adjacency())
    }

    /// The edge that a shortest route takes from a vertex to a neighbor.
    pub fn lightest_exit(&self, from: usize, to: usize) -> Option<Exit> {
        let exits = self.adjacency().exits(from).iter().filter(|exit| exit.to as usize == to);
        exits.min_by_key(|exit| self.weights().map(|weights| &weights[exit.edge()])).copied()
    }

    pub fn degrees(&self) -> &[usize] {
        self.degrees.get_or_init(|| self.graph.degrees())
    }

    pub fn weights(&self) -> Option<&[Value]> {
        if self.weights.is_empty() { None } else { Some(&self.weights) }
    }

    /// The weights as a search adds them.
    pub fn exact_weights(&self) -> &[Value] {
        self.exact_weights.get_or_init(|| self.weights.iter().map(weight::exact).collect())
    }

    pub fn names(&self) -> impl ExactSizeIterator<Item = &Value> {
        self.names.iter()
    }

    pub fn name_of(&self, vertex: usize) -> &Value {
        &self.names[vertex]
    }

    pub fn find(&self, name: &Value) -> Option<usize> {
        self.names.get_index_of(name)
    }

    /// The vertex that a script names, which must be in the graph.
    pub fn vertex(&self, name: &Value) -> Result<usize> {
        self.find(name).ok_or_else(|| {
            let spelling =
                |vertex: &Value| vertex.as_str().map_or_else(|| brief(vertex), str::to_owned);
            let near = closest(&spelling(name), self.names().take(10_000).map(spelling));
            let meant = near.and_then(|near| self.names().find(|vertex| spelling(vertex) == near));
            let hint = match meant {
                Some(vertex) => format!("did you mean {}?", brief(vertex)),
                None => format!("its vertices are {}", brief(&Value::list(self.names().take(40)))),
            };
            Error::new(format!("the graph has no vertex {}", brief(name))).hint(hint)
        })
    }

    /// An edge as scripts see it: its two ends, and then its weight if the graph has weights.
    pub fn edge(&self, edge: usize) -> Value {
        let ends = self.graph.edges[edge].map(|end| self.name_of(end as usize));
        Value::list(ends.into_iter().chain(self.weights.get(edge)))
    }

    /// The same for all graphs with the same vertices and edges, in whatever order.
    pub(super) fn identity(&self) -> &Value {
        self.identity.get_or_init(|| {
            let mut vertices: Vec<_> = self.names().collect();
            vertices.stable_sort();
            let plain_edge = |(edge, ends): (usize, &[u32; 2])| {
                let [from, to] = ends.map(|end| self.name_of(end as usize));
                let (from, to) =
                    if self.graph.directed || from <= to { (from, to) } else { (to, from) };
                Value::list([from, to, self.weights.get(edge).unwrap_or(&Value::Int(1))])
            };
            let mut edges: Vec<_> = self.graph.edges.iter().enumerate().map(plain_edge).collect();
            edges.stable_sort();
            // Without edges, a directed graph is written just as an undirected one is.
            let has_arrows = self.graph.directed && !edges.is_empty();
            Value::list([vertices.into(), edges.into(), Value::from(has_arrows)])
        })
    }
}

impl Drop for Network {
    fn drop(&mut self) {
        ensure_stack(|| self.names.clear());
    }
}
