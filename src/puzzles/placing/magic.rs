//! Magic squares: every row, column and long diagonal has the same sum.

use std::rc::Rc;

use num_bigint::BigUint;
use num_integer::Integer;

use super::boards::{self, cell_name, filled_cells, side_of, size_of, with_cells};
use crate::kernels::placing::magic::{LARGEST_NUMBER, Magic};
use crate::kernels::share::{Portion, Share};
use crate::math::burnside::count_orbits;
use crate::puzzles::assignment::{Assignment, Keys, Rule, Test};
use crate::puzzles::{
    Abilities, Answer, Attempt, Count, Counting, Methods, Proof, Puzzle, Reason, Reasons, Ruled,
    Symmetric, UpTo,
};
use crate::report::{Error, Result, counted};
use crate::value::style::Panel;
use crate::value::{Board, Cx, Value, ValueIter, brief, iter_with};

pub struct MagicSquare {
    board: Rc<Board>,
    magic: Magic,
}

fn integer(value: &Value) -> Option<i64> {
    if let Value::Int(number) = value { Some(*number) } else { None }
}

impl MagicSquare {
    pub fn new(board: Rc<Board>, numbers: Option<Vec<i64>>, is_pandiagonal: bool) -> Result<Self> {
        let side = side_of(&board, "a magic square")?;
        let is_invalid = |&cell: &usize| integer(&board.contents()[cell]).is_none();
        if let Some(cell) = filled_cells(&board).find(is_invalid) {
            let name = cell_name(&board, cell);
            let held = brief(&board.contents()[cell]);
            let message =
                format!("expected the square's numbers and empty cells, but {name} holds {held}");
            return Err(Error::new(message).in_argument("board"));
        }
        let mut numbers = numbers.unwrap_or_else(|| (1..=(side * side) as i64).collect());
        if numbers.len() != side * side {
            let message = format!(
                "a square of {} needs {}, and this has {}",
                size_of(&board),
                counted(side * side, "number"),
                numbers.len()
            );
            return Err(Error::new(message)
                .hint("write a number as often as it is to be used")
                .in_argument("numbers"));
        }
        if numbers.iter().any(|number| !(-LARGEST_NUMBER..=LARGEST_NUMBER).contains(number)) {
            return Err(Error::new("the numbers of a magic square lie between -10^14 and 10^14")
                .in_argument("numbers"));
        }
        let zeros = board.contents().iter().filter(|held| matches!(held, Value::Int(0))).count();
        if zeros > 1 && !numbers.contains(&0) {
            let message = "0 is not among the square's numbers, and could stand for an empty cell";
            let hint = "write `.` or `none` for an empty cell, or give `numbers:`";
            return Err(Error::new(message).hint(hint).in_argument("board"));
        }
        numbers.sort_unstable();
        let given = board.contents().iter().map(integer).collect();
        let magic = Magic { side, numbers, given, is_pandiagonal };
        Ok(Self { board: board.as_form(None, Some(magic.sum())).into(), magic })
    }

    fn show(&self, square: Vec<i64>) -> Value {
        self.board.with_contents(|cell| square[cell].into()).into()
    }

    /// Every line that must have the sum, by its name and its cells.
    fn lines(&self) -> impl Iterator<Item = (String, Vec<usize>)> {
        let side = self.magic.side;
        let rows = (0..side)
            .map(move |row| (format!("Row {}", row + 1), (row * side..).take(side).collect()));
        let columns = (0..side).map(move |column| {
            (format!("Column {}", column + 1), (column..).step_by(side).take(side).collect())
        });
        let shifts = 0..if self.magic.is_pandiagonal { side } else { side.min(1) };
        let diagonals = shifts.flat_map(move |shift| {
            [("right", shift, 1), ("left", side - 1 - shift, side - 1)].map(|(way, start, step)| {
                let name =
                    format!("The diagonal that runs down to the {way} from [1, {}]", start + 1);
                (name, (0..side).map(|row| row * side + (start + row * step) % side).collect())
            })
        });
        rows.chain(columns).chain(diagonals)
    }

