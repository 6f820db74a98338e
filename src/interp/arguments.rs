//! Matching the arguments of a call, by position and by name, to the parameters.

use std::rc::Rc;

use smallvec::SmallVec;

use crate::report::{Error, Result, counted, did_you_mean, fail, listed};
use crate::resolve::tree::{Function, Parameter};
use crate::value::{Builtin, Passing, Value};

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

/// The same for a script's function.
pub fn places_for_script(
    function: &Function,
    given: &[Value],
    names: &[Rc<str>],
) -> Result<Places> {
    let parameter = |(place, parameter): (usize, &Parameter)| {
        let passing =
            if parameter.default.is_some() { Passing::Optional } else { Passing::Required };
        (function.parameter_name(place).unwrap_or("[...]"), passing)
    };
    let parameters: SmallVec<[_; 8]> =
        function.parameters.iter().enumerate().map(parameter).collect();
    let signature = &function.signature;
    let heading =
        || format!("{}{}", signature.name.as_deref().unwrap_or("fn"), signature.parameters);
    match (match_arguments(&parameters, given.len(), names, heading), given) {
        (Ok((places, _)), _) => Ok(places),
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
