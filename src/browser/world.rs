//! The page and its files, as a script sees them.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use serde_json::value::RawValue;

use super::exercises::Mark;
use super::problem::Problem;
use crate::limits::{self, Stop, fresh_seed};
use crate::puzzles::AnyPuzzle;
use crate::render::inline::PictureTally;
use crate::report::{Result, fail, grouped};
use crate::value::{Host, Illustration, Quiet, Shown};

/// The files of one request that are offered for download.
const MOST_FILES: usize = 200;
/// What an exercise may show, in events and in bytes of text.
const MOST_KEPT: usize = 200;
const LONGEST_KEPT_TEXT: usize = 10_000;

/// It is drawn at random, so that a button of an earlier session cannot start another puzzle.
pub type PuzzleId = u64;

/// What the worker has of the page.
pub trait Page {
    /// An event as JSON.
    fn send(&self, event: &str);

    /// Text that a script prints, which is too frequent to be wrapped.
    fn print(&self, text: &str);

    /// Waits for the person.
    fn read_line(&self, prompt: &str) -> Typed;
}

pub enum Typed {
    Line(String),
    End,
    Stop,
    /// This browser cannot wait in the middle of a run.
    Unable,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Event {
    Text {
        text: String,
    },
    Note {
        text: String,
    },
    /// With its number, if it is a puzzle that can be asked for.
    Value {
        text: String,
        picture: Option<Illustration>,
        puzzle: Option<PuzzleId>,
    },
    Problem {
        problem: Problem,
    },
    /// One that a script has written.
    File {
        name: String,
        text: String,
    },
    Mark {
        mark: Mark,
    },
    #[cfg(target_family = "wasm")]
    Progress {
        text: Option<String>,
        share: Option<f64>,
    },
    Reply {
        value: Box<RawValue>,
    },
    Refusal {
        problems: Vec<Problem>,
    },
}

impl Event {
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("an event is plain data")
    }
}

/// Where the output of scripts goes.
#[derive(Default)]
enum Outlet {
    #[default]
    Page,
    Kept(Vec<Event>),
}

pub struct World {
    page: Box<dyn Page>,
    outlet: RefCell<Outlet>,
    files: RefCell<BTreeMap<PathBuf, String>>,
    /// Those that have been shown since the session began.
    pub puzzles: RefCell<FxHashMap<PuzzleId, AnyPuzzle>>,
    /// The rest is of the present request.
    written: RefCell<BTreeSet<PathBuf>>,
    notes: RefCell<FxHashSet<String>>,
    pictures: Cell<PictureTally>,
}

/// So that `./a.txt` is `a.txt`.
fn file_key(path: &Path) -> PathBuf {
    path.components().filter(|part| *part != Component::CurDir).collect()
}

impl World {
    pub fn new(page: Box<dyn Page>) -> Self {
        Self {
            page,
            outlet: RefCell::default(),
            files: RefCell::default(),
            puzzles: RefCell::default(),
            written: RefCell::default(),
            notes: RefCell::default(),
            pictures: Cell::default(),
        }
    }

    pub fn host(self: &Rc<Self>) -> Box<dyn Host> {
        Box::new(PageHost(self.clone()))
    }

    /// Scripts can read the files, and show and write nothing.
    pub fn quiet_host(self: &Rc<Self>) -> Box<dyn Host> {
        Box::new(Quiet(self.host()))
    }

    pub fn begin_request(&self) {
        self.notes.take();
        self.pictures.take();
    }

    pub fn end_request(&self, last: Event) {
        let written = self.written.take();
        for path in written.iter().take(MOST_FILES) {
            let text = self.files.borrow()[path].clone();
            self.emit(Event::File { name: path.display().to_string(), text });
        }
        if written.len() > MOST_FILES {
            let count = grouped(written.len());
            self.note(&format!("{count} files were written, and only {MOST_FILES} are offered"));
        }
        self.emit(last);
    }

