//! Engines for trails, mazes and tours.
