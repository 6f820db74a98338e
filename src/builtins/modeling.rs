//! Puzzles that a script describes for itself.

use std::cmp::Ordering;
use std::rc::Rc;

use super::declare::builtins;
use crate::puzzles::game::Game;
use crate::puzzles::user::{Rules, UserPuzzle};
use crate::puzzles::{AnyPuzzle, searching};
use crate::report::{Error, Result};
use crate::value::{Callable, Cx, Data, FromValue, Value, data, expected};

impl FromValue for Rc<Game> {
    fn from_value(_: Cx, value: Value) -> Result<Self> {
        let game = value.as_object::<AnyPuzzle>().and_then(AnyPuzzle::downcast);
        game.ok_or_else(|| {
            expected("a game", &value).hint("make one with `game(start: ..., moves: ...)`")
        })
    }
}

/// A state or a test.
struct Goal(Value);

impl FromValue for Goal {
    fn from_value(cx: Cx, value: Value) -> Result<Self> {
        if value.is_function() { Ok(Self(value)) } else { data::to_data(cx, value).map(Self) }
    }
}

struct RandomWalk(Rc<UserPuzzle>);

impl FromValue for RandomWalk {
    fn from_value(_: Cx, value: Value) -> Result<Self> {
        let puzzle = value.as_object::<AnyPuzzle>().and_then(AnyPuzzle::downcast::<UserPuzzle>);
        puzzle.filter(|puzzle| puzzle.rules.is_random).map(Self).ok_or_else(|| {
            expected("a random walk", &value).hint("make one with `chance(start, moves, goal)`")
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
        _: Cx,
        start: Data,
        moves: Callable,
        goal: Option<Goal>,
        #[named] cost: Option<Callable>,
        #[named] estimate: Option<Callable>,
        #[named] key: Option<Callable>,
        #[named] shortest: Option<bool>,
    ) -> Result<AnyPuzzle> {
        let [cost, estimate, key] = [cost, estimate, key].map(|rule| rule.map(|rule| rule.0));
        let rules = Rules {
            moves: moves.0,
            goal: goal.map(|goal| goal.0),
            cost,
            estimate,
            key,
            is_random: false,
        };
        let is_shortest = shortest.unwrap_or(true);
        Ok(AnyPuzzle::new(UserPuzzle { start: start.0, rules, is_shortest }))
    }

    /// A random walk, from its start, its moves and its goal; for `probability` and `expected`.
    ///
    /// `moves(state)` gives equally likely states, of which repeats count, or a map from states to
    /// exact probabilities that add up to 1. `goal` is a state or a test. The walk ends at a goal,
    /// or where there is no move. To `solve`, `explore` and `graph`, it is the `puzzle` of the
    /// moves that can happen.
    ///
    /// > let two_heads = chance(start: 0, moves: heads => [0, heads + 1], goal: 2)
    /// > [expected(two_heads), distance(two_heads)]
    /// [6, 2]
    fn chance(cx: Cx, start: Data, moves: Callable, goal: Option<Goal>) -> Result<AnyPuzzle> {
        let goal = goal.map(|goal| goal.0);
        let rules = Rules { moves: moves.0, goal, is_random: true, ..Rules::default() };
        // Most mistakes show at the first move, where the report can point at the argument.
        if !rules.stops_walk(cx, &start.0).map_err(|error| error.in_argument("goal"))? {
            rules.odds(cx, &start.0).map_err(|error| error.in_argument("moves"))?;
        }
        Ok(AnyPuzzle::new(UserPuzzle { start: start.0, rules, is_shortest: true }))
    }

    /// The exact probability that a random walk reaches a goal.
    ///
    /// > fn bet(coins) { if coins == 0 { [] } else { ({coins + 1: 18/37, coins - 1: 19/37}) } }
    /// > probability(chance(start: 1, moves: bet, goal: 3))
    /// 324/1027
    #[tags(Solver)]
    fn probability(cx: Cx, walk: RandomWalk) -> Result<Value> {
        searching(cx, |cx| walk.0.probability(cx)).map_err(|error| error.in_argument("walk"))
    }

    /// The exact mean number of moves until a random walk ends, at a goal or not; `inf` if it may
    /// go on forever.
    ///
    /// > expected(chance(start: set(), moves: seen => [seen | {face} for face in 1..6], goal: set(1..6)))
    /// 147/10
    #[tags(Solver)]
    fn expected(cx: Cx, walk: RandomWalk) -> Result<Value> {
        searching(cx, |cx| walk.0.expected_length(cx)).map_err(|error| error.in_argument("walk"))
    }

    /// A game for two players who move in turn by the same rules, such as Nim.
    ///
    /// Whoever cannot move loses, or with `misere: true` wins; a solution is a state to move to
    /// that wins. With `score(state)`, a position without moves is worth that to the player whose
    /// turn it would be, and a solution is a move that keeps the value. `key(state)` merges states
    /// that are alike.
    ///
    /// > solve(game(start: 10, moves: n => [n - k for k in 1..3 if k <= n]))
    /// 8
    fn game(
        _: Cx,
        start: Data,
        moves: Callable,
        #[named] misere: Option<bool>,
        #[named] score: Option<Callable>,
        #[named] key: Option<Callable>,
    ) -> Result<AnyPuzzle> {
        let is_misere = misere.unwrap_or(false);
        if is_misere && score.is_some() {
            let error = Error::new("`score:` says who has won, so `misere:` cannot");
            return Err(error.in_argument("misere").hint("change the sign of the score"));
        }
        let rules = Rules { moves: moves.0, key: key.map(|key| key.0), ..Rules::default() };
        let play = UserPuzzle { start: start.0, rules, is_shortest: true };
        Ok(AnyPuzzle::new(Game::new(play, score.map(|score| score.0), is_misere)))
    }

    /// What best play gives the player to move, at the start of a game or in another state:
    /// `"win"`, `"loss"`, or `"draw"` for a score of 0 or play that goes on forever.
    ///
    /// > let take = game(start: 8, moves: n => [n - k for k in 1..3 if k <= n])
    /// > [outcome(take), outcome(take, 9)]
    /// ["loss", "win"]
    #[tags(Solver)]
    fn outcome(cx: Cx, game: Rc<Game>, state: Option<Data>) -> Result<&'static str> {
        Ok(match game.outcome(cx, state.as_ref().map(|state| &state.0))? {
            Ordering::Greater => "win",
            Ordering::Less => "loss",
            Ordering::Equal => "draw",
        })
    }

    /// The score that best play gives the player to move, at the start of a game or in another
    /// state; by alpha-beta. Without `score:`, a win is 1 and a loss -1.
    ///
    /// > fn takes([coins, lead]) { [[coins - {c}, -lead - c] for c in coins] }
    /// > minimax(game(start: [{8, 15, 3, 7}, 0], moves: takes, score: ([_, lead]) => lead))
    /// 11
    #[tags(Solver)]
    fn minimax(cx: Cx, game: Rc<Game>, state: Option<Data>) -> Result<Value> {
        game.minimax(cx, state.as_ref().map(|state| &state.0))
    }

    /// The Grundy value of a game's start, or of another state: the size of the Nim heap that it
    /// plays like. That of a sum of games is the `xor` of theirs.
    ///
    /// > let take = game(start: 10, moves: n => [n - k for k in 1..3 if k <= n])
    /// > [grundy(take), [grundy(take, n) for n in 0..5]]
    /// [2, [0, 1, 2, 3, 0, 1]]
    #[tags(Solver)]
    fn grundy(cx: Cx, game: Rc<Game>, state: Option<Data>) -> Result<u32> {
        game.grundy(cx, state.as_ref().map(|state| &state.0))
    }
);
