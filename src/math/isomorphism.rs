//! Graph isomorphism by individualization and refinement (McKay, 1981).
//!
//! The vertices of both graphs are sorted into matching cells, which split until alike vertices
//! have alike neighbors. Then one pair is guessed, and so on. Guesses that settle a whole part,
//! with no edge left to an unsettled vertex, are never taken back: equal parts cancel. That keeps
//! trees and scattered graphs quick.

use rustc_hash::FxHashSet;

use super::graph::{Adjacency, Graph};
use crate::limits::{Budget, Stoppable};

pub fn is_isomorphic(a: &Graph, b: &Graph, budget: &Budget) -> Stoppable<bool> {
    if (a.order, a.edges.len()) != (b.order, b.edges.len()) {
        return Ok(false);
    }
    if a.edges.is_empty() || a.directed != b.directed {
        return Ok(a.edges.is_empty());
    }
    match (complement_if_dense(a), complement_if_dense(b)) {
        (None, None) => Matching::new(a, b).search(budget),
        (Some(a), Some(b)) => Matching::new(&a, &b).search(budget),
        _ => Ok(false),
    }
}

/// The complement of a simple graph with more than half of the possible edges, which may fall into
/// parts.
fn complement_if_dense(graph: &Graph) -> Option<Graph> {
    if graph.directed || 4 * graph.edges.len() <= graph.order.saturating_mul(graph.order - 1) {
        return None;
    }
    let joined: FxHashSet<_> =
        graph.edges.iter().filter(|[a, b]| a != b).map(|&[a, b]| [a.min(b), a.max(b)]).collect();
    let pairs = (0..graph.order as u32).flat_map(|b| (0..b).map(move |a| [a, b]));
    // Fewer pairs than edges means a loop or a repeated edge.
    if joined.len() != graph.edges.len() {
        return None;
    }
    let missing = pairs.filter(|pair| !joined.contains(pair));
    Some(Graph::undirected(graph.order, missing.collect()))
}

/// One graph's vertices, laid out so that each cell is a range of places. A cell is named by its
/// first place.
struct Side {
    adjacency: Adjacency,
    directed: bool,
    vertex_at: Vec<u32>,
    place_of: Vec<usize>,
    cell_of: Vec<usize>,
    tally: Vec<u64>,
    /// Cell, mark and vertex of those that the next split tells apart.
    marked: Vec<(usize, u64, u32)>,
}

impl Side {
    /// Begins with each vertex marked by the size of its component.
    fn new(graph: &Graph) -> Self {
        let mut marked = Vec::new();
        for part in graph.components() {
            marked.extend(part.iter().map(|&vertex| (0, part.len() as u64, vertex)));
        }
        Self {
            adjacency: graph.adjacency_both_ways(),
            directed: graph.directed,
            vertex_at: (0..graph.order as u32).collect(),
            place_of: (0..graph.order).collect(),
            cell_of: vec![0; graph.order],
            tally: vec![0; graph.order],
            marked,
        }
    }

    fn mark_neighbors(&mut self, places: std::ops::Range<usize>) {
        self.marked.clear();
        for &vertex in &self.vertex_at[places] {
            for exit in self.adjacency.exits(vertex as usize) {
                let tally = &mut self.tally[exit.to as usize];
                if *tally == 0 {
                    self.marked.push((self.cell_of[exit.to as usize], 0, exit.to));
                }
                // Arrows in and arrows out are counted in the two halves of one word.
                *tally += if self.directed && exit.is_backward() { 1 << 32 } else { 1 };
            }
        }
        for (_, mark, vertex) in &mut self.marked {
            *mark = std::mem::take(&mut self.tally[*vertex as usize]);
        }
    }

    fn put(&mut self, vertex: u32, place: usize, cell: usize) {
        let old = self.place_of[vertex as usize];
        let other = self.vertex_at[place];
        self.vertex_at.swap(old, place);
        self.place_of[other as usize] = old;
        self.place_of[vertex as usize] = place;
        self.cell_of[vertex as usize] = cell;
    }
}

struct Guess {
    vertex: u32,
    /// Listed only once the first image has failed.
    untried: Option<Vec<u32>>,
    image: u32,
    splits: usize,
    settled: usize,
    open: Option<usize>,
}

struct Matching {
    sides: [Side; 2],
    cell_end: Vec<usize>,
    pending: Vec<usize>,
    is_pending: Vec<bool>,
    /// Each new cell, with the cell whose tail it was.
    splits: Vec<(usize, usize)>,
    /// The first graph's vertices that are alone in their cells, each with the `open` that it
    /// covered.
    settled: Vec<(u32, Option<usize>)>,
    /// The latest of `settled` that may still have an unsettled neighbor.
    open: Option<usize>,
    unsettled_neighbors: Vec<usize>,
}

