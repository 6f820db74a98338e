//! Names that other languages have, each with the way to write it in Rec.

use super::line::Line;
use super::tokens::tokens_of_line;
use crate::report::{Hint, Source, Span};

/// At the prompt, a function may not name one of these before it is defined.
pub fn foreign_name(name: &str) -> Option<&'static str> {
    Some(match name {
        "True" | "TRUE" => "write `true`",
        "False" | "FALSE" => "write `false`",
        "None" | "null" | "nil" | "NULL" => "write `none`",
        "range" | "xrange" => {
            "write `1..n`: a range includes both its ends, and counting starts at 1"
        }
        "append" => "write `xs.push(x)`",
        "extend" | "concat" => "write `xs += more`",
        "sort" => "write `xs = sorted(xs)`",
        "reverse" => "write `xs = reversed(xs)`",
        "shuffle" => "write `xs = shuffled(xs)`",
        "copy" | "deepcopy" | "clone" => "`let ys = xs` is already a copy",
        "length" | "size" => "write `len(xs)`",
        "popleft" | "shift" => "write `xs.pop_front()`",
        "push" | "pop" | "pop_front" | "insert" | "add" | "remove" => {
            "this one is written after a dot, as in `xs.push(x)`"
        }
        "discard" => "write `s -= {x}`",
        "contains" | "includes" | "has" => "write `x in xs`",
        "strip" => "write `trim(text)`",
        "startswith" => "write `starts_with(text, start)`",
        "endswith" => "write `ends_with(text, end)`",
        "format" => "put values into a string as in \"n is {n:>4}\"",
        "pow" => "write `a^b`, or `pow_mod(a, b, m)`",
        "divmod" => "write `[a // b, a % b]`",
        "bin" | "hex" | "oct" => "write `to_base(n, 2)`",
        "comb" | "choose" => "write `binomial(n, k)`",
        "randint" | "choice" | "rand" => "write `random(1..6)` or `random(xs)`",
        "dict" => "an empty map is `{}`",
        "tuple" => "a list can be a key or a set member; write `list(xs)`",
        "Counter" => "write `tally(xs)`",
        "deque" => "a list is a queue: `xs.push(x)` and `xs.pop_front()`",
        "heapq" | "heappush" | "heappop" | "heapify" => {
            "write `let queue = heap(xs)`, `queue.push(x)` and `queue.pop()`"
        }
        "pairwise" => "write `windows(xs, 2)`",
        "batched" => "write `chunks(xs, n)`",
        "cumsum" => "write `accumulate(xs)`",
        "bisect_left" => "write `bisect(xs, x)`",
        "findall" | "re" => "write `matches(text, pattern)`, or `integers(text)`",
        "popcount" => "write `bit_count(n)`",
        "atan2" => "write `atan(y, x)`",
        "time" | "perf_counter" => "write `clock()`",
        "eulerphi" => "write `totient(n)`",
        "primepi" => "write `prime_count(n)`",
        "det" => "write `determinant(rows)`",
        "println" | "puts" | "printf" | "echo" | "console" => "write `print(...)`",
        "assert" => "write `check condition`",
        "pass" => "an empty block is `{}`",
        "math" | "itertools" | "numpy" | "np" => {
            "the functions need no module: `sqrt(x)`, `permutations(xs)`"
        }
        "exit" | "quit" => {
            "a script ends at its last line, or early with `error(\"...\")`; \
             `break` leaves a loop, and `:quit` the prompt"
        }
        "_" => "`_` ignores a value, so it cannot be read",
        _ => return None,
    })
}

