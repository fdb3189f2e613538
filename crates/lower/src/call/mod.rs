//! References to procedures.

pub mod abi;
pub mod any_rank;
mod argument;
pub mod c_descriptor;
pub mod direct;
mod elemental;
mod kept;
mod result;

use oxfort_ir::{self as ir, Expr, Returned, Stmt};
use oxfort_sema::tree::{self, Arg, Callee, Dispatch, ExprKind, InterfaceId, ProcedureKind, SymbolId};

use self::argument::{Actual, Arguments};
pub use self::kept::{Kept, keeping_inner_results, keeping_results};
use crate::context::Cx;
use crate::derived::table::Table;
use crate::descriptor::has_element_strides;
use crate::designator::{self, Entity};
use crate::element::number_type;
use crate::value::{Array, Value};
use crate::view::View;
use crate::{expr, overlap};

/// The linker's name for a procedure.
pub fn symbol(cx: &Cx, procedure: SymbolId) -> ir::Symbol {
    let procedure = cx.program[procedure].procedure().expect("the symbol is a procedure");
    match procedure.kind {
        ProcedureKind::Internal => format!("{}{}", procedure.link_name, cx.frame.suffix).into(),
        _ => procedure.link_name.as_str().into(),
    }
}

pub fn address(cx: &mut Cx, procedure: SymbolId) -> Expr {
    let symbol = symbol(cx, procedure);
    if let Some(level) = crate::acc::level_of(cx.program, procedure) {
        cx.ir.module.routines.insert(symbol.clone(), level);
    }
    if let Some(bound) = cx.program.routine(procedure).and_then(|routine| routine.bind.as_deref()) {
        cx.ir.module.bound.insert(symbol.clone(), bound.into());
    }
    Expr::Symbol(symbol)
}

/// What is called, as far as that is known before the arguments are.
#[derive(Clone)]
enum Destination {
    Address(Expr),
    /// A slot in the table of the argument at a position.
    Binding {
        slot: usize,
        position: usize,
    },
}

fn destination(cx: &mut Cx, callee: &Callee) -> Destination {
    let address = match callee {
        Callee::Direct(procedure) => address(cx, *procedure),
        Callee::Indirect(procedure) => {
            let address = expr::scalar(cx, procedure).expr();
            crate::checks::callee(cx, &address, designator::name_of(cx, procedure));
            address
        }
        Callee::Binding { slot, object: Dispatch::NoPass(object), .. } => {
            Table(designator::dynamic_table(cx, object)).binding(*slot)
        }
        Callee::Binding { slot, object: Dispatch::Passed(position), .. } => {
            return Destination::Binding { slot: *slot, position: *position };
        }
    };
    Destination::Address(cx.ir.fix(address))
}

fn is_elementwise(cx: &Cx, call: &tree::Call) -> bool {
    cx.program[call.interface].is_elemental && call.args.iter().filter_map(Arg::expr).any(|arg| arg.rank() > 0)
}

fn arguments<'p>(cx: &mut Cx<'p>, call: &tree::Call) -> Arguments<'p> {
    let mut arguments = Arguments::new(&cx.program[call.interface]);
    call.args.iter().for_each(|arg| arguments.push(cx, arg));
    arguments
}

/// The value of a function reference.
pub fn value(cx: &mut Cx, call: &tree::Call) -> Value {
    if is_elementwise(cx, call) {
        return elemental::function(cx, call).into();
    }
    match function(cx, call) {
        Entity::Holder(holder) if !holder.ty.is_procedure() => Value::load(holder.view(cx).rebased()),
        entity => entity.value(cx),
    }
}

/// The result of a function that is not applied element by element. It lasts to the end of the block.
pub fn function(cx: &mut Cx, call: &tree::Call) -> Entity {
    let destination = destination(cx, &call.callee);
    let arguments = arguments(cx, call);
    let result = cx.program.result(call.interface).expect("a function has a result");
    result::call_function(cx, &destination, arguments, Kept::find(cx, result))
}

