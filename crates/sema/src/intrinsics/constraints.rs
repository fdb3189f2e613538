//! The rules of single procedures that the table cannot express.

use super::arguments::check_conforms;
use super::reference::{Reference, Result};
use super::result::element_size;
use super::{Intrinsic as I, Origin, Rules};
use crate::check::{is_assumed_size, is_part_of, is_target};
use crate::tree::{Attrs, Enumeration, Expr, ExprKind, MAX_RANK, Object, Program, Shape, SymbolId, Type};

/// The number of integers in the seed of RANDOM_NUMBER.
const SEED_SIZE: i64 = 8;

pub fn check(r: &Reference) -> Result {
    let program = r.cx.program;
    check_module_types(r)?;
    match r.intrinsic {
        I::StorageSize | I::Sizeof | I::Transfer if r.present().any(|(_, arg)| program.has_lengths(arg.ty)) => {
            Err(r.error("is not supported yet for a type with LEN parameters"))
        }
        I::Max | I::Min | I::Dim | I::Sign | I::And | I::Or | I::Xor => same_class(r),
        I::Mod | I::Modulo => same_class(r).and_then(|()| r.require(!has_zero(r, 1), 1, "cannot be zero")),
        I::Nearest => r.require(!has_zero(r, 1), 1, "cannot be zero"),
        I::Cmplx | I::Dcmplx => {
            r.require(!r.arg(0).ty.is_complex() || r.optional(1).is_none(), 1, "must be absent when `x` is complex")
        }
        I::Complex => r.require(r.arg(0).ty != Type::Boz || r.arg(1).ty != Type::Boz, 1, "cannot be a BOZ literal too"),
        I::Transfer => {
            let is_empty = element_size(program, r.arg(1)) == Some(0) && r.integers(2).any(|size| size > 0);
            let has_bytes = element_size(program, r.arg(0)) > Some(0) && r.arg(0).shape.size() > Some(0);
            r.require(!(is_empty && has_bytes), 1, "cannot have elements of size zero")
        }
        I::Lcobound | I::Ucobound | I::ThisImageOf => {
            let corank = program.corank(r.arg(0));
            let is_valid = r.integers(1).all(|dim| (1..=corank as i128).contains(&dim));
            r.require(is_valid, 1, format_args!("must be a codimension from 1 to {corank}"))
        }
        I::ImageIndex => check_conforms(r, 1, &[Some(program.corank(r.arg(0)) as i64)]),
        I::SyncImages => r.require(r.arg(0).rank() <= 1, 0, "must be a scalar or an array of rank 1"),
        I::AtomicDefine | I::AtomicRef if r.arg(0).ty.class() != r.arg(1).ty.class() => type_error(r, 1),
        I::AtomicCas if r.arg(0).ty.class() != r.arg(3).ty.class() => type_error(r, 3),
        I::Next | I::Previous => {
            let is_counted = matches!(program.enumeration(r.arg(0).ty), Some(Enumeration::Counted(_)));
            r.require(is_counted, 0, "must be of an enumeration type")
        }
        I::OutOfRange => {
            let rounds = r.arg(0).ty.is_real() && r.arg(1).ty.is_integer();
            r.require(rounds || r.optional(2).is_none(), 2, "needs a real `x` and an integer `mold`")
        }
        I::Btest | I::Ibclr | I::Ibset => at_most(r, 1, bit_size(r) - 1),
        I::Shifta | I::Shiftl | I::Shiftr | I::Ishft => at_most(r, 1, bit_size(r)),
        I::Dshiftl | I::Dshiftr => at_most(r, 2, bit_size(r)),
        I::Ibits => field_fits(r, 1, 2),
        I::Mvbits => field_fits(r, 1, 2).and_then(|()| field_fits(r, 4, 2)),
        I::Ishftc => {
            r.require(r.integers(2).all(|size| size > 0), 2, "must be positive")?;
            at_most(r, 2, bit_size(r))?;
            at_most(r, 1, r.integers(2).max().unwrap_or(bit_size(r)))
        }
        I::Iachar | I::Ichar => r.require(r.arg(0).len.is_none_or(|len| len == 1), 0, "must have length 1"),
        I::Merge => same_length(r, 1),
        I::Allocated => r.require(program.is_allocatable(r.arg(0)), 0, "must be an allocatable variable"),
        I::Associated => associated(r),
        I::Null => {
            let is_mold = |mold| matches!(mold, &Expr { kind: ExprKind::Null, .. }) || is_indirect(program, mold);
            r.require(r.optional(0).is_none_or(is_mold), 0, "must be a pointer or allocatable")
        }
        I::Present => {
            let object = r.arg(0).as_symbol().and_then(|symbol| program[symbol].object());
            r.require(object.is_some_and(|object| object.has(Attrs::OPTIONAL)), 0, "must be an optional dummy argument")
        }
        I::Size | I::Ubound | I::Shape | I::Sizeof | I::CSizeof => extent_is_known(r),
        I::StorageSize => r.require(!matches!(r.arg(0).ty, Type::Assumed | Type::Null), 0, "must have a type"),
        I::ExtendsTypeOf | I::SameTypeAs => r.present().try_for_each(|(position, arg)| {
            let is_extensible = arg.ty.derived().is_none_or(|id| program[id].is_extensible());
            r.require(is_extensible, position, "must be of an extensible type")
        }),
        I::DotProduct => same_family(r),
        I::Matmul => matmul(r),
        I::Findloc => same_family(r),
        I::Reduce | I::CoReduce => operation(r),
        I::Cshift | I::Eoshift => shift(r),
        I::Pack => same_length(r, 2).and_then(|()| enough_elements(r, 2)),
        I::Unpack => {
            same_length(r, 2)?;
            check_conforms(r, 2, r.arg(1).shape.extents())?;
            enough_elements(r, 0)
        }
        I::Reshape => reshape(r),
        I::Spread => {
            let rank = r.arg(0).rank() + 1;
            r.require(rank <= MAX_RANK, 0, format_args!("must have a rank below {MAX_RANK}"))?;
            let is_valid = r.integers(1).all(|dim| (1..=rank as i128).contains(&dim));
            r.require(is_valid, 1, format_args!("must be a dimension from 1 to {rank}"))
        }
        I::Transpose => r.require(r.arg(0).rank() == 2, 0, "must have rank 2"),
        I::SelectedRealKind if r.written == I::SelectedRealKind && r.present().next().is_none() => {
            Err(r.error("needs at least one argument"))
        }
        I::MoveAlloc => move_alloc(r),
        I::RandomSeed => random_seed(r),
        I::DateAndTime => has_elements(r, 3, 8),
        I::Etime | I::Dtime | I::CallEtime | I::CallDtime => has_elements(r, 0, 2),
        I::Idate | I::Itime => has_elements(r, 0, 3),
        I::Gmtime | I::Ltime => has_elements(r, 1, 9),
        I::Stat | I::Lstat | I::Fstat | I::CallFstat | I::CallStat | I::CallLstat => has_elements(r, 1, 13),
        I::Loc => r.require(program.is_variable(r.arg(0)) || r.arg(0).ty.is_procedure(), 0, "must be a variable"),
        I::CLoc => {
            r.require(is_target(program, r.arg(0)), 0, "must be a pointer or a target")?;
            r.require(!r.arg(0).ty.is_polymorphic(), 0, "cannot be polymorphic")
        }
        I::CFPointer => c_f_pointer(r),
        I::CFStrpointer | I::CFStrpointerAt => {
            r.require(
                program.is_pointer(r.arg(1)) && has_deferred_length(r, 1),
                1,
                "must be a pointer of deferred length",
            )?;
            r.require(
                r.optional(2).is_some() || !is_assumed_size(program, r.arg(0)),
                2,
                "is needed for an assumed-size array",
            )
        }
        I::Tokenize | I::TokenBounds => r.present().skip(2).try_for_each(|(position, arg)| {
            r.require(program.is_allocatable(arg), position, "must be allocatable")?;
            r.require(arg.ty.is_integer() || has_deferred_length(r, position), position, "must have a deferred length")
        }),
        I::CFProcpointer => r.require(program.is_pointer(r.arg(1)), 1, "must be a procedure pointer"),
        _ => Ok(()),
    }
}

