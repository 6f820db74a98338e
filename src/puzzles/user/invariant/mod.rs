//! Why a script's puzzle has no solution: a quantity that no move changes, and that differs between
//! the start and the goals.
//!
//! It is sought only after a search has met every state that the start reaches, and it holds in
//! each of them. Nothing is said of other states, and nothing is concluded from a sample.

mod anatomy;
mod goals;
mod parity;
mod sums;

use anatomy::{Anatomy, Leaf};
use goals::Goals;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use sums::Reading;

use super::Rules;
use crate::limits::{Budget, Stoppable};
use crate::puzzles::{Proof, Reason};
use crate::report::{Result, counted, grouped, leaving, some_of};
use crate::rules::{Trial, Trials};
use crate::value::{Cx, Map, Value, brief, data, shortened};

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
    let finding = simplest_finding(reached, count, cx.budget())?;
    Ok(finding.map(|finding| proof_of(&finding, &goals, count)))
}

/// The first so many states are those reached, and the others are goals.
fn simplest_finding(
    states: Vec<Value>,
    reached: usize,
    budget: &Budget,
) -> Stoppable<Option<Finding>> {
    // A total, or how often each item occurs, is plainer than a sum place by place.
    let is_row = |state: &Value| {
        state.as_str().is_some() || state.as_list().is_some_and(|it| it.iter().all(Value::is_atom))
    };
    if states.iter().all(is_row) {
        let whole = [Leaf { path: "state".to_owned(), values: states.clone() }];
        if let Some(finding) = sums::find(&whole, Reading::Number, reached, budget)?
            && finding.quantities.len() == 1
        {
            return Ok(Some(finding));
        }
    }
    let anatomy = Anatomy::of(states)?;
    if let Some(finding) = parity::find(&anatomy, reached)? {
        return Ok(Some(finding));
    }
    for reading in [Reading::Number, Reading::Bits, Reading::Label] {
        if let Some(finding) = sums::find(&anatomy.leaves, reading, reached, budget)? {
            return Ok(Some(finding));
        }
    }
    Ok(None)
}

/// All that the moves reach, with no states merged by their keys, of which there are so many.
///
/// `None` if they are far more or far longer, as where a key hides a counter or a history.
pub fn reached_without_key(
    cx: Cx,
    rules: &Rules,
    start: &Value,
    keys: usize,
) -> Result<Option<Vec<Value>>> {
    const MOST_STATES: usize = 100_000;
    const STATES_PER_KEY: usize = 1000;
    const STEPS: u64 = 50_000_000;
    let room = 2 * shortened(start, 1000).len() + 32;
    // The script's functions have never been given most of these states.
    let mut trials = Trials::new(cx, STEPS)?;
    let mut reached = IndexSet::<_, FxBuildHasher>::from_iter([start.clone()]);
    let mut next = 0;
    while let Some(state) = reached.get_index(next) {
        if reached.len() > MOST_STATES.min(STATES_PER_KEY * keys)
            || shortened(state, room).len() > room
        {
            return Ok(None);
        }
        let Trial::Gives(moves) = trials.call(&rules.moves, state.clone())? else {
            return Ok(None);
        };
        match &moves {
            _ if !data::is_data(&moves)? => return Ok(None),
            Value::Map(named) => reached.extend(named.values().cloned()),
            Value::Set(states) => reached.extend(states.keys().cloned()),
            Value::List(states) => reached.extend(states.iter().cloned()),
            _ => return Ok(None),
        }
        next += 1;
    }
    Ok(Some(reached.into_iter().collect()))
}
