//! Elimination modulo an integer that need not be prime, to Howell's form (1986).
//!
//! Euclid's algorithm on two rows takes the place of division. A pivot that is no unit has a
//! multiple that is 0, and that multiple of its row is one more equation on the later unknowns.
//! With those added, every solution of the later rows extends to the earlier ones.

use num_integer::Integer;
use num_traits::Signed;

use crate::limits::{Budget, Stoppable};

/// An integer type that holds the product of two residues.
pub trait Residue: Integer + Signed + Clone {}

impl<T: Integer + Signed + Clone> Residue for T {}

/// Equations that come one by one. Those that follow from the others take no room.
pub struct System<T> {
    modulus: T,
    /// For each column, the right side's too, the row whose first entry that is not 0 stands there.
    rows: Vec<Option<Vec<T>>>,
}

impl<T: Residue> System<T> {
    /// The modulus is positive.
    pub fn new(unknowns: usize, modulus: T) -> Self {
        Self { modulus, rows: vec![None; unknowns + 1] }
    }

    /// Whether the equations so far say that 0 is something else.
    pub fn is_contradictory(&self) -> bool {
        self.rows.last().is_some_and(Option::is_some)
    }

    pub fn add(&mut self, equation: &[T], budget: &Budget) -> Stoppable<()> {
        let modulus = &self.modulus;
        let mut pending =
            vec![equation.iter().map(|entry| entry.mod_floor(modulus)).collect::<Vec<_>>()];
        while let Some(mut row) = pending.pop() {
            for (column, kept) in self.rows.iter_mut().enumerate() {
                if row[column].is_zero() {
                    continue;
                }
                budget.check()?;
                let kept = kept.get_or_insert_with(|| vec![T::zero(); row.len()]);
                let pivot_before = kept[column].clone();
                while !row[column].is_zero() {
                    if kept[column].is_zero() || row[column] < kept[column] {
                        std::mem::swap(kept, &mut row);
                    } else {
                        subtract(&mut row[column..], &kept[column..], modulus);
                    }
                }
                let common = kept[column].gcd(modulus);
                if kept[column] != pivot_before && !common.is_one() {
                    let vanishing = modulus.clone() / common;
                    let times = |entry: &T| (entry.clone() * vanishing.clone()).mod_floor(modulus);
                    pending.push(kept.iter().map(times).collect());
                }
            }
        }
        Ok(())
    }

    /// A solution in which each free unknown is 0; `None` if there is none.
    pub fn solution(&self) -> Option<Vec<T>> {
        if self.is_contradictory() {
            return None;
        }
        let unknowns = self.rows.len() - 1;
        let mut values = vec![T::zero(); unknowns];
        for (column, row) in self.rows.iter().enumerate().rev() {
            let Some(row) = row else { continue };
            let mut wanted = row[unknowns].clone();
            for later in column + 1..unknowns {
                wanted =
                    (wanted - row[later].clone() * values[later].clone()).mod_floor(&self.modulus);
            }
            // pivot * x is `gcd`, which Howell's form makes a divisor of what is wanted.
            let bezout = row[column].extended_gcd(&self.modulus);
            let period = self.modulus.clone() / bezout.gcd.clone();
            values[column] = (wanted / bezout.gcd * bezout.x).mod_floor(&period);
        }
        Some(values)
    }
}

/// Takes from a row as many times another as leaves its first entry least.
fn subtract<T: Residue>(row: &mut [T], other: &[T], modulus: &T) {
    let times = row[0].clone() / other[0].clone();
    for (entry, other) in row.iter_mut().zip(other).filter(|(_, other)| !other.is_zero()) {
        *entry = (entry.clone() - times.clone() * other.clone()).mod_floor(modulus);
    }
}
