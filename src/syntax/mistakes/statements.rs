//! Statements that other languages have, keywords that are misspelled, and lines that are no code.

use super::Mistake;
use crate::report::closest;
use crate::syntax::line::{Enclosure, Line};
use crate::syntax::tokens::Kind;

const OPENING_WORDS: [&str; 8] = ["let", "fn", "if", "else", "for", "while", "return", "check"];

/// A line that was meant for someone else: the shell, the prompt or a reader.
pub fn not_code(line: &Line) -> Option<Mistake> {
    if line.enclosure(0) != Enclosure::Block || continues_line_above(line) {
        return None;
    }
    let whole = (0, line.last());
    let second = line.text(1);
    match (line.text(0), second) {
        (">" | ">>", _) => {
            let last = usize::from(second == ">");
            let mistake = Mistake::new("the prompt is not part of the code", line.range(0, last)?);
            let end = line.tokens.get(last + 1).map_or(mistake.place.end, |code| code.start);
            Some(mistake.edit(line.tokens[0].start..end, ""))
        }
        ("$", "recre") | ("recre", _) if line.is(1, Kind::Name) || second == "--" => line.advise(
            0,
            "this is a command for the terminal, and not Rec code",
            "leave Rec's prompt with `:quit`, and type it there",
        ),
        (":", _) if line.is(1, Kind::Name) => Some(
            Mistake::new("a command with a colon is not Rec code", line.range(0, 1)?)
                .advice("it works only at the prompt, as an entry of its own"),
        ),
        ("//", _) => line.replace(0, "a comment starts with `#`", "#"),
        ("/", "*" | "**") if let Some(mistake) = long_comment(line) => Some(mistake),
        ("/", "*" | "**") => {
            let comment = line.source(2, line.last()).trim_end_matches(['*', '/', ' ']);
            let mistake =
                line.rewrite(whole, "a comment starts with `#`", &format!("# {comment}"))?;
            Some(mistake.advice(", with a `#` on each of its lines"))
        }
        ("what" | "What", "is") => {
            let question = line.source(2, line.last()).trim_end_matches(['?', ' ']);
            line.rewrite(whole, "a question is asked without words", question)
        }
        _ if is_sentence(line) => {
            let words = line.source(0, line.last());
            let mistake = line.rewrite(whole, "these words are not code", &format!("# {words}"))?;
            let shown = format!(" for a comment, or `print(\"{words:.80}\")` to show them");
            Some(mistake.advice(shown))
        }
        _ => None,
    }
}

/// A `/* ... */` of several lines, with nothing after it.
fn long_comment(line: &Line) -> Option<Mistake> {
    let start = line.range(0, 1)?;
    let (inside, after) = line.whole[start.end..].split_once("*/")?;
    if !inside.contains('\n') || !after.lines().next().unwrap_or("").trim().is_empty() {
        return None;
    }
    let lines = inside.trim().lines().map(|it| it.trim().trim_start_matches(['*', ' ']));
    let comments: Vec<_> = lines.map(|words| format!("# {words}").trim_end().to_owned()).collect();
    let whole = start.start..start.end + inside.len() + "*/".len();
    let mistake = Mistake::new("a comment starts with `#`", start);
    Some(mistake.edit(whole, comments.join(&format!("\n{}", line.margin()))))
}

fn continues_line_above(line: &Line) -> bool {
    line.above().is_some_and(|above| {
        let last = above.last();
        above.is(last, Kind::Symbol) && !matches!(above.text(last), ";" | ":" | "???")
    })
}

/// Words and punctuation alone, which start with no word that another language has.
fn is_sentence(line: &Line) -> bool {
    const STATEMENT_WORDS: [&str; 12] = [
        "print", "import", "from", "set", "repeat", "global", "nonlocal", "del", "raise", "assert",
        "except", "class",
    ];
    let first = line.text(0).to_lowercase();
    let is_prose = |at| {
        line.is(at, Kind::Name)
            || line.is(at, Kind::Keyword)
            || line.is(at, Kind::Number)
            || matches!(line.text(at), "," | "." | "!" | "?" | "'" | "’")
    };
    line.is(0, Kind::Name)
        && line.is(1, Kind::Name)
        && !matches!(line.text(1), "x" | "is" | "mod" | "to")
        && (line.tokens.len() > 2 || line.text(0) != first)
        && !STATEMENT_WORDS.contains(&&*first)
        && closest(&first, OPENING_WORDS).is_none()
        && (0..line.tokens.len()).all(is_prose)
}

