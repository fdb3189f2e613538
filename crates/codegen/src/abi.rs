//! The C calling convention of the System V ABI for x86-64 (its section 3.2.3).
//!
//! LLVM places scalars itself, but a structure or a complex number must be split for it. Such an *aggregate* is
//! handed to and from this module by its address.

use std::borrow::Cow;

use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::context::Context;
use inkwell::types::{AnyType, BasicType, BasicTypeEnum, FunctionType};
use inkwell::values::{BasicValue, FunctionValue};
use oxfort_ir::{Arg, Call, Function, Module, Param, Record, Returned, Side, Type};

use crate::llvm::{self, Emitter, Scalar, Value};

const INTEGER_REGISTERS: usize = 6;
const VECTOR_REGISTERS: usize = 8;

/// What an argument or a result is.
#[derive(Clone, Copy)]
pub enum Shape<'r> {
    Value(Type),
    Record(&'r Record),
    Chain,
    /// A kernel's parameter, which is never split.
    Frame(&'r Record),
}

#[derive(Clone)]
enum Passing<'c> {
    Direct(BasicTypeEnum<'c>),
    /// An aggregate in registers: the offset and the type of what each holds.
    Pieces(Vec<(u64, BasicTypeEnum<'c>)>),
    /// An aggregate of this size on the stack, or for a result, at an address that the caller passes.
    Memory(u64),
}

pub struct Signature<'c> {
    pub ty: FunctionType<'c>,
    params: Vec<Passing<'c>>,
    result: Passing<'c>,
    attributes: Vec<(AttributeLoc, Attribute)>,
}

impl Shape<'_> {
    fn of_result(result: &Returned) -> Option<Shape<'_>> {
        match result {
            Returned::Nothing => None,
            Returned::Value(ty, _) => Some(Shape::Value(*ty)),
            Returned::Record(record, _) => Some(Shape::Record(record)),
        }
    }

    fn aggregate(&self) -> Option<Cow<'_, Record>> {
        match *self {
            Shape::Record(record) | Shape::Frame(record) => Some(Cow::Borrowed(record)),
            Shape::Value(ty) if ty.is_complex() => {
                Some(Cow::Owned(Record { size: ty.size(), align: ty.align(), fields: vec![(0, ty)] }))
            }
            _ => None,
        }
    }
}

/// The registers that a small aggregate takes.
fn pieces<'c>(context: &'c Context, record: &Record) -> Option<Vec<(u64, BasicTypeEnum<'c>)>> {
    if record.size > 16 {
        return None;
    }
    if let [(_, ty @ (Type::F80 | Type::F128))] = record.fields[..] {
        return Some(vec![(0, Emitter::type_in(context, ty))]);
    }
    let piece = |start: u64| {
        let size = (record.size - start).min(8);
        let inside =
            || record.fields.iter().filter(|(offset, ty)| *offset < start + size && start < offset + ty.size());
        let ty = match inside().next() {
            Some((_, first)) if inside().all(|(_, ty)| ty.is_floating()) => match (first.part(), size) {
                (Type::F32, 8) => context.f32_type().vec_type(2).into(),
                (part, _) => Emitter::type_in(context, part),
            },
            _ => Emitter::bits_in(context, 8 * size),
        };
        (start, ty)
    };
    Some((0..record.size).step_by(8).map(piece).collect())
}

/// How many integer and vector registers a scalar takes; `None` if it never goes in one.
fn registers(ty: BasicTypeEnum) -> Option<[usize; 2]> {
    match ty {
        BasicTypeEnum::IntType(ty) => Some([ty.get_bit_width().div_ceil(64) as usize, 0]),
        BasicTypeEnum::PointerType(_) => Some([1, 0]),
        BasicTypeEnum::FloatType(ty) if ty.get_bit_width() == 80 => None,
        _ => Some([0, 1]),
    }
}

/// Takes registers for all of `types` from those that are `free`, or for none.
fn reserve<'c>(free: &mut [usize; 2], mut types: impl Iterator<Item = BasicTypeEnum<'c>>) -> bool {
    let left = types.try_fold(*free, |[integer, vector], ty| {
        registers(ty).and_then(|needed| Some([integer.checked_sub(needed[0])?, vector.checked_sub(needed[1])?]))
    });
    *free = left.unwrap_or(*free);
    left.is_some()
}

