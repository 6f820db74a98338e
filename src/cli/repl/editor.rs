//! The line editor: history, highlighting, and the keys that it has for code.

use std::borrow::Cow;
use std::path::PathBuf;

use etcetera::BaseStrategy;
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{ColorMode, CompletionType, Config, EventHandler};

use super::completion::LineHelper;
use super::continuation;
use crate::cli::console::{remark, start_clean_line};
use crate::cli::style::TextStyle;
use crate::interp::Session;
use crate::prompt::{self, Highlight, Names, code_start};
use crate::report::{Error, Look, Result};

const HISTORY_ENTRIES: usize = 100_000;

pub enum Input {
    Line(String),
    Canceled,
    End,
}

type Lines = rustyline::Editor<LineHelper, FileHistory>;

pub struct Editor {
    lines: Lines,
    /// Kept here while a line that is not code is read, and otherwise by `lines`.
    idle_helper: Option<LineHelper>,
    /// `None` once it has proved unusable.
    history: Option<PathBuf>,
}

impl Editor {
    pub fn new(look: Look) -> Result<Self> {
        let colors = if look == Look::Colored { ColorMode::Forced } else { ColorMode::Disabled };
        let config = Config::builder()
            .completion_type(CompletionType::List)
            .color_mode(colors)
            .max_history_size(HISTORY_ENTRIES);
        let lines = config.and_then(|config| rustyline::Editor::with_config(config.build()));
        let lines =
            lines.map_err(|error| Error::new(format!("cannot use the terminal: {error}")))?;
        let folders = etcetera::choose_base_strategy().ok();
        let history = folders.map(|folders| folders.data_dir().join("recre").join("history"));
        let mut editor = Self {
            lines,
            idle_helper: Some(LineHelper { names: Names::new(), ..LineHelper::default() }),
            history,
        };
        editor.with_history(|lines, path| match path.parent() {
            Some(folder) if !path.exists() => Ok(std::fs::create_dir_all(folder)?),
            _ => lines.load_history(path),
        });
        Ok(editor)
    }

    fn with_history(&mut self, work: impl FnOnce(&mut Lines, &PathBuf) -> rustyline::Result<()>) {
        if let Some(path) = &self.history
            && let Err(error) = work(&mut self.lines, path)
        {
            remark(&format!("History will not be kept: {}: {error}", path.display()));
            self.history = None;
        }
    }

    /// An entry goes into the history file before it runs, so that a crash cannot lose it.
    pub fn entry(&mut self, session: &Session) -> Input {
        if let Some(helper) = self.idle_helper.take() {
            for (key, action) in continuation::keys(&helper.rewrite) {
                self.lines.bind_sequence(key, EventHandler::Conditional(Box::new(action)));
            }
            self.lines.set_helper(Some(helper));
        }
        if let Some(helper) = self.lines.helper_mut() {
            helper.names.refresh(session);
        }
        let input = self.read("> ");
        let Input::Line(entry) = input else { return input };
        if !entry.trim().is_empty() {
            self.with_history(|lines, path| {
                // With its margin, so that it lines up again when it is recalled.
                lines.add_history_entry(&entry)?;
                // Appending keeps what another REPL has added meanwhile.
                lines.append_history(path)
            });
        }
        Input::Line(continuation::without_margin(&entry))
    }

    /// A line that is not code.
    pub fn reply(&mut self, prompt: &str) -> Input {
        if let Some(helper) = self.lines.helper_mut() {
            let helper = std::mem::take(helper);
            for (key, _) in continuation::keys(&helper.rewrite) {
                self.lines.unbind_sequence(key);
            }
            self.idle_helper = Some(helper);
        }
        self.lines.set_helper(None);
        self.read(prompt)
    }

    fn read(&mut self, prompt: &str) -> Input {
        start_clean_line();
        match self.lines.readline(prompt) {
            Ok(line) => Input::Line(line),
            Err(ReadlineError::Interrupted) => Input::Canceled,
            Err(ReadlineError::Io(error)) if error.kind() == std::io::ErrorKind::InvalidData => {
                remark("The terminal sent something that is not UTF-8 text.");
                Input::Canceled
            }
            Err(_) => Input::End,
        }
    }
}

impl rustyline::Helper for LineHelper {}

/// On a terminal too plain for line editing, no key has a handler, and only this is asked.
impl Validator for LineHelper {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let is_unfinished = prompt::is_unfinished(context.input());
        Ok(if is_unfinished { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

impl Highlighter for LineHelper {
    fn highlight<'l>(&self, entry: &'l str, _: usize) -> Cow<'l, str> {
        let (command, code) = entry.split_at(code_start(entry));
        let mut painted = TextStyle::Bold.on(command, Look::Colored);
        let mut done = 0;
        for (range, highlight) in self.names.highlights(code) {
            let style = match highlight {
                Highlight::Keyword => TextStyle::Magenta,
                Highlight::Number => TextStyle::Yellow,
                Highlight::Text => TextStyle::Green,
                Highlight::Comment => TextStyle::Faint,
                Highlight::Cell => TextStyle::Cyan,
                Highlight::Hole => TextStyle::Bold,
                Highlight::BuiltIn => TextStyle::Blue,
            };
            painted += &code[done..range.start];
            done = range.end;
            painted += &style.on(&code[range], Look::Colored);
        }
        (painted + &code[done..]).into()
    }

    fn highlight_prompt<'b, 's: 'b, 'p: 'b>(&'s self, prompt: &'p str, _: bool) -> Cow<'b, str> {
        TextStyle::Bold.on(prompt, Look::Colored).into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        TextStyle::Faint.on(hint, Look::Colored).into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}
