//! Gives the device its own copy of each routine, and of each function and global that device code refers to.

use oxfort_ir::acc::Level;
use oxfort_ir::visit::{Rename, Vars, Visit, VisitMut, rewrite};
use oxfort_ir::{
    Block, Content, Expr, Function, Global, Linkage, Location, Module, Op, Side, Space, Stmt, Storage, Symbol, Type,
    Var, VarId,
};
use oxfort_passes::analysis::Facts;
use oxfort_passes::analysis::scalars::VarSet;
use oxfort_passes::duplicate;
use oxfort_source::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

use super::image::Image;
use super::levels::Levels;
use super::library;
use super::team::{self, Ids, Team};

pub fn on_device(symbol: &str) -> Symbol {
    format!("{symbol}.device").into()
}

/// The functions from `first_kernel` on are kernels.
pub fn copy_to_device(
    module: &mut Module,
    facts: &Facts,
    first_kernel: usize,
    image: &mut Image,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let functions =
        module.functions[..first_kernel].iter().enumerate().map(|(at, it)| (it.symbol.clone(), at)).collect();
    let globals = module.globals.iter().enumerate().map(|(at, it)| (it.symbol.clone(), at)).collect();
    let shared = shared_statics(module, first_kernel);
    let (copied, statics) = Default::default();
    let mut copier = Copier { facts, functions, globals, shared, copied, statics, diagnostics };
    let is_exported = |it: &&Function| it.routine.is_some() && it.linkage == Linkage::Public;
    let exported = module.functions[..first_kernel].iter().filter(is_exported).map(|it| it.symbol.clone());
    for symbol in Vec::from_iter(exported) {
        copier.copy(module, &symbol);
    }
    let defined = module.resident.iter().filter(|symbol| copier.globals.contains_key(*symbol)).cloned();
    for symbol in &Vec::from_iter(defined) {
        copier.copy(module, symbol);
        image.variables.push((symbol.clone(), module.globals[copier.globals[symbol]].size));
    }
    let mut next = first_kernel;
    while next < module.functions.len() {
        let mut function = module.functions[next].clone();
        let own = VarSet::from_iter(function.declared());
        Relinker { module, copier: &mut copier, own, at: Location::default() }.function(&mut function);
        module.functions[next] = function;
        next += 1;
    }
}

/// The static storage that more than one of the host's functions names, as a host and its internal procedure may.
pub fn shared_statics(module: &Module, first_kernel: usize) -> FxHashSet<Symbol> {
    let (mut users, mut shared) = (FxHashMap::default(), FxHashSet::default());
    for (position, function) in module.functions[..first_kernel].iter().enumerate() {
        let mut note = Vars(|var| {
            if let Storage::Static(symbol, _) = &module.vars[var].storage
                && *users.entry(symbol).or_insert(position) != position
            {
                shared.insert(symbol.clone());
            }
        });
        note.function(function);
    }
    shared
}

struct Copier<'a> {
    facts: &'a Facts,
    /// The positions of the host's.
    functions: FxHashMap<Symbol, usize>,
    globals: FxHashMap<Symbol, usize>,
    shared: FxHashSet<Symbol>,
    copied: FxHashSet<Symbol>,
    statics: FxHashMap<VarId, VarId>,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl Copier<'_> {
    /// What the module does not define, another object must.
    fn copy(&mut self, module: &mut Module, symbol: &Symbol) -> Symbol {
        if self.copied.insert(symbol.clone()) {
            if let Some(&position) = self.functions.get(symbol) {
                self.function(module, position);
            } else if let Some(&position) = self.globals.get(symbol) {
                let mut global =
                    Global { symbol: on_device(symbol), space: Space::Device, ..module.globals[position].clone() };
                // The host's addresses mean nothing there.
                global.pieces.retain(|piece| matches!(piece.content, Content::Bytes(_)));
                if !module.resident.contains(symbol) {
                    global.linkage = Linkage::Private;
                }
                module.globals.push(global);
            }
        }
        on_device(symbol)
    }

    fn function(&mut self, module: &mut Module, position: usize) {
        let original = module.functions[position].clone();
        let params: FxHashMap<_, _> =
            original.params.iter().map(|it| (it.var(), module.vars.push(module.vars[it.var()].clone()))).collect();
        // The result is read after the body, which declares it.
        let mut body = original.body.clone();
        body.extend(original.result.place().map(|place| Stmt::Store(place.clone(), Expr::null())));
        let mut function = Function {
            symbol: on_device(&original.symbol),
            side: Side::Device,
            body: duplicate(module, &body),
            ..original
        };
        if let oxfort_ir::Returned::Value(_, place) | oxfort_ir::Returned::Record(_, place) = &mut function.result
            && let Some(Stmt::Store(renamed, _)) = function.body.pop()
        {
            *place = renamed;
        }
        Rename(|var| params.get(&var).copied().unwrap_or(var)).function(&mut function);
        function.params.iter_mut().for_each(|param| *param.var_mut() = params[&param.var()]);
        if function.routine.is_none() {
            function.linkage = Linkage::Private;
        }
        function.host = None;
        rewrite(&mut function.body, &mut |stmt, out| match stmt {
            Stmt::Data(data) => out.push(Stmt::Scope { body: data.body, cleanup: Block::new() }),
            Stmt::Compute(region) => {
                let message = "a procedure that runs on the device cannot hold a compute construct";
                self.diagnostics.push(Diagnostic::error(region.at.span, message));
            }
            other => out.push(other),
        });

        let team = match function.routine {
            Some(Level::Gang | Level::Worker) => Team::Block,
            Some(Level::Vector) => Team::Warp,
            _ => Team::Thread,
        };
        if function.routine.is_none() {
            function.routine = Some(Level::Seq);
            oxfort_ir::visit::each_stmt_mut(&mut function.body, &mut |stmt| {
                if let Stmt::Loop(counted) = stmt {
                    counted.directive = None;
                }
            });
        }
        Levels { cx: self.facts.with(&module.vars), routines: &module.routines, may_merge: false, shares_arrays: true }
            .assign(&mut function.body, team);
        let ids = Ids::new(module, [false; 3]);
        team::run_as(module, self.facts, &mut function, ids, team, false);
        module.functions.push(function);
    }
}

