//! A graph on the terminal: its vertices where a picture has them, and its edges in Braille dots.

use rustc_hash::FxHashMap;

use super::canvas::{Canvas, Pen, width_of};
use super::marks::Marks;
use crate::play::{Place, Spot};
use crate::render::braille::Braille;
use crate::render::color::ORANGE;
use crate::render::picture::vertex_points;
use crate::render::pieces::{clipped, label_of};
use crate::value::{Network, brief};

/// A larger graph would be a blur, so only its route is shown.
const MOST_VERTICES: usize = 60;
const MOST_EDGES: usize = 200;
const LONGEST_NAME: usize = 10;
/// A character has so many dots across and down.
const DOTS: [f64; 2] = [2.0, 4.0];
/// In dots: how far apart parallel edges are, and the longest that an edge is drawn.
const SPREAD: f64 = 9.0;
const LONGEST_EDGE: f64 = 44.0;

type Point = [f64; 2];

fn name(network: &Network, vertex: Place) -> String {
    clipped(&label_of(network.name_of(vertex)), LONGEST_NAME)
}

pub fn draw(
    network: &Network,
    route: &[Place],
    used: &[usize],
    marks: Marks,
    room: [usize; 2],
) -> Canvas {
    let mut canvas = Canvas::default();
    if let Some(points) = placed(network, room) {
        draw_edges(&mut canvas, network, &points, used);
        for (vertex, &point) in points.iter().enumerate() {
            let star = if marks.is_end(vertex) { "★" } else { "" };
            let label = format!("{star}{}", name(network, vertex));
            let [x, y] = character_at(point);
            let x = x.saturating_sub(width_of(&label) / 2 + 1);
            marks.draw_word(&mut canvas, Spot::Place(vertex), x, y, &label);
        }
    }
    // The latest steps, if there is no room for all.
    let mut trail = String::new();
    for &vertex in route.iter().rev() {
        let longer = format!("{} {trail}", name(network, vertex));
        if width_of(&longer) + 12 > room[0] {
            trail = format!("... {trail}");
            break;
        }
        trail = longer;
    }
    if marks.scene.is_some_and(|scene| scene.here.is_some()) {
        canvas.write(0, canvas.height() + 1, &format!("route: {trail}"), Pen::PLAIN);
    }
    canvas
}

/// The point of each vertex; `None` if the names would lie on each other.
fn placed(network: &Network, room: [usize; 2]) -> Option<Vec<Point>> {
    let graph = network.graph();
    if graph.order > MOST_VERTICES || graph.edges.len() > MOST_EDGES {
        return None;
    }
    let widest = (0..graph.order).map(|vertex| width_of(&name(network, vertex))).max()?;
    let room = [room[0], room[1].saturating_sub(2)];
    let points = fitted(&vertex_points(graph).ok()?, widest / 2 + 3, room);
    let collide = |a: Point, b: Point| {
        let [a, b] = [a, b].map(character_at);
        a[1] == b[1] && a[0].abs_diff(b[0]) <= widest
    };
    let is_clear = |vertex: usize| !points[..vertex].iter().any(|&it| collide(it, points[vertex]));
    (0..graph.order).all(is_clear).then_some(points)
}

fn character_at(point: Point) -> [usize; 2] {
    [0, 1].map(|axis| (point[axis] / DOTS[axis]) as usize)
}

/// In dots, which are about square, and each in the middle of a character.
fn fitted(points: &[Point], margin: usize, room: [usize; 2]) -> Vec<Point> {
    let margins = [margin as f64 * DOTS[0], 2.0 * DOTS[1]];
    let least = [0, 1].map(|axis| points.iter().map(|it| it[axis]).fold(f64::MAX, f64::min));
    let scales = [0, 1].map(|axis| {
        let span = points.iter().map(|it| it[axis] - least[axis]).fold(0.0, f64::max);
        let dots = (room[axis] as f64 - 1.0) * DOTS[axis] - 2.0 * margins[axis];
        (dots.max(8.0) / span.max(0.1)).min(LONGEST_EDGE)
    });
    let place = |point: &Point| {
        [0, 1].map(|axis| {
            let dots = margins[axis] + (point[axis] - least[axis]) * scales[axis];
            ((dots / DOTS[axis]).round() + 0.5) * DOTS[axis]
        })
    };
    points.iter().map(place).collect()
}

/// The point at a fraction of the way along an edge that bows so many dots to one side.
fn along([from, to]: [Point; 2], bow: f64, fraction: f64) -> Point {
    let span = [to[0] - from[0], to[1] - from[1]];
    let length = span[0].hypot(span[1]);
    if length == 0.0 {
        // A loop is a circle beside its vertex.
        let radius = 5.0 + bow.abs() / 2.0;
        let (sin, cos) = (fraction * std::f64::consts::TAU).sin_cos();
        return [from[0] + radius * (1.0 - cos), from[1] + radius * sin];
    }
    let aside = 4.0 * bow * fraction * (1.0 - fraction) / length;
    [from[0] + span[0] * fraction - span[1] * aside, from[1] + span[1] * fraction + span[0] * aside]
}

fn draw_edges(canvas: &mut Canvas, network: &Network, points: &[Point], used: &[usize]) {
    const SAMPLES: usize = 240;
    let graph = network.graph();
    let unordered = |[a, b]: [u32; 2]| [a.min(b), a.max(b)];
    // For each character, its dots, and whether a used edge has some of them.
    let mut dots = FxHashMap::<[usize; 2], (Braille, bool)>::default();
    let mut notes = Vec::new();
    for (edge, &ends) in graph.edges.iter().enumerate() {
        let parallels = |edges: &[[u32; 2]]| {
            edges.iter().filter(|&&it| unordered(it) == unordered(ends)).count()
        };
        let rank = parallels(&graph.edges[..edge]) as f64;
        let bow = SPREAD * (rank - (parallels(&graph.edges) - 1) as f64 / 2.0);
        let line = unordered(ends).map(|end| points[end as usize]);
        let is_used = used.contains(&edge);
        for sample in 0..=SAMPLES {
            let point = along(line, bow, sample as f64 / SAMPLES as f64).map(|it| it.max(0.0));
            let [column, row] = [0, 1].map(|axis| (point[axis] % DOTS[axis]) as usize);
            let (braille, has_used_edge) = dots.entry(character_at(point)).or_default();
            braille.raise(row, column);
            *has_used_edge |= is_used;
        }
        let middle = match network.weights() {
            Some(weights) => brief(&weights[edge]),
            None => String::new(),
        };
        notes.push((along(line, bow, 0.5), middle + if is_used { "✓" } else { "" }, is_used));
        if graph.directed {
            let fractions = if ends[0] <= ends[1] { [0.65, 0.7] } else { [0.35, 0.3] };
            let [tail, head] = fractions.map(|fraction| along(line, bow, fraction));
            notes.push((head, arrow(tail, head).to_string(), is_used));
        }
    }
    let pen = |is_used| if is_used { Pen::in_color(ORANGE) } else { Pen::PLAIN };
    for ([x, y], (braille, is_used)) in dots {
        canvas.put(x, y, braille.character(), pen(is_used));
    }
    for (point, text, is_used) in notes {
        let [x, y] = character_at(point);
        canvas.write(x.saturating_sub(width_of(&text) / 2), y, &text, pen(is_used));
    }
}

fn arrow(tail: Point, head: Point) -> char {
    let [right, down] = [0, 1].map(|axis| head[axis] - tail[axis]);
    match right.abs() > down.abs() {
        true if right > 0.0 => '▸',
        true => '◂',
        false if down > 0.0 => '▾',
        false => '▴',
    }
}
