//! A game on the whole screen of a terminal. What the game is, and may do, is in `crate::play`.

mod board;
mod canvas;
mod figures;
mod frame;
mod graph;
mod input;
mod keys;
mod marks;
mod terminal;
#[cfg(test)]
mod tests;
mod watch;

use std::io;
use std::ops::ControlFlow;

use canvas::{Area, Canvas};
use frame::Status;
use input::Input;
use marks::Marks;
use terminal::Screen;
pub use terminal::restore_terminal;
pub use watch::{Watch, Work};

use crate::interp::Session;
use crate::limits::Stop;
use crate::play::{Action, Place, Play, Scene, Spot, Steering, Task};
use crate::report::{Cause, Error, Look, Result};
use crate::value::Cx;

/// A move that is being typed.
#[derive(Default)]
struct Typed {
    text: String,
    /// Otherwise a value is entered as soon as it is whole.
    awaits_enter: bool,
}

struct Player<'a> {
    session: &'a mut Session,
    play: &'a mut Play,
    watch: &'a Watch,
    look: Look,
    screen: Screen,
    /// What was last drawn: the scene, all of its body, the part that is seen, and the screen.
    scene: Scene,
    body: Canvas,
    window: Area,
    frame: Canvas,
    cursor: Option<Spot>,
    /// Where the cursor last was within the figure.
    place: Option<Place>,
    typed: Option<Typed>,
    notice: Option<String>,
    /// The spot that the mouse was last on, while its button is down.
    dragged: Option<Spot>,
    /// Whether a search was just stopped, so that the key which did that does no more.
    has_stopped: bool,
    /// The last error in a script's own code, whose report needs more room than the screen has.
    failure: Option<Error>,
}

/// The figure alone, as small as it can be drawn.
pub fn picture(play: &Play, look: Look) -> String {
    const ROOM: [usize; 2] = [60, 12];
    let scene = play.scene();
    let marks = Marks { scene: Some(&scene), ..Marks::default() };
    figures::draw(&scene.figure, marks, look, ROOM).lines(look, usize::MAX).join("\n")
}

/// Plays until the player quits. An error in the puzzle's own code is given only then.
pub fn on_whole_screen(
    session: &mut Session,
    play: &mut Play,
    watch: &Watch,
    look: Look,
) -> Result<()> {
    let unusable = |error: io::Error| Error::new(format!("cannot use the terminal: {error}"));
    let mut player = Player {
        screen: Screen::take().map_err(unusable)?,
        scene: play.scene(),
        session,
        play,
        watch,
        look,
        body: Canvas::default(),
        window: Area::default(),
        frame: Canvas::default(),
        cursor: None,
        place: None,
        typed: None,
        notice: None,
        dragged: None,
        has_stopped: false,
        failure: None,
    };
    player.run().map_err(unusable)?;
    player.failure.map_or(Ok(()), Err)
}

impl Player<'_> {
    fn run(&mut self) -> io::Result<()> {
        let input = Input::start(self.watch);
        loop {
            self.draw()?;
            match self.play.pending() {
                Some(Task::Reply) => {
                    self.announce("I am thinking. Esc stops me.")?;
                    self.ask(|play, cx| play.work(cx));
                }
                Some(Task::Assess) if !self.watch.has_input() => self.assess(),
                _ => {
                    let Some(event) = input.next() else { return Ok(()) };
                    if let ControlFlow::Break(()) = self.take(event)? {
                        return Ok(());
                    }
                }
            }
        }
    }

    fn draw(&mut self) -> io::Result<()> {
        let size = Screen::size();
        self.scene = self.play.scene();
        if let Steering::Direct(place) = self.scene.steering {
            self.cursor = Some(Spot::Place(place));
        }
        let is_over = self.play.standing().is_over();
        let body = |cursor: Option<Spot>| {
            frame::body(self.play, &self.scene, cursor.filter(|_| !is_over), self.look, size)
        };
        let mut drawn = body(self.cursor);
        if self.cursor.is_none_or(|spot| drawn.area_of(spot).is_none()) {
            self.cursor = self.nearest_spot(&drawn);
            drawn = body(self.cursor);
        }
        self.body = drawn;
        if let Some(Spot::Place(place)) = self.cursor {
            self.place = Some(place);
        }
        let focus = self.cursor.and_then(|spot| self.body.area_of(spot));
        self.window = frame::scrolled(self.window, &self.body, focus, size);
        let typed = self.typed.as_ref().map(|typed| &*typed.text);
        let status = Status { typed, notice: self.notice.as_deref() };
        self.frame = frame::frame(self.play, &self.scene, &self.body, self.window, &status);
        let mut lines = self.frame.lines(self.look, size[0]);
        lines.truncate(size[1]);
        self.screen.show(lines)
    }

    /// Where the cursor goes at the start, or when its spot has gone.
    fn nearest_spot(&self, body: &Canvas) -> Option<Spot> {
        let places = [self.place, self.scene.here].into_iter().flatten().map(Spot::Place);
        let others = body.spots().map(|(spot, _)| spot);
        places.filter(|&spot| body.area_of(spot).is_some()).chain(others).next()
    }

    /// Shows what is about to take long.
    fn announce(&mut self, notice: &str) -> io::Result<()> {
        self.notice = Some(notice.to_owned());
        self.draw()
    }

    /// Does what the player waits for. A failure becomes the notice, and changes nothing.
    fn ask<T>(&mut self, work: impl FnOnce(&mut Play, Cx) -> Result<T>) -> Option<T> {
        let Self { session, play, watch, .. } = self;
        let result = watch.during(Work::Asked, || session.with_context(|cx| work(play, cx)));
        self.notice = None;
        let error = match result {
            Ok(value) => return Some(value),
            Err(error) => error,
        };
        self.has_stopped = error.cause == Cause::Stopped(Stop::Interrupted);
        self.notice = Some(if self.has_stopped {
            "Stopped.".to_owned()
        } else {
            format!("Sorry: {}.", error.message)
        });
        if error.span.is_some() && error.is_catchable() {
            self.failure = Some(error);
        }
        None
    }

    fn assess(&mut self) {
        let Self { session, play, watch, .. } = self;
        let result = watch.during(Work::Spare, || session.with_context(|cx| play.work(cx)));
        // After a key it is tried again. An error is left for a hint to report.
        if result.is_err() && !watch.has_input() {
            play.give_up();
        }
    }

    fn act(&mut self, action: Action) {
        self.ask(|play, cx| play.act(cx, action));
        self.follow();
    }

    /// Keeps the cursor on what has just moved, unless it is on the list of moves.
    fn follow(&mut self) {
        let here = self.play.scene().here.filter(|&here| Some(here) != self.scene.here);
        if let (Some(here), Some(Spot::Place(_))) = (here, self.cursor) {
            self.cursor = Some(Spot::Place(here));
        }
    }
}
