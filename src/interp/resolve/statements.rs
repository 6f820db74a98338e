//! The resolver's walk over statements and expressions.

use super::names::Purpose;
use super::{FrameKind, Resolver};
use crate::interp::symbols::{Binding, Role};
use crate::report::{Error, Span};
use crate::syntax::ast::{
    Block, Clause, Collection, Comprehension, Expr, ExprKind, Function, Mark, Pattern, Place,
    Statement, StatementKind,
};
use crate::syntax::visit::Part;
use crate::value::Tag;

impl Resolver<'_> {
    /// The statements of the block whose scope is open.
    pub(super) fn statements(&mut self, statements: &[&Statement]) {
        let mut coming = Vec::new();
        for statement in statements {
            match &statement.kind {
                StatementKind::Function(function) => self.announce(function),
                // It may have been a `fn`, which is visible in its whole block.
                StatementKind::Broken(broken) => {
                    for name in &broken.declares {
                        let code = self.symbols.new_code();
                        self.declare(name, Role::Function { code, arity: 0, is_direct: false });
                    }
                }
                _ => coming.extend(statement.declared().into_iter().cloned()),
            }
        }
        *self.scopes.last_mut().map_or(&mut self.coming, |scope| &mut scope.coming) = coming;
        for (place, statement) in statements.iter().enumerate() {
            self.statement(statement);
            if let StatementKind::Expression(expr) = &statement.kind {
                let is_last = statements[place + 1..]
                    .iter()
                    .all(|later| matches!(later.kind, StatementKind::Exercise(_)));
                if !is_last {
                    self.refuse_untaken_arms(expr);
                }
                self.refuse_unused(
                    expr,
                    place.checked_sub(1).map(|previous| statements[previous]),
                    is_last,
                );
            }
        }
    }

    fn body(&mut self, block: &Block) {
        self.statements(&block.statements.iter().collect::<Vec<_>>());
    }

    fn block(&mut self, block: &Block) {
        self.in_scope(block.span.start, |this| this.body(block));
    }

    /// A `fn` is visible in its whole block.
    fn announce(&mut self, function: &Function) {
        let Some(name) = &function.name else { return };
        if let Some(twin) = self.in_this_block(name) {
            return self.refuse_twin(name, twin);
        }
        let is_direct =
            !self.scopes.is_empty() || !(self.options.is_interactive || function.is_memo);
        let role = Role::Function {
            code: self.symbols.new_code(),
            arity: function.parameters.len(),
            is_direct,
        };
        let id = self.declare(name, role);
        if function.is_memo {
            self.symbols.memos.push(id);
        }
    }

    fn statement(&mut self, statement: &Statement) {
        let (span, is_top) = (statement.span, self.scopes.is_empty());
        let is_sheet_part =
            matches!(statement.kind, StatementKind::Use(_) | StatementKind::Exercise(_));
        if !is_top && (is_sheet_part || statement.mark == Mark::Answer) {
            self.misplaced(span, "this belongs at the top level of a file");
        }
        match &statement.kind {
            StatementKind::Let(pattern, value) => {
                self.expression(value);
                self.refuse_repeats(&pattern.places());
                pattern.places().into_iter().for_each(|place| self.let_variable(place, value));
            }
            StatementKind::Assign(pattern, value) => {
                self.expression(value);
                pattern
                    .places()
                    .into_iter()
                    .for_each(|place| self.change(place, !place.steps.is_empty()));
            }
            StatementKind::Update(place, _, value) => {
                self.change(place, !place.steps.is_empty());
                self.expression(value);
            }
            StatementKind::Function(function) => self.function(function),
            StatementKind::For(pattern, items, body) => {
                self.expression(items);
                self.refuse_idle_loop(items);
                self.in_scope(body.span.start, |this| {
                    this.bind(pattern, Role::Loop);
                    this.in_loop(|this| this.body(body));
                });
                self.refuse_untaken(body.statements.last());
            }
            StatementKind::While(condition, body) => {
                self.expression(condition);
                self.in_loop(|this| this.block(body));
                self.refuse_untaken(body.statements.last());
            }
            StatementKind::Break | StatementKind::Continue
                if self.frames.last().is_some_and(|frame| frame.open_loops == 0) =>
            {
                self.misplaced(
                    span,
                    "`break` and `continue` belong inside a loop of the same function",
                );
            }
            StatementKind::Return(value) => {
                if !self
                    .frames
                    .last()
                    .is_some_and(|frame| matches!(frame.kind, FrameKind::Function(..)))
                {
                    self.misplaced(span, "`return` belongs inside a function");
                }
                value.iter().for_each(|value| self.expression(value));
            }
            StatementKind::Check(condition, message) => {
                [condition].into_iter().chain(message).for_each(|expr| self.expression(expr));
            }
            StatementKind::Exercise(exercise) if self.options.runs_exercises => {
                self.in_exercise = true;
                self.block(&exercise.body);
                self.refuse_untaken(exercise.body.statements.last());
                self.in_exercise = false;
            }
            StatementKind::Hint(_) if !self.in_exercise => {
                self.misplaced(span, "a `hint` belongs inside an exercise")
            }
            StatementKind::Expression(expr) => self.expression(expr),
            StatementKind::Broken(broken) => self.refuse(broken.error.clone()),
            _ => {}
        }
    }

    fn misplaced(&mut self, span: Span, message: &str) {
        self.refuse(Error::new(message).at(span));
    }

    fn in_loop(&mut self, work: impl FnOnce(&mut Self)) {
        let frame = self.frames.len() - 1;
        self.frames[frame].open_loops += 1;
        work(self);
        self.frames[frame].open_loops -= 1;
    }

    fn let_variable(&mut self, place: &Place, value: &Expr) {
        let name = &place.name;
        match self.in_this_block(name).map(|id| (id, self.symbols[id].role)) {
            Some((_, Role::Let)) => return self.change(place, false),
            Some((twin, Role::Function { .. })) => self.refuse_twin(name, twin),
            Some(_) => {}
            None => self.refuse_hiding(name, value),
        }
        self.declare(name, Role::Let);
    }

    fn bind(&mut self, pattern: &Pattern, role: Role) {
        self.refuse_repeats(&pattern.places());
        for place in pattern.places() {
            self.declare(&place.name, role);
        }
    }

    /// `is_within` tells a change inside the value from one that replaces it.
    fn change(&mut self, place: &Place, is_within: bool) {
        place.expressions().for_each(|index| self.expression(index));
        let Some(Binding::Variable(id)) = self.look_up(&place.name, Purpose::Change) else {
            return;
        };
        self.resolution.changes.insert(place.name.span.start);
        self.refuse_lost_change(place, id, is_within);
        let (in_function, variable) = (self.in_function(), &mut self.symbols[id]);
        variable.changed_at.get_or_insert(place.span);
        variable.is_changed_by_function |= in_function;
        self.resolution.touches_globals |=
            matches!(variable.home, crate::interp::symbols::Home::Global(_));
    }

    fn function(&mut self, function: &Function) {
        let id = function.name.as_ref().and_then(|name| self.in_this_block(name));
        let code = match id.map(|id| self.symbols[id].role) {
            Some(Role::Function { code, .. }) => code,
            _ => self.symbols.new_code(),
        };
        self.resolution.lambdas.insert(function.parameters_span.start, code);
        self.in_frame(FrameKind::Function(id, code), function.body.span.start, |this| {
            let places: Vec<_> = function
                .parameters
                .iter()
                .flat_map(|parameter| parameter.pattern.places())
                .collect();
            this.refuse_repeats(&places);
            for parameter in &function.parameters {
                parameter.default.iter().for_each(|default| this.expression(default));
                this.bind(&parameter.pattern, Role::Parameter);
            }
            this.body(&function.body);
        });
    }

    fn comprehension(&mut self, comprehension: &Comprehension) {
        for clause in &comprehension.clauses {
            let (Clause::For(_, expr) | Clause::If(expr)) = clause;
            self.expression(expr);
            if let Clause::For(pattern, _) = clause {
                self.refuse_idle_loop(expr);
                self.bind(pattern, Role::Loop);
            }
        }
        [&comprehension.item]
            .into_iter()
            .chain(&comprehension.value)
            .for_each(|expr| self.expression(expr));
    }

    fn note_if_consumed(&mut self, call: &Expr, argument: &Expr) {
        let name = match &call.kind {
            ExprKind::Call(callee, _) if let ExprKind::Name(name) = &callee.kind => name,
            ExprKind::Method(name, _) => name,
            _ => return,
        };
        let consumes = match self.resolution.bindings.get(&name.span.start) {
            Some(Binding::Native(builtin)) => !builtin.is(Tag::KeepsSequence),
            Some(Binding::Variable(id)) => self.symbols[*id].role == Role::Library,
            _ => false,
        };
        if consumes
            && matches!(&argument.kind, ExprKind::Comprehension(inner) if inner.collection == Collection::Lazy)
        {
            self.resolution.consumed.insert(argument.span.start);
        }
    }

    fn expression(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Name(name) => _ = self.look_up(name, Purpose::Read),
            ExprKind::Function(function) => self.function(function),
            ExprKind::Comprehension(inner) if inner.collection == Collection::Lazy => {
                let is_consumed = self.resolution.consumed.contains(&expr.span.start);
                let kind = if is_consumed { FrameKind::Consumed } else { FrameKind::Lazy };
                self.in_frame(kind, expr.span.start, |this| this.comprehension(inner));
            }
            ExprKind::Comprehension(inner) => {
                self.in_scope(expr.span.start, |this| this.comprehension(inner))
            }
            ExprKind::Mutate(_, place, arguments) => {
                self.change(place, true);
                arguments.iter().for_each(|argument| self.expression(argument));
            }
            kind => {
                if let ExprKind::Method(name, _) = kind {
                    self.look_up(name, Purpose::Method);
                }
                for part in expr.parts() {
                    match part {
                        Part::Expr(inner) => {
                            self.note_if_consumed(expr, inner);
                            self.expression(inner);
                        }
                        Part::Block(block) => self.block(block),
                    }
                }
            }
        }
    }
}
