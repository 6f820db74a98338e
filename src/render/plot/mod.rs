//! Plots of numbers: their data, their axes, and how a terminal shows them.

mod axis;
mod characters;
mod data;
mod raster;

pub use axis::{Axis, Scale, Tick};
pub use raster::Raster;

/// The x and the y of a point; on a logarithmic axis, its logarithm.
pub type Datum = [f64; 2];

pub struct Series {
    /// Empty if it is the only one, and has no name.
    pub name: String,
    /// The stretches between the values that are missing.
    pub runs: Vec<Vec<Datum>>,
}

impl Series {
    pub fn points(&self) -> impl Iterator<Item = Datum> + '_ {
        self.runs.iter().flatten().copied()
    }

    pub fn len(&self) -> usize {
        self.runs.iter().map(Vec::len).sum()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Drawn {
    Dots,
    Lines,
    /// One for each name along the x axis.
    Bars,
}

/// It has a point.
pub struct Plot {
    pub series: Vec<Series>,
    pub axes: [Axis; 2],
    pub drawn: Drawn,
}

impl Plot {
    /// Where a point lies, from 0 to 1 across and from 0 to 1 down.
    #[inline]
    pub fn position(&self, [x, y]: Datum) -> [f64; 2] {
        [self.axes[0].fraction(x), 1.0 - self.axes[1].fraction(y)]
    }

    /// The y from which bars rise.
    pub fn base(&self) -> f64 {
        self.axes[1].base()
    }
}
