//! Calls every built-in with wrong kinds, and with empty, negative and huge arguments. The calls
//! come from the declarations, so a new built-in is covered at once.
//!
//! Most calls are refused for their first argument. So a few that work are found first, and then
//! each parameter of those takes every sample in turn. A puzzle that comes out is given to the
//! verbs.

use super::trials::Trials;
use crate::builtins::{self, manual};
use crate::interp::{Mode, Session};
use crate::limits::Budget;
use crate::math::random::Random;
use crate::puzzles::AnyPuzzle;
use crate::render::terminal::show;
use crate::report::{Look, Origin};
use crate::value::{Passing, Usage, Value};

const SAMPLES: &str = r#"
    3 ; 2 ; 1 ; 0 ; -1 ; 65 ; 10^9 ; 2^63 - 1 ; -2^63 ; 10^30 ; -7/2 ; 0.5 ; inf ;
    2^31 ; 2^32 ; 2^32 + 1 ; [2^32 + 1, 2^32 + 2] ; 1..2^32 + 1 ;
    none ; true ; ??? ; "" ; "a1" ; "é\n#" ; "101" ;
    [] ; [1, 2] ; [3, 1, 2] ; [0, -1] ; [2^63 - 1, 2^63 - 1] ; [[]] ; [[1, 2], [2, 1]] ;
    [[1], "a", none] ; set() ; {1, 2} ; {} ; {"a": [1, 2]} ;
    1..4 ; 1..0 ; 1..inf ; -2^63..10^30 ; permutations("ab") ;
    () ; (1 2 3) ; [(1 2), (2 3 4)] ; group([(1 2)]) ;
    board(0) ; board(3, 4) ; board(1, 70) ; board { # } ; board { 2 1 / 3 . } ;
    board { o o . / # o o } ; polyominoes(2) ; hexagonal(board { o # / . o }) ; polyhexes(2) ;
    board { A A . } ; board { . A A } ; "move" ; chance(0, n => [0, n + 1], 2) ; plot([1, 2]) ;
    graph {} ; graph { 1 -- 2 -- 3 -- 1 -- 1, 4 } ; graph { 1 -> 2: 3, 2 -> 1: 1/2 } ;
    knight ; queens(4) ; taquin(board { 1 2 / . 3 }) ; path([1, 2]) ;
    heap([2, 1]) ; polycubes(2) ; cartesian(1..2, repeat: 3) ;
    game(2, n => 0..n - 1) ; game(2, n => 0..n - 1, score: n => 1/2) ;
    x => x ; x => [x] ; x => true ; (a, b) => a == b"#;

const VERBS: &str = r#"[
    solve, count, explain, distance, explore, graph, p => draw(solve(p)), p => replay(p, [1]),
    p => count(p, up_to: ["symmetry", "reversal"]), p => count(p, part: [2, 3]),
    p => take(solutions(p), 2), hardest, draw, p => draw(explain(p))
]"#;

const DRAWS: usize = 400;
const WORKING_CALLS: usize = 2;

struct Caller {
    trials: Trials,
    session: Session,
    /// The first stands for an argument that is left out.
    samples: Vec<(&'static str, Value)>,
    verbs: Vec<Value>,
}

impl Caller {
    /// Says whether the call gave a value.
    fn call(&mut self, name: &str, function: &Value, choice: &[usize], follows_up: bool) -> bool {
        let written: Vec<_> = choice.iter().map(|&sample| self.samples[sample].0).collect();
        let mut arguments: Vec<_> =
            choice.iter().map(|&sample| self.samples[sample].1.clone()).collect();
        let name = format!("{name}({})", written.join(", "));
        let session = &mut self.session;
        let call = || {
            session.with_context(|cx| {
                let value = match function {
                    Value::Native(builtin) => (builtin.run)(cx, &mut arguments)?,
                    _ => cx.call(function, &arguments)?,
                };
                show(cx, &value, Look::Colored).map(|_| value)
            })
        };
        let Some(value) = self.trials.run(name.clone(), call) else { return false };
        if !follows_up || value.as_object::<AnyPuzzle>().is_none() {
            return true;
        }
        for (number, verb) in (1..).zip(&self.verbs) {
            let call = || session.with_context(|cx| cx.call(verb, std::slice::from_ref(&value)));
            let result = self.trials.run(format!("verb {number} of {name}"), call);
            // A puzzle that is too large for one verb would only make the rest wait out the limit.
            if result.is_none() && self.trials.budget.check().is_err() {
                break;
            }
        }
        true
    }

    fn try_out(
        &mut self,
        name: &str,
        function: &Value,
        parameters: &[Passing],
        random: &mut Random,
    ) {
        let mut working = Vec::new();
        let samples = self.samples.len();
        let required = parameters.iter().filter(|&&passing| passing == Passing::Required).count();
        for draw in 0..DRAWS * required.pow(2).max(1) {
            let sample = |passing: &Passing| match passing {
                Passing::Named => 0,
                Passing::Optional if draw % 2 == 0 => 0,
                _ => 1 + random.below(samples - 1),
            };
            let choice: Vec<_> = parameters.iter().map(sample).collect();
            if working.len() < WORKING_CALLS
                && !working.contains(&choice)
                && self.call(name, function, &choice, false)
            {
                working.push(choice);
            }
        }
        for choice in &working {
            for index in 0..choice.len() {
                for sample in 1..samples {
                    let mut changed = choice.clone();
                    changed[index] = sample;
                    self.call(name, function, &changed, true);
                }
            }
        }
    }
}

#[test]
fn every_call_of_a_built_in_ends_in_a_value_or_a_report() {
    let mut session =
        Session::new(builtins::library(), Box::new(super::SilentHost), Budget::default());
    let mut value_of = |code: &str| session.run(Origin::Typed, code, Mode::Entry).unwrap().unwrap();
    let mut samples = vec![("_", Value::ABSENT)];
    for code in SAMPLES.split(';') {
        // In a list, so that `none` and `???` are values like the rest.
        let list = value_of(&format!("[{code}]"));
        samples.push((code.trim(), list.as_list().unwrap()[0].clone()));
    }
    let verbs = value_of(VERBS);
    let functions: Vec<_> = manual::pages()
        .into_iter()
        .filter(|page| page.heading.starts_with(&page.name))
        .map(|page| (value_of(&page.name), page))
        .collect();

    let trials = Trials::new();
    session.set_budget(trials.budget.clone());
    let mut caller = Caller { trials, session, samples, verbs: verbs.as_list().unwrap().to_vec() };
    let seed = std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut random = Random::new(seed);
    for (function, page) in functions {
        let parameters: Vec<_> = match &function {
            Value::Native(builtin) if builtin.usage != Usage::Constant => {
                let passings = builtin.parameters.iter().map(|parameter| parameter.passing);
                // A parameter that takes any number of arguments gets two more.
                let rest = passings.clone().filter(|&passing| passing == Passing::Rest);
                passings.chain(rest.clone()).chain(rest).collect()
            }
            Value::Function(_) => vec![Passing::Required; page.heading.split(", ").count()],
            _ => continue,
        };
        caller.try_out(&page.name, &function, &parameters, &mut random);
    }
    caller.trials.conclude();
}
