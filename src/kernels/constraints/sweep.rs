//! The frontier sweep over rules. A step gives one key its value, and the state is the node that
//! each constraint has reached in its diagram. A constraint that has not begun, or has ended, takes
//! no room. So where the rules are local, the states are few.

use std::collections::BTreeMap;
use std::sync::Arc;

use num_bigint::BigUint;
use smallvec::{SmallVec, smallvec};

use super::Problem;
use super::diagram::{DEAD, Diagram, Layer, Recipe};
use super::presolve::Group;
use crate::kernels::circuit::{Int, Program, Truth};
use crate::kernels::frontier::{self, Builder, Choice, Next, State, Sweep};
use crate::kernels::routes::vertex_order::VertexOrder;
use crate::limits::{Budget, Stoppable};
use crate::math::graph::Graph;
use crate::math::sorting::StableSort;

/// A wider state is sure to have too many values.
const MOST_WORDS: usize = 32;
/// In choosing the order, the keys of a longer constraint are joined only in a line.
const MOST_KEYS_JOINED: usize = 9;

/// The bits of a state that hold one constraint's node. They lie within one word.
#[derive(Clone, Copy, Default)]
struct Field {
    word: usize,
    shift: u32,
    mask: u64,
}

/// A state of up to two words, or of more.
trait Words: State {
    fn zero(words: usize) -> Self;
    fn words(&self) -> &[u64];
    fn words_mut(&mut self) -> &mut [u64];
}

impl State for [u64; 2] {
    #[inline(always)]
    fn hash(&self) -> u64 {
        (u128::from(self[1]) << 64 | u128::from(self[0])).hash()
    }
}

impl Words for [u64; 2] {
    fn zero(_: usize) -> Self {
        [0; 2]
    }

    #[inline(always)]
    fn words(&self) -> &[u64] {
        self
    }

    #[inline(always)]
    fn words_mut(&mut self) -> &mut [u64] {
        self
    }
}

type ManyWords = SmallVec<[u64; 4]>;

impl State for ManyWords {
    fn hash(&self) -> u64 {
        self.iter().fold(0, |hash: u64, word| (hash ^ word).hash())
    }
}

impl Words for ManyWords {
    fn zero(words: usize) -> Self {
        smallvec![0; words]
    }

    fn words(&self) -> &[u64] {
        self
    }

    fn words_mut(&mut self) -> &mut [u64] {
        self
    }
}

/// One constraint's part in a step.
struct Move {
    diagram: usize,
    layer: usize,
    from: Field,
    to: Field,
}

#[derive(Default)]
struct Step {
    /// The element for each open value of the key.
    elements: Vec<u32>,
    moves: Vec<Move>,
}

pub struct Plan {
    diagrams: Vec<Diagram>,
    steps: Vec<Step>,
    words: usize,
    is_impossible: bool,
}

/// For each key, the element that stands for its first position; the others follow.
pub fn first_elements(problem: &Problem) -> Vec<u32> {
    let mut next = 0;
    let first = |&key: &u32| {
        let count = problem.circuit.key_values(key).len() as u32;
        next += count;
        next - count
    };
    problem.keys.iter().map(first).collect()
}

/// The places of the keys, in an order that keeps few of them waiting.
fn key_order(problem: &Problem, scopes: &[Vec<u32>], budget: &Budget) -> Stoppable<Vec<u32>> {
    let mut edges = Vec::new();
    for scope in scopes {
        let open = scope.iter().filter(|&&key| problem.domains.of(key).len() > 1);
        let mut places: Vec<_> = open.map(|&key| problem.place_of(key) as u32).collect();
        places.sort_unstable();
        let reach = if places.len() <= MOST_KEYS_JOINED { places.len() } else { 1 };
        for (number, &place) in places.iter().enumerate() {
            edges.extend(places[number + 1..].iter().take(reach).map(|&later| [place, later]));
        }
    }
    edges.sort_unstable();
    edges.dedup();
    if edges.is_empty() {
        return Ok((0..problem.keys.len() as u32).collect());
    }
    // The planner's frontier is of vertices to come, and this one of keys that are set; so it plans
    // from the last step to the first.
    let mirrored = |place: u32| problem.keys.len() as u32 - 1 - place;
    let edges = edges.into_iter().map(|edge| edge.map(mirrored)).collect();
    let adjacency = Graph::undirected(problem.keys.len(), edges).adjacency();
    // A key that waits for several others tends to be tied to fewer on the frontier, as along a
    // board's diagonal, and so to multiply the states by more.
    let weigh = |waiting: usize, _| 2.0 - 1.0 / waiting as f64;
    let order = VertexOrder::greedy(&adjacency, weigh, None, budget)?.order;
    Ok(order.into_iter().rev().map(mirrored).collect())
}

