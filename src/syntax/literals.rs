//! Builds numbers, strings, and the permutation, board and graph literals.

use num_bigint::BigInt;

use super::ast::{Expr, ExprKind, Literal, Operator, Stop, TextPart};
use super::{Builder, Pair, Rule, part};
use crate::math::permutation::{LARGEST_POINT, Permutation};
use crate::report::{Error, Result, Span, counted, fail, grouped};

/// Reading digits takes quadratic time.
const LONGEST_NUMBER: usize = 1_000_000;

fn number(text: &str) -> Result<Literal> {
    if text.len() > LONGEST_NUMBER {
        fail!("a number is written with at most {} digits", grouped(LONGEST_NUMBER));
    }
    let text = text.replace('_', "");
    let prefixed = [("0x", 16), ("0b", 2), ("0o", 8)]
        .into_iter()
        .find_map(|(prefix, radix)| Some((text.strip_prefix(prefix)?, radix)));
    let (digits, radix) = prefixed.unwrap_or((&text, 10));
    match (BigInt::parse_bytes(digits.as_bytes(), radix), text.parse::<f64>()) {
        (Some(n), _) => Ok(Literal::Integer(n)),
        (_, Ok(x)) if x.is_finite() => Ok(Literal::Float(x)),
        _ => {
            fail!("this number is too large for a float"; "integers have any size, as in `10^400`")
        }
    }
}

/// Drops a blank first and last line, and the indentation that all lines share.
fn dedented(text: &str) -> String {
    let mut lines: Vec<_> = text.split('\n').collect();
    if lines.len() == 1 {
        return text.to_owned();
    }
    let opening = lines.remove(0);
    lines.pop_if(|last| last.trim().is_empty());
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let shared = lines
        .iter()
        .filter(|line| !line.trim().is_empty())
        .map(|line| indent(line))
        .min()
        .unwrap_or(0);
    let opening = Some(opening).filter(|line| !line.trim().is_empty());
    opening
        .into_iter()
        .chain(lines.iter().map(|line| &line[shared.min(indent(line))..]))
        .collect::<Vec<_>>()
        .join("\n")
}

fn escaped(escape: &str) -> Result<char> {
    let code = escape
        .strip_prefix("\\u{")
        .and_then(|hex| u32::from_str_radix(hex.trim_end_matches('}'), 16).ok());
    match (code.and_then(char::from_u32), &escape[1..]) {
        (Some(character), _) => Ok(character),
        (_, "n") => Ok('\n'),
        (_, "t") => Ok('\t'),
        (_, "r") => Ok('\r'),
        (_, itself @ ("\\" | "\"" | "'" | "{" | "}")) => Ok(char::from(itself.as_bytes()[0])),
        _ => {
            fail!("`{escape}` is not an escape"; "a backslash is written `\\\\`; the others are \\n \\t \\r \\\" \\{{ \\u{{e9}}")
        }
    }
}

