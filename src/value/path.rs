//! Paths: the answers of puzzles that are solved move by move.

use std::any::Any;
use std::cell::OnceCell;
use std::rc::Rc;

use super::{Board, List, Network, Value};
use crate::limits::{self, Stoppable, get_or_try_init};
use crate::report::Result;

/// What a path runs over, for pictures.
#[derive(Clone, Default)]
pub enum DrawnOn {
    /// The states stand alone; they may be boards.
    #[default]
    None,
    /// The states are cells of this board.
    Board(Rc<Board>),
    /// The states are vertices of this graph, and the moves are vertices too.
    Graph(Rc<Network>),
    /// The states are vertices of this graph, and the moves are the numbers of its edges, negative
    /// backwards.
    Edges(Rc<Network>),
}

/// How a puzzle keeps a path, which may be far smaller than its states, and how it shows it.
pub trait Steps: Any {
    /// The number of moves.
    fn len(&self) -> usize;

    fn states(&self) -> Box<dyn Iterator<Item = Value> + '_>;

    fn moves(&self) -> Box<dyn Iterator<Item = Value> + '_>;

    /// The path as its puzzle is usually shown, without a final newline; by default, one state a
    /// line.
    fn text(&self) -> Result<Option<String>> {
        Ok(None)
    }

    fn drawn_on(&self) -> DrawnOn {
        DrawnOn::None
    }

    /// The states that an animation shows, which may pass through each move in several steps.
    fn frames(&self) -> Box<dyn Iterator<Item = Value> + '_> {
        self.states()
    }
}

/// Steps that are simply kept as lists.
pub struct ListedSteps {
    pub states: List,
    pub moves: List,
}

impl Steps for ListedSteps {
    fn len(&self) -> usize {
        self.moves.len()
    }

    fn states(&self) -> Box<dyn Iterator<Item = Value> + '_> {
        Box::new(self.states.iter().cloned())
    }

    fn moves(&self) -> Box<dyn Iterator<Item = Value> + '_> {
        Box::new(self.moves.iter().cloned())
    }
}

/// Two paths are equal when their states, moves and cost are.
pub struct Path {
    steps: Box<dyn Steps>,
    cost: Value,
    states: OnceCell<List>,
    moves: OnceCell<List>,
}

impl Path {
    /// A path whose cost is its number of moves.
    pub fn new(steps: impl Steps + 'static) -> Self {
        Self {
            cost: steps.len().into(),
            steps: Box::new(steps),
            states: OnceCell::new(),
            moves: OnceCell::new(),
        }
    }

    pub fn with_cost(self, cost: Value) -> Self {
        Self { cost, ..self }
    }

    pub fn steps(&self) -> &dyn Steps {
        &*self.steps
    }

    pub fn len(&self) -> usize {
        self.steps.len()
    }

    pub fn cost(&self) -> &Value {
        &self.cost
    }

    pub fn states(&self) -> Stoppable<&List> {
        gathered(&self.states, self.steps.states())
    }

    pub fn last_state(&self) -> Value {
        self.steps.states().last().expect("a path has its start")
    }

    pub fn moves(&self) -> Stoppable<&List> {
        gathered(&self.moves, self.steps.moves())
    }

    /// What paths are compared by.
    pub(super) fn identity(&self) -> (&[Value], &[Value], &Value) {
        let states = self.states.get_or_init(|| self.steps.states().collect());
        let moves = self.moves.get_or_init(|| self.steps.moves().collect());
        (states, moves, &self.cost)
    }
}

/// The items as a list, which is made within the budget and only once.
fn gathered(kept: &OnceCell<List>, items: impl Iterator<Item = Value>) -> Stoppable<&List> {
    get_or_try_init(kept, || {
        let mut list = List::default();
        for item in items {
            limits::spend(16 * item.size())?;
            list.push(item)?;
        }
        Ok(list)
    })
}
