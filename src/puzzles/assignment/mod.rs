//! `assign`: give each key one of its values so that a script's rules hold.

mod cnf;
mod encoded;
mod judge;
mod keys;
mod logic;
mod playing;
mod rule;
mod symmetry;

use std::cell::RefCell;
use std::rc::Rc;

pub use keys::Keys;
pub use rule::{Aim, Name, Rule, Test};

use crate::kernels::constraints::{self, Search, Solver};
use crate::kernels::frontier::Index;
use crate::kernels::share::{Portion, Share};
use crate::kernels::{Lookup, Pick};
use crate::limits::Unit;
use crate::puzzles::{
    Abilities, Answer, Attempt, Counting, Indexing, Methods, Proof, Puzzle, Reason, Reasons,
};
use crate::report::{Result, counted, listed};
use crate::rules::Snapshot;
use crate::value::style::Panel;
use crate::value::{Cx, Value, ValueIter, brief, choice, data, iter_with};
use encoded::{Claim, Encoded, Wanted};
use judge::Errors;
use rule::repeat_among;

/// A puzzle as the script stated it.
struct Statement {
    keys: Rc<Keys>,
    rules: Vec<Rule>,
    objective: Option<(Aim, Value)>,
}

pub struct Assignment {
    statement: Rc<Statement>,
    /// For a listing. Otherwise each verb sees the variables as they are at its call.
    frozen: Option<Frozen>,
    /// The last frozen copy, which serves again while its variables have not changed.
    last_frozen: RefCell<Option<Rc<Self>>>,
}

struct Frozen {
    snapshot: Snapshot,
    encoded: RefCell<Option<Rc<Encoded>>>,
    index: Index,
}

impl Assignment {
    pub fn new(keys: Keys, rules: Vec<Rule>, objective: Option<(Aim, Value)>) -> Self {
        let statement = Rc::new(Statement { keys: Rc::new(keys), rules, objective });
        Self { statement, frozen: None, last_frozen: RefCell::default() }
    }

    pub fn keys(&self) -> &Keys {
        &self.statement.keys
    }

    fn frozen(self: Rc<Self>, cx: Cx) -> Result<Rc<Self>> {
        if self.frozen.is_some() {
            return Ok(self);
        }
        let last = self.last_frozen.take();
        let is_current = |last: &Rc<Self>, cx: Cx| {
            last.frozen.as_ref().map_or(Ok(false), |frozen| frozen.snapshot.is_current(cx))
        };
        let copy = match last {
            Some(last) if is_current(&last, cx)? => last,
            _ => {
                let Statement { rules, objective, .. } = &*self.statement;
                let functions = rules.iter().filter_map(Rule::function);
                let functions = functions.chain(objective.iter().map(|(_, function)| function));
                let snapshot = Snapshot::of(cx, functions.cloned().collect())?;
                let frozen =
                    Frozen { snapshot, encoded: RefCell::default(), index: Index::default() };
                let statement = self.statement.clone();
                Rc::new(Self { statement, frozen: Some(frozen), last_frozen: RefCell::default() })
            }
        };
        self.last_frozen.replace(Some(copy.clone()));
        Ok(copy)
    }

    /// Works with the variables that the rules are to see.
    fn within<T>(&self, cx: Cx, work: impl FnOnce(Cx) -> Result<T>) -> Result<T> {
        match &self.frozen {
            Some(frozen) => frozen.snapshot.within(cx, work),
            None => work(cx),
        }
    }

    /// There is no obstacle.
    fn encoded(&self, cx: Cx) -> Result<Rc<Encoded>> {
        if let Some(known) = self.frozen.as_ref().and_then(|frozen| frozen.encoded.borrow().clone())
        {
            return Ok(known);
        }
        let encoded =
            Rc::new(self.within(cx, |cx| Encoded::new(cx, &self.statement, &[], Wanted::All))?);
        if let Some(frozen) = &self.frozen {
            frozen.encoded.replace(Some(encoded.clone()));
        }
        Ok(encoded)
    }

    /// With a seed, which solution it is varies.
    fn find(&self, cx: Cx, seed: Option<u64>) -> Result<Answer<Value>> {
        let encoded = match (seed, &self.frozen) {
            (None, None) => Rc::new(Encoded::new(cx, &self.statement, &[], Wanted::One)?),
            _ => self.encoded(cx)?,
        };
        let budget = cx.budget().clone();
        budget.report(0, None, Unit::DeadEnds(None));
        let judge = &mut encoded.judge(cx, Errors::Raise);
        let found = match (seed, &encoded.best) {
            (None, Some(best)) => Some(best.clone()),
            (None, None) => constraints::solve(&encoded.problem, judge, &budget)?,
            (Some(_), _) => {
                let mut solver = Solver::new(&encoded.problem, seed, judge, &budget)?;
                solver.solve(&[], judge)?.then_some(solver.assignment)
            }
        };
        let answer = encoded.answer_or_end(cx, found.as_deref())?;
        Ok(Answer::of_complete_search(answer))
    }

    pub fn check_method(method: &Value) -> Result<()> {
        choice(method, &[("random", ())]).map_err(|error| error.in_argument("method"))
    }
}

impl Puzzle for Assignment {
    fn describe(&self) -> String {
        let rules = self.statement.rules.iter().filter(|rule| matches!(rule.name, Name::Given(_)));
        let keys = counted(self.keys().len(), self.keys().noun());
        format!("assignment of {keys} under {}", counted(rules.count(), "rule"))
    }

    fn panels(&self) -> Vec<Panel> {
        Vec::from_iter(self.keys().board().cloned().map(Panel::of))
    }

