//! The keyword and the order of the operands of each node. One entry serves printing and reading.

use super::Failure;
use super::atoms::{Form, Reader};
use super::tree::Tree;
use crate::acc::*;
use crate::debug::*;
use crate::*;

/// Each entry is `keyword (operands) = constructor`, where the constructor is also a pattern. An entry after `else`
/// hands the forms with these keywords to the type of its one field. `before` runs first when a form is read.
macro_rules! forms {
    ($($ty:ident $what:literal $(before $before:path)? {
        $($head:literal ($($field:ident)*) = [$($shape:tt)*])*
        $(else $($inner:literal = $variant:ident)*)?
    })*) => {
        $(impl Form for $ty {
            #[allow(unused_variables, reason = "some types have no form with operands")]
            fn print(&self, module: &Module) -> Tree {
                match self {
                    $($($shape)* => {
                        let fields = [$($field.print(module)),*];
                        if <[Tree]>::is_empty(&fields) { Tree::word($head) } else { Tree::form($head, fields) }
                    })*
                    $($($ty::$variant(inner) => inner.print(module),)*)?
                }
            }

            #[allow(unused_variables, reason = "some types have no form with operands")]
            fn read(tree: &Tree, reader: &mut Reader) -> Result<Self, Failure> {
                $($before(tree, reader);)?
                match tree.head() {
                    $(Some($head) => {
                        let [$($field),*] = tree.fields_of($head)?;
                        $(let $field = Form::read($field, reader)?;)*
                        Ok($($shape)*)
                    })*
                    $($(Some($inner) => Form::read(tree, reader).map($ty::$variant),)*)?
                    _ => Err(tree.failure(concat!("expected ", $what))),
                }
            }
        })*
    };
}

/// A structure is its keyword and then its fields.
macro_rules! structures {
    ($($ty:ident $head:literal ($($field:ident)*))*) => {
        forms! { $($ty $head { $head ($($field)*) = [$ty { $($field),* }] })* }
    };
}

/// An enumeration without fields is one of its keywords.
macro_rules! keywords {
    ($($ty:ident $what:literal { $($variant:ident $head:literal)* })*) => {
        forms! { $($ty $what { $($head () = [$ty::$variant])* })* }
    };
}

keywords! {
    Encoding "an encoding" { Signed "signed" Real "real" Complex "complex" Logical "logical" }
    Stage "a stage" { High "high" Scalar "scalar" Outlined "outlined" }
    Type "a type" {
        Bool "bool" I8 "i8" I16 "i16" I32 "i32" I64 "i64" I128 "i128" F32 "f32" F64 "f64" F80 "f80" F128 "f128"
        C32 "c32" C64 "c64" C80 "c80" C128 "c128" Ptr "ptr"
    }
    Alias "an alias class" { Distinct "distinct" Target "target" Shared "shared" Volatile "volatile" }
    Linkage "a linkage" {
        Public "public" Private "private" Merged "merged" Common "common" Startup "startup" Stretch "stretch"
    }
    Space "a memory space" { Host "host" Device "device" Block "block" }
    Order "a loop order" { Sequential "sequential" Independent "independent" Vector "vector" Cold "cold" }
    ReduceOp "a reduction operator" {
        Add "add" Mul "mul" Max "max" Min "min" BitAnd "iand" BitOr "ior" BitXor "ieor" And "and" Or "or" Eqv "eqv"
    }
    Level "a level of parallelism" { Seq "seq" Vector "vector" Worker "worker" Gang "gang" }
    ComputeKind "a compute construct" { Parallel "parallel" Serial "serial" Kernels "kernels" }
    DataKind "a data directive" {
        Structured "structured" HostData "host-data" Enter "enter" Exit "exit" Update "update" Wait "wait"
    }
    DataClause "a data clause" {
        Copy "copy" CopyIn "copyin" CopyOut "copyout" CopyOutZero "copyout-zero" Create "create"
        CreateZero "create-zero" NoCreate "no-create" Present "present" DevicePtr "deviceptr" Attach "attach"
        Detach "detach" Delete "delete" UpdateSelf "self" UpdateDevice "device" UseDevice "use-device"
        Implicit "implicit" ImplicitIn "implicit-in" ImplicitPresent "implicit-present" Snapshot "snapshot"
        Link "link"
    }
    LoopMode "a loop mode" { Seq "seq" Independent "independent" Auto "auto" }
}

