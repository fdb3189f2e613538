//! Checks the arguments against the rules in the table.

use super::reference::{Reference, Result};
use super::{Intrinsic as I, Rules};
use crate::check::is_assumed_size;
use crate::tree::{Expr, ExprKind, Shape, Type};

pub fn check(reference: &mut Reference) -> Result {
    for (position, arg) in reference.present() {
        check_type(reference, position, arg)?;
    }
    type_boz_literals(reference)?;
    for (position, arg) in reference.present() {
        check_kind(reference, position, arg)?;
        check_rank(reference, position, arg)?;
        check_value(reference, position, arg)?;
    }
    if reference.written.is_elemental() { check_elemental(reference) } else { Ok(()) }
}

/// Refuses an array argument whose shape is known to differ from `shape`.
pub fn check_conforms(reference: &Reference, position: usize, shape: &[Option<i64>]) -> Result {
    let Some(arg) = reference.optional(position).filter(|arg| !arg.is_scalar()) else { return Ok(()) };
    let (rank, wanted) = (arg.rank(), shape.len());
    reference.require(rank == wanted, position, format_args!("must have rank {wanted}, not {rank}"))?;
    for (dim, extents) in arg.shape.extents().iter().zip(shape).enumerate() {
        if let (Some(extent), Some(wanted)) = extents {
            let complaint = format_args!("must have extent {wanted} in dimension {}, not {extent}", dim + 1);
            reference.require(extent == wanted, position, complaint)?;
        }
    }
    Ok(())
}

/// What a dummy's rules must have to take an argument of this type.
pub fn needed_for(ty: Type) -> Rules {
    match ty {
        Type::Integer(_) => Rules::INT,
        Type::Real(_) => Rules::REAL,
        Type::Complex(_) => Rules::COMPLEX,
        Type::Logical(_) => Rules::LOGICAL,
        Type::Character(_) | Type::Hollerith => Rules::CHAR,
        Type::Derived(_) | Type::Class(_) | Type::Unlimited => Rules::DERIVED,
        Type::Enum(_) => Rules::ENUM,
        Type::Assumed | Type::Null => Rules::ANY | Rules::INQUIRED,
        Type::Procedure(_) => Rules::PROCEDURE,
        Type::Boz => Rules::BOZ,
    }
}

fn check_type(reference: &Reference, position: usize, arg: &Expr) -> Result {
    let rules = reference.written.dummy(position).rules;
    let is_coarray = !rules.contains(Rules::COARRAY) || reference.cx.program.corank(arg) > 0;
    reference.require(is_coarray, position, "must be a coarray")?;
    let takes_null = matches!(reference.written, I::Associated | I::Null | I::ExtendsTypeOf | I::SameTypeAs)
        || (rules.contains(Rules::INQUIRED) && !matches!(reference.written, I::IsContiguous | I::Lbound | I::Ubound));
    reference.require(takes_null || !matches!(arg.kind, ExprKind::Null), position, "cannot be null()")?;
    if rules.contains(needed_for(arg.ty)) {
        return Ok(());
    }
    let found = reference.type_name(arg.ty);
    if rules.contains(Rules::ANY) {
        return Err(reference.argument_error(position, format_args!("cannot be {found}")));
    }
    let names = [
        (Rules::INT, "integer"),
        (Rules::REAL, "real"),
        (Rules::COMPLEX, "complex"),
        (Rules::LOGICAL, "logical"),
        (Rules::CHAR, "character"),
        (Rules::DERIVED, "of derived type"),
        (Rules::PROCEDURE, "a procedure"),
    ];
    let allowed: Vec<_> = names.into_iter().filter(|(rule, _)| rules.contains(*rule)).map(|(_, name)| name).collect();
    let allowed = if allowed.is_empty() { "of an enumeration type".into() } else { allowed.join(" or ") };
    Err(reference.argument_error(position, format_args!("must be {allowed}, not {found}")))
}

