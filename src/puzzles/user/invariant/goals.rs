//! The goals of a puzzle that has only a test for them.
//!
//! A test cannot be turned round. So a family of states is found that holds all those reached, and
//! each of its members is tested. What is then said of the goals is said of that family alone.

use super::anatomy::{Anatomy, Leaf, distinct};
use crate::limits::{self, Budget, Stoppable};
use crate::math::combinatorics::{Words, tuples};
use crate::math::counting::words::{count_arrangements, count_selections};
use crate::puzzles::user::Rules;
use crate::report::{Result, grouped};
use crate::rules::{Trial, Trials};
use crate::value::{Cx, Set, Value, data};

const MOST_CANDIDATES: usize = 1_100_000;
const MOST_GOALS: usize = 20_000;
const STEPS: u64 = 100_000_000;

pub struct Goals {
    pub states: Vec<Value>,
    /// The states among which they were sought, in words; `None` if there is just one goal.
    pub family: Option<String>,
}

struct Family {
    words: String,
    /// The leaves of each member.
    members: Box<dyn Iterator<Item = Vec<Value>>>,
}

fn leaves_of(anatomy: &Anatomy, state: usize) -> Vec<Value> {
    anatomy.leaves.iter().map(|leaf| leaf.values[state].clone()).collect()
}

fn all_words(mut words: Words) -> impl Iterator<Item = Vec<usize>> {
    std::iter::from_fn(move || words.advance().map(<[usize]>::to_vec))
}

fn rearrangements(anatomy: &Anatomy, states: usize, budget: &Budget) -> Stoppable<Option<Family>> {
    let sorted = |state: usize| {
        let mut leaves = leaves_of(anatomy, state);
        leaves.sort_unstable();
        leaves
    };
    let items = sorted(0);
    for state in 1..states {
        budget.check()?;
        if sorted(state) != items {
            return Ok(None);
        }
    }
    let stock: Vec<_> = items.chunk_by(PartialEq::eq).map(<[Value]>::len).collect();
    if count_arrangements(&stock, items.len(), budget)? > MOST_CANDIDATES.into() {
        return Ok(None);
    }
    let kinds = distinct(&items);
    let words = all_words(Words::arrangements(stock, items.len()));
    let members = words.map(move |word| word.iter().map(|&kind| kinds[kind].clone()).collect());
    Ok(Some(Family { words: "that rearrange the start".to_owned(), members: Box::new(members) }))
}

fn with_same_total(anatomy: &Anatomy, states: usize, budget: &Budget) -> Stoppable<Option<Family>> {
    let columns: Option<Vec<_>> = anatomy.leaves.iter().map(Leaf::integers).collect();
    let Some(columns) = columns else { return Ok(None) };
    // Small numbers cannot overflow their total.
    if !columns.iter().flatten().all(|n| (0..MOST_CANDIDATES as i64).contains(n)) {
        return Ok(None);
    }
    let total_of = |state: usize| columns.iter().map(|column| column[state]).sum::<i64>();
    let total = total_of(0);
    if total > MOST_CANDIDATES as i64 || (1..states).any(|state| total_of(state) != total) {
        return Ok(None);
    }
    // Sharing out a total is choosing a leaf for each of its units.
    let leaves = columns.len();
    let stock = vec![total as usize; leaves];
    if count_selections(&stock, total as usize, budget)? > MOST_CANDIDATES.into() {
        return Ok(None);
    }
    let mut first = vec![0; leaves];
    first[leaves - 1] = total;
    // In lexicographic order: the last share that has units gives one to the share before it, and
    // the rest to the final one.
    let next = move |shares: &Vec<i64>| {
        let last = shares.iter().rposition(|&share| share > 0).filter(|&last| last > 0)?;
        let mut next = shares.clone();
        next[last - 1] += 1;
        next[last] = 0;
        next[leaves - 1] = shares[last] - 1;
        Some(next)
    };
    let members =
        std::iter::successors(Some(first), next).map(|it| it.into_iter().map(Value::Int).collect());
    let words = format!("whose numbers are 0 or more and add up to {total}");
    Ok(Some(Family { words, members: Box::new(members) }))
}

