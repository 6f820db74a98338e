//! Random rules from the whole expression language, errors included, against brute force.

use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};

use crate::support::project;

/// In a template, `$i` stands for an integer, `$b` for a truth, `$l` for a list of integers, `$s`
/// for a set of them, `$m` for a map, `$x` for anything, and `$k` for a small constant. `@` is a
/// fresh name, which the parts between `{in}` and `{out}` may use as an integer.
const INTEGERS: &[&str] = &[
    "($i + $i)",
    "($i - $i)",
    "($i * $i)",
    "($i * $k)",
    "($i // $i)",
    "($i % $i)",
    "($i // 3)",
    "($i % 4)",
    "(0 - $i)",
    "(abs($i) ^ 2)",
    "($i & 5)",
    "(($i * 1000003 + $i * 70001 + $i * 977 + $i * 31) * ($i + 100) % 7)",
    "($i * 10^20 + $i)",
    "($i * 10^40 // 10^40)",
    "abs($i)",
    "int($b)",
    "gcd($i, $i)",
    "min($i, $i)",
    "max($i, $i, $i)",
    "min($l)",
    "max($l)",
    "max($l, key: @ => {in}$i)",
    "min($l, key: @ => @ / 2)",
    "sum($l)",
    "sum($s)",
    "product($l)",
    "len($l)",
    "len($s)",
    "len($m)",
    "sum({in}$i{out} for @ in $l if {in}$b)",
    "sum(values($m))",
    "count($l, @ => {in}$b)",
    "reduce($l, (@, @2) => @ * 2 - @2)",
    "reduce($l, (@, @2) => max(@, @2) + 1, $i)",
    "($l)[$i]",
    "($l)[$k]",
    "($l)[-1]",
    "($m)[$i]",
    "get($l, $i, $i)",
    "get($l, 2, 7)",
    "get($m, $i, $k)",
    "get(v, [\"a\", \"b\", \"z\"][1 + abs($i) % 3], 9)",
    "v[if $b { \"a\" } else { \"c\" }]",
    "[[1, 2, 3], [4, 5, 6], [7, 8, 9]][$i][$i]",
    "(board { 1 2 3 / 4 # 6 })[$i, $i]",
    "from_base($l, 10)",
    "index($l, $i)",
    "first(@ for @ in 1..inf if @ * @ > abs($i) % 20)",
    "(if $b { $i } else { $i })",
    "(if $b { $i } else if $b { $i } else { $x })",
    "len(digits(abs($i)))",
    "len(\"{$i}\")",
    "floor($i / 2)",
    "((1 2 3))($i)",
    "steps(abs($i) % 9 + 1)",
    "fib(abs($i) % 12)",
    "factorial_of(abs($i) % 5)",
    "visible($l)",
    "longest_rise($l)",
    "until_zero($l)",
    "with_counter($l, $i)",
    "counted($l, $i)",
    "(fn(@) { let @2 = @; for @3 in $l { if {in}$b { continue }; if $b{out} { break }; @2 += @3 }; @2 })($i)",
    "(fn(@) { for @2 in $l { for @3 in $l { if @2 + @3 == @ { return {in}$i } } }; $i{out} })($i)",
    "(fn([@, @2]) { @ - 2 * @2 })($l)",
    "(if $b { abs } else { @ => @ + 1 })($i)",
    "get(attempt(() => $i), \"value\", 0)",
    "(len(attempt(() => 0)) + $i)",
];

