//! The verbs that work on every puzzle, and the other named built-ins that take several kinds.

use super::declare::builtins;
use super::groups::Generated;
use crate::kernels::share::Share;
use crate::puzzles::moves::solitaire;
use crate::puzzles::{AnyPuzzle, Exploration, Proof, UpTo, searching};
use crate::report::{Error, Result, fail};
use crate::value::{
    Callable, Contents, Cursor, Cx, Data, FromValue, Items, List, ListedSteps, Path, Stream, Value,
    choice, data, expected,
};

impl FromValue for UpTo {
    fn from_value(_: Cx, value: Value) -> Result<Self> {
        let options = [
            ("reversal", Self { reversal: true, symmetry: false }),
            ("symmetry", Self { reversal: false, symmetry: true }),
        ];
        value.as_list().unwrap_or(std::slice::from_ref(&value)).iter().try_fold(
            Self::default(),
            |all, word| {
                choice(word, &options).map(|one| Self {
                    reversal: all.reversal || one.reversal,
                    symmetry: all.symmetry || one.symmetry,
                })
            },
        )
    }
}

impl FromValue for Share {
    fn from_value(cx: Cx, value: Value) -> Result<Self> {
        match <[u64; 2]>::from_value(cx, value.clone())? {
            [k, of] if (1..=of).contains(&k) => match isize::try_from(of) {
                Ok(of) => Ok(Self { index: k as usize - 1, of: of as usize }),
                Err(_) => fail!("{of} is too large here"),
            },
            _ => Err(expected("`[k, n]` with k from 1 to n", &value)),
        }
    }
}

fn fold(cx: Cx, items: &Value, join: Option<Value>, start: Option<Value>) -> Result<Value> {
    let mut cursor = Cursor::finite(cx, items).map_err(|error| error.in_argument("what"))?;
    let Some(join) = join else {
        fail!("`reduce` needs a function to fold with"; "write `reduce(xs, (a, b) => a * b)`")
    };
    let Callable(join) =
        Callable::from_value(cx, join).map_err(|error| error.in_argument("with"))?;
    let Some(mut total) = start.map_or_else(|| cursor.next(cx), |start| Ok(Some(start)))? else {
        fail!("there is nothing to reduce"; "give a value to start from: `reduce(xs, f, start)`");
    };
    while let Some(item) = cursor.next(cx)? {
        total = cx.hand_over(&join, [total, item])?;
    }
    Ok(total)
}

