//! A constraint as a reduced multi-valued decision diagram (Srinivasan and others, 1990).
//!
//! It has a layer for each key, and a path through it for each way to obey the constraint. It is
//! made by running the constraint's `Schedule` on every state that it can reach, and then merging,
//! from the last layer up, the states that have the same future. So however a rule along a line was
//! written, this is its least automaton.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::Domains;
use super::schedule::Schedule;
use crate::kernels::circuit::{Circuit, Int, Truth};
use crate::limits::{Budget, Stoppable};

/// Where a value leads if it breaks the constraint.
pub const DEAD: u32 = u32::MAX;

pub struct Layer {
    pub key: u32,
    /// The positions of the values that are open to the key.
    pub positions: Vec<u32>,
    /// For each node, and each of those values, a node of the next layer.
    children: Vec<u32>,
}

impl Layer {
    pub fn nodes(&self) -> std::slice::ChunksExact<'_, u32> {
        self.children.chunks_exact(self.positions.len())
    }

    #[inline]
    pub fn children_of(&self, node: u32) -> &[u32] {
        &self.children[node as usize * self.positions.len()..][..self.positions.len()]
    }

    #[inline]
    pub fn child(&self, node: u32, value: usize) -> u32 {
        self.children[node as usize * self.positions.len() + value]
    }
}

/// The first layer has one node, or none if the constraint cannot hold. The last leads to node 0.
pub struct Diagram {
    pub layers: Vec<Layer>,
}

/// Rows of one length, each kept once and numbered.
struct Rows<T> {
    items: Vec<T>,
    length: usize,
    numbers: HashTable<u32>,
}

impl<T: Copy + Eq + std::hash::Hash> Rows<T> {
    fn new(length: usize) -> Self {
        Self { items: Vec::new(), length, numbers: HashTable::new() }
    }

    fn len(&self) -> usize {
        self.numbers.len()
    }

    fn get(&self, number: usize) -> &[T] {
        &self.items[number * self.length..][..self.length]
    }

    fn number(&mut self, row: &[T]) -> u32 {
        let Self { items, length, numbers } = self;
        let row_of = |&number: &u32| &items[number as usize * *length..][..*length];
        let hash = FxBuildHasher.hash_one(row);
        if let Some(&known) = numbers.find(hash, |number| row_of(number) == row) {
            return known;
        }
        let number = numbers.len() as u32;
        numbers.insert_unique(hash, number, |number| FxBuildHasher.hash_one(row_of(number)));
        items.extend_from_slice(row);
        number
    }
}

/// What a diagram is made of.
pub struct Recipe<'a> {
    pub circuit: &'a Circuit,
    pub domains: &'a Domains,
    pub truth: Truth,
    /// All that the truth depends on, in the order of the layers. None has an empty domain.
    pub keys: &'a [u32],
    /// Those of them that are known to differ.
    pub distinct: &'a [u32],
}

impl Diagram {
    /// `None` if it takes more than `work`, from which each instruction that is run is taken.
    pub fn new(recipe: &Recipe, work: &mut u64, budget: &Budget) -> Stoppable<Option<Self>> {
        let Recipe { circuit, domains, truth, keys, distinct } = *recipe;
        let schedule = Schedule::new(circuit, truth, keys, distinct);
        let mut registers = schedule.registers.clone();
        let mut layers = Vec::new();
        let mut states = Rows::<Int>::new(0);
        states.number(&[]);
        let mut live = Vec::new();
        let mut state = Vec::new();
        for (number, (step, &key)) in schedule.steps.iter().zip(keys).enumerate() {
            let next_live = schedule.live_after(number, &live);
            let positions = domains.of(key).to_vec();
            let values = circuit.key_values(key);
            let arcs = states.len() as u64 * positions.len() as u64;
            let cost = arcs.saturating_mul((step.size() + next_live.len() + 4) as u64);
            // Layers seldom narrow soon, so it gives up once half of the rest would take too much.
            let likely_layers = 1 + (keys.len() - number - 1) / 2;
            if cost.saturating_mul(likely_layers as u64) > *work {
                return Ok(None);
            }
            *work -= cost;
            let mut next_states = Rows::new(next_live.len());
            let mut children = Vec::with_capacity(states.len() * positions.len());
            for node in 0..states.len() {
                budget.check()?;
                for (&register, &value) in live.iter().zip(states.get(node)) {
                    registers[register] = value;
                }
                for &position in &positions {
                    if !step.run(circuit, &mut registers, values[position as usize]) {
                        children.push(DEAD);
                        continue;
                    }
                    state.clear();
                    state.extend(next_live.iter().map(|&register| registers[register]));
                    children.push(next_states.number(&state));
                }
            }
            layers.push(Layer { key, positions, children });
            states = next_states;
            live = next_live;
        }
        Ok(Some(Self::reduced(layers)))
    }

    /// That at most one of some keys has a value: at the positions for which `holds_it` is true.
    pub fn at_most_once(
        domains: &Domains,
        keys: &[u32],
        holds_it: impl Fn(usize, u32) -> bool,
    ) -> Self {
        let layer = |(number, &key): (usize, &u32)| {
            let positions = domains.of(key).to_vec();
            // Node 1 is that the value has been used.
            let used = u32::from(number + 1 < keys.len());
            let from_unused =
                positions.iter().map(|&at| if holds_it(number, at) { used } else { 0 });
            let from_used =
                positions.iter().map(|&at| if holds_it(number, at) { DEAD } else { used });
            let children = from_unused.chain(from_used.filter(|_| number > 0)).collect();
            Layer { key, positions, children }
        };
        Self { layers: keys.iter().enumerate().map(layer).collect() }
    }

    fn reduced(mut layers: Vec<Layer>) -> Self {
        // What each node of the layer below has become.
        let mut merged = vec![0];
        for layer in layers.iter_mut().rev() {
            for child in layer.children.iter_mut().filter(|child| **child != DEAD) {
                *child = merged[*child as usize];
            }
            let mut kept = Rows::new(layer.positions.len());
            let merge = |children: &[u32]| {
                let is_dead = children.iter().all(|&child| child == DEAD);
                if is_dead { DEAD } else { kept.number(children) }
            };
            merged = layer.nodes().map(merge).collect();
            layer.children = kept.items;
        }
        Self { layers }
    }

    pub fn is_impossible(&self) -> bool {
        self.layers[0].children.is_empty()
    }

    /// The nodes times their values, which is what a walk over it costs.
    pub fn size(&self) -> usize {
        self.layers.iter().map(|layer| layer.children.len()).sum()
    }
}
