//! The limits of `docs/limits.md`, each from both sides, and jobs that must stay linear.

use crate::support::{Scratch, eval};

/// The code for a size works at the limit, and is refused with these words just past it.
#[track_caller]
fn holds(limit: usize, words: &str, code: impl Fn(usize) -> String) {
    let within = eval(&code(limit));
    assert_eq!(within.status, 0, "{}", within.err);
    eval(&code(limit + 1)).reports(words);
}

#[test]
fn nesting() {
    holds(200, "200", |n| format!("{}1{}", "[".repeat(n), "]".repeat(n)));
    holds(100_000, "100,000", |n| {
        format!("fn f(n) {{ if n == 1 {{ 0 }} else {{ 1 + f(n - 1) }} }}\nf({n})")
    });
    holds(127, "127", |n| format!("from_json(\"[\" * {n} + \"]\" * {n})"));
    holds(1999, "2,000", |n| vec!["1"; n].join(" + "));
}

#[test]
fn numbers() {
    holds(1 << 28, "bits", |n| format!("1 << ({n} - 1) > 0"));
    holds(1_000_000, "1,000,000", |n| format!("0b{} > 0", "1".repeat(n - 2)));
    holds(10_000_000, "10,000,000", |n| format!("len(\"{{1:>{n}}}\")"));
}

#[test]
fn literals() {
    holds(10_000_000, "10,000,000", |n| format!("order((1 {n}))"));
    holds(100_000_000, "100,000,000", |n| format!("board(1, {n}).width"));
    holds(50_000, "50,000", |n| format!("len(to_graph6(graph(1..{n}, [])))"));
    eval("complete_graph(44_722)").reports("1,000,000,000");
}

#[test]
fn pictures() {
    holds(2000, "2,000", |n| format!("len(draw(perm(list(2..{n}) + [1])))"));
    holds(16, "16", |n| format!("reduce(1..{n}, (p, _) => picture([p]), board(1))"));
    holds(5000, "5,000", |n| format!("picture([board(1)] * {n})"));
    holds(100_000, "100,000", |n| format!("guess(1..{n}).spare"));
    eval("draw(cycle_graph(2001))").reports("2,000");
    holds(20_000, "20,000", |n| format!("len(draw(graph([[k % 200, k % 199] for k in 1..{n}])))"));
    holds(2000, "5,000,000", |n| format!("len(draw(board(2500, {n})))"));
    holds(250_000, "250,000", |n| format!("len(draw(filled(board(1, {n}), \"o\")))"));
    holds(2000, "2,000", |n| format!("len(draw(replay(taquin(board {{ 1 . }}), [1] * {n})))"));
}

#[test]
fn puzzles() {
    holds(2000, "4,000,000", |n| format!("type(queens({n}))"));
    holds(100, "100", |n| {
        format!(
            "type(solve(latin_square(board([[1] + [none] * {0}] + [[none] * {n}] * {0}))))",
            n - 1
        )
    });
    holds(26, "26", |n| format!("jealous_couples({n})"));
    holds(127, "127", |n| format!("crossing(1..{n})"));
    holds(512, "512", |n| format!("solve(solitaire(filled(board(1, {n}), \"o\")))"));
    holds(1_000_000, "1,000,000", |n| format!("distance(baguenaudier({n})) > 0"));
    holds(65_536, "65,536", |n| format!("type(taquin(board([list(2..{n}) + [none]])))"));
}

#[test]
fn files() {
    let comment = |bytes: usize| format!("#{}", "x".repeat(bytes - 1));
    let folder = Scratch::with(&[("long.rec", &comment((1 << 28) + 1))]);
    folder.run(&["long.rec"]).reports("256 MiB");

    let work = |bytes: usize| format!("let n = 1\n{}", comment(bytes - 10));
    folder.write("sheet.rec", "answer let n = 1\nexercise \"One\" { check n == 1 }");
    folder.write("within.rec", work(1 << 20));
    folder.write("past.rec", work((1 << 20) + 1));
    let marks = folder.run(&["grade", "sheet.rec", "within.rec", "past.rec", "--csv"]);
    assert!(marks.printed().ends_with("within.rec,1,1\npast.rec,,"), "{marks:?}");
}

