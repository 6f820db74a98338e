//! Kernels for placing things on boards.
