//! Storing values: `let`, patterns, assignment, and the changes made in place.

use std::cell::RefCell;
use std::rc::Rc;

use smallvec::SmallVec;

use super::operators::{for_variant, listed_if_lazy};
use super::variables::{Holder, LocalCell, Location, for_location, not_yet_set};
use super::{Compiler, Eval, Exec, Fetch, Node, Operand, Slot, for_shape, node};
use crate::interp::calls::Arguments;
use crate::interp::machine::{Flow, Machine};
use crate::interp::symbols::Binding;
use crate::report::{Error, Result, Span, counted};
use crate::syntax::ast::{self, Expr, ExprKind, Mutation, Name, Operator, Pattern, Step};
use crate::value::index::{self, Counting, Key};
use crate::value::{List, Map, Value, arithmetic, data, expected, mutate};

/// A variable, or a part of one, that is to be changed.
pub struct Place {
    variable: Location,
    name: Name,
    keys: Vec<Node<Key>>,
    span: Span,
}

type Keys = SmallVec<[Key; 2]>;

impl Place {
    #[inline]
    fn keys(&self, machine: &mut Machine) -> Flow<Keys> {
        let mut keys = Keys::new();
        for key in &self.keys {
            keys.push(key(machine)?);
        }
        Ok(keys)
    }

    /// Changes what the keys lead to. `change` is told whether that is a cell of a board, which
    /// holds only data.
    #[inline]
    fn change<T>(
        &self,
        machine: &mut Machine,
        keys: &[Key],
        change: impl FnOnce(&mut Value, bool) -> Result<T>,
    ) -> Flow<T> {
        machine.at(self.span, |machine| {
            self.variable.with_mut(machine, |mut part| {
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
        })
    }

    fn store(&self, machine: &mut Machine, mut keys: Keys, value: Value) -> Flow<()> {
        let Some(last) = keys.pop() else {
            self.variable.with_mut(machine, |variable| variable.set(value));
            return Ok(());
        };
        let is_plain = matches!(
            value,
            Value::Int(_) | Value::Str(_) | Value::None | Value::True | Value::False
        );
        let needs_data = !is_plain
            && self.change(machine, &keys, |part, within| {
                Ok(within || matches!(part, Value::Board(_)))
            })?;
        let value = if needs_data {
            machine.at(self.span, |machine| data::to_data(machine, value))?
        } else {
            value
        };
        self.change(machine, &keys, |container, _| index::set(container, last, value))
    }

    #[inline(never)]
    fn update(
        &self,
        machine: &mut Machine,
        keys: &[Key],
        operator: Operator,
        value: Value,
    ) -> Flow<()> {
        let value = machine.at(self.span, |machine| listed_if_lazy(machine, value))?;
        let lazy = self.change(machine, keys, |part, is_in_board| match (&*part, &value) {
            (Value::Lazy(_), _) => Ok(Some(part.clone())),
            (Value::List(_), _) if is_in_board => Ok(Some(part.clone())),
            _ => arithmetic::update(operator, part, &value).map(|()| None),
        })?;
        let Some(old) = lazy else { return Ok(()) };
        let new = machine.at(self.span, |machine| {
            let joined = arithmetic::apply(operator, &listed_if_lazy(machine, old)?, &value)?;
            data::to_data(machine, joined)
        })?;
        self.change(machine, keys, |part, _| {
            part.set(new);
            Ok(())
        })
    }
}

/// A compiled pattern.
pub enum Target {
    Ignore,
    Slot(usize),
    /// A variable that closures share gets a new cell each time that its declaration runs.
    NewCell(usize),
    Place(Box<Place>),
    List(Vec<Target>, Span),
}

impl Target {
    #[inline(always)]
    pub fn bind(&self, machine: &mut Machine, value: Value) -> Flow<()> {
        let Self::Slot(slot) = self else { return self.bind_slowly(machine, value) };
        machine.local_mut(*slot).set(value);
        Ok(())
    }

    fn bind_slowly(&self, machine: &mut Machine, value: Value) -> Flow<()> {
        match self {
            Self::Ignore => value.discard(),
            Self::Slot(slot) => machine.local_mut(*slot).set(value),
            Self::NewCell(slot) => {
                machine.local_mut(*slot).set(Value::Shared(Rc::new(RefCell::new(value))))
            }
            Self::Place(place) => {
                let keys = place.keys(machine)?;
                place.store(machine, keys, value)?;
            }
            Self::List(targets, span) => {
                let taken;
                let items = match value.as_list() {
                    Some(items) if items.len() == targets.len() => items,
                    _ => {
                        taken =
                            machine.at(*span, |machine| unpack(machine, &value, targets.len()))?;
                        &taken
                    }
                };
                for (target, item) in targets.iter().zip(items) {
                    target.bind(machine, item.copy())?;
                }
            }
        }
        Ok(())
    }
}

#[cold]
fn unpack(machine: &mut Machine, value: &Value, wanted: usize) -> Result<Vec<Value>> {
    let wrong =
        || expected(&format!("a list of {} for this pattern", counted(wanted, "item")), value);
    if !matches!(value, Value::List(_) | Value::Str(_)) && !value.is_sequence() {
        return Err(wrong());
    }
    Some(index::take(machine, value, wanted + 1)?)
        .filter(|items| items.len() == wanted)
        .ok_or_else(wrong)
}

fn store_node(variable: impl Holder, value: impl Fetch) -> Exec {
    node(move |machine| {
        let value = value.fetch(machine)?;
        variable.with_mut(machine, |variable| variable.set(value));
        Ok(())
    })
}

/// `xs[i] = value`, quick for a list or map.
fn store_item_node(variable: impl Holder, index: Operand, value: Operand, place: Place) -> Exec {
    /// A long list takes the slow way, where its copy is held to the limits.
    #[inline(never)]
    fn item_of_copy(list: &mut Rc<List>, at: i64) -> Option<&mut Value> {
        if list.len() <= List::SMALL { Rc::make_mut(list).at_mut(at) } else { None }
    }
    #[inline(never)]
    fn entry_of<'a>(map: &'a mut Rc<Map>, key: &Value) -> Option<&'a mut Value> {
        Rc::get_mut(map)?.get_mut(key)
    }
    #[inline(never)]
    fn slowly(machine: &mut Machine, place: &Place, index: Value, value: Value) -> Flow<()> {
        let index = machine.at(place.span, |machine| data::to_data(machine, index))?;
        place.store(machine, smallvec::smallvec![Key::Index(index, Counting::FromStart)], value)
    }
    node(move |machine| {
        let value = value.fetch(machine)?;
        let index = index.fetch(machine)?;
        let left_over = variable.with_mut(machine, |container| {
            let item = match (container, &index) {
                (Value::List(list), Value::Int(at)) => match Rc::get_mut(list) {
                    Some(_) => Rc::get_mut(list).and_then(|list| list.at_mut(*at)),
                    None => item_of_copy(list, *at),
                },
                (Value::Map(map), Value::Int(_) | Value::Str(_)) => entry_of(map, &index),
                _ => None,
            };
            let Some(item) = item else { return Some(value) };
            item.set(value);
            None
        });
        match left_over {
            Some(value) => slowly(machine, &place, index, value),
            None => {
                index.discard();
                Ok(())
            }
        }
    })
}

