//! Inlines all the calls in a loop, or none. Dummy arguments are replaced by their actual ones, so that subscripts and
//! strides can be seen.

use std::rc::Rc;

use oxfort_ir::visit::{self, Vars, Visit, VisitMut, any_stmt, each_stmt, each_stmt_mut, rewrite};
use oxfort_ir::{
    Alias, Arg, Block, Call, Expr, Function, Loop, Module, Order, Param, Place, Returned, Stmt, Storage, Symbol, Var,
    VarId,
};
use rustc_hash::FxHashMap;

use super::{is_plain, sweep};
use crate::duplicate;

/// The most statements in a body once its calls are inlined, for a vector loop and for one that only might become one.
const LARGEST: usize = 2000;
const LARGEST_SERIAL: usize = 100;
const DEEPEST_CALL: usize = 16;

/// Whether it is storage that the compiler made, such as a descriptor for a call.
pub fn is_made(var: &Var) -> bool {
    var.name.is_empty() && var.storage == Storage::Automatic
}

pub struct Inliner {
    positions: FxHashMap<Symbol, usize>,
    /// The functions with no calls left. `None` for one that cannot be had so, or that is being worked on.
    flat: FxHashMap<Symbol, Option<Rc<Function>>>,
    depth: usize,
}

impl Inliner {
    pub fn new(module: &Module) -> Inliner {
        let positions = module.functions.iter().zip(0..).map(|(it, position)| (it.symbol.clone(), position)).collect();
        Inliner { positions, flat: FxHashMap::default(), depth: 0 }
    }

    pub fn within_loops(&mut self, module: &mut Module, position: usize, is_candidate: impl Fn(&Loop) -> bool) {
        let mut has_call = |stmt: &Stmt| matches!(stmt, Stmt::Call(_));
        if !any_stmt(&module.functions[position].body, &mut has_call) {
            return;
        }
        let mut body = module.functions[position].body.clone();
        each_stmt_mut(&mut body, &mut |stmt| {
            if let Stmt::Loop(counted) = stmt
                && any_stmt(&counted.body, &mut has_call)
                && is_candidate(counted)
                && let Some(body) = self.flatten(module, &counted.body, counted.order != Order::Vector)
            {
                counted.body = body;
                sweep::unread(&mut counted.body);
            }
        });
        module.functions[position].body = body;
    }

    /// In serial code only functions of scalars are taken: LLVM knows more of the aliasing of arrays if it inlines them.
    fn flatten(&mut self, module: &mut Module, block: &Block, is_serial: bool) -> Option<Block> {
        let (mut callees, mut statements) = (Vec::new(), size(block));
        let is_stuck = any_stmt(block, &mut |stmt| {
            let Stmt::Call(call) = stmt else { return !is_plain(&module.vars, stmt) };
            let Some(callee) = self.callee(module, call) else { return true };
            let takes_scalars = callee.params.iter().all(|param| module.vars[param.var()].scalar().is_some());
            statements += size(&callee.body);
            callees.push(callee);
            statements > if is_serial { LARGEST_SERIAL } else { LARGEST } || (is_serial && !takes_scalars)
        });
        let (mut block, mut callees) = ((!is_stuck).then(|| block.clone())?, callees.into_iter());
        rewrite(&mut block, &mut |stmt, out| match stmt {
            Stmt::Call(call) => expand(module, &callees.next().expect("each call has been looked at"), *call, out),
            other => out.push(other),
        });
        Some(block)
    }

    fn callee(&mut self, module: &mut Module, call: &Call) -> Option<Rc<Function>> {
        let Expr::Symbol(symbol) = &call.callee else { return None };
        let position = *self.positions.get(symbol).filter(|_| self.depth < DEEPEST_CALL)?;
        if !self.flat.contains_key(symbol) {
            self.flat.insert(symbol.clone(), None);
            let mut function =
                (size(&module.functions[position].body) <= LARGEST).then(|| module.functions[position].clone())?;
            self.depth += 1;
            let body = self.flatten(module, &function.body, false);
            self.depth -= 1;
            function.body = body?;
            self.flat.insert(symbol.clone(), Some(Rc::new(function)));
        }
        self.flat[symbol].clone().filter(|callee| suits(module, callee, call))
    }
}

fn size(block: &Block) -> usize {
    let mut statements = 0;
    each_stmt(block, &mut |stmt| statements += usize::from(!matches!(stmt, Stmt::At(_) | Stmt::Declare(_))));
    statements
}

/// A call through an implicit interface may not.
fn suits(module: &Module, callee: &Function, call: &Call) -> bool {
    let fits = |(param, arg): (&Param, &Arg)| match (param, arg) {
        (Param::Value(var), Arg::Value(value)) => module.vars[*var].scalar() == Some(value.ty()),
        (Param::Reference(var), Arg::Value(value)) => {
            value.ty() == oxfort_ir::Type::Ptr && module.vars[*var].alias < Alias::Shared
        }
        _ => false,
    };
    let results_agree = match (&callee.result, &call.result) {
        (Returned::Value(a, _), Returned::Value(b, _)) => a == b,
        (a, b) => *a == Returned::Nothing && a == b,
    };
    results_agree && callee.params.len() == call.args.len() && callee.params.iter().zip(&call.args).all(fits)
}

