//! The constraints as backtracking uses them: what each one strikes out when a key is set.
//!
//! A constraint on two keys is a table of bit masks (forward checking; Haralick and Elliott, 1980).
//! A group strikes the value from its other members. A small diagram strikes every value that is on
//! no open path, and a sum those that are out of its bounds. Any other constraint is only tested,
//! on the bounds of its keys.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Problem;
use super::candidates::{Candidates, words_for};
use super::diagram::{DEAD, Diagram, Recipe};
use super::distinct_pairs::DistinctPairs;
use super::presolve::Group;
use super::pruning::{BoundedSum, by_diagram};
use crate::kernels::circuit::{Bounds, Int, Program, Truth};
use crate::limits::{Budget, Stoppable};

const DIAGRAM_WORK: u64 = 200_000;
const DIAGRAM_WORK_PER_NODE: u64 = 4_000;
const LARGEST_DIAGRAM: usize = 20_000;
/// The bounds of a sum are quicker than a larger diagram, though they strike out less.
const SMALL_DIAGRAM: usize = 200;
/// Two keys with more pairs of positions get no table.
const MOST_PAIRS: usize = 1 << 16;
/// A group of no more keys, each with one word of positions, goes into the tables too.
const SMALL_GROUP: usize = 32;

/// For each position of a key, those of another key that it allows.
struct Table {
    other: usize,
    words: usize,
    allowed: Vec<u64>,
}

/// A key's place in a group: for each of its positions, the number of that value's holders.
struct Membership {
    item: u32,
    holders: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Holder {
    item: u32,
    key: u32,
    position: u32,
}

enum Watched {
    /// With the place of each layer's key, and where its nodes start among all.
    Diagram(Diagram, Vec<(usize, usize)>),
    Pairs(DistinctPairs),
    Sum(BoundedSum),
    Test(Truth, Program),
}

#[derive(Default)]
struct Links {
    tables: Vec<Table>,
    memberships: Vec<Membership>,
    watched: Vec<usize>,
}

pub struct Network {
    pub problem: Problem,
    links: Vec<Links>,
    holders: Vec<Vec<Holder>>,
    watched: Vec<Watched>,
    /// The keys in the order in which the constraints name them.
    pub order: Vec<usize>,
    /// About what it costs to encode the problem, in the units of `Scratch::work`.
    pub size: u64,
}

/// What propagation needs for itself.
#[derive(Default)]
pub struct Scratch {
    /// In units of about ten nanoseconds.
    pub work: u64,
    due: Vec<usize>,
    is_due: Vec<bool>,
    /// The nodes of a diagram that are reached, and where each layer's start.
    pub reached: Vec<u32>,
    pub layer_starts: Vec<usize>,
    /// By node: whether it is reached, and later whether it leads to the end.
    pub is_marked: Vec<bool>,
    /// The open values of a layer, and whether each is on a whole path.
    pub open: Vec<(usize, bool)>,
}

impl Network {
    pub fn new(problem: &Problem, budget: &Budget) -> Stoppable<Self> {
        let circuit = &*problem.circuit;
        let mut this = Self {
            problem: problem.clone(),
            links: problem.keys.iter().map(|_| Links::default()).collect(),
            holders: Vec::new(),
            watched: Vec::new(),
            order: Vec::new(),
            size: problem.keys.iter().map(|&key| problem.domains.of(key).len() as u64).sum(),
        };
        let mut tables = BTreeMap::new();
        let mut order = IndexSet::<usize, FxBuildHasher>::default();
        for constraint in &problem.constraints {
            budget.check()?;
            let truth = constraint.truth;
            if let Some(group) = Group::of(circuit, truth) {
                // Presolve has struck out the constants.
                this.add_group(&group, &mut tables);
                if group.is_whole {
                    continue;
                }
            }
            let cone = circuit.cone([truth.term]);
            let keys: Vec<_> = cone.iter().filter_map(|&term| circuit.as_key(term)).collect();
            let places: Vec<_> = keys.iter().map(|&key| problem.place_of(key)).collect();
            order.extend(&places);
            this.size += cone.len() as u64;
            let recipe =
                Recipe { circuit, domains: &problem.domains, truth, keys: &keys, distinct: &[] };
            let mut work = DIAGRAM_WORK + DIAGRAM_WORK_PER_NODE * cone.len() as u64;
            let pairs = DistinctPairs::new(problem, truth, budget)?;
            let diagram = if keys.is_empty() || pairs.is_some() {
                None
            } else {
                Diagram::new(&recipe, &mut work, budget)?
            };
            let watched = match diagram {
                None if let Some(pairs) = pairs => Watched::Pairs(pairs),
                Some(diagram) if diagram.is_impossible() => {
                    Watched::Test(Truth::FALSE, Program::new(circuit, Truth::FALSE.term))
                }
                Some(diagram) if this.add_pairs(&diagram, &mut tables) => continue,
                _ if diagram.as_ref().is_none_or(|it| it.size() > SMALL_DIAGRAM)
                    && let Some(sum) = BoundedSum::new(problem, truth, budget)? =>
                {
                    Watched::Sum(sum)
                }
                Some(diagram) if diagram.size() <= LARGEST_DIAGRAM => {
                    let mut nodes = 0;
                    let layers = diagram.layers.iter().zip(&places).map(|(layer, &place)| {
                        nodes += layer.nodes().len();
                        (place, nodes - layer.nodes().len())
                    });
                    let layers = layers.collect();
                    Watched::Diagram(diagram, layers)
                }
                _ => Watched::Test(truth, Program::new(circuit, truth.term)),
            };
            for place in places {
                this.links[place].watched.push(this.watched.len());
            }
            this.watched.push(watched);
        }
        for ((key, _), table) in tables {
            this.links[key].tables.push(table);
        }
        order.extend(0..problem.keys.len());
        this.order = order.into_iter().collect();
        Ok(this)
    }

