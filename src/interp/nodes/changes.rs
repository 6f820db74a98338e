//! The changes that are made in place: `xs[i] = x`, and `+=` and its like.

use super::links::{Access, PartialKeys, for_count, have_calls, positions};
use super::operands::{Operand, Shape, Shaped, for_shape};
use super::places::Place;
use super::{Compiler, Eval, Exec, for_variant, node};
use crate::interp::buffer::{Buffer, StackBuffer, for_buffer};
use crate::interp::machine::{Flow, Machine};
use crate::report::Span;
use crate::resolve::tree::{self, Expr, Operator, ReadTime};
use crate::value::{Value, arithmetic};

/// Says whether both were small integers, or floats, and it is done.
#[inline(always)]
fn update_inline(part: Option<&mut Value>, operator: Operator, value: &Value) -> bool {
    let Some(part) = part else { return false };
    let Some(new) = arithmetic::of_inline(operator, part, value) else { return false };
    std::mem::forget(std::mem::replace(part, new));
    true
}

impl Place {
    /// It has `K` links. See `positions` for `CALLS`.
    #[inline(always)]
    pub fn assign<const K: usize, const CALLS: bool>(
        &self,
        machine: &mut Machine,
        value: Value,
    ) -> Flow<()> {
        let keys = match positions::<K, CALLS>(machine, self.all_links()) {
            Ok(keys) => keys,
            Err(partial) => {
                return self.resume_assigning::<StackBuffer<K>, K>(machine, partial, value);
            }
        };
        match self.step_to(machine, keys, value.is_atom()) {
            Some(part) => part.set(value),
            None => return self.assign_by_integers(machine, keys, value),
        }
        Ok(())
    }

    /// Most often the last key is that of a map, or a list on the way had another owner.
    #[inline(never)]
    fn assign_by_integers<const K: usize>(
        &self,
        machine: &mut Machine,
        keys: [i64; K],
        value: Value,
    ) -> Flow<()> {
        if let Some(map) = self.step_to_map(machine, keys, value.is_atom()) {
            match map.get_mut(&Value::Int(keys[K - 1])) {
                Some(part) => part.set(value),
                None => {
                    let inserted = map.insert(Value::Int(keys[K - 1]), value);
                    machine.unless_stopped(inserted, &self.span)?;
                }
            }
            return Ok(());
        }
        self.release_dead_slots(machine);
        match self.step_by(machine, keys, Access { keeps_data: value.is_atom(), copies: true }) {
            Some(part) => part.set(value),
            None => {
                let partial = PartialKeys::whole(keys);
                return self.resume_assigning::<StackBuffer<K>, K>(machine, partial, value);
            }
        }
        Ok(())
    }

    pub fn assign_by_any_links(&self, machine: &mut Machine, value: Value) -> Flow<()> {
        self.resume_assigning::<Vec<_>, 0>(machine, PartialKeys::EMPTY, value)
    }

    #[inline(never)]
    fn resume_assigning<Keys: Buffer, const K: usize>(
        &self,
        machine: &mut Machine,
        partial: PartialKeys<K>,
        value: Value,
    ) -> Flow<()> {
        let mut keys: Keys = self.finish_keys(machine, partial)?;
        self.store(machine, &mut keys, value)
    }

    /// `value` gives the right side, after the keys.
    #[inline(always)]
    fn resume_updating<Keys: Buffer, const K: usize>(
        &self,
        machine: &mut Machine,
        partial: PartialKeys<K>,
        operator: Operator,
        value: impl FnOnce(&mut Machine) -> Flow<Value>,
    ) -> Flow<()> {
        let mut keys: Keys = self.finish_keys(machine, partial)?;
        let value = value(machine)?;
        if update_inline(self.find(machine, &keys, true), operator, &value) {
            std::mem::forget(value);
            return Ok(());
        }
        self.update_fetched(machine, &mut keys, operator, value)
    }

    #[inline(never)]
    fn update_fetched(
        &self,
        machine: &mut Machine,
        keys: &mut [Value],
        operator: Operator,
        value: Value,
    ) -> Flow<()> {
        let keys = self.general_keys(machine, keys)?;
        self.update(machine, &keys, operator, value)
    }
}

fn store_node<const K: usize>(place: Place, value: impl Shape) -> Exec {
    if have_calls(&place.links) {
        node(move |machine| {
            value.fetch(machine).and_then(|value| place.assign::<K, true>(machine, value))
        })
    } else {
        node(move |machine| {
            value.fetch(machine).and_then(|value| place.assign::<K, false>(machine, value))
        })
    }
}

/// `+=` and its like, where the value cannot change the place, so that is read after it.
struct Update<V> {
    place: Place,
    operator: Operator,
    value: V,
}

impl<V: Shape> Update<V> {
    /// `operator` gives its own, as a constant.
    fn into_variable_node(self, operator: impl Fn() -> Operator + 'static) -> Exec {
        node(move |machine| {
            let this = &self;
            let value = this.value.fetch(machine)?;
            if update_inline(this.place.step_to(machine, [], true), operator(), &value) {
                std::mem::forget(value);
                return Ok(());
            }
            this.place.update_variable(machine, this.operator, value)
        })
    }
}

