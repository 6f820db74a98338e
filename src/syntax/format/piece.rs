//! A part of the document, with the widths by which a layout is chosen around it.

use std::borrow::Cow;
use std::convert::Infallible;
use std::ops::{Add, AddAssign};

use pretty::{Doc, DocAllocator, DocBuilder, RefDoc, Render, RenderAnnotated};
use unicode_width::UnicodeWidthStr;

pub const LINE_WIDTH: usize = 120;
pub const INDENT: usize = 2;
/// The least space between code and the comment at the end of its line.
const COMMENT_GAP: usize = 2;

/// Marks a comment that ends a line of code.
#[derive(Clone)]
pub struct EndOfLine;

pub type Arena<'a> = pretty::Arena<'a, EndOfLine>;
type Builder<'a> = DocBuilder<'a, Arena<'a>, EndOfLine>;

#[derive(Clone, Copy)]
pub struct Piece<'a> {
    arena: &'a Arena<'a>,
    doc: RefDoc<'a, EndOfLine>,
    /// On one line, if it can be on one.
    pub width: Option<usize>,
    /// If it can be opened at a bracket, the width of its first line then.
    pub head: Option<usize>,
}

impl<'a> Piece<'a> {
    fn new(doc: Builder<'a>, width: Option<usize>) -> Self {
        Self { arena: doc.0, doc: doc.into_doc(), width, head: None }
    }

    fn builder(self) -> Builder<'a> {
        DocBuilder(self.arena, self.doc.into())
    }

    fn with(self, change: impl FnOnce(Builder<'a>) -> Builder<'a>) -> Self {
        Self { doc: change(self.builder()).into_doc(), ..self }
    }

    pub fn text(arena: &'a Arena<'a>, text: impl Into<Cow<'a, str>>) -> Self {
        let text = text.into();
        let width = text.width();
        Self::new(arena.text(text), Some(width))
    }

    /// Text that is written as it is, and takes no part in any choice.
    fn unmeasured(arena: &'a Arena<'a>, text: &'a str) -> Self {
        let doc = arena.alloc(Doc::RenderLen(0, arena.alloc(Doc::BorrowedText(text))));
        Self { arena, doc, width: None, head: None }
    }

    /// A string, whose further lines must not be indented.
    pub fn verbatim(arena: &'a Arena<'a>, text: &'a str) -> Self {
        let Some((first, _)) = text.split_once('\n') else { return Self::text(arena, text) };
        let (most, last) = text.rsplit_once('\n').expect("it has a newline");
        let ending = Self::newline(arena) + Self::text(arena, last);
        Self::text(arena, first).as_head()
            + Self::unmeasured(arena, &most[first.len()..])
            + ending.with(|doc| doc.nest(isize::MIN))
    }

    pub fn comment_after_code(arena: &'a Arena<'a>, text: &'a str) -> Self {
        Self::unmeasured(arena, text).with(|doc| doc.annotate(EndOfLine))
    }

    pub fn newline(arena: &'a Arena<'a>) -> Self {
        Self::new(arena.hardline(), None)
    }

    pub fn blank_line(arena: &'a Arena<'a>) -> Self {
        // A second `newline` would leave its indentation on the blank line.
        Self::unmeasured(arena, "\n") + Self::newline(arena)
    }

    /// A newline if its group is broken, and otherwise `flat`.
    pub fn line_or(arena: &'a Arena<'a>, flat: &'a str) -> Self {
        Self::newline(arena).if_broken_else(Self::text(arena, flat))
    }

    pub fn if_broken_else(self, flat: Self) -> Self {
        Self::new(self.builder().flat_alt(flat.builder()), flat.width)
    }

    pub fn group(self) -> Self {
        self.with(Builder::group)
    }

    pub fn indented(self) -> Self {
        self.with(|doc| doc.nest(INDENT as isize))
    }

    /// Makes it the first line of whatever it is opened to be.
    pub fn as_head(self) -> Self {
        Self { head: self.width, ..self }
    }

    /// `hugging`, in which `inner` opens on the present line, if `inner` would need several lines
    /// wherever it stood and the start of `hugging` fits. Otherwise this.
    pub fn or_hugging(self, inner: Self, hugging: Self) -> Self {
        let Some(head) = hugging.head else { return self };
        let arena = self.arena;
        let choose = move |indent: usize| {
            if inner.width.is_some_and(|width| indent + INDENT + width < LINE_WIDTH) {
                return self.doc;
            }
            let choose = move |at| if at + head <= LINE_WIDTH { hugging.doc } else { self.doc };
            arena.column(choose).into_doc()
        };
        Self { doc: arena.nesting(choose).into_doc(), head: Some(head), ..self }
    }

    pub fn render(self) -> String {
        let mut output = Output::default();
        let Ok(()) = self.doc.render_raw(LINE_WIDTH, &mut output);
        let text = output.with_comments_aligned();
        match text.trim() {
            "" => String::new(),
            lines => format!("{lines}\n"),
        }
    }
}

