//! One pupil's marks as `results.json`, by Gradescope's "Autograder Specifications".

use serde_json::{Value, json};

use super::results::{Question, Results, Score};
use crate::marking::Verdict;
use crate::report::listed;

fn document(score: Value, output: &str, tests: Vec<Value>) -> String {
    let results = json!({
        "score": score,
        "output": output,
        // By default the top-level output is read as HTML, and it may quote a pupil's file name.
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        // What goes to stderr is for the teacher.
        "stdout_visibility": "hidden",
        "tests": tests,
    });
    format!("{results:#}\n")
}

/// Without a score, Gradescope would tell the pupil only that the autograder failed.
pub fn unmarked(cause: &str) -> String {
    document(json!(0), &format!("This could not be marked: {cause}."), Vec::new())
}

fn test((number, (question, score)): (usize, (&Question, &Score))) -> Value {
    json!({
        "name": question.title,
        "number": number.to_string(),
        "score": question.earned(score).to_json(),
        "max_score": question.points.to_json(),
        "status": if score.verdict == Verdict::Passed { "passed" } else { "failed" },
        "output": score.report,
        "visibility": if question.is_hidden { "after_published" } else { "visible" },
    })
}

/// The error is why there is no one file to give marks for.
pub fn results_json(results: &Results) -> Result<String, String> {
    let files: Vec<_> = results.entries.iter().filter(|entry| entry.file.is_some()).collect();
    let marked = files.iter().filter_map(|entry| Some((entry, entry.work.as_ref().ok()?)));
    match marked.collect::<Vec<_>>()[..] {
        [(entry, scores)] => {
            let tests = (1..).zip(results.questions.iter().zip(scores)).map(test).collect();
            let output = format!("Marked: {}", results.title(entry));
            Ok(document(results.total(scores).to_json().into(), &output, tests))
        }
        [] => {
            let causes = files.iter().filter_map(|entry| entry.work.as_ref().err());
            Ok(unmarked(&listed(causes, "and")))
        }
        ref several => {
            let names = listed(several.iter().map(|(entry, _)| entry.file_name()), "and");
            Err(format!("Gradescope marks one file at a time, and there are {names}"))
        }
    }
}
