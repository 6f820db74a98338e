//! Layouts in which some vertices stand on a circle, and each other one at the mean of its
//! neighbors (Tutte, 1963).
//!
//! If the circle is a face of a polyhedron, no edges cross. If it is a cycle of a symmetry of the
//! graph, the picture can be turned onto itself, as the usual one of Petersen's graph can.

use std::collections::BTreeSet;
use std::f64::consts::TAU;

use super::{Part, Point, least_gap};
use crate::limits::{self, Stoppable};
use crate::math::permutation::Permutation;
use crate::math::random::Random;

const ROUNDS: usize = 200;
const SAMPLES: usize = 60;
/// In steps of the search for one symmetry.
const PATIENCE: usize = 2000;
const MOST_RINGS: usize = 8;
const MOST_ROTATIONS: usize = 80;
const MOST_FACES: usize = 40;

pub struct Rings {
    pub points: Vec<Point>,
    /// The parts of a turn by which it goes onto itself.
    pub fold: usize,
}

fn barycentric(part: &Part, outer: &[usize]) -> Stoppable<Vec<Point>> {
    limits::spend(ROUNDS * part.edges.len())?;
    let mut points = vec![Point::default(); part.order()];
    for (&vertex, point) in outer.iter().zip(ring(outer.len())) {
        points[vertex] = point.unit();
    }
    let inner: Vec<_> = (0..part.order()).filter(|vertex| !outer.contains(vertex)).collect();
    for _ in 0..ROUNDS {
        for &vertex in &inner {
            points[vertex] = Point::mean(part.neighbors[vertex].iter().map(|&it| points[it]));
        }
    }
    Ok(points)
}

/// The mean crowds the middle, so this gives the circles that the points lie on even gaps.
fn evened(points: &[Point]) -> Vec<Point> {
    let level = |point: &Point| (point.length() * 1000.0).round() as u32;
    let levels: BTreeSet<_> = points.iter().map(level).filter(|&level| level > 0).collect();
    let radius = |point: &Point| levels.range(..=level(point)).count() as f64 / levels.len() as f64;
    points.iter().map(|point| point.unit() * radius(point)).collect()
}

/// At the size that sets the nearest two well apart; `None` if that would be huge.
fn spread(points: Vec<Point>) -> Option<Vec<Point>> {
    let stretch = 0.8 / least_gap(&points);
    let largest = 1.0 + 0.9 * (points.len() as f64).sqrt();
    (stretch <= largest).then(|| points.into_iter().map(|point| point * stretch).collect())
}

/// Layouts with this cycle outside, as they come and with even gaps.
fn around(part: &Part, outer: &[usize]) -> Stoppable<impl Iterator<Item = Vec<Point>> + use<>> {
    let points = barycentric(part, outer)?;
    let even = evened(&points);
    let halfway = points.iter().zip(&even).map(|(&a, &b)| (a + b) * 0.5).collect();
    Ok([even, halfway, points].into_iter().filter_map(spread))
}

/// Some map of the vertices that keeps all distances, by backtracking in a random order.
fn random_symmetry(distances: &[Vec<usize>], random: &mut Random) -> Option<Permutation> {
    let order = distances.len();
    let mut candidates: Vec<_> = (0..order).collect();
    random.shuffle(&mut candidates);
    // Near vertices constrain each other most, so they are taken together.
    let mut vertices: Vec<_> = (0..order).collect();
    vertices.sort_by_key(|&vertex| distances[0][vertex]);
    // For each vertex so far, the place of its image among the candidates.
    let mut chosen: Vec<usize> = Vec::new();
    let mut from = 0;
    for _ in 0..PATIENCE {
        let Some(&vertex) = vertices.get(chosen.len()) else {
            let mut images = vec![0; order];
            for (&vertex, &place) in vertices.iter().zip(&chosen) {
                images[vertex] = candidates[place] as u32;
            }
            return Some(Permutation::from_images(images));
        };
        let fits = |&place: &usize| {
            let from_image = &distances[candidates[place]];
            let mut earlier = vertices.iter().zip(&chosen);
            earlier.all(|(&other, &its)| distances[vertex][other] == from_image[candidates[its]])
        };
        from = match (from..order).find(fits) {
            Some(place) => {
                chosen.push(place);
                0
            }
            None => chosen.pop()? + 1,
        };
    }
    None
}

