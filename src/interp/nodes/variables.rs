//! Where variables live, and how nodes reach them.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Compiler, Eval, Operand, Slot, node};
use crate::interp::machine::{Machine, Unwind};
use crate::interp::symbols::{Binding, Home, Role, VariableId};
use crate::report::Error;
use crate::syntax::ast::Name;
use crate::value::{CodeId, Function, Usage, Value};

/// A function, lazy comprehension or top-level statement that is being compiled.
#[derive(Default)]
pub struct Frame {
    pub slots: FxHashMap<VariableId, usize>,
    pub size: usize,
    pub captures: IndexSet<VariableId, FxBuildHasher>,
    /// The `fn`s of its block, with which it shares its captures.
    pub siblings: FxHashSet<VariableId>,
    pub is_lazy: bool,
}

impl Frame {
    pub fn slot(&mut self, id: VariableId) -> usize {
        *self.slots.entry(id).or_insert_with(|| {
            self.size += 1;
            self.size - 1
        })
    }
}

#[derive(Clone, Copy)]
pub enum Location {
    Local(Slot),
    LocalCell(LocalCell),
    Captured(Captured),
    CapturedCell(CapturedCell),
    Global(Global),
    Sibling(CodeId),
}

#[derive(Clone, Copy)]
pub struct LocalCell(pub usize);
#[derive(Clone, Copy)]
pub struct Captured(usize);
#[derive(Clone, Copy)]
pub struct CapturedCell(usize);
#[derive(Clone, Copy)]
pub struct Global(usize);

/// Lends a variable's value without copying it. No script code runs meanwhile.
pub trait Holder: Copy + 'static {
    fn with<T>(self, machine: &Machine, look: impl FnOnce(&Value) -> T) -> T;

    /// The resolver lets only what can change get here; the rest lends a copy.
    fn with_mut<T>(self, machine: &mut Machine, change: impl FnOnce(&mut Value) -> T) -> T {
        change(&mut self.with(machine, Value::clone))
    }
}

#[inline(always)]
fn inside<T>(cell: &Value, look: impl FnOnce(&Value) -> T) -> T {
    if let Value::Shared(cell) = cell { look(&cell.borrow()) } else { look(&Value::ABSENT) }
}

#[inline(always)]
fn inside_mut<T>(cell: &Value, change: impl FnOnce(&mut Value) -> T) -> T {
    let Value::Shared(cell) = cell else {
        unreachable!("a shared variable gets its cell before it can be reached")
    };
    change(&mut cell.borrow_mut())
}

macro_rules! holder {
    ($holder:ty, |$this:ident, $machine:ident, $work:ident| $with:expr $(, $with_mut:expr)?) => {
        impl Holder for $holder {
            #[inline(always)]
            fn with<T>(self, $machine: &Machine, $work: impl FnOnce(&Value) -> T) -> T {
                let $this = self;
                $with
            }

            $(#[inline(always)]
            fn with_mut<T>(self, $machine: &mut Machine, $work: impl FnOnce(&mut Value) -> T) -> T {
                let $this = self;
                $with_mut
            })?
        }
    };
}

holder!(Slot, |at, machine, work| work(machine.local(at.0)), work(machine.local_mut(at.0)));
holder!(Global, |at, machine, work| work(&machine.globals[at.0]), work(&mut machine.globals[at.0]));
holder!(Captured, |at, machine, work| work(&machine.environment.captures[at.0]));
holder!(
    LocalCell,
    |at, machine, work| inside(machine.local(at.0), work),
    inside_mut(machine.local(at.0), work)
);
holder!(
    CapturedCell,
    |at, machine, work| inside(&machine.environment.captures[at.0], work),
    inside_mut(&machine.environment.captures[at.0], work)
);
holder!(CodeId, |code, machine, work| {
    let (name, environment) =
        (machine.code(code).signature.name.clone(), machine.environment.clone());
    work(&Value::Function(Rc::new(Function { code, name, environment })))
});

/// Compiles `$body` once for each kind of location.
macro_rules! for_location {
    ($location:ident => $body:expr) => {{
        use $crate::interp::nodes::variables::Location;
        match $location {
            Location::Local($location) => $body,
            Location::LocalCell($location) => $body,
            Location::Captured($location) => $body,
            Location::CapturedCell($location) => $body,
            Location::Global($location) => $body,
            Location::Sibling($location) => $body,
        }
    }};
}
pub(super) use for_location;

