//! Lets each gang add up its atomic updates of an element, and make them as one. Cores that update the same cache lines
//! spend nearly all their time passing those around.
//!
//! The sums wait in a small table, by the element's address, until another element needs the entry or the gang ends.
//! Nothing can tell, as long as the region uses the data for nothing else.

use oxfort_ir::visit::{self, each_stmt, rewrite};
use oxfort_ir::{Accumulator, Atomic, Block, Expr, Loop, Module, Op, Order, Place, ReduceOp, Stmt, Type, VarId};
use oxfort_passes::analysis::{Facts, Nest};
use oxfort_passes::fix;

const MOST_ENTRIES: i64 = 8192;
/// An address and a sum.
const ENTRY_BYTES: u64 = 16;
/// The simple operations of a region beside which clearing and emptying one entry is nothing.
const WORK_FOR_AN_ENTRY: f64 = 100.0;

/// Updates that may share a table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Kind {
    op: ReduceOp,
    ty: Type,
    /// The scalar that they update, which needs no table; `None` for elements and components.
    scalar: Option<VarId>,
}

/// The kind of an update and what it combines with the target, if the order of such does not matter.
fn as_update(atomic: &Atomic) -> Option<(Kind, Expr)> {
    let Some(Expr::Op(op, ty @ (Type::I32 | Type::I64 | Type::F32 | Type::F64), operands)) = &atomic.update else {
        return None;
    };
    let side = operands.iter().position(|operand| operand.as_var() == Some(atomic.old))?;
    let term = operands.get(1 - side.min(1)).filter(|term| !term.mentions(|var| var == atomic.old))?.clone();
    let (op, term) = match op {
        Op::Add => (ReduceOp::Add, term),
        Op::Sub if side == 0 => (ReduceOp::Add, -term),
        Op::Min => (ReduceOp::Min, term),
        Op::Max => (ReduceOp::Max, term),
        Op::And => (ReduceOp::BitAnd, term),
        Op::Or => (ReduceOp::BitOr, term),
        Op::Xor => (ReduceOp::BitXor, term),
        _ => return None,
    };
    let scalar = if let Place::Var(var) = atomic.target { Some(var) } else { None };
    Some((Kind { op, ty: *ty, scalar }, term))
}

fn update_of(stmt: &Stmt, kind: Kind) -> Option<(&Atomic, Expr)> {
    let Stmt::Atomic(atomic) = stmt else { return None };
    as_update(atomic).filter(|update| update.0 == kind).map(|update| (&**atomic, update.1))
}

/// The kinds of updates in a region's body that can wait.
pub fn deferrable(module: &Module, facts: &Facts, body: &Block) -> Vec<Kind> {
    let mut kinds = Vec::new();
    each_stmt(body, &mut |stmt| {
        if let Stmt::Atomic(atomic) = stmt {
            kinds.extend(as_update(atomic).map(|it| it.0).filter(|kind| !kinds.contains(kind)));
        }
    });
    kinds.retain(|&kind| {
        // The region without them, but with what they read.
        let (mut rest, mut updates) = (body.clone(), Vec::new());
        rewrite(&mut rest, &mut |stmt, out| match update_of(&stmt, kind) {
            Some((atomic, term)) => {
                updates.push((atomic.target.clone(), atomic.old));
                let reads = [term, atomic.target.clone().address()].map(|it| it.clone().differs(it));
                out.extend(reads.map(|condition| Stmt::when(condition, Block::new())));
            }
            None => out.push(stmt),
        });
        let mentions = visit::mentions(&rest);
        let (cx, own) = (facts.with(&module.vars), oxfort_ir::declared_in(body));
        let nest = Nest::roughly(cx, &rest);
        let is_shared = |target: &Place| target.root().is_none_or(|var| !own.contains(&var));
        !nest.is_ordered
            && updates.iter().all(|(target, old)| {
                mentions.get(old) == Some(&1) && is_shared(target) && !nest.may_touch(cx, target, kind.ty)
            })
    });
    kinds
}

