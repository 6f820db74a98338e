//! `check`, whose failure shows both sides of a comparison, or the item that broke an `all`.

use super::conditions::{Question, truth};
use super::operands::Shape;
use super::{Compiler, Exec, Node, node};
use crate::interp::machine::{Flow, Leaving, Machine};
use crate::render::{self, difference::sides};
use crate::report::{Cause, Error, Span};
use crate::resolve::tree::{Expr, ExprKind, Mark, Relation};
use crate::value::{Tag, data};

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
                        if !Question::new(*relation, true, span).answer(machine, &a, &b)? {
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
            ExprKind::Call(callee, arguments)
                if callee.as_builtin().is_some_and(|builtin| builtin.is(Tag::Explains))
                    && let Some(call) = self.builtin_call(callee, arguments, span) =>
            {
                node(move |machine| {
                    let mut slots = call.fetch::<Vec<_>>(machine)?;
                    (machine.is_checking, machine.reason) = (true, None);
                    let result = call.run(machine, &mut slots);
                    machine.is_checking = false;
                    let holds = truth(machine, result?, &span)?;
                    Ok((!holds).then(|| (span, machine.reason.take().into_iter().collect())))
                })
            }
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
            let message =
                machine.at(span, |machine| render::text(&data::to_shown(machine, &message)?))?;
            Ok(Error::new(format!("{opening}: {message}")).because(Cause::FailedCheck))
        };
        let is_concealed = mark == Mark::Hidden && self.conceals;
        let attempt = move |machine: &mut Machine| {
            let error = match verdict(machine) {
                Ok(None) => {
                    machine.tally.passed += 1;
                    return Ok(());
                }
                Err(Leaving)
                    if !(is_concealed && machine.error().is_some_and(Error::is_catchable)) =>
                {
                    return Err(Leaving);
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
            attempt(machine).or_else(|Leaving| {
                let goes_on = machine.depth == 0 && machine.tally.failures.is_some();
                if !(goes_on && machine.error().is_some_and(Error::is_catchable)) {
                    return Err(Leaving);
                }
                let error = machine.take_error();
                machine.tally.failures.get_or_insert_default().push(error);
                Ok(())
            })
        })
    }
}
