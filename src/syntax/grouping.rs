//! The parentheses that corrected code needs, if it is to mean in its line what it means alone.

use std::ops::Range;

use super::line::Line;
use super::operators::{Precedence, precedence_of_sign};
use super::tokens::scan;

impl Line<'_> {
    /// Of the token at a place, if it is an operator.
    fn precedence(&self, at: usize) -> Option<Precedence> {
        match self.text(at) {
            "not" if !self.follows_operand(at) => Some(Precedence::Not),
            "-" if !self.follows_operand(at) => Some(Precedence::Negate),
            sign => precedence_of_sign(sign),
        }
    }

    /// `new`, to stand in place of the operand `from..=to`.
    pub fn as_operand(&self, (from, to): (usize, usize), new: &str) -> String {
        let tokens = scan(new);
        let inside = Line::around(new, &tokens, 0);
        let Some(loosest) = inside.level_from(0).filter_map(|at| inside.precedence(at)).min()
        else {
            return new.to_owned();
        };
        let has_postfix = self.text(to + 1) == "."
            || (matches!(self.text(to + 1), "(" | "[") && self.touches(to + 1));
        let is_split = has_postfix
            || self.precedence(from.wrapping_sub(1)).is_some_and(|left| left >= loosest)
            || self.precedence(to + 1).is_some_and(|right| right > loosest);
        if is_split { format!("({new})") } else { new.to_owned() }
    }

    /// The edit that writes `product` for a token such as `2n`. As on paper, a power after it is
    /// of its last factor, and all of it is under a `/` or in an exponent.
    pub fn written_out(&self, at: usize, product: &str) -> Option<(Range<usize>, String)> {
        let token = self.range(at, at)?;
        if !matches!(self.before(at), "/" | "//" | "%" | "^") {
            return Some((token, product.to_owned()));
        }
        let mut last = self.operand_end(at).unwrap_or(at);
        while let Some(end) = self.operand_end(last + 2).filter(|_| self.text(last + 1) == "^") {
            last = end;
        }
        let whole = self.range(at, last)?;
        let rest = &self.whole[token.end..whole.end];
        Some((whole, format!("({product}{rest})")))
    }
}
