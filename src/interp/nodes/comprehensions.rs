//! Comprehensions. One resumable loop over the clauses serves the eager kinds and the lazy one.

use std::any::Any;
use std::rc::Rc;

use smallvec::SmallVec;

use super::control::next_item;
use super::parts::fetch_data;
use super::places::Target;
use super::variables::{Frame, Holder, Location};
use super::{Compiler, Eval, Fetch, Node, Operand, Test, node};
use crate::interp::machine::{Flow, Machine, Unwind};
use crate::render::brief;
use crate::report::{Error, Result, Span};
use crate::syntax::ast::{Clause, Collection, Comprehension};
use crate::value::data::add_entry;
use crate::value::{Cursor, Cx, Environment, List, Map, Sequence, Set, Value, Walk};

/// A `for` clause, with the `if` clauses that follow it.
struct Level {
    open: Node<Cursor>,
    target: Target,
    filters: Vec<Test>,
    span: Span,
}

struct Clauses(Vec<Level>);

type Cursors = SmallVec<[Cursor; 2]>;

impl Clauses {
    fn start(&self, machine: &mut Machine) -> Flow<Cursors> {
        let mut cursors = Cursors::new();
        cursors.push((self.0[0].open)(machine)?);
        Ok(cursors)
    }

    /// Binds the variables to their next values, or says that there are no more.
    #[inline]
    fn advance(&self, machine: &mut Machine, cursors: &mut Cursors) -> Flow<bool> {
        'search: while let Some(depth) = cursors.len().checked_sub(1) {
            let level = &self.0[depth];
            machine.poll(level.span)?;
            let Some(item) = next_item(machine, &mut cursors[depth], level.span)? else {
                cursors.pop();
                continue;
            };
            level.target.bind(machine, item)?;
            for filter in &level.filters {
                if !filter(machine)? {
                    continue 'search;
                }
            }
            match self.0.get(depth + 1) {
                Some(inner) => cursors.push((inner.open)(machine)?),
                None => return Ok(true),
            }
        }
        Ok(false)
    }

    /// `[item for x in xs]`, whose length is known beforehand.
    fn map(mut self, item: Operand) -> Eval {
        let Level { open, target, span, .. } = self.0.remove(0);
        node(move |machine| {
            let (mut cursor, mut list) = (open(machine)?, List::default());
            list.make_room(cursor.length_hint().min(List::SMALL));
            while let Some(next) = next_item(machine, &mut cursor, span)? {
                machine.poll(span)?;
                target.bind(machine, next)?;
                list.push(item.fetch(machine)?);
            }
            Ok(list.into())
        })
    }

    #[inline]
    fn collect<T: Default + Into<Value>>(
        self,
        add: impl Fn(&mut Machine, &mut T) -> Flow<()> + 'static,
    ) -> Eval {
        node(move |machine| {
            let (mut collection, mut cursors) = (T::default(), self.start(machine)?);
            while self.advance(machine, &mut cursors)? {
                add(machine, &mut collection)?;
            }
            Ok(collection.into())
        })
    }
}

struct LazyCode {
    clauses: Clauses,
    item: Operand,
    frame_size: usize,
    variables: Vec<(Rc<str>, Location)>,
}

struct Generator {
    code: Rc<LazyCode>,
    environment: Rc<Environment>,
}

/// Between items it keeps its frame off the stack.
struct GeneratorWalk {
    code: Rc<LazyCode>,
    environment: Rc<Environment>,
    frame: SmallVec<[Value; 2]>,
    cursors: Option<Cursors>,
}

impl Sequence for Generator {
    fn walk(&self, _: Cx) -> Result<Box<dyn Walk>> {
        let frame = smallvec::smallvec![Value::None; self.code.frame_size];
        Ok(Box::new(GeneratorWalk {
            code: self.code.clone(),
            environment: self.environment.clone(),
            frame,
            cursors: None,
        }))
    }
}

