//! The reference, read off the declarations of the built-ins and the doc comments of the standard library.

use super::{LIBRARY_FILES, TOPICS, language};
use crate::math::sorting::StableSort;
use crate::render::indented;
use crate::report::{Origin, Result, Sources, closest, fail};
use crate::syntax::{self, ast::StatementKind, foreign_name};
use crate::value::{Cx, Kind, Value};

/// The score of a word that a newcomer has for the very thing.
const EVERYDAY: usize = 12;

pub struct Page {
    pub topic: String,
    pub name: String,
    /// The name with its parameters.
    pub heading: String,
    pub text: String,
    pub examples: Vec<Example>,
}

/// A line of code, and what the REPL shows for it.
pub struct Example {
    pub code: String,
    pub output: String,
}

impl Page {
    /// In a doc comment, a line `> code` starts an example, and the lines after it are its output.
    pub fn new(topic: &str, name: &str, heading: String, doc: &str) -> Self {
        let (mut text, mut examples) = (String::new(), Vec::<Example>::new());
        for line in doc.lines() {
            match (line.strip_prefix("> "), examples.last_mut()) {
                (Some(code), _) => {
                    examples.push(Example { code: code.to_owned(), output: String::new() })
                }
                (None, Some(example)) => example.output.extend([line, "\n"]),
                (None, None) => text.extend([line, "\n"]),
            }
        }
        Self {
            topic: topic.to_owned(),
            name: name.to_owned(),
            heading,
            text: text.trim().to_owned(),
            examples,
        }
    }

    /// The first sentence.
    pub fn summary(&self) -> String {
        let paragraph = self.text.split("\n\n").next().unwrap_or_default().replace('\n', " ");
        paragraph.split_inclusive(". ").next().unwrap_or_default().trim().to_owned()
    }

    /// How well it suits one word of a search, if at all.
    fn score(&self, word: &str) -> Option<usize> {
        let word = stem(word);
        let everyday = language::EVERYDAY_WORDS.iter().find(|(name, _)| *name == self.name);
        if stem(&self.name) == word {
            return Some(EVERYDAY + 4);
        } else if everyday.is_some_and(|(_, words)| words.split(' ').any(|it| stem(it) == word)) {
            return Some(EVERYDAY);
        }
        let fields = [(8, &self.heading), (4, &self.summary()), (2, &self.text), (1, &self.topic)];
        fields
            .iter()
            .find(|(_, field)| field.to_lowercase().contains(&word))
            .map(|(weight, _)| *weight)
    }

    pub fn transcript(&self) -> String {
        self.examples
            .iter()
            .map(|example| format!("> {}\n{}", example.code, example.output))
            .collect()
    }

    /// As `help` shows it.
    pub fn to_text(&self) -> String {
        let body = format!("{}\n\n{}", self.text, self.transcript());
        format!("{}\n{}", self.heading, indented(body.trim(), "  ")).trim_end().to_owned()
    }
}

fn chapter((title, pages): language::Chapter) -> impl Iterator<Item = Page> {
    pages.iter().map(move |&(name, heading, doc)| Page::new(title, name, heading.to_owned(), doc))
}

/// The pages on the language, and then those of `pages`.
pub fn all_pages() -> Vec<Page> {
    chapter(language::SYNTAX).chain(pages()).collect()
}

/// A page for each name that a script can use.
pub fn pages() -> Vec<Page> {
    let mut pages = Vec::new();
    for topic in TOPICS {
        for builtin in topic.builtins() {
            let doc: String = builtin
                .doc
                .lines()
                .map(|line| format!("{}\n", line.strip_prefix(' ').unwrap_or(line)))
                .collect();
            pages.push(Page::new(topic.title, builtin.name(), builtin.heading(), &doc));
        }
    }
    pages.extend(chapter(language::CHANGES));
    for file in LIBRARY_FILES {
        let source = Sources::default().add(Origin::Library(file.name), file.text);
        let title = file
            .text
            .lines()
            .next()
            .unwrap_or_default()
            .trim_start_matches(['#', ' '])
            .trim_end_matches('.');
        for statement in syntax::parse(&source).unwrap_or_default() {
            for name in
                statement.declared().into_iter().filter(|name| file.names.contains(&&*name.text))
            {
                let parameters = if let StatementKind::Function(function) = &statement.kind {
                    source.slice(function.parameters_span)
                } else {
                    ""
                };
                pages.push(Page::new(
                    title,
                    &name.text,
                    format!("{}{parameters}", name.text),
                    &source.doc_above(statement.span),
                ));
            }
        }
    }
    pages
}

