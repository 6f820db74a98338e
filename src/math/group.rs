//! Permutation groups: order and membership, exactly.
//!
//! The stabiliser chain is Sims's, built as in Knuth, "Efficient representation of perm groups"
//! (1991). The symmetric and alternating groups, whose chains are the longest, are recognised by
//! Jordan's theorem instead: a transitive group on n points with a cycle of prime length between
//! n/2 and n - 2 holds every even permutation.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::graph::Graph;
use super::permutation::Permutation;
use super::primes::is_prime;
use super::random::Random;
use crate::limits::ensure_stack;
use crate::limits::{Budget, Stoppable};

/// The subgroup that fixes the base points of the levels before it.
#[derive(Default)]
struct Level {
    base: usize,
    generators: Vec<Permutation>,
    /// For each point of the base's orbit, a member that takes it back to the base.
    transversal: FxHashMap<usize, Permutation>,
}

enum Structure {
    Chain(Vec<Level>),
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
            Structure::Chain(chain_of(generators, budget)?)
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
            Structure::Chain(chain) => chain.iter().map(|level| level.transversal.len()).collect(),
            Structure::Symmetric => (2..=self.points.len()).collect(),
            Structure::Alternating => (3..=self.points.len()).collect(),
        }
    }

    pub fn contains(&self, p: &Permutation) -> bool {
        within(&self.points, p).is_some_and(|p| match &self.structure {
            Structure::Chain(chain) => sifts(chain, p),
            Structure::Symmetric => true,
            Structure::Alternating => p.is_even(),
        })
    }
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

/// Sims's test of membership: whether dividing by a member of each level leaves the identity.
fn sifts(chain: &[Level], p: Permutation) -> bool {
    let step = |p: Permutation, level: &Level| match p.apply(level.base) {
        image if image == level.base => Some(p),
        image => Some(p.then(level.transversal.get(&image)?)),
    };
    chain.iter().try_fold(p, step).is_some_and(|rest| rest.extent() == 0)
}

fn chain_of(generators: Vec<Permutation>, budget: &Budget) -> Stoppable<Vec<Level>> {
    let mut chain = Vec::new();
    for generator in generators {
        add(&mut chain, 0, generator, budget)?;
    }
    Ok(chain)
}

/// Makes the level at `depth`, and all after it, hold one more generator.
fn add(
    chain: &mut Vec<Level>,
    depth: usize,
    generator: Permutation,
    budget: &Budget,
) -> Stoppable<()> {
    if sifts(&chain[depth..], generator.clone()) {
        return Ok(());
    }
    if depth == chain.len() {
        let base = generator.extent() - 1;
        chain.push(Level {
            base,
            transversal: FxHashMap::from_iter([(base, Permutation::default())]),
            ..Level::default()
        });
    }
    let level = &mut chain[depth];
    let mut pending: Vec<_> =
        level.transversal.keys().map(|&point| (point, level.generators.len())).collect();
    level.generators.push(generator);
    while let Some((point, generator)) = pending.pop() {
        budget.check()?;
        let level = &mut chain[depth];
        let member = level.transversal[&point].inverse().then(&level.generators[generator]);
        let image = member.apply(level.base);
        if let Some(back) = level.transversal.get(&image) {
            // A Schreier generator: it fixes the base, so the next level must hold it.
            let fixing = member.then(back);
            ensure_stack(|| add(chain, depth + 1, fixing, budget))?;
        } else {
            level.transversal.insert(image, member.inverse());
            pending.extend((0..level.generators.len()).map(|generator| (image, generator)));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_permutation(random: &mut Random, n: usize, swaps: usize) -> Permutation {
        let mut images: Vec<_> = (0..n as u32).collect();
        (0..swaps).for_each(|_| images.swap(random.below(n), random.below(n)));
        Permutation::from_images(images)
    }

    #[test]
    fn a_group_is_the_closure_of_its_generators() {
        let mut random = Random::new(1);
        for round in 0..150 {
            let generators: Vec<_> =
                (0..round % 4).map(|_| random_permutation(&mut random, 6, 1 + round % 3)).collect();
            let (mut members, mut next) = (indexmap::IndexSet::from([Permutation::default()]), 0);
            while let Some(member) = members.get_index(next).cloned() {
                members.extend(generators.iter().map(|generator| member.then(generator)));
                next += 1;
            }
            let group = Group::new(&generators, &Budget::default()).unwrap();
            assert_eq!(group.indexes().iter().product::<usize>(), members.len());
            for candidate in (0..40).map(|swaps| random_permutation(&mut random, 7, swaps % 5)) {
                assert_eq!(group.contains(&candidate), members.contains(&candidate));
            }
        }
    }

    #[test]
    fn jordans_theorem_agrees_with_the_chain() {
        let (mut random, budget, mut giants) = (Random::new(2), Budget::default(), 0);
        for _ in 0..60 {
            let generators = vec![
                random_permutation(&mut random, 12, 20),
                random_permutation(&mut random, 12, 20),
            ];
            let group = Group::new(&generators, &budget).unwrap();
            giants += usize::from(!matches!(group.structure, Structure::Chain(_)));
            let order: usize = chain_of(generators, &budget)
                .unwrap()
                .iter()
                .map(|level| level.transversal.len())
                .product();
            assert_eq!(group.indexes().iter().product::<usize>(), order);
        }
        assert!(giants > 20);
    }
}
