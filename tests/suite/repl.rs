//! The REPL and `recre learn`, through a pseudo-terminal.

use std::process::Command;

use rexpect::session::{Options, PtySession, spawn_with_options};

use crate::support::{RECRE, Scratch};

/// With this the line editor tells the terminal that it is ready for an entry.
pub const READY: &str = "\x1b[?2004h";
const UP: &str = "\x1b[A";

pub struct Terminal(pub PtySession);

impl Terminal {
    pub fn start(home: &Scratch, arguments: &[&str]) -> Self {
        Self::of_kind("xterm", home, arguments)
    }

    pub fn of_kind(kind: &str, home: &Scratch, arguments: &[&str]) -> Self {
        let mut command = Command::new(RECRE);
        command.args(arguments).current_dir(home.path());
        command.env("XDG_DATA_HOME", home.path()).env("TERM", kind).env("NO_COLOR", "1");
        Self(spawn_with_options(command, Options::new().timeout_ms(Some(60_000))).unwrap())
    }

    pub fn repl(home: &Scratch) -> Self {
        let mut terminal = Self::start(home, &[]);
        terminal.until(READY);
        terminal
    }

    pub fn press(&mut self, keys: &str) {
        self.0.send(keys).and_then(|_| self.0.flush()).unwrap();
    }

    #[track_caller]
    pub fn until(&mut self, words: &str) -> String {
        self.0.exp_string(words).unwrap()
    }

    /// Presses the keys and Enter, and gives what is shown before the next prompt.
    #[track_caller]
    pub fn enter(&mut self, keys: &str) -> String {
        self.press(&format!("{keys}\r"));
        self.until("\x1b[?2004l");
        self.until(READY).replace('\r', "").trim().to_owned()
    }
}

#[test]
fn unfinished_entries_go_on_and_a_paste_runs_whole() {
    let home = Scratch::with(&[]);
    let mut repl = Terminal::repl(&home);
    repl.enter("fn double(n) {\r  2 *\r  n\r}");
    assert_eq!(repl.enter("double(21)"), "42");
    assert_eq!(repl.enter("ans + 1"), "43");
    assert_eq!(repl.enter("board {\r1 2\r3 .\r}"), "board {\n  1 2\n  3 .\n}");
    assert_eq!(
        repl.enter("\x1b[200~let a = 1\n\nif a > 1 { a = 5 }\nelse {\n\ta = 7\n}\na\x1b[201~"),
        "7"
    );
}

#[test]
fn ctrl_c_in_a_kernel_and_errors_keep_every_variable() {
    let home = Scratch::with(&[]);
    let mut repl = Terminal::repl(&home);
    repl.enter("let kept = 5");
    repl.press("count(queens(24))\r");
    repl.until("searching for");
    repl.press("\x03");
    assert!(repl.until(READY).contains("interrupted"));
    assert!(repl.enter("kept / 0").contains("division by zero"));
    assert_eq!(repl.enter("kept + count(queens(6))"), "9");
}

#[test]
fn history_survives_a_crash_and_two_repls_at_once() {
    let home = Scratch::with(&[]);
    let (mut first, mut second) = (Terminal::repl(&home), Terminal::repl(&home));
    first.enter("[1,\r2]");
    second.enter("\"two\"");
    first.enter("3");
    first.0.process_mut().kill(rexpect::process::Signal::SIGKILL).unwrap();
    drop(second);
    // An entry that is fetched joins the history, so the next oldest is always three back.
    for shown in ["[1, 2]", "\"two\"", "3"] {
        assert_eq!(Terminal::repl(&home).enter(&"\x10".repeat(3)), shown);
    }
}

/// Every later release must open this history whole.
#[test]
fn history_in_format_1_opens() {
    let home = Scratch::with(&[("recre/history", "#V2\n[1,\\n2]\n")]);
    assert_eq!(Terminal::repl(&home).enter(UP), "[1, 2]");
}

