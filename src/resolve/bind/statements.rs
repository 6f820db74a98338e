//! Binding statements, patterns and functions.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use super::names::Purpose;
use super::{Binder, FrameKind};
use crate::resolve::symbols::{Role, Storage};
use crate::resolve::tree::{
    Block, ExprKind, Function, Parameter, Pattern, Place, Statement, StatementKind, Variable,
};
use crate::syntax::ast;
use crate::value::Signature;

impl Binder<'_> {
    /// The statements of the block whose scope is open.
    pub(super) fn statements(&mut self, statements: &[&ast::Statement]) -> Vec<Statement> {
        let mut lets = Vec::new();
        for statement in statements {
            match &statement.kind {
                ast::StatementKind::Function(function) => self.hoist(function),
                // It may have been a `fn`, which is visible in its whole block.
                ast::StatementKind::Broken(broken) => {
                    for name in &broken.declares {
                        let code = self.symbols.new_code();
                        self.declare(name, Role::Function { code, arity: 0, is_direct: false });
                    }
                }
                _ => lets.extend(statement.declared().into_iter().cloned()),
            }
        }
        match self.scopes.last_mut() {
            Some(scope) => scope.lets = lets,
            None => self.lets = lets,
        }
        let bound = |statement: &&ast::Statement| {
            let kind = self.statement(&statement.kind).unwrap_or(StatementKind::Invalid);
            Statement { kind, mark: statement.mark, span: statement.span }
        };
        statements.iter().map(bound).collect()
    }

    /// A block whose scope is open.
    fn body(&mut self, block: &ast::Block) -> Block {
        let statements = self.statements(&block.statements.iter().collect::<Vec<_>>());
        Block { statements, span: block.span, captures: OnceCell::new() }
    }

    pub(super) fn block(&mut self, block: &ast::Block) -> Block {
        self.in_scope(|this| this.body(block))
    }

    /// A `fn` is visible in its whole block.
    fn hoist(&mut self, function: &ast::Function) {
        let Some(name) = &function.name else { return };
        if let Some(duplicate) = self.in_this_block(name) {
            return self.refuse_duplicate(name, duplicate);
        }
        // A global may be redefined at the REPL, and a `memo fn` has its table in its value.
        let is_direct =
            !self.scopes.is_empty() || !(self.resolver.options.is_open || function.is_memo);
        let code = self.symbols.new_code();
        let arity = function.parameters.len();
        let id = self.declare(name, Role::Function { code, arity, is_direct }).id;
        if function.is_memo {
            self.symbols.memos.push(id);
        }
    }

    fn statement(&mut self, kind: &ast::StatementKind) -> Option<StatementKind> {
        use ast::StatementKind as Ast;
        Some(match kind {
            Ast::Let(pattern, written) => {
                // The value comes first, so that in `let x = x` it names the outer `x`.
                let value = self.expression(written);
                self.refuse_repeats(&pattern.places());
                let bind = &mut |this: &mut Self, place: &_| this.let_variable(place, written);
                StatementKind::Bind(self.pattern(pattern, bind), value)
            }
            Ast::Assign(pattern, value) => {
                let value = self.expression(value);
                let bind = &mut |this: &mut Self, place: &_| this.assigned(place);
                StatementKind::Bind(self.pattern(pattern, bind), value)
            }
            Ast::Update(place, operator, value) => {
                let place = self.place(place, !place.steps.is_empty());
                let value = self.expression(value);
                match place {
                    Some(place) => StatementKind::Update(place, *operator, value),
                    None => StatementKind::Bind(Pattern::Ignore, value),
                }
            }
            Ast::Function(function) => {
                let name = function.name.as_ref()?;
                let variable = Variable::new(self.in_this_block(name)?, name);
                StatementKind::Function(variable, self.function(function))
            }
            Ast::For(pattern, items, body) => {
                let items = self.expression(items);
                self.in_scope(|this| {
                    let pattern = this.declared(pattern, Role::Loop);
                    StatementKind::For(pattern, items, this.body(body))
                })
            }
            Ast::While(condition, body) => {
                StatementKind::While(self.expression(condition), self.block(body))
            }
            Ast::Break => StatementKind::Break,
            Ast::Continue => StatementKind::Continue,
            Ast::Return(value) => StatementKind::Return(self.optional(value)),
            Ast::Check(condition, message) => {
                StatementKind::Check(self.expression(condition), self.optional(message))
            }
            Ast::Use(_) => {
                let number = self.used_files;
                self.used_files += 1;
                StatementKind::Use(number)
            }
            Ast::Exercise(exercise) if self.resolver.options.runs_exercises => {
                let outer = std::mem::replace(&mut self.in_exercise, true);
                let body = self.block(&exercise.body);
                self.in_exercise = outer;
                StatementKind::Exercise(Some(body))
            }
            Ast::Exercise(_) => StatementKind::Exercise(None),
            Ast::Hint(_) => StatementKind::Hint,
            Ast::Expression(expr) => StatementKind::Expression(self.expression(expr)),
            Ast::Broken(broken) => {
                self.refuse(broken.error.clone());
                return None;
            }
        })
    }

    fn pattern(
        &mut self,
        pattern: &ast::Pattern,
        bind: &mut dyn FnMut(&mut Self, &ast::Place) -> Pattern,
    ) -> Pattern {
        match pattern {
            ast::Pattern::Ignore => Pattern::Ignore,
            ast::Pattern::Place(place) => bind(self, place),
            ast::Pattern::Rest(rest) => Pattern::Rest(Box::new(self.pattern(rest, bind))),
            ast::Pattern::List(items, span) => {
                Pattern::List(items.iter().map(|item| self.pattern(item, bind)).collect(), *span)
            }
        }
    }

    /// The pattern of a loop or a parameter.
    pub(super) fn declared(&mut self, pattern: &ast::Pattern, role: Role) -> Pattern {
        self.refuse_repeats(&pattern.places());
        self.pattern(pattern, &mut |this, place| Pattern::Declare(this.declare(&place.name, role)))
    }

    fn let_variable(&mut self, place: &ast::Place, value: &ast::Expr) -> Pattern {
        let name = &place.name;
        match self.in_this_block(name).map(|id| (id, self.symbols[id].role)) {
            // A second `let` of a name in one block is an assignment.
            Some((_, Role::Let)) => return self.assigned(place),
            Some((duplicate, Role::Function { .. })) => self.refuse_duplicate(name, duplicate),
            Some(_) => {}
            None => self.refuse_shadowing(name, value),
        }
        Pattern::Declare(self.declare(name, Role::Let))
    }

    fn assigned(&mut self, place: &ast::Place) -> Pattern {
        self.place(place, !place.steps.is_empty()).map_or(Pattern::Ignore, Pattern::Assign)
    }

    /// `is_within` tells a change inside the value from one that replaces it.
    pub(super) fn place(&mut self, place: &ast::Place, is_within: bool) -> Option<Place> {
        let steps = place.steps.iter().map(|step| self.step(step)).collect();
        let ExprKind::Variable(variable) = self.look_up(&place.name, Purpose::Change) else {
            return None;
        };
        self.refuse_lost_change(place, variable.id, is_within);
        let crossed = self.crossed_frames(variable.id);
        let symbol = &mut self.symbols[variable.id];
        symbol.changed_at.get_or_insert(place.span);
        symbol.is_changed_by_function |=
            crossed.iter().any(|it| matches!(it, FrameKind::Function(_)));
        self.touches_globals |= matches!(symbol.storage, Storage::Global(_));
        Some(Place { variable, steps, span: place.span, dead_slots: Cell::new(0) })
    }

    pub(super) fn function(&mut self, function: &ast::Function) -> Rc<Function> {
        let id = function.name.as_ref().and_then(|name| self.in_this_block(name));
        let code = match id.map(|id| self.symbols[id].role) {
            Some(Role::Function { code, .. }) => code,
            _ => self.symbols.new_code(),
        };
        let ((parameters, body), frame) = self.in_frame(FrameKind::Function(id), |this| {
            let patterns = function.parameters.iter().map(|parameter| &parameter.pattern);
            let places: Vec<_> = patterns.flat_map(ast::Pattern::places).collect();
            this.refuse_repeats(&places);
            let parameter = |written: &ast::Parameter| {
                let default = this.optional(&written.default);
                Parameter { pattern: this.declared(&written.pattern, Role::Parameter), default }
            };
            let parameters = function.parameters.iter().map(parameter).collect();
            (parameters, this.body(&function.body))
        });
        let written = self.resolver.source.slice(function.parameters_span);
        let signature = Signature {
            name: function.name.as_ref().map(|name| name.text.clone()),
            parameters: if written.starts_with('(') {
                written.to_owned()
            } else {
                format!("({written})")
            },
            doc: function.doc.clone(),
        };
        Rc::new(Function {
            routine: self.routine(code, frame),
            signature: Rc::new(signature),
            is_memo: function.is_memo,
            parameters,
            parameters_span: function.parameters_span,
            body,
        })
    }
}
