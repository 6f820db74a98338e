//! Routes as paths, and how they print.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::MoveGraph;
use super::move_graph::PieceBoard;
use crate::kernels::routes::walk::{Walk, edge_of};
use crate::limits;
use crate::math::piece::Piece;
use crate::render::grid::board_text;
use crate::report::Result;
use crate::value::{DrawnOn, Network, Path, Steps, Value, repr};

/// How a route is written on its board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Marks {
    Numbers,
    /// An arrow on each cell and a star on the last, if every move is one orthogonal step; else
    /// numbers.
    Arrows,
}

/// A route whose moves are the places that it comes to.
pub struct VertexSteps {
    pub move_graph: Rc<MoveGraph>,
    pub places: Vec<u32>,
    pub marks: Marks,
}

impl VertexSteps {
    fn on_board(&self, piece_board: &PieceBoard) -> Result<String> {
        let is_orthogonal =
            *piece_board.piece == Piece::wazir() && !piece_board.board.shape().is_hexagonal();
        let has_arrows = self.marks == Marks::Arrows && is_orthogonal;
        let mut board = piece_board.board.with_contents(|cell| {
            if has_arrows { piece_board.board.contents()[cell].clone() } else { Value::None }
        });
        let cell = |index: usize| {
            self.places.get(index).map(|&place| piece_board.cells[place as usize] as usize)
        };
        for (index, here) in (0..self.places.len()).filter_map(cell).enumerate() {
            limits::spend(1)?;
            let content = board.content_mut(here);
            if has_arrows {
                *content = Value::from(match cell(index + 1) {
                    None => '*',
                    Some(next) if next == here + piece_board.board.width() => 'v',
                    Some(next) if next + piece_board.board.width() == here => '^',
                    Some(next) if next > here => '>',
                    Some(_) => '<',
                });
            // A closed tour comes back to its start, which keeps the number 1.
            } else if content.is_none() {
                *content = (index + 1).into();
            }
        }
        Ok(board_text(&board)?)
    }
}

impl Steps for VertexSteps {
    fn len(&self) -> usize {
        self.places.len() - 1
    }

    fn states(&self) -> Box<dyn Iterator<Item = Value> + '_> {
        Box::new(self.places.iter().map(|&place| self.move_graph.name_of(place)))
    }

    fn moves(&self) -> Box<dyn Iterator<Item = Value> + '_> {
        Box::new(self.states().skip(1))
    }

    fn text(&self) -> Result<Option<String>> {
        let text = match &*self.move_graph {
            MoveGraph::Board(piece_board) => self.on_board(piece_board),
            move_graph => in_a_line(move_graph, self.places.iter().copied(), |_| String::new()),
        };
        text.map(Some)
    }

    fn drawn_on(&self) -> DrawnOn {
        match &*self.move_graph {
            MoveGraph::Board(piece_board) => DrawnOn::Board(piece_board.styled().into()),
            MoveGraph::Graph(network) => DrawnOn::Graph(network.clone()),
        }
    }
}

/// A route whose moves are the numbers of its edges.
struct EdgeSteps {
    network: Rc<Network>,
    walk: Walk,
}

pub fn along_edges(network: &Rc<Network>, walk: Walk) -> Result<Path> {
    let cost =
        MoveGraph::Graph(network.clone()).cost(walk.moves.iter().map(|&step| edge_of(step)))?;
    Ok(Path::new(EdgeSteps { network: network.clone(), walk }).with_cost(cost))
}

impl Steps for EdgeSteps {
    fn len(&self) -> usize {
        self.walk.moves.len()
    }

    fn states(&self) -> Box<dyn Iterator<Item = Value> + '_> {
        let vertices = self.walk.vertices(self.network.graph());
        Box::new(vertices.map(|vertex| self.network.name_of(vertex as usize).clone()))
    }

    fn moves(&self) -> Box<dyn Iterator<Item = Value> + '_> {
        Box::new(self.walk.moves.iter().map(|&step| step.into()))
    }

    /// The edges are named only if the vertices alone would leave a doubt.
    fn text(&self) -> Result<Option<String>> {
        let graph = self.network.graph();
        let moves = &self.walk.moves;
        let vertices: FxHashSet<u32> = self.walk.vertices(graph).collect();
        let is_plain = vertices.into_iter().all(|vertex| {
            let exits = self.network.adjacency().exits(vertex as usize);
            let mut seen = FxHashSet::default();
            exits.iter().all(|exit| seen.insert(exit.to))
        });
        let label = |index: usize| {
            if is_plain { String::new() } else { format!("({})", edge_of(moves[index]) + 1) }
        };
        let move_graph = MoveGraph::Graph(self.network.clone());
        in_a_line(&move_graph, self.walk.vertices(graph), label).map(Some)
    }

    fn drawn_on(&self) -> DrawnOn {
        DrawnOn::Edges(self.network.clone())
    }
}

/// `A -- B -- C`, with each move's label in the middle of its dash.
fn in_a_line(
    move_graph: &MoveGraph,
    places: impl Iterator<Item = u32>,
    label: impl Fn(usize) -> String,
) -> Result<String> {
    let head = if move_graph.is_directed() { '>' } else { '-' };
    let part = |(index, place): (usize, u32)| {
        limits::spend(1)?;
        let name = move_graph.name_of(place);
        let name = name.as_str().map_or_else(|| repr(&name), |it| Ok(it.to_owned()))?;
        Ok(if index == 0 { name } else { format!(" -{}{head} {name}", label(index - 1)) })
    };
    places.enumerate().map(part).collect()
}