    /// The first cell whose number is not the square's, or is there too often; else the numbers
    /// that are left, in order.
    fn unused(
        &self,
        cx: Cx,
        board: &Board,
        reason: Reason,
    ) -> Result<std::result::Result<Vec<i64>, Proof>> {
        // The uses of a number are counted at the place of its first copy in the sorted list.
        let numbers = &self.magic.numbers;
        let mut uses = vec![0; self.magic.numbers.len() + 1];
        for cell in filled_cells(board) {
            cx.budget().check()?;
            let held = &board.contents()[cell];
            let number = integer(&board.contents()[cell]);
            let first = numbers.partition_point(|&other| Some(other) < number);
            if number.is_none() || numbers.get(first + uses[first]).copied() != number {
                let why = if uses[first] > 0 && Some(numbers[first]) == number {
                    "is already used up"
                } else {
                    "is not one of the square's numbers"
                };
                let text = format!(
                    "The cell {} holds {}, which {why}.",
                    cell_name(board, cell),
                    brief(held)
                );
                let holders = filled_cells(board).filter(|&at| board.contents()[at] == *held);
                return Ok(Err(with_cells(Proof::new(reason, text), board, holders)));
            }
            uses[first] += 1;
        }
        let mut left = Vec::new();
        let mut first = 0;
        for same in numbers.chunk_by(|a, b| a == b) {
            left.extend(&same[uses[first]..]);
            first += same.len();
        }
        Ok(Ok(left))
    }

    /// The first rule that a board, full or not, is bound to break.
    fn violation(&self, cx: Cx, board: &Board, reason: Reason) -> Result<Option<Proof>> {
        let left = match self.unused(cx, board, reason)? {
            Ok(left) => left,
            Err(proof) => return Ok(Some(proof)),
        };
        let total = self.magic.total();
        let side = self.magic.side;
        let sum = self.magic.sum();
        if total != i128::from(sum) * side as i128 {
            let text = format!(
                "The numbers add up to {total}, which cannot be shared equally among {side} rows."
            );
            let reason = if reason == Reason::Fault { reason } else { Reason::Parity };
            return Ok(Some(Proof::new(reason, text)));
        }
        for (name, cells) in self.lines() {
            cx.budget().check()?;
            let held: Vec<_> =
                cells.iter().filter_map(|&cell| integer(&board.contents()[cell])).collect();
            let so_far = held.iter().sum::<i64>();
            let empty = side - held.len();
            let least = so_far + left[..empty].iter().sum::<i64>();
            let most = so_far + left[left.len() - empty..].iter().sum::<i64>();
            let text = match empty {
                _ if (least..=most).contains(&sum) => continue,
                0 => format!("{name} adds up to {so_far}, and every line must add up to {sum}."),
                _ if least > sum => {
                    format!(
                        "{name} will add up to at least {least}, and every line must add up to \
                         {sum}."
                    )
                }
                _ => format!(
                    "{name} will add up to at most {most}, and every line must add up to {sum}."
                ),
            };
            return Ok(Some(with_cells(Proof::new(reason, text), board, cells)));
        }
        Ok(None)
    }

    /// Planck's proof (1919) that no pandiagonal square of order 4k + 2 has consecutive numbers.
    fn by_planck(&self) -> Option<Proof> {
        let side = self.magic.side as i64;
        let least = *self.magic.numbers.first()?;
        if !self.magic.is_pandiagonal || side % 4 != 2 {
            return None;
        }
        let unit =
            self.magic.numbers.iter().fold(0, |unit, number| (number - least).gcd(&unit)).max(1);
        let (sum, rest) = (self.magic.sum() - side * least).div_rem(&unit);
        let (opening, sum) = if unit == 1 {
            (String::new(), self.magic.sum())
        } else {
            let opening = format!(
                "Take {least} from every number and divide it by {unit}; the square stays magic. "
            );
            (opening, sum)
        };
        let text = format!(
            "{opening}Add the odd rows and the odd columns, and take away the broken diagonals of \
             the color that the top left cell does not have. What is left is twice the cells in \
             an odd row and an odd column, so it is even. But it is also {} times the sum {sum} \
             of a line, which is odd.",
            side / 2
        );
        (rest == 0 && sum % 2 != 0).then(|| Proof::new(Reason::Parity, text))
    }
}

