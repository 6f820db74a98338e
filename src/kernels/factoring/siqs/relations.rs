//! The relations that have been found, and the way from them to a divisor.

use std::collections::hash_map::Entry;

use num_bigint::BigUint;
use num_traits::One;
use rustc_hash::{FxHashMap, FxHashSet};

use super::factor_base::FactorBase;
use super::nullspace;
use super::wide::Wide;
use crate::kernels::factoring::gcd;
use crate::limits::{Budget, Stoppable};

/// Modulo n, the square of `square_root` is the product of the factors.
pub struct Relation {
    pub square_root: Wide,
    /// The factors within the base, by their rows in the matrix, with repeats.
    pub rows: Box<[u16]>,
    /// The factor beyond the base, or 1.
    pub large_prime: u32,
}

/// A column of the matrix, by the places of its relations.
enum Column {
    Full(usize),
    /// Two partial relations with the same large prime, whose product has it squared.
    Pair([usize; 2]),
}

#[derive(Default)]
pub struct Relations {
    all: Vec<Relation>,
    columns: Vec<Column>,
    /// For each large prime, the first partial relation that had it.
    first_with: FxHashMap<u32, usize>,
    /// Two polynomials may give the same relation, which would make a useless dependency.
    square_roots: FxHashSet<Wide>,
}

impl Relations {
    /// Counts a pair of partial relations as one.
    pub fn count(&self) -> usize {
        self.columns.len()
    }

    /// Empties `found` into the collection.
    pub fn add(&mut self, found: &mut Vec<Relation>, budget: &Budget) -> Stoppable<()> {
        for relation in found.drain(..) {
            if !self.square_roots.insert(relation.square_root) {
                continue;
            }
            let place = self.all.len();
            if place == self.all.capacity() {
                // The list is about to double, and the tables and factors will take as much again.
                budget.reserve_items::<Relation>(4 * place)?;
            }
            if relation.large_prime == 1 {
                self.columns.push(Column::Full(place));
            } else {
                match self.first_with.entry(relation.large_prime) {
                    Entry::Occupied(first) => {
                        self.columns.push(Column::Pair([*first.get(), place]))
                    }
                    Entry::Vacant(vacancy) => _ = vacancy.insert(place),
                }
            }
            self.all.push(relation);
        }
        Ok(())
    }

    fn members<'a>(&'a self, column: &'a Column) -> impl Iterator<Item = &'a Relation> {
        let places = match column {
            Column::Full(place) => std::slice::from_ref(place),
            Column::Pair(places) => places,
        };
        places.iter().map(|&place| &self.all[place])
    }

    /// A proper divisor, unless every dependency is unlucky.
    pub fn find_divisor(
        &self,
        n: &BigUint,
        base: &FactorBase,
        budget: &Budget,
    ) -> Stoppable<Option<BigUint>> {
        let mut rows = vec![Vec::new(); base.rows()];
        for (number, column) in self.columns.iter().enumerate() {
            budget.check()?;
            for &row in self.members(column).flat_map(|relation| &relation.rows) {
                // Only the parity of an exponent matters, so a repeat cancels.
                let row = &mut rows[usize::from(row)];
                if row.pop_if(|last| *last == number as u32).is_none() {
                    row.push(number as u32);
                }
            }
        }
        let memberships = nullspace::dependencies(rows, self.columns.len(), budget)?;
        for dependency in 0..u64::BITS {
            let columns = self.columns.iter().zip(&memberships);
            let chosen = columns.filter(|(_, membership)| *membership >> dependency & 1 == 1);
            let divisor = self.divisor_from(chosen.map(|(column, _)| column), n, base, budget)?;
            if !divisor.is_one() && divisor != *n {
                return Ok(Some(divisor));
            }
        }
        Ok(None)
    }

    /// gcd(x + y, n), for the x^2 = y^2 that is the product of a dependency's relations.
    fn divisor_from<'a>(
        &self,
        dependency: impl Iterator<Item = &'a Column>,
        n: &BigUint,
        base: &FactorBase,
        budget: &Budget,
    ) -> Stoppable<BigUint> {
        let mut x = BigUint::one();
        let mut y = BigUint::one();
        // Reducing is dear, so it waits until a product has grown.
        let reduce = |product: &mut BigUint| {
            if product.bits() > 1024 {
                *product %= n;
            }
            budget.check()
        };
        let mut exponents = vec![0u32; base.rows()];
        for column in dependency {
            for relation in self.members(column) {
                x *= relation.square_root.to_big();
                reduce(&mut x)?;
                for &row in &relation.rows {
                    exponents[usize::from(row)] += 1;
                }
            }
            if let Column::Pair([first, _]) = *column {
                y *= self.all[first].large_prime;
                reduce(&mut y)?;
            }
        }
        for (&prime, exponent) in base.primes.iter().chain(&[2]).zip(exponents) {
            for _ in 0..exponent / 2 {
                y *= prime;
                reduce(&mut y)?;
            }
        }
        Ok(gcd(&(x + y), n))
    }
}
