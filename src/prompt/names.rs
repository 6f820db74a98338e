//! The names that can be typed, and which of them fit a place in the code.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde::Serialize;

use super::calls::OpenCall;
use super::commands::COMMANDS;
use crate::builtins::manual;
use crate::interp::Session;
use crate::math::sorting::StableSort;
use crate::report::{Origin, Sources, Span};
use crate::syntax::is_name;
use crate::syntax::tokens::{Kind, RESERVED, Token, is_in_word, scan};
use crate::value::{Value, index};

const MOST_FIELDS: usize = 200;

/// Offered after a dot when the value is not known, as in `solve(p).`.
const RESULT_FIELDS: [&str; 8] =
    ["states", "moves", "cost", "text", "reason", "possible", "layers", "farthest"];

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Highlight {
    Keyword,
    Number,
    Text,
    Comment,
    Cell,
    Hole,
    BuiltIn,
}

/// These words are keywords only where a name could not stand.
fn is_soft_keyword(token: &Token, next: Option<&Token>) -> bool {
    let Some(next) = next else { return false };
    match token.text {
        "answer" | "given" | "memo" => matches!(next.text, "let" | "fn" | "memo"),
        "hidden" => matches!(next.text, "let" | "fn" | "memo" | "check" | "exercise"),
        "exercise" | "hint" => next.kind == Kind::Text,
        _ => false,
    }
}

/// What is known of a name.
#[derive(Default)]
pub struct Symbol {
    /// With its parameters, if it is a function.
    pub heading: Option<String>,
    /// Its help, without the examples.
    pub text: String,
    pub examples: String,
    /// If its value is known.
    fields: Option<Vec<String>>,
    is_for_book: bool,
}

impl Symbol {
    pub fn of_page(page: manual::Page) -> Self {
        Self {
            examples: page.transcript(),
            heading: page.heading.contains('(').then_some(page.heading),
            text: page.text,
            fields: None,
            is_for_book: page.is_for_book,
        }
    }

    fn of_variable(session: &Session, name: &str, value: &Value) -> Self {
        let mut symbol = Self::default();
        match value {
            Value::Function(function) => {
                let parameters = &session.signature(function).parameters;
                symbol.heading = Some(format!("{name}{parameters}"));
                symbol.fields = Some(Vec::new());
            }
            Value::Map(map) => {
                let keys = map.keys().take(MOST_FIELDS).filter_map(Value::as_str);
                symbol.fields = Some(keys.filter(|key| is_name(key)).map(str::to_owned).collect());
            }
            _ => {
                symbol.fields = Some(index::fields(value).iter().map(|&it| it.to_owned()).collect())
            }
        }
        symbol
    }
}

/// How much is offered, where a few names are likelier than the rest.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Breadth {
    /// For a key that prints a list, or takes its first.
    #[default]
    Likeliest,
    /// For a menu that narrows as the person types.
    All,
}

#[derive(Default)]
pub struct Names {
    pub breadth: Breadth,
    built_in: BTreeMap<String, Symbol>,
    /// The session's variables and functions.
    own: BTreeMap<String, Symbol>,
}

/// Those that start with the word, in alphabetical order.
fn matching(word: &str, all: impl IntoIterator<Item = impl AsRef<str>>) -> BTreeSet<String> {
    let found = all.into_iter().filter(|name| name.as_ref().starts_with(word));
    found.map(|name| name.as_ref().to_owned()).collect()
}

