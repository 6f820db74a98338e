//! Entries of several lines: when one goes on, how its lines are indented, and what it waits for.
//!
//! rustyline has no prompt for continued lines, so the indentation is part of the entry's text. It
//! starts with a margin as wide as the prompt, which puts a closing bracket under its statement:
//!
//! ```text
//! > for n in 1..3 {
//!     print(n)
//!   }
//! ```

use std::sync::{Arc, Mutex};

use rustyline::{
    Cmd, ConditionalEventHandler, Event, EventContext, KeyCode, KeyEvent, Modifiers, RepeatCount,
};

use crate::prompt::{code_start, is_unfinished};
use crate::syntax::tokens::{Kind, Token, scan};

/// As wide as the prompt.
const MARGIN: &str = "  ";
const STEP: &str = "  ";

/// What is open at the end of some code.
struct Ending<'a> {
    /// The outermost first, each with how many steps its own line is indented.
    brackets: Vec<(Token<'a>, usize)>,
    last: Option<Token<'a>>,
}

impl<'a> Ending<'a> {
    fn of(entry: &'a str) -> Self {
        let mut ending = Self { brackets: Vec::new(), last: None };
        // Brackets that open on one line, as in `f([`, share one step.
        let mut steps = 0;
        for token in scan(&entry[code_start(entry)..]) {
            match token.kind {
                Kind::Newline => steps = ending.steps(),
                Kind::Open => ending.brackets.push((token.clone(), steps)),
                Kind::Close if let Some((_, outer)) = ending.brackets.pop() => steps = outer,
                _ => {}
            }
            if token.is_code() {
                ending.last = Some(token);
            }
        }
        ending
    }

    fn steps(&self) -> usize {
        self.brackets.last().map_or(0, |(_, steps)| steps + 1)
    }

    fn is_in_raw_string(&self) -> bool {
        let last = self.last.as_ref();
        last.is_some_and(|last| last.kind == Kind::OpenText && last.text.starts_with("\"\"\""))
    }

    fn is_in_board(&self) -> bool {
        self.last.as_ref().is_some_and(|last| last.kind == Kind::Cell)
    }

    /// For the line that follows.
    fn indentation(&self) -> String {
        // There it would become part of the string.
        if self.is_in_raw_string() {
            return String::new();
        }
        let is_after_operator =
            self.brackets.is_empty() && self.last.as_ref().is_some_and(|last| !last.ends_operand());
        MARGIN.to_owned() + &STEP.repeat(self.steps() + usize::from(is_after_operator))
    }
}

/// The text above the last line, and that line, if it holds nothing but spaces.
fn blank_last_line(entry: &str) -> Option<(&str, &str)> {
    entry.rsplit_once('\n').filter(|(_, line)| line.trim_start_matches(' ').is_empty())
}

/// What to show after the cursor on a continued line.
pub fn reminder(entry: &str) -> Option<String> {
    if !entry.contains('\n') {
        return None;
    }
    let ending = Ending::of(entry);
    let awaited = match (ending.brackets.last(), &ending.last) {
        _ if ending.is_in_raw_string() => "`\"\"\"`".to_owned(),
        (Some((bracket, _)), _) => format!("`{}`", bracket.closing_bracket()),
        (None, Some(last)) if blank_last_line(entry).is_some() && is_unfinished(entry) => {
            format!("more after `{}`", last.text)
        }
        _ => return None,
    };
    Some(format!("waiting for {awaited}; Ctrl-C gives up"))
}

/// The entry as a script would have it. One that was pasted has no margin, and stays as it is.
pub fn without_margin(entry: &str) -> String {
    let start = code_start(entry);
    // A line within a raw string starts after no `Newline` token, so it is never touched.
    let newlines = scan(&entry[start..]).into_iter().filter(|token| token.kind == Kind::Newline);
    let line_starts: Vec<_> = newlines.map(|newline| start + newline.range().end).collect();
    let has_margin = |&at: &usize| entry[at..].starts_with(MARGIN) || entry[at..].starts_with('\n');
    if entry.starts_with(' ') || !line_starts.iter().all(has_margin) {
        return entry.to_owned();
    }
    let mut text = String::new();
    let mut done = 0;
    for at in line_starts.into_iter().filter(|&at| entry[at..].starts_with(MARGIN)) {
        text += &entry[done..at];
        done = at + MARGIN.len();
    }
    text + &entry[done..]
}

/// The new text for the cursor's line, on its way from a key to the completer. Completion is the
/// only command of rustyline that replaces text and leaves the cursor after it.
#[derive(Clone, Default)]
pub struct Rewrite(Arc<Mutex<Option<String>>>);

impl Rewrite {
    fn put(&self, line: String) -> Option<()> {
        *self.0.lock().ok()? = Some(line);
        Some(())
    }

    pub fn take(&self) -> Option<String> {
        self.0.lock().ok()?.take()
    }
}

