//! What all routes share: their ends, and the form in which they are given.

use crate::math::graph::{Exit, Graph};

/// Where a route must begin and end. For a closed one, `start` is only where it is shown from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ends {
    pub start: Option<u32>,
    pub end: Option<u32>,
    pub closed: bool,
}

impl Ends {
    pub const CLOSED: Self = Self { start: None, end: None, closed: true };

    pub fn between(start: u32, end: u32) -> Self {
        Self { start: Some(start), end: Some(end), closed: false }
    }

    pub fn allow(self, from: u32, to: u32) -> bool {
        self.start.is_none_or(|start| start == from) && self.end.is_none_or(|end| end == to)
    }
}

/// An edge's number counted from 1, negative when it is walked from its second end to its first.
pub type Move = i32;

pub fn move_of(exit: Exit) -> Move {
    let number = exit.edge() as Move + 1;
    if exit.is_backward() { -number } else { number }
}

pub fn edge_of(step: Move) -> usize {
    step.unsigned_abs() as usize - 1
}

/// Where a move comes from and where it leads.
pub fn ends_of(graph: &Graph, step: Move) -> [u32; 2] {
    let [a, b] = graph.edges[edge_of(step)];
    if step > 0 { [a, b] } else { [b, a] }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Walk {
    pub start: u32,
    pub moves: Vec<Move>,
}

impl Walk {
    /// The start, and the vertex after each move.
    pub fn vertices<'a>(&'a self, graph: &'a Graph) -> impl Iterator<Item = u32> + 'a {
        [self.start].into_iter().chain(self.moves.iter().map(|&step| ends_of(graph, step)[1]))
    }

    pub fn end(&self, graph: &Graph) -> u32 {
        self.moves.last().map_or(self.start, |&step| ends_of(graph, step)[1])
    }

    pub fn reversed(&self, graph: &Graph) -> Self {
        Self { start: self.end(graph), moves: self.moves.iter().rev().map(|step| -step).collect() }
    }

    /// The same closed walk, begun at a vertex that it passes.
    pub fn shown_from(mut self, graph: &Graph, start: Option<u32>) -> Self {
        let place = self.vertices(graph).position(|vertex| Some(vertex) == start);
        if let Some((place, start)) = place.zip(start) {
            self.moves.rotate_left(place);
            self.start = start;
        }
        self
    }
}
