//! Every kind of tour as a cycle through all the vertices of one undirected graph.
//!
//! With arrows, a vertex becomes a row of three: entrance, middle and exit. An open tour is closed
//! by a row of three that runs from its possible ends to its possible starts, or by one hub if
//! those are the same.

use rustc_hash::FxHashMap;

use super::Tours;
use crate::kernels::routes::walk::{Move, Walk, edge_of, ends_of};
use crate::math::graph::{Adjacency, Graph};

pub struct CycleForm {
    pub graph: Graph,
    pub adjacency: Adjacency,
    /// Whether each cycle stands for a tour and its reverse.
    pub is_reversible: bool,
    /// Under the symmetry that must keep the tour, the image of each edge that has one.
    pub images: Option<Vec<Option<u32>>>,
    /// For each of the first edges, the one of the tour's graph that it stands for.
    sources: Vec<u32>,
    /// The vertex from which a cycle is read, and the edge to leave by if the direction matters.
    entry: (u32, Option<u32>),
}

impl CycleForm {
    pub fn new(tours: &Tours) -> Self {
        let original = &tours.graph;
        let order = tours.graph.order as u32;
        let entrance = |vertex: u32| if original.directed { 2 * order + vertex } else { vertex };
        let kept = (0..).zip(&original.edges).filter(|(_, [from, to])| from != to);
        let (sources, mut edges): (Vec<u32>, Vec<_>) =
            kept.map(|(source, &[from, to])| (source, [from, entrance(to)])).unzip();
        let mut entry = (0, None);
        if original.directed {
            entry = (order, Some(edges.len() as u32));
            for vertex in 0..order {
                let middle = order + vertex;
                edges.push([middle, vertex]);
                edges.push([entrance(vertex), middle]);
            }
        }
        let hub = entrance(order);
        let mut added = 0;
        let has_free_ends = tours.ends.closed || tours.ends.start.or(tours.ends.end).is_none();
        let is_reversible = !original.directed && has_free_ends;
        if !tours.ends.closed {
            let [starts, ends] = tours.possible_ends();
            if is_reversible && starts == ends {
                entry = (hub, None);
                added = 1;
                edges.extend(starts.into_iter().map(|start| [hub, start]));
            } else {
                entry = (hub, Some(edges.len() as u32));
                added = 3;
                edges.extend([[hub, hub + 1], [hub + 2, hub]]);
                edges.extend(starts.into_iter().map(|start| [hub + 1, entrance(start)]));
                edges.extend(ends.into_iter().map(|end| [end, hub + 2]));
            }
        }
        let images = tours.kept_by.as_ref().map(|image| {
            // A symmetry that keeps an open tour swaps its ends.
            let image = [image.as_slice(), &[hub, hub + 2, hub + 1]].concat();
            let key = |[a, b]: [u32; 2]| (a.min(b), a.max(b));
            let numbers: FxHashMap<_, u32> = edges.iter().map(|&edge| key(edge)).zip(0..).collect();
            let image_of = |edge: &[u32; 2]| {
                let ends = edge.map(|end| image[end as usize]);
                numbers.get(&key(ends)).copied()
            };
            edges.iter().map(image_of).collect()
        });
        let graph = Graph::undirected((hub + added) as usize, edges);
        Self { adjacency: graph.adjacency(), graph, is_reversible, images, sources, entry }
    }

    /// The tour that a cycle with these edges stands for.
    pub fn walk(&self, tours: &Tours, edges: &[u32]) -> Walk {
        // At each vertex, the exclusive or of its two edges: given one, it yields the other.
        let mut both = vec![0; self.graph.order];
        for &edge in edges {
            for &end in &self.graph.edges[edge as usize] {
                both[end as usize] ^= edge;
            }
        }
        let (mut at, first) = self.entry;
        let at_entry =
            edges.iter().copied().find(|&edge| self.graph.edges[edge as usize].contains(&at));
        let mut edge = first.or(at_entry).expect("a cycle passes every vertex");
        let mut moves = Vec::new();
        for _ in edges {
            let [a, b] = self.graph.edges[edge as usize];
            let sign = if at == a { 1 } else { -1 };
            // The edges that were added to make a cycle stand for no move.
            if let Some(&source) = self.sources.get(edge as usize) {
                moves.push(sign * (source as Move + 1));
            }
            at ^= a ^ b;
            edge ^= both[at as usize];
        }
        tours.shown(Walk { start: ends_of(&tours.graph, moves[0])[0], moves })
    }

    pub fn edges_of(&self, walk: &Walk) -> Vec<u32> {
        let originals = walk.moves.iter().map(|&step| edge_of(step) as u32);
        let edges = originals.filter_map(|edge| self.sources.binary_search(&edge).ok());
        edges.map(|edge| edge as u32).collect()
    }
}

impl Tours {
    /// Where an open tour may start and end, as far as the colors tell. If it is reversible, for
    /// one of its directions.
    pub(super) fn possible_ends(&self) -> [Vec<u32>; 2] {
        let order = self.graph.order;
        let ends = self.ends;
        let start_color = self.colors.as_ref().and_then(|colors| match (ends.start, ends.end) {
            // An odd number of vertices: the tour starts and ends on the commoner color.
            _ if order % 2 == 1 => Some(2 * colors.iter().filter(|&&color| color).count() > order),
            (Some(start), _) => Some(colors[start as usize]),
            (_, Some(end)) => Some(!colors[end as usize]),
            _ => (!self.graph.directed).then_some(colors[0]),
        });
        let end_color = start_color.map(|color| color ^ order.is_multiple_of(2));
        [(ends.start, start_color), (ends.end, end_color)].map(|(given, color)| {
            let fits = |&vertex: &u32| match (color, &self.colors) {
                (Some(color), Some(colors)) => colors[vertex as usize] == color,
                _ => true,
            };
            let candidates = given.map_or(0..order as u32, |vertex| vertex..vertex + 1);
            candidates.filter(fits).collect()
        })
    }
}
