//! The historical methods, as Rouse Ball tells them. Each may give up where there is a tour.

use rustc_hash::FxHashSet;

use super::Tours;
use super::joining::{Cover, border_circuits, mirrored_circuits};
use super::repair::{Opening, Repair};
use crate::kernels::Outcome;
use crate::kernels::routes::walk::{Ends, Walk};
use crate::limits::{Budget, Stoppable};
use crate::math::graph::Graph;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Warnsdorff,
    Euler,
    /// For the knight on a full board of this height and width, both even.
    Vandermonde(usize, usize),
    /// For the knight on a full board of this width, whose sides are multiples of four.
    Roget(usize),
    /// For the knight on a full square board of this side.
    Moon(usize),
}

/// In each 4x4 block, two diamonds (0 and 2) and two squares (1 and 3) of knight's moves.
const CIRCUITS: [[usize; 4]; 4] = [[0, 1, 3, 2], [3, 2, 0, 1], [1, 0, 2, 3], [2, 3, 1, 0]];
/// How many tries a method gets.
const TRIES: u64 = 64;

impl Tours {
    /// The graph has no arrows, and no symmetry is asked for.
    pub fn solve_by(&self, method: Method, budget: &Budget) -> Stoppable<Outcome<Walk>> {
        if self.obstacle(budget)?.is_some() {
            return Ok(Outcome::Exhausted);
        }
        // With fewer than three vertices there is no choice for a method to make.
        if self.graph.order < 3 {
            return Ok(self.solve(budget)?.map_or(Outcome::Exhausted, Outcome::Found));
        }
        let circuit = |cell: usize, width: usize| CIRCUITS[cell / width % 4][cell % 4];
        let order = match method {
            Method::Warnsdorff => self.warnsdorff(budget)?,
            Method::Euler => {
                first_found(0..TRIES, |seed| Repair::run(self, Opening::Random, seed, budget))?
            }
            Method::Vandermonde(height, width) => first_found(0..TRIES, |seed| {
                match mirrored_circuits(self, (height, width), seed, budget)? {
                    Some(circuits) => Cover::join(self, &circuits, seed, budget),
                    None => Ok(None),
                }
            })?,
            Method::Roget(width) => {
                let circuits = (0..self.graph.order).map(|cell| circuit(cell, width));
                self.by_circuits(circuits.collect(), budget)?
            }
            Method::Moon(8) => {
                // Roget's four circuits, each cut into its border and its center.
                let is_central =
                    |cell| (2..6).contains(&(cell / 8)) && (2..6).contains(&(cell % 8));
                let circuits =
                    (0..64).map(|cell| 2 * circuit(cell, 8) + usize::from(is_central(cell)));
                self.by_circuits(circuits.collect(), budget)?
            }
            Method::Moon(side) => {
                let circuits = border_circuits(self, side);
                first_found(0..TRIES, |seed| Cover::join(self, &circuits, seed, budget))?
            }
        };
        Ok(order.map_or(Outcome::GaveUp, |order| Outcome::Found(self.walk_through(&order))))
    }

    /// Warnsdorff (1823): always to the free vertex with the fewest free neighbors. If stuck, it
    /// goes back to the last tie, and breaks it another way.
    fn warnsdorff(&self, budget: &Budget) -> Stoppable<Option<Vec<u32>>> {
        const SPARE_STEPS: usize = 200_000;
        let order = self.graph.order;
        let Ends { start, end, closed } = self.ends;
        let start = if closed { start.unwrap_or(0) } else { self.possible_ends()[0][0] };
        let mut path = Vec::<u32>::new();
        let mut is_free = vec![true; order];
        // For each place on the path and the next, the vertices that are yet to be tried there.
        let mut ties = vec![vec![start]];
        for _ in 0..2 * order + SPARE_STEPS {
            budget.check()?;
            let Some(untried) = ties.last_mut() else { break };
            let Some(vertex) = untried.pop() else {
                ties.pop();
                if let Some(left) = path.pop() {
                    is_free[left as usize] = true;
                }
                continue;
            };
            path.push(vertex);
            is_free[vertex as usize] = false;
            if path.len() == order && (!closed || self.adjacency.leads(vertex, start)) {
                return Ok(Some(path));
            }
            let free =
                |from: u32| self.adjacency.targets(from).filter(|&next| is_free[next as usize]);
            // A given end is kept for the last move.
            let may_enter = |&next: &u32| end != Some(next) || path.len() + 1 == order;
            let mut moves: Vec<u32> = free(vertex).filter(may_enter).collect();
            let fewest = moves.iter().map(|&next| free(next).count()).min();
            moves.retain(|&next| Some(free(next).count()) == fewest);
            // They are taken from the end.
            moves.reverse();
            ties.push(moves);
        }
        Ok(None)
    }

    /// Roget (1840) and Moon (1843) cut the board into circuits of two kinds, here even and odd,
    /// and finish one circuit at a time, changing kind between them.
    fn by_circuits(&self, circuits: Vec<usize>, budget: &Budget) -> Stoppable<Option<Vec<u32>>> {
        let Ends { start, end, closed } = self.ends;
        if closed {
            // The tour runs between the two cells of a move that changes kind.
            let kind = |vertex: u32| circuits[vertex as usize] % 2;
            let cells = 0..self.graph.order as u32;
            let moves =
                cells.flat_map(|start| self.adjacency.targets(start).map(move |end| (start, end)));
            let changing = moves.filter(|&(start, end)| kind(start) != kind(end));
            return first_found(changing.take(TRIES as usize), |(start, end)| {
                self.through_circuits(&circuits, start, Some(end), budget)
            });
        }
        if let (None, Some(end)) = (start, end) {
            let backward = self.through_circuits(&circuits, end, None, budget)?;
            return Ok(backward.map(|order| order.into_iter().rev().collect()));
        }
        self.through_circuits(&circuits, start.unwrap_or(0), end, budget)
    }

