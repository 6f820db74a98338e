//! The reduced position of Reiss and Hermary.

use super::{PEG, pegs_on};
use crate::kernels::moves::solitaire::{self as kernel, Rule};
use crate::report::Result;
use crate::value::style::Style;
use crate::value::{Board, Cx, Value};

pub fn reduce(cx: Cx, board: &Board, rule: &Rule) -> Result<Value> {
    let has_peg = |cell: usize| !board.contents()[cell].is_none();
    let reduced = kernel::reduce(board.shape(), has_peg, rule, cx.budget())?;
    pegs_on(board).map_err(|error| error.in_argument("what"))?;
    let row = |pegs: &Vec<bool>| pegs.iter().map(|peg| Some(peg.then_some(PEG).into())).collect();
    let square = Board::from_rows(reduced.square.iter().map(row).collect())?;
    Ok(Value::record([
        ("square", square.on_lattice(board.shape().lattice).styled(Style::Pegs).into()),
        ("pegs", reduced.fewest_pegs.into()),
        ("finishes", Value::list(reduced.finishes.iter().map(|&cell| board.name_of(cell)))),
    ]))
}
