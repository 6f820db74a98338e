//! Judging the routes and moves that a script offers.

use super::MoveGraph;
use crate::kernels::routes::walk::Ends;
use crate::puzzles::proof::{Proof, states_of};
use crate::report::{Error, Result};
use crate::value::{Cx, Value, brief};

impl MoveGraph {
    /// The places of an answer, or the fault that it is no route here at all.
    pub fn read(&self, cx: Cx, answer: &Value) -> Result<std::result::Result<Vec<u32>, Proof>> {
        let states = match states_of(cx, answer)? {
            Ok(states) => states,
            Err(fault) => return Ok(Err(fault)),
        };
        if states.is_empty() {
            return Ok(Err(Proof::fault("It is empty, and a route must start somewhere.")));
        }
        let unknown =
            |state| Proof::fault(format!("There is no {} {}.", self.noun(), brief(state)));
        Ok(states.iter().map(|state| self.find(state).ok_or_else(|| unknown(state))).collect())
    }

    /// The first step of a route that is no move, or with `once` that comes back to a place.
    pub fn bad_step(&self, places: &[u32], once: bool) -> Option<Proof> {
        let mut seen = vec![false; self.order()];
        for (number, pair) in (1usize..).zip(places.windows(2)) {
            let (from, to) = (pair[0], pair[1]);
            seen[from as usize] = true;
            let text = if self.ways(from, to) == 0 {
                let [from, to] = [from, to].map(|place| self.word(place));
                format!("Move {number} is illegal: no move leads from {from} to {to}.")
            } else if once && seen[to as usize] {
                format!("Move {number} comes to {} a second time.", self.word(to))
            } else {
                continue;
            };
            return Some(Proof::fault(text).with("move", number));
        }
        None
    }

    /// The fault of a route from `first` to `last` that should have had other ends.
    pub fn bad_ends(&self, ends: Ends, first: u32, last: u32) -> Option<Proof> {
        let wrong = |verb: &str, found: u32, wanted: Option<u32>| {
            let wanted = wanted.filter(|&wanted| wanted != found)?;
            let text =
                format!("It {verb} at {}, and not at {}.", self.word(found), self.word(wanted));
            Some(Proof::fault(text))
        };
        if ends.closed {
            return wrong("ends", last, Some(first));
        }
        wrong("starts", first, ends.start).or_else(|| wrong("ends", last, ends.end))
    }

    /// The places one move away that are allowed, each once.
    pub fn moves(&self, from: u32, is_allowed: impl Fn(u32) -> bool) -> Vec<Value> {
        let mut targets: Vec<u32> =
            self.targets(from).into_iter().filter(|&to| is_allowed(to)).collect();
        targets.sort_unstable();
        targets.dedup();
        targets.into_iter().map(|to| self.name_of(to)).collect()
    }

    /// The error for the move after `done` others, which is not among the legal ones.
    pub fn illegal(&self, done: usize, wanted: &Value, from: u32, legal: Vec<Value>) -> Error {
        let error = Error::new(format!(
            "move {} is illegal: {} from {}",
            done + 1,
            brief(wanted),
            brief(&self.name_of(from))
        ));
        if legal.is_empty() {
            return error.hint("there is no move from there");
        }
        error.hint(format!("the moves there are {}", brief(&legal.into())))
    }
}
