//! A parsed script with what each top-level statement needs, so that a part of it can run without
//! the rest.

use std::collections::BTreeSet;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bans::built_in_name;
use super::library::{Entry, Library};
use super::symbols::{Namespace, Storage, Symbols};
use super::tree::{self, Variable};
use super::walk::Node;
use super::{Options, Resolver};
use crate::report::{Error, Result, Source};
use crate::syntax::ast::{Expr, ExprKind, Mark, Statement, StatementKind};
use crate::syntax::parse_with_recovery;
use crate::value::{Tag, Usage};

pub type NameSet = FxHashSet<Rc<str>>;

/// Some top-level statements, by their indexes in the file.
pub type StatementSet = BTreeSet<usize>;

/// What one top-level statement names.
#[derive(Clone, Default)]
pub struct Needs {
    /// Top-level names.
    pub names: NameSet,
    pub built_ins: NameSet,
    /// Whether it has `method: "random"`, which draws on chance as a random built-in does.
    pub names_random_method: bool,
    /// Whether it would be refused, as for a name that nothing declares.
    pub is_refused: bool,
}

pub struct Outline {
    pub source: Rc<Source>,
    pub statements: Vec<Statement>,
    pub needs: Vec<Needs>,
    /// For each top-level name, the statements that declare it, those whose text changes it, and
    /// those that name it.
    declarers: FxHashMap<Rc<str>, Vec<usize>>,
    changers: FxHashMap<Rc<str>, Vec<usize>>,
    users: FxHashMap<Rc<str>, Vec<usize>>,
}

/// The statements that some others need, and the names that they do.
pub struct Part {
    pub places: StatementSet,
    pub names: NameSet,
}

/// A method that is not written out may be that one too.
fn names_random_method(expr: &tree::Expr) -> bool {
    let tree::ExprKind::Call(_, arguments) = &expr.kind else { return false };
    let mut methods =
        arguments.iter().filter(|argument| argument.name.as_deref() == Some("method"));
    methods.any(|method| match &method.value.kind {
        tree::ExprKind::Constant(name) => name.as_str() == Some("random"),
        _ => true,
    })
}

impl Outline {
    /// A mistake, of syntax too, waits for a part that has it.
    pub fn new(source: Rc<Source>, library: &Library) -> Result<Self> {
        let statements = parse_with_recovery(&source)?;
        let mut symbols = Symbols::default();
        let options = &Options { runs_exercises: true, is_part: true, ..Options::default() };
        let resolver = Resolver { source: &source, library, options };
        let all: Vec<_> = statements.iter().collect();
        let (resolution, mistakes) =
            resolver.analyze(&all, &mut symbols, &mut Namespace::default());
        let mut needs = vec![Needs::default(); statements.len()];
        let mut changers = FxHashMap::<_, Vec<_>>::default();
        let global_name = |variable: &Variable| {
            matches!(symbols[variable.id].storage, Storage::Global(_))
                .then(|| variable.name.text.clone())
        };
        for (index, top) in resolution.program.statements.iter().enumerate() {
            let needs = &mut needs[index];
            Node::Statement(&top.statement).walk(&mut |node| match node {
                Node::Expr(expr) => {
                    if let Some(name) = expr.as_variable().and_then(global_name) {
                        needs.names.insert(name);
                    }
                    if let Some(name) = built_in_name(expr, &symbols) {
                        needs.built_ins.insert(name.into());
                    }
                    needs.names_random_method |= names_random_method(expr);
                }
                Node::Place(changed) if let Some(name) = global_name(&changed.variable) => {
                    needs.names.insert(name.clone());
                    changers.entry(name).or_default().push(index);
                }
                _ => {}
            });
        }
        for span in mistakes.iter().filter_map(|mistake| mistake.span) {
            let owner = statements.partition_point(|it| it.span.end <= span.start);
            if let Some(needs) = needs.get_mut(owner) {
                needs.is_refused = true;
            }
        }
        let mut users = FxHashMap::<_, Vec<_>>::default();
        for (index, needs) in needs.iter().enumerate() {
            for name in &needs.names {
                users.entry(name.clone()).or_default().push(index);
            }
        }
        let mut declarers = FxHashMap::<_, Vec<_>>::default();
        for (index, statement) in statements.iter().enumerate() {
            for name in statement.declared() {
                declarers.entry(name.text.clone()).or_default().push(index);
            }
            if let StatementKind::Broken(broken) = &statement.kind {
                for name in &broken.changes {
                    changers.entry(name.text.clone()).or_default().push(index);
                }
            }
        }
        Ok(Self { source, statements, needs, declarers, changers, users })
    }

    pub fn answers(&self) -> NameSet {
        let answers = self.statements.iter().filter(|statement| statement.mark == Mark::Answer);
        answers.flat_map(Statement::declared).map(|name| name.text.clone()).collect()
    }