impl Puzzle for MagicSquare {
    fn describe(&self) -> String {
        let kind = if self.magic.is_pandiagonal { "pandiagonal magic" } else { "magic" };
        format!("{kind} square of {}", size_of(&self.board))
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
        let mut squares = self.magic.list(cx.budget())?;
        Ok(iter_with(move |cx| Ok(squares.next(cx.budget())?.map(|square| self.show(square)))))
    }

    fn solve(self: Rc<Self>, cx: Cx) -> Result<Answer<Value>> {
        let square = self.magic.find(cx.budget())?;
        Ok(Answer::of_complete_search(square.map(|square| self.show(square))))
    }

    fn fault(&self, cx: Cx, answer: &Value) -> Result<Option<Proof>> {
        match boards::completed(&self.board, answer) {
            Ok(board) => self.violation(cx, board, Reason::Fault),
            Err(fault) => Ok(Some(fault)),
        }
    }
}

impl Reasons for MagicSquare {
    fn obstacle(&self, cx: Cx) -> Result<Option<Proof>> {
        Ok(self.violation(cx, &self.board, Reason::Clash)?.or_else(|| self.by_planck()))
    }

    fn exhausted(&self, _: Cx) -> Result<Proof> {
        let text = format!(
            "Every line must add up to {}. Every way to make it so was tried, and none works.",
            self.magic.sum()
        );
        Ok(Proof::new(Reason::Search, text))
    }
}

impl Ruled for MagicSquare {
    fn assignment(&self) -> Result<Assignment> {
        let Magic { side, numbers, .. } = &self.magic;
        let keys =
            Keys::of_board(self.board.clone(), numbers.iter().map(|&it| it.into()).collect())?;
        let sum = |(name, cells): (String, _)| {
            Rule::named(name.to_lowercase(), Test::Sum(cells, self.magic.sum()))
        };
        let mut rules: Vec<_> = self.lines().map(sum).collect();
        // A given that is none of the numbers would take the place of one that is.
        let is_foreign = self.magic.given.iter().flatten().any(|given| !numbers.contains(given));
        if self.magic.has_repeats() || is_foreign {
            for same in numbers.chunk_by(|a, b| a == b) {
                let name = format!("the number of {}s", same[0]);
                rules.push(Rule::named(name, Test::Occurs(same[0].into(), same.len())));
            }
        } else {
            rules.push(Rule::named(
                "the rule against repeats",
                Test::Distinct((0..side * side).collect()),
            ));
        }
        Ok(Assignment::new(keys, rules, None))
    }
}

impl Methods for MagicSquare {
    fn solve_by(&self, cx: Cx, method: &Value) -> Result<Attempt> {
        Assignment::check_method(method)?;
        if self.obstacle(cx)?.is_some() {
            return Ok(Attempt::Decided(Answer::Impossible));
        }
        let seed = cx.random().bits();
        match self.magic.guess(seed, cx.budget())? {
            Some(square) => Ok(Attempt::Decided(Answer::Found(self.show(square)))),
            None => self.assignment()?.solve_by(cx, method),
        }
    }
}

impl Counting for MagicSquare {
    fn count(&self, cx: Cx, share: Share) -> Result<Portion> {
        Ok(Portion::divided(self.magic.count(share, cx.budget())?))
    }
}

impl Symmetric for MagicSquare {
    fn check_up_to(&self, up_to: UpTo) -> Result<()> {
        boards::only_symmetry(up_to)
    }

    fn images(&self, _: Cx, solution: &Value, _: UpTo) -> Result<Vec<Value>> {
        Ok(boards::images(solution, &boards::motions(&self.board)))
    }

    /// A motion that moves a cell fixes no square of different numbers.
    fn count_classes(&self, cx: Cx, _: UpTo, share: Share) -> Result<Count> {
        if self.magic.has_repeats() {
            return Ok(Count::NeedsListing);
        }
        let classes = |all: BigUint| {
            let fixed_by =
                |motion| Ok(if boards::is_identity(&motion) { all.clone() } else { BigUint::ZERO });
            count_orbits(boards::motions(&self.board), fixed_by)
        };
        self.magic.count_by_classes(share, cx.budget())?.try_map(classes).map(Count::Known)
    }
}
