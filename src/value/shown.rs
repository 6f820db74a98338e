//! A value as it is handed to a host that can show pictures.

use serde::Serialize;

use super::Value;

pub struct Shown {
    pub value: Value,
    /// What a terminal would show.
    pub text: String,
    pub picture: Option<Illustration>,
}

#[derive(Serialize)]
pub struct Illustration {
    pub svg: String,
    /// What it is of, as "a board".
    pub subject: String,
    /// Whether it shows only the first items of the value.
    pub is_partial: bool,
    pub playback: Option<Playback>,
}

/// How to step through the picture of a path.
#[derive(Clone, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Playback {
    /// An animation, which has made its k-th move at `start + k * step` seconds, after sliding for
    /// `slide`. Each move has a name, which may be empty.
    Timed { start: f64, step: f64, slide: f64, moves: Vec<String> },
    /// The points of the picture that a route stops at. On a board, the route's own line is in the
    /// group of class `route`.
    Route { stops: Vec<[f64; 2]>, radius: f64 },
    /// Lines of text: any heading, and then one for each state.
    Table { heading: Vec<String>, states: Vec<String> },
}