/// The arguments that have the types of intrinsic modules.
fn check_module_types(r: &Reference) -> Result {
    let is_of_module = matches!(r.written.signature().origin, Origin::Module(_));
    for (position, arg) in r.present() {
        let dummy = r.written.dummy(position);
        let names: &[&str] = match dummy.name {
            "team" if !arg.ty.is_integer() => &["team_type"],
            "event" => &["event_type"],
            "notify" => &["notify_type"],
            "lock" => &["lock_type"],
            _ if !is_of_module || dummy.rules & Rules::ANY != Rules::DERIVED => continue,
            "cptr" if r.written == I::CFPointer => &["c_ptr"],
            "cstrptr" => &["c_ptr"],
            "cptr" => &["c_funptr"],
            "flag" => &["ieee_flag_type"],
            "class" => &["ieee_class_type"],
            "round" | "round_value" => &["ieee_round_type"],
            "modes" => &["ieee_modes_type"],
            "status_value" => &["ieee_status_type"],
            _ => &["c_ptr", "c_funptr"],
        };
        let is_valid = arg.ty.derived().is_some_and(|id| names.contains(&r.cx.program[id].name.as_str()));
        r.require(is_valid, position, format_args!("must be of type `{}`", names.join("` or `")))?;
    }
    Ok(())
}

