//! The `declare` directive.

use std::collections::BTreeSet;

use oxfort_ir::acc::{DataClause, DataKind};
use oxfort_ir::{self as ir, Block, Expr, Function, Linkage, Returned};
use oxfort_sema::tree::acc::{self, DataItem};
use oxfort_sema::tree::{self, Attrs, EachExpr, Program, ScopeId, ScopeKind, Storage, SymbolId, Visitor};

use super::data;
use crate::context::Cx;
use crate::holder::Holder;

/// The variables that are on the device for as long as their scope is active.
fn resident<'p>(cx: &Cx<'p>, scope: ScopeId) -> Vec<&'p DataItem> {
    let program = cx.program;
    let is_resident = |data: &&DataItem| {
        let is_mirrored = program.declaration(&data.item.variable).is_some_and(|object| object.has(Attrs::MIRRORED));
        !is_mirrored && data.clause != acc::DataClause::Link
    };
    program.declares.get(&scope).into_iter().flatten().filter(is_resident).collect()
}

/// Puts what `fill` emits in the implicit data region of a procedure or a BLOCK (2.13).
pub fn with_declared(cx: &mut Cx, scope: ScopeId, fill: impl FnOnce(&mut Cx)) {
    let list = resident(cx, scope);
    if list.is_empty() || cx.frame.region.is_some() {
        return fill(cx);
    }
    let items = data::items(cx, list.iter().copied());
    let body = data::with_visible(cx, list, fill);
    data::emit(cx, data::plain(cx, DataKind::Structured, items, body));
}

/// A `declare` is a visible data clause (2.6.2), so its scalars are not firstprivate in a compute construct.
pub fn visible_scalars(cx: &mut Cx, body: &[tree::Stmt]) -> Vec<ir::acc::DataItem> {
    let program = cx.program;
    let mut symbols = BTreeSet::new();
    EachExpr(|expr: &tree::Expr| symbols.extend(expr.as_symbol().filter(|_| expr.is_scalar()))).stmts(body);
    let is_declared = |symbol: &SymbolId| {
        let object = program.object(*symbol);
        let is_visible = cx.bindings.contains_key(symbol) || program[program[*symbol].scope].kind != ScopeKind::Block;
        object.has(Attrs::DECLARED) && !object.is_indirect() && is_visible
    };
    let present = |symbol| {
        let item = acc::Item { variable: tree::Expr::whole(program, symbol, cx.span), name: program[symbol].name };
        DataItem { clause: acc::DataClause::Present, modifiers: acc::Modifiers::empty(), item }
    };
    let list: Vec<_> = symbols.into_iter().filter(is_declared).map(present).collect();
    data::items(cx, &list)
}

/// Whether a static variable is on the device only for a time. A descriptor stays, for routines to find the data by.
fn is_linked(program: &Program, data: &DataItem) -> bool {
    let Some(variable) = data.item.variable.as_symbol().and_then(|symbol| program[symbol].variable()) else {
        return false;
    };
    let comes_back = matches!(data.clause, acc::DataClause::Copy | acc::DataClause::CopyOut);
    let is_saved = matches!(variable.storage, Storage::Static { .. });
    !variable.object.is_indirect() && (data.clause == acc::DataClause::Link || (comes_back && is_saved))
}

/// Defines the function that puts the declared variables of this file's modules on a device.
pub fn module_data(cx: &mut Cx) {
    let program = cx.program;
    let is_module = |scope: &ScopeId| matches!(program[*scope].kind, ScopeKind::Module | ScopeKind::Submodule);
    let modules = program.declares.keys().copied().filter(is_module);
    let mut list: Vec<_> = modules.flat_map(|scope| resident(cx, scope)).cloned().collect();
    let linked = program.declares.values().flatten().filter(|data| is_linked(program, data));
    list.extend(linked.map(|data| DataItem { clause: acc::DataClause::Link, ..data.clone() }));
    let Some(first) = list.first() else { return };
    cx.span = first.item.variable.span;
    let body = cx.block(|cx| {
        let items = data::items(cx, &list);
        data::emit(cx, data::plain(cx, DataKind::Enter, items, Block::new()));
    });
    let function = Function::new(ir::acc::MODULE_DATA.into(), Linkage::Private, Vec::new(), Returned::Nothing, body);
    cx.ir.module.functions.push(function);
}

/// Makes or removes the device copy of a mirrored allocatable, whose storage has just been made or is about to go.
pub fn mirror(cx: &mut Cx, holder: &Holder, is_new: bool) {
    if !holder.is_mirrored || cx.frame.region.is_some() {
        return;
    }
    let (kind, clause) =
        if is_new { (DataKind::Enter, DataClause::Create) } else { (DataKind::Exit, DataClause::Delete) };
    let name = holder.place.root().map(|var| cx.ir.module.vars[var].name.clone()).unwrap_or_default();
    let item = data::covering(clause, &name, Expr::bool(true), &holder.view(cx));
    let items = vec![ir::acc::DataItem { pointer: Some(data::pointer(holder)), ..item }];
    data::emit(cx, ir::acc::Data { lenient: !is_new, ..data::plain(cx, kind, items, Block::new()) });
}
