//! The call that is being typed, and the parameters in a function's heading.

use std::ops::Range;

use crate::syntax::tokens::{Kind, Token, scan};

/// A call whose `(` is still open.
pub struct OpenCall<'a> {
    pub function: &'a str,
    /// Whether the last argument so far has no bracket of its own open.
    pub is_innermost: bool,
    is_method: bool,
    /// How many arguments are before that one, and the name that it has been given.
    position: usize,
    argument_name: Option<&'a str>,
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
        let arguments: Vec<_> = inside.split(|&text| text == ",").collect();
        Some(Self {
            function: tokens[bracket - 1].text,
            is_innermost: open.last() == Some(&bracket),
            is_method: text_before(bracket, 2) == Some("."),
            position: arguments.len() - 1,
            argument_name: if let [.., [name, ":", ..]] = arguments[..] {
                Some(name)
            } else {
                None
            },
        })
    }

    /// The place among `parameters(heading)` of the one that is being given.
    pub fn active_parameter(&self, heading: &str) -> Option<usize> {
        let parameters = parameters(heading);
        if self.argument_name.is_some() {
            return parameters.iter().position(|it| it.name == self.argument_name);
        }
        // In `xs.push(item)`, unlike `map(items, f)`, the receiver is not among them.
        let skipped = usize::from(self.is_method && heading.starts_with(self.function));
        let position = self.position + skipped;
        let takes_rest = |it: &Parameter| heading[it.range.clone()].ends_with("...");
        let rest = parameters.iter().position(takes_rest).unwrap_or(position);
        Some(position.min(rest)).filter(|&place| place < parameters.len())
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
