//! Connected regions. They get no clauses: the solver itself sees to it that one is connected, and
//! a model that wrongly says one is not adds a clause.

use super::Encoder;
use crate::kernels::circuit::{Neighbors, Truth};
use crate::kernels::clauses::{Cnf, Literal, Region};
use crate::kernels::constraints::facts::SmallRegion;
use crate::limits::{Budget, Stoppable};
use crate::math::connectivity::pieces;

impl Encoder {
    /// If it is exact, the guard holds wherever the region is connected.
    pub(super) fn add_region(
        &mut self,
        guard: Literal,
        present: &[Truth],
        neighbors: &Neighbors,
        is_exact: bool,
    ) -> Stoppable<()> {
        let region = Region { guard, present: self.truths(present)?, neighbors: neighbors.clone() };
        self.exact_regions.extend(is_exact.then(|| region.clone()));
        self.cnf.regions.push(region);
        Ok(())
    }

    /// Adds a clause for each region that a model says is in pieces, though it is not. Says whether
    /// there is one.
    pub fn correct_regions(&mut self, holds: impl Fn(Literal) -> bool) -> bool {
        let clauses = self.cnf.len();
        for Region { guard, present, neighbors } in &self.exact_regions {
            if holds(*guard) || pieces(neighbors, |vertex| holds(present[vertex])).len() > 1 {
                continue;
            }
            // It stays connected while it keeps its vertices, and gains none that lies apart.
            let touches =
                |vertex: usize| neighbors[vertex].iter().any(|&near| holds(present[near as usize]));
            let as_it_is = |(vertex, &literal): (usize, &Literal)| match holds(literal) {
                true => Some(literal),
                false => (!touches(vertex)).then_some(!literal),
            };
            let conditions: Vec<_> = present.iter().enumerate().filter_map(as_it_is).collect();
            self.cnf.add_implication(&conditions, [*guard]);
        }
        self.cnf.len() > clauses
    }

    /// Says it all in clauses, for a solver that knows no regions.
    pub fn spell_out_regions(&mut self) -> Stoppable<()> {
        for region in std::mem::take(&mut self.cnf.regions) {
            let is_in_pieces = is_in_pieces(&region, &mut self.cnf, &self.budget)?;
            self.cnf.add(&[!region.guard, !is_in_pieces]);
            if self.exact_regions.iter().any(|exact| exact.guard == region.guard) {
                self.cnf.add(&[region.guard, is_in_pieces]);
            }
        }
        Ok(())
    }

    /// A small region is better said at once: a vertex is present only if it is reached from the
    /// root, through others that are, within so many steps.
    pub(super) fn require_near(
        &mut self,
        guard: Literal,
        present: &[Truth],
        neighbors: &Neighbors,
        region: &SmallRegion,
    ) -> Stoppable<()> {
        const MOST_LITERALS: usize = 30_000;
        let SmallRegion { radius, distances } = region;
        let present = self.truths(present)?;
        let near: Vec<_> = (0..present.len()).filter(|&it| distances[it].is_some()).collect();
        let is_small = near.len().saturating_mul(*radius) <= MOST_LITERALS;
        let is_start = |distance: &Option<usize>| {
            if is_small { *distance == Some(0) } else { distance.is_some() }
        };
        let mut reached: Vec<_> = distances.iter().map(|it| Literal::of(is_start(it))).collect();
        for steps in (1..=*radius).take_while(|_| is_small) {
            let before = reached.clone();
            let is_open =
                |&&vertex: &&usize| distances[vertex].is_some_and(|it| (1..=steps).contains(&it));
            for &vertex in near.iter().filter(is_open).filter(|&&it| present[it] != Literal::FALSE)
            {
                reached[vertex] = self.cnf.new_literal();
                self.cnf.add(&[!reached[vertex], present[vertex]]);
                self.cnf.add_implication(
                    &[reached[vertex]],
                    neighbors[vertex].iter().map(|&it| before[it as usize]),
                );
            }
        }
        for (present, reached) in present.into_iter().zip(reached) {
            self.cnf.add(&[!guard, !present, reached]);
        }
        Ok(())
    }
}

/// That some vertex that is present is not reached from the first that is, in fewer steps than
/// there are vertices.
fn is_in_pieces(region: &Region<Literal>, cnf: &mut Cnf, budget: &Budget) -> Stoppable<Literal> {
    let mut has_earlier = Literal::FALSE;
    let mut reached = Vec::new();
    for &present in &region.present {
        reached.push(cnf.and(&[present, !has_earlier]));
        has_earlier = cnf.or(&[has_earlier, present]);
    }
    for _ in 1..region.present.len() {
        budget.check()?;
        let mut step = |vertex: usize| {
            let near = region.neighbors[vertex].iter().map(|&near| reached[near as usize]);
            let is_near = cnf.or(&near.chain([reached[vertex]]).collect::<Vec<_>>());
            cnf.and(&[region.present[vertex], is_near])
        };
        reached = (0..region.present.len()).map(&mut step).collect();
    }
    let pairs = region.present.iter().zip(reached);
    let apart: Vec<_> = pairs.map(|(&present, reached)| cnf.and(&[present, !reached])).collect();
    Ok(cnf.or(&apart))
}
