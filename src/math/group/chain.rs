//! Sims's chain of stabilizers, built as in Knuth, "Efficient representation of perm groups"
//! (1991).
//!
//! Each level is the subgroup that fixes the base points of the levels before it. Every member is
//! in just one way a product of one permutation from each level's transversal.

use indexmap::IndexMap;
use num_bigint::BigUint;
use rustc_hash::FxBuildHasher;

use crate::limits::{Budget, Stoppable, ensure_stack};
use crate::math::permutation::Permutation;
use crate::math::random::Random;

pub struct Level {
    pub base: usize,
    /// Kept only by a chain that is built from generators.
    generators: Vec<Permutation>,
    /// For each point of the base's orbit, a member that takes it back to the base. The base is
    /// first.
    pub transversal: IndexMap<usize, Permutation, FxBuildHasher>,
}

impl Level {
    fn new(base: usize) -> Self {
        let transversal = IndexMap::from_iter([(base, Permutation::default())]);
        Self { base, generators: Vec::new(), transversal }
    }
}

#[derive(Default)]
pub struct Chain {
    pub levels: Vec<Level>,
}

/// Divides by a member of each level, as far as it can. Gives what is left, and how many levels it
/// passed.
fn sift(levels: &[Level], mut p: Permutation) -> (Permutation, usize) {
    for (depth, level) in levels.iter().enumerate() {
        let image = p.apply(level.base);
        if image != level.base {
            let Some(back) = level.transversal.get(&image) else { return (p, depth) };
            p = p.then(back);
        }
    }
    (p, levels.len())
}

impl Chain {
    pub fn generated_by(generators: Vec<Permutation>, budget: &Budget) -> Stoppable<Self> {
        let mut chain = Self::default();
        for generator in generators {
            chain.add(0, generator, budget)?;
        }
        Ok(chain)
    }

    /// Makes the level at `depth`, and all after it, hold one more generator.
    fn add(&mut self, depth: usize, generator: Permutation, budget: &Budget) -> Stoppable<()> {
        if sift(&self.levels[depth..], generator.clone()).0.extent() == 0 {
            return Ok(());
        }
        if depth == self.levels.len() {
            self.levels.push(Level::new(generator.extent() - 1));
        }
        let level = &mut self.levels[depth];
        let mut pending: Vec<_> =
            level.transversal.keys().map(|&point| (point, level.generators.len())).collect();
        level.generators.push(generator);
        while let Some((point, generator)) = pending.pop() {
            budget.check()?;
            let level = &mut self.levels[depth];
            let member = level.transversal[&point].inverse().then(&level.generators[generator]);
            let image = member.apply(level.base);
            if let Some(back) = level.transversal.get(&image) {
                // A Schreier generator: it fixes the base, so the next level must hold it.
                let fixing = member.then(back);
                ensure_stack(|| self.add(depth + 1, fixing, budget))?;
            } else {
                level.transversal.insert(image, member.inverse());
                pending.extend((0..level.generators.len()).map(|generator| (image, generator)));
            }
        }
        Ok(())
    }

    /// Those of a chain that was built from generators.
    pub fn generators(&self) -> &[Permutation] {
        self.levels.first().map_or(&[], |top| &top.generators)
    }

    pub fn indexes(&self) -> Vec<usize> {
        self.levels.iter().map(|level| level.transversal.len()).collect()
    }

    pub fn order(&self) -> BigUint {
        self.indexes().into_iter().map(BigUint::from).product()
    }

    pub fn contains(&self, p: Permutation) -> bool {
        sift(&self.levels, p).0.extent() == 0
    }

    /// The member that takes from each transversal the permutation at these places.
    pub fn member(&self, places: &[usize]) -> Permutation {
        let factors = self.levels.iter().zip(places).filter(|&(_, &place)| place > 0);
        factors.fold(Permutation::default(), |p, (level, &place)| p.then(&level.transversal[place]))
    }

    fn random_member(&self, random: &mut Random) -> Permutation {
        let places: Vec<_> = self.indexes().into_iter().map(|index| random.below(index)).collect();
        self.member(&places)
    }

    /// A chain of the same group whose base starts with these points.
    ///
    /// Random members fill the gaps that they meet. The order is known, so it is certain when none
    /// is left.
    pub fn with_base(&self, first: &[usize], budget: &Budget) -> Stoppable<Self> {
        let base = first.iter().copied().chain(self.levels.iter().map(|level| level.base));
        let mut chain = Self { levels: base.map(Level::new).collect() };
        let order = self.order();
        let mut reached = BigUint::from(1u8);
        let mut random = Random::new(0);
        while reached < order {
            budget.check()?;
            let (rest, depth) = sift(&chain.levels, self.random_member(&mut random));
            if let Some(level) = chain.levels.get_mut(depth) {
                let index = level.transversal.len();
                level.transversal.insert(rest.apply(level.base), rest.inverse());
                reached = reached / index * (index + 1);
            }
        }
        chain.levels.retain(|level| level.transversal.len() > 1);
        Ok(chain)
    }

    /// The chain of the subgroup that fixes some points, with which the base starts.
    pub fn fixing(mut self, points: &[usize]) -> Self {
        self.levels.retain(|level| !points.contains(&level.base));
        self
    }

    /// Random members, until they generate the group.
    pub fn few_generators(&self, budget: &Budget) -> Stoppable<Vec<Permutation>> {
        let mut generated = Self::default();
        let mut random = Random::new(0);
        let order = self.order();
        while generated.order() < order {
            budget.check()?;
            generated.add(0, self.random_member(&mut random), budget)?;
        }
        Ok(generated.generators().to_vec())
    }
}
