//! Gives each value of a loop's own integers a name that never changes. The code generator can then see which
//! subscripts are the same in all lanes, and which move along with them.

use oxfort_ir::visit::{Exprs, Visit, VisitMut, each_stmt};
use oxfort_ir::{Block, Case, Expr, Loop, Module, Op, Place, Stmt, Type, VarId};
use rustc_hash::FxHashMap;

use super::super::{Changes, cannot_fail};
use crate::analysis::Facts;
use crate::analysis::scalars::VarSet;

/// The most nodes in an expression that is repeated at each use.
const LARGEST_FORMULA: usize = 40;

type Known = FxHashMap<VarId, Expr>;

pub fn integers(module: &mut Module, facts: &Facts, counted: &mut Loop) {
    let changes = Changes::of(facts.with(&module.vars), counted);
    let mut own = VarSet::new();
    each_stmt(&counted.body, &mut |stmt| match *stmt {
        Stmt::Declare(var) if module.vars[var].scalar().is_some_and(Type::is_integer) => own.extend([var]),
        _ => {}
    });
    let mut escapes = Escapes(&mut own);
    escapes.block(&counted.body);
    Forwarder { module, facts, changes, own, indices: vec![counted.index] }.block(&mut counted.body, Known::default());
}

/// Removes the variables that are used other than as whole values.
struct Escapes<'a>(&'a mut VarSet);

impl Visit for Escapes<'_> {
    fn expr(&mut self, expr: &Expr) {
        if let Expr::Address(place) = expr {
            place.root().map(|var| self.0.remove(&var));
        }
        self.walk_expr(expr);
    }

    fn place(&mut self, place: &Place) {
        place.parent().and_then(Place::root).map(|var| self.0.remove(&var));
        self.walk_place(place);
    }
}

struct Substitute<'a>(&'a Known);

impl VisitMut for Substitute<'_> {
    fn expr(&mut self, expr: &mut Expr) {
        if let Some(value) = expr.as_var().and_then(|var| self.0.get(&var)).filter(|value| value.ty() == expr.ty()) {
            return *expr = value.clone();
        }
        self.walk_expr(expr);
        if let Expr::Op(op, ty, operands) = expr
            && operands.iter().any(|operand| operand.as_int().is_some())
        {
            *expr = match (*op, std::mem::take(operands)) {
                (op @ (Op::Convert | Op::ZeroExtend | Op::Bitcast), mut operands) => {
                    operands.swap_remove(0).cast(op, *ty)
                }
                (op, operands) => Expr::op(op, operands),
            };
        }
    }

    /// Inner blocks have values of their own.
    fn block(&mut self, _: &mut Block) {}
}

struct Forwarder<'a> {
    module: &'a mut Module,
    facts: &'a Facts,
    changes: Changes,
    /// The integers whose every change can be seen.
    own: VarSet,
    /// Of the enclosing loops.
    indices: Vec<VarId>,
}

/// Forgets the variables that statements may set.
fn forget(known: &mut Known, statements: &[Stmt]) {
    each_stmt(statements, &mut |stmt| match stmt {
        Stmt::Store(Place::Var(var), _) => drop(known.remove(var)),
        Stmt::Loop(inner) => drop(known.remove(&inner.index)),
        _ => {}
    });
}

