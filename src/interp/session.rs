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
use crate::report::{
    Cause, Error, Origin, Result, Source, Sources, Span, describe_progress, grouped,
};
use crate::resolve::{
    Library, Namespace, Options, Resolver, Role, Storage, Symbols, file_identity, may_have_effect,
    slips, tree, used_in_a_circle,
};
use crate::syntax::ast::{Name, Statement, StatementKind};
use crate::syntax::parse;
use crate::value::{Context, Cx, Function, Host, Signature, Value};

/// On the slips of one source.
const MAX_NOTES: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Script,
    /// A script whose last value is shown, and whose names the entries after it see.
    Opening,
    /// One entry at the REPL, which sees the entries before it.
    Entry,
    /// Finds the mistakes that are refused before anything runs.
    CompileOnly,
    /// The same for an `Opening`.
    CompileOpening,
}

/// How far a run got.
#[derive(Clone, Copy)]
pub struct RunProgress {
    /// The top-level statements that ran to their ends.
    pub statements: usize,
    pub last_has_effect: bool,
}

/// How a source is compiled.
#[derive(Default)]
pub struct CompileOptions {
    pub options: Options,
    /// Whether a `hidden check` keeps its values to itself.
    pub redacts: bool,
    /// The file that a `use` is relative to, if not this one.
    pub uses_from: Option<Rc<Source>>,
}

