//! Lists tours, beginning from the one that `solve` finds, and picks one out of the list.

use std::sync::Arc;

use num_integer::Integer;

use super::Tours;
use super::backtrack::Backtrack;
use super::cycle_form::CycleForm;
use crate::kernels::backtracking::Walker;
use crate::kernels::frontier::{self, Builder};
use crate::kernels::routes::cycle_sweep::{Plan, Visit, plan_within};
use crate::kernels::routes::walk::Walk;
use crate::kernels::{Lookup, Outcome, Pick};
use crate::limits::{Budget, Stoppable};

struct CycleSearch {
    form: Arc<CycleForm>,
    /// `None` if there is no tour.
    walker: Option<Walker<Backtrack>>,
}

impl frontier::Search for CycleSearch {
    fn next_within(&mut self, nodes: u64, budget: &Budget) -> Stoppable<Outcome<Vec<u32>>> {
        let Some(walker) = &mut self.walker else { return Ok(Outcome::Exhausted) };
        let outcome = walker.next_within(nodes, budget)?.map(drop);
        Ok(outcome.map(|()| walker.tree().edges()))
    }

    fn steps(&self) -> usize {
        self.form.graph.order
    }

    fn sweep(&self, most_states: u64, budget: &Budget) -> Stoppable<Option<Box<dyn Builder>>> {
        // A symmetry ties together edges that lie far apart, which no sweep can follow.
        if self.form.images.is_some() {
            return Ok(None);
        }
        Ok(plan_within(&self.form.graph, Visit::All, most_states, budget)?.map(Plan::builder))
    }
}

/// Where a listing of tours stands. A cycle that can be read both ways gives two in a row.
pub struct Listing {
    /// `None` for a graph of one vertex.
    cycles: Option<frontier::Listing>,
    /// Found and not yet given, the next last.
    ready: Vec<Walk>,
}

impl Listing {
    pub fn next(&mut self, tours: &Tours, budget: &Budget) -> Stoppable<Option<Walk>> {
        if self.ready.is_empty()
            && let Some(cycles) = &mut self.cycles
            && let Some(edges) = cycles.next(budget)?
        {
            let walk = tours.form().walk(tours, &edges);
            if tours.form().is_reversible {
                self.ready.push(walk.reversed(&tours.graph));
            }
            return Ok(Some(walk));
        }
        Ok(self.ready.pop())
    }
}

impl Tours {
    fn cycles(&self, budget: &Budget) -> Stoppable<frontier::Listing> {
        let form = self.form();
        let guided = |first: Walk| Walker::new(Backtrack::guided(form, &form.edges_of(&first)));
        let walker = self.solve(budget)?.map(guided);
        Ok(frontier::Listing::new(CycleSearch { form: form.clone(), walker }))
    }

    pub fn list(&self, budget: &Budget) -> Stoppable<Listing> {
        if self.graph.order == 1 {
            let ready = self.of_one_vertex().into_iter().rev().collect();
            return Ok(Listing { cycles: None, ready });
        }
        Ok(Listing { cycles: Some(self.cycles(budget)?), ready: Vec::new() })
    }

    /// One of the tours that `list` gives.
    pub fn pick(&self, pick: Pick, budget: &Budget) -> Stoppable<Lookup<Walk>> {
        if self.graph.order == 1 {
            return Ok(Lookup::NeedsListing);
        }
        let is_reversible = self.form().is_reversible;
        let cycle_index;
        let (pick, is_reversed) = match pick {
            Pick::At(index) if is_reversible => {
                cycle_index = index >> 1u8;
                (Pick::At(&cycle_index), index.is_odd())
            }
            Pick::Random(random) if is_reversible => {
                let is_reversed = random.below(2) == 1;
                (Pick::Random(random), is_reversed)
            }
            pick => (pick, false),
        };
        let cycle = self.index.pick(pick, || self.cycles(budget), budget)?;
        Ok(cycle.map(|edges| {
            let walk = self.form().walk(self, &edges);
            if is_reversed { walk.reversed(&self.graph) } else { walk }
        }))
    }
}
