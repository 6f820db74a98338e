//! Declaring names and looking them up.

use super::{Binder, FrameKind};
use crate::report::{Error, Origin};
use crate::resolve::library::Entry;
use crate::resolve::symbols::{Role, Storage, Symbol, VariableId};
use crate::resolve::tree::{ExprKind, Reference, Variable};
use crate::syntax::ast::Name;
use crate::syntax::foreign_name;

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
        self.scopes.last().map_or(&self.new_globals, |scope| &scope.names).get(&name.text).copied()
    }

    pub(super) fn declare(&mut self, name: &Name, role: Role) -> Variable {
        let storage = match self.scopes.last() {
            Some(scope) => Storage::Local { frame: self.frames.len() - 1, scope: scope.number },
            None => self.global_storage(name),
        };
        let id = self.symbols.add(name, role, storage);
        self.symbols[id].hides_built_in = self.resolver.library.get(&name.text).is_some();
        match self.scopes.last_mut() {
            Some(scope) => scope.names.insert(name.text.clone(), id),
            None => {
                self.touches_globals = true;
                self.new_globals.insert(name.text.clone(), id);
                self.namespace.own.insert(name.text.clone(), id)
            }
        };
        Variable::new(id, name)
    }

    /// Code that already names a global must find the new one in the same slot.
    fn global_storage(&mut self, name: &Name) -> Storage {
        let is_public = match (&self.resolver.source.origin, self.resolver.library.get(&name.text))
        {
            (Origin::Library(this), Some(Entry::Scripted(file))) => file.name == *this,
            _ => false,
        };
        let known = if is_public {
            Some(self.library_variable(name))
        } else {
            self.namespace.own.get(&name.text).copied()
        };
        match known {
            Some(known) => self.symbols[known].storage,
            None => self.symbols.next_global(),
        }
    }

    fn library_variable(&mut self, name: &Name) -> VariableId {
        if let Some(&known) = self.symbols.library.get(&name.text) {
            return known;
        }
        let storage = self.symbols.next_global();
        let id = self.symbols.add(name, Role::Library, storage);
        self.symbols.library.insert(name.text.clone(), id);
        id
    }

    /// The script's own meanings of a name, innermost first.
    pub(super) fn candidates(&self, name: &Name) -> impl Iterator<Item = VariableId> {
        let local = self.scopes.iter().rev().map(|scope| &scope.names).chain([&self.namespace.own]);
        let imported =
            self.namespace.imported.get(&name.text).and_then(|imported| imported.first());
        local.filter_map(|names| names.get(&name.text)).chain(imported).copied()
    }

    pub(super) fn look_up(&mut self, name: &Name, purpose: Purpose) -> ExprKind {
        // At the REPL, a function may name what a later entry will define.
        let may_be_forward = self.resolver.options.is_interactive
            && self.in_function()
            && purpose != Purpose::Change;
        let found = self.candidates(name).find(|&id| match self.symbols[id].role {
            Role::Function { .. } => true,
            Role::Forward => may_be_forward,
            _ => purpose != Purpose::Method,
        });
        match (found, self.resolver.library.get(&name.text)) {
            (Some(id), _) => {
                self.refuse_ambiguity(name, id);
                self.reference(id, name)
            }
            (None, Some(entry)) if purpose != Purpose::Change => self.built_in(name, entry),
            (None, None)
                if may_be_forward
                    && foreign_name(&name.text).is_none()
                    && self.candidates(name).next().is_none() =>
            {
                let storage = self.symbols.next_global();
                let id = self.symbols.add(name, Role::Forward, storage);
                self.namespace.own.insert(name.text.clone(), id);
                self.reference(id, name)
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
                ExprKind::Builtin(self.resolver.options.bans.stand_in(builtin))
            }
            Entry::Scripted(file) => {
                self.library_files.push(file);
                ExprKind::Variable(Variable::new(self.library_variable(name), name))
            }
        }
    }

    fn refuse_ambiguity(&mut self, name: &Name, id: VariableId) {
        let Some(imported) = self.namespace.imported.get(&name.text) else { return };
        if imported.len() > 1 && imported[0] == id {
            let error = Error::new(format!("two of the files in use declare `{}`", name.text));
            self.refuse(error.at(name.span).hint("rename it in one of them"));
        }
    }

    /// The frames that lie between a variable's declaration and here, outermost first.
    pub(super) fn crossed_frames(&self, id: VariableId) -> Vec<FrameKind> {
        let declared_in =
            if let Storage::Local { frame, .. } = self.symbols[id].storage { frame } else { 0 };
        self.frames[declared_in + 1..].iter().map(|frame| frame.kind).collect()
    }

    /// Notes the use in each frame that it reaches out of.
    fn reference(&mut self, id: VariableId, name: &Name) -> ExprKind {
        let crossed = self.crossed_frames(id);
        let Symbol { role, storage, .. } = self.symbols[id];
        let first_crossed = self.frames.len() - crossed.len();
        for frame in &mut self.frames[first_crossed..] {
            match role {
                Role::Function { .. } => frame.calls.push(id),
                // It has a copy, which never changes.
                Role::Let | Role::Parameter | Role::Loop if frame.kind == FrameKind::Lazy => {}
                _ => frame.reads.push(Reference { id, span: name.span }),
            }
        }
        // The outermost closure is the one that takes the variable from its own frame.
        let outermost = crossed.into_iter().find(|&it| it != FrameKind::Consumed);
        if let Some(FrameKind::Function(function)) = outermost {
            let is_in_same_block =
                function.is_some_and(|function| self.symbols[function].storage == storage);
            let symbol = &mut self.symbols[id];
            symbol.is_captured = true;
            symbol.is_captured_early |= is_in_same_block && role == Role::Let;
        }
        ExprKind::Variable(Variable::new(id, name))
    }
}