/// What there is to say about a function, some words, or a value's kind.
pub fn help(cx: Cx, subject: &Value) -> String {
    let query = match subject {
        Value::Function(function) => {
            let signature = cx.signature(function);
            let name = signature.name.as_deref().unwrap_or("fn");
            return Page::new("", name, format!("{name}{}", signature.parameters), &signature.doc)
                .to_text();
        }
        Value::Native(builtin) => builtin.name(),
        Value::Str(words) => words,
        other => other.kind().map_or("???", Kind::name),
    };
    look_up(query).unwrap_or_else(|error| error.message.clone())
}

/// The page for a name, or else a list of the pages that suit the words best.
pub fn look_up(query: &str) -> Result<String> {
    const FILLERS: [&str; 14] =
        ["a", "an", "the", "of", "to", "how", "do", "i", "in", "is", "what", "from", "my", "make"];
    let pages = all_pages();
    if let Some(page) = pages.iter().find(|page| page.name == query) {
        return Ok(page.to_text());
    }
    let lowered = query.to_lowercase();
    let mut words: Vec<_> = lowered.split_whitespace().collect();
    if words.iter().any(|word| !FILLERS.contains(word)) {
        words.retain(|word| !FILLERS.contains(word));
    }
    let near = closest(query, pages.iter().map(|page| page.name.as_str()));
    let scores = |page: &Page| words.iter().map(|word| page.score(word)).collect::<Vec<_>>();
    let by_all = |page: &Page| {
        scores(page).into_iter().sum::<Option<usize>>().or((near == Some(&page.name)).then_some(1))
    };
    let by_some =
        |page: &Page| Some(scores(page).into_iter().flatten().sum()).filter(|&sum| sum >= EVERYDAY);
    let ranked = |score: &dyn Fn(&Page) -> Option<usize>| {
        let mut found: Vec<_> =
            pages.iter().filter_map(|page| Some((score(page)?, page))).collect();
        found.stable_sort_by_key(|(score, _)| std::cmp::Reverse(*score));
        found.into_iter().map(|(_, page)| page).collect::<Vec<_>>()
    };
    let found =
        Some(ranked(&by_all)).filter(|found| !found.is_empty()).unwrap_or_else(|| ranked(&by_some));
    match found[..] {
        [] => {
            fail!("the reference has nothing on `{query}`"; "{}", foreign_name(query).unwrap_or("`recre doc` lists every name"))
        }
        [only] => Ok(only.to_text()),
        _ => {
            let row = |page: &&Page| vec![page.name.clone(), page.summary()];
            Ok(crate::render::grid::table(&found.iter().map(row).collect::<Vec<_>>()))
        }
    }
}

/// So that `sliding` finds `slide`, and `mazes` finds `maze`.
fn stem(word: &str) -> String {
    ["ing", "es", "s"]
        .iter()
        .find_map(|ending| word.strip_suffix(ending).filter(|stem| stem.len() > 3))
        .unwrap_or(word)
        .to_owned()
}

/// Every name, by topic.
pub fn contents() -> String {
    let pages = all_pages();
    let chapter = |pages: &[Page]| {
        let mut lines = vec![pages[0].topic.clone(), " ".to_owned()];
        for page in pages {
            lines.extend(
                lines
                    .last()
                    .filter(|line| line.len() + page.name.len() >= 80)
                    .map(|_| " ".to_owned()),
            );
            lines.last_mut().into_iter().for_each(|line| line.extend([" ", &page.name]));
        }
        lines.join("\n")
    };
    pages.chunk_by(|a, b| a.topic == b.topic).map(chapter).collect::<Vec<_>>().join("\n")
}

/// The text of `docs/reference.md`.
pub fn markdown() -> String {
    let mut text = "# Reference\n\nWritten by `recre doc --markdown` from the declarations. A parameter that ends in `?` is optional; \
        one that ends in `:` is optional and given by name; any other may be given by name too.\n"
        .to_owned();
    for chapter in all_pages().chunk_by(|a, b| a.topic == b.topic) {
        text += &format!("\n## {}\n", chapter[0].topic);
        for page in chapter {
            text += &format!(
                "\n### `{}`\n\n{}\n\n```text\n{}```\n",
                page.heading,
                page.text,
                page.transcript()
            );
        }
    }
    text
}
