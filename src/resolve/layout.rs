//! Gives each variable its slot, and each closure its captures.

use std::cell::OnceCell;
use std::collections::hash_map::Entry;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::symbols::{Role, Storage, Symbols, VariableId};
use super::tree::{
    Area, Block, Capture, Collection, Expr, ExprKind, Function, Location, Pattern, Program,
    Routine, StatementKind, Variable,
};
use super::walk::Node;

/// What is shared by the `fn`s of one block, or is a lone closure's own.
#[derive(Default)]
struct Closure {
    captures: IndexSet<VariableId, FxBuildHasher>,
    siblings: FxHashSet<VariableId>,
    /// Whether it takes the values of variables, where a function would share them.
    copies: bool,
}

#[derive(Default)]
struct Frame {
    slots: FxHashMap<VariableId, usize>,
    size: usize,
    closure: Closure,
}

/// `frames` has the top-level statement's first, and then one for each routine within it.
struct Layout<'a> {
    symbols: &'a Symbols,
    frames: Vec<Frame>,
}

pub fn lay_out(program: &Program, symbols: &Symbols) {
    for top in &program.statements {
        let mut layout = Layout { symbols, frames: vec![Frame::default()] };
        if let Some((variable, _)) = top.statement.as_function() {
            layout.declare(variable);
        }
        layout.visit(Node::Statement(&top.statement));
        top.frame_size.set(layout.frames[0].size);
    }
}

impl Layout<'_> {
    fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("all code lies within a frame")
    }

    fn visit(&mut self, node: Node) {
        match node {
            Node::Block(block) => return self.block(block),
            Node::Function(function) => {
                let closure = self.function(function, Closure::default());
                return self.capture(closure, &function.routine.captures);
            }
            Node::Expr(Expr { kind: ExprKind::Comprehension(inner), .. })
                if let Collection::Lazy(routine) = &inner.collection =>
            {
                let closure = Closure { copies: true, ..Closure::default() };
                let frame = Frame { closure, ..Frame::default() };
                let closure = self.routine(node, routine, frame);
                return self.capture(closure, &routine.captures);
            }
            Node::Expr(Expr { kind: ExprKind::Variable(variable), .. }) => self.place(variable),
            Node::Place(place) => self.place(&place.variable),
            Node::Pattern(Pattern::Declare(variable)) => self.declare(variable),
            _ => {}
        }
        node.for_each_child(&mut |child| self.visit(child));
    }

    fn block(&mut self, block: &Block) {
        // A `fn` is visible in its whole block, so it needs its slot before any statement does.
        for (variable, _) in block.functions() {
            self.declare(variable);
        }
        let siblings = block.functions().map(|(variable, _)| variable.id).collect();
        let mut shared = Closure { siblings, ..Closure::default() };
        for statement in &block.statements {
            match &statement.kind {
                StatementKind::Function(_, function) => shared = self.function(function, shared),
                _ => self.visit(Node::Statement(statement)),
            }
        }
        self.capture(shared, &block.captures);
    }

    fn function(&mut self, function: &Function, closure: Closure) -> Closure {
        // Each argument arrives in a slot, even if a pattern then takes it apart.
        let mut frame = Frame { size: function.parameters.len(), closure, ..Frame::default() };
        for (slot, parameter) in function.parameters.iter().enumerate() {
            if let Pattern::Declare(variable) = &parameter.pattern {
                frame.slots.insert(variable.id, slot);
            }
        }
        self.routine(Node::Function(function), &function.routine, frame)
    }

    fn routine(&mut self, node: Node, routine: &Routine, frame: Frame) -> Closure {
        self.frames.push(frame);
        node.for_each_child(&mut |child| self.visit(child));
        let frame = self.frames.pop().expect("it was pushed above");
        routine.frame_size.set(frame.size);
        frame.closure
    }

    /// Finds, in the enclosing frame, what a finished closure captures.
    fn capture(&mut self, closure: Closure, captures: &OnceCell<Vec<Capture>>) {
        let level = self.frames.len() - 1;
        let capture = |&id: &VariableId| match self.locate(level, id) {
            // A function takes the cell itself.
            Location::Cell(area, slot) if !closure.copies => {
                Capture { id, from: Location::Direct(area, slot) }
            }
            from => Capture { id, from },
        };
        captures.get_or_init(|| closure.captures.iter().map(capture).collect());
    }

    fn declare(&mut self, variable: &Variable) {
        if let Storage::Local { .. } = self.symbols[variable.id].storage {
            let frame = self.frame();
            // A parameter has its slot already.
            if let Entry::Vacant(entry) = frame.slots.entry(variable.id) {
                entry.insert(frame.size);
                frame.size += 1;
            }
        }
        self.place(variable);
    }

    fn place(&mut self, variable: &Variable) {
        variable.location.set(self.locate(self.frames.len() - 1, variable.id));
    }

    /// Where the frame at `level` finds a variable. One from further out becomes a capture of this
    /// closure, and of each closure on the way.
    fn locate(&mut self, level: usize, id: VariableId) -> Location {
        let symbol = &self.symbols[id];
        let frame = &self.frames[level];
        // A lazy comprehension copies even a global, so that later changes do not reach it.
        let is_copied =
            || symbol.role == Role::Let && self.frames[..=level].iter().any(|it| it.closure.copies);
        match (symbol.storage, symbol.role, frame.slots.get(&id)) {
            (Storage::Global(slot), ..) if !is_copied() => Location::Direct(Area::Globals, slot),
            (.., Some(&slot)) if symbol.is_shared() => Location::Cell(Area::Frame, slot),
            (.., Some(&slot)) => Location::Direct(Area::Frame, slot),
            (_, Role::Function { code, .. }, _) if frame.closure.siblings.contains(&id) => {
                Location::Sibling(code)
            }
            _ => {
                let closure = &mut self.frames[level].closure;
                let (index, _) = closure.captures.insert_full(id);
                let copies = closure.copies;
                match self.locate(level - 1, id) {
                    Location::Cell(..) if !copies => Location::Cell(Area::Captures, index),
                    _ => Location::Direct(Area::Captures, index),
                }
            }
        }
    }
}
