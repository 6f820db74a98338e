//! The host in a web page's worker. It takes requests as JSON, and sends events and replies so.
//!
//! None of it needs a browser, so `cargo test` drives it too. `web/binding.rs` joins it to one, and
//! `web/src/engine/protocol.ts` has the page's side of each message.

mod editing;
mod exercises;
mod playing;
mod problem;
mod running;
mod world;

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use world::{Event, World};
pub use world::{Page, Typed};

use crate::builtins;
use crate::interp::Session;
use crate::limits::{self, Budget, Limits};
use crate::marking::course::Record;
use crate::marking::{Document, link};

use crate::prompt::{self, Names};
use crate::report::{Error, Result, fail};
use crate::resolve::Library;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    /// Starts afresh, runs a script, and marks its exercises.
    Run {
        script: Document,
        sheet: Option<exercises::SheetSource>,
    },
    /// An entry at the prompt.
    Enter {
        text: String,
    },
    /// Gives scripts a file to read, or without a text takes it away.
    SetFile {
        name: String,
        text: Option<String>,
    },
    Play {
        puzzle: playing::Choice,
    },
    Act {
        action: playing::Input,
    },
    Highlight {
        text: String,
    },
    Check {
        script: Document,
    },
    /// `context` is code whose declarations are in scope.
    Complete {
        typed: String,
        context: String,
    },
    Describe {
        name: String,
        context: String,
    },
    IsUnfinished {
        text: String,
    },
    Lessons {},
    Lesson {
        name: String,
    },
    ReadProgress {
        file: Document,
    },
    PackLink {
        script: Document,
    },
    OpenLink {
        fragment: String,
    },
}

pub struct Worker {
    world: Rc<World>,
    library: Rc<Library>,
    budget: Budget,
    session: Session,
    game: Option<playing::Game>,
    /// Made when first needed, since a worker that only runs scripts has no use for them.
    names: Option<Names>,
}

fn json(reply: impl Serialize) -> Result<Box<RawValue>> {
    Ok(to_raw_value(&reply).expect("a reply is plain data"))
}

impl Worker {
    /// `memory` is the limit in bytes.
    pub fn new(page: Box<dyn Page>, memory: usize) -> Self {
        let world = Rc::new(World::new(page));
        let library = builtins::library();
        let budget = Budget::new(Limits { time: None, memory: Some(memory) });
        let session = Session::new(library.clone(), world.host(), budget.clone());
        Self { world, library, budget, session, game: None, names: None }
    }

    /// Sends any number of events, of which the last is a `reply` or a `refusal`.
    pub fn answer(&mut self, request: &str) {
        self.world.begin_request();
        let request = serde_json::from_str(request)
            .map_err(|error| Error::new(format!("this is no request: {error}")));
        let reply = request.and_then(|request| {
            let budget = self.budget.clone();
            budget.restart();
            let reply = limits::with_budget(&budget, || self.reply_to(request));
            budget.rest();
            reply
        });
        self.world.end_request(match reply {
            Ok(value) => Event::Reply { value },
            Err(error) => Event::Refusal { problems: problem::all_of(&error) },
        });
    }

    fn reply_to(&mut self, request: Request) -> Result<Box<RawValue>> {
        match request {
            Request::Run { script, sheet } => json(self.run(&script, sheet)),
            Request::Enter { text } => json(self.enter(&text)),
            Request::SetFile { name, text } => {
                self.world.set_file(name.as_ref(), text);
                json(())
            }
            Request::Play { puzzle } => json(self.begin_game(puzzle)?),
            Request::Act { action } => json(self.act(action)?),
            Request::Highlight { text } => json(editing::highlights(self.names_in(&text), &text)),
            Request::Check { script } => json(self.mistakes_in(&script)),
            Request::Complete { typed, context } => {
                json(editing::completions(self.names_in(&context), &typed))
            }
            Request::Describe { name, context } => {
                json(editing::help(self.names_in(&context), &name))
            }
            Request::IsUnfinished { text } => json(prompt::is_unfinished(&text)),
            Request::Lessons {} => json(exercises::lesson_names()),
            Request::Lesson { name } => json(self.lesson(&name)?),
            Request::ReadProgress { file } => json(read_progress(&file)?),
            Request::PackLink { script } => json(link::fragment(link::Kind::Script, &script)?),
            Request::OpenLink { fragment } => json(link::open(&fragment)?),
        }
    }

    fn names_in(&mut self, script: &str) -> &Names {
        let names = self.names.get_or_insert_with(Names::new);
        names.read_declarations(script);
        names
    }

    /// How far the search that is under way has got, as an event for the page.
    #[cfg(target_family = "wasm")]
    pub fn progress_event(budget: &Budget) -> String {
        let progress = budget.progress();
        let share = progress.and_then(|it| Some(it.done as f64 / it.total?.max(1) as f64));
        Event::Progress { text: progress.map(crate::report::describe_progress), share }.to_json()
    }
}

fn read_progress(file: &Document) -> Result<Record> {
    let record = Record::read(file, "choose the `progress.json` of the course")?;
    if record.sheets.is_some() {
        fail!("`{}` is of a teacher's own sheets, and this page has only the built-in course", file.name;
            "`recre learn` goes on with it");
    }
    Ok(record)
}
