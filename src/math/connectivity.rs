//! How an undirected graph hangs together: its biconnected parts, and its two colors.
//!
//! A graph is given by its order and a function for the neighbors of a vertex, so that a board
//! need not be copied into one.

use std::collections::VecDeque;

/// A largest part that no single vertex disconnects. An edge on no cycle is a block by itself.
pub struct Block {
    /// The vertex that is nearest the root.
    pub entry: usize,
    /// The others, which are in no other block's list. Those of a ring are in order round it.
    pub vertices: Vec<usize>,
    pub edges: usize,
}

impl Block {
    pub fn has_cycle(&self) -> bool {
        self.edges > self.vertices.len()
    }

    /// Whether it is one cycle and nothing else.
    pub fn is_ring(&self) -> bool {
        self.edges == self.vertices.len() + 1
    }
}

/// A vertex on the way down from the root.
struct Visit<I> {
    vertex: usize,
    untried: I,
    /// The least depth that an edge from its subtree reaches.
    lowest: usize,
    /// Where its subtree starts among the vertices that are in no block yet.
    subtree: usize,
}

/// The blocks that `root` reaches (Hopcroft and Tarjan, 1973). In a depth-first search, a block
/// ends wherever a subtree has no edge that reaches above its parent.
pub fn blocks<I: Iterator<Item = usize>>(
    order: usize,
    root: usize,
    neighbors: impl Fn(usize) -> I,
) -> Vec<Block> {
    let mut depths = vec![None; order];
    let mut unassigned = Vec::new();
    let mut blocks = Vec::new();
    let mut path = vec![Visit { vertex: root, untried: neighbors(root), lowest: 0, subtree: 0 }];
    depths[root] = Some(0);
    while let Some(mut visit) = path.pop() {
        let depth = path.len();
        if let Some(next) = visit.untried.next() {
            let known_depth = depths[next];
            visit.lowest = visit.lowest.min(known_depth.unwrap_or(depth));
            path.push(visit);
            if known_depth.is_none() {
                let subtree = unassigned.len();
                depths[next] = Some(depth + 1);
                unassigned.push(next);
                path.push(Visit { vertex: next, untried: neighbors(next), lowest: depth, subtree });
            }
        } else if let Some(parent) = path.last_mut() {
            parent.lowest = parent.lowest.min(visit.lowest);
            if visit.lowest + 1 >= depth {
                let vertices = unassigned.split_off(visit.subtree);
                // Every edge of the block leads from one of these vertices to a shallower one.
                let upward =
                    |&from: &usize| neighbors(from).filter(|&to| depths[to] < depths[from]).count();
                let edges = vertices.iter().map(upward).sum();
                blocks.push(Block { entry: parent.vertex, vertices, edges });
            }
        }
    }
    blocks
}

/// The connected pieces that the chosen vertices form, given the neighbors of each vertex.
pub fn pieces(neighbors: &[Vec<u32>], is_chosen: impl Fn(usize) -> bool) -> Vec<Vec<u32>> {
    let mut is_open: Vec<bool> = (0..neighbors.len()).map(is_chosen).collect();
    let mut pieces = Vec::new();
    for start in 0..neighbors.len() {
        if !std::mem::take(&mut is_open[start]) {
            continue;
        }
        let mut piece = vec![start as u32];
        let mut done = 0;
        while let Some(&vertex) = piece.get(done) {
            done += 1;
            for &next in &neighbors[vertex as usize] {
                if std::mem::take(&mut is_open[next as usize]) {
                    piece.push(next);
                }
            }
        }
        pieces.push(piece);
    }
    pieces
}

/// Colors the vertices that `roots` reach so that every edge but a loop changes color, if that
/// can be done. The first root of each part gets `true`.
pub fn two_coloring<I: Iterator<Item = usize>>(
    order: usize,
    roots: impl IntoIterator<Item = usize>,
    neighbors: impl Fn(usize) -> I,
) -> Option<Vec<Option<bool>>> {
    let mut colors = vec![None; order];
    let mut queue = VecDeque::new();
    for root in roots {
        if colors[root].is_none() {
            colors[root] = Some(true);
            queue.push_back((root, true));
        }
        while let Some((vertex, color)) = queue.pop_front() {
            for next in neighbors(vertex) {
                if colors[next].is_none() {
                    colors[next] = Some(!color);
                    queue.push_back((next, !color));
                } else if colors[next] == Some(color) && next != vertex {
                    return None;
                }
            }
        }
    }
    Some(colors)
}

#[test]
fn blocks_meet_at_just_the_vertices_whose_removal_disconnects() {
    use super::graph::Graph;
    let mut random = super::random::Random::new(4);
    for _ in 0..500 {
        let order = 2 + random.below(8);
        let mut edges: Vec<_> = (1..order).map(|to| [random.below(to) as u32, to as u32]).collect();
        edges.extend((0..random.below(5)).map(|_| [0; 2].map(|_| random.below(order) as u32)));
        edges.retain(|[a, b]| a != b);
        let adjacency = Graph::undirected(order, edges.clone()).adjacency();
        let found = blocks(order, 0, |vertex| adjacency.neighbors(vertex));
        assert_eq!(found.iter().map(|block| block.edges).sum::<usize>(), edges.len());
        for vertex in 0..order {
            let others = edges.iter().copied().filter(|edge| !edge.contains(&(vertex as u32)));
            let parts = Graph::undirected(order, others.collect()).components().len() - 1;
            let holds = |block: &&Block| block.entry == vertex || block.vertices.contains(&vertex);
            assert_eq!(found.iter().filter(holds).count(), parts, "{edges:?}");
        }
    }
}
