//! Constraints on subprograms and interface bodies (15.6 to 15.9).

use oxfort_source::Diagnostic;
use oxfort_syntax::ast::{self, SubprogramKind};

use super::{arguments, first_broken, interoperable, is_sound};
use crate::tree::{Attrs, CharLen, Intent, Interface, ProcedureKind, ScopeKind, SymbolId, SymbolKind, Type};
use crate::tree::{BlockKind, EachExpr, Expr, Stmt, Storage, Visitor};
use crate::{Cx, Error, Result, check, decl};

/// Checks the procedure of the current scope, and its entries.
pub fn procedure(cx: &mut Cx, source: &ast::Subprogram) {
    let Some(symbol) = cx.procedure().filter(|_| source.kind != SubprogramKind::ModuleProcedure) else { return };
    cx.report(prefix(cx, source));
    for entry in std::iter::once(symbol).chain(cx.entries().to_vec()) {
        let Some(id) = cx.program[entry].interface().filter(|&id| !cx.drafts.has_failed(entry) && is_sound(cx, id))
        else {
            continue;
        };
        let interface = cx.program[id].clone();
        for argument in arguments(&cx.program, id).collect::<Vec<_>>() {
            let checked = if cx.program[argument].is_dummy() {
                dummy(cx, argument, &interface)
            } else {
                result(cx, entry, argument, &interface)
            };
            let checked = checked.and_then(|()| match interface.is_bind_c {
                true => interoperable::argument(&cx.program, argument),
                false => Ok(()),
            });
            let header = (entry == symbol).then_some(&source.header);
            cx.report(checked.map_err(|error| at_header(cx, error, header, argument)));
        }
        let has_alternate_return = interface.dummies.contains(&None);
        let rules = [
            (interface.is_elemental && interface.is_bind_c, "is elemental, so it cannot have BIND(C)"),
            (interface.is_elemental && has_alternate_return, "is elemental, so it cannot have an alternate return"),
            (interface.is_bind_c && has_alternate_return, "has BIND(C), so it cannot have an alternate return"),
        ];
        cx.report(first_broken(cx.program[entry].span, &cx.program[entry].name, &rules));
        if entry != symbol {
            cx.report(entry_result(cx, symbol, entry));
        }
    }
    if cx.drafts.facts[symbol].given.contains(decl::Given::SEPARATE) && cx.scope_kind() == ScopeKind::Subprogram {
        cx.attempt(|cx| separate(cx, symbol, source));
    }
}

/// Moves the error to the argument's name in the procedure's first statement, whose prefix or suffix sets the rule.
fn at_header(cx: &Cx, error: Error, header: Option<&ast::Header>, argument: SymbolId) -> Error {
    let (Error::New(found), Some(header)) = (&error, header) else { return error };
    let dummies =
        header.dummies.iter().filter_map(|it| if let ast::Dummy::Name(name) = it { Some(name) } else { None });
    let named = dummies.chain(&header.result).chain([&header.name]).find(|it| it.name == cx.program[argument].name);
    match named.filter(|named| named.span != found.span) {
        Some(named) => {
            Diagnostic { span: named.span, ..(**found).clone() }.with_label(found.span, "declared here").into()
        }
        None => error,
    }
}