/// A group of many values as a diagram for each. Its own would have a node for each set of them.
fn by_values(problem: &Problem, truth: Truth, keys: &[u32]) -> Option<Vec<Diagram>> {
    const MANY_VALUES: std::ops::RangeInclusive<usize> = 11..=512;
    let group = Group::of(&problem.circuit, truth)?;
    let sizes = keys.iter().map(|&key| problem.domains.of(key).len()).chain([keys.len()]);
    if !group.is_whole || group.members.len() != keys.len() || sizes.max()? > *MANY_VALUES.end() {
        return None;
    }
    let columns: Option<Vec<_>> =
        keys.iter().map(|key| Some(&group.members.iter().find(|it| it.0 == *key)?.1)).collect();
    let columns = columns?;
    let mut holders = BTreeMap::<Int, Vec<usize>>::new();
    for (member, (&key, column)) in keys.iter().zip(&columns).enumerate() {
        for &position in problem.domains.of(key) {
            let holders = holders.entry(column[position as usize]).or_default();
            holders.extend((holders.last() != Some(&member)).then_some(member));
        }
    }
    // Presolve has struck out the constants.
    let diagram = |(&value, holders): (&Int, &Vec<usize>)| {
        let keys: Vec<_> = holders.iter().map(|&member| keys[member]).collect();
        Diagram::at_most_once(&problem.domains, &keys, |it, at| {
            columns[holders[it]][at as usize] == value
        })
    };
    MANY_VALUES.contains(&holders.len()).then(|| holders.iter().map(diagram).collect())
}

/// Takes the first run of so many free bits.
fn allocate(used: &mut Vec<u64>, bits: u32) -> Field {
    let mask = (1 << bits) - 1;
    let fits =
        |field: &Field| used.get(field.word).is_none_or(|word| word >> field.shift & mask == 0);
    let places =
        (0..).flat_map(|word| (0..=64 - bits).map(move |shift| Field { word, shift, mask }));
    let field = places.into_iter().find(fits).expect("a new word has room");
    used.resize(used.len().max(field.word + 1), 0);
    used[field.word] |= mask << field.shift;
    field
}

impl Plan {
    /// `None` if the diagrams take more than so much work, or the state is too wide. No rule is
    /// opaque.
    pub fn new(problem: &Problem, mut work: u64, budget: &Budget) -> Stoppable<Option<Arc<Self>>> {
        let Problem { circuit, domains, constraints, .. } = problem;
        let scopes: Vec<_> = constraints.iter().map(|it| circuit.scope([it.truth.term])).collect();
        let order = key_order(problem, &scopes, budget)?;
        let mut step_of = vec![0; order.len()];
        let mut plan =
            Self { diagrams: Vec::new(), steps: Vec::new(), words: 0, is_impossible: false };
        let firsts = first_elements(problem);
        for (number, &place) in order.iter().enumerate() {
            step_of[place as usize] = number;
            let positions = domains.of(problem.keys[place as usize]).iter();
            let elements = positions.map(|position| firsts[place as usize] + position).collect();
            plan.steps.push(Step { elements, moves: Vec::new() });
        }
        let step_of = |key: u32| step_of[problem.place_of(key)];
        for (constraint, mut keys) in constraints.iter().zip(scopes) {
            let truth = constraint.truth;
            if keys.is_empty() {
                let value = Program::new(circuit, truth.term).value(circuit, |_| 0);
                plan.is_impossible |= !truth.holds_at(value);
                continue;
            }
            keys.stable_sort_by_key(|&key| step_of(key));
            let diagrams = match by_values(problem, truth, &keys) {
                Some(diagrams) => diagrams,
                None => {
                    // Small constraints come free, however many they are.
                    work += 200 * keys.len() as u64;
                    let recipe = Recipe { circuit, domains, truth, keys: &keys, distinct: &[] };
                    let Some(diagram) = Diagram::new(&recipe, &mut work, budget)? else {
                        return Ok(None);
                    };
                    vec![diagram]
                }
            };
            for diagram in diagrams {
                plan.is_impossible |= diagram.is_impossible();
                for (layer, &Layer { key, .. }) in diagram.layers.iter().enumerate() {
                    let [from, to] = [Field::default(); 2];
                    plan.steps[step_of(key)].moves.push(Move {
                        diagram: plan.diagrams.len(),
                        layer,
                        from,
                        to,
                    });
                }
                plan.diagrams.push(diagram);
            }
        }
        if plan.is_impossible {
            plan.steps.clear();
        }
        Ok(plan.lay_out_state().then(|| Arc::new(plan)))
    }

