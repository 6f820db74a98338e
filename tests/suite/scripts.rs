//! Every script of checks passes.

use rayon::prelude::*;

use crate::support::{files, project, run_in};

fn all_pass(folder: &str) {
    let failure = |path: &std::path::PathBuf| {
        let scratch = tempfile::tempdir().unwrap();
        let run =
            run_in(scratch.path(), &["test", "--timeout", "240", path.to_str().unwrap()], b"");
        (run.status != 0 || run.out.contains("\n0 passed"))
            .then(|| format!("{}\n{}{}", path.display(), run.err, run.out))
    };
    let failures: Vec<_> = files(&project(folder), "rec").par_iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn acceptance() {
    all_pass("tests/acceptance");
}

#[test]
fn scripts() {
    all_pass("tests/scripts");
}

#[test]
fn examples() {
    all_pass("examples");
}
