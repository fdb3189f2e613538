//! The values that the `-finit-` flags give to variables that would start undefined.

use oxfort_ir::{self as ir, Expr, Op, Order};
use oxfort_sema::tree::Type;

use crate::context::Cx;
use crate::element::ir_type;
use crate::string;
use crate::view::View;

#[derive(Clone, Copy, Debug, Default)]
pub struct Presets {
    pub integer: Option<i64>,
    pub real: Option<RealPreset>,
    pub logical: Option<bool>,
    pub character: Option<u8>,
}

#[derive(Clone, Copy, Debug)]
pub enum RealPreset {
    Number(f64),
    SignalingNan,
}

impl RealPreset {
    fn value(self, ty: ir::Type) -> Expr {
        let bits = match (self, ty) {
            (RealPreset::Number(value), _) => return Expr::number(ty, value),
            (_, ir::Type::F32) => 0x7fa << 20,
            (_, ir::Type::F64) => 0x7ff4 << 48,
            (_, ir::Type::F80) => 0x7fffa << 60,
            _ => 0x7fff4 << 108,
        };
        Expr::Real(ty, bits)
    }
}

/// Gives a new variable of intrinsic type its preset value, if there is one.
pub fn apply(cx: &mut Cx, variable: &View) {
    let (presets, ty) = (cx.options.presets, variable.ty());
    let mut extents = variable.extents();
    let value = match ty {
        Type::Integer(_) => presets.integer.map(|value| Expr::int(ir_type(ty), value.into())),
        Type::Logical(_) => presets.logical.map(|value| Expr::int(ir_type(ty), value.into())),
        Type::Real(_) => presets.real.map(|real| real.value(ir_type(ty))),
        Type::Complex(kind) => {
            presets.real.map(|real| real.value(ir::Type::real(kind))).map(|part| part.clone().binary(Op::Complex, part))
        }
        Type::Character(kind) => {
            extents.insert(0, variable.length());
            presets.character.map(|code| Expr::int(ir::Type::integer(kind), code.into()))
        }
        _ => None,
    };
    let Some(value) = value else { return };
    cx.for_each(&extents, Order::Independent, |cx, at| {
        let place = match ty {
            Type::Character(_) => string::character(&variable.at(&at[1..]), at[0].clone()),
            _ => variable.at(at).place(),
        };
        cx.ir.store(place, value);
    });
}
