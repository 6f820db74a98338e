//! All that can be known of a script without running it, even while it is half typed.

use std::cmp::Reverse;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::index::{Functions, Index, Meaning, Mention};
use super::symbols::{Names, Namespace, Symbols, VariableId};
use super::{Library, Options, Resolver, Slip, file_identity, refusals, slips, used_in_a_circle};
use crate::limits::ensure_stack;
use crate::report::{Error, Origin, Result, Source, Sources, Span};
use crate::syntax::ast::StatementKind;
use crate::syntax::sketch::{Sketch, sketch};
use crate::syntax::tokens::{Kind, Token, scan_within};

/// What is found in one file.
pub struct Findings {
    pub source: Rc<Source>,
    /// Those that would stop it from running, in the order of the text.
    pub mistakes: Vec<Error>,
    pub slips: Vec<Slip>,
    pub index: Index,
    /// The parts that do not parse, and so are not in the index.
    pub unread: Vec<Range<usize>>,
    pub uses_files: bool,
    namespace: Namespace,
}

pub struct Inspection {
    pub script: Findings,
    /// With the files that it uses.
    pub sources: Sources,
    pub symbols: Symbols,
    pub functions: Functions,
}

/// What a file that is in use gives its user.
#[derive(Clone)]
struct Exports {
    names: Names,
    first_mistake: Option<Error>,
}

struct Inspector<'a> {
    library: &'a Library,
    read: &'a dyn Fn(&Path) -> Result<String>,
    sources: Sources,
    symbols: Symbols,
    functions: Functions,
    /// By canonical path; `None` while the file is being read.
    files: FxHashMap<PathBuf, Option<Exports>>,
}

impl Inspection {
    /// `read` gives the text of a file that is in use.
    pub fn of(
        path: &Path,
        text: &str,
        library: &Library,
        read: &dyn Fn(&Path) -> Result<String>,
    ) -> Self {
        let mut inspector = Inspector {
            library,
            read,
            sources: Sources::default(),
            symbols: Symbols::default(),
            functions: Functions::default(),
            files: FxHashMap::default(),
        };
        let script = ensure_stack(|| inspector.file(path, text));
        let Inspector { sources, symbols, functions, .. } = inspector;
        Self { script, sources, symbols, functions }
    }

    /// The variables that can be named at a place. One hides any before it of the same name.
    pub fn visible_at(&self, offset: usize) -> Vec<VariableId> {
        let mut scopes = self.script.index.scopes.clone();
        scopes.retain(|(_, scope)| (scope.range().start..=scope.range().end).contains(&offset));
        // The outermost first: of two scopes around one place, it ends later or starts earlier.
        scopes.sort_unstable_by_key(|(_, scope)| (Reverse(scope.end), scope.start));
        let imported = self.script.namespace.imported.values().map(|candidates| candidates[0]);
        imported.chain(scopes.into_iter().map(|(id, _)| id)).collect()
    }

    /// The name at a place. Where the text does not parse, it goes by what is in scope.
    pub fn mention_at(&self, offset: usize) -> Option<Mention> {
        self.script.index.mention_at(offset).or_else(|| {
            let is_here = |name: &Token| (name.start..=name.range().end).contains(&offset);
            let name = self.script.unread_names().find(is_here)?;
            let mut visible = self.visible_at(name.start).into_iter();
            let own = visible.rfind(|&id| *self.symbols[id].name.text == *name.text);
            let span = Span::new(self.script.source.id, name.range());
            Some(Mention { span, meaning: own.map_or(Meaning::BuiltIn, Meaning::Own) })
        })
    }
}

fn names_in<'a>(source: &'a Source, parts: &[Range<usize>]) -> impl Iterator<Item = Token<'a>> {
    let tokens = parts.iter().flat_map(|part| scan_within(&source.text, part.clone()));
    tokens.filter(|token| token.kind == Kind::Name)
}

impl Findings {
    pub fn unread_names(&self) -> impl Iterator<Item = Token<'_>> {
        names_in(&self.source, &self.unread)
    }
}

impl Inspector<'_> {
    fn file(&mut self, path: &Path, text: &str) -> Findings {
        let source = self.sources.add(Origin::File(path.to_owned()), text);
        let whole = Span::new(source.id, 0..source.text.len());
        let Sketch { statements, mut mistakes, guessed, unread } =
            sketch(&source).unwrap_or_else(|refusal| Sketch {
                mistakes: vec![refusal.at(Span { end: 0, ..whole })],
                ..Sketch::default()
            });
        let mut namespace = Namespace::default();
        for statement in &statements {
            let StatementKind::Use(path) = &statement.kind else { continue };
            match self.exports(&source.path_in_use(Path::new(path))) {
                Ok(Exports { names, first_mistake }) => {
                    namespace.import(&names);
                    mistakes
                        .extend(first_mistake.map(|it| in_used_file(path, &it, statement.span)));
                }
                Err(error) => mistakes.push(error.at(statement.span)),
            }
        }

        let options = Options { runs_exercises: true, ..Options::default() };
        let resolver = Resolver { source: &source, library: self.library, options: &options };
        let statements: Vec<_> = statements.iter().collect();
        let (resolution, mut refused) =
            resolver.analyze(&statements, &mut self.symbols, &mut namespace);
        refused.extend(refusals::stale_memos(&self.symbols));
        let program = &resolution.program;
        let mut slips = slips(resolver, program, &self.symbols);
        let mut index = Index::of(program, whole, &self.symbols, &mut self.functions);

        // Nothing is concluded from a guess, nor of a name that an unread line may declare.
        let unread_names: FxHashSet<_> = names_in(&source, &unread).map(|name| name.text).collect();
        let is_sure = |span: Span| {
            span.source == source.id
                && !guessed.iter().any(|part| part.contains(&span.range().start))
                && !unread_names.contains(source.slice(span))
        };
        slips.retain(|slip| slip.span.is_some_and(is_sure));
        index.calls.retain(|call| is_sure(call.span));
        mistakes.extend(refused.into_iter().filter(|error| error.span.is_some_and(is_sure)));
        mistakes.sort_by_key(|error| error.span.map(|span| span.start));
        let uses_files = statements.iter().any(|it| matches!(it.kind, StatementKind::Use(_)));
        Findings { source, mistakes, slips, index, unread, uses_files, namespace }
    }

    fn exports(&mut self, path: &Path) -> Result<Exports> {
        let identity = file_identity(path);
        if let Some(known) = self.files.get(&identity) {
            return known.clone().ok_or_else(|| used_in_a_circle(path));
        }
        let text = (self.read)(path)?;
        self.files.insert(identity.clone(), None);
        // A chain of `use`s recurses here, to any depth.
        let Findings { namespace, mistakes, .. } = ensure_stack(|| self.file(path, &text));
        let exports = Exports { names: namespace.own, first_mistake: mistakes.into_iter().next() };
        self.files.insert(identity, Some(exports.clone()));
        Ok(exports)
    }
}

fn in_used_file(path: &str, mistake: &Error, statement: Span) -> Error {
    let mut error = Error::new(format!("in `{path}`: {}", mistake.message)).at(statement);
    error.other_labels.extend(mistake.span.map(|span| (span, "here".to_owned())));
    error
}
