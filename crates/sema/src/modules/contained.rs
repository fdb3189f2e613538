//! Passes over the USE of a module whose names all come through another as well.
//!
//! Where each module uses all the earlier ones, a unit would otherwise read the first one's names once for each.

use std::collections::BTreeMap;
use std::rc::Rc;

use oxfort_source::Name;
use oxfort_syntax::ast::{self, DeclKind, ModuleNature};
use rustc_hash::FxHashSet;

use super::ModuleKind;
use crate::tree::{Edition, Module};
use crate::{Cx, names};

fn edition(cx: &mut Cx, name: &Name) -> Option<Edition> {
    match cx.modules.known.get(&(*name, ModuleKind::Compiled)) {
        Some(Ok(module)) if !cx.program[module.scope].imported => Some(Edition::ThisFile),
        _ => cx.modules.source.checksum(name).map(Edition::Stored),
    }
}

/// Notes which of the modules that `decls` use add nothing to the others.
pub fn find_superfluous(cx: &mut Cx, decls: &[ast::Decl]) {
    let (mut plain, mut particular) = (Vec::new(), FxHashSet::default());
    for decl in decls {
        match &decl.kind {
            DeclKind::Use(it) if it.only || !it.items.is_empty() || it.nature == Some(ModuleNature::Intrinsic) => {
                particular.insert(it.module.name);
            }
            DeclKind::Use(it) => plain.push(&it.module.name),
            DeclKind::Access { names, .. } => particular.extend(names.iter().map(|it| names::generic_ident(it).name)),
            _ => {}
        }
    }
    particular.extend(cx.program.module_of(cx.scope).map(|own| cx.program[own].name));
    plain.retain(|name| !particular.contains(*name));
    let Some((last, earlier)) = plain.split_last().filter(|_| plain.len() > 1) else { return };
    let mut needed = Vec::<Rc<Module>>::new();
    // The module that holds the most is usually named last, or else first.
    for &name in [last].into_iter().chain(earlier) {
        let held = needed.iter().find_map(|module| module.contained.get(name).copied());
        if held.is_some() && held == edition(cx, name) {
            cx.table().uses.superfluous.insert(*name);
        } else {
            needed.extend(cx.modules.get(&mut cx.program, name, ModuleKind::Compiled));
        }
    }
}

/// The modules that `module`, which is the current scope, offers whole.
pub fn list(cx: &mut Cx, module: &Module) -> BTreeMap<Name, Edition> {
    let is_compiled = |used: &Rc<Module>| matches!(cx.modules.known.get(&(used.name, ModuleKind::Compiled)), Some(Ok(it)) if Rc::ptr_eq(it, used));
    let is_offered = |used: &Module| used.public.iter().all(|(name, symbol)| module.public.get(name) == Some(symbol));
    let used = cx.tables[cx.scope].uses.modules.iter().filter(|used| used.takes_all).map(|used| used.module.clone());
    let whole: Vec<_> = used.filter(|used| is_compiled(used) && is_offered(used)).collect();
    let mut contained = BTreeMap::new();
    for used in whole {
        contained.extend(used.contained.clone());
        contained.extend(edition(cx, &used.name).map(|edition| (used.name, edition)));
    }
    contained
}
