//! All the layers of a sweep, kept as a decision diagram (Knuth, The Art of Computer Programming,
//! 7.1.4). A node is a state, an arc is a choice, and a solution is a path from the root.
//!
//! Each node knows how many solutions go on from it. So the k-th solution is found in one descent:
//! at each node, pass over the arcs whose solutions all come before it (Nijenhuis and Wilf, 1978).

use std::ops::Range;

use indexmap::IndexSet;
use num_bigint::BigUint;
use rustc_hash::FxBuildHasher;

use super::table::Table;
use super::{Choice, Next, Sweep};
use crate::limits::{Budget, Stop, Stoppable, Unit};

/// The target of an arc that finishes a solution.
const SOLVED: u32 = u32::MAX;
/// A layer with more arcs than this for each state is reckoned at its arcs, and not its states.
const ARCS_PER_STATE: usize = 3;

#[derive(Clone, Copy)]
struct Arc {
    /// A place in `Diagram::choices`.
    choice: u32,
    /// A node of the next layer, or `SOLVED`.
    target: u32,
}

struct Layer {
    arcs: Vec<Arc>,
    /// Where the arcs of each node start, and then where the last end.
    starts: Vec<u32>,
    /// For each node, the solutions that go on from it.
    counts: Counts,
}

impl Layer {
    fn new() -> Self {
        Self { arcs: Vec::new(), starts: vec![0], counts: Counts { width: 1, digits: Vec::new() } }
    }

    fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    fn arcs_of(&self, node: usize) -> Range<usize> {
        self.starts[node] as usize..self.starts[node + 1] as usize
    }

    /// Makes a node of the arcs that were added since the last.
    fn end_node(&mut self) {
        self.starts.push(self.arcs.len() as u32);
    }
}

/// Numbers laid end to end, each of `width` digits in base 2^32 with the lowest first. A `BigUint`
/// apiece would take several times the memory.
struct Counts {
    width: usize,
    digits: Vec<u32>,
}

impl Counts {
    /// The solutions beyond an arc that leads into this layer.
    fn beyond(&self, arc: Arc) -> &[u32] {
        match arc.target {
            SOLVED => &[1],
            node => &self.digits[node as usize * self.width..][..self.width],
        }
    }

    /// Drops the highest digit of each, if they are all 0.
    fn narrow(&mut self) {
        let width = self.width;
        if self.digits.chunks(width).all(|number| number[width - 1] == 0) {
            let numbers = self.digits.chunks(width);
            self.digits = numbers.flat_map(|number| &number[..width - 1]).copied().collect();
            self.width -= 1;
        }
    }
}

/// `sum` has room for the result.
fn add(sum: &mut [u32], term: &[u32]) {
    let mut carry = false;
    for (place, digit) in sum.iter_mut().enumerate() {
        let more = term.get(place).copied().unwrap_or(0);
        (*digit, carry) = digit.carrying_add(more, carry);
    }
}

/// Builds a diagram a layer at a time, so that it can take turns with other work.
pub trait Builder {
    /// Adds a layer, and gives the diagram if that was the last. After an error it cannot go on.
    fn advance(&mut self, budget: &Budget) -> Stoppable<Option<Diagram>>;

    /// The states of the layers so far.
    fn states(&self) -> u64;

    /// A low guess at the states of all the layers.
    fn expected_states(&self) -> u64;
}

pub fn builder<S: Sweep + 'static>(sweep: S) -> Box<dyn Builder> {
    Box::new(Unfinished {
        frontier: vec![sweep.start()],
        sweep,
        layers: Vec::new(),
        choices: IndexSet::default(),
        states: 0,
        last_size: 0,
    })
}

struct Unfinished<S: Sweep> {
    sweep: S,
    layers: Vec<Layer>,
    /// The states whose arcs come next.
    frontier: Vec<S::State>,
    choices: IndexSet<Choice, FxBuildHasher>,
    /// The size of all the layers so far, and of the last.
    states: u64,
    last_size: u64,
}