fn prefix(cx: &Cx, source: &ast::Subprogram) -> Result {
    let (prefix, ident) = (&source.prefix, &source.header.name);
    let host = cx.program[cx.scope].parent.unwrap_or(cx.scope);
    let is_internal = cx.scope_kind() == ScopeKind::Subprogram
        && matches!(cx.program[host].kind, ScopeKind::Program | ScopeKind::Subprogram);
    let host_interface = cx.tables[host].procedure.and_then(|symbol| cx.program[symbol].interface());
    let is_host_simple = host_interface.is_some_and(|id| cx.program[id].is_simple);
    let is_in_module = matches!(cx.program[host].kind, ScopeKind::Module | ScopeKind::Submodule);
    let is_abstract = cx.procedure().is_some_and(|symbol| matches!(cx.program[symbol].kind, SymbolKind::Interface(_)));
    let rules = [
        (prefix.impure && (prefix.pure || prefix.simple), "cannot be both pure and IMPURE"),
        (prefix.recursive && prefix.non_recursive, "cannot be both RECURSIVE and NON_RECURSIVE"),
        (prefix.module && (!is_in_module || is_abstract), "cannot have the prefix MODULE here"),
        (prefix.ty.is_some() && source.kind == SubprogramKind::Subroutine, "is a subroutine, so it cannot have a type"),
        (is_internal && cx.tables[host].is_pure && !cx.is_pure(), "is in a pure procedure, so it must be pure too"),
        (is_internal && is_host_simple && !prefix.simple, "is in a simple procedure, so it must be simple too"),
        (is_internal && !source.body.contains.is_empty(), "is an internal procedure, so it cannot contain others"),
        (is_abstract && decl::is_intrinsic_type(&ident.name), "is the name of an intrinsic type"),
    ];
    first_broken(ident.span, &ident.name, &rules)?;
    match cx.entries().first() {
        Some(&entry) if is_internal || cx.scope_kind() == ScopeKind::InterfaceBody => {
            fail!(cx.program[entry].span, "ENTRY is allowed only in an external or module subprogram")
        }
        _ => Ok(()),
    }
}

fn dummy(cx: &Cx, symbol: SymbolId, interface: &Interface) -> Result {
    let (declared, object) = (&cx.program[symbol], cx.program.object(symbol));
    let (is_pure, is_elemental) = (interface.is_pure, interface.is_elemental);
    if let Type::Procedure(own) = object.ty {
        let rules = [
            (is_elemental, "is a dummy of an elemental procedure, so it cannot be a procedure"),
            (is_pure && !cx.program[own].is_pure, "is a dummy of a pure procedure, so it must be pure"),
        ];
        return first_broken(declared.span, &declared.name, &rules);
    }
    let is_free = object.has(Attrs::VALUE | Attrs::POINTER);
    let is_out = object.intent == Some(Intent::Out) && !object.is_pointer();
    #[rustfmt::skip]
    let rules = [
        (is_elemental && object.corank() > 0, "is a coarray, so it cannot be in an elemental procedure"),
        (is_elemental && !object.array.is_scalar(), "is a dummy of an elemental procedure, so it must be a scalar"),
        (is_elemental && object.is_indirect(), "is a dummy of an elemental procedure, so it cannot be a pointer or allocatable"),
        (is_elemental && !is_free && object.intent.is_none(), "is a dummy of an elemental procedure, so it needs an INTENT or VALUE"),
        (is_pure && !is_free && !interface.is_subroutine && object.intent != Some(Intent::In), "is a dummy of a pure function, so it must be INTENT(IN) or VALUE"),
        (is_pure && !is_free && object.intent.is_none(), "is a dummy of a pure subroutine, so it needs an INTENT or VALUE"),
        (is_pure && is_out && object.ty.is_polymorphic(), "is polymorphic, so it cannot be INTENT(OUT) in a pure procedure"),
    ];
    first_broken(declared.span, &declared.name, &rules)
}

fn result(cx: &Cx, function: SymbolId, symbol: SymbolId, interface: &Interface) -> Result {
    let (declared, object) = (&cx.program[symbol], cx.program.object(symbol));
    let is_assumed = object.len == Some(CharLen::Assumed);
    let is_external = cx.program[function].procedure().is_none_or(|it| it.kind == ProcedureKind::External);
    let is_plain = object.array.is_scalar()
        && !object.is_pointer()
        && !interface.is_pure
        && !interface.is_recursive
        && !interface.is_elemental;
    #[rustfmt::skip]
    let rules = [
        (is_assumed && !is_external, "is the result of a module or internal function, so it cannot have an assumed length"),
        (is_assumed && !is_plain, "has an assumed length, so its function cannot be pure or recursive, or return an array or a pointer"),
        (interface.is_elemental && !object.array.is_scalar(), "is the result of an elemental function, so it must be a scalar"),
        (interface.is_elemental && (object.is_indirect() || object.ty.is_procedure()), "is the result of an elemental function, so it cannot be a pointer or allocatable"),
        (interface.is_pure && object.is_allocatable() && object.ty.is_polymorphic(), "is the result of a pure function, so it cannot be polymorphic and allocatable"),
    ];
    first_broken(declared.span, &declared.name, &rules)
}

