//! `given let`: values that are worked out once, and from then on stand in the sheet as literals.
//!
//! A variable that is drawn at random on the way to a given, and that the sheet also uses
//! elsewhere, is kept with it. Otherwise a hidden solution would be drawn anew for marking, and no
//! longer fit the clues that were handed out.

use std::collections::BTreeMap;

use super::sheet::Sheet;
use super::{Runtime, SEED, label};
use crate::math::random::Random;
use crate::render::grid::board_text;
use crate::report::{Error, Result};
use crate::resolve::{NameSet, Outline, StatementSet};
use crate::syntax::ast::{Mark, Statement, StatementKind};
use crate::syntax::tokens::{Kind, scan};
use crate::value::source::has_literal;
use crate::value::{Cx, Value, data, repr};

/// Each name with its literal.
pub type Givens = BTreeMap<String, String>;

#[derive(Clone, Copy)]
pub enum Draw {
    /// The same in every run, unless the sheet calls `seed` with another number.
    Common,
    /// For one pupil, from this seed.
    Own(u64),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// Every other statement stays on its line, so a report points to the teacher's file.
    SameLines,
    /// A board has a line for each row.
    Readable,
}

/// A sheet, and those of its statements whose values are kept.
pub struct Template<'a> {
    runtime: &'a dyn Runtime,
    sheet: &'a Sheet,
    kept: StatementSet,
}

fn marked_given(outline: &Outline) -> StatementSet {
    let is_given = |&index: &usize| outline.statements[index].mark == Mark::Given;
    (0..outline.statements.len()).filter(is_given).collect()
}

/// The statements that some others need, where those of `literals` need nothing.
fn needed_by(outline: &Outline, roots: &StatementSet, literals: &StatementSet) -> StatementSet {
    outline.part(roots, &NameSet::default(), |_, index| !literals.contains(&index)).places
}

/// Whether it may reach a file in use, which the outline cannot see into.
fn calls_out(outline: &Outline, index: usize) -> bool {
    outline.needs_behind(index).any(|needs| needs.is_refused)
}

/// The sheet with its common givens, if they are drawn at random.
pub fn settled(runtime: &dyn Runtime, sheet: Sheet, layout: Layout) -> Result<Sheet> {
    let outline = &sheet.outline;
    let behind = outline.whole_part(&marked_given(outline));
    let may_draw = |index| outline.is_random(index, runtime.library()) || calls_out(outline, index);
    if !behind.into_iter().any(may_draw) {
        return Ok(sheet);
    }
    let template = Template::new(runtime, &sheet)?;
    template.filled(&template.draw(&Givens::new(), Draw::Common)?, layout)
}

impl<'a> Template<'a> {
    pub fn new(runtime: &'a dyn Runtime, sheet: &'a Sheet) -> Result<Self> {
        let outline = &sheet.outline;
        let mut template = Self { runtime, sheet, kept: marked_given(outline) };
        let behind = outline.whole_part(&template.kept);
        let is_used_anyway = |index: &usize| {
            let mark = outline.statements[*index].mark;
            mark != Mark::Given && (mark != Mark::Hidden || !behind.contains(index))
        };
        let roots = (0..outline.statements.len()).filter(is_used_anyway).collect();
        let elsewhere = needed_by(outline, &roots, &template.kept);
        let shared: Vec<_> = behind.intersection(&elsewhere).copied().collect();
        for &index in &shared {
            if template.is_drawn(index) {
                template.kept.insert(index);
            }
        }
        template.refuse_changes(&shared).map_err(|error| error.with_sources(&sheet.sources))?;
        Ok(template)
    }

    fn is_drawn(&self, index: usize) -> bool {
        let outline = &self.sheet.outline;
        if outline.is_function(index) {
            return false;
        }
        outline.is_random(index, self.runtime.library())
            || (calls_out(outline, index) && self.is_seen_to_draw(index))
    }

    /// A mistake in it is left for the real run to report.
    fn is_seen_to_draw(&self, index: usize) -> bool {
        let outline = &self.sheet.outline;
        let mut session = self.sheet.session(self.runtime, SEED);
        let next = session
            .run_part(outline, &outline.whole_part(&[index].into()))
            .and_then(|_| session.with_context(|cx| Ok(cx.random().bits())));
        next.is_ok_and(|next| next != Random::new(SEED).bits())
    }

