//! A variable, or a part of one, that is to be changed.

use std::rc::Rc;

use smallvec::SmallVec;

use super::Compiler;
use super::links::{Access, Link, LinkKind, PartialKeys};
use super::operands::{Operand, Shape, not_yet_set, slot_of};
use crate::interp::buffer::Buffer;
use crate::interp::machine::{EarlyExit, Flow, Machine};
use crate::interp::memory::Slot;
use crate::report::{Result, Span};
use crate::resolve::tree::{self, Name, Operator};
use crate::value::data::listed_if_lazy;
use crate::value::index::{self, Key};
use crate::value::{Map, Value, arithmetic, data};

pub struct Place {
    pub slot: Slot,
    pub links: Vec<Link>,
    name: Name,
    dead_slots: u128,
    pub span: Span,
}

/// The keys of a place as the general code takes them.
pub type Keys = SmallVec<[Key; 2]>;

impl Place {
    /// `Fetched` has just one slot for each link.
    #[inline(always)]
    pub fn fetch_keys<Fetched: Buffer>(&self, machine: &mut Machine) -> Flow<Fetched> {
        self.finish_keys(machine, PartialKeys::<0>::EMPTY)
    }

    #[inline(always)]
    pub fn finish_keys<Fetched: Buffer, const K: usize>(
        &self,
        machine: &mut Machine,
        partial: PartialKeys<K>,
    ) -> Flow<Fetched> {
        let mut keys = Fetched::new(self.links.len());
        let links = &self.links[..keys.len()];
        partial.finish(machine, links, &mut keys, Operand::fetch).map_err(|_| EarlyExit)?;
        Ok(keys)
    }

    /// The links, of which there are just `K`.
    #[inline(always)]
    pub fn all_links<const K: usize>(&self) -> &[Link; K] {
        self.links.first_chunk().expect("a node is made for its number of links")
    }

