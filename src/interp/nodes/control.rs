//! Statements, blocks and `if`.

use super::operands::{Operand, Shape, Shaped, for_shape};
use super::{Compiler, Eval, Exec, Test, constant, for_length, node};
use crate::interp::machine::{Exit, Flow, Machine};
use crate::resolve::tree::{Block, Expr, ExprKind, Statement, StatementKind};
use crate::value::{Value, hole_error};

/// Each guard makes the tree one deeper.
const MAX_GUARDS: usize = 8;

#[inline(always)]
pub fn run_all(machine: &mut Machine, statements: &[Exec]) -> Flow<()> {
    for statement in statements {
        statement(machine)?;
    }
    Ok(())
}

fn in_order(mut statements: Vec<Exec>) -> Exec {
    match statements.len() {
        1 => statements.remove(0),
        _ => node(move |machine| run_all(machine, &statements)),
    }
}

pub fn and_then(statements: Vec<Exec>, result: Eval) -> Eval {
    after(statements, Shaped::Tree(result)).into_tree()
}

fn after(statements: Vec<Exec>, result: Shaped) -> Shaped {
    if statements.is_empty() {
        return result;
    }
    Shaped::Tree(for_shape!(result => for_length!(statements in 1, 2 => node(move |machine| {
        run_all(machine, &statements)?;
        result.fetch(machine)
    }))))
}

fn if_else(test: Test, then: Shaped, otherwise: Eval) -> Eval {
    for_shape!(then => node(move |machine| {
        if test(machine)? { then.fetch(machine) } else { otherwise(machine) }
    }))
}

/// The condition and the block of an `if` that has no `else` and ends by returning a value.
fn early_return(statement: &Statement) -> Option<&(Expr, Block)> {
    let StatementKind::Expression(Expr { kind: ExprKind::If(arms, None), .. }) = &statement.kind
    else {
        return None;
    };
    let [arm] = &arms[..] else { return None };
    let (_, block) = arm;
    matches!(block.statements.last()?.kind, StatementKind::Return(Some(_))).then_some(arm)
}

