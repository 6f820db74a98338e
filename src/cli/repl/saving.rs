//! The script that does what a session at the prompt did.
//!
//! A script is stricter than the prompt: it has one `fn` of a name, a `fn` sees only the `let`s
//! above it, and a value may not be dropped. So a name that has had several meanings in use becomes
//! a variable: each `fn f` is written as `fn f_1`, `fn f_2`, with `let f = f_1` where it took over.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::transcript::{Role, Step, Transcript};
use crate::math::sorting::StableSort;
use crate::prompt::ANSWER;
use crate::resolve::Library;
use crate::syntax::tokens::{self, Kind};
use crate::value::{Tag, shortened};

/// A `memo fn` in a script may not depend on a name whose meaning changes, as at the prompt it may.
#[derive(Clone, Copy, PartialEq)]
pub enum Memos {
    Kept,
    Dropped,
}

struct Writer<'a> {
    /// Without the functions that were replaced before anything used them.
    steps: Vec<&'a Step>,
    library: &'a Library,
    memos: Memos,
    /// The names of functions that are written as variables.
    variables: FxHashSet<Rc<str>>,
    taken: FxHashSet<Rc<str>>,
}

fn declares(step: &Step, name: &str) -> bool {
    match &step.role {
        Role::Let(names) => names.iter().any(|own| **own == *name),
        Role::Function { name: own, .. } => **own == *name,
        Role::Shown { .. } => name == ANSWER,
        _ => false,
    }
}

/// Whether a function was replaced before any statement could have called it.
fn is_unused(transcript: &Transcript, place: usize) -> bool {
    let steps = &transcript.steps;
    let Some(name) = steps[place].function() else { return false };
    let Some(replaced) =
        (place + 1..steps.len()).find(|&later| steps[later].function() == Some(name))
    else {
        return false;
    };
    let mut users =
        (place + 1..replaced).filter(|&user| steps[user].function().is_none()).peekable();
    let has_statements = users.peek().is_some();
    let reaches = |user: usize| {
        let texts = transcript.reached_from(&steps[user].text, user);
        texts.iter().any(|&text| std::ptr::eq(text, steps[place].text.as_str()))
    };
    // A closure kept in a list can call it too, so any earlier statement that names it counts.
    let is_named = |step: &Step| step.function() != Some(name) && step.names.contains(name);
    let earlier = &steps[..place];
    let has_closures =
        earlier.iter().any(|step| step.function().is_none()) && earlier.iter().any(is_named);
    !(users.any(reaches) || (has_statements && has_closures))
}

pub fn script(transcript: &Transcript, library: &Library, memos: Memos) -> String {
    let places = (0..transcript.steps.len()).filter(|&place| !is_unused(transcript, place));
    let steps: Vec<_> = places.map(|place| &transcript.steps[place]).collect();
    let has_other_meaning = |place: usize, name: &Rc<str>| {
        let is_redeclared =
            (0..steps.len()).any(|other| other != place && declares(steps[other], name));
        let was_built_in =
            library.get(name).is_some() && steps[..place].iter().any(|it| it.names.contains(name));
        is_redeclared || was_built_in
    };
    let mut variables = FxHashSet::default();
    for (place, step) in steps.iter().enumerate() {
        if let Some(name) = step.function()
            && has_other_meaning(place, name)
        {
            variables.insert(name.clone());
        }
    }
    let taken: FxHashSet<_> = steps.iter().flat_map(|step| &step.names).cloned().collect();
    let draws =
        |name: &Rc<str>| library.natives_used_by(name).any(|builtin| builtin.is(Tag::Random));

    let names_random_method = steps.iter().any(|step| step.text.contains("\"random\""));

    let opening = if names_random_method || taken.iter().any(draws) {
        format!("seed({})\n", transcript.seed)
    } else {
        String::new()
    };
    opening + &Writer { steps, library, memos, variables, taken }.write()
}

