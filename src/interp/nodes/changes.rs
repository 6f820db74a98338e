//! The changes that are made in place: `xs[i] = x`, `+=` and its like, and `push` and its like.

use super::links::{Access, Begun, for_count, have_calls, positions};
use super::operands::{Operand, Shape, Shaped, for_shape};
use super::places::Place;
use super::{Compiler, Eval, Exec, for_variant, node};
use crate::interp::machine::{Flow, Machine};
use crate::interp::memory::{Few, Room, for_room};
use crate::report::{Span, fail};
use crate::resolve::tree::{self, Expr, Mutation, Operator, Reading};
use crate::value::index::Counting;
use crate::value::{Value, arithmetic, data, mutate};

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
            Err(begun) => return self.resume_assigning::<Few<K>, K>(machine, begun, value),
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
            None => return self.resume_assigning::<Few<K>, K>(machine, Begun::whole(keys), value),
        }
        Ok(())
    }

    pub fn assign_by_any_links(&self, machine: &mut Machine, value: Value) -> Flow<()> {
        self.resume_assigning::<Vec<_>, 0>(machine, Begun::NOTHING, value)
    }

    #[inline(never)]
    fn resume_assigning<Keys: Room, const K: usize>(
        &self,
        machine: &mut Machine,
        begun: Begun<K>,
        value: Value,
    ) -> Flow<()> {
        let mut keys: Keys = self.finish_keys(machine, begun)?;
        self.store(machine, &mut keys, value)
    }

    /// `value` gives the right side, after the keys.
    #[inline(always)]
    fn resume_updating<Keys: Room, const K: usize>(
        &self,
        machine: &mut Machine,
        begun: Begun<K>,
        operator: Operator,
        value: impl FnOnce(&mut Machine) -> Flow<Value>,
    ) -> Flow<()> {
        let mut keys: Keys = self.finish_keys(machine, begun)?;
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
                Err(begun) => return this.resume(machine, begun, Value::ABSENT),
            };
            let value = this.value.fetch(machine)?;
            if update_inline(this.place.step_to(machine, keys, true), operator(), &value) {
                std::mem::forget(value);
                return Ok(());
            }
            this.resume(machine, Begun::whole(keys), value)
        })
    }

    /// The value is vacant if it has not been worked out.
    #[inline(never)]
    fn resume<const K: usize>(
        &self,
        machine: &mut Machine,
        begun: Begun<K>,
        value: Value,
    ) -> Flow<()> {
        let value = |machine: &mut Machine| {
            if value.is_vacant() { self.value.fetch(machine) } else { Ok(value) }
        };
        self.place.resume_updating::<Few<K>, K>(machine, begun, self.operator, value)
    }

    fn into_general_node(self) -> Exec {
        node(move |machine| {
            let value = |machine: &mut Machine| self.value.fetch(machine);
            self.place.resume_updating::<Vec<_>, 0>(machine, Begun::NOTHING, self.operator, value)
        })
    }
}

