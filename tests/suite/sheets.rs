//! Testing a sheet, and making its handout.

use crate::support::Scratch;

pub const SHEET: &str = r#"# Homework.

## Write the n-th Gray code.
answer fn gray(n) { n xor (n >> 1) }

answer let queens_on_six = 4  # a number

## Secret helper.
hidden fn ones(n) { sum(digits(n, 2)) }

exercise "Gray code", points: 2, forbid: [to_base, digits] {
  hint "Compare n with n shifted right."
  check gray(5) == 7
  hidden check all(ones(gray(n) xor gray(n + 1)) == 1 for n in 0..99), "neighbors differ in one place"
}

exercise "Six queens" {
  check queens_on_six > 0
  hidden check queens_on_six == count(queens(6)), "count again"
}
"#;

const HANDOUT: &str = r#"# Homework.

## Write the n-th Gray code.
answer fn gray(n) { ??? }

answer let queens_on_six = ???  # a number

exercise "Gray code", points: 2, forbid: [to_base, digits] {
  hint "Compare n with n shifted right."
  check gray(5) == 7
}

exercise "Six queens" {
  check queens_on_six > 0
}
"#;

#[test]
fn a_handout_keeps_the_layout_and_leaks_nothing() {
    let run = Scratch::with(&[("sheet.rec", SHEET)]).run(&["handout", "sheet.rec"]);
    assert_eq!((run.out.as_str(), run.err.as_str()), (HANDOUT, ""));
}

#[test]
fn each_exercise_is_passed_failed_or_to_do() {
    let half = HANDOUT.replace("{ ??? }", "{ n }");
    let folder = Scratch::with(&[("sheet.rec", SHEET), ("half.rec", &half)]);
    assert!(
        folder
            .run(&["test", "sheet.rec"])
            .printed()
            .contains("passed  Gray code\n  passed  Six queens")
    );
    let run = folder.run(&["test", "half.rec"]);
    assert!(
        run.status == 1 && run.out.contains("FAILED  Gray code\n  to do   Six queens"),
        "{run:?}"
    );
}

#[test]
fn a_plain_run_says_that_it_skipped_the_exercises() {
    let run = Scratch::with(&[("work.rec", HANDOUT)]).run(&["work.rec"]);
    assert_eq!(
        (run.status, run.err.trim()),
        (0, "2 exercises skipped; `recre test work.rec` runs them")
    );
}

#[test]
fn a_sheet_that_is_wrong_has_no_handout() {
    for (wrong, words) in [
        (SHEET.replace("= 4", "= 5"), "own answers do not pass"),
        (SHEET.replace("check gray(5) == 7", "check ones(gray(5)) == 3"), "must be hidden too"),
        (SHEET.replace("to_base", "to_bas"), "did you mean `to_base`"),
        ("let n = 1".to_owned(), "has no exercise"),
    ] {
        let run = Scratch::with(&[("sheet.rec", &wrong)]).run(&["handout", "sheet.rec"]);
        run.reports(words);
        assert_eq!(run.out, "");
    }
}

#[test]
fn an_exercise_that_passes_with_holes_gets_a_warning() {
    let sheet = "answer let n = 1\nexercise \"Empty\" { check true }";
    let run = Scratch::with(&[("sheet.rec", sheet)]).run(&["handout", "sheet.rec"]);
    assert!(run.status == 0 && run.err.contains("\"Empty\" passes with its holes"), "{run:?}");
}
