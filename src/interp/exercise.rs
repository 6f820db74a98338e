//! Runs one exercise of a sheet on a pupil's work. The two are separate modules: the sheet sees only
//! the `answer` names.
//!
//! Each side works out the sheet's givens for itself, except those that depend on chance. These are
//! drawn once, by the sheet, and each side gets a copy.

use super::session::{Session, Terms};
use crate::report::{Error, Result};
use crate::resolve::{Bans, Entry, NameSet, Namespace, Options, Outline, Part, Places};
use crate::syntax::ast::{Mark, Statement, StatementKind};
use crate::value::{Context, Tag, Usage, no_files};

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
        bans: Bans,
    ) -> Result<()> {
        self.limited(|this| {
            let answers = sheet.answers();
            let drawn = this.drawn_givens(sheet);
            let takes = |name: &str, _| !answers.contains(name) && !drawn.names.contains(name);
            let teachers = sheet.part(&[place].into(), &NameSet::default(), takes);
            let asked: NameSet = teachers.names.intersection(&answers).cloned().collect();
            let pupils = work.script(&this.pupils_part(sheet, work, &asked, &drawn)?);
            let teachers = sheet.script(&teachers.places);
            let is_foreign = |file: &str| !teachers.iter().any(|it| used_file(it) == Some(file));
            if let Some(foreign) = pupils.iter().find(|it| used_file(it).is_some_and(is_foreign)) {
                let error = no_files().at(foreign.span);
                return Err(error.hint("only the files that the sheet uses may be used"));
            }

            let [mut pupils_names, mut teachers_names] = this.draw(sheet, &drawn)?;
            let chance = this.machine.random().clone();
            let uses_from = Some(sheet.source.clone());
            let options = Options { bans, is_part: true, ..Options::default() };
            let terms = Terms { uses_from, ..options.into() };
            let pupils = this.compile(&work.source, &pupils, &mut pupils_names, &terms)?;
            let answered = pupils_names.own.into_iter().filter(|(name, _)| asked.contains(name));
            teachers_names.own.extend(answered);

            this.forget_used_files();
            let options = Options { runs_exercises: true, is_part: true, ..Options::default() };
            let terms = Terms { conceals, ..options.into() };
            // As in a script, the exercise sees every `let` of the sheet, wherever it stands.
            let (exercise, setting): (Vec<_>, Vec<_>) =
                teachers.iter().partition(|it| matches!(it.kind, StatementKind::Exercise(_)));
            let teachers = [setting, exercise].concat();
            let teachers = this.compile(&sheet.source, &teachers, &mut teachers_names, &terms)?;

            this.execute(&pupils)?;
            // The checks draw the same for every pupil.
            *this.machine.random() = chance;
            this.execute(&teachers).map(drop)
        })
    }

    fn is_by_chance(&self, outline: &Outline, place: usize) -> bool {
        let mut named = outline.built_ins_behind(place);
        named.any(|name| self.library.natives_behind(name).any(|builtin| builtin.is(Tag::Random)))
    }

    /// The statements of the handout that draw on chance, with all that they need, and the variables
    /// that those make. All of them run, so that each draws what it does in a plain run.
    fn drawn_givens(&self, sheet: &Outline) -> Part {
        let all = |_: &str, _| true;
        let is_public =
            |part: &Part| part.places.iter().all(|&it| sheet.statements[it].mark == Mark::Plain);
        let draws = |&place: &usize| {
            !sheet.is_function(place)
                && !matches!(sheet.statements[place].kind, StatementKind::Exercise(_))
                && self.is_by_chance(sheet, place)
                && is_public(&sheet.part(&[place].into(), &NameSet::default(), all))
        };
        let mut places: Places = (0..sheet.statements.len()).filter(draws).collect();
        // A check after the last draw has no bearing on any given.
        while places
            .last()
            .is_some_and(|&last| matches!(sheet.statements[last].kind, StatementKind::Check(..)))
        {
            places.pop_last();
        }
        // `let top = deck.pop()` must not run a second time, so `top` is a given with `deck`.
        let mut givens = Part { places, names: NameSet::default() };
        while !givens.places.is_empty() {
            let is_made = |name: &str| {
                sheet
                    .makers(name)
                    .iter()
                    .any(|&it| givens.places.contains(&it) && !sheet.is_function(it))
            };
            let names: NameSet = sheet.names().filter(|name| is_made(name)).cloned().collect();
            let whole = sheet.part(&givens.places, &names, all);
            if !is_public(&whole) || (whole.places == givens.places && names == givens.names) {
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
        let mut names = Namespace::default();
        let options = Options { is_part: true, ..Options::default() };
        let statements = sheet.script(
            &sheet
                .part(&givens.places, &givens.names, |name, place| {
                    givens.places.contains(&place) || !givens.names.contains(name)
                })
                .places,
        );
        let module = self.compile(&sheet.source, &statements, &mut names, &options.into())?;
        self.execute(&module)?;
        self.forget_used_files();
        for (name, value) in
            self.values_in(&names).into_iter().filter(|it| givens.names.contains(&it.0))
        {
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
    ) -> Result<Places> {
        if let Some(missing) = asked.iter().filter(|name| work.declarers(name).is_empty()).min() {
            // A slip may be what hides it.
            work.check_syntax()?;
            let error = Error::new(format!("the file does not declare `{missing}`"));
            return Err(error.hint("keep the names that the handout has"));
        }
        let is_copied =
            |place: usize| drawn.places.iter().any(|&it| sheet.text(it) == work.text(place));
        let takes = |name: &str, place: usize| {
            !drawn.names.contains(name)
                || !(is_copied(place) || work.declarers(name).first() == Some(&place))
        };
        let places = work.part(&Places::new(), asked, takes).places;
        if !places.iter().any(|&place| self.is_by_chance(work, place)) {
            return Ok(places);
        }
        // An answer that is drawn at random follows the pupil's own `seed`.
        let is_seeding = |name: &std::rc::Rc<str>| matches!(self.library.get(name), Some(Entry::Native(it)) if it.is(Tag::Random) && it.usage == Usage::Effect);
        let seeds = |&place: &usize| {
            matches!(work.statements[place].kind, StatementKind::Expression(_))
                && work.needs[place].built_ins.iter().any(is_seeding)
                && !is_copied(place)
        };
        let seeds = (0..work.statements.len()).filter(seeds).collect();
        Ok(work.part(&seeds, asked, takes).places)
    }
}