impl Forwarder<'_> {
    /// Whether `value` is the same wherever it is evaluated in the rest of the block, and cheap.
    fn is_repeatable(&self, value: &Expr) -> bool {
        let (cx, mut nodes) = (self.facts.with(&self.module.vars), 0);
        Exprs(|_: &Expr| nodes += 1).expr(value);
        value.as_var().is_some_and(|var| self.indices.contains(&var))
            || (nodes <= LARGEST_FORMULA
                && self.changes.spare_all(cx, value, |_| false)
                && (nodes == 1 || cannot_fail(cx, value)))
    }

    fn fix(&mut self, value: Expr, out: &mut Block) -> Expr {
        if self.is_repeatable(&value) {
            return value;
        }
        let var = self.fresh(value.ty());
        out.push(Stmt::Let(var, value));
        self.module.get(var)
    }

    fn fresh(&mut self, ty: Type) -> VarId {
        let var = self.module.scalar(ty);
        self.changes.own.insert(var);
        var
    }

    fn block(&mut self, block: &mut Block, mut known: Known) {
        // What is known at a label: whatever no statement of the block changes.
        let mut steady = None;
        if block.iter().any(|stmt| matches!(stmt, Stmt::Label(_))) {
            forget(steady.insert(known.clone()), block);
        }
        for stmt in std::mem::take(block) {
            if let (Stmt::Label(_), Some(steady)) = (&stmt, &steady) {
                known.retain(|var, _| steady.contains_key(var) || !self.own.contains(var));
            }
            self.statement(stmt, &mut known, block);
        }
    }

    fn statement(&mut self, stmt: Stmt, known: &mut Known, out: &mut Block) {
        let mut stmt = self.choice(&stmt).unwrap_or(stmt);
        Substitute(known).stmt(&mut stmt);
        match stmt {
            Stmt::Let(var, ref value) if value.ty().is_integer() && self.is_repeatable(value) => {
                known.insert(var, value.clone());
            }
            Stmt::Store(Place::Var(var), value) if self.own.contains(&var) => {
                let value = self.fix(value, out);
                known.insert(var, value.clone());
                return out.push(Stmt::Store(var.into(), value));
            }
            Stmt::Loop(inner) => return self.inner(*inner, known, out),
            Stmt::Switch { value, cases, default } => {
                let value = self.fix(value, out);
                let chain =
                    cases.into_iter().rev().fold(default, |otherwise, case| vec![test(&value, case, otherwise)]);
                return chain.into_iter().for_each(|stmt| self.statement(stmt, known, out));
            }
            Stmt::Repeat(ref body) => forget(known, body),
            _ => {}
        }
        stmt.blocks_mut().for_each(|inner| self.block(inner, known.clone()));
        stmt.blocks().for_each(|inner| forget(known, inner));
        out.push(stmt);
    }

    /// A conditional that only sets one of the integers, as an assignment.
    fn choice(&self, stmt: &Stmt) -> Option<Stmt> {
        let Stmt::If { condition, then, otherwise } = stmt else { return None };
        let [then, otherwise] =
            [then, otherwise].map(|arm| Vec::from_iter(arm.iter().filter(|it| !matches!(it, Stmt::At(_)))));
        let (var, then, otherwise) = match (&then[..], &otherwise[..]) {
            ([Stmt::Store(Place::Var(var), a)], [Stmt::Store(Place::Var(other), b)]) if var == other => {
                (*var, a, b.clone())
            }
            ([Stmt::Store(Place::Var(var), a)], []) => (*var, a, Place::Var(*var).load(a.ty())),
            _ => return None,
        };
        let is_whole = self.own.contains(&var) && then.ty() == otherwise.ty();
        is_whole.then(|| Stmt::Store(var.into(), condition.clone().select(then.clone(), otherwise)))
    }

    /// The loop gets an index that has no value outside it.
    fn inner(&mut self, mut inner: Loop, known: &mut Known, out: &mut Block) {
        let (var, ty) = (inner.index, inner.first.ty());
        forget(known, &inner.body);
        known.remove(&var);
        let mut after = None;
        if self.own.contains(&var) {
            after = Some(self.fix(inner.first.clone() + inner.trips().convert(ty) * inner.step.clone(), out));
            inner.index = self.fresh(ty);
            inner.body.insert(0, Stmt::Store(var.into(), self.module.get(inner.index)));
            out.push(Stmt::Declare(inner.index));
        }
        self.indices.extend(after.as_ref().map(|_| inner.index));
        self.block(&mut inner.body, known.clone());
        self.indices.pop_if(|_| after.is_some());
        out.push(inner.into());
        out.extend(after.map(|value| Stmt::Store(var.into(), value)));
    }
}

/// One case of a switch on `value`.
fn test(value: &Expr, case: Case, otherwise: Block) -> Stmt {
    let ty = value.ty();
    let value = value.clone().convert(if ty == Type::Bool { Type::I8 } else { ty });
    let largest = value.ty().largest();
    let holds = |(low, high): (i128, i128)| {
        let [low, high] = [low.max(-largest - 1), high.min(largest)];
        let edge = |bound| Expr::int(value.ty(), bound);
        Expr::bool(low <= high) & value.clone().ge(edge(low)) & value.clone().le(edge(high))
    };
    Stmt::If {
        condition: case.ranges.into_iter().map(holds).fold(Expr::bool(false), |a, b| a | b),
        then: case.body,
        otherwise,
    }
}
