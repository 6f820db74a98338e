use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};

use super::estimates::Estimates;
use super::patterns::Patterns;
use super::walker::Walker;
use super::*;
use crate::limits::{Budget, Limits, Stop};
use crate::math::grid::Shape;
use crate::math::random::Random;

fn site(picture: &str) -> Site {
    let (height, present) = (picture.split('/').count(), picture.replace('/', ""));
    Site::new(Shape::new(
        height,
        present.len() / height,
        present.chars().map(|mark| mark == '.').collect(),
    ))
}

/// The distance and the number of shortest routes from the goal to all that it reaches.
fn census(site: &Site, goal: &[Label]) -> FxHashMap<Vec<Label>, (usize, u64)> {
    let mut known = FxHashMap::from_iter([(goal.to_vec(), (0, 1))]);
    let mut queue = VecDeque::from([goal.to_vec()]);
    while let Some(labels) = queue.pop_front() {
        let (distance, routes) = known[&labels];
        for gap in (0..labels.len()).filter(|&cell| labels[cell] == GAP) {
            for &from in site.neighbors[gap].iter().filter(|&&from| labels[from] != GAP) {
                let mut moved = labels.clone();
                moved.swap(gap, from);
                let entry = known.entry(moved.clone()).or_insert_with(|| {
                    queue.push_back(moved);
                    (distance + 1, 0)
                });
                if entry.0 == distance + 1 {
                    entry.1 += routes;
                }
            }
        }
    }
    known
}

fn is_solution(taquin: &Taquin, slides: &[Slide]) -> bool {
    let mut labels = taquin.start.clone();
    for &Slide { from, to } in slides {
        if labels[from] == GAP || labels[to] != GAP || !taquin.site.neighbors[to].contains(&from) {
            return false;
        }
        labels.swap(from, to);
    }
    labels == taquin.goal
}

fn is_quickly_solved(taquin: &Taquin) -> bool {
    let outcome = taquin.quick(&Budget::default()).unwrap();
    outcome.map(|slides| is_solution(taquin, &slides)) == Outcome::Found(true)
}

/// Checks each way to ask for shortest solutions against a distance and a number of routes.
fn assert_shortest(taquin: &Taquin, expected: Option<&(usize, u64)>) {
    let budget = &Budget::default();
    let (distance, routes) = expected.copied().unwrap_or((0, 0));
    let is_best = |slides: &Vec<Slide>| slides.len() == distance && is_solution(taquin, slides);
    let one = taquin.shortest(Want::One, budget).unwrap().next().transpose().unwrap();
    assert_eq!(one.as_ref().map(is_best), expected.map(|_| true));
    let shares = (0..3).map(|index| taquin.count(Share { index, of: 3 }, budget).unwrap().count());
    assert_eq!(shares.sum::<BigUint>(), routes.into());
    let all = taquin.shortest(Want::All, budget).unwrap();
    let listed: Vec<_> = all.take(500).map(Result::unwrap).collect();
    assert!(listed.iter().all(is_best));
    let cells = |slides: &Vec<Slide>| slides.iter().map(|s| (s.from, s.to)).collect::<Vec<_>>();
    assert_eq!(listed.iter().map(cells).collect::<BTreeSet<_>>().len() as u64, routes.min(500));
}

/// The same for a taquin of one gap, with the proof and the quick method too.
fn assert_every_engine(taquin: &Taquin, expected: Option<&(usize, u64)>) {
    assert_eq!(taquin.obstacle().is_none(), expected.is_some());
    assert_eq!(is_quickly_solved(taquin), expected.is_some());
    assert_shortest(taquin, expected);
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
    let mut random = Random::new(1);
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
            assert_every_engine(&taquin, known.get(&taquin.start));
        }
    }
}

