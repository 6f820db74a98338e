//! Code that would run, and give a wrong answer in silence; and statements that are out of place.

use super::Setting;
use super::symbols::{Role, Symbols};
use super::tree::{
    Block, Collection, Expr, ExprKind, Mark, Name, Program, Relation, Statement, StatementKind,
};
use super::walk::Node;
use crate::report::{Error, Origin};
use crate::value::{Usage, Value, number};

/// Where a piece of the tree stands.
#[derive(Clone, Copy, Default)]
struct Surroundings {
    in_block: bool,
    in_exercise: bool,
    in_function: bool,
    may_break: bool,
    may_return: bool,
}

struct Refusals<'a> {
    setting: Setting<'a>,
    symbols: &'a Symbols,
    around: Surroundings,
    found: Vec<Error>,
}

pub fn refusals(setting: Setting, program: &Program, symbols: &Symbols) -> Vec<Error> {
    let mut refusals =
        Refusals { setting, symbols, around: Surroundings::default(), found: Vec::new() };
    let statements: Vec<_> = program.statements.iter().map(|top| &top.statement).collect();
    refusals.statements(&statements);
    // Only what is typed has its last value shown.
    let options = setting.options;
    if matches!(setting.source.origin, Origin::File(_))
        && !options.is_interactive
        && !options.is_part
    {
        refusals.refuse_untaken(statements.into_iter().rfind(|last| !is_exercise(last)));
    }
    refusals.found
}

/// Follows the functions that a `memo fn` names, since their variables are its inputs too.
pub fn stale_memos(symbols: &Symbols) -> Vec<Error> {
    let stale = |&memo| {
        let Role::Function { code, .. } = symbols[memo].role else { return None };
        let (name, changed_at) =
            symbols.changing_input(code).filter(|_| symbols.latest(memo) == memo)?;
        let error = stale_memo(&symbols[memo].name.text, &name);
        let is_same_place = changed_at.start == name.span.start;
        Some(if is_same_place { error } else { error.also(changed_at, "changed here") })
    };
    symbols.memos.iter().filter_map(stale).collect()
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

/// Whether an expression may be there for what it does rather than for its value.
pub fn may_have_effect(expr: &Expr, symbols: &Symbols) -> bool {
    match &expr.kind {
        ExprKind::Call(callee, _) => match &callee.kind {
            ExprKind::Builtin(builtin) => builtin.usage == Usage::Effect,
            ExprKind::Variable(variable) => symbols[variable.id].role != Role::Library,
            _ => true,
        },
        ExprKind::Mutate(..)
        | ExprKind::If(..)
        | ExprKind::Constant(Value::Hole)
        | ExprKind::Unknown => true,
        _ => false,
    }
}

fn is_exercise(statement: &Statement) -> bool {
    matches!(statement.kind, StatementKind::Exercise(_))
}

fn is_comparison(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Compare(..) | ExprKind::Not(_) => true,
        ExprKind::And(_, last) | ExprKind::Or(_, last) => is_comparison(last),
        _ => false,
    }
}

/// A small integer that is written out, or is arithmetic on such.
fn constant(expr: &Expr) -> Option<i128> {
    if let ExprKind::Constant(value) = &expr.kind {
        number::integer(value)?.try_into().ok()
    } else {
        None
    }
}

