//! Traversal of statements and expressions.

use super::{
    AllocateSource, ArrayItem, Base, Call, Callee, ConcurrentHeader, Designator, Dispatch, DoControl, Expr, ExprKind,
    LoopControl, Part, PointerBounds, Status, Stmt, StmtKind, Subscript, Where,
};

/// Visits a tree from the top. A method that is overridden calls `walk` on its node to go on to the children.
pub trait Visitor: Sized {
    fn stmt(&mut self, stmt: &Stmt) {
        stmt.walk(self);
    }

    fn expr(&mut self, expr: &Expr) {
        expr.walk(self);
    }

    fn stmts(&mut self, stmts: &[Stmt]) {
        stmts.iter().for_each(|stmt| self.stmt(stmt));
    }

    fn exprs<'a>(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }
}

/// A visitor that gives every expression, subexpressions included, to a closure.
pub struct EachExpr<F>(pub F);

impl<F: FnMut(&Expr)> Visitor for EachExpr<F> {
    fn expr(&mut self, expr: &Expr) {
        (self.0)(expr);
        expr.walk(self);
    }
}

/// A visitor that gives every statement, nested ones included, to a closure.
pub struct EachStmt<F>(pub F);

impl<F: FnMut(&Stmt)> Visitor for EachStmt<F> {
    fn stmt(&mut self, stmt: &Stmt) {
        (self.0)(stmt);
        stmt.walk(self);
    }

    fn expr(&mut self, _: &Expr) {}
}

impl Expr {
    /// Whether `test` holds for this expression or any within it.
    pub fn any(&self, mut test: impl FnMut(&Expr) -> bool) -> bool {
        let mut found = false;
        EachExpr(|expr: &Expr| found = found || test(expr)).expr(self);
        found
    }

    /// Visits the operands.
    pub fn walk(&self, visitor: &mut impl Visitor) {
        match &self.kind {
            ExprKind::Constant(_) | ExprKind::Procedure(_) | ExprKind::Null => {}
            ExprKind::Designator(designator) => designator.walk(visitor),
            ExprKind::Paren(operand) | ExprKind::Unary(_, operand) | ExprKind::Convert(operand) => {
                visitor.expr(operand)
            }
            ExprKind::Binary(_, a, b) | ExprKind::Resize { value: a, len: b } => visitor.exprs([&**a, b]),
            ExprKind::Call(call) => call.walk(visitor),
            ExprKind::Intrinsic(call) => visitor.exprs(call.args.iter().flatten()),
            ExprKind::Array(constructor) => {
                visitor.exprs(constructor.len.iter().chain(&constructor.lengths));
                constructor.items.iter().for_each(|item| item.walk(visitor));
            }
            ExprKind::Structure(values) => visitor.exprs(values),
            ExprKind::Let { bindings, value } => {
                visitor.exprs(bindings.iter().map(|(_, value)| value));
                visitor.expr(value);
            }
            ExprKind::Conditional { condition, then, otherwise } => visitor.exprs([&**condition, then, otherwise]),
        }
    }
}

impl Designator {
    pub fn walk(&self, visitor: &mut impl Visitor) {
        if let Base::Value(value) = &self.base {
            visitor.expr(value);
        }
        for part in &self.parts {
            match part {
                Part::Subscripts(subscripts) => subscripts.iter().for_each(|subscript| match subscript {
                    Subscript::Index(index) | Subscript::Vector(index) => visitor.expr(index),
                    Subscript::Triplet { lower, upper, stride } => {
                        visitor.exprs([lower, upper, stride].into_iter().filter_map(Option::as_deref))
                    }
                }),
                Part::Substring { start, end } => visitor.exprs([start, end].into_iter().filter_map(Option::as_deref)),
                Part::Component(_) | Part::Real | Part::Imaginary => {}
            }
        }
    }
}

impl ArrayItem {
    pub fn walk(&self, visitor: &mut impl Visitor) {
        match self {
            ArrayItem::Value(value) => visitor.expr(value),
            ArrayItem::ImpliedDo { control, items } => {
                control.walk(visitor);
                items.iter().for_each(|item| item.walk(visitor));
            }
        }
    }
}

impl LoopControl {
    pub fn walk(&self, visitor: &mut impl Visitor) {
        visitor.exprs([&self.start, &self.end].into_iter().chain(&self.step));
    }
}

