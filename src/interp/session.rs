//! A session compiles and runs sources, and keeps their variables between runs.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::machine::{Machine, Tally};
use super::module::Module;
use super::nodes::Compiler;
use crate::limits::{self, Budget, Stop};
use crate::math::random::Random;
use crate::math::sorting::StableSort;
use crate::report::{Cause, Error, Origin, Result, Source, Sources, Span, fail, grouped, how_far};
use crate::resolve::{
    Home, Library, Namespace, Options, Role, Setting, Symbols, may_have_effect, tree,
};
use crate::syntax::ast::{Name, Statement, StatementKind};
use crate::syntax::parse;
use crate::value::{Context, Cx, Function, Host, Signature, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Script,
    /// One entry at the REPL, which sees the entries before it.
    Entry,
    /// Finds the mistakes that are refused before anything runs.
    CompileOnly,
}

/// How far a run got.
#[derive(Clone, Copy)]
pub struct Reach {
    /// The top-level statements that ran to their ends.
    pub statements: usize,
    pub last_has_effect: bool,
}

/// How a source is compiled.
#[derive(Default)]
pub struct Terms {
    pub options: Options,
    /// Whether a `hidden check` keeps its values to itself.
    pub conceals: bool,
    /// The file that a `use` is relative to, if not this one.
    pub uses_from: Option<Rc<Source>>,
}

impl From<Options> for Terms {
    fn from(options: Options) -> Self {
        Self { options, ..Self::default() }
    }
}

pub struct Session {
    pub(super) machine: Machine,
    pub(super) library: Rc<Library>,
    sources: Sources,
    symbols: Symbols,
    entries: Namespace,
    /// By canonical path; `None` while the file is being read.
    files: FxHashMap<PathBuf, Option<Rc<Module>>>,
    library_files: FxHashSet<&'static str>,
    /// Files of the standard library that must run before the script does.
    unrun: Vec<Rc<Module>>,
    skipped_exercises: usize,
    reach: Option<Reach>,
}

impl Session {
    pub fn new(library: Rc<Library>, host: Box<dyn Host>, budget: Budget) -> Self {
        Self {
            machine: Machine::new(host, budget),
            library,
            sources: Sources::default(),
            symbols: Symbols::default(),
            entries: Namespace::default(),
            files: FxHashMap::default(),
            library_files: FxHashSet::default(),
            unrun: Vec::new(),
            skipped_exercises: 0,
            reach: None,
        }
    }

    /// Gives the value of the last statement, if that is worth showing.
    pub fn run(&mut self, origin: Origin, text: &str, mode: Mode) -> Result<Option<Value>> {
        let source = self.sources.add(origin, text);
        self.reach = None;
        self.limited(|this| {
            let statements = parse(&source)?;
            let statements: Vec<_> = statements.iter().collect();
            this.skipped_exercises = statements
                .iter()
                .filter(|it| matches!(it.kind, StatementKind::Exercise(_)))
                .count();
            let module = match mode {
                Mode::Script | Mode::CompileOnly => {
                    let runs_exercises = mode == Mode::CompileOnly;
                    let is_final = this.machine.tally.failures.is_none();
                    let options = Options { runs_exercises, is_final, ..Options::default() };
                    this.compile(&source, &statements, &mut Namespace::default(), &options.into())?
                }
                Mode::Entry => this.compile_entry(&source, &statements)?,
            };
            if mode == Mode::CompileOnly {
                return Ok(None);
            }
            let last = this.execute(&module);
            this.reach = Some(Reach {
                statements: module.finished_units.get(),
                last_has_effect: !module.shows_none,
            });
            Ok(Some(last?).filter(|value| module.shows_none || !value.is_none()))
        })
    }

    /// Works on values, as when showing them, under the same limits as a run.
    pub fn with_context<T>(&mut self, work: impl FnOnce(Cx) -> Result<T>) -> Result<T> {
        self.limited(|this| work(&mut this.machine))
    }

    /// For a new session that is to run sources parsed elsewhere, with the same chance each time.
    pub fn adopt(&mut self, sources: Sources, seed: u64) {
        self.sources = sources;
        *self.machine.random() = Random::new(seed);
    }

    #[cfg(test)]
    pub fn set_budget(&mut self, budget: Budget) {
        self.machine.budget = budget;
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    pub fn tally(&mut self) -> &mut Tally {
        &mut self.machine.tally
    }

    /// `None` if the last text was refused before it ran.
    pub fn reach(&self) -> Option<Reach> {
        self.reach
    }

    pub fn signature(&self, function: &Function) -> Rc<Signature> {
        self.machine.signature(function)
    }

    /// How many exercises the last run passed over.
    pub fn skipped_exercises(&self) -> usize {
        self.skipped_exercises
    }

    /// The REPL's variables and functions that have a value, by name.
    pub fn variables(&self) -> Vec<(Rc<str>, Value)> {
        self.values_in(&self.entries)
    }

    pub(super) fn values_in(&self, names: &Namespace) -> Vec<(Rc<str>, Value)> {
        let imported = names.imported.iter().filter(|(name, _)| !names.own.contains_key(*name));
        let value = |(name, id): (&Rc<str>, &_)| {
            let Home::Global(slot) = self.symbols[*id].home else { return None };
            let value =
                self.machine.memory.globals().get(slot).filter(|value| !value.is_vacant())?;
            Some((name.clone(), value.clone()))
        };
        let all = names.own.iter().chain(imported.map(|(name, ids)| (name, &ids[0])));
        let mut variables: Vec<_> = all.filter_map(value).collect();
        variables.stable_sort_by(|a, b| a.0.cmp(&b.0));
        variables
    }

    /// Gives the REPL a variable.
    pub fn define(&mut self, name: &str, value: Value) {
        let mut entries = std::mem::take(&mut self.entries);
        self.define_in(&mut entries, name, value);
        self.entries = entries;
    }

    pub(super) fn define_in(&mut self, names: &mut Namespace, name: &str, value: Value) {
        let known = names.own.get(name).map(|&id| self.symbols[id].home);
        let home = known.unwrap_or_else(|| self.symbols.next_global());
        let name = Name { text: name.into(), span: Span::default() };
        names.own.insert(name.text.clone(), self.symbols.add(&name, Role::Let, home));
        if let Home::Global(slot) = home {
            self.machine.memory.change_globals(slot + 1, |globals| globals[slot] = value);
        }
    }

    pub(super) fn limited<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let budget = self.machine.budget.clone();
        budget.restart();
        let result = limits::under(&budget, || work(self))
            .map_err(|error| with_how_far(error, &budget).keeping(&self.sources));
        budget.rest();
        result
    }

