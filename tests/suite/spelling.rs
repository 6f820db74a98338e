//! The project spells the American way, as the names of its built-ins do.

use crate::support::{files_within, project};

const BRITISH: [&str; 16] = [
    "colour",
    "neighbour",
    "behaviour",
    "favour",
    "centre",
    "litre",
    "chequer",
    "licence",
    "labelled",
    "modelling",
    "cancelled",
    "recognis",
    "optimise",
    "memoise",
    "analyse",
    "spelt",
];

/// Words that a user may type: in a search of the manual, and as a unit after a number.
const USERS_WORDS: [&str; 2] = ["color colour", "liters litres"];

#[test]
fn nothing_is_spelled_the_british_way() {
    let folders = ["docs", "examples", "grammar", "src", "stdlib", "web/src"];
    let files = folders.iter().flat_map(|folder| files_within(&project(folder)));
    let files =
        files.filter(|file| !file.ends_with("package-lock.json") && !file.ends_with("rec.vsix"));
    for file in files.chain(["README.md", "CHANGELOG.md"].map(project)) {
        let text = std::fs::read_to_string(&file).unwrap().to_lowercase();
        let text = USERS_WORDS.iter().fold(text, |text, words| text.replace(words, ""));
        let found = BRITISH.iter().find(|word| text.contains(*word));
        assert_eq!(found, None, "in {}", file.display());
    }
}
