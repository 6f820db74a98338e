//! Values as a page shows them: as pictures, where those say more than text.

use super::picture::{Options, Picture};
use super::terminal::Preview;
use super::text;
use crate::report::{Look, Result};
use crate::value::{Cx, DrawnOn, Illustration, Kind, Shown, Value, data};

/// Anything larger is drawn only when a script asks for its picture.
const MOST_CELLS: usize = 40_000;
const MOST_VERTICES: usize = 150;
const MOST_ON_A_SHEET: usize = 100;
/// So many of a longer list, or of a sequence, are drawn.
const FIRST_FEW: usize = 24;

/// Counts the pictures of one run, so that a loop cannot draw more than a page can hold.
#[derive(Clone, Copy, Default)]
pub struct PictureTally {
    pictures: usize,
    svg_bytes: usize,
}

impl PictureTally {
    pub const NOTE_WHEN_FULL: &str =
        "that is as many pictures as one run shows; any more are printed as text";

    pub fn with(self, picture: Option<&Illustration>) -> Self {
        let svg_bytes = self.svg_bytes + picture.map_or(0, |it| it.svg.len());
        Self { pictures: self.pictures + 1, svg_bytes }
    }

    pub fn has_room(self) -> bool {
        self.pictures < 200 && self.svg_bytes < 20 << 20
    }
}

/// The cells or vertices in a value that may stand on a sheet, as a share of the most.
fn load(value: &Value) -> Option<f64> {
    let share = |size: usize, most: usize| (size > 0).then(|| size as f64 / most as f64);
    match value {
        Value::Board(board) => share(board.contents().len(), MOST_CELLS),
        Value::Graph(network) => share(network.graph().order, MOST_VERTICES),
        Value::Path(path) => match path.steps().drawn_on() {
            DrawnOn::Board(board) => load(&board.into()),
            DrawnOn::Graph(network) | DrawnOn::Edges(network) => load(&network.into()),
            DrawnOn::None => None,
        },
        Value::Map(map) if map.display.is_some() => Some(0.0),
        _ => value.as_object::<Picture>().map(|_| 0.0),
    }
}

fn suits_a_picture(value: &Value) -> bool {
    match value {
        Value::Path(path) if matches!(path.steps().drawn_on(), DrawnOn::None) => path.len() > 0,
        Value::List(items) => {
            let total: Option<f64> = items.iter().map(load).sum();
            !items.is_empty() && total.is_some_and(|total| total <= 4.0)
        }
        Value::Object(object) if object.kind() == Kind::Puzzle => {
            let panels = object.panels();
            !panels.is_empty()
                && panels.iter().all(|it| load(&it.subject).is_none_or(|it| it <= 1.0))
        }
        _ => load(value).is_some_and(|load| load <= 1.0),
    }
}

/// `has_more` says that a list is only the start of a sequence.
fn illustration(cx: Cx, value: &Value, has_more: bool) -> Result<Option<Illustration>> {
    let is_cut = |items: &[Value]| has_more || items.len() > MOST_ON_A_SHEET;
    let first = value
        .as_list()
        .filter(|items| is_cut(items))
        .map(|items| Value::list(&items[..FIRST_FEW.min(items.len())]));
    let drawn = first.as_ref().unwrap_or(value);
    if !suits_a_picture(drawn) {
        return Ok(None);
    }
    let mut illustration = match Picture::of(cx, drawn, &Options::default()) {
        Ok(picture) => picture.into_illustration(),
        // Nobody asked for the picture, so one that cannot be drawn is no mistake.
        Err(error) if error.is_catchable() => return Ok(None),
        Err(error) => return Err(error),
    };
    if first.is_some() {
        illustration.is_partial = true;
        illustration.subject = format!("the first {}", illustration.subject);
    }
    Ok(Some(illustration))
}

/// The value of an entry or of a script, shortened as the REPL shortens it.
pub fn result(cx: Cx, value: &Value) -> Result<Shown> {
    let preview = Preview::of(cx, value)?;
    let picture = illustration(cx, &preview.value, preview.rest.is_some())?;
    Ok(Shown { text: preview.text(Look::Plain)?, value: preview.value, picture })
}

/// A value that is given to `print`.
pub fn printed(cx: Cx, value: &Value) -> Result<Shown> {
    let value = data::to_shown(cx, value)?;
    Ok(Shown { text: text(&value)?, picture: illustration(cx, &value, false)?, value })
}
