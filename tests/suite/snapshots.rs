//! What users see, kept whole so that a review sees it too.

use crate::support::{files, project, run, run_in, snapshot};

fn with_fresh_output(case: &str) -> String {
    let (head, _) = case
        .split_once("\n---\n")
        .unwrap_or_else(|| panic!("this case has no `---` line:\n{case}"));
    let (title, script) = head.split_once('\n').unwrap();
    let run = run_in(&project("tests/reports"), &["--timeout", "60"], script.as_bytes());
    assert_eq!(run.status, i32::from(run.err.contains('×')), "{title}: {run:?}");
    let lines: Vec<_> = run.out.lines().chain(run.err.lines()).map(str::trim_end).collect();
    format!("=== {head}\n---\n{}\n", lines.join("\n"))
}

#[test]
fn reports() {
    let failure = |path: &std::path::PathBuf| {
        let text = format!("\n{}\n", std::fs::read_to_string(path).unwrap());
        let cases: Vec<_> = text
            .split("\n=== ")
            .skip(1)
            .map(|case| with_fresh_output(&format!("{case}\n")))
            .collect();
        snapshot(path, &cases.join("\n")).err()
    };
    let failures: Vec<_> =
        files(&project("tests/reports"), "txt").iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn the_reference_is_current() {
    snapshot(&project("docs/reference.md"), &run(&["doc", "--markdown"]).out)
        .unwrap_or_else(|failure| panic!("{failure}"));
}
