//! Each method against the definition, or against another that shares nothing with it.

use super::*;
use crate::math::combinatorics::Words;
use crate::math::random::Random;

fn blank(side: usize, numbers: impl IntoIterator<Item = i64>, is_pandiagonal: bool) -> Magic {
    let mut numbers: Vec<_> = numbers.into_iter().collect();
    numbers.sort_unstable();
    Magic { side, numbers, given: vec![None; side * side], is_pandiagonal }
}

fn is_solution(magic: &Magic, square: &[i64]) -> bool {
    let n = magic.side;
    let adds_up = |cell: &dyn Fn(usize) -> usize| {
        (0..n).map(|at| square[cell(at)]).sum::<i64>() * n as i64 == magic.total() as i64
    };
    let diagonals = |k: usize| {
        adds_up(&|at| at * n + (k + at) % n) && adds_up(&|at| at * n + (k + n - 1 - at) % n)
    };
    (0..n).all(|k| {
        adds_up(&|at| k * n + at)
            && adds_up(&|at| at * n + k)
            && (diagonals(k) || (k > 0 && !magic.is_pandiagonal))
    }) && blank(n, square.iter().copied(), false).numbers == magic.numbers
        && magic
            .given
            .iter()
            .zip(square)
            .all(|(given, number)| given.is_none_or(|given| given == *number))
}

#[test]
fn every_order_that_has_a_square_is_constructed() {
    for (side, is_pandiagonal) in (0..=45).flat_map(|side| [(side, false), (side, true)]) {
        let magic = blank(side, 0..(side * side) as i64, is_pandiagonal);
        match construct::square(side, is_pandiagonal) {
            Some(ranks) => assert!(
                is_solution(&magic, &ranks.map(|rank| rank as i64).collect::<Vec<_>>()),
                "{side} {is_pandiagonal}"
            ),
            None => assert!(side == 2 || (is_pandiagonal && (side == 3 || side % 4 == 2))),
        }
    }
}

#[test]
fn the_search_agrees_with_trying_every_arrangement() -> Stoppable<()> {
    let (mut random, budget) = (Random::new(2), &Budget::default());
    for _ in 0..150 {
        let (side, is_pandiagonal) = (2 + random.below(3), random.below(4) == 0);
        let kinds = if side == 4 { 2 } else { 3 };
        let mut magic =
            blank(side, (0..side * side).map(|_| random.below(kinds) as i64 - 1), is_pandiagonal);
        magic.given.iter_mut().for_each(|given| *given = (random.below(12) == 0).then_some(0));
        if magic.total() % side as i128 != 0 {
            continue;
        }
        let stock = (-1..2)
            .map(|kind| magic.numbers.iter().filter(|&&number| number == kind).count())
            .collect();
        let (mut words, mut expected) = (Words::arrangements(stock, side * side), 0);
        while let Some(word) = words.advance() {
            expected += u128::from(is_solution(
                &magic,
                &word.iter().map(|&kind| kind as i64 - 1).collect::<Vec<_>>(),
            ));
        }
        assert_eq!(magic.count(Share::WHOLE, budget)?, expected, "{magic:?}");
        assert!(
            magic.find(budget)?.map_or(expected == 0, |square| is_solution(&magic, &square)),
            "{magic:?}"
        );
    }
    Ok(())
}

#[test]
fn counting_by_series_agrees_with_the_search() -> Stoppable<()> {
    let (mut random, budget) = (Random::new(4), &Budget::default());
    let mut cases =
        vec![blank(3, 1..=9, false), blank(3, [1, 2, 3, 11, 12, 13, 21, 22, 23], false)];
    while cases.len() < 6 {
        let mut numbers: Vec<_> = (0..19).collect();
        random.shuffle(&mut numbers);
        cases.extend(
            Some(blank(4, numbers[..16].to_vec(), false)).filter(|magic| magic.total() % 4 == 0),
        );
    }
    for magic in cases {
        let shares = (0..3).map(|index| series::count(&magic, Share { index, of: 3 }, budget));
        assert_eq!(
            shares.sum::<Stoppable<u128>>()?,
            backtracking::count(&Search::new(&magic, budget)?, Share::WHOLE, budget)?
        );
    }
    Ok(())
}

#[test]
fn annealing_keeps_the_given_numbers() -> Stoppable<()> {
    let mut magic = blank(7, 1..=49, false);
    (magic.given[0], magic.given[10]) = (Some(49), Some(2));
    assert!(
        anneal::find(&magic, 1, &Budget::default())?
            .is_some_and(|square| is_solution(&magic, &square))
    );
    Ok(())
}
