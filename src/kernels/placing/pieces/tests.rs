//! Every method against a plain walk over all subsets, on small random boards.

use super::*;
use crate::math::grid::Symmetry;
use crate::math::random::Random;

fn is_attack(problem: &Problem, from: usize, to: usize) -> bool {
    let (height, width) = (problem.shape.height as i32, problem.shape.width as i32);
    let (down, right) =
        (to as i32 / width - from as i32 / width, to as i32 % width - from as i32 % width);
    let lands = |a: i32, b: i32| {
        if problem.wraps {
            (a - down) % height == 0 && (b - right) % width == 0
        } else {
            (a, b) == (down, right)
        }
    };
    problem.piece.patterns().iter().any(|pattern| {
        pattern.steps().iter().any(|(a, b)| {
            (1..=if pattern.rides { 30 } else { 1 }).any(|times| lands(a * times, b * times))
        })
    })
}

/// Every placement, as a set of bits.
fn plainly(problem: &Problem) -> Vec<u32> {
    let mut sets = vec![0u32];
    for cell in problem.shape.cells() {
        let enemies: u32 = (0..cell)
            .filter(|&other| is_attack(problem, cell, other))
            .map(|other| 1 << other)
            .sum();
        sets.extend(
            sets.clone().into_iter().filter(|set| set & enemies == 0).map(|set| set | 1 << cell),
        );
    }
    let is_kept = |set: u32, map: &Vec<usize>| {
        (0..map.len()).all(|cell| set >> cell & 1 == set >> map[cell] & 1)
    };
    sets.retain(|&set| {
        problem.given.iter().all(|cell| set >> cell & 1 == 1)
            && problem.symmetries.iter().all(|map| is_kept(set, map))
    });
    sets.sort_unstable();
    sets
}

fn random_problem(random: &mut Random) -> Problem {
    let pieces = [
        Piece::queen(),
        Piece::rook(),
        Piece::bishop(),
        Piece::king(),
        Piece::knight(),
        Piece::rider(1, 2),
        Piece::rider(0, 2),
        Piece::leaper(1, 1),
        Piece::rook().union(&Piece::knight()),
    ];
    let height = 1 + random.below(4);
    let mut shape =
        Shape::rectangle(height, if random.below(2) == 0 { height } else { 1 + random.below(5) });
    let mut maps = shape.symmetries();
    maps.retain(|(symmetry, _)| {
        *symmetry != Symmetry::Identity.isometry() && random.below(12) == 0
    });
    let holes = random.below(3) * 2;
    shape.present.iter_mut().for_each(|present| *present = random.below(10) >= holes);
    Problem {
        given: shape.cells().filter(|_| random.below(25) == 0).collect(),
        shape,
        piece: pieces[random.below(pieces.len())].clone(),
        wraps: random.below(4) == 0,
        symmetries: maps.into_iter().map(|(_, map)| map).collect(),
    }
}

#[test]
fn every_method_agrees_with_trying_all_subsets() -> Stoppable<()> {
    let (mut random, budget) = (Random::new(5), &Budget::default());
    let as_set = |cells: Vec<usize>| cells.into_iter().map(|cell| 1u32 << cell).sum::<u32>();
    for _ in 0..1500 {
        let problem = random_problem(&mut random);
        let all = plainly(&problem);
        let most = all.iter().map(|set| set.count_ones() as usize).max();
        assert_eq!(problem.most(budget)?, most, "{problem:?}");
        for pieces in 0..most.unwrap_or(0) + 2 {
            let expected: Vec<_> =
                all.iter().copied().filter(|set| set.count_ones() as usize == pieces).collect();
            let (mut placements, mut listed) = (problem.list(pieces, budget)?, Vec::new());
            while let Some(cells) = placements.next(budget)? {
                listed.push(as_set(cells));
            }
            listed.sort_unstable();
            assert_eq!(listed, expected, "{pieces} in {problem:?}");
            let found = problem.find(pieces, budget)?.map(as_set);
            assert!(
                found.map_or(expected.is_empty(), |set| expected.contains(&set)),
                "{pieces} in {problem:?}"
            );
            let of = 1 + random.below(3);
            let shares = (0..of)
                .map(|index| Ok(problem.count(pieces, Share { index, of }, budget)?.count()));
            assert_eq!(
                shares.sum::<Stoppable<BigUint>>()?,
                expected.len().into(),
                "{pieces} in {problem:?}"
            );
            if let Some((instance, missing)) = problem.instance_for(pieces, budget)? {
                let swept = problem.swept(instance.clone(), missing, budget)?;
                let mut by_diagram = swept.list().with_head_start(0);
                let mut listed = Vec::new();
                while let Some(elements) = by_diagram.next(budget)? {
                    listed.push(as_set(swept.cells(&elements)));
                }
                listed.sort_unstable();
                assert_eq!(listed, expected, "{pieces} in {problem:?}");
                let frontier = Frontier::new(&instance, budget)?;
                assert_eq!(
                    frontier.count(missing, budget)?,
                    expected.len().into(),
                    "{pieces} in {problem:?}"
                );
                assert_eq!(Some(frontier.most(budget)? + pieces - missing), most, "{problem:?}");
            }
        }
    }
    Ok(())
}