impl Refusals<'_> {
    fn refuse(&mut self, error: Error) {
        self.found.push(error);
    }

    fn within(&mut self, around: Surroundings, work: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.around, around);
        work(self);
        self.around = outer;
    }

    fn parts(&mut self, node: Node) {
        node.each_part(&mut |part| self.visit(part));
    }

    fn visit(&mut self, node: Node) {
        let around = self.around;
        match node {
            Node::Block(block) => self.block(block, around),
            Node::Function(_) => {
                let inside = Surroundings {
                    in_function: true,
                    may_break: false,
                    may_return: true,
                    ..around
                };
                self.within(inside, |this| this.parts(node));
            }
            Node::Expr(Expr { kind: ExprKind::Comprehension(inner), .. }) => {
                inner.levels.iter().for_each(|level| self.refuse_idle_loop(&level.items));
                let inside = match inner.collection {
                    Collection::Lazy(_) | Collection::Consumed => {
                        Surroundings { may_break: false, may_return: false, ..around }
                    }
                    _ => around,
                };
                self.within(inside, |this| this.parts(node));
            }
            _ => self.parts(node),
        }
    }

    fn block(&mut self, block: &Block, around: Surroundings) {
        let statements: Vec<_> = block.statements.iter().collect();
        self.within(Surroundings { in_block: true, ..around }, |this| this.statements(&statements));
    }

    fn statements(&mut self, statements: &[&Statement]) {
        let last = statements.iter().rposition(|statement| !is_exercise(statement));
        for (place, statement) in statements.iter().enumerate() {
            self.refuse_misplaced(statement);
            self.statement(statement);
            if let StatementKind::Expression(expr) = &statement.kind {
                let is_last = Some(place) == last;
                if !is_last {
                    self.refuse_untaken_arms(expr);
                }
                self.refuse_unused(expr, statements[..place].last().copied(), is_last);
            }
        }
    }

    fn statement(&mut self, statement: &Statement) {
        let around = self.around;
        match &statement.kind {
            StatementKind::For(_, head, body) | StatementKind::While(head, body) => {
                self.refuse_idle_loop(head);
                self.visit(Node::Expr(head));
                self.block(body, Surroundings { may_break: true, ..around });
                self.refuse_untaken(body.statements.last());
            }
            StatementKind::Exercise(Some(body)) => {
                self.within(Surroundings { in_exercise: true, ..around }, |this| {
                    this.visit(Node::Block(body));
                    this.refuse_untaken(body.statements.last());
                });
            }
            _ => self.parts(Node::Statement(statement)),
        }
    }

    fn refuse_misplaced(&mut self, statement: &Statement) {
        let around = self.around;
        let is_for_top = statement.mark == Mark::Answer
            || matches!(statement.kind, StatementKind::Use(_) | StatementKind::Exercise(_));
        let message = match statement.kind {
            _ if is_for_top && around.in_block => "this belongs at the top level of a file",
            StatementKind::Break | StatementKind::Continue if !around.may_break => {
                "`break` and `continue` belong inside a loop of the same function"
            }
            StatementKind::Return(_) if !around.may_return => "`return` belongs inside a function",
            StatementKind::Hint if !around.in_exercise => "a `hint` belongs inside an exercise",
            _ => return,
        };
        self.refuse(Error::new(message).at(statement.span));
    }

    fn refuse_unused(&mut self, expr: &Expr, previous: Option<&Statement>, is_last: bool) {
        let setting = self.setting;
        let text = setting.quote(expr.span);
        let could_go_on = |previous: &&Statement| {
            matches!(previous.kind, StatementKind::Bind(..) | StatementKind::Update(..))
                && setting.source.text[previous.span.end as usize..expr.span.start as usize]
                    .contains('\n')
        };
        let is_signed = text.starts_with("- ") || (text.starts_with('-') && !is_last);
        if let Some(previous) = previous.filter(|it| is_signed && could_go_on(it)) {
            let hint = format!(
                "a line goes on after its operator: write `{} {text}`, or break it after the `-`",
                setting.quote(previous.span)
            );
            let error = Error::new("this line does not continue the one above");
            return self.refuse(error.at(expr.span).hint(hint));
        }
        if is_last || may_have_effect(expr, self.symbols) {
            return;
        }
        let hint = match &expr.kind {
            ExprKind::Call(_, arguments)
                if let Some(variable) =
                    arguments.first().and_then(|first| first.value.as_variable()) =>
            {
                let name = &variable.name.text;
                format!(
                    "it gives a new value and changes nothing: write `{name} = {text}`, or `print({text})`"
                )
            }
            ExprKind::Compare(left, rest) if rest[0].0 == Relation::Equal => {
                let (left, right) = (setting.quote(left.span), setting.quote(rest[0].1.span));
                format!("write `check {text}` to test it, or `{left} = {right}` to assign")
            }
            _ if self.around.in_exercise => format!("write `check {text}` to test it"),
            _ => format!("write `print({text})` to show it, or `let name = {text}` to keep it"),
        };
        self.refuse(Error::new("this value is never used").at(expr.span).hint(hint));
    }

    /// The last statement of a block whose value nothing takes.
    fn refuse_untaken(&mut self, last: Option<&Statement>) {
        let Some(StatementKind::Expression(expr)) = last.map(|last| &last.kind) else { return };
        if let ExprKind::If(..) = expr.kind {
            self.refuse_untaken_arms(expr);
        } else if is_comparison(expr) || (self.around.in_exercise && !self.around.in_function) {
            self.refuse_unused(expr, None, false);
        }
    }

    fn refuse_untaken_arms(&mut self, expr: &Expr) {
        let ExprKind::If(arms, otherwise) = &expr.kind else { return };
        for block in arms.iter().map(|(_, block)| block).chain(otherwise) {
            self.refuse_untaken(block.statements.last());
        }
    }

    fn refuse_idle_loop(&mut self, items: &Expr) {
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
        let (first, last) =
            (self.setting.quote(range.first.span), self.setting.quote(range.last.span));
        let error = Error::new("this range is empty, so the loop would never turn").at(items.span);
        self.refuse(error.hint(format!("to count {way}, write `{first}..{last}{by}`")));
    }
}
