//! Matching the arguments of a call, by position and by name, to the parameters.

use std::rc::Rc;

use smallvec::SmallVec;

use crate::report::{Error, Result, counted, did_you_mean, fail, listed};
use crate::resolve::tree::{Function, Parameter};
use crate::syntax::remedies;
use crate::value::{Builtin, Passing, Value};

pub type Positions = SmallVec<[usize; 4]>;

/// Where each of `count` arguments goes among those that the built-in's `run` takes, and how many
/// it takes.
pub fn positions_for_builtin(
    builtin: &Builtin,
    count: usize,
    names: &[Rc<str>],
) -> Result<(Positions, usize)> {
    let parameters: SmallVec<[_; 8]> =
        builtin.parameters.iter().map(|parameter| (parameter.name, parameter.passing)).collect();
    match_arguments(&parameters, count, names, || builtin.heading())
}

/// The same for a script's function.
pub fn positions_for_script(
    function: &Function,
    given: &[Value],
    names: &[Rc<str>],
) -> Result<Positions> {
    let parameter = |(position, parameter): (usize, &Parameter)| {
        let passing =
            if parameter.default.is_some() { Passing::Optional } else { Passing::Required };
        (function.parameter_name(position).unwrap_or("[...]"), passing)
    };
    let parameters: SmallVec<[_; 8]> =
        function.parameters.iter().enumerate().map(parameter).collect();
    let signature = &function.signature;
    let heading =
        || format!("{}{}", signature.name.as_deref().unwrap_or("fn"), signature.parameters);
    match (match_arguments(&parameters, given.len(), names, heading), given) {
        (Ok((positions, _)), _) => Ok(positions),
        (Err(error), [Value::List(list)]) if list.len() == parameters.len() && list.len() > 1 => {
            let names: Vec<_> = parameters.iter().map(|parameter| parameter.0).collect();
            let names = names.join(", ");
            Err(error.hint(format!(
                "it is given one list; a pattern takes that apart: `([{names}]) => ...`"
            )))
        }
        (Err(error), _) => Err(error),
    }
}

fn match_arguments(
    parameters: &[(&str, Passing)],
    count: usize,
    names: &[Rc<str>],
    heading: impl Fn() -> String,
) -> Result<(Positions, usize)> {
    let is_positional = |passing| matches!(passing, Passing::Required | Passing::Optional);
    let positional = parameters.iter().take_while(|(_, passing)| is_positional(*passing)).count();
    let unnamed = count - names.len();
    if unnamed > positional && first_with(parameters, Passing::Rest).is_none() {
        return Err(too_many_arguments(parameters, positional, unnamed, &heading()));
    }
    // Those that a rest parameter takes go after all the parameters.
    let position_of = |position| {
        if position < positional { position } else { parameters.len() + position - positional }
    };
    let mut positions: Positions = (0..unnamed).map(position_of).collect();
    for name in names {
        let has_name = |&(other, passing): &(&str, _)| other == &**name && passing != Passing::Rest;
        let Some(position) = parameters.iter().position(has_name) else {
            return Err(unknown_parameter(parameters, name, &heading()));
        };
        if positions.contains(&position) {
            fail!("`{name}` is given both by position and by name";
                "the parameters are `{}`", heading());
        }
        positions.push(position);
    }
    for (position, (name, passing)) in parameters.iter().enumerate() {
        if *passing == Passing::Required && !positions.contains(&position) {
            fail!("`{}` needs a value for `{name}`", heading());
        }
    }
    Ok((positions, parameters.len() + unnamed.saturating_sub(positional)))
}

/// The name of the first parameter that is passed in this way.
fn first_with<'a>(parameters: &[(&'a str, Passing)], wanted: Passing) -> Option<&'a str> {
    let (name, _) = parameters.iter().find(|(_, passing)| *passing == wanted)?;
    Some(name)
}

fn too_many_arguments(
    parameters: &[(&str, Passing)],
    positional: usize,
    given: usize,
    heading: &str,
) -> Error {
    let most = if first_with(parameters, Passing::Optional).is_some() { "at most " } else { "" };
    let takes = counted(positional, "argument");
    let hint = first_with(parameters, Passing::Named)
        .map(|name| format!("the others are given by name, as in `{name}: ...`"));
    let error = Error::new(format!("`{heading}` takes {most}{takes}, but was given {given}"));
    match parameters {
        [("items", _)] => error.remedy(remedies::items_as_arguments),
        _ => error.maybe_hint(hint),
    }
}

fn unknown_parameter(parameters: &[(&str, Passing)], name: &str, heading: &str) -> Error {
    let error = Error::new(format!("`{heading}` has no parameter `{name}`"));
    let nameable = parameters.iter().filter(|(_, passing)| *passing != Passing::Rest);
    let known: Vec<_> = nameable.map(|(name, _)| *name).collect();
    if let Some(hint) = did_you_mean(name, &known) {
        return error.hint(hint);
    }
    if known.is_empty() {
        return error;
    }
    let quoted = known.iter().map(|name| format!("`{name}`"));
    error.hint(format!("it has {}", listed(quoted, "and")))
}
