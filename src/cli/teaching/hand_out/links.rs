//! Links that open a handout in the browser.

use crate::cli::teaching::class::Class;
use crate::cli::teaching::results::{as_spreadsheet_text, csv_text, heading_apart};
use crate::marking::Document;
use crate::marking::link::{self, Kind};
use crate::report::Result;

/// The name of the table of a class's links.
pub const TABLE: &str = "links.csv";
const HEADING: &str = "link";

/// `page` is the address at which Rec is served, without a fragment.
pub fn to_handout(page: &str, name: &str, handout: &str) -> Result<String> {
    let document = Document { name: name.to_owned(), text: handout.to_owned() };
    Ok(format!("{page}#{}", link::fragment(Kind::Homework, &document)?))
}

/// The roster with one more column. There is a handout for each pupil of the class.
pub fn table(page: &str, class: &Class, handouts: &[String]) -> Result<String> {
    let row = |cells: &[String], last: String| {
        let cells = cells.iter().map(|cell| as_spreadsheet_text(cell, class.separator));
        cells.chain([last]).collect::<Vec<_>>()
    };
    let mut rows = vec![row(&class.columns, heading_apart(HEADING, &class.columns))];
    for (pupil, handout) in class.pupils.iter().zip(handouts).filter(|it| it.0.is_listed) {
        rows.push(row(&pupil.row, to_handout(page, &format!("{}.rec", pupil.file), handout)?));
    }
    Ok(csv_text(&rows, class.separator))
}

/// Whether a text is such a table, and so may be replaced.
pub fn is_table(text: &str) -> bool {
    text.lines().last().is_some_and(|line| line.contains("#homework="))
}
