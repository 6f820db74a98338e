//! Values as the REPL shows them: shortened with a count, and with boards in color where that is
//! wanted.

use unicode_width::UnicodeWidthStr;

use super::color::{self, Color};
use super::picture::Picture;
use super::pieces;
use super::solid::Solid;
use super::{grid, text};
use crate::math::space::COLUMN;
use crate::report::{Look, Result, counted, grouped};
use crate::value::source::has_literal;
use crate::value::style::Style;
use crate::value::{Board, Cx, DrawnOn, Path, Value, data, number, shortened, slice};

const ROOM: usize = 2000;
const LINE: usize = 100;
const MOST_LINES: usize = 60;
const MOST_ITEMS: usize = 100;
const ENDLESS_ITEMS: usize = 10;
/// About as many digits as there is room for.
const LONG_BITS: u64 = 6500;
const WIDEST_BOARD: usize = 50;

pub fn show(cx: Cx, value: &Value, look: Look) -> Result<String> {
    Preview::of(cx, value)?.text(look)
}

/// What follows the items of a sequence that are shown.
#[derive(Clone, Copy)]
pub enum Rest {
    More,
    Endless,
}

/// As much of a value as is worked out to show it.
pub struct Preview {
    /// Of a sequence, a list of its first items.
    pub value: Value,
    pub rest: Option<Rest>,
}

impl Preview {
    pub fn of(cx: Cx, value: &Value) -> Result<Self> {
        let (shown, rest) = match value {
            Value::Hole => return Ok(Self { value: Value::Hole, rest: None }),
            Value::Lazy(lazy) => {
                let (most, rest) = match lazy.is_endless() {
                    true => (ENDLESS_ITEMS, Rest::Endless),
                    false => (MOST_ITEMS, Rest::More),
                };
                // One more than is shown tells whether there are more.
                let first = slice::take(cx, value, most + 1)?;
                let has_more = first.len() > most;
                (&Value::list(&first[..most.min(first.len())]), has_more.then_some(rest))
            }
            _ => (value, None),
        };
        Ok(Self { value: data::to_shown(cx, shown)?, rest })
    }

    pub fn text(&self, look: Look) -> Result<String> {
        let count = match self.rest {
            None => return whole_text(&self.value, look),
            Some(Rest::Endless) => "endless".to_owned(),
            Some(Rest::More) => format!("over {MOST_ITEMS} items; `len(ans)` counts them"),
        };
        let (text, _) = list_text(self.value.as_list().expect("a list is shown as a list"), true);
        Ok(format!("{text}  # {count}"))
    }
}

fn whole_text(value: &Value, look: Look) -> Result<String> {
    let size = match value {
        Value::Hole => return Ok(shortened(value, ROOM)),
        Value::Board(board) if has_literal(board) => return board_text(board, look),
        Value::Path(path) => return path_text(path, value, look),
        Value::Object(_) if let Some(picture) = value.as_object::<Picture>() => {
            return Ok(match picture.characters() {
                Some(characters) => characters.to_owned(),
                None => {
                    format!("{}  # `save(ans, \"name.svg\")` writes it", shortened(value, ROOM))
                }
            });
        }
        Value::Map(map) if let Some(solid) = Solid::shown_for(map) => {
            return solid_text(&solid, look);
        }
        Value::List(list) => {
            let (text, is_cut) = list_text(list, false);
            if !is_cut {
                return Ok(text);
            }
            return Ok(format!("{text}  # {}", counted(list.len(), "item")));
        }
        Value::Big(n) if (LONG_BITS..number::SLOW_BITS).contains(&n.bits()) => {
            let whole = n.to_string();
            let digits = counted(whole.trim_start_matches('-').len(), "digit");
            let first = &whole[..LINE / 3];
            let last = &whole[whole.len() - LINE / 3..];
            return Ok(format!("{first}...{last}  # {digits}"));
        }
        Value::Set(set) => counted(set.len(), "member"),
        Value::Heap(heap) => counted(heap.len(), "item"),
        Value::Map(map) => counted(map.len(), "key"),
        Value::Str(text) => counted(text.characters(), "character"),
        Value::Graph(network) => counted(network.graph().edges.len(), "edge"),
        _ => "`print(ans)` shows it all".to_owned(),
    };
    let text = shortened(value, ROOM);
    Ok(if text.len() > ROOM { format!("{text}  # {size}") } else { text })
}

/// Large items get a line each. Also says whether anything was left out.
fn list_text(items: &[Value], has_more: bool) -> (String, bool) {
    let mut texts = Vec::new();
    let mut room = ROOM;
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
    if has_more || texts.len() < items.len() {
        texts.push("...".to_owned());
    }
    let text = if is_tall {
        format!("[\n  {},\n]", texts.join(",\n  "))
    } else {
        format!("[{}]", texts.join(", "))
    };
    (text, is_cut)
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
    let lines: Vec<_> = whole.lines().take(MOST_LINES).map(cut).collect();
    let shown = lines.join("\n");
    if shown == whole {
        return Ok(shown);
    }
    Ok(format!("{shown}\n...  # {count}; `print(ans)` shows them all"))
}