/// Makes device code refer to the device's copies, and reports what has none.
struct Relinker<'a, 'b> {
    module: &'a mut Module,
    copier: &'a mut Copier<'b>,
    own: VarSet,
    at: Location,
}

impl Relinker<'_, '_> {
    fn refuse(&mut self, error: String, help: &str) {
        let error = Diagnostic::error(self.at.span, error);
        if !self.copier.diagnostics.iter().any(|known| (known.span, &known.message) == (error.span, &error.message)) {
            self.copier.diagnostics.push(if help.is_empty() { error } else { error.with_help(help) });
        }
    }

    fn global(&self, symbol: &Symbol) -> Option<&Global> {
        self.copier.globals.get(symbol).map(|&position| &self.module.globals[position])
    }

    /// The table of a type holds addresses of the host's procedures.
    fn is_table(&self, expr: &Expr) -> bool {
        matches!(expr, Expr::Symbol(it) if self.global(it).is_some_and(|it| it.constant && it.linkage == Linkage::Merged))
    }
}

impl VisitMut for Relinker<'_, '_> {
    fn var(&mut self, var: &mut VarId) {
        let entry = self.module.vars[*var].clone();
        let Storage::Static(symbol, offset) = &entry.storage else {
            if !self.own.contains(var) {
                let error = format!("a procedure that runs on the device cannot use `{}` of its host", entry.name);
                self.refuse(error, "pass it as an argument");
            }
            return;
        };
        if !self.module.resident.contains(symbol)
            && self.global(symbol).is_none_or(|it| {
                !it.constant && (it.linkage != Linkage::Private || self.copier.shared.contains(symbol))
            })
        {
            let error =
                format!("`{}` is used in a procedure that runs on the device, but has no copy there", entry.name);
            self.refuse(error, &format!("add `!$acc declare create({})` where it is declared", entry.name));
        }
        let storage = Storage::Static(self.copier.copy(self.module, symbol), *offset);
        *var = *self.copier.statics.entry(*var).or_insert_with(|| self.module.vars.push(Var { storage, ..entry }));
    }

    fn expr(&mut self, expr: &mut Expr) {
        if matches!(expr.ty().part(), Type::F80 | Type::F128) {
            self.refuse("a GPU has no reals of kind 10 or 16".into(), "");
        }
        match expr {
            Expr::Op(Op::Eq | Op::Ne, _, operands) if operands.iter().any(|operand| self.is_table(operand)) => {
                self.refuse("device code cannot test an object's dynamic type".into(), "");
            }
            Expr::Symbol(symbol) if self.global(symbol).is_some_and(|it| it.space != Space::Host) => {}
            Expr::Symbol(symbol) if self.copier.globals.contains_key(symbol) => {
                *symbol = self.copier.copy(self.module, symbol)
            }
            // Shared memory of the functions that were copied since.
            Expr::Symbol(symbol) if symbol.contains(".device.") => {}
            Expr::Symbol(_) => self.refuse("device code cannot pass a procedure or point to one".into(), ""),
            _ => self.walk_expr(expr),
        }
    }

    fn stmt(&mut self, stmt: &mut Stmt) {
        match stmt {
            Stmt::At(at) => self.at = at.clone(),
            // The branch for large matrices, which calls the host's library.
            Stmt::If { condition, then, .. } if library::is_host_shortcut(then) => {
                (*condition, *then) = (Expr::bool(false), Block::new());
                self.walk_stmt(stmt);
            }
            Stmt::Call(call) => {
                let callee = std::mem::replace(&mut call.callee, Expr::null());
                let Expr::Symbol(mut symbol) = callee else {
                    return self.refuse(
                        "device code cannot call through a pointer, a dummy procedure or a binding".into(),
                        "",
                    );
                };
                symbol = self.module.bound.get(&symbol).cloned().unwrap_or(symbol);
                if self.copier.functions.contains_key(&symbol) || !library::is_built_in(&symbol) {
                    symbol = self.copier.copy(self.module, &symbol);
                } else if let Err(what) = library::check(&symbol, &call.args) {
                    self.refuse(format!("{what} cannot run on a device"), "");
                }
                self.walk_stmt(stmt);
                if let Stmt::Call(call) = stmt {
                    call.callee = Expr::Symbol(symbol);
                }
            }
            _ => self.walk_stmt(stmt),
        }
    }
}
