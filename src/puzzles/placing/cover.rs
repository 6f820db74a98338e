//! Exact cover: choose options so that each item is in exactly one.

use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use crate::kernels::frontier::Index;
use crate::kernels::placing::cover::{Cover, Method};
use crate::kernels::share::{Portion, Share};
use crate::kernels::{Lookup, Pick};
use crate::puzzles::{
    Abilities, Answer, AnyPuzzle, Assembled, Counting, Indexing, Proof, Puzzle, Reason, Reasons,
};
use crate::report::{Error, Result, counted};
use crate::value::{Cx, Value, ValueIter, brief, data, expected, iter_with};

type Items = IndexSet<Value, FxBuildHasher>;

pub struct ExactCover {
    /// The required items, then the optional ones.
    items: Items,
    required: usize,
    /// Each option that can be chosen, as it was written, by the numbers of its items.
    options: IndexMap<Vec<u32>, Value, FxBuildHasher>,
    cover: Cover,
    index: Index,
}

fn members(option: &Value) -> Option<Vec<&Value>> {
    match option {
        Value::Set(set) => Some(set.keys().collect()),
        _ => option.as_list().map(|items| items.iter().collect()),
    }
}

impl ExactCover {
    /// All three hold data.
    pub fn new(
        cx: Cx,
        items: Vec<Value>,
        written: Vec<Value>,
        optional: Vec<Value>,
    ) -> Result<Self> {
        let optional: Items = optional.into_iter().collect();
        let mut items: Items = items.into_iter().filter(|item| !optional.contains(item)).collect();
        let required = items.len();
        let mut cover = Cover::new(required, required, optional.iter().map(|_| 1));
        items.extend(optional);
        let mut options = IndexMap::default();
        for (number, option) in (1usize..).zip(written) {
            let refuse = |what: String| {
                Error::new(format!("option {number}, {}, {what}", brief(&option)))
                    .in_argument("options")
            };
            let members = members(&option).ok_or_else(|| {
                expected("each option to be a list of items", &option).in_argument("options")
            })?;
            let find = |item: &Value| {
                let undeclared = || {
                    refuse(format!("has the undeclared item {}", brief(item)))
                        .hint("add it to the items, or to `optional:`")
                };
                items.get_index_of(item).map(|at| at as u32).ok_or_else(undeclared)
            };
            let mut numbers = members.into_iter().map(find).collect::<Result<Vec<_>>>()?;
            numbers.sort_unstable();
            if let Some(pair) = numbers.windows(2).find(|pair| pair[0] == pair[1]) {
                let item = brief(&items[pair[0] as usize]);
                return Err(refuse(format!("has the item {item} twice")));
            }
            // The required items have the lowest numbers. An option without one is never chosen.
            let has_required = numbers.first().is_some_and(|&first| (first as usize) < required);
            if has_required && !options.contains_key(&numbers) {
                cover.push(numbers.iter().copied(), cx.budget())?;
                options.insert(numbers, option);
            }
        }
        Ok(Self { items, required, options, cover, index: Index::default() })
    }

    fn show(&self, mut chosen: Vec<u32>) -> Value {
        chosen.sort_unstable();
        Value::list(chosen.into_iter().map(|option| &self.options[option as usize]))
    }

    /// For each item, whether one of these options has it.
    fn covered_by(&self, chosen: &[Value]) -> Vec<bool> {
        let mut covered = vec![false; self.items.len()];
        for item in chosen.iter().filter_map(|option| self.numbers(option)).flatten() {
            covered[item as usize] = true;
        }
        covered
    }

    fn numbers(&self, option: &Value) -> Option<Vec<u32>> {
        let number = |item: &Value| self.items.get_index_of(item).map(|at| at as u32);
        let mut numbers: Vec<_> =
            members(option)?.into_iter().map(number).collect::<Option<_>>()?;
        numbers.sort_unstable();
        Some(numbers)
    }
}

impl Puzzle for ExactCover {
    fn describe(&self) -> String {
        format!(
            "exact cover of {} by {}",
            counted(self.required, "item"),
            counted(self.options.len(), "option")
        )
    }

