//! Constraints that several kinds of statement share.

mod characteristics;
mod definable;
mod pointer;
mod properties;
mod purity;
mod specification;

use oxfort_syntax::ast;

pub use self::characteristics::{needs_explicit_interface, procedure_fits, same_characteristics};
pub use self::definable::{associable, definable, variable};
pub use self::pointer::{is_scattered, pointer_target, remapped_target};
pub use self::properties::{has_attribute, is_assumed_size, is_part_of, is_simply_contiguous, is_target};
pub use self::purity::{pure_call, pure_copy, pure_deallocation, pure_target};
pub use self::specification::specification;
use crate::Result;
use crate::tree::{Callee, Expr, ExprKind, Part, Program, Shape};

/// Requires a scalar, or an array that may have this shape. The message goes on from `what`.
pub fn conforms(shape: &Shape, value: &Expr, what: &str) -> Result {
    if value.is_scalar() {
        return Ok(());
    }
    let (span, wanted, found) = (value.span, shape.rank(), value.rank());
    ensure!(wanted > 0, span, "{what} must be a scalar, but has rank {found}");
    ensure!(wanted == found, span, "{what} must have rank {wanted}, but has rank {found}");
    for (dim, extents) in (1..).zip(shape.extents().iter().zip(value.shape.extents())) {
        if let (Some(wanted), Some(found)) = extents {
            ensure!(wanted == found, span, "{what} must have extent {wanted} in dimension {dim}, but has {found}");
        }
    }
    Ok(())
}

/// Requires that a designator has no image selector. The message goes on from `what`.
pub fn local(source: &ast::Expr, what: &str) -> Result {
    ensure!(!source.is_coindexed(), source.span, "{what} cannot be coindexed");
    Ok(())
}

/// What a message calls an expression: its last name in backticks, or "this expression".
pub fn name_of(program: &Program, expr: &Expr) -> String {
    let name = match &expr.kind {
        ExprKind::Designator(designator) => {
            let component = |part: &Part| if let Part::Component(it) = part { Some(&program[*it].name) } else { None };
            designator.parts.iter().rev().find_map(component).or(designator.symbol().map(|it| &program[it].name))
        }
        ExprKind::Procedure(symbol) => Some(&program[*symbol].name),
        ExprKind::Call(call) => match call.callee {
            Callee::Direct(symbol) => return format!("the result of `{}`", program[symbol].name),
            _ => None,
        },
        _ => None,
    };
    name.map_or("this expression".into(), |name| format!("`{name}`"))
}

/// The type and rank, as a message gives them.
pub fn describe(program: &Program, expr: &Expr) -> String {
    let ty = program.type_name(expr.ty);
    match expr.rank() {
        _ if expr.shape == Shape::AssumedRank => format!("{ty} of assumed rank"),
        0 => ty,
        rank => format!("{ty} of rank {rank}"),
    }
}
