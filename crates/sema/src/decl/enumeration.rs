//! Enumerators, enum types and enumeration types (7.6).

use oxfort_syntax::ast;

use super::draft::Draft;
use super::{collect, derived};
use crate::constant::Constant;
use crate::tree::{DerivedType, Enumeration, NamedConstant, Object, SymbolKind, Type};
use crate::{Cx, Result, names};

pub(super) fn collect<'a>(cx: &mut Cx<'a>, source: &'a ast::Enum) -> Result {
    let mut counted = None;
    if let Some(name) = &source.name {
        let count = source.enumerators.len() as i64;
        let enumeration =
            Some(if source.interoperable { Enumeration::Interoperable } else { Enumeration::Counted(count) });
        let id = cx.program.types.push(DerivedType { enumeration, ..derived::empty(cx, name) });
        names::declare(cx, name, SymbolKind::Type(id))?;
        source.access.iter().try_for_each(|&access| collect::set_access(cx, name, access))?;
        counted = (!source.interoperable).then_some(Type::Enum(id));
    }
    let mut previous = None;
    for (ordinal, (ident, value)) in (1..).zip(&source.enumerators) {
        let Some(ty) = counted else {
            let symbol = names::declare(cx, ident, SymbolKind::Unresolved)?;
            cx.drafts.add(symbol, Draft::Enumerator { previous: previous.replace(symbol), value: value.as_ref() });
            continue;
        };
        ensure!(value.is_none(), ident.span, "an enumerator of an enumeration type cannot be given a value");
        let constant = NamedConstant { object: Object::scalar(ty), value: Constant::integer(ordinal, 4) };
        names::declare(cx, ident, SymbolKind::Constant(constant))?;
        source.access.iter().try_for_each(|&access| collect::set_access(cx, ident, access))?;
    }
    Ok(())
}
