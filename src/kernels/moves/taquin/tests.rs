use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::patterns::Patterns;
use super::walker::Walker;
use super::*;
use crate::math::budget::Budget;
use crate::math::grid::Shape;
use crate::math::random::Random;

fn site(picture: &str) -> Site {
    let (height, present) = (picture.split('/').count(), picture.replace('/', ""));
    Site::new(Shape {
        height,
        width: present.len() / height,
        present: present.chars().map(|mark| mark == '.').collect(),
    })
}

/// The distance and the number of shortest routes from the goal to all that it reaches.
fn census(site: &Site, goal: &[Label]) -> FxHashMap<Vec<Label>, (usize, u64)> {
    let (mut known, mut queue) = (FxHashMap::from_iter([(goal.to_vec(), (0, 1))]), vec![goal.to_vec()]);
    let mut next = 0;
    while let Some(labels) = queue.get(next).cloned() {
        let ((distance, routes), gap) = (known[&labels], gap_of(&labels));
        for &to in &site.neighbors[gap] {
            let mut moved = labels.clone();
            moved.swap(gap, to);
            let entry = known.entry(moved.clone()).or_insert_with(|| {
                queue.push(moved);
                (distance + 1, 0)
            });
            entry.1 += if entry.0 == distance + 1 { routes } else { 0 };
        }
        next += 1;
    }
    known
}

fn is_solution(taquin: &Taquin, route: &[usize]) -> bool {
    let (mut labels, path) = (taquin.start.clone(), [&[gap_of(&taquin.start)], route].concat());
    slide_along(&mut labels, &path);
    labels == taquin.goal && path.windows(2).all(|pair| taquin.site.neighbors[pair[0]].contains(&pair[1]))
}

/// Tiles of at most `kinds` kinds, and a gap.
fn shuffled(site: &Site, kinds: usize, random: &mut Random) -> Vec<Label> {
    let mut labels: Vec<Label> = (0..site.area() - 1).map(|tile| (tile % kinds + 1) as Label).chain([GAP]).collect();
    random.shuffle(&mut labels);
    labels
}

#[test]
fn every_engine_agrees_with_a_census_of_small_shapes() {
    let (mut random, budget) = (Random::new(1), Budget::default());
    let shapes =
        ["../..", ".../...", ".../.#./...", "..#/.../#..", ".../.../.##", "..#../.....", "..#./..#.", "....", "."];
    for (site, kinds) in shapes.into_iter().flat_map(|shape| [2, 4, 99].map(|kinds| (site(shape), kinds))) {
        let goal = shuffled(&site, kinds, &mut random);
        let known = census(&site, &goal);
        let reachable = known.keys().step_by(known.len() / 8 + 1).cloned();
        for start in reachable.chain((0..60).map(|_| shuffled(&site, kinds, &mut random))) {
            let taquin = Taquin { site: site.clone(), start, goal: goal.clone() };
            assert_eq!(taquin.obstacle().is_none(), known.contains_key(&taquin.start));
            let Some(&(distance, routes)) = known.get(&taquin.start) else { continue };
            assert!(is_solution(&taquin, &taquin.quick(&budget).unwrap().unwrap()));
            let shortest = || taquin.shortest(&budget).unwrap().unwrap();
            let listed: Vec<_> = shortest().map(Result::unwrap).collect();
            assert!(listed.iter().all(|route| route.len() == distance && is_solution(&taquin, route)));
            assert_eq!(listed[0], shortest().first);
            assert_eq!(
                (listed.iter().collect::<BTreeSet<_>>().len() as u64, shortest().total().unwrap()),
                (routes, routes)
            );
        }
    }
}

#[test]
fn tables_never_overestimate() {
    let (mut random, budget) = (Random::new(2), Budget::default());
    for (shape, kinds) in [(".../.../..#", 99), (".../.../...", 3), ("..../....", 4), ("..#../.....", 5)] {
        let site = site(shape);
        for size in 1..=4 {
            let goal = shuffled(&site, kinds, &mut random);
            let (patterns, known) = (Patterns::build(&site, &goal, size, &budget).unwrap(), census(&site, &goal));
            for (start, &(distance, _)) in known.iter().take(300) {
                let taquin = Taquin { site: site.clone(), start: start.clone(), goal: goal.clone() };
                let estimate = Walker::new(&taquin, patterns.clone()).bound as usize;
                assert!(estimate <= distance && (estimate == 0) == (distance == 0));
            }
        }
    }
}

#[test]
fn the_quick_method_solves_large_and_ragged_shapes() {
    let (mut random, budget, mut solved) = (Random::new(3), Budget::default(), 0);
    for round in 0..150 {
        let (height, width) = (2 + random.below(9), 2 + random.below(9));
        let present = (0..height * width).map(|cell| cell == 0 || round % 3 == 0 || random.below(7) > 0).collect();
        let site = Site::new(Shape { height, width, present });
        let goal = shuffled(&site, [5, 999][round % 2], &mut random);
        let (mut start, mut gap) = (goal.clone(), gap_of(&goal));
        for _ in 0..5000 {
            let to = site.neighbors[gap].get(random.below(4)).copied().unwrap_or(gap);
            start.swap(std::mem::replace(&mut gap, to), to);
        }
        let taquin = Taquin { site, start, goal };
        assert_eq!(taquin.obstacle(), None);
        if let Some(route) = taquin.quick(&budget).unwrap() {
            assert!(is_solution(&taquin, &route));
            solved += 1;
        }
    }
    assert!(solved > 145, "{solved}");
}
