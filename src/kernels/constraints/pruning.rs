//! Two ways for a constraint on many keys to strike out values: by its diagram, or if it is a sum
//! by its bounds.

use smallvec::SmallVec;

use super::Problem;
use super::candidates::Candidates;
use super::diagram::{DEAD, Diagram};
use super::facts::bounded_sum;
use super::network::Scratch;
use crate::kernels::circuit::{Bounds, Int, Truth};

/// A sum of parts that each depend on one key.
pub struct BoundedSum {
    /// The place of each part's key, and the part's value at each position.
    parts: Vec<(usize, Vec<Int>)>,
    allowed: Bounds,
}

impl BoundedSum {
    pub fn new(problem: &Problem, truth: Truth) -> Option<Self> {
        let circuit = &*problem.circuit;
        let (sum, allowed) = bounded_sum(circuit, truth)?;
        let part = |&(term, factor): &(_, Int)| {
            let key = circuit.only_key(term)?;
            let column = circuit.column(term, key)?;
            Some((problem.place_of(key), column.iter().map(|value| factor * value).collect()))
        };
        Some(Self { parts: sum.terms.iter().map(part).collect::<Option<_>>()?, allowed })
    }

    /// Strikes the values that the other parts could not make up for. Says whether every key keeps a
    /// value.
    pub fn prune(&self, candidates: &mut Candidates, work: &mut u64) -> bool {
        let mut total = Bounds::point(0);
        let mut open = SmallVec::<[_; 32]>::new();
        for (key, column) in &self.parts {
            let mut own = Bounds { low: Int::MAX, high: Int::MIN };
            candidates.for_each(*key, |position| {
                own = Bounds {
                    low: own.low.min(column[position]),
                    high: own.high.max(column[position]),
                };
            });
            total = Bounds { low: total.low + own.low, high: total.high + own.high };
            if !own.is_point() {
                *work += 1 + u64::from(candidates.size(*key)) / 4;
                open.push((*key, column, own));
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
