//! DO, DO CONCURRENT and FORALL (11.1.7, 10.2.4).

use oxfort_syntax::ast::{self};

use super::all;
use super::block;
use super::flow::{Kind, within};
use super::locality::{check_locality, locality};
use crate::tree::{ConcurrentHeader, Do, DoControl, LoopControl, Object, ScopeKind, Stmt, StmtKind, Storage, SymbolId};
use crate::{Cx, Error, Result, decl, expr, names};

pub fn construct(cx: &mut Cx, source: &ast::Do, stmt: &ast::Stmt) -> Result<StmtKind> {
    let run = |cx: &mut Cx, kind, counters: &[LoopControl]| {
        let (body, id, _) = within(cx, stmt.name.as_ref(), kind, |cx| counted_block(cx, counters, &source.body, stmt));
        (body, id)
    };
    let (control, (body, id)) = match &source.control {
        ast::DoControl::Endless => (Some(DoControl::Forever), run(cx, Kind::Do, &[])),
        ast::DoControl::While(test) => {
            (cx.attempt(|cx| expr::condition(cx, test)).map(DoControl::While), run(cx, Kind::Do, &[]))
        }
        ast::DoControl::Counted(range) => {
            let control = cx.attempt(|cx| loop_control(cx, range));
            let body = run(cx, Kind::Do, control.as_slice());
            (control.map(|control| DoControl::Counted(Box::new(control))), body)
        }
        ast::DoControl::Concurrent { header, locality: specs } => {
            let locality = cx.attempt(|cx| locality(cx, specs, header));
            let (header, body) =
                concurrent(cx, header, Kind::Concurrent, |cx, indices| run(cx, Kind::Concurrent, indices))?;
            if let Some(locality) = &locality {
                check_locality(cx, specs, locality, &header, &body.0)?;
            }
            (locality.map(|locality| DoControl::Concurrent { header: Box::new(header), locality }), body)
        }
    };
    Ok(StmtKind::Do(Box::new(Do { id, control: control.ok_or(Error::Reported)?, body })))
}

/// A block in which the variables of these loops cannot change.
fn counted_block(cx: &mut Cx, counters: &[LoopControl], body: &[ast::Stmt], stmt: &ast::Stmt) -> Vec<Stmt> {
    cx.flow.counters.extend(counters.iter().map(|counter| (counter.variable, stmt.span)));
    block(cx, body)
}

/// The control of a DO statement, or of an implied DO in an input/output list.
pub fn loop_control(cx: &mut Cx, range: &ast::LoopRange) -> Result<LoopControl> {
    let counter = expr::variable(cx, &range.variable.into())?;
    let (ty, span) = (counter.ty, counter.span);
    expr::check_scalar(cx, &counter, ty.is_integer() || ty.is_real(), "an integer")?;
    let mut has_real = ty.is_real();
    let mut bound = |source: &ast::Expr| {
        if cx.options.names_only {
            return expr::outlined(cx, source);
        }
        let value = expr::value(cx, source)?;
        expr::check_scalar(cx, &value, value.ty.is_integer() || value.ty.is_real(), "an integer")?;
        has_real |= value.ty.is_real();
        expr::convert(value, ty)
    };
    let (start, end, step) = (bound(&range.start)?, bound(&range.end)?, range.step.as_ref().map(bound).transpose()?);
    if has_real {
        cx.warn(span, "a DO loop with real values is no longer standard");
    }
    checked(LoopControl { variable: counter.as_symbol().ok_or(Error::Reported)?, start, end, step })
}

fn checked(control: LoopControl) -> Result<LoopControl> {
    if let Some(step) = &control.step {
        let is_zero =
            step.as_i64() == Some(0) || step.as_constant().and_then(|it| it.as_real()).is_some_and(|it| it.is_zero());
        ensure!(!is_zero, step.span, "the step of a loop cannot be zero");
    }
    Ok(control)
}

pub fn forall(cx: &mut Cx, header: &ast::ConcurrentHeader, body: &[ast::Stmt], stmt: &ast::Stmt) -> Result<StmtKind> {
    let (header, body) = concurrent(cx, header, Kind::Forall, |cx, indices| {
        within(cx, stmt.name.as_ref(), Kind::Forall, |cx| counted_block(cx, indices, body, stmt)).0
    })?;
    Ok(StmtKind::Forall { header: Box::new(header), body })
}

/// Analyses a concurrent header, and runs `body` in the scope of its indices.
fn concurrent<T>(
    cx: &mut Cx,
    source: &ast::ConcurrentHeader,
    kind: Kind,
    body: impl FnOnce(&mut Cx, &[LoopControl]) -> T,
) -> Result<(ConcurrentHeader, T)> {
    let given = source.ty.as_ref().map(|spec| decl::type_spec(cx, spec)).transpose()?;
    let mut types = Vec::new();
    for ast::LoopRange { variable, .. } in &source.ranges {
        let ty = given.as_ref().map_or_else(|| names::index_type(cx, variable), |(ty, _)| Ok(*ty))?;
        ensure!(ty.is_integer(), variable.span, "the index `{}` must be an integer", variable.name);
        let is_index = |&(counter, _): &(SymbolId, _)| {
            let symbol = &cx.program[counter];
            symbol.name == variable.name && cx.program[symbol.scope].kind == ScopeKind::Construct
        };
        let is_reused = kind == Kind::Forall && cx.flow.counters.iter().any(is_index);
        ensure!(!is_reused, variable.span, "`{}` is already the index of an enclosing construct", variable.name);
        types.push(ty);
    }
    names::in_construct(cx, |cx| {
        let declare = |(range, &ty): (&ast::LoopRange, _)| {
            names::declare_local(cx, &range.variable, Object::scalar(ty), Storage::Local)
        };
        let variables = source.ranges.iter().zip(&types).map(declare).collect::<Result<Vec<_>>>()?;
        let index = |cx: &mut Cx, range: &ast::LoopRange, variable, ty| {
            let mut bound = |source: &ast::Expr| {
                let value = expr::integer(cx, source)?;
                let uses_index = value.any(|part| part.base_symbol().is_some_and(|symbol| variables.contains(&symbol)));
                ensure!(!uses_index, source.span, "a bound cannot depend on an index of the same header");
                expr::convert(value, ty)
            };
            let (start, end) = (bound(&range.start)?, bound(&range.end)?);
            checked(LoopControl { variable, start, end, step: range.step.as_ref().map(bound).transpose()? })
        };
        let ranges = source.ranges.iter().zip(&variables).zip(types);
        let indices = all(ranges.map(|((range, &it), ty)| cx.attempt(|cx| index(cx, range, it, ty))).collect());
        let condition = |mask| cx.attempt(|cx| within(cx, None, kind, |cx| expr::condition(cx, mask)).0);
        let mask = source.mask.as_ref().map(condition).map(|mask| mask.ok_or(Error::Reported)).transpose();
        // An error in the header does not hide the body.
        let body = body(cx, indices.as_deref().unwrap_or_default());
        Ok((ConcurrentHeader { indices: indices?, mask: mask? }, body))
    })
}
