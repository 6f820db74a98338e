//! Forward checking for terms of two keys each that must all differ, as the distances on a Golomb
//! ruler must.

use smallvec::SmallVec;

use super::Problem;
use super::candidates::Candidates;
use crate::kernels::circuit::{Int, Node, Program, Truth, position};
use crate::limits::{Budget, Stoppable};

/// The most entries of all the tables together.
const MOST_ENTRIES: usize = 1 << 20;

struct Item {
    /// By their places in the problem.
    keys: [usize; 2],
    /// The number of the item's value, at `first * stride + second` for two positions.
    values: Vec<u32>,
    stride: usize,
}

pub struct DistinctPairs {
    items: Vec<Item>,
    value_count: usize,
}

impl DistinctPairs {
    /// `None` if the truth is not of this kind, or is too large.
    pub fn new(problem: &Problem, truth: Truth, budget: &Budget) -> Stoppable<Option<Self>> {
        let circuit = &*problem.circuit;
        let (Node::Distinct(terms), false) = (circuit.node(truth.term), truth.is_negated) else {
            return Ok(None);
        };
        let mut tables = Vec::new();
        let mut entries = 0;
        for &(present, term) in terms {
            let keys = match circuit.scope([term])[..] {
                [only] if present == Truth::TRUE => [only, only],
                [first, second] if present == Truth::TRUE => [first, second],
                _ => return Ok(None),
            };
            let [height, stride] = keys.map(|key| circuit.key_values(key).len());
            entries += height.saturating_mul(stride).min(MOST_ENTRIES + 1);
            if entries > MOST_ENTRIES {
                return Ok(None);
            }
            let program = Program::new(circuit, term);
            let mut table = Vec::new();
            for &first in problem.domains.of(keys[0]) {
                budget.check()?;
                for &second in problem.domains.of(keys[1]) {
                    let value =
                        program.value(circuit, |key| if key == keys[0] { first } else { second });
                    table.push((first as usize * stride + second as usize, value));
                }
            }
            tables.push((keys, height, stride, table));
        }
        let mut all: Vec<Int> =
            tables.iter().flat_map(|it| it.3.iter().map(|&(_, value)| value)).collect();
        all.sort_unstable();
        all.dedup();
        let mut items = Vec::new();
        for (keys, height, stride, table) in tables {
            let mut values = vec![0; height * stride];
            for (place, value) in table {
                values[place] = position(&all, value).expect("all are listed") as u32;
            }
            items.push(Item { keys: keys.map(|key| problem.place_of(key)), values, stride });
        }
        Ok(Some(Self { items, value_count: all.len() }))
    }

    /// Strikes the values that would give an item a value that another has. Says whether every key
    /// keeps a value.
    pub fn prune(&self, candidates: &mut Candidates, work: &mut u64) -> bool {
        let mut used = SmallVec::<[u64; 8]>::from_elem(0, self.value_count.div_ceil(64));
        // Each with its open key, and where its row of values starts and how it steps.
        let mut waiting = SmallVec::<[(&Item, usize, usize, usize); 64]>::new();
        for item in &self.items {
            let [first, second] = item.keys.map(|key| candidates.positions[key] as usize);
            match item.keys.map(|key| candidates.is_set(key)) {
                [true, true] => {
                    let value = item.values[first * item.stride + second] as usize;
                    if used[value / 64] >> (value % 64) & 1 == 1 {
                        return false;
                    }
                    used[value / 64] |= 1 << (value % 64);
                }
                [true, false] => waiting.push((item, item.keys[1], first * item.stride, 1)),
                [false, true] => waiting.push((item, item.keys[0], second, item.stride)),
                [false, false] => {}
            }
        }
        *work += self.items.len() as u64 / 4;
        waiting.into_iter().all(|(item, key, start, step)| {
            *work += 1 + u64::from(candidates.size(key)) / 8;
            candidates.retain(key, |position| {
                let value = item.values[start + position * step] as usize;
                used[value / 64] >> (value % 64) & 1 == 0
            })
        })
    }
}