    fn positions_of(&self, place: usize) -> usize {
        self.problem.circuit.key_values(self.problem.keys[place]).len()
    }

    /// Forbids, in the tables of both keys, the pairs of positions that are listed.
    fn forbid(
        &self,
        keys: [usize; 2],
        pairs: impl Iterator<Item = [u32; 2]> + Clone,
        tables: &mut BTreeMap<(usize, usize), Table>,
    ) {
        for side in 0..2 {
            let (key, other) = (keys[side], keys[1 - side]);
            let words = words_for(self.positions_of(other));
            let table = tables.entry((key, other)).or_insert_with(|| Table {
                other,
                words,
                allowed: vec![u64::MAX; words * self.positions_of(key)],
            });
            for pair in pairs.clone() {
                let struck = pair[1 - side] as usize;
                table.allowed[pair[side] as usize * words + struck / 64] &= !(1 << (struck % 64));
            }
        }
    }

    /// Says whether the diagram is of two keys, and has gone into their tables.
    fn add_pairs(&self, diagram: &Diagram, tables: &mut BTreeMap<(usize, usize), Table>) -> bool {
        let [first, second] = &diagram.layers[..] else { return false };
        let keys = [first.key, second.key].map(|key| self.problem.place_of(key));
        if self.positions_of(keys[0]).saturating_mul(self.positions_of(keys[1])) > MOST_PAIRS {
            return false;
        }
        let forbidden = first.positions.iter().enumerate().flat_map(|(value, &position)| {
            let node = first.child(0, value);
            let others = second.positions.iter().enumerate();
            let excluded =
                others.filter(move |&(it, _)| node == DEAD || second.child(node, it) == DEAD);
            excluded.map(move |(_, &other)| [position, other])
        });
        self.forbid(keys, forbidden, tables);
        true
    }