    pub fn emit(&self, event: Event) {
        match (&mut *self.outlet.borrow_mut(), event) {
            (Outlet::Page, event) => self.page.send(&event.to_json()),
            (Outlet::Kept(events), event) if events.len() < MOST_KEPT => events.push(event),
            (Outlet::Kept(_), _) => {}
        }
    }

    pub fn print(&self, text: &str) {
        if let Outlet::Page = *self.outlet.borrow() {
            return self.page.print(text);
        }
        let text = text[..text.floor_char_boundary(LONGEST_KEPT_TEXT)].to_owned();
        self.emit(Event::Text { text });
    }

    /// A loop does not repeat one at every turn.
    pub fn note(&self, text: &str) {
        if self.notes.borrow_mut().insert(text.to_owned()) {
            self.emit(Event::Note { text: text.to_owned() });
        }
    }

    /// Gives the number by which the page can ask for it.
    pub fn remember(&self, puzzle: AnyPuzzle) -> PuzzleId {
        // A number of JavaScript holds 53 bits.
        let id = fresh_seed() >> 11;
        self.puzzles.borrow_mut().insert(id, puzzle);
        id
    }

    pub fn show(&self, Shown { value, text, picture }: Shown) {
        let puzzle = value.as_object::<AnyPuzzle>().map(|puzzle| self.remember(puzzle.clone()));
        self.pictures.update(|tally| tally.with(picture.as_ref()));
        self.emit(Event::Value { text, picture, puzzle });
    }

    /// Runs `work`, and gives the start of what it showed in place of sending that.
    pub fn keeping_output<T>(&self, work: impl FnOnce() -> T) -> (T, Vec<Event>) {
        self.outlet.replace(Outlet::Kept(Vec::new()));
        let result = work();
        match self.outlet.take() {
            Outlet::Kept(events) => (result, events),
            Outlet::Page => (result, Vec::new()),
        }
    }

    pub fn forget_kept_output(&self) {
        if let Outlet::Kept(events) = &mut *self.outlet.borrow_mut() {
            events.clear();
        }
    }

    pub fn set_file(&self, path: &Path, text: Option<String>) {
        let mut files = self.files.borrow_mut();
        match text {
            Some(text) => files.insert(file_key(path), text),
            None => files.remove(&file_key(path)),
        };
    }
}

struct PageHost(Rc<World>);

impl Host for PageHost {
    fn print(&mut self, text: &str) -> Result<()> {
        self.0.print(text);
        Ok(())
    }

    fn takes_pictures(&self) -> bool {
        self.0.pictures.get().has_room()
    }

    fn show(&mut self, shown: Shown) -> Result<()> {
        self.0.show(shown);
        if !self.takes_pictures() {
            self.0.note(PictureTally::NOTE_WHEN_FULL);
        }
        Ok(())
    }

    fn note(&mut self, text: &str) {
        self.0.note(text);
    }

    fn read_line(&mut self, prompt: &str) -> Result<Option<String>> {
        if let Outlet::Kept(_) = *self.0.outlet.borrow() {
            return Ok(None);
        }
        match self.0.page.read_line(prompt) {
            Typed::Line(line) => Ok(Some(line)),
            Typed::End => Ok(None),
            Typed::Stop => Err(Stop::Interrupted.into()),
            Typed::Unable => {
                fail!("this browser cannot wait for `input`"; "write the value into the script")
            }
        }
    }

    fn read_file(&mut self, path: &Path) -> Result<String> {
        let files = self.0.files.borrow();
        let Some(text) = files.get(&file_key(path)) else {
            fail!("cannot read `{}`: there is no such file", path.display();
                "drop the file on this page, or choose it with Open");
        };
        limits::reserve(text.len())?;
        Ok(text.clone())
    }

    fn write_file(&mut self, path: &Path, text: &str) -> Result<()> {
        limits::reserve(text.len())?;
        self.0.set_file(path, Some(text.to_owned()));
        self.0.written.borrow_mut().insert(file_key(path));
        Ok(())
    }
}
