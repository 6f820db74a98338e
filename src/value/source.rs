//! Values as source text that reads back equal.

use std::fmt::{self, Write};

use num_bigint::BigInt;
use num_traits::Signed;

use super::{Board, Network, Path, Range, Value, number};
use crate::limits::{self, Stop, Stoppable, ensure_stack};
use crate::math::permutation::Permutation;
use crate::math::piece::Piece;
use crate::report::grouped;
use crate::syntax::is_name;

pub fn repr(value: &Value) -> Stoppable<String> {
    let mut writer = Writer { text: String::new(), room: usize::MAX, stop: None };
    // With endless room, only the budget can end it early, and `stop` says so.
    let _ = writer.value(value);
    match writer.stop {
        Some(stop) => Err(stop),
        None => Ok(writer.text),
    }
}

/// For a message: at most about a line.
pub fn brief(value: &Value) -> String {
    shortened(value, 60)
}

/// The source text, cut with `...` after `room` bytes, or where the budget ran out.
pub fn shortened(value: &Value, room: usize) -> String {
    let mut writer = Writer { text: String::new(), room, stop: None };
    if writer.value(value).is_err() {
        writer.text.push_str("...");
    }
    writer.text
}

/// Adds to a text, within the memory limit.
fn append(text: &mut String, more: &str) -> Stoppable<()> {
    if text.len() + more.len() > text.capacity() {
        // Growing copies what is there.
        limits::reserve(text.len() + more.len())?;
    }
    text.push_str(more);
    Ok(())
}

/// Whether a board literal can hold all that is on this board.
pub fn has_literal(board: &Board) -> bool {
    board.contents().iter().all(|content| {
        matches!(content, Value::None | Value::Int(_) | Value::Big(_) | Value::Str(_))
    })
}

/// A cell as it stands in a literal; `None` is a missing cell.
pub fn cell_text(content: Option<&Value>) -> Stoppable<String> {
    let stands_alone = |character: char| {
        !character.is_whitespace()
            && !character.is_control()
            && !character.is_ascii_digit()
            && !".#/{}\"".contains(character)
    };
    Ok(match content {
        None => "#".to_owned(),
        Some(Value::None) => ".".to_owned(),
        Some(Value::Str(text)) if text.characters() == 1 && text.chars().all(stands_alone) => {
            text.to_string()
        }
        Some(other) => repr(other)?,
    })
}

/// Fails when it runs out of room or of budget, which ends the walk early.
struct Writer {
    text: String,
    room: usize,
    stop: Option<Stop>,
}

impl Write for Writer {
    fn write_str(&mut self, more: &str) -> fmt::Result {
        let fits = more.floor_char_boundary(self.room - self.text.len());
        let appended = append(&mut self.text, &more[..fits]);
        self.unless_stopped(appended)?;
        if fits == more.len() { Ok(()) } else { Err(fmt::Error) }
    }
}

impl Writer {
    fn unless_stopped<T>(&mut self, result: Stoppable<T>) -> Result<T, fmt::Error> {
        result.map_err(|stop| {
            self.stop = Some(stop);
            fmt::Error
        })
    }

