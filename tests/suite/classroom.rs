//! A teacher's week: givens, a roster, pages to print, partial marks and a summary.

use serde_json::Value;

use crate::support::{Run, Scratch, files_within};

const HOMEWORK: &str = include_str!("../../examples/homework.rec");
const SQUARE: &str = "given let n = random(10..10^9)\nanswer let square = n^2\n\
                      exercise \"Square\", points: 1.5 { hidden check square == n^2 }\n";

fn with_roster(sheet: &str, roster: impl AsRef<[u8]>) -> Scratch {
    let folder = Scratch::with(&[("sheet.rec", sheet)]);
    folder.write("roster.csv", roster);
    folder
}

fn hand_out(folder: &Scratch, more: &[&str]) -> Run {
    folder
        .run(&[&["handout", "sheet.rec", "--roster", "roster.csv", "--out", "out"], more].concat())
}

fn grade(folder: &Scratch, more: &[&str]) -> Run {
    folder.run(&[&["grade", "sheet.rec", "in", "--class", "out"], more].concat())
}

fn pupils(folder: &Scratch) -> Vec<Value> {
    let class: Value = serde_json::from_str(&folder.read("out/givens.json")).unwrap();
    class["pupils"].as_array().unwrap().clone()
}

fn field(folder: &Scratch, name: &str) -> Vec<String> {
    pupils(folder).iter().map(|pupil| pupil[name].as_str().unwrap().to_owned()).collect()
}

/// A pupil's handout of `SQUARE`, with the right number in it.
fn solved(folder: &Scratch, file: &str) -> String {
    let handout = folder.read(&format!("out/{file}.rec"));
    let n = handout.lines().find_map(|line| line.strip_prefix("given let n = ")).unwrap();
    handout.replace("???", &n.parse::<u64>().unwrap().pow(2).to_string())
}

fn without_line(work: &str) -> &str {
    work.split_once('\n').unwrap().1
}

#[test]
fn each_pupil_is_marked_by_their_own_givens_and_never_by_their_file() {
    let folder = with_roster(SQUARE, "name,id\nAnn Lee,1\nBo,2\nCy,3\nDi,4\n");
    hand_out(&folder, &[]).printed();
    folder.write("in/homework (1).rec", solved(&folder, "ann-lee"));
    folder.write("in/Bo_123_assignsubmission_file/hw.rec", without_line(&solved(&folder, "bo")));
    folder.write("in/cy.rec", "given let n = 2\nanswer let square = 4");
    let run = grade(&folder, &["--csv"]);
    let rows = [
        "name,id,file,Square,total",
        "Ann Lee,1,in/homework (1).rec,1.5,1.5",
        "Bo,2,in/Bo_123_assignsubmission_file/hw.rec,1.5,1.5",
        "Cy,3,in/cy.rec,0,0",
        "Di,4,,,",
    ];
    assert_eq!(run.printed(), rows.join("\n"));
    assert!(run.err.contains("Nothing was handed in by:\n  Di\n"), "{run:?}");
    folder.run(&["grade", "sheet.rec", "in"]).reports("give their folder as `--class");
}

#[test]
fn a_hidden_solution_is_kept_with_the_clues_that_were_made_from_it() {
    let sheet = HOMEWORK.replace("check verify(grid, filled)", "hidden check filled == solution");
    let folder = with_roster(&sheet, "name\nAnn\nBo\nCy\n");
    hand_out(&folder, &[]).printed();
    for pupil in pupils(&folder) {
        let name = pupil["file"].as_str().unwrap();
        let handout = folder.read(&format!("out/{name}.rec"));
        assert!(!handout.contains("solution") && !handout.contains("random"), "{handout}");
        let clues = pupil["givens"]["clues"].as_str().unwrap();
        let solution = folder.run(&["-e", &format!("solve(sudoku({clues}))")]).out;
        let work = handout.replace("filled = ???", &format!("filled = {solution}"));
        folder.write(&format!("in/{name}.rec"), work);
    }
    assert!(grade(&folder, &[]).printed().contains("Sudoku: 3 of 3 passed (100%)"));
}

