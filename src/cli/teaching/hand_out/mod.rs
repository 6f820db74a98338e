//! `recre handout`: one handout for all, or one for each pupil of a roster.

mod for_class;
mod links;

use super::page::{self, Audience};
use super::roster::Roster;
use crate::cli::arguments::HandoutArguments;
use crate::cli::console::{remark, say, write_out};
use crate::cli::runner::Runner;
use crate::interp::{Mode, Session};
use crate::marking::givens::{Draw, Givens, Layout, Template};
use crate::marking::handout::{Hints, text_of};
use crate::marking::{Document, LONGEST_WORK, Marking, Runtime, Sheet, Verdict, label};
use crate::report::{Result, fail, visible};
use crate::syntax::ast::{Mark, Statement, StatementKind};

struct Teacher<'a> {
    runner: &'a Runner,
    asked: &'a HandoutArguments,
    template: Template<'a>,
    /// The name of the sheet's file.
    sheet_name: String,
}

pub fn hand_out(runner: &Runner, asked: &HandoutArguments) -> Result<()> {
    runner.catch_interrupts();
    if asked.html && asked.link.is_some() && asked.roster.is_none() {
        fail!("a page and a link cannot both be printed"; "run the command once for each");
    }
    let sheet = Sheet::read(runner, &asked.sheet)?;
    if let Some(exercise) = sheet.exercises().iter().find(|it| !sheet.has_checks(it)) {
        fail!("there is no handout, because \"{}\" has no check", exercise.written.title);
    }
    let sheet_name = asked.sheet.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let teacher = Teacher { runner, asked, template: Template::new(runner, &sheet)?, sheet_name };
    match asked.roster.as_ref().zip(asked.out.as_ref()) {
        Some((roster, folder)) => teacher.for_class(Roster::read(roster)?, folder),
        None => teacher.for_all(),
    }
}

impl Teacher<'_> {
    fn for_all(&self) -> Result<()> {
        let givens = self.template.draw(&Givens::new(), Draw::Common)?;
        self.try_own_answers(&givens)?;
        let handout = self.handout(&givens)?;
        self.try_handout(&givens, &handout)?;
        if self.asked.html {
            let audience = if self.asked.key { Audience::Teacher } else { Audience::Pupil };
            let sheet = self.template.filled(&givens, Layout::Readable)?;
            let page = page::page(self.runner, &sheet, self.title(), None, audience)?;
            return write_out(&page::document(self.title(), &[page]));
        }
        let handout = match self.template.has_givens() {
            true => label::labeled(&handout, &label::common_code(&givens), None),
            false => handout,
        };
        match &self.asked.link {
            Some(page) => say(&links::to_handout(page, &self.sheet_name, &handout)?),
            None => write_out(&handout),
        }
    }

    fn title(&self) -> &str {
        self.sheet_name.rsplit_once('.').map_or(&self.sheet_name, |(stem, _)| stem)
    }

    fn handout(&self, givens: &Givens) -> Result<String> {
        let text = text_of(&self.template.filled(givens, Layout::Readable)?, Hints::Kept);
        if text.len() > LONGEST_WORK {
            fail!("there is no handout, because it would be over 1 MiB, the most that is marked");
        }
        Ok(text)
    }

    fn try_own_answers(&self, givens: &Givens) -> Result<()> {
        let sheet = self.template.filled(givens, Layout::SameLines)?;
        for exercise in sheet.exercises() {
            let marking = Marking::of_itself(self.runner, &sheet);
            let results = marking.mark_shares(&exercise, &|| self.runner.quiet_host())?;
            let Some(mut error) = results.into_iter().find_map(Result::err) else { continue };
            for (name, literal) in givens {
                let start: String = literal.chars().take(200).collect();
                error = error.note(format!("given: {name} = {start}"));
            }
            return Err(error.note(format!(
                "there is no handout, because the sheet's own answers do not pass \"{}\"",
                exercise.written.title
            )));
        }
        Ok(())
    }

    /// Refuses a handout that cannot run, and warns of marks that it would get as it stands.
    fn try_handout(&self, givens: &Givens, handout: &str) -> Result<()> {
        let runner = self.runner;
        let name = self.asked.sheet.with_file_name("handout").display().to_string();
        let document = Document { name, text: handout.to_owned() };
        let hosts = || runner.quiet_host();
        let mut trial = Session::new(runner.library.clone(), hosts(), runner.budget.clone());
        trial.run(document.origin(), handout, Mode::CompileOnly).map_err(|error| {
            error.note(
                "there is no handout, because it would have this mistake; \
                 what names something hidden must be hidden too",
            )
        })?;

        let sheet = self.template.filled(givens, Layout::SameLines)?;
        let mut sources = sheet.sources.clone();
        let work = document.outline(runner, &mut sources)?;
        let marking = Marking { runtime: runner, sheet: &sheet, work: &work, sources: &sources };
        for exercise in sheet.exercises() {
            let title = visible(&exercise.written.title);
            let results = marking.mark_shares(&exercise, &hosts)?;
            match Verdict::of_checks(&results.iter().map(Verdict::of).collect::<Vec<_>>()) {
                Verdict::Passed => remark(&format!(
                    "warning: \"{title}\" passes with its holes unfilled; no check uses an `answer`"
                )),
                Verdict::Partial => remark(&format!(
                    "warning: \"{title}\" gets partial marks with its holes unfilled; \
                     one of its checks needs no `answer`"
                )),
                _ => {}
            }
        }
        warn_of_what_goes_along(&sheet);
        Ok(())
    }
}

/// What a teacher may not expect a pupil to see, or to need.
fn warn_of_what_goes_along(sheet: &Sheet) {
    let is_emptied_loop = |statement: &Statement| {
        let StatementKind::For(_, _, body) = &statement.kind else { return false };
        !body.statements.is_empty() && body.statements.iter().all(|it| it.mark == Mark::Hidden)
    };
    let is_use = |statement: &Statement| matches!(statement.kind, StatementKind::Use(_));
    for statement in sheet.find(|it| it.mark.is_secret() || is_emptied_loop(it) || is_use(it)) {
        let line = sheet.outline.source.line_number(statement.span.start as usize);
        match &statement.kind {
            StatementKind::Use(file) => {
                remark(&visible(&format!("note: the pupils need `{file}` beside their handout")))
            }
            StatementKind::For(..) => remark(&format!(
                "warning: the loop on line {line} stays in the handout, with what it runs over; \
                 `hidden check all(...)` hides that too"
            )),
            _ => {}
        }
    }
}
