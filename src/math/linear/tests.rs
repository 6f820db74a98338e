//! Elimination against expansion by minors, and against trying every value.

use num_bigint::BigInt;
use num_rational::BigRational;

use super::invariants::{Aim, Invariants};
use super::modular::System;
use super::rational;
use crate::limits::{Budget, Stoppable};
use crate::math::combinatorics::tuples;
use crate::math::random::Random;

/// About half of the entries are 0.
fn random_rows(random: &mut Random, height: usize, width: usize) -> Vec<Vec<i64>> {
    let mut entry = |_| (random.below(2) * random.below(13)) as i64 * [1, -1][random.below(2)];
    (0..height).map(|_| (0..width).map(&mut entry).collect()).collect()
}

fn big(rows: &[Vec<i64>]) -> Vec<Vec<BigInt>> {
    rows.iter().map(|row| row.iter().map(|&entry| entry.into()).collect()).collect()
}

fn by_minors(rows: &[Vec<i64>]) -> i64 {
    let Some((top, below)) = rows.split_first() else { return 1 };
    let term = |column: usize| {
        let minor: Vec<_> =
            below.iter().map(|row| [&row[..column], &row[column + 1..]].concat()).collect();
        [1, -1][column % 2] * top[column] * by_minors(&minor)
    };
    (0..rows.len()).map(term).sum()
}

#[test]
fn determinants_and_solutions_in_fractions_are_right() -> Stoppable<()> {
    let (mut random, budget) = (Random::new(1), Budget::default());
    for round in 0..1500 {
        let square = random_rows(&mut random, round % 7, round % 7);
        assert_eq!(rational::determinant(big(&square), &budget)?, by_minors(&square).into());

        let (height, unknowns) = (1 + random.below(5), random.below(6));
        let mut system = random_rows(&mut random, height, unknowns + 1);
        let planted = random_rows(&mut random, 1, unknowns).remove(0);
        for row in system.iter_mut().filter(|_| round % 2 == 0) {
            row[unknowns] = row.iter().zip(&planted).map(|(a, x)| a * x).sum();
        }
        let Some(solution) = rational::solve(big(&system), unknowns, &budget)? else {
            assert!(round % 2 == 1);
            continue;
        };
        for row in big(&system) {
            let left: BigRational = solution.iter().zip(&row).map(|(x, a)| x * a).sum();
            assert_eq!(left, row[unknowns].clone().into());
        }
    }
    Ok(())
}

#[test]
fn a_system_has_a_solution_just_where_trying_all_finds_one() -> Stoppable<()> {
    let (mut random, budget) = (Random::new(2), Budget::default());
    for round in 0..4000 {
        let modulus = [1, 2, 3, 4, 6, 7, 8, 9, 12, 16][round % 10];
        let (height, unknowns) = (random.below(5), random.below(4));
        let rows = random_rows(&mut random, height, unknowns + 1);
        let solves = |values: Vec<i64>| {
            let left = |row: &[i64]| row.iter().zip(&values).map(|(a, x)| a * x).sum::<i64>();
            rows.iter().all(|row| (left(row) - row[unknowns]) % modulus == 0)
        };
        let mut system = System::new(unknowns, modulus);
        for row in &rows {
            system.add(row, &budget)?;
        }
        let mut all = tuples(vec![modulus as usize; unknowns]);
        let has_one = all.any(|values| solves(values.into_iter().map(|x| x as i64).collect()));
        assert_eq!(system.solution().map(solves), has_one.then_some(true));
    }
    Ok(())
}

#[test]
fn a_change_breaks_an_invariant_just_if_it_is_no_sum_of_those_allowed() -> Stoppable<()> {
    const PERIOD: i64 = 12;
    let (mut random, budget) = (Random::new(3), Budget::default());
    for round in 0..600 {
        // With these, the lattice is known by its points in one period.
        let mut allowed = random_rows(&mut random, round % 3, 3);
        allowed.extend([vec![PERIOD, 0, 0], vec![0, PERIOD, 0], vec![0, 0, PERIOD]]);
        let mut invariants = Invariants::new(3);
        assert!(allowed.iter().all(|change| invariants.allow(change).is_ok()));
        let mut sums = indexmap::IndexSet::from([vec![0; 3]]);
        let mut next = 0;
        while let Some(sum) = sums.get_index(next).cloned() {
            let plus = |change: &Vec<i64>| {
                (0..3).map(|i| (sum[i] + change[i]).rem_euclid(PERIOD)).collect()
            };
            sums.extend(allowed.iter().map(plus));
            next += 1;
        }
        let change: Vec<_> = match round % 2 {
            0 => sums[random.below(sums.len())].clone(),
            _ => (0..3).map(|_| random.below(PERIOD as usize) as i64).collect(),
        };
        let found =
            invariants.simplest_against(std::slice::from_ref(&change), Aim::Most, &budget)?;
        assert_eq!(found.is_none(), sums.contains(&change));
        if let Some(invariant) = found {
            assert!(invariant.of(&change) != 0 && allowed.iter().all(|it| invariant.of(it) == 0));
        }
    }
    Ok(())
}
