//! Syntax borrowed from other languages and from mathematics, with the way to write it in Rec.

use super::diagnose::ParseFailure;
use super::tokens::{Kind, Token};
use crate::report::Error;

pub fn recognise(failure: &ParseFailure) -> Option<Error> {
    let line = failure.line();
    let code = failure.tokens[line.clone()].iter().filter(|token| token.kind != Kind::Comment);
    let tokens: Vec<_> = code.cloned().collect();
    let at = (failure.at - line.start).min(tokens.len());
    let line = Line { failure, tokens: &tokens };
    // pest may fail a token before or after the one to blame. An index that wraps finds no token.
    let nearby = [at, at.wrapping_sub(1), at + 1];
    line.opening()
        .or_else(|| nearby.into_iter().find_map(|at| line.symbol(at)))
        .or_else(|| line.neighbors(at))
}

/// The tokens of the line on which the grammar failed, without its comment.
struct Line<'a> {
    failure: &'a ParseFailure<'a>,
    tokens: &'a [Token<'a>],
}

impl Line<'_> {
    fn text(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    /// The text of the tokens `from..=to`, which may be none.
    fn source(&self, from: usize, to: usize) -> &str {
        match self.tokens.get(from..=to) {
            Some(tokens @ [first, ..]) => {
                let end = tokens[tokens.len() - 1].range().end;
                &self.failure.source.text[first.start..end]
            }
            _ => "",
        }
    }

    /// The first token from `from` on that is one of `texts`.
    fn find(&self, from: usize, texts: &[&str]) -> Option<usize> {
        (from..self.tokens.len()).find(|&at| texts.contains(&self.text(at)))
    }

    /// Whether a token is the first of an item in square brackets.
    fn starts_item(&self, at: usize) -> bool {
        let is_in_list = self.opener(at).is_some_and(|opener| self.text(opener) == "[");
        is_in_list && matches!(self.text(at - 1), "[" | ",")
    }

    fn has(&self, text: &str) -> bool {
        self.find(0, &[text]).is_some()
    }

    fn advise(&self, at: usize, message: &str, hint: &str) -> Option<Error> {
        let span = self.failure.span(self.tokens.get(at)?);
        Some(Error::new(message).at(span).hint(hint))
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
        let first = replaced.first()?;
        let last = replaced.last()?;
        let mut edits = vec![(first.start..last.range().end, replacement)];
        if let [.., end] = &self.tokens[to + 1..]
            && end.text == ":"
        {
            edits.push((end.range(), " { ... }"));
        }
        let span = self.failure.span(first).to(self.failure.span(last));
        Some(Error::new(message).at(span).hint(self.failure.corrected(&edits)))
    }

    fn replace(&self, at: usize, message: &str, replacement: &str) -> Option<Error> {
        self.rewrite((at, at), message, replacement)
    }

    /// The bracket that is open around a token.
    fn opener(&self, at: usize) -> Option<usize> {
        let token = self.tokens.get(at)?;
        // A closing bracket has the depth of what is outside it.
        let depth = token.depth + usize::from(token.kind == Kind::Close);
        self.tokens[..at]
            .iter()
            .rposition(|token| token.kind == Kind::Open && token.depth + 1 == depth)
    }

    fn closer(&self, opener: usize) -> Option<usize> {
        let depth = self.tokens[opener].depth;
        let closes = |token: &Token| token.kind == Kind::Close && token.depth == depth;
        Some(opener + self.tokens[opener..].iter().position(closes)?)
    }

    /// Whether a bracket touches an operand before it, as that of a call or an index does.
    fn is_call(&self, opener: usize) -> bool {
        let Some(before) = self.tokens[..opener].last() else { return false };
        before.ends_operand() && before.range().end == self.tokens[opener].start
    }

    /// Mistakes that the first word of the line gives away.
    fn opening(&self) -> Option<Error> {
        // The line may start by closing a block, as in `} elif`.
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
            "let" | "fn" | "for" if next.kind == Kind::Keyword => {
                let message = format!("`{}` is a reserved word", next.text);
                self.replace(at + 1, &message, &format!("{}_", next.text))
            }
            "assert" if is_word_next => {
                self.replace(at, "an assertion is written `check`", "check")
            }
            "print" if is_word_next => {
                let last = self.tokens.len() - 1;
                let call = format!("print({})", self.source(at + 1, last));
                self.rewrite((at, last), "`print` is called with parentheses", &call)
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
            "for" if next.text == "(" && self.has(";") => {
                let hint = "write `for i in 1..n { ... }`";
                self.advise(at, "a loop walks a range or a collection", hint)
            }
            "for" if next.text == "(" && self.text(at + 3) == "in" => {
                let close = self.closer(at + 1).filter(|&close| close > at + 3)?;
                let head = self.source(at + 2, close - 1);
                self.rewrite((at + 1, close), "the head of a loop has no parentheses", head)
            }
            "let" | "for" if self.text(at + 2) == "," => {
                let end = self.find(at + 2, &["=", "in"])? - 1;
                let pattern = format!("[{}]", self.source(at + 1, end));
                self.rewrite((at + 1, end), "a pattern is written in brackets", &pattern)
            }
            _ if next.text == "," && self.tokens[at].depth == 0 => self.multiple_assignment(at),
            _ => None,
        }
    }

    /// `a, b = b, a`.
    fn multiple_assignment(&self, at: usize) -> Option<Error> {
        let last = self.tokens.len() - 1;
        let sign = self.find(at + 2, &["="]).filter(|&sign| sign < last)?;
        let left = self.source(at, sign - 1);
        let right = self.source(sign + 1, last);
        let needs_brackets = right.contains(',') && !right.ends_with([')', ']']);
        let assignment = if needs_brackets {
            format!("[{left}] = [{right}]")
        } else {
            format!("[{left}] = {right}")
        };
        self.rewrite((at, last), "several values are assigned as lists", &assignment)
    }

    /// Mistakes that one token near the failure gives away.
    fn symbol(&self, at: usize) -> Option<Error> {
        let token = self.tokens.get(at).filter(|token| token.kind != Kind::Cell)?;
        let after_operand = at > 0 && self.tokens[at - 1].ends_operand();
        let is_in_test =
            self.tokens[..at].iter().any(|token| matches!(token.text, "if" | "while" | "check"));
        let opener = self.opener(at);
        let enclosing = opener.map(|open| (self.text(open), self.is_call(open)));
        let is_in_call = enclosing == Some(("(", true));
        let is_in_group = enclosing == Some(("(", false));
        let is_in_index = enclosing == Some(("[", true));
        let is_in_braces = enclosing == Some(("{", false));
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
            "*" | "..." if self.starts_item(at) && self.has("=") => {
                self.replace(at, "the rest of a list is written `..rest`", "..")
            }
            ".." if self.starts_item(at) && !is_in_index => self.advise(
                at,
                "`..rest` stands only in a pattern of names, as in `let [first, ..rest] = xs`",
                "a range has both its ends, and lists are joined as in `[x] + xs`",
            ),
            "++" if after_operand => self.replace(at, "there is no `++`", " += 1"),
            "--" if after_operand && at + 1 == self.tokens.len() && token.depth == 0 => {
                self.replace(at, "there is no `--`", " -= 1")
            }
            "//" if !after_operand => self.replace(at, "a comment starts with `#`", "#"),
            "!" if after_operand => self.factorial(at),
            "!" => self.replace(at, "negation is written `not`", "not "),
            "'" => self.single_quotes(at),
            "?" if after_operand => {
                self.advise(at, "there is no `?:`", "write `if condition { a } else { b }`")
            }
            "yield" => self.advise(
                at,
                "there are no generator functions",
                "build a list, or pass `f(x for x in xs)`",
            ),
            "lambda" => {
                let colon = self.find(at + 2, &[":"])?;
                let head = format!("({}) =>", self.source(at + 1, colon - 1));
                self.rewrite((at, colon), "a short function is written with `=>`", &head)
            }
            "->" if after_operand && (is_in_call || is_in_group) => {
                self.replace(at, "a short function is written with `=>`", "=>")
            }
            "=>" if self.text(at + 1) == "{" => self.braces_after_arrow(at),
            // In `fn f(x = 1)` it is a default, and is right.
            "=" if is_in_call
                && self.tokens[at - 1].kind == Kind::Name
                && self.text(opener?.wrapping_sub(2)) != "fn" =>
            {
                let label = format!("{}: ", self.text(at - 1));
                self.rewrite((at - 1, at), "a named argument is written with `:`", &label)
            }
            "=" if at >= 2 && matches!(self.text(at - 1), "^" | "xor") => {
                let name = self.source(0, at - 2);
                let sign = self.text(at - 1);
                let message = format!("there is no `{sign}=`");
                self.rewrite((at - 1, at), &message, &format!("= {name} {sign}"))
            }
            "=" if is_in_test && after_operand && !is_in_braces => {
                self.replace(at, "`=` assigns; a comparison is `==`", "==")
            }
            ":" if is_in_index => self.advise(
                at,
                "a slice is written with `..`",
                "write `xs[2..4]`; it counts from 1 and includes both ends, and `-1` is the last",
            ),
            ":" => self.colon_before_block(at),
            ".." if !after_operand => self.replace(at, "a range needs its start", "1.."),
            ".." if self.text(at + 1) == "]" && is_in_index => {
                self.replace(at, "a slice needs its end", "..-1")
            }
            ".." if matches!(self.text(at + 1), "" | ")" | "]" | "{") => {
                self.replace(at, "a range needs its end, on the same line", "..inf")
            }
            "," if is_in_group && !self.has("fn") => self.tuple(opener?),
            "," if self.tokens[..at]
                .iter()
                .any(|head| head.text == "return" && head.depth == token.depth) =>
            {
                self.advise(at, "several values are returned as a list", "write `return [a, b]`")
            }
            "if" if after_operand && self.find(at, &["else"]).is_some() => {
                let hint = "write `if condition { a } else { b }`";
                self.advise(at, "the condition comes first", hint)
            }
            "for" if is_in_group => {
                let open = opener?;
                let close = self.closer(open)?;
                let list = format!("[{}]", self.source(open + 1, close - 1));
                self.rewrite((open, close), "a lazy comprehension stands only in a call", &list)
            }
            _ => None,
        }
    }

    /// `n!`, `(n + 1)!` or `f(n)!`.
    fn factorial(&self, at: usize) -> Option<Error> {
        let mut from = at - 1;
        if self.tokens[from].kind == Kind::Close {
            from = self.opener(from)?;
            if self.is_call(from) {
                from -= 1;
            }
        }
        // The call brings parentheses of its own.
        let is_group = self.text(from) == "(" && from + 2 < at;
        let n = if is_group { self.source(from + 1, at - 2) } else { self.source(from, at - 1) };
        self.rewrite((from, at), "a factorial is a call", &format!("factorial({n})"))
    }

    fn single_quotes(&self, at: usize) -> Option<Error> {
        let source = self.failure.source;
        let line = source.line_around(self.tokens[at].start);
        let mut edits = Vec::new();
        for (offset, _) in source.text[line.clone()].match_indices('\'') {
            let quote = line.start + offset;
            edits.push((quote..quote + 1, "\""));
        }
        self.advise(at, "a string has double quotes", &self.failure.corrected(&edits))
    }

    /// `if x:`, as in Python.
    fn colon_before_block(&self, at: usize) -> Option<Error> {
        let depth = self.tokens[at].depth;
        let last = self.tokens.len() - 1;
        let is_head = |token: &Token| {
            token.depth == depth && matches!(token.text, "if" | "else" | "while" | "for" | "fn")
        };
        // Within brackets, a colon with more after it may be that of a map or a named argument.
        if !self.tokens.iter().any(is_head) || (depth > 0 && at < last) {
            return None;
        }
        let body = if at < last { self.source(at + 1, last) } else { "..." };
        let block = format!(" {{ {body} }}");
        self.rewrite((at, last), "a block is written in braces, not after a colon", &block)
    }

    fn braces_after_arrow(&self, at: usize) -> Option<Error> {
        let before = at.checked_sub(1)?;
        let parameters = match self.text(before) {
            ")" => self.source(self.opener(before)?, before).to_owned(),
            "]" => format!("({})", self.source(self.opener(before)?, before)),
            name => format!("({name})"),
        };
        let braces = self.closer(at + 1).map_or("{ ... }", |close| self.source(at + 1, close));
        let hint = format!(
            "a block is `fn{parameters} {braces}`; \
             a set or map needs parentheses: `{parameters} => ({braces})`"
        );
        self.advise(at + 1, "braces after `=>` could be a block or a set", &hint)
    }

    fn tuple(&self, open: usize) -> Option<Error> {
        // Before `=>` they are parameters.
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
        let span = self.failure.span(&self.tokens[open]).to(self.failure.span(&self.tokens[close]));
        let hint = format!("a list is `[{inside}]`{cycle}");
        Some(Error::new("there are no tuples").at(span).hint(hint))
    }

    /// Two operands side by side.
    fn neighbors(&self, at: usize) -> Option<Error> {
        let found = self.tokens.get(at)?;
        if found.kind == Kind::Number
            && let Some(split) = found.text.find(|c: char| c.is_alphabetic())
        {
            let (number, name) = found.text.split_at(split);
            return self.replace(at, "a product needs its `*`", &format!("{number} * {name}"));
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
                let items = format!("{}, {}", before.text, found.text);
                let error = self.rewrite((at - 1, at), "a comma is missing", &items)?;
                let is_cycle = before.kind == Kind::Number
                    && found.kind == Kind::Number
                    && self.text(self.opener(at)?) == "(";
                let mut hint = error.hint.clone()?;
                if is_cycle {
                    hint += "; a cycle has parentheses of its own, as in `f((1 2))`";
                }
                Some(error.hint(hint))
            }
            _ => None,
        }
    }
}
