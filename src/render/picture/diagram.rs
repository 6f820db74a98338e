//! Draws a graph whose vertices have their places, with parallel edges and loops apart.

use std::f64::consts::TAU;

use rustc_hash::FxHashMap;
use svg::node::element::Path;
use unicode_width::UnicodeWidthStr;

use super::canvas::{
    ACCENT, Canvas, FOREGROUND, MONOSPACE, Point, circle, css, label, stroke, text_width,
};
use super::layout::lies_on;
use super::names::short_name;
use crate::math::graph::{Adjacency, Graph};
use crate::render::color::{CREAM, Color, INK, ink_on};
use crate::value::Value;

const FONT_SIZE: f64 = 13.0;
const PLAIN_VERTEX: Color = CREAM;

pub struct Diagram<'a> {
    pub graph: &'a Graph,
    /// In lengths of an edge.
    pub points: Vec<Point>,
    /// The lines of each.
    pub names: Vec<Vec<String>>,
    /// For each vertex, if it has one.
    pub colors: Vec<Option<Color>>,
    /// What stands beside each vertex; or nothing at all.
    pub notes: Vec<String>,
    pub vertices: Vertices,
    /// Whether each arrow shares one line with its opposite.
    pub is_two_way: bool,
    pub weights: Option<&'a [Value]>,
    /// The edges that a path takes, in order, each with whether it goes backwards.
    pub route: &'a [(usize, bool)],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Vertices {
    /// With their names inside. No two are much nearer than the length of an edge.
    Discs,
    /// Without names, and with so many pixels to the unit of their points.
    Dots(f64),
}

/// In pixels.
#[derive(Clone, Copy)]
struct Scale {
    /// Of a vertex.
    radius: f64,
    /// The length of an edge.
    unit: f64,
}

/// A cubic Bézier curve.
#[derive(Clone, Copy)]
struct Curve([Point; 4]);

impl Curve {
    fn at(self, t: f64) -> Point {
        let Self([a, b, c, d]) = self;
        let u = 1.0 - t;
        a * (u * u * u) + b * (3.0 * u * u * t) + c * (3.0 * u * t * t) + d * (t * t * t)
    }

    fn line(self, color: &str, width: f64) -> Path {
        let Self([a, b, c, d]) = self;
        let is_straight = a != d && (b - a).dot((d - a).unit().perpendicular()).abs() < 0.01;
        let data = if is_straight { format!("M{a}L{d}") } else { format!("M{a}C{b} {c} {d}") };
        stroke(data, color, width)
    }

    /// The head of an arrow whose tip is where the curve meets the vertex at its end.
    fn arrow(self, Scale { radius, .. }: Scale, color: &str) -> Path {
        let length = (2.0 * radius).min(12.0);
        let Self([start, .., end]) = self;
        // From the end backwards, since a loop is near its end at its start too.
        let last_outside = |radius: f64| {
            let mut samples = (0..400).rev().map(|step| self.at(f64::from(step) / 400.0));
            samples.find(|&point| (point - end).length() > radius)
        };
        let tip = last_outside(radius).unwrap_or(end);
        let tail = last_outside(radius + length).unwrap_or(start);
        let back = (tail - tip).unit();
        let base = tip + back * length;
        let wing = back.perpendicular() * (0.4 * length);
        let outline = format!("M{tip}L{}L{}z", base + wing, base - wing);
        Path::new().set("d", outline).set("fill", color)
    }
}

/// Text on an edge, over a white disc that hides the line.
fn add_tag(canvas: &mut Canvas, text: &str, at: Point, color: &str, border: &str) {
    let radius = text.width() as f64 * 3.2 + 5.0;
    canvas.add(circle(at, radius, "white").set("stroke", border));
    canvas.add(label(text, at, 11.0).set("fill", color));
}

