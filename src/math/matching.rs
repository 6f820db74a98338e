//! A largest matching of a bipartite graph, by augmenting paths (Berge, 1957), and the least vertex
//! cover that Kőnig's theorem pairs with it.

use std::collections::VecDeque;

use crate::limits::{Budget, Stoppable};

pub struct Matching {
    /// The right vertex of each left one.
    pub partners: Vec<Option<u32>>,
    /// The left vertex of each right one.
    pub owners: Vec<Option<u32>>,
    /// The left vertices of a least cover. Its right vertices are those joined to the other left
    /// vertices.
    pub covers: Vec<bool>,
}

/// `edges` lists the right vertices, all below `rights`, that each left vertex is joined to.
pub fn largest(edges: &[Vec<u32>], rights: usize, budget: &Budget) -> Stoppable<Matching> {
    let mut matching = Matching {
        partners: vec![None; edges.len()],
        owners: vec![None; rights],
        covers: Vec::new(),
    };
    while matching.augment(edges, budget)? {}
    Ok(matching)
}

impl Matching {
    /// Grows a tree from every unmatched left vertex at once, out by any edge and back by a matched
    /// one. A tree stops at its first unmatched right vertex. Tells whether any found one.
    fn augment(&mut self, edges: &[Vec<u32>], budget: &Budget) -> Stoppable<bool> {
        let roots = (0..edges.len() as u32).filter(|&left| self.partners[left as usize].is_none());
        let mut queue: VecDeque<_> = roots.map(|root| (root, root)).collect();
        let mut parents = vec![None; self.owners.len()];
        let mut has_stopped = vec![false; edges.len()];
        // Once no tree finds anything, the left vertices that none reaches are in the cover.
        self.covers = vec![true; edges.len()];
        while let Some((left, root)) = queue.pop_front() {
            budget.check()?;
            self.covers[left as usize] = false;
            for &right in &edges[left as usize] {
                if has_stopped[root as usize] || parents[right as usize].is_some() {
                    continue;
                }
                parents[right as usize] = Some(left);
                if let Some(owner) = self.owners[right as usize] {
                    queue.push_back((owner, root));
                } else {
                    self.flip_path(right, &parents);
                    has_stopped[root as usize] = true;
                }
            }
        }
        Ok(has_stopped.contains(&true))
    }

    /// Exchanges matched and unmatched edges on the way from a right vertex to its tree's root.
    fn flip_path(&mut self, end: u32, parents: &[Option<u32>]) {
        let mut freed = Some(end);
        while let Some(right) = freed {
            let left = parents[right as usize].expect("the path lies in a tree");
            self.owners[right as usize] = Some(left);
            freed = self.partners[left as usize].replace(right);
        }
    }
}

#[test]
fn the_matching_is_as_large_as_a_cover() {
    let mut random = super::random::Random::new(3);
    for _ in 0..500 {
        let rights = 1 + random.below(7);
        let edges: Vec<Vec<u32>> = (0..random.below(8))
            .map(|_| (0..random.below(4)).map(|_| random.below(rights) as u32).collect())
            .collect();
        let matching = largest(&edges, rights, &Budget::default()).unwrap();
        let mut cover = std::collections::BTreeSet::new();
        for (left, targets) in edges.iter().enumerate() {
            if let Some(right) = matching.partners[left] {
                assert!(targets.contains(&right));
                assert_eq!(matching.owners[right as usize], Some(left as u32));
            }
            if matching.covers[left] {
                cover.insert(Err(left));
            } else {
                cover.extend(targets.iter().map(Ok));
            }
        }
        assert_eq!(matching.partners.iter().flatten().count(), cover.len(), "{edges:?}");
    }
}