impl Matching {
    fn new(a: &Graph, b: &Graph) -> Self {
        Self {
            sides: [Side::new(a), Side::new(b)],
            cell_end: vec![a.order; a.order],
            pending: vec![0],
            is_pending: (0..a.order).map(|cell| cell == 0).collect(),
            splits: Vec::new(),
            settled: Vec::new(),
            open: None,
            unsettled_neighbors: a.degrees(),
        }
    }

    fn search(mut self, budget: &Budget) -> Stoppable<bool> {
        let mut guesses: Vec<Guess> = Vec::new();
        // Scans go round from where they stopped; the last entry is for the scan of all vertices.
        let mut cursors = vec![0; self.cell_end.len() + 1];
        loop {
            if self.refine(budget)? {
                while let Some((vertex, below)) = self.open.map(|open| self.settled[open])
                    && self.unsettled_neighbors[vertex as usize] == 0
                {
                    self.open = below;
                }
                // Guesses that have settled a whole part are never taken back.
                while guesses.pop_if(|guess| Some(guess.settled) > self.open).is_some() {}
                let Some(vertex) = self.next_vertex(&mut cursors) else { return Ok(true) };
                let image = self.sides[1].vertex_at[self.sides[0].cell_of[vertex as usize]];
                let splits = self.splits.len();
                let settled = self.settled.len();
                let open = self.open;
                guesses.push(Guess { vertex, untried: None, image, splits, settled, open });
            } else {
                while guesses.pop_if(|guess| !self.guess_again(guess)).is_some() {}
            }
            let Some(guess) = guesses.last() else { return Ok(false) };
            for (side, vertex) in self.sides.iter_mut().zip([guess.vertex, guess.image]) {
                side.marked = vec![(side.cell_of[vertex as usize], 0, vertex)];
            }
        }
    }

    /// An unsettled vertex, next to the latest settled one if there is any.
    fn next_vertex(&self, cursors: &mut [usize]) -> Option<u32> {
        let side = &self.sides[0];
        let order = self.cell_end.len();
        let anchor = self.open.map(|open| self.settled[open].0 as usize);
        let exits = anchor.map(|anchor| side.adjacency.exits(anchor));
        let cursor = &mut cursors[anchor.unwrap_or(order)];
        let length = exits.map_or(order, <[_]>::len);
        for _ in 0..length {
            *cursor = (*cursor + 1) % length;
            let vertex = exits.map_or(*cursor as u32, |exits| exits[*cursor].to);
            let cell = side.cell_of[vertex as usize];
            if self.cell_end[cell] - cell > 1 {
                return Some(vertex);
            }
        }
        None
    }

    /// Takes back all that followed from a guess, and moves it on to another image if it has one.
    fn guess_again(&mut self, guess: &mut Guess) -> bool {
        for cell in self.pending.drain(..) {
            self.is_pending[cell] = false;
        }
        for (cell, parent) in self.splits.drain(guess.splits..).rev() {
            self.cell_end[parent] = self.cell_end[cell];
            for Side { vertex_at, cell_of, .. } in &mut self.sides {
                for &vertex in &vertex_at[cell..self.cell_end[cell]] {
                    cell_of[vertex as usize] = parent;
                }
            }
        }
        for (vertex, _) in self.settled.drain(guess.settled..) {
            let exits = self.sides[0].adjacency.exits(vertex as usize);
            for exit in exits {
                self.unsettled_neighbors[exit.to as usize] += 1;
            }
        }
        self.open = guess.open;
        let cell = self.sides[0].cell_of[guess.vertex as usize];
        let in_cell = &self.sides[1].vertex_at[cell..self.cell_end[cell]];
        let others = in_cell.iter().filter(|&&other| other != guess.image);
        let untried = guess.untried.get_or_insert_with(|| others.copied().collect());
        let Some(image) = untried.pop() else { return false };
        guess.image = image;
        true
    }

    /// Splits by the marks, then by the neighbors of each changed cell. False if the graphs split
    /// differently.
    fn refine(&mut self, budget: &Budget) -> Stoppable<bool> {
        loop {
            budget.check()?;
            for side in &mut self.sides {
                side.marked.sort_unstable();
            }
            let [ours, theirs] = self.sides.each_mut().map(|side| std::mem::take(&mut side.marked));
            let cell_and_mark = |&(cell, mark, _): &(usize, u64, u32)| (cell, mark);
            if !ours.iter().map(cell_and_mark).eq(theirs.iter().map(cell_and_mark)) {
                return Ok(false);
            }
            let mut done = 0;
            for marked in ours.chunk_by(|a, b| a.0 == b.0) {
                self.split(marked, &theirs[done..]);
                done += marked.len();
            }
            // The buffers are put back, to be used again.
            self.sides[0].marked = ours;
            self.sides[1].marked = theirs;
            let Some(cell) = self.pending.pop() else { return Ok(true) };
            self.is_pending[cell] = false;
            for side in &mut self.sides {
                side.mark_neighbors(cell..self.cell_end[cell]);
            }
        }
    }

