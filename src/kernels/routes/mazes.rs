//! Mazes: digging one, Trémaux's rules, and all the paths that repeat no vertex.

use std::collections::VecDeque;

use num_bigint::BigUint;
use smallvec::SmallVec;

use super::frontier::{Cover, Plan};
use super::subsets::{self, Visit};
use super::walk::{Ends, Move, Walk, move_of};
use crate::limits::{Budget, Stoppable, Unit};
use crate::math::graph::{Adjacency, Exit, Graph};
use crate::math::grid::{ORTHOGONAL, Shape};
use crate::math::random::Random;

/// Trémaux's rules (in Lucas, 1882). At a new junction take any unused passage. At an old junction
/// reached by a new passage, turn back. Otherwise take an unused passage, or failing that the one
/// by which the junction was first reached.
pub fn tremaux(graph: &Graph, start: u32, budget: &Budget) -> Stoppable<Walk> {
    let adjacency = graph.adjacency_both_ways();
    let (mut seen, mut used) = (vec![false; graph.order], vec![false; graph.edges.len()]);
    let (mut moves, mut junctions) =
        (Vec::new(), vec![(adjacency.exits(start as usize).iter(), None)]);
    seen[start as usize] = true;
    while let Some((exits, way_back)) = junctions.last_mut() {
        budget.check()?;
        let Some(&exit) = exits.find(|exit| !used[exit.edge()]) else {
            moves.extend(*way_back);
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
    let (solid, mut present) = (Shape::rectangle(height, width), vec![false; height * width]);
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
            (present[next], present[(room + next) / 2]) = (true, true);
            way_back.push(next);
        }
    }
    let last = height * width - 1;
    (present[last], present[last - (width - 1) % 2]) = (true, true);
    Ok(Shape { height, width, present })
}

/// A move of the current path, and the search for another to put in its place.
struct Place {
    from: u32,
    exit: Exit,
    /// The exit that stood here first, out of its turn.
    first: Exit,
    next_exit: usize,
}

/// Lists simple paths, a shortest first. A move is kept only if a breadth-first search can finish
/// the path from it.
pub struct SimplePaths {
    adjacency: Adjacency,
    start: u32,
    end: u32,
    path: Option<Vec<Place>>,
    on_path: Vec<bool>,
    /// How the running search came to each vertex.
    arrivals: Vec<Option<(u32, Exit)>>,
}

impl SimplePaths {
    pub fn new(graph: &Graph, start: u32, end: u32) -> Self {
        let (on_path, arrivals) = (vec![false; graph.order], vec![None; graph.order]);
        Self { adjacency: graph.adjacency(), start, end, path: None, on_path, arrivals }
    }

    pub fn next(&mut self, budget: &Budget) -> Stoppable<Option<Walk>> {
        let is_first = self.path.is_none();
        let mut path = self.path.take().unwrap_or_default();
        let mut found = is_first && self.complete(&mut path, self.start, budget)?;
        while !found && let Some(place) = path.pop() {
            budget.check()?;
            self.on_path[place.exit.to as usize] = false;
            let mut untried =
                self.adjacency.exits(place.from as usize).iter().enumerate().skip(place.next_exit);
            if let Some((index, &exit)) =
                untried.find(|(_, exit)| **exit != place.first && !self.on_path[exit.to as usize])
            {
                path.push(Place { exit, next_exit: index + 1, ..place });
                found = self.complete(&mut path, exit.to, budget)?;
            }
        }
        let moves = self.path.insert(path).iter().map(|place| move_of(place.exit));
        Ok(found.then(|| Walk { start: self.start, moves: moves.collect::<Vec<Move>>() }))
    }