impl Writer<'_> {
    fn write(mut self) -> String {
        let mut script = String::new();
        let mut last_functions = String::new();
        for place in 0..self.steps.len() {
            let step = self.steps[place];
            let awaited = self.awaited(place);
            let Role::Function { name, .. } = &step.role else {
                // A closure may name what a later entry defines.
                for name in awaited.iter().filter(|name| !declares(step, name)) {
                    let declaration = format!("let {name} = none\n");
                    if !script.contains(&declaration) {
                        script += &declaration;
                    }
                }
                script += &self.statement(place);
                continue;
            };
            let mut own_name = name.clone();
            if self.variables.contains(name) {
                own_name = self.fresh_name(name);
                script += &format!("let {name} = {own_name}\n");
            }
            // A `fn` sees only the `let`s above it, so one that needs a later one goes last.
            let is_early = awaited.iter().any(|awaited| awaited != name);
            let out = if is_early { &mut last_functions } else { &mut script };
            *out += &format!("{}{}\n", step.comments, self.text(step, &own_name));
        }
        script + &last_functions
    }

    /// The variables that a step names before they are declared.
    fn awaited(&self, place: usize) -> Vec<Rc<str>> {
        let is_variable = |step: &&Step, name: &Rc<str>| {
            declares(step, name) && (step.function().is_none() || self.variables.contains(name))
        };
        let (earlier, later) = self.steps.split_at(place);
        let is_awaited = |name: &&Rc<str>| {
            self.library.get(name).is_none()
                && !earlier.iter().any(|step| is_variable(step, name))
                && later.iter().any(|step| is_variable(step, name))
        };
        let step = self.steps[place];
        let has_function =
            step.function().is_some() || step.text.contains("=>") || step.text.contains("fn");
        if !has_function {
            return Vec::new();
        }
        let mut names: Vec<_> = step.names.iter().filter(is_awaited).cloned().collect();
        if step.function().is_none() {
            let bound = bound_names(&step.text);
            names.retain(|name| !bound.contains(&**name));
        }
        names.stable_sort();
        names
    }

    fn fresh_name(&mut self, name: &str) -> Rc<str> {
        let mut candidates = (1..).map(|version| Rc::<str>::from(format!("{name}_{version}")));
        candidates.find(|it| self.taken.insert(it.clone())).expect("the versions are endless")
    }

    fn statement(&self, place: usize) -> String {
        let step = self.steps[place];
        let text = self.text(step, "");
        let lines = match &step.role {
            Role::Shown { .. } if self.is_answer_used(place) => format!("let {ANSWER} = {text}\n"),
            // Printing a sequence walks all of it, which the prompt did not.
            Role::Shown { is_lazy: true } => format!("print(take({text}, 10))\n"),
            Role::Shown { is_lazy: false } => format!("print({text})\n"),
            Role::Unshown { has_effect: false } => format!("let _ = {text}\n"),
            Role::Failed(values) => {
                let line = |(name, value): &(Rc<str>, _)| {
                    let value = shortened(value, usize::MAX);
                    format!("{name} = {value}  # as a failed entry left it\n")
                };
                values.iter().map(line).collect()
            }
            _ => text + "\n",
        };
        step.comments.clone() + &lines
    }

    fn is_answer_used(&self, place: usize) -> bool {
        let later = &self.steps[place + 1..];
        let next_shown = later.iter().position(|step| matches!(step.role, Role::Shown { .. }));
        // The next entry that shows a value may still read the old `ans`.
        let readers = &later[..next_shown.map_or(later.len(), |next| next + 1)];
        let functions = self.steps.iter().filter(|step| step.function().is_some());
        readers.iter().chain(functions).any(|step| step.names.contains(ANSWER))
    }

    /// The text of a step, in which a function has the name `own_name`.
    fn text(&self, step: &Step, own_name: &str) -> String {
        let mut edits: Vec<(Range<usize>, String)> = Vec::new();
        // A dot calls only a `fn`, so `x.f(y)` becomes `f(x, y)` where `f` is now a variable.
        let dot_calls = step.dot_calls.iter().filter(|call| self.variables.contains(&call.name));
        for call in dot_calls {
            let is_own = step.function() == Some(&call.name);
            let callee = if is_own { own_name } else { &call.name };
            let separator = if call.has_more_arguments { ", " } else { "" };
            edits.push((call.start..call.start, format!("{callee}(")));
            edits.push((call.middle.clone(), separator.to_owned()));
        }
        if let Role::Function { name, name_at, is_memo } = &step.role {
            if *is_memo && self.memos == Memos::Dropped {
                edits.push((0..*name_at, "fn ".to_owned()));
            }
            // Its own calls go straight to it, so that a `memo fn` depends on no variable.
            let tokens = tokens::scan(&step.text);
            for (place, token) in tokens.iter().enumerate().skip(1) {
                let is_call = tokens.get(place + 1).is_some_and(|next| next.text == "(");
                let is_own = token.start == *name_at
                    || (*is_memo && is_call && tokens[place - 1].text != ".");
                if token.text == &**name && is_own {
                    edits.push((token.range(), own_name.to_owned()));
                }
            }
        }
        // An outer call comes before the inner one that starts where it does.
        edits.stable_sort_by_key(|(range, _)| (range.start, range.end));
        let mut text = step.text.clone();
        // From the end, so that an edit moves none of those still to be made.
        for (range, replacement) in edits.into_iter().rev() {
            text.replace_range(range, &replacement);
        }
        text
    }
}

/// The names that a text may bind itself: parameters, and those after `let` or `for`.
fn bound_names(text: &str) -> FxHashSet<&str> {
    let tokens = tokens::scan(text);
    let is_pattern =
        |token: &&tokens::Token| token.kind == Kind::Name || "([,])".contains(token.text);
    let mut names = FxHashSet::default();
    for (place, token) in tokens.iter().enumerate() {
        let is_inside = |other: &&tokens::Token| {
            other.depth >= token.depth && !(other.text == "," && other.depth == token.depth)
        };
        match token.text {
            "let" | "for" | "fn" => {
                names.extend(tokens[place + 1..].iter().take_while(is_pattern).map(|it| it.text))
            }
            "=>" => {
                let backwards = tokens[..place].iter().rev();
                let parameters = backwards.take_while(is_inside).take_while(is_pattern);
                names.extend(parameters.map(|it| it.text));
            }
            _ => {}
        }
    }
    names
}
