//! Why a game of solitaire cannot be won, in words and pictures.

use super::{PEG, Solitaire};
use crate::kernels::moves::solitaire::{Imbalance, Marking, Obstacle, Position, Shortage, pegs};
use crate::puzzles::moves::pictures::side_by_side;
use crate::puzzles::{Proof, Reason};
use crate::report::{Result, counted, listed};
use crate::value::style::{Marks, Panel, Style};
use crate::value::{Board, Value, brief};

const BALANCE: &str = "In whatever order the jumps are played, the pegs that land in a hole, less \
    those that leave it or are taken from it, must make up its change from the start to the goal.";

const NO_HOLE: &str =
    "The board is full, so no jump can be played at all; `hole:` takes a peg out first.";

fn total(weights: &[i64], position: &[bool]) -> i64 {
    weights.iter().zip(position).map(|(weight, &peg)| weight * i64::from(peg)).sum()
}

impl Solitaire {
    pub(super) fn proof(&self, obstacle: Option<&Obstacle>) -> Result<Proof> {
        let mut proof = match obstacle {
            Some(Obstacle::Class(markings)) => self.by_class(markings)?,
            Some(Obstacle::PegCount(shortage)) => self.by_peg_count(shortage)?,
            Some(Obstacle::Balance(refuted)) => self.by_balance(refuted)?,
            _ => Proof::new(
                Reason::Search,
                "Every order of jumps was followed, and none ends at the goal.",
            ),
        };
        if !self.game.start.contains(&false) {
            proof.text = format!("{NO_HOLE}\n\n{}", proof.text);
        }
        Ok(proof)
    }

    fn by_class(&self, markings: &[Marking]) -> Result<Proof> {
        let pegs_on = |marked: &Marking, position: &Position| {
            position.iter().zip(marked).filter(|&(&peg, &is_marked)| peg && is_marked).count()
        };
        let boards: Vec<Board> = markings.iter().map(|marked| self.marked(marked, "x")).collect();
        let at_start =
            listed(markings.iter().map(|marked| pegs_on(marked, &self.game.start)), "and");
        let ending = match (&self.game.goals[..], markings) {
            ([goal], [marked]) => {
                let at_goal = pegs_on(marked, goal);
                format!("The start has {at_start} there, and the goal has {at_goal}.")
            }
            (_, [_]) => format!(
                "The start has {at_start} there, and no lone peg makes a number of the same parity."
            ),
            _ => format!(
                "The start has {at_start} in these pictures, and no lone peg has the same parity \
                 in each."
            ),
        };
        let text = format!(
            "Every jump changes an even number of the holes marked x, so the number of pegs on \
             those holes stays even or stays odd. {ending}\n\n{}",
            side_by_side(&boards, "and")?
        );
        let panels = markings.iter().map(|marked| self.shaded(marked, "x: the shaded holes"));
        Ok(Proof::new(Reason::PositionClass, text).with("markings", boards).showing(panels))
    }

    /// The start, with the holes shaded that the text marks with a letter.
    fn shaded(&self, holes: &[bool], caption: &'static str) -> Panel {
        let cells = self.layout().cells.iter().zip(holes).filter(|(_, is_marked)| **is_marked);
        let marks = Marks::on(cells.map(|(&cell, _)| cell));
        Panel::of(self.marked(&self.game.start, PEG)).marked(marks).captioned(caption)
    }

    fn by_peg_count(&self, shortage: &Shortage) -> Result<Proof> {
        let Shortage { rim, prey, jumpers, supply, after_first_jump } = shortage;
        let panels =
            [self.shaded(rim, "r: the shaded holes"), self.shaded(prey, "x: the shaded holes")];
        let [rim, prey] = [self.marked(rim, "r"), self.marked(prey, "x")];
        let text = format!(
            "Nothing can jump over the holes marked r, so a peg there leaves only by jumping, and \
             then takes {} from the holes marked x. No peg can enter those from elsewhere. {} {} \
             must still leave the holes marked r, and the holes marked x hold only \
             {supply}.\n\n{}",
            counted(self.layout().rule.order, "peg"),
            if *after_first_jump { "Even after the best first jump," } else { "At the start" },
            counted(*jumpers, "peg"),
            side_by_side(&[rim.clone(), prey.clone()], "")?
        );
        Ok(Proof::new(Reason::PegCount, text)
            .with("rim", rim)
            .with("prey", prey)
            .with("jumpers", *jumpers)
            .with("supply", *supply)
            .showing(panels))
    }

