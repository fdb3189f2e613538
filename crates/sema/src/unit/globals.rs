//! Global identifiers (19.2): names and binding labels that must mean one thing in the whole program.

use oxfort_source::Span;
use oxfort_syntax::ast::Ident;
use rustc_hash::FxHashMap;

use crate::{Cx, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Global {
    /// A main program, a module, a submodule or a block data program unit.
    Unit,
    Procedure,
    /// A procedure that is declared, and may be defined elsewhere.
    Reference,
    Common,
    Variable,
}

type Claims = FxHashMap<String, (Global, Span)>;

/// The file's global entities.
#[derive(Default)]
pub struct Globals {
    by_link_name: Claims,
    /// Those that have no binding label, by their own names, which the linker sees with an underscore.
    by_name: Claims,
}

pub fn claim_global(cx: &mut Cx, link_name: &str, ident: &Ident, new: Global) -> Result {
    use Global::{Common, Procedure, Reference, Variable};
    let in_use = |what: &str, place: Span| {
        let error = error!(ident.span, "the {what} of `{}` is already in use", ident.name);
        Err(error.with_label(place, "it is used here").into())
    };
    let is_labelled = link_name != cx.options.external_name(&ident.name);
    let Globals { by_link_name, by_name } = &mut cx.globals;
    match (by_link_name.get(link_name).copied(), new) {
        (Some((Common, _)), Common) | (Some((Procedure | Reference, _)), Reference) => return Ok(()),
        (None, _) | (Some((Reference, _)), Procedure) => {}
        (Some((old, place)), _) if old == Variable || new == Variable => return in_use("binding label", place),
        (Some((_, place)), _) => return in_use("global name", place),
    }
    // The linker's name of `a` is no binding label, and does not keep another entity from being called `a_`.
    let is_label = |name: &str| !by_name.contains_key(name.strip_suffix('_').unwrap_or(name));
    let namesake = match is_labelled {
        true => by_name.get(link_name),
        false => by_link_name.get(ident.name.as_str()).filter(|_| is_label(&ident.name)),
    };
    // Programs wrap a C function in an external procedure of its name, and bind a COMMON block in only some scopes.
    let may_share = |old| matches!((old, new), (Procedure, Reference) | (Reference, Procedure) | (Common, Common));
    if let Some(&(_, place)) = namesake.filter(|(old, _)| !may_share(*old)) {
        return in_use(if is_labelled { "binding label" } else { "global name" }, place);
    }
    by_link_name.insert(link_name.into(), (new, ident.span));
    if !is_labelled {
        by_name.insert(ident.name.to_string(), (new, ident.span));
    }
    Ok(())
}
