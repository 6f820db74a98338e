//! A puzzle as DIMACS text, for an outside solver.

use super::Assignment;
use super::encoded::Claim;
use super::judge::{Errors, explain_obstacle};
use crate::kernels::constraints::Dimacs;
use crate::puzzles::{Puzzle, Reasons};
use crate::report::{Error, Result};
use crate::value::{Cx, TextBuilder, Value, repr};

impl Assignment {
    pub fn to_cnf(&self, cx: Cx) -> Result<Value> {
        if self.obstacle(cx)?.is_some() {
            return Ok("c what is given already breaks a rule\np cnf 0 1\n0\n".into());
        }
        let encoded = self.encoded(cx)?;
        let keys = self.keys();
        for (rule, obstacle) in encoded.rules.iter().zip(&encoded.obstacles) {
            if let Some(obstacle) = obstacle {
                let message = format!("{} cannot be written as clauses", rule.described(keys));
                return Err(Error::new(message).note(explain_obstacle(cx, obstacle)?));
            }
        }
        encoded.refuse_errors(cx, Claim::Exhaustive)?;
        let budget = cx.budget().clone();
        let Dimacs { cnf, literals } =
            Dimacs::new(&encoded.problem, &encoded.judge(cx, Errors::Raise), &budget)?;
        let mut text = TextBuilder::default();
        text.push(&format!("c {}\n", self.describe()))?;
        text.push("c each line below has a literal, and what it means; variable 1 is true\n")?;
        for (key, literals) in literals.iter().enumerate() {
            let name = one_line(keys.name(key))?;
            for (position, literal) in (0..).zip(literals) {
                let value = one_line(keys.value(key, position))?;
                text.push(&format!("c {} {name} = {value}\n", literal.number()))?;
            }
        }
        text.push(&format!("p cnf {} {}\n", cnf.variables(), cnf.len()))?;
        for clause in (0..cnf.len()).map(|number| cnf.clause(number)) {
            budget.check()?;
            for literal in clause {
                text.push(itoa::Buffer::new().format(literal.number()))?;
                text.push(" ")?;
            }
            text.push("0\n")?;
        }
        Ok(text.finish().into())
    }
}

/// A line break would end the comment.
fn one_line(value: &Value) -> Result<String> {
    Ok(repr(value)?.replace(['\n', '\r'], " "))
}
