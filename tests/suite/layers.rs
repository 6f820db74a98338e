//! Each layer uses only those below it.

use crate::support::{files, project};

const LAYERS: [&[&str]; 15] = [
    &["limits"],
    &["math"],
    &["kernels"],
    &["report"],
    &["syntax"],
    &["value"],
    &["render"],
    &["resolve"],
    &["interp"],
    &["rules"],
    &["puzzles"],
    &["play"],
    &["builtins"],
    &["marking", "prompt"],
    &["cli", "browser"],
];

#[test]
fn no_layer_names_one_above_it() {
    for (level, layer) in LAYERS.iter().enumerate() {
        for file in layer.iter().flat_map(|folder| files(&project("src").join(folder), "rs")) {
            let text = std::fs::read_to_string(&file).unwrap();
            for above in LAYERS[level + 1..].iter().copied().flatten() {
                assert!(
                    !text.contains(&format!("crate::{above}")),
                    "{} uses {above}",
                    file.display()
                );
            }
        }
    }
}
