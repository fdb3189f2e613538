//! Local variables.

use oxfort_ir::{self as ir, Alias, Expr, Linkage, Place, Stmt, Var, VarType};
use oxfort_sema::tree::{self, Attrs, BlockKind, CharLen, Object, ScopeId, Storage, SymbolId};

use super::specification::{declared_dims, declared_element, requested_dims};
use crate::context::Cx;
use crate::derived::{self, Finalize};
use crate::designator::{self, Entity};
use crate::element::number_type;
use crate::holder::{Holder, Length};
use crate::view::View;
use crate::{memory, statics};

/// A variable of more bytes than this is kept off the stack. The limit is gfortran's, since old programs count on such
/// variables keeping their values between calls.
const STACK_LIMIT: u64 = 64 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lifetime {
    /// The variables of the main program are never finalised.
    Program,
    /// The procedure is never active twice, so its variables may be static.
    OneCallAtATime,
    Call,
}

/// The IR's variable for a symbol, still to be added to the module.
pub fn variable(cx: &Cx, symbol: SymbolId, storage: ir::Storage) -> Var {
    let object = cx.program.object(symbol);
    let ty = match (number_type(object.ty), cx.program.object_layout(object)) {
        (Some(ty), _) if object.array.is_scalar() && !object.is_indirect() => VarType::Scalar(ty),
        (_, Some(layout))
            if object.is_indirect() || !object.ty.is_polymorphic() && object.ty != tree::Type::Assumed =>
        {
            VarType::Bytes { size: layout.size, align: layout.align }
        }
        _ => VarType::Unsized,
    };
    let is_floating = matches!(object.ty, tree::Type::Real(_) | tree::Type::Complex(_));
    let alias = match object.attrs {
        attrs if attrs.contains(Attrs::VOLATILE) => Alias::Volatile,
        _ if cx.frame.ordering.has_volatile_scalars && is_floating && matches!(ty, VarType::Scalar(_)) => {
            Alias::Volatile
        }
        attrs if attrs.contains(Attrs::ASYNCHRONOUS) => Alias::Shared,
        attrs if attrs.contains(Attrs::TARGET) => Alias::Target,
        // Programs that edit linked structures pass a pointer component, and reach it by another pointer too.
        _ if object.is_pointer() && storage == ir::Storage::Reference => Alias::Target,
        _ if may_be_swapped(cx.program, symbol) => Alias::Shared,
        _ => Alias::Distinct,
    };
    Var { alias, optional: object.has(Attrs::OPTIONAL), ..Var::new(&cx.program[symbol].name, ty, storage) }
}

/// Whether it is one of two INTENT(INOUT) scalars of a type with allocatable components. Programs swap such an object
/// with itself, which must not free its components twice.
fn may_be_swapped(program: &tree::Program, symbol: SymbolId) -> bool {
    let object = program.object(symbol);
    let is_alike = |other: &Object| {
        other.ty == object.ty
            && other.intent == Some(tree::Intent::InOut)
            && other.array.is_scalar()
            && !other.is_indirect()
    };
    let mut others = program[program[symbol].scope].variables.iter().filter(|&&other| other != symbol);
    program.traits(object.ty).contains(tree::Traits::ALLOCATABLE)
        && is_alike(object)
        && others.any(|&other| program[other].object().is_some_and(is_alike))
}

/// Declares the variables of a BLOCK construct, until the end of the current block.
pub fn declare_scope(cx: &mut Cx, scope: ScopeId) {
    declare_blocks(cx, scope);
    for &symbol in &cx.program[scope].variables {
        declare(cx, symbol, Lifetime::Call);
        crate::debug::variable(cx, symbol);
    }
    super::ordering::expose(cx, Some(scope));
}

/// Declares a new instance of a variable, until the end of the current block.
pub fn declare_local(cx: &mut Cx, symbol: SymbolId) {
    declare_automatic(cx, symbol, Lifetime::Call);
}

/// Declares the scope's equivalenced variables that are not saved.
pub fn declare_blocks(cx: &mut Cx, scope: ScopeId) {
    let program = cx.program;
    for block in program[scope].blocks.iter().map(|&block| &program[block]) {
        if !matches!(block.kind, BlockKind::Local) {
            continue;
        }
        let ty = VarType::Bytes { size: block.size, align: block.align };
        let storage =
            provide(cx, Var { alias: Alias::Shared, ..Var::new("", ty, ir::Storage::Automatic) }, Lifetime::Call);
        for &member in &block.members {
            let Some(tree::Variable { object, storage: Storage::Block { offset, .. } }) = program[member].variable()
            else {
                continue;
            };
            let var = Var { alias: Alias::Shared, ..variable(cx, member, ir::Storage::Reference) };
            let var = cx.ir.module.vars.push(var);
            cx.ir.emit(Stmt::Bind(var, storage.clone().field(*offset).address()));
            let entity = statics::fixed_entity(cx, object, var.into(), None);
            super::initialize(cx, object, &entity);
            cx.bind(member, entity);
        }
    }
}

