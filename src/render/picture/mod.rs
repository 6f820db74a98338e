//! Values as SVG. A puzzle says what its picture is, by the `Style` of its boards and the `Figure`
//! of its proofs.

mod animation;
mod board;
mod canvas;
mod cells;
mod chart;
mod coloring;
mod diagram;
mod graph;
mod layout;
mod margins;
mod names;
mod playback;
pub mod pointing;
mod route;
mod scene;
mod sheet;
mod solid;
mod steps;
mod subject;
mod tokens;

use canvas::Canvas;
pub use scene::{Colors, Options};

use super::plot::Plot;
use crate::limits::Stoppable;
use crate::math::graph::Graph;
use crate::report::{Result, fail, grouped};
use crate::value::{Cx, Illustration, Kind, Object, Playback, Value};

/// A picture as a script value.
pub struct Picture {
    canvas: Canvas,
    /// What it is of.
    subject: String,
    /// How a terminal shows it, if it can.
    characters: Option<String>,
    playback: Option<Playback>,
}

impl Picture {
    pub fn of(cx: Cx, what: &Value, options: &Options) -> Result<Self> {
        let subject = subject::read(cx, what, options);
        let subject = subject.map_err(|error| error.in_argument("what"))?;
        let canvas = scene::draw(cx, &subject, options)?;
        let playback = playback::of(what, &subject, &canvas)?;
        Ok(Self { canvas, subject: subject.describe(), characters: None, playback })
    }

    pub fn of_plot(plot: &Plot) -> Result<Self> {
        let characters = Some(plot.characters()?);
        let subject = "a plot".to_owned();
        Ok(Self { canvas: chart::draw(plot)?, subject, characters, playback: None })
    }

    pub fn into_svg(self) -> String {
        self.canvas.finish()
    }

    pub fn into_illustration(self) -> Illustration {
        Illustration {
            svg: self.canvas.finish(),
            subject: self.subject,
            is_partial: false,
            playback: self.playback,
        }
    }

    pub fn characters(&self) -> Option<&str> {
        self.characters.as_deref()
    }
}

impl Object for Picture {
    fn kind(&self) -> Kind {
        Kind::Picture
    }

    fn describe(&self) -> String {
        format!("picture of {}", self.subject)
    }

    fn functions(&self) -> Option<Vec<Value>> {
        Some(Vec::new())
    }
}

/// Where a picture of a graph has each vertex, in lengths of an edge.
pub fn vertex_points(graph: &Graph) -> Stoppable<Vec<[f64; 2]>> {
    Ok(layout::layout(graph)?.into_iter().map(|point| [point.0, point.1]).collect())
}

/// As SVG text.
pub fn draw(cx: Cx, what: &Value) -> Result<String> {
    Ok(Picture::of(cx, what, &Options::default())?.into_svg())
}

fn check_count(count: usize, most: usize, what: &str) -> Result<()> {
    if count > most {
        fail!("a picture has at most {} {what}, and this has {}", grouped(most), grouped(count));
    }
    Ok(())
}

/// SVG is written and dropped by recursion.
fn check_depth(depth: usize) -> Result<()> {
    check_count(depth, 16, "sheets one within another")
}
