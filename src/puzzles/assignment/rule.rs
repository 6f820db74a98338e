//! One rule of an assignment: what it is called, and whether an answer obeys it.

use rustc_hash::FxHashMap;

use super::Keys;
use crate::puzzles::Proof;
use crate::report::{Error, Result};
use crate::value::{Cx, Value, brief, expected, shortened};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    Minimize,
    Maximize,
}

impl Aim {
    pub fn word(self) -> &'static str {
        if self == Self::Minimize { "minimize" } else { "maximize" }
    }
}

#[derive(Clone)]
pub enum Name {
    /// Its key in a map of rules, or its place in a list.
    Given(Value),
    /// Its place, from 1, among the groups of `distinct:`.
    Group(usize),
    Objective(Aim),
}

#[derive(Clone)]
pub enum Test {
    Function(Value),
    /// These keys all differ.
    Distinct(Vec<usize>),
    /// They add up to a total.
    Sum(Vec<usize>, i64),
    /// Just so many of all the keys have this value.
    Occurs(Value, usize),
    /// The function gives a number: this one, once the best is known.
    Score(Value, Option<Value>),
}

#[derive(Clone)]
pub struct Rule {
    pub name: Name,
    pub test: Test,
}

impl Rule {
    pub fn named(name: impl Into<Value>, test: Test) -> Self {
        Self { name: Name::Given(name.into()), test }
    }

    pub(super) fn function(&self) -> Option<&Value> {
        match &self.test {
            Test::Function(function) | Test::Score(function, _) => Some(function),
            _ => None,
        }
    }

    /// Its name, for a script.
    pub(super) fn label(&self) -> Value {
        match &self.name {
            Name::Given(name) => name.clone(),
            Name::Group(number) => format!("distinct {number}").into(),
            Name::Objective(aim) => aim.word().into(),
        }
    }

    /// Its name, for a sentence.
    pub(super) fn described(&self, keys: &Keys) -> String {
        match (&self.name, &self.test) {
            (Name::Group(_), Test::Distinct(group)) => match group[..] {
                [first, .., last] if group.len() > 4 => {
                    let [first, last] = [first, last].map(|key| brief(keys.name(key)));
                    format!("the demand that {first}, ..., {last} be distinct")
                }
                _ => format!("the demand that {} be distinct", brief(&keys.names_of(group))),
            },
            (Name::Objective(aim), _) => format!("`{}:`", aim.word()),
            (Name::Given(name), Test::Function(_)) if !name.is_number() => {
                format!("the rule {}", brief(name))
            }
            (_, Test::Function(_)) => format!("rule {}", brief(&self.label())),
            _ => self.label().as_str().unwrap_or_default().to_owned(),
        }
    }

    /// The number that an objective gives.
    pub(super) fn score(cx: Cx, function: &Value, answer: &Value) -> Result<Value> {
        let score = cx.call(function, std::slice::from_ref(answer))?;
        if score.is_number() {
            Ok(score)
        } else {
            Err(expected("a number to make least or greatest", &score))
        }
    }

    /// For a rule that is a function. The answer may be a proxy, so an error is left as it is.
    pub(super) fn call(&self, cx: Cx, answer: &Value) -> Result<bool> {
        match &self.test {
            Test::Function(test) => cx.holds(test, std::slice::from_ref(answer)),
            Test::Score(function, best) => {
                let score = Self::score(cx, function, answer)?;
                Ok(best.as_ref().is_none_or(|best| *best == score))
            }
            _ => unreachable!("a rule that is built in has no function"),
        }
    }

    pub(super) fn blame(&self, error: Error, keys: &Keys, answer: &Value) -> Error {
        if !error.is_catchable() {
            return error;
        }
        // A note is one line, and a board's rows are easier to read than its literal.
        let shown = shortened(answer, 400);
        error.note(format!("{} was given {shown}", self.described(keys)))
    }

    /// The answer gives each key one of its values.
    pub(super) fn fault(&self, cx: Cx, keys: &Keys, answer: &Value) -> Result<Option<Proof>> {
        let value = |key: usize| keys.value_in(answer, key).expect("every key has a value");
        let holds = match &self.test {
            Test::Function(_) | Test::Score(..) => {
                self.call(cx, answer).map_err(|error| self.blame(error, keys, answer))?
            }
            Test::Distinct(group) => {
                let entries = group.iter().map(|&key| (key, value(key)));
                return Ok(repeat_among(keys, entries).map(Proof::fault));
            }
            Test::Sum(group, total) => {
                let integer = |&key: &usize| if let Value::Int(n) = *value(key) { n } else { 0 };
                group.iter().map(integer).map(i128::from).sum::<i128>() == i128::from(*total)
            }
            Test::Occurs(wanted, times) => {
                (0..keys.len()).filter(|&key| value(key) == wanted).count() == *times
            }
        };
        let fault = || Proof::fault(format!("It breaks {}.", self.described(keys)));
        Ok((!holds).then(|| fault().with("rule", self.label())))
    }
}

/// A sentence on the first two of these keys that have one value.
pub(super) fn repeat_among<'a>(
    keys: &Keys,
    mut entries: impl Iterator<Item = (usize, &'a Value)>,
) -> Option<String> {
    let mut owners = FxHashMap::default();
    let (other, key, value) =
        entries.find_map(|(key, value)| Some((owners.insert(value, key)?, key, value)))?;
    let [other, name, value] = [keys.name(other), keys.name(key), value].map(brief);
    Some(format!("{other} and {name} must differ, but both are {value}."))
}
