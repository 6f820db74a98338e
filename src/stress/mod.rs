//! Tests that whatever a script does ends soon, in a value or a report.

#[cfg(test)]
mod calls;
#[cfg(fuzzing)]
pub mod fuzz;
#[cfg(test)]
mod half_typed;
#[cfg(test)]
mod quick;
#[cfg(test)]
mod random_tokens;
#[cfg(test)]
pub mod scripts;
#[cfg(test)]
mod trials;

use crate::report::Result;
use crate::value::Host;

/// Discards what a script prints.
pub struct SilentHost;

impl Host for SilentHost {
    fn print(&mut self, _: &str) -> Result<()> {
        Ok(())
    }
}