fn is_indirect(program: &Program, expr: &Expr) -> bool {
    program.declaration(expr).is_some_and(Object::is_indirect)
}

fn has_deferred_length(r: &Reference, position: usize) -> bool {
    r.cx.program.declaration(r.arg(position)).is_some_and(|object| object.has_deferred_len())
}

fn type_error(r: &Reference, position: usize) -> Result {
    let (first, found) = (r.type_name(r.arg(0).ty), r.type_name(r.arg(position).ty));
    Err(r.argument_error(position, format_args!("is {found}, which does not go with {first}")))
}

/// As in gfortran, the kinds of numbers may differ.
fn same_class(r: &Reference) -> Result {
    let first = r.arg(0).ty;
    let differs =
        |ty: Type| ty.class() != first.class() || (ty != first && (ty.is_character() || r.intrinsic == I::Sign));
    r.present().find(|(_, arg)| differs(arg.ty)).map_or(Ok(()), |(position, _)| type_error(r, position))
}

/// The first two arguments are both numeric, both logical, or strings of one kind.
fn same_family(r: &Reference) -> Result {
    let (a, b) = (r.arg(0).ty, r.arg(1).ty);
    if a == b || (a.is_numeric() && b.is_numeric()) || (a.is_logical() && b.is_logical()) {
        Ok(())
    } else {
        type_error(r, 1)
    }
}

fn same_length(r: &Reference, position: usize) -> Result {
    match (r.arg(0).len, r.optional(position).and_then(|arg| arg.len)) {
        (Some(wanted), Some(len)) => {
            r.require(len == wanted, position, format_args!("must have length {wanted}, not {len}"))
        }
        _ => Ok(()),
    }
}

fn has_zero(r: &Reference, position: usize) -> bool {
    let mut values = r.constant(position).into_iter().flat_map(|value| value.elements());
    values.any(|value| value.as_integer() == Some(0) || value.as_real().is_some_and(|x| x.is_zero()))
}

fn bit_size(r: &Reference) -> i128 {
    r.arg(0).ty.kind().map_or(0, |kind| 8 * i128::from(kind))
}

