//! Linear equations and determinants, worked exactly.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive};

use super::declare::builtins;
use super::lists::Rows;
use crate::limits::Budget;
use crate::math::gcd::over_common_denominator;
use crate::math::linear::modular::{Residue, System};
use crate::math::linear::rational;
use crate::report::{Error, Result, counted};
use crate::value::{Cx, FromValue, Items, Value, expected, number, weight};

/// Exact numbers in rows of one length.
struct Matrix {
    rows: Vec<Vec<BigRational>>,
    width: usize,
    has_floats: bool,
}

impl Matrix {
    fn of(rows: &Rows) -> Result<Self> {
        let exact = |entry: &Value| {
            number::rational(&weight::exact(entry))
                .ok_or_else(|| expected("a finite number as each entry", entry))
        };
        let mut entries = rows.0.iter().flat_map(|row| row.iter());
        Ok(Self {
            rows: rows
                .0
                .iter()
                .map(|row| row.iter().map(exact).collect())
                .collect::<Result<_>>()?,
            width: rows.width(),
            has_floats: entries.any(|entry| matches!(entry, Value::Float(_))),
        })
    }

    /// The rows with their denominators cleared, and the product of what they were multiplied by.
    fn in_integers(&self) -> (Vec<Vec<BigInt>>, BigInt) {
        let mut product = BigInt::one();
        let mut rows = Vec::new();
        for row in &self.rows {
            let (numerators, scale) = over_common_denominator(row);
            rows.push(numerators);
            product *= scale;
        }
        (rows, product)
    }

    /// A float among the entries makes each result the float nearest to the exact one.
    fn result(&self, exact: BigRational) -> Result<Value> {
        let exact = Value::from(exact);
        if self.has_floats { number::float(number::to_float(&exact)?) } else { Ok(exact) }
    }

    fn check_integers(&self) -> Result<()> {
        if self.has_floats || !self.rows.iter().flatten().all(BigRational::is_integer) {
            return Err(Error::new("with `modulus:`, every entry is an integer"));
        }
        Ok(())
    }
}

impl FromValue for Matrix {
    fn from_value(cx: Cx, value: Value) -> Result<Self> {
        if matches!(value, Value::Board(_)) {
            return Err(expected("a list of rows", &value).hint("give its `rows(b)`"));
        }
        Self::of(&Rows::from_value(cx, value)?)
    }
}

fn solve_modulo<T: Residue + Into<Value>>(
    matrix: &Matrix,
    modulus: T,
    residue: impl Fn(&BigInt) -> T,
    budget: &Budget,
) -> Result<Option<Value>> {
    let mut system = System::new(matrix.width, modulus);
    for row in &matrix.rows {
        let equation: Vec<_> = row.iter().map(|entry| residue(entry.numer())).collect();
        system.add(&equation, budget)?;
    }
    Ok(system.solution().map(Value::list))
}

builtins!(
    /// One exact solution of the linear equations `matrix * x = right`, as a list; or `none`.
    ///
    /// Where there are many, the unknowns that are free are 0. With `modulus:`, which need not be
    /// prime, the equations hold modulo that.
    ///
    /// > solve_linear([[2, 1], [1, 3]], [1, 2])
    /// [1/5, 3/5]
    /// > solve_linear([[2, 1], [0, 2]], [1, 2], modulus: 4)
    /// [0, 1]
    fn solve_linear(
        cx: Cx,
        matrix: Matrix,
        right: Items,
        #[named] modulus: Option<BigInt>,
    ) -> Result<Option<Value>> {
        let mut system = matrix;
        if right.0.len() != system.rows.len() {
            let wanted = counted(system.rows.len(), "number");
            let wanted = format!("{wanted}, one for each row of the matrix");
            return Err(expected(&wanted, &right.0.into()).in_argument("right"));
        }
        let right = Matrix::of(&Rows(vec![right.0])).map_err(|error| error.in_argument("right"))?;
        if modulus.is_some() {
            system.check_integers().map_err(|error| error.in_argument("matrix"))?;
            right.check_integers().map_err(|error| error.in_argument("right"))?;
        }
        system.has_floats |= right.has_floats;
        for (row, side) in system.rows.iter_mut().zip(right.rows.concat()) {
            row.push(side);
        }
        let Some(modulus) = modulus else {
            let solution = rational::solve(system.in_integers().0, system.width, cx.budget())?;
            let Some(solution) = solution else { return Ok(None) };
            let values = solution.into_iter().map(|value| system.result(value));
            return Ok(Some(Value::List(values.collect::<Result<_>>()?)));
        };
        if !modulus.is_positive() {
            return Err(expected("a positive integer", &modulus.into()).in_argument("modulus"));
        }
        let Some(small) = modulus.to_i32() else {
            return solve_modulo(&system, modulus, BigInt::clone, cx.budget());
        };
        let residue = |entry: &BigInt| (entry % small).to_i64().expect("it is below the modulus");
        solve_modulo(&system, i64::from(small), residue, cx.budget())
    }

    /// The exact determinant of a square matrix, given as a list of its rows.
    ///
    /// > determinant([[1, 1/2], [1/2, 1/3]])
    /// 1/12
    fn determinant(cx: Cx, matrix: Matrix) -> Result<Value> {
        if matrix.rows.len() != matrix.width {
            let rows = counted(matrix.rows.len(), "row");
            let items = counted(matrix.width, "item");
            let message =
                format!("a determinant needs a square matrix, and this has {rows} of {items}");
            return Err(Error::new(message).in_argument("matrix"));
        }
        let (rows, scale) = matrix.in_integers();
        matrix.result(BigRational::new(rational::determinant(rows, cx.budget())?, scale))
    }
);
