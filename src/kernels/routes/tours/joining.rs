//! Tours made by covering the board with circuits, and joining those into one: the idea of
//! Vandermonde (1771) and of Moon (1843), who differ in the circuits that they begin with.
//!
//! Two circuits become one where a move of each runs beside a move of the other: those two moves
//! are given up for the two that go across. Before that, the ends of an open tour are cut free, and
//! any cell that the circuits miss is taken in. It may give up, which proves nothing.

use smallvec::SmallVec;

use super::Tours;
use super::repair::{Opening, Repair};
use crate::kernels::routes::walk::Ends;
use crate::limits::{Budget, Stoppable};
use crate::math::graph::Graph;
use crate::math::random::Random;

const NONE: u32 = u32::MAX;

/// Moon's circuits on a full square. It is a nest of borders, each two cells wide, and the moves
/// along the sides of a border give each of its cells just two.
pub fn border_circuits(tours: &Tours, side: usize) -> Vec<[u32; 2]> {
    // How many borders lie between a cell and each side of the board.
    let depths = |cell: u32| {
        let (row, column) = (cell as usize / side, cell as usize % side);
        [row, column, side - 1 - row, side - 1 - column].map(|distance| distance / 2)
    };
    let runs_along_a_side = |edge: &[u32; 2]| {
        let [one, other] = edge.map(depths);
        let is_nearest = |depths: [usize; 4], k: usize| depths.iter().all(|&it| depths[k] <= it);
        (0..4).any(|k| one[k] == other[k] && is_nearest(one, k) && is_nearest(other, k))
    };
    tours.graph.edges.iter().copied().filter(runs_along_a_side).collect()
}

/// Vandermonde's circuits on a full rectangle with even sides. Each cell is one of four that are
/// mirror images. A route that meets one cell of each four, with its three images, covers the
/// board.
pub fn mirrored_circuits(
    tours: &Tours,
    (height, width): (usize, usize),
    seed: u64,
    budget: &Budget,
) -> Stoppable<Option<Vec<[u32; 2]>>> {
    let images = |cell: u32| {
        let (row, column) = (cell as usize / width, cell as usize % width);
        let (below, across) = (height - 1 - row, width - 1 - column);
        [(row, column), (row, across), (below, column), (below, across)]
    };
    let number = |(row, column): (usize, usize), width: usize| (row * width + column) as u32;
    // The image in the top left quarter, by its number there.
    let folded = |cell: u32| {
        let [(row, column), .., (below, across)] = images(cell);
        number((row.min(below), column.min(across)), width / 2)
    };
    let sorted = |[a, b]: [u32; 2]| [a.min(b), a.max(b)];
    let mut edges: Vec<_> = tours.graph.edges.iter().map(|edge| sorted(edge.map(folded))).collect();
    edges.sort_unstable();
    edges.dedup();
    let quarter = Tours::new(Graph::undirected(height * width / 4, edges), Ends::CLOSED, None);
    if quarter.plain_obstacle().is_some() {
        return Ok(None);
    }
    let Some(route) = Repair::run(&quarter, Opening::Warnsdorff, seed, budget)? else {
        return Ok(None);
    };
    let mut moves = Vec::new();
    for (&from, &to) in route.iter().zip(route.iter().cycle().skip(1)) {
        let from = number((from as usize / (width / 2), from as usize % (width / 2)), width);
        let to = tours.adjacency.targets(from).find(|&cell| folded(cell) == to);
        let to = to.expect("each move of the quarter is the image of one from any of its cells");
        let pairs = images(from).into_iter().zip(images(to));
        moves.extend(pairs.map(|(from, to)| [number(from, width), number(to, width)]));
    }
    Ok(Some(moves))
}

/// Some of the moves of a graph of two colors, at most two at each vertex.
pub struct Cover<'a> {
    tours: &'a Tours,
    links: Vec<SmallVec<[u32; 2]>>,
    /// Those of an open tour, which have one link.
    ends: Option<[u32; 2]>,
    random: Random,
}

impl<'a> Cover<'a> {
    /// The vertices of a tour that keeps most of the circuits' moves, or `None` if it gives up.
    pub fn join(
        tours: &'a Tours,
        circuits: &[[u32; 2]],
        seed: u64,
        budget: &Budget,
    ) -> Stoppable<Option<Vec<u32>>> {
        let links = vec![SmallVec::new(); tours.graph.order];
        let mut cover = Self { tours, links, ends: None, random: Random::new(seed) };
        for &[a, b] in circuits {
            cover.link(a, b);
        }
        if !tours.ends.closed {
            cover.cut_ends_free();
        }
        // After some failures, the circuits are disturbed a little.
        for _ in 0..seed / 8 {
            let [a, b] = circuits[cover.random.below(circuits.len())];
            cover.unlink(a, b);
        }
        for vertex in 0..tours.graph.order as u32 {
            while cover.lacks_a_link(vertex) {
                if !cover.add_link_at(vertex, budget)? {
                    return Ok(None);
                }
            }
        }
        cover.join_circuits(budget)?;
        let route = cover.route_from(cover.start());
        Ok((route.len() == tours.graph.order).then_some(route))
    }

