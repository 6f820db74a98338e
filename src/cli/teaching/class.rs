//! `givens.json`: who is in a class, and what each was handed.
//!
//! It is kept for good: a later release must read it whole. Nobody is ever taken out of it, since
//! a pupil who is no longer on the roster may still hand in work, or come back.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::headings::Column;
use super::names::{self, words};
use super::roster::{Roster, Row, Separator};
use crate::cli::files;
use crate::marking::givens::Givens;
use crate::marking::{Document, label, stored};
use crate::math::random::Random;
use crate::report::{Result, fail, listed, one_line};

pub const RECORD: &str = "givens.json";
/// The names of the pages that are for the whole class, which no pupil's files may have.
pub const ALL_PAGES: &str = "all";
pub const KEY: &str = "key";
const VERSION: u32 = 1;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Pupil {
    pub name: String,
    /// On the latest roster.
    pub is_listed: bool,
    /// In the line that the handout carries.
    pub code: String,
    /// The name of the handout, without its ending.
    pub file: String,
    /// A cell for each of the class's columns.
    pub row: Vec<String>,
    pub givens: Givens,
    /// The checksum of the handout as it was last written, which shows if someone has worked in it.
    pub written: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Class {
    version: u32,
    /// The name of the sheet's file.
    pub sheet: String,
    /// For each given, the checksum of the code that first made it.
    pub recipes: BTreeMap<String, String>,
    pub separator: Separator,
    pub columns: Vec<String>,
    pub pupils: Vec<Pupil>,
}

/// What tells a pupil from others, in a form that can be compared.
struct Identity {
    /// The words of the name, in order of the alphabet.
    name: Vec<String>,
    identifiers: Vec<String>,
    cells: Vec<String>,
}

impl Identity {
    fn new(name: &str, cells: &[String], columns: &[Column]) -> Self {
        let mut name = words(name);
        name.sort_unstable();
        let identifiers = identifiers(cells, columns).map(|it| words(it).concat()).collect();
        Self { name, identifiers, cells: cells.to_vec() }
    }

    fn shares_identifier(&self, other: &Self) -> bool {
        self.identifiers.iter().any(|own| other.identifiers.contains(own))
    }
}

fn identifiers<'a>(cells: &'a [String], columns: &[Column]) -> impl Iterator<Item = &'a String> {
    let is_identifier = |(cell, column): &(&String, &Column)| {
        **column == Column::Identifier && cell.contains(char::is_alphanumeric)
    };
    cells.iter().zip(columns).filter(is_identifier).map(|(cell, _)| cell)
}

fn kinds(headings: &[String]) -> Vec<Column> {
    headings.iter().map(|heading| Column::headed(heading)).collect()
}

/// For each row of a roster, the pupil that it is, if that one is known.
fn recognize(old: &[Identity], new: &[Identity], rows: &[Row]) -> Result<Vec<Option<usize>>> {
    type Test = fn(&Identity, &Identity) -> bool;
    let is_renamed: Test =
        |a, b| a.shares_identifier(b) && a.name.iter().any(|word| b.name.contains(word));
    let is_same_person: Test = |a, b| a.name == b.name && a.shares_identifier(b);
    let mut known = vec![None; new.len()];
    let mut free: Vec<usize> = (0..old.len()).collect();
    // Rows that are equal in every cell are told apart by their order.
    for (row, identity) in new.iter().enumerate() {
        if let Some(place) = free.iter().position(|&pupil| old[pupil].cells == identity.cells) {
            known[row] = Some(free.remove(place));
        }
    }
    // A column headed `id` may be a running number, so a name counts for more.
    let is_namesake: Test = |a, b| a.name == b.name;
    for test in [is_same_person, is_namesake, is_renamed] {
        for row in 0..new.len() {
            if known[row].is_some() {
                continue;
            }
            let mut fitting = (0..free.len()).filter(|&place| test(&old[free[place]], &new[row]));
            let Some(place) = fitting.next() else { continue };
            let is_rival = |other: usize| {
                other != row && known[other].is_none() && test(&old[free[place]], &new[other])
            };
            if fitting.next().is_some() || (0..new.len()).any(is_rival) {
                let Row { line, name, .. } = &rows[row];
                fail!("line {line} of the roster has changed, and several pupils could be this {}",
                    one_line(name);
                    "give their rows as they were when the handouts were made; \
                     a column `id` or `email` then tells them apart for good");
            }
            known[row] = Some(free.remove(place));
        }
    }
    Ok(known)
}

/// Two pupils may share a name, or an address, but not both.
fn refuse_repeats(identities: &[Identity], rows: &[Row]) -> Result<()> {
    let mut lines = FxHashMap::default();
    for (identity, row) in identities.iter().zip(rows) {
        if !identity.identifiers.is_empty()
            && let Some(first) = lines.insert((&identity.name, &identity.identifiers), row.line)
        {
            fail!("lines {first} and {} of the roster have the same name and identifier", row.line;
                "if they are one pupil, delete a line; if they are two, give each an `id`");
        }
    }
    Ok(())
}