    fn abilities(&self) -> Abilities<'_> {
        Abilities {
            reasons: Some(self),
            counting: Some(self),
            indexing: Some(self),
            assembly: Some(self),
            ..Abilities::default()
        }
    }

    fn solutions(self: Rc<Self>, cx: Cx) -> Result<Box<dyn ValueIter>> {
        let mut covers = self.cover.list(self.cover.plain_method(), cx.budget())?;
        Ok(iter_with(move |cx| Ok(covers.next(cx.budget())?.map(|chosen| self.show(chosen)))))
    }

    fn solve(self: Rc<Self>, cx: Cx) -> Result<Answer<Value>> {
        let chosen = self.cover.find(cx.budget())?;
        Ok(Answer::of_complete_search(chosen.map(|chosen| self.show(chosen))))
    }

    fn fault(&self, cx: Cx, answer: &Value) -> Result<Option<Proof>> {
        let is_collection =
            matches!(answer, Value::List(_) | Value::Set(_)) || answer.is_sequence();
        let answer =
            if is_collection { data::to_data(cx, answer.clone())? } else { answer.clone() };
        let Some(chosen) = members(&answer) else {
            return Ok(Some(Proof::wrong_kind("a list of options", &answer)));
        };
        let mut holders = vec![None; self.items.len()];
        for option in chosen {
            let known = self.numbers(option).filter(|numbers| self.options.contains_key(numbers));
            let Some(numbers) = known else {
                let text = format!(
                    "{} is not one of the options that cover a required item.",
                    brief(option)
                );
                return Ok(Some(Proof::fault(text).with("option", option)));
            };
            for number in numbers {
                if let Some(earlier) = holders[number as usize].replace(option) {
                    let item = &self.items[number as usize];
                    let [name, earlier, later] = [item, earlier, option].map(brief);
                    let text = format!("The item {name} is in both {earlier} and {later}.");
                    return Ok(Some(Proof::fault(text).with("item", item)));
                }
            }
        }
        let Some(bare) = holders[..self.required].iter().position(Option::is_none) else {
            return Ok(None);
        };
        let item = &self.items[bare];
        let text = format!("The item {} is in none of the options chosen.", brief(item));
        Ok(Some(Proof::fault(text).with("item", item)))
    }
}

impl Reasons for ExactCover {
    fn exhausted(&self, _: Cx) -> Result<Proof> {
        let Some(number) = self.cover.item_without_options() else {
            let text = "Every choice of options was tried, and none covers each item once.";
            return Ok(Proof::new(Reason::Search, text));
        };
        let item = &self.items[number];
        let text = format!("No option has the item {}.", brief(item));
        Ok(Proof::new(Reason::Search, text).with("item", item))
    }
}

impl Counting for ExactCover {
    fn count(&self, cx: Cx, share: Share) -> Result<Portion> {
        Ok(self.cover.count(self.cover.plain_method(), share, cx.budget())?)
    }
}

impl Indexing for ExactCover {
    fn pick(&self, cx: Cx, pick: Pick) -> Result<Lookup<Value>> {
        if self.cover.plain_method() != Method::Frontier {
            return Ok(Lookup::NeedsListing);
        }
        let list = || self.cover.list_by_sweep(cx.budget());
        Ok(self.index.pick(pick, list, cx.budget())?.map(|chosen| self.show(chosen)))
    }
}

impl Assembled for ExactCover {
    fn next_items(&self, chosen: &[Value]) -> Vec<Value> {
        let covered = self.covered_by(chosen);
        let is_free = |numbers: &[u32]| numbers.iter().all(|&item| !covered[item as usize]);
        let free = self.options.iter().filter(|(numbers, _)| is_free(numbers));
        free.map(|(_, option)| option.clone()).collect()
    }

    fn best_item(&self, cx: Cx, chosen: &[Value]) -> Result<Answer<Value>> {
        let covered = self.covered_by(chosen);
        let left = |numbers: std::ops::Range<usize>| {
            numbers.filter(|&item| !covered[item]).map(|item| self.items[item].clone()).collect()
        };
        let optional = left(self.required..self.items.len());
        let rest = Self::new(cx, left(0..self.required), self.next_items(chosen), optional)?;
        let options = AnyPuzzle::new(rest).solve(cx)?.found();
        Ok(Answer::of_complete_search(options.and_then(|it| it.as_list()?.first().cloned())))
    }
}
