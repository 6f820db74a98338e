//! Every example in the reference, the README and `docs/` runs, shows what the REPL would, and
//! saves the picture that stands beside it.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::builtins::{self, manual};
use crate::interp::{Mode, Session};
use crate::limits::Budget;
use crate::render::terminal::show;
use crate::report::{Error, Look, Origin, Result, draw};
use crate::value::Host;

type Files = Rc<RefCell<FxHashMap<PathBuf, String>>>;

struct MemoryHost {
    printed: Rc<RefCell<String>>,
    files: Files,
}

impl Host for MemoryHost {
    fn print(&mut self, text: &str) -> Result<()> {
        self.printed.borrow_mut().push_str(text);
        Ok(())
    }

    fn read_file(&mut self, path: &Path) -> Result<String> {
        self.files.borrow().get(path).cloned().ok_or_else(|| Error::new("no such file"))
    }

    fn write_file(&mut self, path: &Path, text: &str) -> Result<()> {
        self.files.borrow_mut().insert(path.to_owned(), text.to_owned());
        Ok(())
    }
}

pub fn session() -> (Session, Rc<RefCell<String>>) {
    session_with(Files::default())
}

fn session_with(files: Files) -> (Session, Rc<RefCell<String>>) {
    let printed = Rc::default();
    let host = MemoryHost { printed: Rc::clone(&printed), files };
    (Session::new(builtins::library(), Box::new(host), Budget::default()), printed)
}

/// What is wrong with an example, if anything. Without an expected output, it need only run.
fn fault(
    (session, printed): &mut (Session, Rc<RefCell<String>>),
    code: &str,
    expected: Option<&str>,
) -> Option<String> {
    let shown = session.run(Origin::Typed, code, Mode::Entry).and_then(|value| {
        let Some(value) = value else { return Ok(String::new()) };
        session.define("ans", value.clone());
        session.with_context(|cx| show(cx, &value, Look::Plain))
    });
    let has_run = shown.is_ok();
    let actual = printed.take() + &shown.unwrap_or_else(|error| draw(&error, Look::Plain));
    let tidy =
        |text: &str| text.trim_end().lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
    let is_right = expected.map_or(has_run, |expected| tidy(expected) == tidy(&actual));
    if is_right { None } else { Some(format!("> {code}\n{actual}")) }
}

fn faults_of(session: &mut (Session, Rc<RefCell<String>>), page: &manual::Page) -> Vec<String> {
    let examples = page.examples.iter();
    examples.filter_map(|example| fault(session, &example.code, Some(&example.output))).collect()
}

#[test]
fn every_built_in_has_a_summary_and_examples_that_run() {
    let mut faults = Vec::new();
    let mut names = FxHashSet::default();
    for page in manual::all_pages() {
        assert!(
            page.summary().ends_with('.') && !page.examples.is_empty(),
            "{} lacks a summary or an example",
            page.name
        );
        assert!(names.insert(page.name.clone()), "{} is declared twice", page.name);
        faults.extend(faults_of(&mut session(), &page));
    }
    assert!(faults.is_empty(), "these give something else:\n{}", faults.join("\n"));
}

/// Each picture that a page shows must be the one that its examples save under that name. `BLESS`
/// rewrites them.
fn stale_pictures(page: &Path, text: &str, saved: &Files) -> Vec<String> {
    let sources = text.split("<img src=\"").skip(1).filter_map(|rest| rest.split('"').next());
    let is_stale = |source: &&str| {
        let stored = page.with_file_name(source);
        let saved = saved.borrow();
        let Some(fresh) = saved.get(Path::new(stored.file_name().unwrap())) else { return true };
        if std::env::var_os("BLESS").is_some() {
            std::fs::write(&stored, fresh).unwrap();
        }
        std::fs::read_to_string(&stored).ok().as_ref() != Some(fresh)
    };
    let fault = |source| format!("{}: its examples do not give {source}", page.display());
    sources.filter(is_stale).map(fault).collect()
}

#[test]
fn the_examples_in_the_manual_run() {
    let project = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = std::fs::read_dir(project.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut pages: Vec<_> = pages.chain([project.join("README.md")]).collect();
    pages.retain(|path| path.extension().is_some_and(|it| it == "md"));
    let mut faults = Vec::new();
    let mut blocks = 0;
    for path in pages {
        let text = std::fs::read_to_string(&path).unwrap();
        // The blocks of a page build on each other.
        let files = Files::default();
        let mut session = session_with(files.clone());
        for (block, _) in text.split("```rec\n").skip(1).filter_map(|rest| rest.split_once("```")) {
            let found = if block.starts_with("> ") {
                faults_of(&mut session, &manual::Page::new("", "", String::new(), block))
            } else {
                Vec::from_iter(fault(&mut session, block, None))
            };
            faults.extend(found.iter().map(|fault| format!("{}:\n{fault}", path.display())));
            blocks += 1;
        }
        faults.extend(stale_pictures(&path, &text, &files));
    }
    assert!(faults.is_empty() && blocks > 0, "these give something else:\n{}", faults.join("\n"));
}

/// Each row of its tables has Python's code, Rec's, and what the prompt shows for Rec's.
#[test]
fn the_tables_for_python_users_are_true() {
    let page = include_str!("../../../docs/python.md");
    let (_, rest) = page.split_once("```rec\n").unwrap();
    let (variables, _) = rest.split_once("```").unwrap();
    let rows = page.lines().filter(|line| line.starts_with("| ") && !line.starts_with("| Python"));
    let mut faults = Vec::new();
    let mut count = 0;
    for row in rows {
        let code = |column: usize| {
            let cell = row.trim_end_matches(" |").split(" | ").nth(column);
            let code = cell.and_then(|cell| cell.strip_prefix('`')?.strip_suffix('`'));
            code.unwrap_or_else(|| panic!("this row lacks some code: {row}")).replace("\\|", "|")
        };
        let mut session = session();
        faults.extend(fault(&mut session, variables, None));
        faults.extend(fault(&mut session, &code(1), Some(&code(2))));
        count += 1;
    }
    assert!(faults.is_empty() && count > 0, "these give something else:\n{}", faults.join("\n"));
}
