//! How many members of a group have each pattern of cycles, without a visit to every member.
//!
//! The members are sorted by where they send one point after another, following a cycle while it
//! is open. What is left at each step is a coset. The subgroup that fixes all the points met so far
//! carries some of these cosets to each other by conjugation, which keeps the pattern, so one of
//! each such class is enough (as in Sims's backtrack search, 1971).

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::chain::{Chain, Level};
use super::orbits;
use crate::limits::{Budget, Stoppable, Unit, ensure_stack};
use crate::math::graph::Graph;
use crate::math::permutation::Permutation;

/// A coset of at most so many members is listed sooner than its stabilizer is found.
const FEW: u32 = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cycle {
    /// That of its points.
    pub class: usize,
    pub length: usize,
}

/// The cycles of a permutation in order, without its fixed points.
pub type CycleType = Vec<Cycle>;

/// How many members have each.
type Members = FxHashMap<CycleType, BigUint>;

struct Census<'a> {
    class_of: &'a [usize],
    members: Members,
    budget: &'a Budget,
    cosets: u64,
}

/// The products of a subgroup's members with one permutation after them.
struct Coset {
    last: Permutation,
    /// The points whose images are settled. The subgroup is their stabilizer.
    is_settled: Vec<bool>,
    /// The image of the point settled last. No other image is unsettled itself.
    latest: usize,
    /// The number of cosets that it stands for.
    weight: BigUint,
}

fn members_of(levels: &[Level]) -> impl Iterator<Item = &Permutation> {
    levels.iter().flat_map(|level| level.transversal.values())
}

impl Census<'_> {
    fn cycle_type(&self, p: &Permutation) -> CycleType {
        let mut cycles = Vec::new();
        let mut is_seen = vec![false; self.class_of.len()];
        for (first, &class) in self.class_of.iter().enumerate() {
            let mut point = first;
            let mut length = 0;
            while !std::mem::replace(&mut is_seen[point], true) {
                point = p.apply(point);
                length += 1;
            }
            if length > 1 {
                cycles.push(Cycle { class, length });
            }
        }
        cycles.sort_unstable();
        cycles
    }

    /// Counts the products of `first` with each member of a chain.
    fn list(&mut self, first: &Permutation, levels: &[Level], weight: &BigUint) -> Stoppable<()> {
        self.budget.check()?;
        let Some((level, deeper)) = levels.split_first() else {
            let cycles = self.cycle_type(first);
            *self.members.entry(cycles).or_default() += weight;
            return Ok(());
        };
        level.transversal.values().try_for_each(|p| self.list(&first.then(p), deeper, weight))
    }

    fn count(&mut self, subgroup: &Chain, mut coset: Coset) -> Stoppable<()> {
        self.cosets += 1;
        self.budget.report(self.cosets, None, Unit::Branches);
        if subgroup.levels.len() <= 1 || subgroup.order() <= FEW.into() {
            // A product has the same cycle type in either order.
            return self.list(&coset.last, &subgroup.levels, &coset.weight);
        }
        let is_fixed = |point: usize| members_of(&subgroup.levels).all(|p| p.apply(point) == point);
        let mut point = coset.latest;
        while is_fixed(point) && !std::mem::replace(&mut coset.is_settled[point], true) {
            point = coset.last.apply(point);
        }
        if coset.is_settled[point] {
            point = subgroup.levels[0].base;
        }
        coset.is_settled[point] = true;

        let mut stabilizer = subgroup.with_base(&[point], self.budget)?;
        let top = stabilizer.levels.remove(0);
        let mut class_sizes = vec![1; self.class_of.len()];
        for orbit in orbits(&members_of(&stabilizer.levels).cloned().collect::<Vec<_>>()) {
            for &image in &orbit {
                class_sizes[image as usize] = if image == orbit[0] { orbit.len() } else { 0 };
            }
        }
        for (&reached, back) in &top.transversal {
            let image = coset.last.apply(reached);
            if class_sizes[image] > 0 {
                let part = Coset {
                    last: back.inverse().then(&coset.last),
                    is_settled: coset.is_settled.clone(),
                    latest: image,
                    weight: &coset.weight * class_sizes[image],
                };
                ensure_stack(|| self.count(&stabilizer, part))?;
            }
        }
        Ok(())
    }
}

/// Generators that move no point in common, even through others, make separate factors of a group.
fn direct_factors(generators: &[Permutation], degree: usize) -> Vec<Vec<Permutation>> {
    let mut links = Vec::new();
    for (vertex, generator) in (degree as u32..).zip(generators) {
        links.extend(generator.cycles().into_iter().flatten().map(|point| [point, vertex]));
    }
    let generators_in = |part: Vec<u32>| {
        let places = part.into_iter().filter_map(|vertex| (vertex as usize).checked_sub(degree));
        places.map(|place| generators[place].clone()).collect()
    };
    Graph::undirected(degree + generators.len(), links)
        .components()
        .into_iter()
        .map(generators_in)
        .collect()
}

fn census_of(group: &Chain, class_of: &[usize], budget: &Budget) -> Stoppable<Members> {
    let mut census = Census { class_of, members: Members::default(), budget, cosets: 0 };
    let whole = Coset {
        last: Permutation::default(),
        is_settled: vec![false; class_of.len()],
        latest: 0,
        weight: 1u8.into(),
    };
    census.count(group, whole)?;
    budget.set_progress(None);
    Ok(census.members)
}

/// The group keeps each point within its class.
pub fn cycle_types(group: &Chain, class_of: &[usize], budget: &Budget) -> Stoppable<Members> {
    let factors = direct_factors(group.generators(), class_of.len());
    if factors.len() == 1 {
        return census_of(group, class_of, budget);
    }
    let mut members = Members::from_iter([(Vec::new(), 1u8.into())]);
    for generators in factors {
        let of_factor = census_of(&Chain::generated_by(generators, budget)?, class_of, budget)?;
        for (before, count) in std::mem::take(&mut members) {
            for (more, times) in &of_factor {
                budget.check()?;
                let mut cycles = [&before[..], more].concat();
                cycles.sort_unstable();
                *members.entry(cycles).or_default() += &count * times;
            }
        }
    }
    Ok(members)
}
