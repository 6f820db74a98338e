//! Refuses code that would give a wrong answer in silence, and statements that are out of place.

use super::Resolver;
use super::symbols::{Role, Symbols};
use super::tree::{
    Argument, Block, Collection, Expr, ExprKind, Mark, Name, Program, Relation, Statement,
    StatementKind, TextPart,
};
use super::walk::Node;
use crate::report::{Error, Hint, Origin, Span};
use crate::value::{Tag, Usage, Value, number};

/// Where a piece of the tree stands.
#[derive(Clone, Copy, Default)]
struct Context {
    in_block: bool,
    in_exercise: bool,
    in_function: bool,
    may_break: bool,
    may_return: bool,
}

struct Validator<'a> {
    resolver: Resolver<'a>,
    symbols: &'a Symbols,
    context: Context,
    found: Vec<Error>,
}

pub fn refusals(resolver: Resolver, program: &Program, symbols: &Symbols) -> Vec<Error> {
    let mut refusals =
        Validator { resolver, symbols, context: Context::default(), found: Vec::new() };
    let statements: Vec<_> = program.statements.iter().map(|top| &top.statement).collect();
    refusals.statements(&statements);
    let options = resolver.options;
    if matches!(resolver.source.origin, Origin::File(_)) && !options.shows_last && !options.is_part
    {
        refusals.refuse_discarded(statements.into_iter().rfind(|last| !is_exercise(last)));
    }
    refusals.found
}

