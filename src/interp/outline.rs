//! A parsed script with what each top-level statement needs, so that a part of it can run without
//! the rest.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::library::Library;
use super::resolve::Resolver;
use super::session::Options;
use super::symbols::{Binding, Home, Namespace, Symbols};
use crate::report::{Result, Source};
use crate::syntax::ast::{Statement, StatementKind};
use crate::syntax::parse;
use crate::value::guard;

pub type NameSet = FxHashSet<Rc<str>>;

pub struct Outline {
    pub source: Rc<Source>,
    pub statements: Vec<Statement>,
    /// For each statement, the top-level names that it mentions.
    mentions: Vec<NameSet>,
    /// For each top-level name, the statements that declare it, and those whose text changes it.
    declarers: FxHashMap<Rc<str>, Vec<usize>>,
    changers: FxHashMap<Rc<str>, Vec<usize>>,
}

impl Outline {
    /// Only a mistake of syntax is an error here; others wait for a part that has them.
    pub fn new(source: Rc<Source>, library: &Library) -> Result<Self> {
        let (statements, mut symbols) = (parse(&source)?, Symbols::default());
        let options = Options { runs_exercises: true, ..Options::default() };
        let resolution =
            Resolver::new(&source, library, &mut symbols, &mut Namespace::default(), &options)
                .survey(&statements);
        let owner =
            |offset: u32| statements.partition_point(|statement| statement.span.end <= offset);
        let (mut mentions, mut changers) =
            (vec![NameSet::default(); statements.len()], FxHashMap::<_, Vec<_>>::default());
        for (&offset, binding) in &resolution.bindings {
            if let Binding::Variable(id) = *binding
                && matches!(symbols[id].home, Home::Global(_))
            {
                let name = &symbols[id].name.text;
                mentions[owner(offset)].insert(name.clone());
                changers
                    .entry(name.clone())
                    .or_default()
                    .extend(resolution.changes.contains(&offset).then(|| owner(offset)));
            }
        }
        let mut declarers = FxHashMap::<_, Vec<_>>::default();
        for (place, statement) in statements.iter().enumerate() {
            statement
                .declared()
                .into_iter()
                .for_each(|name| declarers.entry(name.text.clone()).or_default().push(place));
        }
        Ok(Self { source, statements, mentions, declarers, changers })
    }

    pub fn declares(&self, name: &str) -> bool {
        self.declarers.contains_key(name)
    }

    /// In order, the statement at `root` and all that gives `names`, or what those mention, their
    /// values. Names that are `given` come from elsewhere; those of them that are needed are
    /// the second result.
    pub fn part(
        &self,
        root: Option<usize>,
        names: &NameSet,
        given: &NameSet,
    ) -> (Vec<&Statement>, NameSet) {
        let (mut chosen, mut needed) = (FxHashSet::from_iter(root), NameSet::default());
        let mut pending: Vec<_> =
            names.iter().chain(root.iter().flat_map(|&root| &self.mentions[root])).collect();
        while let Some(name) = pending.pop() {
            if needed.insert(name.clone()) && !given.contains(name) {
                let declarers = self.declarers.get(name).into_iter().flatten().copied();
                for place in
                    declarers.chain(self.shapers(name)).filter(|&place| chosen.insert(place))
                {
                    pending.extend(&self.mentions[place]);
                }
            }
        }
        let is_in = |(place, statement): &(usize, &Statement)| {
            chosen.contains(place) || matches!(statement.kind, StatementKind::Use(_))
        };
        needed.retain(|name| given.contains(name));
        (
            self.statements
                .iter()
                .enumerate()
                .filter(is_in)
                .map(|(_, statement)| statement)
                .collect(),
            needed,
        )
    }

    /// The statements that may change a variable as the script runs, themselves or through
    /// functions.
    fn shapers(&self, name: &str) -> Vec<usize> {
        let mut found: indexmap::IndexSet<_> =
            self.changers.get(name).into_iter().flatten().copied().collect();
        let mut next = 0;
        while let Some(&place) = found.get_index(next) {
            next += 1;
            for carrier in self.statements[place].declared() {
                guard::spend(self.statements.len());
                found.extend(
                    (0..self.statements.len())
                        .filter(|&user| self.mentions[user].contains(&carrier.text)),
                );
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
