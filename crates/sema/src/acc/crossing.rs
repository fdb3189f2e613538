//! Regions in which one gang would need what another has written. Gangs do not wait for each other between loops
//! (2.5.1), so such a region is right only with one gang.

use oxfort_source::{Diagnostic, Span};

use crate::Cx;
use crate::tree::acc::{AccStmt, Compute, ComputeKind, Level, Loop};
use crate::tree::{ComponentRef, EachExpr, EachStmt, Expr, Part, Stmt, StmtKind, SymbolId, Visitor};

/// An array: a variable, and the components that lead to it.
type Array = (SymbolId, Vec<ComponentRef>);

/// What a loop that is shared among the gangs does with arrays.
struct GangLoop {
    depth: usize,
    written: Vec<Array>,
    read: Vec<(Array, Span)>,
}

fn array(expr: &Expr) -> Option<Array> {
    let parts = &expr.as_designator()?.parts;
    let components = parts.iter().filter_map(|part| if let Part::Component(it) = part { Some(*it) } else { None });
    let is_subscripted = parts.iter().any(|part| matches!(part, Part::Subscripts(_)));
    Some((expr.base_symbol().filter(|_| is_subscripted)?, components.collect()))
}

fn gang_loop(construct: &Loop) -> Option<GangLoop> {
    construct.schedule.levels.iter().find(|clause| matches!(clause.level, Level::Gang(_)))?;
    let (mut written, mut read) = (Vec::new(), Vec::new());
    EachStmt(|stmt: &Stmt| {
        if let StmtKind::Assign { target, value } = &stmt.kind {
            written.extend(array(target));
            EachExpr(|part: &Expr| read.extend(array(part).map(|array| (array, part.span)))).expr(value);
        }
    })
    .stmt(&construct.body);
    written
        .retain(|(symbol, _)| !construct.sharing.privates.iter().any(|it| it.variable.base_symbol() == Some(*symbol)));
    Some(GangLoop { depth: construct.schedule.depth, written, read })
}

/// Gives a region one gang if a loop reads what an earlier one wrote, and the two collapse different numbers of loops,
/// so that the gangs' shares cannot match.
pub fn confine_to_one_gang(cx: &mut Cx, region: &mut Compute) {
    if region.kind != ComputeKind::Parallel || region.is_combined || !region.num_gangs.is_empty() {
        return;
    }
    let mut loops = Vec::new();
    EachStmt(|stmt: &Stmt| {
        if let StmtKind::Acc(directive) = &stmt.kind
            && let AccStmt::Loop(construct) = &**directive
        {
            loops.extend(gang_loop(construct));
        }
    })
    .stmts(&region.body);
    let crossing = loops.iter().enumerate().find_map(|(position, later)| {
        let earlier = || loops[..position].iter().filter(|earlier| earlier.depth != later.depth);
        later.read.iter().find(|(array, _)| earlier().any(|earlier| earlier.written.contains(array)))
    });
    if let Some(&((symbol, _), span)) = crossing {
        let message =
            format!("another gang may have written `{}`, so this region runs on one gang", cx.program[symbol].name);
        cx.diagnostics
            .push(Diagnostic::warning(span, message).with_help("end the region before the loop that reads it"));
        region.num_gangs.push(Expr::integer(1, 4, span));
    }
}
