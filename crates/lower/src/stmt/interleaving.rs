//! Whether the iterations of DO CONCURRENT can run at the same time.
//!
//! The standard promises only that they can run in any order. They may share a work array, or an element of one, if each
//! defines it before it uses it (11.1.7.5).

use oxfort_sema::tree::{
    self, Attrs, BinaryOp, EachExpr, EachStmt, Expr, ExprKind, Intent, Locality, Object, Part, Program, StmtKind,
    Subscript, SymbolId, Visitor,
};

use super::concurrent::concurrent_parts;
use crate::element::number_type;
use crate::overlap;

/// Given copies of its scalars and reductions.
pub fn is_interleavable(program: &Program, construct: &tree::Do) -> bool {
    let (header, locality) = concurrent_parts(construct);
    let own = Vec::from_iter(locality.iter().filter(|(_, kind)| *kind != Locality::Shared).map(|(symbol, _)| *symbol));
    header.indices.iter().all(|control| writes_own_elements(program, construct, control.variable, &own))
}

pub(super) fn mentions(expr: &Expr, symbol: SymbolId) -> bool {
    expr.any(|part| part.base_symbol() == Some(symbol))
}

/// Whether no iteration reads back what one with another value of `index` may write too.
pub(super) fn writes_own_elements(
    program: &Program,
    construct: &tree::Do,
    index: SymbolId,
    locals: &[SymbolId],
) -> bool {
    let (locality, body) = (concurrent_parts(construct).1, &construct.body);
    let is_common_total = |(symbol, kind): &(SymbolId, Locality)| {
        matches!(kind, Locality::Reduce(_)) && !program.object(*symbol).array.is_scalar() && !locals.contains(symbol)
    };
    let (mut own, mut locals, mut varying) = (!locality.iter().any(is_common_total), locals.to_vec(), vec![index]);
    let (has_calls, mut assigned, mut doubtful) = (has_calls(body), Vec::<Expr>::new(), Vec::new());
    // The pointers that have been given a target of the iteration's own.
    let mut aimed = Vec::new();
    let is_hidden = |variable: &Expr| !has_calls || overlap::is_private(program, variable);
    // Each iteration gets a copy of such a scalar.
    let is_scalar = |it: &Expr| it.as_symbol().is_some() && it.is_scalar() && number_type(it.ty).is_some();
    let is_copied =
        |it: &Expr| is_scalar(it) && !program.is_allocatable(it) && overlap::has_one_name(program, it) && is_hidden(it);
    EachStmt(|stmt: &tree::Stmt| {
        let varies = |expr: &Expr| varying.iter().any(|&symbol| mentions(expr, symbol));
        let is_listed = |base| locals.contains(&base) || locality.iter().any(|it| it.0 == base);
        let is_own_holder = |it: &Expr| is_chosen_by(parts(it), index) || it.base_symbol().is_some_and(is_listed);
        // An iteration's own pointer may lead to what others use too.
        let is_own = |it: &Expr| match beyond_pointers(program, it) {
            None => is_own_holder(it),
            Some(rest) => {
                let is_promised = |base| locality.contains(&(base, Locality::Shared)) || aimed.contains(&base);
                is_chosen_by(rest, index) || it.base_symbol().is_some_and(is_promised)
            }
        };
        match &stmt.kind {
            StmtKind::Assign { target, value } => {
                if !is_own(target) && !is_copied(target) {
                    own &= varies(target) && !is_scalar(target);
                    // An element that is read before it is defined belongs to one iteration.
                    doubtful.extend((!value.any(|part| part == target)).then(|| target.clone()));
                }
                varying.extend(target.as_symbol().filter(|_| is_scalar(target) && varies(value)));
                assigned.push(target.clone());
            }
            StmtKind::Call(call) => {
                for (dummy, arg) in written_arguments(program, call) {
                    let may_be_absent = program.declaration(arg).is_some_and(|it| it.has(Attrs::OPTIONAL));
                    let is_defined = || (dummy.intent == Some(Intent::Out) && !may_be_absent) || assigned.contains(arg);
                    own &= is_own(arg) || (is_copied(arg) && is_defined());
                }
            }
            StmtKind::Associate { names, .. } => {
                let parts = Vec::from_iter(names.iter().filter(|(_, selector)| is_own(selector)).map(|it| it.0));
                locals.extend(parts);
            }
            StmtKind::Block { scope, .. } => locals.extend(&program[*scope].variables),
            StmtKind::PointerAssign(assignment) => {
                let (pointer, is_aimed) = (assignment.pointer.as_symbol(), is_own(&assignment.target));
                own &=
                    is_own_holder(&assignment.pointer) && (is_aimed || pointer.is_none_or(|it| !aimed.contains(&it)));
                aimed.extend(pointer.filter(|_| is_aimed));
            }
            StmtKind::Allocate(allocate) => own &= allocate.items.iter().all(|it| is_own_holder(&it.object)),
            StmtKind::Intrinsic(_) | StmtKind::Io(_) => own = false,
            _ => {}
        }
    })
    .stmts(body);
    let is_doubtful =
        |it: &Expr| it.base_symbol().is_some() && doubtful.iter().any(|other| overlap::may_share(program, it, other));
    let mut uses = 0;
    EachExpr(|expr: &Expr| uses += usize::from(is_doubtful(expr))).stmts(body);
    own && doubtful.iter().all(is_hidden) && uses == assigned.iter().filter(|it| is_doubtful(it)).count()
}

