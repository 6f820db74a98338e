//! Declaring names and looking them up.

use super::{FrameKind, Resolver};
use crate::interp::library::Entry;
use crate::interp::symbols::{Binding, Home, Role, VariableId};
use crate::report::{Error, Origin, Span, did_you_mean};
use crate::syntax::ast::Name;
use crate::syntax::{foreign_call, foreign_name};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Read,
    /// After a dot, where variables are passed over.
    Method,
    Change,
}

impl Resolver<'_> {
    /// What the innermost block has declared under this name.
    pub(super) fn in_this_block(&self, name: &Name) -> Option<VariableId> {
        self.scopes.last().map_or(&self.fresh, |scope| &scope.names).get(&name.text).copied()
    }

    pub(super) fn declare(&mut self, name: &Name, role: Role) -> VariableId {
        let home = match self.scopes.last() {
            Some(scope) => Home::Local { frame: scope.frame, block: scope.block },
            None => self.global_home(name),
        };
        let id = self.symbols.add(name, role, home);
        self.symbols[id].hides_built_in = self.library.get(&name.text).is_some();
        match self.scopes.last_mut() {
            Some(scope) => scope.names.insert(name.text.clone(), id),
            None => {
                self.resolution.touches_globals = true;
                self.fresh.insert(name.text.clone(), id);
                self.namespace.own.insert(name.text.clone(), id)
            }
        };
        self.resolution.bindings.insert(name.span.start, Binding::Declares(id));
        id
    }

    /// Code that already names a global must find the new one in the same slot.
    fn global_home(&mut self, name: &Name) -> Home {
        let is_public = matches!((&self.source.origin, self.library.get(&name.text)),
            (Origin::Library(this), Some(Entry::Scripted(file))) if file.name == *this);
        let known = if is_public {
            Some(self.library_variable(name))
        } else {
            self.namespace.own.get(&name.text).copied()
        };
        match known {
            Some(known) => self.symbols[known].home,
            None => self.symbols.new_global(),
        }
    }

    fn library_variable(&mut self, name: &Name) -> VariableId {
        if let Some(&known) = self.symbols.library.get(&name.text) {
            return known;
        }
        let home = self.symbols.new_global();
        let id = self.symbols.add(name, Role::Library, home);
        self.symbols.library.insert(name.text.clone(), id);
        id
    }

    /// The script's own meanings of a name, innermost first.
    pub(super) fn meanings(&self, name: &Name) -> impl Iterator<Item = VariableId> {
        let local = self.scopes.iter().rev().map(|scope| &scope.names).chain([&self.namespace.own]);
        let imported =
            self.namespace.imported.get(&name.text).and_then(|imported| imported.first());
        local.filter_map(|names| names.get(&name.text)).chain(imported).copied()
    }

    pub(super) fn look_up(&mut self, name: &Name, purpose: Purpose) -> Option<Binding> {
        let may_wait =
            self.options.is_interactive && self.in_function() && purpose != Purpose::Change;
        let found = self.meanings(name).find(|&id| match self.symbols[id].role {
            Role::Function { .. } => true,
            Role::Awaited => may_wait,
            _ => purpose != Purpose::Method,
        });
        let binding = match (found, self.library.get(&name.text)) {
            (Some(id), _) => {
                self.refuse_ambiguity(name, id);
                self.note_use(id, name.span);
                Binding::Variable(id)
            }
            (None, Some(entry)) if purpose != Purpose::Change => self.built_in(name, entry),
            (None, None)
                if may_wait
                    && foreign_name(&name.text).is_none()
                    && self.meanings(name).next().is_none() =>
            {
                let home = self.symbols.new_global();
                let id = self.symbols.add(name, Role::Awaited, home);
                self.namespace.own.insert(name.text.clone(), id);
                Binding::Variable(id)
            }
            _ => {
                let error = self.unknown(name, purpose);
                self.refuse(error);
                return None;
            }
        };
        self.resolution.bindings.insert(name.span.start, binding);
        Some(binding)
    }

    fn built_in(&mut self, name: &Name, entry: Entry) -> Binding {
        self.resolution.built_ins.push(name.clone());
        let bans = &self.options.bans;
        if let Some(forbidden) = bans.names.get(&name.text) {
            let also = if *forbidden == name.text {
                String::new()
            } else {
                format!(", and so `{}`", name.text)
            };
            let error =
                Error::new(format!("this exercise forbids `{forbidden}`{also}")).at(name.span);
            self.refuse(error.hint("the task is to manage without it"));
        }
        match entry {
            Entry::Native(builtin) => {
                let stand_in = bans.stand_ins.iter().find(|it| it.identifier == builtin.identifier);
                Binding::Native(stand_in.unwrap_or(builtin))
            }
            Entry::Scripted(file) => {
                self.resolution.library_files.push(file);
                Binding::Variable(self.library_variable(name))
            }
        }
    }

    fn refuse_ambiguity(&mut self, name: &Name, id: VariableId) {
        if self
            .namespace
            .imported
            .get(&name.text)
            .is_some_and(|imported| imported.len() > 1 && imported[0] == id)
        {
            let error = Error::new(format!("two of the files in use declare `{}`", name.text))
                .at(name.span);
            self.refuse(error.hint("rename it in one of them"));
        }
    }

    /// The frames that lie between a variable's declaration and here, outermost first.
    pub(super) fn crossed_frames(&self, id: VariableId) -> Vec<FrameKind> {
        let declared_in =
            if let Home::Local { frame, .. } = self.symbols[id].home { frame } else { 0 };
        self.frames[declared_in + 1..].iter().map(|frame| frame.kind).collect()
    }

    fn note_use(&mut self, id: VariableId, span: Span) {
        let crossed = self.crossed_frames(id);
        for kind in &crossed {
            if let FrameKind::Function(_, code) = *kind {
                self.symbols.mentions.entry(code).or_default().push((id, span));
            }
        }
        let home @ Home::Local { .. } = self.symbols[id].home else { return };
        let is_neighbor = match crossed.first() {
            Some(FrameKind::Function(Some(function), _)) => self.symbols[*function].home == home,
            Some(FrameKind::Function(None, _) | FrameKind::Consumed) => false,
            _ => return,
        };
        let variable = &mut self.symbols[id];
        variable.is_captured = true;
        variable.is_captured_early |= is_neighbor && variable.role == Role::Let;
    }

    fn unknown(&self, name: &Name, purpose: Purpose) -> Error {
        let text = &name.text;
        let error =
            Error::new(format!("unknown name `{text}`")).at(name.span).label("not declared");
        if self.errors.len() >= 20 {
            return error;
        }
        let coming = self.scopes.iter().rev().flat_map(|scope| &scope.coming).chain(&self.coming);
        if let Some(later) = coming
            .into_iter()
            .find(|later| later.text == *text && later.span.start > name.span.start)
        {
            return error
                .label("used here")
                .also(later.span, "declared here")
                .hint("move the `let` above its first use");
        }
        if purpose == Purpose::Method
            && self.meanings(name).any(|id| self.symbols[id].role != Role::Awaited)
        {
            return Error::new(format!(
                "`{text}` is a variable, and a dot calls only a `fn` or a built-in"
            ))
            .at(name.span)
            .hint(format!("write `{text}(x)`"));
        }
        let scopes = self.scopes.iter().map(|scope| &scope.names).chain([&self.namespace.own]);
        let declared = scopes
            .flatten()
            .filter(|(_, id)| self.symbols[**id].role != Role::Awaited)
            .map(|(name, _)| name);
        let own = declared.chain(self.namespace.imported.keys()).map(|name| &**name);
        let line = self.source.line_around(name.span.start as usize);
        let (before, after) = (
            &self.source.text[line.start..name.span.start as usize],
            &self.source.text[name.span.end as usize..line.end],
        );
        let hint = match purpose {
            Purpose::Change if after.trim_start().starts_with('=') && before.trim().is_empty() && after.len() < 100 => {
                Some(format!("a new variable needs `let`: write `let {text}{}`", after.trim_end()))
            }
            Purpose::Change => did_you_mean(text, own).or(Some(format!("declare it first, as in `let {text} = 0`"))),
            _ if before.ends_with('{') && after.starts_with([':', ',']) && foreign_name(text).is_none() => {
                Some(format!("keys and members are expressions; a string needs its quotes: `\"{text}\"`"))
            }
            _ => foreign_call(before, text, after)
                .or_else(|| foreign_name(text).map(str::to_owned))
                .or_else(|| did_you_mean(text, own.chain(self.library.names().map(|name| name as &str))))
                .or_else(|| {
                    let mut inner = self.resolution.bindings.values().filter_map(|binding| match binding {
                        Binding::Declares(id) => Some(&self.symbols[*id].name),
                        _ => None,
                    });
                    let is_ended = inner.any(|other| other.text == *text && other.span.start < name.span.start);
                    is_ended.then(|| {
                        format!(
                            "a variable ends with its block; declare `{text}` before the block, and assign to it inside"
                        )
                    })
                }),
        };
        error.maybe_hint(hint)
    }
}
