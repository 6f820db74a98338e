//! Runs one exercise of a sheet on a pupil's work. The two are separate modules: the sheet sees
//! only the `answer` names.
//!
//! Each side works out the sheet's variables for itself, except those that are `given` or depend on
//! chance. These are drawn once, by the sheet, and each side gets a copy.

use std::rc::Rc;

use super::session::{CompileOptions, Session};
use crate::report::{Error, Finding, Result};
use crate::resolve::{Bans, NameSet, Namespace, Options, Outline, Part, StatementSet};
use crate::syntax::ast::{Mark, Statement, StatementKind};
use crate::syntax::tokens::scan;
use crate::value::{Context, Value, brief, no_files};

fn used_file(statement: &Statement) -> Option<&str> {
    if let StatementKind::Use(file) = &statement.kind { Some(file) } else { None }
}

fn before_checks(mut error: Error) -> Error {
    error.finding = Some(Finding::BeforeChecks);
    error
}

impl Session {
    /// The session is new, and holds both sources. `index` is the exercise's among the sheet's
    /// statements.
    pub fn run_exercise(
        &mut self,
        sheet: &Outline,
        index: usize,
        work: &Outline,
        redacts: bool,
        bans: Bans,
    ) -> Result<()> {
        self.limited(|this| {
            let answers = sheet.answers();
            let drawn = this.drawn_givens(sheet);
            let takes = |name: &str, _| !answers.contains(name) && !drawn.names.contains(name);
            let teachers_part = sheet.part(&[index].into(), &NameSet::default(), takes);
            let asked: NameSet = teachers_part.names.intersection(&answers).cloned().collect();
            let pupils_places =
                this.pupils_part(sheet, work, &asked, &drawn).map_err(before_checks)?;
            let pupils = work.script(&pupils_places);
            let teachers = sheet.script(&teachers_part.places);
            let is_foreign = |file: &str| !teachers.iter().any(|it| used_file(it) == Some(file));
            if let Some(foreign) = pupils.iter().find(|it| used_file(it).is_some_and(is_foreign)) {
                let error = no_files().at(foreign.span);
                return Err(error.hint("only the files that the sheet uses may be used"));
            }

            let [mut pupils_names, mut teachers_names] = this.draw(sheet, &drawn)?;
            let random_state = this.machine.random().clone();
            let uses_from = Some(sheet.source.clone());
            let options = Options { bans, is_part: true, ..Options::default() };
            let compile_options = CompileOptions { uses_from, ..options.into() };
            let pupils = this
                .compile(&work.source, &pupils, &mut pupils_names, &compile_options)
                .map_err(before_checks)?;
            let answered = pupils_names.own.into_iter().filter(|(name, _)| asked.contains(name));
            teachers_names.own.extend(answered);

            this.forget_used_files();
            let options = Options { runs_exercises: true, is_part: true, ..Options::default() };
            let compile_options = CompileOptions { redacts, ..options.into() };
            // As in a script, the exercise sees every `let` of the sheet, wherever it stands.
            let (exercise, setup): (Vec<_>, Vec<_>) =
                teachers.iter().partition(|it| matches!(it.kind, StatementKind::Exercise(_)));
            let teachers = [setup, exercise].concat();
            let teachers =
                this.compile(&sheet.source, &teachers, &mut teachers_names, &compile_options)?;

            this.execute(&pupils).map_err(before_checks)?;
            // The checks draw the same for every pupil.
            *this.machine.random() = random_state;
            let result = this.execute(&teachers).map(drop);
            result.map_err(|error| this.with_answer_found(error, sheet, &teachers_names, &asked))
        })
    }

    /// Runs some statements of a sheet, and gives the variables that they make.
    pub fn run_part(
        &mut self,
        sheet: &Outline,
        places: &StatementSet,
    ) -> Result<Vec<(Rc<str>, Value)>> {
        self.limited(|this| this.variables_of(sheet, places))
    }

    fn variables_of(
        &mut self,
        sheet: &Outline,
        places: &StatementSet,
    ) -> Result<Vec<(Rc<str>, Value)>> {
        let mut names = Namespace::default();
        let options = Options { is_part: true, ..Options::default() };
        let statements = sheet.script(places);
        let module = self.compile(&sheet.source, &statements, &mut names, &options.into())?;
        self.execute(&module)?;
        self.forget_used_files();
        Ok(self.values_in(&names))
    }

