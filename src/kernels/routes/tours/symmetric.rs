//! Tours that a symmetry keeps, and from their numbers the classes of all tours (Burnside's lemma).

use num_bigint::BigUint;

use super::Tours;
use super::repair::{Opening, Repair};
use crate::kernels::routes::walk::Ends;
use crate::kernels::share::Share;
use crate::limits::{Budget, Stoppable};
use crate::math::burnside::count_orbits;
use crate::math::graph::Graph;

impl Tours {
    /// Tours the graph whose vertices are the pairs that the symmetry swaps. Half the time that
    /// tour, followed in the whole graph, leads to the image of its start, and then its image
    /// leads back.
    pub(super) fn guess_symmetric(
        &self,
        image: &[u32],
        seed: u64,
        budget: &Budget,
    ) -> Stoppable<Option<Vec<u32>>> {
        let mirror = |vertex: u32| image[vertex as usize];
        let vertices = 0..self.graph.order as u32;
        let is_unpaired =
            |vertex: u32| mirror(vertex) == vertex || mirror(mirror(vertex)) != vertex;
        if !self.ends.closed || vertices.clone().any(is_unpaired) {
            return Ok(None);
        }
        let pairs: Vec<u32> = vertices.filter(|&vertex| vertex < mirror(vertex)).collect();
        let pair_of =
            |vertex: u32| pairs.partition_point(|&lower| lower < vertex.min(mirror(vertex))) as u32;
        let edges =
            self.graph.edges.iter().map(|edge| edge.map(pair_of)).filter(|[a, b]| a != b).collect();
        let folded = Self::new(Graph::undirected(pairs.len(), edges), Ends::CLOSED, None);
        if folded.plain_obstacle().is_some() {
            return Ok(None);
        }
        let Some(round) = Repair::run(&folded, Opening::Warnsdorff, seed, budget)? else {
            return Ok(None);
        };
        let neighbors = |vertex: u32| self.adjacency.targets(vertex);
        let mut half = vec![pairs[round[0] as usize]];
        for &pair in &round[1..] {
            half.extend(neighbors(half[half.len() - 1]).find(|&next| pair_of(next) == pair));
        }
        let closes = self.adjacency.leads(half[half.len() - 1], mirror(half[0]));
        if !closes {
            return Ok(None);
        }
        let other_half = half.iter().copied().map(mirror);
        Ok(Some(half.iter().copied().chain(other_half).collect()))
    }

    /// The classes under a group of symmetries that keep the graph, which has no arrows or parallel
    /// edges, and its ends. With `reversal`, which needs free ends and three vertices, a tour
    /// is also one with its reverse.
    pub fn count_classes(
        &self,
        group: &[Vec<u32>],
        reversal: bool,
        budget: &Budget,
    ) -> Stoppable<BigUint> {
        let total = self.count(Share::WHOLE, budget)?.count();
        if total == BigUint::ZERO {
            return Ok(total);
        }
        // The tours that each symmetry fixes, and with reversal those that it fixes once reversed.
        let mut fixed = Vec::new();
        for image in group {
            let [forward, backward] = if image.iter().zip(0..).all(|(&to, from)| to == from) {
                [total.clone(), BigUint::ZERO]
            } else if reversal || self.ends.closed {
                self.count_kept_by(image, budget)?.map(BigUint::from)
            } else {
                // An open tour that is fixed has every vertex fixed.
                [BigUint::ZERO; 2]
            };
            fixed.push(forward);
            if reversal {
                fixed.push(backward);
            }
        }
        count_orbits(fixed, Ok)
    }

    /// The tours that a symmetry sends to themselves, and those that it sends to their reverses.
    fn count_kept_by(&self, image: &[u32], budget: &Budget) -> Stoppable<[u64; 2]> {
        let symmetric = Self::new(self.graph.clone(), self.ends, Some(image.to_vec()));
        let mut listing = symmetric.list(budget)?;
        let mut counts = [0, 0];
        while let Some(walk) = listing.next(&symmetric, budget)? {
            let order: Vec<u32> = walk.vertices(&self.graph).collect();
            let first_move = [order[0], order[1]].map(|vertex| image[vertex as usize]);
            let keeps_direction = order.windows(2).any(|step| step == first_move);
            counts[usize::from(!keeps_direction)] += 1;
        }
        Ok(counts)
    }
}
