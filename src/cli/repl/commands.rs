//! The commands that start with a colon.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use super::Repl;
use super::editor::Input;
use super::saving::{self, Memos};
use crate::cli::console::{remark, say};
use crate::cli::files;
use crate::interp::Mode;
use crate::prompt::commands::{self, Command};
use crate::report::{Origin, Result};
use crate::value::no_files;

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
        let (command, rest) = commands::parse(line)?;
        match command {
            Command::Help if rest.is_empty() => {
                say(&format!("{}\n\n{TIPS}", commands::listing(|_| true)))?
            }
            Command::Help => say(&commands::help(&mut self.session, rest)?)?,
            Command::Vars => say(&commands::variables(&self.session))?,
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
