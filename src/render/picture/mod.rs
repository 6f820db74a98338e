//! Values as SVG.

mod animation;
mod board;
mod canvas;
mod graph;
mod layout;
mod steps;

use crate::report::{Result, fail, grouped};
use crate::value::{DrawnOn, Path, Value, expected};

pub fn draw(value: &Value) -> Result<String> {
    let canvas = match value {
        Value::Board(board) => board::still(board, &[]),
        Value::Graph(network) => graph::network(network, &[]),
        Value::Permutation(permutation) => graph::cycles(permutation),
        Value::Path(path) => of_path(path),
        _ => Err(expected("a board, a graph, a permutation or a path to draw", value)),
    };
    Ok(canvas?.finish())
}

fn of_path(path: &Path) -> Result<canvas::Canvas> {
    let steps = path.steps();
    match steps.drawn_on() {
        DrawnOn::Board(drawn_on) => board::still(
            &drawn_on,
            &steps.states().map(|state| drawn_on.cell(&state)).collect::<Result<Vec<_>>>()?,
        ),
        DrawnOn::Graph(network) => {
            let stops =
                steps.states().map(|state| network.vertex(&state)).collect::<Result<Vec<_>>>()?;
            let lightest = |pair: &[usize]| {
                let exits = network
                    .adjacency()
                    .exits(pair[0])
                    .iter()
                    .filter(|exit| exit.to as usize == pair[1]);
                let exit = exits
                    .min_by_key(|exit| network.weights().map(|weights| &weights[exit.edge()]))?;
                Some((exit.edge(), exit.is_backward()))
            };
            graph::network(&network, &stops.windows(2).filter_map(lightest).collect::<Vec<_>>())
        }
        DrawnOn::Edges(network) => {
            let edge = |number| {
                if let Value::Int(n) = number {
                    Some((n.unsigned_abs() as usize - 1, n < 0))
                } else {
                    None
                }
            };
            graph::network(&network, &steps.moves().filter_map(edge).collect::<Vec<_>>())
        }
        DrawnOn::None => {
            within(path.len(), 2000, "moves")?;
            animation::of_boards(path.states()?).unwrap_or_else(|| steps::listed(path))
        }
    }
}

fn within(count: usize, most: usize, what: &str) -> Result<()> {
    if count > most {
        fail!("a picture has at most {} {what}, and this has {}", grouped(most), grouped(count));
    }
    Ok(())
}
