//! The error for a name that nothing declares, with the likeliest remedy.

use super::Binder;
use super::names::Purpose;
use crate::report::{Error, Hint, closest};
use crate::resolve::symbols::Role;
use crate::syntax::ast::Name;
use crate::syntax::tokens::is_in_word;
use crate::syntax::{foreign_call, foreign_name, missing_name, product_written_out, respelled};

/// A hint searches all the names, and only the first few errors are shown.
const MAX_HINTS: usize = 20;

/// Words that stand where a name could, and so are taken for one if they are misspelled.
const WORDS: [&str; 6] = ["true", "false", "none", "break", "continue", "return"];

fn did_you_mean(name: &Name, near: &str) -> Hint {
    Hint::new(format!("did you mean `{near}`?")).correcting(name.span, near)
}

impl Binder<'_> {
    pub(super) fn unknown(&self, name: &Name, purpose: Purpose) -> Error {
        let text = &name.text;
        let error =
            Error::new(format!("unknown name `{text}`")).at(name.span).label("not declared");
        if self.mistakes.len() >= MAX_HINTS {
            return error;
        }
        if let Some(later) = self.later_declaration(name) {
            return error
                .label("used here")
                .also(later.span, "declared here")
                .hint("move the `let` above its first use");
        }
        if purpose == Purpose::Method
            && self.candidates(name).any(|id| self.symbols[id].role != Role::Forward)
        {
            let message =
                format!("`{text}` is a variable, and a dot calls only a `fn` or a built-in");
            return Error::new(message).at(name.span).hint(format!("write `{text}(x)`"));
        }
        match purpose {
            Purpose::Change => error.hint(self.hint_for_change(name)),
            Purpose::Read | Purpose::Method => error.hint(self.hint_for_read(name)),
        }
    }

    fn later_declaration(&self, name: &Name) -> Option<&Name> {
        let local = self.scopes.iter().rev().flat_map(|scope| &scope.lets);
        let mut lets = local.chain(&self.lets);
        lets.find(|later| later.text == name.text && later.span.start > name.span.start)
    }

    fn hint_for_change(&self, name: &Name) -> Hint {
        let text = &name.text;
        let (before, after) = self.line_beside(name);
        let starts_statement = before.trim().is_empty() || before.trim_end().ends_with(['{', ';']);
        let value = after.trim_start().strip_prefix('=').filter(|_| starts_statement);
        let near = closest(text, self.visible_names()).map(|near| did_you_mean(name, near));
        let is_in_block = !self.scopes.is_empty();
        let Some(value) = value else {
            let first_value = if after.starts_with(['.', '[']) { "[]" } else { "0" };
            let place = if is_in_block { "before this block" } else { "first" };
            let declare = || format!("declare it {place}, as in `let {text} = {first_value}`");
            let likeliest = near.or_else(|| self.hint_for_ended_scope(name).map(Hint::new));
            return likeliest.unwrap_or_else(|| Hint::new(declare()));
        };
        if &**text == "print" {
            return Hint::new(format!("to show a value, write `print({})`", value.trim()));
        }
        let remedy = self.hint_to_write(name, &format!("let {text}"));
        let remedy = remedy.between("new variable needs `let`: ", "");
        match near {
            Some(near) => Hint {
                text: format!("{} A {}", near.text, remedy.text),
                corrections: [near.corrections, remedy.corrections].concat(),
            },
            None if is_in_block => {
                remedy.between("a ", "; or declare it before this block, if it is needed after it")
            }
            None => remedy.between("a ", ""),
        }
    }

    /// From the surest hint to the most general.
    fn hint_for_read(&self, name: &Name) -> Hint {
        let text = &name.text;
        let (before, after) = self.line_beside(name);
        let foreign = foreign_name(text);
        let is_first_entry = before.ends_with('{') && after.starts_with([':', ',']);
        let is_later_key =
            (before.trim().is_empty() || before.ends_with(", ")) && after.starts_with(':');
        if foreign.is_none() && (is_first_entry || is_later_key) {
            let quoted = format!("\"{text}\"");
            let hint = "keys and members are expressions; a string needs its quotes";
            return Hint::new(format!("{hint}: `{quoted}`")).correcting(name.span, quoted);
        }
        if matches!(&**text, "exit" | "quit") && self.resolver.options.is_interactive {
            return "to leave, type `:quit` or press Ctrl-D".into();
        }
        let is_called = after.starts_with('(');
        self.hint_for_unfinished_line(name)
            .or_else(|| self.hint_for_ended_scope(name).filter(|_| !is_called))
            .map(Hint::new)
            .or_else(|| foreign_call(self.resolver.source, name.span))
            .or_else(|| foreign.or(missing_name(text)).map(Hint::new))
            .or_else(|| self.hint_for_hyphen(name))
            .or_else(|| self.hint_for_spelling(name, is_called))
            .or_else(|| self.hint_for_product(name))
            .unwrap_or_else(|| self.general_hint(name, is_called))
    }

    fn hint_for_spelling(&self, name: &Name, is_called: bool) -> Option<Hint> {
        let text = &name.text;
        let built_ins = self.resolver.library.names().map(|name| name as &str);
        let near = closest(text, self.visible_names().chain(built_ins).chain(WORDS))?;
        if near.to_lowercase() == text.to_lowercase() {
            let corrected = respelled(self.resolver.source, name.span, near);
            return Some(corrected.between("capitals matter: ", ""));
        }
        // `Sam` is a person, however like `sum` it looks.
        let is_own = self.visible_names().any(|own| own == near);
        let is_word = text.starts_with(char::is_uppercase) && !is_called && !is_own;
        (!is_word).then(|| did_you_mean(name, near))
    }

    /// `high-score`, where `high_score` is a variable.
    fn hint_for_hyphen(&self, name: &Name) -> Option<Hint> {
        let (_, after) = self.line_beside(name);
        let second = after.strip_prefix('-')?.split(|c| !is_in_word(c)).next()?;
        let joined = format!("{}_{second}", name.text);
        self.visible_names().find(|own| *own == joined)?;
        let start = name.span.start as usize;
        let hint = self.resolver.source.hint_to_write(start..start + joined.len(), &joined);
        Some(hint.between("a name has no hyphens: ", ""))
    }

    /// `ab`, where `a` and `b` are variables.
    fn hint_for_product(&self, name: &Name) -> Option<Hint> {
        let letters: Vec<_> = name.text.chars().map(String::from).collect();
        let is_variable = |letter: &String| self.visible_names().any(|own| own == letter);
        if !(2..=4).contains(&letters.len()) || !letters.iter().all(is_variable) {
            return None;
        }
        let hint = product_written_out(self.resolver.source, name.span, &letters.join(" * "))?;
        Some(hint.between("to multiply, ", ""))
    }

    /// A name that is used within its own `let`, since the line of the `let` ends in an operator.
    fn hint_for_unfinished_line(&self, name: &Name) -> Option<String> {
        let source = self.resolver.source;
        let above = source.text[..source.line_around(name.span.start as usize).start].trim_end();
        let line = &above[source.line_around(above.len()).start..];
        let declared = line.trim_start().strip_prefix("let ")?.split([' ', '=']).next()?;
        let code = line.split_once('#').map_or(line, |(code, _)| code.trim_end());
        let sign = code.chars().last().filter(|sign| "+-*/%=".contains(*sign))?;
        if declared != &*name.text {
            return None;
        }
        let cause = match sign {
            '%' => "; for a percentage, write `/ 100` in its place",
            _ if code != line => "; `#` starts a comment",
            _ => "",
        };
        Some(format!("the line above ends in `{sign}`, so its `let` goes on into this one{cause}"))
    }

    fn general_hint(&self, name: &Name, is_called: bool) -> Hint {
        let text = &name.text;
        let (before, after) = self.line_beside(name);
        if is_called {
            let command = if self.resolver.options.is_open { ":help" } else { "recre doc" };
            return Hint::new(format!(
                "define it with `fn {text}(...) {{ ... }}`, \
                 or look for a built-in with `{command} WORD`"
            ));
        }
        // Nobody does arithmetic on a word, or takes a part of one.
        let is_operand = before.trim_end().ends_with(['+', '-', '*', '/', '%', '^', '<', '>', '.'])
            || after.trim_start().starts_with(['+', '-', '*', '/', '%', '^', '<', '>', '.', '[']);
        let declare = format!("declare it first, as in `let {text} = 0`");
        if before.ends_with(" // ") && after.trim().is_empty() {
            return Hint::new(format!(
                "`//` divides, and a comment starts with `#`; to divide by it, {declare}"
            ));
        }
        // Nor is a letter or two likely to be a word.
        if is_operand || text.len() <= 2 {
            return declare.into();
        }
        let quoted = self.hint_to_write(name, &format!("\"{text}\""));
        quoted.between("if it is text, ", &format!("; if it is a variable, {declare}"))
    }

    fn hint_for_ended_scope(&self, name: &Name) -> Option<String> {
        let text = &name.text;
        let is_earlier = |other: &Name| {
            other.text == *text
                && other.span.source == name.span.source
                && other.span.start < name.span.start
        };
        if !self.symbols.iter().any(|other| is_earlier(&other.name)) {
            return None;
        }
        Some(format!(
            "a variable ends with its block; \
             declare `{text}` before the block, and assign to it inside"
        ))
    }

    /// The script's own names that are in scope.
    fn visible_names(&self) -> impl Iterator<Item = &str> {
        let scopes = self.scopes.iter().map(|scope| &scope.names).chain([&self.namespace.own]);
        let declared = scopes.flatten().filter(|(_, id)| self.symbols[**id].role != Role::Forward);
        let names = declared.map(|(name, _)| name).chain(self.namespace.imported.keys());
        names.map(|name| &**name)
    }

    /// Shows a name's line, with something else in its place.
    fn hint_to_write(&self, name: &Name, new: &str) -> Hint {
        self.resolver.source.hint_to_write(name.span.range(), new)
    }

    /// The text of a name's line, before it and after it.
    fn line_beside(&self, name: &Name) -> (&str, &str) {
        let source = self.resolver.source;
        let name = name.span.range();
        let line = source.line_around(name.start);
        (&source.text[line.start..name.start], &source.text[name.end..line.end])
    }
}
