//! Every search against the definitions, on small random games.

use super::*;
use crate::math::random::Random;

impl Score for i32 {
    fn zero() -> Self {
        0
    }

    fn opposite(&self) -> Self {
        -self
    }
}

struct Sample {
    moves: Vec<Vec<Id>>,
    scores: Vec<i32>,
}

impl Sample {
    /// Without `repeats`, every move leads to a lower number.
    fn random(random: &mut Random, repeats: bool) -> Self {
        let size = 1 + random.below(14);
        let mut moves_from = |from: usize| {
            let bound = if repeats { size } else { from };
            (0..random.below(4).min(bound)).map(|_| random.below(bound) as Id).collect()
        };
        let moves = (0..size).map(&mut moves_from).collect();
        Self { moves, scores: (0..size).map(|_| random.below(9) as i32 - 4).collect() }
    }

    fn table(&self) -> Positions<i32> {
        let mut positions = Positions::default();
        positions.grow_to(self.moves.len(), &Budget::default()).unwrap();
        positions
    }

    fn run<T: Search<i32>>(&self, positions: &mut Positions<i32>, mut search: T) -> T::Output {
        let budget = Budget::default();
        loop {
            match search.advance(positions, &budget).unwrap() {
                Step::Done(output) => return output,
                Step::Expand(at) => match &self.moves[at as usize][..] {
                    [] => positions.finish(at, self.scores[at as usize]),
                    moves => positions.expand(at, moves, &budget).unwrap(),
                },
            }
        }
    }

    /// The values of a game that is called a draw after more moves than any win needs.
    fn values(&self) -> Vec<i32> {
        let mut values = vec![0; self.moves.len()];
        for _ in 0..=self.moves.len() {
            let best = |moves: &Vec<Id>| moves.iter().map(|&next| -values[next as usize]).max();
            let both = self.moves.iter().zip(&self.scores);
            values = both.map(|(moves, &score)| best(moves).unwrap_or(score)).collect();
        }
        values
    }

    fn grundy(&self, at: Id) -> u32 {
        let taken: Vec<_> = self.moves[at as usize].iter().map(|&next| self.grundy(next)).collect();
        (0..).find(|value| !taken.contains(value)).unwrap()
    }
}

#[test]
fn values_are_those_of_the_definition() {
    let mut random = Random::new(1);
    for round in 0..3000 {
        let repeats = round % 2 == 1;
        let game = Sample::random(&mut random, repeats);
        let mut shared = game.table();
        for (at, value) in (0..game.moves.len() as Id).zip(game.values()).rev() {
            while shared.value(at).is_none() {
                let search = AlphaBeta::new(at, shared.next_question(at));
                if game.run(&mut shared, search).is_err() {
                    assert!(repeats);
                    game.run(&mut shared, Reach::new(at, usize::MAX));
                }
            }
            assert_eq!(shared.value(at), Some(&value));
            let mut fresh = game.table();
            game.run(&mut fresh, Reach::new(at, usize::MAX));
            assert_eq!(fresh.value(at), Some(&value));
            match game.run(&mut shared, Grundy::new(at)) {
                Ok(grundy) => assert_eq!(grundy, game.grundy(at)),
                Err(Repeats) => assert!(repeats),
            }
        }
    }
}