/// Does what entering its scope means for a variable that is neither a dummy nor a result.
pub fn declare(cx: &mut Cx, symbol: SymbolId, lifetime: Lifetime) {
    let Some(tree::Variable { object, storage }) = cx.program[symbol].variable() else { return };
    match storage {
        Storage::Local => declare_automatic(cx, symbol, lifetime),
        Storage::Static { init, .. }
            if lifetime == Lifetime::Program && init.runs.is_empty() && !object.is_indirect() =>
        {
            let variable = designator::binding(cx, symbol).entity.view(cx);
            super::preset::apply(cx, &variable);
        }
        Storage::Pointee { pointer } => {
            let entity = pointee(cx, object, *pointer);
            cx.bind(symbol, entity);
        }
        _ => {}
    }
}

/// A Cray pointee, which follows its pointer from one reference to the next.
pub fn pointee(cx: &mut Cx, object: &Object, pointer: SymbolId) -> Entity {
    let address = designator::binding(cx, pointer).entity.value(cx).into_scalar().expr().convert(ir::Type::Ptr);
    if object.ty.is_procedure() {
        return Entity::Number(object.ty, address);
    }
    Entity::View(View::contiguous(declared_element(cx, object, None), address.deref(), declared_dims(cx, object)))
}

/// Whether the scope has a variable that is static unless the procedure may be active twice.
pub fn has_large(program: &tree::Program, scope: ScopeId) -> bool {
    let variables = program[scope].variables.iter().filter_map(|&symbol| program[symbol].variable());
    let mut locals = variables.filter(|variable| matches!(variable.storage, Storage::Local));
    locals.any(|variable| program.object_layout(&variable.object).is_some_and(|layout| layout.size > STACK_LIMIT))
}

/// Storage for a variable of constant size.
fn provide(cx: &mut Cx, mut var: Var, lifetime: Lifetime) -> Place {
    let (size, align) = var.layout().expect("the size is constant");
    if size <= STACK_LIMIT {
        return cx.ir.declare(var).into();
    }
    if lifetime == Lifetime::Call {
        return provide_dynamic(cx, var, Expr::size(size));
    }
    let symbol: ir::Symbol = format!("{}.local{}", var.name, cx.ir.module.globals.len()).into();
    statics::define(cx, symbol.clone(), Linkage::Private, tree::Layout { size, align }, Vec::new());
    var.storage = ir::Storage::Static(symbol, 0);
    cx.ir.module.vars.push(var).into()
}

fn provide_dynamic(cx: &mut Cx, var: Var, bytes: Expr) -> Place {
    let var = cx.ir.module.vars.push(Var { storage: ir::Storage::Reference, ..var });
    cx.ir.emit(Stmt::Temporary(var, bytes));
    var.into()
}

fn declare_automatic(cx: &mut Cx, symbol: SymbolId, lifetime: Lifetime) {
    let object = cx.program.object(symbol);
    let var = variable(cx, symbol, ir::Storage::Automatic);
    let element = declared_element(cx, object, None);
    let entity = if object.is_indirect() {
        let len = match object.len {
            Some(CharLen::Deferred) => Length::Deferred(cx.ir.scalar(ir::Type::I64).into()),
            _ => element.len.map_or(Length::None, Length::Fixed),
        };
        Entity::Holder(Holder::new(object, cx.ir.declare(var).into(), len))
    } else {
        let dims = match var.ty {
            VarType::Unsized => requested_dims(cx, object),
            _ => declared_dims(cx, object),
        };
        let place = match var.ty {
            VarType::Unsized => provide_dynamic(cx, var, memory::requested_bytes(cx, &element, &dims)),
            _ => provide(cx, var, lifetime),
        };
        Entity::View(View::contiguous(element, place, dims))
    };
    // The main program's variables are saved (8.5.16), and programs count on saved ones starting as zero.
    if let (Lifetime::Program, Entity::View(view), Some(ty)) = (lifetime, &entity, number_type(object.ty))
        && view.rank() == 0
    {
        cx.ir.store(view.place(), Expr::zero(ty));
    }
    super::initialize(cx, object, &entity);
    match &entity {
        _ if lifetime == Lifetime::Program => {}
        Entity::Holder(holder) if holder.is_allocatable => cx.defer(|cx| holder.deallocate(cx)),
        Entity::View(view) => cx.defer(|cx| derived::destroy(cx, view, &Finalize::YES)),
        _ => {}
    }
    cx.bind(symbol, entity);
    derived::lengths::enter(cx, symbol, None);
}
