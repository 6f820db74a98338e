//! The engine on a sweep whose solutions are easy to list plainly: the subsets of some weights that
//! have a given sum.

use num_bigint::BigUint;

use super::*;
use crate::kernels::{Lookup, Outcome, Pick};
use crate::limits::{Budget, Stoppable};
use crate::math::random::Random;

#[derive(Clone)]
struct Subsets {
    weights: Vec<u64>,
    sum: u64,
}

impl Sweep for Subsets {
    type State = u64;
    type Step = usize;

    fn steps(&self) -> usize {
        self.weights.len()
    }

    fn start(&self) -> u64 {
        0
    }

    fn step(&self, number: usize) -> usize {
        number
    }

    fn choices(&self, &item: &usize, &so_far: &u64, mut visit: impl FnMut(Choice, Next<u64>)) {
        visit(Choice::Nothing, Next::State(so_far));
        let more = so_far + self.weights[item];
        // Solutions end both ways: early for an odd sum, and after the last step for an even one.
        if more == self.sum && self.sum % 2 == 1 {
            visit(Choice::One(item as u32), Next::Solved);
        } else if more <= self.sum {
            visit(Choice::One(item as u32), Next::State(more));
        }
    }

    fn most_choices(&self, _: &usize) -> u64 {
        2
    }

    fn invariant(&self, _: &usize, _: &u64) -> u64 {
        0
    }

    fn is_solution(&self, state: &u64) -> bool {
        *state == self.sum
    }
}

impl Subsets {
    fn random(random: &mut Random) -> Self {
        let weights = (0..random.below(11)).map(|_| 1 + random.below(4) as u64).collect();
        Self { weights, sum: random.below(14) as u64 }
    }

    fn plainly(&self) -> Vec<Vec<u32>> {
        let items = self.weights.len() as u32;
        let members = |set: u32| (0..items).filter(|item| set >> item & 1 == 1).collect();
        let has_sum = |set: &Vec<u32>| {
            set.iter().map(|&item| self.weights[item as usize]).sum::<u64>() == self.sum
        };
        (0..1 << items).map(members).filter(has_sum).collect()
    }

    /// With a search that finds the solutions in an order of its own, and sometimes dawdles.
    fn listing(&self, seed: u64, head_start: u64) -> Listing {
        let mut random = Random::new(seed);
        let mut solutions = self.plainly();
        random.shuffle(&mut solutions);
        let search = Shuffled { subsets: self.clone(), solutions, random };
        Listing::new(search).with_head_start(head_start)
    }
}

struct Shuffled {
    subsets: Subsets,
    solutions: Vec<Vec<u32>>,
    random: Random,
}

impl Search for Shuffled {
    fn next_within(&mut self, _: u64, _: &Budget) -> Stoppable<Outcome<Vec<u32>>> {
        if self.random.below(8) == 0 {
            return Ok(Outcome::GaveUp);
        }
        Ok(self.solutions.pop().map_or(Outcome::Exhausted, Outcome::Found))
    }

    fn steps(&self) -> usize {
        self.subsets.steps()
    }

    fn sweep(&self, _: u64, _: &Budget) -> Stoppable<Option<Box<dyn Builder>>> {
        Ok(Some(builder(self.subsets.clone())))
    }
}

#[test]
fn counting_listing_and_indexing_agree_with_trying_all_subsets() -> Stoppable<()> {
    let budget = &Budget::default();
    let mut random = Random::new(6);
    for seed in 0..1000 {
        let subsets = Subsets::random(&mut random);
        let mut expected = subsets.plainly();
        assert_eq!(count(&subsets, budget)?, expected.len().into());
        match DepthFirst::new(subsets.clone()).find_within(u64::MAX, budget)? {
            Outcome::Found(solution) => assert!(expected.contains(&solution)),
            outcome => assert!(outcome == Outcome::Exhausted && expected.is_empty()),
        }

        let head_start = random.below(60) as u64;
        let mut listing = subsets.listing(seed, head_start);
        let mut listed = Vec::new();
        while let Some(solution) = listing.next(budget)? {
            listed.push(solution);
        }
        let mut indexed = subsets.listing(seed, head_start);
        for place in 0..listed.len() + 2 {
            let wanted = listed.get(place).cloned().map_or(Lookup::Absent, Lookup::Found);
            assert_eq!(indexed.get(&place.into(), budget)?, wanted);
        }
        listed.sort();
        expected.sort();
        assert_eq!(listed, expected);
    }
    Ok(())
}

#[test]
fn counts_and_ranks_grow_past_two_words() -> Stoppable<()> {
    let budget = &Budget::default();
    let halves = Subsets { weights: vec![1; 200], sum: 100 };
    let binomial = (1..=100u32).fold(BigUint::from(1u8), |ways, k| ways * (100 + k) / k);
    assert_eq!(count(&halves, budget)?, binomial);

    let mut unfinished = builder(halves);
    let diagram = std::iter::repeat_with(|| unfinished.advance(budget).unwrap()).flatten().next();
    let diagram = diagram.unwrap();
    assert_eq!(diagram.total(), binomial);
    let mut random = Random::new(7);
    for _ in 0..20 {
        let rank = random.below_big(&binomial);
        let solution = diagram.unrank(rank.clone());
        assert_eq!(solution.len(), 100);
        assert_eq!(diagram.rank(|item| solution.contains(&item)), rank);
    }
    Ok(())
}

/// The search's solutions and the diagram's must come equally often.
#[test]
fn samples_are_uniform() -> Stoppable<()> {
    const DRAWS_EACH: usize = 400;
    let budget = &Budget::default();
    let subsets = Subsets { weights: vec![1, 2, 3, 1, 2, 4, 1, 3, 2], sum: 9 };
    let solutions = subsets.plainly();
    let index = Index::default();
    let mut random = Random::new(8);
    let mut times = vec![0; solutions.len()];
    for _ in 0..DRAWS_EACH * solutions.len() {
        let list = || Ok(subsets.listing(1, 40));
        let Lookup::Found(drawn) = index.pick(Pick::Random(&mut random), list, budget)? else {
            panic!("there are solutions")
        };
        times[solutions.iter().position(|solution| *solution == drawn).unwrap()] += 1;
    }
    // Pearson's statistic has a mean of k and a variance of 2k, for k degrees of freedom.
    let expected = DRAWS_EACH as f64;
    let statistic: f64 = times.iter().map(|&n| (f64::from(n) - expected).powi(2) / expected).sum();
    let freedom = (solutions.len() - 1) as f64;
    assert!((statistic - freedom).abs() < 4.0 * (2.0 * freedom).sqrt(), "{statistic} {times:?}");
    Ok(())
}

#[test]
fn wide_bits_agree_with_a_number() {
    let mut random = Random::new(9);
    let wide = |number: u128| WideBits::of(128, (0..128).filter(|&bit| number.has(bit)));
    for _ in 0..200 {
        let [a, b] = [(); 2].map(|()| u128::from(random.bits()) << 62 | u128::from(random.bits()));
        assert!(wide(a).plus(&wide(b)) == wide(a + b));
        assert!(wide(a).union(&wide(b)) == wide(a | b));
        assert!(wide(a).without(&wide(b)) == wide(a & !b));
        assert!(wide(a).intersects(&wide(b)) && !wide(a).intersects(&wide(!a)));
    }
}
