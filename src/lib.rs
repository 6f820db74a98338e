//! Rec, a small language for recreational mathematics.

mod kernels;
mod math;
