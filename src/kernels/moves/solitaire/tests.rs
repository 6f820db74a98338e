use std::collections::BTreeSet;
use std::time::Duration;

use super::*;
use crate::limits::{Limits, Stop};
use crate::math::grid::Shape;
use crate::math::random::Random;

/// Rows are parted by `/`. The goal is one peg on the given hole, or else anywhere.
pub(super) fn figure(picture: &str, finish: Option<usize>) -> Game {
    let marks: Vec<char> = picture.chars().filter(|&mark| mark != '/').collect();
    let height = picture.split('/').count();
    let shape =
        Shape::new(height, marks.len() / height, marks.iter().map(|&mark| mark != '#').collect());
    let layout = Layout::new(shape, Rule::default());
    let finishes = (0..layout.holes()).filter(|&hole| finish.is_none_or(|finish| finish == hole));
    let goals = finishes.map(|hole| layout.lone_peg(hole)).collect();
    Game { start: layout.cells.iter().map(|&cell| marks[cell] == 'o').collect(), goals, layout }
}

fn all_games(
    game: &Game,
    position: &Position,
    played: &mut Vec<usize>,
    found: &mut BTreeSet<Vec<usize>>,
) {
    if game.goals.contains(position) {
        found.insert(played.clone());
    }
    for (number, jump) in
        game.layout.jumps.iter().enumerate().filter(|(_, jump)| jump.is_legal(position))
    {
        played.push(number);
        all_games(game, &jump.after(position), played, found);
        played.pop();
    }
}

/// A few pegs grown backwards from a goal, and sometimes then spoiled.
fn random_game(random: &mut Random) -> Game {
    let side = [4, 5, 5, 9][random.below(4)];
    let present =
        (0..side * side).map(|cell| side != 5 || cell == 0 || random.below(9) > 0).collect();
    let steps = [(0, 1), (1, 0), (1, 1)][..2 + random.below(4) / 3].to_vec();
    let layout = Layout::new(
        Shape::new(side, side, present),
        Rule { order: 1 + random.below(6) / 5, steps },
    );
    let mut goal = layout.lone_peg(if random.below(2) == 0 {
        layout.holes() / 2
    } else {
        random.below(layout.holes())
    });
    goal[0] |= random.below(4) == 0;
    let mut holes: Position = goal.iter().map(|peg| !peg).collect();
    for _ in 0..random.below(8) {
        let legal: Vec<_> = layout.jumps.iter().filter(|jump| jump.is_legal(&holes)).collect();
        if !legal.is_empty() {
            holes = legal[random.below(legal.len())].after(&holes);
        }
    }
    match random.below(5) {
        0 => holes[random.below(layout.holes())] ^= true,
        1 | 2 if !layout.jumps.is_empty() => {
            holes = layout.jumps[random.below(layout.jumps.len())].after(&holes)
        }
        _ => {}
    }
    let anywhere = random.below(4) == 0 && side < 9;
    let goals = if anywhere {
        (0..layout.holes()).map(|hole| layout.lone_peg(hole)).collect()
    } else {
        vec![goal]
    };
    Game { start: holes.iter().map(|hole| !hole).collect(), goals, layout }
}

#[test]
fn every_engine_agrees_with_trying_all_games() {
    let (mut random, budget, mut possible) = (Random::new(1), Budget::default(), 0);
    for _ in 0..250 {
        let (game, mut all) = (random_game(&mut random), BTreeSet::new());
        all_games(&game, &game.start, &mut Vec::new(), &mut all);
        possible += usize::from(!all.is_empty());
        assert_eq!(game.count(&budget).unwrap(), all.len().into());
        let mut listed: Vec<_> = game.list(&budget).unwrap().map(Result::unwrap).collect();
        listed.sort();
        assert!(listed.iter().eq(&all));
        let ends = |map: &Vec<usize>, jumps: &Vec<usize>| -> Vec<_> {
            jumps
                .iter()
                .map(|&jump| &game.layout.jumps[jump])
                .map(|jump| (map[jump.from], map[jump.to]))
                .collect()
        };
        let maps = game.symmetries();
        let classes: BTreeSet<_> =
            all.iter().map(|jumps| maps.iter().map(|map| ends(map, jumps)).min()).collect();
        assert_eq!(game.count_classes(&budget).unwrap(), classes.len().into());
    }
    assert!((80..200).contains(&possible), "{possible}");
}

