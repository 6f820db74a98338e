//! Hints for errors at run time, made from the user's own code.
//!
//! An operation knows its values but not its code, so it names one of these as its error's
//! `Remedy`. Each gives `None` unless the code has the shape that it expects, since the operation
//! may have failed deep within a built-in. The operation's general hint then stands.

use pest::Parser;

use super::ast::{Expr, ExprKind, Literal, Operator, StatementKind, Step};
use super::line::Line;
use super::tokens::tokens_of_line;
use super::{Builder, Grammar, Rule, required};
use crate::report::{Source, Span};

const MAX_LENGTH: usize = 120;

/// The statement that the span holds, if it is short and on one line.
fn statement(source: &Source, span: Span) -> Option<StatementKind> {
    let code = source.slice(span);
    if code.len() > MAX_LENGTH || code.contains('\n') {
        return None;
    }
    let pair = required(&mut Grammar::parse(Rule::first_statement, code).ok()?);
    let mut builder = Builder { source, offset: span.start as usize, depth: 0 };
    Some(builder.statement(pair).ok()?.kind)
}

fn expression(source: &Source, span: Span) -> Option<Expr> {
    match statement(source, span)? {
        StatementKind::Expression(expr) => Some(expr),
        _ => None,
    }
}

/// The line with the code at a span replaced.
fn write(source: &Source, span: Span, new: &str) -> String {
    format!("write `{}`", source.line_with(span.range(), new))
}

/// The indexes of the first and last tokens of a span.
fn ends(line: &Line, span: Span) -> Option<(usize, usize)> {
    let first = line.tokens.iter().position(|token| token.start == span.start as usize)?;
    let last = line.tokens.iter().position(|token| token.range().end == span.end as usize)?;
    Some((first, last))
}

fn is_variable_or_part(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Name(_) | ExprKind::Access(..))
}

/// `if n % 2`.
pub fn number_as_condition(source: &Source, span: Span) -> Option<String> {
    let code = source.slice(span);
    compared(source, span, &format!("{code} != 0"), &format!("{code} == 0"))
}

/// `while stack`.
pub fn collection_as_condition(source: &Source, span: Span) -> Option<String> {
    let code = source.slice(span);
    compared(source, span, &format!("len({code}) > 0"), &format!("len({code}) == 0"))
}

/// Puts a comparison in place of a value, or its opposite in place of `not` and the value.
fn compared(source: &Source, span: Span, comparison: &str, opposite: &str) -> Option<String> {
    let expr = expression(source, span)?;
    let tokens = tokens_of_line(source, span);
    let line = Line::around(&source.text, &tokens, 0);
    let (first, last) = ends(&line, span)?;
    // `day == "sun" or "sat"`.
    if matches!(expr.kind, ExprKind::Literal(_)) && matches!(line.before(first), "or" | "and") {
        let sign = line.level_before(first).find(|&at| matches!(line.text(at), "==" | "!="))?;
        let start = line.start_after(sign, &["if", "while", "and", "or", "=", "return", ","]);
        let repeated = format!("{} {}", line.source(start, sign), source.slice(span));
        return Some(format!(
            "each comparison needs both its sides: {}",
            write(source, span, &repeated)
        ));
    }
    Some(match line.before(first) {
        "not" => format!("write `{}`", source.line_with(line.range(first - 1, last)?, opposite)),
        _ => write(source, span, comparison),
    })
}

/// `if is_done`, or `if age => 13`.
pub fn function_as_condition(source: &Source, span: Span) -> Option<String> {
    let code = source.slice(span);
    match expression(source, span)?.kind {
        ExprKind::Function(_) if code.contains("=>") => {
            let corrected = write(source, span, &code.replacen("=>", ">=", 1));
            Some(format!("`=>` makes a function; for \"at least\", {corrected}"))
        }
        ExprKind::Name(_) => Some(format!("call it with parentheses, as in `{code}(...)`")),
        _ => None,
    }
}

/// `n(n + 1)`.
pub fn number_called(source: &Source, span: Span) -> Option<String> {
    let ExprKind::Call(_, arguments) = expression(source, span)?.kind else { return None };
    let tokens = tokens_of_line(source, span);
    let line = Line::around(&source.text, &tokens, 0);
    let opener = line.tokens[line.opener(ends(&line, span)?.1)?].start;
    let product = source.line_with(opener..opener, " * ");
    (arguments.len() == 1).then(|| format!("to multiply, write `{product}`"))
}

/// The two sides of an operator or of one comparison.
fn sides(source: &Source, span: Span) -> Option<[Expr; 2]> {
    match expression(source, span)?.kind {
        ExprKind::Binary(_, left, right) => Some([*left, *right]),
        ExprKind::Compare(left, mut rest) if rest.len() == 1 => Some([*left, rest.pop()?.1]),
        _ => None,
    }
}

/// `age + 1`, where `age` is a string.
pub fn text_on_left(source: &Source, span: Span) -> Option<String> {
    let [left, _] = sides(source, span)?;
    interpolated(source, span).or_else(|| read_as_number(source, &left))
}

/// `1 + age`, or `total += age`.
pub fn text_on_right(source: &Source, span: Span) -> Option<String> {
    if let StatementKind::Update(_, _, value) = statement(source, span)? {
        return read_as_number(source, &value);
    }
    let [_, right] = sides(source, span)?;
    interpolated(source, span).or_else(|| read_as_number(source, &right))
}

