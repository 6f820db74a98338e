//! Text and comments as HTML. Whatever they hold stays text.

pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub fn code_block(code: &str, class: &str) -> String {
    format!("<pre class=\"{class}\">{}</pre>\n", escaped(code))
}

/// What stands between backticks is code.
pub fn inline(text: &str) -> String {
    let mut html = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('`')
        && let Some((code, after)) = after.split_once('`')
    {
        html += &format!("{}<code>{}</code>", escaped(before), escaped(code));
        rest = after;
    }
    html + &escaped(rest)
}

#[derive(Clone, Copy, PartialEq)]
enum Line {
    Blank,
    Words,
    /// It is indented, so it keeps its spaces.
    Diagram,
    /// It starts with a dash or a number, so it keeps its own line.
    Item,
}

fn kind(line: &str) -> Line {
    let is_numbered = line.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(". ");
    match line {
        "" => Line::Blank,
        _ if line.starts_with([' ', '\t']) => Line::Diagram,
        _ if line.starts_with("- ") || is_numbered => Line::Item,
        _ => Line::Words,
    }
}

/// The comments that stand between two statements, as paragraphs.
pub fn prose(between: &str) -> String {
    fn comment(line: &str) -> &str {
        let text = line.find('#').map_or("", |start| line[start..].trim_start_matches('#'));
        text.strip_prefix(' ').unwrap_or(text).trim_end()
    }
    let lines: Vec<_> = between.lines().map(comment).collect();
    let goes_on = |above: &&str, below: &&str| match (kind(above), kind(below)) {
        (Line::Words | Line::Item, Line::Words) => true,
        (above, below) => above == Line::Diagram && below == Line::Diagram,
    };
    let mut html = String::new();
    for block in lines.chunk_by(goes_on) {
        html += &match kind(block[0]) {
            Line::Blank => String::new(),
            Line::Words => format!("<p>{}</p>\n", inline(&block.join(" "))),
            Line::Item => format!("<p class=\"item\">{}</p>\n", inline(&block.join(" "))),
            Line::Diagram => code_block(&block.join("\n"), "diagram"),
        };
    }
    html
}
