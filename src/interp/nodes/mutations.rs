//! The methods that change their receiver in place: `xs.push(x)` and its like.

use std::rc::Rc;

use super::operands::{Operand, Shape};
use super::places::Place;
use super::{Compiler, Eval, node};
use crate::interp::buffer::{Buffer, StackBuffer};
use crate::interp::machine::{Flow, Machine};
use crate::report::{Span, fail};
use crate::resolve::tree::{self, Expr, Mutation};
use crate::value::index::Counting;
use crate::value::{Value, data, mutate};

struct MutationCall {
    mutation: Mutation,
    place: Place,
    arguments: Vec<Operand>,
    counting: Counting,
}

impl MutationCall {
    /// `Arguments` has room for the arguments.
    fn into_node<Keys: Buffer, Arguments: Buffer>(self) -> Eval {
        node(move |machine| {
            let this = &self;
            let mut keys = this.place.fetch_keys::<Keys>(machine)?;
            let mut given = Arguments::new(this.arguments.len());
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
                Value::Heap(heap) if Rc::strong_count(heap) == 1 && item.is_small_data() => {
                    let pushed = Rc::make_mut(heap).push(item);
                    machine.unless_stopped(pushed, &this.place.span).map(|()| Value::None)
                }
                _ => this.apply(machine, &mut [], &mut [item]),
            }
        })
    }

    #[inline(never)]
    fn apply(&self, machine: &mut Machine, keys: &mut [Value], given: &mut [Value]) -> Flow<Value> {
        let keys = self.place.general_keys(machine, keys)?;
        self.place.release_dead_slots(machine);
        let is_compared = match self.mutation {
            Mutation::Add | Mutation::Remove | Mutation::Insert => true,
            Mutation::Push => {
                self.place.change(machine, &keys, |part, _| Ok(matches!(part, Value::Heap(_))))?
            }
            Mutation::Pop | Mutation::PopFront => false,
        };
        if is_compared && let Some(key) = given.first_mut() {
            let taken = std::mem::take(key);
            *key = machine.at(self.place.span, |machine| data::to_data(machine, taken))?;
        }
        self.place.change(machine, &keys, |part, is_in_board| {
            if is_in_board {
                for value in given.iter() {
                    if !data::can_be_kept(value)? {
                        fail!("a board holds only data");
                    }
                }
            }
            mutate::apply(self.mutation, part, given, self.counting)
        })
    }
}

impl Compiler<'_> {
    pub(super) fn mutation(
        &mut self,
        mutation: Mutation,
        place: &tree::Place,
        arguments: &[Expr],
        counting: Counting,
        span: Span,
    ) -> Eval {
        let place = self.place(place, span);
        let arguments = self.operands(arguments);
        let call = MutationCall { mutation, place, arguments, counting };
        match (call.place.links.len(), call.arguments.len()) {
            (0, 1) if mutation == Mutation::Push => call.into_push_node(),
            (0, 0..=2) => call.into_node::<StackBuffer<0>, StackBuffer<2>>(),
            (1, 0..=2) => call.into_node::<StackBuffer<1>, StackBuffer<2>>(),
            _ => call.into_node::<Vec<_>, Vec<_>>(),
        }
    }
}
