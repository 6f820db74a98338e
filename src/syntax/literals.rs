//! Builds numbers, strings, and the permutation, board and graph literals.

use num_bigint::BigInt;

use super::ast::{Expr, ExprKind, GraphVertex, Literal, Operator, TextPart};
use super::{Builder, Pair, Rule, indentation, required};
use crate::math::permutation::{LARGEST_POINT, Permutation};
use crate::report::{Error, Result, Span, counted, fail, grouped};

/// Reading digits takes quadratic time.
const MAX_DIGITS: usize = 1_000_000;

fn number(text: &str) -> Result<Literal> {
    if text.len() > MAX_DIGITS {
        fail!("a number is written with at most {} digits", grouped(MAX_DIGITS));
    }
    let text = text.replace('_', "");
    let (digits, radix) = match text.split_at_checked(2) {
        Some(("0x", digits)) => (digits, 16),
        Some(("0b", digits)) => (digits, 2),
        Some(("0o", digits)) => (digits, 8),
        _ => (text.as_str(), 10),
    };
    if let Some(n) = BigInt::parse_bytes(digits.as_bytes(), radix) {
        return Ok(Literal::Integer(n));
    }
    match text.parse::<f64>() {
        Ok(x) if x.is_finite() => Ok(Literal::Float(x)),
        _ => fail!("this number is too large for a float";
            "integers have any size, as in `10^400`"),
    }
}

/// Drops a blank first and last line, and the indentation that all lines share.
fn dedented(text: &str) -> String {
    let mut lines: Vec<_> = text.split('\n').collect();
    if lines.len() == 1 {
        return text.to_owned();
    }
    // It follows the quotes, so it has no indentation to share.
    let opening = lines.remove(0);
    let is_blank = |line: &str| line.trim().is_empty();
    lines.pop_if(|last| is_blank(last));
    let indents = lines.iter().filter(|line| !is_blank(line)).map(|line| indentation(line));
    let shared = indents.min().unwrap_or(0);

    let mut kept = Vec::new();
    if !is_blank(opening) {
        kept.push(opening);
    }
    for line in lines {
        // A blank line may be shorter than the shared indentation.
        kept.push(&line[shared.min(indentation(line))..]);
    }
    kept.join("\n")
}

fn escaped(escape: &str) -> Result<char> {
    if let Some(hex) = escape.strip_prefix("\\u{")
        && let Ok(code) = u32::from_str_radix(hex.trim_end_matches('}'), 16)
        && let Some(character) = char::from_u32(code)
    {
        return Ok(character);
    }
    match &escape[1..] {
        "n" => Ok('\n'),
        "t" => Ok('\t'),
        "r" => Ok('\r'),
        itself @ ("\\" | "\"" | "'" | "{" | "}") => Ok(char::from(itself.as_bytes()[0])),
        _ => fail!("`{escape}` is not an escape";
            "a backslash is written `\\\\`; the others are \\n \\t \\r \\\" \\{{ \\u{{e9}}"),
    }
}

