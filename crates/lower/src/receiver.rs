//! The character variables that statements and intrinsic subroutines define. Since Fortran 2023, an allocatable one of
//! deferred length takes the length of its text.

use oxfort_ir::{self as ir, Expr, Place};
use oxfort_sema::tree::{self};

use crate::context::Cx;
use crate::element::Element;
use crate::value::Value;
use crate::view::View;
use crate::{assign, designator, intrinsics, memory, string};

/// No message of the run-time library is longer, unless a file's name makes it so.
const MESSAGE: i64 = 1024;

/// Whether the variable takes its text's length, as a `Bool`; `None` if it never does. Earlier editions keep the
/// length of one that is allocated, and older programs count on that.
pub fn adapts(cx: &mut Cx, variable: &tree::Expr) -> Option<Expr> {
    let is_deferred = |object: &tree::Object| object.is_allocatable() && object.has_deferred_len();
    let is_on_device = cx.options.separate_memory && cx.frame.region.is_some();
    if !variable.is_scalar() || !cx.program.declaration(variable).is_some_and(is_deferred) || is_on_device {
        return None;
    }
    let present = designator::presence(cx, variable).unwrap_or(Expr::bool(true));
    let adapts = Expr::bool(cx.options.resizes_receivers) | !designator::holder(cx, variable).exists();
    Some(cx.ir.fix(present.select(adapts, Expr::bool(false))))
}

pub fn assign(cx: &mut Cx, variable: &tree::Expr, text: &View) {
    let adapts = adapts(cx, variable).unwrap_or(Expr::bool(false));
    let in_place = |cx: &mut Cx| {
        let target = designator::view(cx, variable);
        string::assign(cx, &target, text);
    };
    cx.if_else(adapts, |cx| assign::variable(cx, variable, Value::load(text.clone())), in_place);
}

/// Room for a message, and whether there is any. It reaches the variable by the end of the current block.
pub fn message(cx: &mut Cx, variable: &tree::Expr) -> Option<(View, Expr)> {
    let adapts = adapts(cx, variable)?;
    let room = memory::temporary(cx, &Element::character(1, Expr::i64(MESSAGE)), &[]);
    string::pad(cx, &room, Expr::i64(0));
    cx.defer(|cx| {
        let len = intrinsics::len_trim(cx, &room);
        let text = Value::load(room.clone().substring(Expr::i64(1), len.clone()));
        cx.when(len.gt(Expr::i64(0)), |cx| assign::variable(cx, variable, text));
    });
    let (own, exists) = designator::optional(cx, variable);
    let address = cx.ir.fix(adapts.clone().select(room.address(), own.address()));
    let len = cx.ir.fix(adapts.clone().select(room.length(), own.length()));
    Some((View::string(1, address.deref(), len), adapts | exists.unwrap_or(Expr::bool(true))))
}

/// Where the library puts the address and the length of a record, which the end of the current block assigns.
pub fn record(cx: &mut Cx, variable: &tree::Expr, kind: u8) -> Expr {
    let slot = Place::from(cx.ir.bytes(16, 8));
    cx.ir.store(slot.clone().field(0), Expr::null());
    cx.defer(|cx| {
        let address = cx.ir.fix(slot.clone().field(0).load(ir::Type::Ptr));
        cx.when(!address.clone().is_null(), |cx| {
            let text = View::string(kind, address.clone().deref(), slot.clone().field(8).load(ir::Type::I64));
            assign::variable(cx, variable, Value::load(text));
            cx.ir.call("free", vec![address]);
        });
    });
    slot.address()
}

/// Makes the variable hold `len` blanks.
pub fn resize(cx: &mut Cx, variable: &tree::Expr, len: Expr) {
    let blanks = memory::temporary(cx, &Element::character(1, len), &[]);
    string::pad(cx, &blanks, Expr::i64(0));
    assign::variable(cx, variable, Value::load(blanks));
}
