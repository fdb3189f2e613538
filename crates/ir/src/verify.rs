//! Checks that a module is well formed for its stage, so that later stages need not.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::text::{Form, excerpt};
use crate::visit::Visit;
use crate::{
    Expr, Function, Global, Label, Module, Param, Place, Returned, Source, Stage, Stmt, Storage, Type, VarId, VarType,
};

/// What is wrong, and where.
pub(crate) struct Fault {
    pub message: String,
    /// The position of the function, and of the statement among those that it holds, outer ones first.
    pub place: Option<(usize, usize)>,
}

/// Says what is wrong with `module`, if anything.
pub fn verify(module: &Module) -> Result<(), String> {
    check(module).map_err(|fault| match fault.place {
        Some((function, _)) => format!("in `{}`: {}", module.functions[function].symbol, fault.message),
        None => fault.message,
    })
}

pub(crate) fn check(module: &Module) -> Result<(), Fault> {
    check_tables(module).map_err(|message| Fault { message, place: None })?;
    let mut owners = SecondaryMap::new();
    for (position, function) in module.functions.iter().enumerate() {
        for var in function.declared().into_iter().filter(|var| module.vars.is_valid(*var)) {
            owners[var] = Some(position);
        }
    }
    for (position, function) in module.functions.iter().enumerate() {
        let mut checker = Checker {
            module,
            function,
            owners: &owners,
            labels: FxHashMap::default(),
            jumps: Vec::new(),
            fixed: EntitySet::new(),
            fences: Vec::new(),
            current: 0,
            seen: 0,
            fault: None,
        };
        checker.run();
        if let Some((message, statement)) = checker.fault {
            return Err(Fault { message, place: Some((position, statement)) });
        }
    }
    Ok(())
}

fn check_tables(module: &Module) -> Result<(), String> {
    let mut symbols = FxHashSet::default();
    let names = module.globals.iter().map(|global| &global.symbol).chain(module.functions.iter().map(|f| &f.symbol));
    for symbol in names {
        if !symbols.insert(symbol) {
            return Err(format!("`{symbol}` is defined twice"));
        }
    }
    for (id, var) in &module.vars {
        if var.storage == Storage::Automatic && var.ty == VarType::Unsized {
            return Err(format!("the automatic variable {id} has no size"));
        }
        if var.layout().is_some_and(|(_, align)| !is_alignment(align)) {
            return Err(format!("the alignment of {id} is not a small power of two"));
        }
    }
    let types = &module.descriptions.types;
    let mut named =
        types.iter().flat_map(|ty| ty.parts()).chain(module.vars.values().filter_map(|var| var.description));
    if let Some(missing) = named.find(|&position| position as usize >= types.len()) {
        return Err(format!("there is no description number {missing}"));
    }
    module.globals.iter().try_for_each(check_global)
}

fn is_alignment(align: u64) -> bool {
    align.is_power_of_two() && align <= 4096
}

fn check_global(global: &Global) -> Result<(), String> {
    let mut end = 0;
    for piece in &global.pieces {
        if piece.offset < end {
            return Err(format!("the pieces of `{}` overlap or are out of order", global.symbol));
        }
        end = piece.offset.saturating_add(piece.repeat.saturating_mul(piece.content.size()));
    }
    if end > global.size || !is_alignment(global.align) {
        return Err(format!("the size or the alignment of `{}` is wrong", global.symbol));
    }
    Ok(())
}

struct Jump {
    label: Label,
    statement: usize,
    /// Those around the statement.
    fences: Vec<usize>,
}

/// Statements are numbered from 1, outer ones first.
struct Checker<'a> {
    module: &'a Module,
    function: &'a Function,
    owners: &'a SecondaryMap<VarId, Option<usize>>,
    /// The innermost fence around each label.
    labels: FxHashMap<Label, Option<usize>>,
    jumps: Vec<Jump>,
    /// The variables that `Let` declares.
    fixed: EntitySet<VarId>,
    /// The enclosing statements that no jump may enter.
    fences: Vec<usize>,
    current: usize,
    seen: usize,
    fault: Option<(String, usize)>,
}

