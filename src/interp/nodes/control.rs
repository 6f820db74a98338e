//! Blocks, choices and loops.

use super::places::Target;
use super::{Compiler, Eval, Exec, Fetch, Node, Operand, Test, for_shape, is_hole, node};
use crate::interp::machine::{Code, Exit, Flow, Machine, Unwind};
use crate::report::Span;
use crate::syntax::ast::{Block, Expr, ExprKind, Pattern, Statement, StatementKind};
use crate::value::{Cursor, Range, Value, guard};

/// Each guard makes the tree one deeper.
const MOST_GUARDS: usize = 8;

#[inline(always)]
fn run_all(machine: &mut Machine, statements: &[Exec]) -> Flow<()> {
    for statement in statements {
        statement(machine)?;
    }
    Ok(())
}

/// Runs one turn of a loop's body, and says whether the loop goes on.
#[inline(always)]
fn turn(machine: &mut Machine, body: &[Exec], span: Span) -> Flow<bool> {
    machine.poll(span)?;
    match run_all(machine, body) {
        Ok(()) => Ok(true),
        Err(Unwind) => match machine.exit {
            Exit::Break => Ok(false),
            Exit::Continue => Ok(true),
            _ => Err(Unwind),
        },
    }
}

#[inline(always)]
pub fn next_item(machine: &mut Machine, cursor: &mut Cursor, span: Span) -> Flow<Option<Value>> {
    #[inline(never)]
    fn generated(machine: &mut Machine, cursor: &mut Cursor, span: Span) -> Flow<Option<Value>> {
        machine.at(span, |machine| cursor.next(machine))
    }
    if matches!(cursor, Cursor::Generated(_)) {
        generated(machine, cursor, span)
    } else {
        Ok(cursor.next_stored())
    }
}

fn in_order(mut statements: Vec<Exec>) -> Exec {
    match statements.len() {
        1 => statements.remove(0),
        _ => node(move |machine| run_all(machine, &statements)),
    }
}

pub fn and_then(mut statements: Vec<Exec>, result: Operand) -> Operand {
    Operand::Tree(match statements.len() {
        0 => return result,
        1 => {
            let statement = statements.remove(0);
            node(move |machine| statement(machine).and_then(|()| result.fetch(machine)))
        }
        _ => {
            node(move |machine| run_all(machine, &statements).and_then(|()| result.fetch(machine)))
        }
    })
}

fn either(test: Test, then: Operand, otherwise: Eval) -> Eval {
    for_shape!(then => node(move |machine| if test(machine)? { then.fetch(machine) } else { otherwise(machine) }))
}

/// The condition and the block of an `if` that has no `else` and ends by returning a value.
fn early_return(statement: &Statement) -> Option<&(Expr, Block)> {
    let StatementKind::Expression(Expr { kind: ExprKind::If(arms, None), .. }) = &statement.kind
    else {
        return None;
    };
    let [arm] = &arms[..] else { return None };
    matches!(arm.1.statements.last()?.kind, StatementKind::Return(Some(_))).then_some(arm)
}

/// Runs a block if all the tests hold.
fn guarded<const TESTS: usize>(tests: [Test; TESTS], then: Vec<Exec>) -> Exec {
    node(move |machine| {
        for test in &tests {
            if !test(machine)? {
                return Ok(());
            }
        }
        run_all(machine, &then)
    })
}

/// A `for` loop. A body that is an array needs no loop over its statements.
fn each(
    open: Node<Cursor>,
    target: Target,
    body: impl AsRef<[Exec]> + 'static,
    span: Span,
) -> Exec {
    node(move |machine| {
        let (mut cursor, body) = (open(machine)?, body.as_ref());
        if let (&Cursor::Integers { mut next, step, left }, &Target::Slot(slot)) =
            (&cursor, &target)
        {
            std::mem::forget(cursor);
            for _ in 0..left {
                machine.local_mut(slot).set(Value::Int(next));
                if !turn(machine, body, span)? {
                    break;
                }
                next = next.wrapping_add(step);
            }
            return Ok(());
        }
        while let Some(item) = next_item(machine, &mut cursor, span)? {
            target.bind(machine, item)?;
            if !turn(machine, body, span)? {
                break;
            }
        }
        Ok(())
    })
}