    /// Gives each constraint a field from each of its steps to the next. Says whether they fit.
    fn lay_out_state(&mut self) -> bool {
        let mut used = Vec::<u64>::new();
        let mut fields = vec![Field::default(); self.diagrams.len()];
        for step in &mut self.steps {
            for change in &mut step.moves {
                change.from = fields[change.diagram];
                if change.from.mask != 0 {
                    used[change.from.word] &= !(change.from.mask << change.from.shift);
                }
            }
            for change in &mut step.moves {
                let below = self.diagrams[change.diagram].layers.get(change.layer + 1);
                let nodes = below.map_or(1, |layer| layer.nodes().len());
                if nodes > 1 {
                    change.to = allocate(&mut used, nodes.next_power_of_two().ilog2());
                }
                fields[change.diagram] = change.to;
            }
            if used.len() > MOST_WORDS {
                return false;
            }
        }
        self.words = used.len();
        true
    }

    /// The number of solutions, unless a layer has more than so many states.
    pub fn count_within(
        self: &Arc<Self>,
        most_states: usize,
        budget: &Budget,
    ) -> Stoppable<Option<BigUint>> {
        // A state and its count are held twice over, and in tables that are partly empty.
        let most_states = most_states.min(budget.memory_limit() / (200 + 64 * self.words));
        if self.words <= 2 {
            frontier::count_within(&Swept::<[u64; 2]>::new(self.clone()), most_states, budget)
        } else {
            frontier::count_within(&Swept::<ManyWords>::new(self.clone()), most_states, budget)
        }
    }

    /// The elements of a solution whose costs add up to the least, unless there is none, or the
    /// layers have more than so many states in all.
    pub fn cheapest_within(
        self: &Arc<Self>,
        costs: &[Int],
        most_states: u64,
        budget: &Budget,
    ) -> Stoppable<Option<Vec<u32>>> {
        if self.words <= 2 {
            frontier::cheapest_within(
                &Swept::<[u64; 2]>::new(self.clone()),
                costs,
                most_states,
                budget,
            )
        } else {
            frontier::cheapest_within(
                &Swept::<ManyWords>::new(self.clone()),
                costs,
                most_states,
                budget,
            )
        }
    }

    pub fn builder(self: Arc<Self>) -> Box<dyn Builder> {
        if self.words <= 2 {
            frontier::builder(Swept::<[u64; 2]>::new(self))
        } else {
            frontier::builder(Swept::<ManyWords>::new(self))
        }
    }
}

struct Swept<W> {
    plan: Arc<Plan>,
    start: W,
}

impl<W: Words> Swept<W> {
    fn new(plan: Arc<Plan>) -> Self {
        Self { start: W::zero(plan.words), plan }
    }
}

impl<W: Words> Sweep for Swept<W> {
    type State = W;
    type Step = usize;

    fn steps(&self) -> usize {
        self.plan.steps.len()
    }

    fn start(&self) -> W {
        self.start.clone()
    }

    fn step(&self, number: usize) -> usize {
        number
    }

    #[inline]
    fn choices(&self, &number: &usize, state: &W, mut visit: impl FnMut(Choice, Next<W>)) {
        let step = &self.plan.steps[number];
        let mut rest = state.clone();
        let mut rows = SmallVec::<[&[u32]; 16]>::new();
        for Move { diagram, layer, from, .. } in &step.moves {
            let node = state.words()[from.word] >> from.shift & from.mask;
            rest.words_mut()[from.word] &= !(from.mask << from.shift);
            rows.push(self.plan.diagrams[*diagram].layers[*layer].children_of(node as u32));
        }
        'values: for (value, &element) in step.elements.iter().enumerate() {
            let mut next = rest.clone();
            for (row, Move { to, .. }) in rows.iter().zip(&step.moves) {
                if row[value] == DEAD {
                    continue 'values;
                }
                next.words_mut()[to.word] |= u64::from(row[value]) << to.shift;
            }
            visit(Choice::One(element), Next::State(next));
        }
    }

    fn most_choices(&self, &number: &usize) -> u64 {
        self.plan.steps[number].elements.len() as u64
    }

    fn invariant(&self, &number: &usize, state: &W) -> W {
        let mut rest = state.clone();
        for Move { from, .. } in &self.plan.steps[number].moves {
            rest.words_mut()[from.word] &= !(from.mask << from.shift);
        }
        rest
    }

    fn is_solution(&self, _: &W) -> bool {
        !self.plan.is_impossible
    }
}
