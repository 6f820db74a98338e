use num_traits::Zero;

use super::*;
use crate::math::linear::field::Field;
use crate::math::linear::rational;
use crate::math::random::Random;

/// Each state but the first has a move to it from an earlier one that is not an end.
fn random_walk(random: &mut Random, weight_bits: u32) -> Walk {
    let order = 1 + random.below(40);
    let mut edges = Vec::new();
    let mut goes_on = vec![0];
    for state in 1..order as u32 {
        edges.push([goes_on[random.below(goes_on.len())], state]);
        goes_on.extend((random.below(6) > 0).then_some(state));
    }
    for _ in 0..random.below(3 * order) {
        edges.push([goes_on[random.below(goes_on.len())], random.below(order) as u32]);
    }
    let weight = |_| BigInt::from(random.bits()).pow(2) % (BigInt::from(1) << weight_bits) + 1;
    let weights = edges.iter().map(weight).collect();
    let is_end = |state: u32| edges.iter().all(|edge| edge[0] != state);
    let is_goal = (0..order as u32).map(|state| is_end(state) && random.below(2) == 0).collect();
    Walk { moves: Graph { order, directed: true, edges }, weights, is_goal }
}

/// By one dense system for the value of each state. Where no end can be reached, that is 0.
fn plainly(walk: &Walk, question: Question) -> Option<BigRational> {
    let order = walk.moves.order;
    let edges = || walk.moves.edges.iter().map(|ends| ends.map(|end| end as usize));
    let mut can_end: Vec<_> = (0..order).map(|state| edges().all(|it| it[0] != state)).collect();
    for [from, to] in (0..order).flat_map(|_| edges()) {
        can_end[from] |= can_end[to];
    }
    if question == Question::Length && can_end.contains(&false) {
        return None;
    }
    let mut rows = vec![vec![BigInt::ZERO; order + 1]; order];
    for ([from, to], weight) in edges().zip(&walk.weights).filter(|(it, _)| can_end[it[0]]) {
        rows[from][from] += weight;
        rows[from][to] -= weight;
        rows[from][order] += weight * u8::from(question == Question::Length);
    }
    for (state, row) in rows.iter_mut().enumerate().filter(|(at, row)| row[*at].is_zero()) {
        row[state] = 1.into();
        row[order] = u8::from(question == Question::Probability && walk.is_goal[state]).into();
    }
    Some(rational::solve(rows, order, &Budget::default()).unwrap().unwrap().swap_remove(0))
}

fn assert_agrees(walk: &Walk) {
    let budget = Budget::default();
    let terms = |it: Option<BigRational>| it.map(BigRational::into_raw);
    let probability = walk.probability(&budget).ok();
    assert_eq!(terms(probability), terms(plainly(walk, Question::Probability)));
    assert_eq!(terms(walk.length(&budget).unwrap()), terms(plainly(walk, Question::Length)));
}

#[test]
fn it_agrees_with_dense_elimination() {
    let mut random = Random::new(1906);
    for round in 0..300 {
        assert_agrees(&random_walk(&mut random, [0, 2, 12, 29, 70][round % 5]));
    }
}

#[test]
fn another_prime_takes_over_where_the_first_divides_a_pivot() {
    let moves = Graph { order: 3, directed: true, edges: vec![[0, 1], [1, 0], [1, 2]] };
    let weights = [Field::FIRST.prime, 1, 2].map(BigInt::from).to_vec();
    assert_agrees(&Walk { moves, weights, is_goal: vec![false, false, true] });
}