#[test]
fn one_handout_for_all_has_the_givens_that_marking_uses() {
    let folder = Scratch::with(&[("sheet.rec", SQUARE)]);
    folder.write("out/all.rec", folder.run(&["handout", "sheet.rec"]).out);
    folder.write("work.rec", solved(&folder, "all"));
    let grade = || folder.run(&["grade", "sheet.rec", "work.rec", "--csv"]);
    assert!(grade().printed().ends_with("work.rec,1.5,1.5"));
    folder.write("sheet.rec", format!("seed(7)\n{SQUARE}"));
    grade().reports("other givens");
}

#[test]
fn a_given_is_refused_where_no_literal_could_stand_for_it() {
    let exercise = "answer let a = 1\nexercise \"A\" { check a == 1 }";
    for (givens, words) in [
        ("given let p = queens(4)", "written out as a literal"),
        ("given let xs = [1]\nxs.push(2)", "this changes `xs`"),
        ("let deck = shuffle(1..9)\ngiven let top = deck.pop()", "this changes `deck`"),
        ("fn f() { given let x = 1; x }", "top level"),
    ] {
        let folder = Scratch::with(&[("sheet.rec", &format!("{givens}\n{exercise}"))]);
        folder.run(&["handout", "sheet.rec"]).reports(words);
    }
    let word = "let given = 2\ngiven += 1\ngiven let [a, b] = [given, 4]\nprint(a * b)";
    assert_eq!(Scratch::with(&[("old.rec", word)]).run(&["old.rec"]).printed(), "12");
}

#[test]
fn a_roster_is_read_as_schools_export_it() {
    let utf16: Vec<_> = "\u{feff}Name\tID\r\nÉmile Zola\t1\r\nAnn Lee\t2\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let rosters: [&[u8]; 10] = [
        "Last Name,First Name,HW\nDate,,3 May\nPoints,,9\nZola,Émile,\nLee,Ann,\nClass average,,\n".as_bytes(),
        "Class 7A\nStudents,ID,HW\n,,Manual Posting\nÉmile Zola,1\nClass 7B\nStudents,ID,HW\nAnn Lee,2".as_bytes(),
        "Apellido 1;Apellido 2;Nombre\nZola;;Émile\n;Lee;Ann\n".as_bytes(),
        "name\nÉmile Zola\n\nAnn Lee".as_bytes(),
        "\u{feff}Class 7B, maths;;\r\n;;\r\nNom;Prénom;Note\r\nZola;Émile;1,5\r\nLee;Ann;2\r\n"
            .as_bytes(),
        "sep=;\nFirst Name;Last Name\nÉmile;Zola\nAnn;Lee\nTotal;2\n".as_bytes(),
        "Student,ID\n    Points Possible,\n Émile Zola ,1\n\"Ann Lee\",2\n".as_bytes(),
        "Full name,First name,Email\nÉmile Zola,Émile,a@b\nAnn Lee,Ann,a@b\n".as_bytes(),
        "No,Pupil\r1,Émile Zola\r2,Ann Lee\rPrinted: 1 May\r".as_bytes(),
        &utf16,
    ];
    for roster in rosters {
        let folder = with_roster(SQUARE, roster);
        hand_out(&folder, &[]).printed();
        assert_eq!(field(&folder, "name"), ["Émile Zola", "Ann Lee"]);
        assert_eq!(field(&folder, "file"), ["emile-zola", "ann-lee"]);
    }
}

#[test]
fn a_row_that_is_taken_for_no_pupil_is_named() {
    let folder = with_roster(SQUARE, "name\nAnn\u{a0}Lee\n-----\nTotal: 1\nTotal Smith\n");
    let run = hand_out(&folder, &[]);
    assert!(run.printed().contains("Line 4 is taken for no pupil: Total: 1"), "{run:?}");
    assert_eq!(field(&folder, "name"), ["Ann Lee", "Total Smith"]);
}

