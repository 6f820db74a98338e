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

/// The manual's search answers to this too.
const SEARCH_WORDS: &str = "color colour";

#[test]
fn nothing_is_spelled_the_british_way() {
    let folders = ["docs", "examples", "grammar", "src", "stdlib"];
    let files = folders.iter().flat_map(|folder| files_within(&project(folder)));
    for file in files.chain(["README.md", "CHANGELOG.md"].map(project)) {
        let text = std::fs::read_to_string(&file).unwrap().to_lowercase().replace(SEARCH_WORDS, "");
        let found = BRITISH.iter().find(|word| text.contains(*word));
        assert_eq!(found, None, "in {}", file.display());
    }
}