/// More names that people look for. A script is likely to define these itself.
pub fn missing_name(name: &str) -> Option<&'static str> {
    Some(match name {
        "π" => "write `pi`",
        "squareroot" | "square_root" | "root" => "write `sqrt(x)`, or `x^(1/3)` for another root",
        "average" | "mean" | "avg" => "write `sum(xs) / len(xs)`",
        "factors" => "`divisors(n)` gives all that divide `n`, and `factor(n)` its primes",
        "hcf" => "write `gcd(a, b)`",
        "ln" => "write `log(x)`",
        "mod" => "write `a % b`",
        "find" => "write `index(xs, x)`, which gives `none` if it is not there",
        "clear" => "write `xs = []`; at the prompt, Ctrl-L clears the screen",
        "isdigit" | "isnumeric" => "write `all(c in \"0123456789\" for c in text)`",
        "isinstance" => "write `type(x) == \"integer\"`",
        "bool" => "compare it, as in `n != 0` or `len(xs) > 0`",
        "open" => {
            "`read(\"file.txt\")` gives a file's text, and `write(\"file.txt\", text)` makes one"
        }
        "raw_input" | "ask" => "write `input(\"...\")`",
        "end" | "endif" => "a block ends with `}`",
        "yes" => "write `true`, or `\"yes\"` for the word",
        "no" => "write `false`, or `\"no\"` for the word",
        "__name__" => "a script runs from top to bottom, so call your function without this test",
        _ => return None,
    })
}

const MODULES: [&str; 6] = ["math", "itertools", "random", "numpy", "np", "time"];

/// The user's own line with a use of a foreign name rewritten, where that is simple.
pub fn foreign_call(source: &Source, span: Span) -> Option<Hint> {
    let tokens = tokens_of_line(source, span);
    let line = Line::around(&source.text, &tokens, 0);
    let at = line.tokens.iter().position(|token| token.range() == span.range())?;
    let write = |from, to, new: &str| Some(source.hint_to_write(line.range(from, to)?, new));
    let write_operand = |from, to, new: &str| write(from, to, &line.as_operand((from, to), new));
    let name = line.text(at);
    match name {
        "True" | "False" | "None" => return Some(respelled(source, span, &name.to_lowercase())),
        "π" => return Some(respelled(source, span, "pi")),
        _ if MODULES.contains(&name) && line.text(at + 1) == "." => {
            return Some(write(at, at + 1, "")?.between("", ": the built-ins need no module"));
        }
        _ if line.text(at + 1) != "(" => return None,
        _ => {}
    }
    let last = line.closer(at + 1)?;
    let mut arguments = line.parts(at + 1, ",")?;
    arguments.retain(|argument| !argument.is_empty());
    let mut first = at;
    // `x.f(y)` is `f(x, y)`, unless `x` is one of Python's modules.
    if line.before(at) == "." {
        first = line.operand_start(at.checked_sub(2)?)?;
        let receiver = line.source(first, at - 2);
        if !MODULES.contains(&receiver) {
            arguments.insert(0, receiver);
        }
    }
    if name == "range" {
        let (range, advice) = range_call(&arguments)?;
        return Some(write_operand(first, last, &range)?.between("", &advice));
    }
    let is_statement =
        line.start_after(first, &[";"]) == first && line.statement_end(first) == last;
    let is_alone = is_statement || (line.before(first) == "=" && line.statement_end(first) == last);
    let new = match (name, &arguments[..]) {
        ("append", [list, item]) => format!("{list}.push({item})"),
        ("popleft", [list]) => format!("{list}.pop_front()"),
        ("extend", [list, more]) if is_statement => format!("{list} += {more}"),
        ("clear", [list]) if is_statement => format!("{list} = []"),
        ("sort" | "reverse" | "shuffle", [list, ..]) => {
            let call = format!("{}ed({})", name.trim_end_matches('e'), arguments.join(", "));
            if is_statement && line.before(first) != "(" {
                format!("{list} = {call}")
            } else {
                call
            }
        }
        ("copy" | "deepcopy" | "clone", [value]) => {
            return Some(
                write_operand(first, last, value)?.between("", ": every value is a copy already"),
            );
        }
        ("randint", [low, high]) => format!("random({low}..{high})"),
        ("average" | "mean" | "avg", [list]) if is_alone => format!("sum({list}) / len({list})"),
        ("assert", [condition]) if is_statement => format!("check {condition}"),
        _ => format!("{}({})", rec_name(name)?, arguments.join(", ")),
    };
    write(first, last, &new)
}

