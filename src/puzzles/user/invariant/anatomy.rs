//! Takes states apart, as far as they all have the same parts.

use std::ops::Range;

use crate::limits::{self, Stoppable};
use crate::math::permutation::Permutation;
use crate::syntax::is_name;
use crate::value::{Map, Set, Value, shortened};

const DEEPEST: usize = 8;
/// Strings of which there are no more are names, and not rows of characters.
const FEW_NAMES: usize = 4;

/// A part that is not taken apart.
pub struct Leaf {
    /// The expression for it, as in `state[2].red`.
    pub path: String,
    /// What it is in each state.
    pub values: Vec<Value>,
}

/// A part that is, with the leaves that it comes to.
pub struct Branch {
    pub path: String,
    pub leaves: Range<usize>,
}

enum Form {
    Leaf,
    /// Like this value, with other parts.
    Parts(Value, Vec<Form>),
}

pub struct Anatomy {
    pub leaves: Vec<Leaf>,
    pub branches: Vec<Branch>,
    form: Form,
}

pub fn source(value: &Value) -> String {
    shortened(value, usize::MAX)
}

pub fn distinct(values: &[Value]) -> Vec<Value> {
    let distinct: Set = values.iter().cloned().collect();
    distinct.sorted().into_iter().map(|(value, ())| value.clone()).collect()
}

/// What picks out each part, if all the values have the same.
fn selectors(values: &[Value]) -> Option<Vec<String>> {
    let first = values.first()?;
    let indexes = |length: usize| (1..=length).map(|index| format!("[{index}]")).collect();
    let is_like_first = |other: &Value| match (first, other) {
        (Value::List(a), Value::List(b)) => a.len() == b.len(),
        (Value::Str(a), Value::Str(b)) => a.characters() == b.characters(),
        (Value::Board(a), Value::Board(b)) => a.shape() == b.shape(),
        (Value::Map(a), Value::Map(b)) => a.len() == b.len() && a.keys().all(|key| b.contains(key)),
        (Value::Permutation(_), Value::Permutation(_)) => true,
        _ => false,
    };
    if !values.iter().all(is_like_first) {
        return None;
    }
    Some(match first {
        Value::List(list) => indexes(list.len()),
        Value::Str(text) if text.characters() > 1 && distinct(values).len() > FEW_NAMES => {
            indexes(text.characters())
        }
        Value::Board(board) => {
            board.shape().cells().map(|cell| source(&board.name_of(cell))).collect()
        }
        Value::Map(map) => {
            let selector = |key: &Value| match key.as_str() {
                Some(name) if is_name(name) => format!(".{name}"),
                _ => format!("[{}]", source(key)),
            };
            map.keys().map(selector).collect()
        }
        Value::Permutation(_) => {
            let extent = values.iter().map(|it| it.size() - 1).max()?;
            (1..=extent).map(|point| format!("({point})")).collect()
        }
        _ => return None,
    })
}

/// So many parts of a value that is like the model.
fn parts_of(value: &Value, model: &Value, count: usize) -> Vec<Value> {
    match (value, model) {
        (Value::List(list), _) => list.to_vec(),
        (Value::Str(text), _) => text.chars().map(Value::from).collect(),
        (Value::Board(board), _) => {
            board.shape().cells().map(|cell| board.contents()[cell].clone()).collect()
        }
        (Value::Map(map), Value::Map(model)) => {
            model.keys().filter_map(|key| map.get(key)).cloned().collect()
        }
        (Value::Permutation(p), _) => (0..count).map(|point| (p.apply(point) + 1).into()).collect(),
        _ => unreachable!("only these have selectors"),
    }
}

/// `None` if no value like the model has these parts.
fn with_parts(model: &Value, parts: Vec<Value>) -> Option<Value> {
    Some(match model {
        Value::Str(_) => parts.iter().map(Value::as_str).collect::<Option<String>>()?.into(),
        Value::Board(board) => {
            let mut parts = parts.into_iter();
            board.with_contents(|_| parts.next().into()).into()
        }
        Value::Map(map) => map.keys().cloned().zip(parts).collect::<Map>().into(),
        Value::Permutation(_) => {
            if distinct(&parts) != (1..=parts.len()).map(Value::from).collect::<Vec<_>>() {
                return None;
            }
            let image = |part: &Value| {
                if let Value::Int(point) = part { Some(*point as u32 - 1) } else { None }
            };
            Permutation::from_images(parts.iter().filter_map(image).collect()).into()
        }
        _ => parts.into(),
    })
}

impl Form {
    fn build(&self, leaves: &mut impl Iterator<Item = Value>) -> Option<Value> {
        match self {
            Self::Leaf => leaves.next(),
            Self::Parts(model, forms) => with_parts(
                model,
                forms.iter().map(|form| form.build(leaves)).collect::<Option<_>>()?,
            ),
        }
    }
}

impl Anatomy {
    /// There is a state at least.
    pub fn of(states: Vec<Value>) -> Stoppable<Self> {
        let mut anatomy = Self { leaves: Vec::new(), branches: Vec::new(), form: Form::Leaf };
        anatomy.form = anatomy.take_apart("state".to_owned(), states, 0)?;
        Ok(anatomy)
    }

    fn take_apart(&mut self, path: String, values: Vec<Value>, depth: usize) -> Stoppable<Form> {
        let Some(selectors) = selectors(&values).filter(|_| depth < DEEPEST) else {
            self.leaves.push(Leaf { path, values });
            return Ok(Form::Leaf);
        };
        let model = values[0].clone();
        limits::reserve(selectors.len().saturating_mul(size_of_val(&values[..])))?;
        let mut columns = vec![Vec::new(); selectors.len()];
        for value in values {
            limits::spend(selectors.len())?;
            for (column, part) in columns.iter_mut().zip(parts_of(&value, &model, selectors.len()))
            {
                column.push(part);
            }
        }
        let first_leaf = self.leaves.len();
        let mut forms = Vec::new();
        for (selector, column) in selectors.iter().zip(columns) {
            forms.push(self.take_apart(format!("{path}{selector}"), column, depth + 1)?);
        }
        self.branches.push(Branch { path, leaves: first_leaf..self.leaves.len() });
        Ok(Form::Parts(model, forms))
    }

    /// The state that has these leaves, if one has.
    pub fn state_with(&self, mut leaves: impl Iterator<Item = Value>) -> Option<Value> {
        self.form.build(&mut leaves)
    }
}

impl Leaf {
    /// Its values, if they are all integers that a few can be added of without overflow.
    pub fn integers(&self) -> Option<Vec<i64>> {
        self.values.iter().map(|value| integer_below(1 << 60, value)).collect()
    }
}

pub fn integer_below(bound: u64, value: &Value) -> Option<i64> {
    if let Value::Int(n) = value { Some(*n).filter(|n| n.unsigned_abs() < bound) } else { None }
}
