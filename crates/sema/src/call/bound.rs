//! References to type-bound procedures and to procedure pointer components (15.5.1).

use oxfort_source::Span;
use oxfort_syntax::ast::{self, Ident};

use super::{Actual, Specific, actual, generic};
use crate::expr::Member;
use crate::tree::{Call, Callee, DerivedId, Dispatch, Expr, Mention, Named, Program, Type};
use crate::{Cx, Error, Result, decl, expr};

/// `object%name(args)`.
pub fn bound_function(
    cx: &mut Cx,
    object: Expr,
    member: Member,
    name: &Ident,
    args: &[ast::Arg],
    span: Span,
) -> Result<Expr> {
    let actuals = actual::analyze(cx, args)?;
    specific(cx, object, member, name, &actuals, false)?.function(cx, actuals, span)
}

pub fn subroutine(cx: &mut Cx, procedure: &ast::Expr, args: &[ast::Arg]) -> Result<Call> {
    let ast::ExprKind::Component { base, name } = &procedure.kind else {
        fail!(procedure.span, "this cannot be called")
    };
    let object = expr::reference(cx, base)?;
    let member = expr::member(cx, &object, name)?;
    let actuals = actual::analyze(cx, args)?;
    specific(cx, object, member, name, &actuals, true)?.subroutine(cx, actuals, name.span)
}

fn specific(
    cx: &mut Cx,
    object: Expr,
    member: Member,
    name: &Ident,
    actuals: &[Actual],
    is_call: bool,
) -> Result<Specific> {
    complete_interfaces(cx, object.ty);
    let (program, span) = (&cx.program, name.span);
    let (slots, is_generic) = match member {
        Member::Binding { slots, is_generic } => (slots, is_generic),
        Member::Component(path) => {
            let component = &program[path[path.len() - 1]];
            let Type::Procedure(interface) = component.object.ty else {
                fail!(span, "`{}` is not a procedure", name.name)
            };
            ensure!(object.is_scalar(), span, "a procedure pointer cannot be a component of an array of structures");
            let passed = component.pass.map(|position| (position, Box::new(object.clone())));
            let callee = Callee::Indirect(Box::new(expr::component(cx, object, &path, span)));
            return Ok(Specific { name: name.name, callee, interface, passed });
        }
    };
    let declared = object.ty.derived().ok_or(Error::Reported)?;
    let bindings = &program[declared].bindings;
    let fit = |&slot: &usize| {
        let passed = bindings[slot].pass.map(|position| (position, &object));
        generic::fit(program, bindings[slot].interface, actuals, passed, is_call)
    };
    let slot = if is_generic { generic::best(slots, fit) } else { slots.first().copied() };
    let slot = slot.ok_or_else(|| generic::no_specific(program, name, actuals, is_call))?;
    let (name, interface, pass) = (bindings[slot].name, bindings[slot].interface, bindings[slot].pass);
    let procedure = bindings[slot].procedure.map(Named::Symbol);
    for named in [Named::Member(declared, name)].into_iter().chain(procedure) {
        cx.mention(named, Mention::Called, span);
    }
    let program = &cx.program;
    let (ty, span) = (object.ty, object.span);
    let (dispatch, passed) = match pass {
        Some(position) => (Dispatch::Passed(position), Some((position, Box::new(object)))),
        None => (Dispatch::NoPass(Box::new(object)), None),
    };
    if let Dispatch::NoPass(object) = &dispatch {
        ensure!(object.is_scalar(), span, "`{name}` is NOPASS, so its object must be a scalar");
    }
    Ok(Specific { name, callee: callee(program, ty, declared, slot, dispatch, span)?, interface, passed })
}

/// A specification expression may call a binding or a component before their interfaces have been resolved.
pub fn complete_interfaces(cx: &mut Cx, ty: Type) {
    let Some(id) = ty.derived().filter(|&id| cx.drafts.may_lack_interfaces(id)) else { return };
    let components = cx.program.lineage(id).flat_map(|id| &cx.program[id].components);
    let pointers = components.filter_map(|it| if let Type::Procedure(id) = it.object.ty { Some(id) } else { None });
    for interface in cx.program[id].bindings.iter().map(|it| it.interface).chain(pointers).collect::<Vec<_>>() {
        decl::complete_interface(cx, interface);
    }
}

/// The procedure in a slot, for an object of type `ty`. It is found at run time only if it can be overridden.
pub fn callee(
    program: &Program,
    ty: Type,
    declared: DerivedId,
    slot: usize,
    object: Dispatch,
    span: Span,
) -> Result<Callee> {
    let (definition, binding) = (&program[declared], &program[declared].bindings[slot]);
    let is_abstract = definition.is_abstract && !ty.is_polymorphic();
    ensure!(
        !is_abstract,
        span,
        "a binding cannot be called on a parent component of the abstract type `{}`",
        definition.name
    );
    Ok(match binding.procedure {
        Some(procedure) if binding.non_overridable || !ty.is_polymorphic() => Callee::Direct(procedure),
        _ => Callee::Binding { declared, slot, object },
    })
}