impl Builder<'_> {
    pub(super) fn literal(&mut self, pair: Pair) -> Result<ExprKind> {
        let text = pair.as_str();
        Ok(ExprKind::Literal(match pair.as_rule() {
            Rule::number => number(text)?,
            Rule::raw_string => Literal::String(dedented(&text[3..text.len() - 3])),
            Rule::word => Literal::String(text.to_owned()),
            Rule::string | Rule::format => return self.string(pair),
            Rule::permutation => Literal::Permutation(self.permutation(pair)?),
            Rule::board => self.board(pair)?,
            Rule::graph => return self.graph(pair),
            Rule::signed => {
                let size = self.primary(part(&mut pair.into_inner()))?;
                return Ok(if text.starts_with('-') {
                    ExprKind::Negate(Box::new(size))
                } else {
                    size.kind
                });
            }
            _ => match text {
                "none" => Literal::None,
                "???" => Literal::Hole,
                _ => Literal::Boolean(text == "true"),
            },
        }))
    }

    fn string(&mut self, pair: Pair) -> Result<ExprKind> {
        let (mut parts, mut fixed) = (Vec::new(), String::new());
        for pair in pair.into_inner() {
            let (span, text) = (self.span(&pair), pair.as_str());
            match pair.as_rule() {
                Rule::escape => fixed.push(escaped(text).map_err(|error| error.at(span))?),
                Rule::interpolation if text.starts_with("{{") => {
                    let inside = text.trim_matches(['{', '}']);
                    return Err(Error::new("`{{` is not a brace").at(span).hint(format!(
                        "braces are written `\\{{{inside}}}`; a set inside a string needs a space: `{{ {{{inside}}} }}`"
                    )));
                }
                Rule::interpolation => {
                    let mut inner = pair.into_inner();
                    let value = self.expression(part(&mut inner))?;
                    let format = inner.next().map(|format| self.primary(format)).transpose()?;
                    parts.extend([
                        TextPart::Fixed(std::mem::take(&mut fixed)),
                        TextPart::Value(value, format),
                    ]);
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

    fn permutation(&self, pair: Pair) -> Result<Permutation> {
        let point = |pair: Pair| match pair.as_str().replace('_', "").parse::<usize>() {
            Ok(point @ 1..=LARGEST_POINT) => Ok(point as u32 - 1),
            _ => Err(Error::new(format!(
                "the points of a permutation run from 1 to {}",
                grouped(LARGEST_POINT)
            ))
            .at(self.span(&pair))),
        };
        let written: Vec<_> = pair.clone().into_inner().map(|cycle| cycle.as_str()).collect();
        let cycles: Vec<Vec<u32>> = pair
            .into_inner()
            .map(|cycle| cycle.into_inner().map(point).collect())
            .collect::<Result<_>>()?;
        Permutation::from_cycles(&cycles).map_err(|twice| {
            if cycles.iter().any(|cycle| cycle.iter().filter(|&&point| point == twice).count() > 1)
            {
                return Error::new(format!("{} stands twice in one cycle", twice + 1));
            }
            let backwards: Vec<_> = written.iter().rev().copied().collect();
            Error::new(format!("{} is in two cycles, so it matters which acts first", twice + 1))
                .hint(format!(
                    "write `{}` to start from the left, or `{}` from the right",
                    written.join(" * "),
                    backwards.join(" * ")
                ))
        })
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
            match rows.last_mut().filter(|_| !std::mem::take(&mut is_new_row)) {
                Some((row_span, row)) => {
                    *row_span = row_span.to(span);
                    row.push(cell);
                }
                None => {
                    rows.push((span, vec![cell]));
                    is_new_row = false;
                }
            }
        }
        if let Some((span, odd)) = rows.iter().find(|(_, row)| row.len() != rows[0].1.len()) {
            return Err(Error::new("the rows of a board have one length")
                .at(*span)
                .label(counted(odd.len(), "cell"))
                .also(rows[0].0, counted(rows[0].1.len(), "cell"))
                .hint("fill a row with `.` for an empty cell or `#` for no cell; a board holds no comments"));
        }
        Ok(Literal::Board(rows.into_iter().map(|(_, row)| row).collect()))
    }

    fn graph(&mut self, pair: Pair) -> Result<ExprKind> {
        let (mut first_arrow, mut walks): (Option<Pair>, _) = (None, Vec::new());
        for walk in pair.into_inner() {
            let mut stops: Vec<Stop> = Vec::new();
            for pair in walk.into_inner() {
                match (pair.as_rule(), stops.last_mut()) {
                    (Rule::arrow, _) => {
                        let first = first_arrow.get_or_insert_with(|| pair.clone());
                        if first.as_str() != pair.as_str() {
                            return Err(Error::new(
                                "a graph has `--` throughout, or `->` throughout",
                            )
                            .at(self.span(&pair))
                            .also(self.span(first), "the first edge")
                            .hint("in a directed graph, a two-way edge is `A -> B -> A`"));
                        }
                    }
                    (Rule::weight, Some(stop)) => stop.weight = Some(self.weight(pair)?),
                    _ => stops.push(Stop { vertex: self.primary(pair)?, weight: None }),
                }
            }
            walks.push(stops);
        }
        Ok(ExprKind::Graph {
            directed: first_arrow.is_some_and(|arrow| arrow.as_str() == "->"),
            walks,
        })
    }

    fn weight(&mut self, pair: Pair) -> Result<Expr> {
        let mut parts = pair.into_inner();
        let top = self.primary(part(&mut parts))?;
        let Some(bottom) = parts.next().map(|bottom| self.primary(bottom)).transpose()? else {
            return Ok(top);
        };
        let span = top.span.to(bottom.span);
        Ok(Expr::new(ExprKind::Binary(Operator::Divide, Box::new(top), Box::new(bottom)), span))
    }
}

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
            "write `{}` for several cells, or `\"{}\"` for one", characters.join(" "), characters.concat()),
    }))
}
