//! Reading a part of a value. A path is followed by reference, and only what it ends at is copied.

use super::conditions::{as_condition, truth};
use super::links::{Link, LinkKind, PartialKeys, for_count, have_calls, positions};
use super::operands::{Operand, Shape};
use super::{Compiler, Eval, Node, Test, node};
use crate::interp::buffer::{Buffer, StackBuffer};
use crate::interp::machine::{EarlyExit, Flow, Machine};
use crate::interp::memory::Slot;
use crate::report::Span;
use crate::resolve::tree::{Expr, Range, Step};
use crate::value::Value;
use crate::value::index::{self, Counting};
use crate::value::slice;

/// What a node makes of the part that it has found.
trait Consumer: 'static {
    type Output;

    fn of_borrowed(&self, part: &Value) -> Option<Self::Output>;

    fn of_owned(&self, machine: &mut Machine, part: Value) -> Flow<Self::Output>;
}

struct AsValue;

impl Consumer for AsValue {
    type Output = Value;

    #[inline(always)]
    fn of_borrowed(&self, part: &Value) -> Option<Value> {
        Some(part.clone())
    }

    #[inline(always)]
    fn of_owned(&self, _: &mut Machine, part: Value) -> Flow<Value> {
        Ok(part)
    }
}

struct AsCondition {
    wanted: bool,
    span: Span,
}

impl Consumer for AsCondition {
    type Output = bool;

    #[inline(always)]
    fn of_borrowed(&self, part: &Value) -> Option<bool> {
        Some(as_condition(part)? == self.wanted)
    }

    #[inline(always)]
    fn of_owned(&self, machine: &mut Machine, part: Value) -> Flow<bool> {
        Ok(truth(machine, part, &self.span)? == self.wanted)
    }
}

struct Path<Links, U> {
    root: Operand,
    links: Links,
    consumer: U,
}

impl<const K: usize, U: Consumer> Path<[Link; K], U> {
    /// For a path from a variable, whose slot is `root`.
    fn into_lent_node<const CALLS: bool>(self, root: Slot) -> Node<U::Output> {
        node(move |machine| {
            let this = &self;
            let keys = match positions::<K, CALLS>(machine, &this.links) {
                Ok(keys) => keys,
                Err(partial) => return this.resume(machine, partial),
            };
            let mut part = Some(machine.memory.value(root));
            let mut before = 0;
            for (link, key) in this.links.iter().zip(keys) {
                part = part.and_then(|from| link.step(machine, from, key, before));
                before = key;
            }
            match part.and_then(|part| this.consumer.of_borrowed(part)) {
                Some(result) => Ok(result),
                None => this.resume(machine, PartialKeys::whole(keys)),
            }
        })
    }

    #[inline(never)]
    fn resume(&self, machine: &mut Machine, partial: PartialKeys<K>) -> Flow<U::Output> {
        self.follow(machine, partial, &mut StackBuffer::<K>::new(K))
    }
}

impl<Links: AsRef<[Link]>, U: Consumer> Path<Links, U> {
    /// `keys` has a vacant slot for each link.
    #[inline(always)]
    fn follow<const K: usize>(
        &self,
        machine: &mut Machine,
        partial: PartialKeys<K>,
        keys: &mut [Value],
    ) -> Flow<U::Output> {
        let links = self.links.as_ref();
        let root = self.root.hold_container(machine)?;
        if let Err(failed) = partial.finish(machine, links, keys, Operand::hold) {
            return Err(after_failed_key(machine, &self.root, root, links, &mut keys[..failed]));
        }
        let mut part = Some(self.root.view(machine, &root));
        let mut before = &Value::None;
        for (link, key) in links.iter().zip(keys.iter()) {
            let key = link.key.view(machine, key);
            part = part.and_then(|from| link.follow(machine, from, key, before));
            before = key;
        }
        if let Some(result) = part.and_then(|part| self.consumer.of_borrowed(part)) {
            root.discard();
            return Ok(result);
        }
        let part = follow_in_general(machine, &self.root, root, links, keys)?;
        self.consumer.of_owned(machine, part)
    }
}

/// Follows as many links as there are keys. `held` is what `root` gave to be held.
#[inline(never)]
fn follow_in_general(
    machine: &mut Machine,
    root: &Operand,
    held: Value,
    links: &[Link],
    keys: &mut [Value],
) -> Flow<Value> {
    let mut part = root.own(machine, held)?;
    for (depth, link) in links.iter().enumerate().take(keys.len()) {
        keys[depth] = link.key.own(machine, std::mem::take(&mut keys[depth]))?;
        part = machine.at(link.span, |machine| match (&part, &keys[depth], link.kind) {
            (
                Value::List(_) | Value::Str(_) | Value::Range(_) | Value::Lazy(_),
                Value::Range(range),
                LinkKind::Index | LinkKind::FromEnd,
            ) => slice::slice_by_range(machine, &part, range),
            _ => match link.to_key(machine, keys, depth)? {
                Some(key) => index::get(machine, &part, &key),
                None => Ok(part.clone()),
            },
        })?;
    }
    Ok(part)
}

/// An error in an earlier link comes first.
#[cold]
fn after_failed_key(
    machine: &mut Machine,
    root: &Operand,
    held: Value,
    links: &[Link],
    keys: &mut [Value],
) -> EarlyExit {
    if machine.error().is_none() {
        return EarlyExit;
    }
    let error = machine.take_error();
    match follow_in_general(machine, root, held, links, keys) {
        Ok(_) => machine.raise(error),
        Err(EarlyExit) => EarlyExit,
    }
}

impl Compiler<'_> {
    fn path_for<U: Consumer>(
        &mut self,
        root: &Expr,
        steps: &[(Step, Span)],
        consumer: U,
    ) -> Node<U::Output> {
        let root = self.operand(root);
        let links = self.links(steps.iter().map(|(step, span)| (step, *span)));
        let lent = root.lent_slot();
        let calls = have_calls(&links);
        for_count!(links, K => {
            let Ok(links) = <[Link; K]>::try_from(links) else { unreachable!("they were counted") };
            let path = Path { root, links, consumer };
            match lent {
                Some(slot) if calls => path.into_lent_node::<true>(slot),
                Some(slot) => path.into_lent_node::<false>(slot),
                None => node(move |machine| path.resume(machine, PartialKeys::EMPTY)),
            }
        }, {
            let path = Path { root, links, consumer };
            node(move |machine| {
                let mut keys = <Vec<_> as Buffer>::new(path.links.len());
                path.follow(machine, PartialKeys::<0>::EMPTY, &mut keys)
            })
        })
    }

    pub(super) fn path(&mut self, root: &Expr, steps: &[(Step, Span)]) -> Eval {
        self.path_for(root, steps, AsValue)
    }

    pub(super) fn path_test(
        &mut self,
        root: &Expr,
        steps: &[(Step, Span)],
        wanted: bool,
        span: Span,
    ) -> Test {
        self.path_for(root, steps, AsCondition { wanted, span })
    }

    pub(super) fn slice(
        &mut self,
        target: &Expr,
        range: &Range,
        counting: [Counting; 2],
        span: Span,
    ) -> Eval {
        let target = self.operand(target);
        let [first, last, step] = self.range_parts(range);
        node(move |machine| {
            let target = target.fetch(machine)?;
            let first = first.fetch(machine)?;
            let last = last.fetch(machine)?;
            let step = step.fetch(machine)?;
            let ends = [(&first, counting[0]), (&last, counting[1])];
            machine.at(span, |machine| slice::slice(machine, &target, ends, &step))
        })
    }
}
