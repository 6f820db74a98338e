//! `--timeout` and `--max-memory` stop whatever is running. Each job here would otherwise outlast
//! the tests.

use rayon::prelude::*;

use crate::support::run;

const ENDLESS: [&str; 43] = [
    "factor(next_prime(10^44) * next_prime(3 * 10^44))",
    "prime_count(10^18)",
    "next_prime(10^5000)",
    "count(partitions(10^10))",
    "count(partitions(10^6, 10^4))",
    "partitions(1..3000)[10^6000]",
    "determinant([[random(1..10^9) for _ in 1..400] for _ in 1..400])",
    "count(tiling(cartesian(1..5, repeat: 3), take(polycubes(5), 25)))",
    "word(group([(1 2), perm(list(2..600) + [1])]), perm(shuffled(1..600)))",
    "grundy(game(start: 0, moves: n => [n + 1]))",
    "len(matches(\"a\" * 10^7, \"a*b|a\"))",
    "let x = 0; for _ in 1..99 { x = board([[x, x]]) }; len({x})",
    "let s = \"a\" * 10^7; len(sorted([s + \"b\", s + \"c\"] * 10^6))",
    "let x = [0]; for _ in 1..99 { x = [x, x] }; solve(puzzle(start: 0, moves: n => [x], goal: 1))",
    "len(10^10_000_000..7^20_000_000 by 3^9_000_000 + 1) + sum(len(1..7^k) for k in 20_000_000..inf)",
    "let s = \"a\" * 10^7; (s + \"b\") in [s + \"c\"] * 10^6",
    "while true { attempt(() => 1) }",
    "sum(n for n in 1..10^15)",
    "first(n for n in 1..inf if n < 0)",
    "factor(2^1277 - 1)",
    "is_prime(2^859_433 - 1)",
    "len(str(3^160_000_000))",
    "pow_mod(3, 10^100_000, 10^100_000 + 1)",
    "let x = [0]; let y = [0]; for _ in 1..99 { x = [x, x]; y = [y, y] }; x == y",
    "let x = [0]; for _ in 1..99 { x = [x, x] }; len(sorted([[x, 2], [x, 1]]) + list({x}))",
    "count(permutations(1..20), p => false)",
    "count(cycles(complete_graph(30)), c => false)",
    "count(queens(30))",
    "count(place(queen | knight, board(24), 20))",
    "count(tiling(board(30, 18), polyominoes(6), reuse: true))",
    "count(magic_square(7))",
    "count(latin_square(12))",
    "count(tour(board(9, 10), closed: true))",
    "count(trail(complete_graph(25), closed: true))",
    "count(simple_paths(grid_graph([30, 30]), [1, 1], [30, 30]))",
    "count(solitaire(diamond_board, hole: [3, 5]))",
    "solve(taquin(board([[if r * c == 36 { none } else { 6 * c + r - 6 } for c in 1..6] for r in 1..6]), goal: \
     board([[if r * c == 36 { none } else { (6 * c + r + 10) % 35 + 1 } for c in 1..6] for r in 1..6])))",
    "solve(puzzle(start: 0, moves: n => [n + 1], goal: -1))",
    "count(assign({k: 1..40 for k in 1..40}, distinct: true, rules: [v => v[1] < v[40]]))",
    "solve(assign({k: 1..40 for k in 1..40}, rules: [v => attempt(() => sum(values(v))) == 0]))",
    "solve(assign(board(300), values: 1..9, rules: [b => b[p] + b[q] != 7 for p in cells(board(300)) \
     for q in neighbors(board(300), p, king)]))",
    "solve(assign({k: 0..400 for k in 1..16}, minimize: v => v[16], rules: [v => v[1] == 0 and \
     all(v[k] < v[k + 1] for k in 1..15) and all_different(v[j] - v[i] for [i, j] in combinations(1..16, 2))]))",
    "outcome(game(start: [0, 0], moves: ([a, b]) => [[a + 1, b], [a, b + 1]]))",
];

#[test]
fn the_time_limit_stops_every_long_job() {
    let is_missed = |code: &&&str| {
        let run = run(&["--timeout", "0.2", "-e", code]);
        !(run.status == 1 && run.err.contains("time limit") && run.out.is_empty())
    };
    assert_eq!(ENDLESS.par_iter().filter(is_missed).collect::<Vec<_>>(), Vec::<&&str>::new());
}

#[test]
fn the_memory_limit_stops_whatever_grows() {
    for code in [
        "let xs = []; while true { xs.push([len(xs)]) }",
        "let m = {}; while true { m[len(m)] = 1 }",
        "let s = \"ab\"; while true { s += s }",
        "let x = [\"a\" * 10^6]; for _ in 1..12 { x = [x, x] }; len(str(x))",
        "let x = [\"a\" * 10^6]; for _ in 1..12 { x = [x, x] }; print(x)",
        "list(permutations(1..15))",
        "explore(taquin(board { 1 2 3 4 / 5 6 7 8 / 9 10 11 12 / 13 14 15 . }))",
        "count(tour(board(8), closed: true))",
    ] {
        run(&["--max-memory", "40M", "--timeout", "20", "-e", code])
            .reports("more memory than the limit");
    }
}

#[test]
fn an_endless_space_says_how_many_states_it_saw() {
    let run = run(&[
        "--max-memory",
        "40M",
        "-e",
        "attempt(() => solve(puzzle(start: 0, moves: n => [n + 1], goal: -1)))",
    ]);
    run.reports("more memory");
    run.reports(" states");
}

#[test]
fn a_model_that_is_too_large_says_what_was_being_encoded() {
    let pairs = "solve(assign({i: 1..99 for i in 1..3000}, rules: {\"first\": v => v[1] == 1, \
        \"pairs\": v => all(v[i] * v[j] != i + j for i in 1..3000 for j in 1..i - 1)}))";
    run(&["--max-memory", "100M", "-e", pairs]).reports("the rule \"pairs\" was being encoded");
    let cells = "solve(assign(board(200), values: 1..900))";
    run(&["--max-memory", "100M", "-e", cells]).reports("40,000 cells, with 36,000,000 values");
}

#[test]
fn an_optimization_that_is_stopped_tells_the_best_so_far() {
    // Any signs are a solution, but the least autocorrelation is out of reach.
    let code = "solve(assign({i: [-1, 1] for i in 1..90}, \
        minimize: v => sum(abs(sum(v[i] * v[i + k] for i in 1..90 - k)) for k in 1..30)))";
    run(&["--timeout", "5", "-e", code]).reports("the best so far is");
}

#[test]
fn a_factoring_that_is_stopped_says_how_far_it_got() {
    run(&["--timeout", "1", "-e", "factor(2^1277 - 1)"]).reports("elliptic curves");
}

#[test]
fn freed_memory_does_not_count() {
    let code =
        "sum(len([[k] for k in 1..400_000]) + len(\"a\" * (20_000_000 + n)) - n for n in 1..8)";
    assert_eq!(run(&["--max-memory", "120M", "-e", code]).printed(), "163200000");
}

#[test]
fn room_is_not_kept_or_demanded_for_items_that_never_come() {
    for (code, printed) in [
        ("len([{0 for i in 1..100} for j in 1..100_000])", "100000"),
        ("len([[i for i in 1..3 if i == 0] for j in 1..1_000_000])", "1000000"),
        ("fn f() { [if i == 3 { return 7 } else { i } for i in 1..10^8] }; f()", "7"),
    ] {
        assert_eq!(run(&["--max-memory", "100M", "-e", code]).printed(), printed);
    }
}
