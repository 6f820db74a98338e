//! Graphs, with parallel edges and loops apart; and permutations, as their cycles.

use rustc_hash::FxHashMap;
use svg::node::element::Path;
use unicode_width::UnicodeWidthStr;

use super::canvas::{ACCENT, Canvas, INK, Point, css, disc, label, stroke};
use super::layout::{layout, lies_on, ring};
use super::within;
use crate::math::graph::Graph;
use crate::math::permutation::Permutation;
use crate::render::pieces::palette;
use crate::report::Result;
use crate::value::{Network, Value, shortened};

const MOST_VERTICES: usize = 2000;
const LONGEST_LABEL: usize = 24;
const TEXT: f64 = 13.0;

struct Diagram<'a> {
    graph: &'a Graph,
    /// In lengths of an edge.
    points: Vec<Point>,
    names: Vec<String>,
    /// Each vertex's colour in the palette.
    colors: Vec<usize>,
    weights: Option<&'a [Value]>,
    /// The edges that a path takes, in order, each with whether it goes backwards.
    route: &'a [(usize, bool)],
}

/// A cubic Bézier curve.
#[derive(Clone, Copy)]
struct Curve([Point; 4]);

impl Curve {
    fn at(self, t: f64) -> Point {
        let (Self([a, b, c, d]), u) = (self, 1.0 - t);
        a * (u * u * u) + b * (3.0 * u * u * t) + c * (3.0 * u * t * t) + d * (t * t * t)
    }

    /// The head of an arrow whose tip is where the curve comes within `radius` of its end.
    fn arrow(self, radius: f64, color: &str) -> Path {
        let outside = |radius: f64| {
            (0..400)
                .rev()
                .map(|step| self.at(f64::from(step) / 400.0))
                .find(|&point| (point - self.0[3]).length() > radius)
        };
        let tip = outside(radius).unwrap_or(self.0[3]);
        let back = (outside(radius + 11.0).unwrap_or(self.0[0]) - tip).unit();
        Path::new()
            .set(
                "d",
                format!(
                    "M{tip}L{}L{}z",
                    tip + back * 12.0 + back.across() * 5.0,
                    tip + back * 12.0 - back.across() * 5.0
                ),
            )
            .set("fill", color)
    }
}

fn name(value: &Value) -> String {
    match value.as_str() {
        Some(text) if text.len() > LONGEST_LABEL => {
            format!("{}...", &text[..text.floor_char_boundary(LONGEST_LABEL)])
        }
        Some(text) => text.to_owned(),
        None => shortened(value, LONGEST_LABEL).replace(", ", ","),
    }
}

pub fn network(network: &Network, route: &[(usize, bool)]) -> Result<Canvas> {
    let graph = network.graph();
    within(graph.order, MOST_VERTICES, "vertices")?;
    within(graph.edges.len(), 10 * MOST_VERTICES, "edges")?;
    let cell = |vertex: &Value| match vertex.as_list()? {
        &[Value::Int(row @ 1..200), Value::Int(column @ 1..200)] => {
            Some(Point(column as f64, row as f64))
        }
        _ => None,
    };
    let points =
        network.names().map(cell).collect::<Option<_>>().map_or_else(|| layout(graph), Ok)?;
    let names = network.names().map(name).collect();
    Ok(Diagram {
        graph,
        points,
        names,
        colors: vec![1; graph.order],
        weights: network.weights(),
        route,
    }
    .draw())
}

pub fn cycles(permutation: &Permutation) -> Result<Canvas> {
    const ROW: f64 = 9.0;
    let cycles = permutation.cycles();
    within(cycles.iter().map(Vec::len).sum(), MOST_VERTICES, "points")?;
    let (mut graph, mut points, mut colors) =
        (Graph { directed: true, ..Graph::default() }, Vec::new(), Vec::new());
    let (mut corner, mut row_height) = (Point::default(), 0.0);
    for (color, cycle) in cycles.iter().enumerate() {
        let (places, first) = (ring(cycle.len()), points.len() as u32);
        let radius = places[0].length();
        if corner.0 > 0.0 && corner.0 + 2.0 * radius > ROW {
            corner = Point(0.0, corner.1 + std::mem::take(&mut row_height) + 1.0);
        }
        graph.edges.extend(
            (0..cycle.len() as u32)
                .map(|place| [first + place, first + (place + 1) % cycle.len() as u32]),
        );
        points.extend(places.iter().map(|&place| corner + Point(radius, radius) + place));
        colors.resize(points.len(), color);
        (corner.0, row_height) =
            (corner.0 + 2.0 * radius + 1.0, f64::max(row_height, 2.0 * radius));
    }
    graph.order = points.len();
    let names = cycles.iter().flatten().map(|point| (point + 1).to_string()).collect();
    let mut canvas =
        Diagram { graph: &graph, points, names, colors, weights: None, route: &[] }.draw();
    if cycles.is_empty() {
        canvas.add(label("( )", Point::default(), 20.0));
        canvas.cover(Point::default(), 16.0);
    }
    Ok(canvas)
}

