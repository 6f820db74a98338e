//! Each built-in's quick form gives just what its general one does.

use crate::builtins::{self, TOPICS, Topic};
use crate::interp::{Mode, Session};
use crate::limits::Budget;
use crate::math::combinatorics::tuples;
use crate::report::Origin;
use crate::value::{Builtin, Passing, Value, data};

const SAMPLES: &str = r#"[
    0, 1, 2, -1, -12, 97, 55296, 2^53 + 1, 2^63 - 1, -2^63, 2^64, 1/2,
    0.0, -0.0, 0.5, 1.0, -2.5, 3.5, 1e18, 1e300, inf, none, true, false, ???,
    "", "a", "é", "12", "-7", "+3", " 4", "1_0", "ba", "bé",
    [], [1], [3, 1, 2], [1, 1.0], [1.0, 1], [2^63 - 1, 1], ["b", "a"], [1, "a"], [[2], [1]],
    [1..2], [???], {1}, heap(), heap([2, 1]), {"a": 1, 1: 2}, 1..3
]"#;

/// The arguments as `run` takes them; `None` if they are too few or too many.
fn arranged(builtin: &Builtin, given: &[&Value]) -> Option<Vec<Value>> {
    let passings: Vec<_> = builtin.parameters.iter().map(|it| it.passing).collect();
    let count = |passing| passings.iter().filter(|&&it| it == passing).count();
    let mut arguments = vec![Value::ABSENT; passings.len()];
    let given = given.iter().copied().cloned();
    let allowed = count(Passing::Required)..=passings.len() - count(Passing::Named);
    if count(Passing::Rest) > 0 {
        arguments.extend(given);
    } else if allowed.contains(&given.len()) {
        for (slot, value) in arguments.iter_mut().zip(given) {
            *slot = value;
        }
    } else {
        return None;
    }
    Some(arguments)
}

#[test]
fn quick_forms_agree_with_the_general_ones() {
    let mut session =
        Session::new(builtins::library(), Box::new(super::SilentHost), Budget::default());
    let samples = session.run(Origin::Typed, SAMPLES, Mode::Script).unwrap().unwrap();
    let samples = samples.as_list().unwrap();
    for builtin in TOPICS.iter().flat_map(Topic::builtins) {
        let Some(quick) = builtin.quick else { continue };
        let mut answered = 0;
        for choice in (1..=3).flat_map(|count| tuples(vec![samples.len(); count])) {
            let given: Vec<_> = choice.iter().map(|&sample| &samples[sample]).collect();
            let Some(result) = quick(&given) else { continue };
            let call = format!("{}{given:?}", builtin.name());
            let mut arguments = arranged(builtin, &given).expect(&call);
            let wanted = session.with_context(|cx| (builtin.run)(cx, &mut arguments)).expect(&call);
            assert!(
                data::is_identical(&result, &wanted),
                "{call} gives {result:?}, not {wanted:?}"
            );
            answered += 1;
        }
        assert!(answered > 0, "no sample suits `{}`", builtin.name());
    }
}
