//! Values as the REPL shows them: shortened with a count, and with boards in colour where that is
//! wanted.

use crate::value::source::has_literal;
use unicode_width::UnicodeWidthStr;

use super::pieces::{self, Style};
use super::{grid, text};
use crate::report::{Look, Result, counted, grouped};
use crate::value::{Board, Cx, DrawnOn, Path, Value, data, index, number, shortened};

const ROOM: usize = 2000;
const LINE: usize = 100;
const MOST_LINES: usize = 60;
const MOST_ITEMS: usize = 100;
const ENDLESS_ITEMS: usize = 10;
/// About as many digits as there is room for.
const LONG_BITS: u64 = 6500;
const WIDEST_BOARD: usize = 50;

pub fn show(cx: Cx, value: &Value, look: Look) -> Result<String> {
    if let Value::Lazy(lazy) = value {
        let most = if lazy.is_endless() { ENDLESS_ITEMS } else { MOST_ITEMS };
        let first = index::take(cx, value, most + 1)?;
        if first.len() <= most {
            return show(cx, &first.into(), look);
        }
        let items = data::to_shown(cx, &Value::list(&first[..most]))?;
        let count = if lazy.is_endless() {
            "endless".to_owned()
        } else {
            format!("over {most} items; `len(ans)` counts them")
        };
        return Ok(format!(
            "{}  # {count}",
            list_text(items.as_list().unwrap_or_default(), true).0
        ));
    }
    if matches!(value, Value::Hole) {
        return Ok(shortened(value, ROOM));
    }
    let value = data::to_shown(cx, value)?;
    let size = match &value {
        Value::Board(board) if has_literal(board) => return board_text(board, look),
        Value::Path(path) => return path_text(path, &value, look),
        Value::List(list) => {
            let (text, is_cut) = list_text(list, false);
            return Ok(if is_cut {
                format!("{text}  # {}", counted(list.len(), "item"))
            } else {
                text
            });
        }
        Value::Big(n) if (LONG_BITS..number::SLOW_BITS).contains(&n.bits()) => {
            let whole = n.to_string();
            let digits = counted(whole.trim_start_matches('-').len(), "digit");
            return Ok(format!(
                "{}...{}  # {digits}",
                &whole[..LINE / 3],
                &whole[whole.len() - LINE / 3..]
            ));
        }
        Value::Set(set) => counted(set.len(), "member"),
        Value::Map(map) => counted(map.len(), "key"),
        Value::Str(text) => counted(text.characters(), "character"),
        Value::Graph(network) => counted(network.graph().edges.len(), "edge"),
        _ => "`print(ans)` shows it all".to_owned(),
    };
    let text = shortened(&value, ROOM);
    Ok(if text.len() > ROOM { format!("{text}  # {size}") } else { text })
}

/// Large items get a line each. Also says whether anything was left out.
fn list_text(items: &[Value], has_more: bool) -> (String, bool) {
    let (mut texts, mut room) = (Vec::new(), ROOM);
    for item in items {
        let text = shortened(item, ROOM);
        if !texts.is_empty() && text.len() > room {
            break;
        }
        room = room.saturating_sub(text.len() + 2);
        texts.push(text);
    }
    let is_tall =
        ROOM - room > LINE && texts.len() > 1 && texts.iter().all(|text| text.len() > LINE / 5);
    texts.truncate(if is_tall { MOST_LINES / 3 } else { MOST_ITEMS });
    let is_cut = texts.len() < items.len() || texts.iter().any(|text| text.len() > ROOM);
    texts.extend((has_more || texts.len() < items.len()).then(|| "...".to_owned()));
    (
        if is_tall {
            format!("[\n  {},\n]", texts.join(",\n  "))
        } else {
            format!("[{}]", texts.join(", "))
        },
        is_cut,
    )
}

fn path_text(path: &Path, value: &Value, look: Look) -> Result<String> {
    let count = counted(path.len(), "move");
    if let (DrawnOn::Board(board), Look::Colored) = (path.steps().drawn_on(), look)
        && let Some(numbered) = pieces::numbered(&board, path).filter(has_literal)
    {
        return Ok(format!("{}\n# {count}", board_text(&numbered, look)?));
    }
    let whole = text(value)?;
    let cut = |line: &str| {
        if line.len() > 2 * LINE {
            format!("{}...", &line[..line.floor_char_boundary(2 * LINE)])
        } else {
            line.to_owned()
        }
    };
    let shown = whole.lines().take(MOST_LINES).map(cut).collect::<Vec<_>>().join("\n");
    Ok(if shown == whole {
        shown
    } else {
        format!("{shown}\n...  # {count}; `print(ans)` shows them all")
    })
}

fn board_text(board: &Board, look: Look) -> Result<String> {
    let (height, width) = (board.height(), board.width());
    if height > MOST_LINES || width > WIDEST_BOARD {
        let row = |row: usize| {
            (0..width.min(WIDEST_BOARD / 2))
                .map(|column| board.get(row * width + column).cloned())
                .collect()
        };
        let corner = Board::from_rows((0..height.min(MOST_LINES / 3)).map(row).collect());
        let corner = board_text(&corner?, look)?;
        return Ok(format!(
            "{corner}\n# the top left of a board of {} by {}",
            grouped(height),
            grouped(width)
        ));
    }
    if look == Look::Plain || height == 0 {
        return Ok(grid::board_text(board)?);
    }
    let style = Style::of(board);
    let labels: Vec<_> = board.contents().iter().map(|content| style.label(content)).collect();
    let widest = labels.iter().map(|label| label.width()).max().unwrap_or(0).max(1);
    let cell = |cell: usize| {
        let padded = format!(" {}{} ", " ".repeat(widest - labels[cell].width()), labels[cell]);
        match style.color(board, cell) {
            Some([red, green, blue]) => {
                format!(
                    "\x1b[38;5;16;48;5;{}m{padded}\x1b[0m",
                    16 + 36 * level(red) + 6 * level(green) + level(blue)
                )
            }
            None => padded,
        }
    };
    Ok((0..height)
        .map(|row| (row * width..(row + 1) * width).map(cell).collect::<String>())
        .collect::<Vec<_>>()
        .join("\n"))
}

/// The nearest of the six levels in the cube of 256 colours, which more terminals have than true
/// colour.
fn level(channel: u8) -> u8 {
    channel.saturating_sub(35) / 40
}
