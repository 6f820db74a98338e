//! What a host shows of a game, and what it can point at.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::value::{Board, Network};

/// A cell, a ring, a person, a vertex or an entry, by its number in the figure.
pub type Place = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Spot {
    Place(Place),
    Button(usize),
}

pub enum Figure {
    /// One board, or the layers of a solid. The places of each follow those of the one before.
    Boards(Vec<Board>),
    /// Whether each ring is on, from ring 1.
    Rings(Vec<bool>),
    /// From left to right. The places are the people on the shore that has the boat.
    River { shores: Vec<Shore>, boat: usize },
    /// With the vertices of the route so far, and the edges that it has used.
    Graph { network: Rc<Network>, route: Vec<Place>, used: Vec<usize> },
    /// Names, each with its value or with an empty text.
    Entries(Vec<[String; 2]>),
    /// It has no places.
    Text(String),
}

#[derive(Serialize)]
pub struct Shore {
    pub name: &'static str,
    pub people: Vec<String>,
}

/// How the pointer and the arrow keys are used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Steering {
    /// The arrows move a cursor.
    Cursor,
    /// The arrows make the moves, so there is no cursor. It has a place to keep in sight.
    Direct(Place),
    /// With a cursor; and a drag picks each place that it crosses.
    Paint,
}

pub struct Scene {
    pub figure: Figure,
    /// The goal, or the pieces that are left, each under a caption.
    pub beside: Vec<(String, Board)>,
    pub buttons: Vec<String>,
    /// Where a move can go.
    pub targets: Vec<Place>,
    /// Where nothing can go, though it is empty; in order.
    pub barred: Vec<Place>,
    /// Where a route stands, or a peg has landed.
    pub here: Option<Place>,
    /// Where a route must end.
    pub end: Option<Place>,
    pub steering: Steering,
    /// How to make a move, in a sentence.
    pub help: &'static str,
}

impl Scene {
    pub fn has_cursor(&self) -> bool {
        !matches!(self.steering, Steering::Direct(_))
    }

    pub fn has(&self, spot: Spot) -> bool {
        let places = match &self.figure {
            Figure::Boards(boards) => boards.iter().map(|board| board.contents().len()).sum(),
            Figure::Rings(rings) => rings.len(),
            Figure::River { shores, boat } => shores[*boat].people.len(),
            Figure::Graph { network, .. } => network.graph().order,
            Figure::Entries(entries) => entries.len(),
            Figure::Text(_) => 0,
        };
        match spot {
            Spot::Place(place) => place < places,
            Spot::Button(button) => button < self.buttons.len(),
        }
    }

    pub fn new(figure: Figure, help: &'static str) -> Self {
        Self {
            figure,
            beside: Vec::new(),
            buttons: Vec::new(),
            targets: Vec::new(),
            barred: Vec::new(),
            here: None,
            end: None,
            steering: Steering::Cursor,
            help,
        }
    }
}
