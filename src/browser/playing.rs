//! A game in the page: the player's input as actions, and the scene as data.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::Worker;
use super::world::PuzzleId;
use crate::math::lattice::Step;
use crate::play::{self, Action, Place, Play, Shore, Spot, Steering, Task};
use crate::puzzles::AnyPuzzle;
use crate::render::picture::pointing::{Layout, miniature};
use crate::render::pieces::label_of;
use crate::report::{Error, Result};
use crate::value::{Cx, FromValue};

/// Of the moves that can be typed, so many are listed.
const LONGEST_MENU: usize = 12;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Choice {
    Shown(PuzzleId),
    Variable(String),
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    Pick(Spot),
    Drag {
        from: Place,
        to: Place,
    },
    /// An arrow key.
    Push(Step),
    Type {
        text: String,
        at: Option<Place>,
    },
    /// The same, but only if more letters could make it no other move.
    TypeIfWhole {
        text: String,
        at: Option<Place>,
    },
    LetGo,
    Undo,
    Hint,
    Restart,
    /// Runs the task that is pending.
    Work,
    GiveUp,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Figure {
    /// A board, a graph, or the layers of a solid.
    Pictures {
        layouts: Vec<Layout>,
    },
    Rings {
        are_on: Vec<bool>,
    },
    River {
        shores: Vec<Shore>,
        boat: usize,
    },
    Entries {
        entries: Vec<[String; 2]>,
    },
    Text {
        text: String,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Ending {
    Won,
    Drawn,
    Lost,
}

#[derive(Serialize)]
pub struct View {
    /// False if the input was an arrow that is left to the cursor, or a word that may go on.
    is_taken: bool,
    title: String,
    moves: usize,
    figure: Figure,
    /// Captions, each with its SVG.
    beside: Vec<(String, String)>,
    buttons: Vec<String>,
    targets: Vec<Place>,
    barred: Vec<Place>,
    held: Vec<Place>,
    hinted: Vec<Spot>,
    here: Option<Place>,
    end: Option<Place>,
    /// Whether the arrows make the moves, and whether a drag picks each place that it crosses.
    is_direct: bool,
    is_painted: bool,
    help: &'static str,
    menu: Vec<String>,
    remark: String,
    verdict: Option<(Ending, String)>,
    is_over: bool,
    pending: Option<Task>,
}

pub struct Game {
    play: Play,
    /// An undo at the start brings it back.
    before_restart: Option<Play>,
}

fn figure(figure: play::Figure) -> Result<Figure> {
    Ok(match figure {
        play::Figure::Boards(boards) => {
            let mut layouts = Vec::new();
            let mut first = 0;
            for board in &boards {
                layouts.push(Layout::of_board(board, first)?);
                first += board.contents().len();
            }
            Figure::Pictures { layouts }
        }
        play::Figure::Graph { network, route, used } => {
            match Layout::of_graph(&network, &route, &used) {
                Ok(layout) => Figure::Pictures { layouts: vec![layout] },
                // It is too large to draw, and is played from the list of moves.
                Err(error) if error.is_catchable() => {
                    let names: Vec<_> =
                        route.iter().map(|&it| label_of(network.name_of(it))).collect();
                    Figure::Text { text: format!("route: {}", names.join(" ")) }
                }
                Err(error) => return Err(error),
            }
        }
        play::Figure::Rings(are_on) => Figure::Rings { are_on },
        play::Figure::River { shores, boat } => Figure::River { shores, boat },
        play::Figure::Entries(entries) => Figure::Entries { entries },
        play::Figure::Text(text) => Figure::Text { text },
    })
}

fn view(game: &Play, is_taken: bool) -> Result<View> {
    let scene = game.scene();
    let ending = |result| match result {
        Ordering::Greater => Ending::Won,
        Ordering::Equal => Ending::Drawn,
        Ordering::Less => Ending::Lost,
    };
    let beside =
        scene.beside.iter().map(|(caption, board)| Ok((caption.clone(), miniature(board)?)));
    Ok(View {
        is_taken,
        title: game.title(),
        moves: game.moves_made(),
        beside: beside.collect::<Result<_>>()?,
        figure: figure(scene.figure)?,
        buttons: scene.buttons,
        targets: scene.targets,
        barred: scene.barred,
        held: game.held().to_vec(),
        hinted: game.hinted().to_vec(),
        here: scene.here,
        end: scene.end,
        is_direct: matches!(scene.steering, Steering::Direct(_)),
        is_painted: scene.steering == Steering::Paint,
        help: scene.help,
        menu: game.menu().into_iter().take(LONGEST_MENU).collect(),
        remark: game.remark().to_owned(),
        verdict: game.verdict().map(|(result, words)| (ending(result), words)),
        is_over: game.standing().is_over(),
        pending: game.pending(),
    })
}

/// Says whether the input was taken.
fn take(cx: Cx, Game { play: game, before_restart }: &mut Game, input: &Input) -> Result<bool> {
    // A quick player may point at a scene that an earlier move has changed.
    let is_gone = |spot: Spot| !game.scene().has(spot);
    let action = match input {
        &Input::Pick(spot) if is_gone(spot) => return Ok(false),
        &Input::Pick(spot) => Action::Pick(spot),
        &Input::Drag { from, to } if [from, to].map(Spot::Place).into_iter().any(is_gone) => {
            return Ok(false);
        }
        &Input::Drag { from, to } => Action::Drag { from, to },
        &Input::Push(step) => return game.push(cx, step),
        Input::TypeIfWhole { text, at } if !game.is_whole(text, *at) => return Ok(false),
        Input::Type { text, at } | Input::TypeIfWhole { text, at } => Action::Type(text, *at),
        Input::LetGo => Action::LetGo,
        Input::Undo if let Some(earlier) = before_restart.take_if(|_| game.is_at_start()) => {
            *game = earlier;
            return Ok(true);
        }
        Input::Undo => Action::Undo,
        Input::Restart if game.is_at_start() => Action::LetGo,
        Input::Restart => {
            let fresh = Play::new(cx, game.puzzle().clone())?;
            *before_restart = Some(std::mem::replace(game, fresh));
            return Ok(true);
        }
        Input::Hint => Action::Hint,
        Input::Work if game.pending().is_none() => return Ok(false),
        Input::Work => return game.work(cx).map(|()| true),
        Input::GiveUp => {
            game.give_up();
            return Ok(true);
        }
    };
    game.act(cx, action).map(|()| true)
}

fn forgotten() -> Error {
    Error::new("this puzzle has been forgotten").hint("run its code again")
}

impl Worker {
    pub(super) fn begin_game(&mut self, choice: Choice) -> Result<View> {
        let value = match choice {
            Choice::Shown(id) => self.world.puzzles.borrow().get(&id).cloned().map(Into::into),
            Choice::Variable(wanted) => {
                let mut variables = self.session.variables().into_iter();
                variables.find(|(name, _)| **name == *wanted).map(|(_, value)| value)
            }
        };
        let value = value.ok_or_else(forgotten)?;
        let puzzle = self.session.with_context(|cx| AnyPuzzle::from_value(cx, value))?;
        // A game that was left goes on where it stood.
        if let Some(Game { play, .. }) = &self.game
            && play.puzzle().is(&puzzle)
            && !play.standing().is_over()
        {
            return view(play, true);
        }
        // What the rules print is not shown during play.
        let (play, _) =
            self.world.keeping_output(|| self.session.with_context(|cx| Play::new(cx, puzzle)));
        view(&self.game.insert(Game { play: play?, before_restart: None }).play, true)
    }

    pub(super) fn act(&mut self, input: Input) -> Result<View> {
        let game = self.game.as_mut().ok_or_else(forgotten)?;
        let (is_taken, _) =
            self.world.keeping_output(|| self.session.with_context(|cx| take(cx, game, &input)));
        view(&game.play, is_taken?)
    }
}
