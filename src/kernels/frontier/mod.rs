//! The frontier sweep, or transfer-matrix method: counts, lists, indexes and samples solutions that
//! are built by a fixed series of local choices.
//!
//! After each step, all that the later steps need to know of the choices so far is a small *state*.
//! Partial solutions with equal states have the same completions, so they are handled together. The
//! states after one step are a *layer*.
//!
//! Take dominoes on two rows, with a step for each cell. The state says which cells ahead are
//! already covered. However long the board, no layer has more than three states.
//!
//! A puzzle brings a [`Sweep`], which is its states and steps. A solution is a set of *elements*:
//! options of a cover, cells with a piece, or edges of a cycle.

mod bits;
mod cheapest;
mod count;
mod depth_first;
mod diagram;
mod listing;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use bits::with_bits;
pub use bits::{Bits, WideBits};
pub use cheapest::cheapest_within;
pub use count::{count, count_within, last_layer};
pub use depth_first::DepthFirst;
pub use diagram::{Builder, builder};
pub use listing::{Index, Listing, Search};

pub trait State: Clone + Eq + Send + Sync + 'static {
    /// A hash whose high bits are the good ones.
    fn hash(&self) -> u64;
}

/// The elements that one step adds to a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Choice {
    Nothing,
    One(u32),
    Two(u32, u32),
}

impl Choice {
    #[inline]
    fn add_to(self, elements: &mut Vec<u32>) {
        match self {
            Self::Nothing => {}
            Self::One(only) => elements.push(only),
            Self::Two(first, second) => elements.extend([first, second]),
        }
    }
}

/// Where a choice leads.
pub enum Next<S> {
    State(S),
    /// The solution is whole, and the steps that remain add nothing to it.
    Solved,
}

/// Each element belongs to one step, and the choices from a state all differ.
pub trait Sweep: Sync {
    type State: State;
    /// What one step needs, worked out once for all the states of its layer.
    type Step: Sync;

    fn steps(&self) -> usize;

    fn start(&self) -> Self::State;

    fn step(&self, number: usize) -> Self::Step;

    /// Visits every choice from a state, always in the same order.
    fn choices(
        &self,
        step: &Self::Step,
        state: &Self::State,
        visit: impl FnMut(Choice, Next<Self::State>),
    );

    /// No state has more choices at this step.
    fn most_choices(&self, step: &Self::Step) -> u64;

    /// A part of the state that the step leaves alone. States that differ in it are taken through
    /// the step apart; should they still lead to one state, that is merged a step later.
    fn invariant(&self, step: &Self::Step, state: &Self::State) -> Self::State;

    /// Whether a state that is left after the last step is a solution.
    fn is_solution(&self, state: &Self::State) -> bool;
}