structures! {
    Axis "axis" (lower upper stride)
    Member "member" (name offset ty)
    Global "global" (symbol linkage space constant size align pieces)
    Piece "piece" (offset repeat content)
    Function "function" (symbol linkage side host routine params result body)
    Record "layout" (size align fields)
    Subscript "at" (index lower stride)
    Case "case" (ranges body)
    Call "call" (callee pure result args)
    Loop "loop" (index order first last step accumulators directive body)
    Accumulator "accumulator" (op var)
    Dimension "dimension" (index extent)
    Forall "forall" (dimensions mask compute target source)
    Atomic "atomic" (old target update)
    Compute "compute" (
        kind at condition queueing num_gangs num_workers vector_length default_present calls_gang_routine
        data privates reductions body
    )
    Queueing "queueing" (queue wait)
    Data "data" (kind at condition queueing lenient items body)
    DataItem "item" (clause name exists place bytes pointer)
    Pointer "pointer" (place bytes)
    Private "private" (place offset bytes owns initialised)
    Reduction "reduction" (storage parts)
    ReductionPart "part" (op ty dimensions element)
    LoopDirective "directive" (at mode gang chunk worker vector depth tile privates reductions)
}

forms! {
    Description "a description" {
        "basic" (name encoding size) = [Description::Basic { name, encoding, size }]
        "pointer" (target) = [Description::Pointer(target)]
        "text" (data length) = [Description::Text { data, length }]
        "array" (element data axes) = [Description::Array { element, data, axes }]
        "structure" (name size members) = [Description::Structure { name, size, members }]
    }
    Quantity "a quantity" {
        "constant" (value) = [Quantity::Constant(value)]
        "stored" (offsets) = [Quantity::Stored(offsets)]
    }
    VarType "a variable's type" {
        "scalar" (ty) = [VarType::Scalar(ty)]
        "bytes" (size align) = [VarType::Bytes { size, align }]
        "unsized" () = [VarType::Unsized]
    }
    Side "a function's side" {
        "host" () = [Side::Host]
        "device" () = [Side::Device]
        "kernel" (threads) = [Side::Kernel(threads)]
    }
    Storage "a storage class" {
        "automatic" () = [Storage::Automatic]
        "static" (symbol offset) = [Storage::Static(symbol, offset)]
        "reference" () = [Storage::Reference]
    }
    Content "a piece's content" {
        "bytes" (bytes) = [Content::Bytes(bytes)]
        "address" (symbol offset) = [Content::Address(symbol, offset)]
    }
    Param "a parameter" {
        "value" (var) = [Param::Value(var)]
        "reference" (var) = [Param::Reference(var)]
        "record" (record var) = [Param::Record(record, var)]
        "chain" (var) = [Param::Chain(var)]
    }
    Arg "an argument" {
        "value" (value) = [Arg::Value(value)]
        "record" (record place) = [Arg::Record(record, place)]
        "chain" (frame) = [Arg::Chain(frame)]
    }
    Returned "a result" {
        "nothing" () = [Returned::Nothing]
        "result" (ty place) = [Returned::Value(ty, place)]
        "record" (record place) = [Returned::Record(record, place)]
    }
    Source "an element's source" {
        "value" (value) = [Source::Value(value)]
        "bytes" (place bytes) = [Source::Bytes(place, bytes)]
    }
    Stmt "a statement" before note_offset {
        "declare" (var) = [Stmt::Declare(var)]
        "let" (var value) = [Stmt::Let(var, value)]
        "bind" (var address) = [Stmt::Bind(var, address)]
        "temporary" (var bytes) = [Stmt::Temporary(var, bytes)]
        "store" (place value) = [Stmt::Store(place, value)]
        "copy" (to from bytes) = [Stmt::Copy { to, from, bytes }]
        "fill" (to byte bytes) = [Stmt::Fill { to, byte, bytes }]
        "if" (condition then otherwise) = [Stmt::If { condition, then, otherwise }]
        "switch" (value cases default) = [Stmt::Switch { value, cases, default }]
        "repeat" (body) = [Stmt::Repeat(body)]
        "label" (label) = [Stmt::Label(label)]
        "goto" (label) = [Stmt::Goto(label)]
        "unreachable" () = [Stmt::Unreachable]
        "scope" (body cleanup) = [Stmt::Scope { body, cleanup }]
        else "call" = Call "loop" = Loop "source" = At "atomic" = Atomic "forall" = Forall "compute" = Compute
            "data" = Data
    }
}

fn note_offset(tree: &Tree, reader: &mut Reader) {
    reader.statement_offsets.push(tree.offset);
}

