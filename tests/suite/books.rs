//! The table of the two books and their scripts agree. The scripts are run with the other examples.

use std::collections::BTreeSet;
use std::fs;

use crate::support::{files, project};

/// The section and the script of each row that names one.
fn rows() -> BTreeSet<(String, String)> {
    let page = fs::read_to_string(project("docs/books.md")).unwrap();
    let mut rows = BTreeSet::new();
    for row in page.lines().filter(|line| line.starts_with('|')).skip(2) {
        let cells: Vec<_> = row.split('|').map(str::trim).collect();
        let ["", _, section, claim, script, ""] = cells[..] else { panic!("{row}") };
        if section.starts_with("**") {
            continue;
        }
        assert!(!claim.is_empty(), "{row}");
        match script.strip_prefix("Not shown:") {
            Some(why) => assert!(!why.is_empty(), "{row}"),
            None => {
                let (_, link) = script.split_once("](../examples/books/").expect(row);
                assert!(rows.insert((section.to_owned(), link.trim_end_matches(')').to_owned())));
            }
        }
    }
    rows
}

/// The same for each section of a script, which must check something.
fn sections() -> BTreeSet<(String, String)> {
    let mut sections = BTreeSet::new();
    for path in files(&project("examples/books"), "rec") {
        let script = path.file_name().unwrap().to_str().unwrap();
        for section in fs::read_to_string(&path).unwrap().split("\n# § ").skip(1) {
            let name = section.lines().next().unwrap();
            let is_check = |line: &str| line.trim_start().starts_with("check ");
            assert!(section.lines().any(is_check), "{name} in {script} checks nothing");
            sections.insert((name.to_owned(), script.to_owned()));
        }
    }
    sections
}

#[test]
fn each_row_has_its_section_and_each_section_its_row() {
    let (rows, sections) = (rows(), sections());
    let unmatched: Vec<_> = rows.symmetric_difference(&sections).collect();
    assert!(rows.len() > 100 && unmatched.is_empty(), "{unmatched:#?}");
}
