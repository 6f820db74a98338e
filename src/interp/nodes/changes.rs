//! The changes that are made in place: `xs[i] = x`, `+=` and its like, and `push` and its like.

use super::operands::{Operand, Shape, for_shape};
use super::places::Place;
use super::{Compiler, Eval, Exec, for_variant, node};
use crate::interp::machine::{Flow, Machine};
use crate::interp::memory::{Few, Room, for_room};
use crate::report::{Span, fail};
use crate::resolve::tree::{self, Expr, Mutation, Operator, Reading};
use crate::value::index::Counting;
use crate::value::{Value, arithmetic, data, mutate};

impl Place {
    #[inline(always)]
    pub fn assign<Keys: Room>(&self, machine: &mut Machine, value: Value) -> Flow<()> {
        let mut keys = self.fetch_keys::<Keys>(machine)?;
        match self.find(machine, &keys, value.is_atom()) {
            Some(part) => {
                part.set(value);
                Ok(())
            }
            None => self.store(machine, &mut keys, value),
        }
    }

    /// Says whether both were small integers, or floats, and it is done.
    #[inline(always)]
    fn update_inline(
        &self,
        machine: &mut Machine,
        keys: &[Value],
        operator: Operator,
        value: &Value,
    ) -> bool {
        let Some(part) = self.find(machine, keys, true) else { return false };
        let Some(new) = arithmetic::of_inline(operator, part, value) else { return false };
        std::mem::forget(std::mem::replace(part, new));
        true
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

/// The value cannot change the place, so that is read after it.
fn update_node<Keys: Room>(
    place: Place,
    operator: impl Fn() -> Operator + 'static,
    value: impl Shape,
) -> Exec {
    node(move |machine| {
        let mut keys = place.fetch_keys::<Keys>(machine)?;
        let value = value.fetch(machine)?;
        if place.update_inline(machine, &keys, operator(), &value) {
            std::mem::forget(value);
            return Ok(());
        }
        place.update_fetched(machine, &mut keys, operator(), value)
    })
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
        place.replace(machine, &keys, old)?;
        place.update(machine, &keys, operator, value)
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
                if !data::is_data(value)? {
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
        let (value, place) = (self.shaped(value), self.place(place, place.span));
        for_shape!(value => for_room!(place.links.len(), Keys in 1, 2, 3 => node(move |machine| {
            let value = value.fetch(machine)?;
            place.assign::<Keys>(machine, value)
        })))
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
        use Operator::{Add, Subtract};
        let place = self.place(place, span);
        if reading == Reading::InTurn {
            let value = self.value(value);
            return for_room!(place.links.len(), Keys in 0, 1 => disturbed_update_node::<Keys>(place, operator, value));
        }
        if place.links.is_empty() {
            let value = self.shaped(value);
            return for_variant!(operator in Add, Subtract => for_shape!(value => update_node::<Few<0>>(place, operator, value)));
        }
        let value = self.operand(value);
        for_variant!(operator in Add =>
            for_room!(place.links.len(), Keys in 1, 2, 3 => update_node::<Keys>(place, operator, value)))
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
        for_room!(call.arguments.len(), Given in 2 =>
            for_room!(call.place.links.len(), Keys in 0, 1 => call.into_node::<Keys, Given>()))
    }
}
