//! Which statements and attributes each kind of scope may hold.

use oxfort_syntax::ast::{self, AttrKind, DeclKind, Ident};

use super::Given;
use super::attributes::any;
use crate::tree::ScopeKind::{self, Block, BlockData, InterfaceBody, Module, Submodule};
use crate::{Cx, Result};

pub fn check(cx: &Cx, decl: &ast::Decl) -> Result {
    let (statement, refused): (_, &[ScopeKind]) = match &decl.kind {
        DeclKind::Common(_) => ("COMMON", &[Block]),
        DeclKind::Equivalence(_) => ("EQUIVALENCE", &[Block]),
        DeclKind::Namelist(_) => ("NAMELIST", &[Block, BlockData]),
        DeclKind::Implicit(_) | DeclKind::ImplicitNone { .. } => ("IMPLICIT", &[Block]),
        DeclKind::Data(_) => ("DATA", &[InterfaceBody]),
        DeclKind::Interface(_) => ("an interface block", &[BlockData]),
        DeclKind::Procedure(_) => ("a PROCEDURE statement", &[BlockData]),
        DeclKind::StatementFunction(_) => {
            ("a statement function", &[Block, BlockData, InterfaceBody, Module, Submodule])
        }
        DeclKind::Access { .. } => {
            ensure!(cx.scope_kind() == Module, decl.span, "PUBLIC and PRIVATE are allowed only in a module");
            return Ok(());
        }
        DeclKind::Attribute { attr: Some(attr), entities, .. }
            if attr.kind == AttrKind::Save && entities.is_empty() =>
        {
            ensure!(!cx.is_pure(), decl.span, "SAVE is not allowed in a pure procedure");
            return Ok(());
        }
        _ => return Ok(()),
    };
    let kind = cx.scope_kind();
    ensure!(!refused.contains(&kind), decl.span, "{statement} is not allowed in {}", kind.description());
    Ok(())
}

/// Checks the flags that a statement has `added` to an entity, which now has `all`.
pub fn check_attributes(cx: &Cx, all: Given, added: Given, ident: &Ident) -> Result {
    let kind = cx.scope_kind();
    let rules = [
        (any!(INTENT | OPTIONAL | VALUE | NO_ARG_CHECK), all.contains(Given::DUMMY), "is not a dummy argument"),
        (any!(PROTECTED), kind == Module, "is not declared in a module"),
        (any!(EXTERNAL | ALLOCATABLE), kind != BlockData, "is in a block data program unit"),
        (any!(SAVE | DATA | VOLATILE), !cx.is_pure(), "is in a pure procedure"),
    ];
    for (flags, holds, reason) in rules {
        if let Some(flag) = (flags & added).iter().next() {
            ensure!(holds, ident.span, "`{}` {reason}, so it cannot {}", ident.name, flag.infinitive());
        }
    }
    Ok(())
}
