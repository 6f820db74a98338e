//! Crossings, solitaire, the baguenaudier, the taquin and sliding blocks.

use std::rc::Rc;

use super::declare::{builtins, constants};
use crate::kernels::moves::Metric;
use crate::kernels::moves::crossing::Island;
use crate::math::grid::Shape;
use crate::puzzles::AnyPuzzle;
use crate::puzzles::moves::baguenaudier::Baguenaudier;
use crate::puzzles::moves::crossing::{Party, Safety};
use crate::puzzles::moves::sliding::Sliding;
use crate::puzzles::moves::solitaire::{self, PEG, Solitaire};
use crate::puzzles::moves::taquin::Taquin;
use crate::report::Result;
use crate::value::style::Style;
use crate::value::{Board, Builtin, Callable, Cx, Data, FromValue, Value, choice, expected};

pub static GROUPS: &[&[Builtin]] = &[BUILTINS, CONSTANTS];

const USUAL_BOAT: Value = Value::Int(2);
/// One for each letter.
const MOST_COUPLES: usize = 26;

/// A list of people. A string is refused, since its characters would be taken for them.
struct People(Vec<Value>);

impl FromValue for People {
    fn from_value(cx: Cx, value: Value) -> Result<Self> {
        if value.as_str().is_some() {
            return Err(expected("a list of people", &value).hint("put even one name in brackets"));
        }
        let people = Vec::<Data>::from_value(cx, value)?;
        Ok(Self(people.into_iter().map(|person| person.0).collect()))
    }
}

impl FromValue for Metric {
    fn from_value(_: Cx, value: Value) -> Result<Self> {
        choice(&value, &[("step", Self::Step), ("move", Self::Move)])
    }
}

/// A peg in each cell of a square whose distances from the middle row and column pass the test.
fn full_board(radius: usize, has_hole: impl Fn(usize, usize) -> bool) -> Board {
    let side = 2 * radius + 1;
    let from_middle = |line: usize| line.abs_diff(radius);
    let is_present = |cell| has_hole(from_middle(cell / side), from_middle(cell % side));
    let present = (0..side * side).map(is_present);
    let shape = Shape::new(side, side, present.collect());
    let pegs = shape.present.iter().map(|present| present.then_some(PEG).into()).collect();
    Board::new(shape, pegs).styled(Style::Pegs)
}

