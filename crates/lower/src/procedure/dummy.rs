//! The callee's side of arguments and hidden results.

use oxfort_ir::{self as ir, Expr, Param, Place, Stmt};
use oxfort_sema::tree::{self, ArraySpec, Attrs, Body, CharLen, Intent, Interface, Object, SymbolId, Type};
use rustc_hash::FxHashMap;

use super::local::variable;
use super::specification::{declared_dims, declared_element, evaluate};
use crate::call::abi::{self, Passing, Returning};
use crate::call::{any_rank, c_descriptor};
use crate::checks;
use crate::context::{Binding, Cx};
use crate::derived::{self, Finalize, table};
use crate::descriptor::{Descriptor, Spacing};
use crate::designator::{self, Entity};
use crate::element::Element;
use crate::holder::{Holder, Length};
use crate::memory::{self, Access, Need};
use crate::view::{Dim, View};

/// What arrives for a dummy argument.
#[derive(Clone)]
pub struct Received {
    /// What the passed address points to, or the variable that holds the passed value.
    pub place: Place,
    pub flag: Option<Expr>,
    pub len: Option<Expr>,
    /// It was made from a C descriptor, whose strides may be anything.
    pub is_from_c: bool,
}

/// The parameters of a function.
pub struct Signature<'i> {
    interface: &'i Interface,
    pub params: Vec<Param>,
    received: FxHashMap<SymbolId, Received>,
}

