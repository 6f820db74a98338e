//! What a route runs over: a graph, or a board with a piece. Either way its places are numbered
//! from 0.

use std::rc::Rc;

use smallvec::SmallVec;

use crate::limits::{self, Budget};
use crate::math::graph::Graph;
use crate::math::lattice::Step;
use crate::math::piece::Piece;
use crate::puzzles::markings;
use crate::report::{Result, fail, grouped, some_of};
use crate::value::style::{Marks, Style};
use crate::value::{Board, Network, Value, brief, weight};

const MOST_MOVES: usize = 250_000_000;

/// What a missing cell does to a rider's line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Walls {
    Block,
    AreCrossed,
}

pub struct PieceBoard {
    pub board: Rc<Board>,
    pub piece: Rc<Piece>,
    /// The cell of each place, in increasing order, and the place of each cell.
    pub cells: Vec<u32>,
    pub places: Vec<u32>,
    /// Each step, with whether it may be repeated.
    rays: Vec<(Step, bool)>,
    walls: Walls,
}

pub enum MoveGraph {
    Board(PieceBoard),
    Graph(Rc<Network>),
}

impl PieceBoard {
    /// The board as a picture shows it: a labyrinth, or else a chessboard.
    pub fn styled(&self) -> Board {
        let steps = *self.piece == Piece::wazir();
        let style = match self.walls {
            Walls::Block if steps || !self.board.shape().is_rectangle() => Style::Maze,
            _ => Style::Chess,
        };
        Board::clone(&self.board).styled(style)
    }

    fn targets(&self, place: u32) -> SmallVec<[u32; 8]> {
        let shape = self.board.shape();
        let mut targets = SmallVec::new();
        let (row, column) = shape.position(self.cells[place as usize] as usize);
        for &((down, right), rides) in &self.rays {
            let too_far = if rides { shape.height.max(shape.width) as i64 } else { 2 };
            for times in 1..too_far {
                let to_row = row as i64 + times * i64::from(down);
                let to_column = column as i64 + times * i64::from(right);
                match shape.at(to_row, to_column) {
                    Some(cell) => targets.push(self.places[cell]),
                    None if self.walls == Walls::Block => break,
                    None => {}
                }
            }
        }
        targets.sort_unstable();
        targets.dedup();
        targets
    }

    /// By arithmetic on the piece's patterns, so that `verify` shares nothing with the search.
    fn is_move(&self, from: u32, to: u32) -> bool {
        let shape = self.board.shape();
        let [(row, column), end] =
            [from, to].map(|place| shape.position(self.cells[place as usize] as usize));
        let (down, right) = (end.0 as i64 - row as i64, end.1 as i64 - column as i64);
        if shape.is_hexagonal() {
            return down.abs().max(right.abs()).max((down - right).abs()) == 1;
        }
        let (short, long) = (down.abs().min(right.abs()), down.abs().max(right.abs()));
        self.piece.patterns().iter().any(|pattern| {
            let times = if pattern.rides { (long / i64::from(pattern.long)).max(1) } else { 1 };
            let is_open = |k: i64| {
                shape.at(row as i64 + down / times * k, column as i64 + right / times * k).is_some()
            };
            (short, long) == (i64::from(pattern.short) * times, i64::from(pattern.long) * times)
                && (self.walls == Walls::AreCrossed || (1..times).all(is_open))
        })
    }
}

impl MoveGraph {
    pub fn board(board: Rc<Board>, piece: Rc<Piece>, walls: Walls) -> Result<Self> {
        board.check_piece(&piece).map_err(|error| error.in_argument("place"))?;
        limits::reserve(board.contents().len() * 2 * size_of::<u32>())?;
        let cells: Vec<u32> = board.shape().cells().map(|cell| cell as u32).collect();
        let mut places = vec![0; board.contents().len()];
        for (&cell, place) in cells.iter().zip(0..) {
            places[cell as usize] = place;
        }
        let mut rays = Vec::new();
        for pattern in piece.patterns() {
            let is_hexagonal = board.shape().is_hexagonal();
            let steps = if is_hexagonal { piece.reach_on(board.shape()) } else { pattern.steps() };
            rays.extend(steps.into_iter().map(|step| (step, pattern.rides)));
        }
        Ok(Self::Board(PieceBoard { rays, board, piece, cells, places, walls }))
    }

    /// The board or the graph, for a picture.
    pub fn subject(&self) -> Value {
        match self {
            Self::Board(piece_board) => piece_board.styled().into(),
            Self::Graph(network) => network.clone().into(),
        }
    }

