//! Expressions. A line breaks after an operator, the loosest first, since the language asks that.

use super::brackets::{Brackets, Style};
use super::piece::{LINE_WIDTH, Piece};
use super::{Formatter, Pair, Rule, required, start};
use crate::limits::ensure_stack;
use crate::syntax::operators::{Precedence, precedence_of};

/// Whether it has no parts to lay out.
pub fn is_token(rule: Rule) -> bool {
    use Rule::{arrow, assign, constant, infix, name, number, point, prefix, range, signed, word};
    matches!(
        rule,
        arrow | assign | constant | infix | name | number | point | prefix | range | signed | word
    )
}

fn is_operator(pair: &Pair) -> bool {
    matches!(pair.as_rule(), Rule::infix | Rule::range)
}

/// `1/2` and `-3/4` are read as numbers, and so have no spaces.
fn is_fraction(parts: &[Pair]) -> bool {
    let is_digits = |part: &Pair| part.as_str().bytes().all(|byte| byte.is_ascii_digit());
    let ([_, top, sign, bottom] | [top, sign, bottom]) = parts else { return false };
    is_digits(top) && sign.as_str() == "/" && is_digits(bottom)
}

impl<'a> Formatter<'a> {
    /// The layout of a pair of any rule.
    pub(super) fn any(&mut self, pair: Pair<'a>) -> Piece<'a> {
        let text = pair.as_str();
        let mut parts = pair.clone().into_inner();
        match pair.as_rule() {
            Rule::prefix if text == "not" => self.text("not "),
            Rule::infix if text.starts_with("not") => self.text("not in"),
            rule if is_token(rule) => self.text(text),
            Rule::string | Rule::raw_string => Piece::verbatim(self.arena, text),
            Rule::expression => ensure_stack(|| self.operations(&parts.collect::<Vec<_>>())),
            Rule::arguments | Rule::index | Rule::group | Rule::list | Rule::braces => {
                self.brackets(pair)
            }
            Rule::list_pattern | Rule::parameters => self.brackets(pair),
            Rule::member => self.text(".") + self.all(parts, ""),
            Rule::rest => self.text("..") + self.all(parts, ""),
            Rule::argument | Rule::entry | Rule::option => self.all(parts, ": "),
            Rule::parameter => self.all(parts, " = "),
            Rule::for_clause => self.text("for ") + self.all(parts, " in "),
            Rule::if_clause => self.text("if ") + self.all(parts, ""),
            Rule::lambda => {
                let parameters = self.any(required(&mut parts));
                parameters + " =>" + self.continuation(required(&mut parts))
            }
            Rule::anonymous => self.text("fn") + self.all(parts, " "),
            Rule::if_else => self.if_else(pair),
            Rule::permutation if parts.is_empty() => self.text("()"),
            Rule::permutation => self.all(parts, ""),
            Rule::cycle => self.cycle(pair),
            Rule::board => self.board(pair),
            Rule::graph => {
                let brackets =
                    Brackets { open: "graph {", close: "}", padding: " ", style: Style::Table };
                self.between(brackets, parts.collect(), pair.as_span().end()).group()
            }
            Rule::walk => self.walk(pair),
            Rule::weight => self.text(": ") + self.all(parts, "/"),
            _ => self.statement(pair),
        }
    }

    pub(super) fn all(
        &mut self,
        pairs: impl Iterator<Item = Pair<'a>>,
        separator: &'a str,
    ) -> Piece<'a> {
        let pieces: Vec<_> = pairs.map(|pair| self.any(pair)).collect();
        self.joined(&pieces, separator)
    }

    /// A pair that follows a sign after which a line may end.
    pub(super) fn continuation(&mut self, pair: Pair<'a>) -> Piece<'a> {
        let comments = self.comments_and_line(start(&pair));
        let piece = self.any(pair);
        self.beside_or_below(comments, piece)
    }

    /// After a space if it fits there or can open there, and otherwise on the next line.
    fn beside_or_below(&self, comments: Option<Piece<'a>>, piece: Piece<'a>) -> Piece<'a> {
        if let Some(comments) = comments {
            return (comments + piece).indented();
        }
        let mut below = (Piece::line_or(self.arena, " ") + piece).indented().group();
        below.head = None;
        below.or_hugging(piece, self.text(" ") + piece)
    }

