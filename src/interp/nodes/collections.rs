//! Literals: constants, strings with values in them, lists, sets, maps, ranges and graphs.

use super::parts::fetch_data;
use super::{Compiler, Eval, Fetch, Operand, node};
use crate::render::{self, format::formatted};
use crate::report::Span;
use crate::syntax::ast::{self, Expr, ExprKind, Literal, Stop, TextPart};
use crate::value::{Board, List, Map, Network, Range, Set, Value, data, number};

pub fn literal(written: &Literal) -> Value {
    match written {
        Literal::None => Value::None,
        Literal::Boolean(truth) => (*truth).into(),
        Literal::Hole => Value::Hole,
        Literal::Integer(n) => n.clone().into(),
        Literal::Float(x) => number::float(*x).unwrap_or_default(),
        Literal::String(text) => text.as_str().into(),
        Literal::Permutation(permutation) => permutation.clone().into(),
        Literal::Board(rows) => {
            let rows = rows
                .iter()
                .map(|row| row.iter().map(|cell| cell.as_ref().map(literal)).collect())
                .collect();
            Board::from_rows(rows).ok().into()
        }
    }
}

/// The value of a list of literals, which can be built once and shared.
fn constant(expr: &Expr) -> Option<Value> {
    match &expr.kind {
        ExprKind::Literal(written) => Some(literal(written)),
        ExprKind::Negate(inner) if matches!(inner.kind, ExprKind::Literal(Literal::Integer(_))) => {
            number::negate(&constant(inner)?).ok()
        }
        ExprKind::List(items) => {
            items.iter().map(constant).collect::<Option<Vec<_>>>().map(Value::from)
        }
        _ => None,
    }
}

impl Compiler<'_> {
    pub(super) fn text(&mut self, parts: &[TextPart]) -> Eval {
        let parts: Vec<_> = (parts.iter())
            .map(|part| match part {
                TextPart::Fixed(text) => {
                    (Operand::constant(text.as_str().into()), None, Span::default())
                }
                TextPart::Value(value, format) => (
                    self.operand(value),
                    format.as_ref().map(|format| self.operand(format)),
                    value.span,
                ),
            })
            .collect();
        node(move |machine| {
            let mut text = String::new();
            for (value, format, span) in &parts {
                match (
                    value.fetch(machine)?,
                    format.as_ref().map(|format| format.fetch(machine)).transpose()?,
                ) {
                    (Value::Str(plain), None) => render::append(&mut text, &plain),
                    (value, format) => text.push_str(&machine.at(*span, |machine| {
                        let value = data::to_shown(machine, &value)?;
                        format.as_ref().and_then(Value::as_str).map_or_else(
                            || Ok(render::text(&value)),
                            |spec| formatted(&value, spec),
                        )
                    })?),
                }
            }
            Ok(text.into())
        })
    }

    pub(super) fn list(&mut self, items: &[Expr]) -> Eval {
        if let Some(known) =
            items.iter().map(constant).collect::<Option<Vec<_>>>().filter(|known| !known.is_empty())
        {
            return Operand::constant(known.into()).into_tree();
        }
        let items = self.operands(items);
        node(move |machine| {
            let mut list = Vec::with_capacity(items.len());
            for item in &items {
                list.push(item.fetch(machine)?);
            }
            Ok(List::from(list).into())
        })
    }

    pub(super) fn set(&mut self, members: &[Expr]) -> Eval {
        let members: Vec<_> =
            members.iter().map(|member| (self.operand(member), member.span)).collect();
        node(move |machine| {
            let mut set = Set::default();
            for (member, span) in &members {
                set.add(fetch_data(member, machine, *span)?);
            }
            Ok(set.into())
        })
    }

    pub(super) fn map(&mut self, entries: &[(Expr, Expr)]) -> Eval {
        let entries: Vec<_> = entries
            .iter()
            .map(|(key, value)| (self.operand(key), self.operand(value), key.span))
            .collect();
        node(move |machine| {
            let mut map = Map::default();
            for (key, value, span) in &entries {
                let (key, value) = (fetch_data(key, machine, *span)?, value.fetch(machine)?);
                machine.at(*span, |machine| data::add_entry(machine, &mut map, key, value))?;
            }
            Ok(map.into())
        })
    }

    pub(super) fn range_parts(&mut self, range: &ast::Range) -> [Operand; 3] {
        [
            self.operand(&range.first),
            self.operand(&range.last),
            range.step.as_ref().map_or(Operand::Integer(1), |step| self.operand(step)),
        ]
    }

    pub(super) fn range(&mut self, range: &ast::Range, span: Span) -> Eval {
        let [first, last, step] = self.range_parts(range);
        node(move |machine| {
            let (first, last, step) =
                (first.fetch(machine)?, last.fetch(machine)?, step.fetch(machine)?);
            machine.at(span, |_| Range::new(&first, &last, &step).map(Value::from))
        })
    }

    pub(super) fn graph(&mut self, directed: bool, walks: &[Vec<Stop>]) -> Eval {
        let mut stop = |stop: &Stop| {
            let span = stop.weight.as_ref().unwrap_or(&stop.vertex).span;
            (
                self.operand(&stop.vertex),
                stop.weight.as_ref().map(|weight| self.operand(weight)),
                span,
            )
        };
        let walks: Vec<Vec<_>> =
            walks.iter().map(|walk| walk.iter().map(&mut stop).collect()).collect();
        node(move |machine| {
            let mut network = Network::new(directed);
            for walk in &walks {
                let mut previous = None;
                for (vertex, weight, span) in walk {
                    let vertex = network.add_vertex(fetch_data(vertex, machine, *span)?);
                    let weight = weight.as_ref().map(|weight| weight.fetch(machine)).transpose()?;
                    if let Some(previous) = previous.replace(vertex) {
                        machine.at(*span, |_| network.add_edge(previous, vertex, weight))?;
                    }
                }
            }
            Ok(network.into())
        })
    }
}
