//! What a puzzle may be able to do beyond listing and judging solutions, one small trait for each.
//!
//! `verbs` asks for an `obstacle` before it calls any method that searches, so those may assume
//! that there is none. `Methods::solve_by` is the exception.

use super::assignment::Assignment;
use super::{Answer, AnyPuzzle, Exploration, Proof};
use crate::kernels::share::{Portion, Share};
use crate::kernels::{Lookup, Pick};
use crate::report::{Result, fail};
use crate::value::{Cx, Path, Value};

/// The traits that a puzzle implements. Where one is missing, a verb lists solutions or refuses.
#[derive(Default)]
pub struct Abilities<'a> {
    pub reasons: Option<&'a dyn Reasons>,
    pub counting: Option<&'a dyn Counting>,
    pub indexing: Option<&'a dyn Indexing>,
    pub symmetry: Option<&'a dyn Symmetric>,
    pub methods: Option<&'a dyn Methods>,
    pub rules: Option<&'a dyn Ruled>,
    pub states: Option<&'a dyn StateSpace>,
    pub moves: Option<&'a dyn Moves>,
    pub play: Option<&'a dyn Playable>,
    pub assembly: Option<&'a dyn Assembled>,
    pub hardest: Option<&'a dyn Hardest>,
}

/// Better proofs than "here is a solution" and "everything was tried".
pub trait Reasons {
    /// A proof of impossibility that needs no search, if one applies.
    fn obstacle(&self, _cx: Cx) -> Result<Option<Proof>> {
        Ok(None)
    }

    /// A proof of impossibility that takes too long to look for before every search. Only `explain`
    /// asks for it.
    fn invariant(&self, _cx: Cx) -> Result<Option<Proof>> {
        Ok(None)
    }

    /// A proof that there is a solution, where one would be too large to show.
    fn existence_proof(&self, _cx: Cx) -> Result<Option<Proof>> {
        Ok(None)
    }

    /// What to say once a complete search has found nothing.
    fn exhausted(&self, _cx: Cx) -> Result<Proof> {
        Ok(Proof::by_exhaustion())
    }
}

/// A better way to count than listing.
pub trait Counting {
    fn count(&self, cx: Cx, share: Share) -> Result<Portion>;
}

/// A better way than listing to come to one of the solutions, in the order that they are listed.
pub trait Indexing {
    fn pick(&self, cx: Cx, pick: Pick) -> Result<Lookup<Value>>;
}

/// What `up_to:` asks to be counted as one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct UpTo {
    pub reversal: bool,
    pub symmetry: bool,
}

/// A count that a puzzle may have no short way to.
pub enum Count {
    Known(Portion),
    /// No better way is known than to list what is counted.
    NeedsListing,
}

/// Solutions that fall into classes, for `up_to:`.
pub trait Symmetric {
    /// Refuses an `up_to:` that means nothing for this puzzle.
    fn check_up_to(&self, up_to: UpTo) -> Result<()>;

    /// Data that stands for a solution, and then for each solution that it is to be counted with.
    /// Equal solutions give equal data. The least of a class is kept.
    fn images(&self, cx: Cx, solution: &Value, up_to: UpTo) -> Result<Vec<Value>>;

    fn count_classes(&self, _cx: Cx, _up_to: UpTo, _share: Share) -> Result<Count> {
        Ok(Count::NeedsListing)
    }
}

pub enum Attempt {
    Decided(Answer<Value>),
    /// The method could not finish, which proves nothing.
    GaveUp,
}

/// Named ways to solve, for `method:`.
pub trait Methods {
    /// Reads `method` with `value::choice`, so that a wrong name is refused even where there is an
    /// obstacle.
    fn solve_by(&self, cx: Cx, method: &Value) -> Result<Attempt>;
}

/// The same puzzle as named rules, for `forced`, `deductions`, `minimal_clues` and `to_cnf`.
pub trait Ruled {
    fn assignment(&self) -> Result<Assignment>;
}

/// States and moves between them, for `explore` and `graph`.
pub trait StateSpace {
    fn explore(&self, cx: Cx, kind: Exploration) -> Result<Value>;
}

/// Moves that a script can make, for `replay`.
pub trait Moves {
    /// The path that these moves make from the start, or an error that names the first illegal one.
    fn replay(&self, cx: Cx, moves: &[Value]) -> Result<Path>;
}

/// A goal that one player reaches move by move, for `distance` and `:play`.
pub trait Playable: Moves {
    /// The least cost of a solution.
    fn distance(&self, cx: Cx) -> Result<Answer<Value>>;

    /// The moves that `replay` would accept after these, which are legal.
    fn legal_moves(&self, cx: Cx, moves: &[Value]) -> Result<Vec<Value>>;

    /// The next move of a best way to finish after these legal moves, which have not finished.
    fn best_move(&self, cx: Cx, moves: &[Value]) -> Result<Answer<Value>>;

    /// Moves that finish, though not in the best way, where `best_move` would take too long.
    fn quick_finish(&self, _cx: Cx, _moves: &[Value]) -> Result<Option<Vec<Value>>> {
        Ok(None)
    }

    fn handling(&self) -> Handling;

    /// The legal moves, each with the state that it leads to.
    fn successors(&self, cx: Cx, moves: &[Value]) -> Result<Vec<(Value, Value)>> {
        let mut successors = Vec::new();
        for step in self.legal_moves(cx, moves)? {
            let path = self.replay(cx, &[moves, std::slice::from_ref(&step)].concat())?;
            successors.push((step, path.last_state()));
        }
        Ok(successors)
    }

    /// A clause that says why a move cannot follow these, where there is one to give.
    fn objection(&self, _cx: Cx, _moves: &[Value], _step: &Value) -> Result<Option<String>> {
        Ok(None)
    }

    /// The same puzzle from a place that the player has chosen, for `Handling::Start`.
    fn starting_on(&self, _place: &Value) -> Result<AnyPuzzle> {
        fail!("this puzzle has its start already")
    }
}

/// What a player takes hold of. It tells how the states and the moves are written.
pub enum Handling {
    /// A tour whose first place is still to be chosen.
    Start {
        end: Option<Value>,
    },
    Tour {
        end: Option<Value>,
    },
    Maze {
        end: Value,
    },
    Trail,
    Tiles,
    Blocks,
    Pegs,
    Rings {
        goal: Value,
    },
    Boat,
    /// Whatever a script has made; the goal is given if it is a state.
    Own {
        goal: Option<Value>,
    },
}

/// A solution that is a list, which a player builds an item at a time.
pub trait Assembled {
    /// The items that may follow these.
    fn next_items(&self, chosen: &[Value]) -> Vec<Value>;

    /// The next item of a solution that begins with these, which are not one yet.
    fn best_item(&self, cx: Cx, chosen: &[Value]) -> Result<Answer<Value>>;
}

/// A puzzle that could start from any of its states, for `hardest`.
pub trait Hardest {
    /// A best solution from the reachable state that is farthest from a goal.
    fn hardest(&self, cx: Cx) -> Result<Answer<Value>>;
}