    fn add_group(&mut self, group: &Group, tables: &mut BTreeMap<(usize, usize), Table>) {
        let mut by_value = BTreeMap::<Int, Vec<Holder>>::new();
        for (item, (key, column)) in group.members.iter().enumerate() {
            for &position in self.problem.domains.of(*key) {
                let key = self.problem.place_of(*key) as u32;
                let holder = Holder { item: item as u32, key, position };
                by_value.entry(column[position as usize]).or_default().push(holder);
                self.size += 1;
            }
        }
        let mut keys: Vec<_> = group.members.iter().map(|(key, _)| *key).collect();
        keys.sort_unstable();
        let is_small = keys.len() <= SMALL_GROUP
            && keys.windows(2).all(|pair| pair[0] != pair[1])
            && group.members.iter().all(|(_, column)| column.len() <= 64);
        if is_small {
            for holders in by_value.values() {
                for (place, a) in holders.iter().enumerate() {
                    for b in holders[..place].iter().filter(|b| b.item != a.item) {
                        let keys = [a.key as usize, b.key as usize];
                        self.forbid(keys, [[a.position, b.position]].into_iter(), tables);
                    }
                }
            }
            return;
        }
        let values: Vec<_> = by_value.keys().copied().collect();
        for (item, (key, column)) in group.members.iter().enumerate() {
            // A position that is not open has no holders, and is never asked for.
            let number =
                |value| (self.holders.len() + values.binary_search(value).unwrap_or(0)) as u32;
            let membership =
                Membership { item: item as u32, holders: column.iter().map(number).collect() };
            self.links[self.problem.place_of(*key)].memberships.push(membership);
        }
        self.holders.extend(by_value.into_values());
    }

    /// With every constraint due to be looked at.
    pub fn scratch(&self) -> Scratch {
        let nodes = |watched: &Watched| match watched {
            Watched::Diagram(diagram, _) => diagram.layers.iter().map(|it| it.nodes().len()).sum(),
            Watched::Pairs(_) | Watched::Sum(_) | Watched::Test(..) => 0,
        };
        Scratch {
            due: (0..self.watched.len()).collect(),
            is_due: vec![true; self.watched.len()],
            is_marked: vec![false; self.watched.iter().map(nodes).max().unwrap_or(0) + 1],
            ..Scratch::default()
        }
    }

    /// Draws the consequences of the pending keys, and lists each in `done`. Says whether every key
    /// keeps a value.
    pub fn propagate(
        &self,
        candidates: &mut Candidates,
        scratch: &mut Scratch,
        mut done: impl FnMut(usize),
    ) -> bool {
        let is_open = loop {
            let is_open = if let Some(key) = candidates.pending.pop() {
                done(key as usize);
                self.follow(key as usize, candidates, scratch)
            } else if let Some(number) = scratch.due.pop() {
                scratch.is_due[number] = false;
                self.revise(&self.watched[number], candidates, scratch)
            } else {
                break true;
            };
            if !is_open {
                break false;
            }
        };
        for number in scratch.due.drain(..) {
            scratch.is_due[number] = false;
        }
        is_open
    }

    #[inline]
    fn follow(&self, key: usize, candidates: &mut Candidates, scratch: &mut Scratch) -> bool {
        let links = &self.links[key];
        let position = candidates.positions[key] as usize;
        scratch.work += 2 + links.tables.len() as u64 / 2;
        for table in &links.tables {
            let allowed = &table.allowed[position * table.words..][..table.words];
            for (place, &kept) in allowed.iter().enumerate() {
                if !candidates.keep(table.other, place, kept) {
                    return false;
                }
            }
        }
        for membership in &links.memberships {
            let holders = &self.holders[membership.holders[position] as usize];
            scratch.work += holders.len() as u64 / 2;
            for holder in holders.iter().filter(|holder| holder.item != membership.item) {
                if !candidates.strike(holder.key as usize, holder.position) {
                    return false;
                }
            }
        }
        for &number in &links.watched {
            if !std::mem::replace(&mut scratch.is_due[number], true) {
                scratch.due.push(number);
            }
        }
        true
    }

    fn revise(
        &self,
        watched: &Watched,
        candidates: &mut Candidates,
        scratch: &mut Scratch,
    ) -> bool {
        let (truth, program) = match watched {
            Watched::Diagram(diagram, layers) => {
                return by_diagram(diagram, layers, candidates, scratch);
            }
            Watched::Pairs(pairs) => return pairs.prune(candidates, &mut scratch.work),
            Watched::Sum(sum) => return sum.prune(candidates, &mut scratch.work),
            Watched::Test(truth, program) => (truth, program),
        };
        scratch.work += 2 * program.size() as u64;
        let circuit = &self.problem.circuit;
        let bounds = program.bounds(circuit, |key| {
            let ends = candidates.ends(self.problem.place_of(key));
            let [low, high] = ends.map(|position| circuit.key_values(key)[position as usize]);
            Bounds { low, high }
        });
        !bounds.is_point() || truth.holds_at(bounds.low)
    }
}
