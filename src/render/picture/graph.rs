//! Graphs, and permutations as their cycles: where the vertices go, and what they are called.

use super::canvas::{Canvas, Point, label};
use super::check_count;
use super::diagram::{Diagram, short_name};
use super::layout::{layout, ring};
use crate::math::graph::Graph;
use crate::math::permutation::Permutation;
use crate::report::Result;
use crate::value::{Network, Value};

const MOST_VERTICES: usize = 2000;

pub fn network(network: &Network, route: &[(usize, bool)]) -> Result<Canvas> {
    let graph = network.graph();
    check_count(graph.order, MOST_VERTICES, "vertices")?;
    check_count(graph.edges.len(), 10 * MOST_VERTICES, "edges")?;
    let cell = |vertex: &Value| match vertex.as_list()? {
        &[Value::Int(row @ 1..200), Value::Int(column @ 1..200)] => {
            Some(Point(column as f64, row as f64))
        }
        _ => None,
    };
    // Vertices that are all cells keep their places on the board.
    let points = match network.names().map(cell).collect() {
        Some(cells) => cells,
        None => layout(graph)?,
    };
    let names = network.names().map(short_name).collect();
    let colors = vec![1; graph.order];
    let diagram = Diagram { graph, points, names, colors, weights: network.weights(), route };
    Ok(diagram.draw())
}

/// Each cycle is a ring, and the rings fill rows as words do.
pub fn cycles(permutation: &Permutation) -> Result<Canvas> {
    const ROW_WIDTH: f64 = 9.0;
    let cycles = permutation.cycles();
    check_count(cycles.iter().map(Vec::len).sum(), MOST_VERTICES, "points")?;
    let mut graph = Graph { directed: true, ..Graph::default() };
    let mut points = Vec::new();
    let mut colors = Vec::new();
    let mut corner = Point::default();
    let mut row_height: f64 = 0.0;
    for (color, cycle) in cycles.iter().enumerate() {
        let places = ring(cycle.len());
        let radius = places[0].length();
        let diameter = 2.0 * radius;
        if corner.0 > 0.0 && corner.0 + diameter > ROW_WIDTH {
            corner = Point(0.0, corner.1 + row_height + 1.0);
            row_height = 0.0;
        }
        let first = points.len() as u32;
        let length = cycle.len() as u32;
        graph.edges.extend((0..length).map(|place| [first + place, first + (place + 1) % length]));
        let middle = corner + Point(radius, radius);
        points.extend(places.iter().map(|&place| middle + place));
        colors.resize(points.len(), color);
        corner.0 = corner.0 + diameter + 1.0;
        row_height = row_height.max(diameter);
    }
    graph.order = points.len();
    let names = cycles.iter().flatten().map(|point| (point + 1).to_string()).collect();
    let diagram = Diagram { graph: &graph, points, names, colors, weights: None, route: &[] };
    let mut canvas = diagram.draw();
    if cycles.is_empty() {
        canvas.add(label("( )", Point::default(), 20.0));
        canvas.cover(Point::default(), 16.0);
    }
    Ok(canvas)
}
