//! The picture of a board or a graph that is being played, with where its places lie.

use serde::Serialize;

use super::canvas::{Canvas, Point};
use super::cells::{CELL, center};
use super::margins::Coordinates;
use super::tokens::Forms;
use super::{board, graph};
use crate::render::pieces::label_of;
use crate::report::Result;
use crate::value::style::Marks;
use crate::value::{Board, Network, Value};

#[derive(Serialize)]
pub struct Layout {
    pub svg: String,
    /// The left, top, width and height of the picture, in the units of its points.
    pub view: [f64; 4],
    pub outline: Outline,
    /// From the middle of a place to its side.
    pub radius: f64,
    pub places: Vec<Place>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outline {
    Square,
    Hexagon,
    Circle,
}

#[derive(Serialize)]
pub struct Place {
    pub number: usize,
    pub at: [f64; 2],
    /// Its name and what it holds, to be read aloud.
    pub label: String,
}

impl Layout {
    fn new(canvas: Canvas, outline: Outline, radius: f64, places: Vec<Place>) -> Self {
        let [Point(left, top), Point(width, height)] = canvas.view();
        Self { view: [left, top, width, height], svg: canvas.finish(), outline, radius, places }
    }

    /// Its cells are the places from `first`.
    pub fn of_board(board: &Board, first: usize) -> Result<Self> {
        // Hints name the cells by their numbers.
        let canvas = board_canvas(board, Some(Coordinates::Numbers))?;
        let shape = board.shape();
        let place = |cell: usize| {
            let (row, column) = shape.position(cell);
            let content = match &board.contents()[cell] {
                Value::None => "empty".to_owned(),
                content => label_of(content),
            };
            let label = format!("row {}, column {}: {content}", row + 1, column + 1);
            Place { number: first + cell, at: center(shape, cell).to_array(), label }
        };
        let outline = if shape.is_hexagonal() { Outline::Hexagon } else { Outline::Square };
        Ok(Self::new(canvas, outline, CELL / 2.0, shape.cells().map(place).collect()))
    }

    /// `route` has the vertices of a walk, and `used` its edges.
    pub fn of_graph(network: &Network, route: &[usize], used: &[usize]) -> Result<Self> {
        graph::check_size(network)?;
        let is_backward =
            |edge: usize, from: usize| network.graph().edges[edge][0] as usize != from;
        let steps = used.iter().zip(route).map(|(&edge, &from)| (edge, is_backward(edge, from)));
        let drawing =
            graph::Drawing { network, at: None, coloring: None, marks: &Marks::default() };
        let canvas = drawing.draw(&steps.collect::<Vec<_>>())?;
        let place = |(number, point): (usize, &Point)| Place {
            number,
            at: point.to_array(),
            label: label_of(network.name_of(number)),
        };
        let places = canvas.vertices.iter().enumerate().map(place).collect();
        let radius = canvas.vertex_radius + 4.0;
        Ok(Self::new(canvas, Outline::Circle, radius, places))
    }
}

fn board_canvas(board: &Board, coordinates: Option<Coordinates>) -> Result<Canvas> {
    let drawing = board::Drawing { board, coloring: None, marks: &Marks::default(), coordinates };
    drawing.draw(&mut Forms::default(), &[])
}

/// The SVG of a board without its coordinates, as a goal or a piece is shown.
pub fn miniature(board: &Board) -> Result<String> {
    Ok(board_canvas(board, None)?.finish())
}
