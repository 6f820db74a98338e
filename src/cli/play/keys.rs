//! What each key and click does.

use std::io;
use std::ops::ControlFlow;

use crossterm::event::{Event, KeyCode, MouseButton, MouseEvent, MouseEventKind};

use super::canvas::Target;
use super::input::{asks_to_stop, with_control};
use super::{Player, Typed, frame};
use crate::math::lattice::Step;
use crate::play::{Action, Spot, Steering};

/// Whether the game goes on.
type Next = io::Result<ControlFlow<()>>;

const GO_ON: Next = Ok(ControlFlow::Continue(()));
const QUIT: Next = Ok(ControlFlow::Break(()));

fn step_of(key: KeyCode) -> Option<Step> {
    match key {
        KeyCode::Up => Some((-1, 0)),
        KeyCode::Down => Some((1, 0)),
        KeyCode::Left => Some((0, -1)),
        KeyCode::Right => Some((0, 1)),
        _ => None,
    }
}

impl Player<'_> {
    pub(super) fn take(&mut self, event: Event) -> Next {
        let is_quit = matches!(event, Event::Key(key) if key.code == KeyCode::Char('q'));
        if asks_to_stop(&event) && std::mem::take(&mut self.has_stopped) && !is_quit {
            return GO_ON;
        }
        match event {
            Event::Key(key) => match with_control(&key) {
                Some('c' | 'd') => return QUIT,
                Some('z') => self.screen.suspend()?,
                Some('l') => self.screen.clear()?,
                // A terminal may send Enter so.
                Some('j' | 'm') => return self.press(KeyCode::Enter),
                Some(_) => {}
                None => return self.press(key.code),
            },
            Event::Mouse(mouse) => return self.point(mouse),
            _ => self.screen.clear()?,
        }
        GO_ON
    }

    fn press(&mut self, key: KeyCode) -> Next {
        self.notice = None;
        if let Some(typed) = self.typed.take() {
            return self.type_on(typed, key);
        }
        let is_over = self.play.standing().is_over();
        match key {
            KeyCode::Char('q') => return QUIT,
            KeyCode::Char('u') => self.act(Action::Undo),
            KeyCode::Enter | KeyCode::Esc if is_over => return QUIT,
            _ if is_over => {}
            KeyCode::Char('h' | '?') => self.hint()?,
            KeyCode::Char('/') => {
                self.typed = Some(Typed { text: String::new(), awaits_enter: true })
            }
            KeyCode::Enter | KeyCode::Char(' ') => match self.cursor {
                Some(spot) if self.scene.has_cursor() => self.pick(spot),
                _ => self.act(Action::LetGo),
            },
            KeyCode::Esc => self.act(Action::LetGo),
            KeyCode::Backspace | KeyCode::Delete => self.act(Action::Type("", self.place)),
            KeyCode::Tab => self.cycle(1),
            KeyCode::BackTab => self.cycle(-1),
            KeyCode::Char(_) => return self.type_on(Typed::default(), key),
            _ if let Some(step) = step_of(key) => self.arrow(step),
            _ => {}
        }
        GO_ON
    }

    fn type_on(&mut self, mut typed: Typed, key: KeyCode) -> Next {
        match key {
            KeyCode::Char(character) => {
                typed.text.push(character);
                if !typed.awaits_enter && self.play.is_whole(&typed.text, self.place) {
                    self.act(Action::Type(&typed.text, self.place));
                } else {
                    self.typed = Some(typed);
                }
            }
            KeyCode::Backspace => self.typed = typed.text.pop().map(|_| typed),
            KeyCode::Esc => {}
            _ => {
                if !typed.text.is_empty() {
                    self.act(Action::Type(&typed.text, self.place));
                }
                // An arrow enters what is typed and moves on, as in a spreadsheet.
                if step_of(key).is_some() {
                    return self.press(key);
                }
            }
        }
        GO_ON
    }

    fn hint(&mut self) -> io::Result<()> {
        self.announce("Looking for a hint. Esc stops it.")?;
        self.act(Action::Hint);
        self.cursor = self.play.hinted().first().copied().or(self.cursor);
        Ok(())
    }

    fn pick(&mut self, spot: Spot) {
        self.cursor = Some(spot);
        if let Spot::Place(place) = spot {
            self.place = Some(place);
        }
        self.act(Action::Pick(spot));
        // Buttons that have just appeared are what is to be picked next.
        let had_buttons = !self.scene.buttons.is_empty();
        let has_new_buttons = !had_buttons && !self.play.scene().buttons.is_empty();
        let is_holding = !self.play.held().is_empty();
        if has_new_buttons && is_holding && self.scene.steering == Steering::Cursor {
            self.cursor = Some(Spot::Button(0));
        }
    }

    fn arrow(&mut self, step: Step) {
        if self.ask(|play, cx| play.push(cx, step)) == Some(false) {
            self.move_cursor(step);
        } else {
            self.follow();
        }
    }

    fn move_cursor(&mut self, step: Step) {
        let next = self.cursor.and_then(|from| frame::spot_toward(&self.body, from, step));
        self.cursor = next.or(self.cursor);
    }

    /// Goes round the places that a move can reach, or those of a hinted piece, or else the
    /// buttons.
    fn cycle(&mut self, by: isize) {
        let mut spots: Vec<_> = self.scene.targets.iter().copied().map(Spot::Place).collect();
        if spots.is_empty() && self.scene.steering == Steering::Paint {
            spots.extend(self.play.hinted());
        }
        if spots.is_empty() {
            spots.extend((0..self.scene.buttons.len()).map(Spot::Button));
            spots.extend(self.place.map(Spot::Place));
        }
        spots.dedup();
        let next = match spots.iter().position(|&spot| Some(spot) == self.cursor) {
            Some(now) => (now as isize + by).rem_euclid(spots.len() as isize) as usize,
            None => 0,
        };
        self.cursor = spots.get(next).copied().or(self.cursor);
    }

    fn point(&mut self, mouse: MouseEvent) -> Next {
        let (x, y) = (usize::from(mouse.column), usize::from(mouse.row));
        let at = |(x, y)| self.frame.targets.iter().find(|(_, area)| area.holds(x, y));
        let is_place = |(target, _): &&(Target, _)| matches!(target, Target::Spot(Spot::Place(_)));
        // A click on a line between cells counts for the cell after it.
        let beyond = [(x + 1, y), (x, y + 1), (x + 1, y + 1)].into_iter().filter_map(at);
        let found = at((x, y)).or(beyond.into_iter().find(is_place));
        match (mouse.kind, found.map(|(target, _)| *target)) {
            (MouseEventKind::Down(MouseButton::Left), target) => {
                self.typed = None;
                self.dragged = None;
                match target {
                    Some(Target::Key(key)) => return self.press(key),
                    Some(Target::Spot(spot)) => {
                        self.pick(spot);
                        self.dragged = Some(spot).filter(|_| !self.play.held().is_empty());
                    }
                    None => {}
                }
            }
            (MouseEventKind::Drag(MouseButton::Left), Some(Target::Spot(Spot::Place(place))))
                if self.scene.steering == Steering::Paint
                    && self.dragged.is_some()
                    && !self.play.held().contains(&place) =>
            {
                self.pick(Spot::Place(place));
                self.dragged = self.dragged.filter(|_| !self.play.held().is_empty());
            }
            (MouseEventKind::Up(MouseButton::Left), Some(Target::Spot(Spot::Place(to))))
                if let Some(Spot::Place(from)) = self.dragged
                    && from != to =>
            {
                self.act(Action::Drag { from, to });
            }
            (MouseEventKind::ScrollUp, _) => self.move_cursor((-1, 0)),
            (MouseEventKind::ScrollDown, _) => self.move_cursor((1, 0)),
            _ => {}
        }
        GO_ON
    }
}
