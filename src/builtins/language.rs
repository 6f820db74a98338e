//! The reference for what is syntax, and so has no declaration; and the everyday words for things.

/// A chapter's title, and each of its pages: a name, a heading and a doc comment.
pub type Chapter = (&'static str, &'static [(&'static str, &'static str, &'static str)]);

pub const CHANGES: Chapter = (
    "Changing a list, set, map or heap",
    &[
        (
            "push",
            "xs.push(item)",
            "Adds an item at the end of a list, or to a heap.\n\
             > let xs = [1]; xs.push(2); xs\n[1, 2]",
        ),
        (
            "pop",
            "xs.pop(index?)",
            "Takes out and gives the last item of a list or set, or a list's item at an index. \
             A map gives `[key, value]`, and a heap its least item.\n\
             > let xs = [5, 6, 7]; [xs.pop(), xs.pop(1), xs]\n[7, 5, [6]]",
        ),
        (
            "pop_front",
            "xs.pop_front()",
            "Takes out and gives the first item of a list, set or map, in constant time.\n\
             > let queue = [5, 6]; [queue.pop_front(), queue]\n[5, [6]]",
        ),
        (
            "insert",
            "xs.insert(index, item)",
            "Puts an item into a list so that it is then `xs[index]`, \
             or a key and its value into a map.\n\
             > let xs = [5, 6]; xs.insert(1, 4); xs.insert(-1, 7); xs\n[4, 5, 6, 7]",
        ),
        (
            "add",
            "s.add(member)",
            "Adds a member to a set.\n> let s = set(); s.add(1); s.add(1); s\n{1}",
        ),
        (
            "remove",
            "xs.remove(item)",
            "Takes out a list's first such item, a set's member, or a map's key, \
             whose value it gives. It must be there.\n\
             > let xs = [5, 6, 5]; xs.remove(5); xs\n[6, 5]",
        ),
    ],
);

pub const SYNTAX: Chapter = (
    "The language",
    &[
        (
            "let",
            "let name = value",
            "Declares a variable, which `name = value` or `name += value` then changes. \
             In a pattern, `..rest` takes the items that the others leave.\n\
             > let [a, b] = [1, 2]; a += b; a <<= 1; a\n6\n\
             > let [head, ..rest] = 1..4; rest\n[2, 3, 4]",
        ),
        (
            "if",
            "if condition { ... } else { ... }",
            "Chooses by a condition, \
             as in `if n > 0 { ... } else if n == 0 { ... } else { ... }`.\n\
             > if 7 % 2 == 1 { \"odd\" } else { \"even\" }\n\"odd\"",
        ),
        (
            "for",
            "for item in items { ... }",
            "A loop over a range or a collection: `for i in 1..n { ... }`. `break` leaves it, and \
             `continue` starts the next turn.\n\
             > let total = 0; for i in 1..4 { total += i }; total\n10",
        ),
        (
            "while",
            "while condition { ... }",
            "A loop that turns as long as a condition holds: `while n > 0 { ... }`. \
             `break` leaves it, and `continue` starts the next turn.\n\
             > let n = 1; while n < 100 { n *= 2 }; n\n128",
        ),
        (
            "fn",
            "fn name(a, b = 1) { ... }",
            "Defines a function, whose result is its last expression or what it gives to `return`. \
             `x => x + 1` is one without a name.\n\
             > fn area(w, h = 1) { w * h }; area(2, h: 3)\n6",
        ),
        (
            "memo",
            "memo fn name(a) { ... }",
            "Defines a function that remembers its results. \
             It may not depend on a variable that changes.\n\
             > memo fn fib(n) { if n < 2 { n } else { fib(n - 1) + fib(n - 2) } }; \
             fib(80)\n23416728348467685",
        ),
        (
            "check",
            "check condition, message",
            "Stops with a report unless a condition holds. The message is optional.\n\
             > check 2 + 2 == 4, \"arithmetic\"",
        ),
        (
            "use",
            "use \"file.rec\"",
            "Runs another script once, and gives its top-level names.\n\
             > write(\"twice.rec\", \"fn twice(n) \\{ 2 * n }\")\n> use \"twice.rec\"\n\
             > twice(4)\n8",
        ),
        (
            "exercise",
            "exercise \"Title\", points: 2, partial: true, forbid: [solve] { ... }",
            "Checks on a pupil's work, which `recre test` and `recre grade` run. An `answer` is \
             a hole in the handout, what is `hidden` is left out, and a `given let` is written \
             there as its value. `docs/teaching.md` has the rest.\n\
             > given let n = 6 * 7; answer let half = n / 2; half\n21",
        ),
        (
            "comments",
            "# a comment",
            "A comment runs from `#` to the end of the line. `##` above a function is its help.\n\
             > 6 * 7  # the answer\n42",
        ),
        (
            "operators",
            "+ - * / // % ^",
            "`/` divides exactly, `//` rounds down, `%` is the remainder and `^` a power. \
             `& | xor << >>` work on bits.\n\
             > [7 / 2, 7 // 2, 7 % 2, 7^2, 6 xor 3]\n[7/2, 3, 1, 49, 5]",
        ),
        (
            "conditions",
            "== != < <= > >= in and or not",
            "Comparisons give `true` or `false`, chain, and are joined by `and`, `or` and `not`.\n\
             > 1 <= 5 < 9 and 5 not in [2, 3]\ntrue",
        ),
        (
            "ranges",
            "first..last by step",
            "A range of integers includes both its ends: `1..9`, `9..1 by -2`, `1..inf`.\n\
             > list(9..1 by -4)\n[9, 5, 1]",
        ),
        (
            "lists",
            "[a, b, c]",
            "A list counts from 1: `xs[1]` is its first item, `xs[-1]` its last, \
             and `xs[2..3]` a slice.\n\
             > let xs = [5, 6] + [0] * 2; [xs[1], xs[2..-1]]\n[5, [6, 0, 0]]",
        ),
        (
            "maps",
            "{key: value}",
            "A map gives a value for each key: `m[key]` reads it, `m[key] = value` sets it, \
             and `{}` is empty.\n\
             > let ages = {\"Ada\": 36}; ages[\"Bo\"] = 9; [ages.Ada, \"Bo\" in ages]\n[36, true]",
        ),
        (
            "sets",
            "{a, b, c}",
            "A set holds each member once. `|` is the union, `&` the intersection, \
             and `set()` is empty.\n\
             > [{1, 2} | {3}, {1, 2} & {2}, {1, 2} - {2}]\n[{1, 2, 3}, {2}, {1}]",
        ),
        (
            "strings",
            "\"n is {n:>6}\"",
            "A string is text, with values put in between braces; \
             a format after `:` is as in Python.\n\
             > \"{1/3:.2f} of {1000:,}\" + \"!\"\n\"0.33 of 1,000!\"",
        ),
        (
            "comprehensions",
            "[item for x in xs if condition]",
            "A comprehension makes a list, set or map from a loop. \
             As a call's only argument it needs no brackets.\n\
             > [n^2 for n in 1..5 if n != 3]\n[1, 4, 16, 25]",
        ),
        (
            "python",
            "Rec for people who know Python",
            "The first things that differ from Python. The manual's page `docs/python.md` has \
             a full table.\n\n\
             - A new variable needs `let`, and a function is declared with `fn`.\n\
             - A block stands in braces, and `elif` is `else if`.\n\
             - Counting starts at 1. `range(1, n + 1)` is `1..n`, and `xs[1:3]` is `xs[2..3]`.\n\
             - `**` is `^`, and `^` is `xor`. `/` gives an exact fraction.\n\
             - `true`, `false` and `none` have no capital, and a condition is `true` or `false`.\n\
             - Every string is an f-string in double quotes. A tuple is a list.\n\
             - `lambda x: x + 1` is `x => x + 1`, `key=f` is `key: f`, and `append` is `push`.\n\
             - Assignment and calls copy, so a function cannot change its caller's list.\n\
             > let xs = [n^2 for n in 1..4]; xs.push(1/2); \"{xs[1]} and {xs[-1]}\"\n\
             \"1 and 1/2\"",
        ),
    ],
);

/// Pages, each with what a newcomer might call its subject.
pub const EVERYDAY_WORDS: &[(&str, &str)] = &[
    ("let", "variable assignment assign declare constant var destructuring unpack swap"),
    ("if", "else elif conditional branch switch case match ternary"),
    ("for", "loop iterate iteration repeat foreach break continue"),
    ("while", "loop repeat until forever break continue"),
    ("fn", "function def define procedure lambda closure return recursion parameter argument"),
    ("memo", "memoize memoization cache remember dynamic programming"),
    ("check", "assert assertion test"),
    ("exercise", "homework sheet handout grade mark teacher pupil answer hidden given partial"),
    ("use", "import include module require load library"),
    (
        "operators",
        "arithmetic plus minus times multiply divide division modulo mod remainder power exponent \
         bitwise shift xor",
    ),
    (
        "conditions",
        "boolean bool compare comparison equal equality logic contains member true false and or \
         not in",
    ),
    ("ranges", "range interval step by countdown backwards"),
    ("lists", "array vector tuple slice index matrix stack queue concatenate"),
    ("maps", "dictionary dict hash hashmap table record struct object associative lookup"),
    ("sets", "union intersection difference subset"),
    ("strings", "text format formatting interpolation substring concatenate decimals padding"),
    ("comprehensions", "generator"),
    ("push", "append add stack queue"),
    ("pop", "stack delete"),
    ("pop_front", "queue dequeue shift"),
    ("remove", "delete erase discard"),
    ("abs", "absolute value magnitude modulus"),
    ("random", "number dice die roll choice choose pick coin"),
    ("shuffled", "shuffle random order"),
    ("len", "length size"),
    ("sum", "total add average mean"),
    ("product", "multiply"),
    ("min", "minimum smallest lowest"),
    ("max", "maximum largest biggest highest"),
    ("sorted", "sort order alphabetical ascending descending"),
    ("reversed", "reverse backwards palindrome"),
    ("index", "find search position"),
    ("tally", "frequency frequencies counter histogram occurrences"),
    ("unique", "distinct duplicates deduplicate"),
    ("filter", "select where"),
    ("print", "output display show"),
    ("input", "ask keyboard prompt stdin"),
    ("read", "open load file"),
    ("write", "save file"),
    ("int", "parse convert number string"),
    ("str", "convert number string"),
    ("trim", "strip whitespace"),
    ("upper", "uppercase"),
    ("lower", "lowercase"),
    ("sqrt", "square root"),
    ("floor", "round down"),
    ("ceil", "round up ceiling"),
    ("gcd", "hcf highest common factor"),
    ("factor", "factorize factorize factorization"),
    ("binomial", "choose ncr pascal"),
    ("to_base", "hex bin octal radix"),
    ("attempt", "try catch except exception"),
    ("error", "raise throw exception exit"),
    ("board", "grid matrix chessboard"),
    ("cartesian", "product pairs dice"),
    ("subsets", "powerset"),
    ("heap", "priority queue heapq dijkstra"),
    ("accumulate", "cumulative prefix running sum scan"),
    ("windows", "pairwise consecutive sliding"),
    ("chunks", "batches split"),
    ("bisect", "binary search"),
    ("matches", "regex regexp findall"),
    ("integers", "parse numbers extract"),
    ("from_csv", "spreadsheet excel"),
    ("totient", "phi euler"),
    ("bit_count", "popcount"),
    ("clock", "time timer"),
    ("partitions", "bell stirling"),
    ("solve_linear", "gauss matrix system"),
    ("count", "burnside polya necklaces"),
    ("word", "rubik scramble factorization"),
    ("tiling", "packing soma"),
    ("guess", "formula pattern sequence recurrence oeis fit interpolate"),
    ("plot", "chart graph histogram scatter curve"),
    ("picture", "image figure diagram sheet color colour heatmap"),
    ("hexagonal", "hex triangular triangle honeycomb"),
    ("sliding", "klotski rush hour blocks"),
    ("chance", "markov chain probability dice expectation"),
    ("explain", "invariant why impossible"),
];
