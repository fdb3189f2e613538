//! Storage that lasts as long as the program: module variables, saved variables and COMMON.

mod initial;

use std::collections::BTreeMap;

use oxfort_ir::{self as ir, Content, Expr, Global, Linkage, Piece, Place};
use oxfort_sema::tree::{self, BlockId, BlockKind, Layout, Object, RunData, Storage, SymbolId, SymbolKind};

use self::initial::pieces;
use crate::context::Cx;
use crate::designator::{Entity, constant_dims, constant_element};
use crate::holder::{Holder, Length};
use crate::view::View;
use crate::{assign, constant, derived, expr, procedure};

/// Defines what other files may refer to. The rest is defined when it is first used.
pub fn define_all(cx: &mut Cx) {
    let program = cx.program;
    for (symbol, declared) in &program.symbols {
        if let Some(tree::Variable { storage: Storage::Static { link_name: Some(_), .. }, .. }) = declared.variable()
            && !program.is_imported(symbol)
        {
            define_variable(cx, symbol);
            if cx.options.positions {
                crate::designator::binding(cx, symbol);
            }
        }
    }
    for (symbol, declared) in &program.symbols {
        let resident =
            declared.variable().filter(|it| it.object.has(tree::Attrs::DECLARED)).and_then(|it| match it.storage {
                Storage::Static { .. } => Some(symbols(cx, symbol).0),
                Storage::Block { block, .. } => Some(block_symbol(cx, block)),
                _ => None,
            });
        cx.ir.module.resident.extend(resident);
    }
    let mut commons: BTreeMap<&str, (Layout, Vec<Piece>)> = BTreeMap::new();
    for (id, block) in &program.blocks {
        let layout = Layout { size: block.size, align: block.align };
        match &block.kind {
            BlockKind::Common { link_name, .. } => {
                let (merged, all) = commons.entry(link_name).or_insert((Layout { size: 0, align: 16 }, Vec::new()));
                *merged = Layout { size: merged.size.max(layout.size), align: merged.align.max(layout.align) };
                all.extend(pieces(cx, &block.init));
            }
            BlockKind::Static { link_name } if !program[block.scope].imported => {
                let linkage = if link_name.is_some() { Linkage::Public } else { Linkage::Private };
                let pieces = pieces(cx, &block.init);
                define(cx, block_symbol(cx, id), linkage, layout, pieces);
            }
            _ => {}
        }
    }
    for (name, (layout, mut pieces)) in commons {
        // Where several scopes give the same bytes a value, the first counts.
        pieces.sort_by_key(|piece| piece.offset);
        pieces.dedup_by(|next, kept| next.offset < kept.offset + kept.repeat * kept.content.size());
        let linkage = if pieces.is_empty() { Linkage::Common } else { Linkage::Public };
        define(cx, name.into(), linkage, layout, pieces);
    }
}

/// Big arrays start on a cache line, for the sake of vector loads.
pub fn define(cx: &mut Cx, symbol: ir::Symbol, linkage: Linkage, layout: Layout, pieces: Vec<Piece>) {
    let align = if layout.size >= 256 && linkage != Linkage::Common { 64 } else { layout.align };
    cx.ir.module.globals.push(Global {
        symbol,
        linkage,
        space: ir::Space::Host,
        constant: false,
        size: layout.size,
        align,
        pieces,
    });
}

fn block_symbol(cx: &Cx, id: BlockId) -> ir::Symbol {
    match &cx.program[id].kind {
        BlockKind::Common { link_name, .. } | BlockKind::Static { link_name: Some(link_name) } => link_name.into(),
        _ => format!("equivalence.{}", id.as_u32()).into(),
    }
}

/// A GPU's variables are found by name, so the name of even a local one must be unique in the program.
fn qualifier(cx: &Cx, symbol: SymbolId) -> String {
    let is_declared = cx.program[symbol].variable().is_some_and(|it| it.object.has(tree::Attrs::DECLARED));
    let scopes = std::iter::successors(is_declared.then_some(cx.program[symbol].scope), |&it| cx.program[it].parent);
    scopes.map(|scope| format!("{}.", cx.program[scope].name)).collect()
}

/// The linker's name for a static variable, and for its deferred length.
fn symbols(cx: &Cx, symbol: SymbolId) -> (ir::Symbol, ir::Symbol) {
    let name = match cx.program[symbol].variable().map(|variable| &variable.storage) {
        Some(Storage::Static { link_name: Some(name), .. }) => name.clone(),
        _ => format!("{}{}.{}", qualifier(cx, symbol), cx.program[symbol].name, symbol.as_u32()),
    };
    let length = format!("_F.{}", name.trim_start_matches("__"));
    (name.into(), length.into())
}

fn define_variable(cx: &mut Cx, symbol: SymbolId) {
    let program = cx.program;
    let Some(tree::Variable { object, storage: Storage::Static { link_name, init } }) = program[symbol].variable()
    else {
        return;
    };
    let (name, length) = symbols(cx, symbol);
    if !cx.generated.insert(name.clone()) {
        return;
    }
    let pieces = pieces(cx, init);
    let linkage = match link_name {
        // C may define the variable too, and give it its value (18.9.1).
        Some(_) if object.has(tree::Attrs::BIND_C) && !object.has(tree::Attrs::DECLARED) && pieces.is_empty() => {
            Linkage::Common
        }
        Some(_) => Linkage::Public,
        None => Linkage::Private,
    };
    if object.has_deferred_len() {
        let target = init.runs.iter().find_map(|run| match &run.data {
            RunData::Pointer { target, .. } => target.len,
            RunData::Bytes(_) => None,
        });
        let content = Content::Bytes(target.unwrap_or(0).to_le_bytes().into());
        define(cx, length, linkage, Layout::ADDRESS, vec![Piece { offset: 0, repeat: 1, content }]);
    }
    define(cx, name, linkage, program.object_layout(object).unwrap_or(Layout::EMPTY), pieces);
    if is_late(cx, symbol) {
        define_preparation(cx, symbol, linkage);
    }
}

