//! The main program and subprograms: parameters, results, entry and exit.

mod dummy;
mod floating_point;
mod local;
mod ordering;
mod preset;
mod recursion;
mod specification;

use oxfort_ir::{self as ir, Expr, Function, Linkage, Param, Place, Returned, Stmt};
use oxfort_sema::tree::{Body, Interface, ProcedureKind, Storage, SymbolId};
use rustc_hash::FxHashMap;

pub use self::dummy::{Received, bind_dummy};
pub use self::local::{declare_local, declare_scope, pointee, variable};
pub use self::ordering::{Ordering, in_order};
pub use self::preset::{Presets, RealPreset};
pub use self::specification::{declared_dims, declared_element};
use crate::call::abi::{self, Returning};
use crate::context::{Cx, Frame, Target};
use crate::designator::{self, Entity};
use crate::{acc, call, checks, derived, statics, stmt};

const MAIN_PROGRAM: &str = "MAIN__";

pub fn define_all(cx: &mut Cx) {
    let program = cx.program;
    let is_internal = |body: &Body| {
        body.procedure.and_then(|id| program[id].procedure()).is_some_and(|p| p.kind == ProcedureKind::Internal)
    };
    let mut internals: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for body in program.bodies.iter().filter(|body| is_internal(body)) {
        internals.entry(program[body.scope].parent).or_default().push(body);
    }
    for body in program.bodies.iter().filter(|body| !is_internal(body)) {
        // Each ENTRY gets a copy of the whole subprogram, and only what is saved is common to them.
        for (number, entry) in std::iter::once(body.procedure).chain(body.entries.iter().copied().map(Some)).enumerate()
        {
            let suffix = if number == 0 { String::new() } else { format!(".{number}") };
            let host = define(cx, body, entry, &suffix, None);
            for internal in internals.get(&Some(body.scope)).into_iter().flatten() {
                define(cx, internal, internal.procedure, &suffix, Some(host.clone()));
            }
        }
        if body.procedure.is_none() {
            define_c_main(cx);
        }
    }
}

fn define_c_main(cx: &mut Cx) {
    let [count, values] = [ir::Type::I32, ir::Type::Ptr].map(|ty| cx.ir.module.scalar(ty));
    let body = cx.block(|cx| {
        cx.ir.call("oxf_program_start", vec![cx.ir.get(count), cx.ir.get(values)]);
        let options = cx.options;
        cx.when(Expr::bool(!options.no_backtrace), |cx| cx.ir.call("oxf_enable_backtraces", Vec::new()));
        cx.when(Expr::bool(options.traps != 0), |cx| cx.ir.call("feenableexcept", vec![Expr::i32(options.traps)]));
        floating_point::request_summary(cx);
        cx.when(Expr::bool(options.big_endian), |cx| cx.ir.call("oxf_io_swap_by_default", Vec::new()));
        acc::select_device(cx);
        cx.ir.call(MAIN_PROGRAM, Vec::new());
        cx.ir.emit(Stmt::Unreachable);
    });
    let params = vec![Param::Value(count), Param::Value(values)];
    cx.ir.module.functions.push(Function::new("main".into(), Linkage::Public, params, Returned::Nothing, body));
}

