//! Places a graph's vertices as a textbook would. Each connected part is laid out by itself: a tree
//! hangs from its root, and for any other graph several layouts are made and the clearest is kept.

mod quality;
mod rings;
mod stress;
mod tree;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use quality::Quality;
pub use quality::{least_gap, lies_on};
pub use rings::ring;

use super::canvas::Point;
use crate::limits::{self, Stoppable};
use crate::math::graph::Graph;

const TRIES: usize = 24;
/// Judging a layout takes quadratic time, so a larger graph gets only one.
const MOST_JUDGED: [usize; 2] = [80, 400];
const MOST_ON_RINGS: [usize; 2] = [60, 100];

/// A connected part of a graph, without loops, directions or repeats.
struct Part {
    neighbors: Vec<Vec<usize>>,
    /// Each with its lesser end first.
    edges: Vec<[usize; 2]>,
    /// Those that the graph has several times.
    parallel: BTreeSet<[usize; 2]>,
    /// The only vertex that no arrow enters, or else the only one that none leaves.
    source_or_sink: Option<usize>,
}

impl Part {
    fn new(graph: &Graph) -> Self {
        let proper = || graph.edges.iter().filter(|[a, b]| a != b);
        let mut edges = BTreeSet::new();
        let mut parallel = BTreeSet::new();
        for edge in proper().map(|&[a, b]| [a.min(b) as usize, a.max(b) as usize]) {
            if !edges.insert(edge) && !graph.directed {
                parallel.insert(edge);
            }
        }
        let mut neighbors = vec![Vec::new(); graph.order];
        for &[a, b] in &edges {
            neighbors[a].push(b);
            neighbors[b].push(a);
        }
        let only_one_never_at = |end: usize| {
            let met: BTreeSet<_> = proper().map(|edge| edge[end] as usize).collect();
            let is_only = graph.directed && met.len() + 1 == graph.order;
            (0..graph.order).find(|vertex| is_only && !met.contains(vertex))
        };
        let source_or_sink = only_one_never_at(1).or_else(|| only_one_never_at(0));
        Self { neighbors, edges: edges.into_iter().collect(), parallel, source_or_sink }
    }

    fn order(&self) -> usize {
        self.neighbors.len()
    }

    fn is_within(&self, [vertices, edges]: [usize; 2]) -> bool {
        self.order() <= vertices && self.edges.len() <= edges
    }

    fn distances_from(&self, source: usize) -> Vec<usize> {
        let mut distances = vec![usize::MAX; self.order()];
        distances[source] = 0;
        let mut reached = vec![source];
        let mut done = 0;
        while let Some(&vertex) = reached.get(done) {
            done += 1;
            for &next in &self.neighbors[vertex] {
                if distances[next] == usize::MAX {
                    distances[next] = distances[vertex] + 1;
                    reached.push(next);
                }
            }
        }
        distances
    }

    /// The two sides of a complete bipartite graph, one above the other.
    fn in_two_rows(&self) -> Option<Vec<Point>> {
        let sides: Vec<_> = self.distances_from(0).into_iter().map(|steps| steps % 2).collect();
        let lower: usize = sides.iter().sum();
        let sizes = [self.order() - lower, lower];
        let is_complete = self.edges.len() == sizes[0] * sizes[1]
            && self.edges.iter().all(|&[a, b]| sides[a] != sides[b]);
        let height = 1.2 + 0.1 * sizes[0].max(sizes[1]) as f64;
        let mut placed = [0.0; 2];
        let place = |&side: &usize| {
            placed[side] += 1.0;
            Point(placed[side] - sizes[side] as f64 / 2.0, side as f64 * height)
        };
        // Four vertices make a square.
        (is_complete && self.order() > 4).then(|| sides.iter().map(place).collect())
    }