/// Whether a variable is static, but needs the heap for what its LEN parameters size.
pub fn is_late(cx: &Cx, symbol: SymbolId) -> bool {
    cx.program[symbol]
        .variable()
        .is_some_and(|it| matches!(it.storage, Storage::Static { .. }) && cx.program.holds_lengths(&it.object))
}

/// The routine that initialises such a variable, unless it has done so before. Each procedure that uses it calls this.
pub fn preparation(cx: &Cx, symbol: SymbolId) -> ir::Symbol {
    format!("{}.prepare", symbols(cx, symbol).0).into()
}

fn define_preparation(cx: &mut Cx, symbol: SymbolId, linkage: Linkage) {
    let (routine, object) = (preparation(cx, symbol), cx.program.object(symbol));
    let body = cx.block(|cx| {
        let is_ready = flag(cx, format!("{routine}d").into());
        cx.when(!cx.ir.get(is_ready), |cx| {
            cx.ir.store(is_ready, Expr::bool(true));
            let view = entity(cx, symbol).view(cx);
            derived::set_declared_lengths(cx, &view, object);
            match cx.program.late_values.get(&symbol).map(|value| expr::value(cx, value)) {
                Some(value) => assign::construct(cx, &view, &value),
                None => derived::initialize(cx, &view),
            }
        });
    });
    cx.ir.module.functions.push(ir::Function::new(routine, linkage, Vec::new(), ir::Returned::Nothing, body));
}

/// A `Bool` of the compiler's own, which is false when the program starts.
pub fn flag(cx: &mut Cx, symbol: ir::Symbol) -> ir::VarId {
    define(cx, symbol.clone(), Linkage::Private, Layout { size: 1, align: 1 }, Vec::new());
    cx.ir.module.vars.push(ir::Var::new("", ir::VarType::Scalar(ir::Type::Bool), ir::Storage::Static(symbol, 0)))
}

/// What a named constant or a variable that no scope declares stands for.
pub fn entity(cx: &mut Cx, symbol: SymbolId) -> Entity {
    let program = cx.program;
    let (object, storage) = match &program[symbol].kind {
        SymbolKind::Constant(tree::NamedConstant { object, value }) => {
            let view = constant::view(cx, value, object.ty, object.constant_len());
            return Entity::View(View::contiguous(view.element.clone(), view.place(), constant_dims(object)));
        }
        SymbolKind::Variable(tree::Variable { object, storage }) => (object, storage),
        _ => unreachable!("a designator starts with an object"),
    };
    let mut var = procedure::variable(cx, symbol, ir::Storage::Automatic);
    var.storage = match storage {
        Storage::Static { .. } => {
            if !program.is_imported(symbol) {
                define_variable(cx, symbol);
            }
            ir::Storage::Static(symbols(cx, symbol).0, 0)
        }
        Storage::Block { block, offset } => {
            if is_equivalenced(cx, *block) {
                var.alias = var.alias.max(ir::Alias::Shared);
            }
            ir::Storage::Static(block_symbol(cx, *block), *offset)
        }
        Storage::Pointee { pointer } => return procedure::pointee(cx, object, *pointer),
        _ => {
            cx.unsupported(cx.span, format_args!("this use of '{}' outside its scope", program[symbol].name));
            return fixed_entity(cx, object, Expr::null().deref(), Some(Expr::null().deref()));
        }
    };
    let place = cx.ir.module.vars.push(var).into();
    let length = (object.has_deferred_len()).then(|| {
        let storage = ir::Storage::Static(symbols(cx, symbol).1, 0);
        cx.ir.module.vars.push(ir::Var::new("", ir::VarType::Scalar(ir::Type::I64), storage)).into()
    });
    fixed_entity(cx, object, place, length)
}

/// An object whose bounds and length are constant or deferred.
pub fn fixed_entity(cx: &Cx, object: &Object, place: Place, deferred_length: Option<Place>) -> Entity {
    if !object.is_indirect() {
        return Entity::View(View::contiguous(constant_element(cx, object), place, constant_dims(object)));
    }
    let len = match (object.constant_len(), deferred_length) {
        (Some(len), _) => Length::Fixed(Expr::i64(len)),
        (None, Some(place)) if object.len.is_some() => Length::Deferred(place),
        _ => Length::None,
    };
    Entity::Holder(Holder::new(object, place, len))
}

/// Whether any two members of a block overlap.
fn is_equivalenced(cx: &Cx, block: BlockId) -> bool {
    let mut end = 0;
    cx.program[block].members.iter().filter_map(|&member| cx.program[member].variable()).any(|variable| {
        let Storage::Block { offset, .. } = variable.storage else { return false };
        let size = cx.program.object_layout(&variable.object).map_or(0, |layout| layout.size);
        std::mem::replace(&mut end, offset + size) > offset
    })
}
