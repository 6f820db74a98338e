//! Trails, mazes, tours and chains.