impl Update<Operand> {
    fn into_part_node<const K: usize>(self, operator: impl Fn() -> Operator + 'static) -> Exec {
        node(move |machine| {
            let this = &self;
            let keys = match positions::<K, true>(machine, this.place.all_links()) {
                Ok(keys) => keys,
                Err(partial) => return this.resume(machine, partial, Value::ABSENT),
            };
            let value = this.value.fetch(machine)?;
            if update_inline(this.place.step_to(machine, keys, true), operator(), &value) {
                std::mem::forget(value);
                return Ok(());
            }
            this.resume(machine, PartialKeys::whole(keys), value)
        })
    }

    /// The value is vacant if it has not been worked out.
    #[inline(never)]
    fn resume<const K: usize>(
        &self,
        machine: &mut Machine,
        partial: PartialKeys<K>,
        value: Value,
    ) -> Flow<()> {
        let value = |machine: &mut Machine| {
            if value.is_vacant() { self.value.fetch(machine) } else { Ok(value) }
        };
        self.place.resume_updating::<StackBuffer<K>, K>(machine, partial, self.operator, value)
    }

    fn into_general_node(self) -> Exec {
        node(move |machine| {
            let value = |machine: &mut Machine| self.value.fetch(machine);
            let partial = PartialKeys::EMPTY;
            self.place.resume_updating::<Vec<_>, 0>(machine, partial, self.operator, value)
        })
    }
}

/// For a right side that may change the place. The place is read first, and its value is put back
/// so that the update can still be made in place.
fn read_first_update_node<Keys: Buffer>(place: Place, operator: Operator, value: Eval) -> Exec {
    node(move |machine| {
        let mut fetched = place.fetch_keys::<Keys>(machine)?;
        let old = place.find(machine, &fetched, true).filter(|old| !old.is_vacant()).cloned();
        // The general keys are made only if the quick way does not find the place.
        let (old, keys) = match old {
            Some(old) => (old, None),
            None => {
                let keys = place.general_keys(machine, &mut fetched)?;
                let old = place.change(machine, &keys, |part, _| Ok(part.clone()))?;
                (old, Some(keys))
            }
        };
        let value = value(machine)?;
        if keys.is_none()
            && let Some(new) = arithmetic::of_inline(operator, &old, &value)
            && let Some(part) = place.find(machine, &fetched, true)
        {
            part.set(new);
            std::mem::forget((old, value));
            return Ok(());
        }
        let keys = match keys {
            Some(keys) => keys,
            None => place.general_keys(machine, &mut fetched)?,
        };
        // An update that fails must leave what the right side put in the place.
        let displaced = place.change(machine, &keys, |part, _| {
            let displaced = std::mem::replace(part, old);
            // Holding on to the same contents would make the update copy them.
            Ok(if displaced.shares_contents_with(part) { None } else { Some(displaced) })
        })?;
        let outcome = place.update(machine, &keys, operator, value);
        if outcome.is_err()
            && let Some(displaced) = displaced
        {
            place.replace(machine, &keys, displaced)?;
        }
        outcome
    })
}

impl Compiler<'_> {
    /// For a place that has steps.
    pub(super) fn store(&mut self, place: &tree::Place, value: &Expr) -> Exec {
        let value = match self.shaped(value) {
            Shaped::Integer(n) => self.in_slot(Value::Int(n)),
            other => other,
        };
        let place = self.place(place, place.span);
        for_count!(place.links, K => match value {
            Shaped::Direct(value) => store_node::<K>(place, value),
            other => store_node::<K>(place, other.into_tree()),
        }, {
            let value = value.into_tree();
            node(move |machine| {
                let value = value(machine)?;
                place.assign_by_any_links(machine, value)
            })
        })
    }

    /// `read_time` is that of the place's variable.
    pub(super) fn update(
        &mut self,
        place: &tree::Place,
        read_time: ReadTime,
        operator: Operator,
        value: &Expr,
        span: Span,
    ) -> Exec {
        use Operator::{Add, FloorDivide, Multiply, Subtract};
        let place = self.place(place, span);
        if read_time == ReadTime::Immediate {
            let value = self.value(value);
            return for_buffer!(place.links.len(), Keys in 0, 1 => {
                read_first_update_node::<Keys>(place, operator, value)
            });
        }
        if place.links.is_empty() {
            let value = self.shaped(value);
            return for_variant!(operator in Add, Subtract, Multiply, FloorDivide => {
                for_shape!(value => {
                    Update { place, operator: operator(), value }.into_variable_node(operator)
                })
            });
        }
        let update = Update { place, operator, value: self.operand(value) };
        for_count!(update.place.links,
            K => for_variant!(operator in Add, Subtract => update.into_part_node::<K>(operator)),
            update.into_general_node())
    }
}