impl Holder for Location {
    #[inline(always)]
    fn with<T>(self, machine: &Machine, look: impl FnOnce(&Value) -> T) -> T {
        let location = self;
        for_location!(location => location.with(machine, look))
    }

    #[inline(always)]
    fn with_mut<T>(self, machine: &mut Machine, change: impl FnOnce(&mut Value) -> T) -> T {
        let location = self;
        for_location!(location => location.with_mut(machine, change))
    }
}

pub fn not_yet_set(name: &Name) -> Error {
    Error::new(format!("`{}` has no value yet", name.text))
        .at(name.span)
        .hint("its declaration has not run; move the call below it")
}

#[cold]
fn fail_not_yet_set(machine: &mut Machine, name: &Name) -> Unwind {
    machine.fail(not_yet_set(name), name.span)
}

impl Compiler<'_> {
    pub(super) fn binding(&self, name: &Name) -> Binding {
        self.resolution.bindings[&name.span.start]
    }

    pub(super) fn variable(&self, name: &Name) -> Option<VariableId> {
        match self.binding(name) {
            Binding::Declares(id) | Binding::Variable(id) => Some(id),
            Binding::Native(_) => None,
        }
    }

    pub(super) fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("all code is compiled within a frame")
    }

    /// The location of a name that the resolver has made sure is a variable.
    pub(super) fn place_of(&mut self, name: &Name) -> Location {
        let id = self.variable(name).expect("built-ins are never changed or declared");
        self.locate(id)
    }

    pub(super) fn locate(&mut self, id: VariableId) -> Location {
        self.locate_in(self.frames.len() - 1, id)
    }

    fn locate_in(&mut self, level: usize, id: VariableId) -> Location {
        let variable = &self.symbols[id];
        let is_copied =
            variable.role == Role::Let && self.frames[..=level].iter().any(|frame| frame.is_lazy);
        match (variable.home, variable.role) {
            (Home::Global(slot), _) if !is_copied => Location::Global(Global(slot)),
            (Home::Local { frame, .. }, _) if frame == level => {
                let slot = self.frames[level].slot(id);
                if variable.is_shared() {
                    Location::LocalCell(LocalCell(slot))
                } else {
                    Location::Local(Slot(slot))
                }
            }
            (_, Role::Function { code, .. }) if self.frames[level].siblings.contains(&id) => {
                Location::Sibling(code)
            }
            _ => {
                let (index, _) = self.frames[level].captures.insert_full(id);
                match self.locate_in(level - 1, id) {
                    Location::LocalCell(_) | Location::CapturedCell(_)
                        if !self.frames[level].is_lazy =>
                    {
                        Location::CapturedCell(CapturedCell(index))
                    }
                    _ => Location::Captured(Captured(index)),
                }
            }
        }
    }

    /// Gathers, in the enclosing frame, what a finished frame captures.
    pub(super) fn capturer(&mut self, frame: &Frame) -> impl Fn(&Machine) -> Box<[Value]> + use<> {
        let sources: Vec<_> = (frame.captures.iter())
            .map(|&id| match self.locate(id) {
                // A function takes the cell itself, and a lazy comprehension what is in it.
                Location::LocalCell(LocalCell(slot)) if !frame.is_lazy => {
                    Location::Local(Slot(slot))
                }
                Location::CapturedCell(CapturedCell(index)) if !frame.is_lazy => {
                    Location::Captured(Captured(index))
                }
                other => other,
            })
            .collect();
        move |machine| sources.iter().map(|source| source.with(machine, Value::copy)).collect()
    }

    pub(super) fn read(&mut self, name: &Name) -> Operand {
        let location = match self.binding(name) {
            Binding::Native(builtin) if builtin.usage == Usage::Constant => {
                let span = name.span;
                return Operand::Tree(node(move |machine| {
                    machine.at(span, |machine| (builtin.run)(machine, &mut []))
                }));
            }
            Binding::Native(builtin) => return Operand::constant(Value::Native(builtin)),
            Binding::Declares(id) | Binding::Variable(id) => self.locate(id),
        };
        match location {
            Location::Local(slot) => Operand::Slot(slot),
            _ => Operand::Tree(for_location!(location => reader(location, name.clone()))),
        }
    }
}

fn reader(holder: impl Holder, name: Name) -> Eval {
    node(move |machine| match holder.with(machine, Value::copy) {
        Value::Vacant(_) => Err(fail_not_yet_set(machine, &name)),
        value => Ok(value),
    })
}
