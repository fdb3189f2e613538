//! Storage association and static initial values.

mod common;
mod data;
mod equivalence;
mod image;
mod place;

use oxfort_syntax::ast;
use rustc_hash::FxHashSet;

pub use self::common::{Common, add_common_attribute, add_common_member, common_block};
pub use self::data::data;
pub use self::image::{Image, write_object};
pub use self::place::locate;
use crate::Cx;
use crate::tree::{
    BlockId, BlockKind, EachExpr, Expr, Program, Storage, StorageBlock, Symbol, SymbolId, Variable, Visitor,
};

fn add_block(cx: &mut Cx, kind: BlockKind) -> BlockId {
    let (scope, members, init) = (cx.scope, Vec::new(), Default::default());
    let block = cx.program.blocks.push(StorageBlock { kind, scope, size: 0, align: 1, members, init });
    cx.program[scope].blocks.push(block);
    block
}

/// Places the current scope's variables in its COMMON blocks and equivalence sets.
pub fn associate(cx: &mut Cx, decls: &[ast::Decl]) {
    for (name, common) in cx.table().commons.clone() {
        cx.attempt(|cx| common::lay_out(cx, &name, &common));
    }
    equivalence::associate(cx, decls);
}

/// Lists the current scope's variables, and gives the static ones their initial bytes.
pub fn finish(cx: &mut Cx) {
    let scope = cx.scope;
    let (mut seen, mut variables) = (FxHashSet::default(), Vec::new());
    for &symbol in cx.tables[scope].names.values().filter(|&&symbol| !cx.drafts.has_failed(symbol)) {
        add_in_order(&cx.program, symbol, &mut seen, &mut variables);
    }
    for &symbol in &variables {
        if let Some(Variable { storage: Storage::Static { .. }, object }) = cx.program[symbol].variable()
            && !cx.program.holds_lengths(object)
        {
            let mut image = Image::default();
            add_initial_value(cx, &mut image, 0, symbol);
            if let Some(Variable { storage: Storage::Static { init, .. }, .. }) = cx.program[symbol].variable_mut() {
                *init = image.into_initializer(false);
            }
        }
    }
    cx.program[scope].variables = variables;
    for block in cx.program[scope].blocks.clone() {
        let mut image = Image::default();
        for member in cx.program[block].members.clone() {
            if let Some(&Variable { storage: Storage::Block { offset, .. }, .. }) = cx.program[member].variable() {
                let mut own = Image::default();
                add_initial_value(cx, &mut own, offset, member);
                if image.disagrees_with(&own) {
                    let Symbol { name, span, .. } = &cx.program[member];
                    let span = cx.tables[scope].equivalences.get(&member).unwrap_or(span);
                    cx.diagnostics.push(error!(*span, "`{name}` shares storage that has another initial value"));
                }
                image.overlay(0, &own);
            }
        }
        let block = &mut cx.program[block];
        block.init = image.into_initializer(matches!(block.kind, BlockKind::Common { .. }));
    }
}

fn add_initial_value(cx: &mut Cx, image: &mut Image, offset: u64, variable: SymbolId) {
    image::write_defaults(&cx.program, image, offset, cx.program.object(variable));
    match cx.images.remove(&variable) {
        Some(given) if offset == 0 && image.is_empty() => *image = given,
        Some(given) => image.overlay(offset, &given),
        None => {}
    }
    // They all go through memory into the object file.
    if image.nonzero_bytes() > 1 << 30 {
        let Symbol { name, span, .. } = &cx.program[variable];
        cx.diagnostics.push(error!(*span, "`{name}` can have at most 1 GiB of initial values other than zero"));
    }
}

/// Lists a variable after those of its scope that its declaration needs.
fn add_in_order(program: &Program, symbol: SymbolId, seen: &mut FxHashSet<SymbolId>, list: &mut Vec<SymbolId>) {
    let Some(variable) = program[symbol].variable().filter(|_| seen.insert(symbol)) else { return };
    let mut needed = Vec::new();
    EachExpr(|part: &Expr| needed.extend(part.base_symbol())).exprs(variable.object.specification_exprs());
    if let Storage::Pointee { pointer } = variable.storage {
        needed.push(pointer);
    }
    for other in needed.into_iter().filter(|&other| program[other].scope == program[symbol].scope) {
        add_in_order(program, other, seen, list);
    }
    list.push(symbol);
}
