//! Exact covers.

use crate::builtins::declare::builtins;
use crate::puzzles::AnyPuzzle;
use crate::puzzles::placing::ExactCover;
use crate::value::Data;

builtins!(
    /// The puzzle of choosing options, each a list of items, so that every item is in exactly one.
    ///
    /// An item of `optional:` is in one at most. Options with the same items count once, and an
    /// option without a required item is never chosen. A solution lists its options in the order
    /// given.
    ///
    /// > list(solutions(exact_cover(1..3, [[1, 2], [3], [1], [2, 3]])))
    /// [[[1, 2], [3]], [[1], [2, 3]]]
    fn exact_cover(
        cx: Cx,
        items: Vec<Data>,
        options: Vec<Data>,
        #[named] optional: Option<Vec<Data>>,
    ) -> Result<AnyPuzzle> {
        let [items, options, optional] = [items, options, optional.unwrap_or_default()]
            .map(|list| list.into_iter().map(|data| data.0).collect());
        ExactCover::new(cx, items, options, optional).map(AnyPuzzle::new)
    }
);