    /// Changing kind each time is Roget's first rule. His second is for ends of one kind: the last
    /// cell and a neighbor in its circuit are held back, and come last as a circuit of their own.
    /// Next to a corner that would strand the corner, so four cells are held back instead.
    fn through_circuits(
        &self,
        circuits: &[usize],
        start: u32,
        end: Option<u32>,
        budget: &Budget,
    ) -> Stoppable<Option<Vec<u32>>> {
        /// Even, and past the numbers of all the circuits.
        const HELD_BACK: usize = 8;
        let kind = |vertex: u32| circuits[vertex as usize] % 2;
        let search = |circuits| CircuitSearch::new(self, circuits, end).onward(start, 0, budget);
        let Some(last) = end.filter(|&end| kind(end) == kind(start)) else {
            return search(circuits.to_vec());
        };
        first_found(self.tails(circuits, start, last), |tail| {
            let mut circuits = circuits.to_vec();
            for cell in tail {
                circuits[cell as usize] = HELD_BACK + kind(last);
            }
            search(circuits)
        })
    }

    /// The paths of two cells, and then of four, that lead back from `last` within its circuit and
    /// avoid `start`.
    fn tails(&self, circuits: &[usize], start: u32, last: u32) -> Vec<Vec<u32>> {
        let longer = |tails: &[Vec<u32>]| {
            let mut longer = Vec::new();
            for tail in tails {
                let fits = |&cell: &u32| {
                    cell != start
                        && circuits[cell as usize] == circuits[last as usize]
                        && !tail.contains(&cell)
                };
                longer.extend(
                    self.adjacency
                        .targets(tail[tail.len() - 1])
                        .filter(fits)
                        .map(|cell| [tail, &[cell][..]].concat()),
                );
            }
            longer
        };
        let twos = longer(&[vec![last]]);
        let fours = longer(&longer(&twos));
        [twos, fours].concat()
    }
}

/// The vertices from the first attempt that does not give up.
fn first_found<T>(
    tries: impl IntoIterator<Item = T>,
    mut attempt: impl FnMut(T) -> Stoppable<Option<Vec<u32>>>,
) -> Stoppable<Option<Vec<u32>>> {
    tries.into_iter().find_map(|one| attempt(one).transpose()).transpose()
}

/// A search for a tour that goes through the circuits one by one. A set of circuits is a bit for
/// each.
struct CircuitSearch<'a> {
    tours: &'a Tours,
    circuits: Vec<usize>,
    all: u32,
    end: Option<u32>,
    /// Each entry that has been tried, with the circuits that were done by then.
    failed: FxHashSet<(u32, u32)>,
}

impl<'a> CircuitSearch<'a> {
    fn new(tours: &'a Tours, circuits: Vec<usize>, end: Option<u32>) -> Self {
        let all = circuits.iter().fold(0, |all, circuit| all | 1 << circuit);
        Self { tours, circuits, all, end, failed: FxHashSet::default() }
    }

    /// The rest of a tour from `entry`, when these circuits are done.
    fn onward(&mut self, entry: u32, done: u32, budget: &Budget) -> Stoppable<Option<Vec<u32>>> {
        let tours = self.tours;
        let circuit = self.circuits[entry as usize];
        let done = done | 1 << circuit;
        let is_too_soon =
            self.end.is_some_and(|end| self.circuits[end as usize] == circuit) && done != self.all;
        if is_too_soon || !self.failed.insert((entry, done)) {
            return Ok(None);
        }
        let cells: Vec<u32> = (0..tours.graph.order as u32)
            .filter(|&cell| self.circuits[cell as usize] == circuit)
            .collect();
        if done == self.all {
            return cover(tours, &cells, entry, self.end, budget);
        }
        let is_onward = |other: usize| other % 2 != circuit % 2 && done >> other & 1 == 0;
        first_found(cells.iter().copied(), |exit| {
            let entries: Vec<u32> = tours
                .adjacency
                .targets(exit)
                .filter(|&next| is_onward(self.circuits[next as usize]))
                .collect();
            if entries.is_empty() {
                return Ok(None);
            }
            let Some(part) = cover(tours, &cells, entry, Some(exit), budget)? else {
                return Ok(None);
            };
            let rest = first_found(entries, |next| self.onward(next, done, budget))?;
            Ok(rest.map(|rest| [part, rest].concat()))
        })
    }
}

/// A path through just these cells, which are in order.
fn cover(
    tours: &Tours,
    cells: &[u32],
    start: u32,
    end: Option<u32>,
    budget: &Budget,
) -> Stoppable<Option<Vec<u32>>> {
    let color = |cell: u32| tours.colors.as_ref().map(|colors| colors[cell as usize]);
    // Every circuit has as many cells of one color as of the other.
    if end.is_some_and(|end| color(end) == color(start)) {
        return Ok(None);
    }
    let place = |cell: u32| cells.binary_search(&cell).ok().map(|place| place as u32);
    let edges =
        tours.graph.edges.iter().filter_map(|&[a, b]| Some([place(a)?, place(b)?])).collect();
    let ends = Ends { start: place(start), end: end.and_then(place), closed: false };
    let part = Tours::new(Graph::undirected(cells.len(), edges), ends, None);
    let found = first_found(0..4, |seed| Repair::run(&part, Opening::Warnsdorff, seed, budget))?;
    Ok(found.map(|order| order.into_iter().map(|place| cells[place as usize]).collect()))
}
