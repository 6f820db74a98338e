//! Short proofs that there is no tour.

use super::Tours;
use crate::limits::{Budget, Stoppable};
use crate::math::graph::Adjacency;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Disconnected(Vec<Vec<u32>>),
    /// Every move changes colour, and these two classes, the larger first, do not fit the ends.
    Colors([Vec<u32>; 2]),
    /// No move joins two of these vertices, and they are more than half of all; or half, and not of
    /// one colour. A closed tour would have to stand on them at every other step, as it does on
    /// a colour (Pósa's argument).
    Crowding(Vec<u32>),
}

/// Loops are ignored. Only the part that holds the first vertex is coloured.
pub(super) fn two_coloring(adjacency: &Adjacency) -> Option<Vec<bool>> {
    let (mut colors, mut pending) =
        (vec![None; adjacency.order()], std::collections::VecDeque::from([0]));
    colors[0] = Some(true);
    while let Some(vertex) = pending.pop_front() {
        let other = colors[vertex].map(|color| !color);
        for to in
            adjacency.exits(vertex).iter().map(|exit| exit.to as usize).filter(|&to| to != vertex)
        {
            match std::mem::replace(&mut colors[to], other) {
                None => pending.push_back(to),
                color if color != other => return None,
                _ => {}
            }
        }
    }
    colors.into_iter().collect()
}

impl Tours {
    pub fn obstacle(&self, budget: &Budget) -> Stoppable<Option<Obstacle>> {
        self.plain_obstacle().map_or_else(|| self.crowding(budget), |obstacle| Ok(Some(obstacle)))
    }

    /// Those that take only linear time to find.
    pub fn plain_obstacle(&self) -> Option<Obstacle> {
        let Some(colors) = &self.colors else {
            return Some(self.graph.components())
                .filter(|parts| parts.len() > 1)
                .map(Obstacle::Disconnected);
        };
        let (light, dark): (Vec<u32>, Vec<u32>) =
            (0..self.graph.order as u32).partition(|&vertex| colors[vertex as usize]);
        let fits = match light.len().abs_diff(dark.len()) {
            _ if self.graph.order == 1 => true,
            excess if self.ends.closed => excess == 0,
            excess => excess <= 1 && self.possible_ends().iter().all(|ends| !ends.is_empty()),
        };
        (!fits).then_some(Obstacle::Colors(if light.len() >= dark.len() {
            [light, dark]
        } else {
            [dark, light]
        }))
    }

    /// Finds a crowded set, if there is one, from a largest matching (Kőnig's theorem). The colours
    /// are equal.
    pub(super) fn crowding(&self, budget: &Budget) -> Stoppable<Option<Obstacle>> {
        let Some(colors) =
            self.colors.as_ref().filter(|_| self.ends.closed && self.graph.order > 2)
        else {
            return Ok(None);
        };
        let mut matching =
            Matching { adjacency: &self.adjacency, partners: vec![None; colors.len()] };
        let single = loop {
            let single: Vec<u32> = (0..colors.len() as u32)
                .filter(|&vertex| {
                    colors[vertex as usize] && matching.partners[vertex as usize].is_none()
                })
                .collect();
            let before = matching.partners.clone();
            matching.alternate(&single, budget)?;
            if matching.partners == before {
                break single;
            }
        };
        let beginnings = match matching.partners[0] {
            Some(partner) if single.is_empty() => vec![vec![0], vec![partner]],
            _ => vec![single],
        };
        for roots in beginnings {
            let (reached, side) = (matching.alternate(&roots, budget)?, colors[roots[0] as usize]);
            if reached.contains(&false) {
                let is_member =
                    |&vertex: &u32| reached[vertex as usize] == (colors[vertex as usize] == side);
                return Ok(Some(Obstacle::Crowding(
                    (0..colors.len() as u32).filter(is_member).collect(),
                )));
            }
        }
        Ok(None)
    }
}

struct Matching<'a> {
    adjacency: &'a Adjacency,
    partners: Vec<Option<u32>>,
}

impl Matching<'_> {
    /// Grows a tree from each root, out by any edge and back by a matched one, and gives the
    /// vertices reached. A tree that meets a single vertex adds it to the matching, and stops.
    fn alternate(&mut self, roots: &[u32], budget: &Budget) -> Stoppable<Vec<bool>> {
        let order = self.partners.len();
        let (mut reached, mut parents, mut is_done) =
            (vec![false; order], vec![0; order], vec![false; order]);
        let mut pending: std::collections::VecDeque<_> =
            roots.iter().map(|&root| (root, root as usize)).collect();
        while let Some((vertex, root)) = pending.pop_front() {
            budget.check()?;
            reached[vertex as usize] = true;
            for exit in self.adjacency.exits(vertex as usize) {
                if is_done[root] || std::mem::replace(&mut reached[exit.to as usize], true) {
                    continue;
                }
                parents[exit.to as usize] = vertex;
                if let Some(partner) = self.partners[exit.to as usize] {
                    pending.push_back((partner, root));
                    continue;
                }
                is_done[root] = true;
                let mut loose = Some(exit.to);
                while let Some(child) = loose {
                    self.partners[child as usize] = Some(parents[child as usize]);
                    loose = self.partners[parents[child as usize] as usize].replace(child);
                }
            }
        }
        Ok(reached)
    }
}

/// Whether removing one vertex would split the graph (Hopcroft and Tarjan, 1973). No cycle covers
/// such a graph.
pub(super) fn has_cut_vertex(adjacency: &Adjacency, budget: &Budget) -> Stoppable<bool> {
    let (mut depths, mut met) = (vec![None; adjacency.order()], 1);
    // For each vertex on the way down: its untried exits, and the least depth that its subtree
    // touches.
    let mut branch = vec![(adjacency.exits(0).iter(), 0)];
    depths[0] = Some(0);
    while let Some(depth) = branch.len().checked_sub(1) {
        budget.check()?;
        let (exits, low) = &mut branch[depth];
        match exits.next().map(|exit| (exit.to as usize, depths[exit.to as usize])) {
            Some((_, Some(earlier))) => *low = earlier.min(*low),
            Some((to, None)) => {
                (depths[to], met) = (Some(depth + 1), met + 1);
                branch.push((adjacency.exits(to).iter(), depth + 1));
            }
            None if depth <= 1 => break,
            None if *low + 1 >= depth => return Ok(true),
            None => {
                let low = *low;
                branch.pop();
                branch[depth - 1].1 = low.min(branch[depth - 1].1);
            }
        }
    }
    Ok(met < adjacency.order())
}
