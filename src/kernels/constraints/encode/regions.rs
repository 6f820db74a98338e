//! Connected regions. They get no clauses at first; each model in which one is in pieces adds a
//! cut, as for the subtours of a travelling salesman (Dantzig, Fulkerson and Johnson, 1954).

use super::Encoder;
use crate::kernels::circuit::{Neighbors, Truth};
use crate::kernels::clauses::{Cnf, Literal};
use crate::kernels::constraints::facts::SmallRegion;
use crate::limits::{Budget, Stoppable};
use crate::math::connectivity::pieces;

pub struct Region {
    /// Where it holds, the region is connected.
    guard: Literal,
    /// Whether the converse is meant too.
    is_exact: bool,
    present: Vec<Literal>,
    neighbors: Neighbors,
}

impl Encoder {
    pub(super) fn add_region(
        &mut self,
        guard: Literal,
        present: &[Truth],
        neighbors: &Neighbors,
        is_exact: bool,
    ) -> Stoppable<()> {
        let present = self.truths(present)?;
        self.regions.push(Region { guard, is_exact, present, neighbors: neighbors.clone() });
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

impl Region {
    /// Adds clauses that a model breaks, if it is wrong about this region. Says whether it is.
    /// `is_fixed` tells the literals that hold in every model.
    pub fn cut(
        &self,
        holds: impl Fn(Literal) -> bool,
        is_fixed: impl Fn(Literal) -> bool,
        cnf: &mut Cnf,
    ) -> bool {
        let is_claimed = holds(self.guard);
        if !is_claimed && !self.is_exact {
            return false;
        }
        let mut all = pieces(&self.neighbors, |vertex| holds(self.present[vertex]));
        if is_claimed == (all.len() <= 1) {
            return false;
        }
        if !is_claimed {
            // It stays connected while it keeps its vertices, and gains none that lies apart.
            let touches = |vertex: usize| {
                self.neighbors[vertex].iter().any(|&near| holds(self.present[near as usize]))
            };
            let as_it_is = |(vertex, &literal): (usize, &Literal)| match holds(literal) {
                true => Some(literal),
                false => (!touches(vertex)).then_some(!literal),
            };
            let conditions: Vec<_> = self.present.iter().enumerate().filter_map(as_it_is).collect();
            cnf.add_implication(&conditions, [self.guard]);
            return true;
        }
        // A vertex that is always present makes the cut hold more widely, so it stands first.
        let is_sure = |&vertex: &u32| is_fixed(self.present[vertex as usize]);
        for piece in &mut all {
            let sure = piece.iter().position(is_sure).unwrap_or(0);
            piece.swap(0, sure);
        }
        let main = (0..all.len()).max_by_key(|&it| (is_sure(&all[it][0]), all[it].len()));
        let main = main.expect("there are pieces");
        let is_possible = |vertex: usize| !is_fixed(!self.present[vertex]);
        for (number, piece) in all.iter().enumerate() {
            let other = &all[if number == main { (main + 1) % all.len() } else { main }];
            let ends = [piece[0], other[0]].map(|vertex| self.present[vertex as usize]);
            let between = self.separator(piece, other[0], is_possible);
            cnf.add_implication(&[self.guard, ends[0], ends[1]], between);
        }
        true
    }

    /// The vertices around a piece through which every way from it to `goal` must pass: those that
    /// the goal reaches without passing another.
    fn separator(
        &self,
        piece: &[u32],
        goal: u32,
        is_possible: impl Fn(usize) -> bool,
    ) -> Vec<Literal> {
        let mut is_around = vec![false; self.present.len()];
        for &near in piece.iter().flat_map(|&vertex| &self.neighbors[vertex as usize]) {
            is_around[near as usize] = true;
        }
        let mut is_seen = vec![false; self.present.len()];
        let mut separator = Vec::new();
        let mut pending = vec![goal];
        while let Some(vertex) = pending.pop() {
            for &near in &self.neighbors[vertex as usize] {
                if std::mem::replace(&mut is_seen[near as usize], true) {
                    continue;
                }
                if is_around[near as usize] {
                    separator.push(self.present[near as usize]);
                } else if is_possible(near as usize) {
                    pending.push(near);
                }
            }
        }
        separator
    }

    /// Says it all in clauses, for a solver that cannot ask for cuts: every vertex that is present
    /// is reached from the first that is, in fewer steps than there are vertices.
    pub fn spell_out(&self, cnf: &mut Cnf, budget: &Budget) -> Stoppable<()> {
        let mut has_earlier = Literal::FALSE;
        let mut reached = Vec::new();
        for &present in &self.present {
            reached.push(cnf.and(&[present, !has_earlier]));
            has_earlier = cnf.or(&[has_earlier, present]);
        }
        for _ in 1..self.present.len() {
            budget.check()?;
            let mut step = |vertex: usize| {
                let near = self.neighbors[vertex].iter().map(|&near| reached[near as usize]);
                let is_near = cnf.or(&near.chain([reached[vertex]]).collect::<Vec<_>>());
                cnf.and(&[self.present[vertex], is_near])
            };
            reached = (0..self.present.len()).map(&mut step).collect();
        }
        let pairs = self.present.iter().zip(reached);
        let apart: Vec<_> =
            pairs.map(|(&present, reached)| cnf.and(&[present, !reached])).collect();
        let is_in_pieces = cnf.or(&apart);
        cnf.add(&[!self.guard, !is_in_pieces]);
        if self.is_exact {
            cnf.add(&[self.guard, is_in_pieces]);
        }
        Ok(())
    }
}
