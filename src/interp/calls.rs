//! Calling: matching arguments to parameters, and entering and leaving a frame.

use std::rc::Rc;

use smallvec::{SmallVec, smallvec};

use super::machine::{Code, Exit, Flow, Machine, Unwind};
use crate::limits::deep;
use crate::report::{Cause, Error, Result, counted, did_you_mean, fail, grouped, listed};
use crate::value::{Builtin, Passing, Value, expected};

const DEEPEST_CALLS: usize = 100_000;
/// The machine stack and the limit are looked at once in so many levels.
const LEVELS_PER_CHECK: usize = 32;

pub type Arguments = SmallVec<[Value; 4]>;

impl Machine {
    /// Runs code whose arguments lie on the stack from `base`, and takes them off.
    #[inline(always)]
    pub fn enter(&mut self, code: &Code, base: usize) -> Flow<Value> {
        self.raise_top(base + code.frame_size);
        let outer = std::mem::replace(&mut self.base, base);
        self.depth += 1;
        let is_check_due = self.depth % LEVELS_PER_CHECK == (DEEPEST_CALLS + 1) % LEVELS_PER_CHECK;
        let result = if is_check_due || self.budget.check().is_err() {
            self.run_checked(code)
        } else {
            (code.body)(self)
        };
        self.depth -= 1;
        self.base = outer;
        self.release(base);
        result.or_else(|Unwind| match &mut self.exit {
            Exit::Return(value) => Ok(std::mem::take(value)),
            _ => Err(Unwind),
        })
    }

    #[inline(never)]
    fn run_checked(&mut self, code: &Code) -> Flow<Value> {
        if self.depth > DEEPEST_CALLS {
            let error = Error::new(format!("calls nest more than {} deep", grouped(DEEPEST_CALLS)))
                .because(Cause::TooDeep)
                .hint("a function that calls itself needs a case in which it does not");
            return Err(self.leave(Exit::Error(error)));
        }
        self.budget.check().map_err(|stop| self.leave(Exit::Error(stop.into())))?;
        deep(|| (code.body)(self))
    }

    /// Calls any value. The arguments lie on the stack from `base`, and the last of them have the
    /// `names`.
    #[inline]
    pub fn call_value(&mut self, callee: &Value, base: usize, names: &[Rc<str>]) -> Result<Value> {
        let Value::Function(function) = callee else { return self.call_other(callee, base, names) };
        let code = self.code(function.code);
        if let Some((memo, call)) = self.remembering
            && function.environment.born < call
            && let Some(variable) = self.changing.get(&function.code)
        {
            let name = self.code(memo).signature.name.clone().unwrap_or_default();
            let error = super::resolve::stale_memo(&name, variable);
            self.release(base);
            return Err(error);
        }
        if !names.is_empty() || self.top - base != code.parameters.len() {
            self.arrange_for_script(&code, base, names)?;
        }
        let outer = std::mem::replace(&mut self.environment, function.environment.clone());
        let result = self.enter(&code, base);
        self.environment = outer;
        result.map_err(|Unwind| self.take_error())
    }

    fn take_arguments(&mut self, base: usize) -> Arguments {
        let top = std::mem::replace(&mut self.top, base);
        self.stack[base..top].iter_mut().map(std::mem::take).collect()
    }