    fn start(&self) -> u32 {
        self.ends.map_or(0, |[start, _]| start)
    }

    fn link(&mut self, a: u32, b: u32) {
        self.links[a as usize].push(b);
        self.links[b as usize].push(a);
    }

    fn unlink(&mut self, a: u32, b: u32) {
        self.links[a as usize].retain(|other| *other != b);
        self.links[b as usize].retain(|other| *other != a);
    }

    fn lacks_a_link(&self, vertex: u32) -> bool {
        let is_end = self.ends.is_some_and(|ends| ends.contains(&vertex));
        self.links[vertex as usize].len() < if is_end { 1 } else { 2 }
    }

    /// An end that is not given is chosen along a circuit from the other, where that can be.
    fn cut_ends_free(&mut self) {
        let [starts, ends] = self.tours.possible_ends();
        let mut choose = |candidates: &[u32], other: Option<u32>| {
            let linked = other.into_iter().flat_map(|other| &self.links[other as usize]).copied();
            let mut chosen: Vec<u32> = linked.filter(|cell| candidates.contains(cell)).collect();
            if chosen.is_empty() {
                chosen.extend(candidates.iter().filter(|&&cell| Some(cell) != other));
            }
            chosen[self.random.below(chosen.len())]
        };
        let start = choose(&starts, self.tours.ends.end);
        let end = choose(&ends, Some(start));
        self.ends = Some([start, end]);
        for (end, other) in [(start, end), (end, start)] {
            if let [a, b] = self.links[end as usize][..] {
                let takes_a = a == other || (b != other && self.random.below(2) == 0);
                self.unlink(end, if takes_a { a } else { b });
            }
        }
    }

    /// Searches breadth first for a path that goes in turn by a new move and by a link, and ends on
    /// another vertex that lacks one. Exchanging the two kinds along it adds a link at both ends.
    fn add_link_at(&mut self, root: u32, budget: &Budget) -> Stoppable<bool> {
        let mut came_from = vec![NONE; self.links.len()];
        came_from[root as usize] = root;
        let mut queue = vec![root];
        let mut done = 0;
        while let Some(&from) = queue.get(done) {
            budget.check()?;
            let mut moves: SmallVec<[u32; 8]> = self.tours.adjacency.targets(from).collect();
            moves.retain(|to| came_from[*to as usize] == NONE);
            moves.retain(|to| !self.links[from as usize].contains(to));
            self.random.shuffle(&mut moves);
            for to in moves {
                came_from[to as usize] = from;
                if self.lacks_a_link(to) {
                    self.exchange_back_from(to, &came_from);
                    return Ok(true);
                }
                for &next in &self.links[to as usize] {
                    if came_from[next as usize] == NONE {
                        came_from[next as usize] = to;
                        queue.push(next);
                    }
                }
            }
            done += 1;
        }
        Ok(false)
    }

    fn exchange_back_from(&mut self, mut vertex: u32, came_from: &[u32]) {
        loop {
            let before = came_from[vertex as usize];
            let earlier = came_from[before as usize];
            // Only the root comes from itself. It gains a link, and gives up none.
            if earlier == before {
                return self.link(before, vertex);
            }
            self.unlink(before, earlier);
            self.link(before, vertex);
            vertex = earlier;
        }
    }

    /// Along the links, until the route ends or would close.
    fn route_from(&self, start: u32) -> Vec<u32> {
        let mut route = vec![start];
        loop {
            let before = route.iter().nth_back(1);
            let links = &self.links[route[route.len() - 1] as usize];
            match links.iter().find(|&next| Some(next) != before) {
                Some(&next) if next != start => route.push(next),
                _ => return route,
            }
        }
    }

    /// Grows one route, by taking in each circuit that runs beside it.
    fn join_circuits(&mut self, budget: &Budget) -> Stoppable<()> {
        let mut pending = self.route_from(self.start());
        self.random.shuffle(&mut pending);
        let mut is_taken = vec![false; self.links.len()];
        for &vertex in &pending {
            is_taken[vertex as usize] = true;
        }
        while let Some(a) = pending.pop() {
            budget.check()?;
            let Some([b, c, d]) = self.crossing_at(a, &is_taken) else { continue };
            let circuit = self.route_from(c);
            for &vertex in &circuit {
                is_taken[vertex as usize] = true;
            }
            pending.extend(circuit.into_iter().chain([a, b]));
            self.unlink(a, b);
            self.unlink(c, d);
            self.link(a, c);
            self.link(b, d);
        }
        Ok(())
    }

    /// A link from `a` to b, and one from c to d in a circuit not yet taken, such that there are
    /// moves from `a` to c and from b to d.
    fn crossing_at(&self, a: u32, is_taken: &[bool]) -> Option<[u32; 3]> {
        let links = |vertex: u32| self.links[vertex as usize].iter().copied();
        let outside = self.tours.adjacency.targets(a).filter(|&c| !is_taken[c as usize]);
        let mut crossings =
            outside.flat_map(|c| links(a).flat_map(move |b| links(c).map(move |d| [b, c, d])));
        crossings.find(|&[b, _, d]| self.tours.adjacency.leads(b, d))
    }
}
