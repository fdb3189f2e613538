//! The `routine` directive (2.15.1).

use oxfort_syntax::ast::{self, AccArgument, ClauseKind};

use super::clauses::{Clauses, Selection};
use super::{loops, operands};
use crate::tree::acc::{Level, Routine};
use crate::tree::{ProcedureKind, ScopeKind, SymbolId, SymbolKind};
use crate::{Cx, Result, expr, names};

pub fn directive(cx: &mut Cx, selection: &Selection) -> Result {
    let routine = selection.translate(cx, clauses);
    let directive = selection.active.directive;
    let AccArgument::Name(name) = &directive.argument else {
        let Some(procedure) = cx.procedure().filter(|_| cx.scope == cx.unit()) else {
            let error = error!(directive.span, "`routine` needs a name, unless it is in a subroutine or a function");
            return Err(error.with_help("write `routine(name)`").into());
        };
        return apply(cx, procedure, routine);
    };
    if let Some(own) = cx.procedure().filter(|&own| cx.program[own].name == name.name) {
        return apply(cx, own, routine);
    }
    ensure!(
        cx.scope_kind() != ScopeKind::InterfaceBody,
        name.span,
        "in an interface body, `routine` can name only its procedure"
    );
    let routine = Routine { span: name.span, ..routine };
    let Some(symbol) = names::lookup(cx, name)? else { return apply_to_external(cx, &name.name, routine) };
    let symbol = names::specific(cx, symbol, name.span)?;
    match &cx.program[symbol].kind {
        SymbolKind::Procedure(_) => apply(cx, symbol, routine),
        SymbolKind::Intrinsic(_) => {
            ensure!(routine.level == Level::Seq, name.span, "an intrinsic procedure can only be a `seq` routine");
            Ok(())
        }
        SymbolKind::Variable(variable) if variable.object.ty.is_procedure() => Ok(()),
        // A name that has only a type becomes a function when it is called.
        SymbolKind::Variable(variable) if variable.object.array.is_scalar() && variable.object.attrs.is_empty() => {
            apply_to_external(cx, &name.name, routine)
        }
        _ => fail!(name.span, "`{}` is not a specific subroutine or function", name.name),
    }
}

fn clauses(cx: &mut Cx, clauses: &Clauses) -> Routine {
    let mut levels =
        clauses.iter().filter(|it| matches!(it.kind, ClauseKind::Gang | ClauseKind::Worker | ClauseKind::Vector));
    let level = levels.next().and_then(|clause| {
        cx.attempt(|cx| {
            let is_dim = |size: &&ast::AccSize| size.keyword.as_ref().is_some_and(|word| word.name == "dim");
            if let Some(size) = operands::sizes(clause).iter().find(|size| !is_dim(size)) {
                fail!(size.span, "on `routine`, the only argument of a level is `gang(dim:)`");
            }
            Ok(loops::level(cx, clause)?.0.level)
        })
    });
    Routine {
        level: level.unwrap_or(Level::Seq),
        bind: clauses.expr(ClauseKind::Bind).and_then(|given| cx.attempt(|cx| link_name(cx, given))),

        span: clauses.directive.span,
    }
}

/// A name in `bind` is a Fortran procedure's, and a string is the linker's own.
fn link_name(cx: &mut Cx, given: &ast::Expr) -> Result<String> {
    if let Some(name) = given.as_ident() {
        match names::lookup(cx, &name)?.map(|symbol| &cx.program[symbol].kind) {
            Some(SymbolKind::Procedure(procedure)) => return Ok(procedure.link_name.clone()),
            Some(SymbolKind::Constant(_)) => {}
            _ => return Ok(cx.options.external_name(&name.name)),
        }
    }
    let value = expr::constant(cx, given)?;
    match value.as_constant().and_then(|constant| constant.as_text()) {
        Some(text) => Ok(String::from_utf8_lossy(text.bytes()).into_owned()),
        None => fail!(given.span, "`bind` takes a name or a string"),
    }
}

fn check_agreement(name: &str, earlier: Option<&Routine>, routine: &Routine) -> Result {
    match earlier {
        Some(earlier) if earlier.level != routine.level => {
            let error = error!(routine.span, "`{name}` is already a {} routine", earlier.level);
            Err(error.with_label(earlier.span, "the earlier directive").into())
        }
        _ => Ok(()),
    }
}

fn apply(cx: &mut Cx, symbol: SymbolId, routine: Routine) -> Result {
    let Some(procedure) = cx.program[symbol].procedure() else { return Ok(()) };
    let (name, interface, kind) = (cx.program[symbol].name, procedure.interface, procedure.kind);
    let fits = routine.level == Level::Seq || !cx.program[interface].is_elemental;
    ensure!(fits, routine.span, "an elemental procedure can only be a `seq` routine");
    if kind == ProcedureKind::External {
        apply_to_external(cx, &name, routine.clone())?;
    }
    if cx.program[interface].is_explicit {
        check_agreement(&name, cx.program[interface].routine.as_ref(), &routine)?;
        cx.program[interface].routine = Some(routine);
    }
    Ok(())
}

fn apply_to_external(cx: &mut Cx, name: &oxfort_source::Name, routine: Routine) -> Result {
    check_agreement(name, cx.program.external_routines.get(name), &routine)?;
    cx.program.external_routines.entry(*name).or_insert(routine);
    Ok(())
}