/// A variable stands for itself.
impl Form for Place {
    fn print(&self, module: &Module) -> Tree {
        match self {
            Place::Var(var) => var.print(module),
            Place::Field(base, offset) => Tree::form("field", [base.print(module), offset.print(module)]),
            Place::Element(base, subscripts) => {
                let subscripts = subscripts.iter().map(|subscript| subscript.print(module));
                Tree::form("element", [base.print(module)].into_iter().chain(subscripts))
            }
            Place::Owned(base) => Tree::form("owned", [base.print(module)]),
            Place::Pointee(address) => Tree::form("pointee", [address.print(module)]),
            Place::Deref(address) => Tree::form("deref", [address.print(module)]),
        }
    }

    fn read(tree: &Tree, reader: &mut Reader) -> Result<Self, Failure> {
        Ok(match (tree.head(), tree.rest()) {
            _ if tree.atom().is_some() => Place::Var(Form::read(tree, reader)?),
            (Some("field"), [base, offset]) => Place::Field(Form::read(base, reader)?, Form::read(offset, reader)?),
            (Some("element"), [base, subscripts @ ..]) => {
                Place::Element(Form::read(base, reader)?, read_all(subscripts, reader)?)
            }
            (Some("owned"), [base]) => Place::Owned(Form::read(base, reader)?),
            (Some("pointee"), [address]) => Place::Pointee(Form::read(address, reader)?),
            (Some("deref"), [address]) => Place::Deref(Form::read(address, reader)?),
            _ => return Err(tree.failure("expected a place")),
        })
    }
}

/// A constant is its type and its value, a string is a symbol, and an operation is its name, type and operands.
impl Form for Expr {
    fn print(&self, module: &Module) -> Tree {
        let constant = |ty: &Type, text: String| Tree::form(ty.print(module).atom().unwrap_or(""), [Tree::word(text)]);
        match self {
            Expr::Int(ty, value) => constant(ty, value.to_string()),
            Expr::Real(ty, bits) => constant(ty, print_real(*ty, *bits)),
            Expr::Load(ty, place) => Tree::form("load", [ty.print(module), place.print(module)]),
            Expr::Address(place) => Tree::form("address", [place.print(module)]),
            Expr::Symbol(symbol) => symbol.print(module),
            Expr::Op(op, ty, operands) => {
                let operands = operands.iter().map(|operand| operand.print(module));
                Tree::form(op.name(), [ty.print(module)].into_iter().chain(operands))
            }
        }
    }

    fn read(tree: &Tree, reader: &mut Reader) -> Result<Self, Failure> {
        Ok(match (tree.head(), tree.rest()) {
            (None, _) => Expr::Symbol(Form::read(tree, reader)?),
            (Some("load"), [ty, place]) => Expr::Load(Form::read(ty, reader)?, Form::read(place, reader)?),
            (Some("address"), [place]) => Expr::Address(Form::read(place, reader)?),
            (Some(name), [ty, operands @ ..]) if let Some(op) = Op::from_name(name) => {
                Expr::Op(op, Form::read(ty, reader)?, read_all(operands, reader)?)
            }
            (Some(name), [value]) if let Ok(ty) = Type::read(&Tree::word(name), reader) => {
                if ty.is_floating() {
                    let bits = value.atom().and_then(|text| read_real(ty, text));
                    Expr::Real(ty, bits.ok_or_else(|| value.failure("expected a real number"))?)
                } else {
                    Expr::int(ty, Form::read(value, reader)?)
                }
            }
            _ => return Err(tree.failure("expected an expression")),
        })
    }
}

fn read_all<T: Form>(trees: &[Tree], reader: &mut Reader) -> Result<Vec<T>, Failure> {
    trees.iter().map(|tree| T::read(tree, reader)).collect()
}

/// Decimal where that reads back exactly, and the bits otherwise.
fn print_real(ty: Type, bits: u128) -> String {
    match ty {
        Type::F32 if !f32::from_bits(bits as u32).is_nan() => format!("{:?}", f32::from_bits(bits as u32)),
        Type::F64 if !f64::from_bits(bits as u64).is_nan() => format!("{:?}", f64::from_bits(bits as u64)),
        _ => format!("{bits:#x}"),
    }
}

fn read_real(ty: Type, text: &str) -> Option<u128> {
    match (text.strip_prefix("0x"), ty) {
        (Some(digits), _) => u128::from_str_radix(digits, 16).ok(),
        (None, Type::F32) => Some(text.parse::<f32>().ok()?.to_bits().into()),
        (None, Type::F64) => Some(text.parse::<f64>().ok()?.to_bits().into()),
        _ => None,
    }
}
