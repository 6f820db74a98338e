//! The baguenaudier, or Chinese rings. A state is written `"1011"`, with ring 1 on the right and 1
//! for on.

use std::rc::Rc;

use num_bigint::BigUint;

use super::play::{self, Rules, Ruling};
use crate::kernels::moves::baguenaudier::{self as gros, Rings};
use crate::kernels::search::Successors;
use crate::kernels::share::{Portion, Share};
use crate::limits::{self, Stop, Stoppable};
use crate::puzzles::exploration::explore;
use crate::puzzles::{
    Abilities, Answer, Counting, Exploration, Handling, Hardest, Moves, Playable, Proof, Puzzle,
    Reason, Reasons, StateSpace,
};
use crate::render::grid::table;
use crate::report::{Error, Result, counted, grouped};
use crate::value::{Cx, Path, Value, ValueIter, expected, iter_of};

const MOST_RINGS: usize = 1_000_000;
const MOST_MOVES: usize = 10_000_000;
const MOST_RINGS_EXPLORED: usize = 24;

#[derive(Clone, Copy, PartialEq)]
pub enum Move {
    Ring(u32),
    /// Rings 1 and 2 as one.
    Pair,
}

impl Move {
    fn between(before: &BigUint, after: &BigUint) -> Option<Self> {
        let changed = before ^ after;
        match (changed.count_ones(), changed.bits()) {
            (1, ring) => Some(Self::Ring(ring as u32)),
            (2, 2) => Some(Self::Pair),
            _ => None,
        }
    }
}

impl From<Move> for Value {
    fn from(step: Move) -> Self {
        match step {
            Move::Ring(ring) => ring.into(),
            Move::Pair => [1, 2].into(),
        }
    }
}

#[derive(Clone)]
pub struct Baguenaudier {
    rings: usize,
    start: BigUint,
    goal: BigUint,
    is_fast: bool,
}

impl Baguenaudier {
    pub fn new(
        rings: u64,
        start: Option<Value>,
        goal: Option<Value>,
        is_fast: bool,
    ) -> Result<Self> {
        if rings > MOST_RINGS as u64 {
            let wanted = format!("at most {} rings", grouped(MOST_RINGS));
            return Err(expected(&wanted, &rings.into()).in_argument("n"));
        }
        let rings = rings as usize;
        let usual = Self {
            rings,
            start: (BigUint::from(1u32) << rings) - 1u32,
            goal: BigUint::ZERO,
            is_fast,
        };
        let read = |written: Option<Value>, default: &BigUint, argument| match written {
            None => Ok(default.clone()),
            Some(written) => usual.read_state(&written).ok_or_else(|| {
                expected(&format!("a string of {}, each 0 or 1", counted(rings, "digit")), &written)
                    .hint("ring 1 is on the right, and 1 means that a ring is on")
                    .in_argument(argument)
            }),
        };
        Ok(Self {
            start: read(start, &usual.start, "start")?,
            goal: read(goal, &usual.goal, "goal")?,
            ..usual
        })
    }

    fn digits(&self, state: &BigUint) -> String {
        (0..self.rings as u64).rev().map(|ring| if state.bit(ring) { '1' } else { '0' }).collect()
    }

    fn route(&self, from: &BigUint) -> impl Iterator<Item = Move> {
        let mut before = from.clone();
        let positions = gros::route(from, &self.goal, self.is_fast).skip(1);
        positions.filter_map(move |after| {
            let step = Move::between(&before, &after);
            before = after;
            step
        })
    }
}

impl Rules for Baguenaudier {
    type State = BigUint;
    type Move = Move;

    fn start(&self) -> BigUint {
        self.start.clone()
    }

    fn judge(&self, _: Cx, state: &BigUint, written: &Value) -> Result<Ruling<Move>> {
        let why = match (written, written.as_list()) {
            (&Value::Int(ring), _) if (1..=self.rings as i64).contains(&ring) => {
                if ring == 1 || state.trailing_zeros() == Some(ring as u64 - 2) {
                    return Ok(Ok(Move::Ring(ring as u32)));
                }
                format!("ring {ring} moves only when ring {} is the rightmost that is on", ring - 1)
            }
            (_, Some([Value::Int(1), Value::Int(2)] | [Value::Int(2), Value::Int(1)]))
                if self.rings >= 2 =>
            {
                match (self.is_fast, state.bit(0) == state.bit(1)) {
                    (true, true) => return Ok(Ok(Move::Pair)),
                    (true, false) => {
                        "rings 1 and 2 move as one only when both are on or both are off".to_owned()
                    }
                    (false, _) => "rings 1 and 2 move as one only with `fast: true`".to_owned(),
                }
            }
            _ => format!("a move is the number of a ring, from 1 to {}", self.rings),
        };
        Ok(Err(why))
    }

    fn apply(&self, state: &mut BigUint, step: &Move) {
        let rings = if let Move::Ring(ring) = *step { ring..=ring } else { 1..=2 };
        for ring in rings {
            let bit = u64::from(ring - 1);
            state.set_bit(bit, !state.bit(bit));
        }
    }

    fn is_goal(&self, _: Cx, state: &BigUint) -> Result<bool> {
        Ok(*state == self.goal)
    }

    fn write_state(&self, state: &BigUint) -> Value {
        self.digits(state).into()
    }

    fn read_state(&self, written: &Value) -> Option<BigUint> {
        let digits = written.as_str().filter(|digits| digits.len() == self.rings)?;
        // Any character but 0 and 1 makes a digit that base 2 refuses.
        let digits: Vec<_> = digits.bytes().map(|digit| digit.wrapping_sub(b'0')).collect();
        BigUint::from_radix_be(&digits, 2)
    }