    /// The part that integer keys lead to, if it can be changed as it stands.
    #[inline(always)]
    pub fn step_to<'a, const K: usize>(
        &self,
        machine: &'a mut Machine,
        keys: [i64; K],
        keeps_data: bool,
    ) -> Option<&'a mut Value> {
        self.step_by(machine, keys, Access { keeps_data, copies: false })
    }

    #[inline(always)]
    pub fn step_by<'a, const K: usize>(
        &self,
        machine: &'a mut Machine,
        keys: [i64; K],
        access: Access,
    ) -> Option<&'a mut Value> {
        let mut part = machine.memory.value_mut(self.slot);
        let mut before = 0;
        for (link, key) in self.all_links::<K>().iter().zip(keys) {
            part = link.step_mut(part, key, before, access)?;
            before = key;
        }
        Some(part)
    }

    /// The map that the last key indexes, if it can be changed as it stands.
    #[inline(always)]
    pub fn step_to_map<'a, const K: usize>(
        &self,
        machine: &'a mut Machine,
        keys: [i64; K],
        keeps_data: bool,
    ) -> Option<&'a mut Map> {
        let (last, prefix) = self.all_links::<K>().split_last()?;
        let mut part = machine.memory.value_mut(self.slot);
        let mut before = 0;
        for (link, key) in prefix.iter().zip(keys) {
            part = link.step_mut(part, key, before, Access { keeps_data, copies: false })?;
            before = key;
        }
        match (part, last.kind) {
            (Value::Map(map), LinkKind::Index) => Rc::get_mut(map),
            _ => None,
        }
    }

    /// Like `step_to` for any keys, which may be fewer than the links.
    #[inline(always)]
    pub fn find<'a>(
        &self,
        machine: &'a mut Machine,
        keys: &[Value],
        keeps_data: bool,
    ) -> Option<&'a mut Value> {
        self.follow(machine, keys, Access { keeps_data, copies: false })
    }

    #[inline(always)]
    fn follow<'a>(
        &self,
        machine: &'a mut Machine,
        keys: &[Value],
        access: Access,
    ) -> Option<&'a mut Value> {
        let mut part = machine.memory.value_mut(self.slot);
        let mut before = &Value::None;
        for (link, key) in self.links[..keys.len()].iter().zip(keys) {
            part = link.follow_mut(part, key, before, access)?;
            before = key;
        }
        Some(part)
    }

    #[inline]
    pub fn general_keys(&self, machine: &mut Machine, fetched: &mut [Value]) -> Flow<Keys> {
        let mut keys = Keys::new();
        for (index, link) in self.links.iter().enumerate() {
            let key = machine.at(link.span, |machine| link.to_key(machine, fetched, index))?;
            if let Some(key) = key {
                keys.push(key);
            }
        }
        Ok(keys)
    }

    /// A dead variable may be the only other owner of what is about to be changed.
    #[inline]
    pub fn release_dead_slots(&self, machine: &mut Machine) {
        let mut dead = self.dead_slots;
        while dead != 0 {
            let value = machine.memory.at_mut(Slot::local(dead.trailing_zeros() as usize));
            if !value.is_inline() {
                value.set(Value::ABSENT);
            }
            // Clears the lowest bit that is set.
            dead &= dead - 1;
        }
    }

    /// Changes what the keys lead to. `change` is told whether that is a cell of a board, which
    /// holds only data.
    #[inline]
    pub fn change<T>(
        &self,
        machine: &mut Machine,
        keys: &[Key],
        change: impl FnOnce(&mut Value, bool) -> Result<T>,
    ) -> Flow<T> {
        machine.at(self.span, |machine| {
            let mut part = machine.memory.value_mut(self.slot);
            if part.is_vacant() {
                return Err(not_yet_set(&self.name));
            }
            let mut is_in_board = false;
            for key in keys {
                is_in_board |= matches!(part, Value::Board(_));
                part = index::get_mut(part, key)?;
            }
            change(part, is_in_board)
        })
    }

    /// It has a key at least. A map may gain one, and a list may have to be copied.
    #[inline(always)]
    pub fn store(&self, machine: &mut Machine, keys: &mut [Value], value: Value) -> Flow<()> {
        self.release_dead_slots(machine);
        let last = keys.len() - 1;
        let link = &self.links[keys.len() - 1];
        let access = Access { keeps_data: value.is_atom(), copies: true };
        let (prefix, [key]) = keys.split_at_mut(last) else { unreachable!("one key is left") };
        let Some(container) = self.follow(machine, prefix, access) else {
            return self.store_in_general(machine, keys, value);
        };
        if let (Value::Map(map), LinkKind::Index) = (&mut *container, link.kind)
            && let Some(map) = Rc::get_mut(map)
            && key.is_small_data()
        {
            let inserted = map.insert(std::mem::take(key), value);
            if let Some(old) = machine.unless_stopped(inserted, &self.span)? {
                old.discard();
            }
            return Ok(());
        }
        match link.follow_mut(container, key, prefix.last().unwrap_or(&Value::None), access) {
            Some(part) => part.set(value),
            None => return self.store_in_general(machine, keys, value),
        }
        Ok(())
    }

    #[inline(never)]
    fn store_in_general(
        &self,
        machine: &mut Machine,
        fetched: &mut [Value],
        value: Value,
    ) -> Flow<()> {
        let mut keys = self.general_keys(machine, fetched)?;
        let last = keys.pop().expect("it has a key");
        let is_board = |part: &mut Value, is_in_board: bool| {
            Ok(is_in_board || matches!(part, Value::Board(_)))
        };
        let value = if !value.is_atom() && self.change(machine, &keys, is_board)? {
            machine.at(self.span, |machine| data::to_contents(machine, value))?
        } else {
            value
        };
        self.change(machine, &keys, |container, _| index::set(container, last, value))
    }

    /// For a place without links.
    #[inline(never)]
    pub fn update_variable(
        &self,
        machine: &mut Machine,
        operator: Operator,
        value: Value,
    ) -> Flow<()> {
        let variable = machine.memory.value_mut(self.slot);
        match arithmetic::of_short_numbers(operator, variable, &value) {
            Some(new) => variable.set(new),
            None => return self.update(machine, &[], operator, value),
        }
        value.discard();
        Ok(())
    }

    /// If it fails, the place keeps its value.
    #[inline(never)]
    pub fn update(
        &self,
        machine: &mut Machine,
        keys: &[Key],
        operator: Operator,
        value: Value,
    ) -> Flow<()> {
        self.release_dead_slots(machine);
        let value = machine.at(self.span, |machine| listed_if_lazy(machine, value))?;
        // Listing a sequence runs script code, which cannot be done while the place is borrowed.
        let left_over = self.change(machine, keys, |part, is_in_board| match part {
            Value::Lazy(_) => Ok(Some((part.clone(), is_in_board))),
            Value::List(_) | Value::Map(_) if is_in_board => Ok(Some((part.clone(), true))),
            _ => arithmetic::update(operator, part, &value).map(|()| None),
        })?;
        let Some((old, needs_data)) = left_over else { return Ok(()) };
        let new = machine.at(self.span, |machine| {
            let new = arithmetic::apply(operator, &listed_if_lazy(machine, old)?, &value)?;
            if needs_data { data::to_contents(machine, new) } else { Ok(new) }
        })?;
        self.replace(machine, keys, new)
    }

    pub fn replace(&self, machine: &mut Machine, keys: &[Key], value: Value) -> Flow<()> {
        self.change(machine, keys, |part, _| {
            part.set(value);
            Ok(())
        })
    }
}

impl Compiler<'_> {
    /// Its errors are placed at `span`.
    pub(super) fn place(&mut self, place: &tree::Place, span: Span) -> Place {
        Place {
            slot: slot_of(&place.variable),
            links: self.links(place.steps.iter().map(|step| (step, place.span))),
            name: place.variable.name.clone(),
            dead_slots: place.dead_slots.get(),
            span,
        }
    }
}