#[test]
fn a_roster_in_doubt_is_refused_with_the_cause() {
    let rosters: [(&[u8], &str); 7] = [
        (b"Ann Lee\nBo\n", "no heading says which column"),
        (b"name,id\n", "no pupil"),
        (b"name,id\nAnn,1\n\n,2\n", "line 4 has no name"),
        (b"name,id\nLee, Ann,1\n", "line 2 has 3 cells"),
        (b"name,id\nAnn,1\nAnn,1\n", "lines 2 and 3"),
        (b"name\n\"Ann\nBo\n", "never closed"),
        (b"name\n\xc9mile\n", "CSV UTF-8"),
    ];
    for (roster, words) in rosters {
        let folder = with_roster(SQUARE, roster);
        hand_out(&folder, &[]).reports(words);
        assert!(!folder.path().join("out").exists());
    }
}

#[test]
fn a_name_is_never_a_path_markup_code_or_a_formula() {
    let names = [
        "../../up",
        "/abs",
        "<script>x</script>",
        "=1+1",
        "\"a\nprint(666)\"",
        "NUL",
        "all",
        "..²",
    ];
    let folder = with_roster(SQUARE, format!("name\n{}\n{}\n", names.join("\n"), "é".repeat(400)));
    hand_out(&folder, &["--html"]).printed();
    for file in files_within(folder.path()) {
        let own = file.strip_prefix(folder.path()).unwrap();
        assert!(
            own.parent() == Some("out".as_ref())
                || own.starts_with("sheet.rec")
                || own.starts_with("roster.csv"),
            "{own:?}"
        );
    }
    let page = folder.read("out/all.html");
    assert!(page.contains("&lt;script&gt;x") && !page.contains("<script"));
    assert_eq!(folder.run(&["out/a-print-666.rec"]).printed(), "");
    let run = folder.run(&["grade", "sheet.rec", "out", "--class", "out", "--csv"]);
    assert!(run.printed().contains("\n'=1+1,") && !run.err.contains("set aside"), "{run:?}");
}

#[test]
fn two_pupils_of_one_name_are_kept_apart() {
    let folder = with_roster(SQUARE, "Name;ID\nAnn Lee;1002\nAnn Lee;1003\nBo;1004\n");
    hand_out(&folder, &[]).printed();
    folder.write("in/a.rec", solved(&folder, "ann-lee-1003"));
    folder.write("in/Ann Lee.rec", without_line(&solved(&folder, "ann-lee-1002")));
    // A copy costs the pupil who was copied from nothing.
    folder.write("in/bo.rec", solved(&folder, "ann-lee-1003"));
    let run = grade(&folder, &["--csv"]);
    let rows = "Ann Lee;1002;;;\nAnn Lee;1003;in/a.rec;1,5;1,5\nBo;1004;in/bo.rec;;";
    assert!(run.printed().ends_with(rows), "{run:?}");
    assert!(run.err.contains("could be the work of Ann Lee (ann-lee-1002) or"), "{run:?}");

    let folder = with_roster(SQUARE, "Name,Form\nAnn Lee,7a\nAnn Lee,7b\n");
    hand_out(&folder, &[]).printed();
    folder.write("roster.csv", "Name,Form\nAnn Lee,8a\nAnn Lee,8b\n");
    hand_out(&folder, &[]).reports("several pupils could be this Ann Lee");
}