    fn statement(&self, index: usize) -> &'a Statement {
        &self.sheet.outline.statements[index]
    }

    /// A literal can stand only for a variable that is set once, by a `let` that does no more.
    fn refuse_changes(&self, shared: &[usize]) -> Result<()> {
        let outline = &self.sheet.outline;
        let advice = "make each given in one step, as `given let x = make()` with a `hidden fn`";
        for &index in &self.kept {
            let statement = self.statement(index);
            if !matches!(statement.kind, StatementKind::Let(..)) || statement.mark == Mark::Answer {
                let error = Error::new("a given depends on what this draws, which cannot be kept");
                return Err(error.at(statement.span).hint(advice));
            }
        }
        for &index in self.kept.iter().chain(shared) {
            for name in self.statement(index).declared() {
                let mut others = outline.producers(&name.text);
                others.retain(|&other| other != index);
                let is_kept = self.kept.contains(&index);
                if let Some(&other) = others.iter().find(|it| is_kept || self.kept.contains(it)) {
                    let message = format!("this changes `{}`, which a handout must fix", name.text);
                    return Err(Error::new(message).at(self.statement(other).span).hint(advice));
                }
            }
        }
        Ok(())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        let declared = self.kept.iter().flat_map(|&index| self.statement(index).declared());
        declared.map(|name| &*name.text)
    }

    /// For each name that is kept, a checksum of all the code that makes it.
    pub fn recipes(&self) -> impl Iterator<Item = (&str, String)> {
        let outline = &self.sheet.outline;
        self.names().map(|name| {
            let part = outline.whole_part(&outline.declarers(name).iter().copied().collect());
            let code = part.into_iter().flat_map(|index| scan(outline.text(index)));
            let code = code.filter(|token| !matches!(token.kind, Kind::Comment | Kind::Newline));
            (name, label::checksum(&code.map(|token| token.text).collect::<Vec<_>>().join(" ")))
        })
    }

    pub fn has_givens(&self) -> bool {
        !self.kept.is_empty()
    }

    /// The statements for which these givens have every value.
    fn filled_by(&self, givens: &Givens) -> StatementSet {
        let is_filled = |index: &usize| {
            self.statement(*index).declared().iter().all(|name| givens.contains_key(&*name.text))
        };
        self.kept.iter().copied().filter(is_filled).collect()
    }

    /// The sheet's text with these literals. Every other statement stays on its line.
    pub fn text(&self, givens: &Givens) -> String {
        self.text_with(givens, |replaced| "\n".repeat(replaced.matches('\n').count()))
    }

    fn text_with(&self, givens: &Givens, padding: impl Fn(&str) -> String) -> String {
        let mut text = self.sheet.outline.source.text.clone();
        for &index in self.filled_by(givens).iter().rev() {
            let statement = self.statement(index);
            let names: Vec<_> = statement.declared().iter().map(|name| &*name.text).collect();
            let literals: Vec<_> = names.iter().map(|&name| givens[name].as_str()).collect();
            let mark = match statement.mark {
                Mark::Given => "given ",
                Mark::Hidden => "hidden ",
                Mark::Plain | Mark::Answer => "",
            };
            let binding = match names.len() {
                1 => format!("{} = {}", names[0], literals[0]),
                _ => format!("[{}] = [{}]", names.join(", "), literals.join(", ")),
            };
            let padding = padding(self.sheet.outline.text(index));
            text.replace_range(statement.span.range(), &format!("{mark}let {binding}{padding}"));
        }
        text
    }

    /// The sheet with these literals.
    pub fn filled(&self, givens: &Givens, layout: Layout) -> Result<Sheet> {
        let filled = self.sheet.rewritten(self.runtime, self.text(givens))?;
        if layout == Layout::SameLines {
            return Ok(filled);
        }
        let in_rows = |cx: Cx, value: Value| match value {
            Value::Board(board) if has_literal(&board) => Ok(board_text(&board)?),
            _ => literal(cx, value),
        };
        let laid_out = self.work_out(&filled, &self.kept, SEED, in_rows)?;
        self.sheet.rewritten(self.runtime, self.text_with(&laid_out, |_| String::new()))
    }

    /// `earlier` with the givens that it lacks.
    pub fn draw(&self, earlier: &Givens, draw: Draw) -> Result<Givens> {
        let outline = &self.sheet.outline;
        let filled = self.filled_by(earlier);
        let mut roots = &self.kept - &filled;
        if roots.is_empty() {
            return Ok(earlier.clone());
        }
        self.refuse_second_draw(earlier, &roots)?;
        let seed = match draw {
            Draw::Own(seed) => seed,
            Draw::Common => {
                let is_seeding = |&index: &usize| outline.is_seeding(index, self.runtime.library());
                roots.extend((0..outline.statements.len()).filter(is_seeding));
                SEED
            }
        };
        let mut givens =
            self.work_out(&self.filled(earlier, Layout::SameLines)?, &roots, seed, literal)?;
        givens.extend(earlier.clone());
        Ok(givens)
    }

    /// A new given cannot come from a draw that an old one came from, unless that was kept.
    fn refuse_second_draw(&self, earlier: &Givens, new: &StatementSet) -> Result<()> {
        let outline = &self.sheet.outline;
        let is_old = |index: &usize| {
            self.statement(*index).declared().iter().any(|name| earlier.contains_key(&*name.text))
        };
        let behind_old = outline.whole_part(&self.kept.iter().copied().filter(is_old).collect());
        let behind_new = needed_by(outline, new, &self.filled_by(earlier));
        let Some(&again) = behind_old.intersection(&behind_new).find(|&&it| self.is_drawn(it))
        else {
            return Ok(());
        };
        Err(Error::new("this would be drawn again, and not fit the givens that are handed out")
            .at(self.statement(again).span)
            .hint("undo the change to the sheet, or hand it out afresh into another folder")
            .with_sources(&self.sheet.sources))
    }

    /// Runs what the `roots` need, and writes out those of the values that are kept.
    fn work_out(
        &self,
        sheet: &Sheet,
        roots: &StatementSet,
        seed: u64,
        write: impl Fn(Cx, Value) -> Result<String>,
    ) -> Result<Givens> {
        let mut session = sheet.session(self.runtime, seed);
        let variables = session.run_part(&sheet.outline, &sheet.outline.whole_part(roots))?;
        let mut givens = Givens::new();
        for (name, value) in variables {
            if self.names().any(|kept| kept == &*name) {
                let span = sheet.outline.statements[sheet.outline.declarers(&name)[0]].span;
                let text = session.with_context(|cx| write(cx, value).map_err(|it| it.at(span)))?;
                givens.insert(name.to_string(), text);
            }
        }
        Ok(givens)
    }
}

fn literal(cx: Cx, value: Value) -> Result<String> {
    if let Value::Range(_) = value {
        return Ok(repr(&value)?);
    }
    let data = data::to_data(cx, value).map_err(|error| {
        error.hint(
            "a given is written out as a literal; give the board or the numbers, \
             and make the puzzle from them in a plain `let`",
        )
    })?;
    Ok(repr(&data)?)
}
