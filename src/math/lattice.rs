//! The two ways in which a board's cells can touch, and the rotations and reflections of each.
//!
//! A hexagonal board keeps rows and columns. On the page each row lies half a cell to the left of
//! the one above, so a column runs down to the left, and the step `(1, 1)` down to the right.

/// A move on a board: rows down, columns right.
pub type Step = (i32, i32);

pub const ORTHOGONAL: [Step; 4] = [(-1, 0), (0, -1), (0, 1), (1, 0)];
const SIX_WAYS: [Step; 6] = [(-1, -1), (-1, 0), (0, -1), (0, 1), (1, 0), (1, 1)];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Lattice {
    #[default]
    Square,
    Hexagonal,
}

impl Lattice {
    /// To the cells that share a side with one, in reading order. So a step and its opposite lie
    /// equally far from the two ends.
    pub fn steps(self) -> &'static [Step] {
        match self {
            Self::Square => &ORTHOGONAL,
            Self::Hexagonal => &SIX_WAYS,
        }
    }

    /// Clockwise, by so many quarters or sixths of a turn.
    pub fn rotation(self, turns: i64) -> Isometry {
        let least = match self {
            Self::Square => Isometry { down: (0, -1), right: (1, 0) },
            Self::Hexagonal => Isometry { down: (0, -1), right: (1, 1) },
        };
        let turns = turns.rem_euclid(self.steps().len() as i64);
        (0..turns).fold(Isometry::IDENTITY, |so_far, _| so_far.then(least))
    }

    /// Left for right, on the page.
    pub fn mirror(self) -> Isometry {
        match self {
            Self::Square => Isometry { down: (1, 0), right: (0, -1) },
            Self::Hexagonal => Isometry { down: (1, 1), right: (0, -1) },
        }
    }

    /// All 8 or 12: the rotations in order, and then the reflections.
    pub fn isometries(self) -> Vec<Isometry> {
        let rotations = (0..self.steps().len() as i64).map(|turns| self.rotation(turns));
        let mut all: Vec<_> = rotations.clone().collect();
        match self {
            // In the order of `Symmetry::ALL`.
            Self::Square => {
                all.extend([0, 2, 3, 1].map(|it| self.mirror().then(self.rotation(it))))
            }
            Self::Hexagonal => all.extend(rotations.map(|rotation| self.mirror().then(rotation))),
        }
        all
    }
}

/// A rotation or a reflection, known by where it sends one step down and one step right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Isometry {
    pub down: Step,
    pub right: Step,
}

impl Isometry {
    pub const IDENTITY: Self = Self { down: (1, 0), right: (0, 1) };
    /// Rows for columns, which keeps both lattices.
    pub const TRANSPOSE: Self = Self { down: (0, 1), right: (1, 0) };

    #[inline]
    pub fn turn(self, (down, right): Step) -> Step {
        (down * self.down.0 + right * self.right.0, down * self.down.1 + right * self.right.1)
    }

    fn then(self, next: Self) -> Self {
        Self { down: next.turn(self.down), right: next.turn(self.right) }
    }

    /// Whether rows become columns.
    pub fn swaps_axes(self) -> bool {
        self.right.1 == 0
    }
}

#[test]
fn the_isometries_differ_and_keep_the_steps() {
    for lattice in [Lattice::Square, Lattice::Hexagonal] {
        let all = lattice.isometries();
        assert_eq!(all.len(), 2 * lattice.steps().len());
        for (place, isometry) in all.iter().enumerate() {
            assert!(!all[..place].contains(isometry));
            assert!(lattice.steps().iter().all(|&it| lattice.steps().contains(&isometry.turn(it))));
        }
    }
    let named = super::grid::Symmetry::ALL.map(super::grid::Symmetry::isometry);
    assert_eq!(Lattice::Square.isometries(), named);
}
