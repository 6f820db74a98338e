//! Every kind of puzzle is played to its end, and drawn at every step.

use super::canvas::Area;
use super::frame::{self, Status};
use crate::builtins;
use crate::interp::{Mode, Session};
use crate::limits::Budget;
use crate::math::random::Random;
use crate::play::{Action, Play, Spot, Standing};
use crate::puzzles::AnyPuzzle;
use crate::report::{Look, Origin, Result};
use crate::value::{Cx, FromValue, Host, Value};
use std::cmp::Ordering;

const TIC_TAC_TOE: &str =
    concat!(include_str!("../../../examples/puzzles/tic_tac_toe.rec"), "tic_tac_toe");

/// Each has a solution.
const PUZZLES: [&str; 31] = [
    "queens(6)",
    "place(knight, board(3))",
    "place(rook, board { R . . / . # . / . . . }, 3)",
    "sudoku(board { 1 . . . / . . 3 . / . 4 . . / . . . 2 })",
    "latin_square(board(3))",
    "magic_square(3)",
    "assign(board(2, 3), values: 0..1, rules: [b => sum(rows(b)[1]) == 2, b => b[2, 2] == 1])",
    "assign(board(1, 2), values: [none, \"x\"], rules: [b => b[1, 1] != b[1, 2]])",
    "assign({\"x\": 1..9, \"y\": 1..9}, rules: [v => v.x + v.y == 10], maximize: v => v.x * v.y)",
    "tiling(board(3, 4), polyominoes(2) + polyominoes(3), reuse: true)",
    "tiling(cartesian(1..2, repeat: 3), polycubes(2), reuse: true)",
    "tiling(board(3), polyominoes(3), fill: false)",
    "tiling(hexagonal(board(2, 3)), polyhexes(2), reuse: true)",
    "exact_cover(1..4, [[1, 2], [2, 3], [3, 4], [1]])",
    "chain(dominoes(2), closed: true)",
    "tour(board(3, 4))",
    "tour(graph { A -- B: 1, B -- C: 2, C -- A: 1, C -- D: 5, D -- A: 1 }, closed: true)",
    "trail(graph { A -- B, A -- B, B -- C, C -- C })",
    "maze(board { . . # / # . . / . . . }, [1, 1], [3, 1])",
    "maze(graph { A -> B, B -> C, A -> D }, \"A\", \"C\")",
    "taquin(board { 4 1 3 / 2 . 5 })",
    "taquin(board { 1 6 3 4 5 / 7 2 8 9 10 / 11 12 . 14 15 / 16 17 13 18 19 })",
    "taquin(board { 1 . 3 / 2 . . }, goal: board { 1 3 . / . 2 . })",
    "sliding(board { A A . / B . . / B C . }, board { . . . / . . . / . A A }, metric: \"move\")",
    "solitaire(hexagonal(board { . # # # # / o o # # # / o o o # # / o o o o # / o o o o o }))",
    "solitaire(board { o o . o . o }, metric: \"move\")",
    "jealous_couples(3)",
    "crossing([1, 1, 2], boat: 2, island: true)",
    "baguenaudier(4, fast: true)",
    "puzzle(start: 1, moves: n => ({\"加\": min(n + 1, 12), \"double\": min(2 * n, 12)}), goal: 10)",
    "puzzle(start: board { 1 2 / 3 . }, moves: b => [rotate(b), mirror(b)], \
     goal: board { . 3 / 2 1 })",
];

struct Silent;

impl Host for Silent {
    fn print(&mut self, _: &str) -> Result<()> {
        Ok(())
    }
}

fn playing(code: &str, test: impl FnOnce(Cx, &AnyPuzzle, &mut Play) -> Result<()>) {
    let mut session = Session::new(builtins::library(), Box::new(Silent), Budget::default());
    let result = session.run(Origin::Typed, code, Mode::Script).and_then(|value| {
        session.with_context(|cx| {
            let puzzle = AnyPuzzle::from_value(cx, value.unwrap())?;
            let mut play = Play::new(cx, puzzle.clone())?;
            test(cx, &puzzle, &mut play)
        })
    });
    result.unwrap_or_else(|error| panic!("{code}: {}", error.message));
}

