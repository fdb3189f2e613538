//! The name, key and kind of what a Fortran name stands for.

use oxfort_sema::tree::{
    BlockKind, Component, DerivedId, Named, ProcedureKind, Program, ScopeId, ScopeKind, Storage, SymbolId, SymbolKind,
    Variable,
};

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

pub(super) fn identity(program: &Program, named: &Named) -> (String, String) {
    let id = match named {
        Named::Module(name) => return (name.to_string(), format!("/{name}")),
        Named::Member(id, name) => {
            // A binding and those that override it are one entity.
            let has_binding = |&id: &DerivedId| {
                program[id].bindings.iter().any(|it| it.name == *name)
                    || program[id].generics.iter().any(|it| it.name == *name)
            };
            let owner = component(program, *id, name).map(|(owner, _)| owner);
            let owner = &program[owner.or(program.lineage(*id).filter(has_binding).last()).unwrap_or(*id)];
            return (name.to_string(), format!("{}/{}%{name}", scope_key(program, owner.scope), owner.name));
        }
        Named::Symbol(id) => *id,
    };
    let is_function =
        |&procedure: &SymbolId| program[procedure].interface().is_some_and(|it| program[it].result == Some(id));
    let function = is_own_result(program, id).then(|| program.symbols.keys().find(is_function)).flatten();
    let symbol = &program[function.unwrap_or(id)];
    let name = symbol.name.to_string();
    let key = match &symbol.kind {
        SymbolKind::Procedure(it) if it.kind != ProcedureKind::Internal => format!("link:{}", it.link_name),
        SymbolKind::Intrinsic(_) => format!("intrinsic:{name}"),
        // Each scope that extends a generic has a symbol of its own for it.
        SymbolKind::Generic(generic) => {
            let home = generic.specifics.first().map_or(symbol.scope, |&first| program[first].scope);
            let home = if program[symbol.scope].kind == ScopeKind::Module { symbol.scope } else { home };
            format!("{}/{name}*", scope_key(program, home))
        }
        // Every procedure that declares it means the same variable.
        SymbolKind::Variable(Variable { storage: Storage::Block { block, offset }, .. })
            if let BlockKind::Common { link_name, .. } = &program[*block].kind =>
        {
            format!("common:{link_name}+{offset}/{name}")
        }
        _ if kind(program, named) == Kind::Local => format!("#{}/{name}", symbol.scope.as_u32()),
        _ => format!("{}/{name}", scope_key(program, symbol.scope)),
    };
    (name, key)
}
