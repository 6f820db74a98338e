//! The commands that start with a colon.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use super::Repl;
use super::editor::Input;
use super::saving::{self, Memos};
use crate::builtins::manual;
use crate::cli::console::{remark, say};
use crate::cli::files;
use crate::interp::Mode;
use crate::render::grid::table;
use crate::report::{Error, Origin, Result, did_you_mean, fail};
use crate::value::{brief, no_files};

#[derive(Clone, Copy)]
pub enum Command {
    Help,
    Vars,
    Load,
    Save,
    Time,
    Play,
    Reset,
    Quit,
}

/// Each with its name, what follows the name, and what it does.
pub const COMMANDS: [(Command, &str, &str, &str); 8] = [
    (Command::Help, "help", "[WORD]", "the reference for a name, or a search of it"),
    (Command::Vars, "vars", "", "your variables and functions"),
    (Command::Load, "load", "FILE", "runs a script here, and keeps its names"),
    (Command::Save, "save", "FILE", "writes this session as a script"),
    (Command::Time, "time", "CODE", "runs code, and says how long it took"),
    (Command::Play, "play", "PUZZLE", "lets you play it yourself, by keys or mouse"),
    (Command::Reset, "reset", "", "forgets every variable and function"),
    (Command::Quit, "quit", "", "leaves, as Ctrl-D does"),
];

const TIPS: &str = "\
`ans` is the last value. Tab completes names. Ctrl-C stops a computation and keeps your variables.
An unfinished entry goes on over the next line, and Alt-Enter adds a line to any entry.
`help()` lists every built-in, and `:help python` is for those who know Python. Some things to try:

  count(queens(8))
  solve(tour(board(6), closed: true))
  explain(taquin(board { 2 1 / 3 . })).text
  :play jealous_couples(3)";

impl Repl<'_> {
    pub(super) fn command(&mut self, line: &str) -> Result<ControlFlow<()>> {
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let rest = rest.trim();
        // Any beginning of a name will do, as `:q` for `:quit`.
        let Some(&(command, name, wanted, _)) =
            COMMANDS.iter().find(|(_, name, ..)| name.starts_with(word))
        else {
            let hint = did_you_mean(word, COMMANDS.map(|(_, name, ..)| name))
                .unwrap_or("`:help` lists the commands".to_owned());
            return Err(Error::new(format!("there is no command `:{word}`")).hint(hint));
        };
        let is_optional = wanted.starts_with('[');
        if !is_optional && rest.is_empty() != wanted.is_empty() {
            fail!("this command is written `{}`", format!(":{name} {wanted}").trim_end());
        }
        match command {
            Command::Help => self.help(rest)?,
            Command::Vars => self.list_variables()?,
            Command::Load => {
                let path = self.file(rest)?;
                let text = self.session.with_context(|_| files::read(&path))?;
                self.evaluate(Origin::File(path), &text)?;
            }
            Command::Save => self.save(rest)?,
            Command::Time => {
                let start = Instant::now();
                self.evaluate_and_show(Origin::Typed, rest)?;
                remark(&format!("took {:.2?}", start.elapsed()));
            }
            Command::Play => self.play(rest)?,
            Command::Reset => (self.session, self.transcript) = super::fresh_session(self.runner),
            Command::Quit => return Ok(ControlFlow::Break(())),
        }
        Ok(ControlFlow::Continue(()))
    }

    fn list_variables(&self) -> Result<()> {
        let variables = self.session.variables();
        if variables.is_empty() {
            return say("There are no variables yet.");
        }
        let rows = variables.iter().map(|(name, value)| vec![name.to_string(), brief(value)]);
        say(&table(&rows.collect::<Vec<_>>()))
    }

    fn help(&mut self, query: &str) -> Result<()> {
        if query.is_empty() {
            let rows = COMMANDS.map(|(_, name, wanted, purpose)| {
                vec![format!(":{name} {wanted}"), purpose.to_owned()]
            });
            return say(&format!("{}\n\n{TIPS}", table(&rows)));
        }
        let variables = self.session.variables();
        let own = variables.iter().find(|(name, value)| **name == *query && value.is_function());
        let text = match own {
            Some((_, function)) => {
                self.session.with_context(|cx| Ok(manual::help(cx, function)))?
            }
            None => manual::look_up(query)?,
        };
        say(&text)
    }

    fn file(&self, name: &str) -> Result<PathBuf> {
        if self.runner.settings.safe { Err(no_files()) } else { Ok(name.trim_matches('"').into()) }
    }

    fn save(&mut self, name: &str) -> Result<()> {
        let path = self.file(name)?;
        let write = |memos| saving::script(&self.transcript, &self.runner.library, memos);
        let mistake = |script: &str| {
            let mut trial = self.runner.session(Vec::new());
            trial.run(Origin::File(path.clone()), script, Mode::CompileOnly).err()
        };
        let mut script = write(Memos::Kept);
        if mistake(&script).is_some() && mistake(&write(Memos::Dropped)).is_none() {
            script = write(Memos::Dropped);
            remark("A `memo fn` depends on a name that changed, so the script has no `memo`.");
        }
        let mistake = mistake(&script);
        // Unlike `exists`, this sees a link that dangles.
        if path.symlink_metadata().is_ok() {
            let question = format!("{} exists. Replace it? [y/N] ", path.display());
            let is_agreed = match self.editor.reply(&question) {
                Input::Line(word) => matches!(&*word.trim().to_lowercase(), "y" | "yes"),
                Input::Canceled | Input::End => false,
            };
            if !is_agreed {
                return say("Nothing was written.");
            }
        }
        self.session.with_context(|_| files::write(&path, &script))?;
        say(&format!("Saved. `recre {}` runs it.", path.display()))?;
        if let Some(error) = mistake {
            let error = error.note("the prompt allowed this, but the saved script needs it mended");
            self.runner.report_error(&error);
        }
        Ok(())
    }
}
