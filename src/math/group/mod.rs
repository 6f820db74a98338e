//! Permutation groups: order, membership, members and stabilizers, exactly.
//!
//! Most groups are kept as a stabilizer `chain`. The symmetric and alternating groups, whose chains
//! are the longest, are recognized by Jordan's theorem instead: a transitive group on n points with
//! a cycle of prime length between n/2 and n - 2 holds every even permutation.

mod chain;
mod conjugates;
mod cycle_types;
pub mod polya;
mod schreier_tree;
mod short_words;
#[cfg(test)]
mod tests;
mod word;
mod word_table;

use chain::Chain;
use num_bigint::BigUint;
pub use short_words::ShortWords;
pub use word::Power;

use super::counting::words::{arrangement_at, digits_in};
use super::graph::Graph;
use super::integers::factorial;
use super::permutation::Permutation;
use super::primes::is_prime;
use super::random::Random;
use crate::limits::{Budget, Stoppable};

enum Structure {
    Chain(Chain),
    Symmetric,
    Alternating,
}

pub struct Group {
    /// The points that move; the structure numbers them by their places here.
    points: Vec<usize>,
    structure: Structure,
}

/// The orbits of more than one point, each in increasing order.
pub fn orbits(generators: &[Permutation]) -> Vec<Vec<u32>> {
    let arrows = generators
        .iter()
        .flat_map(|p| (0..p.extent()).map(|point| [point as u32, p.apply(point) as u32]));
    let extent = generators.iter().map(Permutation::extent).max().unwrap_or(0);
    let mut orbits = Graph::undirected(extent, arrows.collect()).components();
    orbits.retain(|orbit| orbit.len() > 1);
    orbits
}

/// The same permutation with its points renumbered, unless it moves others.
fn within(points: &[usize], p: &Permutation) -> Option<Permutation> {
    let is_outside = |point: usize| points.binary_search(&point).is_err();
    if (0..p.extent()).any(|point| p.apply(point) != point && is_outside(point)) {
        return None;
    }
    let image = |&point: &usize| Some(points.binary_search(&p.apply(point)).ok()? as u32);
    let images = points.iter().map(image).collect::<Option<_>>()?;
    Some(Permutation::from_images(images))
}

impl Group {
    pub fn new(generators: &[Permutation], budget: &Budget) -> Stoppable<Self> {
        let orbits = orbits(generators);
        let mut points: Vec<_> = orbits.iter().flatten().map(|&point| point as usize).collect();
        points.sort_unstable();
        let generators: Vec<_> = generators.iter().filter_map(|p| within(&points, p)).collect();
        let is_transitive = orbits.len() == 1;
        let holds_alternating =
            is_transitive && has_jordan_cycle(&generators, points.len(), budget)?;
        let structure = if !holds_alternating {
            Structure::Chain(Chain::generated_by(generators, budget)?)
        } else if generators.iter().all(Permutation::is_even) {
            Structure::Alternating
        } else {
            Structure::Symmetric
        };
        Ok(Self { points, structure })
    }

    /// The order is the product of these.
    pub fn indexes(&self) -> Vec<usize> {
        match &self.structure {
            Structure::Chain(chain) => chain.indexes(),
            Structure::Symmetric => (2..=self.points.len()).collect(),
            Structure::Alternating => (3..=self.points.len()).collect(),
        }
    }

    fn order(&self) -> BigUint {
        match &self.structure {
            Structure::Chain(chain) => chain.order(),
            Structure::Symmetric => factorial(self.points.len() as u64),
            Structure::Alternating => factorial(self.points.len() as u64) / 2u8,
        }
    }

    pub fn contains(&self, p: &Permutation) -> bool {
        within(&self.points, p).is_some_and(|p| match &self.structure {
            Structure::Chain(chain) => chain.contains(p),
            Structure::Symmetric => true,
            Structure::Alternating => p.is_even(),
        })
    }

    /// The permutation that one on the structure's numbers stands for.
    fn on_points(&self, p: &Permutation) -> Permutation {
        let extent = self.points.last().map_or(0, |&last| last as u32 + 1);
        let mut images: Vec<_> = (0..extent).collect();
        for (place, &point) in self.points.iter().enumerate() {
            images[point] = self.points[p.apply(place)] as u32;
        }
        Permutation::from_images(images)
    }

    /// The member at an index below the order. The identity comes first.
    pub fn member(&self, index: BigUint, budget: &Budget) -> Stoppable<Permutation> {
        let size = self.points.len();
        let arrangement = |index| -> Stoppable<_> {
            let images = arrangement_at(&vec![1; size], size, index, budget)?;
            Ok(Permutation::from_images(images.into_iter().map(|image| image as u32).collect()))
        };
        Ok(self.on_points(&match &self.structure {
            Structure::Chain(chain) => chain.member(&digits_in(&chain.indexes(), index, budget)?),
            Structure::Symmetric => arrangement(index)?,
            // The arrangements come in pairs that differ by a swap of the last two.
            Structure::Alternating => match arrangement(&index * 2u8)? {
                first if first.is_even() => first,
                _ => arrangement(index * 2u8 + 1u8)?,
            },
        }))
    }

    /// A few generators of the subgroup that fixes each of these points.
    pub fn stabilizer(&self, fixed: &[usize], budget: &Budget) -> Stoppable<Vec<Permutation>> {
        let fixed: Vec<_> =
            fixed.iter().filter_map(|it| self.points.binary_search(it).ok()).collect();
        let generators = match &self.structure {
            Structure::Chain(chain) => {
                chain.with_base(&fixed, budget)?.fixing(&fixed).few_generators(budget)?
            }
            giant => {
                let free = (0..self.points.len()).filter(|point| !fixed.contains(point));
                let free: Vec<_> = free.map(|point| point as u32).collect();
                giant_generators(&free, matches!(giant, Structure::Alternating))
            }
        };
        Ok(generators.iter().map(|generator| self.on_points(generator)).collect())
    }
}

/// A short cycle and a long one, which generate all the permutations of some points, or the even.
fn giant_generators(points: &[u32], are_even: bool) -> Vec<Permutation> {
    let short = if are_even { 3 } else { 2 };
    if points.len() < short {
        return Vec::new();
    }
    // A cycle is even if its length is odd.
    let long = &points[usize::from(are_even && points.len().is_multiple_of(2))..];
    let cycle = |points: &[u32]| Permutation::from_cycles(&[points.to_vec()]).expect("they differ");
    let mut generators = vec![cycle(&points[..short]), cycle(long)];
    generators.dedup();
    generators
}

/// Looks among random members. Finding none proves nothing, and costs only the time of building the
/// chain.
fn has_jordan_cycle(generators: &[Permutation], n: usize, budget: &Budget) -> Stoppable<bool> {
    const TRIES: usize = 400;
    let mut pool: Vec<_> =
        generators.iter().cycle().take(generators.len().max(10)).cloned().collect();
    let mut random = Random::new(0);
    for _ in 0..TRIES {
        budget.check()?;
        // Product replacement: one member of the pool is multiplied by a different one.
        let changed = random.below(pool.len());
        let other = random.below(pool.len() - 1);
        pool[changed] = pool[changed].then(&pool[other + usize::from(other >= changed)]);
        let is_long_prime =
            |length: usize| 2 * length > n && length + 2 < n && is_prime(&BigUint::from(length));
        if pool[changed].cycles().iter().any(|cycle| is_long_prime(cycle.len())) {
            return Ok(true);
        }
    }
    Ok(false)
}