    fn write_move(&self, _: &BigUint, step: &Move) -> Value {
        (*step).into()
    }

    fn move_between(&self, before: &BigUint, after: &BigUint) -> Option<Value> {
        Move::between(before, after).map(Value::from)
    }

    fn show(&self, moves: &[Move]) -> Result<String> {
        let mut state = self.start();
        let mut rows = vec![vec!["0".to_owned(), self.digits(&self.start)]];
        for step in moves {
            limits::spend(self.rings)?;
            self.apply(&mut state, step);
            let (name, ring) = match *step {
                Move::Ring(ring) => (format!("ring {ring}"), ring),
                Move::Pair => ("rings 1 and 2".into(), 1),
            };
            let way = if state.bit(u64::from(ring - 1)) { "on" } else { "off" };
            rows.push(vec![rows.len().to_string(), self.digits(&state), format!("{name} {way}")]);
        }
        Ok(table(&rows))
    }
}

impl Puzzle for Baguenaudier {
    fn describe(&self) -> String {
        format!("baguenaudier of {}", counted(self.rings, "ring"))
    }

    fn abilities(&self) -> Abilities<'_> {
        Abilities {
            reasons: Some(self),
            counting: Some(self),
            states: Some(self),
            moves: Some(self),
            play: Some(self),
            hardest: Some(self),
            ..Abilities::default()
        }
    }

    fn solutions(self: Rc<Self>, _: Cx) -> Result<Box<dyn ValueIter>> {
        let length = gros::distance(&self.start, &self.goal, self.is_fast);
        if length > MOST_MOVES.into() {
            let length = if length.bits() <= 100 {
                grouped(length)
            } else {
                format!("over 2^{}", length.bits() - 1)
            };
            let message = format!("the solution has {length} moves, which is too long to hold");
            let most = grouped(MOST_MOVES);
            let hint = format!("a path holds {most} of these moves; `distance` counts any number");
            return Err(Error::new(message).hint(hint));
        }
        let moves =
            self.route(&self.start).map(|step| limits::spend(1 + self.rings / 64).map(|()| step));
        Ok(iter_of([self.path(moves.collect::<Stoppable<_>>()?).into()]))
    }

    fn fault(&self, cx: Cx, answer: &Value) -> Result<Option<Proof>> {
        play::fault(self, cx, answer)
    }
}

impl Reasons for Baguenaudier {
    fn existence_proof(&self, _: Cx) -> Result<Option<Proof>> {
        let length = gros::distance(&self.start, &self.goal, self.is_fast);
        let text = "It can be done: no position has more than two ordinary moves, and all the \
            positions lie on one line. The solution is too long to hold; the field `distance` \
            gives its number of moves.";
        let is_too_long = length > MOST_MOVES.into();
        Ok(is_too_long.then(|| Proof::new(Reason::Witness, text).with("distance", length)))
    }
}

impl Counting for Baguenaudier {
    fn count(&self, _: Cx, share: Share) -> Result<Portion> {
        share.undivided(|| Ok(1u8.into()))
    }
}

impl StateSpace for Baguenaudier {
    fn explore(&self, cx: Cx, kind: Exploration) -> Result<Value> {
        if self.rings > MOST_RINGS_EXPLORED {
            let limit = "n rings have 2^n states, and at most 24 rings are explored";
            return Err(Stop::TooLarge(limit).into());
        }
        let mut space = Rings { number: self.rings as u32, fast: self.is_fast };
        let rings = u32::try_from(&self.start).expect("24 rings fit 32 bits");
        let start = Successors::one(&Rings::pack(rings));
        explore(kind, &mut space, start, cx.budget(), |_, state| {
            self.write_state(&BigUint::from_bytes_le(state))
        })
    }
}

impl Moves for Baguenaudier {
    fn replay(&self, cx: Cx, moves: &[Value]) -> Result<Path> {
        Ok(self.path(play::read_moves(self, cx, moves)?))
    }
}

impl Playable for Baguenaudier {
    fn handling(&self) -> Handling {
        Handling::Rings { goal: self.write_state(&self.goal) }
    }

    fn objection(&self, cx: Cx, moves: &[Value], step: &Value) -> Result<Option<String>> {
        play::objection(self, cx, moves, step)
    }

    fn distance(&self, _: Cx) -> Result<Answer<Value>> {
        Ok(Answer::Found(gros::distance(&self.start, &self.goal, self.is_fast).into()))
    }

    fn legal_moves(&self, cx: Cx, moves: &[Value]) -> Result<Vec<Value>> {
        let state = play::reached(self, cx, moves)?;
        let mut legal = Vec::new();
        let beyond = state.trailing_zeros().map(|off| Move::Ring(off as u32 + 2));
        for step in [Some(Move::Ring(1)), beyond, Some(Move::Pair)].into_iter().flatten() {
            if let Ok(step) = self.judge(cx, &state, &step.into())? {
                legal.push(step.into());
            }
        }
        Ok(legal)
    }

    fn best_move(&self, cx: Cx, moves: &[Value]) -> Result<Answer<Value>> {
        let first = self.route(&play::reached(self, cx, moves)?).next();
        Ok(Answer::of_complete_search(first.map(Value::from)))
    }
}

impl Hardest for Baguenaudier {
    fn hardest(&self, cx: Cx) -> Result<Answer<Value>> {
        // All the positions lie on one line, which runs from no ring on to the last alone.
        let ends = [BigUint::ZERO, (BigUint::from(1u32) << self.rings) >> 1u32];
        let [first, second] =
            ends.each_ref().map(|end| gros::distance(end, &self.goal, self.is_fast));
        let start = ends[usize::from(second > first)].clone();
        Rc::new(Self { start, ..self.clone() }).solve(cx)
    }
}
