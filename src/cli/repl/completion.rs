//! What Tab offers, and what is hinted after the cursor.

use std::collections::{BTreeMap, BTreeSet};

use rustyline::Context;
use rustyline::completion::{Completer, FilenameCompleter};
use rustyline::hint::{Hint, Hinter};

use super::commands::COMMANDS;
use super::continuation::{self, Rewrite};
use crate::builtins::manual;
use crate::interp::Session;
use crate::math::sorting::StableSort;
use crate::syntax::is_name;
use crate::syntax::tokens::{Kind, RESERVED, Token, is_in_word, scan};
use crate::value::{Value, index};

const MOST_FIELDS: usize = 200;

/// Offered after a dot when the value is not known, as in `solve(p).`.
const RESULT_FIELDS: [&str; 8] =
    ["states", "moves", "cost", "text", "reason", "possible", "layers", "farthest"];

/// What is known of a name.
#[derive(Default)]
struct Symbol {
    /// With its parameters, if it is a function.
    heading: Option<String>,
    fields: Vec<String>,
    is_for_book: bool,
}

impl Symbol {
    fn of_variable(session: &Session, name: &str, value: &Value) -> Self {
        let mut symbol = Self::default();
        match value {
            Value::Function(function) => {
                let parameters = &session.signature(function).parameters;
                symbol.heading = Some(format!("{name}{parameters}"));
            }
            Value::Map(map) => {
                let keys = map.keys().take(MOST_FIELDS).filter_map(Value::as_str);
                symbol.fields = keys.filter(|key| is_name(key)).map(str::to_owned).collect();
            }
            _ => symbol.fields = index::fields(value).iter().map(|&it| it.to_owned()).collect(),
        }
        symbol
    }
}

/// What rustyline asks for completions, hints and colors.
#[derive(Default)]
pub struct LineHelper {
    built_in: BTreeMap<String, Symbol>,
    /// The session's variables and functions.
    own: BTreeMap<String, Symbol>,
    pub rewrite: Rewrite,
}

/// Those that start with the word, in alphabetical order.
fn matching(word: &str, all: impl IntoIterator<Item = impl AsRef<str>>) -> BTreeSet<String> {
    let found = all.into_iter().filter(|name| name.as_ref().starts_with(word));
    found.map(|name| name.as_ref().to_owned()).collect()
}

impl LineHelper {
    pub fn new() -> Self {
        let mut built_in = BTreeMap::new();
        for page in manual::pages() {
            let is_function = page.heading.contains('(');
            let heading = is_function.then_some(page.heading);
            let symbol = Symbol { heading, fields: Vec::new(), is_for_book: page.is_for_book };
            built_in.insert(page.name, symbol);
        }
        Self { built_in, ..Self::default() }
    }

    /// Takes in the names that the session has now.
    pub fn refresh(&mut self, session: &Session) {
        self.own.clear();
        for (name, value) in session.variables() {
            self.own.insert(name.to_string(), Symbol::of_variable(session, &name, &value));
        }
    }

    pub fn is_built_in(&self, name: &str) -> bool {
        self.built_in.contains_key(name) && !self.own.contains_key(name)
    }

    fn is_for_book(&self, name: &str) -> bool {
        self.is_built_in(name) && self.built_in[name].is_for_book
    }

    fn symbols(&self) -> impl Iterator<Item = (&String, &Symbol)> {
        self.own.iter().chain(&self.built_in)
    }

    /// The heading of the innermost function whose `(` is still open.
    fn open_call(&self, tokens: &[Token]) -> Option<&str> {
        let mut open = Vec::new();
        for (place, token) in tokens.iter().enumerate() {
            match token.kind {
                Kind::Open => open.push(place),
                Kind::Close => _ = open.pop(),
                _ => {}
            }
        }
        let innermost = open.pop()?;
        if tokens[innermost].text != "(" {
            return None;
        }
        let name = tokens[..innermost].last()?.text;
        let own = self.own.get(name).and_then(|own| own.heading.as_deref());
        own.or_else(|| self.built_in.get(name)?.heading.as_deref())
    }

    /// What may finish `word`, in the order in which it is offered.
    fn candidates(&self, before: &str, word: &str) -> Vec<String> {
        let tokens = scan(before);
        match &tokens[..] {
            [colon] if colon.text == ":" => {
                Vec::from_iter(matching(word, COMMANDS.map(|(_, name, ..)| name)))
            }
            [.., last] if matches!(last.kind, Kind::OpenText | Kind::Comment) => Vec::new(),
            [.., owner, dot] if dot.text == "." => self.after_dot(owner.text, word),
            _ => {
                let mut found = matching(word, self.named_arguments(&tokens));
                // With nothing typed, the few parameters would be lost among all the names.
                if !word.is_empty() || found.is_empty() {
                    found.extend(matching(word, self.symbols().map(|(name, _)| name)));
                    found.extend(matching(word, RESERVED));
                }
                self.book_names_last(found)
            }
        }
    }

