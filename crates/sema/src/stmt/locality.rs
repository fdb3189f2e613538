//! The locality of variables in DO CONCURRENT (11.1.7.2).

use oxfort_syntax::ast::{self, Ident};

use crate::tree::{
    Attrs, ConcurrentHeader, EachExpr, Expr, Intent, Locality, ScopeKind, Stmt, SymbolId, Traits, Visitor,
};
use crate::{Cx, Error, Result, check, expr};

pub fn locality(
    cx: &mut Cx,
    specs: &[ast::Locality],
    header: &ast::ConcurrentHeader,
) -> Result<Vec<(SymbolId, Locality)>> {
    let mut list = Vec::<(SymbolId, Locality)>::new();
    for spec in specs {
        let (names, locality) = match spec {
            ast::Locality::Local(names) => (names, Locality::Local),
            ast::Locality::LocalInit(names) => (names, Locality::LocalInit),
            ast::Locality::Shared(names) => (names, Locality::Shared),
            ast::Locality::Reduce(op, names) => (names, Locality::Reduce((*op).into())),
            ast::Locality::DefaultNone(_) => continue,
        };
        for name in names {
            let is_index = header.ranges.iter().any(|range| range.variable.name == name.name);
            ensure!(!is_index, name.span, "`{}` is an index, so it cannot have a locality", name.name);
            let symbol = local_variable(cx, name, locality)?;
            ensure!(
                list.iter().all(|(other, _)| *other != symbol),
                name.span,
                "`{}` already has a locality",
                name.name
            );
            list.push((symbol, locality));
        }
    }
    Ok(list)
}

/// The constraints C1128 to C1132.
fn local_variable(cx: &mut Cx, name: &Ident, locality: Locality) -> Result<SymbolId> {
    let variable = expr::designator(cx, &(*name).into())?;
    let symbol = variable.as_symbol().ok_or(Error::Reported)?;
    let (object, Ident { name, span }) = (cx.program.object(symbol), name);
    let obstacle = match locality {
        Locality::Shared => return Ok(symbol),
        _ if object.has(Attrs::OPTIONAL) => Some("OPTIONAL"),
        _ if object.intent == Some(Intent::In) => Some("INTENT(IN)"),
        Locality::Reduce(op) if !op.takes(object.ty) => Some("of a type that this operation does not take"),
        Locality::Reduce(_) => object.has(Attrs::VOLATILE | Attrs::ASYNCHRONOUS).then_some("VOLATILE or ASYNCHRONOUS"),
        _ if object.is_allocatable() => Some("allocatable"),
        _ if object.corank() > 0 => Some("a coarray"),
        _ if object.is_pointer() => None,
        _ if object.ty.is_polymorphic() => Some("polymorphic"),
        _ => cx.program.traits(object.ty).contains(Traits::FINAL).then_some("finalizable"),
    };
    if let Some(why) = obstacle {
        fail!(*span, "`{name}` is {why}, so it cannot have this locality");
    }
    expr::check_value(cx, &variable)?;
    if !object.is_pointer() {
        check::definable(cx, &variable)?;
    }
    Ok(symbol)
}

pub fn check_locality(
    cx: &Cx,
    specs: &[ast::Locality],
    locality: &[(SymbolId, Locality)],
    header: &ConcurrentHeader,
    body: &[Stmt],
) -> Result {
    let mut error = None;
    let is_local = |symbol| locality.contains(&(symbol, Locality::Local));
    header.walk(&mut EachExpr(|part: &Expr| {
        if let Some(symbol) = part.base_symbol().filter(|&symbol| is_local(symbol)) {
            error = Some(error!(part.span, "`{}` is LOCAL, so it cannot be in the header", cx.program[symbol].name));
        }
    }));
    if specs.iter().any(|spec| matches!(spec, ast::Locality::DefaultNone(_))) {
        let is_outer = |&symbol: &SymbolId| {
            let (symbol, scope) = (&cx.program[symbol], cx.program[symbol].scope);
            symbol.variable().is_some_and(|variable| !variable.object.ty.is_procedure())
                && (cx.is_within(scope) || cx.program[scope].kind == ScopeKind::Module)
        };
        let mut check = |part: &Expr| {
            let has_none = |symbol: &SymbolId| locality.iter().all(|(other, _)| other != symbol);
            if let Some(symbol) = part.base_symbol().filter(is_outer).filter(has_none) {
                let name = &cx.program[symbol].name;
                error.get_or_insert(error!(part.span, "`{name}` needs a locality, because of DEFAULT(NONE)"));
            }
        };
        EachExpr(&mut check).stmts(body);
    }
    error.map_or(Ok(()), |error| Err(error.into()))
}
