//! One sudoku from text as people keep it: on a line, in rows, ruled, or as CSV.

use crate::report::{Error, Result, clean_text, counted, fail};
use crate::value::{Board, Value};

/// Far more than the largest sudoku needs, however it is ruled.
const LONGEST_TEXT: usize = 1 << 20;
const SEPARATORS: [char; 3] = [',', ';', '\t'];

/// A line that is neither blank, a comment nor a rule.
struct Line<'a> {
    /// In the text, from 1.
    number: usize,
    text: &'a str,
}

/// How the cells of a line are told apart.
#[derive(Clone, Copy)]
enum Layout {
    Characters,
    /// By spaces, so that a cell may have two digits.
    Words,
    /// By commas, semicolons or tabs, so that a cell may be blank.
    Fields,
}

fn is_bar(character: char) -> bool {
    let is_box_drawing = ('\u{2500}'..='\u{257f}').contains(&character);
    is_box_drawing || "|!:".contains(character)
}

fn is_rule(line: &str) -> bool {
    let is_stroke = |character: char| "-=_─━═".contains(character);
    line.contains(is_stroke) && !line.contains(char::is_alphanumeric)
}

impl Line<'_> {
    fn cells(&self, layout: Layout) -> Vec<&str> {
        let words =
            self.text.split(|c: char| c.is_whitespace() || is_bar(c)).filter(|it| !it.is_empty());
        match layout {
            // Splitting after every character gives each as a slice of the text.
            Layout::Characters => words.flat_map(|word| word.split_inclusive(|_| true)).collect(),
            Layout::Words => words.collect(),
            Layout::Fields => {
                self.text.split(SEPARATORS).map(|it| it.trim_matches([' ', '"'])).collect()
            }
        }
    }

    /// Words, rather than a row with a slip in it.
    fn could_be_title(&self, side: usize) -> bool {
        let is_cell = |cell: &&str| symbol(cell).is_some_and(|number| number <= side);
        let characters = self.cells(Layout::Characters);
        let is_foreign = |it: &&str| !is_cell(it) && !it.starts_with(SEPARATORS);
        let foreign = characters.iter().filter(|it| is_foreign(it)).count();
        let is_row_sized = [side, side * side].contains(&characters.len());
        let allowed_slips = if is_row_sized { characters.len() / 4 } else { 0 };
        foreign > allowed_slips
    }
}

/// The number in a cell, with 0 for an empty one.
fn symbol(cell: &str) -> Option<usize> {
    match cell.as_bytes() {
        [] | [b'.'] => Some(0),
        [letter] => char::from(*letter).to_digit(36).map(|digit| digit as usize),
        _ => cell.parse().ok(),
    }
}

/// The side and the cells, if these lines are n rows of n cells or one line of them all.
fn square<'a>(lines: &'a [Line], layout: Layout) -> Option<(usize, Vec<(usize, &'a str)>)> {
    let mut rows: Vec<_> = lines.iter().map(|line| line.cells(layout)).collect();
    let side = if let [only] = &rows[..] { only.len().isqrt() } else { rows.len() };
    let width = if rows.len() == 1 { side * side } else { side };
    // Some programs end each row with its separator.
    if rows.iter().all(|row| row.len() == width + 1 && row[width].is_empty()) {
        for row in &mut rows {
            row.truncate(width);
        }
    }
    if side < 4 || rows.iter().any(|row| row.len() != width) {
        return None;
    }
    let mut cells = Vec::new();
    for (line, row) in lines.iter().zip(rows) {
        cells.extend(row.into_iter().map(|cell| (line.number, cell)));
    }
    Some((side, cells))
}

fn board_of(side: usize, cells: &[(usize, &str)]) -> Result<Board> {
    let has = |mark: &str| cells.iter().any(|(_, cell)| *cell == mark);
    if side > 9 && has("0") && has(".") {
        fail!("this sudoku has both `.` and 0, so 0 could be an empty cell or a symbol";
            "if it is empty, write `replace(text, \"0\", \".\")`; \
             if it is a symbol, put the one that is missing in its place, as G for 16");
    }
    let mut board = Board::empty(side as u64, side as u64)?;
    for (cell, &(line, written)) in cells.iter().enumerate() {
        let Some(number) = symbol(written).filter(|&number| number <= side) else {
            fail!("line {line} has `{written}`, which is no cell of a sudoku of {side} by {side}";
                "write `.` or 0 for an empty cell, and A or 10 for ten");
        };
        *board.content_mut(cell) = if number == 0 { Value::None } else { number.into() };
    }
    Ok(board)
}

pub fn read(text: &str) -> Result<Board> {
    const MOST_TITLES: usize = 4;
    if text.len() > LONGEST_TEXT {
        fail!("the text of a sudoku is at most 1 MiB";
            "for a file of one puzzle a line, write `lines(text).map(sudoku)`");
    }
    let text = clean_text(text);
    let mut lines = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let text = line.split_once('#').map_or(line, |(before_comment, _)| before_comment);
        // Three tabs or more are a row of empty fields.
        let is_blank = text.trim().is_empty() && text.matches('\t').count() < 3;
        if !is_blank && !is_rule(text) {
            lines.push(Line { number, text });
        }
    }

    // Every reading is tried, with the fewest titles first, and the first that fits is taken.
    let mut first_fault = None;
    for titles in 0..lines.len().min(MOST_TITLES + 1) {
        let (titles, rows) = lines.split_at(titles);
        for layout in [Layout::Fields, Layout::Words, Layout::Characters] {
            let Some((side, cells)) = square(rows, layout) else { continue };
            if titles.iter().all(|title| title.could_be_title(side)) {
                match board_of(side, &cells) {
                    Ok(board) => return Ok(board),
                    Err(fault) => _ = first_fault.get_or_insert(fault),
                }
            }
        }
    }
    Err(first_fault.unwrap_or_else(|| misshapen(&lines)))
}

/// Names the line that stands out, or else the size.
fn misshapen(lines: &[Line]) -> Error {
    let Some(last) = lines.last() else { return Error::new("this text holds no sudoku") };
    let layout = if last.text.contains(SEPARATORS) { Layout::Fields } else { Layout::Characters };
    let width = |line: &Line| line.cells(layout).len();
    let mut widths: Vec<_> = lines.iter().map(width).collect();
    widths.sort_unstable();
    // The median, which a title or one bad row does not move.
    let usual = widths[widths.len() / 2];
    let rows: Vec<_> =
        lines.iter().filter(|line| width(line) == usual || !line.could_be_title(usual)).collect();
    match rows.iter().find(|line| width(line) != usual) {
        Some(odd) => Error::new(format!(
            "line {} has {}, and the other rows of this sudoku have {usual}",
            odd.number,
            counted(width(odd), "cell")
        ))
        .hint("write `.` or 0 for an empty cell"),
        None => Error::new(format!(
            "one sudoku is n rows of n cells, or one line of them all, and this text has {} of {}",
            counted(rows.len(), "row"),
            counted(usual, "cell")
        ))
        .hint("for a file of one puzzle a line, write `lines(text).map(sudoku)`"),
    }
}
