//! Short proofs that there is no tour.

use super::Tours;
use crate::limits::{Budget, Stoppable};
use crate::math::connectivity::blocks;
use crate::math::graph::Adjacency;
use crate::math::matching::{self, Matching};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Disconnected(Vec<Vec<u32>>),
    /// Every move changes color, and these two classes, the larger first, do not fit the ends.
    Colors([Vec<u32>; 2]),
    /// No move joins two of these vertices, and they are more than half of all; or half, and not of
    /// one color. A closed tour would have to stand on them at every other step, as it does on
    /// a color (Pósa's argument).
    Crowding(Vec<u32>),
}

impl Tours {
    pub fn obstacle(&self, budget: &Budget) -> Stoppable<Option<Obstacle>> {
        match self.plain_obstacle() {
            Some(obstacle) => Ok(Some(obstacle)),
            None => self.crowding(budget),
        }
    }

    /// Those that take only linear time to find.
    pub fn plain_obstacle(&self) -> Option<Obstacle> {
        let Some(colors) = &self.colors else {
            let parts = self.graph.components();
            return (parts.len() > 1).then_some(Obstacle::Disconnected(parts));
        };
        let (light, dark): (Vec<u32>, Vec<u32>) =
            (0..self.graph.order as u32).partition(|&vertex| colors[vertex as usize]);
        let fits = match light.len().abs_diff(dark.len()) {
            _ if self.graph.order == 1 => true,
            excess if self.ends.closed => excess == 0,
            excess => excess <= 1 && self.possible_ends().iter().all(|ends| !ends.is_empty()),
        };
        if fits {
            return None;
        }
        let classes = if light.len() >= dark.len() { [light, dark] } else { [dark, light] };
        Some(Obstacle::Colors(classes))
    }

    /// Finds a crowded set, if there is one, from a largest matching (Kőnig's theorem). The colors
    /// are equal.
    pub(super) fn crowding(&self, budget: &Budget) -> Stoppable<Option<Obstacle>> {
        let order = self.graph.order;
        let Some(colors) = &self.colors else { return Ok(None) };
        if !self.ends.closed || order <= 2 {
            return Ok(None);
        }
        // Each vertex is a left one if it has the first color, and else a right one.
        let mut edges = vec![Vec::new(); order];
        for left in (0..order).filter(|&vertex| colors[vertex]) {
            let others = self.adjacency.neighbors(left).filter(|&right| right != left);
            edges[left].extend(others.map(|right| right as u32));
        }
        let Matching { partners, owners, .. } = matching::largest(&edges, order, budget)?;
        let mates: Vec<_> =
            partners.iter().zip(owners).map(|(right, left)| right.or(left)).collect();
        let is_unmatched =
            |&vertex: &u32| colors[vertex as usize] && mates[vertex as usize].is_none();
        let unmatched: Vec<u32> = (0..order as u32).filter(is_unmatched).collect();
        // A perfect matching leaves a crowded set only if some vertex fails to reach all, and it is
        // enough to try both ends of one of its edges.
        let roots_to_try = match mates[0] {
            Some(mate) if unmatched.is_empty() => vec![vec![0], vec![mate]],
            _ => vec![unmatched],
        };
        for roots in roots_to_try {
            let is_reached = alternating_reach(&self.adjacency, &mates, &roots);
            if is_reached.contains(&false) {
                // No edge leads from a reached vertex of the roots' color to one that is not
                // reached.
                let color = colors[roots[0] as usize];
                let is_member = |&vertex: &usize| is_reached[vertex] == (colors[vertex] == color);
                let members = (0..order).filter(is_member).map(|vertex| vertex as u32);
                return Ok(Some(Obstacle::Crowding(members.collect())));
            }
        }
        Ok(None)
    }
}

/// The vertices that a root reaches, going out by any edge and back by a matched one.
fn alternating_reach(adjacency: &Adjacency, mates: &[Option<u32>], roots: &[u32]) -> Vec<bool> {
    let mut is_reached = vec![false; mates.len()];
    let mut pending = roots.to_vec();
    while let Some(vertex) = pending.pop() {
        is_reached[vertex as usize] = true;
        for next in adjacency.neighbors(vertex as usize) {
            if !std::mem::replace(&mut is_reached[next], true) {
                pending.extend(mates[next]);
            }
        }
    }
    is_reached
}

/// Whether the graph is in parts, or would be without some one vertex. No cycle covers such a
/// graph.
pub(super) fn has_cut_vertex(adjacency: &Adjacency) -> bool {
    let order = adjacency.order();
    let found = blocks(order, 0, |vertex| adjacency.neighbors(vertex));
    !found.iter().any(|block| block.vertices.len() + 1 == order)
}
