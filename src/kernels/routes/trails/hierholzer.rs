//! Finding and listing trails by Hierholzer's method (1873): walk until stuck, then splice in what
//! was missed.
//!
//! To list, moves are taken back from the end. Each other move that could stand there is kept only
//! if the same method can finish the trail from it, so no time goes on dead ends.

use super::{Span, obstacle, span, surpluses};
use crate::kernels::routes::walk::{Ends, Move, Walk, edge_of, ends_of, move_of};
use crate::limits::{Budget, Stoppable};
use crate::math::graph::{Adjacency, Graph};

/// Which moves from one vertex count as the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alike {
    None,
    /// Those that lead to the same vertex, as with identical dominoes.
    ByTarget,
}

/// A move of the current trail, and the search for another to put in its place.
struct Place {
    step: Move,
    /// The move that stood here first, out of its turn.
    first: Move,
    next_exit: u32,
}

pub struct Trails {
    graph: Graph,
    adjacency: Adjacency,
    alike: Alike,
    shown_from: Option<u32>,
    /// The starts still to try, the last first, each with any move that must come first.
    openings: Vec<(u32, Option<Move>)>,
    start: u32,
    fixed: usize,
    trail: Vec<Place>,
    used: Vec<bool>,
    /// How far each vertex's exits have been scanned; all zero between completions.
    scanned: Vec<u32>,
}