fn read_as_number(source: &Source, text: &Expr) -> Option<String> {
    if !is_variable_or_part(text) && !matches!(text.kind, ExprKind::Call(..)) {
        return None;
    }
    let code = source.slice(text.span);
    let corrected = write(source, text.span, &format!("int({code})"));
    Some(format!("to read a number from the text, {corrected}; `str(n)` makes text of a number"))
}

/// `"I am " + age + " years old"` as one string.
fn interpolated(source: &Source, span: Span) -> Option<String> {
    let tokens = tokens_of_line(source, span);
    let line = Line::around(&source.text, &tokens, 0);
    let (first, mut last) = ends(&line, span)?;
    // The sum may go on past the `+` that failed.
    while line.text(last + 1) == "+" {
        last = line.end_before(last + 2, &["+", "-", ",", ";", "==", "!=", "for", "{"]);
    }
    let whole = Span::new(source.id, line.range(first, last)?);
    let mut terms = Vec::new();
    let mut rest = expression(source, whole)?;
    while let ExprKind::Binary(Operator::Add, left, right) = rest.kind {
        terms.push(*right);
        rest = *left;
    }
    terms.push(rest);
    let mut text = String::new();
    let mut has_string = false;
    for term in terms.iter().rev() {
        let code = source.slice(term.span);
        if matches!(term.kind, ExprKind::Literal(Literal::String(_)) | ExprKind::Text(_)) {
            // A raw string, or one in parentheses, cannot simply lose its quotes.
            let inner = code.strip_prefix('"')?.strip_suffix('"')?;
            text += Some(inner).filter(|inner| !inner.starts_with('"'))?;
            has_string = true;
        } else {
            text += &format!("{{{code}}}");
        }
    }
    let corrected = write(source, whole, &format!("\"{text}\""));
    has_string.then(|| format!("values go into a string in braces: {corrected}"))
}

/// `squares += n`.
pub fn item_added_to_list(source: &Source, span: Span) -> Option<String> {
    let StatementKind::Update(place, _, item) = statement(source, span)? else { return None };
    let push = format!("{}.push({})", source.slice(place.span), source.slice(item.span));
    Some(format!("to add an item, {}", write(source, span, &push)))
}

/// The list and the index of `xs[i]`.
fn indexed(source: &Source, span: Span) -> Option<(&str, Expr)> {
    let ExprKind::Access(list, step) = expression(source, span)?.kind else { return None };
    let Step::Index(index) = *step else { return None };
    Some((source.slice(list.span), index))
}

pub fn item_zero(source: &Source, span: Span) -> Option<String> {
    let (list, index) = indexed(source, span)?;
    Some(match source.slice(index.span) {
        "0" => format!(
            "counting starts at 1: the first item is `{list}[1]`, and the last `{list}[-1]`"
        ),
        code => format!("counting starts at 1, so `{code}` must be in `1..len({list})`"),
    })
}

pub fn item_past_end(source: &Source, span: Span) -> Option<String> {
    let (list, index) = indexed(source, span)?;
    let tokens = tokens_of_line(source, span);
    let line = Line::around(&source.text, &tokens, 0);
    let (first, last) = ends(&line, span)?;
    if line.text(last + 1) != "=" {
        let index = source.slice(index.span);
        return Some(format!(
            "`{index}` must be in `1..len({list})`; the last item is `{list}[-1]`"
        ));
    }
    let end = line.statement_end(first);
    let push = format!("{list}.push({})", line.source(last + 2, end));
    let corrected = source.line_with(line.range(first, end)?, &push);
    Some(format!("to add an item at the end, write `{corrected}`"))
}

/// `for name in ages`.
pub fn map_walked(source: &Source, span: Span) -> Option<String> {
    let map = source.slice(span);
    is_variable_or_part(&expression(source, span)?)
        .then(|| format!("choose `keys({map})`, `values({map})` or `items({map})`"))
}

/// `sum(3, 4, 5)` or `random(1, 6)`, where the built-in takes one collection.
pub fn items_as_arguments(source: &Source, span: Span) -> Option<String> {
    let ExprKind::Call(callee, arguments) = expression(source, span)?.kind else { return None };
    let given: Vec<_> =
        arguments.iter().map(|argument| source.slice(argument.value.span)).collect();
    let name = source.slice(callee.span);
    let call = match (name, &given[..]) {
        ("enumerate", [items, _]) => return Some(format!("`enumerate({items})` counts from 1")),
        ("random", [low, high]) if !low.starts_with('"') => format!("random({low}..{high})"),
        _ if arguments.iter().any(|argument| argument.name.is_some()) => return None,
        _ => format!("{name}([{}])", given.join(", ")),
    };
    Some(format!("it takes one collection: {}", write(source, span, &call)))
}

/// `for i in 10`, or `for i in 1-10`.
pub fn number_walked(source: &Source, span: Span) -> Option<String> {
    let code = source.slice(span);
    let range = match expression(source, span)?.kind {
        _ if !source.text[..span.start as usize].ends_with(" in ") => return None,
        ExprKind::Binary(Operator::Subtract, first, last)
            if matches!(first.kind, ExprKind::Literal(_)) =>
        {
            format!("{}..{}", source.slice(first.span), source.slice(last.span))
        }
        _ => format!("1..{code}"),
    };
    Some(format!("to count, {}", write(source, span, &range)))
}