impl Compiler<'_> {
    pub(super) fn statements(&mut self, block: &Block) -> Vec<Exec> {
        let mut nodes = Vec::from_iter(self.hoisted(block));
        nodes.extend(block.statements.iter().filter_map(|statement| self.statement(statement)));
        nodes
    }

    /// `is_body` says that leaving this block is leaving its function.
    pub(super) fn block_value(
        &mut self,
        block: &Block,
        mut before: Vec<Exec>,
        is_body: bool,
    ) -> Shaped {
        before.extend(self.hoisted(block));
        let last = block.statements.split_last().map(|(last, others)| (&last.kind, others));
        let (result, statements) = match last {
            Some((StatementKind::Expression(expr), others)) => (Some(expr), others),
            Some((StatementKind::Return(Some(expr)), others)) if is_body => (Some(expr), others),
            _ => (None, &block.statements[..]),
        };
        // A guard, `if c { return x }`, becomes `if c { x } else { the rest }`, and needs no exit.
        let mut guards = Vec::new();
        for statement in statements {
            if is_body
                && guards.len() < MAX_GUARDS
                && let Some((test, block)) = early_return(statement)
            {
                let test = self.test(test);
                let then = self.block_value(block, Vec::new(), true);
                guards.push((std::mem::take(&mut before), test, then));
            } else if let Some(node) = self.statement(statement) {
                before.push(node);
            }
        }
        let result = match result {
            Some(Expr { kind: ExprKind::If(arms, otherwise), .. }) => {
                Shaped::Tree(self.if_value(arms, otherwise.as_ref(), is_body))
            }
            Some(expr) => self.shaped(expr),
            None => Shaped::Tree(constant(Value::None)),
        };
        let mut rest = after(before, result);
        for (before, test, then) in guards.into_iter().rev() {
            let guarded = if_else(test, then, rest.into_tree());
            rest = after(before, Shaped::Tree(guarded));
        }
        rest
    }

    pub(super) fn if_value(
        &mut self,
        arms: &[(Expr, Block)],
        otherwise: Option<&Block>,
        is_body: bool,
    ) -> Eval {
        let arm = |(test, block): &(_, _)| {
            (self.test(test), self.block_value(block, Vec::new(), is_body))
        };
        let mut arms: Vec<_> = arms.iter().map(arm).collect();
        let otherwise = match otherwise {
            Some(block) => self.block_value(block, Vec::new(), is_body).into_tree(),
            None => constant(Value::None),
        };
        if arms.len() == 1 {
            let (test, then) = arms.remove(0);
            return if_else(test, then, otherwise);
        }
        let arms: Vec<_> = arms.into_iter().map(|(test, then)| (test, then.into_tree())).collect();
        node(move |machine| {
            for (test, then) in &arms {
                if test(machine)? {
                    return then(machine);
                }
            }
            otherwise(machine)
        })
    }

    fn if_statement(&mut self, arms: &[(Expr, Block)], otherwise: Option<&Block>) -> Exec {
        if let ([(condition, block)], None) = (arms, otherwise) {
            let tests = self.conjuncts(condition);
            let then = self.statements(block);
            return for_length!(tests in 1, 2, 3 => node(move |machine| {
                for test in &tests {
                    if !test(machine)? {
                        return Ok(());
                    }
                }
                run_all(machine, &then)
            }));
        }
        let arm = |(test, block): &(_, _)| (self.test(test), in_order(self.statements(block)));
        let arms: Vec<_> = arms.iter().map(arm).collect();
        let otherwise = otherwise.map(|block| in_order(self.statements(block)));
        for_length!(arms in 1 => node(move |machine| {
            for (test, then) in &arms {
                if test(machine)? {
                    return then(machine);
                }
            }
            otherwise.as_ref().map_or(Ok(()), |otherwise| otherwise(machine))
        }))
    }

    /// `None` for a statement that does nothing when it is reached.
    pub(super) fn statement(&mut self, statement: &Statement) -> Option<Exec> {
        let span = statement.span;
        Some(match &statement.kind {
            StatementKind::Bind(pattern, value) => self.binding(pattern, value),
            StatementKind::Update(place, operator, value) => {
                self.update(place, place.variable.read_time.get(), *operator, value, span)
            }
            StatementKind::For(pattern, items, body) => self.for_loop(pattern, items, body),
            StatementKind::While(condition, body) => self.while_loop(condition, body),
            StatementKind::Break => node(|machine| Err(machine.leave(Exit::Break))),
            StatementKind::Continue => node(|machine| Err(machine.leave(Exit::Continue))),
            StatementKind::Return(value) => {
                let value = match value {
                    Some(value) => self.operand(value),
                    None => Operand::tree(constant(Value::None)),
                };
                node(move |machine| {
                    let value = value.fetch(machine)?;
                    machine.returned.set(value);
                    Err(machine.leave(Exit::Return))
                })
            }
            StatementKind::Check(condition, message) => {
                self.check(condition, message.as_ref(), statement.mark)
            }
            StatementKind::Use(number) => {
                let module = self.used[*number].clone();
                node(move |machine| machine.at(span, |machine| module.run(machine)).map(drop))
            }
            StatementKind::Exercise(Some(body)) => in_order(self.statements(body)),
            StatementKind::Function(..)
            | StatementKind::Exercise(None)
            | StatementKind::Hint
            | StatementKind::Invalid => {
                return None;
            }
            StatementKind::Expression(expr) => match &expr.kind {
                ExprKind::If(arms, otherwise) => self.if_statement(arms, otherwise.as_ref()),
                ExprKind::Constant(Value::Hole) => {
                    node(move |machine| Err(machine.fail(hole_error(), span)))
                }
                _ => {
                    let value = self.value(expr);
                    node(move |machine| value(machine).map(Value::discard))
                }
            },
        })
    }
}
