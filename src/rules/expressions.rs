//! Expressions.

use super::run::{Flow, Halt, Run};
use super::unknown::{CollectionKind, Item, as_truth, from_truth};
use crate::kernels::circuit::Truth;
use crate::limits::ensure_stack;
use crate::render::{self, format::formatted};
use crate::resolve::tree::{self, Block, Expr, ExprKind, Relation, TextPart};
use crate::value::{Range, TextBuilder, Usage, Value, data};

impl Run {
    pub fn value(&mut self, expr: &Expr) -> Flow<Value> {
        let mut result = self.spend(1).and_then(|()| ensure_stack(|| self.work_out(expr)));
        if let Err(Halt::Abandoned(obstacle)) = &mut result {
            obstacle.span.get_or_insert(expr.span);
        }
        result
    }

    pub fn values<'a>(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) -> Flow<Vec<Value>> {
        exprs.into_iter().map(|expr| self.value(expr)).collect()
    }

    fn work_out(&mut self, expr: &Expr) -> Flow<Value> {
        match &expr.kind {
            ExprKind::Constant(value) => Ok(value.clone()),
            ExprKind::Variable(variable) => self.read(variable),
            ExprKind::Builtin(builtin) if builtin.usage == Usage::Constant => {
                self.natively(|cx| (builtin.run)(cx, &mut []))
            }
            ExprKind::Builtin(builtin) => Ok(Value::Native(builtin)),
            ExprKind::Text(parts) => self.text(parts),
            ExprKind::List(items) => Ok(self.values(items)?.into()),
            ExprKind::Set(members) => {
                let members = self.values(members)?.into_iter().map(Item::sure).collect();
                let members = self.items_as_data(members)?;
                self.collect(CollectionKind::Set, members)
            }
            ExprKind::Map(entries) => {
                let entry = |(key, value)| Ok(Item::sure(self.values([key, value])?.into()));
                let entries = entries.iter().map(|(key, value)| (key, value)).map(entry);
                let entries = entries.collect::<Flow<_>>()?;
                self.map_of(entries)
            }
            ExprKind::Comprehension(comprehension) => self.comprehension(comprehension),
            ExprKind::Graph { .. } | ExprKind::Unknown => Err(self.too_many_cases(&[])),
            ExprKind::Negate(inner) => {
                let inner = self.value(inner)?;
                self.negate(inner)
            }
            ExprKind::Not(inner) => Ok(from_truth(!self.condition(inner)?)),
            ExprKind::Binary(operator, left, right) => {
                let left = self.value(left)?;
                let right = self.value(right)?;
                self.binary(*operator, left, right)
            }
            ExprKind::And(left, right) => {
                let left = self.condition(left)?;
                self.and_then(left, |this| this.condition(right)).map(from_truth)
            }
            ExprKind::Or(left, right) => {
                let left = self.condition(left)?;
                let neither = self.and_then(!left, |this| Ok(!this.condition(right)?))?;
                Ok(from_truth(!neither))
            }
            ExprKind::Compare(first, rest) => {
                let first = self.value(first)?;
                self.chain(first, rest).map(from_truth)
            }
            ExprKind::Range(range) => {
                let parts = self.range_parts(range)?;
                self.tabulate_natively(&parts, |_, row| {
                    Ok(Range::new(&row[0], &row[1], &row[2])?.into())
                })
            }
            ExprKind::Call(callee, arguments) => self.call_expression(callee, arguments),
            ExprKind::Mutate(mutation, place, arguments, counting) => {
                self.mutate(*mutation, place, arguments, *counting)
            }
            ExprKind::Path(root, steps) => {
                let mut part = self.value(root)?;
                for (step, _) in steps {
                    let key = self.key_of(step)?;
                    part = self.part_of(&part, &key)?;
                }
                Ok(part)
            }
            ExprKind::Slice(target, range, counting) => {
                let target = self.value(target)?;
                let parts = self.range_parts(range)?;
                self.slice(target, parts, *counting)
            }
            ExprKind::If(arms, otherwise) => {
                self.conditional(arms, otherwise.as_ref(), Self::block_value)
            }
            ExprKind::Function(function) => {
                let environment = self.capture(&function.routine.captures);
                Ok(self.closure(function.routine.code, environment))
            }
        }
    }

    /// What is neither `true` nor `false` raises.
    pub fn truth_of(&mut self, value: Value) -> Flow<Truth> {
        if let Some(truth) = as_truth(&value) {
            return Ok(truth);
        }
        let checked = self.tabulate(&[value], |_, row| Ok(as_truth(&row[0]).map(from_truth)))?;
        Ok(as_truth(&checked).expect("only truths are let through"))
    }

    pub fn condition(&mut self, expr: &Expr) -> Flow<Truth> {
        let value = self.value(expr)?;
        self.truth_of(value)
    }

    /// That both hold. The second is worked out only where the first holds.
    fn and_then(
        &mut self,
        first: Truth,
        second: impl FnOnce(&mut Self) -> Flow<Truth>,
    ) -> Flow<Truth> {
        // Where the second has no result it has raised, or is never reached. To take it for true
        // there keeps the first as it is.
        let second = self.when(first, second)?;
        Ok(self.circuit.and(first, second.unwrap_or(Truth::TRUE)))
    }

    pub fn all_hold(&mut self, conditions: &[Expr]) -> Flow<Truth> {
        let mut so_far = Truth::TRUE;
        for condition in conditions {
            so_far = self.and_then(so_far, |this| this.condition(condition))?;
        }
        Ok(so_far)
    }

    fn chain(&mut self, left: Value, rest: &[(Relation, Expr)]) -> Flow<Truth> {
        let Some(((relation, right), rest)) = rest.split_first() else { return Ok(Truth::TRUE) };
        let right = self.value(right)?;
        let holds = self.compare(*relation, &left, &right)?;
        if rest.is_empty() {
            return Ok(holds);
        }
        self.and_then(holds, |this| ensure_stack(|| this.chain(right, rest)))
    }

    /// An `if`, whose blocks are run by `run`.
    pub fn conditional(
        &mut self,
        arms: &[(Expr, Block)],
        otherwise: Option<&Block>,
        run: fn(&mut Self, &Block) -> Flow<Value>,
    ) -> Flow<Value> {
        let Some(((condition, block), later)) = arms.split_first() else {
            return otherwise.map_or(Ok(Value::None), |block| run(self, block));
        };
        let condition = self.condition(condition)?;
        let rest = |this: &mut Self| ensure_stack(|| this.conditional(later, otherwise, run));
        self.either(condition, |this| run(this, block), rest)
    }

    fn range_parts(&mut self, range: &tree::Range) -> Flow<Vec<Value>> {
        let mut parts = self.values([&range.first, &range.last].into_iter().chain(&range.step))?;
        parts.resize(3, Value::Int(1));
        Ok(parts)
    }

    fn text(&mut self, parts: &[TextPart]) -> Flow<Value> {
        let mut values = Vec::new();
        for part in parts {
            if let TextPart::Value(value, format) = part {
                values.extend(self.values([value].into_iter().chain(format))?);
            }
        }
        self.tabulate_natively(&values, |cx, row| {
            let mut values = row.iter();
            let mut next = || values.next().expect("there is one for each expression");
            let mut text = TextBuilder::default();
            for part in parts {
                match part {
                    TextPart::Fixed(fixed) => text.push(fixed)?,
                    TextPart::Value(_, None) => render::append_text(cx, &mut text, next())?,
                    TextPart::Value(_, Some(_)) => {
                        let shown = data::to_shown(cx, next())?;
                        let format = next().as_str().expect("a format is parsed as a string");
                        text.push(&formatted(&shown, format)?)?;
                    }
                }
            }
            Ok(text.finish().into())
        })
    }
}
