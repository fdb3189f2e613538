//! Walks over the IR, in the order of evaluation. An overridden method calls its `walk_` twin to go deeper.

use rustc_hash::FxHashMap;

use crate::acc::{DataItem, Private, Queueing, Reduction};
use crate::{Arg, Block, Expr, Function, Place, Returned, Source, Stmt, VarId};

macro_rules! visitor {
    ($(#[$doc:meta])* $name:ident $($mut:tt)?) => {
        $(#[$doc])*
        pub trait $name: Sized {
            /// Every mention of a variable, declarations included.
            fn var(&mut self, _var: &$($mut)? VarId) {}

            fn expr(&mut self, expr: &$($mut)? Expr) {
                self.walk_expr(expr);
            }

            /// Every place, and then each place that it is reached from.
            fn place(&mut self, place: &$($mut)? Place) {
                self.walk_place(place);
            }

            /// A place that a statement reads without a `Load`.
            fn source(&mut self, place: &$($mut)? Place) {
                self.place(place);
            }

            /// A place that a statement writes.
            fn target(&mut self, place: &$($mut)? Place) {
                self.place(place);
            }

            fn stmt(&mut self, stmt: &$($mut)? Stmt) {
                self.walk_stmt(stmt);
            }

            fn block(&mut self, block: &$($mut)? Block) {
                self.walk_block(block);
            }

            fn function(&mut self, function: &$($mut)? Function) {
                self.block(&$($mut)? function.body);
                if let Returned::Value(_, place) | Returned::Record(_, place) = &$($mut)? function.result {
                    self.source(place);
                }
            }

            fn walk_block(&mut self, block: &$($mut)? Block) {
                for stmt in block {
                    self.stmt(stmt);
                }
            }

            fn walk_exprs<'a>(&mut self, exprs: impl IntoIterator<Item = &'a $($mut)? Expr>) {
                for expr in exprs {
                    self.expr(expr);
                }
            }

            fn walk_expr(&mut self, expr: &$($mut)? Expr) {
                match expr {
                    Expr::Int(..) | Expr::Real(..) | Expr::Symbol(_) => {}
                    Expr::Load(_, place) | Expr::Address(place) => self.place(place),
                    Expr::Op(_, _, operands) => self.walk_exprs(operands),
                }
            }

            fn walk_place(&mut self, place: &$($mut)? Place) {
                match place {
                    Place::Var(var) => self.var(var),
                    Place::Field(base, _) | Place::Owned(base) => self.place(base),
                    Place::Element(base, subscripts) => {
                        self.place(base);
                        for subscript in subscripts {
                            self.expr(&$($mut)? subscript.index);
                            self.expr(&$($mut)? subscript.lower);
                            self.expr(&$($mut)? subscript.stride);
                        }
                    }
                    Place::Pointee(address) | Place::Deref(address) => self.expr(address),
                }
            }

            fn walk_stmt(&mut self, stmt: &$($mut)? Stmt) {
                match stmt {
                    Stmt::Label(_) | Stmt::Goto(_) | Stmt::Unreachable | Stmt::At(_) => {}
                    Stmt::Declare(var) => self.var(var),
                    Stmt::Let(var, value) | Stmt::Bind(var, value) | Stmt::Temporary(var, value) => {
                        self.expr(value);
                        self.var(var);
                    }
                    Stmt::Store(place, value) => {
                        self.expr(value);
                        self.target(place);
                    }
                    Stmt::Copy { to, from, bytes } => {
                        self.expr(bytes);
                        self.source(from);
                        self.target(to);
                    }
                    Stmt::Fill { to, byte, bytes } => {
                        self.walk_exprs([byte, bytes]);
                        self.target(to);
                    }
                    Stmt::Call(call) => {
                        self.expr(&$($mut)? call.callee);
                        for arg in &$($mut)? call.args {
                            match arg {
                                Arg::Value(value) | Arg::Chain(value) => self.expr(value),
                                Arg::Record(_, place) => self.source(place),
                            }
                        }
                        if let Returned::Value(_, place) | Returned::Record(_, place) = &$($mut)? call.result {
                            self.target(place);
                        }
                    }
                    Stmt::If { condition, then, otherwise } => {
                        self.expr(condition);
                        self.block(then);
                        self.block(otherwise);
                    }
                    Stmt::Switch { value, cases, default } => {
                        self.expr(value);
                        for case in cases {
                            self.block(&$($mut)? case.body);
                        }
                        self.block(default);
                    }
                    Stmt::Loop(counted) => {
                        self.walk_exprs([&$($mut)? counted.first, &$($mut)? counted.last, &$($mut)? counted.step]);
                        if let Some(directive) = &$($mut)? counted.directive {
                            self.walk_exprs(&$($mut)? directive.chunk);
                            self.walk_copies(&$($mut)? directive.privates, &$($mut)? directive.reductions);
                        }
                        self.var(&$($mut)? counted.index);
                        for accumulator in &$($mut)? counted.accumulators {
                            self.var(&$($mut)? accumulator.var);
                        }
                        self.block(&$($mut)? counted.body);
                    }
                    Stmt::Repeat(body) => self.block(body),
                    Stmt::Atomic(atomic) => {
                        self.var(&$($mut)? atomic.old);
                        self.walk_exprs(&$($mut)? atomic.update);
                        if atomic.update.is_some() {
                            self.target(&$($mut)? atomic.target);
                        } else {
                            self.source(&$($mut)? atomic.target);
                        }
                    }
                    Stmt::Scope { body, cleanup } => {
                        self.block(body);
                        self.block(cleanup);
                    }
                    Stmt::Forall(forall) => {
                        for dimension in &$($mut)? forall.dimensions {
                            self.expr(&$($mut)? dimension.extent);
                            self.var(&$($mut)? dimension.index);
                        }
                        self.walk_exprs(&$($mut)? forall.mask);
                        self.block(&$($mut)? forall.compute);
                        match &$($mut)? forall.source {
                            Source::Value(value) => self.expr(value),
                            Source::Bytes(place, bytes) => {
                                self.expr(bytes);
                                self.source(place);
                            }
                        }
                        self.target(&$($mut)? forall.target);
                    }
                    Stmt::Compute(region) => {
                        self.walk_exprs(&$($mut)? region.condition);
                        self.walk_exprs(&$($mut)? region.num_gangs);
                        self.walk_exprs(&$($mut)? region.num_workers);
                        self.walk_exprs(&$($mut)? region.vector_length);
                        self.walk_data(&$($mut)? region.queueing, &$($mut)? region.data);
                        self.walk_copies(&$($mut)? region.privates, &$($mut)? region.reductions);
                        self.block(&$($mut)? region.body);
                    }
                    Stmt::Data(data) => {
                        self.walk_exprs(&$($mut)? data.condition);
                        self.walk_data(&$($mut)? data.queueing, &$($mut)? data.items);
                        self.block(&$($mut)? data.body);
                    }
                }
            }

            fn walk_data(&mut self, queueing: &$($mut)? Queueing, items: &$($mut)? [DataItem]) {
                self.walk_exprs(&$($mut)? queueing.queue);
                if let Some(queues) = &$($mut)? queueing.wait {
                    self.walk_exprs(queues);
                }
                for item in items {
                    self.walk_exprs([&$($mut)? item.exists, &$($mut)? item.bytes]);
                    self.place(&$($mut)? item.place);
                    if let Some(pointer) = &$($mut)? item.pointer {
                        self.place(&$($mut)? pointer.place);
                    }
                }
            }

            fn walk_private(&mut self, private: &$($mut)? Private) {
                self.place(&$($mut)? private.place);
                self.walk_exprs([&$($mut)? private.offset, &$($mut)? private.bytes]);
                self.walk_exprs(&$($mut)? private.owns);
            }

            fn walk_copies(&mut self, privates: &$($mut)? [Private], reductions: &$($mut)? [Reduction]) {
                for private in privates {
                    self.walk_private(private);
                }
                for reduction in reductions {
                    self.walk_private(&$($mut)? reduction.storage);
                    for part in &$($mut)? reduction.parts {
                        for dimension in &$($mut)? part.dimensions {
                            self.expr(&$($mut)? dimension.extent);
                            self.var(&$($mut)? dimension.index);
                        }
                        self.target(&$($mut)? part.element);
                    }
                }
            }
        }
    };
}

visitor! {
    /// Reads the IR.
    Visit
}
visitor! {
    /// Changes the IR in place.
    VisitMut mut
}

macro_rules! nested_blocks {
    ($name:ident $iter:ident $($mut:tt)?) => {
        /// The blocks directly inside this statement.
        pub fn $name(&$($mut)? self) -> impl Iterator<Item = &$($mut)? Block> {
            let (cases, first, second): (&$($mut)? [crate::Case], _, _) = match self {
                Stmt::If { then, otherwise, .. } => (&$($mut)? [], Some(then), Some(otherwise)),
                Stmt::Switch { cases, default, .. } => (cases, Some(default), None),
                Stmt::Scope { body, cleanup } => (&$($mut)? [], Some(body), Some(cleanup)),
                Stmt::Repeat(body) => (&$($mut)? [], Some(body), None),
                Stmt::Loop(counted) => (&$($mut)? [], Some(&$($mut)? counted.body), None),
                Stmt::Forall(forall) => (&$($mut)? [], Some(&$($mut)? forall.compute), None),
                Stmt::Compute(region) => (&$($mut)? [], Some(&$($mut)? region.body), None),
                Stmt::Data(data) => (&$($mut)? [], Some(&$($mut)? data.body), None),
                _ => (&$($mut)? [], None, None),
            };
            cases.$iter().map(|case| &$($mut)? case.body).chain(first).chain(second)
        }
    };
}

impl Stmt {
    nested_blocks!(blocks iter);
    nested_blocks!(blocks_mut iter_mut mut);
}

/// Calls `see` on each statement at any depth, outer ones first.
pub fn each_stmt<'a>(block: &'a [Stmt], see: &mut impl FnMut(&'a Stmt)) {
    for stmt in block {
        see(stmt);
        stmt.blocks().for_each(|inner| each_stmt(inner, see));
    }
}

/// Calls `change` on each statement at any depth, outer ones first.
pub fn each_stmt_mut(block: &mut [Stmt], change: &mut impl FnMut(&mut Stmt)) {
    for stmt in block {
        change(stmt);
        stmt.blocks_mut().for_each(|inner| each_stmt_mut(inner, change));
    }
}

/// Whether any statement at any depth passes `test`.
pub fn any_stmt(block: &[Stmt], test: &mut impl FnMut(&Stmt) -> bool) -> bool {
    block.iter().any(|stmt| test(stmt) || stmt.blocks().any(|inner| any_stmt(inner, test)))
}

/// Gives each statement at any depth, inner ones first, to `rewrite`, which appends what replaces it to the
/// statements that come before it.
pub fn rewrite(block: &mut Block, rewrite: &mut impl FnMut(Stmt, &mut Block)) {
    let rewritten = Vec::with_capacity(block.len());
    for mut stmt in std::mem::replace(block, rewritten) {
        stmt.blocks_mut().for_each(|inner| self::rewrite(inner, rewrite));
        rewrite(stmt, block);
    }
}

/// A visitor that reports each mention of a variable.
pub struct Vars<F>(pub F);

impl<F: FnMut(VarId)> Visit for Vars<F> {
    fn var(&mut self, var: &VarId) {
        (self.0)(*var);
    }
}

/// How often the statements mention each variable.
pub fn mentions(statements: &[Stmt]) -> FxHashMap<VarId, usize> {
    let mut counts = FxHashMap::default();
    let mut count = Vars(|var| *counts.entry(var).or_default() += 1);
    statements.iter().for_each(|stmt| count.stmt(stmt));
    counts
}

/// A visitor that replaces each mention of a variable.
pub struct Rename<F>(pub F);

impl<F: FnMut(VarId) -> VarId> VisitMut for Rename<F> {
    fn var(&mut self, var: &mut VarId) {
        *var = (self.0)(*var);
    }
}

/// A visitor that reports each expression, outer ones first.
pub struct Exprs<F>(pub F);

impl<F: FnMut(&Expr)> Visit for Exprs<F> {
    fn expr(&mut self, expr: &Expr) {
        (self.0)(expr);
        self.walk_expr(expr);
    }
}

impl Expr {
    /// Whether any variable in this expression passes `test`.
    pub fn mentions(&self, mut test: impl FnMut(VarId) -> bool) -> bool {
        let mut found = false;
        Vars(|var| found |= test(var)).expr(self);
        found
    }
}
