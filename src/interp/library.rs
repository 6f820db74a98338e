//! The names that every script starts with. The interpreter is handed them, and knows none itself.

use rustc_hash::FxHashMap;

use crate::value::Builtin;

/// A file of the standard library, which is parsed only when a script names something in it.
pub struct LibraryFile {
    pub name: &'static str,
    pub text: &'static str,
    /// Its declarations that have a doc comment.
    pub names: &'static [&'static str],
}

#[derive(Clone, Copy)]
pub enum Entry {
    Native(&'static Builtin),
    Scripted(&'static LibraryFile),
}

pub struct Library(FxHashMap<&'static str, Entry>);

impl Library {
    pub fn new(
        builtins: impl Iterator<Item = &'static Builtin>,
        files: &'static [LibraryFile],
    ) -> Self {
        let scripted = files
            .iter()
            .flat_map(|file| file.names.iter().map(move |name| (*name, Entry::Scripted(file))));
        Self(
            builtins
                .map(|builtin| (builtin.name(), Entry::Native(builtin)))
                .chain(scripted)
                .collect(),
        )
    }

    pub fn get(&self, name: &str) -> Option<Entry> {
        self.0.get(name).copied()
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.0.keys().copied()
    }
}
