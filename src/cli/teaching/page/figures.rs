//! The pictures of a sheet's variables, and for the key the values of its answers.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Audience;
use crate::cli::runner::Runner;
use crate::marking::{SEED, Sheet};
use crate::render::picture::{Options, Picture};
use crate::render::terminal::show;
use crate::report::{Look, Result};
use crate::resolve::StatementSet;
use crate::syntax::ast::{Mark, StatementKind};
use crate::value::{Cx, DrawnOn, Value};

/// Paper cannot show an animation, so a path of boards is drawn in frames, if they are few.
const MOST_FRAMES: usize = 36;
const FRAMES_IN_A_ROW: usize = 6;

pub enum Figure {
    /// As SVG.
    Picture(String),
    Text(String),
    /// A board or a graph that is seen in the picture of a puzzle made from it.
    InPuzzle,
}

pub type Figures = FxHashMap<Rc<str>, Figure>;

pub fn of(runner: &Runner, sheet: &Sheet, audience: Audience) -> Result<Figures> {
    let outline = &sheet.outline;
    let is_wanted = |&index: &usize| {
        matches!(outline.statements[index].kind, StatementKind::Let(..))
            || outline.is_seeding(index, &runner.library)
    };
    // The same statements run for the page and for its key, so that both draw the same.
    let roots = (0..outline.statements.len()).filter(is_wanted).collect();
    let mut session = sheet.session(runner, SEED);
    let mut variables = session.run_part(outline, &outline.whole_part(&roots))?;
    let answers = outline.answers();
    variables.retain(|(name, _)| {
        let producers = StatementSet::from_iter(outline.producers(name));
        // A variable that changes has no one value to show beside its `let`.
        let is_set = producers.len() == 1 && outline.is_public(&outline.whole_part(&producers));
        is_set || (audience == Audience::Teacher && answers.contains(name))
    });

    let mut figures = Figures::default();
    for (name, value) in &variables {
        let declarer = outline.declarers(name)[0];
        let is_answer = outline.statements[declarer].mark == Mark::Answer;
        let is_shown_by = |(other, puzzle): &(Rc<str>, Value)| {
            let Value::Object(puzzle) = puzzle else { return false };
            outline.needs[outline.declarers(other)[0]].names.contains(name)
                && matches!(value, Value::Board(_) | Value::Graph(_))
                && puzzle.panels().first().is_some_and(|panel| panel.subject == *value)
        };
        let figure = if !is_answer && variables.iter().any(is_shown_by) {
            Figure::InPuzzle
        } else if let Some(svg) = session.with_context(|cx| picture(cx, value))? {
            Figure::Picture(svg)
        } else if is_answer && !value.is_function() {
            let text = session.with_context(|cx| show(cx, value, Look::Plain))?;
            if outline.text(declarer).ends_with(&format!("= {text}")) {
                continue;
            }
            Figure::Text(text)
        } else {
            continue;
        };
        figures.insert(name.clone(), figure);
    }
    Ok(figures)
}

/// `None` for a value that has no picture.
fn picture(cx: Cx, value: &Value) -> Result<Option<String>> {
    let columns = match value {
        Value::Board(_) | Value::Graph(_) | Value::Object(_) => None,
        Value::Map(map) if map.display.is_some() => None,
        Value::Path(path) if !matches!(path.steps().drawn_on(), DrawnOn::None) => None,
        Value::Path(path) if path.len() < MOST_FRAMES => Some(FRAMES_IN_A_ROW),
        _ => return Ok(None),
    };
    match Picture::of(cx, value, &Options { columns, ..Options::default() }) {
        Ok(picture) => Ok(Some(picture.into_svg())),
        Err(error) if error.is_catchable() => Ok(None),
        Err(error) => Err(error),
    }
}