impl ConcurrentHeader {
    pub fn walk(&self, visitor: &mut impl Visitor) {
        self.indices.iter().for_each(|index| index.walk(visitor));
        visitor.exprs(&self.mask);
    }
}

impl Call {
    pub fn walk(&self, visitor: &mut impl Visitor) {
        if let Callee::Indirect(callee) | Callee::Binding { object: Dispatch::NoPass(callee), .. } = &self.callee {
            visitor.expr(callee);
        }
        visitor.exprs(self.args.iter().filter_map(|arg| arg.expr()));
    }
}

impl Status {
    fn walk(&self, visitor: &mut impl Visitor) {
        visitor.exprs(self.stat.iter().chain(&self.errmsg));
    }
}

impl Stmt {
    /// Visits the statement's own expressions and the statements nested in it.
    pub fn walk(&self, visitor: &mut impl Visitor) {
        match &self.kind {
            StmtKind::Assign { target, value } => visitor.exprs([value, target]),
            StmtKind::PointerAssign(assign) => {
                visitor.exprs([&assign.target, &assign.pointer]);
                match &assign.bounds {
                    PointerBounds::OfTarget => {}
                    PointerBounds::Lower(bounds) => visitor.exprs(bounds),
                    PointerBounds::Remap(bounds) => visitor.exprs(bounds.iter().flat_map(|(a, b)| [a, b])),
                }
            }
            StmtKind::Call(call) => call.walk(visitor),
            StmtKind::Intrinsic(call) => visitor.exprs(call.args.iter().flatten()),
            StmtKind::Allocate(allocate) => {
                match &allocate.source {
                    AllocateSource::Declared => {}
                    AllocateSource::Type { len, .. } => visitor.exprs(len),
                    AllocateSource::Source(source) | AllocateSource::Mold(source) => visitor.expr(source),
                }
                for item in &allocate.items {
                    visitor.exprs(&item.lengths);
                    visitor.exprs(
                        item.bounds.iter().chain(&item.cobounds).flat_map(|(a, b)| [a, b]).chain([&item.object]),
                    );
                }
                allocate.status.walk(visitor);
            }
            StmtKind::Deallocate { objects, status } => {
                visitor.exprs(objects);
                status.walk(visitor);
            }
            StmtKind::Nullify(pointers) => visitor.exprs(pointers),
            StmtKind::If { arms, otherwise } | StmtKind::Where(Where { arms, otherwise }) => {
                for (condition, body) in arms {
                    visitor.expr(condition);
                    visitor.stmts(body);
                }
                visitor.stmts(otherwise);
            }
            StmtKind::Do(construct) => {
                match &construct.control {
                    DoControl::Forever => {}
                    DoControl::While(condition) => visitor.expr(condition),
                    DoControl::Counted(control) => control.walk(visitor),
                    DoControl::Concurrent { header, .. } => header.walk(visitor),
                }
                visitor.stmts(&construct.body);
            }
            StmtKind::SelectCase { selector, cases, default } => {
                visitor.expr(selector);
                cases.iter().for_each(|case| visitor.stmts(&case.body));
                visitor.stmts(default);
            }
            StmtKind::SelectType { selector, guards } => {
                visitor.expr(selector);
                guards.iter().for_each(|guard| visitor.stmts(&guard.body));
            }
            StmtKind::SelectRank { selector, cases } => {
                visitor.expr(selector);
                cases.iter().for_each(|case| visitor.stmts(&case.body));
            }
            StmtKind::Associate { names, body } => {
                visitor.exprs(names.iter().map(|(_, selector)| selector));
                visitor.stmts(body);
            }
            StmtKind::Block { body, .. } | StmtKind::Named { body, .. } => visitor.stmts(body),
            StmtKind::Forall { header, body } => {
                header.walk(visitor);
                visitor.stmts(body);
            }
            StmtKind::ComputedGoto { selector, .. } => visitor.expr(selector),
            StmtKind::Return(value) | StmtKind::Pause(value) => visitor.exprs(value),
            StmtKind::Stop { code, quiet, .. } => visitor.exprs(code.iter().chain(quiet)),
            StmtKind::Io(io) => io.walk(visitor),
            StmtKind::Acc(acc) => acc.walk(visitor),
            StmtKind::Exit(_) | StmtKind::Cycle(_) | StmtKind::Label(_) | StmtKind::Goto(_) | StmtKind::Entry(_) => {}
        }
    }
}
