//! Results that are worked out once, by work that a limit may stop.

use std::cell::OnceCell;

/// What the cell holds, made now if it is empty. After an error it stays empty, so the next call
/// tries again. The standard library's method of this name is not yet stable.
pub fn get_or_try_init<T, E>(
    cell: &OnceCell<T>,
    make: impl FnOnce() -> Result<T, E>,
) -> Result<&T, E> {
    if let Some(known) = cell.get() {
        return Ok(known);
    }
    let made = make()?;
    Ok(cell.get_or_init(|| made))
}

/// The same for a place that can be changed.
pub fn get_or_try_insert<T, E>(
    place: &mut Option<T>,
    make: impl FnOnce() -> Result<T, E>,
) -> Result<&mut T, E> {
    match place {
        Some(value) => Ok(value),
        None => Ok(place.insert(make()?)),
    }
}
