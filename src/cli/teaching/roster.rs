//! A class list, as schools' systems and spreadsheets export it.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::headings::{Column, is_label};
use super::names::{is_part_of, words};
use crate::builtins::csv::for_each_record;
use crate::cli::files;
use crate::report::{Result, clean_text, fail, grouped, one_line};

const MOST_PUPILS: usize = 10_000;
const LARGEST: usize = 1 << 24;
/// The headings are looked for among so many rows.
const MOST_TITLE_ROWS: usize = 20;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Separator {
    #[default]
    Comma,
    Semicolon,
    Tab,
}

impl Separator {
    const ALL: [Self; 3] = [Self::Comma, Self::Semicolon, Self::Tab];

    pub fn byte(self) -> u8 {
        match self {
            Self::Comma => b',',
            Self::Semicolon => b';',
            Self::Tab => b'\t',
        }
    }
}

pub struct Row {
    pub line: usize,
    pub name: String,
    /// One for each column.
    pub cells: Vec<String>,
}

pub struct Roster {
    pub separator: Separator,
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
    /// The rows below the headings that were taken for no pupil, each in a sentence.
    pub passed_over: Vec<String>,
}

struct Record {
    line: usize,
    cells: Vec<String>,
}

/// The text as one separator divides it, from its headings down.
struct Table {
    separator: Separator,
    headings: Vec<String>,
    records: Vec<Record>,
}

impl Table {
    fn read(text: &str, separator: Separator) -> Result<Option<Self>> {
        let mut records = Vec::new();
        for_each_record(text.to_owned(), separator.byte(), |cells, _, line| {
            let cells: Vec<_> = cells.iter().map(|cell| cell.trim().to_owned()).collect();
            if cells.iter().any(|cell| !cell.is_empty()) {
                records.push(Record { line, cells });
            }
            Ok(())
        })?;
        // A title may be one of the known words, but the headings have more of them.
        let known = |place: &usize| {
            let columns: Vec<_> =
                records[*place].cells.iter().map(|it| Column::headed(it)).collect();
            let has_names = columns.iter().any(|column| column.is_of_names());
            columns.iter().filter(|&&column| has_names && column != Column::Other).count()
        };
        let first_rows = 0..records.len().min(MOST_TITLE_ROWS);
        let best = first_rows.rev().max_by_key(known).filter(|best| known(best) > 0);
        Ok(best.map(|best| Self {
            separator,
            headings: records[best].cells.clone(),
            records: records.split_off(best + 1),
        }))
    }

    /// How well the separator fits: it divides the headings, and the rows as it does those.
    fn fit(&self) -> (bool, usize) {
        let is_even = |record: &&Record| record.cells.len() == self.headings.len();
        (self.headings.len() > 1, self.records.iter().filter(is_even).count())
    }

    /// First name, then last. Beside one of those, a plain "name" is the other.
    fn name_columns(&self) -> Vec<usize> {
        let place = |kind| self.headings.iter().position(|it| Column::headed(it) == kind);
        let whole = place(Column::Name);
        let first = place(Column::FirstName).or(whole);
        let last = place(Column::LastName).or(whole);
        let parts = [first, place(Column::Infix), last, place(Column::SecondLastName)];
        let mut places: Vec<_> = parts.into_iter().flatten().collect();
        places.dedup();
        places
    }

    /// Pupils may be numbered, as `Pupil 7`; but then most are.
    fn are_numbered(&self, name_columns: &[usize]) -> bool {
        let is_numbered = |record: &&Record| {
            name_columns.iter().any(|&it| record.cells.get(it).is_some_and(|cell| has_digit(cell)))
        };
        2 * self.records.iter().filter(is_numbered).count() > self.records.len()
    }

    fn row(
        &self,
        record: &Record,
        name_columns: &[usize],
        are_numbered: bool,
    ) -> Result<Option<Row>> {
        let line = record.line;
        let mut cells = record.cells.clone();
        let width = self.headings.len();
        if width == 1 {
            // With one column, `Lee, Ann` needs no quotes.
            cells.retain(|cell| !cell.is_empty());
            cells = vec![cells.join(", ")];
        }
        if cells.iter().skip(width).any(|cell| !cell.is_empty()) {
            fail!("line {line} has {} cells, but there are {width} headings", cells.len();
                "a cell that holds the separator needs quotes around it");
        }
        cells.resize(width, String::new());
        let name = full_name(name_columns.iter().map(|&column| &*cells[column]));
        let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
        if cells == self.headings || is_remark(&cells, &name, are_numbered) {
            return Ok(None);
        }
        if name.is_empty() {
            fail!("line {line} has no name"; "give the pupil's name, or delete the line");
        }
        Ok(Some(Row { line, name, cells }))
    }
}

