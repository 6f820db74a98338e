//! Calls of a script's functions and of built-ins.

use std::rc::Rc;

use super::comprehensions::Source;
use super::control::{Ending, Target};
use super::run::{Flow, Frame, Halt, ObstacleKind, Run};
use super::unknown::{Item, as_truth, from_truth, is_same, unknown};
use crate::interp::{positions_for_builtin, positions_for_script};
use crate::kernels::circuit::Truth;
use crate::limits::ensure_stack;
use crate::resolve::tree::{Argument, Collection, Expr, ExprKind, Location, Pattern};
use crate::value::{Builtin, Function, Symbolic, Value, data};

/// How deep calls may nest, on a path that perhaps no solution takes, and on any.
const MOST_UNSURE_DEPTH: usize = 400;
const MOST_DEPTH: usize = 10_000;

impl Run {
    pub fn call_expression(&mut self, callee: &Expr, arguments: &[Argument]) -> Flow<Value> {
        if let (Some(builtin), [Argument { name: None, value, .. }]) =
            (callee.as_builtin(), arguments)
            && let ExprKind::Comprehension(comprehension) = &value.kind
            && matches!(comprehension.collection, Collection::Consumed)
            && let Some(form) = builtin.symbolic
            && let Some(result) = self.search(form, Source::Comprehension(comprehension), None)?
        {
            return Ok(result);
        }
        if let Some(result) = self.connectedness_of_new_graph(callee, arguments)? {
            return Ok(result);
        }
        let callee = self.value(callee)?;
        let values = self.values(arguments.iter().map(|argument| &argument.value))?;
        let names: Vec<_> = arguments.iter().filter_map(|argument| argument.name.clone()).collect();
        self.call_value(&callee, values, &names)
    }

    /// The value of the call, if it is `is_connected(graph(...))`. No value stands for a graph of
    /// unknown edges, so the two calls are taken as one.
    fn connectedness_of_new_graph(
        &mut self,
        callee: &Expr,
        arguments: &[Argument],
    ) -> Flow<Option<Value>> {
        let has_form =
            |callee: &Expr, form| callee.as_builtin().is_some_and(|it| it.symbolic == Some(form));
        let [Argument { name: None, value, .. }] = arguments else { return Ok(None) };
        let ExprKind::Call(maker, parts) = &value.kind else { return Ok(None) };
        let is_such = has_form(callee, Symbolic::IsConnected) && has_form(maker, Symbolic::Graph);
        if !is_such || parts.iter().any(|part| part.name.is_some()) {
            return Ok(None);
        }
        let parts = self.values(parts.iter().map(|part| &part.value))?;
        if let Some(result) = self.is_connected_graph(&parts)? {
            return Ok(Some(result));
        }
        let [callee, maker] = [self.value(callee)?, self.value(maker)?];
        let graph = self.call_value(&maker, parts, &[])?;
        self.call_value(&callee, vec![graph], &[]).map(Some)
    }

    /// The last of the arguments have the `names`.
    pub fn call_value(
        &mut self,
        callee: &Value,
        arguments: Vec<Value>,
        names: &[Rc<str>],
    ) -> Flow<Value> {
        self.spend(2)?;
        match callee {
            Value::Function(function) => self.call_script(callee, function, arguments, names),
            Value::Native(builtin) => {
                let (positions, size) =
                    self.natively(|_| positions_for_builtin(builtin, arguments.len(), names))?;
                let mut placed = vec![Value::ABSENT; size];
                for (value, position) in arguments.into_iter().zip(positions) {
                    placed[position] = value;
                }
                self.call_builtin(builtin, placed)
            }
            Value::Permutation(permutation) if names.is_empty() => {
                self.tabulate(&arguments, |_, row| {
                    Ok(match &row[..] {
                        [Value::Int(point @ 1..)] => {
                            Some(permutation.apply_from_one(*point).into())
                        }
                        [point @ Value::Big(_)] if *point > Value::Int(0) => Some(point.clone()),
                        _ => None,
                    })
                })
            }
            _ if unknown(callee).is_some() => {
                let cases = self.cases(callee)?;
                let results = self
                    .map_items(cases, |this, it| this.call_value(&it, arguments.clone(), names))?;
                self.first_present(results, None)?.ok_or(Halt::PathEnded)
            }
            _ => Err(self.raise()),
        }
    }

    fn call_builtin(
        &mut self,
        builtin: &'static Builtin,
        mut arguments: Vec<Value>,
    ) -> Flow<Value> {
        let is_known = arguments.iter().all(|argument| self.is_known(argument));
        // A function may give unknowns, whatever it is given.
        if (!is_known || arguments.iter().any(Value::is_function))
            && let Some(form) = builtin.symbolic
            && let Some(result) = self.by_form(form, builtin, &arguments)?
        {
            return Ok(result);
        }
        if is_known {
            return self.natively(|cx| ensure_stack(|| (builtin.run)(cx, &mut arguments)));
        }
        self.tabulate_natively(&arguments, builtin.run)
    }

