//! Notes what is done to variables beyond reading them, under [`Options::references`](crate::Options::references).
//!
//! That happens as each is analysed, so an error elsewhere in the statement or the construct hides nothing.

use oxfort_source::Span;

use crate::Cx;
use crate::tree::{Access, Action, Call, Callee, Expr, ExprKind, Named, Part, SymbolId};

pub fn defined(cx: &mut Cx, variable: &Expr) {
    note(cx, variable, Action::Defined);
}

/// For the base and the components of an expression, if it is a variable.
pub fn note(cx: &mut Cx, variable: &Expr, action: Action) {
    let designator = match &variable.kind {
        _ if !cx.options.references => return,
        ExprKind::Conditional { then, otherwise, .. } => {
            return [then, otherwise].iter().for_each(|it| note(cx, it, action));
        }
        ExprKind::Designator(designator) => designator,
        _ => return,
    };
    let Some(symbol) = designator.symbol() else { return };
    let Some(base) = cx.program[symbol].variable() else { return };
    let mut holder = base.object.ty.derived();
    note_base(cx, symbol, variable.span, action);
    for part in &designator.parts {
        let &Part::Component(reference) = part else { continue };
        let component = &cx.program[reference];
        let named = holder.map(|id| Named::Member(id, component.name));
        // A parent component is a step that the source need not name.
        if reference.index > 0 || cx.program[reference.owner].parent.is_none() {
            holder = component.object.ty.derived();
        }
        cx.program.accesses.extend(named.map(|named| Access { named, action, span: variable.span }));
    }
}

/// For the first name of the designator at `span`.
#[inline]
pub fn note_base(cx: &mut Cx, symbol: SymbolId, span: Span, action: Action) {
    if cx.options.references && cx.program[symbol].variable().is_some() {
        cx.program.accesses.push(Access { named: Named::Symbol(symbol), action, span });
    }
}

pub fn arguments(cx: &mut Cx, call: &Call) {
    let callee = if let Callee::Direct(symbol) = call.callee { Some(symbol) } else { None };
    for (position, arg) in (0..).zip(&call.args).filter_map(|(position, arg)| Some((position, arg.expr()?))) {
        let dummy = cx.program[call.interface].dummies.get(position as usize).and_then(|&it| cx.program[it?].object());
        match dummy {
            Some(dummy) if dummy.is_output() => defined(cx, arg),
            Some(dummy) if dummy.is_input() || dummy.ty.is_procedure() => continue,
            _ => {}
        }
        note(cx, arg, Action::Passed { callee, position });
    }
}
