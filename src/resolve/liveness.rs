//! Finds when each variable may be read, and where its value is needed no more.
//!
//! A container is changed in place only while it has one owner, so a copy that is left in a dead
//! variable can make a loop quadratic. This is live-variable analysis (Aho and others, *Compilers*,
//! 9.2.5) on the tree: it goes backwards, with the set of variables that may yet be read.
//!
//! It follows the plain slots of one frame, which nothing can see once an error has left it, and
//! the globals that no function names where an error ends the run.

use std::cell::OnceCell;

use smallvec::SmallVec;

use super::symbols::{Storage, Symbols, VariableId};
use super::tree::{
    Area, Block, Capture, Collection, Comprehension, Effects, Expr, ExprKind, Location, Pattern,
    Place, Program, ReadTime, Statement, StatementKind, Variable,
};
use super::walk::Node;
use crate::limits::ensure_stack;

/// A bit for each of the frame's first slots, and then for some globals. The rest count as live.
type Live = u128;
const SLOTS: usize = 96;
const GLOBALS: Live = Live::MAX << SLOTS;

/// What is live where `break` goes, and where `continue` does.
#[derive(Clone, Copy, Default)]
struct Loop {
    after: Live,
    head: Live,
}

struct Liveness<'a> {
    symbols: &'a Symbols,
    is_final: bool,
    /// The globals that have a bit; `None` where none may.
    globals: Option<Vec<usize>>,
    /// The slots that hold a variable's own value.
    plain: Live,
    live: Live,
    innermost: Loop,
    pass: Pass,
    /// The run may go on after an error here, so no value may be given up.
    is_guarded: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    /// A first look at a loop, for what its next iteration reads.
    Gathering,
    Marking,
}

pub fn mark_uses(program: &Program, symbols: &Symbols, is_final: bool) {
    for top in &program.statements {
        let node = Node::Statement(&top.statement);
        let globals = is_final.then(Vec::new);
        Liveness { globals, ..Liveness::new(symbols, is_final, node) }.visit(node);
    }
}

/// The slots of the variables that are declared in a node's own frame, and are in no cell.
fn plain_slots(node: Node) -> Live {
    let mut slots = 0;
    node.for_each_child(&mut |child| match child {
        Node::Function(_) => {}
        Node::Expr(expr) if lazy_captures(expr).is_some() => {}
        Node::Pattern(Pattern::Declare(variable)) => {
            if let Location::Direct(Area::Frame, slot @ ..SLOTS) = variable.location.get() {
                slots |= 1 << slot;
            }
        }
        _ => slots |= plain_slots(child),
    });
    slots
}

fn lazy_captures(expr: &Expr) -> Option<&OnceCell<Vec<Capture>>> {
    let ExprKind::Comprehension(inner) = &expr.kind else { return None };
    if let Collection::Lazy(routine) = &inner.collection { Some(&routine.captures) } else { None }
}

impl<'a> Liveness<'a> {
    fn new(symbols: &'a Symbols, is_final: bool, node: Node) -> Self {
        Self {
            symbols,
            is_final,
            globals: None,
            plain: plain_slots(node),
            // Later code may read any global.
            live: GLOBALS,
            innermost: Loop::default(),
            pass: Pass::Marking,
            is_guarded: false,
        }
    }

    /// 0 for a variable that is not followed.
    fn bit(&mut self, id: VariableId, location: Location) -> Live {
        match (location, &mut self.globals) {
            (Location::Direct(Area::Frame, slot @ ..SLOTS), _) => self.plain & (1 << slot),
            (Location::Direct(Area::Globals, slot), Some(globals))
                if !self.symbols[id].is_captured =>
            {
                if !globals.contains(&slot) && SLOTS + globals.len() < Live::BITS as usize {
                    globals.push(slot);
                }
                globals.iter().position(|&it| it == slot).map_or(0, |index| 1 << (SLOTS + index))
            }
            _ => 0,
        }
    }

    fn bit_of(&mut self, variable: &Variable) -> Live {
        self.bit(variable.id, variable.location.get())
    }

    fn overwrite(&mut self, variable: &Variable) {
        if !self.is_guarded {
            self.live &= !self.bit_of(variable);
        }
    }