const TRUTHS: &[&str] = &[
    "($i == $i)",
    "($i != $i)",
    "($i < $i)",
    "($i >= $i)",
    "($i <= $i < $i)",
    "($i == $k)",
    "($i * 1000 + $i * 100 + $i * 10 + $i == $i * 1100 + $i * 11)",
    "($i * 100003 + $i * 7919 + $i * 4099 + $i * 1021 + $i * 131 > $i * 50021)",
    "($i / $i == $i)",
    "($i * 0.5 < $i)",
    "($b and $b)",
    "($b or $b)",
    "(not $b)",
    "($b xor $b)",
    "($b == $b)",
    "($x == $x)",
    "($x != $i)",
    "($x < $x)",
    "($l == $l)",
    "($l < $l)",
    "($s == $s)",
    "($s <= $s)",
    "($s > $s)",
    "($m == $m)",
    "($i in $l)",
    "($x in $l)",
    "($i not in $s)",
    "($i in $m)",
    "($i in $k..$i)",
    "([$i, $i] in board(2))",
    "is_prime($i)",
    "any({in}$b{out} for @ in $l)",
    "all({in}$b{out} for @ in $l if {in}$b)",
    "all($l, @ => {in}$b)",
    "all(@ < 2 for @ in values($m))",
    "any(@ != @2 + 1 for [@, @2] in combinations($l, 2))",
    "all(@ != @2 for [@, @2] in enumerate($l))",
    "any(@ == @2 for [@, @2] in zip($l, $l))",
    "($i == $i + 1 or v.a == v.b + 1 or v.a == v.c - 1)",
    "all_different($l)",
    "all_different([$x, $x, $i])",
    "all_different([[$i, $i], [$i, $i], [$k, $k]])",
    "(len(set($l)) == 3)",
    "(fn(@) { len(set(@)) < len(@) })($l)",
    "(sorted($l) == [$k, $k, $k])",
    "(sorted([v.a, v.b, v.c]) == 1..3)",
    "(runs($l, $i) == $l)",
    "is_connected([[1, @] for @ in $l] + [[2, $i]])",
    "is_loop([[1, $i], [2, $i], [$i, 3]])",
    "is_loop([@ for @ in [[1, 2], [2, 3], [3, 1], [1, 3], [4, 4]] if @[1] + @[2] != $i and $b])",
    "has_repeat($l)",
    "(attempt(() => $b) == {\"value\": true})",
    "(attempt(() => 0) != none and $b)",
    "(attempt(() => len(v)) != none and $b)",
    "(v.a <= 0 or steps(v.a) > $k)",
    "(fn(@) { check $b; if $b { return true }; if {in}$b { return false }; $b{out} })($i)",
    "(if $b { $b } else { $x })",
    "(if $b { $b } else { error(\"no\") })",
];

const LISTS: &[&str] = &[
    "[$i, $i]",
    "[$i, $i, $i]",
    "[{in}$i{out} for @ in $l]",
    "[@ for @ in $l if {in}$b]",
    "[@ + @2 for @ in $l for @2 in 1..2 if {in}$b]",
    "($l + $l)",
    "([$i] * 2)",
    "(1..abs($i) % 4)",
    "($l)[1..2]",
    "($l)[$i..$i]",
    "(if $b { $l } else { $l })",
    "sorted($l)",
    "sorted($l, key: @ => 0 - @)",
    "sorted($s)",
    "sorted(keys($m))",
    "values($m)",
    "reversed($l)",
    "unique($l)",
    "list($s)",
    "take($l, 2)",
    "drop($l, abs($i) % 3)",
    "flatten([$l, $l])",
    "map($l, @ => {in}$i)",
    "filter($l, @ => {in}$b)",
    "runs($l, $k)",
    "digits(abs($i) % 100)",
    "blocks($l)",
    "listed({in}$i{out} for @ in $l)",
    "(fn(@) { let @2 = @; @2[$i] = $i; @2 })($l)",
    "(fn(@) { let @2 = @; @2[1 + abs($i) % 2] += $i; if $b { @2.push($i) }; @2 })($l)",
    "(fn(@) { let @2 = @; if $b { @2.pop() }; @2.insert(1, $i); @2 })($l)",
];

const SETS: &[&str] = &[
    "set($l)",
    "({$i, $i})",
    "({{in}$i{out} for @ in $l})",
    "($s | $s)",
    "($s & $s)",
    "($s - $s)",
    "($s xor $s)",
    "(if $b { $s } else { $s })",
];

const MAPS: &[&str] = &[
    "tally($l)",
    "({1: $i, 2: $i})",
    "({$i: $i, 3: 0})",
    "({@: {in}$i{out} for @ in 0..2})",
    "histogram($l)",
    "(if $b { $m } else { $m })",
    "(fn(@) { let @2 = @; @2[$i] = $i; @2 })($m)",
    "(fn(@) { let @2 = @; @2[$i] += 1; @2 })($m)",
];

const ANYTHING: &[&str] =
    &["$i", "$b", "$l", "$s", "(if $b { $x } else { $x })", "[$x, $i]", "first($l)"];

struct Writer {
    random: Pcg64,
    names: usize,
    scope: Vec<String>,
}

impl Writer {
    fn below(&mut self, bound: usize) -> usize {
        self.random.next_u64() as usize % bound
    }

