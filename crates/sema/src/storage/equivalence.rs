//! EQUIVALENCE (8.10.1): joins variables into blocks of storage, or adds them to COMMON blocks.

use indexmap::IndexMap;
use oxfort_source::Span;
use oxfort_syntax::ast::{self, DeclKind};

use super::place;
use crate::tree::{Attrs, BlockId, BlockKind, ScopeKind, Storage, SymbolId, Traits, Type};
use crate::{Cx, Result, decl, expr};

/// For each variable, those that it shares storage with: where each starts, from its own start, and who said so.
type Links = IndexMap<SymbolId, Vec<(SymbolId, i64, Span)>>;

/// Variables with their offsets.
type Set = Vec<(SymbolId, i64)>;

pub(super) fn associate(cx: &mut Cx, decls: &[ast::Decl]) {
    let mut links = Links::new();
    for decl in decls {
        let DeclKind::Equivalence(sets) = &decl.kind else { continue };
        for set in sets {
            let objects = cx.attempt(|cx| set.iter().map(|object| start(cx, object)).collect::<Result<Vec<_>>>());
            let Some(((first, at), others)) = objects.as_deref().and_then(<[_]>::split_first) else { continue };
            for (&(other, other_at), source) in others.iter().zip(&set[1..]) {
                links.entry(*first).or_default().push((other, at - other_at, source.span));
                links.entry(other).or_default().push((*first, other_at - at, source.span));
                cx.report(check_pair(cx, *first, other, source.span));
            }
        }
    }
    cx.table().equivalences = links.iter().map(|(&variable, own)| (variable, own[0].2)).collect();
    let mut offsets = IndexMap::new();
    for (&root, own) in &links {
        if !offsets.contains_key(&root) {
            cx.attempt(|cx| {
                let set = connected(cx, &links, root, &mut offsets)?;
                place_set(cx, set, own[0].2)
            });
        }
    }
}

/// The variable of an object, and the object's offset in it.
fn start(cx: &mut Cx, source: &ast::Expr) -> Result<(SymbolId, i64)> {
    let object = expr::designator(cx, source)?;
    let (place, span) = (place::locate(&cx.program, &object)?, source.span);
    let (declared, name) = (cx.program.object(place.variable), &cx.program[place.variable].name);
    let parts = object.as_designator().into_iter().flat_map(|designator| &designator.parts);
    let is_plain = |part: &_| matches!(part, crate::tree::Part::Subscripts(_) | crate::tree::Part::Substring { .. });
    ensure!(parts.clone().all(is_plain), span, "a component cannot be in an EQUIVALENCE");
    ensure!(object.is_scalar() || parts.count() == 0, span, "an array section cannot be in an EQUIVALENCE");
    ensure!(
        object.len != Some(0) || object.as_symbol().is_some(),
        span,
        "an empty substring cannot be in an EQUIVALENCE"
    );
    if let Type::Derived(id) = declared.ty {
        let derived = &cx.program[id];
        ensure!(derived.is_sequence, span, "`{name}` cannot be in an EQUIVALENCE, since its type has no SEQUENCE");
        let is_plain = !derived.traits.intersects(Traits::POINTER | Traits::ALLOCATABLE);
        ensure!(is_plain, span, "`{name}` cannot be in an EQUIVALENCE, since it holds a pointer or an allocatable");
    }
    Ok((place.variable, place.offset))
}

fn check_pair(cx: &Cx, a: SymbolId, b: SymbolId, span: Span) -> Result {
    let [x, y] = [a, b].map(|symbol| cx.program.object(symbol).has(Attrs::PROTECTED));
    ensure!(x == y, span, "either all the objects of an EQUIVALENCE are PROTECTED, or none is");
    Ok(())
}

/// All that shares storage with `root`, with offsets from its start.
fn connected(cx: &Cx, links: &Links, root: SymbolId, offsets: &mut IndexMap<SymbolId, i64>) -> Result<Set> {
    let (first, mut clash) = (offsets.len(), None);
    offsets.insert(root, 0);
    let mut next = first;
    while let Some((&variable, &offset)) = offsets.get_index(next) {
        for &(other, distance, span) in &links[&variable] {
            if *offsets.entry(other).or_insert(offset + distance) != offset + distance {
                clash = clash.max(Some((span, other)));
            }
        }
        next += 1;
    }
    if let Some((span, variable)) = clash {
        fail!(span, "the EQUIVALENCE statements put `{}` in two places", cx.program[variable].name);
    }
    Ok(offsets[first..].iter().map(|(&variable, &offset)| (variable, offset)).collect())
}

fn in_common(cx: &Cx, variable: SymbolId) -> Option<(BlockId, i64)> {
    match cx.program[variable].variable()?.storage {
        Storage::Block { block, offset } => Some((block, offset as i64)),
        _ => None,
    }
}

fn place_set(cx: &mut Cx, set: Set, span: Span) -> Result {
    let anchor =
        set.iter().find_map(|&(variable, at)| in_common(cx, variable).map(|(block, offset)| (block, offset - at)));
    let (block, shift) = match anchor {
        Some(anchor) => anchor,
        None => (new_block(cx, &set), -set.iter().map(|(_, at)| *at).min().unwrap_or(0)),
    };
    for (variable, at) in set {
        let (offset, name) = (at + shift, &cx.program[variable].name);
        if let Some(place) = in_common(cx, variable) {
            ensure!(place.0 == block, span, "an EQUIVALENCE cannot join two COMMON blocks");
            ensure!(place.1 == offset, span, "this EQUIVALENCE disagrees with the place of `{name}` in COMMON");
            continue;
        }
        ensure!(offset >= 0, span, "`{name}` would start before its COMMON block does");
        let object = cx.program.object(variable);
        let has_defaults = cx.program.traits(object.ty).contains(Traits::INITIALIZED);
        ensure!(
            anchor.is_none() || !has_defaults,
            span,
            "`{name}` has default initialisation, so it cannot share COMMON"
        );
        ensure!(
            anchor.is_none() || !cx.is_pure(),
            span,
            "in a pure procedure, `{name}` cannot share storage with COMMON"
        );
        let Some(layout) = cx.program.object_layout(object) else { continue };
        if let Some(variable) = cx.program[variable].variable_mut() {
            variable.storage = Storage::Block { block, offset: offset as u64 };
        }
        let block = &mut cx.program[block];
        (block.size, block.align) = (block.size.max(offset as u64 + layout.size), block.align.max(layout.align));
        block.members.push(variable);
    }
    Ok(())
}

fn new_block(cx: &mut Cx, set: &Set) -> BlockId {
    let is_static = |&(variable, _): &(SymbolId, i64)| {
        cx.program[variable].variable().is_some_and(|variable| matches!(variable.storage, Storage::Static { .. }))
    };
    let kind = match cx.scope_kind() {
        ScopeKind::Module | ScopeKind::Submodule => {
            let name = format!("{}.equivalence", cx.program[set[0].0].name);
            BlockKind::Static { link_name: Some(decl::module_name(cx, cx.scope, &name)) }
        }
        _ if set.iter().any(is_static) => BlockKind::Static { link_name: None },
        _ => BlockKind::Local,
    };
    super::add_block(cx, kind)
}
