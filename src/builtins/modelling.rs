//! Puzzles that a script describes for itself.

use super::declare::builtins;
use crate::puzzles::AnyPuzzle;
use crate::puzzles::user::{Rules, UserPuzzle};
use crate::value::{Callable, Data, Value, data};

builtins!(
    /// A puzzle of your own, from its start, its moves and its goal; solved by breadth-first search, Dijkstra or A*.
    ///
    /// `moves(state)` gives the next states (repeats count once), or a map from a move's name to its state. `goal` is a
    /// state or a test. `cost(from, to)` is positive. `estimate(state)` guides the search, and may never be too high.
    /// `key(state)` merges states that are alike. With `shortest: false`, every path that repeats no state and ends at
    /// the first goal it meets is a solution.
    ///
    /// > let doubling = puzzle(start: 1, moves: n => ({"add": n + 1, "double": 2 * n}), goal: 11)
    /// > solve(doubling).moves
    /// ["add", "double", "add", "double", "add"]
    fn puzzle(
        cx: Cx,
        start: Data,
        moves: Callable,
        goal: Option<Value>,
        #[named] cost: Option<Callable>,
        #[named] estimate: Option<Callable>,
        #[named] key: Option<Callable>,
        #[named] shortest: Option<bool>,
    ) -> Result<AnyPuzzle> {
        let goal = goal.map(|goal| if goal.is_function() { Ok(goal) } else { data::to_data(cx, goal) }).transpose();
        let [cost, estimate, key] = [cost, estimate, key].map(|rule| rule.map(|rule| rule.0));
        let rules =
            Rules { moves: moves.0, goal: goal.map_err(|error| error.in_argument("goal"))?, cost, estimate, key };
        Ok(AnyPuzzle::new(UserPuzzle { start: start.0, rules, is_shortest: shortest.unwrap_or(true) }))
    }
);