    fn pick(&mut self, options: &[&str]) -> String {
        options[self.below(options.len())].to_owned()
    }

    fn leaf(&mut self, sort: char) -> String {
        let variable = self.below(2 * self.scope.len() + 1);
        match sort {
            'i' if variable < self.scope.len() => self.scope[variable].clone(),
            'i' => self.pick(&["v.a", "v.a", "v.b", "v.b", "v.c", "v.c", "1", "2", "3"]),
            'b' => self.pick(&["v.t", "(v.a < v.b)", "(v.c == 1)", "(v.b != v.c)", "(v.a > 0)"]),
            'l' => self.pick(&["[v.a, v.b, v.c]", "[v.c, 1, v.a, v.b]", "[v.b, v.a]", "[1, 2]"]),
            's' => self.pick(&["({v.a, v.b})", "({1, 2})", "({v.c})"]),
            'm' => self.pick(&["({0: v.a, 1: v.b})", "tally([v.a, v.b, v.c])", "({1: 1})"]),
            'x' => self.pick(&["v.x", "v.x", "none", "1.0", "\"s\"", "v.a", "v.t"]),
            _ => self.pick(&["0", "1", "1", "2", "2", "3"]),
        }
    }

    fn expression(&mut self, sort: char, depth: usize) -> String {
        let templates = match sort {
            _ if depth == 0 => return self.leaf(sort),
            'i' => INTEGERS,
            'b' => TRUTHS,
            'l' => LISTS,
            's' => SETS,
            'm' => MAPS,
            'x' => ANYTHING,
            _ => return self.leaf(sort),
        };
        self.names += 1;
        let name = format!("n{}_", self.names);
        let outer = self.scope.len();
        let template = self.pick(templates).replace('@', &name);
        let mut rest = &template[..];
        let mut text = String::new();
        while let Some(next) = rest.chars().next() {
            if let Some(after) = rest.strip_prefix("{in}") {
                self.scope.push(name.clone());
                rest = after;
            } else if let Some(after) = rest.strip_prefix("{out}") {
                self.scope.truncate(outer);
                rest = after;
            } else if next == '$' {
                // Text inside a string's braces may hold no string of its own.
                let inner = if text.ends_with("\"{") { 0 } else { self.below(depth) };
                text += &self.expression(rest.as_bytes()[1].into(), inner);
                rest = &rest[2..];
            } else {
                text.push(next);
                rest = &rest[1..];
            }
        }
        self.scope.truncate(outer);
        text
    }
}

/// Set `SEEDS` to a range, such as `0..50000`, for a longer run.
#[test]
fn rules_agree_with_brute_force() {
    let prelude = std::fs::read_to_string(project("tests/suite/random_rules.rec")).unwrap();
    let seeds = std::env::var("SEEDS").unwrap_or("0..700".to_owned());
    let (first, last) = seeds.split_once("..").unwrap();
    let mut kinds = std::collections::BTreeMap::<String, u64>::new();
    let mut failures = Vec::new();
    for seed in first.parse::<u64>().unwrap()..last.parse().unwrap() {
        let mut writer = Writer { random: Pcg64::seed_from_u64(seed), names: 0, scope: Vec::new() };
        let rule = |writer: &mut Writer| {
            let depth = 1 + writer.below(4);
            format!("v => {}", writer.expression('b', depth))
        };
        let rules: Vec<_> = (0..1 + writer.below(3)).map(|_| rule(&mut writer)).collect();
        let depth = writer.below(4);
        let score = writer.expression('i', depth);
        let call =
            format!("compare([{}], v => {score}, {})", rules.join(",\n"), writer.below(4) == 0);
        let script = format!("{prelude}\nseed({seed})\n{call}");
        match std::panic::catch_unwind(|| recre::run(&script)) {
            Err(_) => failures.push(format!("seed {seed}:\n{call}\n  × it panics")),
            Ok(Ok(outcome)) => *kinds.entry(outcome.value().to_owned()).or_default() += 1,
            Ok(Err(report)) => failures.push(format!("seed {seed}:\n{call}\n{report}")),
        }
    }
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
    let total: u64 = kinds.values().sum();
    let share = |kind: &str| 100 * kinds.get(&format!("{kind:?}")).unwrap_or(&0) / total;
    assert!(share("encoded") > 30 && share("raises") > 10 && share("opaque") > 2, "{kinds:?}");
}
