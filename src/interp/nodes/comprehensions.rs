//! Comprehensions that run at once, as nested loops in the frame where they are written.

use std::any::Any;
use std::cell::Cell;
use std::rc::Rc;

use super::loops::LoopHead;
use super::operands::{Operand, Shape, slot_of};
use super::{Compiler, Eval, Test, node};
use crate::interp::machine::{EarlyExit, Flow, Machine};
use crate::interp::memory::Slot;
use crate::report::{Cause, Error, Result, Span};
use crate::resolve::tree::{Collection, Comprehension};
use crate::value::relations::add_entry;
use crate::value::{Cursor, Cx, Feed, List, Map, Next, Set, Table, Value, brief};

/// A `for` clause, with the `if` clauses that follow it.
pub struct ForClause {
    pub head: LoopHead,
    filters: Vec<Test>,
}

impl ForClause {
    #[inline(always)]
    pub fn passes(&self, machine: &mut Machine) -> Flow<bool> {
        for filter in &self.filters {
            if !filter(machine)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

pub struct Loops {
    /// There is one at least.
    pub levels: Vec<ForClause>,
    pub item: Operand,
    variables: Vec<(Rc<str>, Slot)>,
}

/// Calls `emit` for each choice of the variables until it gives `false`. Says whether it never did.
fn run(
    levels: &[ForClause],
    machine: &mut Machine,
    cursor: Cursor,
    emit: &mut impl FnMut(&mut Machine) -> Flow<bool>,
) -> Flow<bool> {
    let level = &levels[0];
    let inner = &levels[1..];
    level.head.each(
        machine,
        cursor,
        #[inline(always)]
        |machine| match inner.first() {
            _ if !level.passes(machine)? => Ok(true),
            None => emit(machine),
            Some(next) => {
                let cursor = next.head.open(machine)?;
                run(inner, machine, cursor, emit)
            }
        },
    )
}

/// The size of what a comprehension made last, which is the best guess at the room for the next.
#[derive(Default)]
struct CapacityHint(Cell<usize>);

impl CapacityHint {
    fn get(&self) -> usize {
        self.0.get()
    }

    fn set(&self, size: usize) {
        const MAX_CAPACITY: usize = 256;
        self.0.set(size.min(MAX_CAPACITY));
    }
}

/// The interpreter behind a context.
pub fn machine_of(cx: Cx<'_>) -> Result<&mut Machine> {
    (cx as &mut dyn Any)
        .downcast_mut()
        .ok_or_else(|| Error::new("no script is running").because(Cause::NeedsInterpreter))
}

impl Loops {
    #[inline(never)]
    pub fn open(&self, machine: &mut Machine) -> Flow<Cursor> {
        self.levels[0].head.open(machine)
    }

    #[inline(always)]
    fn each(
        &self,
        machine: &mut Machine,
        cursor: Cursor,
        mut emit: impl FnMut(&mut Machine) -> Flow<bool>,
    ) -> Flow<bool> {
        run(&self.levels, machine, cursor, &mut emit)
    }

    /// The loop variables as they are now, such as `n = 3`.
    pub fn describe_variables(&self, machine: &Machine) -> Option<String> {
        let shown = |(name, slot): &(Rc<str>, Slot)| {
            format!("{name} = {}", brief(machine.memory.value(*slot)))
        };
        let variables: Vec<_> = self.variables.iter().map(shown).collect();
        if variables.is_empty() { None } else { Some(variables.join(", ")) }
    }

    fn into_list_node(self, span: Span) -> Eval {
        let is_one_for_each = matches!(&self.levels[..], [only] if only.filters.is_empty());
        let capacity_hint = CapacityHint::default();
        node(move |machine| {
            let cursor = self.open(machine)?;
            let length = if is_one_for_each { cursor.length_hint() } else { capacity_hint.get() };
            // An error or a `return` may end the loop long before the list is that long, so a
            // reservation that fails is no error.
            let mut list = List::reserving(length.min(1 << 24)).unwrap_or_default();
            self.each(
                machine,
                cursor,
                #[inline(always)]
                |machine| {
                    let item = self.item.fetch(machine)?;
                    machine.unless_stopped(list.push(item), &span).map(|()| true)
                },
            )?;
            capacity_hint.set(list.len());
            Ok(list.into())
        })
    }

    /// `add` takes each item as data.
    fn into_table_node<V: Clone + Default>(
        self,
        span: Span,
        add: impl Fn(&mut Machine, &mut Table<V>, Value) -> Flow<()> + 'static,
    ) -> Eval
    where
        Table<V>: Into<Value>,
    {
        let capacity_hint = CapacityHint::default();
        node(move |machine| {
            let cursor = self.open(machine)?;
            let mut table = Table::with_capacity(capacity_hint.get());
            self.each(
                machine,
                cursor,
                #[inline(always)]
                |machine| {
                    let key = self.item.fetch_data(machine, span)?;
                    add(machine, &mut table, key).map(|()| true)
                },
            )?;
            capacity_hint.set(table.len());
            Ok(table.into())
        })
    }
}

impl Feed for Loops {
    fn run(&self, cx: Cx, take: &mut dyn FnMut(Cx, Value) -> Result<Next>) -> Result<()> {
        let machine = machine_of(cx)?;
        let ended = self.open(machine).and_then(|cursor| {
            self.each(
                machine,
                cursor,
                #[inline(always)]
                |machine| {
                    let item = self.item.fetch(machine)?;
                    let next = take(machine, item).map_err(|error| machine.raise(error))?;
                    Ok(next.is_continue())
                },
            )
        });
        ended.map(drop).map_err(|EarlyExit| machine.take_error())
    }

    fn variables(&self, cx: Cx) -> Option<String> {
        self.describe_variables(machine_of(cx).ok()?)
    }
}

impl Compiler<'_> {
    fn loops(&mut self, comprehension: &Comprehension) -> Loops {
        let mut levels = Vec::new();
        let mut variables = Vec::new();
        for level in &comprehension.levels {
            let head = self.head(&level.pattern, &level.items);
            let filters = level.filters.iter().flat_map(|filter| self.conjuncts(filter)).collect();
            levels.push(ForClause { head, filters });
            for variable in level.pattern.declared() {
                variables.push((variable.name.text.clone(), slot_of(variable)));
            }
        }
        Loops { levels, item: self.operand(&comprehension.item), variables }
    }

    /// A value that only a `Stream` may be given, and only in this frame.
    pub(super) fn feed(&mut self, comprehension: &Comprehension) -> Value {
        Value::Feed(Rc::new(Box::new(self.loops(comprehension))))
    }

    pub(super) fn comprehension(&mut self, comprehension: &Comprehension, span: Span) -> Eval {
        let loops = self.loops(comprehension);
        match &comprehension.collection {
            // A built-in that takes no stream needs all the items anyway.
            Collection::List | Collection::Consumed => loops.into_list_node(span),
            Collection::Set => {
                loops.into_table_node(span, move |machine, set: &mut Set, member| {
                    machine.unless_stopped(set.add(member), &span).map(drop)
                })
            }
            Collection::Map(value) => {
                let value = self.operand(value);
                loops.into_table_node(span, move |machine, map: &mut Map, key| {
                    let value = value.fetch(machine)?;
                    machine.at(span, |machine| add_entry(machine, map, key, value))
                })
            }
            Collection::Lazy(routine) => super::generators::generator(loops, routine),
        }
    }
}