/// What a leaf that is no number might be: any set of its members, or else what it has been.
fn other_choices(leaf: &Leaf) -> Option<Vec<Value>> {
    let values = distinct(&leaf.values);
    let mut members = Set::default();
    for value in &values {
        let Value::Set(set) = value else { return Some(values) };
        members.merge(set).ok()?;
    }
    if members.len() > MOST_CANDIDATES.ilog2() as usize {
        return None;
    }
    let subset = |chosen: usize| {
        let kept = members.keys().enumerate().filter(|(place, _)| chosen >> place & 1 == 1);
        kept.map(|(_, member)| member.clone()).collect::<Set>().into()
    };
    Some((0..1 << members.len()).map(subset).collect())
}

/// With `is_widened`, the range is twice that of the numbers reached.
fn within_range(anatomy: &Anatomy, is_widened: bool) -> Option<Family> {
    let numbers = anatomy.leaves.iter().filter_map(Leaf::integers).flatten();
    let (least, most) =
        numbers.fold((i64::MAX, i64::MIN), |(least, most), n| (least.min(n), most.max(n)));
    let has_numbers = least <= most;
    if is_widened && !has_numbers {
        return None;
    }
    let margin = if is_widened { (most - least) / 2 + 1 } else { 0 };
    // Numbers that were never negative stay so.
    let lowest = if least >= 0 { (least - margin).max(0) } else { least - margin };
    let range = lowest..=most + margin;
    let mut choices = Vec::new();
    let mut size = 1usize;
    for leaf in &anatomy.leaves {
        let own = match leaf.integers() {
            Some(_) => range.clone().take(MOST_CANDIDATES + 1).map(Value::Int).collect(),
            None => other_choices(leaf)?,
        };
        size = size.checked_mul(own.len()).filter(|&size| size <= MOST_CANDIDATES)?;
        choices.push(own);
    }
    let words = match has_numbers {
        true if anatomy.leaves.iter().all(|leaf| leaf.integers().is_some()) => {
            format!("of this form with numbers from {} to {}", range.start(), range.end())
        }
        true => format!(
            "that can be made of the parts that occur and numbers from {} to {}",
            range.start(),
            range.end()
        ),
        false => "that can be made of the parts that occur".to_owned(),
    };
    let members = tuples(choices.iter().map(Vec::len).collect());
    let members = members.map(move |picks| {
        picks.iter().zip(&choices).map(|(&pick, own)| own[pick].clone()).collect()
    });
    Some(Family { words, members: Box::new(members) })
}

/// The goals in the first family that has some; `None` if there is no such family, or if the test
/// cannot be tried safely.
pub fn find(cx: Cx, rules: &Rules, reached: &[Value]) -> Result<Option<Goals>> {
    let Some(goal) = &rules.goal else { return Ok(None) };
    let (test, wanted) = match &rules.key {
        _ if goal.is_function() => (goal, Value::True),
        Some(key) => (key, rules.key_of(cx, goal)?),
        None => return Ok(Some(Goals { states: vec![goal.clone()], family: None })),
    };
    let anatomy = Anatomy::of(reached.to_vec())?;
    if anatomy.leaves.is_empty() {
        return Ok(None);
    }
    let budget = cx.budget().clone();
    let families: [&dyn Fn() -> Stoppable<Option<Family>>; 4] = [
        &|| rearrangements(&anatomy, reached.len(), &budget),
        &|| with_same_total(&anatomy, reached.len(), &budget),
        &|| Ok(within_range(&anatomy, false)),
        &|| Ok(within_range(&anatomy, true)),
    ];
    let mut trials = Trials::new(cx, STEPS)?;
    for family in families {
        let Some(Family { words, members }) = family()? else { continue };
        let mut states = Vec::new();
        let mut size = 0;
        for state in members.filter_map(|leaves| anatomy.state_with(leaves.into_iter())) {
            limits::spend(anatomy.leaves.len())?;
            size += 1;
            match trials.call(test, state.clone())? {
                Trial::Gives(result) if !data::is_data(&result)? => return Ok(None),
                Trial::Gives(result) if result == wanted => states.push(state),
                Trial::Gives(_) | Trial::Raises => {}
                Trial::Abandoned => return Ok(None),
            }
            if states.len() > MOST_GOALS {
                return Ok(None);
            }
        }
        if !states.is_empty() {
            return Ok(Some(Goals {
                states,
                family: Some(format!("{} states {words}", grouped(size))),
            }));
        }
    }
    Ok(None)
}
