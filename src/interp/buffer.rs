//! Space for a frame, or for the keys or arguments of one node.

use std::mem::ManuallyDrop;
use std::ops::{Deref, DerefMut};

use crate::value::Value;

/// Slots that each start vacant.
pub trait Buffer: DerefMut<Target = [Value]> + 'static {
    fn new(size: usize) -> Self;
}

/// On the machine's stack, where it costs next to nothing. It has `N` slots, whatever is asked.
pub struct StackBuffer<const N: usize>(ManuallyDrop<[Value; N]>);

impl<const N: usize> Buffer for StackBuffer<N> {
    #[inline(always)]
    fn new(_: usize) -> Self {
        Self(ManuallyDrop::new([Value::ABSENT; N]))
    }
}

impl Buffer for Vec<Value> {
    fn new(size: usize) -> Self {
        vec![Value::ABSENT; size]
    }
}

impl<const N: usize> Deref for StackBuffer<N> {
    type Target = [Value];

    #[inline(always)]
    fn deref(&self) -> &[Value] {
        &*self.0
    }
}

impl<const N: usize> DerefMut for StackBuffer<N> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Value] {
        &mut *self.0
    }
}

impl<const N: usize> Drop for StackBuffer<N> {
    #[inline(always)]
    fn drop(&mut self) {
        // Most slots hold an inline value, which needs no drop.
        for value in self.0.iter_mut().filter(|value| !value.is_inline()) {
            std::mem::take(value).discard();
        }
    }
}

/// Compiles `$body` with `$buffer` as the smallest listed `StackBuffer` that holds `$size`, or
/// else a `Vec`.
macro_rules! for_buffer {
    ($size:expr, $buffer:ident in $($length:literal),* => $body:expr) => {
        match $size {
            $(size if size <= $length => {
                type $buffer = $crate::interp::buffer::StackBuffer<$length>;
                $body
            })*
            _ => {
                type $buffer = Vec<$crate::value::Value>;
                $body
            }
        }
    };
}
pub(super) use for_buffer;
