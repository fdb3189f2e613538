//! The compute constructs (2.5), and the combined ones (2.11).

use oxfort_source::Span;
use oxfort_syntax::acc::Association;
use oxfort_syntax::ast::{self, AccKind, ClauseKind};

use super::clauses::{Clauses, Selection};
use super::{data, loops, operands, sharing};
use crate::tree::acc::{AccStmt, Compute, ComputeKind};
use crate::tree::{Expr, Stmt, StmtKind};
use crate::{Cx, Result, stmt};

fn num_gangs(cx: &mut Cx, clauses: &Clauses) -> Vec<Expr> {
    let sizes = clauses.find(ClauseKind::NumGangs).map_or(&[][..], operands::sizes);
    let is_kernels = clauses.directive.kind.compute() == Some(AccKind::Kernels);
    let (most, words) = if is_kernels { (1, "one value in a kernels construct") } else { (3, "at most three values") };
    if let Some(extra) = sizes.get(most) {
        cx.diagnostics.push(error!(extra.span, "`num_gangs` takes {words}"));
    }
    let count = |size| {
        let value = cx.report(operands::size_value(size))?;
        operands::count(cx, value)
    };
    sizes.iter().filter_map(count).collect()
}

pub fn construct(cx: &mut Cx, selection: &Selection, body: &[ast::Stmt], span: Span) -> Result<Compute> {
    let clauses = &selection.active;
    let kind = match clauses.directive.kind.compute() {
        Some(AccKind::Serial) => ComputeKind::Serial,
        Some(AccKind::Kernels) => ComputeKind::Kernels,
        _ => ComputeKind::Parallel,
    };
    let is_combined = clauses.directive.kind.info().association == Association::Loop;
    let [num_workers, vector_length] = [ClauseKind::NumWorkers, ClauseKind::VectorLength]
        .map(|kind| selection.translate(cx, |cx, clauses| operands::count(cx, clauses.expr(kind)?)));
    let locally = match clauses.find(ClauseKind::SelfClause) {
        Some(bare) if bare.argument == ast::AccArgument::None => {
            Some(crate::expr::convert(Expr::index(1, bare.span), cx.default_logical())?)
        }
        _ => operands::condition(cx, clauses, ClauseKind::SelfClause),
    };
    let own = [ClauseKind::Firstprivate, ClauseKind::Private, ClauseKind::Reduction];
    let mut region = Compute {
        kind,
        is_combined,
        condition: operands::condition(cx, clauses, ClauseKind::If),
        locally,
        queueing: selection.translate(cx, operands::queueing),
        num_gangs: selection.translate(cx, num_gangs),
        num_workers,
        vector_length,
        default: operands::default(clauses),
        data: data::of_clauses(cx, clauses),
        sharing: sharing::of_clauses(cx, clauses, if is_combined { &own[..1] } else { &own }),
        body: Vec::new(),
    };
    region.body = stmt::sealed(cx, "a compute construct", |cx| -> Result<_> {
        if !is_combined {
            return Ok(stmt::block(cx, body));
        }
        let inner = loops::construct(cx, selection, body)?;
        for item in inner.sharing.items() {
            let earlier = region.sharing.items().find(|earlier| sharing::overlaps(earlier, item));
            cx.diagnostics.extend(earlier.map(|earlier| sharing::repeated(earlier, item)));
        }
        Ok(vec![Stmt { kind: StmtKind::Acc(Box::new(AccStmt::Loop(inner))), span }])
    })?;
    Ok(region)
}
