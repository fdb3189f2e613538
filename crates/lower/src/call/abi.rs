//! How gfortran passes each kind of dummy argument and result. Callers and callees both go by this.

use oxfort_ir::{self as ir, Record};
use oxfort_sema::tree::{ArraySpec, Attrs, CharLen, Interface, Object, Program, Type};

use crate::element::number_type;

#[derive(Clone, Debug, PartialEq)]
pub enum Passing {
    /// A number, one character or a procedure's address, by value.
    Value(ir::Type),
    /// A structure or a string, by value.
    Record(Record),
    /// The address of contiguous data.
    Address,
    /// The address of a holder that the caller makes for the purpose: assumed shape, assumed rank or polymorphic.
    Described,
    /// The address of the pointer or allocatable itself.
    Holder,
}

pub fn passing(program: &Program, object: &Object) -> Passing {
    match object.array {
        _ if object.has(Attrs::NO_ARG_CHECK) => Passing::Address,
        _ if object.is_indirect() => Passing::Holder,
        _ if object.ty.is_procedure() => Passing::Value(ir::Type::Ptr),
        _ if object.ty.is_polymorphic() => Passing::Described,
        ArraySpec::AssumedShape(_) | ArraySpec::AssumedRank => Passing::Described,
        ArraySpec::Scalar if object.has(Attrs::VALUE) => by_value(program, object).unwrap_or(Passing::Address),
        _ => Passing::Address,
    }
}

/// How a scalar goes by value, if its size is constant.
pub fn by_value(program: &Program, object: &Object) -> Option<Passing> {
    match (object.ty, object.constant_len()) {
        (Type::Character(kind), Some(1)) => Some(Passing::Value(ir::Type::integer(kind))),
        (ty, _) => number_type(ty).map(Passing::Value).or_else(|| record(program, object).map(Passing::Record)),
    }
}

/// Whether a flag after the ordinary arguments tells if the argument is present.
pub fn has_presence_flag(program: &Program, object: &Object) -> bool {
    object.has(Attrs::OPTIONAL)
        && !object.ty.is_procedure()
        && matches!(passing(program, object), Passing::Value(_) | Passing::Record(_))
}

/// The type of the hidden argument that gives a length: the length itself, or the address of a deferred one.
pub fn hidden_length(program: &Program, interface: &Interface, object: &Object) -> Option<ir::Type> {
    let len = match object.ty {
        _ if interface.is_bind_c || object.has(Attrs::NO_ARG_CHECK) => None,
        Type::Procedure(id) if !object.is_pointer() => return program.result(id)?.len.as_ref().map(|_| ir::Type::I64),
        _ if object.is_indirect() && object.lengths.contains(&CharLen::Assumed) => return Some(ir::Type::I64),
        _ => object.len.as_ref(),
    };
    len.map(|len| if *len == CharLen::Deferred { ir::Type::Ptr } else { ir::Type::I64 })
}

/// Whether a dummy argument is passed as the address of a C descriptor (18.3.6).
pub fn uses_c_descriptor(interface: &Interface, object: &Object) -> bool {
    let is_described = object.is_indirect()
        || object.len == Some(CharLen::Assumed)
        || matches!(object.array, ArraySpec::AssumedShape(_) | ArraySpec::AssumedRank);
    interface.is_bind_c && is_described && !object.ty.is_procedure() && !object.has(Attrs::NO_ARG_CHECK)
}

#[derive(Clone, Debug, PartialEq)]
pub enum Returning {
    Nothing,
    /// The position of an alternate return, or 0, as an `I32`.
    AlternateReturn,
    Value(ir::Type),
    Record(Record),
    /// The caller passes the result before the arguments, then its length: as an address for a string, and else as
    /// the address of a descriptor or a pointer.
    Hidden,
}

pub fn returning(program: &Program, interface: &Interface) -> Returning {
    let Some(object) = interface.result.map(|result| program.object(result)) else {
        return if interface.dummies.contains(&None) { Returning::AlternateReturn } else { Returning::Nothing };
    };
    let passing = match object.ty {
        _ if !object.array.is_scalar() => None,
        Type::Character(_) if !interface.is_bind_c => None,
        ty if object.is_indirect() && !ty.is_polymorphic() => Some(Passing::Value(ir::Type::Ptr)),
        _ => by_value(program, object),
    };
    match passing {
        Some(Passing::Value(ty)) => Returning::Value(ty),
        Some(Passing::Record(record)) => Returning::Record(record),
        _ => Returning::Hidden,
    }
}

/// An object of constant size, as C would see it.
fn record(program: &Program, object: &Object) -> Option<Record> {
    const IN_REGISTERS: u64 = 16;
    let layout = program.object_layout(object)?;
    let mut fields = Vec::new();
    if layout.size <= IN_REGISTERS {
        list_fields(program, object, 0, &mut fields);
    }
    Some(Record { size: layout.size, align: layout.align, fields })
}

fn list_fields(program: &Program, object: &Object, start: u64, fields: &mut Vec<(u64, ir::Type)>) {
    let size = program.object_layout(object).map_or(0, |layout| layout.size);
    let step = if object.is_indirect() { 8 } else { program.type_layout(object.ty).size };
    for offset in (start..start + size).step_by(step.max(1) as usize) {
        match object.ty {
            _ if object.is_indirect() => fields.push((offset, ir::Type::Ptr)),
            Type::Character(kind) => fields.push((offset, ir::Type::integer(kind))),
            Type::Derived(id) => {
                for component in &program[id].components {
                    list_fields(program, &component.object, offset + component.offset, fields);
                }
                let lengths = program[id].components.iter().filter_map(|component| component.len_offset);
                fields.extend(lengths.map(|len| (offset + len, ir::Type::I64)));
            }
            ty => fields.extend(number_type(ty).map(|ty| (offset, ty))),
        }
    }
}
