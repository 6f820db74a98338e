//! Script functions as values. Their code lives in the interpreter, and is named here by number.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Memo, Value, guard};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CodeId(pub u32);

pub struct Function {
    pub code: CodeId,
    pub name: Option<Rc<str>>,
    pub environment: Rc<Environment>,
}

/// What a function captured. The functions of one block share it, so they can call each other
/// without a cycle.
#[derive(Default)]
pub struct Environment {
    pub captures: Box<[Value]>,
    /// The results of its `memo` functions.
    pub remembered: RefCell<FxHashMap<CodeId, Memo>>,
    /// How many calls of `memo` functions had begun when it was made.
    pub born: u64,
}

impl Environment {
    pub fn new(captures: Box<[Value]>, born: u64) -> Rc<Self> {
        Rc::new(Self { captures, remembered: RefCell::default(), born })
    }
}

impl Drop for Environment {
    fn drop(&mut self) {
        guard::deep(|| drop((std::mem::take(&mut self.captures), self.remembered.take())));
    }
}

/// What `help` shows of a script's function.
#[derive(Default)]
pub struct Signature {
    pub name: Option<Rc<str>>,
    /// As written, with the parentheses.
    pub parameters: String,
    pub doc: String,
}
