//! `assign`, the tests that its rules often need, and the verbs that reason with rules.

use std::rc::Rc;

use indexmap::IndexSet;

use super::declare::builtins;
use crate::math::connectivity::pieces;
use crate::puzzles::assignment::{Aim, Assignment, Keys, Name, Rule, Test};
use crate::puzzles::{AnyPuzzle, searching};
use crate::report::{Error, Result, fail};
use crate::value::regions::{edges_at_vertices, neighbors_of_edges};
use crate::value::{
    Callable, Cx, Data, FromValue, Items, Map, Set, Stream, Value, brief, data, expected, relations,
};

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
        let rule = |(name, test): (Value, _)| {
            Ok(Rule::named(name, Test::Function(Callable::from_value(cx, test)?.0)))
        };
        named.into_iter().map(rule).collect::<Result<_>>().map(Self)
    }
}

/// A puzzle that is stated by rules, or can be.
struct Ruled(Rc<Assignment>);

impl FromValue for Ruled {
    fn from_value(cx: Cx, value: Value) -> Result<Self> {
        let puzzle = AnyPuzzle::from_value(cx, value.clone())?;
        puzzle.as_rules()?.map(Self).ok_or_else(|| {
            Error::new(format!("{} is not stated by rules", brief(&value)))
                .hint("puzzles of rules are made by `assign`, `sudoku`, `latin_square` and `magic_square`")
        })
    }
}

fn values_of(cx: Cx, values: Value) -> Result<Vec<Value>> {
    Ok(Vec::from_value(cx, values)?.into_iter().map(|Data(value)| value).collect())
}

fn keys_of_map(cx: Cx, domains: &Map) -> Result<Keys> {
    let mut entries = Vec::<(Value, Rc<[Value]>)>::new();
    let mut last = &Value::None;
    for (key, values) in domains.iter() {
        // Most keys have the values of the one before, which are then listed once.
        let is_repeat = matches!((last, values), (Value::Range(a), Value::Range(b)) if a == b)
            || last.shares_contents_with(values);
        let listed = match entries.last() {
            Some((_, listed)) if is_repeat => listed.clone(),
            _ => values_of(cx, values.clone())?.into(),
        };
        entries.push((key.clone(), listed));
        last = values;
    }
    Keys::of_map(entries)
}

fn distinct_groups(cx: Cx, keys: &Keys, distinct: Value) -> Result<Vec<Vec<usize>>> {
    let groups = match distinct {
        Value::False => return Ok(Vec::new()),
        Value::True => return Ok(vec![(0..keys.len()).collect()]),
        groups => data::to_list(cx, &groups)?,
    };
    let group = |group: Value| {
        let is_one_key = matches!(group, Value::Int(_) | Value::Str(_)) || keys.board().is_some();
        if is_one_key && keys.find(&group).is_some() {
            return Err(expected("a group of keys", &group)
                .hint("`distinct` is a list of groups, as in `[[\"a\", \"b\"]]`"));
        }
        let mut members = IndexSet::<usize>::new();
        for Data(name) in Vec::from_value(cx, group)? {
            let Some(key) = keys.find(&name) else {
                return Err(match keys.board() {
                    Some(board) => board.cell(&name).expect_err("it is no cell"),
                    None => Error::new(format!("the map has no key {}", brief(&name)))
                        .hint("each key needs a domain"),
                });
            };
            members.insert(key);
        }
        Ok(members.into_iter().collect())
    };
    groups.iter().cloned().map(group).collect()
}

