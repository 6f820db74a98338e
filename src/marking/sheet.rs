//! A sheet: its exercises, its hints and its hidden parts.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Runtime;
use crate::interp::Session;
use crate::limits;
use crate::math::sorting::StableSort;
use crate::report::{Error, Origin, Result, Sources, did_you_mean};
use crate::resolve::Outline;
use crate::syntax::ast::{self, Expr, ExprKind, Literal, Mark, Statement, StatementKind};

#[derive(Clone, Serialize, Deserialize)]
pub struct Document {
    /// As it is shown, since a path need not be Unicode.
    pub name: String,
    pub text: String,
}

impl Document {
    /// Under the same name, so that reports speak of the same file.
    pub fn with_text(&self, text: String) -> Self {
        Self { name: self.name.clone(), text }
    }

    pub fn origin(&self) -> Origin {
        Origin::File(PathBuf::from(&self.name))
    }

    pub fn outline(&self, runtime: &dyn Runtime, sources: &mut Sources) -> Result<Outline> {
        let source = sources.add(self.origin(), &self.text);
        limits::with_budget(runtime.budget(), || Outline::new(source, runtime.library()))
            .map_err(|error| error.with_sources(sources))
    }
}

pub struct Exercise<'a> {
    /// Among the statements of the sheet.
    pub place: usize,
    pub is_hidden: bool,
    pub written: &'a ast::Exercise,
}

impl Exercise<'_> {
    pub fn hints(&self) -> impl Iterator<Item = &str> {
        self.written.body.statements.iter().filter_map(|statement| match &statement.kind {
            StatementKind::Hint(hint) => Some(hint.as_str()),
            _ => None,
        })
    }
}

pub struct Sheet {
    pub document: Document,
    pub outline: Outline,
    pub sources: Sources,
}

impl Sheet {
    pub fn new(runtime: &dyn Runtime, document: Document) -> Result<Self> {
        let sheet = Self::beside(runtime, document, Sources::default())?;
        sheet.outline.check_syntax().map_err(|error| error.with_sources(&sheet.sources))?;
        Ok(sheet)
    }

    /// One that may have mistakes of syntax, and joins the sources of other texts.
    pub fn beside(runtime: &dyn Runtime, document: Document, mut sources: Sources) -> Result<Self> {
        let outline = document.outline(runtime, &mut sources)?;
        let sheet = Self { document, outline, sources };
        let mut forbidden =
            sheet.exercises().into_iter().flat_map(|exercise| &exercise.written.forbidden);
        if let Some(name) = forbidden.find(|name| runtime.library().get(&name.text).is_none()) {
            let error = Error::new(format!("there is no built-in `{}` to forbid", name.text));
            let hint = did_you_mean(&name.text, runtime.library().names());
            return Err(error.at(name.span).maybe_hint(hint).with_sources(&sheet.sources));
        }
        Ok(sheet)
    }

    /// The same sheet with another text.
    pub fn rewritten(&self, runtime: &dyn Runtime, text: String) -> Result<Self> {
        Self::beside(runtime, self.document.with_text(text), Sources::default())
    }

    /// A session that can run parts of the sheet, and shows nothing that they print.
    pub fn session(&self, runtime: &dyn Runtime, seed: u64) -> Session {
        let mut session =
            Session::new(runtime.library().clone(), runtime.quiet_host(), runtime.budget().clone());
        session.adopt(self.sources.clone(), seed);
        session
    }

    pub fn exercises(&self) -> Vec<Exercise<'_>> {
        let statements = self.outline.statements.iter().enumerate();
        let exercises = statements.filter_map(|(place, statement)| match &statement.kind {
            StatementKind::Exercise(written) => {
                Some(Exercise { place, is_hidden: statement.mark == Mark::Hidden, written })
            }
            _ => None,
        });
        exercises.collect()
    }

    /// The outermost statements that pass a test, at any depth, in order.
    pub fn find(&self, is_wanted: impl Fn(&Statement) -> bool) -> Vec<&Statement> {
        outermost(&self.outline.statements, is_wanted)
    }

    pub fn has_hidden_parts(&self) -> bool {
        !self.find(|statement| statement.mark == Mark::Hidden).is_empty()
    }

    /// Whether some answer still has a `???`.
    pub fn has_open_answers(&self) -> bool {
        let is_hole = |expr: &Expr| matches!(expr.kind, ExprKind::Literal(Literal::Hole));
        let answers = self.outline.statements.iter().filter(|it| it.mark == Mark::Answer);
        answers.flat_map(Statement::expressions).any(is_hole)
    }

    /// Whether an exercise has a `check`, itself or in the sheet's functions that it calls.
    pub fn has_checks(&self, exercise: &Exercise) -> bool {
        let statements = self.outline.script(&self.outline.exercise(exercise.place).places);
        // A name that the outline does not know is from a file in use, and may do the checking.
        let calls_out = self.outline.needs[exercise.place].is_refused;
        calls_out || !outermost(statements, is_check).is_empty()
    }

    /// Whether an exercise would pass whatever the pupil wrote, as in a handout whose telling
    /// checks are hidden.
    pub fn is_unchecked(&self, exercise: &Exercise) -> bool {
        let names = self.outline.exercise(exercise.place).names;
        let asks_nothing = names.is_disjoint(&self.outline.answers());
        !self.has_checks(exercise) || (asks_nothing && self.has_open_answers())
    }
}

pub fn is_check(statement: &Statement) -> bool {
    matches!(statement.kind, StatementKind::Check(..))
}

/// The outermost of these statements, or of those within them, that pass a test, in order.
pub fn outermost<'a>(
    statements: impl IntoIterator<Item = &'a Statement>,
    is_wanted: impl Fn(&Statement) -> bool,
) -> Vec<&'a Statement> {
    let mut found = Vec::new();
    let mut pending = Vec::from_iter(statements);
    while let Some(statement) = pending.pop() {
        if is_wanted(statement) {
            found.push(statement);
        } else {
            pending.extend(statement.inner_statements());
        }
    }
    found.stable_sort_by_key(|statement| statement.span.start);
    found
}
