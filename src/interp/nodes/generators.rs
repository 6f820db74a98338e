//! Comprehensions that are kept for later. Each walk has its own frame, and resumes for each item.

use std::rc::Rc;

use super::comprehensions::{Loops, machine_of};
use super::functions::Capturer;
use super::operands::Shape;
use super::{Eval, node};
use crate::interp::machine::{EarlyExit, Flow, Machine};
use crate::report::Result;
use crate::resolve::tree::Routine;
use crate::value::{CodeId, Cursor, Cx, Environment, Sequence, Value, ValueIter};

#[derive(Clone)]
struct Generator {
    loops: Rc<Loops>,
    code: CodeId,
    frame_size: usize,
    environment: Rc<Environment>,
}

struct GeneratorIter {
    generator: Generator,
    frame: Vec<Value>,
    /// One for each loop that is under way; `None` before the first item.
    cursors: Option<Vec<Cursor>>,
}

pub fn generator(loops: Loops, routine: &Routine) -> Eval {
    let loops = Rc::new(loops);
    let capturer = Capturer::new(&routine.captures);
    let code = routine.code;
    let frame_size = routine.frame_size.get();
    node(move |machine| {
        let environment = capturer.capture(machine);
        Ok(Value::lazy(Generator { loops: loops.clone(), code, frame_size, environment }))
    })
}

impl Sequence for Generator {
    fn iter(&self, cx: Cx) -> Result<Box<dyn ValueIter>> {
        let machine = machine_of(cx)?;
        machine
            .refuse_if_stale(self.code, &self.environment)
            .map_err(|EarlyExit| machine.take_error())?;
        let frame = vec![Value::None; self.frame_size];
        Ok(Box::new(GeneratorIter { generator: self.clone(), frame, cursors: None }))
    }
}

fn next_item(
    machine: &mut Machine,
    loops: &Loops,
    cursors: &mut Option<Vec<Cursor>>,
) -> Flow<Option<Value>> {
    let cursors = match cursors {
        Some(cursors) => cursors,
        None => cursors.insert(vec![loops.open(machine)?]),
    };
    while let Some(depth) = cursors.len().checked_sub(1) {
        let level = &loops.levels[depth];
        if !level.head.advance(machine, &mut cursors[depth])? {
            cursors.pop();
        } else if level.passes(machine)? {
            match loops.levels.get(depth + 1) {
                Some(inner) => cursors.push(inner.head.open(machine)?),
                None => return loops.item.fetch(machine).map(Some),
            }
        }
    }
    Ok(None)
}

impl GeneratorIter {
    fn resume<T>(
        &mut self,
        machine: &mut Machine,
        work: impl FnOnce(&mut Machine, &Loops, &mut Option<Vec<Cursor>>) -> T,
    ) -> T {
        let Self { generator, frame, cursors } = self;
        machine.memory.swap_environment(&mut generator.environment);
        let result = machine.in_frame(frame, |machine| work(machine, &generator.loops, cursors));
        machine.memory.swap_environment(&mut generator.environment);
        result
    }
}

impl ValueIter for GeneratorIter {
    fn next(&mut self, cx: Cx) -> Result<Option<Value>> {
        let machine = machine_of(cx)?;
        self.resume(machine, next_item).map_err(|EarlyExit| machine.take_error())
    }

    fn variables(&mut self, cx: Cx) -> Option<String> {
        self.resume(machine_of(cx).ok()?, |machine, loops, _| loops.describe_variables(machine))
    }
}
