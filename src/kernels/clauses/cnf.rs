//! A formula as it is written: clauses, and gates whose output is a new variable (Tseitin, 1968).

use smallvec::SmallVec;

use super::{Literal, Region};

/// Up to so many literals, "at most one" is best said of each pair.
const MOST_FOR_PAIRS: usize = 24;

pub struct Cnf {
    /// What a model must obey beside the clauses.
    pub regions: Vec<Region<Literal>>,
    literals: Vec<Literal>,
    /// Where each clause ends among the literals.
    ends: Vec<usize>,
    /// By variable: whether it says that a key has some value.
    is_choice: Vec<bool>,
}

impl Default for Cnf {
    fn default() -> Self {
        Self {
            regions: Vec::new(),
            literals: vec![Literal::TRUE],
            ends: vec![1],
            is_choice: vec![false],
        }
    }
}

impl Cnf {
    pub fn variables(&self) -> usize {
        self.is_choice.len()
    }

    /// The number of clauses.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn clause(&self, number: usize) -> &[Literal] {
        let start = if number == 0 { 0 } else { self.ends[number - 1] };
        &self.literals[start..self.ends[number]]
    }

    pub fn new_literal(&mut self) -> Literal {
        self.is_choice.push(false);
        Literal(2 * (self.variables() as u32 - 1))
    }

    /// Tells a solver that making this literal true gives a key a value.
    pub fn mark_as_choice(&mut self, literal: Literal) {
        self.is_choice[literal.variable()] |= !literal.is_negated();
    }

    pub fn is_choice(&self, variable: usize) -> bool {
        self.is_choice[variable]
    }

    pub fn add(&mut self, clause: &[Literal]) {
        if !clause.contains(&Literal::TRUE) {
            self.literals.extend(clause.iter().filter(|&&literal| literal != Literal::FALSE));
            self.ends.push(self.literals.len());
        }
    }

    /// Where all the conditions hold, so does one of the options.
    pub fn add_implication(
        &mut self,
        conditions: &[Literal],
        options: impl IntoIterator<Item = Literal>,
    ) {
        let clause: SmallVec<[_; 16]> = conditions.iter().map(|&it| !it).chain(options).collect();
        self.add(&clause);
    }

    pub fn and(&mut self, inputs: &[Literal]) -> Literal {
        let mut open: SmallVec<[_; 8]> = inputs.into();
        open.retain(|input| *input != Literal::TRUE);
        open.sort_unstable();
        open.dedup();
        match open[..] {
            [] => Literal::TRUE,
            [only] => only,
            [Literal::FALSE, ..] => Literal::FALSE,
            _ => {
                let output = self.new_literal();
                for &input in &open {
                    self.add(&[!output, input]);
                }
                self.add_implication(&open, [output]);
                output
            }
        }
    }

    pub fn or(&mut self, inputs: &[Literal]) -> Literal {
        let negated: SmallVec<[_; 8]> = inputs.iter().map(|&input| !input).collect();
        !self.and(&negated)
    }

    /// The second literal of the pair whose first holds. Exactly one of those does.
    pub fn select(&mut self, cases: &[(Literal, Literal)]) -> Literal {
        let possible = cases.iter().copied().filter(|&(chosen, _)| chosen != Literal::FALSE);
        let cases: SmallVec<[_; 4]> = possible.collect();
        if cases.iter().all(|&(_, option)| option == cases[0].1) {
            return cases.first().map_or(Literal::FALSE, |case| case.1);
        }
        let output = self.new_literal();
        for side in [false, true] {
            let result = output.negated_if(side);
            for &(chosen, option) in &cases {
                self.add(&[!chosen, !option.negated_if(side), result]);
            }
            // These follow, but let the solver see more: the result needs a case that allows it.
            let allowing = cases.iter().filter(|case| case.1.negated_if(side) != Literal::FALSE);
            self.add_implication(&[result], allowing.clone().map(|case| case.1.negated_if(side)));
            if cases.len() > 2 && allowing.clone().count() < cases.len() {
                self.add_implication(&[result], allowing.map(|case| case.0));
            }
        }
        output
    }

    /// The sum bit and the carry of three bits.
    pub fn full_adder(&mut self, [a, b, c]: [Literal; 3]) -> [Literal; 2] {
        let sum = self.new_literal();
        let carry = self.new_literal();
        for signs in 0..8u32 {
            let [a, b, c] =
                [(a, 1), (b, 2), (c, 4)].map(|(it, bit)| it.negated_if(signs & bit > 0));
            self.add(&[a, b, c, sum.negated_if(signs.count_ones() % 2 == 0)]);
        }
        for side in [false, true] {
            let [a, b, c, sum, carry] = [a, b, c, sum, carry].map(|it| it.negated_if(side));
            for [first, second] in [[a, b], [a, c], [b, c]] {
                self.add(&[!first, !second, carry]);
            }
            for input in [a, b, c] {
                self.add(&[!sum, !carry, input]);
            }
        }
        [sum, carry]
    }

    /// Where the guard holds, at most one of the literals does.
    pub fn at_most_one(&mut self, guard: Literal, literals: &[Literal]) {
        if literals.len() <= MOST_FOR_PAIRS {
            for (place, &first) in literals.iter().enumerate() {
                for &second in &literals[..place] {
                    self.add(&[!guard, !first, !second]);
                }
            }
            return;
        }
        // One in each small group, and one group (Klieber and Kwon, 2007).
        let mut groups = Vec::new();
        for group in literals.chunks(6) {
            self.at_most_one(guard, group);
            groups.push(self.or(group));
        }
        self.at_most_one(guard, &groups);
    }

    /// A literal that holds just where two or more of these do.
    pub fn at_least_two(&mut self, literals: &[Literal]) -> Literal {
        let mut has_one = Literal::FALSE;
        let mut seconds = Vec::new();
        for &literal in literals {
            seconds.push(self.and(&[has_one, literal]));
            has_one = self.or(&[has_one, literal]);
        }
        self.or(&seconds)
    }
}