fn has_calls(body: &[tree::Stmt]) -> bool {
    let mut found = false;
    EachStmt(|stmt: &tree::Stmt| found |= matches!(stmt.kind, StmtKind::Call(_))).stmts(body);
    EachExpr(|expr: &Expr| found |= matches!(expr.kind, ExprKind::Call(_))).stmts(body);
    found
}

fn parts(variable: &Expr) -> &[Part] {
    variable.as_designator().map_or(&[], |designator| &designator.parts)
}

/// The parts of a variable that lie in the target of its last pointer, if it has any.
fn beyond_pointers<'a>(program: &Program, variable: &'a Expr) -> Option<&'a [Part]> {
    let is_pointer = |part: &Part| matches!(part, Part::Component(it) if program[*it].object.is_pointer());
    match parts(variable).iter().rposition(is_pointer) {
        Some(last) => Some(&parts(variable)[last + 1..]),
        None => program[variable.base_symbol()?].object()?.is_pointer().then(|| parts(variable)),
    }
}

/// Whether a subscript is sure to differ for each value of the index.
fn is_chosen_by(parts: &[Part], index: SymbolId) -> bool {
    let follows = |it: &Subscript| matches!(it, Subscript::Index(value) if follows(value, index));
    parts.iter().any(|part| matches!(part, Part::Subscripts(subscripts) if subscripts.iter().any(follows)))
}

fn follows(value: &Expr, index: SymbolId) -> bool {
    match &value.kind {
        ExprKind::Convert(inner) | ExprKind::Paren(inner) => follows(inner, index),
        ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul), a, b) => {
            let keeps_apart = |it: &Expr| it.as_i64().is_some_and(|constant| constant != 0 || *op != BinaryOp::Mul);
            (keeps_apart(b) && follows(a, index)) || (keeps_apart(a) && follows(b, index))
        }
        _ => value.as_symbol() == Some(index),
    }
}

/// The variables that a pure subroutine may define, each after its dummy.
fn written_arguments<'a>(program: &'a Program, call: &'a tree::Call) -> impl Iterator<Item = (&'a Object, &'a Expr)> {
    let pairs = program[call.interface].dummies.iter().zip(&call.args);
    let variables = pairs.filter_map(|(dummy, arg)| Some((program.object((*dummy)?), arg.expr()?)));
    variables.filter(|(dummy, _)| !dummy.is_input())
}
