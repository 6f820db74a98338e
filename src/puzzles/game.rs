//! A game of two players who have the same moves. Its solutions are the first player's winning
//! moves.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::user::UserPuzzle;
use crate::kernels::games::{self, Outcome};
use crate::limits::Unit;
use crate::math::sorting::StableSort;
use crate::puzzles::{Abilities, Exploration, Moves, Proof, Puzzle, Reason, Reasons, StateSpace};
use crate::report::{Result, counted, fail};
use crate::value::{Cx, Path, Value, ValueIter, brief, data, iter_of};

pub struct Game {
    /// The start and the moves, with no goal.
    pub play: UserPuzzle,
    pub is_misere: bool,
}

struct Analysis {
    outcome: Outcome,
    positions: usize,
    /// The moves that leave a loss, the quickest win first.
    winning: Vec<Value>,
}

impl Game {
    fn analyse(&self, cx: Cx) -> Result<Analysis> {
        let (moves, first_moves) = self.play.state_graph(cx)?;
        let at_end = if self.is_misere { Outcome::Win } else { Outcome::Loss };
        let outcomes = games::outcomes(&moves, at_end, cx.budget())?;
        let leaves_loss = |(position, _): &(usize, Value)| outcomes[*position].0 == Outcome::Loss;
        let mut winning: Vec<_> = first_moves.into_iter().filter(leaves_loss).collect();
        winning.stable_sort_by_key(|(position, _)| outcomes[*position].1);
        Ok(Analysis {
            outcome: outcomes[0].0,
            positions: moves.order,
            winning: winning.into_iter().map(|(_, state)| state).collect(),
        })
    }

    pub fn outcome(&self, cx: Cx) -> Result<Outcome> {
        Ok(self.analyse(cx)?.outcome)
    }

    pub fn grundy(&self, cx: Cx) -> Result<usize> {
        if self.is_misere {
            fail!("a misère game has no Grundy value"; "`outcome` says who wins it");
        }
        let (moves, _) = self.play.state_graph(cx)?;
        let Some(value) = games::grundy(&moves, cx.budget())? else {
            fail!("a game whose positions can repeat has no Grundy value";
            "`outcome` says who wins it");
        };
        Ok(value)
    }

    /// Whether whoever moves from here loses, by applying the definition until nothing changes.
    fn is_lost(&self, cx: Cx, start: &Value) -> Result<bool> {
        let mut options =
            IndexMap::<Value, Vec<usize>, FxBuildHasher>::from_iter([(start.clone(), Vec::new())]);
        let mut next = 0;
        while let Some(state) = options.get_index(next).map(|(state, _)| state.clone()) {
            cx.budget().report(next as u64, None, Unit::States);
            for (_, after) in self.play.rules.moves_from(cx, &state)? {
                let entry = options.entry(after);
                let position = entry.index();
                entry.or_default();
                options[next].push(position);
            }
            next += 1;
        }
        let mut wins = vec![None; options.len()];
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for position in (0..options.len()).rev() {
                cx.budget().check()?;
                let verdict = match &options[position][..] {
                    [] => Some(self.is_misere),
                    moves if moves.iter().any(|&to| wins[to] == Some(false)) => Some(true),
                    moves => moves.iter().all(|&to| wins[to] == Some(true)).then_some(false),
                };
                has_changed |= std::mem::replace(&mut wins[position], verdict) != verdict;
            }
        }
        Ok(wins[0] == Some(false))
    }
}

impl Puzzle for Game {
    fn describe(&self) -> String {
        let kind = if self.is_misere { "misère game" } else { "game" };
        format!("{kind} from {}", brief(&self.play.start))
    }

    fn abilities(&self) -> Abilities<'_> {
        Abilities {
            reasons: Some(self),
            states: Some(self),
            moves: Some(self),
            ..Abilities::default()
        }
    }

    fn solutions(self: Rc<Self>, cx: Cx) -> Result<Box<dyn ValueIter>> {
        Ok(iter_of(self.analyse(cx)?.winning))
    }

    fn fault(&self, cx: Cx, answer: &Value) -> Result<Option<Proof>> {
        let answer = data::to_data(cx, answer.clone())?;
        let start = &self.play.start;
        let first_moves = self.play.rules.moves_from(cx, start)?;
        if !first_moves.iter().any(|(_, state)| *state == answer) {
            let text = format!("No move leads from {} to {}.", brief(start), brief(&answer));
            return Ok(Some(Proof::fault(text)));
        }
        let text = format!("From {} the other player need not lose.", brief(&answer));
        Ok((!self.is_lost(cx, &answer)?).then(|| Proof::fault(text)))
    }
}

impl Reasons for Game {
    fn exhausted(&self, cx: Cx) -> Result<Proof> {
        let Analysis { outcome, positions, .. } = self.analyse(cx)?;
        let finding = match outcome {
            Outcome::Win => {
                let text = "There is no move, so the first player has already won.";
                return Ok(Proof::new(Reason::Search, text));
            }
            Outcome::Loss => "the other player can answer every first move with a win",
            Outcome::Draw => "no first move wins, though the game can be kept going for ever",
        };
        let text = format!(
            "Working back from the ends of the game through its {} shows that {finding}.",
            counted(positions, "position")
        );
        Ok(Proof::new(Reason::Search, text).with("states", positions))
    }
}

impl StateSpace for Game {
    fn explore(&self, cx: Cx, explore: Exploration) -> Result<Value> {
        self.play.explore(cx, explore)
    }
}

impl Moves for Game {
    fn replay(&self, cx: Cx, moves: &[Value]) -> Result<Path> {
        self.play.replay(cx, moves)
    }
}
