//! The state of a symbolic run, and the ways in which a piece of it can end early.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::control::Exit;
use super::domain::Codes;
use super::sandbox::Sandbox;
use super::unknown::Item;
use crate::interp::Script;
use crate::kernels::circuit::{Circuit, Term, Truth};
use crate::limits::{Budget, Stop};
use crate::report::{Error, Span};
use crate::value::{CodeId, Environment, Shared, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObstacleKind {
    /// It changes or asks something outside the rule.
    Effect,
    /// It has no symbolic form, and too many cases to list.
    TooManyCases,
    /// It went on for too long, and on some values may never end.
    TooLong,
}

/// Why a rule cannot be run on unknowns.
#[derive(Clone)]
pub struct Obstacle {
    pub kind: ObstacleKind,
    pub span: Option<Span>,
    /// With the keys of these known, it might be passed.
    pub(super) terms: Vec<Term>,
}

pub enum Halt {
    /// No assignment gets further on this path: it has raised, or has left by a recorded `Exit`.
    PathEnded,
    Abandoned(Box<Obstacle>),
    /// Ctrl-C, or a limit.
    Stopped(Error),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop.into())
    }
}

pub type Flow<T> = Result<T, Halt>;

pub fn abandon(kind: ObstacleKind, terms: Vec<Term>) -> Halt {
    Halt::Abandoned(Box::new(Obstacle { kind, span: None, terms }))
}

/// A copy of the slots costs nothing until one is written.
pub type Slots = Rc<Vec<Value>>;

#[derive(Default)]
pub struct Frame {
    pub slots: Slots,
    pub environment: Rc<Environment>,
}

/// The size of a set, as a term, and what the set was made of.
pub struct SetSize {
    pub items: Vec<Item>,
    /// How many of those are present.
    pub most: Term,
}

pub struct Run {
    pub circuit: Circuit,
    pub codes: Codes,
    pub script: Script,
    pub budget: Budget,
    pub frame: Frame,
    /// Where the innermost branch, loop or call was entered.
    pub outer: Truth,
    /// Within that, where this point is reached.
    pub path: Truth,
    pub exits: Vec<Exit>,
    /// Each is a condition under which the rule raises an error.
    pub raises: Vec<Truth>,
    pub steps_left: u64,
    /// The functions that are running.
    pub calls: Vec<CodeId>,
    /// The functions that could not be run on unknowns, but could be tabulated.
    pub tabulated: FxHashSet<CodeId>,
    /// The results of `memo` functions on known arguments, with what they had captured.
    pub memos: FxHashMap<(CodeId, *const Environment, Value), (Rc<Environment>, Value)>,
    /// The shared variables that this run has made, each with where it was reached.
    pub cells: FxHashMap<*const (), (Shared, Truth)>,
    pub cell_writes: u64,
    pub set_sizes: FxHashMap<Term, Rc<SetSize>>,
    /// Large containers without unknowns, by address, and their total size.
    pub known_containers: FxHashMap<*const (), Value>,
    pub known_size: usize,
    pub sandbox: Sandbox,
}

impl Run {
    pub fn new(script: Script, codes: Codes, budget: &Budget) -> Self {
        Self {
            circuit: Circuit::default(),
            codes,
            script,
            budget: budget.clone(),
            frame: Frame::default(),
            outer: Truth::TRUE,
            path: Truth::TRUE,
            exits: Vec::new(),
            raises: Vec::new(),
            steps_left: 0,
            calls: Vec::new(),
            tabulated: FxHashSet::default(),
            memos: FxHashMap::default(),
            cells: FxHashMap::default(),
            cell_writes: 0,
            set_sizes: FxHashMap::default(),
            known_containers: FxHashMap::default(),
            known_size: 0,
            sandbox: Sandbox::default(),
        }
    }

    /// Where this point is reached.
    pub fn reached(&mut self) -> Truth {
        self.circuit.and(self.outer, self.path)
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Flow<()> {
        self.budget.check()?;
        let Some(left) = self.steps_left.checked_sub(steps as u64) else {
            self.steps_left = 0;
            return Err(self.too_long());
        };
        self.steps_left = left;
        Ok(())
    }

    #[cold]
    pub fn too_long(&mut self) -> Halt {
        abandon(ObstacleKind::TooLong, vec![self.reached().term])
    }

    /// Here the rule raises an error. Which one does not matter: the interpreter will tell.
    pub fn raise(&mut self) -> Halt {
        let reached = self.reached();
        self.raises.push(reached);
        Halt::PathEnded
    }

    /// The run goes on, though its values mean nothing where the condition holds.
    pub fn raise_where(&mut self, condition: Truth) -> Flow<()> {
        match condition.as_constant() {
            Some(false) => {}
            Some(true) => return Err(self.raise()),
            None => {
                let reached = self.reached();
                let both = self.circuit.and(reached, condition);
                self.raises.extend((both != Truth::FALSE).then_some(both));
            }
        }
        Ok(())
    }
}