/// Follows the functions that a `memo fn` names, since their variables are its inputs too.
pub fn stale_memos(symbols: &Symbols) -> Vec<Error> {
    let mut errors = Vec::new();
    for &memo in &symbols.memos {
        // At the REPL, a later entry may have replaced it.
        if symbols.latest(memo) != memo {
            continue;
        }
        let Role::Function { code, .. } = symbols[memo].role else { continue };
        let Some((name, changed_at)) = symbols.changing_input(code) else { continue };
        let mut error = stale_memo(&symbols[memo].name.text, &name);
        if changed_at.start != name.span.start {
            error = error.also(changed_at, "changed here");
        }
        errors.push(error);
    }
    errors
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

/// The hint for an expression that is only the name of a `fn` or a built-in.
pub fn hint_to_call(expr: &Expr, symbols: &Symbols) -> Option<String> {
    let call = match &expr.kind {
        ExprKind::Variable(variable) => match symbols[variable.id].role {
            Role::Function { arity: 0, .. } => format!("{}()", variable.name.text),
            Role::Function { .. } => format!("{}(...)", variable.name.text),
            _ => return None,
        },
        ExprKind::Builtin(builtin) if builtin.usage != Usage::Constant => {
            format!("{}(...)", builtin.name())
        }
        _ => return None,
    };
    Some(format!("a function runs only when it is called, as in `{call}`"))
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
    let ExprKind::Constant(value) = &expr.kind else { return None };
    number::integer(value)?.try_into().ok()
}

impl Validator<'_> {
    fn refuse(&mut self, error: Error) {
        self.found.push(error);
    }

    fn within(&mut self, context: Context, work: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.context, context);
        work(self);
        self.context = outer;
    }

    fn children(&mut self, node: Node) {
        node.for_each_child(&mut |child| self.visit(child));
    }

    fn visit(&mut self, node: Node) {
        let context = self.context;
        match node {
            Node::Block(block) => self.block(block, context),
            Node::Function(_) => {
                let inside =
                    Context { in_function: true, may_break: false, may_return: true, ..context };
                self.within(inside, |this| this.children(node));
            }
            Node::Expr(Expr { kind: ExprKind::Comprehension(inner), .. }) => {
                for level in &inner.levels {
                    self.refuse_empty_range(&level.items);
                }
                // These run within a call of whatever takes their items, which no jump can leave.
                let inside = match inner.collection {
                    Collection::Lazy(_) | Collection::Consumed => {
                        Context { may_break: false, may_return: false, ..context }
                    }
                    _ => context,
                };
                self.within(inside, |this| this.children(node));
            }
            Node::Expr(Expr { kind: ExprKind::Call(callee, arguments), .. }) => {
                self.refuse_inserted_count(callee, arguments);
                self.children(node);
            }
            _ => self.children(node),
        }
    }

    /// In `"[a-z]{3}"` the braces put a 3 into the string, where the pattern wants them kept.
    fn refuse_inserted_count(&mut self, callee: &Expr, arguments: &[Argument]) {
        let ExprKind::Builtin(builtin) = callee.kind else { return };
        if !builtin.is(Tag::TakesPattern) {
            return;
        }
        let is_count =
            |part: &TextPart| matches!(part, TextPart::Value(it, None) if constant(it).is_some());
        for Argument { value, .. } in arguments {
            if matches!(&value.kind, ExprKind::Text(parts) if parts.iter().any(is_count)) {
                let error =
                    Error::new("these braces put a number into the string, and do not repeat");
                let raw = format!(
                    "write a raw string: `\"\"{}\"\"`",
                    self.resolver.quote(value.span).replace("\\\\", "\\")
                );
                self.refuse(error.at(value.span).hint(raw));
            }
        }
    }

    fn block(&mut self, block: &Block, context: Context) {
        let statements: Vec<_> = block.statements.iter().collect();
        self.within(Context { in_block: true, ..context }, |this| this.statements(&statements));
    }

    fn statements(&mut self, statements: &[&Statement]) {
        let last = statements.iter().rposition(|statement| !is_exercise(statement));
        for (index, statement) in statements.iter().enumerate() {
            self.refuse_misplaced(statement);
            self.statement(statement);
            if let StatementKind::Expression(expr) = &statement.kind {
                let is_last = Some(index) == last;
                if !is_last {
                    self.refuse_discarded_arms(expr);
                }
                self.refuse_unused(expr, statements[..index].last().copied(), is_last);
            }
        }
    }

    fn statement(&mut self, statement: &Statement) {
        let context = self.context;
        match &statement.kind {
            StatementKind::For(_, head, body) | StatementKind::While(head, body) => {
                self.refuse_empty_range(head);
                self.visit(Node::Expr(head));
                self.block(body, Context { may_break: true, ..context });
                self.refuse_discarded(body.statements.last());
            }
            StatementKind::Exercise(Some(body)) => {
                self.within(Context { in_exercise: true, ..context }, |this| {
                    this.visit(Node::Block(body));
                    this.refuse_discarded(body.statements.last());
                });
            }
            _ => self.children(Node::Statement(statement)),
        }
    }

    fn refuse_misplaced(&mut self, statement: &Statement) {
        let context = self.context;
        let is_for_top = matches!(statement.mark, Mark::Answer | Mark::Given)
            || matches!(statement.kind, StatementKind::Use(_) | StatementKind::Exercise(_));
        let message = match statement.kind {
            _ if is_for_top && context.in_block => "this belongs at the top level of a file",
            StatementKind::Break | StatementKind::Continue if !context.may_break => {
                "`break` and `continue` belong inside a loop of the same function"
            }
            StatementKind::Return(_) if !context.in_function => {
                let error = Error::new("`return` belongs inside a function").at(statement.span);
                return self
                    .refuse(error.hint("`print(...)` shows a value, and `break` leaves a loop"));
            }
            StatementKind::Return(_) if !context.may_return => "`return` belongs inside a function",
            StatementKind::Hint if !context.in_exercise => "a `hint` belongs inside an exercise",
            _ => return,
        };
        self.refuse(Error::new(message).at(statement.span));
    }

    fn refuse_unused(&mut self, expr: &Expr, previous: Option<&Statement>, is_last: bool) {
        let resolver = self.resolver;
        let text = resolver.quote(expr.span);
        // `a = b` and then `- c` on the next line are two statements, which is seldom meant.
        let is_signed = text.starts_with("- ") || (text.starts_with('-') && !is_last);
        if is_signed
            && let Some(previous) = previous
            && matches!(previous.kind, StatementKind::Bind(..) | StatementKind::Update(..))
            && resolver.source.text[previous.span.end as usize..expr.span.start as usize]
                .contains('\n')
        {
            let hint = format!(
                "a line goes on after its operator: write `{} {text}`, or break it after the `-`",
                resolver.quote(previous.span)
            );
            let error = Error::new("this line does not continue the one above");
            return self.refuse(error.at(expr.span).hint(hint));
        }
        if is_last || may_have_effect(expr, self.symbols) {
            return;
        }
        let hint = self.hint_for_unused(expr);
        self.refuse(Error::new("this value is never used").at(expr.span).hint(hint));
    }

    fn hint_for_unused(&self, expr: &Expr) -> Hint {
        let resolver = self.resolver;
        let text = resolver.quote(expr.span);
        // A long expression is not quoted whole, but must be corrected whole.
        let whole = |expr: &Expr| resolver.source.slice(expr.span);
        let printed = format!("print({})", whole(expr));
        let checked = format!("check {}", whole(expr));
        match &expr.kind {
            ExprKind::Call(_, arguments)
                if let [first, ..] = arguments.as_slice()
                    && let Some(variable) = first.value.as_variable() =>
            {
                let name = &variable.name.text;
                Hint::new(format!(
                    "it gives a new value and changes nothing: \
                     write `{name} = {text}`, or `print({text})`"
                ))
                .correcting(expr.span, format!("{name} = {}", whole(expr)))
                .correcting(expr.span, printed)
            }
            ExprKind::Compare(left, rest) if rest[0].0 == Relation::Equal => {
                let assigned = format!("{} = {}", whole(left), whole(&rest[0].1));
                let compared = left.span.to(rest[0].1.span);
                let left = resolver.quote(left.span);
                let right = resolver.quote(rest[0].1.span);
                Hint::new(format!(
                    "write `check {text}` to test it, or `{left} = {right}` to assign"
                ))
                .correcting(expr.span, checked)
                .correcting(compared, assigned)
            }
            _ if let Some(hint) = hint_to_call(expr, self.symbols) => hint.into(),
            ExprKind::Binary(operator, left, right) if left.as_variable().is_some() => {
                let assigned = format!("{} = {}", whole(left), whole(expr));
                let left = resolver.quote(left.span);
                let sign = operator.symbol();
                let right = resolver.quote(right.span);
                Hint::new(format!(
                    "write `{left} = {left} {sign} {right}` to change `{left}`, \
                     or `print({text})` to show it"
                ))
                .correcting(expr.span, assigned)
                .correcting(expr.span, printed)
            }
            ExprKind::Constant(Value::Str(_))
                if resolver.source.slice(expr.span).starts_with("\"\"\"") =>
            {
                "a comment starts with `#`, and the help of a function with `##` above it".into()
            }
            _ if self.context.in_exercise => {
                Hint::new(format!("write `check {text}` to test it")).correcting(expr.span, checked)
            }
            _ => {
                let hint =
                    format!("write `print({text})` to show it, or `let name = {text}` to keep it");
                Hint::new(hint).correcting(expr.span, printed)
            }
        }
    }

    /// The last statement of a block whose value nothing takes.
    fn refuse_discarded(&mut self, last: Option<&Statement>) {
        let Some(StatementKind::Expression(expr)) = last.map(|last| &last.kind) else { return };
        if let ExprKind::If(..) = expr.kind {
            self.refuse_discarded_arms(expr);
        } else if is_comparison(expr) || (self.context.in_exercise && !self.context.in_function) {
            self.refuse_unused(expr, None, false);
        }
    }

    fn refuse_discarded_arms(&mut self, expr: &Expr) {
        let ExprKind::If(arms, otherwise) = &expr.kind else { return };
        for block in arms.iter().map(|(_, block)| block).chain(otherwise) {
            self.refuse_discarded(block.statements.last());
        }
    }

    fn refuse_empty_range(&mut self, items: &Expr) {
        let ExprKind::Range(range) = &items.kind else { return };
        let Some(first) = constant(&range.first) else { return };
        let Some(last) = constant(&range.last) else { return };
        let Some(step) = range.step.as_ref().map_or(Some(1), constant) else { return };
        if first == last || step == 0 || (first < last) == (step > 0) {
            return;
        }
        let way = if step > 0 { "down" } else { "up" };
        let by = if step == -1 { String::new() } else { format!(" by {}", -step) };
        let first = self.resolver.quote(range.first.span);
        let last = self.resolver.quote(range.last.span);
        let error = Error::new("this range is empty, so the loop would never turn").at(items.span);
        let hint = Hint::new(format!("to count {way}, write `{first}..{last}{by}`"));
        // It is empty if no step is written.
        let end = range.step.as_ref().unwrap_or(&range.last).span;
        let old_by = Span { start: range.last.span.end, ..end };
        self.refuse(error.hint(hint.correcting(old_by, by)));
    }
}
