//! A board from text with one character a cell, as mazes are kept in files.
//!
//! A space is an empty cell, but people also put spaces between cells and around lines. Where the
//! text could be meant either way it is refused, with the code for each reading.

use crate::limits;
use crate::report::{Result, clean_text, fail};
use crate::value::{Board, Value};

pub fn read(text: &str, is_wall: impl Fn(char) -> bool) -> Result<Board> {
    let text = clean_text(text);
    let mut lines: Vec<_> = text.lines().skip_while(|line| line.trim().is_empty()).collect();
    while lines.pop_if(|line| line.trim().is_empty()).is_some() {}
    limits::reserve(text.len().saturating_mul(2 * size_of::<Value>()))?;

    // A drawing of nothing but walls and spaces needs its spaces as cells.
    let is_mark = |c: char| !c.is_whitespace() && !is_wall(c);
    let has_marks = lines.iter().any(|line| line.contains(is_mark));
    let lines = without_trailing_spaces(lines, has_marks);
    let is_special = |c: char| c.is_control() || (c.is_whitespace() && c != ' ');
    if let Some(row) = lines.iter().position(|line| line.contains(is_special)) {
        fail!("row {} has a tab or a special space, whose width is unclear", row + 1;
            "write one plain character for each cell");
    }
    if has_marks && !is_wall(' ') {
        refuse_separators(&lines, ' ')?;
    }
    for separator in [',', ';'] {
        if !is_wall(separator) {
            refuse_separators(&lines, separator)?;
        }
    }
    if !is_wall(' ') {
        refuse_margins(&lines)?;
    }

    let cell = |character: char| match character {
        _ if is_wall(character) => None,
        '.' | ' ' => Some(Value::None),
        _ => Some(character.to_digit(10).map_or_else(|| character.into(), Value::from)),
    };
    let rows = lines.iter().map(|line| line.chars().map(cell).collect());
    Board::from_rows(rows.collect()).map_err(|error| error.hint(why_ragged(&lines)))
}

fn have_one_length(lines: &[&str]) -> bool {
    lines.windows(2).all(|pair| pair[0].chars().count() == pair[1].chars().count())
}

/// Drops the spaces at the ends of the lines, where they cannot be cells.
fn without_trailing_spaces(lines: Vec<&str>, has_marks: bool) -> Vec<&str> {
    let trimmed: Vec<_> = lines.iter().map(|line| line.trim_end()).collect();
    let has_other_spaces = trimmed.iter().any(|line| line.contains(' '));
    let are_stray = !have_one_length(&lines) || (has_marks && !has_other_spaces);
    if are_stray && have_one_length(&trimmed) { trimmed } else { lines }
}

/// Refuses lines that are tables: as many fields in each, every field one character or a number.
fn refuse_separators(lines: &[&str], separator: char) -> Result<()> {
    let is_field = |field: &str| field.chars().count() == 1 || field.parse::<i64>().is_ok();
    // Where each field ends, if the line is a row of fields.
    let columns = |line: &str| {
        let mut end = 0;
        let mut ends = Vec::new();
        for field in line.split(separator) {
            end += field.chars().count() + 1;
            match field.trim() {
                "" if separator == ' ' => {}
                field if is_field(field) || field.is_empty() => ends.push(end),
                _ => return None,
            }
        }
        (ends.len() > 1).then_some(ends)
    };
    let Some(first) = lines.first().and_then(|line| columns(line)) else { return Ok(()) };
    // Spaces between cells line them up, while those of a maze's corridors do not.
    let agrees =
        |ends: Vec<usize>| if separator == ' ' { ends == first } else { ends.len() == first.len() };
    if !lines.iter().all(|line| columns(line).is_some_and(agrees)) {
        return Ok(());
    }
    let name = match separator {
        ' ' => "spaces",
        ',' => "commas",
        _ => "semicolons",
    };
    let split = if separator == ' ' { "line".to_owned() } else { format!("line, \"{separator}\"") };
    let is_long = |field: &str| field.trim().chars().count() > 1;
    let has_long_fields = lines.iter().any(|line| line.split(separator).any(is_long));
    let reading = if has_long_fields {
        format!("board([split({split}).map(int) for line in lines(text)])")
    } else {
        format!("board(replace(text, \"{separator}\", \"\"))")
    };
    fail!("the {name} in this text could stand between the cells, or be cells themselves";
        "if they stand between, write `{reading}`; \
         if they are empty cells, `board(replace(text, \"{separator}\", \".\"))`");
}

/// A column of spaces at either side would be a corridor round a maze.
fn refuse_margins(lines: &[&str]) -> Result<()> {
    let side = match lines {
        [] => return Ok(()),
        _ if lines.iter().all(|line| line.starts_with(' ')) => "starts",
        _ if lines.iter().all(|line| line.ends_with(' ')) => "ends",
        _ => return Ok(()),
    };
    fail!("every line {side} with a space, which could be a margin or an empty cell";
        "to drop the margin, write `board(join(lines(text).map(trim), \"\\n\"))`; \
         to keep the cells, `board(replace(text, \" \", \".\"))`");
}

fn why_ragged(lines: &[&str]) -> &'static str {
    let after_first = lines.get(1..).unwrap_or_default();
    let body = after_first.strip_prefix(&[""]).unwrap_or(after_first);
    if body.len() > 1 && have_one_length(body) && lines[0].contains(char::is_alphabetic) {
        "if the first line is a title, write `board(join(drop(lines(text), 1), \"\\n\"))`"
    } else {
        "editors drop the spaces at the end of a line; write `.` for an empty cell there"
    }
}