impl Diagram<'_> {
    fn curves(&self, radius: f64, unit: f64) -> Vec<Curve> {
        let (adjacency, mut bundles) =
            (self.graph.adjacency_both_ways(), FxHashMap::<_, (f64, f64)>::default());
        let ends = |&[a, b]: &[u32; 2]| (a.min(b) as usize, a.max(b) as usize);
        self.graph.edges.iter().for_each(|edge| bundles.entry(ends(edge)).or_default().1 += 1.0);
        let curve = |edge: &[u32; 2]| {
            let (low, high) = ends(edge);
            let (bundle, [from, to]) = (
                bundles.entry((low, high)).or_default(),
                edge.map(|end| self.points[end as usize] * unit),
            );
            let (place, count) = *bundle;
            bundle.0 += 1.0;
            if low == high {
                let neighbors = adjacency.exits(low).iter().filter(|exit| exit.to as usize != low);
                let out = neighbors
                    .fold(Point::default(), |sum, exit| {
                        sum + (from - self.points[exit.to as usize] * unit).unit()
                    })
                    .unit();
                let size = radius * 2.0 + 24.0 + 26.0 * place;
                return Curve([
                    from,
                    from + (out + out.across() * 0.8) * size,
                    from + (out - out.across() * 0.8) * size,
                    to,
                ]);
            }
            let is_blocked = self
                .points
                .iter()
                .any(|&point| lies_on(point, self.points[low], self.points[high]));
            let lane = if is_blocked { place + 1.4 } else { place - (count - 1.0) / 2.0 };
            let bend = (self.points[high] - self.points[low]).unit().across()
                * (lane * unit * (1.2 / count).min(0.36));
            Curve([
                from,
                from + (to - from) * (1.0 / 3.0) + bend,
                from + (to - from) * (2.0 / 3.0) + bend,
                to,
            ])
        };
        self.graph.edges.iter().map(curve).collect()
    }

    fn draw(&self) -> Canvas {
        let radius = self
            .names
            .iter()
            .map(|name| name.width() as f64 * TEXT * 0.3 + 5.0)
            .fold(16.0, f64::max);
        let has_tags = self.weights.is_some() || !self.route.is_empty();
        let (unit, mut canvas) = (radius * 3.0 + if has_tags { 84.0 } else { 44.0 }, Canvas::new());
        let (curves, mut steps) = (self.curves(radius, unit), FxHashMap::<_, Vec<_>>::default());
        let line = |Curve([a, b, c, d]): Curve, color, width| {
            stroke(format!("M{a}C{b} {c} {d}"), color, width)
        };
        for &curve in &curves {
            canvas.add(line(curve, "#7b7f8c", 1.6));
            [0.3, 0.5, 0.7].into_iter().for_each(|t| canvas.cover(curve.at(t), 10.0));
            if self.graph.directed {
                canvas.add(curve.arrow(radius, "#5b5f6c"));
            }
        }
        for (step, &(edge, is_backward)) in (1usize..).zip(self.route) {
            let mut curve = curves[edge];
            if is_backward {
                curve.0.reverse();
            }
            canvas.add(line(curve, ACCENT, 2.6));
            canvas.add(curve.arrow(radius, ACCENT));
            steps.entry(edge).or_default().push(step.to_string());
        }
        for (edge, curve) in curves.iter().enumerate() {
            let both = self.weights.is_some() && steps.contains_key(&edge);
            let weight = self.weights.map(|weights| {
                (name(&weights[edge]), curve.at(if both { 0.56 } else { 0.45 }), INK)
            });
            for (text, at, color) in
                weight.into_iter().chain(steps.get(&edge).map(|steps| {
                    (steps.join(","), curve.at(if both { 0.33 } else { 0.42 }), ACCENT)
                }))
            {
                canvas.add(
                    disc(at, text.width() as f64 * 3.2 + 5.0, "white")
                        .set("stroke", if color == ACCENT { ACCENT } else { "none" }),
                );
                canvas.add(label(&text, at, 11.0).set("fill", color));
            }
        }
        for ((&point, name), &color) in self.points.iter().zip(&self.names).zip(&self.colors) {
            canvas.add(
                disc(point * unit, radius, &css(palette(color)))
                    .set("stroke", INK)
                    .set("stroke-width", 1.4),
            );
            canvas.add(label(name, point * unit, TEXT));
            canvas.cover(point * unit, radius);
        }
        canvas
    }
}
