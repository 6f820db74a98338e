//! Crossings: people are picked to go aboard, and then the boat is rowed.

use super::Moved;
use super::figures::shores;
use crate::play::position::Reaction;
use crate::play::scene::{Place, Spot};
use crate::report::Result;
use crate::value::{Cx, Value};

impl Moved {
    /// The shores that the boat is not at, by their places from the left.
    fn destinations(&self) -> Vec<usize> {
        let (shores, boat) = shores(&self.state);
        (0..shores.len()).filter(|&shore| shore != boat).collect()
    }

    pub(super) fn boat_buttons(&self) -> Vec<String> {
        let (shores, _) = shores(&self.state);
        self.destinations().into_iter().map(|to| format!("row to the {}", shores[to].1)).collect()
    }

    fn row(&self, cx: Cx, aboard: &[Place], to: usize) -> Result<Reaction> {
        if aboard.is_empty() {
            return Ok(Reaction::refuse("first pick who goes aboard"));
        }
        let (shores, boat) = shores(&self.state);
        let (.., ashore) = shores[boat];
        let people = Value::list(aboard.iter().filter_map(|&person| ashore.get(person)));
        let step = match shores.len() {
            2 => people,
            _ => Value::record([("aboard", people), ("to", shores[to].0.into())]),
        };
        match self.rules().objection(cx, &self.made, &step)? {
            Some(clause) => Ok(Reaction::refuse(&clause)),
            None => Ok(Reaction::moved(self.after(cx, &step)?)),
        }
    }

    pub(super) fn pick_for_boat(&self, cx: Cx, held: &[Place], spot: Spot) -> Result<Reaction> {
        let mut aboard = held.to_vec();
        match spot {
            Spot::Button(button) if let Some(&to) = self.destinations().get(button) => {
                return self.row(cx, held, to);
            }
            Spot::Button(_) => {}
            Spot::Place(person) if held.contains(&person) => aboard.retain(|&it| it != person),
            Spot::Place(person) => aboard.push(person),
        }
        Ok(Reaction::Hold(aboard))
    }

    /// Left or right, to the next shore.
    pub(super) fn push_boat(&self, cx: Cx, held: &[Place], right: i32) -> Result<Option<Reaction>> {
        let (_, boat) = shores(&self.state);
        let to =
            boat.checked_add_signed(right as isize).filter(|it| self.destinations().contains(it));
        to.filter(|_| !held.is_empty()).map(|to| self.row(cx, held, to)).transpose()
    }

    /// The people of a legal trip, and then its button.
    pub(super) fn spots_of_trip(&self, step: &Value) -> Vec<Spot> {
        let (shores, boat) = shores(&self.state);
        let (aboard, to) = match step {
            Value::Map(trip) => (trip.get(&"aboard".into()), trip.get(&"to".into())),
            _ => (Some(step), None),
        };
        let mut spots = Vec::new();
        for person in aboard.and_then(Value::as_list).unwrap_or(&[]) {
            let alike = (0..).zip(shores[boat].2).filter(|(_, other)| *other == person);
            let mut places = alike.map(|(place, _)| Spot::Place(place));
            spots.extend(places.find(|place| !spots.contains(place)));
        }
        let is_bound = |&shore: &usize| to.is_none_or(|to| to.as_str() == Some(shores[shore].0));
        spots.extend(self.destinations().iter().position(is_bound).map(Spot::Button));
        spots
    }
}
