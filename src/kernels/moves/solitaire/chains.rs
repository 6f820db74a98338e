//! Solitaire in the fewest moves, where a move is a *chain*: all the jumps that one peg makes in a
//! row. It is the general search with a chain for each move, over the classes of positions from
//! which the game can still be won.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::packed::{Packed, Pegs, with_width};
use super::{Game, Position, winning};
use crate::kernels::search::{self, Route, Routes, Space, Successors, Want};
use crate::limits::{Budget, Stop, Stoppable};

/// The numbers of its jumps.
pub type Chain = Vec<usize>;

/// The moves of a game, whatever the width of its positions.
pub trait Chains {
    fn shortest(&self, want: Want) -> Stoppable<Routes>;

    /// The moves along one of those routes.
    fn chains(&self, route: &Route) -> Stoppable<Vec<Chain>>;

    /// The position from which the most moves are needed, of those that can be won.
    fn farthest(&self) -> Stoppable<Option<Position>>;
}

struct Winnable<const N: usize> {
    game: Packed<N>,
    /// The least image of every position that lies on a solution, and of some that the start does
    /// not reach.
    classes: FxHashSet<Pegs<N>>,
    /// For each hole, the jumps from it.
    jumps_from: Vec<Vec<usize>>,
    budget: Budget,
}

impl Game {
    pub fn chains(&self, budget: &Budget) -> Stoppable<Box<dyn Chains>> {
        let game =
            self.screened(budget)?.unwrap_or_else(|_| Self { goals: Vec::new(), ..self.clone() });
        let mut jumps_from = vec![Vec::new(); game.layout.holes()];
        for (number, jump) in game.layout.jumps.iter().enumerate() {
            jumps_from[jump.from].push(number);
        }
        with_width!(game, N => {
            let game = Packed::<N>::new(&game);
            let classes = winning::classes(&game, budget)?;
            Ok(Box::new(Winnable { game, classes, jumps_from, budget: budget.clone() }))
        })
    }
}

impl<const N: usize> Winnable<N> {
    /// Visits each chain that can still win, with the class that it leads to.
    fn each_chain(
        &self,
        pegs: Pegs<N>,
        visit: &mut impl FnMut(&[usize], Pegs<N>),
    ) -> Stoppable<()> {
        let mut first_jumps = SmallVec::<[usize; 32]>::new();
        self.game.each_jump(pegs, |jump| first_jumps.push(jump));
        let mut chain = SmallVec::new();
        first_jumps.into_iter().try_for_each(|jump| self.follow(pegs, jump, &mut chain, visit))
    }

    fn follow(
        &self,
        pegs: Pegs<N>,
        jump: usize,
        chain: &mut SmallVec<[usize; 16]>,
        visit: &mut impl FnMut(&[usize], Pegs<N>),
    ) -> Stoppable<()> {
        let jumps = &self.game.layout.jumps;
        let after = pegs ^ self.game.flips[jump].itself();
        let class = self.game.images(after).least();
        if !self.classes.contains(&class) {
            return Ok(());
        }
        self.budget.check()?;
        chain.push(jump);
        visit(chain, class);
        for &next in &self.jumps_from[jumps[jump].to] {
            if !after.has(jumps[next].to) && jumps[next].over.iter().all(|&hole| after.has(hole)) {
                self.follow(after, next, chain, visit)?;
            }
        }
        chain.pop();
        Ok(())
    }

    fn width(&self) -> usize {
        self.game.layout.holes().div_ceil(8)
    }

    fn start(&self) -> Successors {
        let mut start = Successors::default();
        self.push(self.game.start, &mut start);
        start
    }

    fn push(&self, pegs: Pegs<N>, next: &mut Successors) {
        next.push(&pegs.to_bytes().as_flattened()[..self.width()]);
    }
}

impl<const N: usize> Space for &Winnable<N> {
    type Error = Stop;

    fn expand(&mut self, state: &[u8], next: &mut Successors) -> Stoppable<()> {
        // Two chains are two moves, even where they lead to one class.
        next.keep_repeats();
        self.each_chain(Pegs::from_bytes(state), &mut |_, class| self.push(class, next))
    }

    fn is_goal(&mut self, state: &[u8]) -> Stoppable<bool> {
        Ok(self.game.goals.contains(&Pegs::from_bytes(state)))
    }
}

impl<const N: usize> Chains for Winnable<N> {
    fn shortest(&self, want: Want) -> Stoppable<Routes> {
        search::shortest(&mut &*self, self.start(), want, &self.budget)
    }

    /// The search made each move from the least image of its position, so that is turned back.
    fn chains(&self, route: &Route) -> Stoppable<Vec<Chain>> {
        let Packed { layout, maps, flips, .. } = &self.game;
        let mut pegs = self.game.start;
        let mut chains = Vec::new();
        for (state, &choice) in route.states.iter().zip(&route.choices) {
            let least = Pegs::from_bytes(state);
            let mut all = Vec::new();
            self.each_chain(least, &mut |chain, _| all.push(chain.to_vec()))?;
            let turn = self.game.images(least).all().iter().position(|&image| image == pegs);
            let map = &maps[turn.expect("the position is in that class") % maps.len()];
            let image = |&jump: &usize| {
                let [from, to] = [layout.jumps[jump].from, layout.jumps[jump].to].map(|it| map[it]);
                let mut from_there = self.jumps_from[from].iter().copied();
                from_there
                    .find(|&it| layout.jumps[it].to == to)
                    .expect("a symmetry keeps the jumps")
            };
            let chain: Chain = all[choice].iter().map(image).collect();
            pegs = chain.iter().fold(pegs, |pegs, &jump| pegs ^ flips[jump].itself());
            chains.push(chain);
        }
        Ok(chains)
    }

    fn farthest(&self) -> Stoppable<Option<Position>> {
        let state = search::farthest(&mut &*self, self.start(), &self.budget)?;
        let pegs = state.map(|state| Pegs::<N>::from_bytes(&state));
        Ok(pegs.map(|pegs| (0..self.game.layout.holes()).map(|hole| pegs.has(hole)).collect()))
    }
}
