//! `:play`, on the whole screen where the terminal can do that, and otherwise line by line.

use std::io::IsTerminal;

use super::Repl;
use super::editor::Input;
use crate::cli::console::{is_dumb, say};
use crate::cli::play::{self, Watch, Work};
use crate::play::{Action, Play, Standing, Task};
use crate::prompt::ANSWER;
use crate::puzzles::AnyPuzzle;
use crate::report::{Look, Origin, Result, counted, visible};
use crate::value::FromValue;

const MOST_LISTED: usize = 40;
const LINE: usize = 80;

fn menu(play: &Play) -> String {
    let mut entries = play.menu();
    let count = entries.len();
    entries.truncate(MOST_LISTED);
    if count > MOST_LISTED {
        entries.push(format!("... ({})", counted(count, "move")));
    }
    match entries.iter().map(String::len).sum() {
        0 => "`undo` takes a move back.".to_owned(),
        1..=LINE => format!("Moves:  {}", entries.join("   ")),
        _ => format!("Moves:\n  {}", entries.join("\n  ")),
    }
}

impl Repl<'_> {
    pub(super) fn play(&mut self, code: &str) -> Result<()> {
        let value = self.evaluate(Origin::Typed, code)?.unwrap_or_default();
        let mut play = self.session.with_context(|cx| {
            let puzzle = AnyPuzzle::from_value(cx, value)?;
            Play::new(cx, puzzle)
        })?;
        let look = self.runner.look(&std::io::stdout());
        let watch = Watch::start(self.runner.budget.clone());
        if std::io::stdout().is_terminal() && !is_dumb() {
            let ending = play::on_whole_screen(&mut self.session, &mut play, &watch, look);
            self.show_position(&play, look)?;
            ending?;
        } else {
            self.play_by_lines(&mut play, &watch, look)?;
        }
        if let Standing::Over(..) = play.standing() {
            self.session.define(ANSWER, play.answer());
        }
        Ok(())
    }

    fn show_position(&self, play: &Play, look: Look) -> Result<()> {
        say(&play::picture(play, look))?;
        play.verdict().map_or(Ok(()), |(_, words)| say(&visible(&words)))
    }

    fn play_by_lines(&mut self, play: &mut Play, watch: &Watch, look: Look) -> Result<()> {
        say("Type a move, or undo, hint or quit.")?;
        loop {
            while let Some(task) = play.pending() {
                let work = if task == Task::Reply { Work::Asked } else { Work::Brief };
                let result = watch.during(work, || self.session.with_context(|cx| play.work(cx)));
                match (task, result) {
                    (Task::Reply, Ok(())) => say(&visible(play.remark()))?,
                    (Task::Reply, Err(error)) => _ = self.runner.report_error(&error),
                    (Task::Assess, _) => play.give_up(),
                }
            }
            self.show_position(play, look)?;
            if let Standing::Over(..) = play.standing() {
                return Ok(());
            }
            say(&visible(&menu(play)))?;
            if !self.read_move(play)? {
                return Ok(());
            }
        }
    }

    /// Asks until the position changes. Says whether play goes on.
    fn read_move(&mut self, play: &mut Play) -> Result<bool> {
        loop {
            let prompt = format!("move {}> ", play.moves_made() + 1);
            let Input::Line(typed) = self.editor.reply(&prompt) else { return Ok(false) };
            let action = match typed.trim().trim_start_matches(':') {
                "quit" | "q" => return Ok(false),
                "undo" | "u" => Action::Undo,
                "hint" | "h" => Action::Hint,
                _ => Action::Type(&typed, None),
            };
            match self.session.with_context(|cx| play.act(cx, action)) {
                Err(error) => _ = self.runner.report_error(&error),
                Ok(()) if play.remark().is_empty() => return Ok(true),
                Ok(()) => say(&visible(play.remark()))?,
            }
        }
    }
}