impl<'c> Signature<'c> {
    pub fn of_function(context: &'c Context, module: &Module, function: &Function) -> Signature<'c> {
        let params = function.params.iter().map(|param| match param {
            Param::Value(var) => Shape::Value(module.vars[*var].scalar().expect("the parameter is a scalar")),
            Param::Reference(_) => Shape::Value(Type::Ptr),
            Param::Record(record, _) if matches!(function.side, Side::Kernel(_)) => Shape::Frame(record),
            Param::Record(record, _) => Shape::Record(record),
            Param::Chain(_) => Shape::Chain,
        });
        Signature::new(context, params, Shape::of_result(&function.result))
    }

    pub fn of_call(context: &'c Context, call: &Call) -> Signature<'c> {
        let params = call.args.iter().map(|arg| match arg {
            Arg::Value(value) => Shape::Value(value.ty()),
            Arg::Record(record, _) => Shape::Record(record),
            Arg::Chain(_) => Shape::Chain,
        });
        Signature::new(context, params, Shape::of_result(&call.result))
    }

    pub fn new<'r>(
        context: &'c Context,
        shapes: impl Iterator<Item = Shape<'r>>,
        result: Option<Shape>,
    ) -> Signature<'c> {
        let pointer = Emitter::type_in(context, Type::Ptr);
        let in_memory = |name: &str, record: &Record| {
            let bytes = context.i8_type().array_type(record.size.max(1) as u32).as_any_type_enum();
            context.create_type_attribute(Attribute::get_named_enum_kind_id(name), bytes)
        };
        let mut free = [INTEGER_REGISTERS, VECTOR_REGISTERS];
        let (mut types, mut attributes) = (Vec::new(), Vec::new());
        let result = match (result, result.as_ref().and_then(Shape::aggregate)) {
            (Some(Shape::Value(Type::C80)), _) => {
                Passing::Pieces([0, 16].map(|offset| (offset, Emitter::type_in(context, Type::F80))).into())
            }
            (_, Some(record)) => pieces(context, &record).map(Passing::Pieces).unwrap_or_else(|| {
                attributes.push((AttributeLoc::Param(0), in_memory("sret", &record)));
                types.push(pointer);
                free[0] -= 1;
                Passing::Memory(record.size)
            }),
            (Some(Shape::Value(ty)), _) => Passing::Direct(Emitter::type_in(context, ty)),
            _ => Passing::Pieces(Vec::new()),
        };
        let mut params = Vec::new();
        for shape in shapes {
            let position = AttributeLoc::Param(types.len() as u32);
            let mut mark = |attribute| attributes.push((position, attribute));
            let passing = if let Some(record) = shape.aggregate() {
                let split = pieces(context, &record).filter(|_| !matches!(shape, Shape::Frame(_)));
                let fitting = split.filter(|all| reserve(&mut free, all.iter().map(|piece| piece.1)));
                fitting.map(Passing::Pieces).unwrap_or_else(|| {
                    mark(in_memory("byval", &record));
                    mark(llvm::attribute(context, "align", record.align.max(8)));
                    Passing::Memory(record.size)
                })
            } else if let Shape::Value(ty) = shape {
                match ty {
                    Type::Bool => mark(llvm::attribute(context, "zeroext", 0)),
                    Type::I8 | Type::I16 => mark(llvm::attribute(context, "signext", 0)),
                    _ => {}
                }
                let ty = Emitter::type_in(context, ty);
                reserve(&mut free, [ty].into_iter());
                Passing::Direct(ty)
            } else {
                mark(llvm::attribute(context, "nest", 0));
                Passing::Direct(pointer)
            };
            match &passing {
                Passing::Direct(ty) => types.push(*ty),
                Passing::Pieces(pieces) => types.extend(pieces.iter().map(|piece| piece.1)),
                Passing::Memory(_) => types.push(pointer),
            }
            params.push(passing);
        }
        let types: Vec<_> = types.into_iter().map(Into::into).collect();
        let ty = match &result {
            Passing::Direct(ty) => ty.fn_type(&types, false),
            Passing::Pieces(pieces) if let [(_, only)] = pieces[..] => only.fn_type(&types, false),
            Passing::Pieces(pieces) if let [(_, first), (_, second)] = pieces[..] => {
                context.struct_type(&[first, second], false).fn_type(&types, false)
            }
            _ => context.void_type().fn_type(&types, false),
        };
        Signature { ty, params, result, attributes }
    }

