//! The keys of an assignment and their values; and answers, as maps or as boards.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::kernels::constraints::UNSET;
use crate::limits;
use crate::puzzles::Proof;
use crate::puzzles::placing::boards;
use crate::report::Result;
use crate::rules::{Codes, Domain};
use crate::value::style::Style;
use crate::value::{Board, Map, Value, brief};

#[derive(Clone)]
enum Layout {
    /// With every key, so that an answer is a copy with other values.
    Map(Map),
    /// The puzzle's board, and the cell of each key.
    Board(Rc<Board>, Vec<usize>),
}

pub struct Keys {
    layout: Layout,
    names: IndexSet<Value, FxBuildHasher>,
    pub domains: Vec<Rc<Domain>>,
    pub codes: Codes,
}

/// As a grid to be filled in, with what it holds as the givens; unless it has a style of its own.
pub(super) fn with_givens_shown(board: Rc<Board>) -> Rc<Board> {
    match board.style() {
        Style::Plain => board.as_form(None, None).into(),
        Style::Form(form) => board.as_form(form.boxes, form.sum).into(),
        _ => board,
    }
}

impl Keys {
    /// The keys, which all differ, and their values are data.
    pub fn of_map(entries: Vec<(Value, Rc<[Value]>)>) -> Result<Self> {
        let mut codes = Codes::default();
        let mut domains = Vec::<Rc<Domain>>::new();
        for (number, (_, values)) in entries.iter().enumerate() {
            limits::spend(1)?;
            let is_repeat = number > 0 && Rc::ptr_eq(values, &entries[number - 1].1);
            domains.push(match domains.last() {
                Some(last) if is_repeat => last.clone(),
                _ => Rc::new(Domain::new(values.to_vec(), &mut codes)?),
            });
        }
        let names: IndexSet<_, _> = entries.into_iter().map(|(name, _)| name).collect();
        let map = names.iter().map(|name| (name.clone(), Value::None)).collect();
        Ok(Self { layout: Layout::Map(map), names, domains, codes })
    }

    /// Each empty cell takes one of the values, which are data.
    pub fn of_board(board: Rc<Board>, values: Vec<Value>) -> Result<Self> {
        limits::reserve(board.contents().len().saturating_mul(16 * size_of::<Value>()))?;
        let mut codes = Codes::default();
        let open = Rc::new(Domain::new(values, &mut codes)?);
        let cells: Vec<_> = board.shape().cells().collect();
        let mut domains = Vec::new();
        for &cell in &cells {
            limits::spend(1)?;
            domains.push(match &board.contents()[cell] {
                Value::None => open.clone(),
                given => Rc::new(Domain::new(vec![given.clone()], &mut codes)?),
            });
        }
        let names = cells.iter().map(|&cell| board.name_of(cell)).collect();
        let board = with_givens_shown(board);
        Ok(Self { layout: Layout::Board(board, cells), names, domains, codes })
    }

    /// The same keys, each with some of its values.
    pub fn narrowed(&self, values: impl Fn(usize) -> Vec<Value>) -> Result<Self> {
        let mut codes = Codes::default();
        let mut domains = Vec::new();
        for key in 0..self.len() {
            domains.push(Rc::new(Domain::new(values(key), &mut codes)?));
        }
        Ok(Self { layout: self.layout.clone(), names: self.names.clone(), domains, codes })
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// What its keys are called.
    pub fn noun(&self) -> &'static str {
        if self.board().is_some() { "cell" } else { "key" }
    }

    pub fn board(&self) -> Option<&Rc<Board>> {
        if let Layout::Board(board, _) = &self.layout { Some(board) } else { None }
    }

    /// The cell of each key, on a board.
    pub fn cells(&self) -> &[usize] {
        if let Layout::Board(_, cells) = &self.layout { cells } else { &[] }
    }

    /// Whether it is a cell that was filled from the start.
    pub fn is_given(&self, key: usize) -> bool {
        self.board().is_some_and(|board| !board.contents()[self.cells()[key]].is_none())
    }

    pub fn name(&self, key: usize) -> &Value {
        &self.names[key]
    }

