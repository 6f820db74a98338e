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
    Awaited,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    Global(usize),
    /// `frame` counts the functions and generators around the declaration; `scope` numbers its block.
    Local {
        frame: usize,
        scope: usize,
    },
}

#[derive(Clone, Debug)]
pub struct Symbol {
    pub name: Name,
    pub role: Role,
    pub home: Home,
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
        matches!(self.home, Home::Local { .. })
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

#[derive(Clone, Default)]
pub struct Symbols {
    variables: Vec<Symbol>,
    /// For each global slot, the latest of the declarations that share it.
    globals: Vec<VariableId>,
    routines: Vec<Option<Rc<Routine>>>,
    pub memos: Vec<VariableId>,
    /// The names of the standard library that have been asked for.
    pub library: Names,
    strings: FxHashSet<Value>,
}

impl Symbols {
    pub fn add(&mut self, name: &Name, role: Role, home: Home) -> VariableId {
        let id = VariableId(self.variables.len() as u32);
        let mut symbol = Symbol {
            name: name.clone(),
            role,
            home,
            changed_at: None,
            is_changed_by_function: false,
            hides_built_in: false,
            is_captured: false,
            is_captured_early: false,
        };
        match home {
            Home::Global(slot) if slot == self.globals.len() => self.globals.push(id),
            // The functions that named the earlier declaration now reach this one.
            Home::Global(slot) => {
                let earlier = std::mem::replace(&mut self.globals[slot], id);
                let earlier = &self[earlier];
                symbol.is_captured = earlier.is_captured;
                symbol.is_changed_by_function = earlier.is_changed_by_function;
                symbol.changed_at = earlier.changed_at.filter(|_| earlier.is_changed_by_function);
            }
            Home::Local { .. } => {}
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

    /// The home for a new global, which `add` then takes.
    pub fn next_global(&self) -> Home {
        Home::Global(self.globals.len())
    }

    /// The declaration that stands in a variable's place now.
    pub fn latest(&self, id: VariableId) -> VariableId {
        if let Home::Global(slot) = self[id].home { self.globals[slot] } else { id }
    }

    pub fn new_code(&mut self) -> CodeId {
        self.routines.push(None);
        CodeId(self.routines.len() as u32 - 1)
    }

    pub fn keep(&mut self, routine: &Rc<Routine>) {
        self.routines[routine.code.0 as usize] = Some(routine.clone());
    }

    pub fn routine(&self, code: CodeId) -> Option<&Routine> {
        self.routines[code.0 as usize].as_deref()
    }

    /// One value for all the equal strings that scripts spell out, so that a field's name is mostly
    /// found by its address.
    pub fn interned(&mut self, text: &str) -> Value {
        let string = Value::from(text);
        self.strings.get(&string).cloned().unwrap_or_else(|| {
            self.strings.insert(string.clone());
            string
        })
    }

    /// A variable that changes, which a routine names or reaches through the `fn`s that it names;
    /// with where it is named, and where it is changed.
    pub fn changing_input(&self, code: CodeId) -> Option<(Name, Span)> {
        let mut seen = FxHashSet::from_iter([code]);
        let mut pending = vec![code];
        while let Some(code) = pending.pop() {
            let Some(routine) = self.routine(code) else { continue };
            for mention in &routine.reads {
                let variable = &self[self.latest(mention.id)];
                if let Some(changed_at) = variable.changed_at {
                    let name = Name { text: variable.name.text.clone(), span: mention.span };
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
        let routines = self.routines.iter().flatten().take_while(|_| !self.memos.is_empty());
        routines.filter_map(|it| Some((it.code, self.changing_input(it.code)?.0))).collect()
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