builtins!(
    /// A river crossing: a boat must take everyone from the left bank to the right.
    ///
    /// Equal people are not told apart. `boat` is the number that it holds, 2 by default; with
    /// `weight`, a map or a function, it is the weight that it bears. One of `rowers` must be
    /// aboard. `safe` is given a list of people, and judges the boat and each shore after landing.
    /// With `island: true` every trip starts or ends on an island; `island: "optional"` allows
    /// trips from bank to bank too. `goal` tests a state, which has the fields `left`, `right` and
    /// `boat`.
    ///
    /// > let safe = group => "man" in group or "goat" not in group or len(group) == 1
    /// > solve(crossing(["man", "wolf", "goat", "cabbage"], rowers: ["man"], safe: safe)).moves[1..3]
    /// [["man", "goat"], ["man"], ["man", "wolf"]]
    fn crossing(
        cx: Cx,
        people: People,
        boat: Option<Value>,
        #[named] safe: Option<Callable>,
        #[named] rowers: Option<People>,
        #[named] weight: Option<Value>,
        #[named] island: Option<Island>,
        #[named] goal: Option<Callable>,
    ) -> Result<AnyPuzzle> {
        let party = Party {
            people: people.0,
            boat: boat.unwrap_or(USUAL_BOAT),
            safety: safe.map_or(Safety::Anyone, |test| Safety::Test(test.0)),
            rowers: rowers.map(|rowers| rowers.0),
            weight,
            island: island.unwrap_or(Island::None),
            goal: goal.map(|test| test.0),
        };
        party.into_crossing(cx).map(AnyPuzzle::new)
    }

    /// The crossing of n couples, in which no wife may be with a man unless her husband is there
    /// too.
    ///
    /// The husbands are `"A"`, `"B"` and so on, and their wives `"a"`, `"b"`. `boat` and `island`
    /// are as for `crossing`.
    ///
    /// > [distance(jealous_couples(3)), distance(jealous_couples(4)), distance(jealous_couples(4, island: true))]
    /// [11, none, 26]
    fn jealous_couples(
        cx: Cx,
        n: u64,
        boat: Option<Value>,
        #[named] island: Option<Island>,
    ) -> Result<AnyPuzzle> {
        if n > MOST_COUPLES as u64 {
            let error = expected(&format!("at most {MOST_COUPLES} couples"), &n.into());
            return Err(error.in_argument("n"));
        }
        let husbands = ('A'..).take(n as usize);
        let wives = ('a'..).take(n as usize);
        let party = Party {
            people: husbands.chain(wives).map(Value::from).collect(),
            boat: boat.unwrap_or(USUAL_BOAT),
            safety: Safety::Jealous,
            rowers: None,
            weight: None,
            island: island.unwrap_or(Island::None),
            goal: None,
        };
        party.into_crossing(cx).map(AnyPuzzle::new)
    }

    /// Peg solitaire: a peg jumps over its neighbor into an empty hole, and takes it. A move is
    /// `[from, to]`.
    ///
    /// Pegs are `o`, and `hole` takes one out first. `goal` is a cell for the last peg, or a board;
    /// by default it is one peg anywhere. With `order: n` a jump takes n pegs in line. `steps`
    /// lists the directions as `[down, right]`, each usable both ways; by default they lead to a
    /// cell's neighbors, which on a `hexagonal` board are six.
    ///
    /// With `metric: "move"`, all the jumps of one peg in a row are one move, written as the holes
    /// that it stands on, and the solutions are the games of fewest moves.
    ///
    /// > solve(solitaire(board { o o . o })).moves
    /// [[[1, 1], [1, 3]], [[1, 4], [1, 2]]]
    /// > explain(solitaire(french_board, hole: [4, 4])).reason
    /// "position_class"
    fn solitaire(
        _: Cx,
        board: Rc<Board>,
        #[named] hole: Option<Data>,
        #[named] goal: Option<Data>,
        #[named] order: Option<u64>,
        #[named] steps: Option<Vec<[i64; 2]>>,
        #[named] metric: Option<Metric>,
    ) -> Result<AnyPuzzle> {
        let [hole, goal] = [hole, goal].map(|given| given.map(|given| given.0));
        let rule = solitaire::rule(&board, order, steps)?;
        Solitaire::new(board, hole, goal, rule, metric.unwrap_or(Metric::Step)).map(AnyPuzzle::new)
    }

    /// The baguenaudier, or Chinese rings: by default, to take all n rings off. A move is the
    /// number of a ring.
    ///
    /// A state is a string such as `"1011"`, with ring 1 on the right and 1 for on. Ring 1 can
    /// always move, and ring k + 1 when ring k is the rightmost that is on. With `fast: true`,
    /// rings 1 and 2 may go on or off as one: the move `[1, 2]`.
    ///
    /// > solve(baguenaudier(3)).moves
    /// [1, 3, 1, 2, 1]
    /// > distance(baguenaudier(7, start: "1000000", fast: true))
    /// 95
    fn baguenaudier(
        _: Cx,
        n: u64,
        #[named] start: Option<Value>,
        #[named] goal: Option<Value>,
        #[named] fast: Option<bool>,
    ) -> Result<AnyPuzzle> {
        Baguenaudier::new(n, start, goal, fast.unwrap_or(false)).map(AnyPuzzle::new)
    }

    /// The taquin, or fifteen puzzle: tiles slide into a gap, on a board of any shape. A move is
    /// the tile that slides.
    ///
    /// By default the goal has the tiles in order and the gaps last. Tiles may repeat, and there
    /// may be several gaps; a tile that could go two ways moves by `[from, to]`. `solve` gives a
    /// shortest solution; with `method: "quick"` it gives a longer one at once, even on a large
    /// board.
    ///
    /// On a board with no empty cell, 0 is a gap. `barriers:` lists pairs of cells between which
    /// nothing slides.
    ///
    /// > solve(taquin(board { 1 2 3 / . 4 5 })).moves
    /// [4, 5]
    /// > explain(taquin(board { 2 1 3 / 4 5 . })).reason
    /// "parity"
    /// > explore(taquin(board { 1 2 3 / 4 5 . }, barriers: [[[1, 2], [2, 2]]])).states
    /// 30
    fn taquin(
        _: Cx,
        board: Rc<Board>,
        goal: Option<Rc<Board>>,
        #[named] barriers: Option<Vec<Data>>,
    ) -> Result<AnyPuzzle> {
        let barriers: Vec<Value> = barriers.into_iter().flatten().map(|pair| pair.0).collect();
        Taquin::new(board, goal, &barriers).map(AnyPuzzle::new)
    }

    /// A puzzle of sliding blocks, such as Klotski. The cells with one label are a block, and a
    /// move is a label and a direction.
    ///
    /// The goal shows where some blocks must end. Its empty cells may hold anything, and blocks of
    /// one shape that it does not name are alike. With `metric: "move"`, all the steps of one block
    /// in a row are one move, as books count. With `lengthwise: true`, as in Rush Hour, a block
    /// slides only along its length. For single tiles that all differ, `taquin` is far quicker.
    ///
    /// > let [start, goal] = [board { A A . / B . . }, board { . . . / A A . }]
    /// > solve(sliding(start, goal, metric: "move")).moves
    /// [["B", "right", "right"], ["A", "down"]]
    fn sliding(
        _: Cx,
        board: Rc<Board>,
        goal: Rc<Board>,
        #[named] metric: Option<Metric>,
        #[named] lengthwise: Option<bool>,
    ) -> Result<AnyPuzzle> {
        let metric = metric.unwrap_or(Metric::Step);
        Sliding::new(&board, &goal, metric, lengthwise.unwrap_or(false)).map(AnyPuzzle::new)
    }
);

constants!(
    /// The solitaire board of 33 holes, a cross, full of pegs. Its center is `[4, 4]`.
    ///
    /// > len(cells(english_board, "o"))
    /// 33
    fn english_board(_: Cx) -> Result<Board> {
        Ok(full_board(3, |down, across| down.min(across) <= 1))
    }

    /// The solitaire board of 37 holes, an octagon, full of pegs. Its center is `[4, 4]`.
    ///
    /// > len(cells(french_board, "o"))
    /// 37
    fn french_board(_: Cx) -> Result<Board> {
        Ok(full_board(3, |down, across| down + across <= 4))
    }

    /// The solitaire board of 41 holes, a diamond, full of pegs. Its center is `[5, 5]`.
    ///
    /// > len(cells(diamond_board, "o"))
    /// 41
    fn diamond_board(_: Cx) -> Result<Board> {
        Ok(full_board(4, |down, across| down + across <= 4))
    }
);
