//! Latin squares, and sudokus, which are Latin squares with boxes.

use std::rc::Rc;

use super::boards::{self, Motion, cell_name, filled_cells, side_of, size_of, with_cells};
use crate::kernels::placing::latin::Latin;
use crate::kernels::share::{Portion, Share};
use crate::math::burnside::count_orbits;
use crate::puzzles::assignment::{Assignment, Keys, Rule, Test};
use crate::puzzles::{
    Abilities, Answer, Attempt, Count, Counting, Methods, Proof, Puzzle, Reason, Reasons, Ruled,
    Symmetric, UpTo,
};
use crate::report::{Error, Result};
use crate::value::style::Panel;
use crate::value::{Board, Cx, Value, ValueIter, brief, iter_with};

pub struct LatinSquare {
    board: Board,
    latin: Latin,
}

/// The symbol, from 0, that a number from 1 to `side` stands for.
fn symbol(value: &Value, side: usize) -> Option<usize> {
    let Value::Int(number) = *value else { return None };
    (1..=side as i64).contains(&number).then(|| number as usize - 1)
}

/// The first cell that holds something other than a number from 1 to `side`.
fn invalid_cell(board: &Board, side: usize) -> Option<usize> {
    filled_cells(board).find(|&cell| symbol(&board.contents()[cell], side).is_none())
}

impl LatinSquare {
    pub fn new(board: &Board) -> Result<Self> {
        Self::with_boxes(board.clone(), side_of(board, "a Latin square")?, None)
    }

    /// The boxes are as near to square as can be, and wider than high. A 0 is an empty cell, as
    /// sudokus are pasted.
    pub fn sudoku(board: &Board) -> Result<Self> {
        let side = side_of(board, "a sudoku")?;
        let height = (1..=side.isqrt()).rfind(|&height| side.is_multiple_of(height)).unwrap_or(1);
        if height == 1 && side > 1 {
            let message = format!("a board of {} cannot be cut into boxes", size_of(board));
            let hint = "a sudoku has a side such as 4, 6, 9 or 16; `latin_square` needs no boxes";
            return Err(Error::new(message).hint(hint).in_argument("board"));
        }
        let content = |cell: usize| match &board.contents()[cell] {
            Value::Int(0) => Value::None,
            held => held.clone(),
        };
        Self::with_boxes(board.with_contents(content), side, Some((height, side / height)))
    }

    fn with_boxes(board: Board, side: usize, boxes: Option<(usize, usize)>) -> Result<Self> {
        if let Some(cell) = invalid_cell(&board, side) {
            let name = cell_name(&board, cell);
            let held = brief(&board.contents()[cell]);
            let message = format!("expected the numbers 1 to {side}, but {name} holds {held}");
            let hint = "write `.` for an empty cell";
            return Err(Error::new(message).hint(hint).in_argument("board"));
        }
        let given = board.contents().iter().map(|held| symbol(held, side)).collect();
        Ok(Self { board: board.as_form(boxes, None), latin: Latin { side, boxes, given } })
    }

    fn show(&self, square: Vec<usize>) -> Value {
        self.board.with_contents(|cell| (square[cell] + 1).into()).into()
    }

    /// Every row, column and box, by its name and its cells.
    fn units(&self) -> impl Iterator<Item = (String, Vec<usize>)> {
        let side = self.latin.side;
        // A row and a column are boxes too, one cell high or one wide.
        let boxes = self.latin.boxes.map(|(height, width)| ("Box", height, width));
        let kinds = [("Row", 1, side), ("Column", side, 1)].into_iter().chain(boxes);
        kinds.flat_map(move |(name, height, width)| {
            (0..side).map(move |unit| {
                let top = unit / height * height;
                let left = unit % height * width;
                let cells = (0..side).map(|at| (top + at / width) * side + left + at % width);
                (format!("{name} {}", unit + 1), cells.collect())
            })
        })
    }

    /// The first number that is twice in a row, a column or a box.
    fn repeat(&self, cx: Cx, board: &Board, reason: Reason) -> Result<Option<Proof>> {
        let side = self.latin.side;
        for (name, cells) in self.units() {
            cx.budget().check()?;
            let mut places = vec![None; side];
            for cell in cells {
                let Some(symbol) = symbol(&board.contents()[cell], side) else { continue };
                if let Some(earlier) = places[symbol].replace(cell) {
                    let (a, b) = (cell_name(board, earlier), cell_name(board, cell));
                    let text = format!("{name} has {} twice, on {a} and {b}.", symbol + 1);
                    return Ok(Some(with_cells(Proof::new(reason, text), board, [earlier, cell])));
                }
            }
        }
        Ok(None)
    }