    fn value(&mut self, value: &Value) -> fmt::Result {
        match value {
            Value::None | Value::Vacant(_) | Value::Shared(_) | Value::Feed(_) => {
                self.write_str("none")
            }
            Value::False => self.write_str("false"),
            Value::True => self.write_str("true"),
            Value::Hole => self.write_str("???"),
            Value::Int(n) => write!(self, "{n}"),
            Value::Big(n) => self.integer(n),
            Value::Fraction(fraction) => {
                self.integer(fraction.numer())?;
                self.write_char('/')?;
                self.integer(fraction.denom())
            }
            Value::Float(x) => write!(self, "{:?}", x.get()),
            Value::Str(text) => self.string(text),
            Value::List(list) => self.series(["[", ", ", "]"], list.iter(), Self::value),
            Value::Set(set) if set.is_empty() => self.write_str("set()"),
            Value::Set(set) => self.series(["{", ", ", "}"], set.keys(), Self::value),
            Value::Map(map) => self.series(["{", ", ", "}"], map.iter(), |this, (key, value)| {
                this.value(key)?;
                this.write_str(": ")?;
                this.value(value)
            }),
            Value::Heap(heap) => {
                let items = self.unless_stopped(heap.sorted())?;
                self.series(["heap([", ", ", "])"], items.iter(), Self::value)
            }
            Value::Range(range) => self.range(range),
            Value::Lazy(lazy) => {
                self.write_str(if lazy.is_endless() { "<endless sequence>" } else { "<sequence>" })
            }
            Value::Permutation(permutation) => self.permutation(permutation),
            Value::Board(board) if board.shape().is_hexagonal() => {
                self.write_str("hexagonal(")?;
                self.board(board)?;
                self.write_str(")")
            }
            Value::Board(board) => self.board(board),
            Value::Graph(graph) => self.graph(graph),
            Value::Piece(piece) => self.write_str(&piece_text(piece)),
            Value::Path(path) => self.path(path),
            Value::Function(function) => match &function.name {
                Some(name) => write!(self, "<fn {name}>"),
                None => self.write_str("<fn>"),
            },
            Value::Native(builtin) => write!(self, "<fn {}>", builtin.name()),
            Value::Object(object) => write!(self, "<{}>", object.describe()),
        }
    }

    fn series<T>(
        &mut self,
        [open, between, close]: [&str; 3],
        items: impl Iterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> fmt::Result,
    ) -> fmt::Result {
        self.write_str(open)?;
        ensure_stack(|| {
            for (place, item) in items.enumerate() {
                self.unless_stopped(limits::spend(1))?;
                self.write_str(if place == 0 { "" } else { between })?;
                write(self, item)?;
            }
            Ok(())
        })?;
        self.write_str(close)
    }

    fn permutation(&mut self, permutation: &Permutation) -> fmt::Result {
        self.series(["(", ")(", ")"], permutation.cycles().iter(), |this, cycle| {
            this.series(["", " ", ""], cycle.iter(), |this, point| write!(this, "{}", point + 1))
        })
    }

    fn path(&mut self, path: &Path) -> fmt::Result {
        let write = |this: &mut Self, item: Value| this.value(&item);
        self.series(["path([", ", ", "], moves: "], path.steps().states(), write)?;
        self.series(["[", ", ", "], cost: "], path.steps().moves(), write)?;
        self.value(path.cost())?;
        self.write_char(')')
    }

    fn integer(&mut self, n: &BigInt) -> fmt::Result {
        // Its digits would be slow to find, and then cut off. A digit takes under four bits.
        if n.bits() / 4 > self.room.max(1000) as u64 {
            let digits = (number::log2(n) * std::f64::consts::LOG10_2) as u64 + 1;
            let sign = if n.is_negative() { "negative " } else { "" };
            return write!(self, "<{sign}number of about {} digits>", grouped(digits));
        }
        let n = n.clone();
        let digits = number::off_thread_if(n.bits() > number::SLOW_BITS, move || n.to_string());
        let digits = self.unless_stopped(digits)?;
        self.write_str(&digits)
    }

    fn string(&mut self, text: &str) -> fmt::Result {
        self.series(["\"", "", "\""], text.chars(), |this, character| match character {
            '"' | '\\' | '{' => write!(this, "\\{character}"),
            '\n' => this.write_str("\\n"),
            '\t' => this.write_str("\\t"),
            '\r' => this.write_str("\\r"),
            _ if character.is_control() => write!(this, "\\u{{{:x}}}", u32::from(character)),
            _ => this.write_char(character),
        })
    }

