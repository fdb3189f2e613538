//! Actual arguments (15.5.2).

mod holder;

use oxfort_ir::{self as ir, Block, Expr, Place};
use oxfort_sema::tree::{self, Arg, ArraySpec, Attrs, CharLen, ExprKind, Intent, Interface, Object, Shape, Type};

use super::abi::{self, Passing};
use super::{any_rank, c_descriptor};
use crate::context::Cx;
use crate::derived::table;
use crate::designator;
use crate::holder::Holder;
use crate::memory::{self, Access, Need};
use crate::value::Value;
use crate::view::{Dim, View};
use crate::{c_type, expr};

/// What the callee gets for one dummy argument.
#[derive(Clone)]
pub struct Passed {
    pub main: ir::Arg,
    /// For an optional argument that is passed by value.
    pub flag: Option<Expr>,
    pub len: Option<Expr>,
    /// The table of the actual argument's dynamic type, to dispatch on.
    pub table: Option<Expr>,
}

/// The arguments of one call, as they are evaluated.
pub struct Arguments<'i> {
    pub interface: &'i Interface,
    /// `None` for an alternate return.
    pub passed: Vec<Option<Passed>>,
    /// Runs after all arguments are evaluated.
    pub before: Block,
    /// Runs as soon as the callee returns.
    pub after: Block,
}

/// An actual argument that is in memory.
pub struct Actual {
    pub view: View,
    /// Whether it is present, unless it always is.
    pub present: Option<Expr>,
    /// Whether the callee may define it.
    pub is_definable: bool,
}

impl Passed {
    pub fn value(value: Expr) -> Passed {
        Passed { main: ir::Arg::Value(value), flag: None, len: None, table: None }
    }
}

/// The dummy argument that an actual one implies where there is no interface.
fn implied_dummy(expr: &tree::Expr) -> Object {
    let len = expr.ty.is_character().then_some(CharLen::Assumed);
    Object { len, ..Object::scalar(if expr.ty == Type::Unlimited { Type::Assumed } else { expr.ty.declared() }) }
}

fn is_definable(program: &tree::Program, expr: &tree::Expr) -> bool {
    let Some(designator) = expr.as_designator() else { return program.is_variable(expr) };
    let mut objects = program.objects_along(designator);
    let is_read_only = objects.next().is_some_and(|base| base.intent == Some(Intent::In) && !base.is_pointer());
    program.is_variable(expr)
        && !designator.has_vector_subscript()
        && (!is_read_only || objects.any(Object::is_pointer))
}

/// INTENT(OUT) makes its argument undefined (8.5.10). A store shows `kernels` that no iteration needs another's value.
fn forgetting(cx: &Cx, dummy: &Object, expr: &tree::Expr, passed: &Passed) -> Option<ir::Stmt> {
    let ir::Arg::Value(Expr::Address(place)) = &passed.main else { return None };
    let ir::Place::Var(var) = **place else { return None };
    let is_forgotten = cx.frame.region == Some(ir::acc::ComputeKind::Kernels)
        && dummy.intent == Some(Intent::Out)
        && !dummy.is_indirect()
        && !(cx.ir.module.vars[var].optional && dummy.has(tree::Attrs::OPTIONAL))
        && expr.as_symbol().is_some()
        && crate::overlap::is_private(cx.program, expr);
    Some(ir::Stmt::Store(var.into(), Expr::zero(cx.ir.module.vars[var].scalar().filter(|_| is_forgotten)?)))
}

/// Evaluates an actual argument for a dummy that is neither a pointer nor allocatable.
pub fn evaluate(cx: &mut Cx, expr: &tree::Expr, is_optional: bool) -> Actual {
    let is_definable = is_definable(cx.program, expr);
    if is_optional {
        let (view, present) = designator::optional(cx, expr);
        return Actual { view, present, is_definable };
    }
    Actual { view: designator::view(cx, expr), present: None, is_definable }
}

