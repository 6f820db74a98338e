//! The traits through which lower layers call upward: the interpreter, the outside world, and
//! opaque values.

use std::any::Any;
use std::ops::Deref;
use std::path::Path;
use std::rc::Rc;

use super::style::Panel;
use super::{Function, Kind, Sequence, Shown, Signature, Value, expected};
use crate::limits::{Budget, ensure_stack};
use crate::math::random::Random;
use crate::report::{Error, Result};

pub type Cx<'a> = &'a mut dyn Context;

/// The interpreter, as built-ins and puzzles see it.
pub trait Context: Any {
    fn call(&mut self, function: &Value, arguments: &[Value]) -> Result<Value>;

    /// The same, but the function gets the only copy of each argument, and so may change it in
    /// place.
    fn hand_over(&mut self, function: &Value, arguments: [Value; 2]) -> Result<Value>;

    fn budget(&self) -> &Budget;

    fn host(&mut self) -> &mut dyn Host;

    fn random(&mut self) -> &mut Random;

    fn signature(&self, function: &Function) -> Rc<Signature>;

    /// For a built-in that `Explains` to ask first: whether a `check` has called it, and so would
    /// like it to `tell_why` it gives `false`.
    fn is_checked(&mut self) -> bool;

    fn tell_why(&mut self, reason: String);

    /// How many errors `attempt` has caught so far.
    fn caught_errors(&mut self) -> &mut u64;
}

impl dyn Context {
    /// Calls a function that must give `true` or `false`.
    pub fn holds(&mut self, test: &Value, arguments: &[Value]) -> Result<bool> {
        match self.call(test, arguments)? {
            Value::True => Ok(true),
            Value::False => Ok(false),
            other => Err(expected("the test to give `true` or `false`", &other)),
        }
    }
}

/// The world outside a script. What a host does not override, a script cannot do.
pub trait Host {
    fn print(&mut self, text: &str) -> Result<()>;

    /// Whether `print` and `save` are to `show` what has a picture. That may change during a run.
    fn takes_pictures(&self) -> bool {
        false
    }

    fn show(&mut self, shown: Shown) -> Result<()> {
        self.print(&(shown.text + "\n"))
    }

    /// Tells the person how an answer is being reached, apart from what the script prints.
    fn note(&mut self, _text: &str) {}

    /// A script, or an entry at the prompt, is about to run.
    fn begin_run(&mut self) {}

    /// A line without its ending, or `None` at the end of the input.
    fn read_line(&mut self, _prompt: &str) -> Result<Option<String>> {
        Ok(None)
    }

    fn read_file(&mut self, _path: &Path) -> Result<String> {
        Err(no_files())
    }

    /// For `use`.
    fn read_script(&mut self, path: &Path) -> Result<String> {
        self.read_file(path)
    }

    fn write_file(&mut self, _path: &Path, _text: &str) -> Result<()> {
        Err(no_files())
    }

    /// Seconds from some fixed moment of this run.
    fn clock(&self) -> f64 {
        crate::limits::seconds_since_start()
    }

    fn arguments(&self) -> &[String] {
        &[]
    }
}

/// Lets a script read files, and shows nothing of what it prints.
pub struct Quiet(pub Box<dyn Host>);

impl Host for Quiet {
    fn print(&mut self, _: &str) -> Result<()> {
        Ok(())
    }

    fn read_file(&mut self, path: &Path) -> Result<String> {
        self.0.read_file(path)
    }
}

pub fn no_files() -> Error {
    Error::new("this script may not touch files").hint("it is running in safe mode")
}

/// A value that is not data, and whose inside only its own built-ins know.
pub trait Object: Any {
    fn kind(&self) -> Kind;

    /// A few words, shown between `<` and `>`.
    fn describe(&self) -> String;

    fn contains(&self, _cx: Cx, _item: &Value) -> Result<bool> {
        Err(Error::new(format!("cannot look for something in {}", self.kind().with_article())))
    }

    /// Its items, if it is a collection.
    fn items(&self) -> Option<&dyn Sequence> {
        None
    }

    /// Whether it lies within another object of its kind, for `==` and `<=`; `None` if objects of
    /// its kind are not compared.
    fn is_within(&self, _cx: Cx, _other: &Value) -> Result<Option<bool>> {
        Ok(None)
    }

    /// The script's functions that it may call; `None` if it cannot tell.
    fn functions(&self) -> Option<Vec<Value>> {
        None
    }

    /// Its picture, if it has one.
    fn panels(&self) -> Vec<Panel> {
        Vec::new()
    }

    /// Whether it has a key, for `get`.
    fn has_key(&self, _key: &Value) -> bool {
        true
    }

    /// `object[key]` and `object.key`.
    fn index(&self, _key: &Value) -> Result<Value> {
        Err(Error::new(format!("{} has no fields or items", self.kind().with_article())))
    }
}

pub struct Opaque(Option<Box<dyn Object>>);

impl Deref for Opaque {
    type Target = dyn Object;

    fn deref(&self) -> &Self::Target {
        self.0.as_deref().expect("taken only when dropped")
    }
}

impl Drop for Opaque {
    fn drop(&mut self) {
        ensure_stack(|| self.0 = None);
    }
}

impl Value {
    pub fn object(object: impl Object) -> Self {
        Self::Object(Rc::new(Opaque(Some(Box::new(object)))))
    }

    pub fn as_object<T: Object>(&self) -> Option<&T> {
        let Self::Object(object) = self else { return None };
        (&***object as &dyn Any).downcast_ref()
    }
}
