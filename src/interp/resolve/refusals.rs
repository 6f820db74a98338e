//! Code that would run, and give a wrong answer in silence.

use rustc_hash::FxHashMap;

use super::{FrameKind, Resolver};
use crate::interp::symbols::{Binding, Bindings, Home, Role, Symbols, VariableId};
use crate::report::{Error, Span};
use crate::syntax::ast::{
    Expr, ExprKind, Literal, Name, Operator, Place, Relation, Statement, StatementKind,
};
use crate::value::Usage;

/// Whether an expression may be there for what it does rather than for its value.
pub fn may_have_effect(expr: &Expr, bindings: &Bindings, symbols: &Symbols) -> bool {
    let is_effect = |name: &Name| match bindings.get(&name.span.start) {
        Some(Binding::Native(builtin)) => builtin.usage == Usage::Effect,
        Some(Binding::Variable(id)) => symbols[*id].role != Role::Library,
        _ => true,
    };
    match &expr.kind {
        ExprKind::Call(callee, _) => {
            if let ExprKind::Name(name) = &callee.kind {
                is_effect(name)
            } else {
                true
            }
        }
        ExprKind::Method(name, _) => is_effect(name),
        ExprKind::Mutate(..) | ExprKind::If(..) | ExprKind::Literal(Literal::Hole) => true,
        _ => false,
    }
}

pub fn stale_memo(memo: &str, variable: &Name) -> Error {
    let name = &variable.text;
    Error::new(format!("`{memo}` remembers its results, but depends on `{name}`, which changes"))
        .at(variable.span)
        .label("named here")
        .hint(format!(
            "pass `{name}` as an argument, or name a copy that never changes: `let fixed = {name}`"
        ))
}

fn is_comparison(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Compare(..) | ExprKind::Not(_) => true,
        ExprKind::And(_, last) | ExprKind::Or(_, last) => is_comparison(last),
        _ => false,
    }
}

/// The value of arithmetic on small integers that are written out.
fn constant(expr: &Expr) -> Option<i128> {
    match &expr.kind {
        ExprKind::Literal(Literal::Integer(n)) => n.try_into().ok(),
        ExprKind::Negate(inner) => constant(inner)?.checked_neg(),
        ExprKind::Binary(operator, left, right) => {
            let (left, right) = (constant(left)?, constant(right)?);
            match operator {
                Operator::Add => left.checked_add(right),
                Operator::Subtract => left.checked_sub(right),
                Operator::Multiply => left.checked_mul(right),
                Operator::Power => left.checked_pow(right.try_into().ok()?),
                _ => None,
            }
        }
        _ => None,
    }
}