    fn layout(&self) -> Stoppable<Vec<Point>> {
        if self.edges.len() < self.order() {
            return Ok(tree::layout(self));
        }
        if let Some(rows) = self.in_two_rows() {
            return Ok(rows);
        }
        let is_dense = self.edges.len() * 4 > self.order() * self.order();
        if !self.is_within(MOST_JUDGED) {
            let loose = || Ok(stress::leveled(&stress::layouts(self, 1)?[0], self));
            return if is_dense { Ok(ring(self.order())) } else { loose() };
        }
        let mut candidates = Vec::new();
        let mut offer = |kind: Kind, points: Vec<Point>| {
            limits::spend(self.edges.len() * self.edges.len())?;
            candidates.push(Candidate { kind, quality: Quality::of(&points, &self.edges), points });
            Ok(())
        };
        for points in stress::layouts(self, TRIES)? {
            offer(Kind::Stress, points)?;
        }
        if self.order() <= 6 || is_dense {
            offer(Kind::Circle, ring(self.order()))?;
        }
        if self.is_within(MOST_ON_RINGS) {
            for rings::Rings { points, fold } in rings::symmetric(self)? {
                offer(Kind::Symmetric { fold }, points)?;
            }
            for points in rings::round_faces(self)? {
                offer(Kind::RoundFace, points)?;
            }
        }
        let least_clutter = candidates.iter().map(|it| it.quality.clutter()).min();
        let least_clutter = least_clutter.expect("there were several tries");
        let best = candidates.into_iter().min_by_key(|it| it.rank(self.order(), least_clutter));
        let best = best.expect("there were several tries");
        Ok(if best.kind == Kind::Stress {
            stress::leveled(&best.points, self)
        } else {
            best.points
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Stress,
    /// All the vertices in their order.
    Circle,
    Symmetric {
        fold: usize,
    },
    RoundFace,
}

/// From the best.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Grade {
    /// A cycle or a wheel.
    OneRing,
    /// No edges cross, and they have much the same length.
    EvenAndPlane,
    SymmetricAndPlane,
    Plane,
    /// Its symmetry is worth some more crossings than there need be.
    Symmetric,
    Other,
}

struct Candidate {
    kind: Kind,
    points: Vec<Point>,
    quality: Quality,
}

impl Candidate {
    /// Less is better.
    fn rank(&self, order: usize, least_clutter: usize) -> impl Ord + use<> {
        let Quality { crossings, overlaps, extent } = self.quality;
        let is_plane = crossings == 0 && overlaps == 0;
        let is_tolerable = overlaps == 0 && crossings <= 3 * least_clutter + 2;
        let (grade, fold) = match self.kind {
            Kind::Symmetric { fold } if is_plane && fold + 1 >= order => (Grade::OneRing, fold),
            Kind::Stress if is_plane => (Grade::EvenAndPlane, 0),
            Kind::Symmetric { fold } if is_plane => (Grade::SymmetricAndPlane, fold),
            _ if is_plane => (Grade::Plane, 0),
            Kind::Symmetric { fold } if fold >= 5 && is_tolerable => (Grade::Symmetric, fold),
            _ => (Grade::Other, 0),
        };
        // Where edges must cross, a layout round a face only crowds them.
        let is_crowded = self.kind == Kind::RoundFace && !is_plane;
        let size = if self.kind == Kind::Stress { 0 } else { extent };
        (grade, is_crowded, Reverse(fold), self.quality.clutter(), size)
    }
}

/// The top left corner of the box round some points, and its size.
pub fn bounds(points: &[Point]) -> (Point, Point) {
    let corner = |pick: fn(f64, f64) -> f64| {
        let both = |a: Point, b: Point| Point(pick(a.0, b.0), pick(a.1, b.1));
        points.iter().copied().reduce(both).unwrap_or_default()
    };
    (corner(f64::min), corner(f64::max) - corner(f64::min))
}

/// Moves separate figures so that they fill rows, as words do.
pub fn set_in_rows(figures: &mut [Vec<Point>]) {
    let areas = figures.iter().map(|it| bounds(it).1).map(|size| (size.0 + 1.0) * (size.1 + 1.0));
    let row_width = (1.5 * areas.sum::<f64>()).sqrt().max(9.0);
    let mut next = Point::default();
    let mut row_height: f64 = 0.0;
    for figure in figures {
        let (corner, size) = bounds(figure);
        if next.0 > 0.0 && next.0 + size.0 > row_width {
            next = Point(0.0, next.1 + row_height + 1.0);
            row_height = 0.0;
        }
        for point in figure {
            *point = *point - corner + next;
        }
        next.0 += size.0 + 1.0;
        row_height = row_height.max(size.1);
    }
}

/// A point for each vertex, in lengths of an edge.
pub fn layout(graph: &Graph) -> Stoppable<Vec<Point>> {
    let components = graph.components();
    // For each vertex, its component and its place there.
    let mut places = vec![(0, 0); graph.order];
    for (component, vertices) in components.iter().enumerate() {
        for (place, &vertex) in (0u32..).zip(vertices) {
            places[vertex as usize] = (component, place);
        }
    }
    let empty = |vertices: &Vec<u32>| Graph { order: vertices.len(), edges: Vec::new(), ..*graph };
    let mut parts: Vec<_> = components.iter().map(empty).collect();
    for edge in &graph.edges {
        let [(component, from), (_, to)] = edge.map(|end| places[end as usize]);
        parts[component].edges.push([from, to]);
    }
    let figures = parts.iter().map(|part| Part::new(part).layout());
    let mut figures = figures.collect::<Stoppable<Vec<_>>>()?;
    set_in_rows(&mut figures);
    Ok(places.into_iter().map(|(component, place)| figures[component][place as usize]).collect())
}

#[cfg(test)]
mod tests;
