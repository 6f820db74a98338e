//! Files as people really save them.

use crate::support::{Scratch, eval, project};

const SCRIPT: &str = r#"## Un échiquier.
let été = board {
  o . o
  # o #
}
let poem = """
  two
    lines
  """
fn taille(b) {
  len(cells(b)) +
  b.height
}
print(taille(été), repr(poem), graph {
  A -- B
  B -- C
}.edges())
"#;

fn saved_in_other_ways(text: &str) -> [String; 8] {
    [
        format!("\u{feff}{text}"),
        text.replace('\n', "\r\n"),
        format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n")),
        text.replace('\n', "\r"),
        text.trim_end().to_owned(),
        format!("\n\n{text}\n\n"),
        text.replace(" = ", "\t=\t").replace("o . o", "o\t.\to").replace("  len", "\tlen"),
        format!("#!/usr/bin/env recre\n{text}"),
    ]
}

#[test]
fn a_script_runs_the_same_however_it_was_saved() {
    let (folder, clean) = (Scratch::with(&[]), eval(SCRIPT));
    assert!(clean.printed().starts_with(r#"6 "two\n  lines""#), "{clean:?}");
    for text in saved_in_other_ways(SCRIPT) {
        folder.write("mes récréations/le script.rec", &text);
        assert_eq!(
            folder.run(&["mes récréations/le script.rec"]).printed(),
            clean.printed(),
            "{text:?}"
        );
        assert_eq!(
            folder.run(&["-e", "use \"mes récréations/le script.rec\""]).printed(),
            clean.printed()
        );
        assert_eq!(eval(&text).printed(), clean.printed());
    }
}

#[test]
fn a_submission_scores_the_same_however_it_was_saved() {
    let work = "answer fn moitié(n) {\n  let half = n // 2\n  half\n}\nexercise \"Moitié\" { check moitié(9) == 4 }\n";
    let folder = Scratch::with(&[("sheet.rec", &saved_in_other_ways(work)[2])]);
    (1..)
        .zip(saved_in_other_ways(work))
        .for_each(|(n, text)| folder.write(&format!("class/Zoé {n}.rec"), text));
    let marks = folder.run(&["grade", "sheet.rec", "class", "--csv"]);
    assert_eq!(
        marks.printed().lines().filter(|row| row.ends_with(".rec,1,1")).count(),
        8,
        "{marks:?}"
    );
}

#[test]
fn data_is_read_the_same_however_it_was_saved() {
    let folder = Scratch::with(&[
        ("maze.txt", "\u{feff}\r\n# #\r\n# #\r\n"),
        ("data.json", "\u{feff}{\r\n\t\"é\": [1, 2]\r\n}"),
        ("graph.g6", "\u{feff}>>graph6<<C~\r\n"),
    ]);
    let code = r##"[len(cells(board(read("maze.txt"), wall: "#"))), from_json(read("data.json")), len(edges(from_graph6(read("graph.g6"))))]"##;
    assert_eq!(folder.run(&["-e", code]).printed(), r#"[2, {"é": [1, 2]}, 6]"#);
    assert_eq!(eval("len(edges(from_graph6(\"C~\")))").printed(), "6");
    eval("from_graph6(\"G~~\")").reports("cut short");
}

#[test]
fn what_is_pasted_from_a_pdf_gets_its_cause_named() {
    eval("let n =\u{a0}1").reports("non-breaking");
    eval("print(\u{201c}hello\u{201d})").reports("curly quote");
    eval("\u{1b}[34mprint\u{1b}[0m(1)").reports("color code");
    eval("print(3 \u{2212} 1)").reports("minus");
    eval("print(3 \u{2013} 1)").reports("minus");
    eval("board { 1\u{a0}2 / 3 4 }").reports("non-breaking");
}

#[test]
fn a_file_that_is_not_utf8_gets_its_cause_named() {
    let folder = Scratch::with(&[]);
    folder.write("latin1.rec", b"let \xe9t\xe9 = 1");
    folder.run(&["latin1.rec"]).reports("not UTF-8");
    folder.run(&["-e", "read(\"latin1.rec\")"]).reports("not UTF-8");
    folder.write("utf16.txt", b"\xff\xfe\xe9\x00");
    assert_eq!(folder.run(&["-e", "print(read(\"utf16.txt\"))"]).printed(), "é");
}

#[test]
fn the_files_of_other_tools_read_the_same_however_they_were_saved() {
    let hills = std::fs::read_to_string(project("examples/puzzles/hills.rec")).unwrap();
    let digits = std::fs::read_to_string(project("examples/puzzles/hills.txt")).unwrap();
    for (script, text, printed) in [
        (&hills[..], &digits[..], "71"),
        (
            "print(from_csv(read(args()[1])))",
            "été,\"a, b\"\n,\n1,-2.5\n",
            r#"[["été", "a, b"], [1, -2.5]]"#,
        ),
        (
            "print(edges(from_dot(read(args()[1]))))",
            "// A map\ngraph {\nété -- 1 [a = b]\n}\n",
            r#"[["été", 1]]"#,
        ),
        ("print(len(group(read(args()[1]))))", "Group([ (1,2,1\\\n0),\n  (1,2) ])\n", "6"),
    ] {
        // The last way adds a line that only a script may have.
        for saved in &saved_in_other_ways(text)[..7] {
            let folder = Scratch::with(&[("script.rec", script), ("data", saved)]);
            assert_eq!(folder.run(&["script.rec", "data"]).printed(), printed, "{saved:?}");
        }
    }
}
