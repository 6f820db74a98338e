//! A constraint as a machine that reads its keys one at a time.
//!
//! Each node is worked out as soon as its inputs are known, into a register. Sums, conjunctions and
//! sets of used values are gathered an input at a time. So all that the machine must remember after
//! a key is a few registers: for `x + y + z == 9`, only the total so far.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::pieces::{IN_PIECES, Visit, visits};
use crate::kernels::circuit::{
    Bounds, Circuit, Int, LARGEST, Node, Sum, Term, Truth, Values, position,
};
use crate::limits::ensure_stack;
use crate::math::sorting::StableSort;

type Register = usize;

/// A set of used values in which one has come twice.
const REPEATED: Int = -1;
const NOT_NEGATIVE: Bounds = Bounds { low: 0, high: Int::MAX };
const MOST_MARKED_VALUES: usize = 126;

enum Operation {
    Node(Term),
    /// The total and an input times a factor. A total beyond the limits has decided its test, so
    /// it is held at them.
    Add {
        factor: Int,
        limits: Bounds,
    },
    IsWithin(Bounds),
    /// The conjunction so far, and one more truth.
    And(Truth),
    /// The set so far, whether an item is present, and its value among these.
    Mark(Truth, Values),
    /// The pieces so far, and whether a vertex is present.
    Join(Truth, Visit),
}

struct Instruction {
    operation: Operation,
    inputs: SmallVec<[Register; 3]>,
    output: Register,
    /// A result that shows that the constraint cannot hold.
    fatal: [Option<Int>; 2],
}

#[derive(Default)]
pub struct Step {
    key_register: Option<Register>,
    instructions: Vec<Instruction>,
}

pub struct Schedule {
    pub steps: Vec<Step>,
    /// The constants are in place.
    pub registers: Vec<Int>,
    /// For each register, the step that fills it; `None` for a constant.
    filled_at: Vec<Option<usize>>,
    last_read: Vec<usize>,
    of_term: FxHashMap<Term, Register>,
}

impl Schedule {
    /// `keys` has all that the truth depends on, and at least one. Those in `distinct` must differ
    /// too.
    pub fn new(circuit: &Circuit, truth: Truth, keys: &[u32], distinct: &[u32]) -> Self {
        let mut this = Self {
            steps: keys.iter().map(|_| Step::default()).collect(),
            registers: Vec::new(),
            filled_at: Vec::new(),
            last_read: Vec::new(),
            of_term: FxHashMap::default(),
        };
        for (step, &key) in keys.iter().enumerate() {
            let register = this.new_register(Some(step), 0);
            this.steps[step].key_register = Some(register);
            this.of_term.insert(circuit.key(key), register);
        }
        let items: Vec<_> = distinct.iter().map(|&key| (Truth::TRUE, circuit.key(key))).collect();
        this.distinct(circuit, &items, true);
        let result = this.fill(circuit, truth.term, Some(!truth.is_negated));
        let one = this.new_register(None, 1);
        this.emit(Operation::And(truth), &[one, result], [Some(0), None]);
        this.find_last_reads();
        this
    }

    /// The registers that steps after this one read, given those that this one and later ones did.
    pub fn live_after(&self, number: usize, before: &[Register]) -> Vec<Register> {
        let step = &self.steps[number];
        let filled = step.instructions.iter().map(|it| it.output).chain(step.key_register);
        before.iter().copied().chain(filled).filter(|&it| self.last_read[it] > number).collect()
    }

    fn new_register(&mut self, filled_at: Option<usize>, value: Int) -> Register {
        self.registers.push(value);
        self.filled_at.push(filled_at);
        self.registers.len() - 1
    }

    fn emit(
        &mut self,
        operation: Operation,
        inputs: &[Register],
        fatal: [Option<Int>; 2],
    ) -> Register {
        let step = inputs.iter().filter_map(|&input| self.filled_at[input]).max().unwrap_or(0);
        let output = self.new_register(Some(step), 0);
        let instruction = Instruction { operation, inputs: inputs.into(), output, fatal };
        self.steps[step].instructions.push(instruction);
        output
    }

