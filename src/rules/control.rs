//! Control that depends on the keys.
//!
//! A branch, a loop, a turn of a loop and a call are each a *region*. Conditions are kept relative
//! to the innermost, so that a test inside a loop does not depend on all the tests before it. A
//! `break`, `continue` or `return` is recorded as an exit, and is merged in where its region ends.

use std::rc::Rc;

use smallvec::SmallVec;

use super::run::{Flow, Halt, Run, Slots};
use crate::kernels::circuit::Truth;
use crate::value::Value;

/// How often the keys may decide whether a loop that has no known end goes on.
const MOST_UNKNOWN_TURNS: usize = 1_000;
/// How long such a loop may be at all, on a path that perhaps no solution takes.
const MOST_UNSURE_TURNS: usize = 100_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Jump {
    Break,
    Continue,
    /// `any` and its like have their answer.
    Decided,
}

pub enum Target {
    Jump(Jump, Slots),
    Return(Value),
}

pub struct Exit {
    /// Where it is taken, within the innermost region.
    pub guard: Truth,
    pub target: Target,
}

/// For each slot, whether its variable is in scope.
type Scope = SmallVec<[bool; 32]>;

/// How a region ended.
pub struct Ending<T> {
    /// `None` if no path reaches its end.
    pub result: Option<T>,
    /// Where, within it, its end is reached.
    pub path: Truth,
    pub exits: Vec<Exit>,
}