    fn call_other(&mut self, callee: &Value, base: usize, names: &[Rc<str>]) -> Result<Value> {
        let given = self.take_arguments(base);
        match (callee, &given[..]) {
            (Value::Native(builtin), _) => {
                let (places, size) = places_for_builtin(builtin, given.len(), names)?;
                let mut arguments: Arguments = smallvec![Value::ABSENT; size];
                given.into_iter().zip(places).for_each(|(value, place)| arguments[place] = value);
                deep(|| (builtin.run)(self, &mut arguments)).map_err(|mut error| {
                    error.argument = None;
                    error
                })
            }
            (Value::Permutation(permutation), [point]) if names.is_empty() => match point {
                Value::Int(point @ 1..) => Ok((permutation.apply(*point as usize - 1) + 1).into()),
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
            _ => Err(expected("a function", callee)),
        }
    }

    #[inline(never)]
    fn arrange_for_script(&mut self, code: &Code, base: usize, names: &[Rc<str>]) -> Result<()> {
        let given = self.take_arguments(base);
        let parameters: Vec<_> = (code.parameters.iter())
            .map(|it| {
                (
                    it.name.as_deref().unwrap_or("[...]"),
                    if it.has_default { Passing::Optional } else { Passing::Required },
                )
            })
            .collect();
        let heading = || {
            format!(
                "{}{}",
                code.signature.name.as_deref().unwrap_or("fn"),
                code.signature.parameters
            )
        };
        let (places, size) = match_arguments(&parameters, given.len(), names, heading).map_err(
            |error| match &given[..] {
                [Value::List(list)] if list.len() == parameters.len() && list.len() > 1 => {
                    let names: Vec<_> = parameters.iter().map(|parameter| parameter.0).collect();
                    error.hint(format!(
                        "it is given one list; a pattern takes that apart: `([{}]) => ...`",
                        names.join(", ")
                    ))
                }
                _ => error,
            },
        )?;
        (0..size).for_each(|_| self.push(Value::ABSENT));
        given.into_iter().zip(places).for_each(|(value, place)| self.stack[base + place] = value);
        Ok(())
    }
}

pub type Places = SmallVec<[usize; 4]>;

/// Where each of `count` arguments goes among those that the built-in's `run` takes, and how many
/// it takes.
pub fn places_for_builtin(
    builtin: &Builtin,
    count: usize,
    names: &[Rc<str>],
) -> Result<(Places, usize)> {
    let parameters: SmallVec<[_; 8]> =
        builtin.parameters.iter().map(|parameter| (parameter.name, parameter.passing)).collect();
    match_arguments(&parameters, count, names, || builtin.heading())
}

fn match_arguments(
    parameters: &[(&str, Passing)],
    count: usize,
    names: &[Rc<str>],
    heading: impl Fn() -> String,
) -> Result<(Places, usize)> {
    let positional = parameters
        .iter()
        .take_while(|(_, passing)| matches!(passing, Passing::Required | Passing::Optional))
        .count();
    let (unnamed, has_rest) =
        (count - names.len(), parameters.iter().any(|(_, passing)| *passing == Passing::Rest));
    if unnamed > positional && !has_rest {
        let most = if parameters.iter().any(|(_, passing)| *passing == Passing::Optional) {
            "at most "
        } else {
            ""
        };
        let by_name = parameters.iter().find(|(_, passing)| *passing == Passing::Named);
        let error = Error::new(format!(
            "`{}` takes {most}{}, but was given {unnamed}",
            heading(),
            counted(positional, "argument")
        ));
        return Err(error.maybe_hint(
            by_name.map(|(name, _)| format!("the others are given by name, as in `{name}: ...`")),
        ));
    }
    let mut places: Places = (0..unnamed)
        .map(|place| if place < positional { place } else { parameters.len() + place - positional })
        .collect();
    for name in names {
        let known = parameters
            .iter()
            .filter(|(_, passing)| *passing != Passing::Rest)
            .map(|(name, _)| *name);
        let Some(place) = parameters
            .iter()
            .position(|&(other, passing)| other == &**name && passing != Passing::Rest)
        else {
            let all = (known.clone().count() > 0).then(|| {
                format!("it has {}", listed(known.clone().map(|name| format!("`{name}`")), "and"))
            });
            return Err(Error::new(format!("`{}` has no parameter `{name}`", heading()))
                .maybe_hint(did_you_mean(name, known).or(all)));
        };
        if places.contains(&place) {
            fail!("`{name}` is given both by position and by name"; "the parameters are `{}`", heading());
        }
        places.push(place);
    }
    let missing = parameters
        .iter()
        .enumerate()
        .find(|(place, (_, passing))| *passing == Passing::Required && !places.contains(place));
    if let Some((_, (name, _))) = missing {
        fail!("`{}` needs a value for `{name}`", heading());
    }
    Ok((places, parameters.len() + unnamed.saturating_sub(positional)))
}
