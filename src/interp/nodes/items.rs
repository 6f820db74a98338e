//! `xs[i]` as an operand. It is the commonest one after variables and constants, so the node that
//! needs it reads it there and then, and calls a path's node only for the other cases.

use super::operands::{Direct, Shape, Shaped, holding_its_value, slot_and_addend};
use super::{Compiler, Eval};
use crate::interp::machine::{Flow, Machine};
use crate::interp::memory::Slot;
use crate::resolve::tree::{Expr, ExprKind, Location, Step};
use crate::value::Value;
use crate::value::index::Counting;

/// Where `list[key + addend]` is, if the two slots hold a list and a small integer.
#[derive(Clone, Copy)]
pub struct ItemAddress {
    list: Slot,
    key: Slot,
    /// It is short, so a sum that wraps is far outside any list.
    addend: i32,
}

impl ItemAddress {
    #[inline(always)]
    pub fn find<'a>(&self, machine: &'a Machine) -> Option<&'a Value> {
        let Value::List(list) = machine.memory.at(self.list) else { return None };
        let Value::Int(key) = machine.memory.at(self.key) else { return None };
        list.at(key.wrapping_add(self.addend.into()))
    }
}

pub struct Item {
    address: ItemAddress,
    path: Eval,
}

impl Shape for Item {
    holding_its_value!();

    #[inline(always)]
    fn hold(&self, machine: &mut Machine) -> Flow<Value> {
        match self.address.find(machine) {
            // The commonest item, which is spared the general `clone`.
            Some(&Value::Int(n)) => Ok(Value::Int(n)),
            Some(item) => Ok(item.clone()),
            None => (self.path)(machine),
        }
    }
}

/// One side of an operator. It is apart from `Shaped` so that only operators are compiled for
/// `Item`.
pub enum Side {
    Direct(Direct),
    Integer(i64),
    Item(Item),
    Tree(Eval),
}

/// Compiles `$body` once for each shape of one side, or of a pair. On the left of a pair a
/// constant is in a slot, like a variable.
macro_rules! for_sides {
    ($left:ident, $right:ident => $body:expr) => {{
        use $crate::interp::nodes::items::Side;
        match $left {
            Side::Direct($left) => for_sides!($right => $body),
            Side::Item($left) => for_sides!($right => $body),
            Side::Tree($left) => for_sides!($right => $body),
            Side::Integer(_) => unreachable!("`sides` puts it in a slot"),
        }
    }};
    ($side:ident => $body:expr) => {
        match $side {
            $crate::interp::nodes::items::Side::Direct($side) => $body,
            $crate::interp::nodes::items::Side::Integer($side) => $body,
            $crate::interp::nodes::items::Side::Item($side) => $body,
            $crate::interp::nodes::items::Side::Tree($side) => $body,
        }
    };
}
pub(super) use for_sides;

impl Compiler<'_> {
    pub(super) fn item_address(&self, expr: &Expr) -> Option<ItemAddress> {
        let ExprKind::Path(root, steps) = &expr.kind else { return None };
        let [(Step::Index(key, Counting::FromStart), _)] = &steps[..] else { return None };
        let Location::Direct(area, index) = root.as_variable()?.location.get() else { return None };
        let (key, addend) = slot_and_addend(key)?;
        Some(ItemAddress { list: Slot::new(area, index), key, addend: addend.try_into().ok()? })
    }

    fn side(&self, expr: &Expr, shaped: Shaped) -> Side {
        match (shaped, self.item_address(expr)) {
            (Shaped::Direct(direct), _) => Side::Direct(direct),
            (Shaped::Integer(n), _) => Side::Integer(n),
            (Shaped::Tree(path), Some(address)) => Side::Item(Item { address, path }),
            (Shaped::Tree(tree), None) => Side::Tree(tree),
        }
    }

    pub(super) fn sides(&mut self, left: &Expr, right: &Expr) -> (Side, Side) {
        let first = self.shaped_left(left);
        let second = self.shaped(right);
        (self.side(left, first), self.side(right, second))
    }
}
