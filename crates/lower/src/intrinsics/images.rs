//! The intrinsics and the statements for several images, where there is only one.

use oxfort_ir::{self as ir, Expr};
use oxfort_sema::intrinsics::Intrinsic as I;
use oxfort_sema::tree::{self, Type};

use super::arguments::{Args, define, index_or};
use super::list;
use crate::context::Cx;
use crate::element::Element;
use crate::value::{Scalar, Value};
use crate::{coarray, designator, expr, memory, string};

/// The values of ISO_FORTRAN_ENV.
const STAT_UNLOCKED: i64 = 0;
const STAT_LOCKED: i64 = 1;
const CURRENT_TEAM: i64 = -3;
/// For the errors that have no name there.
const STAT_OTHER: i64 = 3;

/// LCOBOUND, UCOBOUND, COSHAPE, or THIS_IMAGE of a coarray.
pub fn cobounds(cx: &mut Cx, args: Args, ty: Type) -> Value {
    let answer = |[lower, upper]: [Expr; 2]| match args.intrinsic() {
        I::Ucobound => upper,
        I::Coshape => upper - lower + Expr::i64(1),
        _ => lower,
    };
    let answers: Vec<_> = coarray::of(cx, args.get(0)).into_iter().map(answer).collect();
    if let Some(dim) = args.dim(cx) {
        return Scalar::number(ty, list::get(&answers, &dim)).into();
    }
    let result = memory::temporary(cx, &Element::number(ty), &[Expr::size(answers.len() as u64)]);
    for (dim, answer) in (0..).zip(answers) {
        cx.ir.store(result.at(&[Expr::i64(dim)]).place(), Scalar::number(ty, answer).expr());
    }
    Value::load(result)
}

/// Only the lower cobounds select an image that exists.
pub fn image_index(cx: &mut Cx, args: Args) -> Expr {
    let (cobounds, subscripts) = (coarray::of(cx, args.get(0)), expr::array(cx, args.get(1)));
    let matches =
        (0..).zip(cobounds).map(|(dim, [lower, _])| subscripts.at(cx, &[Expr::i64(dim)]).index().equals(lower));
    matches.fold(Expr::bool(true), |all, each| all & each).convert(ir::Type::I64)
}

/// The one component of a team, an event or a lock.
fn state(cx: &mut Cx, object: &tree::Expr) -> ir::Place {
    designator::view(cx, object).pinned(&mut cx.ir).place().field(0)
}

pub fn team_number(cx: &mut Cx, args: Args) -> Expr {
    match args.optional(0) {
        Some(team) => state(cx, team).load(ir::Type::I64),
        None => cx.ir.call_value("oxf_team_number", vec![Expr::i64(CURRENT_TEAM)], ir::Type::I64),
    }
}

pub fn get_team(cx: &mut Cx, args: Args, ty: Type) -> Value {
    let level = index_or(cx, args.optional(0), CURRENT_TEAM);
    let team = memory::temporary(cx, &Element::of(cx.program, ty, None), &[]);
    let number = cx.ir.call_value("oxf_team_number", vec![level], ir::Type::I64);
    cx.ir.store(team.place().field(0), number);
    Value::load(team)
}

/// Reports an error through STAT= and ERRMSG=, or else ends the program.
fn refuse(cx: &mut Cx, args: Args, code: i64, message: &str) {
    let Some(stat) = args.named("stat") else { return cx.fail(message, &[]) };
    define(cx, Some(stat), Expr::i64(code));
    if let Some(errmsg) = args.named("errmsg") {
        let text = string::literal(cx, message.as_bytes());
        crate::receiver::assign(cx, errmsg, &text);
    }
}

/// A collective or atomic subroutine, or an image control statement. A collective has its result already.
pub fn subroutine(cx: &mut Cx, args: Args) {
    define(cx, args.named("stat"), Expr::i64(0));
    match args.intrinsic() {
        I::EventPost | I::EventWait | I::EventQuery | I::Notify | I::NotifyWait => event(cx, args),
        I::Lock | I::Unlock => lock(cx, args),
        I::FormTeam => {
            let (number, team) = (expr::index(cx, args.get(0)), state(cx, args.get(1)));
            cx.ir.store(team, number);
        }
        I::ChangeTeam => {
            let number = state(cx, args.get(0)).load(ir::Type::I64);
            cx.ir.call("oxf_change_team", vec![number]);
        }
        I::EndTeam => cx.ir.call("oxf_end_team", Vec::new()),
        _ if args.named("atom").is_some() => atomic(cx, args),
        _ => {}
    }
}

fn event(cx: &mut Cx, args: Args) {
    let place = state(cx, args.get(0));
    let count = cx.ir.fix(place.clone().load(ir::Type::I64));
    match args.intrinsic() {
        I::EventPost | I::Notify => cx.ir.store(place, count + Expr::i64(1)),
        I::EventQuery => define(cx, args.named("count"), count),
        _ => {
            let left = count - index_or(cx, args.named("until_count"), 1).max(Expr::i64(1));
            let never = |cx: &mut Cx| refuse(cx, args, STAT_OTHER, "no other image can post the event");
            cx.if_else(left.clone().lt(Expr::i64(0)), never, |cx| cx.ir.store(place, left));
        }
    }
}

fn lock(cx: &mut Cx, args: Args) {
    let (place, is_locking) = (state(cx, args.get(0)), args.intrinsic() == I::Lock);
    let wanted = Expr::i32(is_locking.into());
    let is_unchanged = cx.ir.fix(place.clone().load(ir::Type::I32).equals(wanted.clone()));
    let (code, message) = if is_locking {
        (STAT_LOCKED, "the lock is already locked")
    } else {
        (STAT_UNLOCKED, "the lock is not locked")
    };
    define(cx, args.named("acquired_lock"), !is_unchanged.clone());
    cx.if_else(is_unchanged, |cx| refuse(cx, args, code, message), |cx| cx.ir.store(place, wanted));
}

fn atomic(cx: &mut Cx, args: Args) {
    let Some(atom) = args.named("atom") else { return };
    let view = designator::view(cx, atom).pinned(&mut cx.ir);
    let old = cx.ir.fix(view.load());
    let mut operand = |name| args.named(name).map_or(old.clone(), |value| expr::number(cx, value).convert(old.ty()));
    let new = match args.intrinsic() {
        I::AtomicRef => return define(cx, args.named("value"), old),
        I::AtomicAdd | I::AtomicFetchAdd => old.clone() + operand("value"),
        I::AtomicAnd | I::AtomicFetchAnd => old.clone() & operand("value"),
        I::AtomicOr | I::AtomicFetchOr => old.clone() | operand("value"),
        I::AtomicXor | I::AtomicFetchXor => old.clone().binary(ir::Op::Xor, operand("value")),
        I::AtomicCas => old.clone().equals(operand("compare")).select(operand("new"), old.clone()),
        _ => operand("value"),
    };
    cx.ir.store(view.place(), new);
    define(cx, args.named("old"), old);
}
