//! The statements that ran at the prompt, and the script that does the same.
//!
//! A script is stricter than the prompt: it has one `fn` of a name, a `fn` sees only the `let`s
//! above it, and a value may not be dropped.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::interp::Session;
use crate::render::repr;
use crate::report::{Origin, Sources};
use crate::syntax::ast::StatementKind;
use crate::syntax::{parse, tokens};
use crate::value::{Value, data};

const ANSWER: &str = "ans";

enum Role {
    Function(Rc<str>),
    /// With the values that it gave its names.
    Let(Vec<(Rc<str>, Value)>),
    /// An expression whose value was shown, with that value.
    Shown(Value),
    /// An expression whose value was `none` or was passed over.
    Unshown {
        has_effect: bool,
    },
    Other,
}

struct Step {
    role: Role,
    comments: String,
    text: String,
    names: FxHashSet<String>,
}

#[derive(Default)]
pub struct Transcript(Vec<Step>);

impl Transcript {
    /// Keeps what ran of the entry that the session has just been given.
    pub fn record(&mut self, origin: Origin, entry: &str, session: &Session, has_value: bool) {
        let (source, Some(reach)) = (Sources::default().add(origin, entry), session.reach()) else {
            return;
        };
        let (statements, variables, mut from) =
            (parse(&source).unwrap_or_default(), session.variables(), 0);
        let value_of = |name: &str| {
            variables
                .iter()
                .find(|(other, _)| **other == *name)
                .map_or(Value::Hole, |(_, value)| value.clone())
        };
        for (place, statement) in statements.iter().enumerate() {
            let (mut text, is_last) =
                (source.slice(statement.span).to_owned(), place + 1 == statements.len());
            let between = &source.text[std::mem::replace(&mut from, statement.span.end as usize)
                ..statement.span.start as usize];
            let role = match &statement.kind {
                StatementKind::Function(function) if let Some(name) = &function.name => {
                    Role::Function(name.text.clone())
                }
                _ if place >= reach.statements => continue,
                StatementKind::Let(..) => Role::Let(
                    statement
                        .declared()
                        .iter()
                        .map(|name| (name.text.clone(), value_of(&name.text)))
                        .collect(),
                ),
                StatementKind::Expression(_) if is_last && has_value => {
                    Role::Shown(value_of(ANSWER))
                }
                StatementKind::Expression(_) => {
                    Role::Unshown { has_effect: !is_last || reach.last_has_effect }
                }
                StatementKind::Use(file) if let Origin::File(user) = &source.origin => {
                    text = format!(
                        "use {}",
                        repr(&user.with_file_name(file).display().to_string().into())
                    );
                    Role::Other
                }
                _ => Role::Other,
            };
            let names = tokens::scan(&text)
                .iter()
                .filter(|token| token.kind == tokens::Kind::Name)
                .map(|token| token.text.to_owned())
                .collect();
            let comments = between
                .lines()
                .map(str::trim)
                .filter(|line| line.starts_with('#'))
                .flat_map(|line| [line, "\n"])
                .collect();
            self.0.push(Step { role, comments, text, names });
        }
    }

    fn defines(step: &Step, name: &str) -> bool {
        matches!(&step.role, Role::Function(other) if **other == *name)
    }

    /// Whether a step used a function that was replaced after it.
    fn is_stale(&self, place: usize) -> bool {
        let (mut seen, mut pending): (_, Vec<_>) =
            (FxHashSet::default(), self.0[place].names.iter().collect());
        while let Some(name) = pending.pop() {
            let Some(function) = self.0[..place].iter().rfind(|step| Self::defines(step, name))
            else {
                continue;
            };
            if self.0[place + 1..].iter().any(|step| Self::defines(step, name)) {
                return true;
            }
            pending.extend(function.names.iter().filter(|name| seen.insert(*name)));
        }
        false
    }

    pub fn script(&self) -> String {
        let (mut script, mut last_functions) = (String::new(), String::new());
        for (place, step) in self.0.iter().enumerate() {
            let (text, later) = (&step.text, &self.0[place + 1..]);
            let is_used = || {
                let next_shown = later
                    .iter()
                    .position(|step| matches!(step.role, Role::Shown(_)))
                    .map_or(later.len(), |next| next + 1);
                let functions = self.0.iter().filter(|step| matches!(step.role, Role::Function(_)));
                later[..next_shown].iter().chain(functions).any(|step| step.names.contains(ANSWER))
            };
            let line = match &step.role {
                Role::Function(name) if later.iter().any(|step| Self::defines(step, name)) => {
                    continue;
                }
                Role::Function(_) if later.iter().any(|other| declares_any(other, &step.names)) => {
                    last_functions += &format!("{}{text}\n", step.comments);
                    continue;
                }
                Role::Let(values)
                    if values.iter().all(|(_, value)| data::is_data(value))
                        && self.is_stale(place) =>
                {
                    values
                        .iter()
                        .map(|(name, value)| format!("let {name} = {}", repr(value)))
                        .collect::<Vec<_>>()
                        .join("\n")
                }
                Role::Shown(value) if is_used() && data::is_data(value) && self.is_stale(place) => {
                    format!("let {ANSWER} = {}", repr(value))
                }
                Role::Shown(_) if is_used() => format!("let {ANSWER} = {text}"),
                Role::Shown(_) | Role::Unshown { .. } if self.is_stale(place) => continue,
                // Printing a sequence walks all of it, which the prompt did not.
                Role::Shown(Value::Lazy(_)) => format!("print(take({text}, 10))"),
                Role::Shown(_) => format!("print({text})"),
                Role::Unshown { has_effect: false } => format!("let _ = {text}"),
                _ => text.clone(),
            };
            script += &format!("{}{line}\n", step.comments);
        }
        script + &last_functions
    }
}

fn declares_any(step: &Step, names: &FxHashSet<String>) -> bool {
    match &step.role {
        Role::Let(values) => values.iter().any(|(name, _)| names.contains(&**name)),
        Role::Shown(_) => names.contains(ANSWER),
        _ => false,
    }
}
