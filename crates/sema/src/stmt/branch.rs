//! The GO TO statements, arithmetic IF, RETURN, STOP and PAUSE.

use oxfort_source::Span;
use oxfort_syntax::ast::{self, Ident};

use super::branch_target;
use crate::constant::Constant;
use crate::tree::{
    BinaryOp, Case, CaseRange, Expr, Label, Object, ScopeKind, Stmt, StmtKind, Storage, SymbolKind, Type, Variable,
};
use crate::{Cx, Result, access, check, expr};

pub fn computed_goto(cx: &mut Cx, labels: &[ast::Label], index: &ast::Expr) -> Result<StmtKind> {
    let selector = expr::integer(cx, index)?;
    let labels = labels.iter().map(|&label| branch_target(cx, label)).collect::<Result<_>>()?;
    Ok(StmtKind::ComputedGoto { selector, labels })
}

fn label_variable(cx: &mut Cx, name: &Ident) -> Result<Expr> {
    let variable = expr::designator(cx, &(*name).into())?;
    expr::check_scalar(cx, &variable, variable.ty == cx.default_integer(), "a default integer")?;
    Ok(variable)
}

/// The variable holds the label's own number.
pub fn assign(cx: &mut Cx, label: ast::Label, name: &Ident) -> Result<StmtKind> {
    let target = label_variable(cx, name)?;
    access::defined(cx, &target);
    check::definable(cx, &target)?;
    Ok(StmtKind::Assign { target, value: Expr::integer(label.value.into(), cx.options.kinds.integer, label.span) })
}

pub fn assigned_goto(cx: &mut Cx, name: &Ident, span: Span) -> Result<StmtKind> {
    let selector = label_variable(cx, name)?;
    let case = |&label: &u32| {
        let value = Some(Expr::integer(label.into(), cx.options.kinds.integer, span));
        Case { ranges: vec![CaseRange { lower: value.clone(), upper: value }], body: goto(Label(label), span) }
    };
    let cases = cx.flow.labels.reachable_from(span).iter().map(case).collect();
    let message = Constant::string(format!("`{}` holds no label that its GO TO can reach", name.name).as_bytes());
    let kind =
        StmtKind::Stop { is_error: true, code: Some(Expr::constant(message, Type::Character(1), span)), quiet: None };
    Ok(StmtKind::SelectCase { selector, cases, default: vec![Stmt { kind, span }] })
}

fn goto(label: Label, span: Span) -> Vec<Stmt> {
    vec![Stmt { kind: StmtKind::Goto(label), span }]
}

/// An IF construct, within an ASSOCIATE that evaluates the expression once.
pub fn arithmetic_if(cx: &mut Cx, source: &ast::Expr, labels: [ast::Label; 3], span: Span) -> Result<StmtKind> {
    let value = expr::value(cx, source)?;
    expr::check_scalar(cx, &value, value.ty.is_integer() || value.ty.is_real(), "an integer or real")?;
    let [negative, zero, positive] = labels.map(|label| branch_target(cx, label));
    let scope = cx.add_scope(ScopeKind::Construct, Default::default(), Some(cx.scope));
    let kind = SymbolKind::Variable(Variable::new(Object::scalar(value.ty), Storage::Associate));
    let name = cx.add_symbol("if".into(), span, scope, kind);
    let test =
        |op| expr::intrinsic_binary(cx, op, Expr::whole(&cx.program, name, span), Expr::integer(0, 1, span), span);
    let arms = vec![(test(BinaryOp::Lt)?, goto(negative?, span)), (test(BinaryOp::Eq)?, goto(zero?, span))];
    let body = vec![Stmt { kind: StmtKind::If { arms, otherwise: goto(positive?, span) }, span }];
    Ok(StmtKind::Associate { names: vec![(name, value)], body })
}

pub fn return_statement(cx: &mut Cx, position: Option<&ast::Expr>, span: Span) -> Result<StmtKind> {
    cx.flow.leave(0, "RETURN", span)?;
    let Some(position) = position else { return Ok(StmtKind::Return(None)) };
    let interface = cx.procedure().and_then(|procedure| cx.program[procedure].interface());
    let is_subroutine = interface.is_some_and(|interface| cx.program[interface].is_subroutine);
    ensure!(is_subroutine, position.span, "only a subroutine can have an alternate return");
    Ok(StmtKind::Return(Some(expr::convert(expr::integer(cx, position)?, cx.default_integer())?)))
}

fn stop_code(cx: &mut Cx, source: &ast::Expr) -> Result<Expr> {
    let code = expr::value(cx, source)?;
    let is_text = code.ty == Type::Character(1);
    expr::check_scalar(cx, &code, is_text || code.ty.is_integer(), "an integer or default character")?;
    if is_text { Ok(code) } else { expr::convert(code, cx.default_integer()) }
}

pub fn stop(
    cx: &mut Cx,
    is_error: bool,
    code: Option<&ast::Expr>,
    quiet: Option<&ast::Expr>,
    span: Span,
) -> Result<StmtKind> {
    ensure!(is_error || !cx.is_pure(), span, "a pure procedure cannot have a STOP statement; use ERROR STOP");
    let code = code.map(|code| stop_code(cx, code)).transpose()?;
    Ok(StmtKind::Stop { is_error, code, quiet: quiet.map(|quiet| expr::condition(cx, quiet)).transpose()? })
}

pub fn pause(cx: &mut Cx, code: Option<&ast::Expr>, span: Span) -> Result<StmtKind> {
    ensure!(!cx.is_pure(), span, "a pure procedure cannot have a PAUSE statement");
    Ok(StmtKind::Pause(code.map(|code| stop_code(cx, code)).transpose()?))
}
