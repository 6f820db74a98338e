//! Running a cell, which is one entry at the prompt.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;
use std::time::Instant;

use clap::ColorChoice;
use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use serde_json::json;

use super::messages::{Display, Event, Execute, Failure, InputReply, Kind, Reply, StreamName};
use super::output::TICK;
use super::sockets::Link;
use super::wire::Message;
use crate::cli::runner::Runner;
use crate::interp::{Mode, Session};
use crate::limits::Budget;
use crate::prompt::commands::{self, Command};
use crate::prompt::evaluate;
use crate::render::inline::{self, PictureTally};
use crate::report::{Look, Origin, Result, counted, fail};
use crate::value::{Host, Shown};

const TIPS: &str = "\
`ans` is the last value. Tab completes names, and Shift-Tab shows their help.
Interrupting the kernel stops a computation, and keeps your variables.
`help()` lists every built-in, and `:help python` is for those who know Python.";

/// What starts afresh with each cell.
#[derive(Default)]
struct CellState {
    /// Whether the front end can answer `input`.
    may_ask: bool,
    asks_to_leave: bool,
    notes: FxHashSet<String>,
    pictures: PictureTally,
}

/// The front end and the files, as a script sees them.
struct NotebookHost {
    link: Rc<Link>,
    cell: Rc<RefCell<CellState>>,
    budget: Budget,
    files: Box<dyn Host>,
}

impl Host for NotebookHost {
    fn print(&mut self, text: &str) -> Result<()> {
        self.link.output.print(text);
        Ok(())
    }

    fn takes_pictures(&self) -> bool {
        self.cell.borrow().pictures.has_room()
    }

    fn show(&mut self, shown: Shown) -> Result<()> {
        if shown.picture.is_none() {
            return self.print(&(shown.text + "\n"));
        }
        let pictures = self.cell.borrow().pictures.with(shown.picture.as_ref());
        self.cell.borrow_mut().pictures = pictures;
        self.link.output.show(Event::DisplayData(self.link.output.display(shown)));
        if !pictures.has_room() {
            self.note(PictureTally::NOTE_WHEN_FULL);
        }
        Ok(())
    }

    fn note(&mut self, text: &str) {
        if self.cell.borrow_mut().notes.insert(text.to_owned()) {
            let text = format!("note: {text}\n");
            self.link.output.show(Event::Stream { name: StreamName::Stderr, text });
        }
    }

    fn read_line(&mut self, prompt: &str) -> Result<Option<String>> {
        if !self.cell.borrow().may_ask {
            fail!("nobody can answer `input` here"; "write the value into the cell");
        }
        // An answer that came too late for an earlier question is not for this one.
        while self.link.typed_lines.try_recv().is_ok() {}
        self.link.output.show(Event::InputRequest { prompt: prompt.to_owned(), password: false });
        loop {
            self.budget.check()?;
            if let Ok(reply) = self.link.typed_lines.recv_timeout(TICK)
                && reply.kind == Kind::InputReply
            {
                let InputReply { value } = reply.content()?;
                // A console sends this for Ctrl-D.
                return Ok(Some(value).filter(|line| line != "\u{4}"));
            }
        }
    }

    fn read_file(&mut self, path: &Path) -> Result<String> {
        self.files.read_file(path)
    }

    fn write_file(&mut self, path: &Path, text: &str) -> Result<()> {
        if path == "/dev/stdout" { self.print(text) } else { self.files.write_file(path, text) }
    }
}

pub struct Notebook<'a> {
    runner: &'a Runner,
    link: Rc<Link>,
    cell: Rc<RefCell<CellState>>,
    pub session: Session,
}

fn host(runner: &Runner, link: &Rc<Link>, cell: &Rc<RefCell<CellState>>) -> Box<dyn Host> {
    let budget = runner.budget.clone();
    let files = runner.host(Vec::new());
    Box::new(NotebookHost { link: link.clone(), cell: cell.clone(), budget, files })
}

impl<'a> Notebook<'a> {
    pub fn new(runner: &'a Runner, link: Rc<Link>) -> Self {
        let cell = Rc::default();
        let session = runner.session_on(host(runner, &link, &cell));
        Self { runner, link, cell, session }
    }

    fn host(&self) -> Box<dyn Host> {
        host(self.runner, &self.link, &self.cell)
    }