/// The lines of the screen, and the spots that can be picked.
fn screen(play: &Play, look: Look, size: [usize; 2]) -> (Vec<String>, Vec<Spot>) {
    let scene = play.scene();
    let body = frame::body(play, &scene, None, look, size);
    let window = frame::scrolled(Area::default(), &body, None, size);
    let frame = frame::frame(play, &scene, &body, window, &Status { typed: None, notice: None });
    let spots = body.spots().map(|(spot, _)| spot);
    (frame.lines(look, size[0]), spots.collect())
}

fn settle(cx: Cx, play: &mut Play) -> Result<()> {
    while play.pending().is_some() {
        play.work(cx)?;
    }
    Ok(())
}

/// Does what the hint shows, by picks alone; a value, which has no spot, is typed.
fn follow_hint(cx: Cx, play: &mut Play) -> Result<()> {
    play.act(cx, Action::Hint)?;
    let (before, remark) = (play.answer(), play.remark().to_owned());
    let hinted = play.hinted().to_vec();
    assert!(!hinted.is_empty(), "{remark}");
    let forced = remark.split_once(" must be ").and_then(|(_, rest)| rest.split_once(", "));
    let tried = remark.split_once(" = ").and_then(|(_, rest)| rest.split_once('.'));
    if let (Some((value, _)), Spot::Place(place)) = (forced.or(tried), hinted[0]) {
        return play.act(cx, Action::Type(value, Some(place)));
    }
    let is_block = play.title().starts_with("sliding");
    for (number, &spot) in hinted.iter().enumerate() {
        let is_other_cell_of_block = is_block && number > 0 && number + 1 < hinted.len();
        if play.answer() == before && !is_other_cell_of_block {
            play.act(cx, Action::Pick(spot))?;
        }
    }
    if play.answer() == before {
        play.act(cx, Action::Pick(Spot::Button(0)))?;
    }
    assert!(play.answer() != before, "{remark} {}", play.remark());
    Ok(())
}

#[test]
fn hints_lead_to_an_answer_that_verify_accepts() {
    for code in PUZZLES {
        playing(code, |cx, puzzle, play| {
            for _ in 0..400 {
                settle(cx, play)?;
                if let Standing::Over(result, _) = play.standing() {
                    assert_eq!(result, Ordering::Greater, "{code}");
                    assert!(puzzle.fault(cx, &play.answer())?.is_none(), "{code}");
                    return Ok(());
                }
                assert_eq!(play.verdict(), None, "{code}");
                follow_hint(cx, play)?;
            }
            panic!("{code} is not solved");
        });
    }
}

#[test]
fn random_keys_break_nothing_and_undo_leads_back_to_the_start() {
    let mut random = Random::new(1883);
    for code in
        PUZZLES.into_iter().chain([TIC_TAC_TOE, "queens(0)", "baguenaudier(0)", "queens(3)"])
    {
        playing(code, |cx, _, play| {
            let start = play.answer();
            for _ in 0..80 {
                let size = [[80, 24], [1, 1], [30, 9], [200, 60]][random.below(4)];
                let (lines, spots) =
                    screen(play, [Look::Plain, Look::Colored][random.below(2)], size);
                assert!(lines.len() <= size[1].max(4), "{code}: {lines:#?}");
                match random.below(10) {
                    0 => play.act(cx, Action::Undo)?,
                    1 => play.act(cx, Action::Hint)?,
                    2 => play.act(
                        cx,
                        Action::Type(["1", "1 2", "", "b2", "1 1 2"][random.below(5)], None),
                    )?,
                    3 => _ = play.push(cx, [(0, 1), (1, 0), (0, -1), (-1, 0)][random.below(4)])?,
                    _ if spots.is_empty() => {}
                    _ => play.act(cx, Action::Pick(spots[random.below(spots.len())]))?,
                }
                settle(cx, play)?;
            }
            (0..80).for_each(|_| play.undo());
            assert!(play.answer() == start && play.moves_made() == 0, "{code}");
            Ok(())
        });
    }
}

