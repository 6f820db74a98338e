//! Values as SVG.

mod animation;
mod board;
mod canvas;
mod diagram;
mod graph;
mod layout;
mod solid;
mod steps;

use super::solid::Solid;
use crate::math::space::Dimensions;
use crate::report::{Result, fail, grouped};
use crate::value::{DrawnOn, Network, Path, Value, expected};

pub fn draw(value: &Value) -> Result<String> {
    let canvas = match value {
        Value::Board(board) => board::draw(board, &[]),
        Value::Graph(network) => graph::network(network, &[]),
        Value::Permutation(permutation) => graph::cycles(permutation),
        Value::Path(path) => of_path(path),
        Value::Map(map) if let Some(solid) = Solid::of(map.iter()) => solid::draw(&solid),
        Value::List(cells)
            if let Some(piece) = Solid::of(cells.iter().map(|cell| (cell, &Value::True)))
                && piece.dimensions == Dimensions::Three =>
        {
            solid::draw(&piece)
        }
        _ => Err(expected("a board, a graph, a permutation, a path or a solid to draw", value)),
    };
    Ok(canvas?.finish())
}

fn of_path(path: &Path) -> Result<canvas::Canvas> {
    let steps = path.steps();
    match steps.drawn_on() {
        DrawnOn::Board(board) => {
            let cells = steps.states().map(|state| board.cell(&state));
            board::draw(&board, &cells.collect::<Result<Vec<_>>>()?)
        }
        DrawnOn::Graph(network) => {
            let stops = steps.states().map(|state| network.vertex(&state));
            let stops = stops.collect::<Result<Vec<_>>>()?;
            let edge = |&[from, to]: &[usize; 2]| lightest_edge(&network, from, to);
            let route: Vec<_> = stops.array_windows().filter_map(edge).collect();
            graph::network(&network, &route)
        }
        DrawnOn::Edges(network) => {
            let edge = |number| match number {
                // Edges are numbered from 1, and are negative when walked backwards.
                Value::Int(n) => Some((n.unsigned_abs() as usize - 1, n < 0)),
                _ => None,
            };
            let route: Vec<_> = steps.moves().filter_map(edge).collect();
            graph::network(&network, &route)
        }
        DrawnOn::None => {
            check_count(path.len(), 2000, "moves")?;
            animation::of_boards(path.states()?).unwrap_or_else(|| steps::listed(path))
        }
    }
}

/// The edge that a shortest route takes between two vertices, and whether it goes backwards.
fn lightest_edge(network: &Network, from: usize, to: usize) -> Option<(usize, bool)> {
    let exits = network.adjacency().exits(from).iter().filter(|exit| exit.to as usize == to);
    let exit = exits.min_by_key(|exit| network.weights().map(|weights| &weights[exit.edge()]))?;
    Some((exit.edge(), exit.is_backward()))
}

fn check_count(count: usize, most: usize, what: &str) -> Result<()> {
    if count > most {
        fail!("a picture has at most {} {what}, and this has {}", grouped(most), grouped(count));
    }
    Ok(())
}
