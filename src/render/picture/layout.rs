//! Places a graph's vertices so that distances on the page follow distances in the graph, by
//! stochastic descent on the stress (Zheng, Pawar and Goodman, 2018). Of several tries and a plain
//! circle, the least cluttered is kept.

use std::collections::VecDeque;
use std::f64::consts::TAU;

use super::canvas::Point;
use crate::limits::{self, Stoppable};
use crate::math::graph::Graph;
use crate::math::random::Random;
use crate::math::sorting::StableSort;

const ROUNDS: usize = 30;
const TRIES: usize = 24;
/// In lengths of an edge: nearer than this, a vertex seems to lie on it.
pub const CLEARANCE: f64 = 0.22;

/// Two vertices, and how far apart they should be, in lengths of an edge.
#[derive(Clone, Copy)]
struct Pair {
    a: u32,
    b: u32,
    distance: f64,
}

/// Points one apart on a circle, clockwise from the top.
pub fn ring(count: usize) -> Vec<Point> {
    let radius = if count > 1 { 0.5 / (TAU / 2.0 / count as f64).sin() } else { 0.0 };
    // Two points look better side by side.
    let start = if count == 2 { 0.5 } else { 0.75 };
    let angle = |place: usize| TAU * (start + place as f64 / count as f64);
    (0..count).map(|place| Point::at_angle(angle(place)) * radius).collect()
}

/// Whether a point seems to lie on a segment. Its own ends do not.
pub fn lies_on(point: Point, from: Point, to: Point) -> bool {
    let along = (to - from).unit();
    let offset = point - from;
    let between_ends = 0.01..(to - from).length() - 0.01;
    between_ends.contains(&offset.dot(along)) && offset.dot(along.perpendicular()).abs() < CLEARANCE
}

/// Without loops, directions or repeats.
fn simple_edges(graph: &Graph) -> Vec<[usize; 2]> {
    let proper = graph.edges.iter().filter(|[a, b]| a != b);
    let mut edges: Vec<_> = proper.map(|&[a, b]| [a.min(b) as usize, a.max(b) as usize]).collect();
    edges.stable_sort();
    edges.dedup();
    edges
}

pub fn layout(graph: &Graph) -> Stoppable<Vec<Point>> {
    let order = graph.order;
    let edges = simple_edges(graph);
    let mut pairs = distances(graph)?;
    // A fixed seed gives a graph the same picture every time.
    let mut random = Random::new(0);
    let is_dense = edges.len() * 4 > order * order;
    // Judging a layout takes quadratic time, so a large graph gets only one.
    if order > 80 || edges.len() > 400 {
        return if is_dense {
            Ok(ring(order))
        } else {
            minimize_stress(order, &mut pairs, &mut random)
        };
    }
    let mut candidates = Vec::new();
    // A large circle is tidy, but shows nothing of a graph's shape. It comes first, to win a tie.
    if edges.len() >= order && (order <= 6 || is_dense) {
        candidates.push(ring(order));
    }
    for _ in 0..TRIES {
        candidates.push(minimize_stress(order, &mut pairs, &mut random)?);
    }
    let best = candidates.into_iter().min_by_key(|points| clutter(points, &edges));
    Ok(best.expect("there were several tries"))
}

/// For each two vertices. Those in different parts are set a little farther apart than any others.
fn distances(graph: &Graph) -> Stoppable<Vec<Pair>> {
    const UNREACHED: f64 = 0.0;
    let adjacency = graph.adjacency_both_ways();
    let mut pairs = Vec::new();
    for source in 0..graph.order {
        limits::spend(graph.edges.len() + graph.order)?;
        let mut steps = vec![UNREACHED; graph.order];
        let mut queue = VecDeque::from([source]);
        while let Some(vertex) = queue.pop_front() {
            for next in adjacency.exits(vertex).iter().map(|exit| exit.to as usize) {
                if next != source && steps[next] == UNREACHED {
                    steps[next] = steps[vertex] + 1.0;
                    queue.push_back(next);
                }
            }
        }
        for (other, &distance) in steps[..source].iter().enumerate() {
            pairs.push(Pair { a: source as u32, b: other as u32, distance });
        }
    }
    let least_apart = (graph.order as f64).sqrt();
    let apart = pairs.iter().map(|pair| pair.distance).fold(least_apart, f64::max);
    for pair in &mut pairs {
        if pair.distance == UNREACHED {
            pair.distance = apart;
        }
    }
    Ok(pairs)
}

/// From random places, moves each pair in turn towards its distance, by steps that shrink.
fn minimize_stress(order: usize, pairs: &mut [Pair], random: &mut Random) -> Stoppable<Vec<Point>> {
    let mut points: Vec<_> = (0..order).map(|_| Point(random.unit(), random.unit())).collect();
    // Large enough that in the first round even the farthest pair moves all the way.
    let first_step = pairs.iter().map(|pair| pair.distance * pair.distance).fold(1.0, f64::max);
    for round in 0..ROUNDS {
        limits::spend(pairs.len())?;
        let progress = round as f64 / (ROUNDS - 1) as f64;
        let step = first_step * (0.02 / first_step).powf(progress);
        // The shuffle of Fisher and Yates.
        for last in (1..pairs.len()).rev() {
            pairs.swap(last, random.below(last + 1));
        }
        for &Pair { a, b, distance } in &*pairs {
            let [a, b] = [a, b].map(|vertex| vertex as usize);
            let between = points[a] - points[b];
            let excess = between.length() - distance;
            // Near pairs weigh more, and none overshoots.
            let share = (step / (distance * distance)).min(1.0);
            let pull = between.unit() * (excess / 2.0 * share);
            points[a] = points[a] - pull;
            points[b] = points[b] + pull;
        }
    }
    let gap = |pair: &Pair| (points[pair.a as usize] - points[pair.b as usize]).length();
    let nearest = pairs.iter().map(gap).fold(1.0, f64::min);
    let spread = (0.8 / nearest).clamp(1.0, 2.5);
    Ok(along_principal_axis(&points, spread))
}

/// Turned so that their longest extent runs across the page, and spread out.
fn along_principal_axis(points: &[Point], spread: f64) -> Vec<Point> {
    let sum = points.iter().fold(Point::default(), |sum, &point| sum + point);
    let middle = sum * (points.len() as f64).recip();
    let offsets = points.iter().map(|&point| point - middle);
    // Squaring as complex numbers doubles each angle, so opposite offsets add and do not cancel.
    let square = |Point(x, y)| Point(x * x - y * y, 2.0 * x * y);
    let squares = offsets.clone().map(square).fold(Point::default(), |sum, square| sum + square);
    let axis = Point::at_angle(squares.1.atan2(squares.0) / 2.0);
    offsets
        .map(|offset| Point(offset.dot(axis), offset.dot(axis.perpendicular())) * spread)
        .collect()
}

/// A penalty for edges that cross, vertices that lie on edges, and vertices that are too near.
fn clutter(points: &[Point], edges: &[[usize; 2]]) -> usize {
    // Two segments cross when each has the other's ends on opposite sides of it.
    let separates = |[a, b]: [usize; 2], [c, d]: [usize; 2]| {
        let side =
            |point: usize| (points[point] - points[a]).dot((points[b] - points[a]).perpendicular());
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
    let mut crowded = 0;
    for &point in points {
        crowded += points.iter().filter(|&&other| (point - other).length() < 0.5).count();
    }
    crossings + 3 * overlaps + 3 * crowded
}