/// The place is read first, and put back so that the update can still be made in place.
fn disturbed_update_node<Keys: Room>(place: Place, operator: Operator, value: Eval) -> Exec {
    node(move |machine| {
        let mut fetched = place.fetch_keys::<Keys>(machine)?;
        let old = place.find(machine, &fetched, true).filter(|old| !old.is_vacant()).cloned();
        let (old, keys) = match old {
            Some(old) => (old, None),
            None => {
                let keys = place.general_keys(machine, &mut fetched)?;
                (place.change(machine, &keys, |part, _| Ok(part.clone()))?, Some(keys))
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
        let keys = keys.map_or_else(|| place.general_keys(machine, &mut fetched), Ok)?;
        // An update that fails must leave what the right side put in the place.
        let displaced = place.change(machine, &keys, |part, _| {
            Ok(Some(std::mem::replace(part, old)).filter(|it| !it.shares_contents_with(part)))
        })?;
        let outcome = place.update(machine, &keys, operator, value);
        if let Some(displaced) = displaced.filter(|_| outcome.is_err()) {
            place.replace(machine, &keys, displaced)?;
        }
        outcome
    })
}

struct Call {
    mutation: Mutation,
    place: Place,
    arguments: Vec<Operand>,
    counting: Counting,
}

impl Call {
    /// `Given` has room for the arguments.
    fn into_node<Keys: Room, Given: Room>(self) -> Eval {
        node(move |machine| {
            let this = &self;
            let mut keys = this.place.fetch_keys::<Keys>(machine)?;
            let mut given = Given::new(this.arguments.len());
            for (argument, slot) in this.arguments.iter().zip(given.iter_mut()) {
                slot.set(argument.fetch(machine)?);
            }
            let given = &mut given[..this.arguments.len()];
            if let Some(part) = this.place.find(machine, &keys, false)
                && let Some(result) = mutate::quick(this.mutation, part, given)
            {
                return machine.unless_stopped(result, &this.place.span);
            }
            this.apply(machine, &mut keys, given)
        })
    }

    /// `xs.push(x)` on a variable, which is most of these calls.
    fn into_push_node(self) -> Eval {
        node(move |machine| {
            let this = &self;
            let item = this.arguments[0].fetch(machine)?;
            match machine.memory.value_mut(this.place.slot) {
                Value::List(list) if !list.is_shared() || list.is_empty() => {
                    let pushed = list.push(item);
                    machine.unless_stopped(pushed, &this.place.span).map(|()| Value::None)
                }
                _ => this.apply(machine, &mut [], &mut [item]),
            }
        })
    }

    #[inline(never)]
    fn apply(&self, machine: &mut Machine, keys: &mut [Value], given: &mut [Value]) -> Flow<Value> {
        let keys = self.place.general_keys(machine, keys)?;
        let has_key = matches!(self.mutation, Mutation::Add | Mutation::Remove | Mutation::Insert);
        if let Some(key) = given.first_mut().filter(|_| has_key) {
            *key = machine
                .at(self.place.span, |machine| data::to_data(machine, std::mem::take(key)))?;
        }
        self.place.release_dead_slots(machine);
        self.place.change(machine, &keys, |part, is_in_board| {
            for value in given.iter().filter(|_| is_in_board) {
                if !data::can_be_kept(value)? {
                    fail!("a board holds only data");
                }
            }
            mutate::apply(self.mutation, part, given, self.counting)
        })
    }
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
            node(move |machine| value(machine).and_then(|value| place.assign_by_any_links(machine, value)))
        })
    }

    /// `reading` is that of the place's variable.
    pub(super) fn update(
        &mut self,
        place: &tree::Place,
        reading: Reading,
        operator: Operator,
        value: &Expr,
        span: Span,
    ) -> Exec {
        use Operator::{Add, FloorDivide, Multiply, Subtract};
        let place = self.place(place, span);
        if reading == Reading::InTurn {
            let value = self.value(value);
            return for_room!(place.links.len(), Keys in 0, 1 => disturbed_update_node::<Keys>(place, operator, value));
        }
        if place.links.is_empty() {
            let value = self.shaped(value);
            return for_variant!(operator in Add, Subtract, Multiply, FloorDivide => for_shape!(value =>
                Update { place, operator: operator(), value }.into_variable_node(operator)));
        }
        let update = Update { place, operator, value: self.operand(value) };
        for_count!(update.place.links,
            K => for_variant!(operator in Add, Subtract => update.into_part_node::<K>(operator)),
            update.into_general_node())
    }

    pub(super) fn mutation(
        &mut self,
        mutation: Mutation,
        place: &tree::Place,
        arguments: &[Expr],
        counting: Counting,
        span: Span,
    ) -> Eval {
        let (place, arguments) = (self.place(place, span), self.operands(arguments));
        let call = Call { mutation, place, arguments, counting };
        match (call.place.links.len(), call.arguments.len()) {
            (0, 1) if mutation == Mutation::Push => call.into_push_node(),
            (0, 0..=2) => call.into_node::<Few<0>, Few<2>>(),
            (1, 0..=2) => call.into_node::<Few<1>, Few<2>>(),
            _ => call.into_node::<Vec<_>, Vec<_>>(),
        }
    }
}