    fn motions(&self) -> Vec<Motion> {
        let mut motions = boards::motions(&self.board);
        // Exchanging rows and columns keeps the boxes only if they are square.
        motions.retain(|(symmetry, _)| {
            !symmetry.swaps_axes() || self.latin.boxes.is_none_or(|(height, width)| height == width)
        });
        motions
    }
}

impl Puzzle for LatinSquare {
    fn describe(&self) -> String {
        let kind = if self.latin.boxes.is_some() { "sudoku" } else { "Latin square" };
        format!("{kind} of {}", size_of(&self.board))
    }

    fn panels(&self) -> Vec<Panel> {
        vec![Panel::of(self.board.clone())]
    }

    fn abilities(&self) -> Abilities<'_> {
        Abilities {
            reasons: Some(self),
            counting: Some(self),
            symmetry: Some(self),
            methods: Some(self),
            rules: Some(self),
            ..Abilities::default()
        }
    }

    fn solutions(self: Rc<Self>, cx: Cx) -> Result<Box<dyn ValueIter>> {
        let mut squares = self.latin.list(cx.budget())?;
        Ok(iter_with(move |cx| Ok(squares.next(cx.budget())?.map(|square| self.show(square)))))
    }

    fn solve(self: Rc<Self>, cx: Cx) -> Result<Answer<Value>> {
        let square = self.latin.find(cx.budget())?;
        Ok(Answer::of_complete_search(square.map(|square| self.show(square))))
    }

    fn fault(&self, cx: Cx, answer: &Value) -> Result<Option<Proof>> {
        let board = match boards::completed(&self.board, answer) {
            Ok(board) => board,
            Err(fault) => return Ok(Some(fault)),
        };
        let side = self.latin.side;
        if let Some(cell) = invalid_cell(board, side) {
            let name = cell_name(board, cell);
            let held = brief(&board.contents()[cell]);
            let text =
                format!("The cell {name} holds {held}, which is not a number from 1 to {side}.");
            return Ok(Some(with_cells(Proof::fault(text), board, [cell])));
        }
        self.repeat(cx, board, Reason::Fault)
    }
}

impl Reasons for LatinSquare {
    fn obstacle(&self, cx: Cx) -> Result<Option<Proof>> {
        self.repeat(cx, &self.board, Reason::Clash)
    }

    fn exhausted(&self, cx: Cx) -> Result<Proof> {
        self.assignment()?.exhausted(cx)
    }
}

impl Ruled for LatinSquare {
    fn assignment(&self) -> Result<Assignment> {
        let values = (1..=self.latin.side).map(Value::from).collect();
        let keys = Keys::of_board(Rc::new(self.board.clone()), values)?;
        let rule =
            |(name, cells): (String, _)| Rule::named(name.to_lowercase(), Test::Distinct(cells));
        Ok(Assignment::new(keys, self.units().map(rule).collect(), None))
    }
}

impl Methods for LatinSquare {
    fn solve_by(&self, cx: Cx, method: &Value) -> Result<Attempt> {
        self.assignment()?.solve_by(cx, method)
    }
}

impl Counting for LatinSquare {
    fn count(&self, cx: Cx, share: Share) -> Result<Portion> {
        Ok(Portion::Divided(self.latin.count(share, cx.budget())?))
    }
}

impl Symmetric for LatinSquare {
    fn check_up_to(&self, up_to: UpTo) -> Result<()> {
        boards::only_symmetry(up_to)
    }

    fn images(&self, _: Cx, solution: &Value, _: UpTo) -> Result<Vec<Value>> {
        Ok(boards::images(solution, &self.motions()))
    }

    fn count_classes(&self, cx: Cx, _: UpTo, share: Share) -> Result<Count> {
        let fixed_by = |motion: Motion| {
            if boards::is_identity(&motion) {
                self.latin.count(Share::WHOLE, cx.budget())
            } else {
                self.latin.count_kept_by(&motion.1, cx.budget())
            }
        };
        Ok(Count::Known(share.undivided(|| count_orbits(self.motions(), fixed_by))?))
    }
}
