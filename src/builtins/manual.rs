//! The reference, read off the declarations of the built-ins and the doc comments of the standard
//! library.

use std::cmp::Reverse;

use super::{LIBRARY_FILES, TOPICS, language};
use crate::limits::IS_BROWSER;
use crate::math::sorting::StableSort;
use crate::render::grid::table;
use crate::render::indented;
use crate::report::{Origin, Result, Sources, closest, fail};
use crate::resolve::LibraryFile;
use crate::syntax::{self, ast::StatementKind, foreign_name};
use crate::value::{Builtin, Cx, Kind, Value};

/// The line of a doc comment that marks a name as serving one passage of a book.
const BOOK_MARK: &str = "@book";
const BOOK_SECTION: &str = "For single passages of Lucas and Rouse Ball";

/// The score of a word that a newcomer has for the very thing.
const EVERYDAY: usize = 12;

pub struct Page {
    pub topic: String,
    pub name: String,
    /// The name with its parameters.
    pub heading: String,
    pub text: String,
    pub examples: Vec<Example>,
    /// Whether it serves one passage of a book, and so is listed after the general names.
    pub is_for_book: bool,
}

/// A line of code, and what the REPL shows for it.
pub struct Example {
    pub code: String,
    pub output: String,
}

impl Page {
    /// In a doc comment, a line `> code` starts an example, and the lines after it are its output.
    pub fn new(topic: &str, name: &str, heading: String, doc: &str) -> Self {
        let mut text = String::new();
        let mut examples = Vec::<Example>::new();
        let mut is_for_book = false;
        for line in doc.lines() {
            if line == BOOK_MARK {
                is_for_book = true;
            } else if let Some(code) = line.strip_prefix("> ") {
                examples.push(Example { code: code.to_owned(), output: String::new() });
            } else if let Some(example) = examples.last_mut() {
                example.output.extend([line, "\n"]);
            } else {
                text.extend([line, "\n"]);
            }
        }
        Self {
            topic: topic.to_owned(),
            name: name.to_owned(),
            heading,
            text: text.trim().to_owned(),
            examples,
            is_for_book,
        }
    }

    /// The title that it is listed under. A search goes by its topic.
    fn section(&self) -> &str {
        if self.is_for_book { BOOK_SECTION } else { &self.topic }
    }

    /// The first sentence.
    pub fn summary(&self) -> String {
        let paragraph = self.text.split_once("\n\n").map_or(&*self.text, |(first, _)| first);
        let paragraph = paragraph.replace('\n', " ");
        let end = paragraph.find(". ").map_or(paragraph.len(), |stop| stop + 1);
        paragraph[..end].trim().to_owned()
    }

    /// How well it suits one word of a search, if at all.
    fn score(&self, word: &str) -> Option<usize> {
        let word = stem(word);
        if stem(&self.name) == word {
            return Some(EVERYDAY + 4);
        }
        let everyday = language::EVERYDAY_WORDS.iter().find(|(name, _)| *name == self.name);
        if everyday.is_some_and(|(_, words)| words.split(' ').any(|it| stem(it) == word)) {
            return Some(EVERYDAY);
        }
        let fields = [(8, &self.heading), (4, &self.summary()), (2, &self.text), (1, &self.topic)];
        let (weight, _) = fields.iter().find(|(_, field)| field.to_lowercase().contains(word))?;
        Some(*weight)
    }