    /// Moves the marked vertices of one cell to its tail, a new cell for each mark.
    fn split(&mut self, ours: &[(usize, u64, u32)], theirs: &[(usize, u64, u32)]) {
        let cell = ours[0].0;
        let first_split = self.splits.len();
        let mut left = ours.len();
        for alike in ours.chunk_by(|a, b| a.1 == b.1).rev() {
            let start = self.cell_end[cell] - alike.len();
            let end = self.cell_end[cell];
            if start == cell {
                break;
            }
            left -= alike.len();
            for (place, index) in (start..end).zip(left..) {
                self.sides[0].put(ours[index].2, place, start);
                self.sides[1].put(theirs[index].2, place, start);
            }
            self.cell_end[cell] = start;
            self.cell_end[start] = end;
            self.splits.push((start, cell));
        }
        if self.splits.len() == first_split {
            return;
        }
        let parts = || self.splits[first_split..].iter().map(|&(part, _)| part).chain([cell]);
        // Hopcroft's saving: the whole and the other parts already say all that the largest would.
        let spared = if self.is_pending[cell] {
            Some(cell)
        } else {
            parts().max_by_key(|&at| self.cell_end[at] - at)
        };
        for part in parts() {
            if Some(part) != spared {
                self.is_pending[part] = true;
                self.pending.push(part);
            }
            if self.cell_end[part] - part == 1 {
                let vertex = self.sides[0].vertex_at[part];
                let exits = self.sides[0].adjacency.exits(vertex as usize);
                for exit in exits {
                    self.unsettled_neighbors[exit.to as usize] -= 1;
                }
                self.settled.push((vertex, self.open.replace(self.settled.len())));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::Random;

    fn renamed(graph: &Graph, names: &[u32]) -> Graph {
        let mut edges: Vec<_> =
            graph.edges.iter().map(|edge| edge.map(|end| names[end as usize])).collect();
        edges.iter_mut().filter(|_| !graph.directed).for_each(|edge| edge.sort_unstable());
        edges.sort_unstable();
        Graph { edges, ..*graph }
    }

    fn shuffled(order: usize, random: &mut Random) -> Vec<u32> {
        let mut names: Vec<u32> = (0..order as u32).collect();
        random.shuffle(&mut names);
        names
    }

    fn some_renaming_fits(a: &Graph, b: &Graph, names: &mut [u32], from: usize) -> bool {
        from == names.len() && renamed(a, names) == *b
            || (from..names.len()).any(|other| {
                names.swap(from, other);
                let fits = some_renaming_fits(a, b, names, from + 1);
                names.swap(from, other);
                fits
            })
    }

    #[test]
    fn agrees_with_trying_every_renaming() {
        let (mut random, budget) = (Random::new(1), Budget::default());
        for round in 0..1500 {
            let (order, layers, directed) =
                (1 + random.below(6), 1 + random.below(2), round % 2 == 0);
            // Unions of permutations are regular, so degrees alone never decide.
            let [a, b] = [(); 2].map(|()| {
                let edges = (0..layers)
                    .flat_map(|_| (0..).zip(shuffled(order, &mut random)).map(<[u32; 2]>::from));
                Graph { order, directed, edges: edges.collect() }
            });
            let mut names = shuffled(order, &mut random);
            let (copy, b) = (renamed(&a, &names), renamed(&b, &names));
            assert_eq!(is_isomorphic(&a, &copy, &budget), Ok(true));
            assert_eq!(
                is_isomorphic(&a, &b, &budget),
                Ok(some_renaming_fits(&a, &b, &mut names, 0)),
                "{a:?} {b:?}"
            );
        }
    }

    #[test]
    fn large_symmetric_graphs_are_quick() {
        let (mut random, budget) = (Random::new(2), Budget::default());
        let hub_and_rings = |rings: &[u32]| {
            let (mut edges, mut first) = (Vec::new(), 1);
            for &size in rings {
                edges.extend(
                    (0..size).flat_map(|k| [[0, first + k], [first + k, first + (k + 1) % size]]),
                );
                first += size;
            }
            Graph::undirected(first as usize, edges)
        };
        let triangles = hub_and_rings(&[3; 2000]);
        let with_hexagon = hub_and_rings(&[[3; 1998].as_slice(), &[6]].concat());
        let tree =
            Graph::undirected(30_000, (1..30_000).map(|child| [(child - 1) / 3, child]).collect());
        for graph in [&triangles, &with_hexagon, &tree, &hub_and_rings(&[30_000])] {
            assert_eq!(
                is_isomorphic(graph, &renamed(graph, &shuffled(graph.order, &mut random)), &budget),
                Ok(true)
            );
        }
        assert_eq!(is_isomorphic(&triangles, &with_hexagon, &budget), Ok(false));
    }
}
