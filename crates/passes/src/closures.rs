//! Gives internal procedures their host's variables, through a frame whose address is the static chain.
//! A procedure that is passed on, or that a pointer points to, is called by way of a trampoline that supplies it.

use std::collections::{BTreeMap, BTreeSet};

use oxfort_ir::visit::{Exprs, Vars, Visit, VisitMut, each_stmt, rewrite};
use oxfort_ir::{Arg, Block, Expr, Function, Module, Param, Place, Returned, Stmt, Symbol, Type, VarId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::frame::{self, Frame, Slot, Ties};

pub fn convert(module: &mut Module) {
    let mut families = FxHashMap::<Symbol, Vec<usize>>::default();
    for (position, function) in module.functions.iter_mut().enumerate() {
        if let Some(host) = function.host.take() {
            families.entry(host).or_default().push(position);
        }
    }
    for host in 0..module.functions.len() {
        if let Some(internals) = families.get(&module.functions[host].symbol) {
            let family = Family::new(module, host, internals);
            if !family.chained.is_empty() {
                family.convert_host(module, host);
                internals.iter().for_each(|&internal| family.convert_internal(module, internal));
            }
        }
    }
}

struct Family {
    frame: Frame,
    captured: BTreeMap<VarId, Slot>,
    /// The captured variables that never change. The frame holds their values, and the addresses of the others.
    fixed: FxHashSet<VarId>,
    tied: FxHashSet<VarId>,
    /// The internal procedures that need the frame.
    chained: FxHashSet<Symbol>,
    trampolines: BTreeMap<Symbol, Slot>,
}

fn mentioned(function: &Function, wanted: impl Fn(VarId) -> bool) -> BTreeSet<VarId> {
    let mut vars = BTreeSet::new();
    Vars(|var| vars.extend(Some(var).filter(|&var| wanted(var)))).function(function);
    vars
}

/// How often the function mentions each symbol, and how often only to call it.
fn symbols(function: &Function) -> FxHashMap<Symbol, (usize, usize)> {
    let mut counts = FxHashMap::<Symbol, (usize, usize)>::default();
    let note = |expr: &Expr| {
        if let Expr::Symbol(symbol) = expr {
            counts.entry(symbol.clone()).or_default().0 += 1;
        }
    };
    Exprs(note).function(function);
    each_stmt(&function.body, &mut |stmt| {
        if let Stmt::Call(call) = stmt
            && let Expr::Symbol(symbol) = &call.callee
        {
            counts.entry(symbol.clone()).or_default().1 += 1;
        }
    });
    counts
}

impl Family {
    fn new(module: &Module, host: usize, internals: &[usize]) -> Family {
        let host = &module.functions[host];
        let owned: FxHashSet<VarId> = host.declared().into_iter().collect();
        let (mut captured, mut chained, mut uses) = (FxHashSet::default(), FxHashSet::default(), Vec::new());
        for function in internals.iter().map(|&position| &module.functions[position]) {
            let vars = mentioned(function, |var| owned.contains(&var));
            chained.extend((!vars.is_empty()).then(|| function.symbol.clone()));
            captured.extend(vars);
            uses.push((&function.symbol, symbols(function)));
        }
        while let Some((symbol, _)) =
            uses.iter().find(|(symbol, used)| !chained.contains(*symbol) && used.keys().any(|it| chained.contains(it)))
        {
            chained.insert((*symbol).clone());
        }

        let mut fixed = FxHashSet::default();
        each_stmt(&host.body, &mut |stmt| fixed.extend(stmt.declared().filter(|_| matches!(stmt, Stmt::Let(..)))));
        let tied = Ties::of([&host.body]).among(captured.iter().copied());
        let mut frame = Frame::default();
        let slot_type = |var| module.vars[var].scalar().filter(|_| fixed.contains(&var)).unwrap_or(Type::Ptr);
        let captured = BTreeSet::from_iter(captured).into_iter().map(|var| (var, frame.add(slot_type(var)))).collect();
        let counts = uses.into_iter().flat_map(|(_, used)| used).chain(symbols(host));
        let passed = counts.filter(|(symbol, (all, calls))| all > calls && chained.contains(symbol));
        let passed: BTreeSet<Symbol> = passed.map(|(symbol, _)| symbol).collect();
        let trampolines = passed.into_iter().map(|symbol| (symbol, frame.add(Type::Ptr))).collect();
        Family { frame, captured, fixed, tied, chained, trampolines }
    }

    fn publish(&self, module: &Module, frame: VarId, var: VarId) -> Option<Stmt> {
        let value = |var| if self.fixed.contains(&var) { module.get(var) } else { Place::Var(var).address() };
        self.captured.get(&var).map(|slot| slot.store(frame, value(var)))
    }

    fn convert_host(&self, module: &mut Module, position: usize) {
        let frame = self.frame.storage(module);
        let mut body = std::mem::take(&mut module.functions[position].body);
        Rewriter { family: self, frame, names: FxHashMap::default() }.block(&mut body);
        rewrite(&mut body, &mut |stmt, out| {
            let published = stmt.declared().and_then(|var| self.publish(module, frame, var));
            out.extend([stmt].into_iter().chain(published));
        });
        let mut start = vec![Stmt::Declare(frame)];
        start.extend(module.functions[position].params.iter().filter_map(|it| self.publish(module, frame, it.var())));
        let mut cleanup = Block::new();
        for (symbol, slot) in &self.trampolines {
            let made = module.scalar(Type::Ptr);
            let args = vec![Expr::Symbol(symbol.clone()), Place::Var(frame).address()];
            let make = Stmt::call("oxf_trampoline_new", args, Returned::Value(Type::Ptr, made.into()));
            start.extend([Stmt::Declare(made), make, slot.store(frame, module.get(made))]);
            cleanup.push(Stmt::call("oxf_trampoline_free", vec![module.get(made)], Returned::Nothing));
        }
        start.push(Stmt::Scope { body, cleanup });
        module.functions[position].body = start;
    }

    fn convert_internal(&self, module: &mut Module, position: usize) {
        if !self.chained.contains(&module.functions[position].symbol) {
            return;
        }
        let (chain, frame) = (module.scalar(Type::Ptr), module.reference());
        let mut start = vec![Stmt::Bind(frame, module.get(chain))];
        let mut names = FxHashMap::default();
        for var in mentioned(&module.functions[position], |var| self.captured.contains_key(&var)) {
            let held = self.captured[&var].load(frame);
            let name = match self.fixed.contains(&var) {
                true => frame::receive_value(module, var, held, &mut start),
                false => frame::receive_address(module, var, held, self.tied.contains(&var), &mut start),
            };
            names.insert(var, name);
        }
        let function = &mut module.functions[position];
        Rewriter { family: self, frame, names }.function(function);
        function.params.push(Param::Chain(chain));
        function.body.splice(..0, start);
    }
}

struct Rewriter<'a> {
    family: &'a Family,
    frame: VarId,
    names: FxHashMap<VarId, VarId>,
}

impl VisitMut for Rewriter<'_> {
    fn var(&mut self, var: &mut VarId) {
        *var = self.names.get(var).copied().unwrap_or(*var);
    }

    fn expr(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Symbol(symbol) if let Some(slot) = self.family.trampolines.get(symbol) => {
                *expr = slot.load(self.frame)
            }
            _ => self.walk_expr(expr),
        }
    }

    fn stmt(&mut self, stmt: &mut Stmt) {
        let callee = match stmt {
            Stmt::Call(call) if matches!(&call.callee, Expr::Symbol(it) if self.family.chained.contains(it)) => {
                Some(call.callee.clone())
            }
            _ => None,
        };
        self.walk_stmt(stmt);
        if let (Stmt::Call(call), Some(callee)) = (stmt, callee) {
            call.callee = callee;
            call.args.push(Arg::Chain(Place::Var(self.frame).address()));
        }
    }
}