impl Trails {
    /// Closed trails all begin along the edge `anchor`, one way or the other, before they are
    /// turned to their start.
    pub fn new(graph: Graph, ends: Ends, alike: Alike, anchor: usize) -> Self {
        let adjacency = graph.adjacency();
        let given = ends.start.or(ends.end);
        let mut openings = match (obstacle(&graph, ends), span(&graph, ends)) {
            (Some(_), _) | (_, Err(_)) => Vec::new(),
            _ if graph.edges.is_empty() => vec![(given.unwrap_or(0), None)],
            (_, Ok(Span::Between(a, b, true))) => vec![(a, None), (b, None)],
            (_, Ok(Span::Between(a, _, false))) => vec![(a, None)],
            _ if ends.closed => {
                let [a, b] = graph.edges[anchor];
                let step = anchor as Move + 1;
                let mut openings = vec![(a, Some(step))];
                // Among alike moves, a loop is the same either way round.
                if !graph.directed && (a != b || alike == Alike::None) {
                    openings.push((b, Some(-step)));
                }
                openings
            }
            _ => {
                let candidates = given.map_or(0..graph.order as u32, |vertex| vertex..vertex + 1);
                let has_exit = |&vertex: &u32| !adjacency.exits(vertex as usize).is_empty();
                candidates.filter(has_exit).map(|vertex| (vertex, None)).collect()
            }
        };
        openings.reverse();
        let used = vec![false; graph.edges.len()];
        let scanned = vec![0; graph.order];
        let shown_from = if ends.closed { given } else { None };
        Self {
            graph,
            adjacency,
            alike,
            shown_from,
            openings,
            start: 0,
            fixed: 0,
            trail: Vec::new(),
            used,
            scanned,
        }
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    pub fn next(&mut self, budget: &Budget) -> Stoppable<Option<Walk>> {
        if !self.vary(budget)? {
            let Some((start, first)) = self.openings.pop() else { return Ok(None) };
            self.used.fill(false);
            self.trail.clear();
            if let Some(step) = first {
                self.trail.push(Place { step, first: step, next_exit: 0 });
            }
            self.start = start;
            self.fixed = self.trail.len();
            if !self.graph.edges.is_empty() {
                self.complete(budget)?;
            }
        }
        let moves = self.trail.iter().map(|place| place.step).collect();
        let mut walk = Walk { start: self.start, moves };
        if self.shown_from.is_some() {
            walk = walk.shown_from(&self.graph, self.shown_from);
        }
        Ok(Some(walk))
    }

    /// Moves on to the next trail with the same opening.
    fn vary(&mut self, budget: &Budget) -> Stoppable<bool> {
        while self.trail.len() > self.fixed
            && let Some(place) = self.trail.pop()
        {
            budget.check()?;
            self.used[edge_of(place.step)] = false;
            let [from, first_target] = ends_of(&self.graph, place.first);
            let exits = self.adjacency.exits(from as usize);
            let is_new = |&index: &usize| {
                let exit = exits[index];
                let is_free = |edge: usize| !self.used[edge];
                if !is_free(exit.edge()) {
                    return false;
                }
                match self.alike {
                    Alike::None => move_of(exit) != place.first,
                    Alike::ByTarget => {
                        let mut earlier = exits[..index].iter();
                        let is_repeated =
                            earlier.any(|other| other.to == exit.to && is_free(other.edge()));
                        exit.to != first_target && !is_repeated
                    }
                }
            };
            if let Some(index) = (place.next_exit as usize..exits.len()).find(is_new) {
                self.trail.push(Place {
                    step: move_of(exits[index]),
                    next_exit: index as u32 + 1,
                    ..place
                });
                if self.complete(budget)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Uses the newest move and then all the free edges, or if that cannot be done, the newest move
    /// alone.
    fn complete(&mut self, budget: &Budget) -> Stoppable<bool> {
        let mut at = self.start;
        if let Some(place) = self.trail.last() {
            self.used[edge_of(place.step)] = true;
            at = ends_of(&self.graph, place.step)[1];
        }
        let mut ahead = Vec::new();
        let mut finished = Vec::new();
        loop {
            budget.check()?;
            let scanned = &mut self.scanned[at as usize];
            if let Some(&exit) = self.adjacency.exits(at as usize).get(*scanned as usize) {
                *scanned += 1;
                if !std::mem::replace(&mut self.used[exit.edge()], true) {
                    ahead.push((move_of(exit), at));
                    at = exit.to;
                }
            } else if let Some((step, from)) = ahead.pop() {
                finished.push((step, at));
                at = from;
            } else {
                break;
            }
        }
        self.scanned[at as usize] = 0;
        for &(_, to) in &finished {
            self.scanned[to as usize] = 0;
        }
        let is_whole = self.trail.len() + finished.len() == self.used.len();
        if is_whole {
            let places =
                finished.iter().rev().map(|&(step, _)| Place { step, first: step, next_exit: 0 });
            self.trail.extend(places);
        } else {
            for &(step, _) in &finished {
                self.used[edge_of(step)] = false;
            }
        }
        Ok(is_whole)
    }
}

/// The fewest trails that cover every edge (Listing, 1847). An added vertex is joined to each odd
/// vertex, and to some vertex of each part that has none; one circuit of the whole is then cut
/// wherever it passes that vertex.
pub fn strokes(graph: &Graph, budget: &Budget) -> Stoppable<Vec<Walk>> {
    let hub = graph.order as u32;
    let surpluses = surpluses(graph);
    let degrees = graph.degrees();
    let mut joined = Graph { order: graph.order + 1, ..graph.clone() };
    for part in graph.components().into_iter().filter(|part| degrees[part[0] as usize] > 0) {
        if part.iter().all(|&vertex| surpluses[vertex as usize] == 0) {
            joined.edges.extend([[hub, part[0]], [part[0], hub]]);
        }
        for vertex in part {
            let surplus = surpluses[vertex as usize];
            let edge = if surplus > 0 { [hub, vertex] } else { [vertex, hub] };
            joined.edges.extend(std::iter::repeat_n(edge, surplus.unsigned_abs() as usize));
        }
    }
    let circuit = Trails::new(joined, Ends::between(hub, hub), Alike::None, 0).next(budget)?;
    let moves = circuit.map_or(Vec::new(), |walk| walk.moves);
    let pieces = moves.split(|&step| edge_of(step) >= graph.edges.len());
    let strokes = pieces.filter(|piece| !piece.is_empty());
    let walk = |stroke: &[Move]| Walk { start: ends_of(graph, stroke[0])[0], moves: stroke.into() };
    Ok(strokes.map(walk).collect())
}