impl Add for Piece<'_> {
    type Output = Self;

    fn add(self, next: Self) -> Self {
        let mut joined = self.with(|doc| doc.append(next.builder()));
        joined.width = self.width.zip(next.width).map(|(first, second)| first + second);
        joined.head = match (self.width, next.head, next.width) {
            (Some(width), Some(head), _) => Some(width + head),
            (Some(_), None, Some(_)) => None,
            _ => self.head,
        };
        joined
    }
}

impl<'a> Add<&'a str> for Piece<'a> {
    type Output = Self;

    fn add(self, text: &'a str) -> Self {
        self + Self::text(self.arena, text)
    }
}

impl<Next> AddAssign<Next> for Piece<'_>
where
    Self: Add<Next, Output = Self>,
{
    fn add_assign(&mut self, next: Next) {
        *self = *self + next;
    }
}

#[derive(Default)]
struct Output {
    text: String,
    /// Where each comment that ends a line of code starts.
    comments: Vec<usize>,
}

impl Output {
    /// Comments on consecutive lines start in one column, unless that is past the width for them.
    fn with_comments_aligned(&self) -> String {
        let line = |offset| crate::report::line_around(&self.text, offset);
        let code_width = |offset| self.text[line(offset).start..offset].width();
        let is_on_next_line =
            |&above: &usize, &below: &usize| line(above).end + 1 == line(below).start;
        let mut aligned = String::new();
        let mut copied = 0;
        for run in self.comments.chunk_by(is_on_next_line) {
            let widest = run.iter().map(|&offset| code_width(offset)).fold(0, usize::max);
            let mut column = widest;
            for &offset in run {
                let comment = &self.text[offset..line(offset).end];
                let continues = self.text[line(offset).start..offset].trim().is_empty();
                if !continues {
                    let fits = widest + COMMENT_GAP + comment.width() <= LINE_WIDTH;
                    column = if fits { widest } else { code_width(offset) };
                }
                let padding = column.saturating_sub(code_width(offset));
                aligned += &self.text[copied..offset];
                aligned += &" ".repeat(padding + COMMENT_GAP);
                copied = offset;
            }
        }
        aligned + &self.text[copied..]
    }
}

impl Render for Output {
    type Error = Infallible;

    fn write_str(&mut self, text: &str) -> Result<usize, Infallible> {
        self.text += text;
        Ok(text.len())
    }

    fn fail_doc(&self) -> Infallible {
        unreachable!("no piece is made of `fail`")
    }
}

impl RenderAnnotated<'_, EndOfLine> for Output {
    fn push_annotation(&mut self, _: &EndOfLine) -> Result<(), Infallible> {
        self.comments.push(self.text.len());
        Ok(())
    }

    fn pop_annotation(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}
