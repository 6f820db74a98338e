//! How easy a layout is to read.

use super::{Point, bounds};

/// In lengths of an edge: nearer than this, a vertex seems to lie on it.
const CLEARANCE: f64 = 0.22;

/// Whether a point seems to lie on a segment. Its own ends do not.
pub fn lies_on(point: Point, from: Point, to: Point) -> bool {
    let along = (to - from).unit();
    let offset = point - from;
    let between_ends = 0.01..(to - from).length() - 0.01;
    between_ends.contains(&offset.dot(along)) && offset.dot(along.perpendicular()).abs() < CLEARANCE
}

/// Between the nearest two points; infinite if there is only one.
pub fn least_gap(points: &[Point]) -> f64 {
    let mut least = f64::INFINITY;
    for (place, &point) in points.iter().enumerate() {
        for &other in &points[..place] {
            least = least.min((point - other).dot(point - other));
        }
    }
    least.sqrt()
}

pub struct Quality {
    pub crossings: usize,
    /// Vertices that lie on edges, and pairs that are too near.
    pub overlaps: usize,
    /// The longer side of the picture, in tenths of an edge.
    pub extent: usize,
}

impl Quality {
    pub fn of(points: &[Point], edges: &[[usize; 2]]) -> Self {
        // Two segments cross when each has the other's ends on opposite sides of it.
        let separates = |[a, b]: [usize; 2], [c, d]: [usize; 2]| {
            let side = |point: usize| {
                (points[point] - points[a]).dot((points[b] - points[a]).perpendicular())
            };
            side(c) * side(d) < -1e-9
        };
        let mut crossings = 0;
        let mut overlaps = 0;
        for (place, &edge) in edges.iter().enumerate() {
            let crosses = |&&other: &&[usize; 2]| separates(edge, other) && separates(other, edge);
            crossings += edges[place + 1..].iter().filter(crosses).count();
            let [from, to] = edge.map(|end| points[end]);
            overlaps += points.iter().filter(|&&point| lies_on(point, from, to)).count();
        }
        for (place, &point) in points.iter().enumerate() {
            overlaps +=
                points[..place].iter().filter(|&&other| (point - other).length() < 0.5).count();
        }
        let (_, size) = bounds(points);
        Self { crossings, overlaps, extent: (size.0.max(size.1) * 10.0).round() as usize }
    }

    pub fn clutter(&self) -> usize {
        self.crossings + 4 * self.overlaps
    }
}
