//! What is known of the variables and functions of all the sources of a session.

use std::ops::{Index, IndexMut};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::tree::{Name, Routine};
use crate::report::Span;
use crate::value::{CodeId, Value};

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
    Forward,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Global(usize),
    Local {
        /// How many functions and generators are around the declaration.
        frame: usize,
        /// The number of its block.
        scope: usize,
    },
}

#[derive(Clone, Debug)]
pub struct Symbol {
    pub name: Name,
    pub role: Role,
    pub storage: Storage,
    pub changed_at: Option<Span>,
    pub is_changed_by_function: bool,
    pub hides_built_in: bool,
    /// Named within a function that does not declare it.
    pub is_captured: bool,
    /// Captured by a `fn` of its own block, which exists before the `let` has run.
    pub is_captured_early: bool,
}

impl Symbol {
    /// Whether it must live in a cell, because a copy taken when a closure is made would not do.
    pub fn is_shared(&self) -> bool {
        matches!(self.storage, Storage::Local { .. })
            && (self.is_captured_early || (self.is_captured && self.changed_at.is_some()))
    }
}

pub type Names = FxHashMap<Rc<str>, VariableId>;

/// The top level of a file, or of the REPL.
#[derive(Clone, Default)]
pub struct Namespace {
    pub own: Names,
    /// From `use`; several where files disagree.
    pub imported: FxHashMap<Rc<str>, Vec<VariableId>>,
}

impl Namespace {
    /// Takes in the names of a file in use.
    pub fn import(&mut self, names: &Names) {
        for (name, id) in names {
            let candidates = self.imported.entry(name.clone()).or_default();
            candidates.retain(|other| other != id);
            candidates.push(*id);
        }
    }
}

#[derive(Clone, Default)]
pub struct Symbols {
    variables: Vec<Symbol>,
    /// For each global slot, the latest of the declarations that share it.
    globals: Vec<VariableId>,
    /// By `CodeId`; `None` until the body has been bound.
    routines: Vec<Option<Rc<Routine>>>,
    pub memos: Vec<VariableId>,
    /// The names of the standard library that have been asked for.
    pub library: Names,
    strings: FxHashSet<Value>,
}

impl Symbols {
    pub fn add(&mut self, name: &Name, role: Role, storage: Storage) -> VariableId {
        let id = VariableId(self.variables.len() as u32);
        let mut symbol = Symbol {
            name: name.clone(),
            role,
            storage,
            changed_at: None,
            is_changed_by_function: false,
            hides_built_in: false,
            is_captured: false,
            is_captured_early: false,
        };
        match storage {
            Storage::Global(slot) if slot == self.globals.len() => self.globals.push(id),
            // The functions that named the earlier declaration now reach this one.
            Storage::Global(slot) => {
                let earlier = std::mem::replace(&mut self.globals[slot], id);
                let earlier = &self[earlier];
                symbol.is_captured = earlier.is_captured;
                symbol.is_changed_by_function = earlier.is_changed_by_function;
                if earlier.is_changed_by_function {
                    symbol.changed_at = earlier.changed_at;
                }
            }
            Storage::Local { .. } => {}
        }
        self.variables.push(symbol);
        id
    }

    pub fn iter(&self) -> impl Iterator<Item = &Symbol> {
        self.variables.iter()
    }

    pub fn global_count(&self) -> usize {
        self.globals.len()
    }

    /// The storage for a new global, which `add` then takes.
    pub fn next_global(&self) -> Storage {
        Storage::Global(self.globals.len())
    }

    /// The declaration that stands in a variable's place now.
    pub fn latest(&self, id: VariableId) -> VariableId {
        if let Storage::Global(slot) = self[id].storage { self.globals[slot] } else { id }
    }

    pub fn new_code(&mut self) -> CodeId {
        self.routines.push(None);
        CodeId(self.routines.len() as u32 - 1)
    }

    pub fn store_routine(&mut self, routine: &Rc<Routine>) {
        self.routines[routine.code.0 as usize] = Some(routine.clone());
    }

    pub fn routine(&self, code: CodeId) -> Option<&Routine> {
        self.routines[code.0 as usize].as_deref()
    }

    /// One value for all the equal strings that scripts spell out, so that a field's name is mostly
    /// found by its address.
    pub fn interned(&mut self, text: &str) -> Value {
        let string = Value::from(text);
        if let Some(known) = self.strings.get(&string) {
            return known.clone();
        }
        self.strings.insert(string.clone());
        string
    }

    /// A variable that changes, which a routine names or reaches through the `fn`s that it names;
    /// with where it is named, and where it is changed.
    pub fn changing_input(&self, code: CodeId) -> Option<(Name, Span)> {
        let mut seen = FxHashSet::from_iter([code]);
        let mut pending = vec![code];
        while let Some(code) = pending.pop() {
            let Some(routine) = self.routine(code) else { continue };
            for reference in &routine.reads {
                let variable = &self[self.latest(reference.id)];
                if let Some(changed_at) = variable.changed_at {
                    let name = Name { text: variable.name.text.clone(), span: reference.span };
                    return Some((name, changed_at));
                }
            }
            // At the REPL, what was read may have become a `fn` since.
            for &id in routine.reads.iter().map(|it| &it.id).chain(&routine.calls) {
                if let Role::Function { code, .. } = self[self.latest(id)].role
                    && seen.insert(code)
                {
                    pending.push(code);
                }
            }
        }
        None
    }

    pub fn changing_inputs(&self) -> FxHashMap<CodeId, Name> {
        let mut inputs = FxHashMap::default();
        // Only a `memo fn` ever asks.
        if self.memos.is_empty() {
            return inputs;
        }
        for routine in self.routines.iter().flatten() {
            if let Some((name, _)) = self.changing_input(routine.code) {
                inputs.insert(routine.code, name);
            }
        }
        inputs
    }

    /// At the REPL, a change made by an earlier entry is over.
    pub fn forget_past_changes(&mut self) {
        for variable in &mut self.variables {
            if !variable.is_changed_by_function {
                variable.changed_at = None;
            }
        }
    }
}

impl Index<VariableId> for Symbols {
    type Output = Symbol;

    fn index(&self, id: VariableId) -> &Symbol {
        &self.variables[id.0 as usize]
    }
}

impl IndexMut<VariableId> for Symbols {
    fn index_mut(&mut self, id: VariableId) -> &mut Symbol {
        &mut self.variables[id.0 as usize]
    }
}
