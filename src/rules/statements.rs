//! Blocks, statements, loops and patterns.

use std::rc::Rc;

use super::control::{Jump, Target};
use super::run::{Flow, Halt, ObstacleKind, Run, abandon};
use super::unknown::{CollectionKind, collection, unknown};
use crate::kernels::circuit::{Int, Truth};
use crate::resolve::tree::{
    Area, Block, Effects, Expr, ExprKind, Location, Pattern, Statement, StatementKind,
};
use crate::value::{Cx, Value, slice};

impl Run {
    /// Makes the `fn`s of a block, after the cells of the `let`s that they capture.
    fn enter_block(&mut self, block: &Block) {
        let Some(captures) = block.captures.get().filter(|_| block.functions().next().is_some())
        else {
            return;
        };
        for statement in &block.statements {
            let StatementKind::Bind(pattern, _) = &statement.kind else { continue };
            for variable in pattern.declared() {
                if let Location::Cell(Area::Frame, slot) = variable.location.get()
                    && captures.iter().any(|capture| capture.id == variable.id)
                {
                    let cell = self.new_cell(Value::ABSENT);
                    Rc::make_mut(&mut self.frame.slots)[slot] = cell;
                }
            }
        }
        let environment = self.capture(&block.captures);
        for (variable, function) in block.functions() {
            let closure = self.closure(function.routine.code, environment.clone());
            self.declare(variable, closure);
        }
    }

    pub fn block_value(&mut self, block: &Block) -> Flow<Value> {
        let Some((Statement { kind: StatementKind::Expression(last), .. }, others)) =
            block.statements.split_last()
        else {
            return self.block(block);
        };
        self.enter_block(block);
        others.iter().try_for_each(|statement| self.statement(statement))?;
        self.value(last)
    }

    /// Runs a block whose value is not wanted, and so gives `none`.
    fn block(&mut self, block: &Block) -> Flow<Value> {
        self.enter_block(block);
        block.statements.iter().try_for_each(|statement| self.statement(statement))?;
        Ok(Value::None)
    }

    fn statement(&mut self, statement: &Statement) -> Flow<()> {
        let mut result = self.carry_out(&statement.kind);
        if let Err(Halt::Abandoned(obstacle)) = &mut result {
            obstacle.span.get_or_insert(statement.span);
        }
        result
    }

    fn carry_out(&mut self, statement: &StatementKind) -> Flow<()> {
        match statement {
            StatementKind::Bind(pattern, value) => {
                // The order of a key and a value matters only if one of them changes a variable.
                let has_keys =
                    matches!(pattern, Pattern::Assign(place) if place.keys().next().is_some());
                if has_keys && value.effects == Effects::Changes {
                    return Err(self.too_many_cases(&[]));
                }
                let value = self.value(value)?;
                self.bind(pattern, value)
            }
            StatementKind::Update(place, operator, value) => self.update(place, *operator, value),
            StatementKind::For(pattern, items, body) => self.for_loop(pattern, items, body),
            StatementKind::While(condition, body) => self.catching(Jump::Break, |this| {
                this.repeat(false, |this| {
                    let goes_on = this.condition(condition)?;
                    this.jump_where(!goes_on, Jump::Break)?;
                    this.catching(Jump::Continue, |this| this.block(body).map(drop)).map(|()| true)
                })
            }),
            StatementKind::Break => self.jump_where(Truth::TRUE, Jump::Break),
            StatementKind::Continue => self.jump_where(Truth::TRUE, Jump::Continue),
            StatementKind::Return(value) => {
                let value = value.as_ref().map_or(Ok(Value::None), |value| self.value(value))?;
                Err(self.leave(Target::Return(value)))
            }
            StatementKind::Check(condition, _) => {
                let holds = self.condition(condition)?;
                self.raise_where(!holds)
            }
            StatementKind::Expression(Expr { kind: ExprKind::If(arms, otherwise), .. }) => {
                self.conditional(arms, otherwise.as_ref(), Self::block).map(drop)
            }
            StatementKind::Expression(expr) => match self.value(expr)? {
                Value::Hole => Err(abandon(ObstacleKind::Effect, Vec::new())),
                _ => Ok(()),
            },
            StatementKind::Function(..) | StatementKind::Hint => Ok(()),
            StatementKind::Use(_) | StatementKind::Exercise(_) | StatementKind::Invalid => {
                Err(abandon(ObstacleKind::Effect, Vec::new()))
            }
        }
    }

