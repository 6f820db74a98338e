//! Runs one exercise of a sheet on a pupil's work. The two are separate modules: the sheet sees
//! only the `answer` names.

use super::outline::{NameSet, Outline};
use super::session::{Options, Session};
use super::symbols::Namespace;
use crate::report::{Error, Result};
use crate::syntax::ast::{Mark, Statement, StatementKind};
use crate::value::no_files;

fn used_file(statement: &Statement) -> Option<&str> {
    if let StatementKind::Use(file) = &statement.kind { Some(file) } else { None }
}

impl Session {
    /// The session is new, and holds both sources. `place` is the exercise's among the sheet's
    /// statements.
    pub fn run_exercise(
        &mut self,
        sheet: &Outline,
        place: usize,
        work: &Outline,
        conceals: bool,
    ) -> Result<()> {
        let StatementKind::Exercise(exercise) = &sheet.statements[place].kind else {
            return Ok(());
        };
        self.limited(|this| {
            let answers =
                sheet.statements.iter().filter(|statement| statement.mark == Mark::Answer);
            let answers =
                answers.flat_map(Statement::declared).map(|name| name.text.clone()).collect();
            let (teachers, asked) = sheet.part(Some(place), &NameSet::default(), &answers);
            if let Some(missing) = asked.iter().filter(|name| !work.declares(name)).min() {
                return Err(Error::new(format!("the file does not declare `{missing}`"))
                    .hint("keep the names that the handout has"));
            }
            let (pupils, _) = work.part(None, &asked, &NameSet::default());
            let is_foreign =
                |file: &str| !teachers.iter().any(|statement| used_file(statement) == Some(file));
            if let Some(foreign) =
                pupils.iter().find(|statement| used_file(statement).is_some_and(is_foreign))
            {
                return Err(no_files()
                    .at(foreign.span)
                    .hint("only the files that the sheet uses may be used"));
            }

            let forbidden = exercise.forbidden.iter().map(|name| name.text.clone()).collect();
            let options =
                Options { forbidden, uses_from: Some(sheet.source.clone()), ..Options::default() };
            let (mut pupils_names, mut teachers_names) =
                (Namespace::default(), Namespace::default());
            let pupils = this.compile(&work.source, &pupils, &mut pupils_names, &options)?;
            teachers_names
                .own
                .extend(pupils_names.own.into_iter().filter(|(name, _)| asked.contains(name)));
            this.forget_used_files();
            let options = Options { runs_exercises: true, conceals, ..Options::default() };
            // As in a script, the exercise sees every `let` of the sheet, wherever it stands.
            let (exercise, setting): (Vec<_>, Vec<_>) =
                teachers.iter().partition(|it| matches!(it.kind, StatementKind::Exercise(_)));
            let teachers = this.compile(
                &sheet.source,
                &[setting, exercise].concat(),
                &mut teachers_names,
                &options,
            )?;
            this.execute(&pupils).and_then(|_| this.execute(&teachers)).map(drop)
        })
    }
}
