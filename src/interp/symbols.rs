//! What the resolver learns about variables and functions.

use std::ops::{Index, IndexMut};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::report::Span;
use crate::syntax::ast::Name;
use crate::value::{Builtin, CodeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VariableId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Let,
    Parameter,
    Loop,
    Function {
        code: CodeId,
        arity: usize,
        /// Whether a call may go straight to the code, without looking at the function's value.
        is_direct: bool,
    },
    /// Of the standard library, seen from outside its file.
    Library,
    /// Named by a function at the REPL, and yet to be defined.
    Awaited,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    Global(usize),
    /// `frame` counts the functions and lazy comprehensions around the declaration; `block` is
    /// where its block starts.
    Local {
        frame: usize,
        block: u32,
    },
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Name,
    pub role: Role,
    pub home: Home,
    pub changed_at: Option<Span>,
    pub is_changed_by_function: bool,
    pub hides_built_in: bool,
    pub is_captured: bool,
    /// Captured by a `fn` of its own block, which exists before the `let` has run.
    pub is_captured_early: bool,
}

impl Variable {
    /// Whether it must live in a cell, because a copy taken when a closure is made would not do.
    pub fn is_shared(&self) -> bool {
        self.is_captured_early || (self.is_captured && self.changed_at.is_some())
    }
}

#[derive(Clone, Copy)]
pub enum Binding {
    Declares(VariableId),
    Variable(VariableId),
    Native(&'static Builtin),
}

/// What each name in one source means, by where it starts.
pub type Bindings = FxHashMap<u32, Binding>;

pub type Names = FxHashMap<Rc<str>, VariableId>;

/// The top level of a file, or of the REPL.
#[derive(Clone, Default)]
pub struct Namespace {
    pub own: Names,
    /// From `use`; several where files disagree.
    pub imported: FxHashMap<Rc<str>, Vec<VariableId>>,
}

#[derive(Clone, Default)]
pub struct Symbols {
    variables: Vec<Variable>,
    pub globals: usize,
    pub codes: u32,
    pub memos: Vec<VariableId>,
    /// For each function, the outer variables that its text names.
    pub mentions: FxHashMap<CodeId, Vec<(VariableId, Span)>>,
    /// The names of the standard library that have been asked for.
    pub library: Names,
}

impl Symbols {
    pub fn add(&mut self, name: &Name, role: Role, home: Home) -> VariableId {
        self.variables.push(Variable {
            name: name.clone(),
            role,
            home,
            changed_at: None,
            is_changed_by_function: false,
            hides_built_in: false,
            is_captured: false,
            is_captured_early: false,
        });
        VariableId(self.variables.len() as u32 - 1)
    }

    pub fn new_global(&mut self) -> Home {
        self.globals += 1;
        Home::Global(self.globals - 1)
    }

    pub fn new_code(&mut self) -> CodeId {
        self.codes += 1;
        CodeId(self.codes - 1)
    }

    /// A variable that changes, which a function names or reaches through the `fn`s that it names;
    /// with where it is named, and where it is changed.
    pub fn changing_input(&self, code: CodeId) -> Option<(Name, Span)> {
        let mut seen = rustc_hash::FxHashSet::from_iter([code]);
        let mut pending = vec![code];
        while let Some(code) = pending.pop() {
            for &(id, span) in self.mentions.get(&code).into_iter().flatten() {
                let variable = &self[id];
                if let Some(changed_at) = variable.changed_at {
                    return Some((Name { text: variable.name.text.clone(), span }, changed_at));
                }
                if let Role::Function { code, .. } = variable.role
                    && seen.insert(code)
                {
                    pending.push(code);
                }
            }
        }
        None
    }

    pub fn changing_inputs(&self) -> FxHashMap<CodeId, Name> {
        let codes = self.mentions.keys().filter(|_| !self.memos.is_empty());
        codes.filter_map(|&code| Some((code, self.changing_input(code)?.0))).collect()
    }

    /// At the REPL, a change made by an earlier entry is over.
    pub fn forget_past_changes(&mut self) {
        self.variables
            .iter_mut()
            .filter(|variable| !variable.is_changed_by_function)
            .for_each(|variable| variable.changed_at = None);
    }
}

impl Index<VariableId> for Symbols {
    type Output = Variable;

    fn index(&self, id: VariableId) -> &Variable {
        &self.variables[id.0 as usize]
    }
}

impl IndexMut<VariableId> for Symbols {
    fn index_mut(&mut self, id: VariableId) -> &mut Variable {
        &mut self.variables[id.0 as usize]
    }
}
