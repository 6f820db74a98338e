//! Lays a script out in the one way that `recre fmt` has.
//!
//! It reads pest's pairs, which keep each spelling and parenthesis that the tree drops. They become
//! a document of groups, each of which is either on one line or broken at all its breaks (Wadler,
//! "A prettier printer", 2003). Of the writer's layout only blank lines, the rows of a table, and
//! which brackets were opened with a line break are kept.

mod boards;
mod brackets;
mod comments;
mod expressions;
mod piece;
mod statements;
#[cfg(test)]
mod tests;

use pest::Parser;

use super::{Grammar, Pair, Rule, parse, required};
use crate::limits::ensure_stack;
use crate::report::{Error, Result, Source};
use comments::Comments;
use piece::{Arena, Piece};

/// A pass keeps open the brackets that the one before has opened, which can change the best layout
/// of what is around them. So passes are made until nothing changes, nearly always after the first.
const MAX_PASSES: usize = 10;

struct Formatter<'a> {
    arena: &'a Arena<'a>,
    text: &'a str,
    comments: Comments<'a>,
}

/// A text with pest's reading of it.
struct Reading<'a> {
    text: &'a str,
    script: Pair<'a>,
    comments: Comments<'a>,
}

impl<'a> Reading<'a> {
    fn of(text: &'a str) -> Option<Self> {
        let script = required(&mut Grammar::parse(Rule::script, text).ok()?);
        Some(Self { text, comments: Comments::of(text, &script), script })
    }

    fn laid_out(&self) -> String {
        let arena = &Arena::new();
        let mut formatter = Formatter { arena, text: self.text, comments: self.comments.clone() };
        formatter.script(self.script.clone()).render()
    }
}

/// The script in its proper layout, or its syntax errors.
pub fn format(source: &Source) -> Result<String> {
    parse(source)?;
    // Asked once here, since otherwise each expression could need a stack of its own.
    ensure_stack(|| settled(&source.text)).ok_or_else(|| {
        Error::new(format!("`{}` cannot be formatted without changing it", source.name()))
            .hint("that is a fault in Rec, so please report it; the script is left as it was")
    })
}

/// The result is checked, since it replaces the only copy of somebody's work. `None` if it fails.
fn settled(written: &str) -> Option<String> {
    let original = Reading::of(written)?;
    let mut text = original.laid_out();
    if text == written {
        return Some(text);
    }
    for _ in 0..MAX_PASSES {
        let reading = Reading::of(&text)?;
        let next = reading.laid_out();
        if next == text {
            let is_faithful = is_same_code(original.script, reading.script)
                && original.comments.texts().eq(reading.comments.texts());
            return is_faithful.then_some(next);
        }
        text = next;
    }
    None
}

fn is_same_code(one: Pair, other: Pair) -> bool {
    if one.as_rule() != other.as_rule() {
        return false;
    }
    match one.as_rule() {
        Rule::board => boards::cells(one).eq(boards::cells(other)),
        Rule::string | Rule::raw_string => one.as_str() == other.as_str(),
        rule if expressions::is_token(rule) => {
            one.as_str().split_whitespace().eq(other.as_str().split_whitespace())
        }
        _ => {
            let parts = one.into_inner();
            let others = other.into_inner();
            parts.len() == others.len()
                && ensure_stack(|| parts.zip(others).all(|(one, other)| is_same_code(one, other)))
        }
    }
}

fn start(pair: &Pair) -> usize {
    pair.as_span().start()
}

impl<'a> Formatter<'a> {
    fn text(&self, text: &'a str) -> Piece<'a> {
        Piece::text(self.arena, text)
    }

    /// How many lines end between a place and the code or comment before it.
    fn newlines_before(&self, offset: usize) -> usize {
        let before = &self.text[..offset];
        let code = before.trim_end_matches([' ', '\t', '\n']);
        before[code.len()..].matches('\n').count()
    }

    /// Starts the line of what is at `offset`, after a blank one if the writer left any.
    fn new_line(&self, offset: usize) -> Piece<'a> {
        match self.newlines_before(offset) {
            0 | 1 => Piece::newline(self.arena),
            _ => Piece::blank_line(self.arena),
        }
    }
}