    /// A run of operands and operators, which is cut at the loosest of them.
    fn operations(&mut self, parts: &[Pair<'a>]) -> Piece<'a> {
        let precedences = parts.iter().filter(|part| is_operator(part)).map(precedence_of);
        let Some(loosest) = precedences.min() else { return self.operand(parts) };
        let is_cut = |part: &Pair| is_operator(part) && precedence_of(part) == loosest;
        let is_logic = matches!(loosest, Precedence::And | Precedence::Or);
        let mut operands = parts.split(is_cut);
        let mut piece = self.operations(operands.next().expect("a split has a first part"));
        for (operator, operand) in parts.iter().filter(|part| is_cut(part)).zip(operands) {
            let sign = self.any(operator.clone());
            if matches!(operator.as_str(), ".." | "^") || is_fraction(parts) {
                piece += sign + self.operations(operand);
                continue;
            }
            let comments = self.comments_and_line(start(&operand[0]));
            let operand = self.operations(operand);
            piece = piece + " " + sign;
            piece += if is_logic {
                // Conditions read best as a list, so they break together.
                (comments.unwrap_or(Piece::line_or(self.arena, " ")) + operand).indented()
            } else {
                self.beside_or_below(comments, operand)
            };
        }
        if is_logic {
            piece.head = None;
            piece = piece.group();
        }
        piece
    }

    /// Prefixes, a primary, and its calls, indexes and members.
    fn operand(&mut self, parts: &[Pair<'a>]) -> Piece<'a> {
        let is_member = |part: &Pair| part.as_rule() == Rule::member;
        let is_method = |part: &Pair| is_member(part) && part.as_str().ends_with(')');
        let first_member = parts.iter().position(is_member).unwrap_or(parts.len());
        let (receiver, steps) = parts.split_at(first_member);
        let receiver = self.all(receiver.iter().cloned(), "");
        let starts_line = |step: &Pair| is_member(step) && self.newlines_before(start(step)) > 0;
        let is_open = steps.iter().any(starts_line);
        let line =
            if is_open { Piece::newline(self.arena) } else { Piece::line_or(self.arena, "") };

        let mut in_line = receiver;
        let mut chain = self.text("");
        for step in steps {
            if is_method(step) || (is_member(step) && self.newlines_before(start(step)) > 0) {
                let comments = if is_open { self.comments_and_line(start(step)) } else { None };
                chain += comments.unwrap_or(line);
            }
            let step = self.any(step.clone());
            in_line += step;
            chain += step;
        }
        let is_chain = steps.iter().filter(|step| is_method(step)).count() > 1;
        if is_open || (is_chain && in_line.width.is_some()) {
            let mut piece = (receiver.group() + chain.indented()).group();
            piece.head = None;
            return piece;
        }
        in_line
    }

    /// In the head of an `if` or a `while`, where its further lines must stand apart from the body.
    pub(super) fn condition(&mut self, pair: Pair<'a>) -> Piece<'a> {
        let is_list = pair.clone().into_inner().any(|part| matches!(part.as_str(), "and" | "or"));
        let piece = self.any(pair);
        if is_list { piece.indented() } else { piece }
    }

    /// Its blocks are all on one line, or all open; or, if the writer had it so, each on a line.
    fn if_else(&mut self, pair: Pair<'a>) -> Piece<'a> {
        let mut whole = self.text("if ");
        let mut ladder = whole;
        let mut has_own_lines = false;
        let mut are_blocks_short = true;
        let mut previous: Option<Pair> = None;
        for part in pair.into_inner() {
            let is_block = part.as_rule() == Rule::block;
            if let Some(block) = previous.filter(|previous| previous.as_rule() == Rule::block) {
                has_own_lines |= self.text[block.as_span().end()..start(&part)].contains('\n');
                let comments = self.comments_before(start(&part));
                let newline = Piece::newline(self.arena);
                let keywords = if is_block { "else " } else { "else if " };
                whole += comments.map_or(self.text(" "), |it| it + newline) + keywords;
                ladder += comments.map_or(newline, |it| it + newline) + keywords;
            }
            let piece = if is_block {
                self.block(part.clone())
            } else {
                self.condition(part.clone()) + " "
            };
            are_blocks_short &= piece.width.is_some();
            whole += piece;
            ladder += piece.group();
            previous = Some(part);
        }
        if has_own_lines && are_blocks_short {
            ladder.head = None;
            return ladder;
        }
        // Only an open one has a first line that can be counted on.
        whole.head = whole.head.filter(|_| whole.width.is_none());
        whole.group()
    }

    /// It is wrapped only if it is too long for a line of its own.
    fn cycle(&mut self, pair: Pair<'a>) -> Piece<'a> {
        let points: Vec<_> = pair.into_inner().map(|point| self.any(point)).collect();
        let mut piece = self.joined(&points, " ");
        if piece.width.is_some_and(|width| width > LINE_WIDTH) {
            piece = points[0];
            for &point in &points[1..] {
                piece += self.beside_or_below(None, point);
            }
        }
        self.text("(") + piece + ")"
    }

    fn walk(&mut self, pair: Pair<'a>) -> Piece<'a> {
        let mut parts = pair.into_inner();
        let mut piece = self.any(required(&mut parts));
        for part in parts {
            piece += match part.as_rule() {
                Rule::arrow => self.text(" ") + self.any(part),
                Rule::weight => self.any(part),
                _ => self.continuation(part),
            };
        }
        piece
    }
}