/// Whether a row is a rule, a gradebook's points or averages, or a caption or a note.
fn is_remark(cells: &[String], name: &str, are_numbered: bool) -> bool {
    let filled: Vec<_> = cells.iter().filter(|it| it.contains(char::is_alphanumeric)).collect();
    match filled[..] {
        [] => true,
        [only] if only.starts_with("# ") || only.contains(": ") => true,
        [only] if cells.len() > 1 && has_digit(only) && !name.is_empty() => !are_numbered,
        [only] if cells.len() == 1 && Column::headed(only) == Column::Name => true,
        _ if name.is_empty() => filled.iter().all(|cell| is_label(cell)),
        _ => is_label(name),
    }
}

fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

/// A part that another holds already is left out, as where a whole name is beside a first name.
fn full_name<'a>(parts: impl Iterator<Item = &'a str>) -> String {
    let parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
    let holds = |long: &str, short: &str| is_part_of(&words(short), &words(long));
    match parts[..] {
        [short, long] | [long, short] if holds(long, short) => long.to_owned(),
        _ => parts.join(" "),
    }
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self> {
        let text = files::read(path).map_err(|error| match error.hint {
            Some(_) => error.hint(
                "it may be a workbook, or CSV in Windows-1252; in Excel, save it as \"CSV UTF-8\"",
            ),
            None => error,
        })?;
        Self::of_text(&clean_text(&text)).map_err(|mut error| {
            error.message = format!("in the roster `{}`, {}", path.display(), error.message);
            error
        })
    }

    fn of_text(text: &str) -> Result<Self> {
        if text.len() > LARGEST {
            fail!("there is more than 16 MiB, the most that is read");
        }
        let table = best_table(text)?;
        let name_columns = table.name_columns();
        // This refuses a huge table before its rows are read, of which a few may be remarks.
        check_size(table.records.len().saturating_sub(MOST_TITLE_ROWS))?;
        let are_numbered = table.are_numbered(&name_columns);
        let mut rows = Vec::new();
        let mut passed_over = Vec::new();
        for record @ Record { line, cells } in &table.records {
            match table.row(record, &name_columns, are_numbered)? {
                Some(row) => rows.push(row),
                None => {
                    let text = one_line(&cells.join(" "));
                    passed_over.push(format!("Line {line} is taken for no pupil: {text}"));
                }
            }
        }
        check_size(rows.len())?;
        if rows.is_empty() {
            fail!("there is no pupil below the headings");
        }
        Ok(Self { separator: table.separator, columns: table.headings, rows, passed_over })
    }
}

fn check_size(pupils: usize) -> Result<()> {
    if pupils > MOST_PUPILS {
        fail!("there are more than {} pupils, the most in a class", grouped(MOST_PUPILS));
    }
    Ok(())
}

fn best_table(text: &str) -> Result<Table> {
    let mut tables = Vec::new();
    let mut mistake = None;
    for separator in Separator::ALL {
        match Table::read(text, separator) {
            Ok(table) => tables.extend(table),
            Err(error) => mistake = Some(error),
        }
    }
    let Some(best) = tables.iter().map(Table::fit).max() else {
        if let Some(error) = mistake {
            return Err(error);
        }
        fail!("no heading says which column has the names";
            "put a row of headings above the pupils, with `name`, or `first name` and `last name`");
    };
    tables.retain(|table| table.fit() == best);
    let (has_columns, _) = best;
    if has_columns && tables.len() > 1 {
        fail!("either of two signs could separate the cells";
            "put quotes around each cell that holds a comma, a semicolon or a tab");
    }
    let mut table = tables.swap_remove(0);
    if !has_columns {
        table.separator = Separator::Comma;
    }
    Ok(table)
}
