//! The host's cores as a device with memory of its own. A region's variables become names for their copies, and the
//! host's back end does the rest.

use oxfort_ir::acc::{Compute, DataClause, MODULE_DATA};
use oxfort_ir::visit::{Rename, Vars, Visit, VisitMut};
use oxfort_ir::{Block, Content, Expr, Global, Module, Place, Returned, Stmt, Storage, Type, Var, VarId};
use oxfort_passes::analysis::scalars::VarSet;
use oxfort_passes::frame::{Ties, receive_address};
use rustc_hash::FxHashMap;

use super::calls::at_startup;
use super::mapping::{Mapping, moved};
use super::routines::on_device;
use super::{data, offload};
use crate::launch::{call_value, profiled, table};

pub fn outline(module: &mut Module) {
    let ties = Ties::of(module.functions.iter().map(|function| &function.body));
    module.change_bodies(|module, position, mut body| {
        if module.functions[position].symbol != MODULE_DATA {
            choose_residents(module, &mut body);
        }
        if module.functions[position].routine.is_none() {
            offload(module, &mut body, &mut |module, _, region| on_copies(module, &ties, region));
        }
        body
    });
    register(module);
}

fn on_copies(module: &mut Module, ties: &Ties, mut region: Compute) -> Block {
    let (mut out, at) = (Block::new(), region.at.clone());
    // The region runs at once, so the host's values are those that it was queued with.
    region.data.retain(|item| item.clause != DataClause::Snapshot);
    let mapped = data::enter(module, &region.data, &region.queueing, &at, &mut out);
    let Mapping { storage, pointers, .. } = Mapping::new(&region.data, mapped.deltas, mapped.queue);
    let (mut copies, tied) = (FxHashMap::default(), ties.among(storage.keys().copied()));
    for var in VarSet::from_iter(storage.keys().chain(pointers.keys()).copied()) {
        let copy = match storage.get(&var) {
            Some(distance) => {
                let address = moved(Place::Var(var).address(), distance.clone());
                receive_address(module, var, address, tied.contains(&var), &mut out)
            }
            None => with_moved_addresses(module, var, &pointers[&var], &mut out),
        };
        copies.insert(var, copy);
    }
    region.condition = None;
    let mut body = vec![Stmt::Compute(Box::new(region))];
    Rename(|var| copies.get(&var).copied().unwrap_or(var)).block(&mut body);
    let count = |step| Stmt::call("oxf_acc_count_region", vec![Expr::i32(step)], Returned::Nothing);
    out.extend([count(1)].into_iter().chain(body).chain([count(-1)]).chain(mapped.exit));
    profiled(module, &at, out).into()
}

/// A copy of a pointer or a descriptor that leads to the device's data.
fn with_moved_addresses(module: &mut Module, holder: VarId, addresses: &[(u64, Expr)], out: &mut Block) -> VarId {
    let original = module.vars[holder].clone();
    let bytes = Expr::size(original.layout().expect("the size of a descriptor is known").0);
    let is_scalar = original.scalar().is_some();
    let copy = module.vars.push(Var { storage: Storage::Automatic, optional: false, ..original });
    let mut fill = vec![Stmt::Copy { to: copy.into(), from: holder.into(), bytes }];
    for (offset, distance) in addresses {
        let address = if is_scalar { copy.into() } else { Place::Var(copy).field(*offset) };
        fill.push(Stmt::Store(address.clone(), moved(address.load(Type::Ptr), distance.clone())));
    }
    out.extend([Stmt::Declare(copy), Stmt::when(!Place::Var(holder).address().is_null(), fill)]);
    copy
}

/// Has a procedure that a region may call use the device's copies of `declare` variables while it is in a region.
fn choose_residents(module: &mut Module, body: &mut Block) {
    let mut used = VarSet::new();
    Vars(|var| used.extend([var])).block(body);
    let resident = |var: VarId| match &module.vars[var].storage {
        Storage::Static(symbol, offset) if module.resident.contains(symbol) => Some((var, on_device(symbol), *offset)),
        _ => None,
    };
    let residents: Vec<_> = used.into_iter().filter_map(resident).collect();
    let is_for_host = oxfort_ir::visit::any_stmt(body, &mut |stmt| matches!(stmt, Stmt::Compute(_)));
    if residents.is_empty() || is_for_host {
        return;
    }
    let (mut start, mut names) = (Block::new(), FxHashMap::default());
    let is_in_region =
        call_value(module, "oxf_acc_is_in_region", Vec::new(), Type::I32, &mut start).convert(Type::Bool);
    for (var, copy, offset) in residents {
        let address =
            is_in_region.clone().select(Expr::Symbol(copy).offset(Expr::size(offset)), Place::Var(var).address());
        names.insert(var, receive_address(module, var, address, false, &mut start));
    }
    Rename(|var| names.get(&var).copied().unwrap_or(var)).block(body);
    body.splice(..0, start);
}

/// Defines the copies of the object's `declare` variables, and has it tell the run-time library of them when it is loaded.
fn register(module: &mut Module) {
    let residents: Vec<_> = module.globals.iter().filter(|it| module.resident.contains(&it.symbol)).cloned().collect();
    let mut rows = Vec::new();
    for original in residents {
        let mut copy = Global { symbol: on_device(&original.symbol), ..original.clone() };
        copy.pieces.retain(|piece| matches!(piece.content, Content::Bytes(_)));
        rows.extend([Expr::Symbol(original.symbol), Expr::size(original.size), Expr::symbol(&copy.symbol)]);
        module.globals.push(copy);
    }
    let count = Expr::size(rows.len() as u64 / 3);
    let has_data = module.functions.iter().any(|function| function.symbol == MODULE_DATA);
    let enter_data = if has_data { Expr::symbol(MODULE_DATA) } else { Expr::null() };
    let body =
        vec![Stmt::call("oxf_acc_offer_copies", vec![table(module, rows), count, enter_data], Returned::Nothing)];
    at_startup(module, ".register", body);
}
