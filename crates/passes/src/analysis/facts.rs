//! What holds throughout a module: the definitions of variables that never change, and what functions touch.

use oxfort_ir::visit::{Visit, each_stmt};
use oxfort_ir::{Arg, Expr, Function, Module, Param, Place, Stmt, Storage, Symbol, VarId, Variables};
use rustc_hash::{FxHashMap, FxHashSet};

use super::access::{Access, Nest};
use super::path::{Base, Path};

#[derive(Default)]
pub struct Facts {
    /// The variables of `Let` statements.
    fixed: FxHashSet<VarId>,
    /// The values of those that depend on nothing but each other.
    pub(super) formulas: FxHashMap<VarId, Expr>,
    /// What `Bind` statements give a second name to.
    pub(super) bound: FxHashMap<VarId, Place>,
    /// Of the functions that array assignments and OpenACC code call.
    effects: FxHashMap<Symbol, Effects>,
    /// The functions that can reach the variables of a host.
    internal: FxHashSet<Symbol>,
}

/// What a call of a function in this module may do.
pub(super) struct Effects {
    pub params: Vec<ParamEffect>,
    /// Its accesses to what is neither its own nor an argument.
    pub others: Vec<Access>,
    pub is_ordered: bool,
}

#[derive(Clone, Copy)]
pub(super) struct ParamEffect {
    pub writes: bool,
    /// The type of a scalar dummy argument, which reaches no further.
    pub scalar: Option<oxfort_ir::Type>,
}

/// All that an analysis needs beside the code.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub facts: &'a Facts,
    pub vars: &'a Variables,
}

impl Facts {
    pub fn of(module: &Module) -> Facts {
        let mut facts = Facts::default();
        let mut wanted = Vec::new();
        for function in &module.functions {
            facts.internal.extend(function.host.as_ref().map(|_| function.symbol.clone()));
            wanted.extend(function.routine.map(|_| &function.symbol));
            each_stmt(&function.body, &mut |stmt| match stmt {
                Stmt::Let(var, value) => facts.define(*var, value),
                Stmt::Bind(var, Expr::Address(place)) => facts.bound.extend([(*var, (**place).clone())]),
                Stmt::Forall(forall) => callees(&forall.compute, &mut wanted),
                Stmt::Compute(region) => callees(&region.body, &mut wanted),
                _ => {}
            });
        }
        let mut unseen = module.functions.iter().map(|function| (&function.symbol, function)).collect();
        wanted.into_iter().for_each(|symbol| facts.summarise(symbol, &mut unseen, &module.vars));
        facts
    }

    pub fn with<'a>(&'a self, vars: &'a Variables) -> Context<'a> {
        Context { facts: self, vars }
    }

    /// Whether a `Let` statement declares the variable.
    pub fn is_fixed(&self, var: VarId) -> bool {
        self.fixed.contains(&var)
    }

    pub fn is_internal(&self, function: &Symbol) -> bool {
        self.internal.contains(function)
    }

    /// Whether `callee` may write what its argument at this position points to.
    pub fn may_write(&self, callee: &Expr, position: usize) -> bool {
        self.effects_of(callee).and_then(|effects| effects.params.get(position)).is_none_or(|param| param.writes)
    }

    /// The arguments through which a call may set a whole variable, with each variable.
    pub fn outputs(&self, stmt: &Stmt) -> Vec<(usize, VarId)> {
        let Stmt::Call(made) = stmt else { return Vec::new() };
        let lent = made.args.iter().enumerate().filter_map(|(position, arg)| match arg {
            Arg::Value(Expr::Address(place)) if let Place::Var(var) = **place => Some((position, var)),
            _ => None,
        });
        lent.filter(|(position, _)| self.may_write(&made.callee, *position)).collect()
    }

    pub(super) fn effects_of(&self, callee: &Expr) -> Option<&Effects> {
        if let Expr::Symbol(symbol) = callee { self.effects.get(symbol) } else { None }
    }

    fn define(&mut self, var: VarId, value: &Expr) {
        let mut is_formula = true;
        let mut check = oxfort_ir::visit::Exprs(|part: &Expr| {
            is_formula &= !matches!(part, Expr::Load(..)) || part.as_var().is_some_and(|var| self.is_fixed(var));
        });
        check.expr(value);
        if is_formula && value.ty().is_integer() {
            self.formulas.insert(var, value.clone());
        }
        self.fixed.insert(var);
    }

    /// Callees come first. In a cycle, a function that is not summarised yet counts as external.
    fn summarise(&mut self, symbol: &Symbol, unseen: &mut FxHashMap<&Symbol, &Function>, vars: &Variables) {
        let Some(function) = unseen.remove(symbol) else { return };
        let mut inner = Vec::new();
        callees(&function.body, &mut inner);
        inner.into_iter().for_each(|callee| self.summarise(callee, unseen, vars));
        let effects = Effects::of(function, self.with(vars));
        self.effects.insert(symbol.clone(), effects);
    }
}

fn callees<'a>(block: &'a [Stmt], symbols: &mut Vec<&'a Symbol>) {
    each_stmt(block, &mut |stmt| {
        if let Stmt::Call(call) = stmt
            && let Expr::Symbol(symbol) = &call.callee
        {
            symbols.push(symbol);
        }
    });
}

impl Effects {
    fn of(function: &Function, cx: Context) -> Effects {
        let Nest { accesses, is_ordered, .. } = Nest::roughly(cx, &function.body);
        let effect = |param: &Param| ParamEffect { writes: false, scalar: cx.vars[param.var()].scalar() };
        let mut params: Vec<_> = function.params.iter().map(effect).collect();
        let mut others = Vec::new();
        for access in accesses {
            let root = access.path.root();
            match function.params.iter().position(|param| Some(param.var()) == root) {
                Some(position) => params[position].writes |= access.writes,
                None if root.is_some_and(|var| cx.vars[var].storage == Storage::Automatic)
                    && function.host.is_none() => {}
                None => {
                    let is_own = matches!(access.path.base, Base::Var(_) | Base::Global(_));
                    let path = if is_own { access.path } else { Path::whole(access.path.base) };
                    others.push(Access { path, ..access });
                }
            }
        }
        Effects { params, others, is_ordered }
    }
}