#[test]
fn handing_out_again_keeps_every_given_and_every_edit() {
    let folder = with_roster(SQUARE, "name,id\nAnn Lee,1\nBo Li,2\nCy,3\n");
    hand_out(&folder, &[]).printed();
    let before = pupils(&folder);
    let work = solved(&folder, "ann-lee");
    folder.write("out/ann-lee.rec", &work);
    folder.write("roster.csv", "ID;Name;Form\n9;Al;7\n2;Bob Li;7\n1;Ann Lee;7\n");
    folder.write("sheet.rec", format!("# Mended.\ngiven let m = random(1..9)\n{SQUARE}"));
    assert!(hand_out(&folder, &[]).printed().contains("has been edited"));
    // The numbers under `ID` may only count the rows.
    folder.write("roster.csv", "ID;Name;Form\n1;Al;7\n2;Bob Li;7\n3;Ann Lee;7\n");
    folder.write("sheet.rec", folder.read("sheet.rec").replace("10^9", "99"));
    assert!(hand_out(&folder, &[]).err.contains("now makes `n` in another way"));
    folder.write("in/ann.rec", &work);
    let marks = grade(&folder, &["--csv"]);
    assert!(marks.printed().ends_with("3;Ann Lee;7;in/ann.rec;1,5;1,5"), "{marks:?}");

    assert_eq!(field(&folder, "name"), ["Al", "Bob Li", "Ann Lee", "Cy"]);
    let after = pupils(&folder);
    for (old, new) in [(0, 2), (1, 1), (2, 3)] {
        assert_eq!(before[old]["givens"]["n"], after[new]["givens"]["n"]);
        assert_eq!(before[old]["code"], after[new]["code"]);
    }
    assert_eq!(folder.read("out/ann-lee.rec"), work);
    assert!(folder.read("out/bo-li.rec").contains("Mended"));

    folder.write("other.rec", SQUARE);
    let other = folder.run(&["handout", "other.rec", "--roster", "roster.csv", "--out", "out"]);
    other.reports("holds the handouts of `sheet.rec`");
    for (record, words) in [("{", "damaged"), ("{\"version\": 2}", "later release")] {
        folder.write("out/givens.json", record);
        hand_out(&folder, &[]).reports(words);
        assert_eq!(folder.read("out/givens.json"), record);
    }
    std::fs::remove_file(folder.path().join("out/givens.json")).unwrap();
    hand_out(&folder, &[]).reports("would replace");
}

/// Every later release must open this class whole, and match this line of a handout.
#[test]
fn givens_in_format_1_open() {
    let folder = Scratch::with(&[
        ("sheet.rec", SQUARE),
        ("out/givens.json", include_str!("stored/givens_1.json")),
        (
            "in/x.rec",
            "# Handout 083060f1 for Émile Zola. Keep this line: it is needed for marking.\nlet square = 144",
        ),
    ]);
    let marks = "\u{feff}Nom;Prénom;file;Square;total\nZola;Émile;in/x.rec;1,5;1,5";
    assert_eq!(grade(&folder, &["--csv"]).printed(), marks);
}

#[test]
fn a_page_has_the_pictures_and_only_its_key_the_answers() {
    let folder = Scratch::with(&[("sheet.rec", &format!("{HOMEWORK}\n# Is 1 < 2 & `a<b`?\n"))]);
    let page = folder.run(&["handout", "sheet.rec", "--html"]).out;
    let key = folder.run(&["handout", "sheet.rec", "--html", "--key"]).out;
    assert_eq!([&page, &key].map(|it| it.matches("<svg").count()), [1, 2]);
    assert!(page.contains("<h1>Week 3") && page.contains("1 &lt; 2 &amp; <code>a&lt;b</code>?"));
    for secret in ["solution", "284", "sum(divisors", "how_many is"] {
        assert!(!page.contains(secret) && key.contains(secret), "{secret}");
    }
}

#[test]
fn each_check_of_a_partial_exercise_earns_its_share() {
    let sheet = "answer fn f(n) { n }\nanswer let a = 1\nfn expect(n) { check f(n) == n }\n\
                 exercise \"P\", points: 5, partial: true {\n  let xs = []\n  xs.push(f(1))\n  \
                 check all(x == 1 for x in xs)\n  for n in 2..3 { check f(n) == n }\n  expect(4)\n  \
                 hidden check f(7777) == 7777\n  check a == 1\n}";
    let but = |n: u32, body: &str| {
        format!("fn f(n) {{ if n == {n} {{ {body} }} else {{ n }} }}\nlet a = 1")
    };
    let pupils = [
        (but(0, "0"), "5"),
        (but(1, "1 // 0"), "4"),
        (but(3, "0"), "4"),
        (but(4, "while true {}"), "4"),
        (but(7777, "error(\"{n}\")"), "4"),
        ("fn f(n) { ??? }\nlet a = 1".to_owned(), "1"),
        ("fn f(n) { n +* }\nlet a = 1".to_owned(), "1"),
        ("fn f(n) { n }\nlet a = 1 / 0".to_owned(), "4"),
        (String::new(), "0"),
    ];
    let folder = Scratch::with(&[("sheet.rec", sheet)]);
    for (number, (work, _)) in pupils.iter().enumerate() {
        folder.write(&format!("in/{number}.rec"), work);
    }
    let run = folder.run(&["grade", "sheet.rec", "in", "--json", "--timeout", "1"]);
    let marks: Vec<Value> = serde_json::from_str(run.printed()).unwrap();
    let totals: Vec<_> = marks.iter().map(|mark| mark["total"].to_string()).collect();
    assert_eq!(totals, pupils.map(|(_, total)| total));
    assert!(!run.out.contains("7777") && marks[1]["exercises"][0]["status"] == "partial");

    folder.write("half.rec", sheet.replace("let a = 1", "let a = 2"));
    assert!(folder.run(&["test", "half.rec"]).out.contains("partly  P (4 of 5 checks)"));
}

