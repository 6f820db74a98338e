//! Mazes: digging one, and Trémaux's rules for walking one.

use smallvec::SmallVec;

use super::walk::{Walk, move_of};
use crate::limits::{Budget, Stoppable};
use crate::math::graph::Graph;
use crate::math::grid::Shape;
use crate::math::lattice::ORTHOGONAL;
use crate::math::random::Random;

/// Trémaux's rules (in Lucas, 1882). At a new junction take any unused passage. At an old junction
/// reached by a new passage, turn back. Otherwise take an unused passage, or failing that the one
/// by which the junction was first reached.
pub fn tremaux(graph: &Graph, start: u32, budget: &Budget) -> Stoppable<Walk> {
    let adjacency = graph.adjacency_both_ways();
    let mut seen = vec![false; graph.order];
    let mut used = vec![false; graph.edges.len()];
    let mut moves = Vec::new();
    let mut junctions = vec![(adjacency.exits(start as usize).iter(), None)];
    seen[start as usize] = true;
    while let Some((exits, way_back)) = junctions.last_mut() {
        budget.check()?;
        let Some(&exit) = exits.find(|exit| !used[exit.edge()]) else {
            if let Some(step) = *way_back {
                moves.push(step);
            }
            junctions.pop();
            continue;
        };
        used[exit.edge()] = true;
        moves.push(move_of(exit));
        if std::mem::replace(&mut seen[exit.to as usize], true) {
            moves.push(-move_of(exit));
        } else {
            junctions.push((adjacency.exits(exit.to as usize).iter(), Some(-move_of(exit))));
        }
    }
    Ok(Walk { start, moves })
}

/// Digs a maze with one way between any two cells. Rooms lie on every second row and column, and a
/// depth-first walk opens the wall to each room that it is first to reach. The last cell is always
/// joined to the nearest room.
pub fn dig(height: usize, width: usize, random: &mut Random, budget: &Budget) -> Stoppable<Shape> {
    let solid = Shape::rectangle(height, width);
    let mut present = vec![false; height * width];
    let mut way_back = vec![0];
    present[0] = true;
    while let Some(&room) = way_back.last() {
        budget.check()?;
        let around =
            ORTHOGONAL.iter().filter_map(|&(down, right)| solid.step(room, (2 * down, 2 * right)));
        let unopened: SmallVec<[usize; 4]> = around.filter(|&next| !present[next]).collect();
        if unopened.is_empty() {
            way_back.pop();
        } else {
            let next = unopened[random.below(unopened.len())];
            // The wall lies midway between the two rooms.
            present[next] = true;
            present[(room + next) / 2] = true;
            way_back.push(next);
        }
    }
    let last = height * width - 1;
    present[last] = true;
    present[last - (width - 1) % 2] = true;
    Ok(Shape::new(height, width, present))
}
