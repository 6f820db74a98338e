//! The cells that have been run, for a console's arrow keys. It lasts as long as the kernel.

use regex::Regex;
use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde_json::json;

use super::messages::Reply;
use crate::report::{Error, Result};

/// Only this session is kept, and a request may also call it 0, for the present one.
const SESSION: i64 = 1;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Access {
    Range,
    Tail,
    Search,
}

#[derive(Deserialize)]
pub struct Query {
    hist_access_type: Access,
    #[serde(default)]
    output: bool,
    session: Option<i64>,
    start: Option<usize>,
    stop: Option<usize>,
    n: Option<usize>,
    pattern: Option<String>,
    #[serde(default)]
    unique: bool,
}

struct Entry {
    /// From 1.
    number: usize,
    code: String,
    result: Option<String>,
}

#[derive(Default)]
pub struct History(Vec<Entry>);

/// In which `*` is any text, and `?` any character.
fn glob(pattern: &str) -> Result<Regex> {
    let pattern = regex::escape(pattern).replace(r"\*", ".*").replace(r"\?", ".");
    Regex::new(&format!("(?s)^{pattern}$")).map_err(|_| Error::new("the pattern is too long"))
}

impl History {
    pub fn count(&self) -> u64 {
        self.0.len() as u64
    }

    pub fn record(&mut self, code: &str, result: Option<String>) {
        self.0.push(Entry { number: self.0.len() + 1, code: code.to_owned(), result });
    }

    pub fn reply(&self, query: Query) -> Result<Reply> {
        // The latest first, since `n` and `unique` both keep the latest.
        let mut entries: Vec<_> = self.0.iter().rev().collect();
        match query.hist_access_type {
            Access::Tail => {}
            Access::Range => {
                let numbers = query.start.unwrap_or(0)..query.stop.unwrap_or(usize::MAX);
                let is_this_session = matches!(query.session, None | Some(0 | SESSION));
                entries.retain(|entry| is_this_session && numbers.contains(&entry.number));
            }
            Access::Search => {
                let pattern = glob(query.pattern.as_deref().unwrap_or("*"))?;
                let mut seen = FxHashSet::default();
                entries.retain(|it| {
                    pattern.is_match(&it.code) && (seen.insert(&it.code) || !query.unique)
                });
            }
        }
        entries.truncate(query.n.unwrap_or(usize::MAX));
        let row = |entry: &Entry| match query.output {
            true => json!([SESSION, entry.number, [entry.code, entry.result]]),
            false => json!([SESSION, entry.number, entry.code]),
        };
        let rows: Vec<_> = entries.into_iter().rev().map(row).collect();
        Ok(Reply::Ok(json!({ "history": rows })))
    }
}
