//! A solution that is a list, such as a line of dominoes: each move adds an item.

use super::position::{Advice, Position, Prospect, Reaction, Standing, bare_words, solved};
use super::scene::{Figure, Place, Scene, Spot};
use crate::puzzles::{AnyPuzzle, Assembled};
use crate::report::Result;
use crate::value::{Cx, Value, brief};

pub struct Assembly {
    puzzle: AnyPuzzle,
    chosen: Vec<Value>,
    next: Vec<Value>,
    standing: Standing,
}

fn rules(puzzle: &AnyPuzzle) -> &dyn Assembled {
    puzzle.abilities().assembly.expect("only such a puzzle is played so")
}

impl Assembly {
    pub fn new(cx: Cx, puzzle: AnyPuzzle, chosen: Vec<Value>) -> Result<Self> {
        let next = rules(&puzzle).next_items(&chosen);
        let standing = match puzzle.fault(cx, &Value::list(&chosen))? {
            None => solved(),
            Some(fault) if next.is_empty() => {
                Standing::Stuck(format!("Nothing can be added. {}", fault.text))
            }
            Some(_) => Standing::Open,
        };
        Ok(Self { puzzle, chosen, next, standing })
    }

    fn add(&self, cx: Cx, item: &Value) -> Result<Reaction> {
        let chosen = [&self.chosen, std::slice::from_ref(item)].concat();
        Ok(Reaction::moved(Self::new(cx, self.puzzle.clone(), chosen)?))
    }
}

impl Position for Assembly {
    fn scene(&self, _: &[Place]) -> Scene {
        let items: Vec<_> = self.chosen.iter().map(brief).collect();
        let rows: Vec<_> = items.chunks(6).map(|row| row.join(" ")).collect();
        let text = if rows.is_empty() { "(nothing yet)".to_owned() } else { rows.join("\n") };
        Scene { buttons: self.menu(), ..Scene::new(Figure::Text(text), "Pick what comes next.") }
    }

    fn standing(&self) -> Standing {
        self.standing.clone()
    }

    fn pick(&self, cx: Cx, _: &[Place], spot: Spot) -> Result<Reaction> {
        match spot {
            Spot::Button(button) if let Some(item) = self.next.get(button) => self.add(cx, item),
            _ => Ok(Reaction::Hold(Vec::new())),
        }
    }

    fn typed(&self, cx: Cx, text: &str, _: Option<Place>) -> Result<Option<Reaction>> {
        let named = |words: &[&str]| self.next.iter().find(|it| bare_words(&brief(it)) == words);
        let mut words = bare_words(text);
        let item = named(&words).or_else(|| {
            // A domino may be named either way round.
            words.reverse();
            named(&words)
        });
        item.map(|item| self.add(cx, item)).transpose()
    }

    fn menu(&self) -> Vec<String> {
        self.next.iter().map(brief).collect()
    }

    fn answer(&self) -> Value {
        Value::list(&self.chosen)
    }

    fn prospect(&self, cx: Cx) -> Result<Prospect> {
        let Some(item) = rules(&self.puzzle).best_item(cx, &self.chosen)?.found() else {
            return Ok(Prospect::Lost);
        };
        let spots = Vec::from_iter(self.next.iter().position(|it| *it == item).map(Spot::Button));
        Ok(Prospect::Winnable(Advice { text: format!("Try {}.", brief(&item)), spots }))
    }
}