#[test]
fn what_would_never_fit_is_refused_at_once() {
    for code in ["2^2^2^2^2^2", "factorial(10^10)", "1 << 10^18"] {
        eval(code).reports("bits");
    }
    for code in ["[0] * 10^12", "\"ab\" * 10^12", "list(1..10^12)"] {
        eval(code).reports("memory");
    }
}

#[test]
fn data_nested_100_000_deep_is_compared_printed_and_dropped() {
    for wrapped in ["[x]", "{1: x}", "board([[x]])", "path([x])"] {
        let code = format!(
            "fn nest() {{ let x = 0; for _ in 1..100_000 {{ x = {wrapped} }}; x }}
            let [a, b] = [nest(), nest()]
            [a == b, len({{a, b}}), len(repr(a)) > 100_000]"
        );
        assert_eq!(eval(&code).printed(), "[true, 1, true]", "{wrapped}");
    }
    let closures = "let f = () => 0; for _ in 1..100_000 { let g = f; f = () => g() }; f = 0; f";
    assert_eq!(eval(closures).printed(), "0");
}

/// Were any of these quadratic, it would meet the time limit.
#[test]
fn large_collections_change_in_place() {
    let code = "let [xs, m, s, n] = [[], {}, set(), 1_000_000]
        for i in 1..n { xs.push(i); m[i] = i; s.add(i) }
        for i in 1..n { xs[i] += m[i]; m[i] = xs[i]; xs += [abs(0)] }
        for i in 1..n { m[i] -= xs.pop_front(); s.remove(i) }
        [len(xs), sum(values(m)), len(s)]";
    assert_eq!(eval(code).printed(), "[1000000, 0, 0]");
}

#[test]
fn a_script_of_100_000_lines_runs() {
    let lines =
        (1..=50_000).map(|n| format!("fn f{n}(x) {{ x + {n} }}\nlet v{n} = f{n}(v{})\n", n - 1));
    assert_eq!(
        eval(&format!("let v0 = 0\n{}v50000", lines.collect::<String>())).printed(),
        "1250025000"
    );
}

/// As above.
#[test]
fn a_value_that_is_not_read_again_is_not_copied() {
    for code in [
        "let xs = []; for i in 1..n { xs = xs + [i] }; len(xs)",
        "let xs = []; fn add(i) { xs = xs + [len(xs)] }; for i in 1..n { add(i) }; len(xs)",
        "fn f() { let s = \"\"; for i in 1..n // 2 { s = s + \"é\" + \"a\" }; s }; len(f())",
        "let xs = []; for i in 1..n // 2 { xs += i..i + 1 }; len(xs)",
        "let s = set(); for i in 1..n { s = s | {i} }; len(s)",
        "let m = {}; for i in 1..n { m = m | {i: i} }; let k = 0; while m != {} { m.pop(); k += 1 }; k",
        "let s = \"\"; while len(s) < n { s += \"é\"; check s[len(s)] == \"é\" }; len(s)",
        "let xs = [1] * n; for i in 2..n { let old = xs; xs[i] = old[i - 1] + 1 }; xs[n]",
        "fn with(xs, x) { let xs = xs; xs.push(x); xs }; let xs = []; for i in 1..n { xs = with(xs, len(xs)) }; len(xs)",
        "len(reduce(1..n, (xs, i) => xs + [i], []))",
        "let r = 1..n; sum(len(r[i..i]) for i in 1..n)",
        "let s = set(1..n); sum(len(s & {i, 0}) for i in 1..n)",
    ] {
        assert_eq!(eval(&format!("let n = 600_000; {code}")).printed(), "600000", "{code}");
    }
}