    pub fn names_of(&self, keys: &[usize]) -> Value {
        Value::list(keys.iter().map(|&key| self.name(key)))
    }

    /// The key that a piece of data names. A cell may be named as in chess.
    pub fn find(&self, name: &Value) -> Option<usize> {
        match &self.layout {
            Layout::Map(_) => self.names.get_index_of(name),
            Layout::Board(board, cells) => cells.binary_search(&board.find(name).ok()??).ok(),
        }
    }

    pub fn without_values(&self) -> Option<&Value> {
        Some(self.name(self.domains.iter().position(|domain| domain.values.is_empty())?))
    }

    pub fn value(&self, key: usize, position: u32) -> &Value {
        &self.domains[key].values[position as usize]
    }

    /// A map or a board, with this value for each key.
    pub fn filled(&self, value_of: impl Fn(usize) -> Value) -> Value {
        match &self.layout {
            Layout::Map(map) => {
                let mut map = map.clone();
                for (key, value) in map.values_mut().enumerate() {
                    *value = value_of(key);
                }
                map.into()
            }
            Layout::Board(board, cells) => {
                let mut contents = vec![Value::None; board.contents().len()];
                for (key, &cell) in cells.iter().enumerate() {
                    contents[cell] = value_of(key);
                }
                board.holding(contents).into()
            }
        }
    }

    pub fn answer(&self, positions: &[u32]) -> Value {
        self.filled(|key| self.value(key, positions[key]).clone())
    }

    /// The keys that are set, with their values: a map of them, or a board that is otherwise empty.
    pub fn part(&self, positions: &[u32]) -> Value {
        let value =
            |key: usize| (positions[key] != UNSET).then(|| self.value(key, positions[key]).clone());
        match self.layout {
            Layout::Map(_) => {
                let entry = |key| Some((self.name(key).clone(), value(key)?));
                (0..self.len()).filter_map(entry).collect::<Map>().into()
            }
            Layout::Board(..) => self.filled(|key| value(key).unwrap_or_default()),
        }
    }

    /// What an answer, or a part of one, gives a key.
    pub fn value_in<'a>(&self, answer: &'a Value, key: usize) -> Option<&'a Value> {
        match answer {
            Value::Map(map) => map.get(self.name(key)),
            Value::Board(board) => board.get(self.cells()[key]),
            _ => None,
        }
    }

    /// The position of each key in a part of an answer, which is data; or else what is wrong with
    /// it.
    pub fn positions_in_part(&self, part: &Value) -> std::result::Result<Vec<u32>, Proof> {
        match (&self.layout, part) {
            (Layout::Board(board, _), _) => _ = boards::same_shape(board, part)?,
            (Layout::Map(_), Value::Map(map)) => {
                if let Some(unknown) = map.keys().find(|key| !self.names.contains(*key)) {
                    return Err(Proof::fault(format!("The puzzle has no key {}.", brief(unknown))));
                }
            }
            _ => return Err(Proof::wrong_kind("a map from each key to its value", part)),
        }
        let position = |key: usize| {
            let Some(value) = self.value_in(part, key) else { return Ok(UNSET) };
            let [name, shown] = [self.name(key), value].map(|it| move || brief(it));
            let text = match self.domains[key].position(value) {
                Some(position) => return Ok(position),
                None if value.is_none() && self.board().is_some() => return Ok(UNSET),
                None if self.is_given(key) => {
                    let given = brief(self.value(key, 0));
                    format!("The cell {} was given as {given}, and holds {}.", name(), shown())
                }
                None => format!("{} is not among the values of {}.", shown(), name()),
            };
            Err(Proof::fault(text))
        };
        (0..self.len()).map(position).collect()
    }

    /// The same for a whole answer.
    pub fn positions_in(&self, answer: &Value) -> std::result::Result<Vec<u32>, Proof> {
        let positions = self.positions_in_part(answer)?;
        match positions.iter().position(|&position| position == UNSET) {
            Some(key) => {
                Err(Proof::fault(format!("It gives no value to {}.", brief(self.name(key)))))
            }
            None => Ok(positions),
        }
    }
}
