//! What an exercise's `forbid:` rules out: the names in it, and every other way to the same solver.

use std::rc::Rc;
use std::sync::LazyLock;

use super::TOPICS;
use crate::puzzles::AnyPuzzle;
use crate::report::{Result, fail};
use crate::resolve::{Bans, Library};
use crate::value::{Builtin, Cx, Tag, Value};

/// Forbidding the first forbids the second, which states the same puzzle or judges the same answer.
const SAME_WORK: [(&str, &str); 7] = [
    ("queens", "place"),
    ("place", "queens"),
    ("maze", "simple_paths"),
    ("simple_paths", "maze"),
    ("crossing", "jealous_couples"),
    ("latin_square", "sudoku"),
    ("verify", "explain"),
];

fn tagged(tag: Tag) -> impl Iterator<Item = &'static Builtin> {
    TOPICS.iter().flat_map(|topic| topic.builtins()).filter(move |builtin| builtin.is(tag))
}

/// The `N`th of the built-ins that only sometimes solve, for its other uses.
fn without_solving<const N: usize>(cx: Cx, arguments: &mut [Value]) -> Result<Value> {
    let builtin = tagged(Tag::SometimesSolver).nth(N).expect("each has a stand-in");
    // `explain(p, answer)` only judges.
    let has_answer = builtin.parameters[1].name == "answer" && !arguments[1].is_vacant();
    if arguments[0].as_object::<AnyPuzzle>().is_some() && !has_answer {
        let name = builtin.name();
        fail!("this exercise forbids the solver, which `{name}` of a puzzle runs";
            "the task is to manage without it");
    }
    (builtin.run)(cx, arguments)
}

fn substitutes() -> &'static [Builtin] {
    static STAND_INS: LazyLock<Vec<Builtin>> = LazyLock::new(|| {
        // `run` is a plain function and can capture nothing, so each needs a copy of its own.
        let runs = [without_solving::<0>, without_solving::<1>, without_solving::<2>];
        let originals = tagged(Tag::SometimesSolver);
        originals.zip(runs).map(|(builtin, run)| Builtin { run, ..*builtin }).collect()
    });
    &STAND_INS
}

/// `named` are the built-ins that the pupil's file names.
pub fn bans<'a>(
    library: &Library,
    forbidden: &[Rc<str>],
    named: impl Iterator<Item = &'a Rc<str>>,
) -> Bans {
    let mut bans = Bans::default();
    bans.names.extend(forbidden.iter().map(|name| (name.clone(), name.clone())));
    for name in forbidden {
        let same_work = SAME_WORK.iter().filter(|(first, _)| *first == &**name);
        let mut others: Vec<_> = same_work.map(|(_, second)| *second).collect();
        let is_solver = tagged(Tag::Solver).any(|solver| solver.name() == &**name);
        // `count` has no `Solver` tag, since it counts lists too.
        if is_solver || &**name == "count" {
            others.extend(tagged(Tag::Solver).map(Builtin::name));
            bans.substitutes = substitutes();
        }
        for other in others {
            bans.names.entry(other.into()).or_insert_with(|| name.clone());
        }
    }
    if bans.names.is_empty() {
        return bans;
    }
    // A function of the standard library may be a forbidden puzzle or verb under another name.
    let puzzle_topics = TOPICS.iter().filter(|topic| topic.makes_puzzles);
    let puzzles = puzzle_topics.flat_map(|topic| topic.builtins());
    let solving: Vec<_> = puzzles.chain(tagged(Tag::Solver)).map(Builtin::name).collect();
    for name in named {
        let called = library.natives_used_by(name).map(|builtin| builtin.name());
        let mut called = called.filter(|name| solving.contains(name));
        if let Some(reason) = called.find_map(|name| bans.names.get(name).cloned()) {
            bans.names.entry(name.clone()).or_insert(reason);
        }
    }
    bans
}

#[test]
fn each_built_in_that_sometimes_solves_has_a_stand_in() {
    assert_eq!(substitutes().len(), tagged(Tag::SometimesSolver).count());
}