builtins!(
    /// A puzzle of rules: give each key one of its values so that every rule holds.
    ///
    /// `domains` maps each key to its values, and a solution is a map. Or it is a board, whose empty
    /// cells each take one of `values:`, and a solution is a board. `distinct` is `true`, or a list
    /// of groups of keys that must all differ. `rules` is a list of tests, or a map from a rule's
    /// name to its test; a test is an ordinary function of the assignment. With `minimize:` or
    /// `maximize:`, a function that gives a number, the solutions are the best ones.
    ///
    /// > solve(assign({"x": 1..9, "y": 1..9}, distinct: true, rules: [v => v.x * v.y == 24, v => v.x - v.y == 5]))
    /// {"x": 8, "y": 3}
    /// > count(assign(board(3), values: 1..3, rules: [b => all(rows(b) + columns(b), all_different)]))
    /// 12
    /// > solve(assign({"x": 1..9, "y": 1..9}, rules: [v => v.x + 2 * v.y <= 12], maximize: v => v.x * v.y))
    /// {"x": 6, "y": 3}
    fn assign(
        cx: Cx,
        domains: Value,
        #[named] values: Option<Value>,
        #[named] distinct: Option<Value>,
        #[named] rules: Option<RuleList>,
        #[named] minimize: Option<Callable>,
        #[named] maximize: Option<Callable>,
    ) -> Result<AnyPuzzle> {
        let keys = match (domains, values) {
            (Value::Map(domains), None) => {
                keys_of_map(cx, &domains).map_err(|error| error.in_argument("domains"))?
            }
            (Value::Board(board), Some(values)) => {
                let values = values_of(cx, values).map_err(|error| error.in_argument("values"))?;
                Keys::of_board(board, values)?
            }
            (Value::Board(_), None) => {
                fail!("`assign` needs the values that an empty cell may take"; "add `values: 0..1`")
            }
            (Value::Map(_), Some(_)) => {
                let error = Error::new("`values:` is for a board; a map gives each key its own");
                return Err(error.in_argument("values"));
            }
            (other, _) => {
                let error = expected("a map or a board", &other);
                let hint = "give each key its values, as in `{key: 1..9 for key in keys}`";
                return Err(error.hint(hint).in_argument("domains"));
            }
        };
        let objective = match (minimize, maximize) {
            (Some(_), Some(_)) => fail!("a puzzle has `minimize:` or `maximize:`, not both";
                "weigh them in one function, as in `minimize: v => 100 * cost(v) - gain(v)`"),
            (Some(Callable(function)), None) => Some((Aim::Minimize, function)),
            (None, function) => function.map(|Callable(function)| (Aim::Maximize, function)),
        };
        let groups = distinct_groups(cx, &keys, distinct.unwrap_or(Value::False))
            .map_err(|error| error.in_argument("distinct"))?;
        let mut rules = rules.map_or_else(Vec::new, |rules| rules.0);
        for (number, group) in (1..).zip(groups) {
            rules.push(Rule { name: Name::Group(number), test: Test::Distinct(group) });
        }
        Ok(AnyPuzzle::new(Assignment::new(keys, rules, objective)))
    }

    /// Whether no two items are equal.
    ///
    /// > [all_different([3, 1, 2]), all_different("anna")]
    /// [true, false]
    #[symbolic(AllDifferent)]
    fn all_different(cx: Cx, items: Stream) -> Result<bool> {
        let mut seen = Set::default();
        let mut are_different = true;
        items.finite(cx).map_err(|error| error.in_argument("items"))?.each(cx, |cx, item| {
            are_different &= seen.add(data::to_data(cx, item)?)?;
            Ok(())
        })?;
        Ok(are_different)
    }

    /// The lengths of the runs of a value among some items, as in the clue of a nonogram.
    ///
    /// > runs([1, 1, 0, 0, 1], 1)
    /// [2, 1]
    #[symbolic(Runs)]
    fn runs(cx: Cx, items: Items, value: Data) -> Result<Vec<usize>> {
        let mut lengths = Vec::new();
        let mut length = 0;
        for item in items.0.iter() {
            cx.budget().check()?;
            if relations::equal(cx, item, &value.0)? {
                length += 1;
            } else if length > 0 {
                lengths.push(std::mem::take(&mut length));
            }
        }
        lengths.extend((length > 0).then_some(length));
        Ok(lengths)
    }

    /// Whether some pairs, as edges, all form one cycle. Their direction does not matter.
    ///
    /// As in a graph, repeated edges and loops count: each vertex must be named just twice.
    ///
    /// > [is_loop([[1, 2], [2, 3], [1, 3]]), is_loop([[1, 2], [2, 3]]), is_loop([])]
    /// [true, false, false]
    #[symbolic(IsLoop)]
    fn is_loop(cx: Cx, edges: Value) -> Result<bool> {
        let pairs = values_of(cx, edges).map_err(|error| error.in_argument("edges"))?;
        let at_vertices = edges_at_vertices(&pairs).map_err(|error| error.in_argument("edges"))?;
        if at_vertices.iter().any(|edges| edges.len() != 2) {
            return Ok(false);
        }
        Ok(pieces(&neighbors_of_edges(pairs.len(), &at_vertices), |_| true).len() == 1)
    }

    /// What all the solutions of a puzzle of rules share: a map, or a board with the other cells
    /// empty. It is `none` if there is no solution.
    ///
    /// > forced(assign({c: 0..1 for c in "abc"}, rules: [v => v.a + v.b == 1, v => v.a + v.b + v.c == 2]))
    /// {"c": 1}
    #[tags(Solver)]
    fn forced(cx: Cx, puzzle: Ruled) -> Result<Option<Value>> {
        searching(cx, |cx| puzzle.0.forced(cx))
    }

    /// The steps that a person could follow through a puzzle of rules, easiest first, lazily.
    ///
    /// They go on until every forced key is placed. A step is a map: `key`, `value`, `placed`
    /// (`false` if the value is struck out), `because` (the names of the rules that it needs,
    /// beside the steps before it) and `text`.
    ///
    /// > first(deductions(sudoku("123............."))).text
    /// "[1, 4] must be 4, by row 1."
    #[tags(Solver)]
    fn deductions(cx: Cx, puzzle: Ruled) -> Result<Value> {
        puzzle.0.deductions(cx)
    }

    /// A part of some clues that makes a puzzle's solution unique, and has none to spare. `seed`
    /// decides which.
    ///
    /// `clues` is a solution, whose entries are the possible givens, or a map of named rules. The
    /// result is of the same kind; a board has its other cells empty.
    ///
    /// > keys(minimal_clues(assign({"x": 1..9}), {"odd": v => v.x % 2 == 1, "small": v => v.x < 7, "cube": v => v.x^3 == 27}))
    /// ["cube"]
    #[tags(Solver, Random)]
    fn minimal_clues(cx: Cx, puzzle: Ruled, clues: Value) -> Result<Value> {
        searching(cx, |cx| puzzle.0.minimal_clues(cx, &clues))
    }

    /// A puzzle of rules as DIMACS text, for an outside SAT solver. Its comments give the literal
    /// for each value of each key.
    ///
    /// > lines(to_cnf(assign({"x": 0..1, "y": 0..1}, rules: [v => v.x + v.y > 0])))[3..6]
    /// ["c -2 \"x\" = 0", "c 2 \"x\" = 1", "c -3 \"y\" = 0", "c 3 \"y\" = 1"]
    #[tags(Solver)]
    fn to_cnf(cx: Cx, puzzle: Ruled) -> Result<Value> {
        searching(cx, |cx| puzzle.0.to_cnf(cx))
    }
);
