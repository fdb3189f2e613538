//! Constraints on generic interfaces and generic bindings (15.4.3.4).

use oxfort_source::{Name, Span};
use oxfort_syntax::ast::Ident;
use rustc_hash::FxHashSet;

use super::distinguishable::{self, Specific};
use super::{defined, is_sound};
use crate::tree::{InterfaceId, Program, Symbol, SymbolId, SymbolKind};
use crate::{Cx, Result};

/// A specific procedure or binding of a generic.
pub(super) struct Member {
    pub name: Name,
    pub interface: InterfaceId,
    pub pass: Option<usize>,
    /// Where the scope or the type lists it. One that is inherited or comes from a module has no place.
    pub span: Option<Span>,
}

/// Checks the generics that the current scope declares or extends.
pub fn generics(cx: &mut Cx) {
    for (symbol, specifics) in std::mem::take(&mut cx.table().specifics) {
        let SymbolKind::Generic(generic) = &cx.program[symbol].kind else { continue };
        let member = |(specific, span): (SymbolId, _)| {
            let declared = &cx.program[specific];
            Some(Member { name: declared.name, interface: declared.interface()?, pass: None, span })
        };
        let members: Vec<_> = specifics.into_iter().filter_map(member).collect();
        let subroutine = members.iter().find(|member| cx.program[member.interface].is_subroutine);
        if let (Some(Member { name, span: Some(span), .. }), Some(_)) = (subroutine, generic.derived) {
            cx.diagnostics.push(error!(*span, "`{name}` must be a function, since its generic has the name of a type"));
        }
        check(cx, &cx.program[symbol].name.clone(), members);
    }
}

/// Generics of one name from several modules act as one, so their specifics must differ too.
pub fn merged_generics(cx: &Cx, ident: &Ident, generics: &[SymbolId]) -> Result {
    if generics.len() < 2 {
        return Ok(());
    }
    let program = &cx.program;
    let (mut seen, mut earlier) = (FxHashSet::default(), Vec::new());
    for &generic in generics {
        let SymbolKind::Generic(generic) = &program[generic].kind else { continue };
        let new = generic.specifics.iter().filter(|&&symbol| seen.insert(symbol));
        let interfaces = new.filter_map(|&symbol| Some((&program[symbol], program[symbol].interface()?)));
        let sound = interfaces.filter(|(_, interface)| is_sound(cx, *interface));
        let new: Vec<_> = sound.map(|(symbol, interface)| (symbol, Specific::new(program, interface, None))).collect();
        for (symbol, specific) in &new {
            let clashes = |(other, own): &&(&Symbol, Specific)| {
                let link_name = |symbol: &Symbol| symbol.procedure().map(|procedure| procedure.link_name.clone());
                !differ(&ident.name)(program, own, specific) && link_name(other) != link_name(symbol)
            };
            if let Some((other, _)) = earlier.iter().find(clashes) {
                let [a, b] = [other, symbol].map(|it| format!("`{}` of module `{}`", it.name, program[it.scope].name));
                fail!(ident.span, "`{}` is ambiguous: a reference cannot tell {a} from {b}", ident.name);
            }
        }
        earlier.extend(new);
    }
    Ok(())
}

fn differ(generic: &str) -> fn(&Program, &Specific, &Specific) -> bool {
    if generic.contains('(') { distinguishable::by_position } else { distinguishable::by_name }
}

pub(super) fn check(cx: &mut Cx, generic: &str, mut members: Vec<Member>) {
    members.retain(|member| is_sound(cx, member.interface));
    members.sort_by_key(|member| member.span.is_some());
    let specifics: Vec<_> =
        members.iter().map(|member| Specific::new(&cx.program, member.interface, member.pass)).collect();
    let results: Vec<_> =
        (0..members.len()).map(|index| check_member(cx, generic, &members[..=index], &specifics)).collect();
    for result in results {
        cx.report(result);
    }
}

/// Checks the last of `members` against those before it.
fn check_member(cx: &Cx, generic: &str, members: &[Member], specifics: &[Specific]) -> Result {
    let Some((Member { name, interface, span: Some(span), .. }, earlier)) = members.split_last() else { return Ok(()) };
    defined::check(cx, generic, name, *interface, *span)?;
    for (other, specific) in earlier.iter().zip(specifics) {
        let is_same_sort = cx.program[other.interface].is_subroutine == cx.program[*interface].is_subroutine;
        ensure!(is_same_sort, *span, "the specifics of `{generic}` must be all functions or all subroutines");
        if !differ(generic)(&cx.program, specific, &specifics[earlier.len()]) {
            let error =
                error!(*span, "`{generic}` is ambiguous: a reference cannot tell `{name}` from `{}`", other.name);
            return Err(error.with_label(other.span.unwrap_or_default(), "the other is listed here").into());
        }
    }
    Ok(())
}
