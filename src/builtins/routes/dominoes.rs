//! The set of dominoes, and its chains.

use crate::builtins::declare::builtins;
use crate::puzzles::AnyPuzzle;
use crate::puzzles::routes::{Chain, Rule};
use crate::value::{Data, List, Value, choice};

builtins!(
    /// The tiles of a set of dominoes, from the double blank up to the double of `highest`, which
    /// is usually 6.
    ///
    /// > dominoes(2)
    /// [[0, 0], [0, 1], [0, 2], [1, 1], [1, 2], [2, 2]]
    fn dominoes(cx: Cx, highest: Option<usize>) -> Result<Value> {
        let highest = highest.unwrap_or(6);
        cx.budget().reserve_items::<[Value; 4]>(highest.saturating_mul(highest))?;
        let tiles = (0..=highest).flat_map(|a| (a..=highest).map(move |b| [a, b]));
        Ok(List::gather(tiles)?.into())
    }

    /// All these tiles in a line, or with `closed: true` in a ring, so that touching halves are
    /// equal.
    ///
    /// With `rule: "matador"` touching halves add up to 7 instead, or a blank touches a matador:
    /// 0-0, 1-6, 2-5, 3-4, or in a larger set 7-7, which may also touch any other matador.
    ///
    /// > solve(chain([[1, 2], [3, 3], [3, 2]]))
    /// [[1, 2], [2, 3], [3, 3]]
    /// > count(chain(dominoes(6)))
    /// 7959229931520
    fn chain(
        _: Cx,
        tiles: Vec<Data>,
        #[named] closed: Option<bool>,
        #[named] rule: Option<Value>,
    ) -> Result<AnyPuzzle> {
        let rules = [("match", Rule::Match), ("matador", Rule::Matador)];
        let rule = match rule {
            Some(name) => choice(&name, &rules).map_err(|error| error.in_argument("rule"))?,
            None => Rule::Match,
        };
        let tiles: Vec<Value> = tiles.into_iter().map(|tile| tile.0).collect();
        Chain::new(&tiles, closed.unwrap_or(false), rule)
            .map(AnyPuzzle::new)
            .map_err(|error| error.in_argument("tiles"))
    }
);