/// The cycles of a symmetry that a rotation can show: all of one length, but for a vertex that may
/// stay in the middle.
fn as_rotation(symmetry: &Permutation, order: usize) -> Option<Vec<Vec<usize>>> {
    let vertices = |cycle: Vec<u32>| cycle.into_iter().map(|vertex| vertex as usize).collect();
    let cycles: Vec<Vec<_>> = symmetry.cycles().into_iter().map(vertices).collect();
    let fold = cycles.first()?.len();
    let is_even = cycles.iter().all(|cycle| cycle.len() == fold);
    let stays = order - cycles.iter().map(Vec::len).sum::<usize>();
    (is_even && fold >= 3 && stays <= 1 && cycles.len() <= MOST_RINGS).then_some(cycles)
}

/// Each as its cycles, the longest first.
fn rotations(part: &Part) -> Stoppable<Vec<Vec<Vec<usize>>>> {
    let order = part.order();
    let distances: Vec<_> = (0..order).map(|vertex| part.distances_from(vertex)).collect();
    let mut random = Random::new(0);
    let mut found = BTreeSet::new();
    for _ in 0..SAMPLES {
        limits::spend(order * order)?;
        let Some(symmetry) = random_symmetry(&distances, &mut random) else { break };
        let mut power = symmetry.clone();
        for _ in 1..order {
            found.extend(as_rotation(&power, order));
            power = power.then(&symmetry);
        }
    }
    // The vertices in their own order, which chance would seldom give.
    let is_kept = |&[a, b]: &[usize; 2]| distances[(a + 1) % order][(b + 1) % order] == 1;
    if part.edges.iter().all(is_kept) {
        found.insert(vec![(0..order).collect()]);
    }
    let mut found: Vec<_> = found.into_iter().collect();
    found.sort_by_key(Vec::len);
    let of_one_fold = found.chunk_by(|a, b| a.len() == b.len());
    Ok(of_one_fold.flat_map(|alike| alike.iter().take(MOST_ROTATIONS).cloned()).collect())
}

/// Two cycles by turns on one circle, in each way that keeps the symmetry.
fn interleaved(order: usize, first: &[usize], second: &[usize]) -> Vec<Vec<Point>> {
    let fold = first.len();
    let circle = ring(2 * fold);
    let layout = |offset: usize| {
        let mut points = vec![Point::default(); order];
        for place in 0..fold {
            points[first[place]] = circle[2 * place].unit();
            points[second[(place + offset) % fold]] = circle[2 * place + 1].unit();
        }
        spread(points)
    };
    (0..fold).filter_map(layout).collect()
}

/// The layouts that a rotation keeps.
pub fn symmetric(part: &Part) -> Stoppable<Vec<Rings>> {
    let mut layouts = Vec::new();
    for cycles in rotations(part)? {
        let fold = cycles[0].len();
        for outer in &cycles {
            layouts.extend(around(part, outer)?.map(|points| Rings { points, fold }));
        }
        if let [first, second] = &cycles[..] {
            let on_one_circle = interleaved(part.order(), first, second);
            layouts.extend(on_one_circle.into_iter().map(|points| Rings { points, fold }));
        }
    }
    Ok(layouts)
}

/// The shortest cycle through an edge, which in a polyhedron is most often a face.
fn cycle_through(part: &Part, [from, to]: [usize; 2]) -> Option<Vec<usize>> {
    let mut before = vec![None; part.order()];
    let mut reached = vec![from];
    let mut done = 0;
    while let Some(&vertex) = reached.get(done) {
        done += 1;
        for &next in &part.neighbors[vertex] {
            if next != from && before[next].is_none() && [vertex, next] != [from, to] {
                before[next] = Some(vertex);
                reached.push(next);
            }
        }
    }
    before[to]?;
    Some(std::iter::successors(Some(to), |&vertex| before[vertex]).collect())
}

/// Layouts with a short cycle outside.
pub fn round_faces(part: &Part) -> Stoppable<Vec<Vec<Point>>> {
    let mut layouts = Vec::new();
    for cycle in part.edges.iter().take(MOST_FACES).filter_map(|&edge| cycle_through(part, edge)) {
        layouts.extend(around(part, &cycle)?);
    }
    Ok(layouts)
}

/// Points one apart on a circle, clockwise from the top. An even number has a level side there.
pub fn ring(count: usize) -> Vec<Point> {
    let radius = if count > 1 { 0.5 / (TAU / 2.0 / count as f64).sin() } else { 0.0 };
    let start = if count.is_multiple_of(2) { 0.75 - 0.5 / count as f64 } else { 0.75 };
    let angle = |place: usize| TAU * (start + place as f64 / count as f64);
    (0..count).map(|place| Point::at_angle(angle(place)) * radius).collect()
}
