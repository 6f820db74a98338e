//! Two ways for a constraint on many keys to strike out values: by its diagram, or if it is a sum
//! by its bounds.

use smallvec::SmallVec;

use super::Problem;
use super::candidates::Candidates;
use super::diagram::{DEAD, Diagram};
use super::facts::bounded_sum;
use super::network::Scratch;
use crate::kernels::circuit::{Bounds, Int, Program, Term, Truth};
use crate::limits::{Budget, Stoppable};

/// A part of two keys with more pairs of positions is not tabulated.
const MOST_PAIRS: usize = 1 << 12;

/// A key is known here by its place in the problem.
enum Part {
    /// Its value at each position.
    Single { key: usize, column: Vec<Int> },
    /// For each of the two, and each of its positions: the value at each position of the other.
    Pair { keys: [usize; 2], columns: [Vec<Vec<Int>>; 2], bounds: Bounds },
}

impl Part {
    fn new(problem: &Problem, term: Term, factor: Int) -> Option<Self> {
        let circuit = &*problem.circuit;
        if let Some(key) = circuit.only_key(term) {
            let column = circuit.column(term, key)?.iter().map(|value| factor * value).collect();
            return Some(Self::Single { key: problem.place_of(key), column });
        }
        let keys: [u32; 2] = circuit.scope([term]).try_into().ok()?;
        let sizes = keys.map(|key| circuit.key_values(key).len() as u32);
        if sizes[0].saturating_mul(sizes[1]) as usize > MOST_PAIRS {
            return None;
        }
        let program = Program::new(circuit, term);
        let value =
            |a, b| factor * program.value(circuit, |key| if key == keys[0] { a } else { b });
        let row = |a| (0..sizes[1]).map(|b| value(a, b)).collect();
        let rows: Vec<Vec<_>> = (0..sizes[0]).map(row).collect();
        let turned =
            (0..sizes[1] as usize).map(|b| rows.iter().map(|row| row[b]).collect()).collect();
        let bounds = circuit.bounds(term).scaled(factor);
        Some(Self::Pair {
            keys: keys.map(|key| problem.place_of(key)),
            columns: [rows, turned],
            bounds,
        })
    }

    /// It as a function of one key; or, while two are open, its bounds.
    #[inline]
    fn column(&self, candidates: &Candidates) -> Result<(usize, &[Int]), Bounds> {
        match self {
            Self::Single { key, column } => Ok((*key, column)),
            Self::Pair { keys, columns, bounds } => {
                let side = keys.iter().position(|&key| candidates.is_set(key)).ok_or(*bounds)?;
                Ok((keys[1 - side], &columns[side][candidates.positions[keys[side]] as usize]))
            }
        }
    }
}

/// A sum of parts that each depend on one key, or on two.
pub struct BoundedSum {
    parts: Vec<Part>,
    allowed: Bounds,
}

impl BoundedSum {
    pub fn new(problem: &Problem, truth: Truth, budget: &Budget) -> Stoppable<Option<Self>> {
        let Some((sum, allowed)) = bounded_sum(&problem.circuit, truth) else { return Ok(None) };
        let mut parts = Vec::new();
        for &(term, factor) in &sum.terms {
            budget.check()?;
            let Some(part) = Part::new(problem, term, factor) else { return Ok(None) };
            parts.push(part);
        }
        Ok(Some(Self { parts, allowed }))
    }

    /// Strikes the values that the other parts could not make up for. Says whether every key keeps
    /// a value.
    pub fn prune(&self, candidates: &mut Candidates, work: &mut u64) -> bool {
        let mut total = Bounds::point(0);
        let mut open = SmallVec::<[_; 32]>::new();
        for part in &self.parts {
            let (key, column) = match part.column(candidates) {
                Ok(found) => found,
                Err(own) => {
                    total = Bounds { low: total.low + own.low, high: total.high + own.high };
                    continue;
                }
            };
            let mut own = Bounds { low: Int::MAX, high: Int::MIN };
            candidates.for_each(key, |position| {
                own = Bounds {
                    low: own.low.min(column[position]),
                    high: own.high.max(column[position]),
                };
            });
            total = Bounds { low: total.low + own.low, high: total.high + own.high };
            if !own.is_point() {
                *work += 1 + u64::from(candidates.size(key)) / 4;
                open.push((key, column, own));
            }
        }
        *work += 1 + self.parts.len() as u64 / 2;
        if total.high < self.allowed.low || total.low > self.allowed.high {
            return false;
        }
        open.into_iter().all(|(key, column, own)| {
            let low = self.allowed.low - (total.high - own.high);
            let room = Bounds { low, high: self.allowed.high - (total.low - own.low) };
            let fits = room.contains(own.low) && room.contains(own.high);
            fits || candidates.retain(key, |position| room.contains(column[position]))
        })
    }
}

/// Goes down a diagram by the open values, and then up again, keeping the values that are on a
/// whole path.
pub fn by_diagram(
    diagram: &Diagram,
    layers: &[(usize, usize)],
    candidates: &mut Candidates,
    scratch: &mut Scratch,
) -> bool {
    let Scratch { reached, layer_starts, is_marked, open, work, .. } = scratch;
    let end = is_marked.len() - 1;
    let start_below = |number: usize| layers.get(number + 1).map_or(end, |&(_, start)| start);
    let list_open = |open: &mut Vec<_>, candidates: &Candidates, number: usize| {
        let positions = diagram.layers[number].positions.iter().enumerate();
        let kept = positions.filter(|&(_, &position)| candidates.has(layers[number].0, position));
        open.clear();
        open.extend(kept.map(|(value, _)| (value, false)));
    };
    reached.clear();
    reached.push(0);
    layer_starts.clear();
    layer_starts.push(0);
    for (number, layer) in diagram.layers.iter().enumerate() {
        list_open(open, candidates, number);
        let nodes = layer_starts[number]..reached.len();
        layer_starts.push(reached.len());
        *work += (layer.positions.len() + nodes.len() * open.len()) as u64 / 3 + 2;
        for at in nodes {
            for &(value, _) in open.iter() {
                let child = layer.child(reached[at], value);
                if child != DEAD
                    && !std::mem::replace(
                        &mut is_marked[start_below(number) + child as usize],
                        true,
                    )
                {
                    reached.push(child);
                }
            }
        }
    }
    layer_starts.push(reached.len());
    let mut is_open = is_marked[end];
    for (number, layer) in diagram.layers.iter().enumerate().rev() {
        let (key, start) = layers[number];
        let below = start_below(number);
        if is_open {
            list_open(open, candidates, number);
            for &node in &reached[layer_starts[number]..layer_starts[number + 1]] {
                let mut leads_on = false;
                for (value, is_supported) in open.iter_mut() {
                    let child = layer.child(node, *value);
                    let is_alive = child != DEAD && is_marked[below + child as usize];
                    *is_supported |= is_alive;
                    leads_on |= is_alive;
                }
                // No node leads to the root, so its mark would never be cleared.
                is_marked[start + node as usize] = leads_on && number > 0;
            }
            for &(value, _) in open.iter().filter(|(_, is_supported)| !is_supported) {
                is_open &= candidates.strike(key, layer.positions[value]);
            }
        }
        for &node in &reached[layer_starts[number + 1]..layer_starts[number + 2]] {
            is_marked[below + node as usize] = false;
        }
    }
    is_open
}
