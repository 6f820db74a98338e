//! A path whose tail can be reversed in about the square root of its length: a list of pieces of a
//! fixed array.

/// The places `low..=high` of the array.
#[derive(Clone, Copy)]
struct Piece {
    low: u32,
    high: u32,
    is_reversed: bool,
}

impl Piece {
    fn first(self) -> u32 {
        if self.is_reversed { self.high } else { self.low }
    }

    fn last(self) -> u32 {
        if self.is_reversed { self.low } else { self.high }
    }
}

const ABSENT: u32 = u32::MAX;

pub struct Rope {
    vertices: Vec<u32>,
    places: Vec<u32>,
    pieces: Vec<Piece>,
}

impl Rope {
    pub fn new(order: usize, start: u32) -> Self {
        let mut rope = Self {
            vertices: Vec::with_capacity(order),
            places: vec![ABSENT; order],
            pieces: Vec::new(),
        };
        rope.push(start);
        rope
    }

    pub fn len(&self) -> usize {
        self.vertices.len()
    }

    pub fn contains(&self, vertex: u32) -> bool {
        self.places[vertex as usize] != ABSENT
    }

    pub fn end(&self) -> u32 {
        self.vertices[self.pieces[self.pieces.len() - 1].last() as usize]
    }

    pub fn push(&mut self, vertex: u32) {
        let place = self.vertices.len() as u32;
        self.vertices.push(vertex);
        self.places[vertex as usize] = place;
        match self.pieces.last_mut() {
            Some(piece) if !piece.is_reversed && piece.high + 1 == place => piece.high = place,
            _ => self.pieces.push(Piece { low: place, high: place, is_reversed: false }),
        }
    }

    /// The piece that holds a vertex of the path, and its place.
    fn find(&self, vertex: u32) -> Option<(usize, u32)> {
        let place = self.places[vertex as usize];
        if place == ABSENT {
            return None;
        }
        // A place below the piece wraps to a huge number, so one comparison tests both ends.
        let holds = |piece: &Piece| place.wrapping_sub(piece.low) <= piece.high - piece.low;
        let index = self.pieces.iter().rposition(holds)?;
        Some((index, place))
    }

    pub fn after(&self, vertex: u32) -> Option<u32> {
        let (index, place) = self.find(vertex)?;
        let next = match self.pieces[index] {
            piece if piece.last() == place => self.pieces.get(index + 1)?.first(),
            Piece { is_reversed: true, .. } => place - 1,
            _ => place + 1,
        };
        Some(self.vertices[next as usize])
    }

    pub fn reverse_after(&mut self, vertex: u32) {
        let Some((index, place)) = self.find(vertex) else { return };
        let piece = self.pieces[index];
        if piece.last() != place {
            let (kept, cut) = if piece.is_reversed {
                (Piece { low: place, ..piece }, Piece { high: place - 1, ..piece })
            } else {
                (Piece { high: place, ..piece }, Piece { low: place + 1, ..piece })
            };
            self.pieces.splice(index..=index, [kept, cut]);
        }
        self.pieces[index + 1..].reverse();
        for piece in &mut self.pieces[index + 1..] {
            piece.is_reversed ^= true;
        }
        // Past the square root of the length, scanning the pieces costs more than starting afresh.
        if self.pieces.len().pow(2) > self.len() {
            self.vertices = self.in_order();
            for (&vertex, place) in self.vertices.iter().zip(0..) {
                self.places[vertex as usize] = place;
            }
            self.pieces = vec![Piece { low: 0, high: self.len() as u32 - 1, is_reversed: false }];
        }
    }

    pub fn in_order(&self) -> Vec<u32> {
        let mut order = Vec::with_capacity(self.places.len());
        for piece in &self.pieces {
            let done = order.len();
            order.extend(&self.vertices[piece.low as usize..=piece.high as usize]);
            if piece.is_reversed {
                order[done..].reverse();
            }
        }
        order
    }
}