/// With a barrier on about one side in `odds`.
fn with_random_barriers(site: Site, odds: usize, random: &mut Random) -> Site {
    let sides = (0..site.area()).flat_map(|a| site.neighbors[a].iter().map(move |&b| [a, b]));
    let barred = sides.filter(|&[a, b]| a < b && random.below(odds) == 0);
    let barriers: Vec<_> = barred.map(|pair| pair.map(|cell| site.places[cell])).collect();
    site.with_barriers(&barriers)
}

#[test]
fn barriers_agree_with_a_census() {
    let mut random = Random::new(8);
    for round in 0..60 {
        let shape = [".../...", "..../....", ".../.../...", ".../.../..#"][round % 4];
        let site = with_random_barriers(site(shape), 5, &mut random);
        let goal = shuffled(&site, [99, 99, 3][round % 3], &mut random);
        let known = census(&site, &goal);
        let reachable = known.keys().step_by(known.len() / 3 + 1).cloned();
        let mut start = goal.clone();
        let others = (0..4).map(|_| {
            random.shuffle(&mut start);
            start.clone()
        });
        for start in reachable.chain(others) {
            let taquin = Taquin { site: site.clone(), start, goal: goal.clone() };
            assert_every_engine(&taquin, known.get(&taquin.start));
        }
    }
}

#[test]
fn the_quick_method_goes_round_barriers() {
    let mut random = Random::new(9);
    for round in 0..400 {
        let shape = Shape::rectangle(2 + random.below(6), 3 + random.below(6));
        let site = with_random_barriers(Site::new(shape), 3 + round % 4, &mut random);
        assert_quickly_solved(site, [5, 999, 999][round % 3], &mut random);
    }
}

#[test]
fn several_gaps_agree_with_a_census() {
    let budget = &Budget::default();
    let mut random = Random::new(6);
    for shape in [".../...", ".../.#./...", "..#./..#.", ".....", "#.#/.../#.#", ".../.../.##"] {
        for (gaps, kinds) in [(2, 2), (2, 99), (3, 3), (4, 99)] {
            let site = site(shape);
            let tiles = (0..site.area() - gaps).map(|tile| (tile % kinds + 1) as Label);
            let mut goal: Vec<_> = tiles.chain(vec![GAP; gaps]).collect();
            random.shuffle(&mut goal);
            let known = census(&site, &goal);
            for _ in 0..12 {
                let mut start = goal.clone();
                random.shuffle(&mut start);
                let taquin = Taquin { site: site.clone(), start, goal: goal.clone() };
                assert_shortest(&taquin, known.get(&taquin.start));
                let quick = taquin.quick(budget).unwrap();
                assert!(quick == Outcome::GaveUp || is_quickly_solved(&taquin));
            }
        }
    }
}

#[test]
fn estimates_of_alike_tiles_never_overestimate() {
    let mut random = Random::new(7);
    for (shape, kinds) in [(".../.../...", 3), ("..../....", 2), (".../.../..#", 6)] {
        let site = site(shape);
        let goal = shuffled(&site, kinds, &mut random);
        let known = census(&site, &goal);
        let taquin = Taquin { site, start: goal.clone(), goal };
        for most_entries in [1, 1000, 1 << 20] {
            let estimates = Estimates::new(&taquin, most_entries, &Budget::default()).unwrap();
            for (labels, &(distance, _)) in &known {
                let estimate = estimates.of(labels).unwrap() as usize;
                // One table of every tile is exact.
                let least = if most_entries == 1 << 20 { distance } else { distance.min(1) };
                assert!((least..=distance).contains(&estimate), "{labels:?}");
            }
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
    assert!(is_quickly_solved(&taquin));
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
            Site::new(Shape::new(height, width, present)),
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
            Site::new(Shape::new(height, width, present)),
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
        assert_quickly_solved(Site::new(Shape::new(height, width, present)), 999, &mut random);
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
        &|| small.shortest(Want::One, &budget).err(),
        &|| Patterns::build(&small.site, &small.goal, 4, &budget).err(),
        &|| large.quick(&budget).err(),
    ];
    for engine in engines {
        budget.restart();
        assert_eq!(engine(), Some(Stop::Timeout));
    }
}