impl Checker<'_> {
    fn run(&mut self) {
        let function = self.function;
        if let Some(host) = &function.host {
            let known = self.module.functions.iter().any(|other| other.symbol == *host && other.host.is_none());
            self.require(known && self.module.stage < Stage::Outlined, "the function cannot have this host", host);
        }
        for param in &function.params {
            let fits = self.module.vars.get(param.var()).is_some_and(|var| match param {
                Param::Value(_) => var.storage == Storage::Automatic && var.scalar().is_some(),
                Param::Chain(_) => var.storage == Storage::Automatic && var.scalar() == Some(Type::Ptr),
                Param::Reference(_) => var.storage == Storage::Reference,
                Param::Record(..) => var.storage == Storage::Automatic,
            });
            self.require(fits, "the variable does not suit the parameter", param);
        }
        self.function(function);
        for Jump { label, statement, fences } in std::mem::take(&mut self.jumps) {
            self.current = statement;
            match self.labels.get(&label) {
                None => self.require(false, "the label is not in this function", &label),
                Some(fence) => {
                    let outside = fence.is_none_or(|fence| fences.contains(&fence));
                    self.require(outside, "the jump enters a scope, a loop or a region", &label);
                }
            }
        }
    }

    fn require(&mut self, holds: bool, message: &str, form: &impl Form) {
        if !holds && self.fault.is_none() {
            self.fault = Some((format!("{message}: {}", excerpt(self.module, form)), self.current));
        }
    }

    fn typed(&mut self, expr: &Expr, ty: Type) {
        if expr.ty() != ty {
            self.require(false, &format!("expected a value of type {}", excerpt(self.module, &ty)), expr);
        }
    }

    fn stored(&self, var: VarId, storage: &Storage) -> bool {
        self.module.vars.get(var).is_some_and(|var| var.storage == *storage)
    }

    fn scalar(&self, var: VarId) -> Option<Type> {
        self.module.vars.get(var)?.scalar()
    }

    fn rules(&mut self, stmt: &Stmt) {
        let last_stage = match stmt {
            Stmt::Forall(_) => Stage::High,
            Stmt::Temporary(..) | Stmt::Scope { .. } | Stmt::Compute(_) | Stmt::Data(_) => Stage::Scalar,
            Stmt::Loop(counted) if counted.directive.is_some() => Stage::Scalar,
            _ => Stage::Outlined,
        };
        self.require(self.module.stage <= last_stage, "this stage forbids the statement", stmt);
        match stmt {
            Stmt::Declare(var) => self.require(self.stored(*var, &Storage::Automatic), "not automatic", stmt),
            Stmt::Let(var, value) => {
                let fits = self.stored(*var, &Storage::Automatic) && self.scalar(*var) == Some(value.ty());
                self.require(fits, "not an automatic scalar of the value's type", stmt);
                if fits {
                    self.fixed.insert(*var);
                }
            }
            Stmt::Bind(var, value) | Stmt::Temporary(var, value) => {
                self.require(self.stored(*var, &Storage::Reference), "not a reference variable", stmt);
                self.typed(value, if matches!(stmt, Stmt::Bind(..)) { Type::Ptr } else { Type::I64 });
            }
            Stmt::Copy { bytes, .. } => self.typed(bytes, Type::I64),
            Stmt::Fill { byte, bytes, .. } => {
                self.typed(byte, Type::I8);
                self.typed(bytes, Type::I64);
            }
            Stmt::Call(call) => {
                self.typed(&call.callee, Type::Ptr);
                if let Returned::Record(record, _) = &call.result {
                    self.require(is_alignment(record.align), "the alignment is wrong", record);
                }
            }
            Stmt::If { condition, .. } => self.typed(condition, Type::Bool),
            Stmt::Switch { value, .. } => {
                self.require(value.ty().is_integer() || value.ty() == Type::Bool, "expected an integer", value);
            }
            Stmt::Loop(counted) => {
                let ty = self.scalar(counted.index).filter(|ty| ty.is_integer());
                self.require(ty.is_some(), "a loop's index is an integer scalar", &counted.index);
                for bound in [&counted.first, &counted.last, &counted.step] {
                    self.typed(bound, ty.unwrap_or(Type::I64));
                }
                for accumulator in &counted.accumulators {
                    self.require(self.scalar(accumulator.var).is_some(), "not a scalar", accumulator);
                }
            }
            Stmt::Label(label) => {
                let fresh = self.labels.insert(*label, self.fences.last().copied()).is_none();
                self.require(fresh && label.0 < self.module.labels, "the label is not unique", label);
            }
            Stmt::Goto(label) => {
                self.jumps.push(Jump { label: *label, statement: self.current, fences: self.fences.clone() });
            }
            Stmt::Atomic(atomic) => {
                let ty = self.scalar(atomic.old);
                self.require(ty.is_some(), "not a scalar", &atomic.old);
                if let (Some(ty), Some(update)) = (ty, &atomic.update) {
                    self.typed(update, ty);
                }
            }
            Stmt::Forall(forall) => {
                for dimension in &forall.dimensions {
                    self.require(self.scalar(dimension.index) == Some(Type::I64), "not an i64", &dimension.index);
                    self.typed(&dimension.extent, Type::I64);
                }
                forall.mask.iter().for_each(|mask| self.typed(mask, Type::Bool));
                if let Source::Bytes(_, bytes) = &forall.source {
                    self.typed(bytes, Type::I64);
                }
            }
            Stmt::Compute(region) => {
                region.condition.iter().for_each(|condition| self.typed(condition, Type::Bool));
                region.num_gangs.iter().for_each(|count| self.typed(count, Type::I64));
            }
            Stmt::Data(data) => data.condition.iter().for_each(|condition| self.typed(condition, Type::Bool)),
            Stmt::Store(..) | Stmt::Repeat(_) | Stmt::Unreachable | Stmt::At(_) | Stmt::Scope { .. } => {}
        }
    }
}

