//! Weighted sums as invariants: of a state's numbers, of their binary digits, or of what stands
//! where.

use super::anatomy::{Leaf, distinct, integer_below, source};
use super::{Finding, Quantity};
use crate::limits::{Budget, Stoppable};
use crate::math::linear::invariants::{Aim, Invariant, Invariants};
use crate::puzzles::Reason;
use crate::render::formula;
use crate::report::listed;
use crate::value::{Map, Value};

const MOST_TERMS: usize = 200;
/// Of all the terms in all the states.
const MOST_NUMBERS: usize = 30_000_000;
const MOST_INVARIANTS: usize = 3;
/// However many such items a list has, their sum cannot overflow.
const LARGEST_ITEM: u64 = 1 << 30;

/// What an integer in a state is taken for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    Number,
    Bits,
    Label,
}

/// What is measured of a leaf.
#[derive(Clone, PartialEq, Eq)]
enum Measure {
    Itself,
    Bit(u32),
    Is(Value),
    HasMember(Value),
    // These are for a collection as a whole.
    Length,
    Sum,
    Times(Value),
}

struct Term<'a> {
    leaf: &'a Leaf,
    measure: Measure,
}

fn items_of(value: &Value) -> Option<Vec<Value>> {
    match value {
        Value::List(list) => Some(list.to_vec()),
        Value::Set(set) => Some(set.keys().cloned().collect()),
        Value::Str(text) => Some(text.chars().map(Value::from).collect()),
        _ => None,
    }
}

fn measures_of(leaf: &Leaf, reading: Reading, reached: usize) -> Vec<Measure> {
    match (leaf.integers(), reading) {
        (Some(_), Reading::Number) => return vec![Measure::Itself],
        (Some(numbers), Reading::Bits) if numbers.iter().all(|&n| n >= 0) => {
            let used = numbers.iter().fold(0, |used, n| used | n);
            return (0..i64::BITS - used.leading_zeros()).map(Measure::Bit).collect();
        }
        _ => {}
    }
    let values = distinct(&leaf.values);
    let is_mark = |value: &Value| value.as_str().is_some() && value.stored_length() == Some(1);
    let items: Option<Vec<_>> = values.iter().map(items_of).collect();
    let Some(items) = items.filter(|_| !values.iter().all(is_mark)) else {
        // That a goal has a value that the moves never give it says only that it is not reached.
        let values_reached = distinct(&leaf.values[..reached]).len();
        if 1 < values_reached && values_reached < values.len() {
            return Vec::new();
        }
        // The least value, such as `none` or `false`, is told by the others.
        return values.into_iter().skip(1).map(Measure::Is).collect();
    };
    let items = distinct(&items.concat());
    let are_numbers = items.iter().all(|item| integer_below(LARGEST_ITEM, item).is_some());
    if reading == Reading::Number && are_numbers {
        vec![Measure::Sum, Measure::Length]
    } else if values.iter().all(|value| matches!(value, Value::Set(_))) {
        items.into_iter().map(Measure::HasMember).collect()
    } else {
        items.into_iter().map(Measure::Times).collect()
    }
}

impl Term<'_> {
    fn in_state(&self, state: usize) -> i64 {
        let value = &self.leaf.values[state];
        let number = |value: &Value| match value {
            Value::Int(n) => *n,
            _ => unreachable!("its measure was chosen for integers"),
        };
        let items = || items_of(value).expect("its measure was chosen for that");
        match &self.measure {
            Measure::Itself => number(value),
            Measure::Bit(bit) => number(value) >> bit & 1,
            Measure::Is(other) => i64::from(value == other),
            Measure::HasMember(member) => {
                i64::from(matches!(value, Value::Set(set) if set.contains(member)))
            }
            Measure::Length => items().len() as i64,
            Measure::Sum => items().iter().map(number).sum(),
            Measure::Times(item) => items().iter().filter(|&it| it == item).count() as i64,
        }
    }

    /// As a script would write it.
    fn code(&self) -> String {
        let path = &self.leaf.path;
        match &self.measure {
            Measure::Itself => path.clone(),
            Measure::Bit(bit) => format!("({path} >> {bit} & 1)"),
            Measure::Is(value) => format!("int({path} == {})", source(value)),
            Measure::HasMember(member) => format!("int({} in {path})", source(member)),
            Measure::Length => format!("len({path})"),
            Measure::Sum => format!("sum({path})"),
            Measure::Times(item) => format!("count({path}, x => x == {})", source(item)),
        }
    }
}

