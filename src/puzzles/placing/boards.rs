//! What the puzzles whose solutions are boards have in common: the form of an answer, and classes
//! under symmetry.

use crate::math::grid::Symmetry;
use crate::puzzles::{Proof, UpTo};
use crate::report::{Error, Result, fail};
use crate::value::{Board, Value, brief};

pub fn cell_name(board: &Board, cell: usize) -> String {
    brief(&board.name_of(cell))
}

pub fn size_of(board: &Board) -> String {
    format!("{} by {}", board.height(), board.width())
}

pub fn filled_cells(board: &Board) -> impl Iterator<Item = usize> {
    board.shape().cells().filter(|&cell| !board.contents()[cell].is_none())
}

/// The answer as a board of the puzzle's shape, or else its fault.
pub fn same_shape<'a>(board: &Board, answer: &'a Value) -> std::result::Result<&'a Board, Proof> {
    let Value::Board(answer) = answer else { return Err(Proof::wrong_kind("a board", answer)) };
    if (answer.height(), answer.width()) != (board.height(), board.width()) {
        return Err(Proof::fault(format!(
            "The puzzle's board is {}, and this one is {}.",
            size_of(board),
            size_of(answer)
        )));
    }
    let Some(cell) = (0..board.contents().len())
        .find(|&cell| board.get(cell).is_some() != answer.get(cell).is_some())
    else {
        return Ok(answer);
    };
    let (has, lacks) = if board.get(cell).is_some() {
        ("puzzle's board", "answer")
    } else {
        ("answer", "puzzle's board")
    };
    let text =
        format!("The {has} has a cell {}, and the {lacks} has none.", cell_name(board, cell));
    Err(pointing(Proof::fault(text), board, [cell]))
}

/// The side of a board that must be a whole square.
pub fn side_of(board: &Board, puzzle: &str) -> Result<usize> {
    let found = match board.shape().present.iter().position(|present| !present) {
        _ if board.height() != board.width() => format!("this is {}", size_of(board)),
        Some(cell) => format!("this has no cell {}", cell_name(board, cell)),
        None => return Ok(board.height()),
    };
    let hint = (board.height() == 1).then(|| "give each row a line of its own".to_owned());
    Err(Error::new(format!("{puzzle} needs a whole square board, and {found}"))
        .maybe_hint(hint)
        .in_argument("board"))
}

/// The first cell where an answer, which must be full, is empty or differs from what was given.
pub fn unfilled_or_changed(given: &Board, answer: &Board) -> Option<Proof> {
    given.shape().cells().find_map(|cell| {
        let text = match (&given.contents()[cell], &answer.contents()[cell]) {
            (_, Value::None) => format!("The cell {} is empty.", cell_name(given, cell)),
            (before, now) if before.is_none() || before == now => return None,
            (before, now) => {
                format!(
                    "The cell {} was given as {}, and holds {}.",
                    cell_name(given, cell),
                    brief(before),
                    brief(now)
                )
            }
        };
        Some(pointing(Proof::fault(text), given, [cell]))
    })
}

/// A proof with the cells that it is about as its evidence.
pub fn pointing(proof: Proof, board: &Board, cells: impl IntoIterator<Item = usize>) -> Proof {
    proof.with("cells", Value::list(cells.into_iter().map(|cell| board.name_of(cell))))
}

pub fn only_symmetry(up_to: UpTo) -> Result<()> {
    if up_to.reversal {
        fail!("a board has no direction to reverse"; "write `up_to: \"symmetry\"`");
    }
    Ok(())
}

/// A rotation or reflection, and where it sends each cell.
pub type Motion = (Symmetry, Vec<usize>);

/// Those that keep a board's shape and what it holds, the identity first.
pub fn motions(board: &Board) -> Vec<Motion> {
    let (mut motions, contents) = (board.shape().symmetries(), board.contents());
    motions
        .retain(|(_, map)| map.iter().zip(contents).all(|(&to, content)| contents[to] == *content));
    motions
}

pub fn images(solution: &Value, motions: &[Motion]) -> Vec<Value> {
    let Value::Board(board) = solution else { return Vec::new() };
    motions.iter().map(|(_, map)| board.permuted(map).into()).collect()
}

pub fn is_identity((_, map): &Motion) -> bool {
    map.iter().enumerate().all(|(from, &to)| from == to)
}