fn at_most(r: &Reference, position: usize, limit: i128) -> Result {
    let fits = r.integers(position).all(|value| value.saturating_abs() <= limit);
    r.require(fits, position, format_args!("cannot exceed {limit} in magnitude"))
}

fn field_fits(r: &Reference, start: usize, len: usize) -> Result {
    at_most(r, start, bit_size(r))?;
    at_most(r, len, bit_size(r) - r.integers(start).min().unwrap_or(0))
}

fn has_elements(r: &Reference, position: usize, count: i64) -> Result {
    let size = r.optional(position).and_then(|arg| arg.shape.size());
    r.require(size.is_none_or(|size| size >= count), position, format_args!("must have at least {count} elements"))
}

fn extent_is_known(r: &Reference) -> Result {
    let array = r.arg(0);
    let needs_last = r.named("dim").is_none() || r.constant_dim().is_some_and(|dim| dim + 1 == array.rank());
    let complaint = "is an assumed-size array, whose last extent is unknown";
    r.require(!(needs_last && is_assumed_size(r.cx.program, array)), 0, complaint)?;
    r.require(array.ty != Type::Null, 0, "cannot be null()")?;
    r.require(r.intrinsic != I::CSizeof || !array.ty.is_polymorphic(), 0, "must be interoperable")
}

fn associated(r: &Reference) -> Result {
    let (program, pointer) = (r.cx.program, r.arg(0));
    let is_null = |expr: &Expr| expr.kind == ExprKind::Null;
    r.require(program.is_pointer(pointer) || (is_null(pointer) && pointer.ty != Type::Null), 0, "must be a pointer")?;
    let Some(target) = r.optional(1).filter(|target| target.ty != Type::Null) else { return Ok(()) };
    if pointer.ty.is_procedure() {
        return r.require(target.ty.is_procedure(), 1, "must be a procedure");
    }
    r.require(is_null(target) || is_target(program, target), 1, "must be a pointer or a target")?;
    if !program.accepts(pointer.ty, target.ty) && !program.accepts(target.ty, pointer.ty) {
        return type_error(r, 1);
    }
    r.require(target.shape != Shape::AssumedRank, 1, "cannot have assumed rank")?;
    let ranks_agree = pointer.shape == Shape::AssumedRank || pointer.rank() == target.rank();
    r.require(ranks_agree, 1, format_args!("must have rank {}", pointer.rank()))
}

fn matmul(r: &Reference) -> Result {
    same_family(r)?;
    let (a, b) = (r.arg(0), r.arg(1));
    r.require(a.rank() <= 2, 0, "must have rank 1 or 2")?;
    r.require(b.rank() <= 2, 1, "must have rank 1 or 2")?;
    r.require(a.rank() + b.rank() > 2, 1, "must have rank 2, as `matrix_a` has rank 1")?;
    let mut wanted = vec![None; b.rank()];
    wanted[0] = a.shape.extents()[a.rank() - 1];
    check_conforms(r, 1, &wanted)
}

/// The operation of REDUCE is a pure function of two scalars of the array's type.
fn operation(r: &Reference) -> Result {
    let (program, Type::Procedure(id)) = (r.cx.program, r.arg(1).ty) else { return Ok(()) };
    let interface = &program[id];
    let is_element = |symbol: &Option<SymbolId>| {
        symbol.and_then(|symbol| program[symbol].object()).is_some_and(|object| {
            program.same_type(object.ty, r.arg(0).ty)
                && object.array.is_scalar()
                && !object.has(Attrs::POINTER | Attrs::ALLOCATABLE | Attrs::OPTIONAL)
        })
    };
    let is_valid = (interface.is_pure || interface.is_elemental)
        && interface.dummies.len() == 2
        && interface.dummies.iter().chain([&interface.result]).all(is_element);
    r.require(is_valid, 1, format_args!("must be a pure function of two scalars of {}", r.type_name(r.arg(0).ty)))
}

