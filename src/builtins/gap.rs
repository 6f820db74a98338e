//! Permutations and groups as GAP writes them.

use super::permutations::check_extent;
use crate::math::permutation::Permutation;
use crate::math::word_size::clamped;
use crate::report::{Error, Result, clean_text};
use crate::value::expected;

/// GAP breaks a long line with a backslash, even inside a number.
fn joined(text: &str) -> String {
    clean_text(text).replace("\\\n", "").trim().trim_end_matches(';').to_owned()
}

fn cycles_in(text: &str) -> Result<Permutation> {
    let malformed = || expected("cycles such as \"(1,2)(3,4)\"", &text.into());
    let mut cycles = Vec::new();
    let unclosed = text.trim().strip_suffix(')').ok_or_else(malformed)?;
    for written in unclosed.split(')') {
        let inside = written.trim().strip_prefix('(').ok_or_else(malformed)?;
        let words = inside.split(|c: char| c == ',' || c.is_whitespace());
        let mut cycle = Vec::new();
        for digits in words.filter(|digits| !digits.is_empty()) {
            let Ok(point @ 1..) = digits.parse::<u64>() else { return Err(malformed()) };
            check_extent(clamped(point))?;
            cycle.push(point as u32 - 1);
        }
        cycles.push(cycle);
    }
    Permutation::from_cycles(&cycles)
        .map_err(|twice| Error::new(format!("{} comes twice in these cycles", twice + 1)))
}

/// GAP's notation, or Rec's.
pub fn read_permutation(text: &str) -> Result<Permutation> {
    cycles_in(&joined(text))
}

fn between(text: &str, open: char, close: char) -> Option<&str> {
    text.trim().strip_prefix(open)?.strip_suffix(close)
}

/// The generators in `Group([ ... ])` or `Group( ... )`.
pub fn read_group(text: &str) -> Result<Vec<Permutation>> {
    let text = joined(text);
    if text.matches(['(', '[']).count() > text.matches([')', ']']).count() {
        return Err(Error::new("this group is cut short: a bracket is not closed"));
    }
    let Some(inside) = text.strip_prefix("Group").and_then(|rest| between(rest, '(', ')')) else {
        let wanted = "a group as GAP prints it, such as \"Group([ (1,2,3), (1,2) ])\"";
        let hint = "in GAP, `Print(Group(GeneratorsOfGroup(g)));` prints any group so";
        return Err(expected(wanted, &text.into()).hint(hint));
    };
    let inside = between(inside, '[', ']').unwrap_or(inside);
    if inside.trim().is_empty() {
        return Ok(Vec::new());
    }
    // A comma inside a cycle parts points, and any other parts generators.
    let mut is_in_cycle = false;
    let parts_generators = |character: char| {
        is_in_cycle = character == '(' || (is_in_cycle && character != ')');
        character == ',' && !is_in_cycle
    };
    inside.split(parts_generators).map(|generator| cycles_in(generator.trim())).collect()
}

pub fn permutation_text(permutation: &Permutation) -> String {
    let cycle = |points: Vec<u32>| {
        points.iter().map(|point| (point + 1).to_string()).collect::<Vec<_>>().join(",")
    };
    format!("({})", permutation.cycles().into_iter().map(cycle).collect::<Vec<_>>().join(")("))
}

pub fn group_text(generators: &[Permutation]) -> String {
    if generators.is_empty() {
        return "Group(())".to_owned();
    }
    format!("Group([ {} ])", generators.iter().map(permutation_text).collect::<Vec<_>>().join(", "))
}
