//! What an editor learns of scripts that are whole, and of ones that are cut or garbled.

use std::path::Path;

use super::scripts;
use crate::builtins::library;
use crate::math::random::Random;
use crate::report::{Error, Result, line_around};
use crate::resolve::{Inspection, Meaning};
use crate::syntax::tokens::{Kind, scan};

fn read(path: &Path) -> Result<String> {
    std::fs::read_to_string(path).map_err(|error| Error::new(error.to_string()))
}

/// Renaming relies on this: a mention is the very name, and no two are in one place.
fn assert_mentions_are_names(inspection: &Inspection) {
    let script = &inspection.script;
    for [one, next] in script.index.mentions.array_windows() {
        assert!(one.span.end <= next.span.start, "{}", script.source.text);
    }
    for mention in &script.index.mentions {
        if let Meaning::Own(id) = mention.meaning {
            assert_eq!(script.source.slice(mention.span), &*inspection.symbols[id].name.text);
        }
    }
}

#[test]
fn a_working_script_has_no_mistake_and_each_name_is_visible_where_it_is_used() {
    let library = library();
    for (path, text) in scripts::all() {
        let inspection = Inspection::of(&path, &text, &library, &read);
        let script = &inspection.script;
        let messages: Vec<_> = script.mistakes.iter().map(|error| &error.message).collect();
        assert!(messages.is_empty(), "{}: {messages:?}", path.display());
        assert_mentions_are_names(&inspection);
        for mention in script.index.mentions.iter().step_by(7) {
            let Meaning::Own(id) = mention.meaning else { continue };
            let is_argument_name = text[mention.span.range().end..].starts_with(':');
            if mention.span != inspection.symbols[id].name.span && !is_argument_name {
                let visible = inspection.visible_at(mention.span.range().start);
                assert!(visible.contains(&id), "{}: {:?}", path.display(), mention.span);
            }
        }
    }
}

#[test]
fn a_garbled_script_is_still_inspected() {
    let library = library();
    let mut random = Random::new(1);
    let mut kept = 0;
    let mut all = 0;
    for (path, text) in scripts::all().into_iter().filter(|(_, text)| text.len() < 4000) {
        let tokens = scan(&text);
        let whole = Inspection::of(&path, &text, &library, &read).script.index.mentions;
        for _ in 0..8 {
            let token = &tokens[random.below(tokens.len())];
            let line = line_around(&text, token.start);
            let end = [token.range().end, line.end][random.below(2)];
            let stray = ["", "", "(", ")", "{", "}", "\"", "é.", "let ", "fn f("][random.below(10)];
            let garbled = [&text[..token.start], stray, &text[end..]].concat();
            let inspection = Inspection::of(&path, &garbled, &library, &read);
            assert_mentions_are_names(&inspection);
            inspection.mention_at(token.start);
            for correction in inspection.script.mistakes.iter().flat_map(|it| &it.corrections) {
                assert!(garbled.get(correction.span.range()).is_some(), "{garbled}");
            }
            if token.kind != Kind::Comment {
                let line = line_around(&garbled, token.start);
                let mentions = inspection.script.index.mentions.iter();
                kept += mentions.filter(|it| !line.contains(&it.span.range().start)).count();
                all += whole.iter().filter(|it| !line.contains(&it.span.range().start)).count();
            }
        }
    }
    assert!(kept * 100 > all * 95, "only {kept} of the {all} names on other lines are known");
}

#[test]
fn the_corrections_of_a_report_mend_its_mistake() {
    let library = library();
    let inspect = |text: &str| Inspection::of(Path::new("a.rec"), text, &library, &read).script;
    let mut corrected = 0;
    for file in ["pupils.txt", "python.txt"] {
        let cases = read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/reports").join(file));
        for case in cases.unwrap().split("\n=== ") {
            let text = case.split_once('\n').unwrap().1.split("\n---\n").next().unwrap();
            let before = inspect(text);
            let Some(error) = before.mistakes.first() else { continue };
            for correction in &error.corrections {
                let mut text = before.source.text.clone();
                text.replace_range(correction.span.range(), &correction.code);
                let is_same = |it: &Error| it.message == error.message && it.span == error.span;
                assert!(!inspect(&text).mistakes.iter().any(is_same), "{text}");
                corrected += 1;
            }
        }
    }
    assert!(corrected > 100, "{corrected}");
}