    pub(super) fn execute(&mut self, module: &Module) -> Result<Value> {
        self.machine.memory.change_globals(self.symbols.global_count(), |_| {});
        for library_file in std::mem::take(&mut self.unrun) {
            library_file.run(&mut self.machine)?;
        }
        module.run(&mut self.machine)
    }

    /// The next `use` of a file reads and runs it again.
    pub(super) fn forget_used_files(&mut self) {
        self.files.clear();
    }

    /// A mistake in an entry leaves the session as it was.
    fn compile_entry(&mut self, source: &Source, statements: &[&Statement]) -> Result<Rc<Module>> {
        self.forget_used_files();
        self.symbols.forget_past_changes();
        let (symbols, loaded, mut entries) =
            (self.symbols.clone(), self.library_files.clone(), self.entries.clone());
        let compiled = self.compile(
            source,
            statements,
            &mut entries,
            &Options { is_interactive: true, ..Options::default() }.into(),
        );
        if compiled.is_ok() {
            self.entries = entries;
        } else {
            (self.symbols, self.library_files, self.unrun) = (symbols, loaded, Vec::new());
        }
        compiled
    }

    pub(super) fn compile(
        &mut self,
        source: &Source,
        statements: &[&Statement],
        namespace: &mut Namespace,
        terms: &Terms,
    ) -> Result<Rc<Module>> {
        let options = &terms.options;
        let mut used = Vec::new();
        for statement in statements {
            let StatementKind::Use(path) = &statement.kind else { continue };
            let module = self
                .file_in_use(terms.uses_from.as_deref().unwrap_or(source), Path::new(path))
                .map_err(|error| error.at(statement.span))?;
            for (name, id) in &module.names {
                let meanings = namespace.imported.entry(name.clone()).or_default();
                meanings.retain(|other| other != id && !options.is_interactive);
                meanings.push(*id);
            }
            used.push(module);
        }
        let setting = Setting { source, library: &self.library, options };
        let resolution = setting.resolve(statements, &mut self.symbols, namespace)?;
        // A `memo fn` at the REPL may depend on what this entry is about to replace.
        self.machine.remembering.era +=
            u64::from(options.is_interactive && resolution.touches_globals);

        let (symbols, machine) = (&self.symbols, &mut self.machine);
        let program = &resolution.program;
        let mut module =
            Compiler { symbols, machine, conceals: terms.conceals, used: &used }.module(program);
        module.names = namespace.own.clone();
        module.shows_none = program.statements.last().is_some_and(|last| {
            matches!(&last.statement.kind, tree::StatementKind::Expression(it) if !may_have_effect(it, symbols))
        });
        self.machine.remembering.changing = self.symbols.changing_inputs();
        for file in resolution.library_files {
            if self.library_files.insert(file.name) {
                let source = self.sources.add(Origin::Library(file.name), file.text);
                let module = self.compile_whole(&source)?;
                self.unrun.push(module);
            }
        }
        Ok(Rc::new(module))
    }

    fn compile_whole(&mut self, source: &Source) -> Result<Rc<Module>> {
        let statements = parse(source)?;
        self.compile(
            source,
            &statements.iter().collect::<Vec<_>>(),
            &mut Namespace::default(),
            &Terms::default(),
        )
    }

    fn file_in_use(&mut self, user: &Source, path: &Path) -> Result<Rc<Module>> {
        let path = match &user.origin {
            Origin::File(file) => file.with_file_name("").join(path),
            _ => path.to_owned(),
        };
        let text = self.machine.host.read_script(&path)?;
        let identity = path.canonicalize().unwrap_or_else(|_| path.clone());
        match self.files.get(&identity) {
            Some(Some(module)) => return Ok(module.clone()),
            Some(None) => {
                fail!("`{}` is used in a circle", path.display(); "move what the files share into another that both use")
            }
            None => self.files.insert(identity.clone(), None),
        };
        let source = self.sources.add(Origin::File(path), &text);
        let module = limits::deep(|| self.compile_whole(&source))?;
        self.files.insert(identity, Some(module.clone()));
        Ok(module)
    }
}

/// Adds to a stop the limit that was met, and how far the search had got.
fn with_how_far(mut error: Error, budget: &Budget) -> Error {
    let Cause::Stopped(stop) = error.cause else { return error };
    if let Some(progress) = budget.progress() {
        error = error.note(format!("the search stopped with {}", how_far(progress)));
    }
    error.maybe_hint(match stop {
        Stop::Timeout => {
            budget.time_limit().map(|limit| format!("the limit is {limit:?}; `--timeout` sets it"))
        }
        Stop::Memory => Some(format!(
            "the limit is {} MiB; `--max-memory` sets it",
            grouped(budget.memory_limit() >> 20)
        )),
        _ => None,
    })
}