/// A BOZ literal that stands beside an integer takes its kind (16.3.3). Conversions deal with their own.
fn type_boz_literals(reference: &mut Reference) -> Result {
    let form = reference.written;
    let is_bits = |position| form.dummy(position).rules & (Rules::BOZ | Rules::REAL) == Rules::BOZ;
    let literals: Vec<_> =
        reference.present().filter(|(i, arg)| arg.ty == Type::Boz && is_bits(*i)).map(|(i, _)| i).collect();
    let compares = form.signature().result == super::Yields::Logical;
    for position in literals {
        let partner = reference.present().take(2).map(|(_, arg)| arg.ty).find(|ty| ty.is_integer());
        let ty = if compares { Some(Type::Integer(16)) } else { partner };
        let ty = ty.ok_or_else(|| reference.argument_error(position, "can be a BOZ literal only beside an integer"))?;
        super::rewrite::convert_argument(reference, position, ty)?;
    }
    Ok(())
}

fn check_kind(reference: &Reference, position: usize, arg: &Expr) -> Result {
    let (rules, kinds) = (reference.written.dummy(position).rules, reference.cx.kinds);
    let wanted = if rules.contains(Rules::SAME) {
        reference.arg(0).ty
    } else if rules.contains(Rules::DOUBLE) {
        arg.ty.with_kind(kinds.double)
    } else if rules.contains(Rules::DEFAULT) {
        arg.ty.with_kind(match arg.ty {
            Type::Character(_) => 1,
            Type::Real(_) | Type::Complex(_) => kinds.real,
            _ => kinds.integer,
        })
    } else {
        return Ok(());
    };
    if reference.cx.program.same_type(wanted.declared(), arg.ty.declared()) {
        return Ok(());
    }
    let (wanted, found) = (reference.type_name(wanted), reference.type_name(arg.ty));
    Err(reference.argument_error(position, format_args!("must be {wanted}, not {found}")))
}

fn check_rank(reference: &Reference, position: usize, arg: &Expr) -> Result {
    let rules = reference.written.dummy(position).rules;
    let require = |holds, complaint| reference.require(holds, position, complaint);
    if !rules.contains(Rules::INQUIRED) {
        require(arg.shape != Shape::AssumedRank, "cannot have assumed rank")?;
        require(!is_assumed_size(reference.cx.program, arg), "cannot be an assumed-size array")?;
    }
    require(!rules.contains(Rules::SCALAR) || arg.is_scalar(), "must be a scalar")?;
    require(!rules.contains(Rules::ARRAY) || !arg.is_scalar(), "must be an array")?;
    require(!rules.contains(Rules::VECTOR) || arg.rank() == 1, "must be an array of rank 1")?;
    if rules.contains(Rules::CONFORMS) {
        check_conforms(reference, position, reference.arg(0).shape.extents())?;
    }
    Ok(())
}

fn check_value(reference: &Reference, position: usize, arg: &Expr) -> Result {
    let rules = reference.written.dummy(position).rules;
    let require = |holds, complaint| reference.require(holds, position, complaint);
    require(!rules.contains(Rules::CONSTANT) || arg.as_constant().is_some(), "must be a constant")?;
    require(!rules.contains(Rules::OUT) || reference.cx.program.is_variable(arg), "must be a variable")?;
    if rules.contains(Rules::NOT_NEGATIVE) {
        require(reference.integers(position).all(|value| value >= 0), "cannot be negative")?;
    }
    if rules.contains(Rules::DIMENSION) {
        let array = reference.arg(0);
        let rank = if array.shape == Shape::AssumedRank { crate::tree::MAX_RANK } else { array.rank() };
        let is_valid = reference.integers(position).all(|dim| (1..=rank as i128).contains(&dim));
        reference.require(is_valid, position, format_args!("must be a dimension from 1 to {rank}"))?;
    }
    Ok(())
}

fn check_elemental(reference: &Reference) -> Result {
    let Some((_, first)) = reference.present().find(|(_, arg)| !arg.is_scalar()) else { return Ok(()) };
    for (position, arg) in reference.present() {
        check_conforms(reference, position, first.shape.extents())?;
        let is_defined = reference.written.is_subroutine() && reference.written.defines(position);
        reference.require(!(is_defined && arg.is_scalar()), position, "must be an array, as another argument is")?;
    }
    Ok(())
}