impl GeneratorWalk {
    fn in_frame<T>(
        &mut self,
        cx: Cx,
        work: impl FnOnce(&mut Machine, &LazyCode, &mut Option<Cursors>) -> Flow<T>,
    ) -> Result<T> {
        let machine: &mut Machine = (cx as &mut dyn Any)
            .downcast_mut()
            .ok_or_else(|| Error::new("no script is running"))?;
        let base = machine.top;
        let outer = std::mem::replace(&mut machine.base, base);
        machine.raise_top(base + self.frame.len());
        let mut exchange = |machine: &mut Machine| {
            machine.stack[base..][..self.frame.len()].swap_with_slice(&mut self.frame);
            std::mem::swap(&mut machine.environment, &mut self.environment);
        };
        exchange(machine);
        let result = work(machine, &self.code, &mut self.cursors);
        exchange(machine);
        machine.release(base);
        machine.base = outer;
        result.map_err(|Unwind| machine.take_error())
    }
}

impl Walk for GeneratorWalk {
    fn next(&mut self, cx: Cx) -> Result<Option<Value>> {
        self.in_frame(cx, |machine, code, cursors| {
            let cursors = match cursors {
                Some(cursors) => cursors,
                None => cursors.insert(code.clauses.start(machine)?),
            };
            if code.clauses.advance(machine, cursors)? {
                code.item.fetch(machine).map(Some)
            } else {
                Ok(None)
            }
        })
    }

    fn variables(&mut self, cx: Cx) -> Option<String> {
        let each = |machine: &mut Machine, code: &LazyCode, _: &mut _| {
            let shown = |(name, location): &(Rc<str>, Location)| {
                format!("{name} = {}", location.with(machine, brief))
            };
            Ok(code.variables.iter().map(shown).collect::<Vec<_>>().join(", "))
        };
        self.in_frame(cx, each).ok().filter(|text| !text.is_empty())
    }
}

impl Compiler<'_> {
    fn clauses(&mut self, clauses: &[Clause]) -> Clauses {
        let mut levels: Vec<Level> = Vec::new();
        for clause in clauses {
            match (clause, levels.last_mut()) {
                (Clause::For(pattern, items), _) => {
                    levels.push(Level {
                        open: self.cursor(items),
                        target: self.target(pattern),
                        filters: Vec::new(),
                        span: items.span,
                    });
                }
                (Clause::If(condition), Some(level)) => level.filters.push(self.test(condition)),
                (Clause::If(_), None) => {}
            }
        }
        Clauses(levels)
    }

    pub(super) fn comprehension(&mut self, comprehension: &Comprehension, span: Span) -> Eval {
        if comprehension.collection == Collection::Lazy {
            return self.lazy(comprehension, self.resolution.consumed.contains(&span.start));
        }
        let (clauses, item) =
            (self.clauses(&comprehension.clauses), self.operand(&comprehension.item));
        match comprehension.value.as_ref().map(|value| self.operand(value)) {
            Some(value) => clauses.collect(move |machine, map: &mut Map| {
                let (key, value) = (fetch_data(&item, machine, span)?, value.fetch(machine)?);
                machine.at(span, |machine| add_entry(machine, map, key, value))
            }),
            None if comprehension.collection == Collection::Set => {
                clauses.collect(move |machine, set: &mut Set| {
                    fetch_data(&item, machine, span).map(|member| _ = set.add(member))
                })
            }
            None if matches!(&clauses.0[..], [only] if only.filters.is_empty()) => {
                clauses.map(item)
            }
            None => clauses.collect(move |machine, list: &mut List| {
                item.fetch(machine).map(|item| list.push(item))
            }),
        }
    }

    /// One that is consumed at once shares the variables that it names, as a closure does.
    fn lazy(&mut self, comprehension: &Comprehension, is_consumed: bool) -> Eval {
        self.frames.push(Frame { is_lazy: !is_consumed, ..Frame::default() });
        let (clauses, item) =
            (self.clauses(&comprehension.clauses), self.operand(&comprehension.item));
        let patterns = comprehension.clauses.iter().filter_map(|clause| {
            if let Clause::For(pattern, _) = clause { Some(pattern) } else { None }
        });
        let variables = patterns
            .flat_map(|pattern| pattern.places())
            .map(|place| (place.name.text.clone(), self.place_of(&place.name)))
            .collect();
        let frame = self.frames.pop().unwrap_or_default();
        let (capture, code) = (
            self.capturer(&frame),
            Rc::new(LazyCode { clauses, item, frame_size: frame.size, variables }),
        );
        node(move |machine| {
            Ok(Value::lazy(Generator {
                code: code.clone(),
                environment: Environment::new(capture(machine), machine.memo_calls),
            }))
        })
    }
}
