//! Declarations and changes that the rules of scope refuse.

use rustc_hash::FxHashMap;

use super::{Binder, FrameKind};
use crate::report::Error;
use crate::resolve::symbols::{Home, Role, VariableId};
use crate::syntax::ast::{Expr, ExprKind, Name, Place};

impl Binder<'_> {
    pub(super) fn refuse_twin(&mut self, name: &Name, twin: VariableId) {
        let error =
            Error::new(format!("`{}` is declared twice in one block", name.text)).at(name.span);
        self.refuse(
            error
                .also(self.symbols[twin].name.span, "and here")
                .hint("give one of them another name"),
        );
    }

    pub(super) fn refuse_repeats(&mut self, places: &[&Place]) {
        let mut seen = FxHashMap::default();
        for Place { name, .. } in places {
            if let Some(first) = seen.insert(&name.text, name.span) {
                let error = Error::new(format!("`{}` is named twice here", name.text))
                    .at(name.span)
                    .also(first, "first here");
                self.refuse(error.hint("give each its own name; `_` ignores a value"));
            }
        }
    }

    pub(super) fn refuse_hiding(&mut self, name: &Name, value: &Expr) {
        let Some(outer) = self.meanings(name).next().filter(|_| !self.scopes.is_empty()) else {
            return;
        };
        let variable = &self.symbols[outer];
        let is_own_global = !self.in_exercise && self.namespace.own.get(&name.text) == Some(&outer);
        let is_near = self.crossed_frames(outer).is_empty()
            && (matches!(variable.home, Home::Local { .. }) || is_own_global);
        let is_copy = matches!(&value.kind, ExprKind::Name(source) if source.text == name.text);
        if is_near
            && (variable.role == Role::Let
                || (matches!(variable.role, Role::Parameter | Role::Loop) && !is_copy))
        {
            let error =
                Error::new(format!("this `let` would hide the `{}` outside its block", name.text))
                    .at(name.span)
                    .also(variable.name.span, "declared here")
                    .hint(format!(
                        "write `{} = {}` to change that one, or choose another name",
                        name.text,
                        self.setting.quote(value.span)
                    ));
            self.refuse(error);
        }
    }

    pub(super) fn refuse_lost_change(&mut self, place: &Place, id: VariableId, is_within: bool) {
        let name = &place.name.text;
        let (message, hint) = match self.symbols[id].role {
            Role::Function { .. } | Role::Library => (
                format!("`{name}` is a function, and cannot be changed"),
                "give the variable another name".to_owned(),
            ),
            _ if self.crossed_frames(id).contains(&FrameKind::Lazy) => (
                format!("a lazy comprehension has only a copy of `{name}`, so it cannot change it"),
                "put the comprehension in `[...]`, or use a `for` loop".to_owned(),
            ),
            Role::Parameter if is_within => (
                format!("`{name}` is a copy, so the caller would not see this change"),
                format!("write `let {name} = {name}` first to change a local copy, and return it"),
            ),
            Role::Loop if is_within => (
                format!("`{name}` is a copy, so the collection would not change"),
                format!(
                    "change the collection by index, as in `xs[i][1] = 0`, or write `let {name} = {name}` first for a local copy"
                ),
            ),
            _ => return,
        };
        self.refuse(
            Error::new(message)
                .at(place.span)
                .also(self.symbols[id].name.span, "declared here")
                .hint(hint),
        );
    }
}