/// What a key does in an entry.
pub enum KeyAction {
    /// Goes on to a new line if the entry is unfinished.
    Enter,
    /// Goes on to a new line in any case.
    NewLine,
    Space,
    CloseBracket(char, Rewrite),
}

pub fn keys(rewrite: &Rewrite) -> Vec<(KeyEvent, KeyAction)> {
    let mut keys = vec![
        (KeyEvent(KeyCode::Enter, Modifiers::NONE), KeyAction::Enter),
        // The terminal turns an Enter that is typed ahead into this.
        (KeyEvent::ctrl('J'), KeyAction::Enter),
        (KeyEvent(KeyCode::Enter, Modifiers::ALT), KeyAction::NewLine),
        (KeyEvent::from(' '), KeyAction::Space),
    ];
    for bracket in [')', ']', '}'] {
        keys.push((KeyEvent::from(bracket), KeyAction::CloseBracket(bracket, rewrite.clone())));
    }
    keys
}

impl KeyAction {
    /// `None` leaves the key to do what it always does.
    fn command(&self, entry: &str, cursor: usize) -> Option<Cmd> {
        let fresh_line = || blank_last_line(entry).filter(|_| cursor == entry.len());
        match self {
            Self::Enter if !is_unfinished(entry) => None,
            Self::Enter | Self::NewLine => {
                let indentation = Ending::of(&entry[..cursor]).indentation();
                Some(Cmd::Insert(1, format!("\n{indentation}")))
            }
            // Text that is typed ahead brings its own indentation, which would be doubled. The rows
            // of a board may be aligned by hand.
            Self::Space => {
                let (above, line) = fresh_line()?;
                let ending = Ending::of(above);
                let is_free =
                    ending.is_in_raw_string() || ending.is_in_board() || above.ends_with("board {");
                (!is_free && line == ending.indentation()).then_some(Cmd::Noop)
            }
            Self::CloseBracket(bracket, rewrite) => {
                let (above, _) = fresh_line()?;
                let ending = Ending::of(above);
                let (_, steps) = ending.brackets.last().filter(|_| !ending.is_in_raw_string())?;
                rewrite.put(format!("{MARGIN}{}{bracket}", STEP.repeat(*steps)))?;
                Some(Cmd::Complete)
            }
        }
    }
}

impl ConditionalEventHandler for KeyAction {
    fn handle(&self, _: &Event, _: RepeatCount, _: bool, context: &EventContext) -> Option<Cmd> {
        self.command(context.line(), context.pos())
    }
}

#[test]
fn a_line_is_indented_one_step_past_the_line_of_its_bracket() {
    let spaces = |entry| Ending::of(entry).indentation().len();
    assert_eq!(spaces("fn f() {"), 4);
    assert_eq!(spaces("sum(map(["), 4);
    assert_eq!(spaces("fn f() {\n    if a { # }"), 6);
    assert_eq!(spaces("fn f() {\n    if a {\n      1\n    } else {"), 6);
    assert_eq!(spaces("fn f() {\n    print(\"{1} (\")"), 4);
    assert_eq!(spaces(":time 1 +"), 4);
    assert_eq!(spaces("print(\"\"\"a {\n b"), 0);
}

#[test]
fn the_margin_is_taken_only_from_code_that_has_it_throughout() {
    assert_eq!(without_margin("if a {\n    b\n  }"), "if a {\n  b\n}");
    assert_eq!(without_margin("if a {\n  b\n}"), "if a {\n  b\n}");
    assert_eq!(without_margin("f(\n    \"\"\"a\n  b\"\"\"\n  )"), "f(\n  \"\"\"a\n  b\"\"\"\n)");
}

/// A mistake that is recognized too eagerly would cut short an entry that was going well.
#[test]
fn no_beginning_of_a_working_script_is_taken_for_a_mistake() {
    use crate::report::{Cause, Origin, Sources};
    use crate::syntax::parse;
    let project = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut beginnings = 0;
    for file in
        ["examples", "stdlib"].map(|it| project.join(it)).iter().flat_map(walkdir::WalkDir::new)
    {
        let path = file.unwrap().into_path();
        if path.extension().is_none_or(|extension| extension != "rec") {
            continue;
        }
        let source =
            Sources::default().add(Origin::Typed, &std::fs::read_to_string(&path).unwrap());
        for statement in parse(&source).unwrap() {
            let text = source.slice(statement.span);
            for (end, _) in text.match_indices('\n') {
                let beginning = Sources::default().add(Origin::Typed, &text[..end]);
                let is_mistake = parse(&beginning).is_err_and(|it| it.cause != Cause::Unfinished);
                assert!(!is_mistake, "{}:\n{}", path.display(), beginning.text);
                beginnings += 1;
            }
        }
    }
    assert!(beginnings > 1000);
}
