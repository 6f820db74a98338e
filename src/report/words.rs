//! Small pieces of English for messages.

use std::fmt::Display;

use crate::limits::{Progress, Unit};

/// `1 move`, `2 moves`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// `1,234,567`.
pub fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// `12 of 40 layers done`.
pub fn describe_progress(Progress { done, total, unit }: Progress) -> String {
    let of = total.map_or(String::new(), |total| format!(" of {}", grouped(total)));
    let what = match unit {
        Unit::States => "states seen",
        Unit::Branches => "branches done",
        Unit::Layers => "layers done",
        Unit::Solutions => "solutions passed",
        Unit::Curves => "elliptic curves tried",
        Unit::Relations => "relations found by the quadratic sieve",
        Unit::Parts => "parts of the count done",
        Unit::DeadEnds(None) => "dead ends met",
        Unit::DeadEnds(Some(best)) => &format!("dead ends met, and {} the best so far", best.get()),
    };
    format!("{}{of} {what}", grouped(done))
}

/// `a, b and c`, or with another last word.
pub fn listed<T: Display>(items: impl IntoIterator<Item = T>, last_word: &str) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    match items.as_slice() {
        [] => String::new(),
        [only] => only.clone(),
        [others @ .., last] => format!("{} {last_word} {last}", others.join(", ")),
    }
}

/// The candidate nearest a misspelled word, if any is near. Ties go to the first in the alphabet.
pub fn closest<T: AsRef<str>>(word: &str, candidates: impl IntoIterator<Item = T>) -> Option<T> {
    const MAX_LENGTH: usize = 64;
    let word = word.to_lowercase();
    // An edit distance takes quadratic time.
    if word.len() > MAX_LENGTH {
        return None;
    }
    let allowed = (word.chars().count() / 3).min(3);
    let mut near = Vec::new();
    for candidate in candidates {
        let text = candidate.as_ref();
        if text.len().abs_diff(word.len()) > allowed {
            continue;
        }
        let distance = strsim::damerau_levenshtein(&word, &text.to_lowercase());
        if distance <= allowed {
            near.push((distance, candidate));
        }
    }
    let (_, nearest) =
        near.into_iter().min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref())))?;
    Some(nearest)
}

pub fn did_you_mean<T: AsRef<str>>(
    word: &str,
    candidates: impl IntoIterator<Item = T>,
) -> Option<String> {
    closest(word, candidates).map(|near| format!("did you mean `{}`?", near.as_ref()))
}

/// The text with its control characters spelled out, so that a terminal shows them and does not
/// obey.
pub fn visible(text: &str) -> String {
    // Unicode's bidirectional controls, which can show a line in a misleading order.
    let reorders =
        |character| matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let mut shown = String::new();
    for character in text.chars() {
        match character {
            '\n' | '\t' => shown.push(character),
            _ if character.is_control() || reorders(character) => {
                shown.extend(character.escape_unicode())
            }
            _ => shown.push(character),
        }
    }
    shown
}

/// The first few items in words, and how many more there are.
pub fn some_of<T>(items: &[T], word: impl Fn(&T) -> String) -> String {
    const MOST: usize = 8;
    let shown = if items.len() > MOST { MOST - 1 } else { items.len() };
    let others = (shown < items.len()).then(|| format!("{} others", grouped(items.len() - shown)));
    listed(items[..shown].iter().map(word).chain(others), "and")
}

/// What is said of a number that leaves a remainder.
pub fn leaving(rest: i64, modulus: i64) -> String {
    match (modulus, rest) {
        (2, 0) => "even".to_owned(),
        (2, _) => "odd".to_owned(),
        (_, 0) => format!("a multiple of {modulus}"),
        _ => format!("{rest} more than a multiple of {modulus}"),
    }
}

/// It cannot end a comment, or give orders to a terminal.
pub fn one_line(text: &str) -> String {
    visible(&text.split_whitespace().collect::<Vec<_>>().join(" "))
}
