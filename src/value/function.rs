//! Script functions as values. Their code lives in the interpreter, and is named here by number.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use smallvec::SmallVec;

use super::{Memo, Value};
use crate::limits::ensure_stack;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CodeId(pub u32);

pub struct Function {
    pub code: CodeId,
    pub name: Option<Rc<str>>,
    pub environment: Rc<Environment>,
}

type Captures = SmallVec<[Value; 3]>;

/// What a function captured. The functions of one block share it, so they can call each other
/// without a cycle.
#[derive(Default)]
pub struct Environment {
    pub captures: Captures,
    /// How many calls of `memo` functions had begun when it was made.
    pub created_at: u64,
    memos: RefCell<MemoTables>,
}

/// The tables of an environment's `memo` functions, which hold for one era.
#[derive(Default)]
struct MemoTables {
    era: u64,
    tables: Vec<(CodeId, Memo)>,
}

impl Environment {
    pub fn new(captures: Captures, created_at: u64) -> Rc<Self> {
        Rc::new(Self { captures, created_at, memos: RefCell::default() })
    }

    /// What was remembered in an earlier era is forgotten.
    #[inline]
    pub fn memo(&self, code: CodeId, era: u64) -> RefMut<'_, Memo> {
        RefMut::map(self.memos.borrow_mut(), |memos| {
            if memos.era != era {
                *memos = MemoTables { era, tables: Vec::new() };
            }
            let tables = &mut memos.tables;
            let place = tables.iter().position(|table| table.0 == code).unwrap_or_else(|| {
                tables.push((code, Memo::default()));
                tables.len() - 1
            });
            &mut tables[place].1
        })
    }
}

impl Drop for Environment {
    fn drop(&mut self) {
        // A closure may capture a closure, in a chain that is deeper than the stack.
        ensure_stack(|| {
            self.captures.clear();
            self.memos.get_mut().tables.clear();
        });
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
