//! Playing a puzzle move by move: its paths, `replay` and `verify`, all from rules that know
//! nothing of its solver.

use std::any::Any;

use crate::puzzles::Proof;
use crate::report::{Result, fail};
use crate::value::{Cx, Path, Steps, Value, brief, data};

/// A legal move, or a clause that says why it is not one.
pub type Ruling<M> = std::result::Result<M, String>;

pub trait Rules: Clone + 'static {
    type State: PartialEq;
    type Move;

    fn start(&self) -> Self::State;

    /// Reads a move as a script writes it, and judges it.
    fn judge(&self, cx: Cx, state: &Self::State, written: &Value) -> Result<Ruling<Self::Move>>;

    fn apply(&self, state: &mut Self::State, step: &Self::Move);

    fn is_goal(&self, cx: Cx, state: &Self::State) -> Result<bool>;

    fn write_state(&self, state: &Self::State) -> Value;

    fn read_state(&self, written: &Value) -> Option<Self::State>;

    fn write_move(&self, before: &Self::State, step: &Self::Move) -> Value;

    /// A move that leads from one state to the other, as a script would write it. If there is none,
    /// it may give an illegal one that seems to be meant.
    fn move_between(&self, before: &Self::State, after: &Self::State) -> Option<Value>;

    fn show(&self, moves: &[Self::Move]) -> Result<String>;

    /// The same moves, with any that count as one made one.
    fn joined(&self, moves: Vec<Self::Move>) -> Vec<Self::Move> {
        moves
    }

    /// The parts of a move that an animation shows one by one, if it has parts.
    fn parts(&self, _step: &Self::Move) -> Option<Vec<Self::Move>> {
        None
    }

    fn path(&self, moves: Vec<Self::Move>) -> Path {
        Path::new(Record { rules: self.clone(), moves: self.joined(moves) })
    }

    fn after(&self, moves: &[Self::Move]) -> Self::State {
        let mut state = self.start();
        for step in moves {
            self.apply(&mut state, step);
        }
        state
    }
}

/// A path that keeps only its moves, and makes its states when they are asked for.
struct Record<R: Rules> {
    rules: R,
    moves: Vec<R::Move>,
}

impl<R: Rules> Steps for Record<R> {
    fn len(&self) -> usize {
        self.moves.len()
    }

    fn states(&self) -> Box<dyn Iterator<Item = Value> + '_> {
        let mut state = self.rules.start();
        let steps = [None].into_iter().chain(self.moves.iter().map(Some));
        Box::new(steps.map(move |step| {
            if let Some(step) = step {
                self.rules.apply(&mut state, step);
            }
            self.rules.write_state(&state)
        }))
    }

    fn moves(&self) -> Box<dyn Iterator<Item = Value> + '_> {
        let mut state = self.rules.start();
        Box::new(self.moves.iter().map(move |step| {
            let written = self.rules.write_move(&state, step);
            self.rules.apply(&mut state, step);
            written
        }))
    }

    fn frames(&self) -> Box<dyn Iterator<Item = Value> + '_> {
        let parts = self.moves.iter().map(|step| self.rules.parts(step));
        let Some(parts) = parts.collect::<Option<Vec<_>>>() else { return self.states() };
        let fine = Self { rules: self.rules.clone(), moves: parts.into_iter().flatten().collect() };
        Box::new(fine.states().collect::<Vec<_>>().into_iter())
    }

    fn text(&self) -> Result<Option<String>> {
        self.rules.show(&self.moves).map(Some)
    }
}

fn record<R: Rules>(value: &Value) -> Option<&Record<R>> {
    let Value::Path(path) = value else { return None };
    (path.steps() as &dyn Any).downcast_ref()
}

/// The moves of a path that these rules made.
pub fn moves_of<R: Rules>(solution: &Value) -> &[R::Move] {
    record::<R>(solution).map_or(&[], |record| &record.moves)
}

