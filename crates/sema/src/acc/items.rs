//! The variables that clauses list.

use oxfort_syntax::acc::Clauses as Set;
use oxfort_syntax::ast::ClauseKind::{self, *};
use oxfort_syntax::ast::{self, AccArgument, AccClause, AccVariable};

use crate::tree::acc::Item;
use crate::tree::{ArraySpec, Attrs, Expr, Part, Program, Subscript, SymbolKind};
use crate::{Cx, Result, expr, names};

/// A named constant needs no copy, so these clauses pass over one.
const TAKE_CONSTANTS: Set =
    Set::of(&[Copy, Copyin, Copyout, Create, NoCreate, Present, Delete, Firstprivate, DeviceResident, Link]);
/// These need only the address of an array, so its size may be unknown.
const TAKE_ASSUMED_SIZE: Set = Set::of(&[Present, Deviceptr, UseDevice, NoCreate]);
const TAKE_GAPS: Set = Set::of(&[SelfClause, Host, Device]);

pub fn variables(argument: &AccArgument) -> &[AccVariable] {
    match argument {
        AccArgument::Variables { variables, .. } | AccArgument::Reduction { variables, .. } => variables,
        _ => &[],
    }
}

/// The valid variables of a clause.
pub fn of_clause(cx: &mut Cx, clause: &AccClause) -> Vec<Item> {
    let mut items = Vec::new();
    for variable in variables(&clause.argument) {
        for variable in cx.attempt(|cx| resolve(cx, clause.kind, variable)).into_iter().flatten() {
            items.extend(cx.attempt(|cx| item(&cx.program, clause.kind, variable)));
        }
    }
    items
}

fn resolve(cx: &mut Cx, clause: ClauseKind, variable: &AccVariable) -> Result<Vec<Expr>> {
    match variable {
        AccVariable::Common(block) => {
            if matches!(clause, Present | Deviceptr) {
                let error = error!(block.span, "a COMMON block cannot be in `{}`", clause.name());
                super::tolerate(cx, error.with_help("list its variables"));
            }
            let members = names::common(cx, block)?;
            Ok(members.into_iter().map(|member| Expr::whole(&cx.program, member, block.span)).collect())
        }
        AccVariable::Designator(given) if TAKE_CONSTANTS.contains(clause) && is_named_constant(cx, given)? => {
            expr::analyze(cx, given).map(|_| Vec::new())
        }
        AccVariable::Designator(given) => Ok(vec![designator(cx, given)?]),
    }
}

fn is_named_constant(cx: &mut Cx, given: &ast::Expr) -> Result<bool> {
    let Some(base) = given.base_ident() else { return Ok(false) };
    Ok(names::lookup(cx, &base)?.is_some_and(|symbol| matches!(cx.program[symbol].kind, SymbolKind::Constant(_))))
}

pub fn designator(cx: &mut Cx, given: &ast::Expr) -> Result<Expr> {
    let variable = expr::analyze(cx, given)?;
    let is_variable = variable.as_designator().is_some() && cx.program.is_variable(&variable);
    let is_data = !variable.ty.is_procedure() || cx.program.is_pointer(&variable);
    ensure!(is_variable && is_data, given.span, "this is not a variable");
    Ok(Expr { span: given.span, ..variable })
}

fn item(program: &Program, clause: ClauseKind, variable: Expr) -> Result<Item> {
    let designator = variable.as_designator().expect("it is a variable");
    let (name, span, word) = (program.designator_name(designator), variable.span, clause.name());
    let mut is_array = program.objects_along(designator).next().is_some_and(|base| !base.array.is_scalar());
    for part in &designator.parts {
        match part {
            Part::Substring { .. } => fail!(span, "a substring cannot be in `{word}`"),
            Part::Real | Part::Imaginary => fail!(span, "a part of a complex variable cannot be in `{word}`"),
            Part::Component(component) => {
                ensure!(!is_array, span, "a component of an array section cannot be in `{word}`");
                is_array = !program[*component].object.array.is_scalar();
            }
            Part::Subscripts(subscripts) => {
                ensure!(!designator.has_vector_subscript(), span, "a vector subscript cannot be in `{word}`");
                if subscripts.iter().any(Subscript::has_stride) && !TAKE_GAPS.contains(clause) {
                    let error = error!(span, "the section of `{name}` in `{word}` is not contiguous");
                    return Err(error.with_help("only `update` takes a section with a stride").into());
                }
                is_array = subscripts.iter().any(|subscript| !matches!(subscript, Subscript::Index(_)));
            }
        }
    }
    let declared = program.declaration(&variable);
    let has = |attrs: Attrs| declared.is_some_and(|object| object.has(attrs));
    match (clause, declared.map(|object| &object.array)) {
        (_, Some(ArraySpec::AssumedSize { .. })) if !TAKE_ASSUMED_SIZE.contains(clause) => {
            let error = error!(span, "the size of `{name}` is unknown, so it cannot be in `{word}`");
            return Err(error.with_help(format!("give a section, as in `{name}(1:n)`")).into());
        }
        (Private | Firstprivate | Reduction, Some(ArraySpec::AssumedRank)) => {
            fail!(span, "`{name}` has assumed rank, so it cannot be in `{word}`")
        }
        (Attach | Detach, _) if !has(Attrs::POINTER | Attrs::ALLOCATABLE) => {
            fail!(span, "`{name}` must be a whole pointer or allocatable to be in `{word}`")
        }
        (Deviceptr, _) if has(Attrs::POINTER | Attrs::ALLOCATABLE | Attrs::VALUE) => {
            fail!(span, "`{name}` cannot be in `deviceptr`, since it has the POINTER, ALLOCATABLE or VALUE attribute")
        }
        _ => {}
    }
    Ok(Item { variable, name })
}
