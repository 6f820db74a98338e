//! The texts that a session has read, and places in them.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Hint;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SourceId(u32);

/// A stretch of bytes in one source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub source: SourceId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(source: SourceId, range: Range<usize>) -> Self {
        Self { source, start: range.start as u32, end: range.end as u32 }
    }

    /// From the start of this span to the end of another.
    pub fn to(self, last: Self) -> Self {
        Self { end: last.end, ..self }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    File(PathBuf),
    /// A file of the standard library.
    Library(&'static str),
    /// Typed, piped, or handed over by a program.
    Typed,
    /// Of a notebook, by its count.
    Cell(u64),
}

#[derive(Debug)]
pub struct Source {
    pub id: SourceId,
    pub origin: Origin,
    pub text: String,
}

impl Source {
    pub fn name(&self) -> String {
        match &self.origin {
            Origin::File(path) => path.display().to_string(),
            Origin::Library(name) => format!("stdlib/{name}.rec"),
            Origin::Typed => "input".to_owned(),
            Origin::Cell(count) => format!("In[{count}]"),
        }
    }

    /// The file that a `use` of this path names here.
    pub fn path_in_use(&self, path: &Path) -> PathBuf {
        match &self.origin {
            Origin::File(file) => file.with_file_name("").join(path),
            _ => path.to_owned(),
        }
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    /// The line around a byte, without its newline.
    pub fn line_around(&self, offset: usize) -> Range<usize> {
        line_around(&self.text, offset)
    }

    /// For a hint: a line with a part of it replaced, or only the new part if the line is long.
    pub fn line_with(&self, part: Range<usize>, new: &str) -> String {
        const MAX_LENGTH: usize = 120;
        let before = &self.text[self.line_around(part.start).start..part.start];
        let after = &self.text[part.end..self.line_around(part.end).end];
        if new.len() > 2 * MAX_LENGTH {
            return format!("{new:.MAX_LENGTH$}...");
        }
        if before.len() + after.len() > MAX_LENGTH {
            return new.trim().to_owned();
        }
        format!("{before}{new}{after}").trim().to_owned()
    }

    /// The hint to write a line with a part of it replaced.
    pub fn hint_to_write(&self, part: Range<usize>, new: &str) -> Hint {
        let hint = Hint::new(format!("write `{}`", self.line_with(part.clone(), new)));
        hint.correcting(Span::new(self.id, part), new)
    }

    /// The `##` lines right above a declaration, without their marks.
    pub fn doc_above(&self, declaration: Span) -> String {
        let above = self.text[..declaration.start as usize].trim_end_matches([' ', '\t']);
        // A declaration that does not start its line has no lines of its own above it.
        let Some(above) = above.strip_suffix('\n') else { return String::new() };
        let upwards = above.rsplit('\n').map_while(|line| line.trim_start().strip_prefix("##"));
        let lines: Vec<_> = upwards.collect();
        let mut doc = String::new();
        for line in lines.into_iter().rev() {
            doc += line.strip_prefix(' ').unwrap_or(line);
            doc.push('\n');
        }
        doc
    }

    /// Counted from 1.
    pub fn line_number(&self, offset: usize) -> usize {
        self.text[..offset].matches('\n').count() + 1
    }
}

/// The line around a byte, without its newline.
pub fn line_around(text: &str, offset: usize) -> Range<usize> {
    let start = text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
    let end = text[offset..].find('\n').map_or(text.len(), |length| offset + length);
    start..end
}

/// Text as an editor shows it: no byte order mark, and plain newlines.
pub fn clean_text(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

#[derive(Clone, Debug, Default)]
pub struct Sources(Vec<Rc<Source>>);

impl Sources {
    pub fn add(&mut self, origin: Origin, text: &str) -> Rc<Source> {
        let id = SourceId(self.0.len() as u32);
        let source = Rc::new(Source { id, origin, text: clean_text(text) });
        self.0.push(source.clone());
        source
    }

    pub fn iter(&self) -> impl Iterator<Item = &Rc<Source>> {
        self.0.iter()
    }

    pub fn get(&self, id: SourceId) -> &Rc<Source> {
        &self.0[id.0 as usize]
    }
}