#[test]
fn partial_marks_depend_on_no_other_check_and_on_no_branch_that_is_not_taken() {
    let sheet = "answer fn f(n) { n }\nanswer fn g(n) { n }\n\
                 exercise \"R\", points: 2, partial: true {\n  let a = random(1..1000)\n  \
                 if a > 0 { check f(a) == a } else { check f(a) == 0 }\n  \
                 let b = random(1..1000)\n  check g(b) == b\n}";
    let folder = Scratch::with(&[("sheet.rec", sheet)]);
    for limit in [0, 250, 500, 750, 1000] {
        for f in ["n", "-n"] {
            let work = format!("fn f(n) {{ {f} }}\nfn g(n) {{ min(n, {limit}) }}");
            folder.write(&format!("in/{limit:04}{f}.rec"), work);
        }
    }
    let run = folder.run(&["grade", "sheet.rec", "in", "--json"]);
    let marks: Vec<Value> = serde_json::from_str(run.printed()).unwrap();
    let totals: Vec<_> = marks.iter().map(|mark| mark["total"].as_u64().unwrap()).collect();
    assert!(totals.chunks(2).all(|pair| pair[0] + 1 == pair[1]), "{totals:?}");
    assert_eq!([totals[0], totals[9]], [0, 2]);
}

#[test]
fn a_letter_shows_a_mistake_that_no_hidden_check_had_a_part_in() {
    let sheet = "answer fn f(n) { n }\nexercise \"F\", forbid: [abs] { hidden check f(4242) > 0 }";
    for (body, words) in [("abs(n)", "abs"), ("nn", "unknown name `nn`")] {
        let work = format!("fn f(n) {{ {body} }}");
        let folder = Scratch::with(&[("sheet.rec", sheet), ("a.rec", &work)]);
        let run = folder.run(&["grade", "sheet.rec", "a.rec", "--json"]);
        assert!(run.printed().contains(words) && !run.out.contains("4242"), "{run:?}");
    }
}

#[test]
fn a_file_is_not_matched_by_its_date_and_a_note_does_not_block_the_work() {
    let folder = with_roster(SQUARE, "name,id\nAnn Lee,2026\nSam Roe,105\nSam Roe,106\n");
    hand_out(&folder, &[]).printed();
    folder.write("in/2026-12-30 hw.rec", "let square = 1");
    folder.write("in/roesam_106_9004_hw.rec", without_line(&solved(&folder, "sam-roe-106")));
    folder.write("in/sam-roe-105.rec", solved(&folder, "sam-roe-105"));
    folder.write("in/sam-roe-105 notes.txt", "hello sir");
    let run = grade(&folder, &["--csv"]);
    let totals: Vec<_> = run.printed().lines().map(|row| row.rsplit(',').next().unwrap()).collect();
    assert_eq!(totals, ["total", "", "1.5", "1.5"], "{run:?}");
}

#[test]
fn a_draw_in_a_file_in_use_is_kept_too() {
    let sheet = "use \"lib.rec\"\nhidden let root = pick()\ngiven let n = root^2\n\
                 answer let found = root\nexercise \"Root\" { hidden check found == root }";
    let folder = with_roster(sheet, "name\nAnn\n");
    folder.write("lib.rec", "fn pick() { random(2..10^6) }");
    assert!(hand_out(&folder, &[]).err.contains("need `lib.rec`"));
    folder.write("in/ann.rec", folder.read("out/ann.rec").replace("???", "isqrt(n)"));
    assert!(grade(&folder, &["--csv"]).printed().ends_with(",1,1"));
}