impl Visit for Checker<'_> {
    fn var(&mut self, var: &VarId) {
        let visible = self.module.vars.get(*var).is_some_and(|entry| {
            matches!(entry.storage, Storage::Static(..))
                || self.owners[*var].is_some_and(|owner| {
                    let owner = &self.module.functions[owner];
                    std::ptr::eq(owner, self.function) || Some(&owner.symbol) == self.function.host.as_ref()
                })
        });
        self.require(visible, "neither this function nor its host declares the variable", var);
    }

    fn expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Int(ty, _) => self.require(!ty.is_floating(), "the constant's type is wrong", expr),
            Expr::Real(ty, _) => self.require(ty.is_real(), "the constant's type is wrong", expr),
            Expr::Op(op, ty, operands) => {
                let types: Vec<Type> = operands.iter().map(Expr::ty).collect();
                let fits = types.len() == op.arity() && op.accepts(*ty, &types);
                self.require(fits, "the operands do not suit the operation", expr);
            }
            Expr::Load(..) | Expr::Address(_) | Expr::Symbol(_) => {}
        }
        self.walk_expr(expr);
    }

    fn place(&mut self, place: &Place) {
        match place {
            Place::Element(_, subscripts) => {
                for subscript in subscripts {
                    for part in [&subscript.index, &subscript.lower, &subscript.stride] {
                        self.typed(part, Type::I64);
                    }
                }
            }
            Place::Pointee(address) | Place::Deref(address) => self.typed(address, Type::Ptr),
            Place::Var(_) | Place::Field(..) | Place::Owned(_) => {}
        }
        self.walk_place(place);
    }

    fn target(&mut self, place: &Place) {
        let fixed = matches!(place, Place::Var(var) if self.fixed.contains(*var));
        self.require(!fixed, "a variable that `let` declares cannot change", place);
        self.place(place);
    }

    fn stmt(&mut self, stmt: &Stmt) {
        self.seen += 1;
        let outer = std::mem::replace(&mut self.current, self.seen);
        self.rules(stmt);
        let fenced = matches!(stmt, Stmt::Scope { .. } | Stmt::Loop(_) | Stmt::Compute(_) | Stmt::Forall(_));
        self.fences.extend(fenced.then_some(self.current));
        self.walk_stmt(stmt);
        if fenced {
            self.fences.pop();
        }
        self.current = outer;
    }
}
