//! Names that other languages have, each with the way to write it in Rec.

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
            "the REPL ends with `:quit` or Ctrl-D, and a script with `error(\"...\")`"
        }
        "_" => "`_` ignores a value, so it cannot be read",
        _ => return None,
    })
}

/// A call of such a name, rewritten from the text before and after the name, where that is simple.
pub fn foreign_call(before: &str, name: &str, after: &str) -> Option<String> {
    let (given, _) = after.strip_prefix('(')?.split_once(')')?;
    // With a nested call, the first `)` does not end the arguments.
    if given.contains('(') {
        return None;
    }
    let arguments: Vec<_> = given.split(',').map(str::trim).collect();
    let is_word = |text: &&str| text.chars().all(|c| c.is_alphanumeric() || c == '_');
    let receiver = before.trim_start().strip_suffix('.').filter(is_word);
    Some(match (receiver, name, arguments.as_slice()) {
        (Some(list), "append", _) => format!("write `{list}.push({given})`"),
        (Some(list), "extend", [_]) => format!("write `{list} += {given}`"),
        (Some(list), "sort", [""]) => format!("write `{list} = sorted({list})`"),
        (Some(list), "reverse", [""]) => format!("write `{list} = reversed({list})`"),
        (None, "range", [end]) if !end.is_empty() => {
            format!(
                "write `1..{end}`, or `0..{end} - 1` to start from 0: \
                 a range includes both its ends"
            )
        }
        (None, "range", [start, end]) => {
            format!("write `{start}..{end} - 1`: a range includes both its ends")
        }
        _ => return None,
    })
}