    fn for_loop(&mut self, pattern: &Pattern, items: &Expr, body: &Block) -> Flow<()> {
        let items = self.value(items)?;
        let mut walk = self.walk(&items)?;
        self.catching(Jump::Break, |this| {
            this.repeat(!items.is_endless(), |this| {
                let Some(item) = this.next_item(&mut walk)? else { return Ok(false) };
                this.when(item.present, |this| {
                    this.catching(Jump::Continue, |this| {
                        this.bind(pattern, item.value)?;
                        this.block(body).map(drop)
                    })
                })?;
                Ok(true)
            })
        })
    }

    pub fn bind(&mut self, pattern: &Pattern, value: Value) -> Flow<()> {
        match pattern {
            Pattern::Ignore => {}
            Pattern::Declare(variable) => self.declare(variable, value),
            Pattern::Assign(place) => self.assign(place, value)?,
            Pattern::Rest(rest) => self.bind(rest, value)?,
            Pattern::List(patterns, _) => {
                let value = match patterns.iter().position(Pattern::is_rest) {
                    Some(rest) => self.split_for_rest(value, patterns.len(), rest)?,
                    None => value,
                };
                for (pattern, item) in patterns.iter().zip(self.unpack(&value, patterns.len())?) {
                    self.bind(pattern, item)?;
                }
            }
        }
        Ok(())
    }

    /// A list with an item for each part of a pattern that has a `..rest`.
    fn split_for_rest(&mut self, value: Value, parts: usize, rest: usize) -> Flow<Value> {
        let split =
            |cx: Cx, value: &Value| Ok(slice::split_for_rest(cx, value, parts, rest)?.into());
        let value = self.made_plain(value)?;
        if unknown(&value).is_none() {
            return self.natively(|cx| split(cx, &value));
        }
        self.tabulate_natively(&[value], |cx, row| split(cx, &row[0]))
    }

    /// The items of a value that must have just so many.
    pub fn unpack(&mut self, value: &Value, wanted: usize) -> Flow<Vec<Value>> {
        if collection(value).is_some_and(|it| it.kind != CollectionKind::Set) {
            let items = self.items(value)?;
            let length = self.count_present(&items);
            let fits = self.circuit.equals(length, wanted as Int);
            self.raise_where(!fits)?;
            return (0..wanted).map(|place| Ok(self.item_at(&items, place)?.value)).collect();
        }
        let listed = |this: &mut Self, value: &Value| -> Flow<_> {
            if !matches!(value, Value::List(_) | Value::Str(_)) && !value.is_sequence() {
                return Ok(None);
            }
            let items = this.attempt(|cx| slice::take(cx, value, wanted + 1))?;
            Ok(items.filter(|items| items.len() == wanted))
        };
        if unknown(value).is_none() {
            return Ok(listed(self, value)?.ok_or_else(|| self.raise())?.to_vec());
        }
        let value = std::slice::from_ref(value);
        let item = |place: usize| {
            self.tabulate(value, |this, row| Ok(listed(this, &row[0])?.map(|it| it[place].clone())))
        };
        (0..wanted).map(item).collect()
    }

    /// Ends the scope of a pattern's variables.
    pub fn forget(&mut self, pattern: &Pattern) {
        for variable in pattern.declared() {
            if let Location::Direct(Area::Frame, slot) | Location::Cell(Area::Frame, slot) =
                variable.location.get()
            {
                Rc::make_mut(&mut self.frame.slots)[slot] = Value::ABSENT;
            }
        }
    }
}
