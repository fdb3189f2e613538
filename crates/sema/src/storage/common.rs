//! COMMON blocks (8.10.2).

use oxfort_source::{Name, Span};
use oxfort_syntax::ast::{self, AttrKind, Ident};

use crate::tree::{BlockId, BlockKind, Layout, Storage, StorageBlock, SymbolId, SymbolKind, Traits, Type};
use crate::{Cx, Result, constraints, decl, names, unit};

/// A COMMON block as one scope declares it.
#[derive(Clone)]
pub struct Common<'a> {
    pub block: BlockId,
    span: Span,
    members: Vec<(SymbolId, Span)>,
    bind: Option<&'a ast::Bind>,
}

fn key(name: Option<&Ident>) -> Name {
    name.map(|ident| ident.name).unwrap_or_default()
}

/// The current scope's block of this name, which is declared if need be.
pub fn common_block(cx: &mut Cx, name: Option<&Ident>, statement: Span) -> BlockId {
    if let Some(common) = cx.table().commons.get(&key(name)) {
        return common.block;
    }
    let link_name = name.map_or("__BLNK__".into(), |ident| cx.options.external_name(&ident.name));
    let kind = BlockKind::Common { name: key(name), link_name };
    let block = super::add_block(cx, kind);
    let span = name.map_or(statement, |ident| ident.span);
    cx.table().commons.insert(key(name), Common { block, span, members: Vec::new(), bind: None });
    block
}

pub fn add_common_member(cx: &mut Cx, name: Option<&Ident>, member: SymbolId, span: Span) {
    cx.table().commons[&key(name)].members.push((member, span));
}

/// `save /name/` changes nothing, since every block is saved.
pub fn add_common_attribute<'a>(cx: &mut Cx<'a>, ident: &Ident, attr: &'a ast::Attr) -> Result {
    let common = cx.table().commons.get_mut(&ident.name);
    match (&attr.kind, common) {
        (AttrKind::Bind(bind), Some(common)) => {
            ensure!(
                common.bind.replace(bind).is_none(),
                ident.span,
                "`/{}/` already has the BIND attribute",
                ident.name
            );
        }
        (_, None) => fail!(ident.span, "there is no COMMON block `/{}/` here", ident.name),
        _ => {}
    }
    Ok(())
}

/// Gives the members their offsets, with the padding that their alignment needs.
pub(super) fn lay_out(cx: &mut Cx, name: &Name, common: &Common) -> Result {
    let mut layout = Layout::EMPTY;
    for &(member, span) in &common.members {
        if cx.drafts.has_failed(member) {
            continue;
        }
        let Some(size) = cx.attempt(|cx| member_layout(cx, member, span, common.bind.is_some())) else { continue };
        let offset = layout.push(size);
        if let Some(variable) = cx.program[member].variable_mut() {
            variable.storage = Storage::Block { block: common.block, offset };
        }
        cx.program[common.block].members.push(member);
    }
    let label = common.bind.map(|bind| decl::label(cx, bind, name)).transpose()?.flatten();
    let StorageBlock { kind, size, align, .. } = &mut cx.program[common.block];
    (*size, *align) = (layout.size, layout.align);
    let BlockKind::Common { link_name, .. } = kind else { return Ok(()) };
    *link_name = label.unwrap_or(link_name.clone());
    let link_name = link_name.clone();
    if name.is_empty() {
        return Ok(());
    }
    let ident = Ident { name: *name, span: common.span };
    if let Ok(Some(namesake)) = names::search::find_in(cx, cx.scope, &ident) {
        let may_share = !matches!(cx.program[namesake].kind, SymbolKind::Constant(_))
            && !cx.drafts.facts[namesake].given.intersects(decl::any!(INTRINSIC | EXTERNAL));
        ensure!(
            may_share,
            common.span,
            "`{name}` is a named constant or a procedure, so it cannot name a COMMON block"
        );
    }
    unit::claim_global(cx, &link_name, &ident, unit::Global::Common)
}

fn member_layout(cx: &Cx, member: SymbolId, span: Span, is_bind_c: bool) -> Result<Layout> {
    let (object, name) = (cx.program.object(member), &cx.program[member].name);
    ensure!(!object.ty.is_polymorphic(), span, "`{name}` is polymorphic, so it cannot be in COMMON");
    if let Type::Derived(id) = object.ty {
        let derived = &cx.program[id];
        let obstacle = match () {
            () if derived.is_extensible() => Some("has neither SEQUENCE nor BIND(C)"),
            () if object.is_pointer() => None,
            () if derived.traits.contains(Traits::ALLOCATABLE) => Some("has an allocatable component"),
            () => derived.traits.contains(Traits::INITIALIZED).then_some("has default initialisation"),
        };
        if let Some(obstacle) = obstacle {
            fail!(span, "`{name}` cannot be in COMMON, since its type {obstacle}");
        }
    }
    if is_bind_c {
        constraints::interoperable_variable(cx, member)?;
    }
    let layout =
        cx.program.object_layout(object).filter(|_| object.len.as_ref().is_none_or(|len| len.constant().is_some()));
    layout.ok_or_else(|| error!(span, "`{name}` is in COMMON, so its shape and length must be constant").into())
}
