//! Puzzles that a script describes for itself.

use std::rc::Rc;

use super::declare::builtins;
use crate::kernels::games::Outcome;
use crate::puzzles::AnyPuzzle;
use crate::puzzles::game::Game;
use crate::puzzles::user::{Rules, UserPuzzle};
use crate::report::Result;
use crate::value::{Callable, Cx, Data, FromValue, Value, data, expected};

impl FromValue for Rc<Game> {
    fn from_value(_: Cx, value: Value) -> Result<Self> {
        let game = value.as_object::<AnyPuzzle>().and_then(AnyPuzzle::downcast);
        game.ok_or_else(|| {
            expected("a game", &value).hint("make one with `game(start: ..., moves: ...)`")
        })
    }
}

builtins!(
    /// A puzzle of your own, from its start, its moves and its goal; solved by breadth-first
    /// search, Dijkstra or A*.
    ///
    /// `moves(state)` gives the next states (repeats count once), or a map from a move's name to
    /// its state. `goal` is a state or a test. `cost(from, to)` is 0 or more. `estimate(state)`
    /// guides the search, and may never be too high. `key(state)` merges states that are alike.
    /// With `shortest: false`, every path that repeats no state and ends at the first goal it meets
    /// is a solution.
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
        let goal = match goal {
            Some(state) if !state.is_function() => {
                Some(data::to_data(cx, state).map_err(|error| error.in_argument("goal"))?)
            }
            test => test,
        };
        let [cost, estimate, key] = [cost, estimate, key].map(|rule| rule.map(|rule| rule.0));
        let rules = Rules { moves: moves.0, goal, cost, estimate, key };
        let is_shortest = shortest.unwrap_or(true);
        Ok(AnyPuzzle::new(UserPuzzle { start: start.0, rules, is_shortest }))
    }

    /// A game for two players who have the same moves, such as Nim. A solution is a state to move
    /// to that wins.
    ///
    /// Whoever cannot move loses, or with `misere: true` wins.
    ///
    /// > solve(game(start: 10, moves: n => [n - k for k in 1..3 if k <= n]))
    /// 8
    fn game(
        _: Cx,
        start: Data,
        moves: Callable,
        #[named] misere: Option<bool>,
    ) -> Result<AnyPuzzle> {
        let play = UserPuzzle {
            start: start.0,
            rules: Rules { moves: moves.0, ..Rules::default() },
            is_shortest: true,
        };
        Ok(AnyPuzzle::new(Game { play, is_misere: misere.unwrap_or(false) }))
    }

    /// What best play gives the first player of a game: `"win"`, `"loss"`, or `"draw"` if it goes
    /// on for ever.
    ///
    /// > outcome(game(start: 8, moves: n => [n - k for k in 1..3 if k <= n]))
    /// "loss"
    #[tags(Solver)]
    fn outcome(cx: Cx, game: Rc<Game>) -> Result<&'static str> {
        Ok(match game.outcome(cx)? {
            Outcome::Win => "win",
            Outcome::Loss => "loss",
            Outcome::Draw => "draw",
        })
    }

    /// The Grundy value of a game: the size of the Nim heap that it plays like.
    ///
    /// > grundy(game(start: 10, moves: n => [n - k for k in 1..3 if k <= n]))
    /// 2
    #[tags(Solver)]
    fn grundy(cx: Cx, game: Rc<Game>) -> Result<usize> {
        game.grundy(cx)
    }
);
