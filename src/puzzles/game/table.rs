//! What is known of a game's positions. It is kept from one question to the next.
//!
//! Nothing is borrowed while a script's function runs, since that may ask about the same game.

use std::cell::{Cell, RefCell};
use std::cmp::Ordering;

use super::Game;
use crate::kernels::games::{
    AlphaBeta, Grundy, Positions, Question, Reach, Repeats, Retrograde, Score, Search, Step,
};
use crate::kernels::search::{Id, Move, Store, Successors};
use crate::puzzles::user::{Codec, in_state};
use crate::report::{Error, Result};
use crate::value::{Cx, Value, data, number};

/// A number.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Worth(pub Value);

impl Score for Worth {
    fn zero() -> Self {
        Self(Value::Int(0))
    }

    fn opposite(&self) -> Self {
        // The opposite of 0.0 would print as -0.0.
        if *self == Self::zero() {
            return self.clone();
        }
        Self(number::negate(&self.0).expect("it is a number"))
    }
}

struct Known {
    codec: Codec,
    store: Store,
    positions: Positions<Worth>,
    // Room that each call uses again.
    moves: Vec<Move>,
}

pub struct Table {
    known: RefCell<Known>,
    /// Whether some search has met a position twice on one line of play.
    pub has_repeats: Cell<bool>,
}

impl Table {
    pub fn new(cx: Cx) -> Self {
        let known = Known {
            codec: Codec::default(),
            // A store begins with a state. No value packs to nothing, so this one is never met.
            store: Store::new(Successors::one(&[]), cx.budget()),
            positions: Positions::default(),
            moves: Vec::new(),
        };
        Self { known: RefCell::new(known), has_repeats: Cell::new(false) }
    }
}

/// A game with its table, during one call.
pub struct Analysis<'a> {
    pub cx: Cx<'a>,
    pub game: &'a Game,
    pub table: &'a Table,
}

impl Analysis<'_> {
    /// The number of each of some states, which are data.
    pub fn numbers_of(&mut self, states: &[Value]) -> Result<Vec<Id>> {
        let rules = &self.game.play.rules;
        // The keys come first, since nothing may be borrowed while they are made.
        let mut keys = Vec::new();
        if rules.key.is_some() {
            for state in states {
                keys.push(rules.key_of(self.cx, state)?);
            }
        }
        let Known { codec, store, positions, moves } = &mut *self.table.known.borrow_mut();
        store.successors.clear();
        store.successors.keep_repeats();
        for (place, state) in states.iter().enumerate() {
            codec.push(state, keys.get(place), &mut store.successors);
        }
        // Only a stop can have kept data from being packed whole.
        self.cx.budget().check()?;
        store.add_successors::<Error>(moves)?;
        positions.grow_to(store.len(), self.cx.budget())?;
        Ok(moves.iter().map(|step| step.to).collect())
    }

    pub fn number_of(&mut self, state: &Value) -> Result<Id> {
        Ok(self.numbers_of(std::slice::from_ref(state))?[0])
    }

    fn expand(&mut self, position: Id) -> Result<()> {
        let state = {
            let known = self.table.known.borrow();
            known.codec.unpack(known.store.state(position))
        };
        let moves = match self.game.play.rules.raw_moves(self.cx, &state)? {
            Value::Map(named) => Value::list(named.values()),
            list => list,
        };
        let moves =
            data::to_data(self.cx, moves).map_err(|error| in_state(error, "moves", &state))?;
        let after = moves.as_list().expect("`raw_moves` gives a map or a list");
        if after.is_empty() {
            let score = self.game.score_of(self.cx, &state)?;
            self.table.known.borrow_mut().positions.finish(position, Worth(score));
            return Ok(());
        }
        let after = self.numbers_of(after)?;
        Ok(self.table.known.borrow_mut().positions.expand(position, &after, self.cx.budget())?)
    }

    fn run<S: Search<Worth>>(&mut self, mut search: S) -> Result<S::Output> {
        loop {
            let step =
                search.advance(&mut self.table.known.borrow_mut().positions, self.cx.budget())?;
            match step {
                Step::Expand(position) => self.expand(position)?,
                Step::Done(output) => return Ok(output),
            }
        }
    }

    /// Settles all that a position reaches, unless that is more than so many positions.
    pub fn work_backwards(&mut self, position: Id, most: usize) -> Result<Option<Retrograde>> {
        self.run(Reach::new(position, most))
    }

    pub fn ask(&mut self, position: Id, question: Question<Worth>) -> Result<bool> {
        if let Ok(answer) = self.run(AlphaBeta::new(position, question.clone()))? {
            return Ok(answer);
        }
        self.table.has_repeats.set(true);
        self.work_backwards(position, usize::MAX)?;
        let answer = self.table.known.borrow().positions.answer(position, &question);
        Ok(answer.expect("it has been settled"))
    }

    pub fn value(&mut self, position: Id) -> Result<Worth> {
        // Without scores, the sign is all that there is to know.
        if self.game.score.is_none() {
            return Ok(Worth(Value::Int(self.sign(position)? as i64)));
        }
        loop {
            let question = match &self.table.known.borrow().positions {
                positions if let Some(value) = positions.value(position) => {
                    return Ok(value.clone());
                }
                positions => positions.next_question(position),
            };
            self.ask(position, question)?;
        }
    }

    /// How the value compares with 0, which takes less search than the value.
    pub fn sign(&mut self, position: Id) -> Result<Ordering> {
        Ok(if self.ask(position, Question::Above(Worth::zero()))? {
            Ordering::Greater
        } else if self.ask(position, Question::AtLeast(Worth::zero()))? {
            Ordering::Equal
        } else {
            Ordering::Less
        })
    }

    pub fn grundy(&mut self, position: Id) -> Result<std::result::Result<u32, Repeats>> {
        self.run(Grundy::new(position))
    }

    pub fn replies(&mut self, position: Id) -> Result<usize> {
        if !self.table.known.borrow().positions.is_expanded(position) {
            self.expand(position)?;
        }
        Ok(self.table.known.borrow().positions.moves_from(position).len())
    }
}
