//! The steps of a sweep, with a slot in the packed state for each vertex of the frontier.

use smallvec::SmallVec;

use super::state::Packed;
use crate::kernels::routes::vertex_order::{VertexOrder, Weigh};
use crate::limits::{Budget, Stoppable};
use crate::math::graph::{Adjacency, Graph};

/// Which vertices a cycle must visit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visit {
    All,
    Only(u32),
}

impl Visit {
    /// The bits of state that a vertex of the frontier accounts for, as fitted to measured sweeps.
    fn weigh(self) -> Weigh {
        match self {
            Self::All => |lost, left| match (lost > 1, left > 1) {
                (false, false) => 0.0,
                _ if left == 0 => 0.0,
                (true, true) => 1.9,
                _ => 1.3,
            },
            Self::Only(_) => |lost, left| match (lost, left) {
                (_, 0) => 0.0,
                (1, _) => 1.1,
                _ => 1.5,
            },
        }
    }

    /// The vertex that must be removed first, so that every cycle passes it.
    fn first(self) -> Option<u32> {
        match self {
            Self::All => None,
            Self::Only(vertex) => Some(vertex),
        }
    }
}

/// A set of slots, one bit each.
pub(super) type Slots = u32;

/// The removal of one vertex.
#[derive(Clone, Default)]
pub(super) struct Step {
    /// A vertex that no earlier step touched has none.
    pub slot: Option<u32>,
    pub is_optional: bool,
    /// The slot and the edge's number, for each edge to a vertex that remains.
    pub edges: SmallVec<[(u32, u32); 4]>,
    /// Whether those edges are left out of the solutions.
    pub is_hidden: bool,
    /// Neighbors that must have an edge after this step.
    pub needed: Slots,
    /// Neighbors that have no later edge to choose.
    pub retired: Slots,
    /// Those that must be full if a cycle closes now; `None` if one may not.
    pub closing: Option<Slots>,
    /// For one share of a count: neighbors that must end a path after this step, or must not.
    pub ending: Slots,
    pub not_ending: Slots,
}

#[derive(Default)]
pub struct Plan {
    pub(super) steps: Vec<Step>,
    /// The number of slots.
    pub(super) width: u32,
    /// An estimate of the states after each step.
    pub(super) sizes: Vec<f64>,
    /// An estimate of the states of all the steps together.
    pub cost: f64,
}

impl Plan {
    /// For an undirected graph without loops. `None` if the frontier is too wide to pack.
    pub fn new(graph: &Graph, visit: Visit, budget: &Budget) -> Stoppable<Option<Self>> {
        Self::within(graph, visit, f64::INFINITY, budget)
    }

    /// The same, and `None` too if a first estimate of its states is over a limit.
    pub fn within(
        graph: &Graph,
        visit: Visit,
        most_cost: f64,
        budget: &Budget,
    ) -> Stoppable<Option<Self>> {
        if visit == Visit::All && graph.degrees().iter().any(|&degree| degree < 2) {
            return Ok(Some(Self::default()));
        }
        let adjacency = graph.adjacency();
        let greedy = VertexOrder::greedy(&adjacency, visit.weigh(), visit.first(), budget)?;
        if greedy.cost > most_cost {
            return Ok(None);
        }
        let pinned = usize::from(visit.first().is_some());
        let order = greedy.anneal(&adjacency, visit.weigh(), pinned, budget)?;
        let mut frontier = Frontier {
            adjacency: &adjacency,
            visit,
            edges_left: graph.degrees(),
            slots: vec![None; graph.order],
            live: 0,
            width: 0,
            untouched: graph.order,
        };
        let mut plan = Self { cost: order.cost, ..Self::default() };
        for (&vertex, size) in order.order.iter().zip(order.sizes(&adjacency, visit.weigh())) {
            if frontier.edges_left[vertex as usize] == 0 {
                if visit.first() == Some(vertex) {
                    break;
                }
                continue;
            }
            let Some(step) = frontier.remove(vertex) else { return Ok(None) };
            plan.steps.push(step);
            plan.sizes.push(size);
        }
        plan.width = frontier.width;
        Ok(Some(plan))
    }
}

/// The vertices that remain and have lost an edge, as the steps are planned.
struct Frontier<'a> {
    adjacency: &'a Adjacency,
    visit: Visit,
    /// For each vertex, its edges that no step has yet; none once it is removed.
    edges_left: Vec<usize>,
    slots: Vec<Option<u32>>,
    /// The slots in use.
    live: Slots,
    width: u32,
    /// How many vertices no step has touched.
    untouched: usize,
}

impl Frontier<'_> {
    /// `None` if the slots run out.
    fn remove(&mut self, vertex: u32) -> Option<Step> {
        let mut step = Step {
            slot: self.slots[vertex as usize],
            is_optional: self.visit.first().is_some_and(|first| first != vertex),
            ..Step::default()
        };
        self.edges_left[vertex as usize] = 0;
        match step.slot {
            Some(slot) => self.live &= !(1 << slot),
            None => self.untouched -= 1,
        }
        for exit in self.adjacency.exits(vertex as usize) {
            let neighbor = exit.to as usize;
            if self.edges_left[neighbor] == 0 {
                continue;
            }
            let slot = self.slot_of(neighbor)?;
            step.edges.push((slot, exit.edge() as u32));
            self.edges_left[neighbor] -= 1;
            if self.visit == Visit::All && self.edges_left[neighbor] < 2 {
                step.needed |= 1 << slot;
            }
            if self.edges_left[neighbor] == 0 {
                step.retired |= 1 << slot;
            }
        }
        step.closing = match self.visit {
            Visit::All => (self.untouched == 0).then_some(self.live),
            Visit::Only(_) => Some(0),
        };
        self.live &= !step.retired;
        Some(step)
    }

    /// A vertex that is new to the frontier takes the lowest free slot.
    fn slot_of(&mut self, vertex: usize) -> Option<u32> {
        if self.slots[vertex].is_none() {
            let slot = self.live.trailing_ones();
            if slot >= u128::SLOTS {
                return None;
            }
            self.slots[vertex] = Some(slot);
            self.untouched -= 1;
            self.live |= 1 << slot;
            self.width = self.width.max(slot + 1);
        }
        self.slots[vertex]
    }
}
