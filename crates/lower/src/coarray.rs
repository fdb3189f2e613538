//! Cobounds. With one image a coarray is an ordinary variable, and only inquiries need them.

use oxfort_ir::{self as ir, Expr, Place};
use oxfort_sema::tree::{self, ArraySpec, Designator, ExprKind, SymbolId};

use crate::context::Cx;
use crate::holder::Holder;
use crate::{designator, expr};

/// The lower and upper cobound of each codimension, as `I64`s.
pub type Cobounds = Vec<[Expr; 2]>;

fn places(holder: &Holder, corank: usize) -> Vec<[Place; 2]> {
    let place = |number: u64| holder.place.clone().field(holder.size() + 8 * number);
    (0..corank as u64).map(|dim| [place(2 * dim), place(2 * dim + 1)]).collect()
}

/// Those that an allocatable coarray was allocated with.
pub fn load(cx: &mut Cx, holder: &Holder, corank: usize) -> Cobounds {
    places(holder, corank).into_iter().map(|pair| pair.map(|place| cx.ir.fix(place.load(ir::Type::I64)))).collect()
}

pub fn store(cx: &mut Cx, holder: &Holder, cobounds: Cobounds) {
    let places = places(holder, cobounds.len()).into_iter().flatten();
    places.zip(cobounds.into_iter().flatten()).for_each(|(place, value)| cx.ir.store(place, value));
}

pub fn evaluate<'e>(cx: &mut Cx, pairs: impl IntoIterator<Item = [&'e tree::Expr; 2]>) -> Cobounds {
    let mut value = |cobound| {
        let value = expr::index(cx, cobound);
        cx.ir.fix(value)
    };
    pairs.into_iter().map(|pair| pair.map(&mut value)).collect()
}

fn declared(cx: &mut Cx, spec: &ArraySpec) -> Cobounds {
    let ArraySpec::AssumedSize { leading, last_lower } = spec else { return Vec::new() };
    evaluate(cx, leading.iter().map(|bounds| [&bounds.lower, &bounds.upper]).chain([[&**last_lower; 2]]))
}

/// Evaluates the cobounds of a dummy argument, on entry.
pub fn enter(cx: &mut Cx, dummy: SymbolId) {
    let cobounds = declared(cx, &cx.program.object(dummy).coarray);
    if !cobounds.is_empty() {
        cx.cobounds.insert(dummy, cobounds);
    }
}

/// Gives an associate name the cobounds of its selector, unless CHANGE TEAM gives it its own.
pub fn inherit(cx: &mut Cx, name: SymbolId, selector: &tree::Expr) {
    if let ArraySpec::AssumedSize { .. } = cx.program.object(name).coarray {
        enter(cx, name);
    } else if cx.program.object(name).corank() > 0 {
        let cobounds = of(cx, selector);
        cx.cobounds.insert(name, cobounds);
    }
}

pub fn of(cx: &mut Cx, coarray: &tree::Expr) -> Cobounds {
    let (Some((object, count)), Some(designator)) = (cx.program.coarray(coarray), coarray.as_designator()) else {
        return Vec::new();
    };
    if object.is_allocatable() {
        let whole = Designator { base: designator.base.clone(), parts: designator.parts[..count].to_vec() };
        let holder = designator::holder(cx, &tree::Expr { kind: ExprKind::Designator(whole), ..coarray.clone() });
        return load(cx, &holder, object.corank());
    }
    let entered = designator.symbol().and_then(|symbol| cx.cobounds.get(&symbol).cloned());
    entered.unwrap_or_else(|| declared(cx, &object.coarray))
}