    /// Where a check that compares nothing has failed, the value of the answer that it names says
    /// more than `false` does.
    fn with_answer_found(
        &self,
        mut error: Error,
        sheet: &Outline,
        names: &Namespace,
        asked: &NameSet,
    ) -> Error {
        let Some(Finding::False { part, .. }) = error.finding else { return error };
        if part.source != sheet.source.id {
            return error;
        }
        let tokens = scan(sheet.source.slice(part));
        let is_named = |name: &str| asked.contains(name) && tokens.iter().any(|it| it.text == name);
        let mut variables = self.values_in(names).into_iter();
        if let Some((name, value)) = variables.find(|it| is_named(&it.0) && !it.1.is_function()) {
            error.finding = Some(Finding::Answer { name, value: brief(&value) });
        }
        error
    }

    /// The statements of the handout that are given or draw on chance, with all that they need, and
    /// the variables that those make. All of them run, so that each draws what it does in a plain
    /// run.
    fn drawn_givens(&self, sheet: &Outline) -> Part {
        let all = |_: &str, _| true;
        let draws = |&index: &usize| {
            !sheet.is_function(index)
                && !matches!(sheet.statements[index].kind, StatementKind::Exercise(_))
                && (sheet.statements[index].mark == Mark::Given
                    || sheet.is_random(index, &self.library))
                && sheet.is_public(&sheet.whole_part(&[index].into()))
        };
        let mut places: StatementSet = (0..sheet.statements.len()).filter(draws).collect();
        // A check after the last draw has no bearing on any given.
        while let Some(&last) = places.last()
            && let StatementKind::Check(..) = sheet.statements[last].kind
        {
            places.pop_last();
        }
        // `let top = deck.pop()` must not run a second time, so `top` is a given with `deck`.
        let mut givens = Part { places, names: NameSet::default() };
        while !givens.places.is_empty() {
            let is_given =
                |&index: &usize| givens.places.contains(&index) && !sheet.is_function(index);
            let is_made = |name: &str| sheet.producers(name).iter().any(is_given);
            let names: NameSet = sheet.names().filter(|name| is_made(name)).cloned().collect();
            let whole = sheet.part(&givens.places, &names, all);
            if !sheet.is_public(&whole.places)
                || (whole.places == givens.places && names == givens.names)
            {
                break;
            }
            givens = Part { places: whole.places, names };
        }
        givens
    }

    /// Draws the givens, and makes two top levels that each have a copy of them.
    fn draw(&mut self, sheet: &Outline, givens: &Part) -> Result<[Namespace; 2]> {
        let mut copies = [Namespace::default(), Namespace::default()];
        if givens.places.is_empty() {
            return Ok(copies);
        }
        let takes =
            |name: &str, index| givens.places.contains(&index) || !givens.names.contains(name);
        let part = sheet.part(&givens.places, &givens.names, takes);
        for (name, value) in self.variables_of(sheet, &part.places)? {
            if !givens.names.contains(&name) {
                continue;
            }
            for copy in &mut copies {
                self.define_in(copy, &name, value.clone());
            }
        }
        Ok(copies)
    }

    /// What gives the answers their values, less the pupil's copy of what the sheet has drawn.
    fn pupils_part(
        &self,
        sheet: &Outline,
        work: &Outline,
        asked: &NameSet,
        drawn: &Part,
    ) -> Result<StatementSet> {
        if let Some(missing) = asked.iter().filter(|name| work.declarers(name).is_empty()).min() {
            // A syntax error may be what hides it.
            work.check_syntax()?;
            let error = Error::new(format!("the file does not declare `{missing}`"));
            return Err(error.hint("keep the names that the handout has"));
        }
        let is_copied =
            |index: usize| drawn.places.iter().any(|&it| sheet.text(it) == work.text(index));
        let takes = |name: &str, index: usize| {
            !drawn.names.contains(name)
                || !(is_copied(index) || work.declarers(name).first() == Some(&index))
        };
        let places = work.part(&StatementSet::new(), asked, takes).places;
        if !places.iter().any(|&index| work.is_random(index, &self.library)) {
            return Ok(places);
        }
        // An answer that is drawn at random follows the pupil's own `seed`.
        let seeds = |&index: &usize| work.is_seeding(index, &self.library) && !is_copied(index);
        let seeds = (0..work.statements.len()).filter(seeds).collect();
        Ok(work.part(&seeds, asked, takes).places)
    }
}
