//! Partial marks: each check of an exercise is run alone, with just the statements that it needs.
//!
//! So an error, a hole or an endless loop costs only the checks that meet it. It is run so for
//! every pupil, since the whole exercise would draw other random numbers. The statements are found
//! by a backward slice on names (Weiser, "Program Slicing", 1984).

use rustc_hash::FxHashSet;

use super::sheet::{Exercise, Sheet, is_check, outermost};
use crate::syntax::ast::{Expr, ExprKind, Statement, StatementKind};
use crate::syntax::tokens::{Kind, changed_names, scan};

/// Into how many equal shares the points of an exercise fall.
pub fn shares(sheet: &Sheet, exercise: &Exercise) -> usize {
    if exercise.written.is_partial { Body { sheet, exercise }.checks().len().max(1) } else { 1 }
}

/// The sheet's text with all that one check does not need made blank, so that no place moves.
pub fn with_one_check(sheet: &Sheet, exercise: &Exercise, check: usize) -> String {
    let body = Body { sheet, exercise };
    let checks = body.checks();
    let mut text = sheet.outline.source.text.clone();
    let Some(wanted) = checks.get(check) else { return text };
    // `check stack.pop() == 3` prepares the check after it.
    let is_idle = |other: &&Statement| other.span != wanted.span && body.changes(other).is_empty();
    let idle = checks.iter().copied().filter(is_idle);
    for statement in idle.chain(body.needless_for(wanted, &checks)) {
        let range = statement.span.range();
        let blank = |byte| if byte == b'\n' { '\n' } else { ' ' };
        let blanks: String = text[range.clone()].bytes().map(blank).collect();
        text.replace_range(range, &blanks);
    }
    text
}

struct Body<'a> {
    sheet: &'a Sheet,
    exercise: &'a Exercise<'a>,
}

/// The name of the function that a statement calls for its effect.
fn called(statement: &Statement) -> Option<&str> {
    let StatementKind::Expression(expr) = &statement.kind else { return None };
    match &expr.kind {
        ExprKind::Call(callee, _) if let ExprKind::Name(name) = &callee.kind => Some(&name.text),
        ExprKind::Method(name, _) => Some(&name.text),
        _ => None,
    }
}

fn is_if(statement: &Statement) -> bool {
    matches!(statement.kind, StatementKind::Expression(Expr { kind: ExprKind::If(..), .. }))
}

fn is_declaration(statement: &Statement) -> bool {
    matches!(statement.kind, StatementKind::Let(..) | StatementKind::Function(_))
}

/// Those that pass a test, but for any within a function, which need never run.
fn running<'a>(
    statements: impl IntoIterator<Item = &'a Statement>,
    is_wanted: impl Fn(&Statement) -> bool,
) -> Vec<&'a Statement> {
    let mut found = outermost(statements, |it| is_declaration(it) || is_wanted(it));
    found.retain(|statement| !is_declaration(statement));
    found
}

impl<'a> Body<'a> {
    fn statements(&self) -> &'a [Statement] {
        &self.exercise.written.body.statements
    }

    /// Each `check` as it is written, and each call of a function that checks. An `if` with any of
    /// those is one, or the branch that is not taken would pass for nothing.
    fn checks(&self) -> Vec<&'a Statement> {
        let is_checking_call = |it: &Statement| called(it).is_some_and(|it| self.does_check(it));
        let checks = |it: &Statement| is_check(it) || is_checking_call(it);
        running(self.statements(), |it| {
            checks(it) || (is_if(it) && !running([it], checks).is_empty())
        })
    }

    fn does_check(&self, function: &str) -> bool {
        let outline = &self.sheet.outline;
        let declares = |it: &&Statement| it.declared().iter().any(|it| &*it.text == function);
        if let Some(local) = self.statements().iter().find(declares) {
            return !outermost([local], is_check).is_empty();
        }
        let declarers = outline.declarers(function);
        if declarers.is_empty() {
            // One that is not built in is from a file in use, and may do the checking.
            return !outline.needs[self.exercise.place].built_ins.contains(function);
        }
        let part = outline.whole_part(&declarers.iter().copied().collect());
        !outermost(outline.script(&part), is_check).is_empty()
    }

    fn text(&self, statement: &Statement) -> &'a str {
        self.sheet.outline.source.slice(statement.span)
    }

    fn changes(&self, statement: &Statement) -> Vec<&'a str> {
        changed_names(&scan(self.text(statement))).map(|name| name.text).collect()
    }

    fn mentions(&self, statement: &Statement) -> impl Iterator<Item = &'a str> + use<'a> {
        let tokens = scan(self.text(statement)).into_iter();
        tokens.filter(|token| token.kind == Kind::Name).map(|token| token.text)
    }

    /// Whether it may change what the sheet's functions see, as `seed(1)` does.
    fn has_outer_effect(&self, statement: &Statement, checks: &[&Statement]) -> bool {
        let is_outer = |name: &&str| !self.sheet.outline.declarers(name).is_empty();
        let has_effect = |inner: &Statement| {
            called(inner).is_some_and(|function| function != "print")
                && !checks
                    .iter()
                    .any(|check| check.span.range().contains(&inner.span.range().start))
        };
        self.changes(statement).iter().any(is_outer) || !running([statement], has_effect).is_empty()
    }

    /// The statements of the exercise that have no bearing on one of its checks.
    fn needless_for(&self, wanted: &Statement, checks: &[&Statement]) -> Vec<&'a Statement> {
        let mut needless: Vec<_> = self.statements().iter().collect();
        let mut names = FxHashSet::default();
        loop {
            let bears = |statement: &&Statement| {
                let is_named = |name: &str| names.contains(name);
                let is_declared = statement.declared().iter().any(|name| is_named(&name.text));
                if statement.span.start > wanted.span.start {
                    // A function is visible in its whole block.
                    return is_declared && matches!(statement.kind, StatementKind::Function(_));
                }
                statement.span.end >= wanted.span.end
                    || is_declared
                    || self.changes(statement).into_iter().any(is_named)
                    || self.has_outer_effect(statement, checks)
            };
            let Some(next) = needless.iter().position(bears) else { return needless };
            names.extend(self.mentions(needless.remove(next)));
        }
    }
}
