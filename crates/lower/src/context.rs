//! The state that all of lowering shares, and the control structures that carry it.

use std::rc::Rc;

use oxfort_ir::{self as ir, Block, Builder, Expr, Location, Loop, Module, Order, Stmt};
use oxfort_sema::tree::{self, ConstructId, Program, SymbolId};
use oxfort_source::{Diagnostic, SourceMap, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Options;
use crate::constant::Pool;
use crate::designator::Entity;

pub struct Cx<'p> {
    pub program: &'p Program,
    pub sources: &'p SourceMap,
    pub options: &'p Options,
    pub ir: Builder,
    /// The statement being lowered.
    pub span: Span,
    pub bindings: FxHashMap<SymbolId, Binding>,
    /// Those of the coarrays that are dummy arguments or associate names.
    pub cobounds: FxHashMap<SymbolId, crate::coarray::Cobounds>,
    pub frame: Frame,
    pub constants: Pool,
    pub described: crate::debug::Known,
    /// The tables and routines that were generated, by symbol.
    pub generated: FxHashSet<ir::Symbol>,
    /// Whether anything in the file may run in parallel.
    pub has_regions: bool,
    /// Whether any type that the file knows has a final subroutine.
    pub has_finals: bool,
    /// What each associate name stands for, if a device needs to know.
    pub selectors: Rc<FxHashMap<SymbolId, tree::Expr>>,
    errors: Vec<Diagnostic>,
}

/// What a variable's name stands for.
#[derive(Clone, Debug)]
pub struct Binding {
    pub entity: Entity,
    /// For an optional dummy argument, whether it is present.
    pub present: Option<Expr>,
}

/// What belongs to the procedure being lowered.
#[derive(Default)]
pub struct Frame {
    labels: FxHashMap<Target, ir::Label>,
    /// Receives the position of an alternate return.
    pub alternate_return: Option<ir::VarId>,
    /// Ends the names of internal procedures, of which each ENTRY has its own copies.
    pub suffix: String,
    /// The static variables in use that are initialised at run time.
    pub late: std::collections::BTreeSet<SymbolId>,
    /// The compute construct being lowered. The body of an OpenACC routine counts as a parallel one.
    pub region: Option<ir::acc::ComputeKind>,
    pub ordering: crate::procedure::Ordering,
    /// The function results that wait for the end of the statement.
    pub kept: Vec<crate::call::Kept>,
    /// The references to impure elemental functions that WHERE controls, each with its mask.
    pub masked: Vec<(*const tree::Call, crate::value::Array)>,
    /// Whether an enclosing data construct has `default(present)`.
    pub default_present: bool,
    /// The clauses of the enclosing data constructs, from the outside in.
    pub visible: Vec<tree::acc::DataItem>,
    /// The structures whose components are private or reduced, with their subscripts and pointers evaluated.
    pub parents: Vec<(tree::Designator, crate::view::View)>,
}

impl Frame {
    pub fn new(suffix: &str) -> Frame {
        Frame { suffix: suffix.into(), ..Frame::default() }
    }
}

/// Where a jump can go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Label(tree::Label),
    Exit(ConstructId),
    Cycle(ConstructId),
    Entry(SymbolId),
    Return,
}