    fn weighted(&self, weights: &[i64]) -> Board {
        self.board
            .with_contents(|cell| weights[self.layout().hole(cell)].into())
            .styled(Style::Plain)
    }

    fn imbalance(&self, goal: &Position, imbalance: &Imbalance) -> Result<String> {
        Ok(match imbalance {
            Imbalance::Pegs => format!(
                "Each jump takes {}, so no number of jumps turns the start's {} into {}.",
                counted(self.layout().rule.order, "peg"),
                counted(pegs(&self.game.start), "peg"),
                pegs(goal)
            ),
            Imbalance::Pagoda(weights) => format!(
                "Give the holes the weights below, and add up those under the pegs. No jump \
                 raises this total, yet it is {} at the start and {} at the goal.\n\n{}",
                total(weights, &self.game.start),
                total(weights, goal),
                side_by_side(&[self.weighted(weights)], "")?
            ),
            Imbalance::Cases { fixed: 0 } => {
                format!("{BALANCE} No whole numbers of jumps do that for every hole.")
            }
            Imbalance::Cases { fixed } => format!(
                "{BALANCE} Try every legal way to begin and to end, as far as {} in all. Each \
                 time, no whole numbers of the other jumps do that for every hole.",
                counted(*fixed, "jump")
            ),
        })
    }

    /// The proof for each hole that the last peg could stand on. Holes with one proof share it.
    fn by_finish(&self, refuted: &[(Position, Imbalance)]) -> Result<String> {
        let finish = |goal: &Position| {
            let hole = goal.iter().take_while(|&&peg| !peg).count();
            brief(&self.name_of(hole))
        };
        let mut cases: Vec<(String, Vec<String>)> = Vec::new();
        for (goal, imbalance) in refuted {
            let why = self.imbalance(goal, imbalance)?;
            match cases.iter_mut().find(|(known, _)| *known == why) {
                Some((_, cells)) => cells.push(finish(goal)),
                None => cases.push((why, vec![finish(goal)])),
            }
        }
        let finishes = listed(refuted.iter().map(|(goal, _)| finish(goal)), "or");
        let mut text =
            format!("By the position's class, the last peg could stand only on {finishes}.");
        for (why, cells) in cases {
            text += &format!("\n\nTo end on {}: {why}", listed(cells, "or"));
        }
        Ok(text)
    }

    fn by_balance(&self, refuted: &[(Position, Imbalance)]) -> Result<Proof> {
        let text = match refuted {
            // All the goals have the same number of pegs, so a proof by that number serves for all.
            [(goal, imbalance), ..]
                if self.game.goals.len() == 1 || matches!(imbalance, Imbalance::Pegs) =>
            {
                self.imbalance(goal, imbalance)?
            }
            _ => self.by_finish(refuted)?,
        };
        let case = |(goal, imbalance): &(Position, Imbalance)| {
            let weights = match imbalance {
                Imbalance::Pagoda(weights) => Some(self.weighted(weights)),
                _ => None,
            };
            Value::record([("goal", self.marked(goal, PEG).into()), ("weights", weights.into())])
        };
        let pagodas = refuted.iter().filter_map(|(_, imbalance)| match imbalance {
            Imbalance::Pagoda(weights) => Some(Panel::of(self.weighted(weights))),
            _ => None,
        });
        let cases = Value::list(refuted.iter().map(case));
        Ok(Proof::new(Reason::Balance, text).with("cases", cases).showing(pagodas))
    }
}
