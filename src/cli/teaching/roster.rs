//! A class list, as schools' systems and spreadsheets export it.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::names::words;
use crate::builtins::csv::for_each_record;
use crate::cli::files;
use crate::report::{Result, clean_text, fail, grouped};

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

/// What a column holds, as far as its heading tells.
#[derive(Clone, Copy, PartialEq)]
pub enum Column {
    Name,
    FirstName,
    LastName,
    /// A number, a login or an address that is one pupil's alone.
    Identifier,
    Other,
}

/// Headings as their `words` run together: in English, French, German, Spanish, Italian, Dutch and
/// Portuguese.
const HEADINGS: [(Column, &str); 4] = [
    (
        Column::Name,
        "name names fullname displayname student studentname studentfullname pupil pupilname \
         learner learnername participant lastnamefirstname surnameforename eleve etudiant \
         nomcomplet nomprenom nometprenom nomdeleleve schuler schulerin schulername namevorname \
         alumno estudiante nombrecompleto apellidosynombre nombreyapellidos alunno studente \
         cognomeenome leerling naam aluno nomecompleto nom nombre nome",
    ),
    (
        Column::FirstName,
        "first firstname firstnames givenname givennames forename forenames legalforename \
         studentfirstname prenom prenoms vorname voornaam",
    ),
    (
        Column::LastName,
        "last lastname surname familyname legalsurname studentlastname nomdefamille nachname \
         familienname apellido apellidos cognome achternaam sobrenome apelido",
    ),
    (
        Column::Identifier,
        "id sid upn studentid pupilid userid idnumber studentnumber studentno pupilnumber \
         admissionnumber sisuserid sisloginid orgdefinedid username login email emailaddress mail \
         studentemail ine identifiant matricule courriel matrikelnummer correo matricula matricola",
    ),
];

impl Column {
    pub fn headed(heading: &str) -> Self {
        let key = words(heading).concat();
        let found = HEADINGS.iter().find(|(_, known)| known.split(' ').any(|it| it == key));
        found.map_or(Self::Other, |(column, _)| *column)
    }

    fn is_of_names(self) -> bool {
        matches!(self, Self::Name | Self::FirstName | Self::LastName)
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
        let parts = [place(Column::FirstName), place(Column::LastName)];
        let mut places: Vec<_> = parts.into_iter().filter_map(|part| part.or(whole)).collect();
        places.dedup();
        places
    }

    fn row(&self, record: &Record, name_columns: &[usize]) -> Result<Option<Row>> {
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
        if cells == self.headings || is_remark(&cells) {
            return Ok(None);
        }
        let name = full_name(name_columns.iter().map(|&column| &*cells[column]));
        if name.is_empty() {
            fail!("line {line} has no name"; "give the pupil's name, or delete the line");
        }
        Ok(Some(Row { line, name, cells }))
    }
}

/// A row that is no pupil: Canvas's points below the headings, or a total or a note at the foot.
fn is_remark(cells: &[String]) -> bool {
    let first = cells.iter().find(|cell| !cell.is_empty()).map_or("", String::as_str);
    let words = words(first);
    let is_alone = cells.iter().filter(|cell| !cell.is_empty()).count() == 1;
    words == ["points", "possible"]
        || words.first().is_some_and(|word| word == "total")
        || (is_alone && (first.starts_with("# ") || first.contains(": ")))
}

/// A part that another holds already is left out, as where a whole name is beside a first name.
fn full_name<'a>(parts: impl Iterator<Item = &'a str>) -> String {
    let parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
    let holds = |long: &str, short: &str| {
        let [long, short] = [long, short].map(words);
        long.len() > short.len() && short.iter().all(|word| long.contains(word))
    };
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
        let mut rows = Vec::new();
        for record in &table.records {
            rows.extend(table.row(record, &name_columns)?);
        }
        match rows.len() {
            0 => fail!("there is no pupil below the headings"),
            1..=MOST_PUPILS => {}
            _ => fail!("there are more than {} pupils, the most in a class", grouped(MOST_PUPILS)),
        }
        Ok(Self { separator: table.separator, columns: table.headings, rows })
    }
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