    fn complete(&mut self, path: &mut Vec<Place>, from: u32, budget: &Budget) -> Stoppable<bool> {
        self.on_path[from as usize] = true;
        let (mut met, mut done) = (vec![from], 0);
        while done < met.len()
            && met[done] != self.end
            && self.arrivals[self.end as usize].is_none()
        {
            budget.check()?;
            let vertex = met[done];
            for &exit in self.adjacency.exits(vertex as usize) {
                if !self.on_path[exit.to as usize] && self.arrivals[exit.to as usize].is_none() {
                    self.arrivals[exit.to as usize] = Some((vertex, exit));
                    met.push(exit.to);
                }
            }
            done += 1;
        }
        let (length, mut at) = (path.len(), self.end);
        while let Some((from, exit)) = self.arrivals[at as usize] {
            self.on_path[at as usize] = true;
            path.push(Place { from, exit, first: exit, next_exit: 0 });
            at = from;
        }
        path[length..].reverse();
        met.into_iter().for_each(|vertex| self.arrivals[vertex as usize] = None);
        Ok(at == from)
    }
}

pub fn count_simple_paths(
    graph: &Graph,
    start: u32,
    end: u32,
    budget: &Budget,
) -> Stoppable<BigUint> {
    if start == end {
        return Ok(1u32.into());
    }
    if graph.directed
        && let Some(count) = count_without_cycles(graph, start, end, budget)?
    {
        return Ok(count);
    }
    let cover = Cover::Only(graph.order as u32);
    let plan = if graph.directed {
        None
    } else {
        Plan::new(&without_dead_ends(graph, start, end), cover, budget)?
    };
    let cost = plan.as_ref().map(|plan| plan.cost);
    if let Some(count) =
        subsets::count_if_cheaper(graph, Ends::between(start, end), Visit::Some, cost, budget)?
    {
        return Ok(count);
    }
    if let Some(plan) = plan {
        return plan.count(budget);
    }
    let (mut paths, mut count) = (SimplePaths::new(graph, start, end), 0);
    while paths.next(budget)?.is_some() {
        count += 1;
        budget.report(count, None, Unit::Solutions);
    }
    Ok(count.into())
}

/// The graph with a new last vertex between the ends, less its loops, its blind alleys and all that
/// they cannot reach.
fn without_dead_ends(graph: &Graph, start: u32, end: u32) -> Graph {
    let link = graph.order as u32;
    let edges =
        graph.edges.iter().copied().filter(|[a, b]| a != b).chain([[link, start], [link, end]]);
    let mut ring = Graph::undirected(graph.order + 1, edges.collect());
    let (adjacency, mut degrees) = (ring.adjacency(), ring.degrees());
    for part in ring.components().iter().filter(|part| part.last() != Some(&link)) {
        part.iter().for_each(|&vertex| degrees[vertex as usize] = 0);
    }
    let mut leaves: Vec<usize> = (0..ring.order).filter(|&vertex| degrees[vertex] == 1).collect();
    while let Some(leaf) = leaves.pop() {
        for other in adjacency.exits(leaf).iter().map(|exit| exit.to as usize) {
            degrees[other] = degrees[other].saturating_sub(1);
            leaves.extend((degrees[other] == 1).then_some(other));
        }
    }
    ring.edges.retain(|edge| edge.iter().all(|&vertex| degrees[vertex as usize] > 1));
    ring
}

/// Where the arrows make no cycle, every path is simple, and the counts add up in topological
/// order.
fn count_without_cycles(
    graph: &Graph,
    start: u32,
    end: u32,
    budget: &Budget,
) -> Stoppable<Option<BigUint>> {
    let useful =
        graph.edges.iter().copied().filter(|&[from, to]| from != to && to != start && from != end);
    let graph = Graph { edges: useful.collect(), ..*graph };
    let (adjacency, mut entrances) = (graph.adjacency(), vec![0usize; graph.order]);
    graph.edges.iter().for_each(|&[_, to]| entrances[to as usize] += 1);
    let mut ready: VecDeque<usize> =
        (0..graph.order).filter(|&vertex| entrances[vertex] == 0).collect();
    let mut counts = vec![BigUint::ZERO; graph.order];
    counts[start as usize] = 1u32.into();
    while let Some(vertex) = ready.pop_front() {
        budget.check()?;
        let count = std::mem::take(&mut counts[vertex]);
        if vertex == end as usize {
            return Ok(Some(count));
        }
        for to in adjacency.exits(vertex).iter().map(|exit| exit.to as usize) {
            counts[to] += &count;
            entrances[to] -= 1;
            ready.extend((entrances[to] == 0).then_some(to));
        }
    }
    Ok(None)
}
