//! The steps of a sweep, with a slot in the packed state for each vertex of the frontier.

use smallvec::SmallVec;

use super::state::Packed;
use crate::kernels::routes::vertex_order::{VertexOrder, Weigh};
use crate::limits::{Budget, Stoppable};
use crate::math::graph::Graph;

/// Which vertices a cycle must visit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cover {
    All,
    Only(u32),
}

/// A set of slots, one bit each.
pub(super) type Slots = u32;

/// The removal of one vertex.
pub(super) struct Step {
    /// A vertex that no earlier step touched has none.
    pub slot: Option<u32>,
    pub is_optional: bool,
    /// The slot and the edge's number, for each edge to a vertex that remains.
    pub edges: SmallVec<[(u32, u32); 4]>,
    /// Neighbours that must have an edge after this step, and those that have no later one to
    /// choose.
    pub needed: Slots,
    pub retired: Slots,
    /// Those that must be full if a cycle closes now; `None` if one may not.
    pub closing: Option<Slots>,
}

pub struct Plan {
    pub(super) steps: Vec<Step>,
    pub(super) width: u32,
    /// An estimate of the states of all the steps together.
    pub cost: f64,
}

impl Plan {
    /// For an undirected graph without loops. `None` if the frontier is too wide to pack.
    pub fn new(graph: &Graph, cover: Cover, budget: &Budget) -> Stoppable<Option<Self>> {
        let adjacency = graph.adjacency();
        let (weigh, first): (Weigh, _) = match cover {
            Cover::All => (
                |lost, left| [[0.0, 1.3], [1.3, 1.9]][usize::from(lost > 1)][usize::from(left > 1)],
                None,
            ),
            Cover::Only(vertex) => (|lost, _| if lost > 1 { 1.5 } else { 1.1 }, Some(vertex)),
        };
        let vertex_order = VertexOrder::greedy(&adjacency, weigh, first, budget)?;
        let VertexOrder { order, cost } =
            vertex_order.anneal(&adjacency, weigh, usize::from(first.is_some()), budget)?;

        let (mut left, mut slot_of) = (graph.degrees(), vec![None::<u32>; graph.order]);
        let (mut steps, mut live, mut width, mut unseen) = (Vec::new(), 0 as Slots, 0, graph.order);
        if cover == Cover::All && left.iter().any(|&degree| degree < 2) {
            return Ok(Some(Self { steps, width, cost: 0.0 }));
        }
        for vertex in order {
            if std::mem::take(&mut left[vertex as usize]) == 0 {
                if first == Some(vertex) {
                    break;
                }
                continue;
            }
            let slot = slot_of[vertex as usize];
            match slot {
                Some(slot) => live &= !(1 << slot),
                None => unseen -= 1,
            }
            let is_optional = first.is_some_and(|first| first != vertex);
            let mut step = Step {
                slot,
                is_optional,
                edges: SmallVec::new(),
                needed: 0,
                retired: 0,
                closing: None,
            };
            for exit in adjacency.exits(vertex as usize) {
                let other = exit.to as usize;
                if left[other] == 0 {
                    continue;
                }
                unseen -= usize::from(slot_of[other].is_none());
                let slot = *slot_of[other].get_or_insert(live.trailing_ones());
                if slot >= u128::SLOTS {
                    return Ok(None);
                }
                (live, width) = (live | 1 << slot, width.max(slot + 1));
                left[other] -= 1;
                step.edges.push((slot, exit.edge() as u32));
                step.needed |= Slots::from(cover == Cover::All && left[other] < 2) << slot;
                step.retired |= Slots::from(left[other] == 0) << slot;
            }
            step.closing =
                if cover == Cover::All { (unseen == 0).then_some(live) } else { Some(0) };
            live &= !step.retired;
            steps.push(step);
        }
        Ok(Some(Self { steps, width, cost }))
    }
}
