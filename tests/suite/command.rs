//! Running scripts: arguments, streams, statuses, `use`, `--safe` and the manual.

use std::io::Read;
use std::process::{Command, Stdio};

use crate::support::{RECRE, Scratch, eval, run};

#[test]
fn only_code_that_is_typed_or_piped_has_its_last_value_printed() {
    assert_eq!(run(&["-e", "-2^2"]).printed(), "-4");
    assert_eq!(eval("let n = 8\ncount(queens(n))\n").printed(), "92");
    assert_eq!(eval("solve(queens(3))").printed(), "none");
    assert_eq!(eval("print(1)").printed(), "1");
    assert_eq!(eval("").printed(), "");
    assert_eq!(Scratch::with(&[("a.rec", "1 + 1")]).run(&["a.rec"]).printed(), "");
}

#[test]
fn words_after_the_script_are_its_own() {
    let folder = Scratch::with(&[("a.rec", "print(args(), input(), input())")]);
    let run = folder.answer(&["--threads", "1", "a.rec", "--safe", "two words", "-3"], "typed\r\n");
    assert_eq!(run.printed(), r#"["--safe", "two words", "-3"] typed none"#);
}

#[test]
fn wrong_usage_has_status_2() {
    for wrong in [
        &["--nonsense"][..],
        &["--timeout", "0"],
        &["--max-memory", "1K"],
        &["--threads", "0"],
        &["test"],
    ] {
        assert_eq!(run(wrong).status, 2, "{wrong:?}");
    }
    run(&["missing.rec"]).reports("no such file");
}

#[test]
fn results_go_to_stdout_and_reports_to_stderr() {
    let run = eval("print(1)\nprint(1 / 0)");
    run.reports("division by zero");
    assert_eq!(run.out, "1\n");
}

#[test]
fn color_is_for_terminals_unless_asked_for() {
    assert!(!run(&["-e", "1 / 0"]).err.contains('\x1b'));
    assert!(run(&["--color", "always", "-e", "1 / 0"]).err.contains('\x1b'));
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let mut command = Command::new(RECRE);
    command.args(["--timeout", "60", "-e", "for n in 1..inf { attempt(() => print(n)) }"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_used_file_is_found_beside_its_user_and_runs_once() {
    let folder = Scratch::with(&[
        ("lib/a.rec", "use \"b.rec\"\nfn twice(x) { 2 * once(x) }"),
        ("lib/b.rec", "print(\"b runs\")\nfn once(x) { x }"),
        ("main.rec", "use \"lib/a.rec\"\nuse \"lib/b.rec\"\nprint(twice(once(21)))"),
        ("circle.rec", "use \"circle.rec\""),
    ]);
    assert_eq!(folder.run(&["main.rec"]).printed(), "b runs\n42");
    folder.run(&["-e", "use \"lib/a.rec\"; once(1)"]).reports("once");
    folder.run(&["circle.rec"]).reports("in a circle");
}

#[test]
fn test_goes_on_after_a_failure_and_sums_up() {
    let folder = Scratch::with(&[
        ("a.rec", "check 1 == 2\ncheck true\ncheck 3 < 2"),
        ("b.rec", "check true"),
    ]);
    let run = folder.run(&["test", "."]);
    assert!(run.status == 1 && run.out.ends_with("2 passed, 2 failed\n"), "{run:?}");
    assert!(folder.run(&["test", "b.rec"]).printed().ends_with("1 passed, 0 failed"));
}

#[test]
fn safe_has_no_way_round_it() {
    let folder = Scratch::with(&[("kept.rec", "let kept = 1")]);
    for code in [
        "read(\"kept.rec\")",
        "use \"kept.rec\"",
        "write(\"kept.rec\", \"\")",
        "save(board(2), \"new.svg\")",
        "let f = read; [\"kept.rec\"].map(f)",
        "reduce([\"new.txt\", \"text\"], write)",
        "solve(puzzle(start: \"kept.rec\", moves: read, goal: 1))",
    ] {
        folder.run(&["--safe", "-e", code]).reports("may not touch files");
    }
    folder.write("sheet.rec", "exercise \"a\" { check read(\"kept.rec\") != \"\" }");
    folder.run(&["test", "--safe", "sheet.rec"]).reports("may not touch files");
    assert_eq!(folder.read("kept.rec"), "let kept = 1");
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_halfway_leaves_the_old_file_and_no_other() {
    let folder = Scratch::with(&[("out.txt", "old")]);
    let limited =
        format!("trap '' XFSZ; ulimit -f 8; '{RECRE}' -e 'write(\"out.txt\", \"x\" * 10^6)'");
    let output =
        Command::new("sh").args(["-c", &limited]).current_dir(folder.path()).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write"), "{output:?}");
    assert_eq!(folder.read("out.txt"), "old");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn labels_stay_text_in_pictures_and_dot() {
    let graph = r#"graph { "<b>&\"" -- B }"#;
    let svg = eval(&format!("print(draw({graph}), draw(board([[\"<b>\"]])))"));
    assert!(svg.printed().contains("&lt;b&gt;&amp;") && !svg.out.contains("<b>"), "{}", svg.out);
    assert!(eval(&format!("print(to_dot({graph}))")).printed().contains(r#""<b>&amp;\"""#));
}

#[test]
fn the_manual_is_searched_by_name_and_by_topic() {
    assert!(run(&["doc", "to_base"]).printed().starts_with("to_base("));
    assert!(run(&["doc", "fifteen"]).printed().contains("taquin"));
    assert!(run(&["doc"]).printed().contains("queens"));
    run(&["doc", "zzzzzzzz"]).reports("nothing on");
    assert_eq!(
        eval("## Twice n.\nfn double(n) { 2 * n }\nhelp(double)").printed(),
        "double(n)\n  Twice n."
    );
}

#[test]
fn names_for_a_book_have_the_last_section_of_the_manual() {
    let contents = run(&["doc"]).out;
    let (general, for_books) = contents.split_once("For single passages").unwrap();
    assert!(general.contains(" english_board") && !general.contains("leibniz_game"));
    assert!(for_books.contains(" leibniz_game") && for_books.contains(" direct_orders"));
    assert!(for_books.lines().skip(1).all(|line| line.starts_with(' ')));
    assert!(!eval("help(leibniz_game)").printed().contains("@book"));
}

#[test]
fn each_shell_gets_its_completions() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(run(&["completions", shell]).printed().contains("max-memory"));
    }
}

#[test]
fn the_answer_does_not_depend_on_the_threads() {
    let code = "[solve(queens(12)), count(queens(11), part: [2, 5]), solve(tiling(board(3, 20), polyominoes(5)))]";
    assert_eq!(
        run(&["--threads", "1", "-e", code]).printed(),
        run(&["--threads", "3", "-e", code]).printed()
    );
}

#[test]
fn a_dash_is_the_script_on_stdin() {
    let run = Scratch::with(&[]).answer(&["-", "a", "b"], "print(args())");
    assert_eq!(run.printed(), r#"["a", "b"]"#);
}

#[test]
fn control_characters_in_a_report_are_shown() {
    for code in ["error(\"\\u{1b}[2J\\u{7}\")", "# \u{1b}[2J\u{7}\n1 // 0", "read(\"\\u{1b}[2J\")"]
    {
        let run = run(&["-e", code]);
        assert!(run.status == 1 && !run.err.contains(['\u{1b}', '\u{7}']), "{run:?}");
    }
}

#[test]
fn the_manual_is_found_by_everyday_words() {
    for (word, wanted) in
        [("loop", "while"), ("dictionary", "m[key]"), ("length", "len"), ("append", "push")]
    {
        assert!(run(&["doc", word]).printed().contains(wanted), "{word}");
    }
}

#[test]
fn the_name_of_a_command_is_a_plain_word_after_code_or_a_script() {
    let scratch = Scratch::with(&[("a.rec", "print( args() )")]);
    for word in ["fmt", "lsp", "kernel", "test"] {
        for start in [&["-e", "args()"][..], &["--safe", "a.rec"]] {
            assert_eq!(scratch.run(&[start, &[word]].concat()).printed(), format!("[\"{word}\"]"));
        }
    }
}