/// Defines the function that starts at `entry`, which is `None` for the main program.
fn define(cx: &mut Cx, body: &Body, entry: Option<SymbolId>, suffix: &str, host: Option<ir::Symbol>) -> ir::Symbol {
    let program = cx.program;
    cx.frame = Frame::new(suffix);
    let uses = floating_point::Uses::of(&body.stmts);
    cx.frame.ordering = Ordering::new(cx, body, &uses);
    cx.span = body.span;
    let procedure = entry.and_then(|entry| program[entry].procedure());
    let no_interface = Interface::default();
    let interface = procedure.map_or(&no_interface, |procedure| &program[procedure.interface]);
    let routine = acc::routine_level(cx, body);
    cx.frame.region = routine.map(|_| ir::acc::ComputeKind::Parallel);
    let lifetime = match entry {
        None => local::Lifetime::Program,
        _ if cx.options.recursive
            || routine.is_some()
            || interface.is_recursive
            || interface.is_pure
            || host.is_some()
            || (local::has_large(program, body.scope) && recursion::reaches_itself(program, body)) =>
        {
            local::Lifetime::Call
        }
        _ => local::Lifetime::OneCallAtATime,
    };
    let mut signature = dummy::Signature::new(cx, interface);
    let (statements, returned) = cx.capture(|cx| {
        stmt::mark_position(cx, body.span);
        let returned = declare_result(cx, body, interface);
        cx.nested(|cx| {
            if let Some(entry) = entry.filter(|_| !cx.options.recursive && routine.is_none() && !interface.is_recursive)
            {
                checks::recursion(cx, &program[entry].name);
            }
            if entry.is_some() {
                floating_point::enter(cx, &uses);
            }
            local::declare_blocks(cx, body.scope);
            for &symbol in &program[body.scope].variables {
                match program[symbol].variable().map(|variable| &variable.storage) {
                    Some(Storage::Dummy) => signature.receive(cx, symbol),
                    Some(Storage::Result) if interface.result == Some(symbol) => {
                        signature.receive_result(cx, body, symbol);
                        derived::lengths::enter(cx, symbol, None);
                    }
                    Some(Storage::Result) => continue,
                    _ => local::declare(cx, symbol, lifetime),
                }
                crate::debug::variable(cx, symbol);
            }
            ordering::expose(cx, None);
            acc::with_declared(cx, body.scope, |cx| {
                if let Some(entry) = entry.filter(|_| entry != body.procedure) {
                    cx.jump(Target::Entry(entry));
                }
                stmt::list(cx, &body.stmts);
                if cx.options.watched {
                    cx.label(Target::Return);
                }
                cx.land(Target::Return);
            });
            stmt::mark_position(cx, body.end_span);
            if entry.is_none() {
                cx.ir.call("oxf_program_end", Vec::new());
                cx.ir.emit(Stmt::Unreachable);
            }
        });
        returned
    });
    let statements = cx.block(|cx| {
        std::mem::take(&mut cx.frame.late)
            .into_iter()
            .for_each(|it| cx.ir.call(&statics::preparation(cx, it), Vec::new()));
        cx.ir.extend(statements);
    });
    let symbol = entry.map_or(MAIN_PROGRAM.into(), |entry| call::symbol(cx, entry));
    if cx.options.positions {
        let name = entry.map_or(&program[body.scope].name, |entry| &program[entry].name);
        cx.ir.module.descriptions.functions.extend((!name.is_empty()).then(|| (symbol.clone(), name.as_str().into())));
    }
    let linkage = match procedure.map(|procedure| procedure.kind) {
        Some(ProcedureKind::External | ProcedureKind::Module) => Linkage::Public,
        _ => Linkage::Private,
    };
    let function = Function::new(symbol.clone(), linkage, signature.params, returned, statements);
    cx.ir.module.functions.push(Function { host, routine, ..function });
    symbol
}

/// The result variables of a function and its entries.
fn results<'a>(cx: &Cx<'a>, body: &'a Body) -> impl Iterator<Item = SymbolId> + use<'a> {
    let program = cx.program;
    body.procedure.iter().chain(&body.entries).filter_map(move |&entry| program[program[entry].interface()?].result)
}

/// Declares what is returned by value, outside the scope that RETURN leaves.
fn declare_result(cx: &mut Cx, body: &Body, interface: &Interface) -> Returned {
    let program = cx.program;
    let returning = abi::returning(program, interface);
    let Some(result) = interface.result else {
        if returning == Returning::Nothing {
            return Returned::Nothing;
        }
        let position = cx.ir.mutable(Expr::i32(0));
        cx.frame.alternate_return = Some(position);
        return Returned::Value(ir::Type::I32, position.into());
    };
    if returning == Returning::Hidden {
        return Returned::Nothing;
    }
    let mut var = variable(cx, result, ir::Storage::Automatic);
    if !body.entries.is_empty() {
        let sizes = results(cx, body).filter_map(|result| program.object_layout(program.object(result)));
        var.ty = ir::VarType::Bytes { size: sizes.map(|layout| layout.size).max().unwrap_or(1), align: 16 };
        var.alias = var.alias.max(ir::Alias::Shared);
    }
    let place: Place = cx.ir.declare(var).into();
    for result in results(cx, body) {
        let entity = statics::fixed_entity(cx, program.object(result), place.clone(), None);
        cx.bind(result, entity);
    }
    let entity = designator::binding(cx, result).entity;
    // LEN parameters may depend on the dummies, so then it waits for those.
    if program.object(result).lengths.is_empty() {
        initialize(cx, program.object(result), &entity);
    }
    match returning {
        Returning::Record(record) => Returned::Record(record, place),
        Returning::Value(ty) => Returned::Value(ty, place),
        _ => unreachable!("the result is returned by value"),
    }
}

/// Gives a new variable its first state.
fn initialize(cx: &mut Cx, object: &oxfort_sema::tree::Object, entity: &Entity) {
    match entity {
        Entity::Holder(holder) => holder.clear(cx),
        Entity::View(view) if view.ty().is_intrinsic() => preset::apply(cx, view),
        Entity::View(view) => {
            derived::set_declared_lengths(cx, view, object);
            derived::initialize(cx, view);
        }
        Entity::Number(..) => {}
    }
}
