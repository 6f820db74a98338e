//! Trees, hung from a root: the leaves are evenly spaced, and each parent is over the middle of its
//! children (Wetherell and Shannon, 1979).

use std::f64::consts::TAU;

use super::{Part, Point};

const BETWEEN_LEAVES: f64 = 0.7;
/// A wider tree is bent round its root.
const MOST_LEAVES_ABREAST: usize = 24;
const LONGEST_ROW: usize = 12;

/// The one vertex that all the arrows lead from or to; else the first, unless it is a leaf; else
/// the middle of a longest path.
fn root(part: &Part) -> usize {
    if let Some(root) = part.source_or_sink {
        return root;
    }
    if part.neighbors[0].len() > 1 {
        return 0;
    }
    let farthest = |distances: &[usize]| (0..distances.len()).max_by_key(|&it| distances[it]);
    let one_end = farthest(&part.distances_from(0)).expect("a part has a vertex");
    let from_one = part.distances_from(one_end);
    let from_other = part.distances_from(farthest(&from_one).expect("a part has a vertex"));
    (0..part.order()).min_by_key(|&it| from_one[it].max(from_other[it])).expect("it has a vertex")
}

/// A path runs from left to right, and a long one back and forth.
fn along_rows(part: &Part) -> Vec<Point> {
    let first = (0..part.order()).find(|&it| part.neighbors[it].len() < 2).expect("it has an end");
    let place = |steps: usize| {
        let (row, along) = (steps / LONGEST_ROW, steps % LONGEST_ROW);
        let column = if row % 2 == 0 { along } else { LONGEST_ROW - 1 - along };
        Point(column as f64, row as f64)
    };
    part.distances_from(first).into_iter().map(place).collect()
}

pub fn layout(part: &Part) -> Vec<Point> {
    if part.neighbors.iter().all(|neighbors| neighbors.len() <= 2) {
        return along_rows(part);
    }
    let root = root(part);
    let depths = part.distances_from(root);
    let children = |vertex: usize| {
        let depths = &depths;
        part.neighbors[vertex].iter().copied().filter(move |&it| depths[it] > depths[vertex])
    };
    let mut in_preorder = Vec::new();
    let mut pending = vec![root];
    while let Some(vertex) = pending.pop() {
        in_preorder.push(vertex);
        pending.extend(children(vertex).rev());
    }
    let mut across = vec![0.0; part.order()];
    let mut leaves = 0;
    for &leaf in in_preorder.iter().filter(|&&vertex| children(vertex).next().is_none()) {
        across[leaf] = leaves as f64 * BETWEEN_LEAVES;
        leaves += 1;
    }
    for &vertex in in_preorder.iter().rev() {
        if let Some((first, last)) = children(vertex).next().zip(children(vertex).next_back()) {
            across[vertex] = (across[first] + across[last]) / 2.0;
        }
    }
    let places = across.iter().zip(&depths).map(|(&across, &depth)| Point(across, depth as f64));
    if leaves <= MOST_LEAVES_ABREAST {
        return places.collect();
    }
    // Each level is a circle, large enough that even the leaves nearest the root have room.
    let round = leaves as f64 * BETWEEN_LEAVES;
    let leaf_depths = (0..part.order()).filter(|&it| part.neighbors[it].len() == 1 && it != root);
    let shallowest = leaf_depths.map(|leaf| depths[leaf]).min().expect("a tree has a leaf") as f64;
    let deepest = depths.iter().copied().max().expect("a part has a vertex") as f64;
    let spacing = (round / TAU / shallowest.max(deepest / 2.0)).max(1.0);
    places
        .map(|Point(across, depth)| Point::at_angle(TAU * across / round) * (depth * spacing))
        .collect()
}
