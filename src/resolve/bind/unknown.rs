//! The error for a name that nothing declares, with the likeliest remedy.

use super::Binder;
use super::names::Purpose;
use crate::report::{Error, did_you_mean};
use crate::resolve::symbols::Role;
use crate::syntax::ast::Name;
use crate::syntax::{foreign_call, foreign_name};

/// A hint searches all the names, and only the first few errors are shown.
const MAX_HINTS: usize = 20;

impl Binder<'_> {
    pub(super) fn unknown(&self, name: &Name, purpose: Purpose) -> Error {
        let text = &name.text;
        let error =
            Error::new(format!("unknown name `{text}`")).at(name.span).label("not declared");
        if self.mistakes.len() >= MAX_HINTS {
            return error;
        }
        if let Some(later) = self.later_declaration(name) {
            return error
                .label("used here")
                .also(later.span, "declared here")
                .hint("move the `let` above its first use");
        }
        if purpose == Purpose::Method
            && self.candidates(name).any(|id| self.symbols[id].role != Role::Forward)
        {
            let message =
                format!("`{text}` is a variable, and a dot calls only a `fn` or a built-in");
            return Error::new(message).at(name.span).hint(format!("write `{text}(x)`"));
        }
        match purpose {
            Purpose::Change => error.hint(self.hint_for_change(name)),
            Purpose::Read | Purpose::Method => error.maybe_hint(self.hint_for_read(name)),
        }
    }

    fn later_declaration(&self, name: &Name) -> Option<&Name> {
        let local = self.scopes.iter().rev().flat_map(|scope| &scope.lets);
        let mut lets = local.chain(&self.lets);
        lets.find(|later| later.text == name.text && later.span.start > name.span.start)
    }

    fn hint_for_change(&self, name: &Name) -> String {
        let text = &name.text;
        let (before, after) = self.line_beside(name);
        let is_assignment = before.trim().is_empty() && after.trim_start().starts_with('=');
        if is_assignment && after.len() < 100 {
            return format!("a new variable needs `let`: write `let {text}{}`", after.trim_end());
        }
        did_you_mean(text, self.visible_names())
            .unwrap_or_else(|| format!("declare it first, as in `let {text} = 0`"))
    }

    fn hint_for_read(&self, name: &Name) -> Option<String> {
        let text = &name.text;
        let (before, after) = self.line_beside(name);
        let foreign = foreign_name(text);
        if foreign.is_none() && before.ends_with('{') && after.starts_with([':', ',']) {
            return Some(format!(
                "keys and members are expressions; a string needs its quotes: `\"{text}\"`"
            ));
        }
        let built_ins = self.resolver.library.names().map(|name| name as &str);
        foreign_call(before, text, after)
            .or_else(|| foreign.map(str::to_owned))
            .or_else(|| did_you_mean(text, self.visible_names().chain(built_ins)))
            .or_else(|| self.hint_for_ended_scope(name))
    }

    fn hint_for_ended_scope(&self, name: &Name) -> Option<String> {
        let text = &name.text;
        let is_earlier = |other: &Name| {
            other.text == *text
                && other.span.source == name.span.source
                && other.span.start < name.span.start
        };
        if !self.symbols.iter().any(|other| is_earlier(&other.name)) {
            return None;
        }
        Some(format!(
            "a variable ends with its block; \
             declare `{text}` before the block, and assign to it inside"
        ))
    }

    /// The script's own names that are in scope.
    fn visible_names(&self) -> impl Iterator<Item = &str> {
        let scopes = self.scopes.iter().map(|scope| &scope.names).chain([&self.namespace.own]);
        let declared = scopes.flatten().filter(|(_, id)| self.symbols[**id].role != Role::Forward);
        let names = declared.map(|(name, _)| name).chain(self.namespace.imported.keys());
        names.map(|name| &**name)
    }

    /// The text of a name's line, before it and after it.
    fn line_beside(&self, name: &Name) -> (&str, &str) {
        let source = self.resolver.source;
        let name = name.span.range();
        let line = source.line_around(name.start);
        (&source.text[line.start..name.start], &source.text[name.end..line.end])
    }
}
