//! Declares a built-in once: its name, parameters, summary and examples are read off an ordinary
//! function.
//!
//! The first parameter is the context. A parameter's type says how it is passed and checked: `T` is
//! required, `Option<T>` optional, `#[named] Option<T>` optional and by name only, and `Rest` takes
//! all that remain. A result of type `Effect` lets a call stand as a statement, and `constants!`
//! makes names that are not called.
//!
//! A line `@book` in the doc comment marks a name that serves one passage of a book, to be listed
//! last. `#[tags(...)]`, after the doc comment, lists its `Tag`s; `#[symbolic(...)]` then names
//! its `Symbolic` form; and `#[quick(...)]` gives the arms of its `Quick` form, as patterns on the
//! borrowed arguments.

macro_rules! declare {
    (@passing named $type:ty) => { $crate::value::Passing::Named };
    (@passing $type:ty) => { <$type as $crate::value::Argument>::PASSING };
    (@symbolic) => { None };
    (@symbolic $form:ident) => { Some($crate::value::Symbolic::$form) };
    (@quick) => { None };
    (@quick $($pattern:pat $(if $guard:expr)? => $result:expr),+ $(,)?) => {
        Some(|arguments| match *arguments {
            $($pattern $(if $guard)? => $result,)+
            #[allow(unreachable_patterns)]
            _ => None,
        })
    };
    ($table:ident, $usage:expr, $(
        $(#[doc = $doc:literal])*
        $(#[tags($($tag:ident),*)])?
        $(#[symbolic($form:ident)])?
        $(#[quick($($arms:tt)*)])?
        fn $name:ident(
            $cx:tt: Cx $(, $(#[$mode:ident])? $parameter:ident: $type:ty)* $(,)?
        ) -> Result<$result:ty> $body:block
    )*) => {
        pub static $table: &[$crate::value::Builtin] = &[$($crate::value::Builtin {
            identifier: stringify!($name),
            parameters: &[$($crate::value::Parameter {
                name: stringify!($parameter),
                passing: $crate::builtins::declare::declare!(@passing $($mode)? $type),
                streams: <$type as $crate::value::Argument>::STREAMS,
            }),*],
            doc: concat!($($doc, "\n"),*),
            usage: match $usage {
                Some(usage) => usage,
                None => <$result as $crate::value::Returned>::USAGE,
            },
            tags: &[$($($crate::value::Tag::$tag),*)?],
            quick: $crate::builtins::declare::declare!(@quick $($($arms)*)?),
            symbolic: $crate::builtins::declare::declare!(@symbolic $($form)?),
            run: |cx, arguments| {
                // The underscores keep a built-in without parameters free of warnings.
                let count = <[&str]>::len(&[$(stringify!($parameter)),*]);
                let (_fixed, _rest) = arguments.split_at_mut(count);
                let mut _fixed = _fixed.iter_mut().map(std::mem::take);
                $(
                    let given = _fixed.next().expect("there is one for each parameter");
                    let $parameter = <$type as $crate::value::Argument>::take(cx, given, _rest)
                        .map_err(|error| error.in_argument(stringify!($parameter)))?;
                )*
                // A closure, so that the function's name hides nothing and may take many
                // parameters.
                let run = |$cx: $crate::value::Cx| -> $crate::report::Result<$result> { $body };
                run(cx).map($crate::value::Returned::into_value)
            },
        }),*];
    };
}

macro_rules! builtins {
    ($($functions:tt)*) => {
        $crate::builtins::declare::declare!(BUILTINS, None, $($functions)*);
    };
}

macro_rules! constants {
    ($($functions:tt)*) => {
        $crate::builtins::declare::declare!(
            CONSTANTS, Some($crate::value::Usage::Constant), $($functions)*
        );
    };
}

pub(super) use {builtins, constants, declare};
