//! Puzzles: each has its rules, its reasons, its display and its choice of kernel. It implements
//! `Puzzle` and those of `abilities` that apply, and `verbs` does the rest.

mod abilities;
pub mod assignment;
pub mod exploration;
pub mod game;
pub mod markings;
pub mod moves;
pub mod placing;
mod proof;
pub mod routes;
mod solutions;
pub mod user;
mod verbs;

use std::any::Any;
use std::rc::Rc;

pub use abilities::{
    Abilities, Assembled, Attempt, Count, Counting, Handling, Hardest, Indexing, Methods, Moves,
    Playable, Reasons, Ruled, StateSpace, Symmetric, UpTo,
};
pub use exploration::Exploration;
pub use proof::{Proof, Reason};
pub use solutions::searching;

use crate::report::Result;
use crate::value::style::Panel;
use crate::value::{Cx, FromValue, Kind, Object, Value, ValueIter, expected};

/// How a complete search ended.
pub enum Answer<T> {
    Found(T),
    /// It is proved that there is none.
    Impossible,
}

impl<T> Answer<T> {
    /// For a search that finds nothing only where there is nothing to find.
    pub fn of_complete_search(found: Option<T>) -> Self {
        found.map_or(Self::Impossible, Self::Found)
    }

    pub fn found(self) -> Option<T> {
        match self {
            Self::Found(found) => Some(found),
            Self::Impossible => None,
        }
    }
}

impl Answer<Value> {
    /// For a solution that is a path.
    fn cost(self) -> Self {
        match self {
            Self::Found(Value::Path(path)) => Self::Found(path.cost().clone()),
            Self::Found(_) => unreachable!("moves make a path"),
            Self::Impossible => Self::Impossible,
        }
    }

    /// For a solution that is a path.
    fn first_move(self) -> Self {
        match self {
            Self::Found(Value::Path(path)) => Self::of_complete_search(path.steps().moves().next()),
            Self::Found(_) => unreachable!("moves make a path"),
            Self::Impossible => Self::Impossible,
        }
    }
}

/// What every puzzle does. Making one only checks its arguments; the methods do the work.
pub trait Puzzle: Any {
    /// Its constructor's name and a little more, as in `queens on 8 by 8`.
    fn describe(&self) -> String;

    fn abilities(&self) -> Abilities<'_>;

    /// Its picture, as it is set.
    fn panels(&self) -> Vec<Panel> {
        Vec::new()
    }

    /// A copy that keeps the present values of the script's variables, if it needs one.
    fn at_present(self: Rc<Self>, _cx: Cx) -> Result<Option<Rc<dyn Puzzle>>> {
        Ok(None)
    }

    /// The script's functions that it may call; `None` if it does not tell.
    fn functions(&self) -> Option<Vec<Value>> {
        None
    }

    /// Every solution once, lazily.
    fn solutions(self: Rc<Self>, cx: Cx) -> Result<Box<dyn ValueIter>>;

    /// One solution, which need not be the first.
    fn solve(self: Rc<Self>, cx: Cx) -> Result<Answer<Value>> {
        Ok(Answer::of_complete_search(self.solutions(cx)?.next(cx)?))
    }

    /// The first rule that an answer breaks, by code that shares nothing with the solver. An answer
    /// of the wrong kind is a fault too, not an error.
    fn fault(&self, cx: Cx, answer: &Value) -> Result<Option<Proof>>;
}

/// A puzzle as a script value.
#[derive(Clone)]
pub struct AnyPuzzle(Rc<dyn Puzzle>);

impl AnyPuzzle {
    pub fn new(puzzle: impl Puzzle + 'static) -> Self {
        Self(Rc::new(puzzle))
    }

    /// Whether the two are one value, and not merely alike.
    pub fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    /// The puzzle itself, if it is of this kind.
    pub fn downcast<P: Puzzle>(&self) -> Option<Rc<P>> {
        (self.0.clone() as Rc<dyn Any>).downcast().ok()
    }
}

impl Object for AnyPuzzle {
    fn kind(&self) -> Kind {
        Kind::Puzzle
    }

    fn describe(&self) -> String {
        self.0.describe()
    }

    fn functions(&self) -> Option<Vec<Value>> {
        self.0.functions()
    }

    fn panels(&self) -> Vec<Panel> {
        self.0.panels()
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