    fn register(&mut self, circuit: &Circuit, term: Term) -> Register {
        if let Some(&register) = self.of_term.get(&term) {
            return register;
        }
        let register = ensure_stack(|| self.fill(circuit, term, None));
        self.of_term.insert(term, register);
        register
    }

    /// Items with their registers, in the order in which those are filled.
    fn in_order<T: Copy>(
        &mut self,
        circuit: &Circuit,
        items: &[T],
        term_of: impl Fn(T) -> Term,
    ) -> Vec<(T, Register)> {
        let with_register = |&item: &T| (item, self.register(circuit, term_of(item)));
        let mut all: Vec<_> = items.iter().map(with_register).collect();
        all.stable_sort_by_key(|&(_, register)| self.filled_at[register]);
        all
    }

    /// `wanted` is what a truth must be, if it is the constraint itself.
    fn fill(&mut self, circuit: &Circuit, term: Term, wanted: Option<bool>) -> Register {
        let node = circuit.node(term);
        match *node {
            Node::Constant(value) => return self.new_register(None, value),
            Node::Key(_) => return self.of_term[&term],
            Node::Linear(ref sum) => return self.total(circuit, sum, None, [false; 2]),
            Node::AtLeast(input, bound) | Node::Equals(input, bound)
                if let Node::Linear(sum) = circuit.node(input) =>
            {
                let is_equation = matches!(node, Node::Equals(..));
                let accepted =
                    Bounds { low: bound, high: if is_equation { bound } else { LARGEST } };
                let must_hold = wanted == Some(true);
                // Once a total is sure to be large enough, how large no longer matters.
                let decisive = Bounds { low: bound - 1, high: bound + Int::from(is_equation) };
                let is_fatal = [must_hold, wanted == Some(is_equation)];
                let total = self.total(circuit, sum, Some(decisive), is_fatal);
                return self.emit(Operation::IsWithin(accepted), &[total], [None; 2]);
            }
            Node::And(ref truths) => {
                let mut so_far = self.new_register(None, 1);
                for (truth, input) in self.in_order(circuit, truths, |truth| truth.term) {
                    so_far = self.emit(Operation::And(truth), &[so_far, input], [None; 2]);
                }
                return so_far;
            }
            Node::Distinct(ref items)
                if let Some(result) = self.distinct(circuit, items, wanted == Some(true)) =>
            {
                return result;
            }
            Node::Connected(ref present, ref neighbors, _) => {
                let vertices: Vec<_> = (0..present.len()).collect();
                let inputs = self.in_order(circuit, &vertices, |vertex| present[vertex].term);
                let order: Vec<_> = inputs.iter().map(|&(vertex, _)| vertex).collect();
                if let Some(visits) = visits(&order, neighbors) {
                    let mut pieces = self.new_register(None, 0);
                    let fatal = [(wanted == Some(true)).then_some(IN_PIECES), None];
                    for ((vertex, input), visit) in inputs.into_iter().zip(visits) {
                        pieces = self.emit(
                            Operation::Join(present[vertex], visit),
                            &[pieces, input],
                            fatal,
                        );
                    }
                    return self.emit(Operation::IsWithin(NOT_NEGATIVE), &[pieces], [None; 2]);
                }
            }
            _ => {}
        }
        let inputs: Vec<_> = node.inputs().iter().map(|&it| self.register(circuit, it)).collect();
        self.emit(Operation::Node(term), &inputs, [None; 2])
    }

