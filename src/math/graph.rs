//! Multigraphs on the vertices `0..order`. Loops and repeated edges count.

use super::grid::Shape;
use super::piece::Piece;
use crate::limits::{Budget, Stoppable};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Graph {
    pub order: usize,
    pub directed: bool,
    pub edges: Vec<[u32; 2]>,
}

/// One way out of a vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Exit {
    pub to: u32,
    /// Twice the edge's index, plus one when it is walked from its second end to its first.
    half_edge: u32,
}

impl Exit {
    pub fn edge(self) -> usize {
        (self.half_edge / 2) as usize
    }

    pub fn is_backward(self) -> bool {
        self.half_edge % 2 == 1
    }
}

/// The exits of every vertex, in the order of the edges. An undirected loop is two exits.
#[derive(Clone, Debug)]
pub struct Adjacency {
    starts: Vec<u32>,
    exits: Vec<Exit>,
}

impl Adjacency {
    #[inline]
    pub fn exits(&self, vertex: usize) -> &[Exit] {
        &self.exits[self.starts[vertex] as usize..self.starts[vertex + 1] as usize]
    }

    /// Where each exit leads.
    #[inline]
    pub fn neighbors(&self, vertex: usize) -> impl Iterator<Item = usize> + '_ {
        self.exits(vertex).iter().map(|exit| exit.to as usize)
    }

    /// The same, for code that numbers its vertices in 32 bits.
    #[inline]
    pub fn targets(&self, vertex: u32) -> impl Iterator<Item = u32> + '_ {
        self.exits(vertex as usize).iter().map(|exit| exit.to)
    }

    #[inline]
    pub fn leads(&self, from: u32, to: u32) -> bool {
        self.targets(from).any(|next| next == to)
    }

    /// Searches depth first among the vertices not yet seen, and adds each as it is finished.
    fn finish_from(&self, root: usize, is_seen: &mut [bool], finished: &mut Vec<u32>) {
        if std::mem::replace(&mut is_seen[root], true) {
            return;
        }
        let mut route = vec![(root, self.neighbors(root))];
        while let Some((last, untried)) = route.last_mut() {
            if let Some(next) = untried.find(|&next| !is_seen[next]) {
                is_seen[next] = true;
                route.push((next, self.neighbors(next)));
            } else {
                finished.push(*last as u32);
                route.pop();
            }
        }
    }

    pub fn order(&self) -> usize {
        self.starts.len() - 1
    }
}

impl Graph {
    pub fn undirected(order: usize, edges: Vec<[u32; 2]>) -> Self {
        Self { order, directed: false, edges }
    }

    /// The moves of a piece. Vertex `k` is the `k`-th of `shape.cells()`.
    pub fn of_moves(shape: &Shape, piece: &Piece, budget: &Budget) -> Stoppable<Self> {
        let mut vertex_of = vec![0; shape.present.len()];
        for (vertex, cell) in shape.cells().enumerate() {
            vertex_of[cell] = vertex as u32;
        }
        let mut forward = piece.reach_on(shape);
        forward.retain(|&step| step > (0, 0));
        let mut edges = Vec::new();
        for cell in shape.cells() {
            budget.check()?;
            let targets = forward.iter().filter_map(|&step| shape.step(cell, step));
            edges.extend(targets.map(|target| [vertex_of[cell], vertex_of[target]]));
        }
        Ok(Self::undirected(shape.area(), edges))
    }

    /// Follows the arrows of a directed graph.
    pub fn adjacency(&self) -> Adjacency {
        self.exits(!self.directed)
    }

    /// Ignores the arrows of a directed graph.
    pub fn adjacency_both_ways(&self) -> Adjacency {
        self.exits(true)
    }

    fn exits(&self, both_ways: bool) -> Adjacency {
        // A counting sort of the exits by their vertex.
        let mut starts = vec![0u32; self.order + 1];
        for &[from, to] in &self.edges {
            starts[from as usize + 1] += 1;
            starts[to as usize + 1] += u32::from(both_ways);
        }
        for vertex in 0..self.order {
            starts[vertex + 1] += starts[vertex];
        }
        let mut next = starts.clone();
        let mut exits = vec![Exit::default(); starts[self.order] as usize];
        let mut add = |from: u32, exit| {
            exits[next[from as usize] as usize] = exit;
            next[from as usize] += 1;
        };
        for (&[from, to], half_edge) in self.edges.iter().zip((0..).step_by(2)) {
            add(from, Exit { to, half_edge });
            if both_ways {
                add(to, Exit { to: from, half_edge: half_edge + 1 });
            }
        }
        Adjacency { starts, exits }
    }

    /// The number of edge ends at each vertex, so a loop adds two.
    pub fn degrees(&self) -> Vec<usize> {
        let mut degrees = vec![0; self.order];
        for &end in self.edges.iter().flatten() {
            degrees[end as usize] += 1;
        }
        degrees
    }

    /// The connected parts, arrows ignored, each in increasing order.
    pub fn components(&self) -> Vec<Vec<u32>> {
        // Union-find with path halving. The root of a part is always its least vertex.
        let mut parent: Vec<u32> = (0..self.order as u32).collect();
        let root = |parent: &mut [u32], mut vertex: u32| {
            while parent[vertex as usize] != vertex {
                parent[vertex as usize] = parent[parent[vertex as usize] as usize];
                vertex = parent[vertex as usize];
            }
            vertex
        };
        for &[from, to] in &self.edges {
            let (a, b) = (root(&mut parent, from), root(&mut parent, to));
            parent[a.max(b) as usize] = a.min(b);
        }
        let mut components: Vec<Vec<u32>> = Vec::new();
        let mut component_of = vec![0; self.order];
        for vertex in 0..self.order as u32 {
            let least = root(&mut parent, vertex);
            if least == vertex {
                component_of[vertex as usize] = components.len();
                components.push(Vec::new());
            }
            components[component_of[least as usize]].push(vertex);
        }
        components
    }

    /// The parts within which each vertex reaches every other along the arrows.
    ///
    /// Kosaraju's method: the vertex that a depth-first search finishes last is reached only from
    /// its own part, so that part is all that the reversed arrows lead to from it.
    pub fn strong_components(&self) -> Vec<Vec<u32>> {
        let forward = self.adjacency();
        let mut is_seen = vec![false; self.order];
        let mut finished = Vec::new();
        for root in 0..self.order {
            forward.finish_from(root, &mut is_seen, &mut finished);
        }
        let reversed = self.edges.iter().map(|&[from, to]| [to, from]).collect();
        let backward = Self { edges: reversed, ..*self }.adjacency();
        is_seen.fill(false);
        let mut components = Vec::new();
        for root in finished.into_iter().rev() {
            let mut component = Vec::new();
            backward.finish_from(root as usize, &mut is_seen, &mut component);
            if !component.is_empty() {
                components.push(component);
            }
        }
        components
    }
}