    /// An exercise, with all that it needs of the sheet but the answers.
    pub fn exercise(&self, index: usize) -> Part {
        let answers = self.answers();
        self.part(&[index].into(), &NameSet::default(), |name, _| !answers.contains(name))
    }

    /// The mistakes of syntax, as one.
    pub fn check_syntax(&self) -> Result<()> {
        Error::together(self.statements.iter().filter_map(Statement::mistake).cloned().collect())
    }

    pub fn text(&self, index: usize) -> &str {
        self.source.slice(self.statements[index].span)
    }

    pub fn names(&self) -> impl Iterator<Item = &Rc<str>> {
        self.declarers.keys()
    }

    pub fn declarers(&self, name: &str) -> &[usize] {
        self.declarers.get(name).map_or(&[], Vec::as_slice)
    }

    /// The statements that give a name its value.
    pub fn producers(&self, name: &str) -> Vec<usize> {
        [self.declarers(name), &self.transitive_changers(name)].concat()
    }

    /// The `roots`, and all that gives `names` their values, and so on for what those mention.
    /// `takes(name, index)` says whether that statement is wanted for that name.
    pub fn part(
        &self,
        roots: &StatementSet,
        names: &NameSet,
        takes: impl Fn(&str, usize) -> bool,
    ) -> Part {
        let mut part = Part { places: roots.clone(), names: NameSet::default() };
        let mentioned = roots.iter().flat_map(|&root| &self.needs[root].names);
        let mut pending: Vec<_> = names.iter().chain(mentioned).collect();
        while let Some(name) = pending.pop() {
            if !part.names.insert(name.clone()) {
                continue;
            }
            for index in self.producers(name) {
                if takes(name, index) && part.places.insert(index) {
                    pending.extend(&self.needs[index].names);
                }
            }
        }
        part
    }

    /// These statements in order, with every `use`.
    pub fn script(&self, places: &StatementSet) -> Vec<&Statement> {
        let mut script = Vec::new();
        for (index, statement) in self.statements.iter().enumerate() {
            if places.contains(&index) || matches!(statement.kind, StatementKind::Use(_)) {
                script.push(statement);
            }
        }
        script
    }

    /// Whether running the statement only makes a function.
    pub fn is_function(&self, index: usize) -> bool {
        matches!(
            self.statements[index].kind,
            StatementKind::Function(_)
                | StatementKind::Let(_, Expr { kind: ExprKind::Function(_), .. })
        )
    }

    /// What a statement needs, and what the functions that it names do.
    pub fn needs_behind(&self, index: usize) -> impl Iterator<Item = &Needs> {
        let part =
            self.part(&[index].into(), &NameSet::default(), |_, index| self.is_function(index));
        part.places.into_iter().map(|index| &self.needs[index])
    }

    /// Whether running a statement may draw random numbers.
    pub fn is_random(&self, index: usize, library: &Library) -> bool {
        let draws = |name: &Rc<str>| library.natives_used_by(name).any(|it| it.is(Tag::Random));
        let mut needs = self.needs_behind(index);
        needs.any(|needs| needs.names_random_method || needs.built_ins.iter().any(draws))
    }

    /// Whether a statement is a call of `seed`.
    pub fn is_seeding(&self, index: usize, library: &Library) -> bool {
        let seeds = |name: &Rc<str>| match library.get(name) {
            Some(Entry::Native(builtin)) => {
                builtin.is(Tag::Random) && builtin.usage == Usage::Effect
            }
            _ => false,
        };
        matches!(self.statements[index].kind, StatementKind::Expression(_))
            && self.needs[index].built_ins.iter().any(seeds)
    }

    /// These statements, with all that they need.
    pub fn whole_part(&self, roots: &StatementSet) -> StatementSet {
        self.part(roots, &NameSet::default(), |_, _| true).places
    }

    /// Whether a pupil sees all of these statements.
    pub fn is_public(&self, places: &StatementSet) -> bool {
        !places.iter().any(|&index| self.statements[index].mark.is_secret())
    }

    /// The statements that may change a variable as the script runs, themselves or through
    /// functions.
    fn transitive_changers(&self, name: &str) -> Vec<usize> {
        let direct = self.changers.get(name).into_iter().flatten();
        let mut found: IndexSet<usize> = direct.copied().collect();
        // The set is its own work list: whatever uses a name that a changer declares may run it.
        let mut next = 0;
        while let Some(&index) = found.get_index(next) {
            next += 1;
            for declared in self.statements[index].declared() {
                found.extend(self.users.get(&declared.text).into_iter().flatten());
            }
        }
        let changes_nothing = |kind: &StatementKind| {
            matches!(
                kind,
                StatementKind::Function(_) | StatementKind::Exercise(_) | StatementKind::Check(..)
            )
        };
        found.into_iter().filter(|&index| !changes_nothing(&self.statements[index].kind)).collect()
    }
}
