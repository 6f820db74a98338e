use regex::Regex;

use super::format;
use crate::math::random::Random;
use crate::report::{Origin, Result, Sources};
use crate::stress::scripts;
use crate::syntax::parse;
use crate::syntax::tokens::{Kind, scan};

fn formatted(text: &str) -> Result<String> {
    format(&Sources::default().add(Origin::Typed, text))
}

/// The tree without its spans. It owes nothing to the formatter's own comparison.
fn tree(text: &str, spans: &Regex) -> String {
    let statements = parse(&Sources::default().add(Origin::Typed, text)).unwrap();
    spans.replace_all(&format!("{statements:?}"), "").into_owned()
}

fn comments(text: &str) -> Vec<&str> {
    let tokens = scan(text).into_iter().filter(|token| token.kind == Kind::Comment);
    tokens.map(|comment| comment.text.trim_end()).collect()
}

fn assert_faithful(text: &str, spans: &Regex) {
    let once = formatted(text).unwrap_or_else(|error| panic!("{}\n{text}", error.message));
    assert_eq!(formatted(&once).unwrap(), once);
    assert!(tree(&once, spans) == tree(text, spans), "{text}");
    assert_eq!(comments(&once), comments(text));
}

fn spans() -> Regex {
    Regex::new(r"Span \{[^}]*\}").unwrap()
}

#[test]
fn every_script_keeps_its_tree_and_comments_and_is_settled_at_once() {
    let spans = spans();
    for (_, text) in scripts::all() {
        assert_faithful(&text, &spans);
    }
}

#[test]
fn so_does_a_statement_with_spaces_lines_and_comments_thrown_in() {
    let spans = spans();
    let mut random = Random::new(1);
    let mut tried = 0;
    for (_, text) in scripts::all() {
        let source = Sources::default().add(Origin::Typed, &text);
        let statements = parse(&source).unwrap();
        for _ in 0..if statements.is_empty() { 0 } else { 12 } {
            let mut text = source.slice(statements[random.below(statements.len())].span).to_owned();
            for _ in 0..6 {
                let tokens = scan(&text);
                let at = tokens[random.below(tokens.len())].start;
                let long = format!(" # {}\n", "long ".repeat(30));
                let fillers = ["  ", "\t", "\n", "\n\n\n", " # a \"{\n", "\n# b\n\n", ";", &long];
                let changed =
                    [&text[..at], fillers[random.below(fillers.len())], &text[at..]].concat();
                if parse(&Sources::default().add(Origin::Typed, &changed)).is_ok() {
                    text = changed;
                }
            }
            assert_faithful(&text, &spans);
            tried += 1;
        }
    }
    assert!(tried > 2000);
}

#[test]
fn spaces_on_a_line_make_no_difference() {
    for (_, text) in scripts::all() {
        let mut loose = String::new();
        let mut copied = 0;
        for [before, token] in scan(&text).array_windows() {
            if before.range().end < token.start {
                loose.extend([&text[copied..token.start], " \t "]);
                copied = token.start;
            }
        }
        loose += &text[copied..];
        // The code within a string is kept as it is written, so such lines do differ.
        let code = |text: &str| {
            let text = formatted(text).unwrap();
            scan(&text)
                .iter()
                .all(|it| !it.text.starts_with('}') || it.kind != Kind::Text)
                .then_some(text)
        };
        assert_eq!(code(&loose), code(&text));
    }
}

#[test]
fn the_deepest_and_longest_code_is_formatted() {
    let spans = spans();
    for text in [
        format!("{}1{}", "f([".repeat(99), "])".repeat(99)),
        format!("{}1", "x => ".repeat(300)),
        format!("x{}", " + x".repeat(1500)),
        format!("x{}", ".f()".repeat(1500)),
        format!("[{}]", "1, ".repeat(50_000)),
    ] {
        crate::limits::ensure_stack(|| assert!(formatted(&formatted(&text).unwrap()).is_ok()));
    }
    for text in
        ["", "\n\n", "# only", "; # after", "board { / a /}", "\"{f(\n1 # c\n)}\"", "1 .f()"]
    {
        assert_faithful(text, &spans);
    }
}
