//! Intrinsic procedures.
//!
//! Array functions become IR rather than library calls, so that they fuse with the expression around them and run on
//! any target. One that only rearranges elements is an element function; a reduction runs at once, as a loop nest.

mod arguments;
mod character;
mod elemental;
mod enumeration;
mod images;
mod inquiry;
mod list;
mod matmul;
mod pointers;
mod rearrange;
mod reduction;
mod scalar;
mod system;
mod traversal;

pub use character::len_trim;
use oxfort_ir::{Expr, Order};
use oxfort_sema::intrinsics::{Intrinsic as I, Origin};
use oxfort_sema::tree::{self, IntrinsicCall};

use self::arguments::Args;
pub use self::character::trimmed;
use crate::context::Cx;
use crate::designator;
use crate::element::ir_type;
use crate::value::{Scalar, Value};

/// The value of `expr`, which is the reference `call`.
pub fn function(cx: &mut Cx, expr: &tree::Expr, call: &IntrinsicCall) -> Value {
    let (args, ty) = (Args(call), expr.ty);
    let number = |value: Expr| Scalar::number(ty, value).into();
    match call.intrinsic {
        I::Merge => elemental::merge(cx, args),
        I::Next | I::Previous => enumeration::neighbor(cx, args, ty),
        I::Char | I::Ichar | I::Adjustl | I::Adjustr | I::LenTrim | I::Index | I::Scan | I::Verify => {
            character::elemental(cx, args, ty)
        }
        I::Max | I::Min if ty.is_character() => character::extreme(cx, args),
        intrinsic if intrinsic.is_elemental() => elemental::numeric(cx, args, ty),
        I::BesselJnRange | I::BesselYnRange => elemental::bessel_range(cx, args, ty),
        I::Trim => character::trim(cx, args),
        I::FCString => character::for_c(cx, args),
        I::Ctime | I::Fdate => Value::load(system::string_function(cx, call, expr)),
        I::Repeat => character::repeat(cx, args),

        I::Size => number(inquiry::size(cx, args)),
        I::Lbound | I::Ubound | I::Shape => inquiry::bounds(cx, args, ty),
        I::Allocated | I::Present | I::Rank | I::Len | I::StorageSize | I::Sizeof | I::IsContiguous => {
            number(inquiry::property(cx, call.intrinsic, args.get(0)))
        }
        I::LengthParameter => {
            let position = args.get(1).as_i64().expect("the position is constant") as usize;
            number(crate::derived::lengths::length_parameter(cx, args.get(0), position))
        }
        I::SameTypeAs | I::ExtendsTypeOf => number(inquiry::dynamic_types(cx, args)),
        I::SelectedIntKind | I::SelectedLogicalKind | I::SelectedRealKind => number(inquiry::selected_kind(cx, args)),
        I::NumImages | I::ThisImage => number(Expr::i64(1)),
        I::Lcobound | I::Ucobound | I::Coshape | I::ThisImageOf => images::cobounds(cx, args, ty),
        I::ImageIndex => number(images::image_index(cx, args)),
        I::TeamNumber => number(images::team_number(cx, args)),
        I::GetTeam => images::get_team(cx, args, ty),
        I::IeeeSupportRounding => number(system::function(cx, I::IeeeSupportRounding, &call.args[..1], ty)),

        I::Associated => number(pointers::associated(cx, args)),
        I::CAssociated => number(pointers::c_associated(cx, args)),
        I::Loc => number(pointers::address(cx, args.get(0))),
        I::CLoc | I::CFunloc => pointers::c_address(cx, args.get(0), ty),
        I::Malloc => {
            let bytes = crate::expr::index(cx, args.get(0));
            number(cx.ir.call_value("malloc", vec![bytes], oxfort_ir::Type::Ptr))
        }

        I::Transpose => rearrange::transpose(cx, args),
        I::Spread => rearrange::spread(cx, args),
        I::Cshift | I::Eoshift => rearrange::shift(cx, args),
        I::Reshape => rearrange::reshape(cx, args, expr),
        I::Pack => rearrange::pack(cx, args),
        I::Unpack => rearrange::unpack(cx, args),
        I::Transfer => rearrange::transfer(cx, args, expr),

        I::All | I::Any | I::Parity | I::Count => reduction::of_mask(cx, args, ty),
        I::Sum | I::Product | I::Maxval | I::Minval | I::Iall | I::Iany | I::Iparity | I::Norm2 => {
            reduction::of_values(cx, args, ty)
        }
        I::Maxloc | I::Minloc | I::Findloc => reduction::location(cx, args, ty),
        I::Reduce => reduction::with_operation(cx, args, expr),
        I::DotProduct => reduction::dot_product(cx, args, ty),
        I::Matmul => matmul::product(cx, args, ty),

        intrinsic => number(system::function(cx, intrinsic, &call.args, ty)),
    }
}

pub fn subroutine(cx: &mut Cx, call: &IntrinsicCall) {
    let args = Args(call);
    match call.intrinsic {
        I::Mvbits => elemental::move_bits(cx, args),
        I::Split => character::split(cx, args),
        I::Tokenize | I::TokenBounds => character::tokenize(cx, args),
        I::CFStrpointer | I::CFStrpointerAt => pointers::string_from_c(cx, args),
        I::MoveAlloc => pointers::move_alloc(cx, args),
        I::CFPointer | I::CFProcpointer => pointers::from_c(cx, args),
        I::Free => {
            let address = crate::expr::index(cx, args.get(0)).convert(oxfort_ir::Type::Ptr);
            cx.ir.call("free", vec![address]);
        }
        I::RandomNumber => {
            let harvest = designator::view(cx, args.get(0)).pinned(&mut cx.ir);
            let kind = harvest.ty().kind().filter(|&kind| kind <= 8 && harvest.rank() > 0);
            let at_once = |cx: &mut Cx| {
                cx.ir.call(&format!("oxf_random_fill{}", kind.unwrap_or(0)), vec![harvest.address(), harvest.count()]);
            };
            cx.if_else(Expr::bool(kind.is_some()) & harvest.is_contiguous(), at_once, |cx| {
                cx.for_each(&harvest.extents(), Order::Sequential, |cx, indices| {
                    let value = scalar::random(&mut cx.ir, ir_type(harvest.ty()));
                    cx.ir.store(harvest.at(indices).place(), value);
                });
            });
        }
        I::CoBroadcast | I::CoMax | I::CoMin | I::CoSum | I::CoReduce | I::EventQuery => images::subroutine(cx, args),
        other if other.signature().origin == Origin::Statement || args.named("atom").is_some() => {
            images::subroutine(cx, args);
        }
        _ => system::subroutine(cx, call),
    }
}
