//! Each named method follows its rule, and does not merely give some tour.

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

/// Whether every move goes to a free vertex with the fewest free neighbours.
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

#[test]
fn a_method_that_sticks_gives_up_and_proves_nothing() {
    let tours = knight(4, 30, Ends::default());
    let budget = &Budget::default();
    assert_eq!(tours.solve_by(Method::Warnsdorff, budget), Ok(Outcome::GaveUp));
    assert!(tours.solve(budget).unwrap().is_some());
}