builtins!(
    /// One solution, or `none` when the puzzle is proved impossible. `method:` picks a named
    /// method.
    ///
    /// > solve(puzzle(start: 1, moves: n => [n + 1, 2 * n], goal: 10)).states
    /// [1, 2, 4, 5, 10]
    #[tags(Solver)]
    fn solve(cx: Cx, puzzle: AnyPuzzle, #[named] method: Option<Value>) -> Result<Option<Value>> {
        let answer = searching(cx, |cx| match method {
            Some(method) => puzzle.solve_by(cx, &method),
            None => puzzle.solve(cx),
        })?;
        Ok(answer.found())
    }

    /// All the solutions, lazily. `up_to:` is `"reversal"`, `"symmetry"` or a list of both, and
    /// keeps one of each class.
    ///
    /// For most tilings, placements, tours and paths, `solutions(p)[k]` and `random(solutions(p))`
    /// do not go through the solutions before.
    ///
    /// > [path.states for path in solutions(puzzle(start: 0, moves: n => [n + 1, n + 2], goal: 3))]
    /// [[0, 1, 3], [0, 2, 3]]
    #[tags(Solver)]
    fn solutions(cx: Cx, puzzle: AnyPuzzle, #[named] up_to: Option<UpTo>) -> Result<Value> {
        Ok(Value::lazy(puzzle.at_present(cx)?.solutions(up_to.unwrap_or_default())?))
    }

    /// The number of a puzzle's solutions, or of a collection's items.
    ///
    /// A puzzle is counted by the best method known rather than by listing. `up_to:` counts
    /// classes, as for `solutions`, and `part: [k, n]` gives one of n shares that add up to the
    /// count. With a test, only the items or solutions that pass it are counted.
    ///
    /// For `cartesian` and `permutations`, `up_to:` takes a group that moves the positions, and
    /// counts classes by Burnside's lemma.
    ///
    /// > count(1..100, is_prime)
    /// 25
    /// > count(permutations("bbbwww"), up_to: group([(1 2 3 4 5 6)]))
    /// 4
    #[tags(SometimesSolver)]
    #[symbolic(Count)]
    fn count(
        cx: Cx,
        what: Stream,
        test: Option<Callable>,
        #[named] up_to: Option<Value>,
        #[named] part: Option<Share>,
    ) -> Result<Value> {
        if let Some(group) = up_to.as_ref().and_then(Value::as_object::<Generated>) {
            if test.is_some() || part.is_some() {
                fail!("a count up to a group takes no test and no `part:`");
            }
            return group.count_classes(cx, what.value()).map(Value::from);
        }
        let up_to = up_to.map(|up_to| UpTo::from_value(cx, up_to)).transpose();
        let up_to = up_to.map_err(|error| error.in_argument("up_to"))?;
        let items = match what.value().and_then(Value::as_object::<AnyPuzzle>) {
            Some(puzzle) if test.is_none() => {
                let solutions = puzzle.solutions(up_to.unwrap_or_default())?;
                return searching(cx, |cx| solutions.count(cx, part.unwrap_or(Share::WHOLE)))
                    .map(Value::from);
            }
            Some(puzzle) if part.is_none() => {
                Value::lazy(puzzle.at_present(cx)?.solutions(up_to.unwrap_or_default())?).into()
            }
            _ if up_to.is_some() || part.is_some() => {
                fail!(
                    "`up_to:` with a word is for a puzzle, and `part:` for a puzzle without a test"
                )
            }
            _ => what,
        };
        let Some(Callable(test)) = test else {
            return items.length(cx).map_err(|error| error.in_argument("what"));
        };
        let mut passed = 0u64;
        items.finite(cx).map_err(|error| error.in_argument("what"))?.each(cx, |cx, item| {
            passed += u64::from(cx.holds(&test, &[item])?);
            Ok(())
        })?;
        Ok(passed.into())
    }

    /// Whether a puzzle has exactly one solution.
    ///
    /// > [is_unique(sudoku("1.....2..3.....4")), is_unique(queens(8))]
    /// [true, false]
    #[tags(Solver)]
    fn is_unique(cx: Cx, puzzle: AnyPuzzle) -> Result<bool> {
        searching(cx, |cx| puzzle.is_unique(cx))
    }

    /// Why a puzzle can or cannot be solved, or why an answer is wrong.
    ///
    /// The result is a map with `possible`, a `reason` tag, a `text` that a pupil can follow, and
    /// the evidence. `draw` shows it on the puzzle's board or graph.
    ///
    /// > explain(puzzle(start: 1, moves: n => [2 * n % 7], goal: 3)).text
    /// "The moves reach 3 states from the start, and none of them is a goal."
    /// > explain(puzzle(start: 0, moves: n => [(n + 2) % 8], goal: 3)).invariants
    /// [{"weights": {"state": 1}, "modulus": 2}]
    #[tags(SometimesSolver)]
    fn explain(cx: Cx, puzzle: AnyPuzzle, answer: Option<Value>) -> Result<Proof> {
        match answer {
            Some(answer) => puzzle.judge(cx, &answer),
            None => searching(cx, |cx| puzzle.explain(cx)),
        }
    }

    /// Whether an answer obeys a puzzle's rules, judged apart from the solver. A route need not be
    /// the shortest.
    ///
    /// > verify(puzzle(start: 1, moves: n => [n + 1, 2 * n], goal: 4), [1, 2, 3, 4])
    /// true
    #[tags(Explains)]
    fn verify(cx: Cx, puzzle: AnyPuzzle, answer: Value) -> Result<bool> {
        let is_checked = cx.is_checked();
        let Some(fault) = puzzle.fault(cx, &answer)? else { return Ok(true) };
        if is_checked {
            cx.tell_why(fault.text);
        }
        Ok(false)
    }

    /// The fewest moves that solve a puzzle, or with costs the least total; `none` if there is no
    /// way.
    ///
    /// > distance(puzzle(start: 1, moves: n => [n + 1, 2 * n], goal: 100))
    /// 8
    #[tags(Solver)]
    fn distance(cx: Cx, puzzle: AnyPuzzle) -> Result<Option<Value>> {
        Ok(searching(cx, |cx| puzzle.distance(cx))?.found())
    }

    /// A shortest solution from the state that is farthest from a goal, of all that the start
    /// reaches; `none` if it reaches no goal.
    ///
    /// The first of its `states` is the hardest way to set the puzzle. With costs, it is the state
    /// that costs most. States from which no goal can be reached do not count.
    ///
    /// > let worst = hardest(taquin(board { 1 2 3 / 4 5 . }))
    /// > [rows(worst.states[1]), len(worst)]
    /// [[[4, 5, none], [1, 2, 3]], 21]
    #[tags(Solver)]
    fn hardest(cx: Cx, puzzle: AnyPuzzle) -> Result<Option<Value>> {
        Ok(searching(cx, |cx| puzzle.hardest(cx))?.found())
    }

    /// All that a puzzle's start reaches: the number of `states`, how many lie at each distance,
    /// and the `farthest`.
    ///
    /// > explore(puzzle(start: 0, moves: n => [(n + 1) % 6, (n + 5) % 6]))
    /// {"states": 6, "layers": [1, 2, 2, 1], "farthest": [3]}
    #[tags(Solver)]
    fn explore(cx: Cx, puzzle: AnyPuzzle) -> Result<Value> {
        searching(cx, |cx| puzzle.explore(cx, Exploration::Layers))
    }

    /// The path that some moves make from a puzzle's start, finished or not. An illegal move is an
    /// error.
    ///
    /// > replay(puzzle(start: 1, moves: n => ({"add": n + 1, "double": 2 * n})), ["add", "double"]).states
    /// [1, 2, 4]
    fn replay(cx: Cx, puzzle: AnyPuzzle, moves: Data) -> Result<Path> {
        let blame = |error: Error| error.in_argument("moves");
        let moves = data::to_list(cx, &moves.0).map_err(blame)?;
        puzzle.replay(cx, &moves).map_err(blame)
    }

    /// Folds a collection with a function, from `start` or from its first item; or reduces a
    /// solitaire position or a graph.
    ///
    /// For a board of pegs, the result is its class after Reiss and Hermary, which no jump changes:
    /// `square` is the one congruent position within a square at the top left, `pegs` the fewest
    /// pegs of any, and `finishes` the cells where a lone last peg could stand. `order:` and
    /// `steps:` are as for `solitaire`.
    ///
    /// For a graph, and perhaps one of its vertices, it is one step of Tarry's method: a list of
    /// graphs with a vertex fewer, each with how many `times` its closed trails count towards those
    /// of the whole.
    ///
    /// > reduce([1, 2, 3, 4], (a, b) => a * b)
    /// 24
    /// > reduce(french_board).pegs
    /// 1
    /// > [[term.times, len(edges(term.graph))] for term in reduce(complete_graph(5))]
    /// [[3, 8]]
    #[symbolic(Reduce)]
    fn reduce(
        cx: Cx,
        what: Value,
        with: Option<Value>,
        start: Option<Value>,
        #[named] order: Option<u64>,
        #[named] steps: Option<Vec<[i64; 2]>>,
    ) -> Result<Value> {
        match &what {
            Value::Board(_) if with.is_some() || start.is_some() => {
                fail!("a board is not folded"; "fold its `rows` or `cells`")
            }
            Value::Board(board) => {
                solitaire::reduce(cx, board, &solitaire::rule(board, order, steps)?)
            }
            _ if order.is_some() || steps.is_some() => {
                fail!("`order:` and `steps:` are for a solitaire board")
            }
            Value::Graph(graph) => super::routes::trails::reduce(cx, graph, with, start),
            _ => fold(cx, &what, with, start),
        }
    }

    /// A path made of its parts, as `repr` writes one. By default each move is the next state, and
    /// costs 1.
    ///
    /// > path([1, 2, 4]).cost
    /// 2
    fn path(
        cx: Cx,
        states: Contents,
        #[named] moves: Option<Contents>,
        #[named] cost: Option<Contents>,
    ) -> Result<Path> {
        let mut list = |Contents(value)| Items::from_value(cx, value).map(|items| items.0);
        let states = list(states)?;
        let moves =
            moves.map_or_else(|| Ok(states.iter().skip(1).cloned().collect::<List>()), list)?;
        if moves.len() + 1 != states.len() {
            fail!("a path has one state more than it has moves");
        }
        let cost = cost.map_or(moves.len().into(), |cost| cost.0);
        if !cost.is_number() {
            return Err(expected("a number", &cost).in_argument("cost"));
        }
        Ok(Path::new(ListedSteps { states, moves }).with_cost(cost))
    }
);
