//! Tables: a clause for each row, and for each result the rows that support it.

use super::variable::Variable;
use super::{Encoder, Test};
use crate::kernels::circuit::{Int, Term, for_each_row, position};
use crate::kernels::clauses::Literal;
use crate::limits::Stoppable;

/// A table of one input with no more rows needs no variable of its own.
const SHORT: usize = 256;
/// The supports of a table of two inputs are left out if they would be more clauses.
const MOST_SUPPORTS: usize = 50_000;

impl Encoder {
    pub(super) fn test_table(
        &mut self,
        term: Term,
        inputs: &[Term],
        rows: &[Int],
        test: Test,
        value: Int,
    ) -> Stoppable<Literal> {
        let circuit = self.circuit.clone();
        let results = circuit.values(term).expect("a table has values");
        if let [input] = *inputs
            && (rows.len() <= SHORT || results.len() == 2)
        {
            let passes = |row: usize| match test {
                Test::AtLeast => rows[row] >= value,
                Test::Equals => rows[row] == value,
            };
            return self.is_among(
                input,
                circuit.values(input).expect("an input has values"),
                passes,
            );
        }
        let variable = Variable::new(results.clone(), &mut self.cnf, &self.budget)?;
        self.variables.insert(term, variable);
        self.add_rows(term, inputs, rows)?;
        self.ask(term, test, value)
    }

    /// That a term has one of the chosen values, which are given by their places among all of its.
    pub(super) fn is_among(
        &mut self,
        term: Term,
        values: &[Int],
        is_chosen: impl Fn(usize) -> bool,
    ) -> Stoppable<Literal> {
        let (chosen, others): (Vec<_>, Vec<_>) = (0..values.len()).partition(|&at| is_chosen(at));
        if let [only] = others[..] {
            return Ok(!self.equals(term, values[only])?);
        }
        let mut options = Vec::new();
        for run in chosen.chunk_by(|a, b| a + 1 == *b) {
            options.push(match *run {
                [only] => self.equals(term, values[only])?,
                _ => self.between(term, values[run[0]], values[run[run.len() - 1]])?,
            });
        }
        Ok(self.cnf.or(&options))
    }

    /// For each of a term's values, the literal that it has it.
    fn each_value(&mut self, term: Term) -> Stoppable<Vec<Literal>> {
        let values = self.circuit.values(term).expect("the term is narrow").clone();
        values.iter().map(|&value| self.equals(term, value)).collect()
    }

    fn add_rows(&mut self, term: Term, inputs: &[Term], rows: &[Int]) -> Stoppable<()> {
        let circuit = self.circuit.clone();
        let values_of = |term: Term| circuit.values(term).expect("the term is narrow");
        let lists: Vec<_> = inputs.iter().map(|&input| values_of(input)).collect();
        let place = |values: &[Int], value| position(values, value).expect("it is among them");
        let results = self.each_value(term)?;
        let columns: Vec<_> =
            inputs.iter().map(|&it| self.each_value(it)).collect::<Stoppable<_>>()?;
        // For each result, the places of the inputs' values in each row that gives it.
        let mut rows_of = vec![Vec::new(); results.len()];
        let mut rows = rows.iter();
        for_each_row(&lists, |row| {
            let result = place(values_of(term), *rows.next().expect("there is one for each"));
            let places: Vec<_> =
                lists.iter().zip(row).map(|(it, &value)| place(it, value)).collect();
            let conditions: Vec<_> = columns.iter().zip(&places).map(|(it, &at)| it[at]).collect();
            self.cnf.add_implication(&conditions, [results[result]]);
            rows_of[result].push(places);
        });
        let supports = results.len().saturating_mul(columns.iter().map(Vec::len).sum::<usize>());
        for (&result, rows) in results.iter().zip(&rows_of) {
            self.budget.check()?;
            for (number, column) in columns.iter().enumerate() {
                self.cnf.add_implication(&[result], rows.iter().map(|row| column[row[number]]));
                if columns.len() != 2 || supports > MOST_SUPPORTS {
                    continue;
                }
                let other = 1 - number;
                let mut partners = vec![Vec::new(); column.len()];
                for row in rows {
                    partners[row[number]].push(columns[other][row[other]]);
                }
                for (&has_value, partners) in column.iter().zip(partners) {
                    self.cnf.add_implication(&[result, has_value], partners);
                }
            }
        }
        Ok(())
    }
}
