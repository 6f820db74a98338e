//! Puzzles that a script describes for itself.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::declare::builtins;
use crate::kernels::games::Outcome;
use crate::puzzles::AnyPuzzle;
use crate::puzzles::assignment::{Assignment, Rule};
use crate::puzzles::game::Game;
use crate::puzzles::user::{Rules, UserPuzzle};
use crate::report::{Result, fail};
use crate::value::index::missing_key;
use crate::value::{Callable, Cx, Data, FromValue, Map, Value, data, expected};

impl FromValue for Rc<Game> {
    fn from_value(_: Cx, value: Value) -> Result<Self> {
        let game = value.as_object::<AnyPuzzle>().and_then(AnyPuzzle::downcast);
        game.ok_or_else(|| {
            expected("a game", &value).hint("make one with `game(start: ..., moves: ...)`")
        })
    }
}

struct RuleList(Vec<Rule>);

impl FromValue for RuleList {
    fn from_value(cx: Cx, value: Value) -> Result<Self> {
        let named: Vec<_> = match &value {
            Value::Map(rules) => {
                rules.iter().map(|(name, test)| (name.clone(), test.clone())).collect()
            }
            _ if value.is_function() => {
                fail!("`rules` is a list or a map of tests";
                    "put the one test in a list: `[v => ...]`")
            }
            // The rules of a list are named by their numbers.
            _ => {
                let tests = data::to_list(cx, &value)?;
                (1usize..).map(Value::from).zip(tests.iter().cloned()).collect()
            }
        };
        let rule = |(name, test)| Ok(Rule { name, test: Callable::from_value(cx, test)?.0 });
        named.into_iter().map(rule).collect::<Result<_>>().map(Self)
    }
}

/// Each group as the places of its keys among the domains.
fn distinct_groups(cx: Cx, domains: &Map, distinct: Value) -> Result<Vec<Vec<usize>>> {
    let groups = match distinct {
        Value::False => return Ok(Vec::new()),
        Value::True => return Ok(vec![(0..domains.len()).collect()]),
        groups => data::to_list(cx, &groups)?,
    };
    let places: FxHashMap<_, _> = domains.keys().zip(0..).collect();
    let group = |group: Value| {
        if matches!(group, Value::Int(_) | Value::Str(_)) && domains.contains(&group) {
            return Err(expected("a group of keys", &group)
                .hint("`distinct` is a list of groups, as in `[[\"a\", \"b\"]]`"));
        }
        let mut keys = IndexSet::<usize>::new();
        for Data(key) in Vec::from_value(cx, group)? {
            let Some(&place) = places.get(&key) else {
                return Err(missing_key(domains, &key).hint("each key needs a domain"));
            };
            keys.insert(place);
        }
        Ok(keys.into_iter().collect())
    };
    groups.iter().cloned().map(group).collect()
}

builtins!(
    /// A puzzle of your own, from its start, its moves and its goal; solved by breadth-first
    /// search, Dijkstra or A*.
    ///
    /// `moves(state)` gives the next states (repeats count once), or a map from a move's name to
    /// its state. `goal` is a state or a test. `cost(from, to)` is positive. `estimate(state)`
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

    /// A constraint puzzle: give each key one of its values so that every rule holds. A solution is
    /// a map.
    ///
    /// `domains` maps each key to its values. `distinct` is `true`, or a list of groups of keys
    /// that must all differ. `rules` is a list of tests, or a map from a rule's name to its test. A
    /// test takes the assignment and is tried as soon as the keys that it reads are set, so many
    /// small rules are faster than one large one.
    ///
    /// > solve(assign({"x": 1..9, "y": 1..9}, distinct: true, rules: [v => v.x * v.y == 24, v => v.x - v.y == 5]))
    /// {"x": 8, "y": 3}
    fn assign(
        cx: Cx,
        domains: Rc<Map>,
        #[named] distinct: Option<Value>,
        #[named] rules: Option<RuleList>,
    ) -> Result<AnyPuzzle> {
        let groups = distinct_groups(cx, &domains, distinct.unwrap_or(Value::False))
            .map_err(|error| error.in_argument("distinct"))?;
        let domain = |(key, values): (&Value, &Value)| {
            let values = Vec::from_value(cx, values.clone())
                .map_err(|error| error.in_argument("domains"))?;
            Ok((key.clone(), values.into_iter().map(|Data(value)| value).collect()))
        };
        let domains = domains.iter().map(domain).collect::<Result<_>>()?;
        let rules = rules.map_or_else(Vec::new, |rules| rules.0);
        Ok(AnyPuzzle::new(Assignment::new(domains, groups, rules)))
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
