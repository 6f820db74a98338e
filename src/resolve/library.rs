//! The names that every script starts with. The resolver is handed them, and knows none itself.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::outline::{NameSet, Outline, StatementSet};
use crate::report::{Origin, Sources};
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

pub struct Library {
    entries: FxHashMap<&'static str, Entry>,
    /// The files that `natives_used_by` has had to read.
    outlines: RefCell<FxHashMap<&'static str, Rc<Outline>>>,
}

impl Library {
    pub fn new(
        builtins: impl Iterator<Item = &'static Builtin>,
        files: &'static [LibraryFile],
    ) -> Self {
        let natives = builtins.map(|builtin| (builtin.name(), Entry::Native(builtin)));
        let mut entries: FxHashMap<_, _> = natives.collect();
        for file in files {
            for name in file.names {
                entries.insert(name, Entry::Scripted(file));
            }
        }
        Self { entries, outlines: RefCell::default() }
    }

    pub fn get(&self, name: &str) -> Option<Entry> {
        self.entries.get(name).copied()
    }

    /// The built-in of this name; or, for one that is written in Rec, all those that it uses.
    pub fn natives_used_by(&self, name: &str) -> impl Iterator<Item = &'static Builtin> + use<> {
        let mut natives = Vec::new();
        let mut seen = NameSet::default();
        let mut pending = vec![Rc::<str>::from(name)];
        while let Some(name) = pending.pop() {
            if !seen.insert(name.clone()) {
                continue;
            }
            match self.get(&name) {
                Some(Entry::Native(builtin)) => natives.push(builtin),
                Some(Entry::Scripted(file)) => {
                    let outline = self.outline(file);
                    let names = NameSet::from_iter([name]);
                    let part = outline.part(&StatementSet::new(), &names, |_, _| true);
                    for index in part.places {
                        pending.extend(outline.needs[index].built_ins.iter().cloned());
                    }
                }
                None => {}
            }
        }
        natives.into_iter()
    }

    fn outline(&self, file: &LibraryFile) -> Rc<Outline> {
        let mut outlines = self.outlines.borrow_mut();
        let read = || {
            let source = Sources::default().add(Origin::Library(file.name), file.text);
            Rc::new(Outline::new(source, self).expect("the standard library is within the limits"))
        };
        outlines.entry(file.name).or_insert_with(read).clone()
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.entries.keys().copied()
    }
}