    fn read_captures(&mut self, captures: &OnceCell<Vec<Capture>>) {
        for capture in captures.get().into_iter().flatten() {
            self.live |= self.bit(capture.id, capture.from);
        }
    }

    fn visit(&mut self, node: Node) {
        ensure_stack(|| self.visit_node(node))
    }

    fn visit_node(&mut self, node: Node) {
        match node {
            Node::Statement(statement) => self.statement(statement),
            Node::Expr(expr) => self.expression(expr),
            Node::Block(block) => self.block(block),
            Node::Pattern(Pattern::Declare(variable)) => self.overwrite(variable),
            Node::Pattern(Pattern::Assign(place)) if place.steps.is_empty() => {
                self.overwrite(&place.variable)
            }
            Node::Pattern(_) => self.children(node),
            Node::Place(place) => self.change(place, &[]),
            Node::Function(function) => {
                // Its body does not depend on what is live out here, so one visit is enough.
                if self.pass == Pass::Marking {
                    let mut inner = Self::new(self.symbols, self.is_final, node);
                    inner.block(&function.body);
                    inner.is_guarded = true;
                    for default in function.parameters.iter().flat_map(|it| &it.default) {
                        inner.expression(default);
                    }
                }
                self.read_captures(&function.routine.captures);
            }
        }
    }

    fn children(&mut self, node: Node) {
        let mut children = SmallVec::<[Node; 4]>::new();
        node.for_each_child(&mut |child| children.push(child));
        for child in children.into_iter().rev() {
            self.visit(child);
        }
    }

    fn block(&mut self, block: &Block) {
        for statement in block.statements.iter().rev() {
            self.statement(statement);
        }
        self.read_captures(&block.captures);
    }

    fn statement(&mut self, statement: &Statement) {
        match &statement.kind {
            // The interpreter may make `x = x + e` a change in place.
            StatementKind::Bind(Pattern::Assign(place), value) if place.steps.is_empty() => {
                self.note_dead_slots(place);
                self.overwrite(&place.variable);
                self.expression(value);
            }
            StatementKind::Update(place, _, value) => {
                self.change(place, std::slice::from_ref(value))
            }
            StatementKind::For(pattern, items, body) => {
                self.repeat(&mut |this| {
                    this.loop_body(body);
                    this.visit(Node::Pattern(pattern));
                });
                self.expression(items);
            }
            StatementKind::While(condition, body) => {
                let after = self.live;
                let outer = self.innermost;
                self.repeat(&mut |this| {
                    this.loop_body(body);
                    this.live |= after;
                    // A `break` in the condition leaves the loop around this one.
                    this.innermost = outer;
                    this.expression(condition);
                });
            }
            StatementKind::Break => self.live = self.innermost.after,
            StatementKind::Continue => self.live = self.innermost.head,
            StatementKind::Return(_) => {
                self.live = GLOBALS;
                self.children(Node::Statement(statement));
            }
            StatementKind::Check(..) => {
                // Under `recre test`, the script goes on after a check that fails.
                let outer = std::mem::replace(&mut self.is_guarded, true);
                let after = self.live;
                self.children(Node::Statement(statement));
                self.live |= after;
                self.is_guarded = outer;
            }
            _ => self.children(Node::Statement(statement)),
        }
    }

    fn loop_body(&mut self, body: &Block) {
        self.innermost.head = self.live;
        self.block(body);
    }

    /// A `for` or a `while`.
    fn repeat(&mut self, iteration: &mut dyn FnMut(&mut Self)) {
        let outer = self.innermost;
        let after = self.live;
        self.loop_passes(&mut |this| {
            this.innermost.after = after;
            iteration(this);
        });
        self.innermost = outer;
    }

    /// Visits a loop's body. One pass finds all that an iteration may read before it writes, and
    /// the second marks the uses.
    fn loop_passes(&mut self, iteration: &mut dyn FnMut(&mut Self)) {
        let after = self.live;
        let pass = std::mem::replace(&mut self.pass, Pass::Gathering);
        iteration(self);
        let head = self.live | after;
        self.pass = pass;
        if pass == Pass::Marking {
            self.live = head;
            iteration(self);
        }
        self.live = head;
    }

    fn note_dead_slots(&mut self, place: &Place) {
        let kept = self.live | self.bit_of(&place.variable);
        place.dead_slots.set(if self.is_guarded { 0 } else { self.plain & !kept });
    }

