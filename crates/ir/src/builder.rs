//! Appends statements to nested blocks.

use rustc_hash::FxHashSet;

use crate::{Block, Expr, Loop, Module, Order, Place, Returned, Stmt, Storage, Type, Var, VarId, VarType};

/// A module under construction, with a stack of open blocks. Statements go to the innermost.
#[derive(Default)]
pub struct Builder {
    pub module: Module,
    open: Vec<OpenBlock>,
    /// The variables that `Let` declares.
    fixed: FxHashSet<VarId>,
}

#[derive(Default)]
struct OpenBlock {
    statements: Block,
    /// Each clean-up, with the number of statements before it.
    deferred: Vec<(usize, Block)>,
}

impl Builder {
    pub fn new(module: Module) -> Builder {
        Builder { module, ..Builder::default() }
    }

    /// Starts a block, which [`Builder::close`] returns.
    pub fn open(&mut self) {
        self.open.push(OpenBlock::default());
    }

    /// Ends the innermost block. What follows each [`Builder::defer`] in it becomes the body of a scope.
    pub fn close(&mut self) -> Block {
        let OpenBlock { mut statements, mut deferred } = self.open.pop().expect("a block is open");
        while let Some((position, mut cleanup)) = deferred.pop() {
            while let Some((_, earlier)) = deferred.pop_if(|(other, _)| *other == position) {
                cleanup.extend(earlier);
            }
            let body = statements.split_off(position);
            statements.push(Stmt::Scope { body, cleanup });
        }
        statements
    }

    /// The statements that `fill` emits.
    pub fn block(&mut self, fill: impl FnOnce(&mut Builder)) -> Block {
        self.open();
        fill(self);
        self.close()
    }

    fn innermost(&mut self) -> &mut OpenBlock {
        self.open.last_mut().expect("a block is open")
    }

    pub fn emit(&mut self, statement: impl Into<Stmt>) {
        self.innermost().statements.push(statement.into());
    }

    pub fn extend(&mut self, statements: Block) {
        self.innermost().statements.extend(statements);
    }

    /// Emits a closed block, such that its temporaries end with it.
    pub fn nest(&mut self, body: Block) {
        if body.iter().any(|statement| matches!(statement, Stmt::Temporary(..))) {
            self.emit(Stmt::Scope { body, cleanup: Block::new() });
        } else {
            self.extend(body);
        }
    }

    /// Runs `cleanup` when control leaves the rest of the innermost block, before those deferred earlier.
    pub fn defer(&mut self, cleanup: Block) {
        if !cleanup.is_empty() {
            let block = self.innermost();
            block.deferred.push((block.statements.len(), cleanup));
        }
    }

    /// Declares an automatic variable.
    pub fn declare(&mut self, var: Var) -> VarId {
        let var = self.module.vars.push(var);
        self.emit(Stmt::Declare(var));
        var
    }

    /// Declares a scalar of the compiler's own.
    pub fn scalar(&mut self, ty: Type) -> VarId {
        self.declare(Var::new("", VarType::Scalar(ty), Storage::Automatic))
    }

    /// Declares a scalar of the compiler's own that starts with `value`.
    pub fn mutable(&mut self, value: Expr) -> VarId {
        let var = self.scalar(value.ty());
        self.store(var, value);
        var
    }

    /// Declares automatic storage of the compiler's own.
    pub fn bytes(&mut self, size: u64, align: u64) -> VarId {
        self.declare(Var::new("", VarType::Bytes { size, align }, Storage::Automatic))
    }

    /// Declares `bytes` bytes that last to the end of the innermost block.
    pub fn temporary(&mut self, bytes: Expr) -> VarId {
        let var = self.module.reference();
        self.emit(Stmt::Temporary(var, bytes));
        var
    }

    /// Evaluates `value` now. The result is cheap to clone, and never changes.
    pub fn fix(&mut self, value: Expr) -> Expr {
        let constant = matches!(value, Expr::Int(..) | Expr::Real(..) | Expr::Symbol(_));
        if constant || value.as_var().is_some_and(|var| self.fixed.contains(&var)) {
            return value;
        }
        let var = self.module.scalar(value.ty());
        self.fixed.insert(var);
        self.emit(Stmt::Let(var, value));
        self.get(var)
    }

    /// The value of a scalar variable.
    pub fn get(&self, var: VarId) -> Expr {
        self.module.get(var)
    }

    pub fn store(&mut self, place: impl Into<Place>, value: Expr) {
        self.emit(Stmt::Store(place.into(), value));
    }

    pub fn copy(&mut self, to: Place, from: Place, bytes: Expr) {
        self.emit(Stmt::Copy { to, from, bytes });
    }

    /// Calls a function that returns nothing.
    pub fn call(&mut self, callee: &str, args: Vec<Expr>) {
        self.emit(Stmt::call(callee, args, Returned::Nothing));
    }

    /// Calls a function, and gives its result.
    pub fn call_value(&mut self, callee: &str, args: Vec<Expr>, ty: Type) -> Expr {
        let result = self.scalar(ty);
        self.emit(Stmt::call(callee, args, Returned::Value(ty, result.into())));
        self.get(result)
    }

    /// Emits a conditional, or only the live branch if the condition is constant. Neither may hold a label
    /// that is jumped to from outside.
    pub fn branch(&mut self, condition: Expr, then: Block, otherwise: Block) {
        match condition.as_int() {
            Some(0) => self.nest(otherwise),
            Some(_) => self.nest(then),
            None if then.is_empty() && otherwise.is_empty() => {}
            None => self.emit(Stmt::If { condition, then, otherwise }),
        }
    }

    pub fn when(&mut self, condition: Expr, fill: impl FnOnce(&mut Builder)) {
        let then = self.block(fill);
        self.branch(condition, then, Block::new());
    }

    /// A loop whose `I64` index, given to `fill`, runs from 0 up to `count`.
    pub fn count(&mut self, count: Expr, order: Order, fill: impl FnOnce(&mut Builder, Expr)) {
        let index = self.scalar(Type::I64);
        let body = self.block(|builder| fill(builder, builder.get(index)));
        self.emit(Loop::counting(index, count, order, body));
    }
}