impl<'p> Cx<'p> {
    pub fn new(program: &'p Program, sources: &'p SourceMap, options: &'p Options) -> Cx<'p> {
        Cx {
            program,
            sources,
            options,
            ir: Builder::default(),
            span: Span::NONE,
            bindings: FxHashMap::default(),
            cobounds: FxHashMap::default(),
            frame: Frame::default(),
            constants: Pool::default(),
            described: Default::default(),
            generated: FxHashSet::default(),
            has_regions: crate::acc::has_regions(program, options.stdpar),
            has_finals: program.types.values().any(|it| !it.finals.is_empty()),
            selectors: Rc::new(if options.separate_memory {
                crate::acc::selectors(program)
            } else {
                FxHashMap::default()
            }),
            errors: Vec::new(),
        }
    }

    pub fn finish(self) -> Result<Module, Vec<Diagnostic>> {
        if self.errors.is_empty() { Ok(self.ir.module) } else { Err(self.errors) }
    }

    /// Reports that `what` cannot be compiled. Lowering goes on, with [`crate::expr::placeholder`] for a value.
    pub fn unsupported(&mut self, span: Span, what: impl std::fmt::Display) {
        let error = Diagnostic::error(span.or(self.span), format!("{what} is not supported yet"));
        if !self.errors.iter().any(|other| other.span == error.span && other.message == error.message) {
            self.errors.push(error);
        }
    }

    pub fn location(&self, span: Span) -> Location {
        let (file, line, column) = self.sources.location(span);
        Location { file: file.into(), line, column, span }
    }

    /// The address of `text` with a NUL after it.
    pub fn c_string(&mut self, text: &str) -> Expr {
        self.constants.bytes(&mut self.ir.module, &[text.as_bytes(), &[0]].concat(), 1)
    }

    /// The current statement's file, as a C string, and its line, as an `I32`.
    pub fn file_and_line(&mut self) -> [Expr; 2] {
        let (file, line, _) = self.sources.location(self.span);
        [self.c_string(file), Expr::i32(line as i32)]
    }

    /// Ends the program with a message that names the current statement. Up to three integers fill its `{}` holes.
    pub fn fail(&mut self, message: &str, values: &[Expr]) {
        let mut args = self.file_and_line().to_vec();
        args.push(self.c_string(message));
        if values.is_empty() {
            self.ir.call("oxf_runtime_error", args);
        } else {
            args.extend(values.iter().map(|value| value.clone().convert(ir::Type::I64)));
            args.resize(6, Expr::i64(0));
            self.ir.call("oxf_runtime_error_values", args);
        }
        self.ir.emit(Stmt::Unreachable);
    }

    pub fn bind(&mut self, symbol: SymbolId, entity: Entity) {
        self.bindings.insert(symbol, Binding { entity, present: None });
    }

    /// Runs `work`, then gives `symbols` the meaning that they had before.
    pub fn shadowing<T>(&mut self, symbols: &[SymbolId], work: impl FnOnce(&mut Self) -> T) -> T {
        let saved: Vec<_> = symbols.iter().map(|symbol| self.bindings.get(symbol).cloned()).collect();
        let result = work(self);
        for (&symbol, binding) in symbols.iter().zip(saved) {
            match binding {
                Some(binding) => self.bindings.insert(symbol, binding),
                None => self.bindings.remove(&symbol),
            };
        }
        result
    }

    pub fn label(&mut self, target: Target) -> ir::Label {
        *self.frame.labels.entry(target).or_insert_with(|| self.ir.module.label())
    }

    pub fn jump(&mut self, target: Target) {
        let label = self.label(target);
        self.ir.emit(Stmt::Goto(label));
    }

    /// Jumps to a statement label.
    pub fn goto(&mut self, label: tree::Label) {
        self.jump(Target::Label(label));
    }

    /// Places a target that only earlier statements jump to, if any does.
    /// Goes to the label at `position`, which counts from 1, if there is one.
    pub fn goto_nth(&mut self, position: Expr, labels: impl IntoIterator<Item = tree::Label>) {
        let case = |(number, label)| ir::Case {
            ranges: vec![(number, number)],
            body: vec![Stmt::Goto(self.label(Target::Label(label)))],
        };
        let cases = (1..).zip(labels).map(case).collect();
        self.ir.emit(Stmt::Switch { value: position, cases, default: Vec::new() });
    }

    pub fn land(&mut self, target: Target) {
        if let Some(label) = self.frame.labels.remove(&target) {
            self.ir.emit(Stmt::Label(label));
        }
    }

    /// The statements that `fill` emits, and its result.
    pub fn capture<T>(&mut self, fill: impl FnOnce(&mut Self) -> T) -> (Block, T) {
        self.ir.open();
        let result = fill(self);
        (self.ir.close(), result)
    }

    /// The statements that `fill` emits.
    pub fn block(&mut self, fill: impl FnOnce(&mut Self)) -> Block {
        self.capture(fill).0
    }

    /// Runs `fill` such that its temporaries and clean-ups end with it.
    pub fn nested(&mut self, fill: impl FnOnce(&mut Self)) {
        let block = self.block(fill);
        self.ir.nest(block);
    }

    /// Like [`Cx::nested`], for a value that outlives the temporaries that it was computed from.
    pub fn scoped(&mut self, compute: impl FnOnce(&mut Self) -> Expr) -> Expr {
        self.ir.open();
        let value = compute(self);
        // Clean-ups wrap what follows them in a scope, so this mark stays outermost only if there are none.
        self.ir.emit(Stmt::Unreachable);
        let mut block = self.ir.close();
        if !block.iter().any(|stmt| matches!(stmt, Stmt::Scope { .. } | Stmt::Temporary(..))) {
            block.pop();
            self.ir.extend(block);
            return value;
        }
        let result = self.ir.scalar(value.ty());
        *last_statement(&mut block) = Stmt::Store(result.into(), value);
        self.ir.nest(block);
        self.ir.get(result)
    }

    /// Runs what `fill` emits when control leaves the rest of the current block: usually, the statement.
    pub fn defer(&mut self, fill: impl FnOnce(&mut Self)) {
        let cleanup = self.block(|cx| cx.nested(fill));
        self.ir.defer(cleanup);
    }

    /// `fill` is not run if the condition is the constant false.
    pub fn when(&mut self, condition: Expr, fill: impl FnOnce(&mut Self)) {
        self.if_else(condition, fill, |_| {});
    }

    pub fn if_else(&mut self, condition: Expr, then: impl FnOnce(&mut Self), otherwise: impl FnOnce(&mut Self)) {
        let then = if condition.as_int() == Some(0) { Block::new() } else { self.block(then) };
        let otherwise = if condition.as_int() == Some(1) { Block::new() } else { self.block(otherwise) };
        self.ir.branch(condition, then, otherwise);
    }

    /// The value of `then` if the condition holds, else of `otherwise`. Only the chosen one's statements run.
    pub fn choose(
        &mut self,
        condition: Expr,
        then: impl FnOnce(&mut Self) -> Expr,
        otherwise: impl FnOnce(&mut Self) -> Expr,
    ) -> Expr {
        let (mut first, a) = self.capture(|cx| cx.scoped(then));
        let (mut second, b) = self.capture(|cx| cx.scoped(otherwise));
        if first.is_empty() && second.is_empty() {
            return condition.select(a, b);
        }
        let result = self.ir.scalar(a.ty());
        first.push(Stmt::Store(result.into(), a));
        second.push(Stmt::Store(result.into(), b));
        self.ir.branch(condition, first, second);
        self.ir.get(result)
    }

    /// A loop whose `I64` index runs from 0 up to `count`.
    pub fn count(&mut self, count: Expr, order: Order, fill: impl FnOnce(&mut Self, Expr)) {
        let index = self.ir.scalar(ir::Type::I64);
        let body = self.block(|cx| fill(cx, cx.ir.get(index)));
        self.ir.emit(Loop::counting(index, count, order, body));
    }

    /// Loops over a shape in array element order, with indices that count from 0. With no extents, runs `fill` once.
    pub fn for_each(&mut self, extents: &[Expr], order: Order, fill: impl FnOnce(&mut Self, &[Expr])) {
        // LLVM takes seconds over deeper nests, which mostly stand for ranks that an assumed-rank array might have.
        const DEEPEST: usize = 7;
        if extents.len() > DEEPEST && order == Order::Sequential {
            let extents: Vec<_> = extents.iter().map(|extent| self.ir.fix(extent.clone())).collect();
            return self.count(crate::view::product(extents.iter().cloned()), order, |cx, mut rest| {
                let index = |extent: Expr| {
                    let quotient = cx.ir.fix(rest.clone() / extent.clone());
                    cx.ir.fix(std::mem::replace(&mut rest, quotient) % extent)
                };
                let indices: Vec<_> = extents.into_iter().map(index).collect();
                fill(cx, &indices);
            });
        }
        let vars: Vec<_> = extents.iter().map(|_| self.ir.scalar(ir::Type::I64)).collect();
        let indices: Vec<_> = vars.iter().map(|&var| self.ir.get(var)).collect();
        let mut body = self.block(|cx| fill(cx, &indices));
        for (&var, extent) in vars.iter().zip(extents) {
            body = vec![Loop::counting(var, extent.clone(), order, body).into()];
        }
        self.ir.nest(body);
    }
}

/// The statement that ends a block that is not empty, inside any scopes.
fn last_statement(block: &mut Block) -> &mut Stmt {
    match block.last_mut().expect("the block is not empty") {
        Stmt::Scope { body, .. } => last_statement(body),
        last => last,
    }
}