#[test]
fn it_is_lost_just_when_no_solution_has_what_was_placed() {
    let mut random = Random::new(8);
    for code in ["queens(6)", "latin_square(board(3))", "magic_square(3)"] {
        playing(code, |cx, puzzle, play| {
            let all = Value::lazy(puzzle.solutions(Default::default())?);
            let all = crate::value::data::to_list(cx, &all)?;
            let mut verdicts = [0, 0];
            for _ in 0..120 {
                let (_, spots) = screen(play, Look::Plain, [80, 24]);
                play.act(cx, Action::Pick(spots[random.below(spots.len())]))?;
                settle(cx, play)?;
                let Value::Board(begun) = play.answer() else { panic!("it is a board") };
                let extends = |solution: &Value| {
                    let Value::Board(solution) = solution else { return false };
                    let mut pairs = begun.contents().iter().zip(solution.contents());
                    pairs.all(|(own, other)| own.is_none() || own == other)
                };
                let is_lost = play.verdict().is_some_and(|(result, _)| result == Ordering::Less);
                assert_eq!(is_lost, !all.iter().any(extends), "{code}");
                verdicts[usize::from(is_lost)] += 1;
                if play.verdict().is_some() {
                    play.undo();
                }
            }
            assert!(!verdicts.contains(&0), "{code}");
            Ok(())
        });
    }
}

#[test]
fn best_play_draws_with_hints_and_wins_against_a_blunder() {
    playing(TIC_TAC_TOE, |cx, _, play| {
        while play.standing() == Standing::Open {
            follow_hint(cx, play)?;
            settle(cx, play)?;
        }
        assert_eq!(play.verdict(), Some((Ordering::Equal, "It is a draw.".to_owned())));
        (0..5).for_each(|_| play.undo());
        while play.standing() == Standing::Open {
            play.act(cx, Action::Pick(Spot::Button(0)))?;
            settle(cx, play)?;
        }
        assert_eq!(play.verdict(), Some((Ordering::Less, "I win by 1.".to_owned())));
        Ok(())
    });
}

#[test]
fn a_block_is_dragged_by_any_of_its_cells() {
    playing(
        "sliding(board { A A . . . }, board { . . . A A }, metric: \"move\")",
        |cx, _, play| {
            for (from, to) in [(0, 1), (1, 3)] {
                play.act(cx, Action::Pick(Spot::Place(from)))?;
                play.act(cx, Action::Drag { from, to })?;
                assert_eq!(play.held(), [to, to + 1]);
            }
            assert_eq!(play.moves_made(), 1);
            Ok(())
        },
    );
}

#[test]
fn a_move_is_typed_as_a_person_would_say_it() {
    for (code, typed) in [
        (TIC_TAC_TOE, "2 2"),
        (TIC_TAC_TOE, "b2"),
        ("jealous_couples(2)", "b a"),
        ("tiling(board(2), polyominoes(2), reuse: true)", "a1 b1"),
        ("tiling(board(2), polyominoes(2), reuse: true)", "[1, 1] and [1, 2]"),
        ("solitaire(board { o o . })", "a1 c1"),
        ("trail(graph { A -- B -- C })", "A to B"),
        ("sudoku(4)", "[1, 1] = 4"),
    ] {
        playing(code, |cx, _, play| {
            play.act(cx, Action::Type(typed, None))?;
            assert_eq!(play.moves_made(), 1, "{typed}: {}", play.remark());
            Ok(())
        });
    }
}

#[test]
fn a_hint_names_every_rule_of_its_proof() {
    playing("sudoku(board { 1 . . . / . . 2 . / . 3 . . / . . . 4 })", |cx, _, play| {
        play.act(cx, Action::Hint)?;
        assert_eq!(play.remark(), "[1, 4] must be 3, by column 4, box 2 and row 1.");
        Ok(())
    });
}

#[test]
fn a_barrier_shows_and_a_label_gives_the_terminal_no_orders() {
    playing("taquin(board { 1 2 / . 3 }, barriers: [[[1, 1], [1, 2]]])", |_, _, play| {
        let (lines, _) = screen(play, Look::Plain, [40, 12]);
        assert!(lines.iter().any(|line| line.contains("┃ 1 ┃ 2 ┃")), "{lines:#?}");
        assert!(lines.iter().any(|line| line.contains("┃   │ 3 ┃")), "{lines:#?}");
        Ok(())
    });
    playing("crossing([\"\\u{1b}[2J\", \"b\\n\"], boat: 2)", |cx, _, play| {
        play.act(cx, Action::Hint)?;
        assert!(!screen(play, Look::Plain, [80, 24]).0.concat().contains(char::is_control));
        Ok(())
    });
}
