//! Placing things on boards: pieces, numbers and tiles.