fn solid_text(solid: &Solid, look: Look) -> Result<String> {
    let cells = counted(solid.region.cells().count(), "cell");
    if solid.region.sides[COLUMN] > WIDEST_BOARD {
        return Ok(format!("# a map of {cells}; `print(ans)` shows it all"));
    }
    let colors = solid.colors();
    let whole = solid.text(|place, text| match (look, colors[place]) {
        (Look::Colored, Some(color)) => painted(color, &text),
        _ => text,
    })?;
    let shown = whole.lines().take(MOST_LINES).collect::<Vec<_>>().join("\n");
    Ok(if shown == whole {
        whole
    } else {
        format!("{shown}\n...  # {cells}; `print(ans)` shows them all")
    })
}

fn board_text(board: &Board, look: Look) -> Result<String> {
    let height = board.height();
    let width = board.width();
    if height > MOST_LINES || width > WIDEST_BOARD {
        let corner = board_text(&top_left(board)?, look)?;
        let size = format!("{} by {}", grouped(height), grouped(width));
        return Ok(format!("{corner}\n# the top left of a board of {size}"));
    }
    if look == Look::Plain || height == 0 {
        return Ok(grid::board_text(board)?);
    }
    let label = |content| match pieces::glyph(board.style(), content) {
        Some(glyph) => glyph.to_owned(),
        None => pieces::label_of(content),
    };
    let labels: Vec<_> = board.contents().iter().map(label).collect();
    let mut widest = labels.iter().map(|label| label.width()).max().unwrap_or(0).max(1);
    // Each row of hexagons lies half a cell to the left of the one above.
    let mut shift = 0;
    if board.shape().is_hexagonal() {
        widest = widest.next_multiple_of(2);
        shift = widest / 2 + 1;
    }
    let colors = cell_colors(board);
    let cell = |cell: usize| {
        let padded = format!(" {}{} ", " ".repeat(widest - labels[cell].width()), labels[cell]);
        match colors[cell] {
            Some(color) => painted(color, &padded),
            None => padded,
        }
    };
    let row = |row: usize| {
        let cells: String = (row * width..(row + 1) * width).map(cell).collect();
        " ".repeat(shift * (height - 1 - row)) + &cells
    };
    let rows: Vec<_> = (0..height).map(row).collect();
    Ok(rows.join("\n"))
}

/// A terminal has no lines between cells, so colors must show the pieces and the boxes.
pub fn cell_colors(board: &Board) -> Vec<Option<Color>> {
    let shape = board.shape();
    let places = board.contents().len();
    let of_pieces = match board.style() {
        Style::Tiling | Style::Blocks(_) => {
            let pieces = pieces::pieces_of(board.contents());
            pieces::colors_apart(&pieces, places, |cell| shape.neighbors(cell))
        }
        _ => Vec::new(),
    };
    let color = |cell: usize| match board.style() {
        Style::Maze if !shape.present[cell] && !shape.is_hexagonal() => Some(pieces::WALL),
        _ if !shape.present[cell] => None,
        Style::Tiling | Style::Blocks(_) => of_pieces[cell].or(Some(color::CREAM)),
        Style::Form(form) if let Some((row, column)) = form.box_at(shape.position(cell)) => {
            Some([color::CREAM, color::SKY][(row + column) % 2])
        }
        _ => Some(pieces::checker(shape, cell)),
    };
    (0..places).map(color).collect()
}

/// As much of a large board as is shown.
fn top_left(board: &Board) -> Result<Board> {
    let height = board.height().min(MOST_LINES / 3);
    let width = board.width().min(WIDEST_BOARD / 2);
    let content = |row: usize, column: usize| board.get(row * board.width() + column).cloned();
    let row = |row| (0..width).map(|column| content(row, column)).collect();
    let corner = Board::from_rows((0..height).map(row).collect())?;
    Ok(corner.on_lattice(board.shape().lattice).styled(board.style().clone()))
}

fn painted(background: Color, text: &str) -> String {
    let ink = color::ink_on(background);
    format!("\x1b[38;5;{};48;5;{}m{text}\x1b[0m", color_code(ink), color_code(background))
}

/// The cube starts at 16, with a black and a white that themes leave alone.
pub fn color_code([red, green, blue]: Color) -> u8 {
    16 + 36 * level(red) + 6 * level(green) + level(blue)
}

/// The nearest of the six levels in the cube of 256 colors, which more terminals have than true
/// color.
fn level(channel: u8) -> u8 {
    channel.saturating_sub(35) / 40
}
