//! Terms that all differ: each value has at most one holder.

use std::collections::BTreeMap;

use super::{Encoder, Test};
use crate::kernels::circuit::{Int, Term, Truth};
use crate::kernels::clauses::Literal;
use crate::kernels::constraints::presolve::can_all_differ;
use crate::limits::Stoppable;

/// The items differ just where no two literals of one set hold.
struct Clashes {
    sets: Vec<Vec<Literal>>,
    /// The values of each term, if all are narrow. There is then a set for each value.
    lists: Option<Vec<Vec<Int>>>,
}

impl Encoder {
    fn clashes(&mut self, items: &[(Truth, Term)]) -> Stoppable<Clashes> {
        let mut lists = Vec::new();
        for &(_, term) in items {
            let Some(values) = self.open_values(term)? else {
                return Ok(Clashes { sets: self.clashes_of_pairs(items)?, lists: None });
            };
            lists.push(values.to_vec());
        }
        let mut holders = BTreeMap::<Int, Vec<Literal>>::new();
        for (&(present, term), values) in items.iter().zip(&lists) {
            let present = self.truth(present)?;
            for &value in values {
                let has_value = self.equals(term, value)?;
                let holder = self.cnf.and(&[present, has_value]);
                holders
                    .entry(value)
                    .or_default()
                    .extend((holder != Literal::FALSE).then_some(holder));
            }
        }
        Ok(Clashes { sets: holders.into_values().collect(), lists: Some(lists) })
    }

    fn clashes_of_pairs(&mut self, items: &[(Truth, Term)]) -> Stoppable<Vec<Vec<Literal>>> {
        let mut clashes = Vec::new();
        for (place, &(present, term)) in items.iter().enumerate() {
            for &(other_present, other) in &items[..place] {
                let both = self.truths(&[present, other_present])?;
                clashes.push(vec![self.cnf.and(&both), self.have_same_bits(term, other)?]);
            }
        }
        Ok(clashes)
    }

    pub(super) fn are_distinct(&mut self, items: &[(Truth, Term)]) -> Stoppable<Literal> {
        let clashes = self.clashes(items)?.sets;
        let repeats: Vec<_> = clashes.iter().map(|set| self.cnf.at_least_two(set)).collect();
        Ok(!self.cnf.or(&repeats))
    }

    pub fn require_distinct(&mut self, guard: Literal, items: &[(Truth, Term)]) -> Stoppable<()> {
        let Clashes { sets: clashes, lists } = self.clashes(items)?;
        for set in &clashes {
            self.budget.check()?;
            self.cnf.at_most_one(guard, set);
        }
        let Some(lists) = lists else { return Ok(()) };
        // Clause learning takes exponential time to see that there are too few values.
        let is_sure = |&(item, _): &(&(Truth, Term), _)| item.0 == Truth::TRUE;
        let sure: Vec<_> = items.iter().zip(lists).filter(is_sure).map(|(_, list)| list).collect();
        if !can_all_differ(&sure, &self.budget)? {
            self.cnf.add(&[!guard]);
        }
        // With just enough values, each is used.
        if clashes.len() == sure.len() {
            for holders in clashes {
                self.cnf.add_implication(&[guard], holders);
            }
        }
        Ok(())
    }

    /// Two narrow terms, each with its factor, do not add up to a value. Says whether they are
    /// narrow.
    pub(super) fn require_unequal(
        &mut self,
        guard: Literal,
        [a, b]: [(Term, Int); 2],
        total: Int,
    ) -> Stoppable<bool> {
        let (Some(values), Some(_)) = (self.open_values(a.0)?, self.open_values(b.0)?) else {
            return Ok(false);
        };
        for &value in values.iter() {
            let has_partner = self.scaled_equals(b.0, b.1, total - a.1 * value)?;
            if has_partner != Literal::FALSE {
                let has_value = self.ask(a.0, Test::Equals, value)?;
                self.cnf.add(&[!guard, !has_value, !has_partner]);
            }
        }
        Ok(true)
    }
}