    pub fn transcript(&self) -> String {
        let entry = |example: &Example| format!("> {}\n{}", example.code, example.output);
        self.examples.iter().map(entry).collect()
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

/// The pages on the language, then those on general names, and last those for the books.
pub fn all_pages() -> Vec<Page> {
    let mut pages: Vec<_> = chapter(language::SYNTAX).chain(pages()).collect();
    pages.stable_sort_by_key(|page| page.is_for_book);
    pages
}

/// The page of just this name or keyword.
pub fn page(name: &str) -> Option<Page> {
    all_pages().into_iter().find(|page| page.name == name)
}

/// A page for each name that a script can use.
pub fn pages() -> Vec<Page> {
    let mut pages = Vec::new();
    for topic in TOPICS {
        pages.extend(topic.builtins().map(|builtin| builtin_page(topic.title, builtin)));
    }
    pages.extend(chapter(language::CHANGES));
    pages.extend(LIBRARY_FILES.iter().flat_map(library_pages));
    pages
}

fn builtin_page(topic: &str, builtin: &Builtin) -> Page {
    // Rust keeps the space that follows each `///`.
    let lines = builtin.doc.lines().map(|line| line.strip_prefix(' ').unwrap_or(line));
    let doc: String = lines.flat_map(|line| [line, "\n"]).collect();
    Page::new(topic, builtin.name(), builtin.heading(), &doc)
}

fn library_pages(file: &LibraryFile) -> Vec<Page> {
    let source = Sources::default().add(Origin::Library(file.name), file.text);
    let first_line = file.text.lines().next().expect("a library file starts with its title");
    let title = first_line.trim_start_matches(['#', ' ']).trim_end_matches('.');
    let mut pages = Vec::new();
    for statement in syntax::parse(&source).expect("the tests run every library file") {
        let parameters = match &statement.kind {
            StatementKind::Function(function) => source.slice(function.parameters_span),
            _ => "",
        };
        for name in statement.declared() {
            if file.names.contains(&&*name.text) {
                let heading = format!("{}{parameters}", name.text);
                let doc = source.doc_above(statement.span);
                pages.push(Page::new(title, &name.text, heading, &doc));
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
            let heading = format!("{name}{}", signature.parameters);
            return Page::new("", name, heading, &signature.doc).to_text();
        }
        Value::Native(builtin) => builtin.name(),
        Value::Str(words) => words,
        other => other.kind().map_or("???", Kind::name),
    };
    look_up(query).unwrap_or_else(|error| error.message.clone())
}

/// The page for a name, or else a list of the pages that suit the words best.
pub fn look_up(query: &str) -> Result<String> {
    let pages = all_pages();
    if let Some(page) = pages.iter().find(|page| page.name == query) {
        return Ok(page.to_text());
    }
    match &search(&pages, query)[..] {
        [] => {
            let listing = if IS_BROWSER {
                "`help()` lists every name"
            } else {
                "`recre doc` lists every name"
            };
            let hint = foreign_name(query).unwrap_or(listing);
            fail!("the reference has nothing on `{query}`"; "{hint}")
        }
        [only] => Ok(only.to_text()),
        several => {
            let row = |page: &&Page| vec![page.name.clone(), page.summary()];
            let rows: Vec<_> = several.iter().map(row).collect();
            Ok(table(&rows))
        }
    }
}

/// The pages that suit every word, or else those that suit some word very well; the best first.
fn search<'a>(pages: &'a [Page], query: &str) -> Vec<&'a Page> {
    const STOP_WORDS: [&str; 14] =
        ["a", "an", "the", "of", "to", "how", "do", "i", "in", "is", "what", "from", "my", "make"];
    let lowered = query.to_lowercase();
    let mut words: Vec<_> = lowered.split_whitespace().collect();
    // A query of nothing but such words, as `in`, is about them.
    if words.iter().any(|word| !STOP_WORDS.contains(word)) {
        words.retain(|word| !STOP_WORDS.contains(word));
    }
    let misspelled = closest(query, pages.iter().map(|page| page.name.as_str()));
    let by_every_word = ranked(pages, |page| {
        let score: Option<usize> = words.iter().map(|word| page.score(word)).sum();
        if score.is_none() && misspelled == Some(&page.name) { Some(1) } else { score }
    });
    if !by_every_word.is_empty() {
        return by_every_word;
    }
    ranked(pages, |page| {
        let score = words.iter().filter_map(|word| page.score(word)).sum();
        (score >= EVERYDAY).then_some(score)
    })
}

/// The pages that have a score, the highest first.
fn ranked(pages: &[Page], score: impl Fn(&Page) -> Option<usize>) -> Vec<&Page> {
    let mut found: Vec<_> = pages.iter().filter_map(|page| Some((score(page)?, page))).collect();
    found.stable_sort_by_key(|(score, _)| Reverse(*score));
    found.into_iter().map(|(_, page)| page).collect()
}

/// So that `sliding` finds `slide`, and `mazes` finds `maze`.
fn stem(word: &str) -> &str {
    let mut stems = ["ing", "es", "s"].iter().filter_map(|ending| word.strip_suffix(ending));
    stems.find(|stem| stem.len() > 3).unwrap_or(word)
}

fn sections(pages: &[Page]) -> impl Iterator<Item = &[Page]> {
    pages.chunk_by(|a, b| a.section() == b.section())
}

/// Every name, by section.
pub fn contents() -> String {
    const WIDTH: usize = 80;
    let mut lines = Vec::new();
    for section in sections(&all_pages()) {
        lines.push(section[0].section().to_owned());
        let mut line = " ".to_owned();
        for page in section {
            if line.len() + page.name.len() >= WIDTH {
                lines.push(line);
                line = " ".to_owned();
            }
            line.push(' ');
            line.push_str(&page.name);
        }
        lines.push(line);
    }
    lines.join("\n")
}

/// The text of `docs/reference.md`.
pub fn markdown() -> String {
    const OPENING: &str = "# Reference\n\n\
        Written by `recre doc --markdown` from the declarations. \
        A parameter that ends in `?` is optional; \
        one that ends in `:` is optional and given by name; any other may be given by name too.\n";
    let mut text = OPENING.to_owned();
    for section in sections(&all_pages()) {
        text += &format!("\n## {}\n", section[0].section());
        for page in section {
            text += &format!("\n### `{}`\n\n{}\n", page.heading, page.text);
            text += &format!("\n```text\n{}```\n", page.transcript());
        }
    }
    text
}
