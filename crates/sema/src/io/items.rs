//! Input/output lists and namelist groups (F2023 12.6.3).

use oxfort_source::Span;
use oxfort_syntax::ast;

use super::formats;
use crate::tree::io::{Format, IoItem, IoStmt, Member, Method, Statement};
use crate::tree::{ComponentRef, DerivedId, Expr, NamelistItem, SymbolId, SymbolKind, Type};
use crate::{Cx, Result, access, call, check, expr, names, stmt};

/// What the statement does with its items.
#[derive(Clone, Copy)]
struct Usage {
    is_input: bool,
    /// The generic name of the defined I/O procedures that apply.
    defined: Option<&'static str>,
}

impl Usage {
    fn new(statement: Statement, is_formatted: bool) -> Self {
        let defined = match (statement, is_formatted) {
            (Statement::Read, true) => Some("read(formatted)"),
            (Statement::Read, false) => Some("read(unformatted)"),
            (Statement::Write, true) => Some("write(formatted)"),
            (Statement::Write, false) => Some("write(unformatted)"),
            _ => None,
        };
        Self { is_input: statement == Statement::Read, defined }
    }
}

pub fn list(cx: &mut Cx, io: &IoStmt, source: &[ast::Expr]) -> Result<Vec<IoItem>> {
    let usage = Usage::new(io.statement, !matches!(io.format, Format::None));
    items(cx, source, usage, &io.format, &mut Vec::new())
}

/// `counters` has the variables of the enclosing implied DOs.
fn items(
    cx: &mut Cx,
    source: &[ast::Expr],
    usage: Usage,
    format: &Format,
    counters: &mut Vec<SymbolId>,
) -> Result<Vec<IoItem>> {
    let mut item = |source: &ast::Expr| {
        if let ast::ExprKind::ImpliedDo(implied) = &source.kind {
            ensure!(implied.ty.is_none(), source.span, "an implied DO in an input/output list cannot have a type");
            let control = Box::new(stmt::loop_control(cx, &implied.range)?);
            let variable = &implied.range.variable;
            let is_nested = counters.contains(&control.variable);
            ensure!(!is_nested, variable.span, "`{}` is already the variable of an implied DO", variable.name);
            counters.push(control.variable);
            let items = items(cx, &implied.items, usage, format, counters);
            counters.pop();
            return Ok(IoItem::ImpliedDo { control, items: items? });
        }
        let value = if usage.is_input { expr::variable(cx, source)? } else { expr::value(cx, source)? };
        let is_counter = usage.is_input && value.as_symbol().is_some_and(|symbol| counters.contains(&symbol));
        ensure!(!is_counter, source.span, "an input item cannot be the variable of its implied DO");
        let by_components = value.ty.derived().is_some() && !formats::may_have_derived_edit(format);
        // With no DT in the format the components are transferred. Where they cannot be, the statement fails only
        // if it is executed, as in gfortran.
        let plain = by_components.then(|| method(cx, value.ty, Usage { defined: None, ..usage }, source.span).ok());
        let method = plain.flatten().map_or_else(|| method(cx, value.ty, usage, source.span), Ok)?;
        if by_components && !matches!(method, Method::Components(_)) {
            cx.warn(source.span, "this item needs a DT edit descriptor, and the format has none");
        }
        Ok(IoItem::Value(value, method))
    };
    source.iter().map(&mut item).collect()
}

fn method(cx: &mut Cx, ty: Type, usage: Usage, span: Span) -> Result<Method> {
    if ty.is_intrinsic() || matches!(ty, Type::Enum(_)) {
        return Ok(Method::Intrinsic);
    }
    let Some(id) = ty.derived() else { fail!(span, "an input/output item cannot be {}", cx.program.type_name(ty)) };
    if let Some(generic) = usage.defined
        && let Some((callee, interface)) = call::defined_io(cx, generic, ty, span)?
    {
        return Ok(Method::Defined(callee, interface));
    }
    ensure!(!ty.is_polymorphic(), span, "a polymorphic input/output item needs a defined input/output procedure");
    let mut components = Vec::new();
    add_components(cx, id, usage, span, &mut components)?;
    Ok(Method::Components(components))
}

fn add_components(
    cx: &mut Cx,
    owner: DerivedId,
    usage: Usage,
    span: Span,
    components: &mut Vec<(ComponentRef, Method)>,
) -> Result<()> {
    let parent = cx.program[owner].parent;
    if let Some(parent) = parent {
        add_components(cx, parent, usage, span, components)?;
    }
    for index in usize::from(parent.is_some())..cx.program[owner].components.len() {
        let reference = ComponentRef { owner, index };
        let (definition, component) = (&cx.program[owner], &cx.program[reference]);
        if component.is_parameter() {
            continue;
        }
        // As in gfortran, the address in a C pointer can be printed.
        let is_address = cx.program[definition.scope].name == "iso_c_binding";
        let is_hidden = component.is_private && !is_address && !cx.is_within(definition.scope);
        let obstacles = [
            (component.object.is_pointer(), "a pointer"),
            (component.declared().is_allocatable(), "allocatable"),
            (is_hidden, "private"),
        ];
        if let Some((_, what)) = obstacles.iter().find(|(applies, _)| *applies) {
            let (ty, name) = (&definition.name, &component.name);
            fail!(span, "type `{ty}` needs a defined input/output procedure, since its component `{name}` is {what}");
        }
        components.push((reference, method(cx, component.object.ty, usage, span)?));
    }
    Ok(())
}

/// The group that `source` names, if it does.
pub fn group(cx: &mut Cx, source: Option<&ast::Expr>) -> Result<Option<(ast::Ident, Vec<NamelistItem>)>> {
    let Some(name) = source.and_then(ast::Expr::as_ident) else { return Ok(None) };
    Ok(match names::lookup(cx, &name)?.map(|symbol| (&cx.program[symbol].name, &cx.program[symbol].kind)) {
        // As in gfortran, a file has the group's own name, whatever USE renames it to.
        Some((own, SymbolKind::Namelist(items))) => Some((ast::Ident { name: *own, ..name }, items.clone())),
        _ => None,
    })
}

pub fn namelist(cx: &mut Cx, source: &ast::Expr, statement: Statement) -> Result<Format> {
    let Some((name, items)) = group(cx, Some(source))? else { fail!(source.span, "NML= must name a namelist group") };
    let usage = Usage::new(statement, true);
    let mut members = Vec::new();
    for NamelistItem { name, variable } in items {
        names::capture(cx, variable);
        let variable = Expr::whole(&cx.program, variable, source.span);
        if usage.is_input {
            access::defined(cx, &variable);
            check::definable(cx, &variable)?;
        }
        members.push(Member { name, method: method(cx, variable.ty, usage, source.span)?, variable });
    }
    Ok(Format::Namelist { name: name.name, members })
}
