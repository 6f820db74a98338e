//! Declarations and changes that the rules of scope refuse.

use rustc_hash::FxHashMap;

use super::{Binder, FrameKind};
use crate::report::{Error, Hint, Span};
use crate::resolve::symbols::{Role, Storage, VariableId};
use crate::syntax::ast::{Expr, ExprKind, Name, Place};

impl Binder<'_> {
    pub(super) fn refuse_duplicate(&mut self, name: &Name, duplicate: VariableId) {
        let error = Error::new(format!("`{}` is declared twice in one block", name.text))
            .at(name.span)
            .also(self.symbols[duplicate].name.span, "and here")
            .hint("give one of them another name");
        self.refuse(error);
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

    pub(super) fn refuse_shadowing(&mut self, name: &Name, value: &Expr) {
        if self.scopes.is_empty() {
            return;
        }
        let Some(outer) = self.candidates(name).next() else { return };
        let variable = &self.symbols[outer];
        let is_own_global = !self.in_exercise && self.namespace.own.get(&name.text) == Some(&outer);
        let is_near = self.crossed_frames(outer).is_empty()
            && (matches!(variable.storage, Storage::Local { .. }) || is_own_global);
        let is_copy = matches!(&value.kind, ExprKind::Name(source) if source.text == name.text);
        let is_mistake = match variable.role {
            Role::Let => true,
            // `let x = x` is the way to get a copy that can be changed.
            Role::Parameter | Role::Loop => !is_copy,
            _ => false,
        };
        if !is_near || !is_mistake {
            return;
        }
        let text = &name.text;
        let value = self.resolver.quote(value.span);
        let mut hint = Hint::new(format!(
            "write `{text} = {value}` to change that one, or choose another name"
        ));
        let before = &self.resolver.source.text[..name.span.range().start];
        if let Some(before_let) = before.trim_end().strip_suffix("let") {
            hint = hint.correcting(Span::new(name.span.source, before_let.len()..before.len()), "");
        }
        let error = Error::new(format!("this `let` would hide the `{text}` outside its block"))
            .at(name.span)
            .also(variable.name.span, "declared here")
            .hint(hint);
        self.refuse(error);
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
                    "change the collection by index, as in `xs[i][1] = 0`, \
                     or write `let {name} = {name}` first for a local copy"
                ),
            ),
            _ => return,
        };
        let declaration = self.symbols[id].name.span;
        let error = Error::new(message).at(place.span).also(declaration, "declared here");
        self.refuse(error.hint(hint));
    }
}
