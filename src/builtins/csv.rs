//! Tables as spreadsheets save and open them.

use std::rc::Rc;

use super::declare::builtins;
use super::numbers::parse_integer;
use crate::limits;
use crate::render;
use crate::report::{Error, Result, clean_text, fail};
use crate::value::{Cx, FromValue, List, Text, TextBuilder, Value, data, expected, number};

/// A spreadsheet takes a cell that starts with this for text.
const TEXT_MARK: char = '\'';

#[derive(Clone, Copy)]
struct Separator(u8);

impl FromValue for Separator {
    fn from_value(_: Cx, value: Value) -> Result<Self> {
        match value.as_str().map(str::as_bytes) {
            Some(&[byte]) if !b"\"\r\n".contains(&byte) => Ok(Self(byte)),
            _ => Err(expected(r#"one plain character, such as ";" or "\t""#, &value)),
        }
    }
}

/// Whether a spreadsheet would run a cell that held this.
pub fn starts_formula(text: &str) -> bool {
    let text = text.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
    text.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

/// Digits with perhaps a sign, a point and an exponent. Rust's floats also have words.
fn is_numeral(text: &str) -> bool {
    text.bytes().all(|byte| b"0123456789+-.eE".contains(&byte)) && text.parse::<f64>().is_ok()
}

/// Whether a text needs the mark to stay text. One that looks marked needs another.
fn needs_mark(text: &str) -> bool {
    let text = text.trim_start_matches(TEXT_MARK);
    // So are dates, times, fractions, prices and percentages written.
    let is_figure = |c: char| c.is_ascii_digit() || " +-/.,:%()$€£¥".contains(c);
    let has_only_figures =
        text.contains(|c: char| c.is_ascii_digit()) && text.chars().all(is_figure);
    let is_truth = ["true", "false"].iter().any(|truth| text.trim().eq_ignore_ascii_case(truth));
    starts_formula(text) || is_numeral(text.trim()) || has_only_figures || is_truth
}

fn value_of(cell: &str) -> Result<Value> {
    let trimmed = cell.trim();
    if let Ok(small) = trimmed.parse::<i64>() {
        return Ok(Value::Int(small));
    }
    if is_numeral(trimmed) {
        if let Some(integer) = parse_integer(trimmed)? {
            return Ok(integer.into());
        }
        // A code such as 12e4567 is beyond every float, and so is no number.
        if let Some(x) = trimmed.parse::<f64>().ok().filter(|x| x.is_finite()) {
            return number::float(x);
        }
    }
    Ok(cell.strip_prefix(TEXT_MARK).filter(|text| needs_mark(text)).unwrap_or(cell).into())
}

/// The number of rows that have this character outside their quotes.
fn rows_with(text: &str, sign: u8) -> usize {
    let mut rows = 0;
    let mut is_quoted = false;
    let mut is_counted = false;
    for byte in text.bytes() {
        match byte {
            b'"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            b'\n' => is_counted = false,
            _ if byte == sign && !is_counted => {
                is_counted = true;
                rows += 1;
            }
            _ => {}
        }
    }
    rows
}

/// Spreadsheets in much of Europe save semicolons, and write a decimal point as a comma.
fn check_commas_separate(text: &str) -> Result<()> {
    let commas = rows_with(text, b',');
    for (sign, name, written) in [(b';', "semicolons", ";"), (b'\t', "tabs", "\\t")] {
        if rows_with(text, sign) >= commas.max(1) {
            fail!("this text seems to have {name} between its cells: \
                   give `separator: \"{written}\"`";
                "if the {name} are part of the cells, give `separator: \",\"`");
        }
    }
    Ok(())
}

struct Row {
    cells: List,
    /// Whether it has nothing but separators.
    is_empty: bool,
}

/// In a table, an empty row only sets its parts off. In a grid with many empty cells, such as a
/// sudoku, it is a row like any other.
fn without_spacers(rows: Vec<Row>) -> Result<List> {
    let cells = || rows.iter().filter(|row| !row.is_empty).flat_map(|row| row.cells.iter());
    let is_grid = 3 * cells().filter(|cell| cell.as_str() == Some("")).count() > cells().count();
    Ok(List::gather(rows.into_iter().filter(|row| is_grid || !row.is_empty).map(|row| row.cells))?)
}

fn read(text: &str, mut separator: Option<Separator>) -> Result<List> {
    let mut text = clean_text(text);
    // Excel takes such a first line for the name of the separator.
    if let [b's', b'e', b'p', b'=', named, b'\n', ..] = *text.as_bytes() {
        separator.get_or_insert(Separator(named));
        text.replace_range(.."sep=;".len(), "");
    }
    if separator.is_none() {
        check_commas_separate(&text)?;
    }
    let Separator(separator) = separator.unwrap_or(Separator(b','));
    let mut rows = Vec::new();
    for_each_record(text, separator, |cells, written, _| {
        let is_empty = written.chars().all(|c| c.is_whitespace() || c == char::from(separator));
        let is_blank_line = is_empty && cells.len() == 1;
        if !is_blank_line {
            rows.push(Row { cells: cells.iter().map(value_of).collect::<Result<_>>()?, is_empty });
        }
        Ok(())
    })?;
    without_spacers(rows)
}

/// Visits each row with its cells, its text as it is written, and the number of its first line.
pub fn for_each_record(
    mut text: String,
    separator: u8,
    mut visit: impl FnMut(&csv::StringRecord, &str, usize) -> Result<()>,
) -> Result<()> {
    // The reader lets a quote run on to the end. It has done so if this is no row by itself.
    let length = text.len();
    text.push_str("\nend");
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    loop {
        let position = reader.position().clone();
        reader.read_record(&mut record).map_err(|error| Error::new(error.to_string()))?;
        let end = reader.position().byte() as usize;
        let written = text[position.byte() as usize..end].trim_start_matches('\n');
        let start = end - written.len();
        // The reader passes over empty lines before a row.
        let line = position.line() as usize + (start - position.byte() as usize);
        if end == text.len() {
            if start >= length {
                return Ok(());
            }
            fail!("the row on line {line} opens a quote that is never closed");
        }
        limits::spend(record.len())?;
        visit(&record, written, line)?;
    }
}

fn cell_text(cx: Cx, cell: &Value) -> Result<String> {
    if cell.is_none() {
        return Ok(String::new());
    }
    let text = render::text(&data::to_shown(cx, cell)?)?;
    if matches!(cell, Value::True | Value::False) || (cell.is_number() && is_numeral(&text)) {
        return Ok(text);
    }
    Ok(if needs_mark(&text) { format!("{TEXT_MARK}{text}") } else { text })
}

fn write_row(cx: Cx, row: &Value, out: &mut TextBuilder) -> Result<()> {
    if !matches!(row, Value::List(_)) && !row.is_sequence() {
        return Err(expected("a list as each row", row));
    }
    let cells = data::to_list(cx, row)?;
    // Without quotes it would be read as an empty row, and skipped.
    let is_blank =
        cells.iter().all(|it| it.is_none() || it.as_str().is_some_and(|it| it.trim().is_empty()));
    for (place, cell) in cells.iter().enumerate() {
        limits::spend(1)?;
        out.push(if place == 0 { "" } else { "," })?;
        if let Value::Int(n) = cell {
            out.push_integer(*n)?;
            continue;
        }
        let text = cell_text(cx, cell)?;
        // Semicolons and tabs are quoted too, since some spreadsheets part cells at them.
        if is_blank || text.contains([',', ';', '\t', '"', '\n', '\r', '\u{feff}']) {
            out.push(&format!("\"{}\"", text.replace('"', "\"\"")))?;
        } else {
            out.push(&text)?;
        }
    }
    Ok(out.push("\n")?)
}

builtins!(
    /// The rows of a table in CSV, as lists. A numeral becomes a number, and any other cell a
    /// string. Blank lines are skipped, and so are rows of empty cells, unless over a third of the
    /// other cells are empty too.
    ///
    /// Cells are parted by commas, or by `separator:`, which a text that seems to use semicolons or
    /// tabs must be given.
    ///
    /// > from_csv("name;moves\nrook;14\n", separator: ";")
    /// [["name", "moves"], ["rook", 14]]
    fn from_csv(_: Cx, text: Rc<Text>, #[named] separator: Option<Separator>) -> Result<List> {
        read(&text, separator).map_err(|error| error.in_argument("text"))
    }

    /// Lists as the rows of a table in CSV. `none` is an empty cell.
    ///
    /// A text that a spreadsheet would take for a formula, a number or a date in figures gets a `'`
    /// in front, which `from_csv` takes off again.
    ///
    /// > print(to_csv([["a,b", -1], ["=1+1", "007"]]), end: "")
    /// "a,b",-1
    /// '=1+1,'007
    fn to_csv(cx: Cx, rows: Vec<Value>) -> Result<Text> {
        let mut out = TextBuilder::default();
        for row in &rows {
            write_row(cx, row, &mut out).map_err(|error| error.in_argument("rows"))?;
        }
        Ok(out.finish())
    }
);
