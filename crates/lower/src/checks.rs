//! The run-time checks that `-fcheck=` asks for.

use oxfort_ir::{self as ir, Alias, Expr, Loop, Order};

use crate::context::Cx;
use crate::designator::Entity;
use crate::element::Element;
use crate::statics;
use crate::value::Scalar;
use crate::view::{Dim, Selector, View};

#[derive(Clone, Copy, Debug, Default)]
pub struct Checks {
    /// Subscripts and substrings are within their bounds, and shapes and lengths agree where they must.
    pub bounds: bool,
    /// A pointer or allocatable has data where that is used.
    pub pointer: bool,
    /// A DO loop's step is not zero, and its body leaves its variable alone.
    pub loops: bool,
    /// Only a RECURSIVE procedure is active twice.
    pub recursion: bool,
}

/// With the bounds checked, stops the program if `fault` holds.
pub fn forbid(cx: &mut Cx, fault: Expr, message: &str, values: &[Expr]) {
    if cx.options.checks.bounds {
        cx.when(fault, |cx| cx.fail(message, values));
    }
}

/// `dim` counts from 0.
pub fn dimension(cx: &mut Cx, dim: &Expr, rank: Expr) {
    let outside = dim.clone().lt(Expr::i64(0)) | dim.clone().ge(rank.clone());
    forbid(cx, outside, "DIM is {}, outside 1:{}", &[dim.clone() + Expr::i64(1), rank]);
}

/// The two must have one length, if they are strings.
pub fn lengths(cx: &mut Cx, first: &Element, second: &Element, what: &str) {
    if first.ty.is_character() && second.ty.is_character() && first.len != second.len {
        let (a, b) = (first.length(), second.length());
        forbid(cx, a.clone().differs(b.clone()), &format!("{what} have the lengths {{}} and {{}}"), &[a, b]);
    }
}

pub fn subscripts(cx: &mut Cx, selectors: &[Selector], dims: &[Dim], name: &str) {
    if !cx.options.checks.bounds {
        return;
    }
    for (number, (selector, dim)) in (1..).zip(selectors.iter().zip(dims)) {
        let check = |cx: &mut Cx, index: Expr| {
            let above = dim.extent.clone().ge(Expr::i64(0)) & index.clone().gt(dim.upper());
            let message = format!("subscript {number} of '{name}' is {{}}, outside its bounds {{}}:{{}}");
            let values = [index.clone(), dim.lower.clone(), dim.upper()];
            cx.when(index.lt(dim.lower.clone()) | above, |cx| cx.fail(&message, &values));
        };
        match selector {
            Selector::All => {}
            Selector::Index(index) => check(cx, index.clone()),
            Selector::Range { first, extent, step } => cx.when(extent.clone().gt(Expr::i64(0)), |cx| {
                check(cx, first.clone());
                check(cx, first.clone() + (extent.clone() - Expr::i64(1)) * step.clone());
            }),
            Selector::Vector(values) => cx.for_each(&values.extents(), Order::Sequential, |cx, at| {
                check(cx, Scalar::load(values.at(at)).index());
            }),
        }
    }
}

pub fn substring(cx: &mut Cx, text: &View, start: &Expr, end: &Expr, name: &str) {
    if !cx.options.checks.bounds {
        return;
    }
    let outside = start.clone().lt(Expr::i64(1)) | end.clone().gt(text.length());
    let message = format!("the substring {{}}:{{}} is outside '{name}', whose length is {{}}");
    forbid(cx, outside & start.clone().le(end.clone()), &message, &[start.clone(), end.clone(), text.length()]);
}

/// Two shapes must be equal, unless one is a scalar's.
pub fn conformance(cx: &mut Cx, first: &[Expr], second: &[Expr]) {
    if !cx.options.checks.bounds {
        return;
    }
    for (number, (a, b)) in (1..).zip(first.iter().zip(second)).filter(|(_, (a, b))| a != b) {
        let message = format!("the arrays do not conform: dimension {number} has the extents {{}} and {{}}");
        cx.when(a.clone().differs(b.clone()), |cx| cx.fail(&message, &[a.clone(), b.clone()]));
    }
}

/// The data of `entity` is about to be used.
pub fn existence(cx: &mut Cx, entity: &Entity, name: &str) {
    if let Entity::Holder(holder) = entity
        && cx.options.checks.pointer
        && !holder.ty.is_procedure()
    {
        let state = if holder.is_allocatable { "allocated" } else { "associated" };
        cx.when(!holder.exists(), |cx| cx.fail(&format!("'{name}' is not {state}"), &[]));
    }
}

pub fn callee(cx: &mut Cx, address: &Expr, name: &str) {
    if cx.options.checks.pointer {
        cx.when(address.clone().is_null(), |cx| cx.fail(&format!("'{name}' is not associated with a procedure"), &[]));
    }
}

/// Checks the step now, and gives the loop's body with a check of the variable at its end.
pub fn loop_body(cx: &mut Cx, header: &Loop, body: impl FnOnce(&mut Cx)) -> ir::Block {
    if !cx.options.checks.loops || cx.frame.region.is_some() {
        return cx.block(body);
    }
    let name = cx.ir.module.vars[header.index].name.clone();
    let is_zero = header.step.clone().equals(Expr::zero(header.step.ty()));
    cx.when(is_zero, |cx| cx.fail(&format!("the step of the DO loop over '{name}' is zero"), &[]));
    cx.block(|cx| {
        // The code generator would take the variable's own value for granted.
        let var = cx.ir.module.reference();
        cx.ir.module.vars[var].alias = Alias::Volatile;
        let address = cx.ir.fix(ir::Place::Var(header.index).address());
        cx.ir.emit(ir::Stmt::Bind(var, address));
        let before = cx.ir.fix(cx.ir.get(header.index));
        cx.nested(body);
        let after = ir::Place::Var(var).load(before.ty());
        let message = format!("the DO variable '{name}' changed from {{}} to {{}} inside its loop");
        cx.when(before.clone().differs(after.clone()), |cx| cx.fail(&message, &[before, after]));
    })
}

/// The procedure must not be entered again before the end of the current block.
pub fn recursion(cx: &mut Cx, name: &str) {
    if !cx.options.checks.recursion {
        return;
    }
    let is_active = statics::flag(cx, format!("{name}.active{}", cx.ir.module.globals.len()).into());
    cx.when(cx.ir.get(is_active), |cx| cx.fail(&format!("'{name}' is called recursively, but is not RECURSIVE"), &[]));
    cx.ir.store(is_active, Expr::bool(true));
    cx.defer(|cx| cx.ir.store(is_active, Expr::bool(false)));
}