impl Run {
    /// Runs a region that is entered where a condition holds.
    pub fn region<T>(
        &mut self,
        condition: Truth,
        work: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<Ending<T>> {
        let (outer, path) = (self.outer, self.path);
        let first_exit = self.exits.len();
        let reached = self.reached();
        self.outer = self.circuit.and(reached, condition);
        self.path = Truth::TRUE;
        let result = if self.outer == Truth::FALSE { Err(Halt::PathEnded) } else { work(self) };
        let end = std::mem::replace(&mut self.path, path);
        self.outer = outer;
        let exits = self.exits.split_off(first_exit);
        match result {
            Ok(result) => Ok(Ending { result: Some(result), path: end, exits }),
            Err(Halt::PathEnded) => Ok(Ending { result: None, path: Truth::FALSE, exits }),
            Err(halt) => Err(halt),
        }
    }

    /// Hands the exits of a region to the one around it.
    fn pass_on(&mut self, exits: Vec<Exit>, condition: Truth) {
        for Exit { guard, target } in exits {
            let guard = self.circuit.all([self.path, condition, guard]);
            self.exits.push(Exit { guard, target });
        }
    }

    /// Goes on only where a condition holds.
    fn narrow(&mut self, condition: Truth) -> Flow<()> {
        if condition != Truth::TRUE {
            self.path = self.circuit.and(self.path, condition);
            if self.reached() == Truth::FALSE {
                return Err(Halt::PathEnded);
            }
        }
        Ok(())
    }

    pub fn leave(&mut self, target: Target) -> Halt {
        self.exits.push(Exit { guard: self.path, target });
        Halt::PathEnded
    }

    pub fn jump_where(&mut self, condition: Truth, jump: Jump) -> Flow<()> {
        if condition != Truth::FALSE {
            let guard = self.circuit.and(self.path, condition);
            self.exits.push(Exit { guard, target: Target::Jump(jump, self.frame.slots.clone()) });
        }
        self.narrow(!condition)
    }

    fn scope(&self) -> Scope {
        self.frame.slots.iter().map(|slot| !slot.is_vacant()).collect()
    }

    /// Empties the slots of the variables that a region has declared, lest they be merged.
    fn restore_scope(&mut self, scope: &Scope) {
        for (slot, &is_in_scope) in scope.iter().enumerate() {
            if !is_in_scope && !self.frame.slots[slot].is_vacant() {
                Rc::make_mut(&mut self.frame.slots)[slot] = Value::ABSENT;
            }
        }
    }

    /// Where the condition holds, the variables become those of `other`.
    fn merge_slots(&mut self, condition: Truth, other: &Slots, scope: &Scope) -> Flow<()> {
        if Rc::ptr_eq(other, &self.frame.slots) {
            return Ok(());
        }
        for slot in (0..scope.len()).filter(|&slot| scope[slot]) {
            let own = self.frame.slots[slot].clone();
            let merged = self.merge(condition, &other[slot], &own)?;
            Rc::make_mut(&mut self.frame.slots)[slot] = merged;
        }
        Ok(())
    }

    /// Runs each side where it applies, and merges the variables. A side has no result if no path
    /// reaches its end.
    pub fn branch<A, B>(
        &mut self,
        condition: Truth,
        then: impl FnOnce(&mut Self) -> Flow<A>,
        otherwise: impl FnOnce(&mut Self) -> Flow<B>,
    ) -> Flow<(Option<A>, Option<B>)> {
        match condition.as_constant() {
            Some(true) => return Ok((Some(then(self)?), None)),
            Some(false) => return Ok((None, Some(otherwise(self)?))),
            None => {}
        }
        let scope = self.scope();
        let before = self.frame.slots.clone();
        let first = self.region(condition, then)?;
        let first_slots = std::mem::replace(&mut self.frame.slots, before);
        let second = self.region(!condition, otherwise)?;
        let has_exits = !first.exits.is_empty() || !second.exits.is_empty();
        self.pass_on(first.exits, condition);
        self.pass_on(second.exits, !condition);
        match (&first.result, &second.result) {
            (None, None) => return Err(Halt::PathEnded),
            (Some(_), None) => self.frame.slots = first_slots,
            (None, Some(_)) => {}
            (Some(_), Some(_)) => self.merge_slots(condition, &first_slots, &scope)?,
        }
        self.restore_scope(&scope);
        // After an error nothing matters, so only an exit narrows the path.
        if has_exits {
            let goes_on = self.circuit.choice(condition, first.path, second.path);
            self.narrow(goes_on)?;
        }
        Ok((first.result, second.result))
    }

    /// The value of the one side or of the other.
    pub fn either(
        &mut self,
        condition: Truth,
        then: impl FnOnce(&mut Self) -> Flow<Value>,
        otherwise: impl FnOnce(&mut Self) -> Flow<Value>,
    ) -> Flow<Value> {
        match self.branch(condition, then, otherwise)? {
            (Some(then), Some(otherwise)) => self.merge(condition, &then, &otherwise),
            (then, otherwise) => then.or(otherwise).ok_or(Halt::PathEnded),
        }
    }

    /// A branch with nothing on its other side.
    pub fn when<T>(
        &mut self,
        condition: Truth,
        work: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<Option<T>> {
        Ok(self.branch(condition, work, |_| Ok(()))?.0)
    }

    /// Runs a region at whose end the jumps of one kind arrive.
    pub fn catching(&mut self, jump: Jump, work: impl FnOnce(&mut Self) -> Flow<()>) -> Flow<()> {
        let scope = self.scope();
        let ending = self.region(Truth::TRUE, work)?;
        let mut is_reached = ending.result.is_some();
        let mut arrivals = vec![ending.path];
        let mut others = Vec::new();
        for exit in ending.exits.into_iter().rev() {
            match exit.target {
                Target::Jump(kind, slots) if kind == jump => {
                    if std::mem::replace(&mut is_reached, true) {
                        self.merge_slots(exit.guard, &slots, &scope)?;
                    } else {
                        self.frame.slots = slots;
                    }
                    arrivals.push(exit.guard);
                }
                _ => others.push(exit),
            }
        }
        others.reverse();
        let goes_on = if others.is_empty() { Truth::TRUE } else { self.circuit.any(arrivals) };
        self.pass_on(others, Truth::TRUE);
        self.restore_scope(&scope);
        if is_reached { self.narrow(goes_on) } else { Err(Halt::PathEnded) }
    }

    /// Takes turns until one says that it was the last, or no path goes on.
    pub fn repeat(
        &mut self,
        has_end: bool,
        mut turn: impl FnMut(&mut Self) -> Flow<bool>,
    ) -> Flow<()> {
        let mut unknown_turns = 0;
        let mut unsure_turns = 0;
        loop {
            let before = self.path;
            self.spend(1)?;
            if !turn(self)? {
                return Ok(());
            }
            unknown_turns += usize::from(self.path != before);
            unsure_turns += usize::from(self.path != Truth::TRUE || self.outer != Truth::TRUE);
            if !has_end && (unknown_turns > MOST_UNKNOWN_TURNS || unsure_turns > MOST_UNSURE_TURNS)
            {
                return Err(self.too_long());
            }
        }
    }
}