    fn change(&mut self, place: &Place, arguments: &[Expr]) {
        self.note_dead_slots(place);
        let own = self.bit_of(&place.variable);
        self.live |= own;
        let effects = arguments.iter().map(|it| it.effects).max().unwrap_or(Effects::None);
        self.mark(&place.variable, effects, false);
        let operands: Vec<_> = place.keys().chain(arguments).collect();
        self.operands(&operands, |_| false);
        self.live |= own;
    }

    /// `later` is what the operands after it may do.
    fn mark(&self, variable: &Variable, later: Effects, is_last: bool) {
        let symbol = &self.symbols[variable.id];
        // A source that comes later may declare a function that changes a global.
        let may_gain_writer = matches!(symbol.storage, Storage::Global(_)) && !self.is_final;
        variable.read_time.set(match later {
            Effects::Changes => ReadTime::Immediate,
            Effects::Calls if symbol.is_changed_by_function || may_gain_writer => {
                ReadTime::Immediate
            }
            _ if is_last && !self.is_guarded => ReadTime::LastUse,
            _ => ReadTime::Deferred,
        });
    }

    /// Those that are variables stay live until the operation, which may read them last of all.
    fn operands(&mut self, operands: &[&Expr], may_move: impl Fn(usize) -> bool) {
        let mut later = Effects::None;
        for (index, operand) in operands.iter().enumerate().rev() {
            if let Some(variable) = operand.as_variable() {
                let bit = self.bit_of(variable);
                let is_dead_after = bit & !self.live != 0;
                self.mark(variable, later, may_move(index) && is_dead_after);
                self.live |= bit;
            }
            later = later.max(operand.effects);
        }
        for operand in operands.iter().rev() {
            self.expression(operand);
        }
    }

    fn expression(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Variable(variable) => self.live |= self.bit_of(variable),
            ExprKind::Binary(_, left, right) => self.operands(&[left, right], |index| index == 0),
            ExprKind::And(left, right) | ExprKind::Or(left, right) => {
                let after = self.live;
                self.expression(right);
                // The right side may be skipped.
                self.live |= after;
                self.expression(left);
            }
            ExprKind::If(arms, otherwise) => {
                let after = self.live;
                if let Some(block) = otherwise {
                    self.block(block);
                }
                for (condition, block) in arms.iter().rev() {
                    let passed_over = std::mem::replace(&mut self.live, after);
                    self.block(block);
                    self.live |= passed_over;
                    self.expression(condition);
                }
            }
            ExprKind::Mutate(_, place, arguments, _) => self.change(place, arguments),
            ExprKind::Comprehension(inner) => match lazy_captures(expr) {
                Some(captures) => {
                    if self.pass == Pass::Marking {
                        let mut own = Self::new(self.symbols, self.is_final, Node::Expr(expr));
                        own.is_guarded = true;
                        own.levels(inner, 0);
                    }
                    self.read_captures(captures);
                }
                None => self.levels(inner, 0),
            },
            ExprKind::Function(function) => self.visit(Node::Function(function)),
            kind => {
                let mut operands = SmallVec::<[&Expr; 4]>::new();
                Node::Expr(expr).for_each_child(&mut |child| {
                    if let Node::Expr(operand) = child {
                        operands.push(operand);
                    }
                });
                let is_script_call =
                    matches!(kind, ExprKind::Call(callee, _) if callee.as_builtin().is_none());
                let after = self.live;
                // The callee is operand 0, and only arguments are moved.
                self.operands(&operands, |index| is_script_call && index > 0);
                // A chain of comparisons may end early.
                if matches!(kind, ExprKind::Compare(..)) {
                    self.live |= after;
                }
            }
        }
    }

    fn levels(&mut self, comprehension: &Comprehension, depth: usize) {
        let Some(level) = comprehension.levels.get(depth) else {
            let results: Vec<_> = comprehension.results().collect();
            return self.operands(&results, |_| false);
        };
        self.loop_passes(&mut |this| {
            let head = this.live;
            this.levels(comprehension, depth + 1);
            for filter in level.filters.iter().rev() {
                // A filter that fails goes straight to the next item.
                this.live |= head;
                this.expression(filter);
            }
            this.visit(Node::Pattern(&level.pattern));
        });
        self.expression(&level.items);
    }
}
