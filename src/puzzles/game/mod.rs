//! A game of two players who have the same moves. Its solutions are the first player's winning
//! moves, or with scores the best ones.

mod judge;
mod table;

use std::cell::{Cell, RefCell};
use std::cmp::Ordering;
use std::rc::Rc;

use rustc_hash::FxHashSet;
use table::{Analysis, Table, Worth};

use super::user::{UserPuzzle, in_state};
use crate::kernels::games::{Question, Score};
use crate::math::sorting::StableSort;
use crate::puzzles::{
    Abilities, Answer, Exploration, Handling, Moves, Playable, Proof, Puzzle, Reason, Reasons,
    StateSpace, searching,
};
use crate::report::{Cause, Result, counted, fail};
use crate::rules::Snapshot;
use crate::value::{Cx, Path, Value, ValueIter, brief, expected, iter_of};

/// A game of at most so many positions is worked out whole, so that its quickest win is known.
const SMALL: usize = 50_000;

pub struct Game {
    /// The start, the moves and the key, with no goal.
    play: UserPuzzle,
    score: Option<Value>,
    is_misere: bool,
    /// The table, and the script's variables for which it holds.
    kept: RefCell<Option<(Rc<Table>, Rc<Snapshot>)>>,
    /// Whether the rules are running, and so any call comes from them.
    is_busy: Cell<bool>,
}

/// A move, by its name and the state that it leads to.
struct Move {
    name: Value,
    state: Value,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    One,
    All,
}

impl Game {
    pub fn new(play: UserPuzzle, score: Option<Value>, is_misere: bool) -> Self {
        Self { play, score, is_misere, kept: RefCell::default(), is_busy: Cell::new(false) }
    }

    /// What a finished position is worth to the player whose turn it would be.
    pub fn score_of(&self, cx: Cx, state: &Value) -> Result<Value> {
        let Some(score) = &self.score else {
            return Ok(Value::Int(if self.is_misere { 1 } else { -1 }));
        };
        let score = cx.call(score, std::slice::from_ref(state)).and_then(|score| {
            if score.is_number() {
                Ok(score)
            } else {
                Err(expected("`score` to give a number", &score))
            }
        });
        score.map_err(|error| in_state(error, "score", state))
    }

    pub fn has_scores(&self) -> bool {
        self.score.is_some()
    }

    /// `moves`, `key` and `score`, as far as they are given.
    fn script_functions(&self) -> Vec<Value> {
        let rules = &self.play.rules;
        let given = [Some(&rules.moves), rules.key.as_ref(), self.score.as_ref()];
        given.into_iter().flatten().cloned().collect()
    }

    fn snapshot(&self, cx: Cx) -> Result<Rc<Snapshot>> {
        Snapshot::of(cx, self.script_functions()).map(Rc::new)
    }

    /// The table of earlier calls, unless a variable that the rules read may have changed.
    fn table(&self, cx: Cx) -> Result<Rc<Table>> {
        if let Some((table, snapshot)) = &*self.kept.borrow()
            && (self.is_busy.get() || (snapshot.is_complete && snapshot.is_current(cx)?))
        {
            return Ok(table.clone());
        }
        let table = Rc::new(Table::new(cx));
        self.kept.replace(Some((table.clone(), self.snapshot(cx)?)));
        Ok(table)
    }

    fn analyze<T>(&self, cx: Cx, work: impl FnOnce(&mut Analysis) -> Result<T>) -> Result<T> {
        let table = match self.table(cx) {
            // In a rule of `assign` the variables cannot be read, so no table can be trusted.
            Err(error) if error.cause == Cause::NeedsInterpreter => {
                let table = &Table::new(cx);
                return work(&mut Analysis { cx, game: self, table });
            }
            table => table?,
        };
        let was_busy = self.is_busy.replace(true);
        let result = searching(cx, |cx| work(&mut Analysis { cx, game: self, table: &table }));
        self.is_busy.set(was_busy);
        if was_busy {
            return result;
        }
        // After a stop, the table may be what fills the memory.
        let kept = self.kept.take();
        let result = result?;
        // What the rules themselves changed, such as a count of their calls, spoils no table.
        let snapshot = match kept {
            Some((_, snapshot)) if snapshot.is_current(cx)? => snapshot,
            _ => self.snapshot(cx)?,
        };
        self.kept.replace(Some((table, snapshot)));
        Ok(result)
    }

    fn state_or_start<'a>(&'a self, state: Option<&'a Value>) -> &'a Value {
        state.unwrap_or(&self.play.start)
    }

    /// How the value of a state, or of the start, compares with 0.
    pub fn outcome(&self, cx: Cx, state: Option<&Value>) -> Result<Ordering> {
        self.analyze(cx, |analysis| {
            let position = analysis.number_of(self.state_or_start(state))?;
            analysis.sign(position)
        })
    }

    pub fn minimax(&self, cx: Cx, state: Option<&Value>) -> Result<Value> {
        self.analyze(cx, |analysis| {
            let position = analysis.number_of(self.state_or_start(state))?;
            Ok(analysis.value(position)?.0)
        })
    }

    pub fn grundy(&self, cx: Cx, state: Option<&Value>) -> Result<u32> {
        if self.is_misere {
            fail!("a misère game has no Grundy value"; "`outcome` says who wins it");
        }
        if self.score.is_some() {
            fail!("a game with `score:` has no Grundy value"; "`minimax` gives its value");
        }
        let value = self.analyze(cx, |analysis| {
            let position = analysis.number_of(self.state_or_start(state))?;
            analysis.grundy(position)
        })?;
        let Ok(value) = value else {
            fail!("a game whose positions can repeat has no Grundy value";
                "`outcome` says who wins it");
        };
        Ok(value)
    }