    /// The owner's fields, or if none fits the functions, since a dot may call any of them.
    fn after_dot(&self, owner: &str, word: &str) -> Vec<String> {
        let fields = match self.own.get(owner) {
            Some(owner) => matching(word, &owner.fields),
            None => matching(word, RESULT_FIELDS),
        };
        if !fields.is_empty() {
            return Vec::from_iter(fields);
        }
        let functions = self.symbols().filter(|(_, symbol)| symbol.heading.is_some());
        self.book_names_last(matching(word, functions.map(|(name, _)| name)))
    }

    /// `name: ` for each parameter of the open call, if an argument starts here.
    fn named_arguments(&self, tokens: &[Token]) -> Vec<String> {
        let precedes_argument = |token: &Token| matches!(token.text, "(" | ",");
        let last = tokens.iter().rfind(|token| token.kind != Kind::Newline);
        if !last.is_some_and(precedes_argument) {
            return Vec::new();
        }
        let Some(heading) = self.open_call(tokens) else { return Vec::new() };
        let mut names = Vec::new();
        for [before, token] in scan(heading).array_windows() {
            // A deeper name is part of a pattern or of a default value.
            if precedes_argument(before) && token.kind == Kind::Name && token.depth == 1 {
                names.push(format!("{}: ", token.text));
            }
        }
        names
    }

    fn book_names_last(&self, names: BTreeSet<String>) -> Vec<String> {
        let mut names = Vec::from_iter(names);
        names.stable_sort_by_key(|name| self.is_for_book(name));
        names
    }
}

impl Completer for LineHelper {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let typed = &line[..at];
        let last_line = typed.rsplit_once('\n').map_or(typed, |(_, last)| last);
        if let Some(rewritten) = self.rewrite.take() {
            return Ok((at - last_line.len(), vec![rewritten]));
        }
        if typed.starts_with(":load ") || typed.starts_with(":save ") {
            let (start, files) = FilenameCompleter::new().complete_path(line, at)?;
            return Ok((start, files.into_iter().map(|file| file.replacement).collect()));
        }
        // At the start of a line, Tab indents.
        if last_line.trim().is_empty() {
            return Ok((at, vec!["  ".to_owned()]));
        }
        let before = typed.trim_end_matches(is_in_word);
        let word = &typed[before.len()..];
        Ok((before.len(), self.candidates(before, word)))
    }
}

/// Shown after the cursor, but never typed for the user.
pub struct Reminder(String);

impl Hint for Reminder {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for LineHelper {
    type Hint = Reminder;

    fn hint(&self, line: &str, at: usize, _: &Context) -> Option<Reminder> {
        if at != line.len() {
            return None;
        }
        let heading = self.open_call(&scan(line)).map(str::to_owned);
        let parts: Vec<_> = heading.into_iter().chain(continuation::reminder(line)).collect();
        (!parts.is_empty()).then(|| Reminder(format!("   {}", parts.join("   "))))
    }
}

#[cfg(test)]
fn helper_after(entry: &str) -> LineHelper {
    use crate::interp::Mode;
    use crate::report::Origin;
    let (mut session, _) = super::manual_tests::session();
    session.run(Origin::Typed, entry, Mode::Entry).unwrap();
    let mut helper = LineHelper::new();
    helper.refresh(&session);
    helper
}

#[test]
fn names_for_a_book_are_offered_last() {
    let helper = helper_after("let b = board(2); let magic_order = 1");
    assert_eq!(helper.candidates("", "su"), ["subsets", "sudoku", "sum", "superpositions"]);
    assert_eq!(helper.candidates("b.", "ti"), ["tiling", "tiles_to_lift"]);
    // The user's own name is no book's, even where it hides one.
    assert_eq!(helper.candidates("", "magic"), ["magic_order", "magic_square"]);
}

#[test]
fn tab_offers_what_fits_the_place() {
    let helper = helper_after(
        "let b = board(2); let ages = {\"ann\": 7}; fn area(wide, high = 1) { wide * high }",
    );
    let offered = |before, word| helper.candidates(before, word);
    assert_eq!(offered("1 + ", "to_b"), ["to_base"]);
    assert_eq!(offered("count(p, ", "up_"), ["up_to: "]);
    assert_eq!(offered("area(2, ", "hig"), ["high: "]);
    assert_eq!(offered("b.", ""), ["height", "width"]);
    assert_eq!(offered("b.", "rota"), ["rotate"]);
    assert_eq!(offered("ages.", "a"), ["ann"]);
    assert_eq!(offered(":", "re"), ["reset"]);
    assert!(offered("\"", "to_b").is_empty());
    assert_eq!(helper.open_call(&scan("print(area(f(1), ")), Some("area(wide, high = 1)"));
}