impl<'i> Signature<'i> {
    pub fn new(cx: &mut Cx, interface: &'i Interface) -> Signature<'i> {
        let program = cx.program;
        let mut signature = Signature { interface, params: Vec::new(), received: FxHashMap::default() };
        if let Some(result) = interface.result.filter(|_| abi::returning(program, interface) == Returning::Hidden) {
            let object = program.object(result);
            signature.add_main(
                cx,
                result,
                if object.array.is_scalar() || object.is_indirect() { Passing::Address } else { Passing::Described },
            );
            let len =
                object.len.as_ref().map(|len| if *len == CharLen::Deferred { ir::Type::Ptr } else { ir::Type::I64 });
            signature.add_length(cx, result, len);
        }
        let dummies = || interface.dummies.iter().flatten().map(|&dummy| (dummy, program.object(dummy)));
        for (dummy, object) in dummies() {
            let is_c = abi::uses_c_descriptor(interface, object);
            signature.add_main(cx, dummy, if is_c { Passing::Described } else { abi::passing(program, object) });
        }
        for (dummy, _) in dummies().filter(|(_, object)| abi::has_presence_flag(program, object)) {
            let flag = signature.add_value(cx, ir::Type::I8).convert(ir::Type::Bool);
            signature.received.entry(dummy).and_modify(|received| received.flag = Some(flag));
        }
        for (dummy, object) in dummies() {
            signature.add_length(cx, dummy, abi::hidden_length(program, interface, object));
        }
        signature
    }

    fn add_main(&mut self, cx: &mut Cx, symbol: SymbolId, passing: Passing) {
        let var = match passing {
            Passing::Value(ty) => {
                ir::Var { ty: ir::VarType::Scalar(ty), ..variable(cx, symbol, ir::Storage::Automatic) }
            }
            Passing::Record(_) => variable(cx, symbol, ir::Storage::Automatic),
            Passing::Address | Passing::Holder => variable(cx, symbol, ir::Storage::Reference),
            Passing::Described => ir::Var::new("", ir::VarType::Unsized, ir::Storage::Reference),
        };
        let var = cx.ir.module.vars.push(var);
        self.params.push(match passing {
            Passing::Value(_) => Param::Value(var),
            Passing::Record(record) => Param::Record(record, var),
            _ => Param::Reference(var),
        });
        self.received.insert(symbol, Received { place: var.into(), flag: None, len: None, is_from_c: false });
    }

    fn add_value(&mut self, cx: &mut Cx, ty: ir::Type) -> Expr {
        let var = cx.ir.module.scalar(ty);
        self.params.push(Param::Value(var));
        cx.ir.get(var)
    }

    fn add_length(&mut self, cx: &mut Cx, symbol: SymbolId, ty: Option<ir::Type>) {
        let len = ty.map(|ty| match ty {
            ir::Type::Ptr => {
                let var = cx.ir.module.reference();
                self.params.push(Param::Reference(var));
                Place::Var(var).address()
            }
            _ => self.add_value(cx, ty),
        });
        self.received.entry(symbol).and_modify(|received| received.len = len);
    }

    /// Does what entering the procedure means for a dummy argument.
    pub fn receive(&mut self, cx: &mut Cx, symbol: SymbolId) {
        let object = cx.program.object(symbol);
        let Some(mut received) = self.received.remove(&symbol) else { return bind_foreign(cx, self.interface, symbol) };
        if abi::uses_c_descriptor(self.interface, object) {
            received = from_c(cx, object, received.place);
        }
        let passed_len = received.len.clone();
        bind_dummy(cx, symbol, received);
        crate::acc::stand_in_for_absent(cx, symbol);
        let Binding { entity, present } = designator::binding(cx, symbol);
        let present = present.unwrap_or(Expr::bool(true));
        if let (Entity::View(view), Some(len), Type::Character(_)) = (&entity, passed_len, object.ty)
            && view.rank() == 0
        {
            let message = format!("'{}' has length {{}}, but its actual argument only {{}}", cx.program[symbol].name);
            checks::forbid(cx, present.clone() & view.length().gt(len.clone()), &message, &[view.length(), len]);
        }
        let is_out = object.intent == Some(Intent::Out);
        match &entity {
            Entity::Holder(holder) if is_out && !object.is_pointer() => cx.when(present, |cx| clear_holder(cx, holder)),
            Entity::View(view) if is_out => cx.when(present, |cx| redefine(cx, view)),
            Entity::View(view) if matches!(abi::passing(cx.program, object), Passing::Record(_)) => {
                cx.when(present.clone(), |cx| derived::duplicate(cx, view));
                cx.defer(|cx| cx.when(present, |cx| derived::destroy(cx, view, &Finalize::NO)));
            }
            _ => {}
        }
    }

    /// Binds a result that the caller provides, and those of the other entries with it.
    pub fn receive_result(&mut self, cx: &mut Cx, body: &Body, symbol: SymbolId) {
        let object = cx.program.object(symbol);
        let Some(received) = self.received.remove(&symbol) else {
            if !object.lengths.is_empty() {
                let entity = crate::designator::binding(cx, symbol).entity;
                super::initialize(cx, object, &entity);
            }
            return;
        };
        let entity = if object.is_indirect() {
            Entity::Holder(received_holder(cx, object, &received))
        } else if object.array.is_scalar() {
            Entity::View(View::scalar(declared_element(cx, object, received.len), received.place))
        } else {
            let (element, dims) = (declared_element(cx, object, received.len), declared_dims(cx, object));
            let descriptor = Descriptor(received.place);
            let data = bind_data(cx, symbol, descriptor.address());
            let stride = |number| cx.ir.fix(descriptor.stride(Expr::i64(number))) * element.size.clone();
            let strides = (0..dims.len() as i64).map(stride).collect();
            Entity::View(result_storage(cx, symbol, View::strided(element, data, dims, strides, false)))
        };
        super::initialize(cx, object, &entity);
        super::results(cx, body).for_each(|result| cx.bind(result, entity.clone()));
    }
}

/// The caller chooses an array result's strides. A small result is built in a local variable, whose are known.
fn result_storage(cx: &mut Cx, symbol: SymbolId, given: View) -> View {
    const MOST_BYTES: u64 = 2 << 10;
    let var = variable(cx, symbol, ir::Storage::Automatic);
    let is_small = var.layout().is_some_and(|(bytes, _)| bytes <= MOST_BYTES);
    if !is_small || !given.ty().is_numeric() || cx.options.watched {
        return given;
    }
    let var = cx.ir.module.vars.push(var);
    cx.ir.emit(Stmt::Declare(var));
    let own = View::contiguous(given.element.clone(), var.into(), given.dims.clone());
    cx.defer(|cx| memory::move_bits(cx, &given, &own));
    own
}

/// INTENT(OUT) finalises an object and gives it its default value (8.5.10).
fn redefine(cx: &mut Cx, view: &View) {
    derived::destroy(cx, view, &Finalize::YES);
    derived::initialize(cx, view);
}

/// INTENT(OUT), for an allocatable or for assumed rank.
fn clear_holder(cx: &mut Cx, holder: &Holder) {
    let has_state =
        derived::needs_destruction(cx.program, holder.ty) || derived::needs_initialization(cx.program, holder.ty);
    if holder.rank.is_some() || !has_state {
        return cx.when(Expr::bool(holder.is_allocatable), |cx| holder.deallocate(cx));
    }
    let case = |rank: usize| {
        let view = holder.descriptor().view(holder.element(cx), holder.address().pointee(), rank, Spacing::Spans);
        let body = cx.block(|cx| match holder.is_allocatable {
            true => derived::destroy(cx, &view, &Finalize::YES),
            false => redefine(cx, &view),
        });
        ir::Case { ranges: vec![(rank as i128, rank as i128)], body }
    };
    let cases = (0..=tree::MAX_RANK).map(case).collect();
    cx.when(holder.exists(), |cx| {
        cx.ir.emit(Stmt::Switch { value: holder.descriptor().rank(), cases, default: Vec::new() });
        if holder.is_allocatable {
            cx.ir.call("free", vec![holder.address()]);
            holder.nullify(cx);
        }
    });
}

/// A dummy of another entry must not be used, but declarations may mention it: it gets storage that is all zero.
fn bind_foreign(cx: &mut Cx, interface: &Interface, symbol: SymbolId) {
    let object = cx.program.object(symbol);
    let size = tree::Layout::descriptor(object.rank()).size + 16;
    let place: Place = cx.ir.bytes(size, 16).into();
    memory::fill(cx, place.clone(), 0, Expr::size(size));
    let len = abi::hidden_length(cx.program, interface, object);
    let len = len.map(|ty| if ty == ir::Type::Ptr { place.clone().address() } else { Expr::i64(0) });
    bind_dummy(cx, symbol, Received { place, flag: Some(Expr::bool(false)), len, is_from_c: false });
}

/// Turns a C descriptor into what a Fortran caller would have passed. Changes go back to it on exit.
fn from_c(cx: &mut Cx, object: &Object, descriptor: Place) -> Received {
    let present = match object.has(Attrs::OPTIONAL) {
        true => cx.ir.fix(!descriptor.clone().address().is_null()),
        false => Expr::bool(true),
    };
    let kind = object.ty.kind().filter(|_| object.ty.is_character());
    let len = kind.map(|kind| cx.ir.fix(present.clone().select(c_descriptor::length(&descriptor, kind), Expr::i64(0))));
    let is_address = abi::passing(cx.program, object) == Passing::Address;
    if is_address && object.array.is_scalar() {
        let address = cx.ir.fix(present.select(c_descriptor::address(&descriptor), Expr::null()));
        return Received { place: address.deref(), flag: None, len, is_from_c: true };
    }
    let object =
        &Object { array: if is_address { ArraySpec::AssumedRank } else { object.array.clone() }, ..object.clone() };
    let rank = if object.array == ArraySpec::AssumedRank { tree::MAX_RANK } else { object.rank() };
    let holder = Holder::temporary(cx, object, rank, len.clone());
    cx.when(present.clone(), |cx| c_descriptor::read(cx, &descriptor, &holder));
    // A caller in C need not make the array contiguous (18.3.6).
    if is_address || holder.rank.is_none() && object.has(Attrs::CONTIGUOUS) && !object.is_indirect() {
        let access = if object.intent == Some(Intent::In) { Access::Read } else { Access::Update };
        let copy_back = any_rank::pack(cx, &holder, &present, access);
        cx.ir.defer(copy_back);
    }
    if is_address {
        let address = cx.ir.fix(present.select(holder.address(), Expr::null()));
        return Received { place: address.deref(), flag: None, len, is_from_c: true };
    }
    if object.is_indirect() && object.intent != Some(Intent::In) {
        cx.defer(|cx| cx.when(present.clone(), |cx| c_descriptor::write(cx, &descriptor, &holder, true)));
    }
    let len = if let Length::Deferred(place) = holder.len { Some(place.address()) } else { len };
    Received { place: holder.place, flag: Some(present), len, is_from_c: true }
}

fn received_holder(cx: &mut Cx, object: &Object, received: &Received) -> Holder {
    let len = match (&object.len, &received.len) {
        (Some(CharLen::Deferred), Some(address)) => Length::Deferred(address.clone().deref()),
        _ => declared_element(cx, object, received.len.clone()).len.map_or(Length::None, Length::Fixed),
    };
    Holder::new(object, received.place.clone(), len)
}

/// Names the data that a descriptor points to after the dummy, which tells what may alias it.
fn bind_data(cx: &mut Cx, symbol: SymbolId, address: Expr) -> Place {
    let var = variable(cx, symbol, ir::Storage::Reference);
    let var = cx.ir.module.vars.push(var);
    cx.ir.emit(Stmt::Bind(var, address));
    var.into()
}

/// Gives a dummy argument its meaning. Its bounds, strides and length are read once, here.
pub fn bind_dummy(cx: &mut Cx, symbol: SymbolId, received: Received) {
    let object = cx.program.object(symbol);
    let passing = abi::passing(cx.program, object);
    let is_procedure = object.ty.is_procedure() && !object.is_pointer();
    let address =
        if is_procedure { received.place.clone().load(ir::Type::Ptr) } else { received.place.clone().address() };
    let present =
        object.has(Attrs::OPTIONAL).then(|| cx.ir.fix(received.flag.clone().unwrap_or(!address.clone().is_null())));
    let assumed = received.len.clone();
    let entity = match (passing, object.ty) {
        (_, Type::Procedure(interface)) if is_procedure => {
            if let (Some(result), Some(len)) = (cx.program[interface].result, received.len)
                && cx.program.object(result).len == Some(CharLen::Assumed)
            {
                cx.bind(result, Entity::View(View::string(1, Expr::null().deref(), len)));
            }
            Entity::Number(object.ty, address)
        }
        (Passing::Holder, _) => Entity::Holder(received_holder(cx, object, &received)),
        (Passing::Described, _) => {
            let holder = received_holder(cx, object, &received);
            match holder.rank {
                None => Entity::Holder(holder),
                Some(_) => {
                    let present = present.clone().unwrap_or(Expr::bool(true));
                    Entity::View(described(cx, symbol, &holder, present, received.is_from_c))
                }
            }
        }
        _ => {
            let element = declared_element(cx, object, received.len);
            Entity::View(View::contiguous(element, received.place, declared_dims(cx, object)))
        }
    };
    cx.bindings.insert(symbol, Binding { entity, present });
    derived::lengths::enter(cx, symbol, assumed);
    crate::coarray::enter(cx, symbol);
}

/// An assumed-shape or polymorphic dummy.
fn described(cx: &mut Cx, symbol: SymbolId, holder: &Holder, present: Expr, is_from_c: bool) -> View {
    let object = cx.program.object(symbol);
    let read = |cx: &mut Cx, value: Expr, absent: Expr| match value {
        Expr::Int(..) => value,
        _ => cx.ir.fix(present.clone().select(value, absent)),
    };
    let zero = || Expr::i64(0);
    let element = match (holder.element(cx), object.ty) {
        (Element { ty, len, table: Some(table), .. }, _) => {
            let absent = if present.as_int().is_some() { Expr::null() } else { table::of_type(cx, ty) };
            Element::polymorphic(ty, read(cx, table, absent), len.map(|len| read(cx, len, zero())))
        }
        (Element { size, c_type: Some(code), .. }, _) => {
            Element::assumed(read(cx, size, zero()), read(cx, *code, zero()))
        }
        (element, _) => element,
    };
    let data = bind_data(cx, symbol, present.clone().select(holder.address(), Expr::null()));
    let ArraySpec::AssumedShape(lower) = &object.array else {
        return View::contiguous(element, data, declared_dims(cx, object));
    };
    let descriptor = holder.descriptor();
    let mut dims = Vec::new();
    for (number, lower) in (0..).zip(lower) {
        dims.push(Dim {
            lower: evaluate(cx, lower),
            extent: read(cx, descriptor.dim(Expr::i64(number)).extent, zero()),
        });
    }
    if object.has(Attrs::CONTIGUOUS) && !is_from_c {
        return View::contiguous(element, data, dims);
    }
    let is_aligned = matches!(object.ty, Type::Integer(_) | Type::Real(_) | Type::Logical(_));
    let takes_spans = object.ty.is_polymorphic() || ((is_from_c || object.has(Attrs::TARGET)) && !is_aligned);
    let unit = if takes_spans { read(cx, descriptor.span(), zero()) } else { element.size.clone() };
    let stride = |number| read(cx, descriptor.stride(Expr::i64(number)), zero()) * unit.clone();
    let strides = (0..dims.len() as i64).map(stride).collect();
    let view = View::strided(element, data, dims, strides, false);
    match object.intent {
        _ if !object.has(Attrs::CONTIGUOUS) => view,
        // A caller in C need not make the array contiguous (18.3.6).
        Some(Intent::In) => memory::pack(cx, &view, Need::Contiguous, Access::Read).0,
        _ => memory::contiguous_variable(cx, &view),
    }
}
