//! What stands between brackets: on one line, or opened with an item to a line.

use super::piece::Piece;
use super::{Formatter, Pair, Rule, required, start};

/// Items that are no wider together, as in `len(xs)`, would gain nothing from a line of their own.
const SHORT: usize = 12;
/// The most that may follow an argument of several lines, on the line that closes it.
const LONGEST_TAIL: usize = 60;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// Arguments, of which one may open while the others stay on its first and last lines.
    Call,
    Items,
    /// Plain values, which keep the rows that the writer gave them, and are wrapped.
    Table,
    /// An index, which is opened only by the writer.
    Index,
    /// One expression, or the parts of a comprehension. No comma parts them.
    Parts,
    Statements,
}

#[derive(Clone, Copy)]
pub struct Brackets<'a> {
    pub open: &'a str,
    pub close: &'a str,
    /// Inside each bracket, when all is on one line.
    pub padding: &'a str,
    pub style: Style,
}

struct Item<'a> {
    /// The line break that must come before it, if one must.
    line_break: Option<Piece<'a>>,
    /// Whether it shares a line with the item before, as long as there is room.
    continues_row: bool,
    piece: Piece<'a>,
}

fn is_plain(pair: &Pair) -> bool {
    let is_code = |part: Pair| {
        matches!(part.as_rule(), Rule::arguments | Rule::lambda | Rule::block | Rule::clauses)
    };
    !pair.clone().into_inner().flatten().any(is_code)
}

/// The item and the clauses of a comprehension, if the brackets hold one.
fn comprehension<'a>(pair: &Pair<'a>) -> Option<Vec<Pair<'a>>> {
    let mut parts = pair.clone().into_inner();
    if pair.as_rule() == Rule::arguments {
        parts = parts.next()?.into_inner();
    }
    let clauses = parts.next_back().filter(|last| last.as_rule() == Rule::clauses)?;
    Some([required(&mut parts)].into_iter().chain(clauses.into_inner()).collect())
}

impl<'a> Formatter<'a> {
    /// Anything that is only brackets around its parts.
    pub(super) fn brackets(&mut self, pair: Pair<'a>) -> Piece<'a> {
        let text = pair.as_str();
        let mut items: Vec<_> = pair.clone().into_inner().collect();
        let style = match pair.as_rule() {
            _ if let Some(parts) = comprehension(&pair) => {
                items = parts;
                Style::Parts
            }
            Rule::arguments => Style::Call,
            Rule::index => Style::Index,
            Rule::group => Style::Parts,
            Rule::list | Rule::braces | Rule::list_pattern if is_plain(&pair) => Style::Table,
            _ => Style::Items,
        };
        let brackets =
            Brackets { open: &text[..1], close: &text[text.len() - 1..], padding: "", style };
        self.between(brackets, items, pair.as_span().end()).group()
    }

    /// The caller makes it a group, alone or with its neighbors. `end` is just past the brackets.
    pub(super) fn between(
        &mut self,
        brackets: Brackets<'a>,
        pairs: Vec<Pair<'a>>,
        end: usize,
    ) -> Piece<'a> {
        let Brackets { open, close, padding, style } = brackets;
        let items = self.items(pairs, style);
        let last_comments = self.comments_before(end);
        let is_open = last_comments.is_some() || items.iter().any(|it| it.line_break.is_some());
        let pieces: Vec<_> = items.iter().map(|item| item.piece).collect();
        let separator = if style == Style::Parts { " " } else { ", " };
        let in_line = self.joined(&pieces, separator);
        let is_short = in_line.width.is_some_and(|width| width <= SHORT) && padding.is_empty();
        if !is_open && (is_short || items.is_empty() || style == Style::Index) {
            return self.text(open) + in_line + close;
        }

        let edge =
            if is_open { Piece::newline(self.arena) } else { Piece::line_or(self.arena, padding) };
        let mut lines = self.lines(&items, edge, style);
        if let Some(comments) = last_comments {
            lines += comments;
        }
        let opening = self.text(open).as_head();
        let mut opened = opening + lines.indented() + edge + close;
        opened.head = opening.head;
        match style {
            Style::Call if !is_open => self.hugging_if_apt(opened.group(), &pieces),
            _ => opened,
        }
    }

    fn items(&mut self, pairs: Vec<Pair<'a>>, style: Style) -> Vec<Item<'a>> {
        let mut items = Vec::<Item>::new();
        for pair in pairs {
            let at = start(&pair);
            let newlines = self.newlines_before(at);
            let line_break = match self.comments_and_line(at) {
                Some(comments) => Some(comments),
                None if items.is_empty() => (newlines > 0).then(|| Piece::newline(self.arena)),
                None => {
                    let is_row = style == Style::Table && newlines > 0;
                    (newlines > 1 || is_row || style == Style::Statements)
                        .then(|| self.new_line(at))
                }
            };
            let follows_one_line = items.last().is_some_and(|last| last.piece.width.is_some());
            let continues_row = follows_one_line
                && (pair.as_rule() == Rule::if_clause || (style == Style::Table && newlines == 0));
            items.push(Item { line_break, continues_row, piece: self.any(pair) });
        }
        items
    }

    /// Each item after its break, the first of which is `edge`.
    fn lines(&self, items: &[Item<'a>], edge: Piece<'a>, style: Style) -> Piece<'a> {
        let comma =
            self.text(if matches!(style, Style::Parts | Style::Statements) { "" } else { "," });
        let line = Piece::line_or(self.arena, " ");
        let mut lines = self.text("");
        for (place, item) in items.iter().enumerate() {
            let is_last = place + 1 == items.len();
            lines += match item.line_break {
                Some(line_break) => line_break + item.piece,
                None if place == 0 => edge + item.piece,
                None if item.continues_row => (line + item.piece).group(),
                None => line + item.piece,
            };
            lines += if is_last { comma.if_broken_else(self.text("")) } else { comma };
        }
        lines
    }

    /// Lets one argument open in place of the call, as the block does in `map(xs, fn(x) {`. That is
    /// the one with several lines, or else the last.
    fn hugging_if_apt(&self, opened: Piece<'a>, arguments: &[Piece<'a>]) -> Piece<'a> {
        let tall = arguments.iter().position(|argument| argument.width.is_none());
        let (first, tail) = arguments.split_at(tall.map_or(arguments.len(), |place| place + 1));
        let mut rest = self.text("");
        for &argument in tail {
            rest += self.text(", ") + argument;
        }
        if rest.width.is_none_or(|width| width > LONGEST_TAIL) {
            return opened;
        }
        let start = self.text("(") + self.joined(first, ", ");
        let mut hugging = start + rest + ")";
        hugging.head = start.head;
        let mut either = opened.or_hugging(first[first.len() - 1], hugging);
        // The call can always open at its own bracket.
        either.head = opened.head;
        either
    }

    pub(super) fn joined(&self, pieces: &[Piece<'a>], separator: &'a str) -> Piece<'a> {
        let joined = pieces.iter().copied().reduce(|all, next| all + separator + next);
        joined.unwrap_or_else(|| self.text(""))
    }
}