/// Assigns an array result to `target` with no temporary, if the function cannot see that.
pub fn assign_result(cx: &mut Cx, target: &tree::Expr, source: &tree::Expr) -> bool {
    let (program, ExprKind::Call(call)) = (cx.program, &source.kind) else { return false };
    let interface = &program[call.interface];
    let is_possible = !interface.is_elemental
        && source.rank() > 0
        && source.ty == target.ty
        && number_type(source.ty).is_some()
        && interface.result.is_some_and(|result| !program.object(result).is_indirect())
        && abi::returning(program, interface) == abi::Returning::Hidden
        && !program.is_allocatable(target)
        && !cx.options.checks.bounds
        && !overlap::may_read(program, source, target);
    let has_strides = |view: View| !view.is_scattered() && has_element_strides(&view).as_int() == Some(1);
    if !is_possible || !cx.capture(|cx| has_strides(designator::view(cx, target))).1 {
        return false;
    }
    let target = designator::view(cx, target).pinned(&mut cx.ir);
    let (destination, arguments) = (destination(cx, &call.callee), arguments(cx, call));
    result::call_into(cx, &destination, arguments, &target);
    true
}

/// A CALL statement or a defined assignment. The mask is that of an enclosing WHERE.
pub fn subroutine(cx: &mut Cx, call: &tree::Call, mask: Option<&Array>) {
    if is_elementwise(cx, call) {
        return elemental::subroutine(cx, call, mask);
    }
    let destination = destination(cx, &call.callee);
    let arguments = arguments(cx, call);
    let labels = call.args.iter().filter_map(|arg| if let Arg::Label(label) = arg { Some(*label) } else { None });
    if labels.clone().next().is_none() {
        return emit(cx, &destination, arguments, Vec::new(), Returned::Nothing);
    }
    let position = cx.ir.scalar(ir::Type::I32);
    emit(cx, &destination, arguments, Vec::new(), Returned::Value(ir::Type::I32, position.into()));
    cx.goto_nth(cx.ir.get(position), labels);
}

/// Calls a subroutine that has an explicit interface, with variables for arguments.
pub fn with_views(cx: &mut Cx, procedure: SymbolId, views: &[View]) {
    let (callee, interface) = (address(cx, procedure), cx.program[procedure].interface());
    indirect_with_views(cx, callee, interface.expect("the symbol is a procedure"), views);
}

pub fn indirect_with_views(cx: &mut Cx, callee: Expr, interface: InterfaceId, views: &[View]) {
    let mut arguments = Arguments::new(&cx.program[interface]);
    for view in views {
        arguments.push_actual(cx, Actual { view: view.clone(), present: None, is_definable: true });
    }
    emit(cx, &Destination::Address(callee), arguments, Vec::new(), Returned::Nothing);
}

/// The arguments come in this order: a hidden result, the ordinary ones, presence flags, lengths.
fn emit(cx: &mut Cx, destination: &Destination, arguments: Arguments, hidden_result: Vec<Expr>, result: Returned) {
    let Arguments { interface, passed, before, after } = arguments;
    let callee = match destination {
        Destination::Address(address) => address.clone(),
        Destination::Binding { slot, position } => {
            let table = passed[*position].as_ref().and_then(|object| object.table.clone());
            Table(table.expect("the passed object is polymorphic")).binding(*slot)
        }
    };
    let passed = passed.iter().flatten();
    let flags = passed.clone().filter_map(|passed| Some(passed.flag.clone()?.convert(ir::Type::I8)));
    let hidden = flags.chain(passed.clone().filter_map(|passed| passed.len.clone())).map(ir::Arg::Value);
    let ordinary = passed.clone().map(|passed| passed.main.clone());
    let args = hidden_result.into_iter().map(ir::Arg::Value).chain(ordinary).chain(hidden).collect();
    cx.ir.extend(before);
    cx.ir.emit(Stmt::Call(Box::new(ir::Call { callee, args, result, pure: interface.is_pure })));
    cx.ir.extend(after);
}