impl From<Options> for CompileOptions {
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
    pending_modules: Vec<Rc<Module>>,
    skipped_exercises: usize,
    progress: Option<RunProgress>,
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
            pending_modules: Vec::new(),
            skipped_exercises: 0,
            progress: None,
        }
    }

    /// Gives the value of the last statement, if that is worth showing.
    pub fn run(&mut self, origin: Origin, text: &str, mode: Mode) -> Result<Option<Value>> {
        let source = self.sources.add(origin, text);
        self.progress = None;
        self.machine.host.begin_run();
        self.limited(|this| {
            let statements = parse(&source)?;
            let exercises =
                statements.iter().filter(|it| matches!(it.kind, StatementKind::Exercise(_)));
            this.skipped_exercises = exercises.count();
            let statements: Vec<_> = statements.iter().collect();

            let module = match mode {
                Mode::Script | Mode::CompileOnly => {
                    let runs_exercises = mode == Mode::CompileOnly;
                    // Where failures are gathered, the script goes on after an error.
                    let is_final = this.machine.check_results.failures.is_none();
                    let shows_last = source.origin == Origin::Typed;
                    let options =
                        Options { runs_exercises, is_final, shows_last, ..Options::default() };
                    this.compile(&source, &statements, &mut Namespace::default(), &options.into())?
                }
                Mode::Opening | Mode::CompileOpening => {
                    let mut names = Namespace::default();
                    let options = Options {
                        shows_last: true,
                        is_open: true,
                        runs_exercises: mode == Mode::CompileOpening,
                        ..Options::default()
                    };
                    let module = this.compile(&source, &statements, &mut names, &options.into())?;
                    this.entries = names;
                    module
                }
                Mode::Entry => this.compile_entry(&source, &statements)?,
            };
            if matches!(mode, Mode::CompileOnly | Mode::CompileOpening) {
                return Ok(None);
            }
            let last = this.execute(&module);
            this.progress = Some(RunProgress {
                statements: module.finished_units.get(),
                last_has_effect: !module.shows_none,
            });
            let last = last?;
            let is_shown = module.shows_none || !last.is_none();
            Ok(is_shown.then_some(last))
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

    pub fn check_results(&mut self) -> &mut Tally {
        &mut self.machine.check_results
    }

    /// `None` if the last text was refused before it ran.
    pub fn progress(&self) -> Option<RunProgress> {
        self.progress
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
        let mut ids: Vec<_> = names.own.iter().collect();
        for (name, imported) in &names.imported {
            if !names.own.contains_key(name) {
                ids.push((name, &imported[0]));
            }
        }
        let mut variables = Vec::new();
        for (name, &id) in ids {
            if let Storage::Global(slot) = self.symbols[id].storage
                && let Some(value) = self.machine.memory.globals().get(slot)
                && !value.is_vacant()
            {
                variables.push((name.clone(), value.clone()));
            }
        }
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
        let known = names.own.get(name).map(|&id| self.symbols[id].storage);
        let storage = known.unwrap_or_else(|| self.symbols.next_global());
        let name = Name { text: name.into(), span: Span::default() };
        names.own.insert(name.text.clone(), self.symbols.add(&name, Role::Let, storage));
        if let Storage::Global(slot) = storage {
            self.machine.memory.change_globals(slot + 1, |globals| globals[slot] = value);
        }
    }

    pub(super) fn limited<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let budget = self.machine.budget.clone();
        budget.restart();
        let result = limits::with_budget(&budget, || work(self));
        // Before `rest`, which forgets the progress.
        let result =
            result.map_err(|error| with_limit_details(error, &budget).with_sources(&self.sources));
        budget.rest();
        result
    }

    pub(super) fn execute(&mut self, module: &Module) -> Result<Value> {
        self.machine.sources = self.sources.clone();
        self.machine.memory.change_globals(self.symbols.global_count(), |_| {});
        for library_file in std::mem::take(&mut self.pending_modules) {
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
        let symbols = self.symbols.clone();
        let library_files = self.library_files.clone();
        let mut entries = self.entries.clone();
        let options =
            Options { is_interactive: true, shows_last: true, is_open: true, ..Options::default() };
        let compiled = self.compile(source, statements, &mut entries, &options.into());
        if compiled.is_ok() {
            self.entries = entries;
        } else {
            self.symbols = symbols;
            self.library_files = library_files;
            self.pending_modules.clear();
        }
        compiled
    }

    pub(super) fn compile(
        &mut self,
        source: &Source,
        statements: &[&Statement],
        namespace: &mut Namespace,
        compile_options: &CompileOptions,
    ) -> Result<Rc<Module>> {
        let options = &compile_options.options;
        let mut used = Vec::new();
        for statement in statements {
            let StatementKind::Use(path) = &statement.kind else { continue };
            let user = compile_options.uses_from.as_deref().unwrap_or(source);
            let module = self
                .file_in_use(user, Path::new(path))
                .map_err(|error| error.at(statement.span))?;
            // At the REPL the latest `use` wins. In a file, two that disagree are ambiguous.
            if options.is_interactive {
                namespace.imported.retain(|name, _| !module.names.contains_key(name));
            }
            namespace.import(&module.names);
            used.push(module);
        }
        let resolver = Resolver { source, library: &self.library, options };
        let resolution = resolver.resolve(statements, &mut self.symbols, namespace)?;
        for slip in slips(resolver, &resolution.program, &self.symbols).iter().take(MAX_NOTES) {
            self.machine.host.note(&slip.to_note(source));
        }
        // A `memo fn` at the REPL may depend on what this entry is about to replace.
        if options.is_interactive && resolution.touches_globals {
            self.machine.memo_state.epoch += 1;
        }

        let symbols = &self.symbols;
        let machine = &mut self.machine;
        let program = &resolution.program;
        let mut module =
            Compiler { symbols, machine, redacts: compile_options.redacts, used: &used }
                .module(program);
        module.names = namespace.own.clone();
        if let Some(last) = program.statements.last()
            && let tree::StatementKind::Expression(expr) = &last.statement.kind
        {
            module.shows_none = !may_have_effect(expr, symbols);
        }
        self.machine.memo_state.changing = self.symbols.changing_inputs();
        for file in resolution.library_files {
            if self.library_files.insert(file.name) {
                let source = self.sources.add(Origin::Library(file.name), file.text);
                let module = self.compile_whole(&source)?;
                self.pending_modules.push(module);
            }
        }
        Ok(Rc::new(module))
    }

    fn compile_whole(&mut self, source: &Source) -> Result<Rc<Module>> {
        let statements = parse(source)?;
        let statements: Vec<_> = statements.iter().collect();
        self.compile(source, &statements, &mut Namespace::default(), &CompileOptions::default())
    }

    fn file_in_use(&mut self, user: &Source, path: &Path) -> Result<Rc<Module>> {
        let path = user.path_in_use(path);
        let text = self.machine.host.read_script(&path)?;
        let identity = file_identity(&path);
        match self.files.get(&identity) {
            Some(Some(module)) => return Ok(module.clone()),
            Some(None) => return Err(used_in_a_circle(&path)),
            None => self.files.insert(identity.clone(), None),
        };
        let source = self.sources.add(Origin::File(path), &text);
        // A chain of `use`s recurses here, to any depth.
        let module = limits::ensure_stack(|| self.compile_whole(&source))?;
        self.files.insert(identity, Some(module.clone()));
        Ok(module)
    }
}

/// Adds to a stop the limit that was met, and how far the search had got.
fn with_limit_details(mut error: Error, budget: &Budget) -> Error {
    let Cause::Stopped(stop) = error.cause else { return error };
    if let Some(progress) = budget.progress() {
        error = error.note(format!("the search stopped with {}", describe_progress(progress)));
    }
    let (limit, option) = match (stop, budget.time_limit()) {
        (Stop::Timeout, Some(limit)) => (format!("{limit:?}"), "--timeout"),
        (Stop::Memory, _) => {
            (format!("{} MiB", grouped(budget.memory_limit() >> 20)), "--max-memory")
        }
        _ => return error,
    };
    error.hint(match limits::IS_BROWSER {
        true => format!("the limit is {limit}"),
        false => format!("the limit is {limit}; `{option}` sets it"),
    })
}
