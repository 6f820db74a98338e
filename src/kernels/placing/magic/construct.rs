//! Magic squares of the numbers from 0, of every order that has one. Each is two digits in base n,
//! and each digit has the same sum along every line.

/// De la Loubère's rule, in closed form.
fn odd(side: usize, row: usize, column: usize) -> usize {
    (row + column + side / 2 + 1) % side * side + (row + 2 * column + 1) % side
}

/// Conway's LUX method: each cell of an odd square becomes four, in one of three orders.
fn singly_even(side: usize, row: usize, column: usize) -> usize {
    const L: [usize; 4] = [3, 0, 1, 2];
    const U: [usize; 4] = [0, 3, 1, 2];
    const X: [usize; 4] = [0, 3, 2, 1];
    let band = row / 2;
    let middle = side / 4;
    let is_central = column / 2 == side / 4;
    let order = match band.checked_sub(middle) {
        Some(0) if is_central => U,
        Some(1) if !is_central => U,
        Some(2..) => X,
        _ => L,
    };
    4 * odd(side / 2, band, column / 2) + order[row % 2 * 2 + column % 2]
}

/// A line takes every digit once, or else alternates two that lie half the side apart, which are
/// made to sum alike.
fn doubly_even(side: usize, row: usize, column: usize) -> usize {
    let half = side / 2;
    let digit = |at: usize| if at % side < half { at % side } else { side + half - 1 - at % side };
    digit(column + row * half) * side + digit(row + column * half)
}

/// Knight's moves. If 3 divides the side, a diagonal takes only every third digit, so those are
/// made to sum alike.
fn odd_pandiagonal(side: usize, row: usize, column: usize) -> usize {
    let digit = |at: usize| match at % side {
        at if !side.is_multiple_of(3) => at,
        at @ ..9 => odd(3, at / 3, at % 3),
        at if at / 3 % 2 == 0 => at,
        at => at / 3 * 3 + 2 - at % 3,
    };
    digit(row + 2 * column) * side + digit(row + 2 * (side - column))
}

pub fn square(side: usize, is_pandiagonal: bool) -> Option<impl Iterator<Item = usize>> {
    let rule = match (side % 4, is_pandiagonal) {
        (0, _) => doubly_even,
        (2, false) if side > 2 => singly_even,
        (1 | 3, false) => odd,
        (1 | 3, true) if side != 3 => odd_pandiagonal,
        _ => return None,
    };
    Some((0..side * side).map(move |cell| rule(side, cell / side, cell % side)))
}
