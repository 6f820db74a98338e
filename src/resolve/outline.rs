//! A parsed script with what each top-level statement needs, so that a part of it can run without
//! the rest.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::bans::built_in_name;
use super::library::Library;
use super::symbols::{Home, Namespace, Symbols};
use super::tree::Variable;
use super::walk::Node;
use super::{Options, Setting};
use crate::report::{Error, Result, Source};
use crate::syntax::ast::{Expr, ExprKind, Mark, Statement, StatementKind};
use crate::syntax::parse_with_recovery;

pub type NameSet = FxHashSet<Rc<str>>;

/// Some top-level statements, by their places in the file.
pub type Places = BTreeSet<usize>;

/// What one top-level statement names.
#[derive(Clone, Default)]
pub struct Needs {
    /// Top-level names.
    pub names: NameSet,
    pub built_ins: NameSet,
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
    pub places: Places,
    pub names: NameSet,
}

impl Outline {
    /// A mistake, of syntax too, waits for a part that has it.
    pub fn new(source: Rc<Source>, library: &Library) -> Result<Self> {
        let statements = parse_with_recovery(&source)?;
        let mut symbols = Symbols::default();
        let options = &Options { runs_exercises: true, is_part: true, ..Options::default() };
        let (resolution, mistakes) = Setting { source: &source, library, options }.survey(
            &statements.iter().collect::<Vec<_>>(),
            &mut symbols,
            &mut Namespace::default(),
        );
        let mut needs = vec![Needs::default(); statements.len()];
        let mut changers = FxHashMap::<_, Vec<_>>::default();
        let global_name = |variable: &Variable| {
            matches!(symbols[variable.id].home, Home::Global(_)).then(|| variable.name.text.clone())
        };
        for (place, top) in resolution.program.statements.iter().enumerate() {
            let needs = &mut needs[place];
            Node::Statement(&top.statement).each(&mut |node| match node {
                Node::Expr(expr) => {
                    needs.names.extend(expr.as_variable().and_then(global_name));
                    needs.built_ins.extend(built_in_name(expr, &symbols).map(Rc::from));
                }
                Node::Place(changed) if let Some(name) = global_name(&changed.variable) => {
                    needs.names.insert(name.clone());
                    changers.entry(name).or_default().push(place);
                }
                _ => {}
            });
        }
        for span in mistakes.iter().filter_map(|mistake| mistake.span) {
            let owner = statements.partition_point(|it| it.span.end <= span.start);
            needs.get_mut(owner).into_iter().for_each(|it| it.is_refused = true);
        }
        let mut users = FxHashMap::<_, Vec<_>>::default();
        for (place, needs) in needs.iter().enumerate() {
            needs.names.iter().for_each(|name| users.entry(name.clone()).or_default().push(place));
        }
        let mut declarers = FxHashMap::<_, Vec<_>>::default();
        for (place, statement) in statements.iter().enumerate() {
            for name in statement.declared() {
                declarers.entry(name.text.clone()).or_default().push(place);
            }
            if let StatementKind::Broken(broken) = &statement.kind {
                for name in &broken.changes {
                    changers.entry(name.text.clone()).or_default().push(place);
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
    pub fn exercise(&self, place: usize) -> Part {
        let answers = self.answers();
        self.part(&[place].into(), &NameSet::default(), |name, _| !answers.contains(name))
    }

    /// The mistakes of syntax, as one.
    pub fn check_syntax(&self) -> Result<()> {
        Error::together(self.statements.iter().filter_map(Statement::mistake).cloned().collect())
    }

    pub fn text(&self, place: usize) -> &str {
        self.source.slice(self.statements[place].span)
    }

    pub fn names(&self) -> impl Iterator<Item = &Rc<str>> {
        self.declarers.keys()
    }

    pub fn declarers(&self, name: &str) -> &[usize] {
        self.declarers.get(name).map_or(&[], Vec::as_slice)
    }

    /// The statements that give a name its value.
    pub fn makers(&self, name: &str) -> Vec<usize> {
        [self.declarers(name), &self.shapers(name)].concat()
    }

    /// The `roots`, and all that gives `names` their values, and so on for what those mention.
    /// `takes(name, place)` says whether that statement is wanted for that name.
    pub fn part(
        &self,
        roots: &Places,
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
            for place in self.makers(name) {
                if takes(name, place) && part.places.insert(place) {
                    pending.extend(&self.needs[place].names);
                }
            }
        }
        part
    }

    /// These statements in order, with every `use`.
    pub fn script(&self, places: &Places) -> Vec<&Statement> {
        let is_in = |(place, statement): &(usize, &Statement)| {
            places.contains(place) || matches!(statement.kind, StatementKind::Use(_))
        };
        self.statements.iter().enumerate().filter(is_in).map(|(_, statement)| statement).collect()
    }

    /// Whether running the statement only makes a function.
    pub fn is_function(&self, place: usize) -> bool {
        matches!(
            self.statements[place].kind,
            StatementKind::Function(_)
                | StatementKind::Let(_, Expr { kind: ExprKind::Function(_), .. })
        )
    }

    /// The built-ins that a statement names, itself or through functions.
    pub fn built_ins_behind(&self, place: usize) -> impl Iterator<Item = &Rc<str>> {
        let part =
            self.part(&[place].into(), &NameSet::default(), |_, place| self.is_function(place));
        part.places.into_iter().flat_map(|place| &self.needs[place].built_ins)
    }

    /// The statements that may change a variable as the script runs, themselves or through
    /// functions.
    fn shapers(&self, name: &str) -> Vec<usize> {
        let mut found: indexmap::IndexSet<usize> =
            self.changers.get(name).into_iter().flatten().copied().collect();
        let mut next = 0;
        while let Some(&place) = found.get_index(next) {
            next += 1;
            for carrier in self.statements[place].declared() {
                found.extend(self.users.get(&carrier.text).into_iter().flatten());
            }
        }
        let only_looks = |kind: &StatementKind| {
            matches!(
                kind,
                StatementKind::Function(_) | StatementKind::Exercise(_) | StatementKind::Check(..)
            )
        };
        found.into_iter().filter(|&place| !only_looks(&self.statements[place].kind)).collect()
    }
}
