//! Moves out of loops what they read from descriptors and dummy arguments, and their temporaries.
//!
//! LLVM leaves a load where it is if the loop makes it only under a condition, and the loop is then not vectorised.
//! It also has far less to do once each bound is read once.

use oxfort_ir::visit::{Exprs, Visit, VisitMut};
use oxfort_ir::{Block, Expr, Loop, Module, Order, Place, Stmt, Storage, Type, Var, VarId, VarType};
use rustc_hash::FxHashMap;

use super::{Changes, lanes};
use crate::analysis::Facts;

/// More values than this would only be spilt.
const MOST_VALUES: usize = 400;

pub fn invariants(module: &mut Module, facts: &Facts) {
    module.change_bodies(|module, _, mut body| {
        loads(module, facts, &mut body);
        lanes::bound_temporaries(module, facts, &mut body);
        oxfort_ir::visit::rewrite(&mut body, &mut |stmt, out| match stmt {
            Stmt::Loop(counted) => temporaries(module, facts, *counted, out),
            other => out.push(other),
        });
        body
    });
}

fn loads(module: &mut Module, facts: &Facts, block: &mut Block) {
    for mut stmt in std::mem::take(block) {
        if let Stmt::Loop(counted) = &mut stmt {
            let changes = Changes::of(facts.with(&module.vars), counted);
            // Values would have to be saved around such calls, and loading them again is as cheap.
            if !changes.nest.is_ordered || counted.order != Order::Sequential {
                let mut tests_types = false;
                Exprs(|expr: &Expr| tests_types |= matches!(expr, Expr::Symbol(_))).block(&counted.body);
                Hoister { module, facts, changes, tests_types, names: FxHashMap::default(), out: block }
                    .block(&mut counted.body);
            }
        }
        stmt.blocks_mut().for_each(|inner| loads(module, facts, inner));
        block.push(stmt);
    }
}

struct Hoister<'a> {
    module: &'a mut Module,
    facts: &'a Facts,
    changes: Changes,
    /// The loop may find out that a polymorphic object has more components than were known before it.
    tests_types: bool,
    /// For each load that has been looked at, the variable that has its value. `None` as a type means its data.
    names: FxHashMap<(Place, Option<Type>), Option<VarId>>,
    out: &'a mut Block,
}

impl Hoister<'_> {
    /// Whether reading `place` cannot fail, and saves more than a register's move.
    fn is_readable(&self, place: &Place, ty: Type) -> bool {
        let (var, offset) = match place {
            Place::Field(whole, offset) if let Place::Var(var) = **whole => (&self.module.vars[var], *offset),
            Place::Var(var) => (&self.module.vars[*var], 0),
            _ => return false,
        };
        let exists = match var.storage {
            Storage::Automatic => var.scalar().is_none(),
            Storage::Static(..) => true,
            Storage::Reference => !var.optional && !var.name.is_empty(),
        };
        let is_component = matches!(place, Place::Field(..)) && !self.tests_types;
        exists && var.layout().map_or(is_component, |(size, _)| offset.saturating_add(ty.size()) <= size)
    }

    /// The variable for the value at `place`, or with no type for the data whose address is there.
    fn name(&mut self, place: &Place, ty: Option<Type>) -> Option<VarId> {
        let loaded = ty.unwrap_or(Type::Ptr);
        if !self.is_readable(place, loaded) {
            return None;
        }
        if let Some(known) = self.names.get(&(place.clone(), ty)) {
            return *known;
        }
        let stays =
            self.names.len() < MOST_VALUES && self.changes.spares(self.facts.with(&self.module.vars), place, loaded);
        let name = stays.then(|| {
            let Some(ty) = ty else {
                let alias = self.module.vars[place.root().expect("it is part of a variable")].alias;
                let var = self.module.vars.push(Var { alias, ..Var::new("", VarType::Unsized, Storage::Reference) });
                self.out.push(Stmt::Bind(var, place.clone().owned().address()));
                return var;
            };
            let var = self.module.scalar(ty);
            self.out.push(Stmt::Let(var, place.clone().load(ty)));
            var
        });
        self.names.insert((place.clone(), ty), name);
        name
    }
}

impl VisitMut for Hoister<'_> {
    fn expr(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Load(ty, place) if let Some(var) = self.name(place, Some(*ty)) => **place = var.into(),
            _ => self.walk_expr(expr),
        }
    }

    fn place(&mut self, place: &mut Place) {
        match place {
            Place::Owned(holder) if let Some(var) = self.name(holder, None) => *place = var.into(),
            _ => self.walk_place(place),
        }
    }
}

/// A temporary of one size in every iteration is allocated once. The iterations then take turns with it.
fn temporaries(module: &Module, facts: &Facts, mut counted: Loop, out: &mut Block) {
    let is_dynamic = |stmt: &Stmt| matches!(stmt, Stmt::Temporary(_, bytes) if bytes.as_int().is_none());
    let leading = counted.body.iter().take_while(|it| it.is_quiet() || matches!(it, Stmt::Store(..)));
    let leading = leading.count();
    if !counted.body[..leading].iter().any(is_dynamic) {
        return out.push(counted.into());
    }
    let cx = facts.with(&module.vars);
    let changes = Changes::of(cx, &counted);
    let runs = counted.trips().gt(Expr::i64(0));
    let is_steady = |stmt: &mut Stmt| {
        is_dynamic(stmt) && matches!(stmt, Stmt::Temporary(_, bytes) if changes.spare_all(cx, bytes, |_| false))
    };
    let mut body: Block = counted.body.extract_if(..leading, is_steady).collect();
    for stmt in &mut body {
        if let Stmt::Temporary(_, bytes) = stmt {
            *bytes = runs.clone().select(bytes.clone(), Expr::i64(0));
            counted.order = Order::Sequential;
        }
    }
    body.push(counted.into());
    out.push(Stmt::Scope { body, cleanup: Block::new() });
}
