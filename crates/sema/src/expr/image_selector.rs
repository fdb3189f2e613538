//! Image selectors (9.6). There is one image, so whichever is selected, the object is the one here.

use oxfort_source::Span;
use oxfort_syntax::ast;

use crate::intrinsics::Intrinsic;
use crate::tree::{Expr, StmtKind};
use crate::{Cx, Result, call, check};

/// `coarray[args]`.
pub fn select(cx: &mut Cx, coarray: Expr, args: &[ast::Arg], span: Span) -> Result<Expr> {
    let name = check::name_of(&cx.program, &coarray);
    let last = coarray.as_designator().and_then(|designator| cx.program.objects_along(designator).next_back());
    let corank = last.map_or(0, |object| object.corank());
    ensure!(corank > 0, span, "{name} is not a coarray");
    let (mut count, mut given) = (0, Vec::new());
    for arg in args {
        let Some(source) = arg.as_expr() else { fail!(arg.span, "a cosubscript must be a scalar integer") };
        let Some(keyword) = &arg.keyword else {
            ensure!(given.is_empty(), arg.span, "the cosubscripts must come first");
            super::integer(cx, source)?;
            count += 1;
            continue;
        };
        // TEAM= and TEAM_NUMBER= rule each other out.
        let what = keyword.name.trim_end_matches("_number");
        ensure!(!given.contains(&what), arg.span, "this image selector already has its {}", what.to_uppercase());
        given.push(what);
        let effect = specifier(cx, &keyword.name, arg, source)?;
        cx.exprs.image_effects.extend(effect);
    }
    ensure!(count == corank, span, "{name} has corank {corank}, so it cannot have {count} cosubscripts");
    cx.exprs.coindexed.push(span);
    Ok(Expr { span, ..coarray })
}

/// Checks a specifier, and gives the statement that does what it asks for.
fn specifier(cx: &mut Cx, keyword: &str, arg: &ast::Arg, source: &ast::Expr) -> Result<Option<StmtKind>> {
    match keyword {
        "team_number" => super::integer(cx, source).map(|_| None),
        "team" => {
            let team = super::value(cx, source)?;
            super::check_scalar(cx, &team, cx.program.is_intrinsic_derived(team.ty, "team_type"), "a team")
                .map(|()| None)
        }
        "stat" | "notify" => {
            check::local(source, "this variable")?;
            let intrinsic = if keyword == "stat" { Intrinsic::Sync } else { Intrinsic::Notify };
            call::intrinsic_subroutine(cx, intrinsic, std::slice::from_ref(arg), arg.span).map(Some)
        }
        _ => fail!(arg.span, "expected STAT=, NOTIFY=, TEAM= or TEAM_NUMBER="),
    }
}
