//! The name, key and kind of what a Fortran name stands for.

use oxfort_sema::tree::{
    BlockKind, Component, DerivedId, Named, ProcedureKind, Program, ScopeId, ScopeKind, Storage, SymbolId, SymbolKind,
    Variable,
};
use oxfort_source::Name;
use smol_str::{SmolStr, format_smolstr};

use crate::builder::global_key;
use crate::facts::Kind;

/// The component of this name that a type has or inherits, with the type that declares it.
pub fn component<'a>(program: &'a Program, id: DerivedId, name: &str) -> Option<(DerivedId, &'a Component)> {
    program.lineage(id).find_map(|owner| Some((owner, program[owner].components.iter().find(|it| it.name == name)?)))
}

/// Whether it is a function's result that goes by the function's name, and so counts as the function.
pub(super) fn is_own_result(program: &Program, id: SymbolId) -> bool {
    let (symbol, scope) = (&program[id], &program[program[id].scope]);
    let is_result = symbol.variable().is_some_and(|variable| matches!(variable.storage, Storage::Result));
    is_result && (symbol.name == scope.name || !matches!(scope.kind, ScopeKind::Subprogram | ScopeKind::InterfaceBody))
}

pub fn kind(program: &Program, named: &Named) -> Kind {
    let symbol = match named {
        Named::Module(_) => return Kind::Module,
        Named::Unknown(_) => return Kind::Unknown,
        Named::Member(id, name) => return component(program, *id, name).map_or(Kind::Binding, |_| Kind::Component),
        Named::Symbol(id) if is_own_result(program, *id) => return Kind::Function,
        Named::Symbol(id) => &program[*id],
    };
    match &symbol.kind {
        SymbolKind::Variable(variable) => match (&variable.storage, program[symbol.scope].kind) {
            (Storage::Dummy, _) => Kind::Argument,
            (Storage::Block { .. }, _) | (_, ScopeKind::Module | ScopeKind::Submodule) => Kind::Variable,
            _ => Kind::Local,
        },
        SymbolKind::Constant(_) => Kind::Constant,
        SymbolKind::Procedure(procedure) if program[procedure.interface].is_subroutine => Kind::Subroutine,
        SymbolKind::Procedure(procedure) if program[procedure.interface].result.is_some() => Kind::Function,
        SymbolKind::Procedure(_) | SymbolKind::Interface(_) => Kind::Procedure,
        SymbolKind::StatementFunction(_) => Kind::Function,
        SymbolKind::Intrinsic(_) => Kind::Intrinsic,
        SymbolKind::Generic(_) => Kind::Generic,
        SymbolKind::Type(_) => Kind::Type,
        SymbolKind::Namelist(_) => Kind::Variable,
        _ => Kind::Unknown,
    }
}

/// A scope that other files can reach goes by the names around it.
fn scope_key(program: &Program, scope: ScopeId) -> String {
    let is_named = |scope: ScopeId| !matches!(program[scope].kind, ScopeKind::Block | ScopeKind::Construct);
    if program.module_of(scope).is_none() || !program.enclosing(scope).all(is_named) {
        return format!("#{}", scope.as_u32());
    }
    let mut names: Vec<_> = program.enclosing(scope).map(|scope| program[scope].name.as_str()).collect();
    names.reverse();
    names.join("/")
}

/// Whether it is a variable of one procedure, which no other symbol of the program stands for.
pub(super) fn is_local(program: &Program, id: SymbolId, kind: Kind) -> bool {
    kind == Kind::Local || (kind == Kind::Argument && program.module_of(program[id].scope).is_none())
}

/// The name and the key of any other entity.
pub(super) fn identity(program: &Program, named: &Named) -> (Name, SmolStr) {
    let id = match named {
        Named::Module(name) => return (*name, format_smolstr!("/{name}")),
        Named::Unknown(name) => return (*name, SmolStr::default()),
        Named::Member(id, name) => {
            // A binding and those that override it are one entity.
            let has_binding = |&id: &DerivedId| {
                program[id].bindings.iter().any(|it| it.name == *name)
                    || program[id].generics.iter().any(|it| it.name == *name)
            };
            let owner = component(program, *id, name).map(|(owner, _)| owner);
            // A parent component has the name of its type.
            if let Some(parent) = owner.and_then(|it| program[it].parent).filter(|&it| program[it].name == *name) {
                return (*name, format_smolstr!("{}/{name}", scope_key(program, program[parent].scope)));
            }
            let owner = &program[owner.or(program.lineage(*id).filter(has_binding).last()).unwrap_or(*id)];
            return (*name, format_smolstr!("{}/{}%{name}", scope_key(program, owner.scope), owner.name));
        }
        Named::Symbol(id) => *id,
    };
    let is_function =
        |&procedure: &SymbolId| program[procedure].interface().is_some_and(|it| program[it].result == Some(id));
    // A function's symbol is made close to its result's.
    let (all, at) = (program.symbols.len() as u32, id.as_u32());
    let nearby = (1..all).flat_map(|distance| [at.wrapping_sub(distance), at + distance]).filter(|&it| it < all);
    let function = is_own_result(program, id).then(|| nearby.map(SymbolId::from_u32).find(is_function)).flatten();
    let symbol = &program[function.unwrap_or(id)];
    let name = symbol.name;
    let key = match &symbol.kind {
        SymbolKind::Procedure(it) if it.kind != ProcedureKind::Internal => global_key(&it.link_name),
        SymbolKind::Intrinsic(_) => format_smolstr!("intrinsic:{name}"),
        // Each scope that extends a generic has a symbol of its own for it.
        SymbolKind::Generic(generic) => {
            let home = generic.specifics.first().map_or(symbol.scope, |&first| program[first].scope);
            let home = if program[symbol.scope].kind == ScopeKind::Module { symbol.scope } else { home };
            format_smolstr!("{}/{name}*", scope_key(program, home))
        }
        // Every procedure that declares it means the same variable.
        SymbolKind::Variable(Variable { storage: Storage::Block { block, offset }, .. })
            if let BlockKind::Common { link_name, .. } = &program[*block].kind =>
        {
            format_smolstr!("common:{link_name}+{offset}/{name}")
        }
        _ => format_smolstr!("{}/{name}", scope_key(program, symbol.scope)),
    };
    (name, key)
}