#[test]
fn the_balance_never_refutes_a_game_and_its_numbers_can_be_ordered() {
    let (mut random, budget, mut ordered) = (Random::new(2), Budget::default(), 0);
    let is_suitable = |game: &Game| game.goals.len() == 1 && game.layout.holes() <= 25;
    for game in std::iter::repeat_with(|| random_game(&mut random)).filter(is_suitable).take(60) {
        let mut all = BTreeSet::new();
        all_games(&game, &game.start, &mut Vec::new(), &mut all);
        let sifted = balance::screen_goals(&mut game.clone(), &budget).unwrap();
        assert!(all.is_empty() || sifted.refuted.is_empty());
        for jumps in sifted
            .open
            .iter()
            .filter_map(|case| ordering::search(&game.layout.jumps, case, 2, &budget).unwrap())
        {
            assert!(all.contains(&jumps));
            ordered += 1;
        }
    }
    assert!(ordered > 15, "{ordered}");
}

#[test]
fn reduction_gives_the_known_numbers_of_classes() {
    for (order, classes) in [(1, 16), (2, 512)] {
        let (rule, side, budget) =
            (Rule { order, ..Rule::default() }, order + 1, Budget::default());
        // Such a step adds no congruence, so it changes nothing but the way that the fewest pegs
        // are found.
        let searched = Rule { order, steps: vec![(0, 1), (1, 0), (1, order as i32 + 2)] };
        let reduced = |rule, pegs: usize| {
            reduce(&Shape::rectangle(side, side), |cell| pegs >> cell & 1 == 1, rule, &budget)
        };
        let all: Vec<_> =
            (0..1 << (side * side)).map(|pegs| reduced(&rule, pegs).unwrap()).collect();
        assert_eq!(all.iter().map(|class| &class.square).collect::<BTreeSet<_>>().len(), classes);
        assert_eq!(all.iter().filter(|class| class.fewest_pegs == 1).count(), (order + 2).pow(2));
        for pegs in [0, 7, 9, 11] {
            assert_eq!(reduced(&searched, pegs).unwrap().fewest_pegs, all[pegs].fewest_pegs);
        }
    }
}

#[test]
fn every_engine_stops_at_the_time_limit() {
    let budget = Budget::new(Limits { time: Some(Duration::from_millis(30)), memory: None });
    let mut game = figure(&vec!["o".repeat(21); 21].join("/"), None);
    game.start[220] = false;
    let engines: [&dyn Fn() -> Option<Stop>; 3] = [
        &|| game.list(&budget).map_or_else(Some, |mut games| games.find_map(Result::err)),
        &|| game.count(&budget).err(),
        &|| {
            reduce(&game.layout.shape, |_| true, &Rule { order: 45, ..Rule::default() }, &budget)
                .err()
        },
    ];
    for engine in engines {
        budget.restart();
        assert_eq!(engine(), Some(Stop::Timeout));
    }
}

#[test]
fn exploring_by_classes_agrees_with_a_plain_search() {
    let mut random = Random::new(7);
    let symmetric = ["#ooo#/ooooo/oo.oo/ooooo/#ooo#", "oooo/o..o/o..o/oooo", "oo.oo", "."];
    let figures = symmetric.map(|picture| figure(picture, None));
    for game in figures.into_iter().chain((0..100).map(|_| random_game(&mut random))) {
        let mut layers = vec![BTreeSet::from([game.start.clone()])];
        loop {
            let mut next = BTreeSet::new();
            for position in &layers[layers.len() - 1] {
                let legal = game.layout.jumps.iter().filter(|jump| jump.is_legal(position));
                next.extend(legal.map(|jump| jump.after(position)));
            }
            if next.is_empty() {
                break;
            }
            layers.push(next);
        }
        let mut explored = game.explore(&Budget::default()).unwrap();
        assert!(layers.iter().map(|layer| layer.len() as u64).eq(explored.layers));
        explored.farthest.sort();
        assert!(explored.farthest.iter().eq(&layers[layers.len() - 1]));
    }
}
