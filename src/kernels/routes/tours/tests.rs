//! Each named method follows its rule, and does not merely give some tour.

use super::joining::{border_circuits, mirrored_circuits};
use super::repair::Change;
use super::*;
use crate::math::grid::Shape;
use crate::math::piece::Piece;

fn knight(height: usize, width: usize, ends: Ends) -> Tours {
    let shape = Shape::rectangle(height, width);
    Tours::new(Graph::of_moves(&shape, &Piece::knight(), &Budget::default()).unwrap(), ends, None)
}

fn from(start: u32) -> Ends {
    Ends { start: Some(start), ..Ends::default() }
}

fn found_by(tours: &Tours, method: Method) -> Vec<u32> {
    let Ok(Outcome::Found(walk)) = tours.solve_by(method, &Budget::default()) else {
        panic!("{method:?} finds no tour for {:?}", tours.ends)
    };
    walk.vertices(&tours.graph).collect()
}

fn free_neighbors(tours: &Tours, path: &[u32], vertex: u32) -> Vec<u32> {
    let neighbors = tours.adjacency.neighbors(vertex as usize).map(|next| next as u32);
    neighbors.filter(|next| !path.contains(next)).collect()
}

/// Whether every move goes to a free vertex with the fewest free neighbors.
fn follows_warnsdorff(tours: &Tours, tour: &[u32]) -> bool {
    (1..tours.graph.order).all(|done| {
        let ways_on = |vertex: u32| free_neighbors(tours, &tour[..done], vertex).len();
        let candidates = free_neighbors(tours, &tour[..done], tour[done - 1]);
        candidates.contains(&tour[done])
            && candidates.iter().all(|&other| ways_on(tour[done]) <= ways_on(other))
    })
}

#[test]
fn warnsdorff_always_goes_where_there_are_fewest_ways_on() {
    let starts = (0..64).map(|start| knight(8, 8, from(start)));
    for tours in starts.chain([knight(8, 8, Ends::CLOSED), knight(7, 12, Ends::default())]) {
        assert!(follows_warnsdorff(&tours, &found_by(&tours, Method::Warnsdorff)));
    }
}

#[test]
fn euler_goes_on_at_random_and_reverses_a_tail_only_when_stuck() {
    let mut reversals = 0;
    for start in 0..64 {
        let tours = knight(8, 8, from(start));
        let mut changes = Vec::new();
        for seed in 0.. {
            changes.clear();
            let observe = |change| changes.push(change);
            let budget = Budget::default();
            if Repair::run_observed(&tours, Opening::Random, seed, &budget, observe)
                .unwrap()
                .is_some()
            {
                break;
            }
        }
        let mut path = vec![start];
        for &change in &changes[1..] {
            let end = path[path.len() - 1];
            let free = free_neighbors(&tours, &path, end);
            match change {
                Change::Add(next) => {
                    assert!(free.contains(&next));
                    path.push(next);
                }
                Change::ReverseAfter(pivot) => {
                    assert!(free.is_empty() && free_neighbors(&tours, &[], end).contains(&pivot));
                    let place = path.iter().position(|&vertex| vertex == pivot).unwrap();
                    path[place + 1..].reverse();
                    reversals += 1;
                }
            }
        }
        assert_eq!(path, found_by(&tours, Method::Euler));
        assert!(!follows_warnsdorff(&tours, &path));
    }
    assert!(reversals > 64);
}

/// How many moves of a tour are not among some others.
fn moves_outside(tour: &[u32], moves: &[[u32; 2]]) -> usize {
    let is_among = |pair: &[u32]| moves.iter().any(|it| it == pair || *it == [pair[1], pair[0]]);
    tour.windows(2).filter(|pair| !is_among(pair)).count()
}

/// Closed, open, and between some pairs of cells, where the colors allow a tour.
fn with_various_ends(height: usize, width: usize) -> impl Iterator<Item = Tours> {
    let cells = (height * width) as u32;
    let pairs = (1..cells).step_by(3).flat_map(move |end| {
        let starts = [0, end - 1, (end + 1) % cells, (7 * end + 5) % cells];
        starts.map(|start| Ends::between(start, end))
    });
    let ends = [Ends::CLOSED, Ends::default()].into_iter().chain(pairs);
    let distinct = ends.filter(|ends| ends.start.is_none() || ends.start != ends.end);
    distinct.map(move |ends| knight(height, width, ends)).filter(|it| it.plain_obstacle().is_none())
}

#[test]
fn moon_keeps_to_the_circuits_of_the_borders() {
    for side in [6, 7, 9, 10, 11, 12, 20] {
        for tours in with_various_ends(side, side) {
            let circuits = border_circuits(&tours, side);
            // Only a center of one or four cells, or the middle of one of nine, is left out.
            assert_eq!(circuits.len(), side * side - [0, 1, 4, 1][side % 4]);
            let strays = moves_outside(&found_by(&tours, Method::Moon(side)), &circuits);
            assert!(strays <= 3 * side, "{strays} on {side}, for {:?}", tours.ends);
        }
    }
}

#[test]
fn vandermonde_joins_circuits_that_both_mirrors_keep() {
    for (height, width) in [(6, 6), (8, 8), (6, 10), (12, 12)] {
        for tours in with_various_ends(height, width) {
            let tour = found_by(&tours, Method::Vandermonde(height, width));
            let drawn = |seed| mirrored_circuits(&tours, (height, width), seed, &Budget::default());
            let circuits = (0..64).filter_map(|seed| drawn(seed).unwrap());
            let circuits = circuits.min_by_key(|it| moves_outside(&tour, it)).unwrap();
            let most_strays = if tours.ends.end.is_some() { 16 } else { 6 };
            assert!(moves_outside(&tour, &circuits) <= most_strays, "{:?}", tours.ends);
            let width = width as u32;
            let mirrored = |cell: u32| cell - cell % width + (width - 1 - cell % width);
            let turned = |cell: u32| tours.graph.order as u32 - 1 - cell;
            for images in circuits.iter().map(|edge| [edge.map(mirrored), edge.map(turned)]) {
                assert!(images.iter().all(|image| moves_outside(image, &circuits) == 0));
            }
        }
    }
}

#[test]
fn a_method_that_sticks_gives_up_and_proves_nothing() {
    let tours = knight(4, 30, Ends::default());
    let budget = &Budget::default();
    assert_eq!(tours.solve_by(Method::Warnsdorff, budget), Ok(Outcome::GaveUp));
    assert!(tours.solve(budget).unwrap().is_some());
}
