//! An assignment that a player has begun: for each key, the value that was entered, if any.

use indexmap::IndexSet;

use super::judge::Errors;
use super::logic::sentence;
use super::{Assignment, Keys, Rule};
use crate::kernels::constraints::Deduction;
use crate::puzzles::{Answer, AnyPuzzle};
use crate::report::Result;
use crate::value::{Cx, Value};

/// A value that the rules force on a key, and the sentence that says why.
pub struct Forced {
    pub key: usize,
    pub text: String,
}

impl Assignment {
    /// The same rules, where each key that has an entry can take no other value.
    pub fn begun(&self, entries: &[Option<Value>]) -> Result<Self> {
        let keys = self.keys();
        let values = |key: usize| match &entries[key] {
            Some(entry) => vec![entry.clone()],
            None => keys.domains[key].values.clone(),
        };
        let keys = match keys.filled(|key| entries[key].clone().unwrap_or_default()) {
            // On a board, an entry of `none` could not be told from an empty cell.
            Value::Board(board) if !entries.contains(&Some(Value::None)) => {
                let open = entries.iter().position(Option::is_none);
                Keys::of_board(board, open.map_or(Vec::new(), values))?
            }
            _ => keys.narrowed(values)?,
        };
        Ok(Self::new(keys, self.statement.rules.clone(), self.statement.objective.clone()))
    }

    pub fn has_objective(&self) -> bool {
        self.statement.objective.is_some()
    }

    /// What `minimize:` or `maximize:` makes of an answer, if there is either.
    pub fn score(&self, cx: Cx, answer: &Value) -> Result<Option<Value>> {
        let objective = self.statement.objective.as_ref();
        objective.map(|(_, function)| Rule::score(cx, function, answer)).transpose()
    }

    /// The easiest step that fills in a key without an entry. There is a solution.
    pub fn next_forced(&self, cx: Cx, entries: &[Option<Value>]) -> Result<Option<Forced>> {
        let Some((encoded, mut steps)) = self.begun(entries)?.begin_deductions(cx)? else {
            return Ok(None);
        };
        // The values that are struck out before it are part of its proof.
        let mut rules = IndexSet::<usize>::new();
        while let Some(step) = steps.next(&mut encoded.judge(cx, Errors::Ignore))? {
            rules.extend(&step.rules);
            let key = step.key as usize;
            if step.is_placed && entries[key].is_none() {
                let whole = Deduction { rules: Vec::from_iter(rules), ..step };
                return Ok(Some(Forced { key, text: sentence(&encoded, &whole) }));
            }
        }
        Ok(None)
    }

    /// A solution with these entries; with an objective, the best of those.
    pub fn completion(&self, cx: Cx, entries: &[Option<Value>]) -> Result<Answer<Value>> {
        AnyPuzzle::new(self.begun(entries)?).solve(cx)
    }
}
