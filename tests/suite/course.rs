//! The built-in course, and `recre learn`.

use rayon::prelude::*;

use crate::sheets::SHEET;
use crate::support::{Scratch, files, project, run};

/// That each passes as answered is tested with the other examples.
#[test]
fn every_exercise_is_to_do_as_handed_out_and_has_a_hint() {
    files(&project("examples/course"), "rec").par_iter().for_each(|sheet| {
        let handout = run(&["handout", sheet.to_str().unwrap()]);
        assert!(
            handout.err.is_empty() && handout.out.contains("  hint "),
            "{}: {handout:?}",
            sheet.display()
        );
        let run = Scratch::with(&[("work.rec", &handout.out)]).run(&["test", "work.rec"]);
        let is_to_do = run.out.contains("work.rec: to do") && !run.out.contains("  passed  ");
        assert!(run.status == 1 && run.err.is_empty() && is_to_do, "{}: {run:?}", sheet.display());
    });
}

#[test]
fn learn_writes_the_course_anywhere_and_never_overwrites_work() {
    let folder = Scratch::with(&[]);
    assert!(folder.answer(&["learn"], "q\n").printed().contains("to do   Grains"));
    let written = files(&folder.path().join("rec-course"), "rec");
    assert_eq!(written.len(), files(&project("examples/course"), "rec").len());

    let work = folder.read("rec-course/01_numbers.rec").replace("= ???", "= 2^64 // 2");
    assert!(!work.contains("hint \"") && !work.contains("hidden"));
    folder.write("rec-course/01_numbers.rec", &work);
    assert!(folder.answer(&["learn"], "q\n").printed().contains("let grains = 2^63"));
    assert!(folder.answer(&["learn"], "q\n").printed().contains("Lesson 2 of"));
    assert_eq!(folder.read("rec-course/01_numbers.rec"), work);
}

#[test]
fn hints_come_one_at_a_time() {
    let folder = Scratch::with(&[]);
    let first = folder.answer(&["learn"], "h\n");
    assert!(first.printed().contains("Hint 1 of") && !first.out.contains("Hint 2 of"));
    assert!(folder.answer(&["learn"], "h\n").printed().contains("Hint 2 of"));
}

#[test]
fn learn_runs_a_teachers_own_sheets() {
    let folder = Scratch::with(&[("term/gray.rec", SHEET)]);
    assert!(
        folder
            .answer(&["learn", "mine", "--sheets", "term"], "")
            .printed()
            .contains("Lesson 1 of 1")
    );
    folder.write("mine/gray.rec", "fn gray(n) { n xor (n // 2) }\nlet queens_on_six = 4");
    assert!(folder.answer(&["learn", "mine"], "n\n").printed().ends_with("Well done!"));
    assert!(folder.answer(&["learn", "term"], "").printed().contains("to do   Gray code"));
    assert_eq!(folder.read("term/gray.rec"), SHEET);
}

/// Every later release must open this record whole.
#[test]
fn progress_in_format_1_opens() {
    let record = r#"{"version": 1, "sheets": null, "current": "01_numbers.rec", "passed": ["01_numbers.rec"],
        "hints": {"01_numbers.rec: Grains on the last square": 1}}"#;
    let folder = Scratch::with(&[("rec-course/progress.json", record)]);
    let run = folder.answer(&["learn"], "l\n1\nh\n");
    assert!(
        ["Lesson 2 of", "1  passed  01_numbers", "Hint 2 of"]
            .iter()
            .all(|words| run.out.contains(words)),
        "{run:?}"
    );

    folder.write("rec-course/progress.json", record.replace("\"version\": 1", "\"version\": 99"));
    folder.run(&["learn"]).reports("later release");
}
