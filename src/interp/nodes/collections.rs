//! Literals with values in them: strings, lists, sets, maps, ranges and graphs.

use super::operands::{Operand, Shape};
use super::{Compiler, Eval, constant, for_length, node};
use crate::render::{self, format::formatted};
use crate::report::Span;
use crate::resolve::tree::{self, Expr, ExprKind, GraphVertex, TextPart};
use crate::value::{List, Map, Network, Range, Set, TextBuilder, Value, data, relations};

enum Piece {
    Fixed(String),
    /// A value, and its format.
    Value(Operand, Option<Operand>, Span),
}

/// The map of a literal whose keys are constants and all differ, with `none` for each value.
fn template(entries: &[(Expr, Expr)]) -> Option<Map> {
    let entry = |(key, _): &(Expr, Expr)| match &key.kind {
        ExprKind::Constant(key) if key.is_atom() => Some((key.clone(), Value::None)),
        _ => None,
    };
    let map: Map = entries.iter().map(entry).collect::<Option<_>>()?;
    (map.len() == entries.len()).then_some(map)
}

impl Compiler<'_> {
    pub(super) fn text(&mut self, parts: &[TextPart], span: Span) -> Eval {
        let piece = |part: &TextPart| match part {
            TextPart::Fixed(text) => Piece::Fixed(text.clone()),
            TextPart::Value(value, format) => {
                let operand = self.operand(value);
                let format = format.as_ref().map(|it| self.operand(it));
                Piece::Value(operand, format, value.span)
            }
        };
        let pieces: Vec<_> = parts.iter().map(piece).collect();
        node(move |machine| {
            let mut text = TextBuilder::default();
            for piece in &pieces {
                match piece {
                    Piece::Fixed(fixed) => machine.unless_stopped(text.push(fixed), &span)?,
                    Piece::Value(value, None, span) => {
                        let value = value.fetch(machine)?;
                        machine
                            .at(*span, |machine| render::append_text(machine, &mut text, &value))?;
                        value.discard();
                    }
                    Piece::Value(value, Some(spec), span) => {
                        let value = value.fetch(machine)?;
                        let spec = spec.fetch(machine)?;
                        machine.at(*span, |machine| {
                            let value = data::to_shown(machine, &value)?;
                            let spec = spec.as_str().expect("a format is parsed as a string");
                            let piece = formatted(&value, spec)?;
                            Ok(text.push(&piece)?)
                        })?
                    }
                }
            }
            Ok(text.finish().into())
        })
    }

    pub(super) fn list(&mut self, items: &[Expr]) -> Eval {
        let items = self.operands(items);
        if items.is_empty() {
            return constant(List::default().into());
        }
        for_length!(items in 2, 3 => node(move |machine| {
            let mut list = List::with_capacity(items.len());
            for item in &items {
                list.append(item.fetch(machine)?);
            }
            Ok(list.into())
        }))
    }

    pub(super) fn set(&mut self, members: &[Expr]) -> Eval {
        let members: Vec<_> =
            members.iter().map(|member| (self.operand(member), member.span)).collect();
        node(move |machine| {
            let mut set = Set::default();
            for (member, span) in &members {
                let member = member.fetch_data(machine, *span)?;
                machine.unless_stopped(set.add(member), span)?;
            }
            Ok(set.into())
        })
    }

    pub(super) fn map(&mut self, entries: &[(Expr, Expr)]) -> Eval {
        // Copying a table hashes nothing.
        if let Some(template) = template(entries) {
            let values = self.operands(entries.iter().map(|(_, value)| value));
            return node(move |machine| {
                let mut map = template.clone();
                for (slot, value) in map.values_mut().zip(&values) {
                    slot.set(value.fetch(machine)?);
                }
                Ok(map.into())
            });
        }
        let entry =
            |(key, value): &(Expr, Expr)| (self.operand(key), self.operand(value), key.span);
        let entries: Vec<_> = entries.iter().map(entry).collect();
        node(move |machine| {
            let mut map = Map::default();
            for (key, value, span) in &entries {
                let key = key.fetch_data(machine, *span)?;
                let value = value.fetch(machine)?;
                machine.at(*span, |machine| relations::add_entry(machine, &mut map, key, value))?;
            }
            Ok(map.into())
        })
    }

    pub(super) fn range_parts(&mut self, range: &tree::Range) -> [Operand; 3] {
        let first = self.operand(&range.first);
        let last = self.operand(&range.last);
        let step = range.step.as_ref().map_or(Operand::integer(1), |step| self.operand(step));
        [first, last, step]
    }

    pub(super) fn range(&mut self, range: &tree::Range, span: Span) -> Eval {
        let [first, last, step] = self.range_parts(range);
        node(move |machine| {
            let first = first.fetch(machine)?;
            let last = last.fetch(machine)?;
            let step = step.fetch(machine)?;
            machine.at(span, |_| Range::new(&first, &last, &step).map(Value::from))
        })
    }

    pub(super) fn graph(&mut self, directed: bool, walks: &[Vec<GraphVertex>]) -> Eval {
        let mut stop = |stop: &GraphVertex| {
            let span = stop.weight.as_ref().unwrap_or(&stop.vertex).span;
            let vertex = self.operand(&stop.vertex);
            let weight = stop.weight.as_ref().map(|weight| self.operand(weight));
            (vertex, weight, span)
        };
        let walks: Vec<Vec<_>> =
            walks.iter().map(|walk| walk.iter().map(&mut stop).collect()).collect();
        node(move |machine| {
            let mut network = Network::new(directed);
            for walk in &walks {
                let mut previous = None;
                for (vertex, weight, span) in walk {
                    let vertex = network.add_vertex(vertex.fetch_data(machine, *span)?);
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
