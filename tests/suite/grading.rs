//! Marking a class.

use crate::sheets::SHEET;
use crate::support::Scratch;
use std::io::Write;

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
        ("unknown", gray("gray(n)"), "0,1,1"),
        ("syntax", gray("n +* 2"), "0,1,1"),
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
        run.printed().ends_with("\n'=1+1.rec,0,1,1\n\"Doe, J.rec\",0,1,1\nlost.rec,,,"),
        "{run:?}"
    );
}

#[test]
fn a_formula_stays_text_wherever_a_spreadsheet_would_split_the_name() {
    let folder = class(&[("a;=1", FOUR.into()), ("＝2", FOUR.into())]);
    let run = crate::support::run_in(
        &folder.path().join("class"),
        &["grade", "../sheet.rec", "a;=1.rec", "＝2.rec", "--csv"],
        b"",
    );
    assert!(run.printed().starts_with("\u{feff}file,"), "{run:?}");
    assert!(run.out.contains("a;'=1.rec") && run.out.contains("\n'＝2.rec"), "{run:?}");
}

#[test]
fn work_is_found_among_litter_and_what_cannot_be_read_gets_no_marks() {
    let folder = class(&[("ann", FOUR.into())]);
    let utf16: Vec<_> =
        format!("\u{feff}{FOUR}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    folder.write("class/bo.rec.txt", FOUR);
    folder.write("class/cy.REC", utf16);
    folder.write("class/di.rec", b"# \xe9t\xe9\nlet queens_on_six = 4");
    folder.write("class/ed.docx", "PK");
    for litter in [".git/config", ".DS_Store", "._ann.rec", "__MACOSX/ann.rec", "ann.rec~"] {
        folder.write(&format!("class/{litter}"), "\0");
    }
    let file = std::fs::File::create(folder.path().join("class/late.zip")).unwrap();
    let mut archive = zip::ZipWriter::new(file);
    for name in ["../fay.rec", "__MACOSX/._fay.rec"] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(FOUR.as_bytes()).unwrap();
    }
    archive.finish().unwrap();

    let run = folder.run(&["grade", "sheet.rec", "class", "--csv"]);
    let rows = [
        "ann.rec,0,1,1",
        "bo.rec.txt,0,1,1",
        "cy.REC,0,1,1",
        "di.rec,,,",
        "ed.docx,,,",
        "late.zip/fay.rec,0,1,1",
    ];
    assert_eq!(
        run.printed().lines().skip(1).collect::<Vec<_>>(),
        rows.map(|row| format!("class/{row}"))
    );
    assert!(
        run.err.matches("is set aside").count() == 2 && run.err.contains("Windows-1252"),
        "{run:?}"
    );
}

#[test]
fn letters_replace_only_letters() {
    let folder = class(&[("ann", FOUR.into())]);
    let grade = || folder.run(&["grade", "sheet.rec", "class", "--csv", "--feedback", "class"]);
    assert_eq!(grade().printed(), grade().printed());
    folder.write("class/ann.txt", FOUR);
    grade().reports("not a letter");
    assert_eq!(folder.read("class/ann.txt"), FOUR);
}

/// The letter to one pupil.
fn letter(sheet: &str, work: &str) -> String {
    let folder = Scratch::with(&[("sheet.rec", sheet), ("pupil.rec", work)]);
    folder.run(&["grade", "sheet.rec", "pupil.rec", "--feedback", "letters"]).printed();
    folder.read("letters/pupil.txt")
}

#[test]
fn a_letter_shows_the_pupils_lines_and_nothing_secret() {
    let sheet = "answer fn f(n) { n + 4242 }\nexercise \"F\" {\n  hidden check f(7171) > 0\n  check f(1) > 5\n  hidden check f(7272) > 0\n}";
    let handout = "exercise \"F\" {\n  check f(1) > 5\n}";
    for body in ["1", "n // 0", "error(\"{n}\")", "[1][n]", "n +* 1", "\"a\""] {
        let letter = letter(sheet, &format!("\n\n\nfn f(n) {{ {body} }}\n{handout}"));
        assert!(letter.contains("0 out of 1"), "{letter}");
        for secret in ["4242", "7171", "7272", "sheet.rec"] {
            assert!(!letter.contains(secret), "{letter}");
        }
    }
    assert!(letter(sheet, &format!("\n\n\nfn f(n) {{ 1 }}\n{handout}")).contains("pupil.rec:6:"));
}

#[test]
fn forbid_covers_every_way_to_the_solver() {
    let sheet = |forbidden: &str| {
        format!("answer let n = 2\nexercise \"N\", forbid: [{forbidden}] {{ check n == 2 }}")
    };
    for (forbidden, work, marks) in [
        ("count", "len(solutions(queens(4)))", 0),
        ("solutions", "count(queens(4))", 0),
        ("solve", "len(list(solutions(queens(4))))", 0),
        ("solve", "let _ = explain(queens(4)); 2", 0),
        ("queens", "count(place(queen, 4, 4))", 0),
        ("solve", "count([1, 2])", 1),
    ] {
        let letter = letter(&sheet(forbidden), &format!("fn work() {{ {work} }}\nlet n = work()"));
        assert!(letter.starts_with(&format!("pupil.rec: {marks} out of 1")), "{work}: {letter}");
    }
}

#[test]
fn a_random_given_is_drawn_once_and_decimal_points_add_up() {
    let work = "let given = random(1..10^12)\nanswer let twice = 2 * given\n";
    let exercise = |points| {
        format!("exercise \"{points}\", points: {points} {{ check twice == 2 * given }}\n")
    };
    let sheet = format!("{work}{}{}", exercise("0.1"), exercise("0.2"));
    assert!(letter(&sheet, work).starts_with("pupil.rec: 0.3 out of 0.3\n"));
}

#[test]
fn a_handout_cannot_mark_and_never_passes_what_it_cannot_check() {
    let sheet = "answer let n = 2\nexercise \"N\" { hidden check n == 2 }\n";
    let folder = Scratch::with(&[("sheet.rec", sheet)]);
    let handout = folder.run(&["handout", "sheet.rec"]).printed().to_owned();
    folder.write("handout.rec", &handout);
    folder.write("pupil.rec", handout.replace("???", "3"));
    folder.run(&["grade", "handout.rec", "pupil.rec"]).reports("is a handout");
    let run = folder.run(&["test", "pupil.rec"]);
    assert!(run.out.contains("hidden") && !run.out.contains("1 passed"), "{run:?}");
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
        .take_while(|row| !row.is_empty())
        .map(|row| row.split_whitespace().last().unwrap().parse().unwrap());
    assert_eq!(
        totals.collect::<Vec<u32>>(),
        (0..300).map(|n| n % 11).chain([10]).collect::<Vec<_>>()
    );
}
