//! Several pictures on one page, at one scale, with their captions.

use super::canvas::{Canvas, FOREGROUND, Point, text_width, wrapped};

const CAPTION_SIZE: f64 = 16.0;
const LINE_HEIGHT: f64 = 1.35;
/// Pictures that are no wider than this together stand in one row.
const ONE_ROW: f64 = 1000.0;
/// A caption may make its picture so many letters wide before it is broken.
const CAPTION_LETTERS: f64 = 24.0;

/// Empty where there is none.
pub type Caption = String;

pub struct Entry {
    pub canvas: Canvas,
    pub caption: Caption,
}

/// So that the sheet is a little wider than high, and its last row nearly full.
fn usual_columns(entries: &[Entry], largest: Point) -> usize {
    let count = entries.len();
    if entries.iter().map(|entry| entry.canvas.size().0).sum::<f64>() <= ONE_ROW {
        return count;
    }
    let columns = (1.3 * count as f64 * largest.1 / largest.0).sqrt().ceil() as usize;
    count.div_ceil(count.div_ceil(columns.max(1)))
}

/// There is an entry, and `columns` is not 0.
pub fn arrange(entries: Vec<Entry>, columns: Option<usize>) -> Canvas {
    let sizes = entries.iter().map(|entry| entry.canvas.size());
    let largest = sizes.fold(Point(1.0, 1.0), |a, b| Point(a.0.max(b.0), a.1.max(b.1)));
    let columns = columns.unwrap_or_else(|| usual_columns(&entries, largest)).min(entries.len());
    // A wide sheet is shown smaller, so its captions grow, as far as their pictures allow.
    let wanted = CAPTION_SIZE * columns as f64 * largest.0 / 1400.0;
    let size = wanted.min(largest.0 / 7.0).max(CAPTION_SIZE);
    let gap = 1.8 * size;

    let mut widths = vec![0.0f64; columns];
    let mut captions = Vec::new();
    for (place, Entry { canvas, caption }) in entries.iter().enumerate() {
        let lines = wrapped(caption, size, canvas.size().0.max(CAPTION_LETTERS * size * 0.6));
        let widest =
            lines.iter().map(|line| text_width(line, size)).fold(canvas.size().0, f64::max);
        widths[place % columns] = widths[place % columns].max(widest);
        captions.push(lines);
    }

    let mut sheet = Canvas::new();
    let mut entries = entries.into_iter().zip(captions).peekable();
    let mut top = 0.0;
    while entries.peek().is_some() {
        let row: Vec<_> = entries.by_ref().take(columns).collect();
        let height = row.iter().map(|(entry, _)| entry.canvas.size().1).fold(0.0, f64::max);
        let mut left = 0.0;
        for ((Entry { canvas, .. }, lines), &width) in row.into_iter().zip(&widths) {
            let corner = Point(left, top) + (Point(width, height) - canvas.size()) * 0.5;
            sheet.place(canvas, corner);
            for (number, line) in lines.iter().enumerate() {
                let below = size * (1.1 + LINE_HEIGHT * number as f64);
                sheet.write(
                    line,
                    Point(left + width / 2.0, top + height + below),
                    size,
                    FOREGROUND,
                );
            }
            left += width + gap;
        }
        top = sheet.corner().1 + sheet.size().1 + gap;
    }
    sheet
}

/// The picture, with paragraphs below it.
pub fn with_text(picture: Canvas, paragraphs: &[String]) -> Canvas {
    const NARROWEST: f64 = 480.0;
    let size = 15.0 * picture.enlargement();
    let width = picture.size().0.max(NARROWEST);
    let mut top = picture.size().1 + size;
    let mut page = Canvas::new();
    let left = (width - picture.size().0) / 2.0;
    page.place(picture, Point(left, 0.0));
    for paragraph in paragraphs {
        top += size / 2.0;
        for line in wrapped(paragraph, size, width) {
            page.write_from(&line, Point(0.0, top), size);
            top += size * LINE_HEIGHT;
        }
    }
    page
}
