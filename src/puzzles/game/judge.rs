//! Judges a move by the definition of a game's value, apart from the searches.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Game;
use crate::limits::Unit;
use crate::puzzles::Proof;
use crate::report::Result;
use crate::value::{Cx, Value, brief, data, number};

struct Position {
    state: Value,
    moves: Vec<usize>,
    value: Value,
}

/// The positions that a state reaches, by their keys, with itself first.
type Positions = IndexMap<Value, Position, FxBuildHasher>;

impl Game {
    /// Starts every value from a draw, and applies the definition until nothing changes.
    fn plain_values(&self, cx: Cx, start: &Value) -> Result<Positions> {
        let rules = &self.play.rules;
        let new = |state| Position { state, moves: Vec::new(), value: Value::Int(0) };
        let mut positions = Positions::from_iter([(rules.key_of(cx, start)?, new(start.clone()))]);
        let mut next = 0;
        while next < positions.len() {
            cx.budget().report(next as u64, None, Unit::States);
            let state = positions[next].state.clone();
            for (_, after) in rules.moves_from(cx, &state)? {
                let entry = positions.entry(rules.key_of(cx, &after)?);
                let place = entry.index();
                entry.or_insert_with(|| new(after));
                positions[next].moves.push(place);
            }
            if positions[next].moves.is_empty() {
                positions[next].value = self.score_of(cx, &state)?;
            }
            next += 1;
        }
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for place in (0..positions.len()).rev() {
                cx.budget().check()?;
                let after = positions[place].moves.iter().map(|&to| &positions[to].value);
                let Some(value) = after.min().map(number::negate).transpose()? else { continue };
                has_changed |= positions[place].value != value;
                positions[place].value = value;
            }
        }
        Ok(positions)
    }

    pub(super) fn fault_of_move(&self, cx: Cx, answer: &Value) -> Result<Option<Proof>> {
        let answer = data::to_data(cx, answer.clone())?;
        let start = &self.play.start;
        let first_moves = self.play.rules.moves_from(cx, start)?;
        let shown = brief(&answer);
        if !first_moves.iter().any(|(_, state)| *state == answer) {
            return Ok(Some(Proof::fault(format!(
                "No move leads from {} to {shown}.",
                brief(start)
            ))));
        }
        if self.score.is_none() {
            let is_lost = self.plain_values(cx, &answer)?[0].value < Value::Int(0);
            let text = format!("From {shown} the other player need not lose.");
            return Ok((!is_lost).then(|| Proof::fault(text)));
        }
        let positions = self.plain_values(cx, start)?;
        let best = &positions[0].value;
        let left = number::negate(&positions[&self.play.rules.key_of(cx, &answer)?].value)?;
        let text = format!(
            "The move to {shown} gets {}, and the best gets {}.",
            brief(&left),
            brief(best)
        );
        Ok((left < *best).then(|| Proof::fault(text)))
    }
}