    /// Classes of places, to be picked out on the `subject`.
    pub fn marks<'a>(&self, classes: impl IntoIterator<Item = &'a [u32]>) -> Marks {
        let number = |&place: &u32| match self {
            Self::Board(piece_board) => piece_board.cells[place as usize],
            Self::Graph(_) => place,
        };
        let classes = classes.into_iter().map(|class| class.iter().map(number).collect());
        Marks { classes: classes.collect(), ..Marks::default() }
    }

    pub fn order(&self) -> usize {
        match self {
            Self::Board(piece_board) => piece_board.cells.len(),
            Self::Graph(network) => network.graph().order,
        }
    }

    pub fn is_directed(&self) -> bool {
        matches!(self, Self::Graph(network) if network.graph().directed)
    }

    pub fn weights(&self) -> Option<&[Value]> {
        if let Self::Graph(network) = self { network.weights() } else { None }
    }

    /// The weights as a search adds them; none on a board.
    pub fn exact_weights(&self) -> &[Value] {
        if let Self::Graph(network) = self { network.exact_weights() } else { &[] }
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Board(piece_board) => {
                format!("{} by {}", piece_board.board.height(), piece_board.board.width())
            }
            Self::Graph(_) => self.counted(self.order()),
        }
    }

    pub fn noun(&self) -> &'static str {
        if matches!(self, Self::Board(_)) { "cell" } else { "vertex" }
    }

    /// `1 cell`, `7 vertices`.
    pub fn counted(&self, count: usize) -> String {
        let plural = if matches!(self, Self::Board(_)) { "cells" } else { "vertices" };
        format!("{} {}", grouped(count), if count == 1 { self.noun() } else { plural })
    }

    pub fn name_of(&self, place: u32) -> Value {
        match self {
            Self::Board(piece_board) => {
                piece_board.board.name_of(piece_board.cells[place as usize] as usize)
            }
            Self::Graph(network) => network.name_of(place as usize).clone(),
        }
    }

    pub fn names(&self, places: &[u32]) -> Value {
        Value::list(places.iter().map(|&place| self.name_of(place)))
    }

    /// A place as a sentence names it.
    pub fn word(&self, place: u32) -> String {
        let name = self.name_of(place);
        match name.as_str() {
            Some(text) if (1..40).contains(&text.len()) => text.to_owned(),
            _ => brief(&name),
        }
    }

    /// `A, B and C`, cut short if they are many.
    pub fn words(&self, places: &[u32]) -> String {
        some_of(places, |&place| self.word(place))
    }

    pub fn find(&self, name: &Value) -> Option<u32> {
        match self {
            Self::Board(piece_board) => {
                piece_board.board.find(name).ok()?.map(|cell| piece_board.places[cell])
            }
            Self::Graph(network) => network.find(name).map(|vertex| vertex as u32),
        }
    }

    /// The place that a script names, which must be there.
    pub fn place(&self, name: &Value) -> Result<u32> {
        match self {
            Self::Board(piece_board) => {
                piece_board.board.cell(name).map(|cell| piece_board.places[cell])
            }
            Self::Graph(network) => network.vertex(name).map(|vertex| vertex as u32),
        }
    }

    /// Where each move from a place leads.
    pub fn targets(&self, place: u32) -> SmallVec<[u32; 8]> {
        match self {
            Self::Board(piece_board) => piece_board.targets(place),
            Self::Graph(network) => {
                network.adjacency().exits(place as usize).iter().map(|exit| exit.to).collect()
            }
        }
    }

    /// Where each move from a place leads, with the edge that it takes on a graph.
    pub fn exits(&self, place: u32) -> SmallVec<[(u32, u32); 8]> {
        match self {
            Self::Board(piece_board) => {
                piece_board.targets(place).into_iter().map(|to| (to, 0)).collect()
            }
            Self::Graph(network) => {
                let exits = network.adjacency().exits(place as usize);
                exits.iter().map(|exit| (exit.to, exit.edge() as u32)).collect()
            }
        }
    }

    /// How many moves lead from one place to the other.
    pub fn ways(&self, from: u32, to: u32) -> usize {
        match self {
            Self::Board(piece_board) => usize::from(piece_board.is_move(from, to)),
            Self::Graph(_) => self.exits(from).iter().filter(|exit| exit.0 == to).count(),
        }
    }

    pub fn graph(&self, budget: &Budget) -> Result<Graph> {
        let piece_board = match self {
            Self::Board(piece_board) => piece_board,
            Self::Graph(network) => return Ok(network.graph().clone()),
        };
        let mut edges = Vec::new();
        for from in 0..self.order() as u32 {
            budget.check()?;
            // Every move can be taken back, so each is listed from its lower end only.
            for to in piece_board.targets(from) {
                if to > from {
                    edges.push([from, to]);
                }
            }
            if edges.len() > MOST_MOVES {
                fail!("the piece has more than {} moves on this board", grouped(MOST_MOVES));
            }
        }
        // The kernels keep a few tables of this size.
        budget.reserve_items::<[u32; 8]>(edges.len() + self.order())?;
        Ok(Graph::undirected(self.order(), edges))
    }

    /// The total weight of these edges; without weights, their number.
    pub fn cost(&self, edges: impl ExactSizeIterator<Item = usize>) -> Result<Value> {
        let Some(weights) = self.weights() else { return Ok(edges.len().into()) };
        weight::total(edges.map(|edge| &weights[edge]))
    }

    /// The cost of a legal route, by the lightest edge between each place and the next.
    pub fn least_cost(&self, places: &[u32]) -> Result<Value> {
        if self.weights().is_none() {
            return Ok(places.windows(2).len().into());
        }
        let lightest = |pair: &[u32]| {
            let parallel = self.exits(pair[0]).into_iter().filter(|&(to, _)| to == pair[1]);
            let edges = parallel.map(|(_, edge)| edge as usize);
            edges.min_by_key(|&edge| &self.exact_weights()[edge]).expect("the route is legal")
        };
        self.cost(places.windows(2).map(lightest))
    }

    /// Refuses a board whose contents could be a drawing of walls. `ends` are places.
    pub fn check_floor(&self, ends: impl IntoIterator<Item = u32>) -> Result<()> {
        let Self::Board(piece_board) = self else { return Ok(()) };
        let ends: Vec<_> =
            ends.into_iter().map(|end| piece_board.cells[end as usize] as usize).collect();
        markings::check_floor(&piece_board.board, &ends).map_err(|error| error.in_argument("place"))
    }

    pub fn check_weights(&self) -> Result<()> {
        let Self::Graph(network) = self else { return Ok(()) };
        let Some(weights) = network.weights() else { return Ok(()) };
        if let Some(edge) = weights.iter().position(|weight| *weight < Value::Int(0)) {
            let edge = brief(&network.edge(edge));
            fail!("a cheapest route needs weights of 0 or more, and one edge is {edge}");
        }
        Ok(())
    }
}
