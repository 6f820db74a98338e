//! Declaring names and looking them up.

use super::{Binder, FrameKind};
use crate::report::{Error, Origin, did_you_mean};
use crate::resolve::library::Entry;
use crate::resolve::symbols::{Home, Role, Symbol, VariableId};
use crate::resolve::tree::{ExprKind, Mention, Variable};
use crate::syntax::ast::Name;
use crate::syntax::{foreign_call, foreign_name};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Read,
    /// After a dot, where variables are passed over.
    Method,
    Change,
}

impl Binder<'_> {
    /// What the innermost block has declared under this name.
    pub(super) fn in_this_block(&self, name: &Name) -> Option<VariableId> {
        self.scopes.last().map_or(&self.fresh, |scope| &scope.names).get(&name.text).copied()
    }

    pub(super) fn declare(&mut self, name: &Name, role: Role) -> Variable {
        let home = match self.scopes.last() {
            Some(scope) => Home::Local { frame: self.frames.len() - 1, scope: scope.number },
            None => self.global_home(name),
        };
        let id = self.symbols.add(name, role, home);
        self.symbols[id].hides_built_in = self.setting.library.get(&name.text).is_some();
        match self.scopes.last_mut() {
            Some(scope) => scope.names.insert(name.text.clone(), id),
            None => {
                self.touches_globals = true;
                self.fresh.insert(name.text.clone(), id);
                self.namespace.own.insert(name.text.clone(), id)
            }
        };
        Variable::new(id, name)
    }

    /// Code that already names a global must find the new one in the same slot.
    fn global_home(&mut self, name: &Name) -> Home {
        let is_public = matches!((&self.setting.source.origin, self.setting.library.get(&name.text)),
            (Origin::Library(this), Some(Entry::Scripted(file))) if file.name == *this);
        let known = if is_public {
            Some(self.library_variable(name))
        } else {
            self.namespace.own.get(&name.text).copied()
        };
        match known {
            Some(known) => self.symbols[known].home,
            None => self.symbols.next_global(),
        }
    }

    fn library_variable(&mut self, name: &Name) -> VariableId {
        if let Some(&known) = self.symbols.library.get(&name.text) {
            return known;
        }
        let home = self.symbols.next_global();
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

    pub(super) fn look_up(&mut self, name: &Name, purpose: Purpose) -> ExprKind {
        let may_wait =
            self.setting.options.is_interactive && self.in_function() && purpose != Purpose::Change;
        let found = self.meanings(name).find(|&id| match self.symbols[id].role {
            Role::Function { .. } => true,
            Role::Awaited => may_wait,
            _ => purpose != Purpose::Method,
        });
        match (found, self.setting.library.get(&name.text)) {
            (Some(id), _) => {
                self.refuse_ambiguity(name, id);
                self.mention(id, name)
            }
            (None, Some(entry)) if purpose != Purpose::Change => self.built_in(name, entry),
            (None, None)
                if may_wait
                    && foreign_name(&name.text).is_none()
                    && self.meanings(name).next().is_none() =>
            {
                let home = self.symbols.next_global();
                let id = self.symbols.add(name, Role::Awaited, home);
                self.namespace.own.insert(name.text.clone(), id);
                self.mention(id, name)
            }
            _ => {
                let error = self.unknown(name, purpose);
                self.refuse(error);
                ExprKind::Unknown
            }
        }
    }

    fn built_in(&mut self, name: &Name, entry: Entry) -> ExprKind {
        match entry {
            Entry::Native(builtin) => {
                ExprKind::Builtin(self.setting.options.bans.stand_in(builtin))
            }
            Entry::Scripted(file) => {
                self.library_files.push(file);
                ExprKind::Variable(Variable::new(self.library_variable(name), name))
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

    /// Notes the use in each frame that it reaches out of.
    fn mention(&mut self, id: VariableId, name: &Name) -> ExprKind {
        let crossed = self.crossed_frames(id);
        let Symbol { role, home, .. } = self.symbols[id];
        for frame in self.frames.iter_mut().rev().take(crossed.len()).rev() {
            match role {
                Role::Function { .. } => frame.calls.push(id),
                // It has a copy, which never changes.
                Role::Let | Role::Parameter | Role::Loop if frame.kind == FrameKind::Lazy => {}
                _ => frame.reads.push(Mention { id, span: name.span }),
            }
        }
        if let Some(FrameKind::Function(function)) =
            crossed.into_iter().find(|&it| it != FrameKind::Consumed)
        {
            let is_neighbor = function.is_some_and(|function| self.symbols[function].home == home);
            let symbol = &mut self.symbols[id];
            symbol.is_captured = true;
            symbol.is_captured_early |= is_neighbor && role == Role::Let;
        }
        ExprKind::Variable(Variable::new(id, name))
    }

    fn unknown(&self, name: &Name, purpose: Purpose) -> Error {
        let text = &name.text;
        let error =
            Error::new(format!("unknown name `{text}`")).at(name.span).label("not declared");
        if self.mistakes.len() >= 20 {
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
        let line = self.setting.source.line_around(name.span.start as usize);
        let (before, after) = (
            &self.setting.source.text[line.start..name.span.start as usize],
            &self.setting.source.text[name.span.end as usize..line.end],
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
                .or_else(|| did_you_mean(text, own.chain(self.setting.library.names().map(|name| name as &str))))
                .or_else(|| {
                    let is_earlier = |other: &Name| {
                        other.text == *text && other.span.source == name.span.source && other.span.start < name.span.start
                    };
                    let is_ended = self.symbols.iter().any(|other| is_earlier(&other.name));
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
