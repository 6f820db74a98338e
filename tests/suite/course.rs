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

/// The course ended at lesson 43 when format 1 was first written.
#[test]
fn a_learner_who_had_finished_is_led_on_to_new_lessons_and_keeps_everything() {
    const FIRST_COURSE: &str = "numbers division functions conditions for while lists \
        comprehensions strings sets maps recursion passing_functions the_ferry jealous_husbands \
        breadth_first graphs odd_vertices referee boards ariadne attacks trying_everything \
        backtracking symmetry jumps invariants binary weights mersenne rings remembering gray_code \
        permutations parity knight warnsdorff domino_chains covering jugs rules games \
        frogs_and_toads";
    let names =
        (1..).zip(FIRST_COURSE.split(' ')).map(|(number, name)| format!("{number:02}_{name}.rec"));
    let names: Vec<_> = names.collect();
    let record = serde_json::json!({
        "version": 1,
        "sheets": null,
        "current": "43_frogs_and_toads.rec",
        "passed": names,
        "hints": {
            "41_rules.rec: A magic triangle": 2,
            "43_frogs_and_toads.rec: Frogs and toads": 1,
        },
    });
    let folder = Scratch::with(&[("rec-course/progress.json", &record.to_string())]);
    for name in &names {
        folder.write(&format!("rec-course/{name}"), format!("# my own {name}"));
    }

    let run = folder.answer(&["learn"], "l\nq\n");
    assert!(run.printed().contains("Lesson 44 of"), "{run:?}");
    assert!(run.out.contains("44  to do   44_a_board_of_rules.rec"), "{run:?}");
    assert!(folder.read("rec-course/50_games_of_chance.rec").contains("???"));
    for name in &names {
        assert!(run.out.contains(&format!("passed  {name}")), "{name}: {run:?}");
        assert_eq!(folder.read(&format!("rec-course/{name}")), format!("# my own {name}"));
    }
    let stored: serde_json::Value =
        serde_json::from_str(&folder.read("rec-course/progress.json")).unwrap();
    for field in ["version", "passed", "hints"] {
        assert_eq!(stored[field], record[field]);
    }
}

/// Each is a lesson, a piece of its model answer, and what a learner might write in its place.
const WRONG_ANSWERS: [(&str, &str, &str); 21] = [
    ("44_a_board_of_rules", "b => all(columns(b), all_different),", ""),
    ("44_a_board_of_rules", "b[small] < b[large]", "b[small] > b[large]"),
    ("44_a_board_of_rules", "assign(start,", "assign(board(start.width),"),
    ("44_a_board_of_rules", "assign(start, values: 1..start.width", "assign(start, values: 1..3"),
    ("45_what_must_be", "== mines", "<= mines"),
    ("45_what_must_be", "in items(forced(field))", "in items(solve(field))"),
    (
        "45_what_must_be",
        "{letter for [letter, mine] in items(forced(field)) if mine == 0}",
        "{\"c\"}",
    ),
    ("46_the_best_choice", "minimize: v", "maximize: v"),
    ("46_the_best_choice", "== price", ">= price"),
    ("46_the_best_choice", "0..price // stamp", "0..9"),
    ("47_guessing_a_formula", "sum((n - size + 1)^2 for size in 1..n)", "9 * n - 13"),
    ("47_guessing_a_formula", "and found.next[1..3] == map(terms + 1..terms + 3, f)", ""),
    (
        "47_guessing_a_formula",
        "next[1..3] == map(terms + 1..terms + 3, f)",
        "next[1] == f(terms + 1)",
    ),
    ("48_plotting", "2..n // 2", "2..n"),
    ("48_plotting", "[[n, ways(n)] for n in 4..last by 2]", "[[4, 1], [6, 1], [8, 1], [10, 2]]"),
    ("48_plotting", "upper_band = 3", "upper_band = 5"),
    ("49_rolling_dice", "random(1..6) + random(1..6) + random(1..6)", "random(3..18)"),
    ("49_rolling_dice", "random(1..6) + random(1..6) + random(1..6)", "10"),
    ("49_rolling_dice", "sum(dice) == total", "sum(dice) <= total"),
    ("50_games_of_chance", "else { square }", "else { last }"),
    ("50_games_of_chance", "return []", "return [0]"),
];

#[test]
fn likely_wrong_answers_fail_a_check() {
    WRONG_ANSWERS.par_iter().for_each(|(lesson, right, wrong)| {
        let sheet = std::fs::read_to_string(project(&format!("examples/course/{lesson}.rec")));
        let sheet = sheet.unwrap();
        assert_eq!(sheet.matches(right).count(), 1, "{lesson}: {right}");
        let folder = Scratch::with(&[("work.rec", &sheet.replace(right, wrong))]);
        let run = folder.run(&["test", "work.rec"]);
        let has_failed = run.status == 1 && run.out.contains("  FAILED  ");
        assert!(has_failed, "{lesson} with `{wrong}`: {run:?}");
    });
}