impl Compiler<'_> {
    pub fn top_level(&mut self, statement: &Statement) -> Code {
        self.frames.push(super::Frame::default());
        let body = match &statement.kind {
            StatementKind::Expression(expr) => self.value(expr),
            _ => and_then(
                self.statement(statement).into_iter().collect(),
                Operand::constant(Value::None),
            )
            .into_tree(),
        };
        let frame_size = self.frames.pop().map_or(0, |frame| frame.size);
        Code { body, frame_size, parameters: Vec::new(), signature: std::rc::Rc::default() }
    }

    fn statements(&mut self, block: &Block) -> Vec<Exec> {
        let mut nodes = self.hoisted(block);
        nodes.extend(block.statements.iter().filter_map(|statement| self.statement(statement)));
        nodes
    }

    /// `is_body` says that leaving this block is leaving its function.
    pub(super) fn block_value(
        &mut self,
        block: &Block,
        mut before: Vec<Exec>,
        is_body: bool,
    ) -> Operand {
        before.extend(self.hoisted(block));
        let (result, statements) =
            match block.statements.split_last().map(|(last, others)| (&last.kind, others)) {
                Some((StatementKind::Expression(expr), others)) => (Some(expr), others),
                Some((StatementKind::Return(Some(expr)), others)) if is_body => {
                    (Some(expr), others)
                }
                _ => (None, &block.statements[..]),
            };
        // `if ... { return x }` is a choice between x and the rest of the body, which spares the
        // unwinding.
        let mut guards = Vec::new();
        for statement in statements {
            match early_return(statement).filter(|_| is_body && guards.len() < MOST_GUARDS) {
                Some((test, block)) => {
                    guards.push((
                        std::mem::take(&mut before),
                        self.test(test),
                        self.block_value(block, Vec::new(), true),
                    ));
                }
                None => before.extend(self.statement(statement)),
            }
        }
        let result = match result {
            Some(Expr { kind: ExprKind::If(arms, otherwise), .. }) => {
                Operand::Tree(self.choice(arms, otherwise.as_ref(), is_body))
            }
            Some(expr) => self.operand(expr),
            None => Operand::constant(Value::None),
        };
        guards.into_iter().rfold(and_then(before, result), |rest, (before, test, then)| {
            and_then(before, Operand::Tree(either(test, then, rest.into_tree())))
        })
    }

    pub(super) fn choice(
        &mut self,
        arms: &[(Expr, Block)],
        otherwise: Option<&Block>,
        is_body: bool,
    ) -> Eval {
        let mut arms: Vec<_> = arms
            .iter()
            .map(|(test, block)| (self.test(test), self.block_value(block, Vec::new(), is_body)))
            .collect();
        let otherwise = otherwise.map_or_else(
            || Operand::constant(Value::None),
            |block| self.block_value(block, Vec::new(), is_body),
        );
        if arms.len() == 1 {
            let (test, then) = arms.remove(0);
            return either(test, then, otherwise.into_tree());
        }
        node(move |machine| {
            for (test, then) in &arms {
                if test(machine)? {
                    return then.fetch(machine);
                }
            }
            otherwise.fetch(machine)
        })
    }

    fn choice_for_effect(&mut self, arms: &[(Expr, Block)], otherwise: Option<&Block>) -> Exec {
        if let ([(condition, block)], None) = (arms, otherwise) {
            let ExprKind::And(left, last) = &condition.kind else {
                return guarded([self.test(condition)], self.statements(block));
            };
            return match &left.kind {
                ExprKind::And(first, second) => guarded(
                    [first, second, last].map(|part| self.test(part)),
                    self.statements(block),
                ),
                _ => guarded([left, last].map(|part| self.test(part)), self.statements(block)),
            };
        }
        let mut arms: Vec<_> = arms
            .iter()
            .map(|(test, block)| (self.test(test), in_order(self.statements(block))))
            .collect();
        let otherwise = otherwise.map(|block| in_order(self.statements(block)));
        match (arms.len(), otherwise) {
            (1, Some(otherwise)) => {
                let (test, then) = arms.remove(0);
                node(move |machine| if test(machine)? { then(machine) } else { otherwise(machine) })
            }
            (_, otherwise) => node(move |machine| {
                for (test, then) in &arms {
                    if test(machine)? {
                        return then(machine);
                    }
                }
                otherwise.as_ref().map_or(Ok(()), |otherwise| otherwise(machine))
            }),
        }
    }

    /// `None` for a statement that does nothing when it is reached.
    fn statement(&mut self, statement: &Statement) -> Option<Exec> {
        let span = statement.span;
        Some(match &statement.kind {
            StatementKind::Let(pattern, value) | StatementKind::Assign(pattern, value) => {
                self.assignment(pattern, value)
            }
            StatementKind::Update(place, operator, value) => {
                self.update(place, *operator, value, span)
            }
            StatementKind::For(pattern, items, body) => self.for_loop(pattern, items, body),
            StatementKind::While(condition, body) => {
                let (span, test, body) =
                    (condition.span, self.test(condition), self.statements(body));
                node(move |machine| {
                    while test(machine)? && turn(machine, &body, span)? {}
                    Ok(())
                })
            }
            StatementKind::Break => node(|machine| Err(machine.leave(Exit::Break))),
            StatementKind::Continue => node(|machine| Err(machine.leave(Exit::Continue))),
            StatementKind::Return(value) => {
                let value = value
                    .as_ref()
                    .map_or_else(|| Operand::constant(Value::None), |value| self.operand(value));
                node(move |machine| {
                    let value = value.fetch(machine)?;
                    Err(machine.leave(Exit::Return(value)))
                })
            }
            StatementKind::Check(condition, message) => {
                self.check(condition, message.as_ref(), statement.mark)
            }
            StatementKind::Use(_) => {
                let module = self.used.get(&span.start)?.clone();
                node(move |machine| machine.at(span, |machine| module.run(machine)).map(drop))
            }
            StatementKind::Exercise(exercise) if self.options.runs_exercises => {
                in_order(self.statements(&exercise.body))
            }
            StatementKind::Function(_)
            | StatementKind::Exercise(_)
            | StatementKind::Hint(_)
            | StatementKind::Broken(_) => {
                return None;
            }
            StatementKind::Expression(Expr { kind: ExprKind::If(arms, otherwise), .. }) => {
                self.choice_for_effect(arms, otherwise.as_ref())
            }
            StatementKind::Expression(expr) if is_hole(expr) => {
                node(move |machine| Err(machine.fail(guard::hole_error(), span)))
            }
            StatementKind::Expression(expr) => {
                let value = self.value(expr);
                node(move |machine| value(machine).map(Value::discard))
            }
        })
    }

    /// Opens a collection for a loop. A range of small integers builds no value.
    pub(super) fn cursor(&mut self, items: &Expr) -> Node<Cursor> {
        let span = items.span;
        let ExprKind::Range(range) = &items.kind else {
            let items = self.operand(items);
            return node(move |machine| {
                let items = items.fetch(machine)?;
                machine.at(span, |machine| Cursor::new(machine, &items))
            });
        };
        let [first, last, step] = self.range_parts(range);
        let general = node(move |machine| {
            match (first.fetch(machine)?, last.fetch(machine)?, step.fetch(machine)?) {
                parts @ (Value::Int(first), Value::Int(last), Value::Int(step)) if step != 0 => {
                    std::mem::forget(parts);
                    Ok(Cursor::integers(first, last, step))
                }
                (first, last, step) => machine.at(span, |machine| {
                    Cursor::new(machine, &Range::new(&first, &last, &step)?.into())
                }),
            }
        });
        self.quick_range(range, general)
    }

    fn for_loop(&mut self, pattern: &Pattern, items: &Expr, body: &Block) -> Exec {
        let (span, open, target, body) =
            (items.span, self.cursor(items), self.target(pattern), self.statements(body));
        match <[Exec; 1]>::try_from(body) {
            Ok(only) => each(open, target, only, span),
            Err(body) => each(open, target, body, span),
        }
    }
}