impl Class {
    pub fn new(sheet: String) -> Self {
        Self { version: VERSION, sheet, ..Self::default() }
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(RECORD);
        let remedy = "restore it from a backup: it alone has the givens that were handed out";
        let class: Self = stored::read(&Document::read(&path)?, VERSION, remedy)?;
        let is_sound = |pupil: &Pupil| {
            pupil.row.len() == class.columns.len() && words(&pupil.file).join("-") == pupil.file
        };
        if let Some(pupil) = class.pupils.iter().find(|pupil| !is_sound(pupil)) {
            let name = one_line(&pupil.name);
            fail!("`{}` is damaged in the entry of {name}", path.display(); "{remedy}");
        }
        Ok(class)
    }

    pub fn save(&self, folder: &Path) -> Result<()> {
        let text = serde_json::to_string_pretty(self).expect("it is plain data");
        files::write(&folder.join(RECORD), &(text + "\n"))
    }

    pub fn listed(&self) -> impl Iterator<Item = &Pupil> {
        self.pupils.iter().filter(|pupil| pupil.is_listed)
    }

    pub fn identifiers<'a>(&self, pupil: &'a Pupil) -> Vec<&'a String> {
        identifiers(&pupil.row, &kinds(&self.columns)).collect()
    }

    /// The name; and the handout's too, if another pupil has that name.
    pub fn title(&self, pupil: &Pupil) -> String {
        let name = one_line(&pupil.name);
        let is_shared = self.pupils.iter().filter(|other| other.name == pupil.name).count() > 1;
        if is_shared { format!("{name} ({})", pupil.file) } else { name }
    }

    /// Puts the roster's pupils first, in its order and with its columns. Those who are known keep
    /// their codes, files and givens. Gives what the teacher should know.
    pub fn enroll(&mut self, roster: Roster, random: &mut Random) -> Result<Vec<String>> {
        let [old_kinds, new_kinds] = [&self.columns, &roster.columns].map(|it| kinds(it));
        let new: Vec<_> = roster
            .rows
            .iter()
            .map(|row| Identity::new(&row.name, &row.cells, &new_kinds))
            .collect();
        refuse_repeats(&new, &roster.rows)?;
        let mut old: Vec<_> =
            self.pupils.iter().map(|it| Identity::new(&it.name, &it.row, &old_kinds)).collect();
        self.take_columns(roster.columns);
        self.separator = roster.separator;
        for (identity, pupil) in old.iter_mut().zip(&self.pupils) {
            identity.cells = pupil.row.clone();
        }
        let known = recognize(&old, &new, &roster.rows)?;

        let mut codes: FxHashSet<_> = self.pupils.iter().map(|it| it.code.clone()).collect();
        let stems = self.pupils.iter().map(|pupil| pupil.file.clone());
        let mut stems = stems.chain([ALL_PAGES, KEY].map(str::to_owned)).collect();
        let mut earlier: Vec<_> = self.pupils.drain(..).map(Some).collect();
        let mut notes = roster.passed_over;
        for ((row, identity), known) in roster.rows.into_iter().zip(&new).zip(known) {
            let pupil = known.and_then(|known| earlier[known].take()).unwrap_or_else(|| {
                let mut stem = names::file_stem(&row.name);
                let is_namesake = new.iter().filter(|it| it.name == identity.name).count() > 1;
                if is_namesake {
                    let identifier = identifiers(&row.cells, &new_kinds).next();
                    let tag = identifier.cloned().unwrap_or(format!("line {}", row.line));
                    stem = names::file_stem(&format!("{stem} {tag}"));
                }
                let file = names::unused(&stem, &mut stems);
                if is_namesake {
                    let name = one_line(&row.name);
                    notes.push(format!("The {name} on line {} has {file}.rec.", row.line));
                }
                Pupil { code: unused_code(&mut codes, random), file, ..Pupil::default() }
            });
            self.pupils.push(Pupil { name: row.name, row: row.cells, is_listed: true, ..pupil });
        }
        let gone: Vec<_> = earlier.into_iter().flatten().collect();
        if gone.iter().any(|pupil| pupil.is_listed) {
            let just_gone = gone.iter().filter(|pupil| pupil.is_listed);
            let names = listed(just_gone.map(|pupil| one_line(&pupil.name)), "and");
            notes.push(format!(
                "No longer on the roster, and marked only if they hand in: {names}."
            ));
        }
        self.pupils.extend(gone.into_iter().map(|pupil| Pupil { is_listed: false, ..pupil }));
        Ok(notes)
    }

    /// Moves each pupil's cells to the columns of the same headings.
    fn take_columns(&mut self, columns: Vec<String>) {
        if columns == self.columns {
            return;
        }
        let place = |heading| self.columns.iter().position(|old| old == heading);
        let places: Vec<_> = columns.iter().map(place).collect();
        for pupil in &mut self.pupils {
            let cell = |place: &Option<usize>| place.map_or("", |place| &pupil.row[place]).into();
            pupil.row = places.iter().map(cell).collect();
        }
        self.columns = columns;
    }
}

fn unused_code(taken: &mut FxHashSet<String>, random: &mut Random) -> String {
    loop {
        let code = label::code(random.bits() as u32);
        if taken.insert(code.clone()) {
            return code;
        }
    }
}
