//! Statements, each on a line of its own.

use super::brackets::{Brackets, Style};
use super::piece::Piece;
use super::{Formatter, Pair, Rule, required, start};

impl<'a> Formatter<'a> {
    pub(super) fn script(&mut self, script: Pair<'a>) -> Piece<'a> {
        let mut piece = self.text("");
        // The last part is the end of the text, which takes the comments that are left.
        for part in script.into_inner() {
            let at = start(&part);
            piece += self.comments_and_line(at).unwrap_or_else(|| self.new_line(at));
            if part.as_rule() == Rule::statement {
                piece += self.any(part);
            }
        }
        piece
    }

    /// Not yet a group, since the blocks of an `if` open together.
    pub(super) fn block(&mut self, pair: Pair<'a>) -> Piece<'a> {
        let brackets = Brackets { open: "{", close: "}", padding: " ", style: Style::Statements };
        let end = pair.as_span().end();
        self.between(brackets, pair.into_inner().collect(), end)
    }

    pub(super) fn statement(&mut self, pair: Pair<'a>) -> Piece<'a> {
        let mut parts = pair.clone().into_inner();
        match pair.as_rule() {
            Rule::statement => self.all(parts, " "),
            Rule::block => self.block(pair).group(),
            Rule::let_statement => {
                let pattern = self.any(required(&mut parts));
                self.text("let ") + pattern + " =" + self.value(required(&mut parts))
            }
            Rule::assignment => {
                let target = self.any(required(&mut parts));
                let Some(sign) = parts.next() else { return target };
                target + " " + self.any(sign) + self.value(required(&mut parts))
            }
            Rule::function => {
                let is_memo = parts.peek().is_some_and(|first| first.as_rule() == Rule::memo);
                let mut parts = parts.skip(usize::from(is_memo));
                let keywords = self.text(if is_memo { "memo fn " } else { "fn " });
                keywords + self.any(required(&mut parts)) + self.all(parts, " ")
            }
            Rule::for_loop => {
                let pattern = self.any(required(&mut parts));
                self.text("for ") + pattern + " in " + self.all(parts, " ")
            }
            Rule::while_loop => {
                self.text("while ")
                    + self.condition(required(&mut parts))
                    + " "
                    + self.all(parts, "")
            }
            Rule::check => {
                let check = self.text("check ") + self.any(required(&mut parts));
                let Some(message) = parts.next() else { return check };
                check + "," + self.continuation(message)
            }
            Rule::use_file => self.text("use ") + self.all(parts, ""),
            Rule::hint => self.text("hint ") + self.all(parts, ""),
            Rule::return_statement if !parts.is_empty() => {
                self.text("return ") + self.all(parts, "")
            }
            Rule::exercise => {
                let body = parts.next_back().expect("an exercise ends in its block");
                self.text("exercise ") + self.all(parts, ", ") + " " + self.any(body)
            }
            // What is left is one word, such as `break` or `hidden`.
            _ => self.text(pair.as_str().trim_end()),
        }
    }

    /// What follows `=`, which stays on its line unless a comment comes between.
    fn value(&mut self, pair: Pair<'a>) -> Piece<'a> {
        match self.comments_and_line(start(&pair)) {
            Some(comments) => (comments + self.any(pair)).indented(),
            None => self.text(" ") + self.any(pair),
        }
    }
}
