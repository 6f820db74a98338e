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
        let (original, order) = (&tours.graph, tours.graph.order as u32);
        let entrance = |vertex: u32| if original.directed { 2 * order + vertex } else { vertex };
        let kept = (0..).zip(&original.edges).filter(|(_, [from, to])| from != to);
        let (sources, mut edges): (Vec<u32>, Vec<_>) =
            kept.map(|(source, &[from, to])| (source, [from, entrance(to)])).unzip();
        let mut entry = (0, None);
        if original.directed {
            entry = (order, Some(edges.len() as u32));
            edges.extend(
                (0..order).flat_map(|vertex| {
                    [[order + vertex, vertex], [entrance(vertex), order + vertex]]
                }),
            );
        }
        let (hub, mut added) = (entrance(order), 0);
        let is_reversible = !original.directed
            && (tours.ends.closed || tours.ends.start.or(tours.ends.end).is_none());
        if !tours.ends.closed {
            let [starts, ends] = tours.possible_ends();
            if is_reversible && starts == ends {
                (entry, added) = ((hub, None), 1);
                edges.extend(starts.into_iter().map(|start| [hub, start]));
            } else {
                (entry, added) = ((hub, Some(edges.len() as u32)), 3);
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
            edges
                .iter()
                .map(|edge| numbers.get(&key(edge.map(|end| image[end as usize]))).copied())
                .collect()
        });
        let graph = Graph::undirected((hub + added) as usize, edges);
        Self { adjacency: graph.adjacency(), graph, is_reversible, images, sources, entry }
    }

    /// The tour that a cycle with these edges stands for.
    pub fn walk(&self, tours: &Tours, edges: &[u32]) -> Walk {
        // At each vertex, the exclusive or of its two edges: given one, it yields the other.
        let mut both = vec![0; self.graph.order];
        for &edge in edges {
            self.graph.edges[edge as usize].iter().for_each(|&end| both[end as usize] ^= edge);
        }
        let (mut at, first) = self.entry;
        let at_entry =
            edges.iter().copied().find(|&edge| self.graph.edges[edge as usize].contains(&at));
        let (mut edge, mut moves) = (first.or(at_entry).unwrap_or_default(), Vec::new());
        for _ in edges {
            let [a, b] = self.graph.edges[edge as usize];
            let sign = if at == a { 1 } else { -1 };
            moves
                .extend(self.sources.get(edge as usize).map(|&source| sign * (source as Move + 1)));
            at ^= a ^ b;
            edge ^= both[at as usize];
        }
        tours.shown(Walk { start: ends_of(&tours.graph, moves[0])[0], moves })
    }

    pub fn edges_of(&self, walk: &Walk) -> Vec<u32> {
        let edges = walk
            .moves
            .iter()
            .filter_map(|&step| self.sources.binary_search(&(edge_of(step) as u32)).ok());
        edges.map(|edge| edge as u32).collect()
    }
}

impl Tours {
    /// Where an open tour may start and end, as far as the colours tell. If it is reversible, for
    /// one of its directions.
    pub(super) fn possible_ends(&self) -> [Vec<u32>; 2] {
        let (order, ends) = (self.graph.order, self.ends);
        let start_color = self.colors.as_ref().and_then(|colors| match (ends.start, ends.end) {
            _ if order % 2 == 1 => Some(2 * colors.iter().filter(|&&color| color).count() > order),
            (Some(start), _) => Some(colors[start as usize]),
            (_, Some(end)) => Some(!colors[end as usize]),
            _ => (!self.graph.directed).then_some(colors[0]),
        });
        let end_color = start_color.map(|color| color ^ (order % 2 == 0));
        [(ends.start, start_color), (ends.end, end_color)].map(|(given, color)| {
            let fits = |&vertex: &u32| {
                color
                    .zip(self.colors.as_ref())
                    .is_none_or(|(color, all)| all[vertex as usize] == color)
            };
            given.map_or(0..order as u32, |vertex| vertex..vertex + 1).filter(fits).collect()
        })
    }
}
