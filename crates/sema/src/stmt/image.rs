//! Image control statements (11.7). There is one image, so there is never another to wait for.

use oxfort_source::Span;
use oxfort_syntax::ast::{self, ArgValue, ImageKind};

use super::{allocate, block, sequence};
use crate::tree::{Expr, Status, Stmt, StmtKind};
use crate::{Cx, Result, expr};

pub fn statement(cx: &mut Cx, kind: ImageKind, args: &[ast::Arg], body: &[ast::Stmt], span: Span) -> Result<StmtKind> {
    ensure!(!cx.is_pure(), span, "a pure procedure cannot have an image control statement");
    if let Some(construct) = cx.flow.pure_construct() {
        fail!(span, "an image control statement cannot be inside {construct}");
    }
    let options = match (kind, args) {
        (ImageKind::FailImage, _) => return Ok(StmtKind::Stop { is_error: false, code: None, quiet: None }),
        (ImageKind::SyncAll | ImageKind::SyncMemory | ImageKind::Critical, _) => args,
        (ImageKind::SyncImages, [images, options @ ..]) => {
            if let ArgValue::Expr(source) = &images.value {
                let images = expr::value(cx, source)?;
                let is_set = images.ty.is_integer() && images.rank() <= 1;
                ensure!(is_set, source.span, "an image set must be `*`, or an integer scalar or array of rank 1");
            }
            options
        }
        (ImageKind::SyncImages, []) => fail!(span, "SYNC IMAGES needs a set of images"),
        _ => fail!(span, "teams, events and locks are not supported yet"),
    };
    let mut status = Status::default();
    for option in options {
        let (Some(keyword), Some(value)) = (&option.keyword, option.as_expr()) else {
            fail!(option.span, "expected STAT= or ERRMSG=")
        };
        allocate::status_option(cx, &mut status, keyword, value)?;
    }
    let mut stmts = Vec::new();
    if let Some(target) = status.stat {
        let value = expr::convert(Expr::index(0, span), target.ty)?;
        stmts.push(Stmt { kind: StmtKind::Assign { target, value }, span });
    }
    stmts.extend(block(cx, body));
    Ok(sequence(cx, stmts))
}
