//! Each count and each index against the generators.

use num_bigint::BigUint;

use super::*;
use crate::limits::{Budget, Stoppable};
use crate::math::combinatorics::{Partitions, Words};
use crate::math::random::Random;

fn listed(mut words: Words) -> Vec<Vec<usize>> {
    std::iter::from_fn(|| words.advance().map(<[usize]>::to_vec)).collect()
}

fn partitions(stock: &[usize], parts: Option<usize>) -> Vec<Vec<Vec<u64>>> {
    let mut generator =
        Partitions::new(stock.iter().map(|&alike| alike as u64).collect(), u64::MAX);
    let mut all = Vec::new();
    while generator.step() {
        let found = generator.current().filter(|it| parts.is_none_or(|parts| parts == it.len()));
        all.extend(found.map(<[_]>::to_vec));
    }
    all
}

fn random_stock(random: &mut Random, round: usize) -> Vec<usize> {
    (0..random.below(5)).map(|_| 1 + random.below(1 + round % 3)).collect()
}

#[test]
fn words_are_counted_and_indexed() -> Stoppable<()> {
    let (mut random, budget) = (Random::new(1), Budget::default());
    for round in 0..40 {
        let stock = random_stock(&mut random, round);
        let mut subsets = Vec::new();
        for size in 0..=stock.iter().sum::<usize>() + 1 {
            let all = listed(Words::arrangements(stock.clone(), size));
            assert_eq!(words::count_arrangements(&stock, size, &budget)?, all.len().into());
            for (index, word) in all.iter().enumerate().step_by(1 + all.len() / 50) {
                assert_eq!(words::arrangement_at(&stock, size, index.into(), &budget)?, *word);
            }
            let all = listed(Words::selections(stock.clone(), size));
            assert_eq!(words::count_selections(&stock, size, &budget)?, all.len().into());
            subsets.extend(all);
        }
        assert_eq!(words::count_subsets(&stock), subsets.len().into());
        for (index, word) in subsets.iter().enumerate() {
            assert_eq!(words::subset_at(&stock, index.into(), &budget)?, *word);
        }
    }
    Ok(())
}

#[test]
fn partitions_are_counted_and_indexed() -> Stoppable<()> {
    let (mut random, budget) = (Random::new(2), Budget::default());
    for parts in (0..8).map(Some).chain([None]) {
        for n in 0..16 {
            let all = partitions(&[n as usize], parts);
            let parts = parts.map(|parts| parts as u64);
            assert_eq!(integer_partitions::count(n, parts, &budget)?, all.len().into());
            for (index, partition) in all.iter().enumerate() {
                let found = integer_partitions::at(n, parts, index.into(), &budget)?;
                let found: Vec<_> = found.into_iter().map(|part| part as u64).collect();
                assert_eq!(found, partition.concat());
            }
        }
        for n in 0..7 {
            let all = partitions(&vec![1; n], parts);
            assert_eq!(set_partitions::count(&vec![1; n], parts, &budget)?, all.len().into());
            for (index, partition) in all.iter().enumerate() {
                let members = |part: &Vec<u64>| (0..n).filter(|&item| part[item] > 0).collect();
                let expected: Vec<Vec<_>> = partition.iter().map(members).collect();
                assert_eq!(set_partitions::at(n, parts, index.into(), &budget)?, expected);
            }
        }
        for round in 0..10 {
            let stock = random_stock(&mut random, round);
            let expected = partitions(&stock, parts).len();
            assert_eq!(set_partitions::count(&stock, parts, &budget)?, expected.into());
        }
    }
    Ok(())
}

#[test]
fn rademachers_sum_agrees_with_eulers_recurrence() -> Stoppable<()> {
    let mut table = vec![BigUint::from(1u8)];
    while table.len() < 6000 {
        table.push(integer_partitions::next_entry(&table));
    }
    for n in (2..200).chain((200..6000).step_by(97)) {
        assert_eq!(rademacher::partition_number(n as u64, &Budget::default())?, table[n], "{n}");
    }
    Ok(())
}

#[test]
fn few_parts_of_a_large_number_agree_with_the_whole_series() -> Stoppable<()> {
    let budget = Budget::default();
    let mut series = series::Series::one(9000, &budget)?;
    for parts in 1..=6 {
        series.divide(parts, &budget)?;
        for rest in 8990..=9000 {
            let counted =
                integer_partitions::count((rest + parts) as u64, Some(parts as u64), &budget)?;
            assert_eq!(counted, *series.at(rest));
        }
    }
    Ok(())
}
