//! Entries of several lines, and a newcomer's first words, through a pseudo-terminal.

use crate::repl::{READY, Terminal};
use crate::support::Scratch;

/// With this the line editor tells the terminal that it has stopped reading.
const BUSY: &str = "\x1b[?2004l";
const UP: &str = "\x1b[A";
const ALT_ENTER: &str = "\x1b\r";

struct Prompt {
    terminal: Terminal,
    home: Scratch,
}

impl Prompt {
    fn start() -> Self {
        let home = Scratch::with(&[]);
        Self { terminal: Terminal::repl(&home), home }
    }

    /// Presses the keys, and waits until the words are shown.
    #[track_caller]
    fn press(&mut self, keys: &str, awaited: &str) {
        self.terminal.press(keys);
        self.terminal.until(awaited);
    }

    #[track_caller]
    fn enter(&mut self, keys: &str) -> String {
        self.terminal.enter(keys)
    }

    fn saved(&mut self) -> String {
        self.enter(":save saved.rec");
        self.home.read("saved.rec")
    }
}

const SIGN: &str = "fn sign_of(n) {\n  if n < 0 {\n    -1\n  } else {\n    1\n  }\n}";

#[test]
fn lines_are_indented_alike_however_they_arrive() {
    let unindented: Vec<_> = SIGN.lines().map(str::trim).collect();
    let typed = unindented.join("\r");
    let typed_ahead = SIGN.to_owned();
    let pasted = format!("\x1b[200~{SIGN}\x1b[201~");
    for keys in [typed, typed_ahead, pasted] {
        let mut prompt = Prompt::start();
        prompt.enter(&keys);
        assert_eq!(prompt.enter("sign_of(-5)"), "-1");
        let script = prompt.saved();
        assert!(script.contains(SIGN), "{keys:?} gave\n{script}");
    }
}

#[test]
fn an_unfinished_entry_says_what_it_waits_for_and_can_be_given_up() {
    let mut prompt = Prompt::start();
    prompt.press("for n in 1..3 {\r", "waiting for `}`; Ctrl-C gives up");
    prompt.press("let xs = [\r", "waiting for `]`");
    prompt.press("\x03", READY);
    prompt.press("6 *\r", "waiting for more after `*`");
    assert_eq!(prompt.enter("7"), "42");
}

#[test]
fn a_raw_string_holds_only_what_was_typed() {
    let mut prompt = Prompt::start();
    prompt.press("[\r\"\"\"a {\r", "waiting for `\"\"\"`");
    assert_eq!(prompt.enter("}\r  b\r)\"\"\"\r]"), r#"["a \{\n}\n  b\n)"]"#);
}

#[test]
fn a_recalled_entry_can_be_edited_and_given_a_new_line() {
    let mut prompt = Prompt::start();
    assert_eq!(prompt.enter("sum([\r1,\r2,\r])"), "3");
    // Up fetches it and then moves a line up, where Ctrl-E goes to the end.
    assert_eq!(prompt.enter(&format!("{UP}{UP}\x05{ALT_ENTER}4,")), "7");
    assert!(prompt.home.read("recre/history").contains(r"sum([\n    1,\n    2,\n    4,\n  ])"));
}

#[test]
fn an_entry_goes_on_at_a_terminal_without_line_editing() {
    let home = Scratch::with(&[]);
    let mut terminal = Terminal::of_kind("dumb", &home, &[]);
    terminal.press("sum([40,\n2])\n");
    assert!(!terminal.until("42").contains("never closed"));
}

#[test]
fn a_reply_is_never_continued() {
    let mut prompt = Prompt::start();
    prompt.saved();
    prompt.enter(":save saved.rec");
    assert_eq!(prompt.enter("(no"), "Nothing was written.");
}

#[test]
fn a_sum_as_on_a_calculator_is_answered_and_not_continued() {
    let mut prompt = Prompt::start();
    assert!(prompt.enter("12 * 12 =").contains("write `12 * 12`"));
    assert!(prompt.enter("80 * 25%").contains("write `80 * (25 / 100)`"));
    assert!(prompt.enter("for n in 1..3:").contains("write `for n in 1..3 { ... }`"));
}

#[test]
fn help_and_exit_need_no_colon_unless_they_are_variables() {
    let mut prompt = Prompt::start();
    assert!(prompt.enter("help").contains(":vars"));
    prompt.enter("let exit = 4");
    assert_eq!(prompt.enter("exit"), "4");
    prompt.press("quit()\r", BUSY);
    assert!(!prompt.terminal.0.exp_eof().unwrap().contains("unknown name"));
}
