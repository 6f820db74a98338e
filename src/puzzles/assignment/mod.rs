//! `assign`: give each key one of its values so that a script's rules hold.

mod judge;

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::kernels::constraints::{Constraint, Problem, Search, UNSET, conflict};
use crate::kernels::share::{Portion, Share};
use crate::puzzles::{Abilities, Counting, Proof, Puzzle, Reason, Reasons};
use crate::report::{Error, Result, counted, listed};
use crate::value::{Cx, Map, Value, ValueIter, brief, data, iter_with, shortened};
use judge::ScriptJudge;

type Numbering = IndexSet<Value, FxBuildHasher>;

/// The values of all the keys. Equal ones have one number, as `distinct` needs.
#[derive(Default)]
struct Values {
    numbered: Numbering,
    /// By key and number, a value of another kind than the equal one that was numbered: 1 beside
    /// 1.0.
    exceptions: FxHashMap<(usize, u32), Value>,
}

impl Values {
    /// Numbers a key's values. Of equal ones it keeps the first.
    fn add_domain(&mut self, key: usize, domain: Vec<Value>) -> Vec<u32> {
        let mut numbers = IndexSet::<u32, FxBuildHasher>::default();
        for value in domain {
            let (number, _) = self.numbered.insert_full(value.clone());
            let is_new = numbers.insert(number as u32);
            if is_new && !data::is_identical(&value, &self.numbered[number]) {
                self.exceptions.insert((key, number as u32), value);
            }
        }
        numbers.into_iter().collect()
    }

    fn of(&self, key: usize, number: u32) -> &Value {
        self.exceptions.get(&(key, number)).unwrap_or(&self.numbered[number as usize])
    }
}

pub struct Rule {
    /// Its key in a map of rules, or its place in a list.
    pub name: Value,
    pub test: Value,
}

impl Rule {
    fn described(&self) -> String {
        let article = if self.name.is_number() { "" } else { "the " };
        format!("{article}rule {}", brief(&self.name))
    }

    fn holds(&self, cx: Cx, answer: &Value) -> Result<bool> {
        cx.holds(&self.test, std::slice::from_ref(answer))
            .map_err(|error| self.blame(error, answer))
    }

    fn blame(&self, error: Error, given: &Value) -> Error {
        if error.is_catchable() {
            error.note(format!("{} was given {}", self.described(), shortened(given, 200)))
        } else {
            error
        }
    }
}

pub struct Assignment {
    keys: Rc<Numbering>,
    values: Rc<Values>,
    rules: Vec<Rule>,
    problem: Problem,
}

impl Assignment {
    /// Keys and values are data, and a group holds the places of its keys.
    pub fn new(
        domains: Vec<(Value, Vec<Value>)>,
        groups: Vec<Vec<usize>>,
        rules: Vec<Rule>,
    ) -> Self {
        let (keys, domains): (Numbering, Vec<_>) = domains.into_iter().unzip();
        let mut values = Values::default();
        let numbered = domains.into_iter().enumerate();
        let domains = numbered.map(|(key, domain)| values.add_domain(key, domain)).collect();
        let problem = Problem {
            domains,
            values: values.numbered.len(),
            groups,
            rules: (0..rules.len()).collect(),
        };
        Self { keys: Rc::new(keys), values: Rc::new(values), rules, problem }
    }

    /// The keys that are set, with their values.
    fn map_of(&self, values: &[u32]) -> Value {
        let set = (0..values.len()).filter(|&key| values[key] != UNSET);
        let entry = |key: usize| (self.keys[key].clone(), self.values.of(key, values[key]).clone());
        set.map(entry).collect::<Map>().into()
    }

    fn keys_of(&self, group: usize) -> Value {
        Value::list(self.problem.groups[group].iter().map(|&key| &self.keys[key]))
    }

