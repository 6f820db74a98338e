//! Calling: entering and leaving a frame.

use std::rc::Rc;

use smallvec::{SmallVec, smallvec};

use super::arguments::{positions_for_builtin, positions_for_script};
use super::buffer::{Buffer, for_buffer};
use super::machine::{EarlyExit, Flow, Machine};
use crate::limits::{CALLS_PER_STACK_CHECK, ensure_stack, has_stack_for_calls};
use crate::report::{Cause, Error, Result, fail, grouped};
use crate::resolve::stale_memo;
use crate::syntax::remedies;
use crate::value::{CodeId, Environment, Function, Value, expected};

const MAX_CALL_DEPTH: usize = 100_000;

pub type Arguments = SmallVec<[Value; 4]>;

#[cold]
fn too_deep(depth: usize) -> Error {
    let error = Error::new(format!("calls nest more than {} deep", grouped(depth)))
        .because(Cause::TooDeep)
        .hint("a function that calls itself needs a case in which it does not");
    if depth < MAX_CALL_DEPTH { error.note("this browser has no room for more") } else { error }
}

impl Machine {
    /// Runs a function of the current environment, in a frame that holds its arguments.
    #[inline(always)]
    pub fn enter(&mut self, code: CodeId, frame: &mut [Value]) -> Flow<Value> {
        self.depth += 1;
        // The remainder is chosen so that the first call past the limit is one that is checked.
        let is_check_due =
            self.depth % CALLS_PER_STACK_CHECK == (MAX_CALL_DEPTH + 1) % CALLS_PER_STACK_CHECK;
        let result = self.in_frame(frame, |this| {
            if is_check_due || this.budget.check_often().is_err() {
                this.run_checked(code)
            } else {
                this.run_code(code)
            }
        });
        self.depth -= 1;
        self.result_of(result)
    }

    #[inline(never)]
    fn run_checked(&mut self, code: CodeId) -> Flow<Value> {
        if self.depth > MAX_CALL_DEPTH || !has_stack_for_calls() {
            return Err(self.raise(too_deep(self.depth - 1)));
        }
        self.budget.check_often().map_err(|stop| self.raise(stop.into()))?;
        ensure_stack(|| self.run_code(code))
    }

    /// The same in another environment.
    #[inline(always)]
    pub fn enter_closure(
        &mut self,
        code: CodeId,
        mut environment: Rc<Environment>,
        frame: &mut [Value],
    ) -> Flow<Value> {
        self.refuse_if_stale(code, &environment)?;
        self.memory.swap_environment(&mut environment);
        let result = self.enter(code, frame);
        self.memory.swap_environment(&mut environment);
        result
    }

    /// A `memo fn` may not run code that it did not make itself, if that depends on what changes.
    #[inline(always)]
    pub fn refuse_if_stale(&mut self, code: CodeId, environment: &Environment) -> Flow<()> {
        #[cold]
        fn check_inputs(machine: &mut Machine, code: CodeId, created_at: u64) -> Flow<()> {
            let memo_state = &machine.memo_state;
            match (memo_state.running, memo_state.changing.get(&code)) {
                (Some((memo, call)), Some(variable)) if created_at < call => {
                    let name = machine.code(memo).function.signature.name.as_deref();
                    let error = stale_memo(name.expect("the grammar names a `memo fn`"), variable);
                    Err(machine.raise(error))
                }
                _ => Ok(()),
            }
        }
        let may_be_stale =
            self.memo_state.running.is_some() && !self.memo_state.changing.is_empty();
        if may_be_stale { check_inputs(self, code, environment.created_at) } else { Ok(()) }
    }

    #[inline]
    pub fn call_value(&mut self, callee: &Value, arguments: &[Value]) -> Result<Value> {
        match callee {
            Value::Function(function) if self.code(function.code).arity == arguments.len() => self
                .call_function(function, |frame| {
                    for (slot, value) in frame.iter_mut().zip(arguments) {
                        slot.set(value.clone());
                    }
                }),
            _ => self.call_any(callee, arguments.iter().cloned().collect(), &[]),
        }
    }

    pub fn call_with_owned(&mut self, callee: &Value, arguments: [Value; 2]) -> Result<Value> {
        match callee {
            Value::Function(function) if self.code(function.code).arity == arguments.len() => self
                .call_function(function, |frame| {
                    for (slot, value) in frame.iter_mut().zip(arguments) {
                        slot.set(value);
                    }
                }),
            _ => self.call_any(callee, arguments.into_iter().collect(), &[]),
        }
    }

    #[inline(always)]
    fn call_function(
        &mut self,
        function: &Function,
        fill: impl FnOnce(&mut [Value]),
    ) -> Result<Value> {
        let size = self.code(function.code).frame_size;
        let result = for_buffer!(size, Frame in 4, 8, 16 => {
            let mut frame = <Frame as Buffer>::new(size);
            fill(&mut frame);
            self.enter_closure(function.code, function.environment.clone(), &mut frame)
        });
        result.map_err(|EarlyExit| self.take_error())
    }

    /// Calls any value. The last of the arguments have the `names`.
    #[inline(never)]
    pub fn call_any(
        &mut self,
        callee: &Value,
        given: Arguments,
        names: &[Rc<str>],
    ) -> Result<Value> {
        match (callee, &given[..]) {
            (Value::Function(function), _) => {
                let positions =
                    positions_for_script(&self.code(function.code).function, &given, names)?;
                self.call_function(function, |frame| {
                    for (value, position) in given.into_iter().zip(positions) {
                        frame[position] = value;
                    }
                })
            }
            (Value::Native(builtin), _) => {
                if let (Some(quick), []) = (builtin.quick, names)
                    && let Some(result) = quick(&given.iter().collect::<SmallVec<[_; 4]>>())
                {
                    return Ok(result);
                }
                let (positions, size) = positions_for_builtin(builtin, given.len(), names)?;
                let mut arguments: Arguments = smallvec![Value::ABSENT; size];
                for (value, position) in given.into_iter().zip(positions) {
                    arguments[position] = value;
                }
                ensure_stack(|| (builtin.run)(self, &mut arguments)).map_err(|mut error| {
                    // Or a built-in further out would take the blame for a parameter of that name.
                    error.argument = None;
                    error
                })
            }
            (Value::Permutation(permutation), [point]) if names.is_empty() => match point {
                Value::Int(point @ 1..) => Ok(permutation.apply_from_one(*point).into()),
                // It is past every point that the permutation moves.
                Value::Big(_) if *point > Value::Int(0) => Ok(point.clone()),
                _ => Err(expected("a positive integer to apply the permutation to", point)),
            },
            (Value::Permutation(_), _) => {
                fail!("a permutation is applied to one point, as in `p(3)`")
            }
            (Value::List(_) | Value::Str(_) | Value::Map(_) | Value::Board(_), _) => {
                Err(expected("a function", callee)
                    .hint("an item is taken with square brackets, as in `xs[1]`"))
            }
            (Value::Piece(_), _) => Err(expected("a function", callee).hint(
                "a piece is put on a board by `place(queen, board(8))`, or `queens(8)` for short",
            )),
            _ if callee.is_number() => {
                Err(expected("a function", callee).remedy(remedies::number_called))
            }
            _ => Err(expected("a function", callee)),
        }
    }
}