fn update_node(
    variable: impl Holder,
    operator: impl Fn() -> Operator + 'static,
    value: impl Fetch,
    place: Place,
) -> Exec {
    node(move |machine| {
        let value = value.fetch(machine)?;
        let is_done = variable.with_mut(machine, |variable| match (variable, &value) {
            (Value::Int(a), Value::Int(b)) => {
                arithmetic::quick(operator(), *a, *b).map(|result| *a = result).is_some()
            }
            _ => false,
        });
        if !is_done {
            return place.update(machine, &[], operator(), value);
        }
        std::mem::forget(value);
        Ok(())
    })
}

impl Compiler<'_> {
    fn place(&mut self, place: &ast::Place, steps: &[Step]) -> Place {
        let keys = steps.iter().map(|step| self.key(step, place.span)).collect();
        Place {
            variable: self.place_of(&place.name),
            name: place.name.clone(),
            keys,
            span: place.span,
        }
    }

    pub(super) fn target(&mut self, pattern: &Pattern) -> Target {
        let place = match pattern {
            Pattern::Ignore => return Target::Ignore,
            Pattern::List(items, span) => {
                return Target::List(items.iter().map(|item| self.target(item)).collect(), *span);
            }
            Pattern::Place(place) => place,
        };
        let is_new = matches!(self.binding(&place.name), Binding::Declares(id) if !self.symbols[id].is_captured_early);
        match self.place_of(&place.name) {
            Location::Local(Slot(slot)) if place.steps.is_empty() => Target::Slot(slot),
            Location::LocalCell(LocalCell(slot)) if is_new => Target::NewCell(slot),
            _ => Target::Place(Box::new(self.place(place, &place.steps))),
        }
    }

    pub(super) fn assignment(&mut self, pattern: &Pattern, value: &Expr) -> Exec {
        if let Pattern::Place(place) = pattern
            && let [Step::Index(index)] = &place.steps[..]
            && self.is_plain_index(index)
        {
            let (stored, key, place) =
                (self.operand(value), self.operand(index), self.place(place, &[]));
            let (list, variable) = (place.variable, place.variable);
            let general = for_location!(variable => store_item_node(variable, key, stored, place));
            return self.quick_store(list, index, value, general);
        }
        match (self.target(pattern), &value.kind) {
            (Target::Slot(slot), _) => {
                let value = self.operand(value);
                for_shape!(value => store_node(Slot(slot), value))
            }
            (Target::Place(place), _) if place.keys.is_empty() => {
                let (variable, value) = (place.variable, self.value(value));
                for_location!(variable => store_node(variable, value))
            }
            // `[a, b] = [b, a]` builds no list.
            (Target::List(targets, _), ExprKind::List(items)) if items.len() == targets.len() => {
                let items = self.operands(items);
                node(move |machine| {
                    let base = machine.top;
                    machine.push_all(&items)?;
                    let bound = targets.iter().enumerate().try_for_each(|(offset, target)| {
                        let value = std::mem::take(&mut machine.stack[base + offset]);
                        target.bind(machine, value)
                    });
                    machine.release(base);
                    bound
                })
            }
            (target, _) => {
                let value = self.operand(value);
                node(move |machine| {
                    let value = value.fetch(machine)?;
                    target.bind(machine, value)
                })
            }
        }
    }

    pub(super) fn update(
        &mut self,
        place: &ast::Place,
        operator: Operator,
        value: &Expr,
        span: Span,
    ) -> Exec {
        let place = Place { span, ..self.place(place, &place.steps) };
        let is_disturbed =
            value.may_change(&place.name.text, !matches!(place.variable, Location::Local(_)));
        let value = self.operand(value);
        match place.variable {
            // The left side is read first, and put back so that the update can still be made in
            // place.
            _ if is_disturbed => node(move |machine| {
                let keys = place.keys(machine)?;
                let old = place.change(machine, &keys, |part, _| Ok(part.copy()))?;
                let value = value.fetch(machine)?;
                place.change(machine, &keys, |part, _| {
                    part.set(old);
                    Ok(())
                })?;
                place.update(machine, &keys, operator, value)
            }),
            _ if !place.keys.is_empty() => node(move |machine| {
                let (keys, value) = (place.keys(machine)?, value.fetch(machine)?);
                let is_done = place.change(machine, &keys, |part, _| match (part, &value) {
                    (Value::Int(a), Value::Int(b)) => {
                        Ok(arithmetic::quick(operator, *a, *b).map(|result| *a = result).is_some())
                    }
                    _ => Ok(false),
                })?;
                if is_done { Ok(()) } else { place.update(machine, &keys, operator, value) }
            }),
            Location::Local(slot) => {
                for_variant!(operator in Operator::Add, Operator::Subtract => for_shape!(value => update_node(slot, operator, value, place)))
            }
            variable => {
                for_variant!(operator in Operator::Add => update_node(variable, operator, value, place))
            }
        }
    }

    pub(super) fn mutation(
        &mut self,
        mutation: Mutation,
        place: &ast::Place,
        arguments: &[Expr],
        span: Span,
    ) -> Eval {
        let counting = arguments.first().map_or(Counting::FromStart, |first| self.counting(first));
        let (place, arguments) =
            (Place { span, ..self.place(place, &place.steps) }, self.operands(arguments));
        let has_key = matches!(mutation, Mutation::Add | Mutation::Remove | Mutation::Insert);
        let slowly =
            move |machine: &mut Machine, place: &Place, keys: &[Key], mut given: Arguments| {
                if let Some(key) = given.first_mut().filter(|_| has_key) {
                    *key =
                        machine.at(span, |machine| data::to_data(machine, std::mem::take(key)))?;
                }
                place.change(machine, keys, |part, is_in_board| {
                    if is_in_board && !given.iter().all(data::is_data) {
                        return Err(Error::new("a board holds only data"));
                    }
                    mutate::apply(mutation, part, &mut given, counting)
                })
            };
        if mutation == Mutation::Push && place.keys.is_empty() && arguments.len() == 1 {
            return node(move |machine| {
                let item = arguments[0].fetch(machine)?;
                let left_over = place.variable.with_mut(machine, |list| {
                    let Some(list) =
                        (if let Value::List(list) = list { Rc::get_mut(list) } else { None })
                    else {
                        return Some(item);
                    };
                    list.push(item);
                    None
                });
                left_over.map_or(Ok(Value::None), |item| {
                    slowly(machine, &place, &[], smallvec::smallvec![item])
                })
            });
        }
        node(move |machine| {
            let (keys, mut given) = (place.keys(machine)?, Arguments::new());
            for argument in &arguments {
                given.push(argument.fetch(machine)?);
            }
            slowly(machine, &place, &keys, given)
        })
    }
}
