//! A session compiles and runs sources, and keeps their variables between runs.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::library::Library;
use super::machine::{Code, Machine, Tally, Unwind};
use super::nodes::Compiler;
use super::resolve::{Resolver, may_have_effect};
use super::symbols::{Home, Names, Namespace, Role, Symbols};
use crate::limits::{Budget, Stop};
use crate::math::random::Random;
use crate::report::{Cause, Error, Origin, Result, Source, Sources, Span, fail, grouped, how_far};
use crate::syntax::ast::{Name, Statement, StatementKind};
use crate::syntax::parse;
use crate::value::{Builtin, Context, Cx, Function, Host, Signature, Value, guard};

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

#[derive(Default)]
pub struct Options {
    pub is_interactive: bool,
    pub runs_exercises: bool,
    /// Whether a `hidden check` keeps its values to itself.
    pub conceals: bool,
    pub bans: Bans,
    /// Whether the statements are only some of their file's.
    pub is_part: bool,
    /// The file that a `use` is relative to, if not this one.
    pub uses_from: Option<Rc<Source>>,
}

/// What a pupil's work may not use.
#[derive(Default)]
pub struct Bans {
    /// Built-ins that it may not name, each with the name in `forbid:` that rules it out.
    pub names: FxHashMap<Rc<str>, Rc<str>>,
    /// What it gets in place of the built-ins of these names.
    pub stand_ins: &'static [Builtin],
}

/// A compiled file.
pub struct Module {
    statements: Vec<(Code, Span)>,
    /// Its top-level functions, and the globals that they go in.
    functions: Vec<(usize, Value)>,
    names: Names,
    /// Whether a `none` from its last statement is a result, rather than the lack of one.
    shows_none: bool,
    has_run: Cell<bool>,
    finished_statements: Cell<usize>,
}

impl Module {
    /// Runs it, unless it has run, and gives the value of its last statement.
    pub(super) fn run(&self, machine: &mut Machine) -> Result<Value> {
        let mut last = Value::None;
        if self.has_run.replace(true) {
            return Ok(last);
        }
        self.functions
            .iter()
            .for_each(|(slot, function)| machine.globals[*slot] = function.clone());
        for (code, span) in &self.statements {
            let (base, top, depth) = (machine.base, machine.top, machine.depth);
            machine.budget.set_progress(None);
            machine.base = top;
            machine.raise_top(top + code.frame_size);
            last.set(Value::None);
            let result =
                guard::catch(|| (code.body)(machine).map_err(|Unwind| machine.take_error()));
            machine.release(top);
            (machine.base, machine.depth) = (base, depth);
            match (result.map_err(|error| error.at(*span)), &mut machine.tally.failures) {
                (Ok(value), _) => last = value,
                (Err(error), Some(failures)) if error.cause == Cause::FailedCheck => {
                    failures.push(error)
                }
                (Err(error), _) => return Err(error),
            }
            self.finished_statements.update(|finished| finished + 1);
        }
        Ok(last)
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
                    let options =
                        Options { runs_exercises: mode == Mode::CompileOnly, ..Options::default() };
                    this.compile(&source, &statements, &mut Namespace::default(), &options)?
                }
                Mode::Entry => this.compile_entry(&source, &statements)?,
            };
            if mode == Mode::CompileOnly {
                return Ok(None);
            }
            let last = this.execute(&module);
            this.reach = Some(Reach {
                statements: module.finished_statements.get(),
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
            let value = self.machine.globals.get(slot).filter(|value| !value.is_vacant())?;
            Some((name.clone(), value.clone()))
        };
        let all = names.own.iter().chain(imported.map(|(name, ids)| (name, &ids[0])));
        let mut variables: Vec<_> = all.filter_map(value).collect();
        variables.sort_by(|a, b| a.0.cmp(&b.0));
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
        let home = known.unwrap_or_else(|| self.symbols.new_global());
        let name = Name { text: name.into(), span: Span::default() };
        names.own.insert(name.text.clone(), self.symbols.add(&name, Role::Let, home));
        self.machine
            .globals
            .resize(self.symbols.globals.max(self.machine.globals.len()), Value::ABSENT);
        if let Home::Global(slot) = home {
            self.machine.globals[slot] = value;
        }
    }

    pub(super) fn limited<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let budget = self.machine.budget.clone();
        budget.restart();
        let result = guard::under(&budget, || work(self))
            .map_err(|error| with_how_far(error, &budget).keeping(&self.sources));
        budget.rest();
        self.machine.release(0);
        (self.machine.base, self.machine.depth) = (0, 0);
        result
    }

    pub(super) fn execute(&mut self, module: &Module) -> Result<Value> {
        self.machine
            .globals
            .resize(self.symbols.globals.max(self.machine.globals.len()), Value::ABSENT);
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
            &Options { is_interactive: true, ..Options::default() },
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
        options: &Options,
    ) -> Result<Rc<Module>> {
        let mut used = FxHashMap::default();
        for statement in statements {
            let StatementKind::Use(path) = &statement.kind else { continue };
            let module = self
                .file_in_use(options.uses_from.as_deref().unwrap_or(source), Path::new(path))
                .map_err(|error| error.at(statement.span))?;
            for (name, id) in &module.names {
                let meanings = namespace.imported.entry(name.clone()).or_default();
                meanings.retain(|other| other != id && !options.is_interactive);
                meanings.push(*id);
            }
            used.insert(statement.span.start, module);
        }
        let resolution =
            Resolver::new(source, &self.library, &mut self.symbols, namespace, options)
                .file(statements)?;
        if options.is_interactive && resolution.touches_globals {
            self.forget_remembered_results();
        }
        let shows_none = matches!(statements.last(), Some(Statement { kind: StatementKind::Expression(expr), .. })
            if !may_have_effect(expr, &resolution.bindings, &self.symbols));
        let mut compiler = Compiler::new(
            source,
            &resolution,
            &mut self.symbols,
            &mut self.machine.codes,
            options,
            used,
        );
        let functions = compiler.top_level_functions(statements);
        let statements = statements
            .iter()
            .map(|statement| (compiler.top_level(statement), statement.span))
            .collect();
        self.machine.changing = self.symbols.changing_inputs();
        for file in resolution.library_files {
            if self.library_files.insert(file.name) {
                let source = self.sources.add(Origin::Library(file.name), file.text);
                let module = self.compile_whole(&source)?;
                self.unrun.push(module);
            }
        }
        Ok(Rc::new(Module {
            statements,
            functions,
            names: namespace.own.clone(),
            shows_none,
            has_run: Cell::new(false),
            finished_statements: Cell::new(0),
        }))
    }

    fn compile_whole(&mut self, source: &Source) -> Result<Rc<Module>> {
        let statements = parse(source)?;
        self.compile(
            source,
            &statements.iter().collect::<Vec<_>>(),
            &mut Namespace::default(),
            &Options::default(),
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
        let module = guard::deep(|| self.compile_whole(&source))?;
        self.files.insert(identity, Some(module.clone()));
        Ok(module)
    }

    /// A `memo fn` at the REPL may depend on what an entry is about to replace.
    fn forget_remembered_results(&mut self) {
        for global in &self.machine.globals {
            if let Value::Function(function) = global {
                function.environment.remembered.take();
            }
        }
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