    /// Gives the reply, and the cell's value as text if it has one.
    pub fn execute(
        &mut self,
        request: &Message,
        asked: &Execute,
        execution_count: u64,
    ) -> (Reply, Option<String>) {
        let output = self.link.output.clone();
        let may_ask = asked.allow_stdin && !asked.silent;
        self.cell.replace(CellState { may_ask, ..CellState::default() });
        output.begin(request, asked.silent);
        output.show(Event::ExecuteInput { code: asked.code.clone(), execution_count });
        let mut text = None;
        let reply = match self.run(&asked.code, execution_count) {
            Ok(value) => {
                if let Some(shown) = value {
                    text = Some(shown.text.clone());
                    output.show(Event::ExecuteResult {
                        execution_count,
                        display: output.display(shown),
                    });
                }
                // A console leaves on this, and a notebook takes no notice.
                let leave = json!({ "source": "ask_exit", "keepkernel": false });
                let payload = Vec::from_iter(self.cell.borrow().asks_to_leave.then_some(leave));
                let values =
                    asked.user_expressions.iter().map(|(key, code)| (key, self.value_of(code)));
                Reply::Ok(json!({
                    "execution_count": execution_count,
                    "payload": payload,
                    "user_expressions": values.collect::<IndexMap<_, _>>(),
                }))
            }
            Err(error) => {
                // Every front end shows colors, though the kernel's own streams are no terminal.
                let is_plain = self.runner.settings.color == ColorChoice::Never;
                let failure =
                    Failure::of(&error, if is_plain { Look::Plain } else { Look::Colored });
                output.show(Event::Error(failure.clone()));
                Reply::Error { failure, execution_count: Some(execution_count) }
            }
        };
        output.end();
        (reply, text)
    }

    /// For a front end's own question, which leaves `ans` alone.
    fn value_of(&mut self, code: &str) -> Reply {
        let value =
            self.session.run(Origin::Typed, code, Mode::Entry).map(Option::unwrap_or_default);
        match value.and_then(|value| self.session.with_context(|cx| inline::result(cx, &value))) {
            Ok(shown) => Reply::Ok(json!(Display::of(shown))),
            Err(error) => {
                Reply::Error { failure: Failure::of(&error, Look::Plain), execution_count: None }
            }
        }
    }

    /// The first lines may each be a command, and `:time` takes all that follows it.
    fn run(&mut self, cell: &str, execution_count: u64) -> Result<Option<Shown>> {
        let cell = cell.trim_end();
        let mut code = cell;
        while let Some(text) = commands::command_in(&self.session, code) {
            if let Ok((Command::Time, timed)) = commands::parse(text) {
                let start = Instant::now();
                let value = self.evaluate(cell, timed, execution_count)?;
                self.link.output.print(&format!("took {:.2?}\n", start.elapsed()));
                return Ok(value);
            }
            let (line, below) = text.split_once('\n').unwrap_or((text, ""));
            self.command(line)?;
            code = below;
        }
        self.evaluate(cell, code, execution_count)
    }

    /// `code` is the end of the cell.
    fn evaluate(&mut self, cell: &str, code: &str, execution_count: u64) -> Result<Option<Shown>> {
        // So that a report has the cell's own numbers for its lines.
        let lines_above = cell.matches('\n').count() - code.matches('\n').count();
        let code = "\n".repeat(lines_above) + code;
        let value = evaluate(&mut self.session, Origin::Cell(execution_count), &code, Mode::Entry)?;
        if let skipped @ 1.. = self.session.skipped_exercises() {
            let skipped = counted(skipped, "exercise");
            self.host().note(&format!("{skipped} skipped; `recre test` runs those of a script"));
        }
        value.map(|value| self.session.with_context(|cx| inline::result(cx, &value))).transpose()
    }

    fn command(&mut self, line: &str) -> Result<()> {
        let (command, rest) = commands::parse(line)?;
        let is_offered =
            |command| !matches!(command, Command::Save | Command::Play | Command::Quit);
        let text = match command {
            Command::Help if rest.is_empty() => {
                format!("{}\n\n{TIPS}", commands::listing(is_offered))
            }
            Command::Help => commands::help(&mut self.session, rest)?,
            Command::Vars => commands::variables(&self.session),
            Command::Load => return commands::load(&mut self.session, rest),
            Command::Reset => {
                self.session = self.runner.session_on(self.host());
                "Every variable is forgotten.".to_owned()
            }
            Command::Quit => {
                self.cell.borrow_mut().asks_to_leave = true;
                return Ok(());
            }
            Command::Time => unreachable!("`run` takes it"),
            Command::Play => fail!("a notebook has no `:play`"; "play at the REPL, or in the page"),
            Command::Save => {
                fail!("a notebook has no `:save`"; "Jupyter saves the notebook itself")
            }
        };
        self.link.output.print(&(text + "\n"));
        Ok(())
    }
}