    fn call_script(
        &mut self,
        callee: &Value,
        function: &Function,
        arguments: Vec<Value>,
        names: &[Rc<str>],
    ) -> Flow<Value> {
        let code = function.code;
        if arguments.iter().all(|argument| self.is_known(argument)) {
            return match self.script.function(code).is_memo && names.is_empty() {
                true => self.remembered(function, arguments),
                false => self.enter(function, arguments, names),
            };
        }
        // A call that cannot be run on unknowns may be tabulated; but only the outermost of a
        // recursion, lest each level try again.
        if !names.is_empty() || self.calls.contains(&code) || self.calls.is_empty() {
            return self.enter(function, arguments, names);
        }
        let tabulate = |this: &mut Self, arguments: &[Value]| {
            this.tabulate(arguments, |this, row| this.call_known(callee, row))
        };
        if self.tabulated.contains(&code) && self.has_few_cases(&arguments)? {
            return tabulate(self, &arguments);
        }
        let raises = self.raises.len();
        let cell_writes = self.cell_writes;
        match self.enter(function, arguments.clone(), names) {
            Err(Halt::Abandoned(obstacle))
                if obstacle.kind != ObstacleKind::Effect
                    && self.steps_left > 0
                    && self.cell_writes == cell_writes
                    && self.has_few_cases(&arguments)? =>
            {
                self.raises.truncate(raises);
                let table = tabulate(self, &arguments)?;
                self.tabulated.insert(code);
                Ok(table)
            }
            result => result,
        }
    }

    /// A call of a `memo fn` on known arguments.
    fn remembered(&mut self, function: &Function, arguments: Vec<Value>) -> Flow<Value> {
        let all = Value::list(&arguments);
        let data = self.natively(|cx| data::to_argument(cx, &all))?;
        let key = (function.code, Rc::as_ptr(&function.environment), data);
        // Equal arguments may differ in kind, as 1 and 1.0 do.
        if let Some(((.., kept), (_, result))) = self.memos.get_key_value(&key)
            && is_same(kept, &key.2)
        {
            return Ok(result.clone());
        }
        let raises = self.raises.len();
        let result = self.enter(function, arguments, &[])?;
        // An unknown result may hold only on the path on which it was found.
        if self.raises.len() == raises && (self.is_known(&result) || self.reached() == Truth::TRUE)
        {
            self.memos.remove(&key);
            self.memos.insert(key, (function.environment.clone(), result.clone()));
        }
        Ok(result)
    }

    fn enter(
        &mut self,
        function: &Function,
        arguments: Vec<Value>,
        names: &[Rc<str>],
    ) -> Flow<Value> {
        let tree = self.script.function(function.code).clone();
        let mut slots = vec![Value::ABSENT; tree.routine.frame_size.get()];
        let positions = match arguments.len() == tree.parameters.len() && names.is_empty() {
            true => (0..arguments.len()).collect(),
            false => self.natively(|_| positions_for_script(&tree, &arguments, names))?,
        };
        for (value, position) in arguments.into_iter().zip(positions) {
            slots[position] = value;
        }
        let most = if self.reached() == Truth::TRUE { MOST_DEPTH } else { MOST_UNSURE_DEPTH };
        if self.calls.len() > most {
            return Err(self.too_long());
        }
        let frame = Frame { slots: Rc::new(slots), environment: function.environment.clone() };
        let outer = std::mem::replace(&mut self.frame, frame);
        self.calls.push(function.code);
        let ending = self.region(Truth::TRUE, |this| {
            for (slot, parameter) in tree.parameters.iter().enumerate() {
                if let (true, Some(default)) =
                    (this.frame.slots[slot].is_vacant(), &parameter.default)
                {
                    let value = this.value(default)?;
                    Rc::make_mut(&mut this.frame.slots)[slot] = value;
                }
                let is_in_place = matches!(&parameter.pattern, Pattern::Declare(variable)
                    if matches!(variable.location.get(), Location::Direct(..)));
                if !is_in_place {
                    this.bind(&parameter.pattern, this.frame.slots[slot].clone())?;
                }
            }
            this.block_value(&tree.body)
        });
        self.calls.pop();
        self.frame = outer;
        self.result_of(ending?)
    }

    /// What a function gives, by its end or by one of its `return`s.
    fn result_of(&mut self, ending: Ending<Value>) -> Flow<Value> {
        if ending.exits.is_empty() {
            return ending.result.ok_or(Halt::PathEnded);
        }
        let mut results = Vec::new();
        for exit in ending.exits {
            let Target::Return(value) = exit.target else {
                unreachable!("a jump stays in its loop")
            };
            results.push(Item { present: exit.guard, value });
        }
        results.extend(ending.result.map(|value| Item { present: ending.path, value }));
        let truths = results.iter().map(|result| Some((result.present, as_truth(&result.value)?)));
        let Some(truths) = truths.collect::<Option<Vec<_>>>() else {
            return self.first_present(results, None)?.ok_or(Halt::PathEnded);
        };
        // If every early exit gives `false`, the result is that none is taken and the end gives
        // `true`: a conjunction, as `all` would have made. And so the other way round.
        let giving = |truth: Truth| truths.iter().filter(move |(_, value)| *value == truth).count();
        let is_by_falsity = giving(Truth::TRUE) > giving(Truth::FALSE);
        let ways: Vec<_> = truths
            .iter()
            .map(|&(guard, value)| {
                self.circuit.and(guard, if is_by_falsity { !value } else { value })
            })
            .collect();
        let any = self.circuit.any(ways);
        Ok(from_truth(if is_by_falsity { !any } else { any }))
    }
}
