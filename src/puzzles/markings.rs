//! Boards whose contents may be a drawing of their shape.
//!
//! To a puzzle, a board's shape is its cells, whatever they hold. But people draw walls with lines,
//! blocks, `X` or 1, and in a list of rows `"#"` is only a string. Such a board has two readings,
//! so it is refused with the code for each.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::report::{Error, Result, listed};
use crate::value::{Board, Value, brief};

/// What the filled cells hold, each with the cells that hold it.
type Marks<'a> = IndexMap<&'a Value, Vec<usize>, FxBuildHasher>;

fn marks(board: &Board) -> Marks<'_> {
    let mut marks = Marks::default();
    for cell in board.shape().cells().filter(|&cell| !board.contents()[cell].is_none()) {
        let cells = marks.entry(&board.contents()[cell]).or_default();
        // Two are enough to know that it repeats.
        if cells.len() < 2 {
            cells.push(cell);
        }
    }
    marks
}

fn has_empty_cells(board: &Board) -> bool {
    board.shape().cells().any(|cell| board.contents()[cell].is_none())
}

/// A stroke or a block, which nobody uses as a label.
fn is_line(mark: &Value) -> bool {
    let is_drawn = |c: char| "#+-|_=⬛🧱".contains(c) || ('\u{2500}'..='\u{25a0}').contains(&c);
    mark.as_str().is_some_and(|text| !text.is_empty() && text.chars().all(is_drawn))
}

/// What people write where there is nothing.
fn is_blank(mark: &Value) -> bool {
    matches!(mark, Value::Int(0) | Value::False)
        || matches!(mark.as_str(), Some("" | " " | "." | "0" | "_" | "-" | "·"))
}

fn is_label(mark: &Value) -> bool {
    let is_word =
        |text: &str| text.chars().all(char::is_alphanumeric) && !matches!(text, "x" | "X");
    !matches!(mark, Value::True | Value::False) && mark.as_str().is_none_or(is_word)
}

/// `suspects` are not empty.
fn two_readings(what: &str, suspects: &[&Value], verb: &str) -> Error {
    const MOST: usize = 6;
    let solid: Vec<_> =
        suspects.iter().copied().filter(|mark| !is_blank(mark) || is_line(mark)).collect();
    let walls = if solid.is_empty() { suspects } else { &solid };
    let named = listed(walls.iter().take(MOST).map(|mark| brief(mark)), "or");
    let wall = match walls {
        [only] => brief(only),
        _ if walls.len() > 2 * MOST => format!("[{}, ...]", brief(walls[0])),
        _ => brief(&Value::list(walls.iter().copied())),
    };
    let message = format!("{what} has cells that hold {named}, which could be walls or only marks");
    let hint = format!(
        "for walls, make it with `board(..., wall: {wall})`; to {verb} every cell, give \
         `filled(b, none)`"
    );
    Error::new(message).hint(hint)
}

/// For a board that a piece moves on. What only the `ends` of a route hold is taken for their
/// names.
pub fn check_floor(board: &Board, ends: &[usize]) -> Result<()> {
    let mut marks = marks(board);
    marks.retain(|_, cells| !matches!(cells[..], [only] if ends.contains(&only)));
    let lines: Vec<_> = marks.keys().copied().filter(|mark| is_line(mark)).collect();
    let is_uniform = marks.len() == 1 && !has_empty_cells(board);
    let has_walls = !board.shape().is_rectangle();
    let is_two_valued = marks.keys().all(|mark| matches!(mark, Value::Int(0 | 1)));
    let suspects: Vec<_> = if !lines.is_empty() {
        lines
    } else if is_uniform || has_walls {
        Vec::new()
    } else {
        let is_suspect = |(mark, cells): &(&&Value, &Vec<usize>)| {
            cells.len() > 1 || !is_label(mark) || is_two_valued
        };
        let all: Vec<_> = marks.iter().filter(is_suspect).map(|(mark, _)| *mark).collect();
        match all[..] {
            // One mark is the floor, and so the walls are among the others.
            [floor] if !has_empty_cells(board) && marks.len() > 2 && is_blank(floor) => {
                marks.keys().copied().filter(|mark| mark.is_number() && *mark != floor).collect()
            }
            _ => all,
        }
    };
    if suspects.is_empty() { Ok(()) } else { Err(two_readings("this board", &suspects, "walk on")) }
}

/// For a board that is to be covered.
pub fn check_region(board: &Board) -> Result<()> {
    let marks = marks(board);
    let is_drawing = marks.keys().any(|mark| is_line(mark) || (is_blank(mark) && marks.len() <= 3));
    if marks.len() > 1 && is_drawing {
        return Err(unclear_shape("this board", &marks, "cover"));
    }
    Ok(())
}

/// For a piece of a tiling, of which only the shape counts.
pub fn check_piece(piece: &Board, number: usize) -> Result<()> {
    let marks = marks(piece);
    if marks.len() > 1 {
        return Err(unclear_shape(&format!("piece {number}"), &marks, "use"));
    }
    Ok(())
}

/// There are two marks at least.
fn unclear_shape(what: &str, marks: &Marks, verb: &str) -> Error {
    let mark = |place| marks.get_index(place).expect("there are two marks").0;
    let first = brief(mark(0));
    let second = brief(mark(1));
    let gap = marks.keys().find(|mark| is_line(mark)).or(marks.keys().find(|mark| is_blank(mark)));
    let gap = gap.map_or(second.clone(), |mark| brief(mark));
    let message = format!("{what} holds both {first} and {second}, so its shape is unclear");
    let hint = format!(
        "if {gap} stands for no cell, make it with `board(..., wall: {gap})`; to {verb} every \
         cell, give `filled(b, none)`"
    );
    Error::new(message).hint(hint)
}

/// For a board on which whatever stands is a piece.
pub fn check_pieces(board: &Board) -> Result<()> {
    let marks = marks(board);
    let Some((mark, cells)) = marks.iter().find(|(mark, _)| is_blank(mark) || is_line(mark)) else {
        return Ok(());
    };
    let mark = brief(mark);
    let cell = brief(&board.name_of(cells[0]));
    let message =
        format!("the cell {cell} holds {mark}, which could be a piece, an empty cell or no cell");
    let hint = format!(
        "an empty cell holds `none`, which is `.` in text, and a piece a letter; `board(..., \
         wall: {mark})` makes it no cell"
    );
    Err(Error::new(message).hint(hint))
}