/// The hint for a name such as `ab`, which stands for a product of variables.
pub fn product_written_out(source: &Source, name: Span, product: &str) -> Option<Hint> {
    let tokens = tokens_of_line(source, name);
    let line = Line::around(&source.text, &tokens, 0);
    let at = line.tokens.iter().position(|token| token.range() == name.range())?;
    let (part, code) = line.written_out(at, product)?;
    Some(source.hint_to_write(part, &code))
}

/// A hint with the line of a name, in which every use of that name is spelled another way.
pub fn respelled(source: &Source, name: Span, new: &str) -> Hint {
    let tokens = tokens_of_line(source, name);
    let mut uses = tokens.iter().filter(|token| token.text == source.slice(name));
    let first = uses.next().map_or(name.range(), |token| token.range());
    let mut text = new.to_owned();
    let mut end = first.end;
    for token in uses {
        text += &source.text[end..token.start];
        text += new;
        end = token.range().end;
    }
    source.hint_to_write(first.start..end, &text)
}

/// The built-in that takes the same arguments.
fn rec_name(name: &str) -> Option<&'static str> {
    Some(match name {
        "strip" => "trim",
        "startswith" => "starts_with",
        "endswith" => "ends_with",
        "length" | "size" => "len",
        "choice" => "random",
        "comb" | "choose" => "binomial",
        "Counter" => "tally",
        "squareroot" | "square_root" => "sqrt",
        "hcf" => "gcd",
        "println" | "puts" | "echo" => "print",
        _ => return None,
    })
}

/// The range for a call of Python's `range`, and what to say after it.
fn range_call(arguments: &[&str]) -> Option<(String, String)> {
    const BOTH_ENDS: &str = ": a range includes both its ends";
    Some(match arguments {
        [end] if end.starts_with("len(") => (format!("1..{end}"), ": counting starts at 1".into()),
        [end] => {
            let from_zero = format!(", or `0..{}` to start from 0{BOTH_ENDS}", shifted(end, -1));
            (format!("1..{end}"), from_zero)
        }
        [start, end] => (format!("{start}..{}", shifted(end, -1)), BOTH_ENDS.into()),
        [start, end, step] => {
            let last = shifted(end, if step.starts_with('-') { 1 } else { -1 });
            (format!("{start}..{last} by {step}"), BOTH_ENDS.into())
        }
        _ => return None,
    })
}

/// The code for a number that is 1 more or 1 less: from `n + 1`, that is `n + 2` or `n`.
pub fn shifted(code: &str, by: i8) -> String {
    let number = |text: &str| text.trim().parse::<i64>().ok().map(i128::from);
    if let Some(n) = number(code) {
        return (n + i128::from(by)).to_string();
    }
    let added = code.rfind(['+', '-']).and_then(|sign| {
        let (rest, term) = code.split_at(sign);
        // After an operator the sign belongs to the number, as in `n * -1`.
        let is_sum = rest.trim_end().ends_with(|c: char| c.is_alphanumeric() || ")]_".contains(c));
        Some((rest.trim_end(), number(&term.replace(' ', "")).filter(|_| is_sum)?))
    });
    let (rest, term) = added.unwrap_or((code, 0));
    match term + i128::from(by) {
        0 => rest.to_owned(),
        term @ 1.. => format!("{rest} + {term}"),
        term => format!("{rest} - {}", -term),
    }
}

#[test]
fn shifting_folds_a_number_at_the_end() {
    let cases = [("10", -1, "9"), ("-1", -1, "-2"), ("n", 1, "n + 1"), ("n+1", -1, "n")];
    let more =
        [("n - 1", -1, "n - 2"), ("n * -1", 1, "n * -1 + 1"), ("f(n - 1)", 1, "f(n - 1) + 1")];
    for (code, by, expected) in cases.into_iter().chain(more) {
        assert_eq!(shifted(code, by), expected);
    }
}
