//! The parity of a permutation as an invariant: by itself, or with the place of one item, as with
//! the gap of a sliding puzzle (Johnson and Story, 1879).

use super::anatomy::{Anatomy, Branch, distinct, source};
use super::{Finding, Quantity};
use crate::limits::{self, Stoppable};
use crate::math::permutation::Permutation;
use crate::puzzles::Reason;
use crate::report::listed;
use crate::value::Value;

const MOST_ITEMS: usize = 200;

/// One state as an order of the items.
struct Order {
    /// The place of each item, by its rank.
    places: Permutation,
    is_odd: bool,
}

/// `None` unless the leaves of each state are the same items, which all differ.
fn orders(anatomy: &Anatomy, branch: &Branch) -> Stoppable<Option<(Vec<Value>, Vec<Order>)>> {
    let leaves = &anatomy.leaves[branch.leaves.clone()];
    let items = distinct(&leaves.iter().map(|leaf| leaf.values[0].clone()).collect::<Vec<_>>());
    if items.len() != leaves.len() || !(2..=MOST_ITEMS).contains(&items.len()) {
        return Ok(None);
    }
    let mut orders = Vec::new();
    for state in 0..leaves[0].values.len() {
        limits::spend(items.len())?;
        let mut places = vec![u32::MAX; items.len()];
        for (place, leaf) in (0..).zip(leaves) {
            match items.binary_search(&leaf.values[state]) {
                Ok(rank) if places[rank] == u32::MAX => places[rank] = place,
                _ => return Ok(None),
            }
        }
        let places = Permutation::from_images(places);
        orders.push(Order { is_odd: !places.is_even(), places });
    }
    Ok(Some((items, orders)))
}

/// For each place of one item, the parity that the other items have whenever it stands there.
fn parities_by_place(reached: &[Order], rank: usize, items: usize) -> Option<Vec<Option<bool>>> {
    let mut parities = vec![None; items];
    for order in reached {
        let is_odd = order.is_odd_without(rank);
        if *parities[order.places.apply(rank)].get_or_insert(is_odd) != is_odd {
            return None;
        }
    }
    Some(parities)
}

impl Order {
    /// The pairs out of order that an item is in are as odd as the distance from its own place.
    fn is_odd_without(&self, rank: usize) -> bool {
        self.is_odd != ((self.places.apply(rank) + rank) % 2 == 1)
    }
}

fn finding(words: String, is_odd: bool, goals: usize) -> Finding {
    let [at_start, at_goal] = [is_odd, !is_odd].map(i128::from);
    let quantity =
        Quantity { words, modulus: 2, at_start, at_goals: vec![at_goal; goals], weights: None };
    Finding { reason: Reason::Parity, quantities: vec![quantity] }
}

/// The first so many states of the anatomy are those reached, and the others are goals.
pub fn find(anatomy: &Anatomy, reached: usize) -> Stoppable<Option<Finding>> {
    for branch in anatomy.branches.iter().rev() {
        let Some((items, orders)) = orders(anatomy, branch)? else { continue };
        let (reached, goals) = orders.split_at(reached);
        let whole = if branch.path == "state" {
            "the state".to_owned()
        } else {
            format!("`{}`", branch.path)
        };
        let pairs = format!("the number of pairs in {whole} of which the greater is read first");
        let is_odd = reached[0].is_odd;
        if reached.iter().all(|it| it.is_odd == is_odd)
            && goals.iter().all(|it| it.is_odd != is_odd)
        {
            return Ok(Some(finding(pairs, is_odd, goals.len())));
        }
        for (rank, item) in items.iter().enumerate() {
            limits::spend(reached.len())?;
            let Some(parities) = parities_by_place(reached, rank, items.len()) else { continue };
            let differs = |goal: &Order| {
                parities[goal.places.apply(rank)] == Some(!goal.is_odd_without(rank))
            };
            if !goals.iter().all(differs) {
                continue;
            }
            let item = if item.is_none() { "the gap".to_owned() } else { source(item) };
            let is_odd = reached[0].is_odd_without(rank);
            let others: Vec<_> = (1..)
                .zip(&parities)
                .filter(|&(_, &it)| it == Some(!is_odd))
                .map(|(place, _)| place)
                .collect();
            let mut words = format!("{pairs}, leaving out {item}");
            if !others.is_empty() {
                words +=
                    &format!(", but adding 1 if that stands in place {}", listed(others, "or"));
            }
            return Ok(Some(finding(words, is_odd, goals.len())));
        }
    }
    Ok(None)
}
