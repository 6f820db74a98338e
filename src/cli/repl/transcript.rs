//! The statements that ran at the prompt, as `:save` needs them.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::interp::Session;
use crate::report::{Origin, Source, Sources};
use crate::syntax::ast::{Expr, ExprKind, Statement, StatementKind};
use crate::syntax::{parse, tokens};
use crate::value::{Value, data, shortened};

pub enum Role {
    /// With where its name starts in the text.
    Function {
        name: Rc<str>,
        name_at: usize,
        is_memo: bool,
    },
    Let(Vec<Rc<str>>),
    /// An expression whose value was shown.
    Shown {
        is_lazy: bool,
    },
    /// An expression whose value was `none` or was passed over.
    Unshown {
        has_effect: bool,
    },
    /// A statement that failed, with what it left in the variables that it may have changed.
    Failed(Vec<(Rc<str>, Value)>),
    Other,
}

/// `x.f(y)`, by places in the text of its statement.
pub struct DotCall {
    pub name: Rc<str>,
    pub start: usize,
    /// From the end of `x` to the opening parenthesis, inclusive.
    pub middle: Range<usize>,
    pub has_more_arguments: bool,
}

pub struct Step {
    pub role: Role,
    pub comments: String,
    pub text: String,
    pub names: FxHashSet<Rc<str>>,
    pub dot_calls: Vec<DotCall>,
}

impl Step {
    pub fn function(&self) -> Option<&Rc<str>> {
        if let Role::Function { name, .. } = &self.role { Some(name) } else { None }
    }
}

pub struct Transcript {
    pub steps: Vec<Step>,
    /// What the session's random numbers began with.
    pub seed: u32,
}

fn dot_calls(source: &Source, statement: &Statement) -> Vec<DotCall> {
    let within = |offset: u32| (offset - statement.span.start) as usize;
    let dot_call = |expr: &Expr| {
        let ExprKind::Method(name, arguments) = &expr.kind else { return None };
        let receiver = arguments[0].value.span;
        let is_lazy = arguments.get(1).is_some_and(|it| it.value.is_lazy_comprehension());
        let is_call = source.text[name.span.end as usize..].starts_with('(');
        (is_call && !is_lazy).then(|| DotCall {
            name: name.text.clone(),
            start: within(receiver.start),
            middle: within(receiver.end)..within(name.span.end) + 1,
            has_more_arguments: arguments.len() > 1,
        })
    };
    statement.expressions().into_iter().filter_map(dot_call).collect()
}

fn names_in(text: &str) -> FxHashSet<Rc<str>> {
    let tokens = tokens::scan(text);
    tokens.iter().filter(|it| it.kind == tokens::Kind::Name).map(|it| it.text.into()).collect()
}

/// The lines of comment between a statement and the one before it.
fn comments_before(source: &Source, statements: &[Statement], place: usize) -> String {
    let from = place.checked_sub(1).map_or(0, |previous| statements[previous].span.end);
    let between = &source.text[from as usize..statements[place].span.start as usize];
    let comments = between.lines().map(str::trim).filter(|line| line.starts_with('#'));
    comments.flat_map(|line| [line, "\n"]).collect()
}

impl Transcript {
    /// Keeps what ran of the entry that the session has just been given.
    pub fn record(
        &mut self,
        origin: Origin,
        entry: &str,
        session: &Session,
        shown: Option<&Value>,
    ) {
        let Some(progress) = session.progress() else { return };
        let source = Sources::default().add(origin, entry);
        let statements = parse(&source).unwrap_or_default();
        // An entry's functions exist before any of it runs.
        let is_function =
            |place: &usize| matches!(statements[*place].kind, StatementKind::Function(_));
        let (functions, others): (Vec<_>, Vec<_>) = (0..statements.len()).partition(is_function);
        // The statement at `progress.statements`, if there is one, is the one that failed.
        let begun = others.into_iter().filter(|&place| place <= progress.statements);
        for place in functions.into_iter().chain(begun) {
            let statement = &statements[place];
            let mut text = source.slice(statement.span).to_owned();
            let is_last = place + 1 == statements.len();
            let role = match (&statement.kind, shown) {
                (StatementKind::Function(function), _) if let Some(name) = &function.name => {
                    Role::Function {
                        name: name.text.clone(),
                        name_at: (name.span.start - statement.span.start) as usize,
                        is_memo: function.is_memo,
                    }
                }
                _ if place == progress.statements => Role::Failed(self.left_behind(&text, session)),
                (StatementKind::Let(..), _) => {
                    Role::Let(statement.declared().iter().map(|it| it.text.clone()).collect())
                }
                (StatementKind::Expression(_), Some(value)) if is_last => {
                    Role::Shown { is_lazy: matches!(value, Value::Lazy(_)) }
                }
                (StatementKind::Expression(_), _) => {
                    Role::Unshown { has_effect: !is_last || progress.last_has_effect }
                }
                (StatementKind::Use(file), _) if let Origin::File(user) = &source.origin => {
                    // Its path is from the loaded file, which the saved script need not lie beside.
                    let path = user.with_file_name(file).display().to_string();
                    text = format!("use {}", shortened(&path.into(), usize::MAX));
                    Role::Other
                }
                _ => Role::Other,
            };
            let comments = comments_before(&source, &statements, place);
            if matches!(role, Role::Failed(_)) {
                text.clear();
            }
            let dot_calls =
                if text.is_empty() { Vec::new() } else { dot_calls(&source, statement) };
            self.steps.push(Step { role, comments, names: names_in(&text), text, dot_calls });
        }
    }

    /// The text, and that of each definition among the first `steps` that it may have run.
    pub fn reached_from<'a>(&'a self, text: &'a str, steps: usize) -> Vec<&'a str> {
        let mut texts = vec![text];
        let mut seen = FxHashSet::default();
        let mut next = 0;
        while let Some(text) = texts.get(next) {
            next += 1;
            for name in names_in(text).into_iter().filter(|name| seen.insert(name.clone())) {
                let defines = |step: &&Step| match &step.role {
                    Role::Let(names) => names.contains(&name),
                    _ => step.function() == Some(&name),
                };
                if let Some(definition) = self.steps[..steps].iter().rfind(defines) {
                    texts.push(&definition.text);
                }
            }
        }
        texts
    }

    /// The variables that a failed statement may have changed, with their values now.
    fn left_behind(&self, text: &str, session: &Session) -> Vec<(Rc<str>, Value)> {
        let mut changed = FxHashSet::default();
        for text in self.reached_from(text, self.steps.len()) {
            changed.extend(tokens::changed_names(&tokens::scan(text)).map(|name| name.text));
        }
        let mut variables = session.variables();
        variables.retain(|(name, value)| {
            changed.contains(&**name) && data::can_be_kept(value) == Ok(true)
        });
        variables
    }
}
