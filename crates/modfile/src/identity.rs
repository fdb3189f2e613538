//! Tells when two module files hold the same entity, as they do where both modules use a third.

use oxfort_sema::tree::{DerivedId, EntityId, Program, ScopeId, ScopeKind, SymbolId, SymbolKind};
use rustc_hash::FxHashMap;

/// The name of an entity in the whole program, if it has one.
pub fn key(program: &Program, entity: EntityId) -> Option<String> {
    let is_shared =
        |scope: ScopeId| matches!(program[scope].kind, ScopeKind::Global | ScopeKind::Module | ScopeKind::Submodule);
    match entity {
        EntityId::Symbol(id) => {
            let symbol = &program[id];
            let mark = if matches!(symbol.kind, SymbolKind::Generic(_)) { '*' } else { ':' };
            is_shared(symbol.scope).then(|| format!("{}{mark}{}", program[symbol.scope].name, symbol.name))
        }
        EntityId::Derived(id) => Some(program[id].link_name.clone()),
        EntityId::Scope(id) => is_shared(id).then(|| format!("/{}", program[id].name)),
        EntityId::Interface(_) | EntityId::Block(_) => None,
    }
}

/// The module and the name in a key.
pub fn describe(key: &str) -> (&str, &str) {
    let key = key.strip_prefix("type.").unwrap_or(key);
    (key.split([':', '*', '.']).next().unwrap_or(key), key.rsplit([':', '*', '.']).next().unwrap_or(key))
}

/// The entities that a program has, by key, with their digests.
#[derive(Default)]
pub struct Known {
    pub entities: FxHashMap<String, (EntityId, u32)>,
    /// How many of the program's own modules are in `entities`.
    modules: usize,
}

impl Known {
    /// Adds the modules that the program has defined since the last call.
    pub fn catch_up(&mut self, program: &Program) {
        let mut add = |entity| {
            self.entities.extend(key(program, entity).map(|key| (key, (entity, crate::digest::of(program, entity)))))
        };
        add(EntityId::Scope(program.global_scope()));
        for module in &program.modules[self.modules..] {
            add(EntityId::Scope(module.scope));
            let own = module.public.values().chain(module.private.values()).copied();
            for symbol in own.filter(|&symbol: &SymbolId| program[symbol].scope == module.scope) {
                add(EntityId::Symbol(symbol));
                derived(program, symbol).into_iter().for_each(|id| add(EntityId::Derived(id)));
            }
        }
        self.modules = program.modules.len();
    }
}

fn derived(program: &Program, symbol: SymbolId) -> Option<DerivedId> {
    match &program[symbol].kind {
        SymbolKind::Type(id) => Some(*id),
        SymbolKind::Generic(generic) => generic.derived,
        _ => None,
    }
}
