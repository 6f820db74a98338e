//! The call that is being typed, and the parameters in a function's heading.

use std::ops::Range;

use crate::syntax::tokens::{Kind, Token, scan};

/// A call whose `(` is still open.
pub struct OpenCall<'a> {
    pub function: &'a str,
    /// Whether the last argument so far has no bracket of its own open.
    pub is_innermost: bool,
    is_method: bool,
    /// The name of each argument so far, if it has one.
    arguments: Vec<Option<&'a str>>,
}

pub struct Parameter<'a> {
    /// `None` for a pattern.
    pub name: Option<&'a str>,
    /// In the heading, with its default value or its marks.
    pub range: Range<usize>,
}

impl<'a> OpenCall<'a> {
    /// The innermost at the end of the tokens.
    pub fn at_end(tokens: &[Token<'a>]) -> Option<Self> {
        let mut open = Vec::new();
        for (place, token) in tokens.iter().enumerate() {
            match token.kind {
                Kind::Open => open.push(place),
                Kind::Close => _ = open.pop(),
                _ => {}
            }
        }
        let text_before = |place: usize, by: usize| Some(tokens[place.checked_sub(by)?].text);
        let is_call = |&place: &usize| {
            tokens[place].text == "("
                && tokens[..place].last().is_some_and(|name| name.kind == Kind::Name)
                && text_before(place, 2) != Some("fn")
        };
        let bracket = open.iter().copied().rfind(is_call)?;
        let depth = tokens[bracket].depth + 1;
        let inside = tokens[bracket + 1..].iter().filter(|it| it.depth == depth && it.is_code());
        let inside: Vec<_> = inside.map(|token| token.text).collect();
        let name =
            |argument: &[&'a str]| if let [name, ":", ..] = argument { Some(*name) } else { None };
        Some(Self {
            function: tokens[bracket - 1].text,
            is_innermost: open.last() == Some(&bracket),
            is_method: text_before(bracket, 2) == Some("."),
            arguments: inside.split(|&text| text == ",").map(name).collect(),
        })
    }

    /// How many parameters have been given by position, before the last argument.
    fn position(&self, heading: &str) -> usize {
        // In `xs.push(item)`, unlike `map(items, f)`, the receiver is not among them.
        let receiver = usize::from(self.is_method && heading.starts_with(self.function));
        receiver + self.arguments.iter().rev().skip(1).filter(|name| name.is_none()).count()
    }

    /// The place among `parameters(heading)` of the one that is being given.
    pub fn active_parameter(&self, heading: &str) -> Option<usize> {
        let parameters = parameters(heading);
        if let Some(name @ Some(_)) = self.arguments.last() {
            return parameters.iter().position(|it| it.name == *name);
        }
        let position = self.position(heading);
        let rest = parameters.iter().position(|it| it.is_rest(heading)).unwrap_or(position);
        Some(position.min(rest)).filter(|&place| place < parameters.len())
    }

    /// The parameters that can still be given by name.
    pub fn names_left<'h>(&self, heading: &'h str) -> Vec<&'h str> {
        let position = self.position(heading);
        let mut names = Vec::new();
        for (place, parameter) in parameters(heading).into_iter().enumerate() {
            let is_only_named = heading[parameter.range.clone()].ends_with(':');
            let is_given =
                (place < position && !is_only_named) || self.arguments.contains(&parameter.name);
            if !is_given && !parameter.is_rest(heading) {
                names.extend(parameter.name);
            }
        }
        names
    }
}

impl Parameter<'_> {
    fn is_rest(&self, heading: &str) -> bool {
        heading[self.range.clone()].ends_with("...")
    }
}

pub fn parameters(heading: &str) -> Vec<Parameter<'_>> {
    let mut tokens = scan(heading);
    tokens.retain(|token| token.depth > 0 && token.is_code());
    let mut parameters = Vec::new();
    for written in tokens.split(|token| token.depth == 1 && token.text == ",") {
        let (Some(first), Some(last)) = (written.first(), written.last()) else { continue };
        let name = (first.kind != Kind::Open).then_some(first.text);
        parameters.push(Parameter { name, range: first.start..last.range().end });
    }
    parameters
}

#[test]
fn the_active_parameter_goes_by_place_or_by_name() {
    let active = |typed, heading| OpenCall::at_end(&scan(typed))?.active_parameter(heading);
    assert_eq!(active("f(", "f(a, b = [1, 2], c:)"), Some(0));
    assert_eq!(active("f(g(1, 2), [3, (4", "f(a, b = [1, 2], c:)"), Some(1));
    assert_eq!(active("f(c: 1", "f(a, b = [1, 2], c:)"), Some(2));
    assert_eq!(active("x.f(", "f(a, b)"), Some(1));
    assert_eq!(active("x.push(", "xs.push(item)"), Some(0));
    assert_eq!(active("f(1, 2, 3", "f(a, more..., end:)"), Some(1));
    assert_eq!(active("f(1, 2", "f(a)"), None);
    assert_eq!(active("fn f(", "f(a)"), None);
}

#[test]
fn a_parameter_that_has_been_given_is_not_offered() {
    let left = |typed, heading| OpenCall::at_end(&scan(typed)).unwrap().names_left(heading);
    assert_eq!(left("f(1, c: 2, ", "f(a, b?, c:, d:)"), ["b", "d"]);
    assert_eq!(left("f(1, 2, ", "f(values..., end:)"), ["end"]);
}