impl<S: Sweep> Unfinished<S> {
    fn take_step(&mut self, budget: &Budget) -> Stoppable<()> {
        let step = self.sweep.step(self.layers.len());
        let expected = 2 * self.frontier.len();
        // Twice what is needed, so that a refusal comes here and does not stop the whole run.
        let bytes_per_state = 2 * (Table::<S::State, ()>::BYTES_PER_STATE + 4 * size_of::<Arc>());
        budget.reserve(expected.saturating_mul(bytes_per_state))?;
        let mut next_states = Table::new();
        next_states.prepare(self.frontier.len());
        let mut layer = Layer::new();
        for state in &self.frontier {
            budget.check()?;
            self.sweep.choices(&step, state, |choice, next| {
                let choice = self.choices.insert_full(choice).0 as u32;
                let target = match next {
                    Next::State(next) => next_states.number(next),
                    Next::Solved => SOLVED,
                };
                layer.arcs.push(Arc { choice, target });
            });
            layer.end_node();
        }
        layer.arcs.shrink_to_fit();
        if u32::try_from(layer.arcs.len()).is_err() {
            return Err(Stop::Memory);
        }
        self.last_size = self.frontier.len().max(layer.arcs.len() / ARCS_PER_STATE) as u64;
        self.states += self.last_size;
        self.frontier = next_states.drain().map(|(state, ())| state).collect();
        self.layers.push(layer);
        Ok(())
    }

    /// A last layer, in which each state that is a solution has one arc.
    fn last_layer(&mut self) -> Layer {
        let nothing = self.choices.insert_full(Choice::Nothing).0 as u32;
        let mut layer = Layer::new();
        for state in &self.frontier {
            if self.sweep.is_solution(state) {
                layer.arcs.push(Arc { choice: nothing, target: SOLVED });
            }
            layer.end_node();
        }
        layer
    }
}

impl<S: Sweep> Builder for Unfinished<S> {
    fn advance(&mut self, budget: &Budget) -> Stoppable<Option<Diagram>> {
        let steps = self.sweep.steps();
        if self.layers.len() < steps {
            budget.report(self.layers.len() as u64, Some(steps as u64), Unit::Layers);
            self.take_step(budget)?;
            return Ok(None);
        }
        let last = self.last_layer();
        self.layers.push(last);
        let layers = counted(std::mem::take(&mut self.layers), budget)?;
        Ok(Some(Diagram { layers, choices: self.choices.drain(..).collect() }))
    }

    fn states(&self) -> u64 {
        self.states
    }

    fn expected_states(&self) -> u64 {
        // Layers shrink towards the end, so only a part of those to come is reckoned at this size.
        let steps_left = (self.sweep.steps() - self.layers.len()) as u64;
        self.states + self.last_size.max(self.frontier.len() as u64) * steps_left.div_ceil(4)
    }
}

/// Counts the solutions from each node, from the last layer back, and drops the nodes with none. An
/// empty layer is added at the end, so that every arc has a layer to lead into.
fn counted(mut layers: Vec<Layer>, budget: &Budget) -> Stoppable<Vec<Layer>> {
    let mut done = vec![Layer::new()];
    // What has become of each node of the layer that was done last.
    let mut new_numbers: Vec<Option<u32>> = Vec::new();
    while let Some(old) = layers.pop() {
        let beyond = &done[done.len() - 1].counts;
        let mut layer = Layer::new();
        // A node has fewer than 2^32 arcs, so one more digit is enough.
        layer.counts.width = beyond.width + 1;
        budget.reserve_items::<u32>(old.nodes() * layer.counts.width)?;
        let mut sum = vec![0; layer.counts.width];
        let mut numbers = Vec::with_capacity(old.nodes());
        for node in 0..old.nodes() {
            budget.check()?;
            sum.fill(0);
            let arcs_before = layer.arcs.len();
            for &arc in &old.arcs[old.arcs_of(node)] {
                let target = match arc.target {
                    SOLVED => Some(SOLVED),
                    node => new_numbers[node as usize],
                };
                let Some(target) = target else { continue };
                let arc = Arc { target, ..arc };
                add(&mut sum, beyond.beyond(arc));
                layer.arcs.push(arc);
            }
            let is_live = layer.arcs.len() > arcs_before;
            numbers.push(is_live.then_some(layer.nodes() as u32));
            if is_live {
                layer.counts.digits.extend(&sum);
                layer.end_node();
            }
        }
        layer.counts.narrow();
        layer.arcs.shrink_to_fit();
        new_numbers = numbers;
        done.push(layer);
    }
    done.reverse();
    Ok(done)
}