    fn fault_in_values(&self, answer: &Map) -> Option<String> {
        if let Some(unknown) = answer.keys().find(|key| !self.keys.contains(*key)) {
            return Some(format!("The puzzle has no key {}.", brief(unknown)));
        }
        for (key, domain) in self.keys.iter().zip(&self.problem.domains) {
            let Some(value) = answer.get(key) else {
                return Some(format!("It gives no value to {}.", brief(key)));
            };
            if !domain.iter().any(|&allowed| self.values.numbered[allowed as usize] == *value) {
                let text = format!("{} is not among the values of {}.", brief(value), brief(key));
                return Some(text);
            }
        }
        for group in &self.problem.groups {
            let mut owners = FxHashMap::default();
            for key in group.iter().map(|&key| &self.keys[key]) {
                let value = answer.get(key).expect("every key was seen to have a value");
                if let Some(other) = owners.insert(value, key) {
                    let [other, key, value] = [other, key, value].map(brief);
                    return Some(format!("{other} and {key} must differ, but both are {value}."));
                }
            }
        }
        None
    }
}

impl Puzzle for Assignment {
    fn describe(&self) -> String {
        format!(
            "assignment of {} under {}",
            counted(self.keys.len(), "key"),
            counted(self.rules.len(), "rule")
        )
    }

    fn abilities(&self) -> Abilities<'_> {
        Abilities { reasons: Some(self), counting: Some(self), ..Abilities::default() }
    }

    fn solutions(self: Rc<Self>, cx: Cx) -> Result<Box<dyn ValueIter>> {
        let mut search = Search::new(&self.problem, cx.budget())?;
        Ok(iter_with(move |cx| {
            Ok(search.next(&mut ScriptJudge::new(cx, &self))?.map(|values| self.map_of(values)))
        }))
    }

    fn fault(&self, cx: Cx, answer: &Value) -> Result<Option<Proof>> {
        let answer = data::as_data(cx, answer)?;
        let Value::Map(map) = &*answer else {
            return Ok(Some(Proof::wrong_kind("a map from each key to its value", &answer)));
        };
        if let Some(text) = self.fault_in_values(map) {
            return Ok(Some(Proof::fault(text)));
        }
        for rule in &self.rules {
            if !rule.holds(cx, &answer)? {
                let fault = Proof::fault(format!("It breaks {}.", rule.described()));
                return Ok(Some(fault.with("rule", &rule.name)));
            }
        }
        Ok(None)
    }
}

impl Reasons for Assignment {
    fn obstacle(&self, _: Cx) -> Result<Option<Proof>> {
        let Some(bare) = self.problem.domains.iter().position(Vec::is_empty) else {
            return Ok(None);
        };
        let key = &self.keys[bare];
        let text = format!("{} has no values to choose from.", brief(key));
        Ok(Some(Proof::new(Reason::Clash, text).with("key", key)))
    }

    fn exhausted(&self, cx: Cx) -> Result<Proof> {
        let budget = cx.budget().clone();
        let mut names = Vec::new();
        let mut groups = Vec::new();
        let mut words = Vec::new();
        let mut judge = ScriptJudge::new(cx, self);
        for constraint in conflict(&self.problem, &mut judge, Error::is_catchable, &budget)? {
            match constraint {
                Constraint::Rule(rule) => {
                    names.push(&self.rules[rule].name);
                    words.push(self.rules[rule].described());
                }
                Constraint::Group(group) => {
                    let keys = self.keys_of(group);
                    words.push(format!("the demand that {} be distinct", brief(&keys)));
                    groups.push(keys);
                }
            }
        }
        let together = if words.len() > 1 { " together" } else { "" };
        let text = format!(
            "Trying every choice of values shows that none obeys {}{together}.",
            listed(words, "and")
        );
        Ok(Proof::new(Reason::Search, text).with("rules", names).with("distinct", groups))
    }
}

impl Counting for Assignment {
    fn count(&self, cx: Cx, share: Share) -> Result<Portion> {
        share.undivided(|| {
            let mut search = Search::new(&self.problem, cx.budget())?;
            let mut judge = ScriptJudge::new(cx, self);
            let mut count = 0u64;
            while search.next(&mut judge)?.is_some() {
                count += 1;
            }
            Ok(count.into())
        })
    }
}
