//! The `private`, `firstprivate` and `reduction` clauses.

use oxfort_source::{Diagnostic, Span};
use oxfort_syntax::ast::{self, AccArgument, ClauseKind};

use super::clauses::Clauses;
use super::{items, tolerate};
use crate::tree::acc::{Item, Sharing};
use crate::tree::{Intent, Program, ReduceOp, Type};
use crate::{Cx, Result};

/// The clauses of `kinds` among `clauses`.
pub fn of_clauses(cx: &mut Cx, clauses: &Clauses, kinds: &[ClauseKind]) -> Sharing {
    let mut sharing = Sharing::default();
    for clause in clauses.iter().filter(|clause| kinds.contains(&clause.kind)) {
        if let AccArgument::Reduction { minus: true, .. } = clause.argument {
            cx.warn(clause.span, "`-` is not a reduction operator; it is taken as `+`");
        }
        for item in items::of_clause(cx, clause) {
            let own = if clause.kind == ClauseKind::Private { &sharing.privates } else { &sharing.firstprivates };
            if let Some(earlier) = sharing.items().find(|earlier| overlaps(earlier, &item)) {
                let error = repeated(earlier, &item);
                match clause.kind != ClauseKind::Reduction && own.iter().any(|own| own.variable == item.variable) {
                    true => tolerate(cx, error),
                    false => cx.diagnostics.push(error),
                }
                continue;
            }
            match (clause.kind, &clause.argument) {
                (_, AccArgument::Reduction { op, .. }) => {
                    if cx.attempt(|cx| check_reduction(&cx.program, *op, &item)).is_some() {
                        sharing.reductions.push(((*op).into(), item));
                    }
                }
                (ClauseKind::Private, _) => sharing.privates.push(item),
                _ => sharing.firstprivates.push(item),
            }
        }
    }
    sharing
}

pub fn repeated(earlier: &Item, item: &Item) -> Diagnostic {
    error!(item.variable.span, "`{}` is already in a `private`, `firstprivate` or `reduction` clause", item.name)
        .with_label(earlier.variable.span, "it is listed here")
}

/// Whether one is the other, or a part of it.
pub fn overlaps(a: &Item, b: &Item) -> bool {
    let pair = a.variable.as_designator().zip(b.variable.as_designator());
    pair.is_some_and(|(a, b)| a.base == b.base && a.parts.iter().zip(&b.parts).all(|(a, b)| a == b))
}

fn check_reduction(program: &Program, op: ast::ReduceOp, item: &Item) -> Result {
    let designator = item.variable.as_designator().expect("it is a variable");
    let is_read_only = program.objects_along(designator).next().is_some_and(|base| base.intent == Some(Intent::In))
        && !program.objects_along(designator).any(|object| object.is_pointer());
    ensure!(!is_read_only, item.variable.span, "`{}` has INTENT(IN), so it cannot be reduced", item.name);
    check_members(program, op, item.variable.ty, &item.name, item.variable.span)
}

/// A derived type is reduced member by member (2.5.15).
fn check_members(program: &Program, op: ast::ReduceOp, ty: Type, name: &str, span: Span) -> Result {
    let Type::Derived(id) = ty else {
        let (spelling, type_name) = (op.spelling(), program.type_name(ty));
        ensure!(ReduceOp::from(op).takes(ty), span, "`{spelling}` cannot reduce `{name}`, which is {type_name}");
        return Ok(());
    };
    program[id].components.iter().try_for_each(|member| {
        let name = format!("{name}%{}", member.name);
        ensure!(
            !member.object.is_indirect(),
            span,
            "`{name}` is a pointer or allocatable, so its parent cannot be reduced"
        );
        check_members(program, op, member.object.ty, &name, span)
    })
}