    fn abilities(&self) -> Abilities<'_> {
        Abilities {
            reasons: Some(self),
            counting: Some(self),
            indexing: Some(self),
            symmetry: Some(self),
            methods: Some(self),
            ..Abilities::default()
        }
    }

    fn at_present(self: Rc<Self>, cx: Cx) -> Result<Option<Rc<dyn Puzzle>>> {
        Ok(Some(self.frozen(cx)?))
    }

    fn solutions(self: Rc<Self>, cx: Cx) -> Result<Box<dyn ValueIter>> {
        let this = self.frozen(cx)?;
        let encoded = this.encoded(cx)?;
        let Encoded { problem, oracle, .. } = &*encoded;
        // An oracle that has been used would list in another order, so none is kept for a listing.
        drop(oracle.take());
        if problem.has_opaque_rules() {
            let mut search = Search::new(problem, None, cx.budget())?;
            return Ok(iter_with(move |cx| {
                this.within(cx, |cx| {
                    let found = search.next(&mut encoded.judge(cx, Errors::Raise))?;
                    encoded.answer_or_end(cx, found)
                })
            }));
        }
        let mut listing = constraints::listing(problem, None, cx.budget())?;
        Ok(iter_with(move |cx| {
            let found = listing.next(cx.budget())?;
            let found = found.map(|elements| constraints::positions_of(&encoded.problem, elements));
            this.within(cx, |cx| encoded.answer_or_end(cx, found.as_deref()))
        }))
    }

    fn solve(self: Rc<Self>, cx: Cx) -> Result<Answer<Value>> {
        self.find(cx, None)
    }

    fn fault(&self, cx: Cx, answer: &Value) -> Result<Option<Proof>> {
        let answer = data::as_data(cx, answer)?;
        if let Err(fault) = self.keys().positions_in(&answer) {
            return Ok(Some(fault));
        }
        let rules = &self.statement.rules;
        let (groups, others): (Vec<_>, Vec<_>) =
            rules.iter().partition(|it| it.function().is_none());
        // A rule that is false guards one that raises, in either order.
        let mut first_error = None;
        for rule in groups.into_iter().chain(others) {
            match rule.fault(cx, self.keys(), &answer) {
                Ok(None) => {}
                Err(error) if error.is_catchable() => _ = first_error.get_or_insert(error),
                fault => return fault,
            }
        }
        first_error.map_or(Ok(None), Err)
    }
}

impl Reasons for Assignment {
    fn obstacle(&self, _: Cx) -> Result<Option<Proof>> {
        if let Some(key) = self.keys().without_values() {
            let text = format!("{} has no values to choose from.", brief(key));
            return Ok(Some(Proof::new(Reason::Clash, text).with("key", key)));
        }
        let keys = self.keys();
        let repeat = |rule: &Rule| {
            let Test::Distinct(group) = &rule.test else { return None };
            let givens = group.iter().filter(|&&key| keys.is_given(key));
            repeat_among(keys, givens.map(|&key| (key, keys.value(key, 0))))
        };
        Ok(self.statement.rules.iter().find_map(repeat).map(|text| Proof::new(Reason::Clash, text)))
    }

    fn exhausted(&self, cx: Cx) -> Result<Proof> {
        let budget = cx.budget().clone();
        let encoded = self.encoded(cx)?;
        let judge = &mut encoded.judge(cx, Errors::Ignore);
        let mut names = Vec::new();
        let mut groups = Vec::new();
        let mut words = Vec::new();
        for number in constraints::conflict(&encoded.model, judge, &budget)? {
            let rule = &encoded.rules[number];
            words.push(rule.described(self.keys()));
            match (&rule.name, &rule.test) {
                (Name::Group(_), Test::Distinct(keys)) => groups.push(self.keys().names_of(keys)),
                _ => names.push(rule.label()),
            }
        }
        const MOST_NAMED: usize = 12;
        if words.len() > MOST_NAMED {
            let others = format!("{} other rules", words.split_off(MOST_NAMED - 2).len());
            words.push(others);
        }
        let together = if words.len() > 1 { " together" } else { "" };
        let words = listed(words, "and");
        let text = format!("No choice of values obeys {words}{together}.");
        Ok(Proof::new(Reason::Search, text).with("rules", names).with("distinct", groups))
    }
}

impl Counting for Assignment {
    fn count(&self, cx: Cx, share: Share) -> Result<Portion> {
        let encoded = self.encoded(cx)?;
        self.within(cx, |cx| encoded.count(cx, share))
    }
}

impl Indexing for Assignment {
    fn pick(&self, cx: Cx, pick: Pick) -> Result<Lookup<Value>> {
        let Some(frozen) = &self.frozen else { return Ok(Lookup::NeedsListing) };
        let encoded = self.encoded(cx)?;
        if encoded.problem.has_opaque_rules() {
            return Ok(Lookup::NeedsListing);
        }
        let is_draw = matches!(pick, Pick::Random(_));
        let budget = cx.budget().clone();
        let list = || constraints::listing(&encoded.problem, None, &budget);
        let found = frozen.index.pick(pick, list, &budget)?;
        self.within(cx, |cx| {
            if is_draw || found == Lookup::Absent {
                encoded.refuse_errors(cx, Claim::Exhaustive)?;
            }
            found.try_map(|it| encoded.answer(cx, &constraints::positions_of(&encoded.problem, it)))
        })
    }
}

impl Methods for Assignment {
    fn solve_by(&self, cx: Cx, method: &Value) -> Result<Attempt> {
        Self::check_method(method)?;
        if self.obstacle(cx)?.is_some() {
            return Ok(Attempt::Decided(Answer::Impossible));
        }
        let seed = cx.random().bits();
        self.find(cx, Some(seed)).map(Attempt::Decided)
    }
}
