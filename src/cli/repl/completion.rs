//! What Tab offers, and the signature that is hinted inside a call.

use std::collections::{BTreeMap, BTreeSet};

use rustyline::Context;
use rustyline::completion::{Completer, FilenameCompleter};
use rustyline::hint::{Hint, Hinter};

use super::commands::COMMANDS;
use crate::builtins::manual;
use crate::interp::Session;
use crate::syntax::is_name;
use crate::syntax::tokens::{Kind, RESERVED, Token, is_in_word, scan};
use crate::value::{Value, index};

const MOST_FIELDS: usize = 200;

/// What is known of a name.
#[derive(Default)]
struct Meaning {
    /// With its parameters, if it is a function.
    heading: Option<String>,
    fields: Vec<String>,
}

#[derive(Default)]
pub struct Assistant {
    built_in: BTreeMap<String, Meaning>,
    own: BTreeMap<String, Meaning>,
}

impl Assistant {
    pub fn new() -> Self {
        let meaning = |page: manual::Page| {
            (
                page.name,
                Meaning {
                    heading: Some(page.heading).filter(|it| it.contains('(')),
                    fields: Vec::new(),
                },
            )
        };
        Self { built_in: manual::pages().into_iter().map(meaning).collect(), own: BTreeMap::new() }
    }

    pub fn learn(&mut self, session: &Session) {
        let meaning = |name: &str, value: &Value| match value {
            Value::Function(function) => Meaning {
                heading: Some(format!("{name}{}", session.signature(function).parameters)),
                fields: Vec::new(),
            },
            Value::Map(map) => {
                let keys = map
                    .keys()
                    .take(MOST_FIELDS)
                    .filter_map(Value::as_str)
                    .filter(|key| is_name(key));
                Meaning { heading: None, fields: keys.map(str::to_owned).collect() }
            }
            _ => Meaning {
                heading: None,
                fields: index::fields(value).iter().map(|&field| field.to_owned()).collect(),
            },
        };
        self.own = session
            .variables()
            .iter()
            .map(|(name, value)| (name.to_string(), meaning(name, value)))
            .collect();
    }

    pub fn is_built_in(&self, name: &str) -> bool {
        self.built_in.contains_key(name) && !self.own.contains_key(name)
    }

    /// The heading of the innermost function whose `(` is still open.
    fn open_call(&self, tokens: &[Token]) -> Option<&str> {
        let mut open = Vec::new();
        for (place, token) in tokens.iter().enumerate() {
            open.extend((token.kind == Kind::Open).then_some(place));
            open.pop_if(|_| token.kind == Kind::Close);
        }
        let name =
            tokens[open.pop().filter(|&place| tokens[place].text == "(")?.checked_sub(1)?].text;
        self.own
            .get(name)
            .and_then(|own| own.heading.as_deref())
            .or_else(|| self.built_in.get(name)?.heading.as_deref())
    }

    fn candidates(&self, before: &str, word: &str) -> BTreeSet<String> {
        let (tokens, names) = (scan(before), self.own.iter().chain(&self.built_in));
        let matching = |all: &mut dyn Iterator<Item = String>| {
            all.filter(|name| name.starts_with(word)).collect::<BTreeSet<_>>()
        };
        match &tokens[..] {
            [colon] if colon.text == ":" => {
                matching(&mut COMMANDS.iter().map(|(_, name, ..)| (*name).to_owned()))
            }
            [.., last] if matches!(last.kind, Kind::OpenText | Kind::Comment) => BTreeSet::new(),
            [.., owner, dot] if dot.text == "." => {
                let of_results =
                    ["states", "moves", "cost", "text", "reason", "possible", "layers", "farthest"]
                        .map(str::to_owned);
                let fields =
                    self.own.get(owner.text).map_or(&of_results[..], |owner| &owner.fields);
                let mut methods = names
                    .filter(|(_, meaning)| meaning.heading.is_some())
                    .map(|(name, _)| name.clone());
                Some(matching(&mut fields.iter().cloned()))
                    .filter(|fields| !fields.is_empty())
                    .unwrap_or_else(|| matching(&mut methods))
            }
            _ => {
                let starts_argument = tokens
                    .iter()
                    .rfind(|token| token.kind != Kind::Newline)
                    .is_some_and(|last| matches!(last.text, "(" | ","));
                let heading =
                    scan(self.open_call(&tokens).filter(|_| starts_argument).unwrap_or_default());
                let parameters = heading.windows(2).filter(|pair| {
                    matches!(pair[0].text, "(" | ",")
                        && pair[1].depth == 1
                        && pair[1].kind == Kind::Name
                });
                let mut named = parameters.map(|pair| format!("{}: ", pair[1].text));
                let mut found = matching(&mut named);
                if !word.is_empty() || found.is_empty() {
                    found.extend(matching(
                        &mut names.map(|(name, _)| name.clone()).chain(RESERVED.map(str::to_owned)),
                    ));
                }
                found
            }
        }
    }
}

impl Completer for Assistant {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        if [":load ", ":save "].iter().any(|command| line[..at].starts_with(command)) {
            let (start, files) = FilenameCompleter::new().complete_path(line, at)?;
            return Ok((start, files.into_iter().map(|file| file.replacement).collect()));
        }
        let before = line[..at].trim_end_matches(is_in_word);
        if line[..at].rsplit('\n').next().is_some_and(|typed| typed.trim().is_empty()) {
            return Ok((at, vec!["  ".to_owned()]));
        }
        Ok((before.len(), self.candidates(before, &line[before.len()..at]).into_iter().collect()))
    }
}

/// Shown after the cursor, but never typed for the user.
pub struct Signature(String);

impl Hint for Signature {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Assistant {
    type Hint = Signature;

    fn hint(&self, line: &str, at: usize, _: &Context) -> Option<Signature> {
        self.open_call(&scan(line))
            .filter(|_| at == line.len())
            .map(|heading| Signature(format!("   {heading}")))
    }
}

#[test]
fn tab_offers_what_fits_the_place() {
    use crate::interp::Mode;
    use crate::report::Origin;
    let mut session = super::manual_tests::session().0;
    session
        .run(
            Origin::Typed,
            "let b = board(2); let ages = {\"ann\": 7}; fn area(wide, high = 1) { wide * high }",
            Mode::Entry,
        )
        .unwrap();
    let mut assistant = Assistant::new();
    assistant.learn(&session);
    let offered = |before, word| Vec::from_iter(assistant.candidates(before, word));
    assert_eq!(offered("1 + ", "to_b"), ["to_base"]);
    assert_eq!(offered("count(p, ", "up_"), ["up_to: "]);
    assert_eq!(offered("area(2, ", "hig"), ["high: "]);
    assert_eq!(offered("b.", ""), ["height", "width"]);
    assert_eq!(offered("b.", "rota"), ["rotate"]);
    assert_eq!(offered("ages.", "a"), ["ann"]);
    assert_eq!(offered(":", "re"), ["reset"]);
    assert!(offered("\"", "to_b").is_empty());
    assert_eq!(assistant.open_call(&scan("print(area(f(1), ")), Some("area(wide, high = 1)"));
}
