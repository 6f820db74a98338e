//! Pandiagonal squares with a few numbers given, by fitting a construction to them. Failure proves
//! nothing. The numbers here count from 0.

use num_integer::Integer;

use super::construct;
use crate::limits::{Budget, Stoppable};
use crate::math::grid::Symmetry;
use crate::math::random::Random;

/// So many ways to lay out a digit are tried.
const MOST_STEPS: usize = 64;

/// The rows and the columns of a pandiagonal square may be moved round, so any one number can be
/// brought to any cell.
fn moved_round(
    side: usize,
    given: &[(usize, usize)],
    random: &mut Random,
    budget: &Budget,
) -> Stoppable<Option<Vec<usize>>> {
    let Some(square) = construct::square(side, true) else { return Ok(None) };
    let square: Vec<_> = square.collect();
    let (cell, number) = given.first().copied().unwrap_or_else(|| (random.below(square.len()), 0));
    let home = square.iter().position(|&own| own == number).expect("it has every number");
    let mut symmetries = Symmetry::ALL;
    random.shuffle(&mut symmetries);
    for symmetry in symmetries {
        budget.check()?;
        let turned = |cell: usize| symmetry.apply((cell / side, cell % side), side, side);
        let (top, left) = turned(cell);
        let at = |cell: usize| {
            let (row, column) = turned(cell);
            square[(row + side - top + home / side) % side * side
                + (column + side - left + home % side) % side]
        };
        if given.iter().all(|&(cell, number)| at(cell) == number) {
            return Ok(Some((0..square.len()).map(at).collect()));
        }
    }
    Ok(None)
}

/// A digit for each value of `row * step + column`, all different, that agrees with those given.
fn digits_by(
    side: usize,
    step: usize,
    given: impl Iterator<Item = (usize, usize)>,
    random: &mut Random,
) -> Option<Vec<usize>> {
    let mut digits = vec![None; side];
    let mut is_used = vec![false; side];
    for (cell, digit) in given {
        let own = &mut digits[(cell / side * step + cell % side) % side];
        match *own {
            None if !std::mem::replace(&mut is_used[digit], true) => *own = Some(digit),
            _ if *own == Some(digit) => {}
            _ => return None,
        }
    }
    let mut spare: Vec<_> = (0..side).filter(|&digit| !is_used[digit]).collect();
    random.shuffle(&mut spare);
    digits.into_iter().map(|digit| digit.or_else(|| spare.pop())).collect()
}

/// If `step` and its neighbors are prime to the side, `row * step + column` takes every value on
/// every line, so its values may be any digits. Two such whose difference is prime to the side too
/// give each pair of digits once.
fn by_digits(side: usize, given: &[(usize, usize)], random: &mut Random) -> Option<Vec<usize>> {
    let is_unit = |number: usize| number.gcd(&side) == 1;
    let mut steps: Vec<_> = (2..side).filter(|&step| (step - 1..=step + 1).all(is_unit)).collect();
    random.shuffle(&mut steps);
    steps.truncate(MOST_STEPS);
    let mut layouts = |digit_of: &dyn Fn(usize) -> usize| -> Vec<_> {
        let digits = given.iter().map(|&(cell, number)| (cell, digit_of(number)));
        steps
            .iter()
            .filter_map(|&step| Some((step, digits_by(side, step, digits.clone(), random)?)))
            .collect()
    };
    let highs = layouts(&|number| number / side);
    let lows = layouts(&|number| number % side);
    let mut pairs = highs.iter().flat_map(|high| lows.iter().map(move |low| (high, low)));
    let (high, low) = pairs.find(|(high, low)| is_unit(high.0.abs_diff(low.0)))?;
    let digit = |(step, digits): &(usize, Vec<usize>), cell: usize| {
        digits[(cell / side * step + cell % side) % side]
    };
    Some((0..side * side).map(|cell| digit(high, cell) * side + digit(low, cell)).collect())
}

/// `given` has cells, each with its number.
pub fn square(
    side: usize,
    given: &[(usize, usize)],
    random: &mut Random,
    budget: &Budget,
) -> Stoppable<Option<Vec<usize>>> {
    match by_digits(side, given, random) {
        Some(square) => Ok(Some(square)),
        None => moved_round(side, given, random, budget),
    }
}