    pub fn declare(&self, module: &inkwell::module::Module<'c>, name: &str) -> FunctionValue<'c> {
        let function = module.add_function(name, self.ty, None);
        self.attributes.iter().for_each(|&(position, attribute)| function.add_attribute(position, attribute));
        function
    }

    /// Makes a call, and gives its result: a scalar, or the address of an aggregate.
    pub fn call(&self, e: &Emitter<'_, 'c>, callee: Scalar<'c>, args: &[Scalar<'c>]) -> Option<Scalar<'c>> {
        let mut values = Vec::with_capacity(args.len() + 1);
        if let Passing::Memory(size) = self.result {
            values.push(e.slot(size, 16));
        }
        for (passing, &arg) in self.params.iter().zip(args) {
            match passing {
                Passing::Pieces(pieces) => values.extend(load_pieces(e, pieces, arg)),
                Passing::Direct(_) => values.push(arg),
                Passing::Memory(size) => {
                    // The callee's copy is made with instructions that need the alignment that `byval` states.
                    let copy = e.slot(*size, 16);
                    e.copy(copy, arg, e.int(Type::I64, (*size).into()), false);
                    values.push(copy);
                }
            }
        }
        let call = e.call(self.ty, callee, &values);
        self.attributes.iter().for_each(|&(position, attribute)| call.add_attribute(position, attribute));
        let returned = call.try_as_basic_value().basic();
        match (&self.result, returned) {
            (Passing::Memory(_), _) => Some(values[0]),
            (Passing::Pieces(pieces), Some(Scalar::StructValue(pair))) => {
                let parts = (0..2).map(|index| e.build(|builder| builder.build_extract_value(pair, index, "")));
                Some(store_pieces(e, pieces, parts))
            }
            (Passing::Pieces(pieces), Some(only)) => Some(store_pieces(e, pieces, [only].into_iter())),
            _ => returned,
        }
    }

    /// What `function` is given for each parameter.
    pub fn receive(&self, e: &Emitter<'_, 'c>, function: FunctionValue<'c>) -> Vec<Scalar<'c>> {
        let mut values = function.get_param_iter().skip(matches!(self.result, Passing::Memory(_)).into());
        let receive = |passing: &Passing<'c>| match passing {
            Passing::Pieces(pieces) => store_pieces(e, pieces, values.by_ref()),
            _ => values.next().expect("the function has this signature"),
        };
        self.params.iter().map(receive).collect()
    }

    /// Returns from `function`.
    pub fn give_back(&self, e: &Emitter<'_, 'c>, function: FunctionValue<'c>, result: Option<Scalar<'c>>) {
        let values = match (&self.result, result) {
            (Passing::Pieces(pieces), Some(address)) => load_pieces(e, pieces, address),
            (Passing::Memory(size), Some(address)) => {
                let to = function.get_first_param().expect("the function has this signature");
                e.copy(to, address, e.int(Type::I64, (*size).into()), false);
                Vec::new()
            }
            _ => result.into_iter().collect(),
        };
        e.build(|builder| match values.len() {
            0 | 1 => builder.build_return(values.first().map(|value| value as &dyn BasicValue)),
            _ => builder.build_aggregate_return(&values),
        });
    }
}

fn load_pieces<'c>(e: &Emitter<'_, 'c>, pieces: &[(u64, BasicTypeEnum<'c>)], address: Scalar<'c>) -> Vec<Scalar<'c>> {
    pieces.iter().map(|&(offset, ty)| e.load_as(ty, e.field(address, offset), 1).0).collect()
}

fn store_pieces<'c>(
    e: &Emitter<'_, 'c>,
    pieces: &[(u64, BasicTypeEnum<'c>)],
    values: impl Iterator<Item = Scalar<'c>>,
) -> Scalar<'c> {
    let slot = e.slot(pieces.last().map_or(0, |(offset, _)| offset + 16), 16);
    for (&(offset, _), value) in pieces.iter().zip(values) {
        e.store_as(e.field(slot, offset), value, 8);
    }
    slot
}

/// A value as this module takes it.
pub fn operand<'c>(e: &Emitter<'_, 'c>, ty: Type, value: Value<'c>) -> Scalar<'c> {
    if let Value::Scalar(scalar) = value {
        return scalar;
    }
    let slot = e.slot_for(ty);
    e.store(ty, slot, value, drop);
    slot
}

/// The inverse of [`operand`].
pub fn value<'c>(e: &Emitter<'_, 'c>, ty: Type, operand: Scalar<'c>) -> Value<'c> {
    if ty.is_complex() { e.load(ty, operand, drop) } else { operand.into() }
}