impl Names {
    pub fn new() -> Self {
        let mut built_in = BTreeMap::new();
        for page in manual::pages() {
            built_in.insert(page.name.clone(), Symbol::of_page(page));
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

    /// Forgets the user's names, and takes these. One hides any before it of the same name.
    pub fn replace_own(&mut self, own: impl IntoIterator<Item = (String, Symbol)>) {
        self.own.clear();
        self.own.extend(own);
    }

    /// Takes in the names that a script declares, at any depth. It need not parse.
    pub fn read_declarations(&mut self, script: &str) {
        self.own.clear();
        self.add_declarations(script);
    }

    /// The same, beside the names that are known.
    pub fn add_declarations(&mut self, script: &str) {
        let source = Sources::default().add(Origin::Typed, script);
        let tokens = scan(&source.text);
        for (place, token) in tokens.iter().enumerate() {
            let rest = &tokens[place + 1..];
            match (token.kind, token.text, rest) {
                (Kind::Keyword, "let" | "for", _) => self.declare(rest),
                (Kind::Symbol, "=>", _) => {
                    // The parameters start with the last token at this depth that closes nothing.
                    let before = &tokens[..place];
                    let is_first = |it: &Token| it.depth <= token.depth && it.kind != Kind::Close;
                    self.declare(&before[before.iter().rposition(is_first).unwrap_or(place)..]);
                }
                (Kind::Keyword, "fn", [name, open, within @ ..]) if open.text == "(" => {
                    let length = within.iter().take_while(|it| it.depth > open.depth).count();
                    self.declare(&within[..length]);
                    let Some(close) = within.get(length) else { continue };
                    let heading = source.text[name.start..close.range().end].to_owned();
                    let doc =
                        source.doc_above(Span::new(source.id, source.line_around(name.start)));
                    let page = manual::Page::new("", name.text, heading, &doc);
                    self.own.insert(name.text.to_owned(), Symbol::of_page(page));
                }
                _ => {}
            }
        }
    }

    /// The names in the pattern or the parameters that some tokens start with.
    fn declare(&mut self, tokens: &[Token]) {
        let is_within =
            |token: &&Token| token.kind != Kind::Newline && !["=", "in"].contains(&token.text);
        for name in tokens.iter().take_while(is_within).filter(|token| token.kind == Kind::Name) {
            self.own.entry(name.text.to_owned()).or_default();
        }
    }

    pub fn get(&self, name: &str) -> Option<&Symbol> {
        self.own.get(name).or_else(|| self.built_in.get(name))
    }

    /// Where the word at the end of some code starts, and what may finish it.
    pub fn complete(&self, typed: &str) -> (usize, Vec<String>) {
        let before = typed.trim_end_matches(is_in_word);
        (before.len(), self.candidates(before, &typed[before.len()..]))
    }

    /// The parts of some code that stand out, in order.
    pub fn highlights(&self, code: &str) -> Vec<(Range<usize>, Highlight)> {
        let tokens = scan(code);
        let mut found = Vec::new();
        for (place, token) in tokens.iter().enumerate() {
            let highlight = match token.kind {
                Kind::Keyword => Highlight::Keyword,
                Kind::Number => Highlight::Number,
                Kind::Text | Kind::OpenText => Highlight::Text,
                Kind::Comment => Highlight::Comment,
                Kind::Cell => Highlight::Cell,
                Kind::Symbol if token.text == "???" => Highlight::Hole,
                Kind::Name if is_soft_keyword(token, tokens.get(place + 1)) => Highlight::Keyword,
                Kind::Name if self.is_built_in(token.text) => Highlight::BuiltIn,
                _ => continue,
            };
            found.push((token.range(), highlight));
        }
        found
    }

    pub fn is_built_in(&self, name: &str) -> bool {
        self.built_in.contains_key(name) && !self.own.contains_key(name)
    }

    pub fn is_for_book(&self, name: &str) -> bool {
        self.is_built_in(name) && self.built_in[name].is_for_book
    }

    fn symbols(&self) -> impl Iterator<Item = (&String, &Symbol)> {
        self.own.iter().chain(&self.built_in)
    }

    /// The heading of the innermost function whose `(` is still open.
    pub fn open_call(&self, tokens: &[Token]) -> Option<&str> {
        self.heading(OpenCall::at_end(tokens).filter(|call| call.is_innermost)?.function)
    }

    /// After a dot a variable is passed over, so one that is no function hides nothing here.
    pub fn function(&self, name: &str) -> Option<&Symbol> {
        let own = self.own.get(name).filter(|own| own.heading.is_some());
        own.or_else(|| self.built_in.get(name))
    }

    fn heading(&self, name: &str) -> Option<&str> {
        self.function(name)?.heading.as_deref()
    }

    /// What may finish `word`, in the order in which it is offered.
    fn candidates(&self, before: &str, word: &str) -> Vec<String> {
        // With a letter for the word, the scanner tells a string, a comment or a cell from code.
        let lettered = format!("{before}x");
        let mut tokens = scan(&lettered);
        if tokens.pop().is_none_or(|letter| letter.kind != Kind::Name) {
            return Vec::new();
        }
        match &tokens[..] {
            [colon] if colon.text == ":" => {
                Vec::from_iter(matching(word, COMMANDS.map(|(_, name, ..)| name)))
            }
            // A new name is the writer's own, and `1.` starts a number or a range.
            [.., last]
                if last.kind == Kind::Keyword && matches!(last.text, "let" | "fn" | "for") =>
            {
                Vec::new()
            }
            [.., number, dot]
                if number.kind == Kind::Number && dot.text == "." && word.is_empty() =>
            {
                Vec::new()
            }
            [.., owner, dot] if dot.text == "." => self.after_dot(owner.text, word),
            _ => {
                let mut found = matching(word, self.named_arguments(&tokens));
                // With nothing typed, the few parameters would be lost among all the names.
                if !word.is_empty() || found.is_empty() || self.breadth == Breadth::All {
                    found.extend(matching(word, self.symbols().map(|(name, _)| name)));
                    found.extend(matching(word, RESERVED));
                }
                self.book_names_last(found)
            }
        }
    }

    /// The owner's fields, or if none fits the functions, since a dot may call any of them.
    fn after_dot(&self, owner: &str, word: &str) -> Vec<String> {
        let mut found = match self.own.get(owner).and_then(|owner| owner.fields.as_ref()) {
            Some(fields) => matching(word, fields),
            None => matching(word, RESULT_FIELDS),
        };
        if found.is_empty() || self.breadth == Breadth::All {
            let functions = self.symbols().filter(|(_, symbol)| symbol.heading.is_some());
            found.extend(matching(word, functions.map(|(name, _)| name)));
        }
        self.book_names_last(found)
    }

    /// `name: ` for each parameter of the open call, if an argument starts here.
    fn named_arguments(&self, tokens: &[Token]) -> Vec<String> {
        let precedes_argument = |token: &Token| matches!(token.text, "(" | ",");
        let last = tokens.iter().rfind(|token| token.kind != Kind::Newline);
        if !last.is_some_and(precedes_argument) {
            return Vec::new();
        }
        let call = OpenCall::at_end(tokens).filter(|call| call.is_innermost);
        let names = call.and_then(|call| Some(call.names_left(self.heading(call.function)?)));
        names.into_iter().flatten().map(|name| format!("{name}: ")).collect()
    }

    fn book_names_last(&self, names: BTreeSet<String>) -> Vec<String> {
        let mut names = Vec::from_iter(names);
        names.stable_sort_by_key(|name| self.is_for_book(name));
        names
    }
}

#[cfg(test)]
fn names_after(entry: &str) -> Names {
    use crate::interp::Mode;
    let host = Box::new(crate::stress::SilentHost);
    let mut session = Session::new(crate::builtins::library(), host, Default::default());
    session.run(Origin::Typed, entry, Mode::Entry).unwrap();
    let mut names = Names::new();
    names.refresh(&session);
    names
}

#[test]
fn names_for_a_book_are_offered_last() {
    let names = names_after("let b = board(2); let magic_order = 1");
    assert_eq!(names.candidates("", "su"), ["subsets", "sudoku", "sum", "superpositions"]);
    assert_eq!(names.candidates("b.", "ti"), ["tiling", "tiles_to_lift"]);
    // The user's own name is no book's, even where it hides one.
    assert_eq!(names.candidates("", "magic"), ["magic_order", "magic_square"]);
}

#[test]
fn tab_offers_what_fits_the_place() {
    let names = names_after(
        "let b = board(2); let ages = {\"ann\": 7}; fn area(wide, high = 1) { wide * high }",
    );
    let offered = |before, word| names.candidates(before, word);
    assert_eq!(offered("1 + ", "to_b"), ["to_base"]);
    assert_eq!(offered("count(p, ", "up_"), ["up_to: "]);
    assert_eq!(offered("area(2, ", "hig"), ["high: "]);
    assert_eq!(offered("b.", ""), ["height", "width"]);
    assert_eq!(offered("b.", "rota"), ["rotate"]);
    assert_eq!(offered("ages.", "a"), ["ann"]);
    assert_eq!(offered(":", "re"), ["reset"]);
    assert!(offered("\"", "to_b").is_empty());
    assert_eq!(names.open_call(&scan("print(area(f(1), ")), Some("area(wide, high = 1)"));
}
