//! What the puzzles whose solutions are boards have in common: the form of an answer, and classes
//! under symmetry.

use crate::math::lattice::Isometry;
use crate::puzzles::{Proof, UpTo};
use crate::report::{Error, Result, fail};
use crate::value::style::{Marks, Panel};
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
        let text = format!(
            "The puzzle's board is {}, and this one is {}.",
            size_of(board),
            size_of(answer)
        );
        return Err(Proof::fault(text));
    }
    if answer.shape().lattice != board.shape().lattice {
        let (is, is_not) = match board.shape().is_hexagonal() {
            true => ("puzzle's board", "answer"),
            false => ("answer", "puzzle's board"),
        };
        return Err(Proof::fault(format!("The {is} is hexagonal, and the {is_not} is not.")));
    }
    let differs = |&cell: &usize| board.get(cell).is_some() != answer.get(cell).is_some();
    let Some(cell) = (0..board.contents().len()).find(differs) else { return Ok(answer) };
    let (has, lacks) = if board.get(cell).is_some() {
        ("puzzle's board", "answer")
    } else {
        ("answer", "puzzle's board")
    };
    let text =
        format!("The {has} has a cell {}, and the {lacks} has none.", cell_name(board, cell));
    Err(with_cells(Proof::fault(text), board, [cell]))
}

/// The side of a board that must be a whole square.
pub fn side_of(board: &Board, puzzle: &str) -> Result<usize> {
    board.refuse_hexagons(puzzle).map_err(|error| error.in_argument("board"))?;
    let found = match board.shape().present.iter().position(|present| !present) {
        _ if board.height() != board.width() => format!("this is {}", size_of(board)),
        Some(cell) => format!("this has no cell {}", cell_name(board, cell)),
        None => return Ok(board.height()),
    };
    let hint = (board.height() == 1).then(|| "give each row a line of its own".to_owned());
    let message = format!("{puzzle} needs a whole square board, and {found}");
    Err(Error::new(message).maybe_hint(hint).in_argument("board"))
}

/// The answer as the given board with every cell filled, or else its first fault.
pub fn completed<'a>(given: &Board, answer: &'a Value) -> std::result::Result<&'a Board, Proof> {
    let answer = same_shape(given, answer)?;
    for cell in given.shape().cells() {
        let before = &given.contents()[cell];
        let now = &answer.contents()[cell];
        let text = if now.is_none() {
            format!("The cell {} is empty.", cell_name(given, cell))
        } else if before.is_none() || before == now {
            continue;
        } else {
            let name = cell_name(given, cell);
            format!("The cell {name} was given as {}, and holds {}.", brief(before), brief(now))
        };
        return Err(with_cells(Proof::fault(text), given, [cell]));
    }
    Ok(answer)
}

/// A proof with the cells that it is about as its evidence.
pub fn with_cells(proof: Proof, board: &Board, cells: impl IntoIterator<Item = usize>) -> Proof {
    let cells: Vec<_> = cells.into_iter().collect();
    let names = Value::list(cells.iter().map(|&cell| board.name_of(cell)));
    proof.with("cells", names).showing([Panel::of(board.clone()).marked(Marks::on(cells))])
}

pub fn only_symmetry(up_to: UpTo) -> Result<()> {
    if up_to.reversal {
        fail!("a board has no direction to reverse"; "write `up_to: \"symmetry\"`");
    }
    Ok(())
}

/// A rotation or reflection, and where it sends each cell.
pub type Motion = (Isometry, Vec<usize>);

/// Those that keep a board's shape and what it holds, the identity first.
pub fn motions(board: &Board) -> Vec<Motion> {
    let contents = board.contents();
    let keeps_contents =
        |map: &[usize]| map.iter().zip(contents).all(|(&to, content)| contents[to] == *content);
    let mut motions = board.shape().symmetries();
    motions.retain(|(_, map)| keeps_contents(map));
    motions
}

pub fn images(solution: &Value, motions: &[Motion]) -> Vec<Value> {
    let Value::Board(board) = solution else { return Vec::new() };
    motions.iter().map(|(_, map)| board.permuted(map).into()).collect()
}

pub fn is_identity((_, map): &Motion) -> bool {
    map.iter().enumerate().all(|(from, &to)| from == to)
}