pub fn opening(line: &Line, at: usize) -> Option<Mistake> {
    let is_word_next = line.is_atom(at + 1);
    let last = line.statement_end(at);
    match line.text(at) {
        "assert" if is_word_next => line.replace(at, "an assertion is written `check`", "check"),
        "print" | "Print" | "PRINT" | "echo" | "puts" | "say" if is_word_next => {
            let call = format!("print({})", line.source(at + 1, last));
            line.rewrite((at, last), "`print` is called with parentheses", &call)
        }
        "import" | "from" if is_word_next => line.advise(
            at,
            "there is no `import`",
            "remove this line: the built-ins are always there, \
             and `use \"file.rec\"` loads your own",
        ),
        "class" | "struct" if is_word_next => line.advise(
            at,
            "there are no classes",
            "keep the fields in a map, as in `let p = {\"x\": 1}`; then `p.x` reads one, \
             and `p.f()` calls your `fn f(p)`",
        ),
        "global" | "nonlocal" if is_word_next => {
            let mistake = line.rewrite((at, last), "this line is not needed", "")?;
            Some(mistake.advice(": a function can change any variable declared above it"))
        }
        "del" if is_word_next => deletion(line, at),
        "raise" | "throw" if is_word_next => {
            let first = (at..=last).find(|&at| line.text(at).starts_with('"'));
            let message = first.and_then(|at| Some(line.source(at, line.operand_end(at)?)));
            let call = format!("error({})", message.unwrap_or("\"something is wrong\""));
            line.rewrite((at, last), "an error is raised by a call", &call)
        }
        "try" | "except" | "catch" if line.find(at, &[":", "{"]).is_some() => line.advise(
            at,
            "errors are caught by a call",
            "write `let result = attempt(fn() { ... })`; \
             then test `\"error\" in result`, or take `result.value`",
        ),
        "with" if is_word_next => line.advise(
            at,
            "there is no `with`",
            "`read(\"file.txt\")` gives a file's text, and `write(\"file.txt\", text)` makes one",
        ),
        word @ ("match" | "switch" | "case") if line.find(at, &[":", "{"]).is_some() => line
            .advise(
                at,
                &format!("there is no `{word}`"),
                "write `if n == 1 { ... } else if n == 2 { ... } else { ... }`",
            ),
        "@" => line.advise(
            at,
            "there are no decorators",
            "remove this line; a function that remembers its results is written `memo fn`",
        ),
        sign @ ("+" | "*" | "/" | "and" | "or") if at == 0 && !continues_line_above(line) => {
            let advice = format!(
                "to go on from the line above, put the `{sign}` at the end of that line; \
                 at the prompt, `ans` is the last value"
            );
            line.advise(at, &format!("a statement cannot start with `{sign}`"), &advice)
        }
        "elif" | "elsif" | "elseif" | "Elif" => super::blocks::symbol(line, at),
        _ => misspelled_keyword(line, at),
    }
}

/// `del ages["Ann"]`.
fn deletion(line: &Line, at: usize) -> Option<Mistake> {
    const MESSAGE: &str = "there is no `del`";
    let last = line.statement_end(at);
    if line.text(last) != "]" {
        return line.advise(at, MESSAGE, "remove this line: a variable ends with its block");
    }
    let open = line.opener(last)?;
    let owner = line.source(at + 1, open.checked_sub(1)?);
    let key = line.source(open + 1, last - 1);
    let mistake = line.rewrite((at, last), MESSAGE, &format!("{owner}.remove({key})"))?;
    Some(mistake.advice(format!(" for a map, or `{owner}.pop({key})` for a list")))
}

/// `If n > 3` or `retrun n`.
fn misspelled_keyword(line: &Line, at: usize) -> Option<Mistake> {
    // A variable's name could not stand before any of these.
    let is_out_of_place = line.is_atom(at + 1)
        || matches!(line.text(at + 1), "{" | ":" | "not" | "if")
        || (line.starts_operand(at + 1) && !line.touches(at + 1));
    if !line.is(at, Kind::Name) || !is_out_of_place {
        return None;
    }
    let word = line.text(at);
    let keyword = closest(word, OPENING_WORDS).filter(|&keyword| keyword != word)?;
    let message = if word.to_lowercase() == keyword {
        format!("`{keyword}` is written in small letters")
    } else {
        format!("`{word}` seems to be a misspelled `{keyword}`")
    };
    line.replace(at, &message, keyword)
}
