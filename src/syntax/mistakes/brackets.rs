//! Brackets that do not pair up.
//!
//! Counting says only that one is missing. The indentation says which: a line that goes back to the
//! margin of an open bracket was meant to stand outside it.

use super::Mistake;
use crate::report::{Cause, line_around};
use crate::syntax::diagnose::ParseFailure;
use crate::syntax::indentation;
use crate::syntax::tokens::{Kind, Token};

/// The first place where counting shows a fault.
enum Fault<'a> {
    Unclosed { opener: &'a Token<'a> },
    Mismatched { opener: &'a Token<'a>, closer: &'a Token<'a>, closes_outer: bool },
    Unopened { closer: &'a Token<'a> },
}

fn first_fault<'a>(tokens: &'a [Token<'a>]) -> Option<Fault<'a>> {
    let mut open: Vec<&Token> = Vec::new();
    for token in tokens {
        match token.kind {
            Kind::Open => open.push(token),
            Kind::Close => match open.pop() {
                Some(opener) if opener.closing_bracket() == token.text => {}
                Some(opener) => {
                    let closes_outer =
                        open.last().is_some_and(|outer| outer.closing_bracket() == token.text);
                    return Some(Fault::Mismatched { opener, closer: token, closes_outer });
                }
                None => return Some(Fault::Unopened { closer: token }),
            },
            _ => {}
        }
    }
    open.pop().map(|opener| Fault::Unclosed { opener })
}

/// A bracket whose contents seem to end without its closer.
struct Abandoned<'a> {
    opener: &'a Token<'a>,
    /// The last token that seems to be within it, and the first that does not.
    last: &'a Token<'a>,
    next: &'a Token<'a>,
}

fn first_abandoned<'a>(text: &str, tokens: &'a [Token<'a>]) -> Option<Abandoned<'a>> {
    // Each open bracket, with the indentation of its line.
    let mut open: Vec<(&Token, usize)> = Vec::new();
    let mut margin = 0;
    let mut previous: Option<&Token> = None;
    let lines = tokens.split(|token| !token.is_code()).filter(|line| !line.is_empty());
    for line in lines {
        let next = &line[0];
        let margin_above = margin;
        margin = indentation(&text[line_around(text, next.start)]);
        if let (Some(&(opener, opener_margin)), Some(last)) = (open.last(), previous) {
            let is_outside = if next.text == opener.closing_bracket() {
                margin < opener_margin
            } else {
                margin <= opener_margin
            };
            // Someone who indents no block gives nothing away by not indenting this line.
            let is_on_line_above = !text[opener.start..last.start].contains('\n');
            let is_telling = opener.text != "{" || is_on_line_above || margin_above > opener_margin;
            let may_end = last.ends_operand() || matches!(last.text, "break" | "continue");
            if is_outside && is_telling && may_end {
                return Some(Abandoned { opener, last, next });
            }
        }
        for token in line {
            match token.kind {
                Kind::Open => open.push((token, margin)),
                // A closer of the wrong kind is the first fault, and `unbalanced` reports it.
                Kind::Close if open.pop()?.0.closing_bracket() != token.text => return None,
                _ => {}
            }
        }
        previous = line.last();
    }
    None
}

fn never_closed(failure: &ParseFailure, opener: &Token) -> Mistake {
    let mistake = Mistake::new(format!("this `{}` is never closed", opener.text), opener.range());
    let cause = if failure.is_at_end() { Cause::Unfinished } else { Cause::Mistake };
    Mistake { cause, ..mistake }.label("opened here")
}

/// A bracket that should have been closed before the line of the failure.
pub fn left_open_above(failure: &ParseFailure) -> Option<Mistake> {
    let tokens = failure.statement();
    first_fault(tokens)?;
    let Abandoned { opener, last, next } = first_abandoned(failure.text, tokens)?;
    if next.start > failure.offset {
        return None;
    }
    let mistake = never_closed(failure, opener);
    let closer = opener.closing_bracket();
    let is_one_line = !failure.text[opener.start..last.start].contains('\n');
    Some(match opener.text {
        "{" if is_one_line => mistake.insert(last.range().end, " }"),
        "{" => {
            let number = failure.text[..last.start].matches('\n').count() + 1;
            let mistake = mistake.also(last.range(), "its block seems to end here");
            mistake.advice(format!("add a `}}` after line {number}"))
        }
        _ if is_one_line => mistake.insert(last.range().end, closer),
        _ => mistake.also(last.range(), "it seems to end here").insert(last.range().end, closer),
    })
}

/// The remedies for brackets that do not pair up, the likeliest first. The last one has no edits,
/// so it holds whatever else is wrong.
pub fn unbalanced(failure: &ParseFailure) -> Vec<Mistake> {
    let tokens = failure.statement();
    match first_fault(tokens) {
        None => Vec::new(),
        Some(Fault::Unclosed { opener }) => {
            let closer = opener.closing_bracket();
            let mut remedies = Vec::from_iter(left_open_above(failure));
            let mut accepted = tokens.iter().filter(|token| token.range().end <= failure.offset);
            if let Some(last) = accepted.rfind(|token| token.is_code())
                && opener.text != "{"
                && last.start > opener.start
                && last.ends_operand()
            {
                remedies.push(never_closed(failure, opener).insert(last.range().end, closer));
            }
            let advice = format!("add a `{closer}` where it ends");
            remedies.push(never_closed(failure, opener).advice(advice));
            remedies
        }
        Some(Fault::Mismatched { opener, closer, closes_outer }) => {
            let wanted = opener.closing_bracket();
            let mistake = || {
                let message = format!("this `{}` is closed by `{}`", opener.text, closer.text);
                let mistake = Mistake::new(message, opener.range()).label("opened here");
                mistake.also(closer.range(), "closed here")
            };
            let end = failure.text[..closer.start].trim_end_matches(' ').len();
            let added = mistake().insert(end, wanted);
            let replaced = mistake().edit(closer.range(), wanted);
            let advice =
                format!("a `{wanted}` is missing, or the closing bracket is of the wrong kind");
            vec![if closes_outer { added } else { replaced }, mistake().advice(advice)]
        }
        Some(Fault::Unopened { closer }) => {
            let mistake =
                || Mistake::new(format!("this `{}` closes nothing", closer.text), closer.range());
            let opener = match closer.text {
                ")" => "(",
                "]" => "[",
                _ => "{",
            };
            let advice = format!(", or add the `{opener}` that it should close");
            let removed = mistake().edit(closer.range(), "").advice(&advice);
            vec![removed, mistake().advice(format!("remove it{advice}"))]
        }
    }
}
