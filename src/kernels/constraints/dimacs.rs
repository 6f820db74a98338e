//! A problem as clauses for another solver.

use super::encode::Encoder;
use super::{Judge, Problem};
use crate::kernels::clauses::{Cnf, Literal};
use crate::limits::{Budget, Stoppable};

/// Its models, read on the keys' literals, are just the solutions.
pub struct Dimacs {
    pub cnf: Cnf,
    /// For each key and each of its positions, the literal that it has that value.
    pub literals: Vec<Vec<Literal>>,
}

impl Dimacs {
    /// No rule is opaque.
    pub fn new<J: Judge>(problem: &Problem, judge: &J, budget: &Budget) -> Result<Self, J::Error> {
        let circuit = &problem.circuit;
        let mut encoder = Encoder::new(circuit, &problem.domains, budget);
        let mut literals = Vec::new();
        for key in 0..circuit.key_count() as u32 {
            budget.check()?;
            let positions = 0..circuit.key_values(key).len() as u32;
            literals.push(positions.map(|at| encoder.key_is(key, at)).collect::<Stoppable<_>>()?);
        }
        problem.encode(&mut encoder, |_, rule, result| {
            result.map_err(|stop| judge.stopped_in(rule, stop))
        })?;
        encoder.spell_out_regions()?;
        Ok(Self { cnf: encoder.cnf, literals })
    }
}
