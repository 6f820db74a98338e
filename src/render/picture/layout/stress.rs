//! Places a graph's vertices so that distances on the page follow distances in the graph, by
//! stochastic descent on the stress (Zheng, Pawar and Goodman, 2018).

use super::{Part, Point, bounds, least_gap};
use crate::limits::{self, Stoppable};
use crate::math::random::Random;

/// In lengths of an edge: a narrow layout that is longer stands upright.
const WIDEST: f64 = 10.0;
const ROUNDS: usize = 30;
/// Parallel edges pull harder than one. They are drawn as a lens, for which all is spread wider.
const LENGTH_OF_PARALLEL: f64 = 0.7;
const SPREAD_FOR_PARALLEL: f64 = 1.35;

/// Two vertices, and how far apart they should be, in lengths of an edge.
#[derive(Clone, Copy)]
struct Pair {
    a: u32,
    b: u32,
    distance: f64,
}

/// So many layouts, from different random starts.
pub fn layouts(part: &Part, count: usize) -> Stoppable<Vec<Vec<Point>>> {
    let mut pairs = Vec::new();
    for source in 0..part.order() {
        limits::spend(part.edges.len() + part.order())?;
        for (other, &steps) in part.distances_from(source)[..source].iter().enumerate() {
            let is_parallel = steps == 1 && part.parallel.contains(&[other, source]);
            let distance = if is_parallel { LENGTH_OF_PARALLEL } else { steps as f64 };
            pairs.push(Pair { a: source as u32, b: other as u32, distance });
        }
    }
    // A fixed seed gives a graph the same picture every time.
    let mut random = Random::new(0);
    (0..count).map(|_| minimize_stress(part.order(), &mut pairs, &mut random)).collect()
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
        random.shuffle(pairs);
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
    let spread = (0.8 / least_gap(&points)).clamp(1.0, 2.5);
    Ok(points.into_iter().map(|point| point * spread).collect())
}

/// Turned as a book would set it: with its edges level and upright if they make a grid; else with a
/// line of symmetry across the page; else with its longest extent so.
pub fn leveled(points: &[Point], part: &Part) -> Vec<Point> {
    let middle = Point::mean(points.iter().copied());
    let offsets: Vec<_> = points.iter().map(|&point| point - middle).collect();
    let longest = mean_direction(offsets.iter().copied(), 2.0).0;
    let edges = part.edges.iter().map(|&[a, b]| (points[a] - points[b]).unit());
    let (grid, agreement) = mean_direction(edges, 4.0);
    let axis = match mirror_line(&offsets, part) {
        _ if agreement > 0.8 && grid.dot(longest).abs() > 0.7 => grid,
        _ if agreement > 0.8 => grid.perpendicular(),
        Some(line) => line,
        None => longest,
    };
    let mut turned: Vec<_> =
        offsets.iter().map(|it| Point(it.dot(axis), it.dot(axis.perpendicular()))).collect();
    // The first vertices go to the left and to the top, where reading starts.
    let flip = |along: fn(&Point) -> f64| {
        -turned.iter().map(along).find(|offset| offset.abs() > 0.1).unwrap_or(-1.0).signum()
    };
    let flips = Point(flip(|point| point.0), flip(|point| point.1));
    let spread = if part.parallel.is_empty() { 1.0 } else { SPREAD_FOR_PARALLEL };
    for point in &mut turned {
        *point = Point(point.0 * flips.0, point.1 * flips.1) * spread;
    }
    // A page has more room downwards.
    let (_, size) = bounds(&turned);
    if size.0 > WIDEST.max(2.5 * size.1) {
        return turned.into_iter().map(|Point(across, down)| Point(down, across)).collect();
    }
    turned
}

/// The mean direction of some vectors, where those that differ by a `fold`-th of a turn count as
/// one; and from 0 to 1, how well they agree on it.
fn mean_direction(vectors: impl Iterator<Item = Point>, fold: f64) -> (Point, f64) {
    let mut sum = Point::default();
    let mut weight = f64::MIN_POSITIVE;
    for vector in vectors {
        sum = sum + Point::at_angle(fold * vector.1.atan2(vector.0)) * vector.dot(vector);
        weight += vector.dot(vector);
    }
    (Point::at_angle(sum.1.atan2(sum.0) / fold), sum.length() / weight)
}

/// In a small layout, a line of symmetry through the middle and the first vertex that has one.
fn mirror_line(offsets: &[Point], part: &Part) -> Option<Point> {
    const MOST_VERTICES: usize = 7;
    if offsets.len() > MOST_VERTICES {
        return None;
    }
    let is_mirror = |line: &Point| {
        offsets.iter().all(|&point| {
            let image = *line * (2.0 * point.dot(*line)) - point;
            offsets.iter().any(|&other| (other - image).length() < 0.1)
        })
    };
    let mut vertices: Vec<_> = (0..offsets.len()).collect();
    // The busiest first, since the picture is built round it.
    let parallels = |vertex: usize| part.parallel.iter().filter(|it| it.contains(&vertex)).count();
    vertices
        .sort_by_key(|&vertex| std::cmp::Reverse(part.neighbors[vertex].len() + parallels(vertex)));
    let off_center =
        vertices.into_iter().map(|vertex| offsets[vertex]).filter(|it| it.length() > 0.1);
    off_center.map(Point::unit).find(is_mirror)
}