    /// A final total at or beyond either end of `decisive` is as good as that end. `is_fatal` tells
    /// for each end whether it breaks the constraint.
    fn total(
        &mut self,
        circuit: &Circuit,
        sum: &Sum,
        decisive: Option<Bounds>,
        is_fatal: [bool; 2],
    ) -> Register {
        let part = |(term, factor): (Term, Int)| circuit.bounds(term).scaled(factor);
        let mut rest = Bounds {
            low: sum.terms.iter().map(|&it| part(it).low).sum(),
            high: sum.terms.iter().map(|&it| part(it).high).sum(),
        };
        let mut so_far = self.new_register(None, sum.constant);
        for ((term, factor), input) in self.in_order(circuit, &sum.terms, |(term, _)| term) {
            rest.low -= part((term, factor)).low;
            rest.high -= part((term, factor)).high;
            let limits = decisive.map_or(Bounds { low: Int::MIN, high: Int::MAX }, |ends| Bounds {
                low: ends.low - rest.high,
                high: ends.high - rest.low,
            });
            let fatal = [is_fatal[0].then_some(limits.low), is_fatal[1].then_some(limits.high)];
            so_far = self.emit(Operation::Add { factor, limits }, &[so_far, input], fatal);
        }
        so_far
    }

    /// `None` if there are too many values for a register to hold the set of those used.
    fn distinct(
        &mut self,
        circuit: &Circuit,
        items: &[(Truth, Term)],
        must_hold: bool,
    ) -> Option<Register> {
        let mut values = Vec::new();
        for &(_, term) in items {
            values.extend(circuit.values(term)?.iter());
            values.sort_unstable();
            values.dedup();
            if values.len() > MOST_MARKED_VALUES {
                return None;
            }
        }
        let values: Values = values.into();
        let mut used = self.new_register(None, 0);
        let fatal = [must_hold.then_some(REPEATED), None];
        for ((present, _), input) in self.in_order(circuit, items, |(_, term)| term) {
            let inputs = [used, self.register(circuit, present.term), input];
            used = self.emit(Operation::Mark(present, values.clone()), &inputs, fatal);
        }
        Some(self.emit(Operation::IsWithin(NOT_NEGATIVE), &[used], [None; 2]))
    }

    fn find_last_reads(&mut self) {
        let mut last_read = vec![0; self.registers.len()];
        for (number, step) in self.steps.iter().enumerate() {
            for &input in step.instructions.iter().flat_map(|it| &it.inputs) {
                last_read[input] = number;
            }
        }
        self.last_read = last_read;
    }
}

impl Step {
    pub fn size(&self) -> usize {
        self.instructions.len()
    }

    /// Reads the value of the step's key. Says whether the constraint may still hold.
    #[inline]
    pub fn run(&self, circuit: &Circuit, registers: &mut [Int], value: Int) -> bool {
        registers[self.key_register.expect("each step has a key")] = value;
        let mut inputs = SmallVec::<[Int; 8]>::new();
        for instruction in &self.instructions {
            let input = |place: usize| registers[instruction.inputs[place]];
            let result = match &instruction.operation {
                Operation::Node(term) => {
                    inputs.clear();
                    inputs.extend(instruction.inputs.iter().map(|&input| registers[input]));
                    circuit.value_of(circuit.node(*term), &inputs)
                }
                Operation::Add { factor, limits } => {
                    (input(0) + factor * input(1)).clamp(limits.low, limits.high)
                }
                Operation::IsWithin(bounds) => bounds.contains(input(0)).into(),
                Operation::And(truth) => (input(0) != 0 && truth.holds_at(input(1))).into(),
                Operation::Join(present, visit) => {
                    visit.apply(input(0), present.holds_at(input(1)))
                }
                Operation::Mark(present, _) if !present.holds_at(input(1)) => input(0),
                Operation::Mark(_, values) => {
                    let bit = 1 << position(values, input(2)).expect("all its values are listed");
                    if input(0) & bit == 0 { input(0) | bit } else { REPEATED }
                }
            };
            if instruction.fatal.contains(&Some(result)) {
                return false;
            }
            registers[instruction.output] = result;
        }
        true
    }
}
