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

/// The file's global entities, by the linker's name.
#[derive(Default)]
pub struct Globals(FxHashMap<String, (Global, Span)>);

pub fn claim_global(cx: &mut Cx, link_name: &str, ident: &Ident, new: Global) -> Result {
    use Global::{Common, Procedure, Reference, Variable};
    let Some(known) = cx.globals.0.get_mut(link_name) else {
        cx.globals.0.insert(link_name.into(), (new, ident.span));
        return Ok(());
    };
    match (known.0, new) {
        (Common, Common) | (Procedure | Reference, Reference) => {}
        (Reference, Procedure) => *known = (new, ident.span),
        (old, _) => {
            let what = if old == Variable || new == Variable { "binding label" } else { "global name" };
            let error = error!(ident.span, "the {what} of `{}` is already in use", ident.name);
            return Err(error.with_label(known.1, "it is used here").into());
        }
    }
    Ok(())
}
