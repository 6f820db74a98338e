//! A largest matching of a bipartite graph, by augmenting paths, and the least cover that König's
//! theorem pairs with it.

use crate::limits::{Budget, Stoppable};

pub struct Matching {
    /// The right vertex of each left one.
    pub partners: Vec<Option<u32>>,
    /// The left vertices of a least cover. Its right vertices are those joined to the other left
    /// vertices.
    pub covers: Vec<bool>,
}

/// `edges` lists the right vertices, all below `rights`, that each left vertex is joined to.
pub fn largest(edges: &[Vec<u32>], rights: usize, budget: &Budget) -> Stoppable<Matching> {
    let (mut partners, mut owners) = (vec![None; edges.len()], vec![None::<u32>; rights]);
    loop {
        // A tree grows from every single left vertex at once, and stops at its first single right
        // vertex.
        let singles = (0..edges.len() as u32).filter(|&left| partners[left as usize].is_none());
        let mut queue: std::collections::VecDeque<_> = singles.map(|left| (left, left)).collect();
        let (mut reached_from, mut covers) = (vec![None; rights], vec![true; edges.len()]);
        let mut is_served = vec![false; edges.len()];
        while let Some((left, root)) = queue.pop_front() {
            budget.check()?;
            covers[left as usize] = false;
            for &right in &edges[left as usize] {
                if is_served[root as usize] || reached_from[right as usize].is_some() {
                    continue;
                }
                reached_from[right as usize] = Some(left);
                if let Some(owner) = owners[right as usize] {
                    queue.push_back((owner, root));
                    continue;
                }
                let mut freed = Some(right);
                while let Some((right, left)) =
                    freed.and_then(|right| Some((right, reached_from[right as usize]?)))
                {
                    owners[right as usize] = Some(left);
                    freed = partners[left as usize].replace(right);
                }
                is_served[root as usize] = true;
            }
        }
        if !is_served.contains(&true) {
            return Ok(Matching { partners, covers });
        }
    }
}
