//! Puzzles: each has its rules, its reasons, its display and its kernel behind one trait, and
//! `verbs` does the rest.

pub mod assignment;
pub mod exploration;
pub mod game;
pub mod markings;
pub mod moves;
pub mod placing;
mod proof;
pub mod routes;
pub mod user;
pub mod verbs;

use std::rc::Rc;

use num_bigint::BigUint;

pub use exploration::Exploration;
pub use proof::{Proof, Reason};

use crate::kernels::share::Share;
use crate::report::{Error, Result, fail};
use crate::value::{Cx, FromValue, Kind, Object, Path, Value, ValueIter, expected};

/// What `up_to:` asks to be counted as one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct UpTo {
    pub reversal: bool,
    pub symmetry: bool,
}

/// Making a puzzle only checks its arguments; these methods do the work. `verbs` asks for an
/// `obstacle` before it calls any method that searches, so those may assume that there is none.
pub trait Puzzle: std::any::Any {
    /// Its constructor's name and a little more, as in `queens on 8 by 8`.
    fn describe(&self) -> String;

    /// Every solution once, lazily.
    fn solutions(self: Rc<Self>, cx: Cx) -> Result<Box<dyn ValueIter>>;

    /// The first rule that an answer breaks, by code that shares nothing with the solver. An answer
    /// of the wrong kind is a fault too, not an error.
    fn fault(&self, cx: Cx, answer: &Value) -> Result<Option<Proof>>;

    /// A proof of impossibility that needs no search.
    fn obstacle(&self, _cx: Cx) -> Result<Option<Proof>> {
        Ok(None)
    }

    /// A proof that there is a solution, where one would be too large to show.
    fn assurance(&self, _cx: Cx) -> Result<Option<Proof>> {
        Ok(None)
    }

    /// What to say once a complete search has found nothing.
    fn exhausted(&self, _cx: Cx) -> Result<Proof> {
        Ok(Proof::new(Reason::Search, "Every possibility was tried, and none works."))
    }

    /// `None` means proved impossible.
    fn solve(self: Rc<Self>, cx: Cx) -> Result<Option<Value>> {
        self.solutions(cx)?.next(cx)
    }

    /// Reads `method` with `value::choice`. Unlike the others, it is called even when there is an
    /// obstacle.
    fn solve_by(self: Rc<Self>, _cx: Cx, _method: &Value) -> Result<Option<Value>> {
        Err(Error::new("this puzzle has only one method")
            .in_argument("method")
            .hint("leave `method:` out"))
    }

    /// The number of solutions, or `None` if listing them is the best way known.
    fn count(&self, _cx: Cx) -> Result<Option<BigUint>> {
        Ok(None)
    }

    /// One share of the count, or `None` if it cannot be divided; then the first share is all of
    /// it.
    fn count_share(&self, _cx: Cx, _share: Share) -> Result<Option<BigUint>> {
        Ok(None)
    }

    /// The number of classes, or `None` if they must be listed.
    fn count_classes(&self, _cx: Cx, _up_to: UpTo) -> Result<Option<BigUint>> {
        Ok(None)
    }

    /// One share of the number of classes, or `None` if it cannot be divided; then the first share
    /// is all of it.
    fn count_classes_share(&self, _cx: Cx, _up_to: UpTo, _share: Share) -> Result<Option<BigUint>> {
        Ok(None)
    }

    /// Refuses an `up_to:` that means nothing for this puzzle.
    fn check_up_to(&self, _up_to: UpTo) -> Result<()> {
        fail!("`up_to:` does not apply to this puzzle")
    }

    /// Data that stands for a solution, and then for each solution that it is to be counted with.
    /// Equal solutions give equal data. The least of a class is kept.
    fn images(&self, _cx: Cx, solution: &Value, _up_to: UpTo) -> Result<Vec<Value>> {
        Ok(vec![solution.clone()])
    }

    /// The least cost of a solution, or `None` if there is none.
    fn distance(self: Rc<Self>, cx: Cx) -> Result<Option<Value>> {
        match self.solve(cx)? {
            Some(Value::Path(path)) => Ok(Some(path.cost().clone())),
            Some(_) => Err(not_by_moves("distance")),
            None => Ok(None),
        }
    }

    /// All that the start reaches; see `exploration::explore`.
    fn explore(&self, _cx: Cx, _survey: Exploration) -> Result<Value> {
        fail!("this puzzle has no space of states to explore")
    }

    /// The path that these moves make from the start, or an error that names the first illegal one.
    fn replay(&self, _cx: Cx, _moves: &[Value]) -> Result<Path> {
        Err(not_by_moves("replay"))
    }

    /// The moves that `replay` would accept after these, which are legal.
    fn legal_moves(&self, _cx: Cx, _moves: &[Value]) -> Result<Vec<Value>> {
        Err(not_by_moves(":play"))
    }

    /// The next move of a best way to finish after these legal moves, or `None` if it is proved
    /// that there is no way.
    fn best_move(&self, _cx: Cx, _moves: &[Value]) -> Result<Option<Value>> {
        fail!("this puzzle gives no hints")
    }
}

fn not_by_moves(verb: &str) -> Error {
    Error::new(format!("`{verb}` is for puzzles that are solved move by move"))
}

/// A puzzle as a script value.
#[derive(Clone)]
pub struct AnyPuzzle(pub Rc<dyn Puzzle>);

impl AnyPuzzle {
    pub fn new(puzzle: impl Puzzle + 'static) -> Self {
        Self(Rc::new(puzzle))
    }
}

impl Object for AnyPuzzle {
    fn kind(&self) -> Kind {
        Kind::Puzzle
    }

    fn describe(&self) -> String {
        self.0.describe()
    }
}

impl From<AnyPuzzle> for Value {
    fn from(puzzle: AnyPuzzle) -> Self {
        Self::object(puzzle)
    }
}

impl FromValue for AnyPuzzle {
    fn from_value(_: Cx, value: Value) -> Result<Self> {
        let hint = match value {
            Value::Board(_) => {
                Some("say which puzzle the board is, as in `queens(b)`, `tour(b)` or `taquin(b)`")
            }
            Value::Graph(_) => Some("say which puzzle the graph is, as in `trail(g)` or `tour(g)`"),
            _ => None,
        };
        value
            .as_object()
            .cloned()
            .ok_or_else(|| expected("a puzzle", &value).maybe_hint(hint.map(str::to_owned)))
    }
}
