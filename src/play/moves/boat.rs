//! Crossings: people are picked to go aboard, and then the boat is rowed.

use super::Moved;
use crate::play::position::{Reaction, word};
use crate::play::scene::{Figure, Place, Shore, Spot};
use crate::report::Result;
use crate::value::{Cx, Value};

/// The fields of a crossing's state, from left to right, each with its name.
const SHORES: [(&str, &str); 3] =
    [("left", "left bank"), ("island", "island"), ("right", "right bank")];

struct Bank<'a> {
    field: &'static str,
    name: &'static str,
    people: &'a [Value],
}

/// A crossing's state, read.
pub struct River<'a> {
    banks: Vec<Bank<'a>>,
    boat: usize,
}

impl<'a> River<'a> {
    pub fn of(state: &'a Value) -> Self {
        let Value::Map(fields) = state else { unreachable!("a crossing's state is a map") };
        let bank = |(field, name)| {
            Some(Bank { field, name, people: fields.get(&Value::from(field))?.as_list()? })
        };
        let banks: Vec<_> = SHORES.into_iter().filter_map(bank).collect();
        let moored = fields.get(&"boat".into()).and_then(Value::as_str);
        let boat = banks.iter().position(|bank| Some(bank.field) == moored);
        Self { banks, boat: boat.expect("the boat is at a bank") }
    }

    pub fn figure(&self) -> Figure {
        let shore =
            |bank: &Bank| Shore { name: bank.name, people: bank.people.iter().map(word).collect() };
        Figure::River { shores: self.banks.iter().map(shore).collect(), boat: self.boat }
    }

    /// The banks that the boat is not at. Each has a button.
    fn destinations(&self) -> impl Iterator<Item = usize> {
        (0..self.banks.len()).filter(|&bank| bank != self.boat)
    }

    pub fn buttons(&self) -> Vec<String> {
        self.destinations().map(|to| format!("row to the {}", self.banks[to].name)).collect()
    }

    /// As `replay` takes it.
    fn trip(&self, aboard: &[Place], to: usize) -> Value {
        let ashore = self.banks[self.boat].people;
        let people = Value::list(aboard.iter().filter_map(|&person| ashore.get(person)));
        match self.banks.len() {
            2 => people,
            _ => Value::record([("aboard", people), ("to", self.banks[to].field.into())]),
        }
    }

    /// The people of a legal trip, and then its button.
    pub fn spots_of(&self, trip: &Value) -> Vec<Spot> {
        let (aboard, to) = match trip {
            Value::Map(trip) => (trip.get(&"aboard".into()), trip.get(&"to".into())),
            _ => (Some(trip), None),
        };
        let mut spots = Vec::new();
        for person in aboard.and_then(Value::as_list).unwrap_or(&[]) {
            let ashore = (0..).zip(self.banks[self.boat].people);
            let mut alike = ashore.filter(|(_, it)| *it == person).map(|it| Spot::Place(it.0));
            spots.extend(alike.find(|place| !spots.contains(place)));
        }
        let is_bound =
            |bank: usize| to.is_none_or(|to| to.as_str() == Some(self.banks[bank].field));
        spots.extend(self.destinations().position(is_bound).map(Spot::Button));
        spots
    }
}

impl Moved {
    fn row(&self, cx: Cx, aboard: &[Place], to: usize) -> Result<Reaction> {
        if aboard.is_empty() {
            return Ok(Reaction::refuse("first pick who goes aboard"));
        }
        let trip = River::of(&self.state).trip(aboard, to);
        match self.rules().objection(cx, &self.made, &trip)? {
            Some(clause) => Ok(Reaction::refuse(&clause)),
            None => Ok(Reaction::moved(self.after(cx, &trip)?)),
        }
    }

    pub(super) fn pick_for_boat(&self, cx: Cx, held: &[Place], spot: Spot) -> Result<Reaction> {
        let mut aboard = held.to_vec();
        match spot {
            Spot::Button(button)
                if let Some(to) = River::of(&self.state).destinations().nth(button) =>
            {
                return self.row(cx, held, to);
            }
            Spot::Button(_) => {}
            Spot::Place(person) if held.contains(&person) => aboard.retain(|&it| it != person),
            Spot::Place(person) => aboard.push(person),
        }
        Ok(Reaction::Hold(aboard))
    }

    /// Left or right, to the next bank, if anyone is aboard.
    pub(super) fn push_boat(&self, cx: Cx, held: &[Place], right: i32) -> Result<Option<Reaction>> {
        let river = River::of(&self.state);
        let next = river.boat.checked_add_signed(right as isize);
        let to = river.destinations().find(|&bank| Some(bank) == next && !held.is_empty());
        to.map(|to| self.row(cx, held, to)).transpose()
    }
}