fn shift(r: &Reference) -> Result {
    let array = r.arg(0);
    let mut others = array.shape.extents().to_vec();
    match (r.named("dim"), r.constant_dim()) {
        (Some(_), None) => others = vec![None; array.rank() - 1],
        (_, dim) => drop(others.remove(dim.unwrap_or(0))),
    }
    check_conforms(r, 1, &others)?;
    if r.intrinsic == I::Eoshift {
        check_conforms(r, 2, &others)?;
        same_length(r, 2)?;
        r.require(array.ty.is_intrinsic() || r.optional(2).is_some(), 2, "is needed for an array of derived type")?;
    }
    Ok(())
}

/// The vector of PACK or UNPACK has an element for each true one of the mask.
fn enough_elements(r: &Reference, vector: usize) -> Result {
    let Some(mask) = r.constant(1) else { return Ok(()) };
    let copies = if r.arg(1).is_scalar() { r.arg(0).shape.size().unwrap_or(0) } else { 1 };
    has_elements(r, vector, copies * mask.elements().filter(|value| value.as_logical() == Some(true)).count() as i64)
}

fn reshape(r: &Reference) -> Result {
    let rank = r.arg(1).shape.size().ok_or_else(|| r.argument_error(1, "must have a constant size"))?;
    r.require((1..=MAX_RANK as i64).contains(&rank), 1, format_args!("must have from 1 to {MAX_RANK} elements"))?;
    same_length(r, 2)?;
    check_conforms(r, 3, &[Some(rank)])?;
    if r.constant(3).is_some() {
        let is_permutation = (1..=rank).all(|dim| r.integers(3).any(|value| value == dim.into()));
        r.require(is_permutation, 3, format_args!("must be a permutation of 1 to {rank}"))?;
    }
    if r.constant(1).is_some() && r.optional(2).is_none_or(|pad| pad.shape.size() == Some(0)) {
        has_elements(r, 0, r.integers(1).fold(1, i128::saturating_mul).try_into().unwrap_or(i64::MAX))?;
    }
    Ok(())
}

fn move_alloc(r: &Reference) -> Result {
    let (program, from, to) = (r.cx.program, r.arg(0), r.arg(1));
    r.require(program.is_allocatable(from), 0, "must be allocatable")?;
    r.require(program.is_allocatable(to), 1, "must be allocatable")?;
    r.require(from == to || !is_part_of(to, from), 1, "cannot be a part of `from`")?;
    r.require(to.ty.is_polymorphic() || !from.ty.is_polymorphic(), 1, "must be polymorphic, as `from` is")?;
    if !program.accepts(to.ty, from.ty) {
        return type_error(r, 1);
    }
    same_length(r, 1)?;
    r.require(program.corank(to) == program.corank(from), 1, "must have the corank of `from`")?;
    r.require(to.rank() == from.rank(), 1, format_args!("must have rank {}", from.rank()))
}

fn random_seed(r: &Reference) -> Result {
    let is_certain = |arg: &Expr| !r.cx.program.declaration(arg).is_some_and(|object| object.has(Attrs::OPTIONAL));
    if r.present().filter(|(_, arg)| is_certain(arg)).count() > 1 {
        return Err(r.error("takes at most one argument"));
    }
    has_elements(r, 1, SEED_SIZE).and_then(|()| has_elements(r, 2, SEED_SIZE))
}

fn c_f_pointer(r: &Reference) -> Result {
    let pointer = r.arg(1);
    r.require(r.cx.program.is_pointer(pointer), 1, "must be a pointer")?;
    r.require(!pointer.ty.is_polymorphic(), 1, "cannot be polymorphic")?;
    r.require(pointer.shape != Shape::AssumedRank, 1, "cannot have assumed rank")?;
    r.require(pointer.is_scalar() == r.optional(2).is_none(), 2, "must be present exactly when `fptr` is an array")?;
    let shape = [Some(pointer.rank() as i64)];
    check_conforms(r, 2, &shape).and_then(|()| check_conforms(r, 3, &shape))
}
