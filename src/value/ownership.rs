//! Cloning and dropping values without a jump through a table.
//!
//! The derived code has a case for each kind of value. All but two of those do the same thing, and
//! the compiler does not merge them; the jump was measured at a third of the time of reading an
//! item of a list. Here every `Rc` is handled as one type, which only its counts are read through.

use std::mem::ManuallyDrop;
use std::rc::Rc;

use super::Value;

/// A variant of `Value` that holds an `Rc`, as `repr(u64)` lays it out.
#[repr(C)]
struct Counted {
    tag: u64,
    pointer: Rc<()>,
}

/// How many variants own nothing. They come first, and this is a power of two, so the bitwise or of
/// some tags is below it only if each of them is.
const INLINE_TAGS: u64 = 8;

impl Value {
    /// Whether it owns nothing, so that dropping it does nothing.
    #[inline(always)]
    pub fn is_inline(&self) -> bool {
        /// Refuses to compile for a pointer that is not one word.
        fn is_thin<T: Sized>(_: &Rc<T>) -> bool {
            true
        }
        macro_rules! unless_one_of {
            ($($counted:ident)*) => {
                match self {
                    Self::None | Self::False | Self::True | Self::Int(_) | Self::Float(_)
                    | Self::Native(_) | Self::Hole | Self::Vacant(_) => true,
                    Self::List(_) => false,
                    $(Self::$counted(pointer) => !is_thin(pointer),)*
                }
            };
        }
        unless_one_of!(Big Fraction Str Set Map Heap Range Lazy Permutation Board Graph Piece Path
            Function Object Shared Feed)
    }

    #[inline(always)]
    fn tag(&self) -> u64 {
        // SAFETY: `repr(u64)` puts it first.
        unsafe { std::ptr::from_ref(self).cast::<u64>().read() }
    }

    /// Whether none of them owns anything. It has no branch for each.
    #[inline(always)]
    pub fn are_inline(values: &[Self]) -> bool {
        values.iter().fold(0, |tags, value| tags | value.tag()) < INLINE_TAGS
    }

    /// Writes a clone of each value, in one pass if they are all inline.
    ///
    /// # Safety
    /// `places` has room for them, apart from where they are.
    #[inline(always)]
    pub(super) unsafe fn clone_all(values: &[Self], places: *mut Self) {
        let mut tags = 0;
        for (offset, value) in values.iter().enumerate() {
            tags |= value.tag();
            // SAFETY: the caller gives the room, and each copy is counted as an owner below.
            unsafe { places.add(offset).copy_from_nonoverlapping(value, 1) };
        }
        if tags >= INLINE_TAGS {
            // A clone that is forgotten adds one owner.
            for value in values {
                std::mem::forget(value.clone());
            }
        }
    }

    /// A copy, if it owns nothing and is not vacant; which is one comparison.
    #[inline(always)]
    pub fn inline_copy(&self) -> Option<Self> {
        // SAFETY: it owns nothing.
        (self.is_inline() && !self.is_vacant()).then(|| unsafe { std::ptr::read(self) })
    }

    /// # Safety
    /// It is neither inline nor a list. The result must not become the last owner.
    #[inline(always)]
    unsafe fn any_rc(&self) -> &Rc<()> {
        // SAFETY: `is_inline` shows that every other variant holds one `Rc`. The counts of an `Rc`
        // come before its contents, and so lie in one place whatever those are.
        unsafe { &(*std::ptr::from_ref(self).cast::<Counted>()).pointer }
    }

    /// A drop that makes no call for an inline value.
    #[inline(always)]
    pub fn discard(self) {
        /// By value, so that the caller can keep it in registers.
        #[inline(never)]
        fn release(value: Value) {
            if let Some(last) = value.unless_shared() {
                drop(last);
            }
        }
        if self.is_inline() { std::mem::forget(self) } else { release(self) }
    }

    /// An assignment that makes no call to drop an inline value.
    #[inline(always)]
    pub fn set(&mut self, value: Self) {
        std::mem::replace(self, value).discard();
    }

    /// Lets it go if that frees nothing; or else gives it back.
    #[inline(always)]
    pub(super) fn unless_shared(self) -> Option<Self> {
        let this = ManuallyDrop::new(self);
        // SAFETY: a pointer is dropped in the place of the value, and is not the last owner.
        unsafe {
            match &*this {
                inline if inline.is_inline() => {}
                Self::List(list) if list.is_shared() => drop(std::ptr::read(list)),
                Self::List(_) => return Some(ManuallyDrop::into_inner(this)),
                other if Rc::strong_count(other.any_rc()) > 1 => {
                    drop(std::ptr::read(other.any_rc()))
                }
                _ => return Some(ManuallyDrop::into_inner(this)),
            }
        }
        None
    }
}

impl Clone for Value {
    #[inline(always)]
    fn clone(&self) -> Self {
        // SAFETY: what it points to gains an owner, which the copy then is.
        unsafe {
            match self {
                inline if inline.is_inline() => {}
                Self::List(list) => std::mem::forget(list.clone()),
                other => std::mem::forget(other.any_rc().clone()),
            }
            std::ptr::read(self)
        }
    }
}

#[test]
fn the_counts_of_any_rc_are_found() {
    let text = Rc::new(super::Text::new("text".into()));
    let number = Rc::new(num_bigint::BigInt::from(u64::MAX));
    let values = [Value::Str(text.clone()), Value::Big(number.clone())];
    let copies = values.clone();
    assert_eq!([Rc::strong_count(&text), Rc::strong_count(&number)], [3, 3]);
    values.into_iter().chain(copies).for_each(Value::discard);
    assert_eq!([Rc::strong_count(&text), Rc::strong_count(&number)], [1, 1]);
}

#[test]
fn the_inline_variants_come_first() {
    assert_eq!(Value::ABSENT.tag(), INLINE_TAGS - 1);
    assert_eq!(Value::Big(Rc::new(u64::MAX.into())).tag(), INLINE_TAGS);
}