/// Every node lies on a solution. The root is node 0 of the first layer, if there is any solution.
pub struct Diagram {
    layers: Vec<Layer>,
    choices: Vec<Choice>,
}

impl Diagram {
    pub fn total(&self) -> BigUint {
        BigUint::from_slice(&self.layers[0].counts.digits)
    }

    fn solutions_beyond(&self, depth: usize, arc: Arc) -> BigUint {
        BigUint::from_slice(self.layers[depth + 1].counts.beyond(arc))
    }

    /// The elements of the solution that has `rank` others before it. The rank is below the total.
    pub fn unrank(&self, mut rank: BigUint) -> Vec<u32> {
        let mut elements = Vec::new();
        let mut node = 0;
        let mut depth = 0;
        while node != SOLVED {
            let layer = &self.layers[depth];
            let mut arcs = &layer.arcs[layer.arcs_of(node as usize)];
            // The last arc has all that the others leave.
            while arcs.len() > 1 {
                let solutions = self.solutions_beyond(depth, arcs[0]);
                if rank < solutions {
                    break;
                }
                rank -= solutions;
                arcs = &arcs[1..];
            }
            self.choices[arcs[0].choice as usize].add_to(&mut elements);
            node = arcs[0].target;
            depth += 1;
        }
        elements
    }

    /// How many solutions come before the one that has just the elements that pass the test.
    pub fn rank(&self, has: impl Fn(u32) -> bool) -> BigUint {
        // It is less than the total, so it fits in as many digits.
        let mut rank = vec![0; self.layers[0].counts.width];
        let mut node = 0;
        let mut depth = 0;
        while node != SOLVED {
            let layer = &self.layers[depth];
            let arcs = &layer.arcs[layer.arcs_of(node as usize)];
            // Of the choices that lie within the solution, the largest is the one that it made.
            let size_if_within = |arc: &Arc| match self.choices[arc.choice as usize] {
                Choice::Nothing => Some(0),
                Choice::One(only) => has(only).then_some(1),
                Choice::Two(first, second) => (has(first) && has(second)).then_some(2),
            };
            let taken = match arcs {
                [_] => 0,
                _ => (0..arcs.len())
                    .max_by_key(|&place| size_if_within(&arcs[place]))
                    .expect("every node has an arc"),
            };
            for &earlier in &arcs[..taken] {
                add(&mut rank, self.layers[depth + 1].counts.beyond(earlier));
            }
            node = arcs[taken].target;
            depth += 1;
        }
        BigUint::new(rank)
    }
}

/// Goes through the solutions of a diagram in order of rank.
#[derive(Default)]
pub struct Cursor {
    /// The elements of the solution that was last given.
    elements: Vec<u32>,
    /// The nodes on its path that have further arcs.
    forks: Vec<Fork>,
    has_begun: bool,
}

struct Fork {
    depth: usize,
    untried: Range<usize>,
    /// How many elements the path had at this node.
    elements: usize,
}

impl Cursor {
    pub fn next(&mut self, diagram: &Diagram) -> Option<&[u32]> {
        let root = &diagram.layers[0];
        if !std::mem::replace(&mut self.has_begun, true) && root.nodes() > 0 {
            self.forks.push(Fork { depth: 0, untried: root.arcs_of(0), elements: 0 });
        }
        let Fork { mut depth, mut untried, elements } = self.forks.pop()?;
        self.elements.truncate(elements);
        // From the last fork on, always by the first arc that is untried.
        loop {
            let arc = diagram.layers[depth].arcs[untried.start];
            untried.start += 1;
            if !untried.is_empty() {
                self.forks.push(Fork { depth, untried, elements: self.elements.len() });
            }
            diagram.choices[arc.choice as usize].add_to(&mut self.elements);
            if arc.target == SOLVED {
                return Some(&self.elements);
            }
            depth += 1;
            untried = diagram.layers[depth].arcs_of(arc.target as usize);
        }
    }
}