/// `work` is the region's estimate. Gives the scalars that now accumulate.
pub fn defer(
    module: &mut Module,
    kinds: &[Kind],
    body: &mut Block,
    work: Expr,
    before: &mut Block,
) -> Vec<Accumulator> {
    let mut accumulators = Vec::new();
    for &kind in kinds {
        match kind.scalar {
            Some(var) => accumulators.push(in_scalar(module, kind, var, body)),
            None => {
                let wanted = (work.clone() / Expr::number(Type::F64, WORK_FOR_AN_ENTRY))
                    .min(Expr::number(Type::F64, MOST_ENTRIES as f64));
                let bits = Expr::i64(63) - wanted.convert(Type::I64).max(Expr::i64(1)).unary(Op::LeadingZeros);
                let entries = fix(module, Expr::i64(1).binary(Op::ShiftLeft, bits), before);
                in_table(module, kind, entries, body);
            }
        }
    }
    accumulators
}

fn update(module: &mut Module, kind: Kind, target: Place, term: Expr) -> Block {
    let old = module.scalar(kind.ty);
    let update = Some(kind.op.combine(module.get(old), term));
    vec![Stmt::Declare(old), Stmt::Atomic(Box::new(Atomic { target, old, update }))]
}

fn in_scalar(module: &mut Module, kind: Kind, target: VarId, body: &mut Block) -> Accumulator {
    let sum = module.scalar(kind.ty);
    rewrite(body, &mut |stmt, out| match update_of(&stmt, kind) {
        Some((_, term)) => out.push(Stmt::Store(sum.into(), kind.op.combine(module.get(sum), term))),
        None => out.push(stmt),
    });
    let identity = kind.op.identity(kind.ty);
    body.splice(..0, [Stmt::Declare(sum), Stmt::Store(sum.into(), identity.clone())]);
    // An optional argument that is absent gets no update.
    body.push(Stmt::when(module.get(sum).differs(identity), update(module, kind, target.into(), module.get(sum))));
    Accumulator { op: kind.op, var: sum }
}

fn in_table(module: &mut Module, kind: Kind, entries: Expr, body: &mut Block) {
    let table = module.bytes(MOST_ENTRIES as u64 * ENTRY_BYTES, ENTRY_BYTES);
    let entry = |number: Expr| {
        [0, 8].map(|offset| Place::Var(table).nth(number.clone(), Expr::size(ENTRY_BYTES)).field(offset))
    };
    let empty = |module: &mut Module, [address, sum]: [Place; 2]| {
        let address = address.load(Type::I64);
        let target = address.clone().convert(Type::Ptr).deref();
        Stmt::when(address.differs(Expr::i64(0)), update(module, kind, target, sum.load(kind.ty)))
    };
    rewrite(body, &mut |stmt, out| {
        let Some((atomic, term)) = update_of(&stmt, kind) else { return out.push(stmt) };
        let [term, wanted] = [term, atomic.target.clone().address().convert(Type::I64)].map(|it| fix(module, it, out));
        let element = wanted.clone().binary(Op::ShiftRight, Expr::i64(kind.ty.size().ilog2().into()));
        let [address, sum] = entry(fix(module, element & (entries.clone() - Expr::i64(1)), out));
        out.push(Stmt::If {
            condition: address.clone().load(Type::I64).equals(wanted.clone()),
            then: vec![Stmt::Store(sum.clone(), kind.op.combine(sum.clone().load(kind.ty), term.clone()))],
            otherwise: vec![
                empty(module, [address.clone(), sum.clone()]),
                Stmt::Store(address, wanted),
                Stmt::Store(sum, term),
            ],
        });
    });
    let clear =
        Stmt::Fill { to: table.into(), byte: Expr::zero(Type::I8), bytes: entries.clone() * Expr::size(ENTRY_BYTES) };
    body.splice(..0, [Stmt::Declare(table), clear]);
    let number = module.scalar(Type::I64);
    let each = vec![empty(module, entry(module.get(number)))];
    body.extend([Stmt::Declare(number), Loop::counting(number, entries, Order::Cold, each).into()]);
}
