//! Exercise sheets, their handouts and their marking, apart from any screen or file.

mod assessment;
pub mod course;
mod feedback;
pub mod givens;
pub mod handout;
pub mod label;
pub mod link;
pub mod partial;
mod sheet;
pub mod stored;
mod wrong_values;

use std::rc::Rc;
use std::time::Duration;

pub use assessment::{Assessment, Marking, SEED, Verdict};
pub use sheet::{Document, Exercise, Sheet};
pub use wrong_values::Wrong;

use crate::limits::Budget;
use crate::resolve::Library;
use crate::value::Host;

/// The most bytes in a pupil's file.
pub const LONGEST_WORK: usize = 1 << 20;
/// What an exercise may take, unless the teacher says otherwise.
pub const TIME_PER_EXERCISE: Duration = Duration::from_secs(5);

/// What a host lends to the sessions in which a sheet is run.
pub trait Runtime {
    fn library(&self) -> &Rc<Library>;

    fn budget(&self) -> &Budget;

    /// A world in which files can be read, and nothing is shown.
    fn quiet_host(&self) -> Box<dyn Host>;
}