    fn range(&mut self, range: &Range) -> fmt::Result {
        self.integer(&range.first)?;
        self.write_str("..")?;
        match &range.length {
            Some(length) => {
                let last = self.unless_stopped(range.item(&(length - 1u8)))?;
                self.integer(&last)?
            }
            None => self.write_str(if range.step.is_negative() { "-inf" } else { "inf" })?,
        }
        if range.step != 1.into() {
            self.write_str(" by ")?;
            self.integer(&range.step)?;
        }
        Ok(())
    }

    fn board(&mut self, board: &Board) -> fmt::Result {
        let width = board.width();
        if has_literal(board) {
            return self.series(["board { ", " / ", " }"], 0..board.height(), |this, row| {
                let cells = row * width..(row + 1) * width;
                this.series(["", " ", ""], cells, |this, cell| {
                    let text = this.unless_stopped(cell_text(board.get(cell)))?;
                    this.write_str(&text)
                })
            });
        }
        // A list of rows cannot say that a cell is missing, so those are cut away afterwards.
        let missing: Vec<_> =
            (0..board.contents().len()).filter(|&cell| board.get(cell).is_none()).collect();
        self.write_str(if missing.is_empty() { "" } else { "without(" })?;
        self.series(["board([", ", ", "])"], board.contents().chunks(width), |this, row| {
            this.series(["[", ", ", "]"], row.iter(), Self::value)
        })?;
        if missing.is_empty() {
            return Ok(());
        }
        self.series([", [", ", ", "])"], missing.into_iter(), |this, cell| {
            this.value(&board.name_of(cell))
        })
    }

    /// A vertex is named alone just where it would otherwise come out of order, or not at all.
    fn graph(&mut self, network: &Network) -> fmt::Result {
        let graph = network.graph();
        // The vertices below this number have been named.
        let mut introduced = 0;
        let mut items = Vec::new();
        // An edge takes at least a byte, so no more than `room` of them can be shown.
        for (edge, &[from, to]) in graph.edges.iter().enumerate().take(self.room) {
            let (from, to) = (from as usize, to as usize);
            // The edge itself may bring in its later end, or both if they come one after the other.
            let in_turn = if to == from + 1 { from } else { from.max(to) };
            items.extend((introduced..in_turn).map(|alone| (alone, None)));
            items.push((from, Some((to, edge))));
            introduced = introduced.max(from.max(to) + 1);
        }
        items.extend((introduced..graph.order).map(|alone| (alone, None)));
        self.series(["graph { ", ", ", " }"], items.into_iter(), |this, (from, edge)| {
            this.vertex(network.name_of(from))?;
            let Some((to, edge)) = edge else { return Ok(()) };
            this.write_str(if graph.directed { " -> " } else { " -- " })?;
            this.vertex(network.name_of(to))?;
            let Some(weights) = network.weights() else { return Ok(()) };
            this.write_str(": ")?;
            this.vertex(&weights[edge])
        })
    }

    fn vertex(&mut self, name: &Value) -> fmt::Result {
        match name {
            Value::Str(word) if is_name(word) => self.write_str(word),
            Value::Str(_) | Value::Int(0..) => self.value(name),
            _ => self.series(["(", "", ")"], [name].into_iter(), Self::value),
        }
    }
}

fn piece_text(piece: &Piece) -> String {
    // The queen comes first, or she would be written as `rook | bishop`.
    let named = [
        ("queen", Piece::queen()),
        ("king", Piece::king()),
        ("rook", Piece::rook()),
        ("bishop", Piece::bishop()),
        ("knight", Piece::knight()),
    ];
    let mut left = piece.patterns().to_vec();
    let mut parts = Vec::new();
    for (name, known) in named {
        if known.patterns().iter().all(|pattern| left.contains(pattern)) {
            left.retain(|pattern| !known.patterns().contains(pattern));
            parts.push(name.to_owned());
        }
    }
    for pattern in left {
        let maker = if pattern.rides { "rider" } else { "leaper" };
        parts.push(format!("{maker}({}, {})", pattern.short, pattern.long));
    }
    parts.join(" | ")
}
