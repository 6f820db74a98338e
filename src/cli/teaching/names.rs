//! People's names: as words to compare, as a line of text, and as the name of a file.

use rustc_hash::FxHashSet;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// In small letters and without accents, so that `Émile O'Neil` and `emile_oneil` have the same.
pub fn words(text: &str) -> Vec<String> {
    let is_accent = |c: &char| ('\u{300}'..='\u{36f}').contains(c);
    let is_apostrophe = |c: &char| ['\'', '’'].contains(c);
    let letters = text.nfkd().filter(|c| !is_accent(c) && !is_apostrophe(c));
    let plain = letters.nfc().collect::<String>().to_lowercase();
    let words = plain.split(|c: char| !c.is_alphanumeric() && !is_combining_mark(c));
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// Whether one name, as its `words`, has all the words of another, and more.
pub fn is_part_of(short: &[String], long: &[String]) -> bool {
    short.len() < long.len() && short.iter().all(|word| long.contains(word))
}

/// Only letters, digits and hyphens, so it stays in its folder on every system.
pub fn file_stem(name: &str) -> String {
    const MOST_BYTES: usize = 100;
    let whole = words(name).join("-");
    let stem = whole[..whole.floor_char_boundary(MOST_BYTES)].trim_end_matches('-');
    // Windows keeps these names for devices, whatever their ending.
    let device = stem.trim_end_matches(|c: char| c.is_ascii_digit());
    match device {
        _ if stem.is_empty() => "pupil".to_owned(),
        "con" | "prn" | "aux" | "nul" | "com" | "lpt" => format!("pupil-{stem}"),
        _ => stem.to_owned(),
    }
}

/// The stem, with a number after it if it is taken. It is taken from then on.
pub fn unused(stem: &str, taken: &mut FxHashSet<String>) -> String {
    let mut name = stem.to_owned();
    let mut copy = 1;
    // Some file systems do not tell capitals from small letters.
    while !taken.insert(name.to_lowercase()) {
        copy += 1;
        name = format!("{stem}-{copy}");
    }
    name
}
