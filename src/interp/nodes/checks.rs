//! `check`, whose failure shows both sides of a comparison, or the item that broke an `all`.

use super::conditions::{Predicate, truth};
use super::operands::Shape;
use super::{Compiler, Exec, Node, node};
use crate::interp::machine::{EarlyExit, Flow, Machine};
use crate::render;
use crate::render::difference::{beginning, sides};
use crate::report::{Cause, Error, Finding, Result, Span};
use crate::resolve::tree::{Expr, ExprKind, Mark, Relation};
use crate::value::{Cx, Tag, Value, brief, data};

/// The part of a condition that was false, and what there is to say about it.
struct Failure {
    part: Span,
    notes: Vec<String>,
    finding: Finding,
}

impl Failure {
    fn of_test(part: Span, reason: Option<String>) -> Self {
        Self {
            part,
            notes: Vec::from_iter(reason.clone()),
            finding: Finding::False { part, reason },
        }
    }

    fn of_comparison(cx: Cx, operands: [(Span, &Value); 2], relation: Relation) -> Result<Self> {
        let [(from, left), (to, right)] = operands;
        let left = beginning(cx, left)?;
        let right = beginning(cx, right)?;
        Ok(Self {
            part: from.to(to),
            notes: sides(cx, &left, &right, relation == Relation::Equal)?,
            finding: Finding::Sides([(from, brief(&left)), (to, brief(&right))]),
        })
    }
}

type Verdict = Option<Failure>;

impl Compiler<'_> {
    fn verdict(&mut self, condition: &Expr) -> Node<Verdict> {
        let span = condition.span;
        match &condition.kind {
            ExprKind::And(left, right) => {
                let left = self.verdict(left);
                let right = self.verdict(right);
                node(move |machine| match left(machine)? {
                    Some(failure) => Ok(Some(failure)),
                    None => right(machine),
                })
            }
            ExprKind::Compare(first, rest) => {
                let first_span = first.span;
                let first = self.operand(first);
                let link = |(relation, right): &(Relation, Expr)| {
                    (*relation, self.operand(right), right.span)
                };
                let links: Vec<_> = rest.iter().map(link).collect();
                node(move |machine| {
                    let mut a = first.fetch(machine)?;
                    let mut from = first_span;
                    for (relation, right, to) in &links {
                        let b = right.fetch(machine)?;
                        let span = from.to(*to);
                        if !Predicate::new(*relation, true, span).answer(machine, &a, &b)? {
                            let operands = [(from, &a), (*to, &b)];
                            return machine.at(span, |machine| {
                                Failure::of_comparison(machine, operands, *relation).map(Some)
                            });
                        }
                        a = b;
                        from = *to;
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
                    // Set only now, so that no call among the arguments takes it for its own.
                    machine.is_checking = true;
                    machine.reason = None;
                    let result = call.run(machine, &mut slots);
                    machine.is_checking = false;
                    if truth(machine, result?, &span)? {
                        return Ok(None);
                    }
                    Ok(Some(Failure::of_test(span, machine.reason.take())))
                })
            }
            _ => {
                let test = self.test(condition);
                node(move |machine| {
                    Ok(if test(machine)? { None } else { Some(Failure::of_test(span, None)) })
                })
            }
        }
    }

    pub(super) fn check(&mut self, condition: &Expr, message: Option<&Expr>, mark: Mark) -> Exec {
        let span = condition.span;
        let verdict = self.verdict(condition);
        let message = message.map(|message| self.operand(message));
        let headline = move |machine: &mut Machine, opening: &str| -> Flow<Error> {
            let Some(message) = &message else {
                return Ok(Error::new(opening).because(Cause::FailedCheck));
            };
            let message = message.fetch(machine)?;
            let message =
                machine.at(span, |machine| render::text(&data::to_shown(machine, &message)?))?;
            Ok(Error::new(format!("{opening}: {message}")).because(Cause::FailedCheck))
        };
        let is_redacted = mark == Mark::Hidden && self.redacts;
        let attempt = move |machine: &mut Machine| {
            let (mut error, finding) = match verdict(machine) {
                Ok(None) => {
                    machine.check_results.passed += 1;
                    return Ok(());
                }
                Err(EarlyExit)
                    if !(is_redacted && machine.error().is_some_and(Error::is_catchable)) =>
                {
                    return Err(EarlyExit);
                }
                Ok(Some(Failure { part, notes, finding })) if !is_redacted => {
                    let mut error = headline(machine, "check failed")?;
                    error.notes.extend(notes);
                    (error.at(part).label("this is false"), finding)
                }
                Ok(Some(failure)) => (headline(machine, "a hidden check failed")?, failure.finding),
                // Even an error within a hidden check could give its values away.
                Err(EarlyExit) => {
                    let raised = machine.take_error();
                    let message = || Finding::Raised(raised.message.clone());
                    let finding = raised.finding.clone().unwrap_or_else(message);
                    (headline(machine, "a hidden check failed")?, finding)
                }
            };
            error.finding = Some(finding);
            Err(machine.fail(error, span))
        };
        node(move |machine| {
            attempt(machine).or_else(|EarlyExit| {
                // Within a function, the failure goes to the caller as any error does.
                let goes_on = machine.depth == 0 && machine.check_results.failures.is_some();
                if !(goes_on && machine.error().is_some_and(Error::is_catchable)) {
                    return Err(EarlyExit);
                }
                let error = machine.take_error();
                machine.check_results.failures.as_mut().expect("`goes_on` found it").push(error);
                Ok(())
            })
        })
    }
}
