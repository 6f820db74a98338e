//! The items that a built-in takes one by one, and does not keep.
//!
//! A comprehension that is given to such a parameter builds nothing. It runs as a loop in its
//! caller's frame, and hands over each item as it comes.

use std::ops::ControlFlow;
use std::rc::Rc;

use smallvec::SmallVec;

use super::{Argument, Cursor, Cx, Passing, Value, hole_error};
use crate::report::Result;

/// Whether a consumer wants another item.
pub type Next = ControlFlow<()>;

/// A comprehension that can run only during the call that it was written in.
pub trait Feed {
    fn run(&self, cx: Cx, take: &mut dyn FnMut(Cx, Value) -> Result<Next>) -> Result<()>;

    /// The loop variables behind the last item, such as `n = 3`.
    fn variables(&self, cx: Cx) -> Option<String>;
}

pub struct Stream(Source);

enum Source {
    /// With the cursor that is on it, once there is one.
    Collection(Value, Option<Cursor>),
    Several(SmallVec<[Value; 3]>),
    Feed(Rc<Box<dyn Feed>>),
}

impl From<Value> for Stream {
    #[inline]
    fn from(value: Value) -> Self {
        Self(match value {
            Value::Feed(feed) => Source::Feed(feed),
            collection => Source::Collection(collection, None),
        })
    }
}

impl Stream {
    /// The value that was given, unless it is a comprehension.
    pub fn value(&self) -> Option<&Value> {
        if let Source::Collection(value, _) = &self.0 { Some(value) } else { None }
    }

    /// Refuses what is no collection, or has no end.
    #[inline]
    pub fn finite(mut self, cx: Cx) -> Result<Self> {
        if let Source::Collection(value, cursor) = &mut self.0 {
            *cursor = Some(Cursor::finite(cx, value)?);
        }
        Ok(self)
    }

    /// Hands over the items until no more are wanted.
    #[inline]
    pub fn until(&mut self, cx: Cx, mut take: impl FnMut(Cx, Value) -> Result<Next>) -> Result<()> {
        match &mut self.0 {
            Source::Feed(feed) => return feed.run(cx, &mut take),
            Source::Several(values) => {
                let take: &mut dyn FnMut(Cx, Value) -> Result<Next> = &mut take;
                for value in values {
                    if take(cx, std::mem::take(value))?.is_break() {
                        break;
                    }
                }
            }
            Source::Collection(value, cursor) => {
                let cursor = match cursor {
                    Some(cursor) => cursor,
                    None => cursor.insert(Cursor::new(cx, value)?),
                };
                while let Some(item) = cursor.next(cx)?
                    && take(cx, item)?.is_continue()
                {}
            }
        }
        Ok(())
    }

    #[inline]
    pub fn each(mut self, cx: Cx, mut take: impl FnMut(Cx, Value) -> Result<()>) -> Result<()> {
        self.until(cx, |cx, item| take(cx, item).map(Next::Continue))
    }

    pub fn length(self, cx: Cx) -> Result<Value> {
        if let Some(value) = self.value() {
            return value.length(cx);
        }
        let mut length = 0;
        self.each(cx, |_, _| {
            length += 1;
            Ok(())
        })?;
        Ok(Value::Int(length))
    }

    /// The loop variables behind the last item, for the report of a failed check.
    pub fn variables(&mut self, cx: Cx) -> Option<String> {
        match &mut self.0 {
            Source::Collection(_, cursor) => cursor.as_mut()?.variables(cx),
            Source::Several(_) => None,
            Source::Feed(feed) => feed.variables(cx),
        }
    }
}

impl Argument for Stream {
    const PASSING: Passing = Passing::Required;
    const STREAMS: bool = true;

    #[inline]
    fn take(_: Cx, value: Value, _: &mut [Value]) -> Result<Self> {
        if matches!(value, Value::Hole) { Err(hole_error()) } else { Ok(value.into()) }
    }
}

impl Argument for Option<Stream> {
    const PASSING: Passing = Passing::Optional;
    const STREAMS: bool = true;

    #[inline]
    fn take(cx: Cx, value: Value, rest: &mut [Value]) -> Result<Self> {
        if value.is_vacant() { Ok(None) } else { Stream::take(cx, value, rest).map(Some) }
    }
}

/// All the remaining arguments, or the items of the only one.
pub struct Several(pub Stream);

impl Argument for Several {
    const PASSING: Passing = Passing::Rest;
    const STREAMS: bool = true;

    #[inline]
    fn take(_: Cx, _: Value, rest: &mut [Value]) -> Result<Self> {
        Ok(Self(match rest {
            [only] => std::mem::take(only).into(),
            _ => Stream(Source::Several(rest.iter_mut().map(std::mem::take).collect())),
        }))
    }
}
