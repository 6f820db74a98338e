//! A tour whose first place is the player's to choose.

use super::figures::place_in;
use super::{Moved, rules};
use crate::play::position::{
    Advice, Position, Prospect, Reaction, Standing, bare_words, read_cell, word,
};
use crate::play::scene::{Figure, Place, Scene, Spot};
use crate::puzzles::{Answer, AnyPuzzle};
use crate::report::Result;
use crate::value::{Cx, Value};

pub struct Start {
    pub puzzle: AnyPuzzle,
    /// The board or the graph.
    pub subject: Value,
    pub end: Option<Value>,
}

impl Start {
    fn name_of(&self, place: Place) -> Value {
        match &self.subject {
            Value::Board(board) => board.name_of(place),
            Value::Graph(network) => network.name_of(place).clone(),
            _ => Value::None,
        }
    }
}

impl Position for Start {
    fn scene(&self, _: &[Place]) -> Scene {
        let figure = match &self.subject {
            Value::Graph(network) => {
                Figure::Graph { network: network.clone(), route: Vec::new(), used: Vec::new() }
            }
            Value::Board(board) => Figure::Boards(vec![board.with_contents(|_| Value::None)]),
            _ => Figure::Boards(Vec::new()),
        };
        let end = self.end.as_ref().and_then(|end| place_in(&self.subject, end));
        let buttons = match &self.subject {
            Value::Graph(network) => network.names().map(word).collect(),
            _ => Vec::new(),
        };
        Scene { end, buttons, ..Scene::new(figure, "Pick where to start.") }
    }

    fn standing(&self) -> Standing {
        Standing::Open
    }

    fn pick(&self, cx: Cx, _: &[Place], spot: Spot) -> Result<Reaction> {
        // Each vertex of a graph has a button too.
        let (Spot::Place(place) | Spot::Button(place)) = spot;
        Ok(match rules(&self.puzzle).starting_on(&self.name_of(place)) {
            Ok(puzzle) => Reaction::moved(Moved::new(cx, puzzle, Vec::new())?),
            Err(error) => Reaction::refuse(&error.message),
        })
    }

    fn typed(&self, cx: Cx, text: &str, _: Option<Place>) -> Result<Option<Reaction>> {
        let words = bare_words(text);
        let place = match &self.subject {
            Value::Board(board) => read_cell(board, &words),
            Value::Graph(network) => network.names().position(|it| bare_words(&word(it)) == words),
            _ => None,
        };
        place.map(|place| self.pick(cx, &[], Spot::Place(place))).transpose()
    }

    fn menu(&self) -> Vec<String> {
        vec!["the place to start from".to_owned()]
    }

    fn answer(&self) -> Value {
        Value::None
    }

    fn prospect(&self, cx: Cx) -> Result<Prospect> {
        let Answer::Found(Value::Path(tour)) = self.puzzle.solve(cx)? else {
            return Ok(Prospect::Lost);
        };
        let start = &tour.states()?[0];
        let spot = if matches!(self.subject, Value::Graph(_)) { Spot::Button } else { Spot::Place };
        let spots = Vec::from_iter(place_in(&self.subject, start).map(spot));
        Ok(Prospect::Winnable(Advice { text: format!("Try {}.", word(start)), spots }))
    }
}