/// A simple procedure uses no variable but its own and its arguments (15.8). Constant inquiries are folded by now.
pub fn simple_body(cx: &mut Cx, stmts: &[Stmt]) {
    let (program, unit) = (&cx.program, cx.unit());
    let is_shared = |symbol: SymbolId| match program[symbol].variable().map(|variable| &variable.storage) {
        Some(Storage::Block { block, .. }) if matches!(program[*block].kind, BlockKind::Common { .. }) => true,
        Some(_) => !program.enclosing(program[symbol].scope).any(|scope| scope == unit),
        None => false,
    };
    let mut errors = Vec::new();
    let mut visitor = EachExpr(|expr: &Expr| {
        if let Some(name) = expr.base_symbol().filter(|&symbol| is_shared(symbol)).map(|symbol| &program[symbol].name) {
            errors.push(error!(expr.span, "a simple procedure cannot use `{name}`, which is not its own"));
        }
    });
    visitor.stmts(stmts);
    cx.diagnostics.extend(errors);
}

/// The results of a function and its entries are alike, or are scalars that can share storage (15.6.2.6).
fn entry_result(cx: &Cx, function: SymbolId, entry: SymbolId) -> Result {
    let result = |symbol: SymbolId| cx.program.result(cx.program[symbol].interface()?);
    let (Some(a), Some(b)) = (result(function), result(entry)) else { return Ok(()) };
    let indirect = Attrs::POINTER | Attrs::ALLOCATABLE;
    let is_alike = cx.program.same_type(a.ty, b.ty)
        && a.attrs & indirect == b.attrs & indirect
        && a.array.shape() == b.array.shape();
    let can_share =
        [a, b].iter().all(|it| (it.ty.is_numeric() || it.ty.is_logical()) && it.array.is_scalar() && !it.is_indirect());
    let (name, span) = (&cx.program[entry].name, cx.program[entry].span);
    ensure!(is_alike || can_share, span, "the result of `{name}` must be like that of `{}`", cx.program[function].name);
    Ok(())
}

/// A separate module procedure agrees with its interface body (15.6.2.5).
fn separate(cx: &mut Cx, symbol: SymbolId, source: &ast::Subprogram) -> Result {
    let (ident, host) = (&source.header.name, cx.program[symbol].scope);
    let declared = cx.in_scope(host, |cx| decl::separate_interface(cx, ident))?;
    let Some(defined) = cx.program[symbol].procedure() else { return Ok(()) };
    if cx.drafts.has_failed(symbol) || !is_sound(cx, defined.interface) || !is_sound(cx, declared.interface) {
        return Ok(());
    }
    let (a, b) = (&cx.program[declared.interface], &cx.program[defined.interface]);
    let names =
        |interface: &Interface| interface.dummies.iter().map(|it| it.map(|it| cx.program[it].name)).collect::<Vec<_>>();
    let differences = [
        (a.is_pure != b.is_pure || a.is_elemental != b.is_elemental, "only one is pure or elemental"),
        (declared.link_name != defined.link_name, "their binding labels differ"),
        (names(a) != names(b), "the names of their dummy arguments differ"),
    ];
    let why = check::same_characteristics(&cx.program, declared.interface, defined.interface, None).err();
    match why.or(differences.iter().find(|(differs, _)| *differs).map(|(_, why)| why.to_string())) {
        Some(why) => fail!(ident.span, "`{}` does not agree with its interface body: {why}", ident.name),
        None => Ok(()),
    }
}
