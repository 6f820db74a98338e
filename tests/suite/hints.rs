//! A newcomer who does what each hint says gets a working program, or another report with a hint.

use rayon::prelude::*;

use crate::support::{Scratch, project};

const MAX_STEPS: usize = 20;

fn margin(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

/// The script with the code of the first report's hint put in, if that hint shows code.
fn followed(script: &str, reports: &str) -> Option<String> {
    let report = reports.split("  × ").nth(1)?;
    let (excerpt, hint) = report.split_once("  help: ")?;
    // Of two lines that are shown, the remedy is for the later one.
    let mut numbers =
        excerpt.lines().filter_map(|line| line.split_once(" │")?.0.trim().parse().ok());
    let number: usize = numbers.next_back()?;
    let lines: Vec<_> = script.lines().collect();
    let (above, [blamed, below @ ..]) = lines.split_at(number - 1) else { return None };
    let (new, replaced): (Vec<_>, _) = match hint.strip_prefix("write it like this\n") {
        Some(block) => {
            let is_in_block = |line: &&&str| {
                line.is_empty()
                    || margin(line).len() > margin(blamed).len()
                    || ["el", "end", ")"].iter().any(|word| line.trim_start().starts_with(word))
            };
            let new = block.lines().filter_map(|line| line.strip_prefix("        "));
            (new.collect(), below.iter().take_while(is_in_block).count())
        }
        None if hint.starts_with("remove") => (Vec::new(), 0),
        None => {
            let (code, _) = hint.split_once("write `")?.1.split_once('`')?;
            // A general example is not the user's own line, which would start or end the same way.
            let own = blamed.trim();
            let is_own = own.chars().next() == code.chars().next()
                || own.chars().last() == code.chars().last();
            if !is_own || code.contains("...") {
                return None;
            }
            (vec![code], 0)
        }
    };
    let mut lines: Vec<_> = above.iter().map(|line| line.to_string()).collect();
    lines.extend(new.iter().map(|line| format!("{}{line}", margin(blamed))));
    lines.extend(below[replaced..].iter().map(|line| line.to_string()));
    Some(lines.join("\n"))
}

/// Whether following the hints leads to a script that runs. If not, they must end in advice.
fn comes_to_run(title: &str, script: &str) -> bool {
    let mut script = script.to_owned();
    for _ in 0..MAX_STEPS {
        let run =
            Scratch::with(&[("a.rec", &script)]).answer(&["--timeout", "20", "a.rec"], "42\n");
        // A comparison that has been made a `check` runs, even if it is false.
        if run.status == 0 || run.err.contains("check failed") {
            return true;
        }
        assert!(run.err.contains("help: "), "{title} comes to a report with no hint:\n{}", run.err);
        match followed(&script, &run.err) {
            Some(next) => script = next,
            None => return false,
        }
    }
    panic!("the hints for {title} go round in a circle:\n{script}");
}

#[test]
fn following_the_hints_never_comes_to_a_dead_end() {
    let files = ["tests/reports/pupils.txt", "tests/reports/python.txt"];
    let text =
        files.map(|file| format!("\n{}", std::fs::read_to_string(project(file)).unwrap())).concat();
    let cases: Vec<_> = text.split("\n=== ").skip(1).collect();
    let runs = |case: &&&str| {
        let (title, rest) = case.split_once('\n').unwrap();
        comes_to_run(title, rest.split_once("\n---\n").unwrap().0)
    };
    let running = cases.par_iter().filter(runs).count();
    assert!(running * 3 >= cases.len() * 2, "only {running} of {} come to run", cases.len());
}

#[test]
fn a_file_that_ends_in_a_value_runs_with_a_note() {
    let cases = [
        ("fn greet() { print(1) }\ngreet", "a.rec:2: a function runs only when it is called"),
        ("let n = 6\nn * 7", "`print(n * 7)` shows it"),
    ];
    for (script, note) in cases {
        let run = Scratch::with(&[("a.rec", script)]).run(&["a.rec"]);
        assert!(run.printed().is_empty() && run.err.contains(note), "{run:?}");
    }
}

#[test]
fn input_that_has_been_made_a_number_gets_no_note() {
    let script = "let n = input()\nn = int(n)\nprint(n == 42, n * 2, max(1,100))";
    let run = Scratch::with(&[("a.rec", script)]).answer(&["a.rec"], "42\n");
    assert_eq!((run.printed(), &*run.err), ("true 84 100", ""));
}