#[test]
fn tab_completes_names_arguments_and_fields() {
    let home = Scratch::with(&[]);
    let mut repl = Terminal::repl(&home);
    assert_eq!(repl.enter("to_ba\t(2, 3, bal\ttrue)"), "\"1T\"");
    repl.enter("let plank = board(3, 4)");
    assert_eq!(repl.enter("plan\t.wid\t"), "4");
}

#[test]
fn tab_lists_the_names_for_a_book_last() {
    let home = Scratch::with(&[]);
    let mut repl = Terminal::repl(&home);
    repl.press("til\t\t");
    assert!(repl.until("tiles_to_lift").contains("tiling"));
}

#[test]
fn a_stop_never_leaves_a_variable_half_changed() {
    let home = Scratch::with(&[]);
    let mut repl = Terminal::start(&home, &["--timeout", "0.3"]);
    repl.until(READY);
    repl.enter("let [many, changing] = [set(1..20_000), {0}]");
    for _ in 0..4 {
        let report =
            repl.enter("while true { changing = changing | many; changing = changing - many }");
        assert!(report.contains("time limit"), "{report}");
        assert_eq!(repl.enter("len(changing) % 20_000"), "1");
    }
}

#[test]
fn a_saved_session_prints_what_the_prompt_showed() {
    let sessions: [&[&str]; 8] = [
        &[
            "fn f() { 1 }",
            "let xs = []",
            "xs.push(f())",
            "fn f() { 2 }",
            "xs.push(f())",
            "print(xs)",
        ],
        &["fn g() { f() }", "fn f() { 1 }", "let a = g()", "fn f() { 2 }", "print(a, g())"],
        &["fn f(n) { n }", "let a = 1.f()", "fn f(n) { -n }", "print(a, 1.f().f())"],
        &["let a = sum([1])", "fn sum(xs) { 7 }", "print(a, sum([1]))"],
        &["let k = 1", "fn f() { k }", "let a = f()", "let k = 2", "print(a, f())"],
        &["fn f() { 1 }", "memo fn m() { f() }", "let a = m()", "fn f() { 2 }", "print(a, m())"],
        &["let xs = []", "for k in [1, 2, 0] { xs.push(2 // k) }", "print(xs)"],
        &["let r = random(1..10^15)", "print(r)"],
    ];
    for entries in sessions {
        let home = Scratch::with(&[]);
        let mut repl = Terminal::repl(&home);
        let shown: Vec<_> = entries.iter().map(|entry| repl.enter(entry)).collect();
        repl.enter(":save saved.rec");
        let (replayed, script) = (home.run(&["saved.rec"]), home.read("saved.rec"));
        assert_eq!(replayed.printed(), shown[entries.len() - 1], "{script}");
    }
}

#[test]
fn save_writes_a_script_that_runs_and_asks_before_it_overwrites() {
    let home = Scratch::with(&[("old.rec", "let old = 1")]);
    let mut repl = Terminal::repl(&home);
    for entry in
        ["fn f(n) { n }", "fn f(n) { 2 * n }", "nonsense", "f(4)", "ans + 1", ":save new.rec"]
    {
        repl.enter(entry);
    }
    assert_eq!(home.run(&["new.rec"]).printed(), "9");
    repl.enter(":save old.rec");
    assert_eq!(repl.enter("n"), "Nothing was written.");
    repl.enter(":reset");
    repl.enter(":load old.rec");
    assert_eq!(repl.enter(":vars"), "old  1");
    assert!(repl.enter(":time old").starts_with("1\ntook "));
    assert!(repl.enter(":help fifteen").contains("taquin"));
    assert!(repl.enter("list(1..1000)").contains("1,000"));
}

#[test]
fn learn_marks_the_file_again_when_it_is_saved() {
    let home = Scratch::with(&[]);
    let mut terminal = Terminal::start(&home, &["learn"]);
    terminal.until("to do");
    home.write("rec-course/01_numbers.rec", "let grains = 64");
    terminal.until("FAILED");
    home.write("rec-course/01_numbers.rec", "let grains = 2^63");
    terminal.until("Press Enter for the next lesson.");
    terminal.press("\r");
    terminal.until("Lesson 2 of");
}
