//! The requests of the shell channel, taken in order.

use std::collections::VecDeque;
use std::rc::Rc;

use serde_json::json;

use super::execution::Notebook;
use super::history::History;
use super::messages::{Code, CommOpen, Empty, Event, Execute, Kind, Reply, State};
use super::output::TICK;
use super::sockets::{Link, sessionless_reply};
use super::wire::Message;
use crate::builtins::manual;
use crate::cli::runner::Runner;
use crate::prompt::calls::OpenCall;
use crate::prompt::{Names, syntax_fault};
use crate::report::{Cause, Result};
use crate::syntax::tokens::{Kind as TokenKind, is_in_word, scan};
use crate::value::brief;

pub struct Shell<'a> {
    link: Rc<Link>,
    notebook: Notebook<'a>,
    names: Names,
    history: History,
    /// The requests that were waiting when a cell failed. The cells among them are not run.
    held_up: VecDeque<Message>,
}

impl<'a> Shell<'a> {
    pub fn new(runner: &'a Runner, link: Link) -> Self {
        let link = Rc::new(link);
        let notebook = Notebook::new(runner, link.clone());
        Self {
            link,
            notebook,
            names: Names::new(),
            history: History::default(),
            held_up: VecDeque::new(),
        }
    }

    pub fn serve(mut self) {
        while let Ok(request) = self.link.requests.recv() {
            self.answer(&request, Self::reply);
            while let Some(request) = self.held_up.pop_front() {
                self.answer(&request, Self::reply_after_failure);
            }
        }
    }

    fn answer(&mut self, request: &Message, reply: fn(&mut Self, &Message) -> Result<Reply>) {
        let wire = self.link.wire.clone();
        wire.announce(request, Event::Status { execution_state: State::Busy });
        let count = (request.kind == Kind::ExecuteRequest).then(|| self.history.count());
        let reply = reply(self, request).unwrap_or_else(|error| Reply::refusing(&error, count));
        wire.reply(request, reply);
        wire.announce(request, Event::Status { execution_state: State::Idle });
    }

    fn reply_after_failure(&mut self, request: &Message) -> Result<Reply> {
        match request.kind {
            Kind::ExecuteRequest => Ok(Reply::Aborted { execution_count: self.history.count() }),
            _ => self.reply(request),
        }
    }

    fn reply(&mut self, request: &Message) -> Result<Reply> {
        Ok(match request.kind {
            Kind::ExecuteRequest => self.execute(request, &request.content()?),
            Kind::CompleteRequest => self.complete(&request.content()?),
            Kind::InspectRequest => self.inspect(&request.content()?),
            Kind::IsCompleteRequest => is_complete(&request.content()?),
            Kind::HistoryRequest => self.history.reply(request.content()?)?,
            Kind::CommInfoRequest => Reply::Ok(json!({ "comms": {} })),
            // The kernel has no targets, and the protocol asks that it say so at once.
            Kind::CommOpen => {
                let CommOpen { comm_id } = request.content()?;
                self.link.wire.announce(request, Event::CommClose { comm_id, data: Empty {} });
                Reply::Ok(json!({}))
            }
            _ => sessionless_reply(&self.link.output, request)?,
        })
    }

    fn execute(&mut self, request: &Message, cell: &Execute) -> Reply {
        let is_stored = cell.store_history && !cell.silent;
        let execution_count = self.history.count() + u64::from(is_stored);
        let (reply, result) = self.notebook.execute(request, cell, execution_count);
        if is_stored {
            self.history.record(&cell.code, result);
        }
        if matches!(reply, Reply::Error { .. }) && cell.stop_on_error && !cell.silent {
            // Before the reply is sent, since a cell that comes after it is meant to run. The cells
            // of a Run All may still be on their way.
            std::thread::sleep(TICK);
            self.held_up.extend(self.link.requests.try_iter());
        }
        reply
    }

    fn complete(&mut self, asked: &Code) -> Reply {
        let typed = &asked.code[..asked.cursor()];
        self.names.refresh(&self.notebook.session);
        self.names.add_declarations(&asked.code);
        let (start, matches) = self.names.complete(typed);
        Reply::Ok(json!({
            "matches": matches,
            "cursor_start": typed[..start].chars().count(),
            "cursor_end": typed.chars().count(),
            "metadata": {},
        }))
    }

    /// Of the word at the cursor, or else of the function whose call it is in.
    fn inspect(&mut self, asked: &Code) -> Reply {
        let (before, after) = asked.code.split_at(asked.cursor());
        let start = before.trim_end_matches(is_in_word).len();
        let end = asked.code.len() - after.trim_start_matches(is_in_word).len();
        let call = OpenCall::at_end(&scan(before));
        let help = self.help(&asked.code[start..end]).or_else(|| self.help(call?.function));
        let data = help.as_ref().map_or(json!({}), |help| json!({ "text/plain": help }));
        Reply::Ok(json!({ "found": help.is_some(), "data": data, "metadata": {} }))
    }

    fn help(&mut self, name: &str) -> Option<String> {
        let session = &mut self.notebook.session;
        match session.variables().into_iter().find(|(own, _)| **own == *name) {
            Some((_, function)) if function.is_function() => {
                session.with_context(|cx| Ok(manual::help(cx, &function))).ok()
            }
            Some((_, value)) => Some(format!("{name} = {}", brief(&value))),
            None => manual::page(name).map(|page| page.to_text()),
        }
    }
}

fn is_complete(asked: &Code) -> Reply {
    match syntax_fault(&asked.code) {
        None => Reply::Complete,
        Some(Cause::Unfinished) => {
            // A newline's depth is that of the brackets which are open at the end.
            let code = format!("{}\n", asked.code);
            let last = scan(&code).pop().filter(|last| last.kind == TokenKind::Newline);
            Reply::Incomplete { indent: "  ".repeat(last.map_or(0, |newline| newline.depth)) }
        }
        Some(_) => Reply::Invalid,
    }
}