#[test]
fn thirds_add_up_exactly() {
    let exercise = "exercise \"T\", partial: true { check a > 0; check a > 1; check a > 2 }\n";
    let sheet = format!("answer let a = 3\n{}", exercise.repeat(3));
    let folder = Scratch::with(&[("sheet.rec", &sheet), ("a.rec", "let a = 1")]);
    let run = folder.run(&["grade", "sheet.rec", "a.rec", "--csv"]);
    assert!(run.printed().ends_with("a.rec,0.33,0.33,0.33,1"), "{run:?}");
}

#[test]
fn the_summary_has_pass_rates_and_the_commonest_wrong_values() {
    let sheet = "answer let n = 92\nexercise \"Queens\" { hidden check 92 == n }\n\
                 exercise \"Even\" { hidden check all(k % 2 == 0 for k in [n]) }";
    let folder = Scratch::with(&[("sheet.rec", sheet)]);
    for (number, n) in ["92", "8", "13", "13", "???", "13", "8", "1 / 0"].iter().enumerate() {
        folder.write(&format!("in/{number}.rec"), format!("let n = {n}"));
    }
    let run = folder.run(&["grade", "sheet.rec", "in", "--feedback", "letters"]);
    let queens = "Queens: 1 of 8 passed (13%) and 1 did not try\n    3  n is 13, against 92\n    \
                  2  n is 8, against 92\n    1  division by zero\n";
    assert!(
        run.printed().contains(queens)
            && run.out.contains("(38%) and 1 did not try\n    3  n is 13\n"),
        "{}",
        run.out
    );
    assert!(!folder.read("letters/1.txt").contains("92"));
    assert_eq!(folder.run(&["grade", "sheet.rec", "in", "--csv"]).err, "");
}

#[test]
fn gradescope_gets_results_whatever_is_handed_in() {
    let sheet = "answer let a = 2\nexercise \"<A>\", points: 3, partial: true { check a > 0; check a > 1 }\n\
                 hidden exercise \"B\" { check a > 0 }";
    let folder = Scratch::with(&[("sheet.rec", sheet), ("in/notes.pdf", "%PDF")]);
    let results = || -> Value {
        serde_json::from_str(&folder.run(&["grade", "sheet.rec", "in", "--gradescope"]).out)
            .unwrap()
    };
    assert!(results()["score"] == 0 && results()["output"].as_str().unwrap().contains("neither"));
    folder.write("in/work.rec", "let a = 1");
    let marked = results();
    let [first, second] = [&marked["tests"][0], &marked["tests"][1]];
    assert_eq!(
        [&marked["score"], &first["score"], &first["max_score"]].map(Value::to_string),
        ["2.5", "1.5", "3"]
    );
    assert_eq!(
        [&first["name"], &first["status"], &second["status"], &second["visibility"]],
        ["<A>", "failed", "passed", "after_published"]
    );
    assert_eq!([&marked["output_format"], &marked["test_output_format"]], ["text", "text"]);
    folder.write("in/other.rec", "let a = 2");
    assert!(results()["score"] == 0 && results()["output"].as_str().unwrap().contains("one file"));
}

#[cfg(unix)]
#[test]
fn a_terminal_shows_how_far_the_marking_is_and_the_summary() {
    let folder = Scratch::with(&[
        ("sheet.rec", SQUARE),
        ("in/a.rec", "fn f() { while true {} }\nlet square = f()"),
    ]);
    let mut terminal =
        crate::repl::Terminal::start(&folder, &["grade", "sheet.rec", "in", "--timeout", "1"]);
    assert!(terminal.until("] 0 of 1").contains("marking ["));
    terminal.until("out of");

    folder.write("in/a.rec", "let square = 1");
    folder.write("in/b.rec", "let square = 1");
    let mut terminal =
        crate::repl::Terminal::start(&folder, &["grade", "sheet.rec", "in", "--csv"]);
    terminal.until("2  square is 1, against");
}

#[test]
fn a_class_is_refused_one_pupil_past_the_limit() {
    let names: String = (0..10_001).map(|number| format!("Pupil {number}\n")).collect();
    hand_out(&with_roster(SQUARE, format!("name\n{names}")), &[])
        .reports("more than 10,000 pupils");
}