fn expand(module: &mut Module, callee: &Function, call: Call, out: &mut Block) {
    let mut block = Block::new();
    for (param, arg) in callee.params.iter().zip(call.args) {
        match (param, arg) {
            (Param::Value(var), Arg::Value(value)) => {
                block.extend([Stmt::Declare(*var), Stmt::Store((*var).into(), value)])
            }
            (param, Arg::Value(address)) => block.push(Stmt::Bind(param.var(), address)),
            _ => unreachable!("the call suits the function"),
        }
    }
    block.extend(callee.body.iter().cloned());
    if let (Returned::Value(ty, from), Returned::Value(_, to)) = (&callee.result, call.result) {
        block.push(Stmt::Store(to, from.clone().load(*ty)));
    }
    let mut block = duplicate(module, &block);
    let mut fields = FxHashMap::default();
    for stmt in &block[..block.len().min(2 * callee.params.len())] {
        if let Stmt::Bind(param, Expr::Address(place)) = stmt
            && let Place::Var(descriptor) = **place
            && is_made(&module.vars[descriptor])
            && is_only_read(&block, *param)
        {
            fields.extend(
                open(module, descriptor, out)
                    .into_iter()
                    .map(|(offset, value)| (Place::Var(*param).field(offset), value)),
            );
        }
    }
    Fields(fields).block(&mut block);
    dissolve_bindings(module, &mut block);
    sweep::unread(&mut block);
    out.push(Stmt::Scope { body: block, cleanup: Block::new() });
}

/// Whether `block` does nothing with `var` but bind it and load its fields.
fn is_only_read(block: &Block, var: VarId) -> bool {
    struct Others(VarId, usize);

    impl Visit for Others {
        fn var(&mut self, var: &VarId) {
            self.1 += usize::from(*var == self.0);
        }

        fn expr(&mut self, expr: &Expr) {
            if !matches!(expr, Expr::Load(_, place) if matches!(&**place, Place::Field(whole, _) if **whole == Place::Var(self.0)))
            {
                self.walk_expr(expr);
            }
        }
    }
    let mut others = Others(var, 0);
    others.block(block);
    others.1 == 1
}

/// The values of the fields of a descriptor that the end of `out` declares and fills in. None if it does anything else to it.
fn open(module: &mut Module, descriptor: VarId, out: &mut Block) -> Vec<(u64, Expr)> {
    let Some(start) = out.iter().rposition(|stmt| *stmt == Stmt::Declare(descriptor)) else { return Vec::new() };
    let field = |stmt: &Stmt| match stmt {
        Stmt::Store(Place::Field(whole, offset), value)
            if **whole == Place::Var(descriptor) && value.ty().size() == 8 =>
        {
            Some(*offset)
        }
        _ => None,
    };
    let mut mentions = 0;
    out[start + 1..].iter().for_each(|stmt| Vars(|var| mentions += usize::from(var == descriptor)).stmt(stmt));
    let has_label = out[start..].iter().any(|stmt| matches!(stmt, Stmt::Label(_)));
    if has_label || mentions != out[start..].iter().filter_map(field).count() {
        return Vec::new();
    }
    let mut fields = Vec::new();
    for mut stmt in out.split_off(start) {
        if let (Some(offset), Stmt::Store(_, value)) = (field(&stmt), &mut stmt) {
            Fixer { module, out }.expr(value);
            fields.push((offset, value.clone()));
        }
        out.push(stmt);
    }
    fields
}

struct Fields(FxHashMap<Place, Expr>);

impl VisitMut for Fields {
    fn expr(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Load(ty, place) if let Some(value) = self.0.get(place).filter(|value| value.ty() == *ty) => {
                *expr = value.clone()
            }
            _ => self.walk_expr(expr),
        }
    }
}

/// Evaluates a value, or the subscripts of an address, at the end of `out`.
struct Fixer<'a> {
    module: &'a mut Module,
    out: &'a mut Block,
}

impl VisitMut for Fixer<'_> {
    fn expr(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Int(..) | Expr::Real(..) | Expr::Symbol(_) | Expr::Address(_) => self.walk_expr(expr),
            _ => {
                let var = self.module.scalar(expr.ty());
                self.out.push(Stmt::Let(var, std::mem::replace(expr, self.module.get(var))));
            }
        }
    }
}

/// Replaces each name that is bound to a place by that place.
fn dissolve_bindings(module: &mut Module, block: &mut Block) {
    let mut names = Names { module, places: FxHashMap::default() };
    names.block(block);
    let mentions = visit::mentions(block);
    rewrite(block, &mut |stmt, out| {
        out.extend((!matches!(stmt, Stmt::Bind(var, _) if mentions[&var] == 1)).then_some(stmt))
    });
}

struct Names<'a> {
    module: &'a mut Module,
    places: FxHashMap<VarId, Place>,
}

impl VisitMut for Names<'_> {
    fn place(&mut self, place: &mut Place) {
        match place {
            Place::Var(var) if let Some(named) = self.places.get(var) => *place = named.clone(),
            _ => self.walk_place(place),
        }
        // The start of a field is spelt in one way.
        if let Place::Field(whole, offset) = place
            && matches!(**whole, Place::Field(..))
        {
            *place = (**whole).clone().field(*offset);
        }
    }

    fn block(&mut self, block: &mut Block) {
        for mut stmt in std::mem::take(block) {
            self.stmt(&mut stmt);
            if let Stmt::Bind(var, Expr::Address(place)) = &mut stmt {
                let vars = &self.module.vars;
                let is_same_kind =
                    !matches!(**place, Place::Var(actual) if vars[actual].scalar() != vars[*var].scalar());
                if is_same_kind && vars[*var].alias < Alias::Shared {
                    Fixer { module: self.module, out: block }.place(place);
                    self.places.insert(*var, (**place).clone());
                }
            }
            block.push(stmt);
        }
    }
}