impl Resolver<'_> {
    fn quote(&self, span: Span) -> &str {
        Some(self.source.slice(span))
            .filter(|text| text.len() <= 80 && !text.contains('\n'))
            .unwrap_or("...")
    }

    pub(super) fn refuse_unused(
        &mut self,
        expr: &Expr,
        previous: Option<&Statement>,
        is_last: bool,
    ) {
        let (text, error) =
            (self.quote(expr.span), Error::new("this value is never used").at(expr.span));
        let could_go_on = |previous: &&Statement| {
            matches!(
                previous.kind,
                StatementKind::Let(..) | StatementKind::Assign(..) | StatementKind::Update(..)
            ) && self.source.text[previous.span.end as usize..expr.span.start as usize]
                .contains('\n')
        };
        if let Some(previous) = previous
            .filter(could_go_on)
            .filter(|_| text.starts_with("- ") || (text.starts_with('-') && !is_last))
        {
            let hint = format!(
                "a line goes on after its operator: write `{} {text}`, or break it after the `-`",
                self.quote(previous.span)
            );
            return self.refuse(
                Error::new("this line does not continue the one above").at(expr.span).hint(hint),
            );
        }
        if is_last || may_have_effect(expr, &self.resolution.bindings, self.symbols) {
            return;
        }
        let hint = match &expr.kind {
            ExprKind::Call(_, arguments) | ExprKind::Method(_, arguments)
                if let Some(Expr { kind: ExprKind::Name(name), .. }) =
                    arguments.first().map(|first| &first.value) =>
            {
                format!(
                    "it gives a new value and changes nothing: write `{} = {text}`, or `print({text})`",
                    name.text
                )
            }
            ExprKind::Compare(left, rest) if rest[0].0 == Relation::Equal => {
                format!(
                    "write `check {text}` to test it, or `{} = {}` to assign",
                    self.quote(left.span),
                    self.quote(rest[0].1.span)
                )
            }
            _ if self.in_exercise => format!("write `check {text}` to test it"),
            _ => format!("write `print({text})` to show it, or `let name = {text}` to keep it"),
        };
        self.refuse(error.hint(hint));
    }

    pub(super) fn refuse_twin(&mut self, name: &Name, twin: VariableId) {
        let error =
            Error::new(format!("`{}` is declared twice in one block", name.text)).at(name.span);
        self.refuse(
            error
                .also(self.symbols[twin].name.span, "and here")
                .hint("give one of them another name"),
        );
    }

    pub(super) fn refuse_repeats(&mut self, places: &[&Place]) {
        let mut seen = FxHashMap::default();
        for Place { name, .. } in places {
            if let Some(first) = seen.insert(&name.text, name.span) {
                let error = Error::new(format!("`{}` is named twice here", name.text))
                    .at(name.span)
                    .also(first, "first here");
                self.refuse(error.hint("give each its own name; `_` ignores a value"));
            }
        }
    }

    pub(super) fn refuse_hiding(&mut self, name: &Name, value: &Expr) {
        let Some(outer) = self.meanings(name).next().filter(|_| !self.scopes.is_empty()) else {
            return;
        };
        let variable = &self.symbols[outer];
        let is_own_global = !self.in_exercise && self.namespace.own.get(&name.text) == Some(&outer);
        let is_near = self.crossed_frames(outer).is_empty()
            && (matches!(variable.home, Home::Local { .. }) || is_own_global);
        let is_copy = matches!(&value.kind, ExprKind::Name(source) if source.text == name.text);
        if is_near
            && (variable.role == Role::Let
                || (matches!(variable.role, Role::Parameter | Role::Loop) && !is_copy))
        {
            let error =
                Error::new(format!("this `let` would hide the `{}` outside its block", name.text))
                    .at(name.span)
                    .also(variable.name.span, "declared here")
                    .hint(format!(
                        "write `{} = {}` to change that one, or choose another name",
                        name.text,
                        self.quote(value.span)
                    ));
            self.refuse(error);
        }
    }

    pub(super) fn refuse_lost_change(&mut self, place: &Place, id: VariableId, is_within: bool) {
        let name = &place.name.text;
        let (message, hint) = match self.symbols[id].role {
            Role::Function { .. } | Role::Library => (
                format!("`{name}` is a function, and cannot be changed"),
                "give the variable another name".to_owned(),
            ),
            _ if self.crossed_frames(id).contains(&FrameKind::Lazy) => (
                format!("a lazy comprehension has only a copy of `{name}`, so it cannot change it"),
                "put the comprehension in `[...]`, or use a `for` loop".to_owned(),
            ),
            Role::Parameter if is_within => (
                format!("`{name}` is a copy, so the caller would not see this change"),
                format!("write `let {name} = {name}` first to change a local copy, and return it"),
            ),
            Role::Loop if is_within => (
                format!("`{name}` is a copy, so the collection would not change"),
                format!(
                    "change the collection by index, as in `xs[i][1] = 0`, or write `let {name} = {name}` first for a local copy"
                ),
            ),
            _ => return,
        };
        self.refuse(
            Error::new(message)
                .at(place.span)
                .also(self.symbols[id].name.span, "declared here")
                .hint(hint),
        );
    }

    /// Follows the functions that a `memo fn` names, since their variables are its inputs too.
    pub(super) fn refuse_stale_memos(&mut self) {
        for memo in self.symbols.memos.clone() {
            let Role::Function { code, .. } = self.symbols[memo].role else { continue };
            let Some((name, changed_at)) = self.symbols.changing_input(code) else { continue };
            let error = stale_memo(&self.symbols[memo].name.text, &name);
            let is_same_place = changed_at.start == name.span.start;
            self.refuse(if is_same_place { error } else { error.also(changed_at, "changed here") });
        }
    }

    /// The last statement of a block whose value nothing takes.
    pub(super) fn refuse_untaken(&mut self, last: Option<&Statement>) {
        let Some(StatementKind::Expression(expr)) = last.map(|last| &last.kind) else { return };
        if let ExprKind::If(..) = expr.kind {
            self.refuse_untaken_arms(expr);
        } else if is_comparison(expr) || (self.in_exercise && !self.in_function()) {
            self.refuse_unused(expr, None, false);
        }
    }

    pub(super) fn refuse_untaken_arms(&mut self, expr: &Expr) {
        let ExprKind::If(arms, otherwise) = &expr.kind else { return };
        for block in arms.iter().map(|(_, block)| block).chain(otherwise) {
            self.refuse_untaken(block.statements.last());
        }
    }

    pub(super) fn refuse_idle_loop(&mut self, items: &Expr) {
        let ExprKind::Range(range) = &items.kind else { return };
        let step = range.step.as_ref().map_or(Some(1), constant);
        let (Some(first), Some(last), Some(step)) =
            (constant(&range.first), constant(&range.last), step)
        else {
            return;
        };
        if first == last || step == 0 || (first < last) == (step > 0) {
            return;
        }
        let way = if step > 0 { "down" } else { "up" };
        let by = if step == -1 { String::new() } else { format!(" by {}", -step) };
        let (first, last) = (self.quote(range.first.span), self.quote(range.last.span));
        let error = Error::new("this range is empty, so the loop would never turn").at(items.span);
        self.refuse(error.hint(format!("to count {way}, write `{first}..{last}{by}`")));
    }
}