impl Builder<'_> {
    pub(super) fn literal(&mut self, pair: Pair) -> Result<ExprKind> {
        let text = pair.as_str();
        Ok(ExprKind::Literal(match pair.as_rule() {
            Rule::number => number(text)?,
            Rule::raw_string => Literal::String(dedented(&text[3..text.len() - 3])),
            // A bare word is a vertex of a graph literal.
            Rule::word => Literal::String(text.to_owned()),
            Rule::string | Rule::format => return self.string(pair),
            Rule::permutation => Literal::Permutation(self.permutation(pair)?),
            Rule::board => self.board(pair)?,
            Rule::graph => return self.graph(pair),
            Rule::signed => {
                let magnitude = self.primary(required(&mut pair.into_inner()))?;
                if text.starts_with('-') {
                    return Ok(ExprKind::Negate(Box::new(magnitude)));
                }
                return Ok(magnitude.kind);
            }
            _ => match text {
                "none" => Literal::None,
                "???" => Literal::Hole,
                _ => Literal::Boolean(text == "true"),
            },
        }))
    }

    fn string(&mut self, pair: Pair) -> Result<ExprKind> {
        let mut parts = Vec::new();
        let mut fixed = String::new();
        for pair in pair.into_inner() {
            let span = self.span(&pair);
            let text = pair.as_str();
            match pair.as_rule() {
                Rule::escape => fixed.push(escaped(text).map_err(|error| error.at(span))?),
                Rule::interpolation if text.starts_with("{{") => {
                    let inside = text.trim_matches(['{', '}']);
                    let hint = format!(
                        "braces are written `\\{{{inside}}}`; \
                         a set inside a string needs a space: `{{ {{{inside}}} }}`"
                    );
                    return Err(Error::new("`{{` is not a brace").at(span).hint(hint));
                }
                Rule::interpolation => {
                    let mut inner = pair.into_inner();
                    let value = self.expression(required(&mut inner))?;
                    let format = inner.next().map(|format| self.primary(format)).transpose()?;
                    parts.push(TextPart::Fixed(std::mem::take(&mut fixed)));
                    parts.push(TextPart::Value(value, format));
                }
                _ => fixed.push_str(text),
            }
        }
        if parts.is_empty() {
            return Ok(ExprKind::Literal(Literal::String(fixed)));
        }
        parts.push(TextPart::Fixed(fixed));
        Ok(ExprKind::Text(parts))
    }

    /// A string that is known before anything runs.
    pub(super) fn fixed_string(&mut self, pair: Pair) -> Result<String> {
        match self.primary(pair)? {
            Expr { kind: ExprKind::Literal(Literal::String(text)), .. } => Ok(text),
            other => Err(Error::new("this string cannot have values put into it")
                .at(other.span)
                .hint("a brace is written `\\{`")),
        }
    }

    /// Scripts count points from 1, and a `Permutation` from 0.
    fn point(&self, pair: Pair) -> Result<u32> {
        if let Ok(point @ 1..=LARGEST_POINT) = pair.as_str().replace('_', "").parse::<usize>() {
            return Ok(point as u32 - 1);
        }
        let largest = grouped(LARGEST_POINT);
        let message = format!("the points of a permutation run from 1 to {largest}");
        Err(Error::new(message).at(self.span(&pair)))
    }

    fn permutation(&self, pair: Pair) -> Result<Permutation> {
        let mut written = Vec::new();
        let mut cycles = Vec::new();
        for cycle in pair.into_inner() {
            written.push(cycle.as_str());
            let points = cycle.into_inner().map(|point| self.point(point));
            cycles.push(points.collect::<Result<Vec<_>>>()?);
        }
        Permutation::from_cycles(&cycles).map_err(|point| repeated_point(point, &cycles, written))
    }

    fn board(&mut self, pair: Pair) -> Result<Literal> {
        let mut rows: Vec<(Span, Vec<Option<Literal>>)> = Vec::new();
        let mut is_new_row = true;
        for pair in pair.into_inner() {
            let span = self.span(&pair);
            let cell = match pair.as_rule() {
                Rule::row_end => {
                    is_new_row = true;
                    continue;
                }
                Rule::string => Some(Literal::String(self.fixed_string(pair)?)),
                _ => cell(pair.as_str()).map_err(|error| error.at(span))?,
            };
            if !is_new_row && let Some((row_span, row)) = rows.last_mut() {
                *row_span = row_span.to(span);
                row.push(cell);
            } else {
                rows.push((span, vec![cell]));
            }
            is_new_row = false;
        }
        if let Some((span, odd)) = rows.iter().find(|(_, row)| row.len() != rows[0].1.len()) {
            return Err(Error::new("the rows of a board have one length")
                .at(*span)
                .label(counted(odd.len(), "cell"))
                .also(rows[0].0, counted(rows[0].1.len(), "cell"))
                .hint(
                    "fill a row with `.` for an empty cell or `#` for no cell; \
                     a board holds no comments",
                ));
        }
        Ok(Literal::Board(rows.into_iter().map(|(_, row)| row).collect()))
    }

    fn graph(&mut self, pair: Pair) -> Result<ExprKind> {
        let mut first_arrow: Option<Pair> = None;
        let mut walks = Vec::new();
        for walk in pair.into_inner() {
            let mut stops: Vec<GraphVertex> = Vec::new();
            for pair in walk.into_inner() {
                match (pair.as_rule(), stops.last_mut()) {
                    (Rule::arrow, _) => {
                        let first = first_arrow.get_or_insert_with(|| pair.clone());
                        if first.as_str() != pair.as_str() {
                            return Err(self.mixed_arrows(first, &pair));
                        }
                    }
                    (Rule::weight, Some(stop)) => stop.weight = Some(self.weight(pair)?),
                    _ => stops.push(GraphVertex { vertex: self.primary(pair)?, weight: None }),
                }
            }
            walks.push(stops);
        }
        let directed = first_arrow.is_some_and(|arrow| arrow.as_str() == "->");
        Ok(ExprKind::Graph { directed, walks })
    }

    fn mixed_arrows(&self, first: &Pair, other: &Pair) -> Error {
        Error::new("a graph has `--` throughout, or `->` throughout")
            .at(self.span(other))
            .also(self.span(first), "the first edge")
            .hint("in a directed graph, a two-way edge is `A -> B -> A`")
    }

    fn weight(&mut self, pair: Pair) -> Result<Expr> {
        let mut parts = pair.into_inner();
        let numerator = self.primary(required(&mut parts))?;
        let Some(denominator) = parts.next() else { return Ok(numerator) };
        let denominator = self.primary(denominator)?;
        let span = numerator.span.to(denominator.span);
        let kind = ExprKind::Binary(Operator::Divide, Box::new(numerator), Box::new(denominator));
        Ok(Expr::new(kind, span))
    }
}

/// `written` has the text of each cycle.
fn repeated_point(point: u32, cycles: &[Vec<u32>], mut written: Vec<&str>) -> Error {
    let has_it_twice = |cycle: &Vec<u32>| cycle.iter().filter(|&&it| it == point).count() > 1;
    if cycles.iter().any(has_it_twice) {
        return Error::new(format!("{} stands twice in one cycle", point + 1));
    }
    let forwards = written.join(" * ");
    written.reverse();
    let backwards = written.join(" * ");
    Error::new(format!("{} is in two cycles, so it matters which acts first", point + 1))
        .hint(format!("write `{forwards}` to start from the left, or `{backwards}` from the right"))
}

/// A cell of a board literal; `None` for a missing one.
fn cell(text: &str) -> Result<Option<Literal>> {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let characters: Vec<_> = text.chars().take(40).map(String::from).collect();
    Ok(Some(match text {
        "#" => return Ok(None),
        "." => Literal::None,
        _ if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) => {
            number(text)?
        }
        _ if text.contains(char::is_whitespace) => {
            fail!("this is a non-breaking or special space"; "type a plain space")
        }
        _ if characters.len() == 1 => Literal::String(text.to_owned()),
        _ if text.contains([',', '/']) => {
            fail!("only spaces separate the cells of a board, and a `/` has a space on each side";
            "write `{}`", text.replace(',', " ").replace('/', " / ").trim())
        }
        _ => fail!("a cell is an integer, one character or a quoted string";
            "write `{}` for several cells, or `\"{}\"` for one",
            characters.join(" "), characters.concat()),
    }))
}