impl<'i> Arguments<'i> {
    pub fn new(interface: &'i Interface) -> Arguments<'i> {
        Arguments { interface, passed: Vec::new(), before: Block::new(), after: Block::new() }
    }

    /// The dummy argument that is next.
    pub fn next_dummy<'p>(&self, cx: &Cx<'p>) -> Option<&'p Object> {
        self.interface.dummies.get(self.passed.len()).copied().flatten().map(|dummy| cx.program.object(dummy))
    }

    pub fn push(&mut self, cx: &mut Cx, arg: &Arg) {
        let dummy = self.next_dummy(cx);
        let passed = match (arg, dummy) {
            (Arg::Label(_), _) | (Arg::Absent, None) => return self.passed.push(None),
            (Arg::Absent, Some(dummy)) => self.absent(cx, dummy),
            (Arg::Value(expr), _) => {
                let len = expr.len.map(CharLen::Constant);
                let dummy = Object { len, attrs: Attrs::VALUE, ..implied_dummy(expr) };
                Passed { len: None, ..self.expression(cx, &dummy, expr) }
            }
            (Arg::Reference(expr), _) => Passed { len: None, ..self.expression(cx, &implied_dummy(expr), expr) },
            (Arg::Expr(expr), None) => self.expression(cx, &implied_dummy(expr), expr),
            (Arg::Expr(expr), Some(dummy)) => {
                let passed = self.expression(cx, dummy, expr);
                self.before.extend(forgetting(cx, dummy, expr, &passed));
                passed
            }
        };
        self.passed.push(Some(passed));
    }

    /// Appends an argument for a dummy that is neither a pointer nor allocatable.
    pub fn push_actual(&mut self, cx: &mut Cx, actual: Actual) {
        let dummy = self.next_dummy(cx).expect("the interface is explicit");
        let passed = self.data(cx, dummy, actual);
        self.passed.push(Some(passed));
    }

    fn absent(&mut self, cx: &mut Cx, dummy: &Object) -> Passed {
        let main = match abi::passing(cx.program, dummy) {
            Passing::Value(ty) => ir::Arg::Value(Expr::zero(ty)),
            Passing::Record(record) => {
                let place = cx.ir.bytes(record.size.max(1), record.align).into();
                ir::Arg::Record(record, place)
            }
            _ => ir::Arg::Value(Expr::null()),
        };
        let flag = abi::has_presence_flag(cx.program, dummy).then(|| Expr::bool(false));
        Passed { main, flag, len: abi::hidden_length(cx.program, self.interface, dummy).map(Expr::zero), table: None }
    }

    fn expression(&mut self, cx: &mut Cx, dummy: &Object, expr: &tree::Expr) -> Passed {
        match abi::passing(cx.program, dummy) {
            Passing::Holder
                if expr.shape == Shape::AssumedRank && dummy.is_pointer() && !cx.program.is_pointer(expr) =>
            {
                self.assumed_rank(cx, dummy, expr)
            }
            Passing::Holder => self.holder(cx, dummy, expr),
            _ if expr.kind == ExprKind::Null => self.absent(cx, dummy),
            _ if expr.ty.is_procedure() => self.procedure(cx, dummy, expr),
            Passing::Described if expr.shape == Shape::AssumedRank => self.assumed_rank(cx, dummy, expr),
            Passing::Value(ty) if !dummy.has(Attrs::OPTIONAL) && !dummy.ty.is_character() => {
                let value = expr::scalar(cx, expr).expr().convert(ty);
                Passed::value(cx.ir.fix(value))
            }
            _ => {
                let actual = evaluate(cx, expr, dummy.has(Attrs::OPTIONAL));
                self.data(cx, dummy, actual)
            }
        }
    }

    fn procedure(&mut self, cx: &mut Cx, dummy: &Object, expr: &tree::Expr) -> Passed {
        let mut address = expr::scalar(cx, expr).expr();
        if let Some(present) = designator::presence(cx, expr) {
            address = present.select(address, Expr::null());
        }
        let result = if let Type::Procedure(id) = expr.ty { cx.program.result(id) } else { None };
        let wanted = abi::hidden_length(cx.program, self.interface, dummy);
        let len = wanted.map(|_| Expr::i64(result.and_then(Object::constant_len).unwrap_or(0)));
        Passed { len, ..Passed::value(address) }
    }

    /// For a dummy that is neither a pointer nor allocatable.
    fn data(&mut self, cx: &mut Cx, dummy: &Object, actual: Actual) -> Passed {
        let Actual { mut view, present, is_definable } = actual;
        let passing = abi::passing(cx.program, dummy);
        let exists = present.clone().unwrap_or(Expr::bool(true));
        if view.ty().is_polymorphic() && !dummy.ty.is_polymorphic() && dummy.ty != Type::Assumed {
            view = view.retyped(crate::element::Element::of(cx.program, dummy.ty, None));
        }
        let is_copy = dummy.has(Attrs::VALUE) && matches!(passing, Passing::Address | Passing::Described);
        if is_copy {
            view = copy_if(cx, &view, &exists);
        }
        let wants_c = abi::uses_c_descriptor(self.interface, dummy);
        let need = match dummy.array {
            ArraySpec::AssumedShape(_) | ArraySpec::AssumedRank if passing == Passing::Address => {
                Some(Need::Contiguous)
            }
            ArraySpec::AssumedShape(_) | ArraySpec::AssumedRank if !dummy.has(Attrs::CONTIGUOUS) => {
                let takes_spans = dummy.has(Attrs::TARGET) || dummy.ty.is_polymorphic() || wants_c;
                (!takes_spans || view.is_scattered()).then_some(Need::ElementStrides)
            }
            _ => Some(Need::Contiguous),
        };
        if let Some(need) = need {
            let access = match dummy.intent {
                _ if !is_definable => Access::Read,
                Some(Intent::In) => Access::Read,
                Some(Intent::InOut) => Access::Update,
                Some(Intent::Out) | None => Access::Unknown,
            };
            let (packed, copy_back) = memory::pack(cx, &view, need, access);
            self.after.extend(copy_back);
            view = packed;
        }
        let view = view.anchored();
        let main = match passing {
            _ if wants_c => {
                let descriptor = c_descriptor::of_view(cx, dummy, &view);
                ir::Arg::Value(exists.clone().select(descriptor.address(), Expr::null()))
            }
            Passing::Value(ty) => {
                ir::Arg::Value(cx.ir.fix(exists.clone().select(view.place().load(ty), Expr::zero(ty))))
            }
            Passing::Record(record) if present.is_none() => ir::Arg::Record(record, view.place()),
            Passing::Record(record) => {
                let copy: Place = cx.ir.bytes(record.size.max(1), record.align).into();
                cx.when(exists.clone(), |cx| cx.ir.copy(copy.clone(), view.place(), Expr::size(record.size)));
                ir::Arg::Record(record, copy)
            }
            Passing::Described => {
                let holder = describe(cx, dummy, &view);
                ir::Arg::Value(exists.clone().select(holder.place.address(), Expr::null()))
            }
            Passing::Address | Passing::Holder => ir::Arg::Value(exists.clone().select(view.address(), Expr::null())),
        };
        let len = abi::hidden_length(cx.program, self.interface, dummy);
        Passed {
            main,
            flag: abi::has_presence_flag(cx.program, dummy).then_some(exists),
            len: len.map(|_| view.element.len.clone().unwrap_or_else(|| view.bytes())),
            table: dummy.ty.is_polymorphic().then(|| table::of_element(cx, &view.element)),
        }
    }

    /// An assumed-rank argument goes on with its own descriptor, to which a dynamic type may have to be added.
    fn assumed_rank(&mut self, cx: &mut Cx, dummy: &Object, expr: &tree::Expr) -> Passed {
        let mut actual = designator::holder(cx, expr);
        let mut exists = designator::presence(cx, expr).unwrap_or(Expr::bool(true));
        if dummy.has(Attrs::OPTIONAL) && cx.program.declaration(expr).is_some_and(Object::is_indirect) {
            exists = exists.select(actual.exists(), Expr::bool(false));
        }
        let len = abi::hidden_length(cx.program, self.interface, dummy);
        let len = len.map(|_| exists.clone().select(actual.element(cx).length(), Expr::i64(0)));
        let wants_c = abi::uses_c_descriptor(self.interface, dummy);
        let is_dense = |object: &Object| object.has(Attrs::CONTIGUOUS) || object.is_allocatable();
        let packs = is_dense(dummy) && !dummy.is_indirect() && !cx.program.declaration(expr).is_some_and(is_dense);
        let changes_form = dummy.ty.is_polymorphic() && (dummy.ty == Type::Unlimited) != (actual.ty == Type::Unlimited)
            || dummy.ty.is_polymorphic() != actual.ty.is_polymorphic();
        let hides_type = dummy.ty == Type::Assumed && actual.ty != Type::Assumed;
        if packs || (changes_form || hides_type) && !wants_c {
            let ty = if wants_c && !actual.ty.is_polymorphic() { actual.ty } else { dummy.ty };
            let copy = Holder { ty, ..Holder::temporary(cx, dummy, tree::MAX_RANK, None) };
            let copy = Holder { len: actual.len.clone(), ..copy };
            cx.when(exists.clone(), |cx| {
                cx.ir.copy(copy.place.clone(), actual.place.clone(), actual.descriptor().size());
                let element = actual.element(cx);
                copy.set_element(cx, &element);
                if ty == Type::Assumed {
                    c_type::describe(&mut cx.ir, &copy.descriptor(), c_type::of_element(cx.program, &element));
                }
            });
            if packs {
                let is_changed = is_definable(cx.program, expr) && dummy.intent != Some(Intent::In);
                let access = if is_changed { Access::Update } else { Access::Read };
                self.after.extend(any_rank::pack(cx, &copy, &exists, access));
            }
            actual = copy;
        }
        let place = if wants_c { c_descriptor::of_holder(cx, dummy, &actual, &exists) } else { actual.place };
        Passed { len, ..Passed::value(exists.select(place.address(), Expr::null())) }
    }
}

