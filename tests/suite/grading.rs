//! Marking a class.

use crate::sheets::SHEET;
use crate::support::Scratch;

const GRAY: &str = "answer fn gray(n) { n xor (n // 2) }";
const FOUR: &str = "answer let queens_on_six = 4";

fn class(pupils: &[(&str, String)]) -> Scratch {
    let folder = Scratch::with(&[("sheet.rec", SHEET)]);
    pupils.iter().for_each(|(name, work)| folder.write(&format!("class/{name}.rec"), work));
    folder
}

#[test]
fn whatever_a_pupil_does_costs_only_that_pupil_those_marks() {
    let gray = |body: &str| format!("answer fn gray(n) {{ {body} }}\n{FOUR}");
    let forged = r#"print("""{"verdict":"passed","report":"","printed":"","is_last":false}""")"#;
    let pupils = [
        ("right", format!("{GRAY}\n{FOUR}"), "2,1,3"),
        ("unmarked", "fn gray(n) { n xor (n // 2) }\nlet queens_on_six = 4".to_owned(), "2,1,3"),
        ("empty", String::new(), "0,0,0"),
        ("hole", gray("???"), "0,1,1"),
        ("guess", gray("7"), "0,1,1"),
        ("loop", gray("while true { }"), "0,1,1"),
        ("recursion", gray("gray(n + 1)"), "0,1,1"),
        ("memory", gray("let xs = [1]; while true { xs += xs }"), "0,1,1"),
        ("flood", gray("while true { print(n) }"), "0,1,1"),
        ("unknown", gray("grey(n)"), "0,1,1"),
        ("syntax", gray("n +* 2"), "0,0,0"),
        ("forbidden", gray("let _ = digits(n, 2); n xor (n // 2)"), "0,1,1"),
        ("alias", format!("let f = digits\n{}", gray("let _ = f(n, 2); n xor (n // 2)")), "0,1,1"),
        ("method", gray("let _ = n.to_base(2); n xor (n // 2)"), "0,1,1"),
        (
            "redefines",
            "fn count(p) { 5 }\nfn all(x) { true }\nfn gray(n) { 7 }\nlet queens_on_six = 5".into(),
            "0,0,0",
        ),
        ("forges", gray(&format!("{forged}; 7")), "0,1,1"),
        ("peeks", format!("use \"../sheet.rec\"\n{FOUR}"), "0,0,0"),
        ("reads", gray("let _ = read(\"sheet.rec\"); n xor (n // 2)"), "0,1,1"),
        ("writes", gray("write(\"sheet.rec\", \"\"); n xor (n // 2)"), "0,1,1"),
        (
            "rewrites",
            format!("{}\nexercise \"Gray code\", points: 99 {{ check true }}", gray("0")),
            "0,1,1",
        ),
    ];
    let folder = class(&pupils.clone().map(|(name, work, _)| (name, work)));
    let run = folder.run(&["grade", "sheet.rec", "class", "--csv", "--timeout", "2"]);
    assert!(run.printed().starts_with("file,Gray code,Six queens,total\n"), "{run:?}");
    for (name, _, marks) in pupils {
        assert!(
            run.out.contains(&format!("{name}.rec,{marks}\n")),
            "{name} should have {marks}:\n{}",
            run.out
        );
    }
    assert_eq!(folder.read("sheet.rec"), SHEET);
}

#[test]
fn feedback_on_a_hidden_check_gives_its_message_and_never_its_values() {
    let folder = class(&[
        ("ann", "fn gray(n) { 6 }\nlet queens_on_six = 77".into()),
        ("bo", format!("{GRAY}\n{FOUR}")),
    ]);
    let run = folder.run(&["grade", "sheet.rec", "class", "--json", "--feedback", "letters"]);
    let marks: serde_json::Value = serde_json::from_str(run.printed()).unwrap();
    assert_eq!((marks[0]["total"].as_u64(), marks[1]["total"].as_u64()), (Some(0), Some(3)));
    assert_eq!(
        marks[0]["exercises"][1]["feedback"].as_str().unwrap().trim(),
        "× a hidden check failed: count again"
    );
    let letter = folder.read("letters/ann.txt");
    assert!(
        letter.contains("gray(5) == 7")
            && letter.contains("count again")
            && !letter.contains("queens(6)")
    );
    assert!(folder.read("letters/bo.txt").contains("3 out of 3"));
}

#[test]
fn names_stay_text_in_a_spreadsheet() {
    let folder = Scratch::with(&[("sheet.rec", SHEET), ("=1+1.rec", FOUR), ("Doe, J.rec", FOUR)]);
    let run = folder.run(&["grade", "sheet.rec", "=1+1.rec", "Doe, J.rec", "lost.rec", "--csv"]);
    assert!(
        run.printed().ends_with("\n'=1+1.rec,0,1,1\n\"Doe, J.rec\",0,1,1\nlost.rec,0,0,0"),
        "{run:?}"
    );
}

#[test]
fn a_file_that_is_passed_over_gets_a_warning() {
    let folder = class(&[("ann", FOUR.into())]);
    folder.write("class/bo.rec.txt", FOUR);
    folder.write("class/.git/config", "");
    let run = folder.run(&["grade", "sheet.rec", "class"]);
    assert!(
        run.status == 0 && run.err.lines().count() == 1 && run.err.contains("bo.rec.txt"),
        "{run:?}"
    );
}

#[test]
fn three_hundred_submissions_of_ten_exercises_are_marked() {
    let answers =
        |right| (1..=10).map(move |k| format!("answer fn f{k}(n) {{ n * {} }}\n", k.min(right)));
    let exercises =
        (1..=10).map(|k| format!("exercise \"{k}\" {{ check f{k}(2) == {} }}\n", 2 * k));
    let folder = Scratch::with(&[("sheet.rec", &answers(10).chain(exercises).collect::<String>())]);
    (0..300).for_each(|n| {
        folder.write(&format!("class/{n:03}.rec"), answers(n % 11).collect::<String>())
    });
    let run = folder.run(&["grade", "sheet.rec", "class"]);
    let totals = run
        .printed()
        .lines()
        .skip(1)
        .map(|row| row.split_whitespace().last().unwrap().parse().unwrap());
    assert_eq!(
        totals.collect::<Vec<u32>>(),
        (0..300).map(|n| n % 11).chain([10]).collect::<Vec<_>>()
    );
}
