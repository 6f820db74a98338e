//! `:play`, through a pseudo-terminal: on the whole screen, and line by line.

use rexpect::process::{Signal, WaitStatus};

use crate::repl::{READY, Terminal};
use crate::support::Scratch;

const TAKES_SCREEN: &str = "\x1b[?1049h";
const GIVES_SCREEN_BACK: &str = "\x1b[?1049l";
const GIVES_MOUSE_BACK: &str = "\x1b[?1000l";
const UP: &str = "\x1b[A";
const DOWN: &str = "\x1b[B";
const RIGHT: &str = "\x1b[C";
const LEFT: &str = "\x1b[D";
const HARD: &str = "puzzle(start: 1, moves: n => [n + 1, 2 * n], goal: 0)";

fn play(home: &Scratch, puzzle: &str) -> Terminal {
    let mut terminal = Terminal::repl(home);
    terminal.press(&format!(":play {puzzle}\r"));
    terminal.until(TAKES_SCREEN);
    terminal.until("q quit");
    terminal
}

/// Each is some keys, and words that they bring up.
#[track_caller]
fn follow(terminal: &mut Terminal, steps: &[(&str, &str)]) {
    for (keys, words) in steps {
        terminal.press(keys);
        terminal.until(words);
    }
}

#[test]
fn tiles_slide_by_the_arrows_with_undo_and_hints() {
    let home = Scratch::with(&[]);
    let mut repl = play(&home, "taquin(board { 1 2 / . 3 })");
    let steps = [
        (RIGHT, "No move goes that way."),
        (DOWN, "1 move"),
        ("u", "0 moves"),
        (DOWN, "1 move"),
        (UP, "2 moves"),
        ("h", "Try 3."),
        (LEFT, "Solved in 3 moves. The best is 1."),
        ("\r", GIVES_SCREEN_BACK),
        ("", READY),
    ];
    follow(&mut repl, &steps);
    assert_eq!(repl.enter("ans.moves"), "[1, 1, 3]");
}

#[test]
fn the_mouse_places_and_drags() {
    let home = Scratch::with(&[]);
    let down = |x, y| format!("\x1b[<0;{x};{y}M");
    let up = |x, y| format!("\x1b[<0;{x};{y}m");
    let mut repl = play(&home, "queens(4)");
    follow(&mut repl, &[(&down(6, 5), "can no longer be won"), (&down(12, 7), "would attack")]);
    let mut repl = play(&home, "solitaire(board { o o . })");
    follow(&mut repl, &[(&(down(5, 5) + &up(13, 5)), "Solved in 1 move.")]);
}

#[test]
fn a_sudoku_is_typed_and_its_hint_has_a_reason() {
    let home = Scratch::with(&[]);
    let mut repl = play(&home, "sudoku(board { . 2 3 4 / 3 4 1 2 / 2 1 4 3 / 4 3 2 1 })");
    let steps = [
        ("2", "Row 1 has 2 twice"),
        ("\x7f", "2 moves"),
        ("h", "[1, 1] must be 1, by"),
        ("1", "Solved!"),
    ];
    follow(&mut repl, &steps);
}

#[test]
fn after_a_slash_a_move_waits_for_enter() {
    let home = Scratch::with(&[]);
    let mut repl = play(&home, "latin_square(board { 1 2 / 2 . })");
    follow(&mut repl, &[("/2 2 1", "move: 2 2 1"), ("\r", "1 move"), ("", "Solved!")]);
}

#[test]
fn a_long_hint_is_stopped_and_play_goes_on() {
    let home = Scratch::with(&[]);
    let mut repl = play(&home, HARD);
    for stop in ["\x1b", "\x03"] {
        follow(&mut repl, &[("h", "Looking for a hint"), (stop, "Stopped.")]);
    }
    follow(&mut repl, &[("\r", "1 move"), ("h", "Looking for a hint"), ("q", GIVES_SCREEN_BACK)]);
}

#[test]
fn the_terminal_is_restored_after_an_error_and_after_a_signal() {
    let home = Scratch::with(&[]);
    let mut repl = play(
        &home,
        "puzzle(start: 4, moves: fn(n) { print(\"noise\"); [n + 1 // (5 - n)] }, goal: 9)",
    );
    repl.press("\r");
    assert!(!repl.until("division by zero").contains("noise"));
    follow(&mut repl, &[("\x03", GIVES_SCREEN_BACK), ("", "was given the state 5"), ("", READY)]);
    assert_eq!(repl.enter("1 + 1"), "2");

    let mut repl = play(&home, HARD);
    repl.0.process_mut().signal(Signal::SIGTERM).unwrap();
    follow(&mut repl, &[("", GIVES_MOUSE_BACK), ("", GIVES_SCREEN_BACK)]);
    let status = repl.0.process_mut().wait().unwrap();
    assert!(matches!(status, WaitStatus::Signaled(_, Signal::SIGTERM, _)), "{status:?}");
}

/// Each is a line, and words that it brings up.
fn play_by_lines(puzzle: &str, steps: &[(&str, &str)]) {
    let home = Scratch::with(&[]);
    let mut repl = Terminal::of_kind("dumb", &home, &[]);
    repl.press(&format!(":play {puzzle}\n"));
    assert!(!repl.until("move 1> ").contains('\x1b'));
    for (line, words) in steps {
        follow(&mut repl, &[(&format!("{line}\n"), words)]);
    }
}

#[test]
fn a_dumb_terminal_plays_line_by_line() {
    let steps = [
        ("2", "not a move"),
        ("1", "move 2>"),
        ("undo", "move 1>"),
        ("hint", "Try 3."),
        ("3", "Solved in 1"),
    ];
    play_by_lines("taquin(board { 1 2 / . 3 })", &steps);
    // A number means the tile, even where other moves are cells.
    let two_gaps = "taquin(board { 1 . 3 / 2 . . }, goal: board { 1 3 . / . 2 . })";
    play_by_lines(two_gaps, &[("2", "move 2>"), ("1 3 1 2", "Solved in 2 moves.")]);
    play_by_lines("maze(board(3), [3, 1], [1, 2], knight)", &[("b3", "Solved in 1 move.")]);
    play_by_lines("trail(graph { A -- B })", &[("x", "not a move"), ("-1", "Solved in 1 move.")]);
    play_by_lines("latin_square(board { 1 2 / 2 . })", &[("2 2 1", "Solved!")]);
}

#[test]
fn a_game_is_played_against_best_play() {
    let take = "game(start: 6, moves: n => [n - k for k in 1..3 if k <= n]";
    let steps = [
        ("5", "I play 4."),
        ("", "I can force a win"),
        ("undo", "move 1>"),
        ("hint", "Try 4."),
        ("4", "I play"),
        ("0", "You win."),
    ];
    play_by_lines(&format!("{take})"), &steps);
    play_by_lines(&format!("{take}, score: n => -3)"), &[("5", "I play 4."), ("1", "I win by 3.")]);
}
