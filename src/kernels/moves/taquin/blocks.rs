//! Splits a site at its isthmuses into blocks that no single cell disconnects (Hopcroft and Tarjan,
//! 1973).

use super::Site;

pub struct Block {
    /// The cell by which the gap comes in.
    pub entry: usize,
    /// The other cells, which are in no other block's list. Those of a ring are in order round it.
    pub cells: Vec<usize>,
    pub is_ring: bool,
}

/// The blocks that hold a circuit and that the gap can reach from `root`.
pub fn blocks(site: &Site, root: usize) -> Vec<Block> {
    // Depths count from 1, so that 0 marks a cell not yet seen.
    let (mut depth, mut lowest) = (vec![0; site.area()], vec![usize::MAX; site.area()]);
    let (mut path, mut pending, mut blocks) = (vec![(root, 0, 0)], Vec::new(), Vec::new());
    depth[root] = 1;
    while let Some((cell, tried, first_pending)) = path.pop() {
        if let Some(&next) = site.neighbors[cell].get(tried) {
            path.push((cell, tried + 1, first_pending));
            if depth[next] == 0 {
                depth[next] = depth[cell] + 1;
                path.push((next, 0, pending.len()));
                pending.push(next);
            }
            lowest[cell] = lowest[cell].min(depth[next]);
        } else if let Some(&(entry, ..)) = path.last() {
            lowest[entry] = lowest[entry].min(lowest[cell]);
            if lowest[cell] >= depth[entry] {
                let cells = pending.split_off(first_pending);
                // Every edge of the block leads from one of these cells to a shallower one.
                let upward = |&cell: &usize| {
                    site.neighbors[cell].iter().filter(|&&to| depth[to] < depth[cell]).count()
                };
                let edges: usize = cells.iter().map(upward).sum();
                if edges > cells.len() {
                    blocks.push(Block { entry, is_ring: edges == cells.len() + 1, cells });
                }
            }
        }
    }
    blocks
}
