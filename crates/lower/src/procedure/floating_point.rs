//! What a call does to the IEEE flags and modes (17.3 to 17.6). Only a procedure that uses them pays for it.

use oxfort_ir::{self as ir, Expr, Place};
use oxfort_sema::intrinsics::Intrinsic as I;
use oxfort_sema::tree::{self, Stmt, StmtKind, Visitor};

use crate::context::Cx;

/// The size of C's `femode_t`.
const MODES: u64 = 8;

/// Every `FE_` macro but `FE_INEXACT`.
const USUAL_SUMMARY: i32 = 0x1d;

#[derive(Default)]
pub struct Uses {
    flags: bool,
    modes: bool,
    /// It matters on which side of these calls an operation happens.
    order: bool,
    parallelism: bool,
}

impl Uses {
    pub fn of(stmts: &[Stmt]) -> Uses {
        let mut uses = Uses::default();
        uses.stmts(stmts);
        uses
    }

    /// Whether the statements read or change the flags, or change the modes.
    pub fn any(&self) -> bool {
        self.flags || self.modes
    }

    /// A volatile variable would keep a loop from running in parallel.
    pub fn needs_volatile_scalars(&self) -> bool {
        self.order && !self.parallelism
    }
}

impl Visitor for Uses {
    fn stmt(&mut self, stmt: &Stmt) {
        if let StmtKind::Intrinsic(call) = &stmt.kind {
            self.flags |=
                matches!(call.intrinsic, I::IeeeGetFlag | I::IeeeSetFlag | I::IeeeGetStatus | I::IeeeSetStatus);
            self.order |= matches!(call.intrinsic, I::IeeeGetFlag | I::IeeeSetRoundingMode);
            self.modes |= matches!(
                call.intrinsic,
                I::IeeeSetRoundingMode
                    | I::IeeeSetHaltingMode
                    | I::IeeeSetUnderflowMode
                    | I::IeeeSetModes
                    | I::IeeeSetStatus
            );
        }
        self.parallelism |= match &stmt.kind {
            StmtKind::Do(it) => matches!(it.control, tree::DoControl::Concurrent { .. }),
            kind => matches!(kind, StmtKind::Acc(_)),
        };
        stmt.walk(self);
    }

    fn expr(&mut self, _: &tree::Expr) {}
}

/// Makes the flags quiet. The end of the current block raises them again, and brings back the modes.
pub fn enter(cx: &mut Cx, uses: &Uses) {
    if uses.flags {
        let signaling = cx.ir.call_value("oxf_ieee_take_flags", Vec::new(), ir::Type::I32);
        cx.defer(|cx| cx.ir.call("fesetexcept", vec![signaling]));
    }
    if uses.modes {
        let modes = Place::from(cx.ir.bytes(MODES, 4)).address();
        cx.ir.call("oxf_ieee_get_modes", vec![modes.clone()]);
        cx.defer(|cx| cx.ir.call("oxf_ieee_set_modes", vec![modes]));
    }
}

/// Has STOP name the exceptions that are signaling (11.4). Without the IEEE modules a program has none (17.1).
pub fn request_summary(cx: &mut Cx) {
    let has_exceptions = cx.program.scopes.values().any(|scope| scope.name == "ieee_exceptions");
    if let Some(flags) = cx.options.summary.or(has_exceptions.then_some(USUAL_SUMMARY)) {
        cx.ir.call("oxf_ieee_summarize", vec![Expr::i32(flags)]);
    }
}