    /// The moves that keep the value of a state, one for each key. The quickest win comes first, or
    /// the slowest loss, where that is known.
    fn best_moves(&self, cx: Cx, state: &Value, wanted: Wanted) -> Result<Vec<Move>> {
        self.analyze(cx, |analysis| {
            let position = analysis.number_of(state)?;
            let mut ranks = analysis.work_backwards(position, SMALL)?;
            let value = analysis.value(position)?;
            // Where positions repeat, a move that only keeps a win may never end the game.
            if ranks.is_none() && wanted == Wanted::One && analysis.table.has_repeats.get() {
                ranks = analysis.work_backwards(position, usize::MAX)?;
            }
            let moves = self.play.rules.moves_from(analysis.cx, state)?;
            let states: Vec<_> = moves.iter().map(|(_, state)| state.clone()).collect();
            let mut seen = FxHashSet::default();
            let mut ranked = Vec::new();
            for (after, (name, state)) in analysis.numbers_of(&states)?.into_iter().zip(moves) {
                let rank = match (&ranks, value.cmp(&Worth::zero())) {
                    (Some(ranks), Ordering::Greater) => ranks.rank(after),
                    (Some(ranks), Ordering::Less) => usize::MAX - ranks.rank(after),
                    (Some(_), Ordering::Equal) => 0,
                    (None, _) => analysis.replies(after)?,
                };
                if seen.insert(after) {
                    ranked.push((rank, after, Move { name, state }));
                }
            }
            ranked.stable_sort_by_key(|&(rank, ..)| rank);
            // A move keeps the value unless it leaves the opponent more than its opposite.
            let gives_away = Question::AtLeast(value).for_opponent();
            let mut best = Vec::new();
            for (_, after, step) in ranked {
                if (wanted == Wanted::All || best.is_empty())
                    && !analysis.ask(after, gives_away.clone())?
                {
                    best.push(step);
                }
            }
            Ok(best)
        })
    }

    fn first_moves(&self, cx: Cx, wanted: Wanted) -> Result<Vec<Value>> {
        if self.score.is_none() && self.outcome(cx, None)?.is_le() {
            return Ok(Vec::new());
        }
        let moves = self.best_moves(cx, &self.play.start, wanted)?;
        Ok(moves.into_iter().map(|step| step.state).collect())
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
            play: Some(self),
            ..Abilities::default()
        }
    }

    fn functions(&self) -> Option<Vec<Value>> {
        Some(self.script_functions())
    }

    fn solutions(self: Rc<Self>, cx: Cx) -> Result<Box<dyn ValueIter>> {
        Ok(iter_of(self.first_moves(cx, Wanted::All)?))
    }

    fn solve(self: Rc<Self>, cx: Cx) -> Result<Answer<Value>> {
        Ok(Answer::of_complete_search(self.first_moves(cx, Wanted::One)?.pop()))
    }

    fn fault(&self, cx: Cx, answer: &Value) -> Result<Option<Proof>> {
        self.fault_of_move(cx, answer)
    }
}

impl Reasons for Game {
    fn existence_proof(&self, cx: Cx) -> Result<Option<Proof>> {
        let best =
            if self.score.is_some() { self.first_moves(cx, Wanted::One)?.pop() } else { None };
        let Some(best) = best else { return Ok(None) };
        let value = self.minimax(cx, None)?;
        let text = format!(
            "With best play the game is worth {} to the first player; the field `solution` has a \
             move that gets that.",
            brief(&value)
        );
        Ok(Some(Proof::new(Reason::Witness, text).with("solution", best).with("value", value)))
    }

    fn exhausted(&self, cx: Cx) -> Result<Proof> {
        let finding = match self.outcome(cx, None)? {
            _ if self.score.is_some() => {
                return Ok(Proof::new(Reason::Search, "There is no move, so the game is over."));
            }
            Ordering::Greater => {
                let text = "There is no move, so the first player has already won.";
                return Ok(Proof::new(Reason::Search, text));
            }
            Ordering::Less => "the other player can answer every first move with a win",
            Ordering::Equal => "no first move wins, though the game can be kept going forever",
        };
        let positions = self.play.count_states(cx)?;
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

impl Playable for Game {
    fn handling(&self) -> Handling {
        Handling::Own { goal: None }
    }

    fn successors(&self, cx: Cx, moves: &[Value]) -> Result<Vec<(Value, Value)>> {
        self.play.successors(cx, moves)
    }

    fn distance(&self, cx: Cx) -> Result<Answer<Value>> {
        if self.first_moves(cx, Wanted::One)?.is_empty() {
            return Ok(Answer::Impossible);
        }
        fail!("a game has no `distance`, since the other player moves too";
            "`minimax` gives its value")
    }

    fn legal_moves(&self, cx: Cx, moves: &[Value]) -> Result<Vec<Value>> {
        self.play.legal_moves(cx, moves)
    }

    fn best_move(&self, cx: Cx, moves: &[Value]) -> Result<Answer<Value>> {
        let state = self.play.last_state(cx, moves)?;
        let best = self.best_moves(cx, &state, Wanted::One)?.pop();
        Ok(Answer::of_complete_search(best.map(|step| step.name)))
    }
}
