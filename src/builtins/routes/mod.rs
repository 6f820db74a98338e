//! Trails, mazes, tours and dominoes.

mod dominoes;
mod mazes;
mod tours;
pub(super) mod trails;

use std::rc::Rc;

use crate::kernels::routes::walk::Ends;
use crate::math::piece::Piece;
use crate::puzzles::routes::{MoveGraph, Walls};
use crate::report::{Error, Result, fail};
use crate::value::{Builtin, Data, Value, expected};

pub static GROUPS: &[&[Builtin]] =
    &[trails::BUILTINS, mazes::BUILTINS, tours::BUILTINS, dominoes::BUILTINS];

fn move_graph(
    place: Value,
    piece: Option<Rc<Piece>>,
    usual: Piece,
    walls: Walls,
) -> Result<MoveGraph> {
    let move_graph = match (place, piece) {
        (Value::Board(board), piece) => {
            MoveGraph::board(board, piece.unwrap_or_else(|| usual.into()), walls)?
        }
        (Value::Graph(network), None) => MoveGraph::Graph(network),
        (Value::Graph(_), Some(_)) => {
            return Err(Error::new("a graph's edges are its moves, so it takes no piece")
                .in_argument("piece"));
        }
        (other, _) => {
            let hint = matches!(other, Value::Int(1..))
                .then(|| format!("a square board is `board({other:?})`"));
            let error = expected("a board or a graph", &other);
            return Err(error.maybe_hint(hint).in_argument("place"));
        }
    };
    check_not_empty(&move_graph).map_err(|error| error.in_argument("place"))?;
    Ok(move_graph)
}

fn check_not_empty(move_graph: &MoveGraph) -> Result<()> {
    if move_graph.order() == 0 {
        fail!("a route needs a {} to start from, and there is none", move_graph.noun());
    }
    Ok(())
}

fn place(move_graph: &MoveGraph, name: &Data, parameter: &'static str) -> Result<u32> {
    move_graph.place(&name.0).map_err(|error| error.in_argument(parameter))
}

fn ends(
    move_graph: &MoveGraph,
    start: Option<Data>,
    end: Option<Data>,
    closed: Option<bool>,
) -> Result<Ends> {
    let start = start.map(|start| place(move_graph, &start, "start")).transpose()?;
    let end = end.map(|end| place(move_graph, &end, "end")).transpose()?;
    if closed != Some(true) {
        return Ok(Ends { start, end, closed: false });
    }
    if start.zip(end).is_some_and(|(start, end)| start != end) {
        return Err(Error::new("a closed route ends where it starts")
            .hint("leave `end:` out")
            .in_argument("end"));
    }
    Ok(Ends { start: start.or(end), ..Ends::CLOSED })
}
