//! What an exercise's `forbid:` keeps from a pupil's work.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::symbols::{Role, Symbols};
use super::tree::{Expr, ExprKind, Program};
use super::walk::Node;
use crate::report::Error;
use crate::value::Builtin;

#[derive(Default)]
pub struct Bans {
    /// Built-ins that it may not name, each with the name in `forbid:` that rules it out.
    pub names: FxHashMap<Rc<str>, Rc<str>>,
    /// What it gets in place of the built-ins of these names.
    pub substitutes: &'static [Builtin],
}

/// The name of the built-in that an expression is, whether it is written in Rust or in Rec.
pub fn built_in_name<'a>(expr: &'a Expr, symbols: &Symbols) -> Option<&'a str> {
    match &expr.kind {
        ExprKind::Builtin(builtin) => Some(builtin.name()),
        ExprKind::Variable(it) if symbols[it.id].role == Role::Library => Some(&it.name.text),
        _ => None,
    }
}

impl Bans {
    pub(super) fn stand_in(&self, builtin: &'static Builtin) -> &'static Builtin {
        self.substitutes.iter().find(|it| it.identifier == builtin.identifier).unwrap_or(builtin)
    }

    pub(super) fn violations(&self, program: &Program, symbols: &Symbols) -> Vec<Error> {
        if self.names.is_empty() {
            return Vec::new();
        }
        let mut violations = Vec::new();
        for top in &program.statements {
            Node::Statement(&top.statement).walk(&mut |node| {
                let Node::Expr(expr) = node else { return };
                let Some(name) = built_in_name(expr, symbols) else { return };
                let Some(forbidden) = self.names.get(name) else { return };
                let also =
                    if **forbidden == *name { String::new() } else { format!(", and so `{name}`") };
                let error = Error::new(format!("this exercise forbids `{forbidden}`{also}"));
                violations.push(error.at(expr.span).hint("the task is to manage without it"));
            });
        }
        violations
    }
}
