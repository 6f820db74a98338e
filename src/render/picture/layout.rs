//! Places a graph's vertices so that distances on the page follow distances in the graph, by
//! stochastic descent on the stress (Zheng, Pawar and Goodman, 2018). Of several tries and a plain
//! circle, the least tangled is kept.

use std::collections::VecDeque;
use std::f64::consts::TAU;

use super::canvas::Point;
use crate::limits::{self, Stoppable};
use crate::math::graph::Graph;
use crate::math::random::Random;
use crate::math::sorting::StableSort;

const ROUNDS: usize = 30;
/// In lengths of an edge: nearer than this, a vertex seems to lie on it.
pub const CLEARANCE: f64 = 0.22;

/// Points one apart on a circle, clockwise from the top.
pub fn ring(count: usize) -> Vec<Point> {
    let radius = if count > 1 { 0.5 / (TAU / 2.0 / count as f64).sin() } else { 0.0 };
    let start = if count == 2 { 0.5 } else { 0.75 };
    (0..count)
        .map(|place| Point::at_angle(TAU * (start + place as f64 / count as f64)) * radius)
        .collect()
}

pub fn lies_on(point: Point, from: Point, to: Point) -> bool {
    let (along, offset) = ((to - from).unit(), point - from);
    (0.01..(to - from).length() - 0.01).contains(&offset.dot(along))
        && offset.dot(along.across()).abs() < CLEARANCE
}

pub fn layout(graph: &Graph) -> Stoppable<Vec<Point>> {
    let mut edges: Vec<_> = graph
        .edges
        .iter()
        .filter(|[a, b]| a != b)
        .map(|&[a, b]| [a.min(b) as usize, a.max(b) as usize])
        .collect();
    edges.stable_sort();
    edges.dedup();
    let (mut pairs, mut random) = (distances(graph)?, Random::new(0));
    if graph.order > 80 || edges.len() > 400 {
        let is_dense = edges.len() * 4 > graph.order * graph.order;
        return if is_dense {
            Ok(ring(graph.order))
        } else {
            settle(graph.order, &mut pairs, &mut random)
        };
    }
    let tries = (0..24)
        .map(|_| settle(graph.order, &mut pairs, &mut random))
        .collect::<Stoppable<Vec<_>>>()?;
    // A large circle is tidy, but shows nothing of a graph's shape.
    let circle = Some(ring(graph.order)).filter(|_| {
        edges.len() >= graph.order
            && (graph.order <= 6 || edges.len() * 4 > graph.order * graph.order)
    });
    Ok(circle
        .into_iter()
        .chain(tries)
        .min_by_key(|points| tangle(points, &edges))
        .unwrap_or_default())
}

/// For each two vertices. Those in different parts are set a little farther apart than any others.
fn distances(graph: &Graph) -> Stoppable<Vec<(u32, u32, f64)>> {
    let (adjacency, mut pairs) = (graph.adjacency_both_ways(), Vec::new());
    for source in 0..graph.order {
        limits::spend(graph.edges.len() + graph.order)?;
        let (mut steps, mut queue) = (vec![0.0; graph.order], VecDeque::from([source]));
        while let Some(vertex) = queue.pop_front() {
            for next in adjacency.exits(vertex).iter().map(|exit| exit.to as usize) {
                if next != source && steps[next] == 0.0 {
                    steps[next] = steps[vertex] + 1.0;
                    queue.push_back(next);
                }
            }
        }
        pairs.extend((0..source).map(|other| (source as u32, other as u32, steps[other])));
    }
    let apart = pairs.iter().map(|pair| pair.2).fold((graph.order as f64).sqrt(), f64::max);
    pairs.iter_mut().filter(|pair| pair.2 == 0.0).for_each(|pair| pair.2 = apart);
    Ok(pairs)
}

fn settle(
    order: usize,
    pairs: &mut [(u32, u32, f64)],
    random: &mut Random,
) -> Stoppable<Vec<Point>> {
    let mut points: Vec<_> = (0..order).map(|_| Point(random.unit(), random.unit())).collect();
    let first_step = pairs.iter().map(|pair| pair.2 * pair.2).fold(1.0, f64::max);
    for round in 0..ROUNDS {
        limits::spend(pairs.len())?;
        let step = first_step * (0.02 / first_step).powf(round as f64 / (ROUNDS - 1) as f64);
        (1..pairs.len()).rev().for_each(|last| pairs.swap(last, random.below(last + 1)));
        for &(a, b, wanted) in &*pairs {
            let (a, b) = (a as usize, b as usize);
            let between = points[a] - points[b];
            let pull = between.unit()
                * ((between.length() - wanted) / 2.0 * (step / (wanted * wanted)).min(1.0));
            (points[a], points[b]) = (points[a] - pull, points[b] + pull);
        }
    }
    let nearest = pairs
        .iter()
        .map(|&(a, b, _)| (points[a as usize] - points[b as usize]).length())
        .fold(1.0, f64::min);
    Ok(laid_flat(&points, (0.8 / nearest).clamp(1.0, 2.5)))
}

/// Turned so that their longest extent runs across the page, and spread out.
fn laid_flat(points: &[Point], spread: f64) -> Vec<Point> {
    let middle = points.iter().fold(Point::default(), |sum, &point| sum + point)
        * (points.len() as f64).recip();
    let offsets = points.iter().map(|&point| point - middle);
    let squared = offsets
        .clone()
        .fold(Point::default(), |sum, Point(x, y)| sum + Point(x * x - y * y, 2.0 * x * y));
    let axis = Point::at_angle(squared.1.atan2(squared.0) / 2.0);
    offsets.map(|offset| Point(offset.dot(axis), offset.dot(axis.across())) * spread).collect()
}

fn tangle(points: &[Point], edges: &[[usize; 2]]) -> usize {
    let parts = |[a, b]: [usize; 2], [c, d]: [usize; 2]| {
        let side = |point: usize| (points[point] - points[a]).dot((points[b] - points[a]).across());
        side(c) * side(d) < -1e-9
    };
    let crossings = edges.iter().flat_map(|&one| {
        edges.iter().filter(move |&&other| one < other && parts(one, other) && parts(other, one))
    });
    let overlaps = edges.iter().flat_map(|&[a, b]| {
        points.iter().filter(move |&&point| lies_on(point, points[a], points[b]))
    });
    let crowded =
        points.iter().flat_map(|&a| points.iter().filter(move |&&b| (a - b).length() < 0.5));
    crossings.count() + 3 * overlaps.count() + 3 * crowded.count()
}
