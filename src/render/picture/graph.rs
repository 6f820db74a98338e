//! Graphs, and permutations as their cycles: where the vertices go, and what they are called.

use rustc_hash::FxHashSet;

use super::canvas::{Canvas, FOREGROUND, Point};
use super::cells::on_page;
use super::check_count;
use super::coloring::{Coloring, paint_marks};
use super::diagram::{Diagram, Vertices};
use super::layout::{self, ring};
use super::names::name_lines;
use crate::limits::Stoppable;
use crate::math::graph::Graph;
use crate::math::permutation::Permutation;
use crate::math::sorting::StableSort;
use crate::render::color::palette;
use crate::report::Result;
use crate::value::style::{Emphasis, Marks};
use crate::value::{Network, Value};

const MOST_VERTICES: usize = 2000;
/// In lengths of an edge: given points that would need a wider picture to show their names are
/// dots.
const WIDEST_WITH_NAMES: f64 = 12.0;
const SIZE_OF_DOTTED: f64 = 720.0;

pub struct Drawing<'a> {
    /// It has passed `check_size`.
    pub network: &'a Network,
    /// Where the script puts each vertex, with y upwards.
    pub at: Option<Vec<[f64; 2]>>,
    pub coloring: Option<&'a Coloring>,
    pub marks: &'a Marks,
}

pub fn check_size(network: &Network) -> Result<()> {
    check_count(network.graph().order, MOST_VERTICES, "vertices")?;
    check_count(network.graph().edges.len(), 10 * MOST_VERTICES, "edges")
}

/// Points as a script gives them, at a scale that suits the page.
fn scaled(given: &[[f64; 2]]) -> (Vec<Point>, Vertices) {
    let mut points: Vec<_> = given.iter().map(|&[x, y]| Point(x, -y)).collect();
    let (corner, size) = layout::bounds(&points);
    let extent = size.0.max(size.1);
    let shrink = if extent.is_normal() { extent.recip() } else { 1.0 };
    for point in &mut points {
        *point = (*point - corner) * shrink;
    }
    let needed = 0.6 / layout::least_gap(&points);
    if needed > WIDEST_WITH_NAMES {
        return (points, Vertices::Dots(SIZE_OF_DOTTED));
    }
    // Where there is room, the nearest two are a whole edge apart.
    let stretch = needed.max((needed / 0.6).min(4.0));
    (points.into_iter().map(|point| point * stretch).collect(), Vertices::Discs)
}

/// The places of the vertices on a board: if the graph was made of one, or if they are pairs that
/// fill much of a rectangle. A tree of pairs keeps them only if its edges are short.
fn as_cells(network: &Network) -> Option<Vec<Point>> {
    let cell = |vertex: &Value| match vertex.as_list()? {
        &[Value::Int(row @ 1..10_000), Value::Int(column @ 1..10_000)] => {
            Some(on_page(network.lattice.unwrap_or_default(), row as f64, column as f64))
        }
        _ => None,
    };
    let points: Vec<_> = network.names().map(cell).collect::<Option<_>>()?;
    let graph = network.graph();
    let (_, size) = layout::bounds(&points);
    let is_dense = (size.0 + 1.0) * (size.1 + 1.0) <= 3.0 * graph.order as f64;
    let is_short =
        |&[from, to]: &[u32; 2]| (points[from as usize] - points[to as usize]).length() < 1.5;
    let is_tree = graph.edges.len() + 1 == graph.order;
    let suits = is_dense && (!is_tree || graph.edges.iter().all(is_short));
    (network.lattice.is_some() || suits).then_some(points)
}

fn usual_points(network: &Network) -> Result<Vec<Point>> {
    if let Some(cells) = as_cells(network) {
        return Ok(cells);
    }
    // A layout starts from the first vertex, and goes round in their order.
    let graph = network.graph();
    let mut order: Vec<_> = (0..graph.order).collect();
    if network.names().all(Value::is_number) {
        order.stable_sort_by_key(|&vertex| network.name_of(vertex));
    }
    let mut rank = vec![0; graph.order];
    for (place, &vertex) in (0..).zip(&order) {
        rank[vertex] = place;
    }
    let edges = graph.edges.iter().map(|ends| ends.map(|end| rank[end as usize])).collect();
    let points = layout::layout(&Graph { edges, ..*graph })?;
    Ok(rank.into_iter().map(|place| points[place as usize]).collect())
}

/// Whether it has arrows, and for each just one the other way.
fn is_reversible(graph: &Graph) -> bool {
    let arrows: FxHashSet<_> = graph.edges.iter().copied().collect();
    let has_opposite = |&[from, to]: &[u32; 2]| arrows.contains(&[to, from]);
    graph.directed && arrows.len() == graph.edges.len() && graph.edges.iter().all(has_opposite)
}

fn degree_notes(graph: &Graph) -> Vec<String> {
    let degrees = graph.degrees();
    let arrows = graph.adjacency();
    let note = |(vertex, degree): (usize, &usize)| match arrows.exits(vertex).len() {
        out if graph.directed => format!("{} in, {out} out", degree - out),
        _ => degree.to_string(),
    };
    degrees.iter().enumerate().map(note).collect()
}

impl Drawing<'_> {
    /// `route` is the edges that a path takes, each with whether it goes backwards.
    pub fn draw(&self, route: &[(usize, bool)]) -> Result<Canvas> {
        let network = self.network;
        let graph = network.graph();
        let (points, vertices) = match &self.at {
            Some(given) => scaled(given),
            None => (usual_points(network)?, Vertices::Discs),
        };
        let names = network.names().map(name_lines).collect::<Stoppable<_>>()?;
        let mut colors: Vec<_> = network.names().map(|it| self.coloring?.of_value(it)).collect();
        paint_marks(self.marks, &mut colors);
        let has_notes = self.marks.emphasis == Emphasis::Degrees;
        let notes = if has_notes { degree_notes(graph) } else { Vec::new() };
        let weights = network.weights();
        // Weights and steps belong to one way, and so need an arrow of their own.
        let is_two_way = weights.is_none() && route.is_empty() && is_reversible(graph);
        Ok(Diagram { graph, points, names, colors, notes, vertices, is_two_way, weights, route }
            .draw())
    }
}

/// Each cycle is a ring.
pub fn cycles(permutation: &Permutation) -> Result<Canvas> {
    let cycles = permutation.cycles();
    check_count(cycles.iter().map(Vec::len).sum(), MOST_VERTICES, "points")?;
    let mut graph = Graph { directed: true, ..Graph::default() };
    let mut colors = Vec::new();
    for (number, cycle) in cycles.iter().enumerate() {
        let first = graph.order as u32;
        let length = cycle.len() as u32;
        graph.edges.extend((0..length).map(|place| [first + place, first + (place + 1) % length]));
        graph.order += cycle.len();
        colors.resize(graph.order, Some(palette(number)));
    }
    let mut rings: Vec<_> = cycles.iter().map(|cycle| ring(cycle.len())).collect();
    layout::set_in_rows(&mut rings);
    let diagram = Diagram {
        graph: &graph,
        points: rings.concat(),
        names: cycles.iter().flatten().map(|point| vec![(point + 1).to_string()]).collect(),
        colors,
        notes: Vec::new(),
        vertices: Vertices::Discs,
        is_two_way: false,
        weights: None,
        route: &[],
    };
    let mut canvas = diagram.draw();
    if cycles.is_empty() {
        canvas.write("( )", Point::default(), 20.0, FOREGROUND);
    }
    Ok(canvas)
}
