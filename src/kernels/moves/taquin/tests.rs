use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};

use super::patterns::Patterns;
use super::walker::Walker;
use super::*;
use crate::limits::{Budget, Limits, Stop};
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
    let (mut known, mut queue) =
        (FxHashMap::from_iter([(goal.to_vec(), (0, 1))]), vec![goal.to_vec()]);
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
    labels == taquin.goal
        && path.windows(2).all(|pair| taquin.site.neighbors[pair[0]].contains(&pair[1]))
}

/// Tiles of at most `kinds` kinds, and a gap.
fn shuffled(site: &Site, kinds: usize, random: &mut Random) -> Vec<Label> {
    let mut labels: Vec<Label> =
        (0..site.area() - 1).map(|tile| (tile % kinds + 1) as Label).chain([GAP]).collect();
    random.shuffle(&mut labels);
    labels
}

#[test]
fn every_engine_agrees_with_a_census_of_small_shapes() {
    let (mut random, budget) = (Random::new(1), Budget::default());
    let shapes = [
        "../..",
        ".../...",
        ".../.#./...",
        "..#/.../#..",
        ".../.../.##",
        "..#../.....",
        "..#./..#.",
        "....",
        ".",
    ];
    for (site, kinds) in
        shapes.into_iter().flat_map(|shape| [2, 4, 99].map(|kinds| (site(shape), kinds)))
    {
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
            assert!(
                listed.iter().all(|route| route.len() == distance && is_solution(&taquin, route))
            );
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
    for (shape, kinds) in
        [(".../.../..#", 99), (".../.../...", 3), ("..../....", 4), ("..#../.....", 5)]
    {
        let site = site(shape);
        for size in 1..=4 {
            let goal = shuffled(&site, kinds, &mut random);
            let (patterns, known) =
                (Patterns::build(&site, &goal, size, &budget).unwrap(), census(&site, &goal));
            for (start, &(distance, _)) in known.iter().take(300) {
                let taquin =
                    Taquin { site: site.clone(), start: start.clone(), goal: goal.clone() };
                let estimate = Walker::new(&taquin, patterns.clone()).bound as usize;
                assert!(estimate <= distance && (estimate == 0) == (distance == 0));
            }
        }
    }
}

/// The fewest moves of some tiles that bring them home, for each placing of them, by a plain search
/// from the goal.
fn plain_table(site: &Site, gap: usize, homes: &[usize]) -> FxHashMap<Vec<usize>, u8> {
    let (mut costs, mut seen) = (FxHashMap::default(), FxHashSet::default());
    let mut queue = VecDeque::from([(homes.to_vec(), gap, 0)]);
    while let Some((cells, gap, cost)) = queue.pop_front() {
        if !seen.insert((cells.clone(), gap)) {
            continue;
        }
        for &to in &site.neighbors[gap] {
            let moved: Vec<usize> =
                cells.iter().map(|&cell| if cell == to { gap } else { cell }).collect();
            if moved == cells {
                queue.push_front((moved, to, cost))
            } else {
                queue.push_back((moved, to, cost + 1))
            }
        }
        costs.entry(cells).or_insert(cost);
    }
    costs
}

#[test]
fn tables_of_each_width_agree_with_a_plain_search() {
    let (mut random, budget) = (Random::new(4), Budget::default());
    let [square, oblong, widest] =
        [(4, 4), (3, 11), (8, 8)].map(|(rows, columns)| Shape::rectangle(rows, columns));
    let ragged = site("...../.#.../...#./##...").shape;
    for (shape, tiles) in
        [(site("..#/.../...").shape, 5), (square, 3), (ragged, 3), (oblong, 2), (widest, 2)]
    {
        let site = Site::new(shape);
        let goal = shuffled(&site, 99, &mut random);
        let group: Vec<usize> =
            (0..site.area()).rev().filter(|&cell| goal[cell] != GAP).take(tiles).collect();
        let mut costs = vec![0; site.area().pow(tiles as u32)];
        table::fill(&site, &goal, &group, &mut costs, &budget).unwrap();
        for (cells, cost) in plain_table(&site, gap_of(&goal), &group) {
            assert_eq!(
                costs[cells.iter().rfold(0, |index, cell| index * site.area() + cell)],
                cost
            );
        }
    }
}

fn assert_quickly_solved(site: Site, kinds: usize, random: &mut Random) {
    let goal = shuffled(&site, kinds, random);
    let (mut start, mut gap) = (goal.clone(), gap_of(&goal));
    for _ in 0..5000 {
        let to = site.neighbors[gap].get(random.below(4)).copied().unwrap_or(gap);
        start.swap(std::mem::replace(&mut gap, to), to);
    }
    let taquin = Taquin { site, start, goal };
    assert_eq!(taquin.obstacle(), None);
    assert!(is_solution(&taquin, &taquin.quick(&Budget::default()).unwrap().unwrap()));
}

#[test]
fn the_quick_method_solves_large_and_ragged_shapes() {
    let mut random = Random::new(3);
    for round in 0..150 {
        let (height, width) = (2 + random.below(9), 2 + random.below(9));
        let present = (0..height * width)
            .map(|cell| cell == 0 || round % 3 == 0 || random.below(7) > 0)
            .collect();
        assert_quickly_solved(
            Site::new(Shape { height, width, present }),
            [5, 999][round % 2],
            &mut random,
        );
    }
}

#[test]
fn the_quick_method_solves_shapes_without_a_square() {
    let mut random = Random::new(5);
    for round in 0..300 {
        let (height, width) = (3 + random.below(8), 3 + random.below(8));
        let mut present = vec![true; height * width];
        for corner in (0..(height - 1) * width).filter(|corner| corner % width + 1 < width) {
            let square = [corner + width + 1, corner + width, corner + 1, corner];
            if square.iter().all(|&cell| present[cell]) {
                present[square[if random.below(6) > 0 { 0 } else { random.below(4) }]] = false;
            }
        }
        assert_quickly_solved(
            Site::new(Shape { height, width, present }),
            [5, 999][round % 2],
            &mut random,
        );
    }
    // Two rings of every proportion, side by side.
    for (height, left, right) in
        (3..7).flat_map(|height| (0..16).map(move |k| (height, 2 + k / 4, 2 + k % 4)))
    {
        let width = left + right + 1;
        let is_wall = |row: usize, column: usize| {
            ![0, height - 1].contains(&row) && ![0, left, width - 1].contains(&column)
        };
        let present =
            (0..height * width).map(|cell| !is_wall(cell / width, cell % width)).collect();
        assert_quickly_solved(Site::new(Shape { height, width, present }), 999, &mut random);
    }
}

#[test]
fn every_engine_stops_at_the_time_limit() {
    let budget = Budget::new(Limits { time: Some(Duration::from_millis(30)), memory: None });
    let half_turned = |side: usize| {
        let goal: Vec<Label> = (0..side * side).map(|tile| tile as Label).collect();
        Taquin {
            site: Site::new(Shape::rectangle(side, side)),
            start: goal.iter().rev().copied().collect(),
            goal,
        }
    };
    let (small, large) = (half_turned(8), half_turned(200));
    let engines: [&dyn Fn() -> Option<Stop>; 3] = [
        &|| small.shortest(&budget).err(),
        &|| Patterns::build(&small.site, &small.goal, 4, &budget).err(),
        &|| large.quick(&budget).err(),
    ];
    for engine in engines {
        budget.restart();
        assert_eq!(engine(), Some(Stop::Timeout));
    }
}