/// The moves as the rules keep them, or an error that names the first illegal one.
pub fn read_moves<R: Rules>(rules: &R, cx: Cx, written: &[Value]) -> Result<Vec<R::Move>> {
    let mut state = rules.start();
    let mut moves = Vec::new();
    for (number, written) in (1usize..).zip(written) {
        cx.budget().check()?;
        let step = match rules.judge(cx, &state, written)? {
            Ok(step) => step,
            Err(why) => fail!("move {number}, {}, is illegal: {why}", brief(written)),
        };
        rules.apply(&mut state, &step);
        moves.push(step);
    }
    Ok(moves)
}

pub fn reached<R: Rules>(rules: &R, cx: Cx, written: &[Value]) -> Result<R::State> {
    Ok(rules.after(&read_moves(rules, cx, written)?))
}

pub fn objection<R: Rules>(
    rules: &R,
    cx: Cx,
    written: &[Value],
    step: &Value,
) -> Result<Option<String>> {
    let state = reached(rules, cx, written)?;
    Ok(rules.judge(cx, &state, step)?.err())
}

/// The state at the end of an answer, or its first fault.
type Ending<R> = Result<std::result::Result<<R as Rules>::State, Proof>>;

fn illegal(number: usize, why: &str) -> Proof {
    Proof::fault(format!("Move {number} is illegal: {why}.")).with("move", number)
}

fn follow_moves<R: Rules>(rules: &R, cx: Cx, moves: impl Iterator<Item = Value>) -> Ending<R> {
    let mut state = rules.start();
    for (number, written) in (1..).zip(moves) {
        match rules.judge(cx, &state, &written)? {
            Ok(step) => rules.apply(&mut state, &step),
            Err(why) => return Ok(Err(illegal(number, &why))),
        }
    }
    Ok(Ok(state))
}

fn follow_states<R: Rules>(
    rules: &R,
    cx: Cx,
    mut states: impl Iterator<Item = Value>,
) -> Ending<R> {
    let mut state = rules.start();
    let first = states.next().and_then(|first| rules.read_state(&first));
    if first.as_ref() != Some(&state) {
        let advice = if first.is_none() {
            " To judge a list of moves, make it a path with `replay`."
        } else {
            ""
        };
        let start = brief(&rules.write_state(&state));
        return Ok(Err(Proof::fault(format!("It does not begin at the start, {start}.{advice}"))));
    }
    for (number, written) in (1..).zip(states) {
        let next = rules.read_state(&written);
        let step = next.as_ref().and_then(|next| rules.move_between(&state, next));
        // The search for the move may have been stopped, which proves nothing.
        cx.budget().check()?;
        match step.as_ref().map(|step| rules.judge(cx, &state, step)).transpose()? {
            Some(Ok(step)) => rules.apply(&mut state, &step),
            Some(Err(why)) => return Ok(Err(illegal(number, &why))),
            None => {}
        }
        // A legal move must also make the whole of the state that was written.
        if step.is_none() || next.as_ref() != Some(&state) {
            let why = format!("no single move leads to {}", brief(&written));
            return Ok(Err(illegal(number, &why)));
        }
    }
    Ok(Ok(state))
}

pub fn fault<R: Rules>(rules: &R, cx: Cx, answer: &Value) -> Result<Option<Proof>> {
    // A record's states follow from its moves, and may be far too many to write out.
    let from_start =
        |record: &&Record<R>| record.states().next() == Some(rules.write_state(&rules.start()));
    let ending = match (record::<R>(answer).filter(from_start), answer) {
        (Some(record), _) => follow_moves(rules, cx, record.moves())?,
        (_, Value::Path(path)) => follow_states(rules, cx, path.steps().states())?,
        (_, Value::List(_) | Value::Range(_) | Value::Lazy(_)) => {
            let states = data::to_data(cx, answer.clone())?;
            let states = states.as_list().expect("as data, every sequence is a list");
            follow_states(rules, cx, states.iter().cloned())?
        }
        _ => Err(Proof::wrong_kind("a path or its list of states", answer)),
    };
    let last = match ending {
        Ok(last) => last,
        Err(fault) => return Ok(Some(fault)),
    };
    if rules.is_goal(cx, &last)? {
        return Ok(None);
    }
    let fault = Proof::fault("Every move is legal, but it does not end at the goal.");
    Ok(Some(fault.with("end", rules.write_state(&last))))
}
