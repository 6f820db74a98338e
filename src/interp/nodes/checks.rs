//! `check`, whose failure shows both sides of a comparison, or the item that broke an `all`.

use super::operators::{relate, truth};
use super::{Compiler, Exec, Fetch, Node, node};
use crate::interp::machine::{Exit, Flow, Machine, Unwind};
use crate::render::{self, difference::sides};
use crate::report::{Cause, Error, Span};
use crate::syntax::ast::{Expr, ExprKind, Mark, Relation};
use crate::value::data;

/// The part of a condition that was false, and what there is to say about it.
type Verdict = Option<(Span, Vec<String>)>;

impl Compiler<'_> {
    fn verdict(&mut self, condition: &Expr) -> Node<Verdict> {
        let span = condition.span;
        match &condition.kind {
            ExprKind::And(left, right) => {
                let (left, right) = (self.verdict(left), self.verdict(right));
                node(move |machine| {
                    left(machine)?.map_or_else(|| right(machine), |failure| Ok(Some(failure)))
                })
            }
            ExprKind::Compare(first, rest) => {
                let (first_span, first) = (first.span, self.operand(first));
                let links: Vec<_> = rest
                    .iter()
                    .map(|(relation, right)| (*relation, self.operand(right), right.span))
                    .collect();
                node(move |machine| {
                    let (mut a, mut from) = (first.fetch(machine)?, first_span);
                    for (relation, right, to) in &links {
                        let (b, span) = (right.fetch(machine)?, from.to(*to));
                        if !relate(machine, *relation, &a, &b, span)? {
                            return Ok(Some((
                                span,
                                machine.at(span, |machine| {
                                    sides(machine, &a, &b, *relation == Relation::Equal)
                                })?,
                            )));
                        }
                        (a, from) = (b, *to);
                    }
                    Ok(None)
                })
            }
            _ if let Some(call) = self.native_call(condition) => node(move |machine| {
                let mut slots = call.slots();
                call.fetch(machine, &mut slots)?;
                (machine.checked, machine.reason) = (Some(call.builtin.name()), None);
                let result = call.run(machine, &mut slots);
                machine.checked = None;
                Ok((!truth(machine, result?, span)?)
                    .then(|| (span, machine.reason.take().into_iter().collect())))
            }),
            _ => {
                let test = self.test(condition);
                node(move |machine| Ok((!test(machine)?).then(|| (span, Vec::new()))))
            }
        }
    }

    pub(super) fn check(&mut self, condition: &Expr, message: Option<&Expr>, mark: Mark) -> Exec {
        let (span, verdict, message) =
            (condition.span, self.verdict(condition), message.map(|message| self.operand(message)));
        let headline = move |machine: &mut Machine, opening: &str| -> Flow<Error> {
            let Some(message) = &message else {
                return Ok(Error::new(opening).because(Cause::FailedCheck));
            };
            let message = message.fetch(machine)?;
            let message = machine
                .at(span, |machine| Ok(render::text(&data::to_shown(machine, &message)?)))?;
            Ok(Error::new(format!("{opening}: {message}")).because(Cause::FailedCheck))
        };
        let is_concealed = mark == Mark::Hidden && self.options.conceals;
        let attempt = move |machine: &mut Machine| {
            let error = match verdict(machine) {
                Ok(None) => {
                    machine.tally.passed += 1;
                    return Ok(());
                }
                Err(Unwind)
                    if !(is_concealed
                        && matches!(&machine.exit, Exit::Error(error) if error.is_catchable())) =>
                {
                    return Err(Unwind);
                }
                Ok(Some((part, notes))) if !is_concealed => notes.into_iter().fold(
                    headline(machine, "check failed")?.at(part).label("this is false"),
                    Error::note,
                ),
                _ => headline(machine, "a hidden check failed")?,
            };
            Err(machine.fail(error, span))
        };
        node(move |machine| {
            attempt(machine).or_else(|Unwind| match (&machine.exit, &mut machine.tally.failures) {
                (Exit::Error(error), Some(failures))
                    if machine.depth == 0 && error.is_catchable() =>
                {
                    failures.push(error.clone());
                    Ok(())
                }
                _ => Err(Unwind),
            })
        })
    }
}