impl Diagram<'_> {
    pub fn draw(&self) -> Canvas {
        let scale = self.scale();
        let curves = self.curves(scale);
        let has_discs = self.vertices == Vertices::Discs;
        let mut canvas = Canvas::new();
        for &curve in &curves {
            canvas.add(curve.line("#565a66", if has_discs { 1.6 } else { 0.7 }));
            // A loop or a bent edge may reach beyond every vertex.
            for t in [0.3, 0.5, 0.7] {
                canvas.cover(curve.at(t), 10.0);
            }
            if self.graph.directed {
                canvas.add(curve.arrow(scale, "#565a66"));
            }
        }
        for &(edge, is_backward) in self.route {
            let mut curve = curves[edge];
            if is_backward {
                curve.0.reverse();
            }
            canvas.add(curve.line(ACCENT, 2.6));
            canvas.add(curve.arrow(scale, ACCENT));
        }
        if has_discs {
            self.add_tags(&mut canvas, &curves);
        }
        // Last, to hide the ends of the edges, which run to their centers.
        for ((&point, name), &color) in self.points.iter().zip(&self.names).zip(&self.colors) {
            let at = point * scale.unit;
            canvas.cover(at, scale.radius);
            if !has_discs {
                canvas.add(circle(at, scale.radius, &css(color.unwrap_or(INK))));
                continue;
            }
            let color = color.unwrap_or(PLAIN_VERTEX);
            let vertex = circle(at, scale.radius, &css(color));
            canvas.add(vertex.set("stroke", FOREGROUND).set("stroke-width", 1.4));
            for (row, line) in name.iter().enumerate() {
                let below = (row as f64 - (name.len() - 1) as f64 / 2.0) * FONT_SIZE;
                let text =
                    label(line, at + Point(0.0, below), FONT_SIZE).set("fill", css(ink_on(color)));
                // The rows of a board must line up.
                canvas.add(if name.len() > 1 { text.set("font-family", MONOSPACE) } else { text });
            }
        }
        self.add_notes(&mut canvas, scale);
        canvas.vertices = self.points.iter().map(|&point| point * scale.unit).collect();
        canvas.vertex_radius = scale.radius;
        canvas
    }

    /// Each in the widest gap between the edges of its vertex.
    fn add_notes(&self, canvas: &mut Canvas, scale: Scale) {
        let adjacency = self.graph.adjacency_both_ways();
        for (vertex, note) in self.notes.iter().enumerate() {
            let out = self.freest_way(vertex, &adjacency);
            let reach = scale.radius + 8.0 + out.0.abs() * text_width(note, FONT_SIZE) / 2.0;
            let at = self.points[vertex] * scale.unit + out * (reach + 3.0);
            canvas.write(note, at, FONT_SIZE + 2.0, ACCENT);
        }
    }

    /// The direction from a vertex that is farthest from those of its neighbors.
    fn freest_way(&self, vertex: usize, adjacency: &Adjacency) -> Point {
        const WAYS: u8 = 24;
        let others = || adjacency.neighbors(vertex).filter(|&other| other != vertex);
        let crowding = |way: &Point| {
            let likeness =
                |other: usize| way.dot((self.points[other] - self.points[vertex]).unit());
            others().map(likeness).fold(-1.0, f64::max)
        };
        // Upwards is tried first.
        let turns = (0..WAYS).map(|way| 0.75 + f64::from(way) / f64::from(WAYS));
        let ways = turns.map(|turn| Point::at_angle(turn * TAU));
        ways.min_by_key(|way| (crowding(way) * 1000.0).round() as i64).expect("there are ways")
    }

    /// Large enough for the longest name, and for the tags on the edges.
    fn scale(&self) -> Scale {
        if let Vertices::Dots(unit) = self.vertices {
            return Scale { radius: 2.5, unit };
        }
        let radius_of = |name: &Vec<String>| match &name[..] {
            [line] => text_width(line, FONT_SIZE) / 2.0 + 5.0,
            rows => {
                Point(rows[0].width() as f64 * 0.61, rows.len() as f64).length() * FONT_SIZE / 2.0
                    + 2.0
            }
        };
        let radii = self.names.iter().map(radius_of);
        let radius = radii.fold(16.0, f64::max);
        let has_tags = self.weights.is_some() || !self.route.is_empty();
        let gap = if has_tags { 84.0 } else { 44.0 };
        Scale { radius, unit: radius * 3.0 + gap }
    }

    /// Each edge's weight, and the numbers of the route's steps along it.
    fn add_tags(&self, canvas: &mut Canvas, curves: &[Curve]) {
        let mut steps = FxHashMap::<_, Vec<_>>::default();
        for (step, &(edge, _)) in (1usize..).zip(self.route) {
            steps.entry(edge).or_default().push(step.to_string());
        }
        // Tags are off the middle, which is where the edges of a regular figure cross; and each
        // keeps clear of the latest few.
        let mut taken = Vec::<Point>::new();
        let mut free_place = |curve: &Curve| {
            let places = [0.42, 0.62, 0.3, 0.7, 0.52].map(|t| curve.at(t));
            let is_clear =
                |at: &Point| taken.iter().rev().take(200).all(|&it| (it - *at).length() > 21.0);
            let place = places.into_iter().find(is_clear).unwrap_or(places[0]);
            taken.push(place);
            place
        };
        for (edge, curve) in curves.iter().enumerate() {
            if let Some(steps) = steps.get(&edge) {
                add_tag(canvas, &steps.join(","), free_place(curve), ACCENT, ACCENT);
            }
            if let Some(weights) = self.weights {
                add_tag(canvas, &short_name(&weights[edge]), free_place(curve), FOREGROUND, "none");
            }
        }
    }

    /// One for each edge.
    fn curves(&self, scale: Scale) -> Vec<Curve> {
        /// The edges that have the same two ends.
        #[derive(Default)]
        struct Bundle {
            size: f64,
            drawn: f64,
        }
        let ends = |[a, b]: [u32; 2]| [a.min(b), a.max(b)];
        let mut bundles = FxHashMap::<_, Bundle>::default();
        for &edge in &self.graph.edges {
            bundles.entry(ends(edge)).or_default().size += 1.0;
        }
        let adjacency = self.graph.adjacency_both_ways();
        let mut curves = Vec::new();
        for &edge in &self.graph.edges {
            let bundle = bundles.entry(ends(edge)).or_default();
            let [from, to] = edge.map(|end| end as usize);
            curves.push(if from == to {
                self.loop_at(from, bundle.drawn, &adjacency, scale)
            } else if self.is_two_way {
                self.arc([from, to], 0.0, 1.0, scale)
            } else {
                self.arc([from, to], bundle.drawn, bundle.size, scale)
            });
            bundle.drawn += 1.0;
        }
        curves
    }

    /// It points away from the neighbors, and goes round the `earlier` loops of its vertex.
    fn loop_at(&self, vertex: usize, earlier: f64, adjacency: &Adjacency, scale: Scale) -> Curve {
        let at = self.points[vertex] * scale.unit;
        let out = self.freest_way(vertex, adjacency);
        let spread = out.perpendicular() * 0.8;
        let size = scale.radius * (3.5 + 1.6 * earlier);
        Curve([at, at + (out + spread) * size, at + (out - spread) * size, at])
    }

    /// One of `count` parallel edges, which fan out to both sides, or all to one side where the
    /// straight line would pass through a vertex.
    fn arc(&self, [from, to]: [usize; 2], earlier: f64, count: f64, scale: Scale) -> Curve {
        let unit = scale.unit;
        // Sides are reckoned from the lower vertex, so that opposite arrows agree on them.
        let low = self.points[from.min(to)];
        let high = self.points[from.max(to)];
        let has_discs = self.vertices == Vertices::Discs;
        let is_blocked = has_discs && self.points.iter().any(|&point| lies_on(point, low, high));
        let lane = if is_blocked { earlier + 1.4 } else { earlier - (count - 1.0) / 2.0 };
        let lane_width = if has_discs { unit * (1.4 / count).min(0.45) } else { scale.radius };
        let bend = (high - low).unit().perpendicular() * (lane * lane_width);
        let start = self.points[from] * unit;
        let end = self.points[to] * unit;
        let control = |part: f64| start + (end - start) * part + bend;
        Curve([start, control(1.0 / 3.0), control(2.0 / 3.0), end])
    }
}
