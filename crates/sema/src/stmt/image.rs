//! Image control statements (11.7). Each becomes a call of the intrinsic subroutine that has its specifiers.

use oxfort_source::Span;
use oxfort_syntax::ast::{self, ArgValue, ImageKind};

use super::flow::{Kind, within};
use super::{block, sequence};
use crate::intrinsics::Intrinsic;
use crate::tree::{Stmt, StmtKind};
use crate::{Cx, Result, call};

pub fn check_allowed(cx: &Cx, span: Span) -> Result {
    match cx.flow.pure_construct().or(cx.flow.critical_construct()).or(cx.is_pure().then_some("a pure procedure")) {
        Some(place) => fail!(span, "an image control statement cannot be in {place}"),
        None => Ok(()),
    }
}

pub fn statement(cx: &mut Cx, source: &ast::Stmt) -> Result<StmtKind> {
    let (ast::StmtKind::Image { kind, args, body, end_args }, span) = (&source.kind, source.span) else {
        return Err(crate::Error::Reported);
    };
    let (intrinsic, operands) = match kind {
        ImageKind::FailImage => return Ok(StmtKind::Stop { is_error: false, code: None, quiet: None }),
        ImageKind::SyncImages
            if matches!(args.first(), Some(ast::Arg { value: ArgValue::Star { lower: None }, .. })) =>
        {
            return check_allowed(cx, span).and_then(|()| control(cx, Intrinsic::Sync, 0, &args[1..], span));
        }
        ImageKind::SyncAll | ImageKind::SyncMemory | ImageKind::Critical => (Intrinsic::Sync, 0),
        ImageKind::SyncImages => (Intrinsic::SyncImages, 1),
        ImageKind::SyncTeam => (Intrinsic::SyncTeam, 1),
        ImageKind::EventPost => (Intrinsic::EventPost, 1),
        ImageKind::EventWait => (Intrinsic::EventWait, 1),
        ImageKind::Lock => (Intrinsic::Lock, 1),
        ImageKind::Unlock => (Intrinsic::Unlock, 1),
        ImageKind::FormTeam => (Intrinsic::FormTeam, 2),
        ImageKind::ChangeTeam => (Intrinsic::ChangeTeam, 1),
        // It is no image control statement.
        ImageKind::NotifyWait => return control(cx, Intrinsic::NotifyWait, 1, args, span),
    };
    check_allowed(cx, span)?;
    let has_pairs = *kind == ImageKind::ChangeTeam;
    let end = if has_pairs { args.iter().take_while(|arg| arg.keyword.is_none()).count() } else { 0 };
    let (team, associations) = args[..end].split_at(end.min(1));
    let first = control(cx, intrinsic, operands, &[team, &args[end..]].concat(), span)?;
    let (construct, end) = match kind {
        ImageKind::Critical => (Kind::Critical, None),
        ImageKind::ChangeTeam => (Kind::Team, Some(control(cx, Intrinsic::EndTeam, 0, end_args, span)?)),
        _ => return Ok(first),
    };
    let (body, id, _) = within(cx, source.name.as_ref(), construct, |cx| match associations {
        [] => Ok(block(cx, body)),
        _ => super::associate::coarrays(cx, associations, body).map(|kind| vec![Stmt { kind, span }]),
    });
    let kinds = [first, StmtKind::Named { id, body: body? }].into_iter().chain(end);
    Ok(sequence(cx, kinds.map(|kind| Stmt { kind, span }).collect()))
}

/// The first `operands` arguments have no keyword, and the others have one.
fn control(cx: &mut Cx, intrinsic: Intrinsic, operands: usize, args: &[ast::Arg], span: Span) -> Result<StmtKind> {
    if let Some((_, arg)) =
        args.iter().enumerate().find(|(position, arg)| arg.keyword.is_none() != (*position < operands))
    {
        fail!(arg.span, "this statement has {operands} operands without a keyword, and then its specifiers");
    }
    call::intrinsic_subroutine(cx, intrinsic, args, span)
}
