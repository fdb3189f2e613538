//! Actual arguments for dummies that are pointers or allocatable (15.5.2.6 to 15.5.2.8).

use oxfort_ir::{self as ir, Expr};
use oxfort_sema::tree::{self, ArraySpec, Attrs, CharLen, Intent, Object, Shape, Type};

use super::{Arguments, Passed};
use crate::call::abi::{self};
use crate::call::c_descriptor;
use crate::context::Cx;
use crate::derived::table;
use crate::descriptor::type_code;
use crate::designator;
use crate::holder::{Holder, Length};
use crate::memory::{self};
use crate::stmt;
use crate::value::Scalar;

impl Arguments<'_> {
    /// For a dummy that is a pointer or allocatable.
    pub(super) fn holder(&mut self, cx: &mut Cx, dummy: &Object, expr: &tree::Expr) -> Passed {
        let is_holder = cx
            .program
            .declaration(expr)
            .is_some_and(|actual| actual.is_indirect() && actual.is_allocatable() == dummy.is_allocatable());
        let present =
            designator::presence(cx, expr).filter(|_| expr.as_symbol().is_some() && dummy.has(Attrs::OPTIONAL));
        let exists = present.unwrap_or(Expr::bool(true));
        let same_form = |a: Type, b: Type| {
            !a.is_polymorphic() || (b.is_polymorphic() && (a == Type::Unlimited) == (b == Type::Unlimited))
        };
        let mut holder = if is_holder && same_form(dummy.ty, expr.ty) {
            designator::holder(cx, expr).pinned(cx)
        } else {
            let array = if expr.is_scalar() { ArraySpec::Scalar } else { ArraySpec::Deferred(expr.rank()) };
            let array = if dummy.array == ArraySpec::AssumedRank && expr.shape != Shape::AssumedRank {
                array
            } else {
                dummy.array.clone()
            };
            let object = Object { array, len: dummy.len.as_ref().map(|_| CharLen::Deferred), ..dummy.clone() };
            let holder = Holder::temporary(cx, &object, object.rank(), None);
            holder.clear(cx);
            if exists.as_int().is_some() {
                stmt::point(cx, &holder, expr, &tree::PointerBounds::OfTarget);
            } else {
                cx.when(exists.clone(), |cx| stmt::point(cx, &holder, expr, &tree::PointerBounds::OfTarget));
            }
            holder
        };
        if holder.ty.is_polymorphic() && !dummy.ty.is_polymorphic() && dummy.intent != Some(Intent::In) {
            self.keep_declared_type(cx, &holder, &exists, designator::name_of(cx, expr));
        }
        let wants_c = abi::uses_c_descriptor(self.interface, dummy);
        if dummy.is_allocatable() && dummy.intent == Some(Intent::Out) && holder.rank.is_some() {
            let release = |cx: &mut Cx| cx.when(exists.clone(), |cx| holder.deallocate(cx));
            if wants_c { release(cx) } else { self.before.extend(cx.block(release)) }
        }
        if wants_c {
            let descriptor = c_descriptor::of_holder(cx, dummy, &holder, &exists);
            if dummy.intent != Some(Intent::In) {
                self.after
                    .extend(cx.block(|cx| cx.when(exists.clone(), |cx| c_descriptor::read(cx, &descriptor, &holder))));
            }
            return Passed::value(exists.select(descriptor.address(), Expr::null()));
        }
        match holder.rank.filter(|_| dummy.array == ArraySpec::AssumedRank) {
            Some(0) => holder = self.scalar_with_descriptor(cx, dummy, &holder, &exists),
            Some(rank) => cx.when(exists.clone(), |cx| holder.set_rank(cx, rank)),
            None => {}
        }
        let len = abi::hidden_length(cx.program, self.interface, dummy).map(|ty| match (&holder.len, ty) {
            _ if !dummy.lengths.is_empty() => crate::derived::lengths::pass_lengths(cx, dummy, expr, &holder),
            (Length::Deferred(len), ir::Type::Ptr) => len.clone().address(),
            (_, ir::Type::Ptr) => memory::spill(cx, Scalar::Number(Type::INDEX, holder.element(cx).length())).address(),
            _ => exists.clone().select(holder.element(cx).length(), Expr::i64(0)),
        });
        Passed { len, ..Passed::value(exists.select(holder.place.address(), Expr::null())) }
    }

    /// A polymorphic pointer or allocatable, for a dummy that is not polymorphic and so knows of no other type.
    fn keep_declared_type(&mut self, cx: &mut Cx, holder: &Holder, exists: &Expr, name: &str) {
        let declared = crate::element::Element::of(cx.program, holder.ty, None);
        cx.when(exists.clone(), |cx| {
            let is_extended = holder.dynamic_table(cx).differs(table::of_type(cx, declared.ty));
            let message = format!("'{name}' has an extended type, but its dummy argument is not polymorphic");
            cx.when(is_extended, |cx| cx.fail(&message, &[]));
        });
        self.after.extend(cx.block(|cx| cx.when(exists.clone(), |cx| holder.set_element(cx, &declared))));
    }

    /// A scalar pointer or allocatable, for a dummy of assumed rank.
    pub(super) fn scalar_with_descriptor(
        &mut self,
        cx: &mut Cx,
        dummy: &Object,
        scalar: &Holder,
        exists: &Expr,
    ) -> Holder {
        let described = Holder { len: scalar.len.clone(), ..Holder::temporary(cx, dummy, 0, None) };
        cx.when(exists.clone(), |cx| {
            let size = cx.choose(scalar.exists(), |cx| scalar.element(cx).size, |_| Expr::i64(0));
            described.descriptor().set_type(&mut cx.ir, size, Expr::i64(0), Expr::i64(type_code(dummy.ty)));
            described.take_scalar(cx, scalar);
        });
        if dummy.is_allocatable() && dummy.intent == Some(Intent::Out) {
            self.before.extend(cx.block(|cx| described.nullify(cx)));
        }
        if dummy.intent != Some(Intent::In) {
            self.after.extend(cx.block(|cx| cx.when(exists.clone(), |cx| scalar.take_scalar(cx, &described))));
        }
        described
    }
}
