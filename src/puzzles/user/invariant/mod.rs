//! Why a script's puzzle has no solution: a quantity that no move changes, and that differs between
//! the start and the goals.
//!
//! It is sought only after a search has met every state that the start reaches, and it holds in
//! each of them. Nothing is said of other states, and nothing is concluded from a sample.

mod anatomy;
mod goals;
mod parity;
mod sums;

use anatomy::Anatomy;
use goals::Goals;

use super::Rules;
use crate::puzzles::{Proof, Reason};
use crate::report::{Result, counted, grouped, leaving, some_of};
use crate::value::{Cx, Map, Value, brief};

/// With fewer, the states themselves are the plainer reason.
const FEWEST_STATES: usize = 3;

struct Quantity {
    words: String,
    /// 0 if it is kept exactly; otherwise its values are remainders.
    modulus: i64,
    at_start: i128,
    at_goals: Vec<i128>,
    /// For a sum, the code of each term with its weight.
    weights: Option<Map>,
}

/// Every goal differs from the start in one of the quantities.
struct Finding {
    reason: Reason,
    quantities: Vec<Quantity>,
}

impl Quantity {
    fn value(&self, value: i128) -> String {
        if self.modulus == 0 { value.to_string() } else { leaving(value as i64, self.modulus) }
    }

    fn law(&self) -> String {
        let change = match self.modulus {
            0 => "leaves it as it is".to_owned(),
            2 => "changes it by an even number, if at all".to_owned(),
            modulus => format!("changes it by a multiple of {modulus}, if at all"),
        };
        format!("At the start it is {}, and every move {change}.", self.value(self.at_start))
    }

    fn evidence(&self) -> Value {
        let modulus = (self.modulus > 0).then_some(self.modulus);
        Value::record([("weights", self.weights.clone().into()), ("modulus", modulus.into())])
    }
}

fn proof_of(finding: &Finding, goals: &Goals, reached: usize) -> Proof {
    let mut sentences = Vec::new();
    for quantity in &finding.quantities {
        let opening = if sentences.is_empty() { "Look at" } else { "Look also at" };
        sentences.push(format!("{opening} {}. {}", quantity.words, quantity.law()));
    }
    sentences
        .push(format!("That holds in all the {} that the moves reach.", counted(reached, "state")));
    let difference = match &finding.quantities[..] {
        [only] if only.at_goals.iter().all(|&value| value == only.at_goals[0]) => {
            format!("it is {}", only.value(only.at_goals[0]))
        }
        [only] => format!("it is never {}", only.value(only.at_start)),
        _ => "one of these always differs from the start".to_owned(),
    };
    let named = some_of(&goals.states, brief);
    sentences.push(match (&goals.family, goals.states.len()) {
        (None, _) => format!("But at the goal {difference}."),
        (Some(family), 1) => {
            format!(
                "They lie among the {family}, of which only {named} is a goal; \
                 and there {difference}."
            )
        }
        (Some(family), count) => format!(
            "They lie among the {family}, of which {} are goals: {named}. There {difference}.",
            grouped(count)
        ),
    });
    let invariants = Value::list(finding.quantities.iter().map(Quantity::evidence));
    Proof::new(finding.reason, sentences.join(" ")).with("invariants", invariants)
}

/// `reached` has every state that the moves reach, the start first, and no goal.
pub fn find(cx: Cx, rules: &Rules, mut reached: Vec<Value>) -> Result<Option<Proof>> {
    let count = reached.len();
    if count < FEWEST_STATES {
        return Ok(None);
    }
    let Some(goals) = goals::find(cx, rules, &reached)? else { return Ok(None) };
    reached.extend(goals.states.iter().cloned());
    let anatomy = Anatomy::of(reached)?;
    let finding = match parity::find(&anatomy, count)? {
        None => sums::find(&anatomy, count, cx.budget())?,
        found => found,
    };
    Ok(finding.map(|finding| proof_of(&finding, &goals, count)))
}