/// A copy for the callee to change, of an argument that may be absent.
fn copy_if(cx: &mut Cx, view: &View, exists: &Expr) -> View {
    let copy = memory::temporary(cx, &view.element, &view.extents());
    cx.when(exists.clone(), |cx| crate::assign::construct(cx, &copy, &Value::load(view.clone())));
    cx.defer(|cx| cx.when(exists.clone(), |cx| crate::derived::destroy(cx, &copy, &crate::derived::Finalize::NO)));
    copy
}

/// The holder that a [`Passing::Described`] dummy gets for `view`.
fn describe(cx: &mut Cx, dummy: &Object, view: &View) -> Holder {
    let mut view = view.clone().rebased();
    if matches!(dummy.array, ArraySpec::Explicit(_) | ArraySpec::AssumedSize { .. }) {
        let mut dims = vec![Dim::of_extent(Expr::i64(1)); dummy.rank()];
        dims[0].extent = view.count();
        view = View::contiguous(view.element.clone(), view.place(), dims);
    }
    let holder = Holder::temporary(cx, dummy, view.rank(), view.element.len.clone());
    holder.associate(cx, &view);
    if dummy.ty == Type::Assumed {
        c_type::describe(&mut cx.ir, &holder.descriptor(), c_type::of_element(cx.program, &view.element));
    }
    holder
}

/// What the callee would see of an argument, for the caller to work out the result's bounds and length.
pub fn as_received(cx: &mut Cx, dummy: &Object, passed: &Passed) -> crate::procedure::Received {
    let place = match (&passed.main, abi::passing(cx.program, dummy)) {
        (ir::Arg::Value(value), Passing::Value(_)) => cx.ir.mutable(value.clone()).into(),
        (ir::Arg::Value(address) | ir::Arg::Chain(address), _) => address.clone().deref(),
        (ir::Arg::Record(_, place), _) => place.clone(),
    };
    crate::procedure::Received { place, flag: passed.flag.clone(), len: passed.len.clone(), is_from_c: false }
}
