//! Habits brought from other languages and from mathematics, each with the way to write it in Rec.

use super::diagnose::Scene;
use super::tokens::{Kind, Token};
use crate::report::Error;

pub fn recognise(scene: &Scene) -> Option<Error> {
    let line = scene.line();
    let tokens: Vec<_> = scene.tokens[line.clone()]
        .iter()
        .filter(|token| token.kind != Kind::Comment)
        .cloned()
        .collect();
    let at = (scene.at - line.start).min(tokens.len());
    let line = Line { scene, tokens: &tokens };
    line.opening()
        .or_else(|| [at, at.wrapping_sub(1), at + 1].into_iter().find_map(|at| line.symbol(at)))
        .or_else(|| line.neighbors(at))
}

struct Line<'a> {
    scene: &'a Scene<'a>,
    tokens: &'a [Token<'a>],
}

impl Line<'_> {
    fn text(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    /// The text of the tokens `from..=to`, which may be none.
    fn source(&self, from: usize, to: usize) -> &str {
        let tokens = self.tokens.get(from..=to).unwrap_or_default();
        let ends = tokens.first().zip(tokens.last());
        ends.map_or("", |(first, last)| &self.scene.source.text[first.start..last.range().end])
    }

    fn advise(&self, at: usize, message: &str, hint: &str) -> Option<Error> {
        Some(Error::new(message).at(self.scene.span(self.tokens.get(at)?)).hint(hint))
    }

    /// Shows the line with the tokens `from..=to` replaced, and a Python colon at its end made a
    /// brace.
    fn rewrite(
        &self,
        (from, to): (usize, usize),
        message: &str,
        replacement: &str,
    ) -> Option<Error> {
        let replaced = self.tokens.get(from..=to)?;
        let (first, last) = (replaced.first()?, replaced.last()?);
        let mut edits = vec![(first.start..last.range().end, replacement)];
        edits.extend(
            self.tokens[to + 1..]
                .last()
                .filter(|end| end.text == ":")
                .map(|colon| (colon.range(), " { ... }")),
        );
        Some(
            Error::new(message)
                .at(self.scene.span(first).to(self.scene.span(last)))
                .hint(self.scene.corrected(&edits)),
        )
    }

    fn replace(&self, at: usize, message: &str, replacement: &str) -> Option<Error> {
        self.rewrite((at, at), message, replacement)
    }

    /// The bracket that is open around a token.
    fn opener(&self, at: usize) -> Option<usize> {
        let depth = self.tokens.get(at)?.depth + usize::from(self.tokens[at].kind == Kind::Close);
        self.tokens[..at]
            .iter()
            .rposition(|token| token.kind == Kind::Open && token.depth + 1 == depth)
    }

    fn closer(&self, opener: usize) -> Option<usize> {
        (opener..self.tokens.len()).find(|&at| {
            self.tokens[at].kind == Kind::Close
                && self.tokens[at].depth == self.tokens[opener].depth
        })
    }

    fn is_call(&self, opener: usize) -> bool {
        opener > 0
            && self.tokens[opener - 1].ends_operand()
            && self.tokens[opener - 1].range().end == self.tokens[opener].start
    }

    /// Mistakes that the first word of the line gives away.
    fn opening(&self) -> Option<Error> {
        let at = usize::from(self.text(0) == "}");
        let next = self.tokens.get(at + 1)?;
        let is_word_next = matches!(next.kind, Kind::Name | Kind::Number | Kind::Text);
        match self.text(at) {
            "def" | "function" | "func" | "fun" if is_word_next => {
                self.replace(at, "a function is declared with `fn`", "fn")
            }
            "elif" | "elsif" | "elseif" => self.symbol(at),
            "var" | "const" | "val" | "int" | "local" if is_word_next => {
                self.replace(at, "a variable is declared with `let`", "let")
            }
            "let" if next.text == "mut" && self.text(at + 2) != "=" => {
                self.rewrite((at, at + 1), "every variable can change", "let")
            }
            "let" | "fn" | "for" if next.kind == Kind::Keyword => self.replace(
                at + 1,
                &format!("`{}` is a reserved word", next.text),
                &format!("{}_", next.text),
            ),
            "assert" if is_word_next => {
                self.replace(at, "an assertion is written `check`", "check")
            }
            "print" if is_word_next => {
                let last = self.tokens.len() - 1;
                self.rewrite(
                    (at, last),
                    "`print` is called with parentheses",
                    &format!("print({})", self.source(at + 1, last)),
                )
            }
            "import" | "from" if is_word_next => self.advise(
                at,
                "there is no `import`",
                "the built-ins are always there, and `use \"file.rec\"` loads your own",
            ),
            "class" | "struct" if is_word_next => {
                self.advise(at, "there are no classes", "use a map, as in `{\"x\": 1}.x`")
            }
            "global" | "nonlocal" if is_word_next => self.advise(
                at,
                "this line is not needed",
                "a function can change any variable declared above it",
            ),
            "del" if is_word_next => {
                self.advise(at, "there is no `del`", "write `m.remove(key)` or `xs.pop(i)`")
            }
            "raise" | "throw" if is_word_next => {
                self.advise(at, "an error is raised by a call", "write `error(\"...\")`")
            }
            "try" if matches!(next.text, ":" | "{") => {
                self.advise(at, "errors are caught by a call", "write `attempt(() => ...)`")
            }
            "for" if next.text == "(" && self.tokens.iter().any(|token| token.text == ";") => self
                .advise(
                    at,
                    "a loop walks a range or a collection",
                    "write `for i in 1..n { ... }`",
                ),
            "for" if next.text == "(" && self.text(at + 3) == "in" => {
                let close = self.closer(at + 1).filter(|&close| close > at + 3)?;
                self.rewrite(
                    (at + 1, close),
                    "the head of a loop has no parentheses",
                    self.source(at + 2, close - 1),
                )
            }
            "let" | "for" if self.text(at + 2) == "," => {
                let end = (at + 2..self.tokens.len())
                    .find(|&end| matches!(self.text(end), "=" | "in"))?
                    - 1;
                self.rewrite(
                    (at + 1, end),
                    "a pattern is written in brackets",
                    &format!("[{}]", self.source(at + 1, end)),
                )
            }
            _ if next.text == "," && self.tokens[at].depth == 0 => {
                let (sign, last) = (
                    (at + 2..self.tokens.len() - 1).find(|&sign| self.text(sign) == "=")?,
                    self.tokens.len() - 1,
                );
                let (left, right) = (self.source(at, sign - 1), self.source(sign + 1, last));
                let right = if right.contains(',') && !right.ends_with([')', ']']) {
                    &format!("[{right}]")
                } else {
                    right
                };
                self.rewrite(
                    (at, last),
                    "several values are assigned as lists",
                    &format!("[{left}] = {right}"),
                )
            }
            _ => None,
        }
    }

    /// Mistakes that one token near the failure gives away.
    fn symbol(&self, at: usize) -> Option<Error> {
        let token = self.tokens.get(at).filter(|token| token.kind != Kind::Cell)?;
        let after_operand = at > 0 && self.tokens[at - 1].ends_operand();
        let is_in_test =
            self.tokens[..at].iter().any(|token| matches!(token.text, "if" | "while" | "check"));
        let opener = self.opener(at);
        let is_in = |bracket: &str, call: bool| {
            opener.is_some_and(|open| self.text(open) == bracket && self.is_call(open) == call)
        };
        match token.text {
            "elif" | "elsif" | "elseif" => {
                self.replace(at, "the next choice is written `else if`", "else if")
            }
            "is" if after_operand && self.text(at + 1) == "None" => {
                self.rewrite((at, at + 1), "equality is written `==`", "== none")
            }
            "**" => self.replace(at, "a power is written `^`", "^"),
            "&&" => self.replace(at, "conditions are joined with `and`", "and"),
            "||" => self.replace(at, "conditions are joined with `or`", "or"),
            "===" | "is" if after_operand && self.text(at + 1) != "not" => {
                self.replace(at, "equality is written `==`", "==")
            }
            "is" if after_operand => self.rewrite((at, at + 1), "inequality is written `!=`", "!="),
            "<>" => self.replace(at, "inequality is written `!=`", "!="),
            ":=" => {
                self.replace(at, "assignment is written `=`, and a new variable needs `let`", "=")
            }
            "mod" if after_operand => self.replace(at, "the remainder is written `%`", "%"),
            "..." | "..=" if after_operand => {
                self.replace(at, "a range has two dots, and includes both ends", "..")
            }
            "++" if after_operand => self.replace(at, "there is no `++`", " += 1"),
            "--" if after_operand && at + 1 == self.tokens.len() && token.depth == 0 => {
                self.replace(at, "there is no `--`", " -= 1")
            }
            "//" if !after_operand => self.replace(at, "a comment starts with `#`", "#"),
            "!" if after_operand => {
                let open = if self.tokens[at - 1].kind == Kind::Close {
                    self.opener(at - 1)?
                } else {
                    at - 1
                };
                let from =
                    open - usize::from(self.tokens[open].kind == Kind::Open && self.is_call(open));
                let n = if self.text(from) == "(" && from + 2 < at {
                    self.source(from + 1, at - 2)
                } else {
                    self.source(from, at - 1)
                };
                self.rewrite((from, at), "a factorial is a call", &format!("factorial({n})"))
            }
            "!" => self.replace(at, "negation is written `not`", "not "),
            "'" => {
                let quotes: Vec<_> = self.scene.source.text
                    [self.scene.source.line_around(token.start)]
                .match_indices('\'')
                .collect();
                let start = self.scene.source.line_around(token.start).start;
                let edits: Vec<_> = quotes
                    .iter()
                    .map(|(offset, _)| (start + offset..start + offset + 1, "\""))
                    .collect();
                self.advise(at, "a string has double quotes", &self.scene.corrected(&edits))
            }
            "?" if after_operand => {
                self.advise(at, "there is no `?:`", "write `if condition { a } else { b }`")
            }
            "yield" => self.advise(
                at,
                "there are no generator functions",
                "build a list, or pass `f(x for x in xs)`",
            ),
            "lambda" => {
                let colon = (at + 2..self.tokens.len()).find(|&colon| self.text(colon) == ":")?;
                self.rewrite(
                    (at, colon),
                    "a short function is written with `=>`",
                    &format!("({}) =>", self.source(at + 1, colon - 1)),
                )
            }
            "->" if after_operand && opener.is_some_and(|open| self.text(open) == "(") => {
                self.replace(at, "a short function is written with `=>`", "=>")
            }
            "=>" if self.text(at + 1) == "{" => self.braces_after_arrow(at),
            "=" if is_in("(", true)
                && self.tokens[at - 1].kind == Kind::Name
                && self.text(opener?.wrapping_sub(2)) != "fn" =>
            {
                self.rewrite(
                    (at - 1, at),
                    "a named argument is written with `:`",
                    &format!("{}: ", self.text(at - 1)),
                )
            }
            "=" if matches!(self.text(at.wrapping_sub(1)), "|" | "&" | "^" | "<<" | ">>")
                && at >= 2 =>
            {
                let (name, sign) = (self.source(0, at - 2), self.text(at - 1));
                self.rewrite(
                    (at - 1, at),
                    &format!("there is no `{sign}=`"),
                    &format!("= {name} {sign}"),
                )
            }
            "=" if is_in_test && after_operand && !is_in("{", false) => {
                self.replace(at, "`=` assigns; a comparison is `==`", "==")
            }
            ":" if is_in("[", true) => self.advise(
                at,
                "a slice is written with `..`",
                "write `xs[2..4]`; it counts from 1 and includes both ends, and `-1` is the last",
            ),
            ":" if self.tokens.iter().any(|head| {
                matches!(head.text, "if" | "else" | "while" | "for" | "fn")
                    && head.depth == token.depth
            }) && (token.depth == 0 || at + 1 == self.tokens.len()) =>
            {
                let last = self.tokens.len() - 1;
                let body = if at < last { self.source(at + 1, last) } else { "..." };
                self.rewrite(
                    (at, last),
                    "a block is written in braces, not after a colon",
                    &format!(" {{ {body} }}"),
                )
            }
            ".." if !after_operand => self.replace(at, "a range needs its start", "1.."),
            ".." if self.text(at + 1) == "]" && is_in("[", true) => {
                self.replace(at, "a slice needs its end", "..-1")
            }
            ".." if matches!(self.text(at + 1), "" | ")" | "]" | "{") => {
                self.replace(at, "a range needs its end, on the same line", "..inf")
            }
            "," if is_in("(", false) && !self.tokens.iter().any(|token| token.text == "fn") => {
                self.tuple(opener?)
            }
            "," if self.tokens[..at]
                .iter()
                .any(|head| head.text == "return" && head.depth == token.depth) =>
            {
                self.advise(at, "several values are returned as a list", "write `return [a, b]`")
            }
            "if" if after_operand && self.tokens[at..].iter().any(|token| token.text == "else") => {
                self.advise(
                    at,
                    "the condition comes first",
                    "write `if condition { a } else { b }`",
                )
            }
            "for" if is_in("(", false) => {
                let (open, close) = (opener?, self.closer(opener?)?);
                self.rewrite(
                    (open, close),
                    "a lazy comprehension stands only in a call",
                    &format!("[{}]", self.source(open + 1, close - 1)),
                )
            }
            _ => None,
        }
    }

    fn braces_after_arrow(&self, at: usize) -> Option<Error> {
        let parameters = match at.checked_sub(1).map(|before| (before, self.text(before)))? {
            (before, ")") => self.source(self.opener(before)?, before).to_owned(),
            (before, "]") => format!("({})", self.source(self.opener(before)?, before)),
            (_, name) => format!("({name})"),
        };
        let braces = self.closer(at + 1).map_or("{ ... }", |close| self.source(at + 1, close));
        let hint = format!(
            "a block is `fn{parameters} {braces}`; a set or map needs parentheses: `{parameters} => ({braces})`"
        );
        self.advise(at + 1, "braces after `=>` could be a block or a set", &hint)
    }

    fn tuple(&self, open: usize) -> Option<Error> {
        let close = self.closer(open).filter(|&close| self.text(close + 1) != "=>")?;
        if open > 0 && self.tokens[open - 1].kind == Kind::Name {
            let call = format!("{}(", self.text(open - 1));
            return self.rewrite((open - 1, open), "the `(` of a call touches the name", &call);
        }
        let inside = self.source(open + 1, close - 1);
        let is_cycle = self.tokens[open + 1..close]
            .iter()
            .all(|token| token.kind == Kind::Number || token.text == ",");
        let cycle = if is_cycle {
            format!(", and a cycle is `({})`", inside.replace(", ", " ").replace(',', " "))
        } else {
            String::new()
        };
        let error = Error::new("there are no tuples")
            .at(self.scene.span(&self.tokens[open]).to(self.scene.span(&self.tokens[close])));
        Some(error.hint(format!("a list is `[{inside}]`{cycle}")))
    }

    /// Two operands side by side.
    fn neighbors(&self, at: usize) -> Option<Error> {
        let found = self.tokens.get(at)?;
        if found.kind == Kind::Number
            && let Some(split) = found.text.find(|c: char| c.is_alphabetic())
        {
            return self.replace(
                at,
                "a product needs its `*`",
                &format!("{} * {}", &found.text[..split], &found.text[split..]),
            );
        }
        let before = self.tokens.get(at.checked_sub(1)?).filter(|before| before.ends_operand())?;
        let is_listing =
            self.opener(at).is_some_and(|open| self.text(open) == "[" || self.is_call(open));
        match found.kind {
            Kind::Text if before.text == "f" => {
                self.replace(at - 1, "every string takes values in braces, without an `f`", "")
            }
            Kind::Open if found.text != "{" && before.range().end < found.start && !is_listing => {
                let message = format!("a `{}` touches what it follows", found.text);
                self.rewrite((at - 1, at), &message, &format!("{}{}", before.text, found.text))
            }
            Kind::Number | Kind::Name | Kind::Text | Kind::Open if is_listing => {
                let error = self.rewrite(
                    (at - 1, at),
                    "a comma is missing",
                    &format!("{}, {}", before.text, found.text),
                )?;
                let is_cycle = (before.kind, found.kind) == (Kind::Number, Kind::Number)
                    && self.text(self.opener(at)?) == "(";
                let hint = error.hint.clone()?
                    + if is_cycle {
                        "; a cycle has parentheses of its own, as in `f((1 2))`"
                    } else {
                        ""
                    };
                Some(error.hint(hint))
            }
            _ => None,
        }
    }
}