/// Words for a sum that only counts things of one sort.
fn as_count(terms: &[(&Term, i64)]) -> Option<String> {
    let (first, _) = terms[0];
    let path = &first.leaf.path;
    match (&first.measure, terms) {
        (Measure::Times(item), [(_, 1)]) => {
            return Some(format!("how often {} occurs in `{path}`", source(item)));
        }
        (_, [_]) => return None,
        _ => {}
    }
    let mut things = Vec::new();
    let mut mask = 0u64;
    for &(term, weight) in terms {
        let is_same_leaf = term.leaf.path == *path;
        match (&term.measure, &first.measure) {
            _ if weight != 1 => return None,
            (Measure::Is(a), Measure::Is(b)) if a == b => {
                things.push(format!("`{}`", term.leaf.path))
            }
            (Measure::HasMember(member), Measure::HasMember(_)) if is_same_leaf => {
                things.push(source(member))
            }
            (Measure::Bit(bit), Measure::Bit(_)) if is_same_leaf => mask |= 1 << bit,
            _ => return None,
        }
    }
    Some(match &first.measure {
        Measure::Is(value) => {
            format!("how many of {} are {}", listed(things, "and"), source(value))
        }
        Measure::HasMember(_) => format!("how many of {} are in `{path}`", listed(things, "and")),
        _ => format!("`bit_count({path} & {mask:#b})`"),
    })
}

fn as_code(terms: &[(&Term, i64)]) -> String {
    let weighted = |&(term, weight): &(&Term, i64)| {
        let text = match weight.abs() {
            1 => term.code(),
            size => format!("{size} * {}", term.code()),
        };
        formula::Term { is_negative: weight < 0, text }
    };
    format!("`{}`", formula::sum(terms.iter().map(weighted)))
}

fn quantity(invariant: &Invariant, terms: &[Term], start: &[i64], goals: &[Vec<i64>]) -> Quantity {
    let weighted = terms.iter().zip(invariant.weights.iter().copied());
    let used: Vec<_> = weighted.filter(|&(_, weight)| weight != 0).collect();
    let weights: Map =
        used.iter().map(|(term, weight)| (term.code().into(), Value::Int(*weight))).collect();
    Quantity {
        words: as_count(&used).unwrap_or_else(|| as_code(&used)),
        modulus: invariant.modulus,
        at_start: invariant.of(start),
        at_goals: goals.iter().map(|goal| invariant.of(goal)).collect(),
        weights: Some(weights),
    }
}

fn find_among(
    terms: &[Term],
    reached: usize,
    all: usize,
    budget: &Budget,
) -> Stoppable<Option<Finding>> {
    let numbers = |state: usize| terms.iter().map(|term| term.in_state(state)).collect::<Vec<_>>();
    let start = numbers(0);
    let change =
        |end: &[i64]| end.iter().zip(&start).map(|(end, start)| end - start).collect::<Vec<_>>();
    // A sum that is the same in every state reached is changed by no move between them.
    let mut invariants = Invariants::new(terms.len());
    for state in 1..reached {
        budget.check()?;
        if invariants.allow(&change(&numbers(state))).is_err() {
            return Ok(None);
        }
    }
    let goals: Vec<_> = (reached..all).map(numbers).collect();
    let changes: Vec<_> = goals.iter().map(|goal| change(goal)).collect();
    // Two plain invariants may say more simply what one says.
    let plans = [
        against_all(&invariants, &changes, Aim::Most, budget)?,
        against_all(&invariants, &changes, Aim::Any, budget)?,
    ];
    let size =
        |plan: &Vec<Invariant>| plan.iter().map(|it| it.size() + 1).fold(0, usize::saturating_add);
    Ok(plans.into_iter().flatten().min_by_key(size).map(|plan| Finding {
        reason: Reason::Invariant,
        quantities: plan.iter().map(|it| quantity(it, terms, &start, &goals)).collect(),
    }))
}

/// A few invariants, of which each of the changes breaks one.
fn against_all(
    invariants: &Invariants,
    changes: &[Vec<i64>],
    aim: Aim,
    budget: &Budget,
) -> Stoppable<Option<Vec<Invariant>>> {
    let mut unexplained = changes.to_vec();
    let mut chosen = Vec::new();
    while !unexplained.is_empty() {
        let found = invariants.simplest_against(&unexplained, aim, budget)?;
        let Some(invariant) = found.filter(|_| chosen.len() < MOST_INVARIANTS) else {
            return Ok(None);
        };
        unexplained.retain(|change| invariant.of(change) == 0);
        chosen.push(invariant);
    }
    Ok(Some(chosen))
}

/// The first so many values of each leaf are of the states reached, and the others of goals.
pub fn find(
    leaves: &[Leaf],
    reading: Reading,
    reached: usize,
    budget: &Budget,
) -> Stoppable<Option<Finding>> {
    let all = leaves.first().map_or(0, |leaf| leaf.values.len());
    let mut terms = Vec::new();
    for leaf in leaves {
        budget.check()?;
        let measures = measures_of(leaf, reading, reached);
        terms.extend(measures.into_iter().map(|measure| Term { leaf, measure }));
    }
    if terms.len() > MOST_TERMS || terms.len().saturating_mul(all) > MOST_NUMBERS {
        return Ok(None);
    }
    if reading != Reading::Number {
        // That a number never has some digit says only that it is not reached.
        terms.retain(|term| (1..reached).any(|state| term.in_state(state) != term.in_state(0)));
        // With more terms than states, some sum is kept by mere chance, and explains nothing.
        if terms.len() + 1 >= reached {
            return Ok(None);
        }
    }
    find_among(&terms, reached, all, budget)
}
